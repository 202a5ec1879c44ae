//! The one rule for outputs, by the less direct ways that lead to a file.

use std::fs::{self, File};

use tempfile::TempDir;

use crate::support::{Finished, command, finish};

const GAMES: &str = "d3c3b3d2e1d6d7e3f4\nf5d6c3\n";

fn with_games() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("games.txt"), GAMES).unwrap();
    folder
}

fn run_in(folder: &TempDir, args: &str, input: &str) -> Finished {
    finish(command(args).current_dir(folder), input.as_bytes())
}

fn text(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

#[cfg(unix)]
#[test]
fn two_names_for_a_file_that_does_not_exist_yet_are_one_file() {
    use std::os::unix::fs::symlink;
    let folder = with_games();
    fs::create_dir(folder.path().join("dir")).unwrap();
    for (target, link) in [("dir", "alias"), ("dir/new", "link"), ("loop", "loop")] {
        symlink(target, folder.path().join(link)).unwrap();
    }
    let analyze = |args: &str| run_in(&folder, &format!("analyze games.txt -l 1 {args}"), "");
    for other in ["dir/../dir/new", "alias/new", "link"] {
        analyze(&format!("--out dir/new --html {other}")).assert_fails(2, "is also --out");
    }
    analyze("--out loop").assert_fails(1, "cannot use loop");
    analyze("--html link").success();
    assert!(text(&folder, "dir/new").starts_with("<!doctype html>"));
}

#[test]
fn a_dash_is_never_taken_for_the_name_of_an_output_file() {
    let folder = with_games();
    fs::write(folder.path().join("-"), "notes").unwrap();
    for args in [
        "solve --size 4 --log -",
        "train fit games --out -",
        "train calibrate games --out -",
        "analyze games.txt --html -",
        "report run --html -",
        "book export my.book --to edax --out -",
    ] {
        run_in(&folder, args, "").assert_fails(2, "- stands for standard output");
    }
    assert_eq!(text(&folder, "-"), "notes");
}

#[test]
fn standard_output_may_not_be_added_to_an_input() {
    let folder = with_games();
    let status = |args: &str, name: &str| {
        let stdin = File::open(folder.path().join("games.txt")).unwrap();
        let stdout = File::options().create(true).append(true).open(folder.path().join(name));
        let mut command = command(args);
        command.current_dir(&folder).stdin(stdin).stdout(stdout.unwrap());
        command.output().unwrap().status.code()
    };
    for args in ["convert games.txt --to pgn", "convert - --to pgn", "solve games.txt --depth 1"] {
        assert_eq!(status(args, "games.txt"), Some(2), "{args}");
        assert_eq!(status(args, "other.txt"), Some(0), "{args}");
    }
    assert_eq!(text(&folder, "games.txt"), GAMES);
}

#[test]
fn the_console_saves_over_no_file_that_it_reads() {
    let folder = with_games();
    let refused = run_in(&folder, "-edax --force", "load games.txt\nsave ./games.txt\n");
    assert!(refused.stderr.contains("games.txt is an input"), "{refused:?}");
    run_in(&folder, "-book-file games.txt --log games.txt --force", "")
        .assert_fails(2, "games.txt is an input");
    assert_eq!(text(&folder, "games.txt"), GAMES);

    run_in(&folder, "-edax", "f5\nsave own.txt\nload own.txt\nd6\nsave own.txt\n").success();
    assert_eq!(text(&folder, "own.txt"), "f5d6\n");
}
