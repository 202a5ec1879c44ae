//! The conventions that every subcommand keeps.

use std::fs;

use crate::support::{command, finish, run};

#[test]
fn a_bad_value_is_bad_usage_and_says_what_is_allowed() {
    for (option, message) in [
        ("--size 10", "4, 6 and 8"),
        ("--rules anti", "edge-capture,no-pass"),
        ("--cpu mmx", "portable, avx2"),
        ("--threads 0", "1..="),
        ("--hash 99999999999999", "1..="),
        ("--level 61", "0..=60"),
        ("--skill 21", "0..=20"),
        ("--move-time nan", "seconds from 0"),
        ("--move-time 1e300", "seconds from 0"),
        ("--variety=-1", "discs from 0"),
    ] {
        run(&format!("perft 1 {option}")).assert_fails(2, message);
    }
}

#[test]
fn shared_options_stand_before_or_after_the_command() {
    for args in ["--size 4 -n 1 --json perft 3", "perft 3 --size 6 --size 4 -t 1 --json"] {
        assert_eq!(run(args).json()[2]["leaves"], 44);
    }
}

#[test]
fn a_closed_stdout_ends_the_program_quietly() {
    for args in ["perft 60", "--help"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let finished = finish(command(args).stdout(writer), b"");
        assert_eq!((finished.status, finished.stderr.as_str()), (Some(0), ""), "{args}");
    }
}

#[test]
fn a_table_larger_than_the_machine_is_only_a_ceiling() {
    assert_eq!(run("solve --size 4 --json --hash 1048576").json()[0]["score"], -10);
}

#[test]
fn a_log_is_added_only_to_a_log_and_never_to_another_file_of_the_run() {
    let folder = tempfile::tempdir().unwrap();
    let (games, path) = ("d3c3b3d2e1d6d7e3f4\n", |name: &str| folder.path().join(name));
    let run = |args: &str| finish(command(args).current_dir(&folder), b"");
    fs::write(path("games"), games).unwrap();
    fs::hard_link(path("games"), path("link")).unwrap();
    for (args, cause) in [
        ("solve games --log games", "games is an input"),
        ("analyze games --force --log link", "link is an input"),
        ("convert games --to pgn --force --log ./games", "games is an input"),
        ("solve --size 4 --log games", "games is not a log"),
        ("solve games --out new --log new", "new is also --out"),
    ] {
        run(args).assert_fails(2, cause);
    }
    let mut server = command("--force --log games");
    let refused = server.current_dir(&folder).stdin(fs::File::open(path("games")).unwrap());
    assert_eq!(refused.output().unwrap().status.code(), Some(2));
    assert_eq!(fs::read_to_string(path("games")).unwrap(), games);

    for lines in [1, 2] {
        run("solve games --log log").success();
        assert_eq!(fs::read_to_string(path("log")).unwrap().lines().count(), lines);
    }
    run("solve --size 4 --log games --force").success();
    assert!(fs::read_to_string(path("games")).unwrap().starts_with(games));
}

#[test]
fn an_option_that_would_not_reach_the_engines_is_refused() {
    for command in ["match --engine cmd=a --engine cmd=b", "tune --engine cmd=a", "check a"] {
        for option in ["--weights w", "--book b", "--skill 3", "--variety 2", "--ponder"] {
            run(&format!("{command} {option}")).assert_fails(2, "does not reach the engines");
        }
    }
}
