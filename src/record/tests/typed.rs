//! Files as people type and save them.

use super::*;
use crate::record::{MAX_NESTING, MAX_RECORD};

const GAME: &str = "f5d6c3d3c4f4";
const POSITION: &str = "-----OX--XO----- X;";

#[test]
fn one_game_may_run_over_many_lines() {
    for text in [
        "f5d6\nc3d3\nc4f4",
        "f5\nd6\nc3\nd3\nc4\nf4",
        "1. f5 d6\n\n2. c3 d3\n\n3. c4 f4\nResult: 33-31",
        "1 F5 D6\n3 C3 D3\n5 C4 F4",
        "1.\tf5\n2.\td6\n3.\tc3\n4.\td3\n5.\tc4\n6.\tf4",
        "1.\nf5\nd6\n2.\nc3\nd3\n3.\nc4\nf4\nB+12",
        "f5,d6,c3,\n,,,\nd3,c4,f4,",
        "１．ｆ５　ｄ６\n２．ｃ３　ｄ３\n３．ｃ４　ｆ４",
    ] {
        check(text, &[GAME]);
        check(&format!("{text}\n{text}"), &[GAME, GAME]);
    }
    check("f5 f6\ne6 f4\ne3", &["f5f6e6f4e3"]);
}

#[test]
fn a_list_has_a_game_on_each_line() {
    check("f5f6\ne6f4\nd3\nc4", &["f5f6", "e6f4", "d3", "c4"]);
    check("1. f5d6c3\n2. f5f6e6\n3. d3c3", &["f5d6c3", "f5f6e6", "d3c3"]);
    check("Game 1: f5d6\nGame 2: f5f6 40-24", &["f5d6", "f5f6"]);
    check("Game #1: f5d6 #1\nGame #2: f5f6 # c3\n#3: c4d3", &["f5d6", "f5f6"]);
    check("1\nf5d6\n2\nf5f6", &["f5d6", "f5f6"]);
}

#[test]
fn a_slip_costs_only_its_own_game() {
    check("f5d6\nf5f6\nz9d6\nq1\nc4", &["f5d6", "f5f6", "game 3, line 3", "game 4, line 4", "c4"]);
    check("f5d6\nc3d3\nc9f4\nf6f3\nf5f6", &["game 1, line 1: move 5 (\"c9\")", "f5f6"]);
    check("1. f5 d6\n2. c3 d3\n3. e6 f4\n4. f6\n1. d3", &["game 1, line 1: move ", "d3"]);
    check("1. f5 d9\n2. c3 d3\n3. c4 f4\n1. d3", &["move 2 (\"d9\")", "d3"]);
    check("1. f5 d6\n2. x3 d3\n1. d3", &["move 3 (\"x3\")", "d3"]);
    for line in
        ["ff5d6c3", "f5 and d6", "z9", "5f 6d", "f5 d6 cc", "f5 d6 3 Tiger", "1. fff d6", "f55"]
    {
        assert!(records(format!("{line}\n\nd3c3")).remove(0).is_err(), "{line}");
    }
    check(&format!("{POSITION} z9a1"), &["line 1: move 1 (\"z9\")"]);
    check("Game 1: f5dd6\nGame 2: f5f6", &["game 1, line 1: move 2 (\"dd\")", "f5f6"]);
    check("Final\nf5d6\n\nxcv4f4", &["f5d6", "line 4: move 1 (\"xc\")"]);
}

#[test]
fn moves_after_a_position_may_close_with_a_semicolon() {
    check(&format!("{POSITION}b1a1;"), &[&format!("{POSITION}b1a1")]);
    check(&format!("{POSITION} b1;\n{POSITION} b1 a2;\n-----OX--XO----- X #1"), &[POSITION; 3]);
}

#[test]
fn titles_are_passed_over() {
    for title in [
        "Final, WOC 2024",
        "Zoë vs Bob\n==========\n2024-05-01\n",
        "黒：山田",
        "R1: Ann",
        "Li vs Wu\n12/05/24",
        "Game #7",
    ] {
        for game in ["f5d6", "[Event \"x\"]\n1. f5 d6\n", "(;GM[Othello]B[f5]W[d6];)"] {
            check(&format!("{title}\n{game}\n\n{title}\n{game}\nBlack won"), &["f5d6"; 2]);
        }
    }
    check(&format!("Endgames\n\n{POSITION}"), &[POSITION]);
}

#[test]
fn words_that_head_nothing_are_reported() {
    check("Dear Ann,\nno game today", &["in, line 1: \"Dear Ann,\" is not a game"]);
    check("f5d6\nnot a game\nf5f6", &["f5d6", "in, line 2: \"not a game\"", "f5f6"]);
    check(&format!("Title\n{POSITION}\n\njunk"), &[POSITION, "line 4: \"junk"]);
    check(&format!("stray text --XO----- here\n{POSITION}"), &["line 1: \"stray", POSITION]);
    check("\u{1f}\u{8b}\u{8}\0", &["neither text nor WTHOR"]);
    check("[Black \"\u{1b}[2J\0\"]\nf5", &["f5"]);
    check("\n# nothing\n", &[]);
}

#[test]
fn a_record_past_a_limit_is_refused_and_the_next_is_read() {
    let (long, deep) = ("x".repeat(2 * MAX_RECORD), MAX_NESTING + 1);
    let (ggf, pgn, json) = ("(;GM[Othello]B[f5];)", "[Event \"\"]\nf5", "{\"moves\":[\"f5\"]}");
    for (record, next, cause) in [
        (long.clone(), "f5", "longer than 1 MiB"),
        (format!("(;GM[2]C[{long}]\n;B[dc])"), ggf, "longer than 1 MiB"),
        (format!("[Event \"\"]\n{{{long}}}\nf5"), pgn, "longer than 1 MiB"),
        (format!("{{\"name\":\"{long}\"}}"), json, "longer than 1 MiB"),
        ("(;".repeat(deep), ggf, "nested more than 128 deep"),
        (format!("[Event \"\"]\n{}", "(".repeat(deep)), pgn, "nested more than 128 deep"),
        (format!("{{\"moves\":{}", "[".repeat(deep)), json, "nested more than 128 deep"),
        ("(;GM[Othello]B[f".into(), ggf, "cut short"),
        ("[Event \"\"]\nf5 {and".into(), pgn, "cut short"),
        ("{\"version\":1,\"bla".into(), json, "cut short"),
    ] {
        check(&format!("{record}\n{next}"), &[cause, "f5"]);
    }
}

#[test]
fn a_record_without_end_is_refused_without_reading_on() {
    for opening in ["", "(;C[", "[Event \"", "{\"a\":\""] {
        let source: Source = Box::new(opening.as_bytes().chain(io::repeat(b'x')));
        let mut reader =
            Reader::new("in".into(), Ok(source), None, None, RuleSet::default()).unwrap();
        assert!(reader.next().unwrap().unwrap_err().to_string().ends_with("longer than 1 MiB"));
    }
}

#[test]
fn many_records_may_share_a_line() {
    let count = MAX_RECORD / 10;
    assert_eq!(read("(;GM[Othello]B[f5];) ".repeat(count)), vec!["f5"; count]);
}
