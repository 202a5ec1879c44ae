//! `outflank convert`, and the other commands that read games.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::support::{Finished, command, finish, quoted, run, run_with_input, shared};

const GAMES: &str = "f5d6c3\nd3c3b3b2f5a3a1c1e3\n";

fn piped(input: &str, format: &str) -> String {
    run_with_input(&format!("convert - --to {format}"), input).success()
}

fn converted(path: &Path, format: &str) -> String {
    run(&format!("convert {} --to {format}", quoted(path))).success()
}

fn run_in(folder: &TempDir, args: &str, input: &str) -> Finished {
    finish(command(args).current_dir(folder), input.as_bytes())
}

#[test]
fn each_format_is_written_as_its_readers_expect() {
    let game = "[Black \"Ann\"]\n[Result \"20-44\"]\n1. D3 C3 B3 B2 F5 A3 A1 C1 E3";
    assert_eq!(piped(game, "transcript"), "d3c3b3b2f5a3a1c1e3\n");
    assert_eq!(
        piped(game, "ggf"),
        "(;GM[Othello]PC[Outflank]PB[Ann]PW[]RE[-24.00]TI[0:00]TY[8]\
         BO[8 ---------------------------O*------*O--------------------------- *]\
         B[D3]W[C3]B[B3]W[B2]B[F5]W[A3]B[A1]W[C1]B[PA]W[E3];)\n"
    );
    assert_eq!(
        piped(game, "sgf"),
        "(;GM[2]FF[4]CA[UTF-8]SZ[8]PB[Ann]RE[W+24]\n\
         ;B[dc];W[cc];B[bc];W[bb];B[fe];W[ac];B[aa];W[ca];W[ec])\n"
    );
    assert_eq!(
        piped(game, "pgn"),
        "[Event \"?\"]\n[Date \"?\"]\n[Black \"Ann\"]\n[White \"?\"]\n[Result \"20-44\"]\n\n\
         1. d3 c3 2. b3 b2 3. f5 a3 4. a1 c1 5. -- e3 20-44\n\n"
    );
    assert_eq!(piped("b1a1", "obf --size 4 --empties 11"), "-X---XX--XO----- O;\n");
    assert_eq!(piped("b1a1", "transcript --size 4"), "b1a1\n");
}

#[test]
fn a_bad_game_is_named_and_the_others_are_converted() {
    let finished = run_with_input("convert - --to transcript", format!("f5f6\nf5d6a1\n{GAMES}"));
    finished.assert_fails(1, "standard input, game 2, line 2: move 3 (a1) is illegal");
    assert_eq!(finished.stdout, format!("f5f6\n{GAMES}"));
}

#[test]
fn what_cannot_be_done_is_said() {
    let short = run_with_input("convert - --to obf --empties 55", GAMES);
    assert!(short.stderr.contains("left out 1"), "{short:?}");
    assert_eq!(short.success().lines().count(), 1);
    run("convert - --to ggf").assert_fails(1, "holds no games");
    run("convert - --to ggf --empties 20").assert_fails(2, "goes with --to obf");
    run("convert src --to ggf").assert_fails(1, "a folder with no games.jsonl");
    run_with_input("convert - --to ggf --size 6", "(;SZ[4])")
        .assert_fails(1, "4x4 but the size is 6");
}

#[test]
fn an_output_file_is_replaced_whole_or_not_at_all() {
    let folder = TempDir::new().unwrap();
    let out = folder.path().join("out");
    fs::write(&out, "f5\n").unwrap();
    run_in(&folder, "convert - --to pgn --out out", "z9").assert_fails(1, "not a square");
    run_in(&folder, "convert ./out --to pgn --out out", "").assert_fails(2, "is the input");
    run_in(&folder, "convert - --to pgn --out no/out", "f5").assert_fails(1, "cannot write no/out");
    assert_eq!(fs::read_to_string(&out).unwrap(), "f5\n");
    assert_eq!(run_in(&folder, "convert - --to transcript --out out", GAMES).success(), "");
    assert_eq!(fs::read_to_string(&out).unwrap(), GAMES);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn no_output_replaces_the_games_of_the_folder_being_read() {
    let folder = TempDir::new().unwrap();
    let games = folder.path().join("games.jsonl");
    fs::write(&games, GAMES).unwrap();
    run_in(&folder, "convert . --to pgn --out games.jsonl", "").assert_fails(2, "is the input");
    run_in(&folder, "analyze . -l 0 --html games.jsonl", "").assert_fails(2, "a file of its own");
    assert_eq!(fs::read_to_string(&games).unwrap(), GAMES);
}

#[test]
fn a_closed_stdout_ends_the_conversion_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let finished = finish(command("convert - --to ggf").stdout(writer), GAMES.as_bytes());
    assert_eq!((finished.status, finished.stderr.as_str()), (Some(0), ""));
}

#[test]
fn a_match_folder_is_read_under_its_own_rules() {
    let folder = Path::new("tests/cli/tournament/version-1");
    let ggf = converted(folder, "ggf");
    assert_eq!(ggf, converted(&folder.join("games.jsonl"), "ggf"));
    let last = ggf.lines().nth(2).unwrap();
    assert!(last.contains("PB[deep]PW[gtp]RE[+64.00]") && last.ends_with("B[E3/3.00/0.003];)"));
    run(&format!("convert {} --to ggf --rules no-pass", quoted(folder)))
        .assert_fails(1, "need --rules standard");
}

#[test]
fn wthor_names_are_found_beside_the_games_in_either_case() {
    let folder = TempDir::new().unwrap();
    let write = |name: &str, games, body: &[u8], length: usize| {
        let mut bytes =
            [&[20, 24, 5, 1, games, 0, 0, 0, 2 - 2 * games, 0, 0, 0, 8, 0, 0, 0], body].concat();
        bytes.resize(16 + length, 0);
        fs::write(folder.path().join(name), bytes).unwrap();
    };
    let tags = || run_in(&folder, "convert games.txt --to sgf", "").success();
    write("games.txt", 1, &[0, 0, 1, 0, 9, 0, 32, 32, 56], 68);
    assert!(tags().contains("SZ[8]RE[0]\n;B[fe]"));
    write("wthor.jou", 0, &[&[0; 20][..], b"Zo\xeb"].concat(), 40);
    write("WTHOR.TRN", 0, b"Open", 52);
    assert!(tags().contains("SZ[8]PB[Zoë]EV[Open]RE[0]"));
}

#[test]
fn solve_takes_the_last_position_of_a_game_in_any_format() {
    for format in ["ggf", "sgf", "pgn"] {
        let games = piped("b1\nb1a1", &format!("{format} --size 4"));
        let solutions = run_with_input("solve - --json --hash 1", games).json();
        assert_eq!((solutions.len(), &solutions[0]["position"]), (2, &"-X---XX--XO----- O".into()));
    }
}

#[test]
fn loadsgf_sets_up_a_game_that_can_be_taken_back() {
    let folder = TempDir::new().unwrap();
    let game = piped("b1c1d3a1a3", "sgf --size 4");
    fs::write(folder.path().join("my game.sgf"), game).unwrap();
    fs::write(folder.path().join("bad.sgf"), "(;B[aa])").unwrap();
    let after = |commands: &str| {
        let replies = run_in(&folder, "", &format!("{commands}\nshowboard\n")).success();
        replies.trim_end().rsplit("\n\n").next().unwrap().to_owned()
    };
    let played = "boardsize 4\nplay b b1\nplay w c1";
    assert_eq!(after("loadsgf my game.sgf 3"), after(played));
    assert_eq!(after("loadsgf \"my game.sgf\"\nundo\nundo\nundo"), after(played));
    assert_eq!(after("loadsgf my game.sgf 1"), after("boardsize 4"));
    assert_eq!(after(&format!("{played}\nloadsgf bad.sgf\nloadsgf -")), after(played));
    let refusal = run_in(&folder, "", "loadsgf bad.sgf\n").success();
    assert!(
        refusal.starts_with("? cannot load file: bad.sgf, game 1, line 1: move 1"),
        "{refusal}"
    );
}

#[test]
#[ignore = "needs ../shared"]
fn every_wthor_game_survives_every_format() {
    for (year, count) in [(1980, 160), (2024, 2891)] {
        let file = shared(&format!("data/games/WTH_{year}.wtb"));
        let (transcripts, sgf) = (converted(&file, "transcript"), converted(&file, "sgf"));
        assert_eq!(transcripts.lines().count(), count);
        assert!(piped(&transcripts, "transcript") == transcripts);
        for format in ["ggf", "sgf", "pgn"] {
            let text = converted(&file, format);
            assert!(piped(&text, "transcript") == transcripts, "{format}");
            assert!(piped(&text, format) == text, "{format}");
            // SGF holds the names, the event, the date and the result.
            assert!(piped(&text, "sgf") == sgf, "{format}");
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_published_pgn_holds_the_same_games_as_wthor() {
    let [pgn, wthor] = ["pgn", "wtb"].map(|kind| {
        let text = converted(&shared(&format!("data/games/WTH_1980.{kind}")), "pgn");
        let is_shared = |line: &&str| !line.starts_with("[Perfect") && !line.starts_with("[Event");
        Vec::from_iter(text.lines().filter(is_shared).map(str::to_owned))
    });
    assert_eq!(pgn.len(), wthor.len());
    pgn.iter().zip(&wthor).for_each(|(pgn, wthor)| assert_eq!(pgn, wthor));
}

#[test]
#[ignore = "needs ../shared"]
fn the_files_of_servers_and_sites_read() {
    for (name, games, last_moves) in [
        ("games/server.ggf", 12, ""),
        ("games/server-mixed.ggf", 3, "g7h8"),
        ("games/playok.pgn", 1, "a7a8h7h8b1a1"),
        ("games/playok-xot.pgn", 1, "b8a8"),
        ("games/flyordie.pgn", 1, "h7g8"),
        ("openings/xot.txt", 10_784, ""),
    ] {
        let file = shared(&format!("data/{name}"));
        let transcripts = converted(&file, "transcript");
        assert_eq!(transcripts.lines().count(), games, "{name}");
        assert!(transcripts.trim_end().ends_with(last_moves), "{name}");
        for format in ["ggf", "sgf", "pgn"] {
            assert!(piped(&converted(&file, format), "transcript") == transcripts, "{name}");
        }
    }
}

#[test]
#[cfg(unix)]
fn writing_to_a_redirected_stream_keeps_what_it_holds() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("all");
    fs::write(&path, "kept\n").unwrap();
    let stream = fs::File::options().append(true).open(&path).unwrap();
    finish(command("convert - --to transcript --out /dev/stdout").stdout(stream), b"f5\n")
        .success();
    assert_eq!(fs::read_to_string(path).unwrap(), "kept\nf5\n");
}
