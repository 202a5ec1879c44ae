//! `outflank solve` on many positions: order, shards, bad lines and `--out`.

use std::fs;
use std::io::{BufRead, BufReader, Write};

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Finished, command, finish, json_lines, quoted, run, run_with_input};

/// 4x4 games. The first takes longest, and one comes twice.
const GAMES: &str = "b1\nb1a1\nb1c1\nb1a3\nb1a1\n";

fn lines(solutions: &[Value]) -> Vec<u64> {
    solutions.iter().map(|each| each["line"].as_u64().unwrap()).collect()
}

fn solve(input: &str, options: &str) -> Finished {
    run_with_input(&format!("solve - --json --size 4 --hash 8 {options}"), input)
}

struct Out(TempDir);

impl Out {
    fn holding(text: &str) -> Self {
        let out = Self(TempDir::new().unwrap());
        fs::write(out.0.path().join("out"), text).unwrap();
        out
    }

    fn option(&self) -> String {
        format!("--out {}", quoted(&self.0.path().join("out")))
    }

    fn text(&self) -> String {
        fs::read_to_string(self.0.path().join("out")).unwrap()
    }
}

#[test]
fn results_come_in_input_order_from_a_file_or_a_pipe() {
    let many = GAMES.repeat(40);
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, &many).unwrap();
    let from_file = run(&format!("solve {} --json --size 4 -t 4", quoted(file.path()))).json();
    let from_pipe = solve(&many, "-t 1").json();
    assert!(lines(&from_file).into_iter().eq(1..=200));
    let score = |each: &Value| (each["position"].clone(), each["score"].clone());
    assert!(from_file.iter().map(score).eq(from_pipe.iter().map(score)));
}

#[test]
fn a_malformed_line_is_named_and_keeps_its_place_in_its_shard() {
    let input = "% two shards\nb1\nb1b1\nb1a1\nb1c1\n";
    let second = solve(input, "--shard 2/2");
    second.assert_fails(1, "standard input, game 2, line 3: move 2 (b1) is illegal");
    let replies = json_lines(&second.stdout);
    assert!(replies[0]["error"].is_string());
    assert_eq!(lines(&replies), [3, 5]);
    assert_eq!(lines(&solve(input, "--shard 1/2").json()), [2, 4]);
    solve(input, "--shard 0/2").assert_fails(2, "from 1 to N");
}

#[test]
fn input_that_cannot_be_had_is_an_error() {
    run("solve no-such-file.obf").assert_fails(1, "cannot read no-such-file.obf");
    run("solve .").assert_fails(1, "cannot read .");
    run("solve --position d3d4d5").assert_fails(1, "move 2 (d4)");
    run("solve - --position f5").assert_fails(2, "cannot be used with");
}

#[test]
fn each_line_is_answered_before_the_next_is_sent() {
    let mut child = command("solve - --size 4 -t 4").spawn().unwrap();
    let mut replies = BufReader::new(child.stdout.take().unwrap()).lines();
    for (number, game) in (1..).zip(GAMES.lines()) {
        writeln!(child.stdin.as_ref().unwrap(), "{game}").unwrap();
        assert!(replies.next().unwrap().unwrap().trim().starts_with(&format!("{number}:")));
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_failure_ends_the_run_while_the_pipe_is_still_open() {
    for tool in ["solve", "analyze"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut child = command(&format!("{tool} - --size 4 -t 2")).stdout(writer).spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        writeln!(input, "-----OX--XO----- X\n\n-----OX--XO----- O\n").unwrap();
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn a_closed_stdout_cancels_the_searches_in_hand() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let input = b"-----OX--XO----- X\nf5\nf5d6\n";
    let finished = finish(command("solve - -t 2").stdout(writer), input);
    assert_eq!((finished.status, finished.stderr.as_str()), (Some(0), ""));
}

#[test]
fn a_long_solve_reports_as_it_goes() {
    let mut child = command("solve -t 1 --hash 16").spawn().unwrap();
    let first = BufReader::new(child.stderr.take().unwrap()).lines().next();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(first.unwrap().unwrap().contains("estimate depth"));
}

#[test]
fn a_run_carries_on_from_wherever_the_file_was_cut() {
    let whole = solve(GAMES, "").success();
    let two_lines: usize = whole.lines().take(2).map(|line| line.len() + 1).sum();
    for (cut, kept) in [(0, 0), (3, 0), (two_lines - 1, 2), (two_lines, 2), (two_lines + 60, 2)] {
        let out = Out::holding(&whole[..cut]);
        let resumed = solve(GAMES, &out.option());
        assert!(resumed.stderr.starts_with(&format!("{} solved", 5 - kept)), "{resumed:?}");
        assert!(resumed.stdout.lines().take(kept).eq(whole.lines().take(kept)));
        assert_eq!(resumed.stdout, out.text());
        assert_eq!(lines(&resumed.json()), [1, 2, 3, 4, 5]);
    }
}

#[test]
fn results_stored_in_version_1_are_still_taken() {
    let stored = include_str!("version-1.solved");
    let out = Out::holding(stored);
    let resumed = solve("b1a1\nb1c1\n", &format!("--all-moves {}", out.option()));
    assert!(resumed.stderr.starts_with("0 solved"), "{resumed:?}");
    assert_eq!(resumed.json(), json_lines(stored));
}

#[test]
fn only_new_lines_of_an_edited_input_are_solved() {
    let stored = solve(GAMES, "").success();
    let out = Out::holding(&format!("\u{feff}{}\r\n", stored.replace('\n', "\r\n")));
    let resumed = solve(&format!("a2\n{GAMES}"), &out.option());
    assert!(resumed.stderr.starts_with("1 solved") && resumed.stderr.contains("5 taken"));
    assert_eq!(lines(&resumed.json()), [1, 2, 3, 4, 5, 6]);
}

#[test]
fn a_file_that_holds_something_else_is_refused_and_left_alone() {
    let stored = solve(GAMES, "").success();
    for (text, options, message) in [
        (GAMES, "", "line 1 is not a result of solve"),
        ("{\"name\":", "", "line 1 is not a result of solve"),
        (&format!("{stored}notes"), "", "line 6 is not a result of solve"),
        (&stored.replace("\"pv\":[", "\"pv\":[\"z9\","), "", "line 1 is not a result of solve"),
        ("{\"version\":2}", "", "format version 2"),
        (&stored, "--wld", "not \"--rules standard --wld\""),
        (&stored, "--rules no-pass", "was solved with \"--rules standard\""),
    ] {
        let out = Out::holding(text);
        solve(GAMES, &format!("{options} {}", out.option())).assert_fails(1, message);
        assert_eq!(out.text(), text);
    }
    solve(GAMES, "--out .").assert_fails(1, "not a plain file");
}

#[test]
fn two_runs_cannot_share_a_file() {
    let out = Out::holding("");
    let mut first = command(&format!("solve - --size 4 {}", out.option())).spawn().unwrap();
    writeln!(first.stdin.as_ref().unwrap(), "b1").unwrap();
    BufReader::new(first.stdout.take().unwrap()).lines().next();
    solve(GAMES, &out.option()).assert_fails(1, "another run is writing to it");
    assert!(first.wait().unwrap().success());
}

#[test]
fn force_replaces_a_foreign_file_but_never_results() {
    let stored = solve(GAMES, "").success();
    let analysed = run("analyze b1 --size 4 --json").success();
    for foreign in ["notes\n", "{\"version\":2}\n", &analysed] {
        let out = Out::holding(foreign);
        assert_eq!(solve(GAMES, &format!("--force {}", out.option())).success(), out.text());
    }
    let later = stored.replace("\"version\":1", "\"version\":2");
    for (text, options) in [(&format!("notes\n{stored}"), ""), (&later, ""), (&stored, "--wld")] {
        let out = Out::holding(text);
        solve(GAMES, &format!("--force {options} {}", out.option())).assert_fails(1, "line 1");
        assert_eq!(&out.text(), text);
    }
}

#[test]
fn an_estimate_is_reused_only_if_the_same_weights_and_search_made_it() {
    // Three moves ahead is the end of the second game alone.
    let games = "b1\nXXXXOOOOXXXXOO-- X\n";
    let stored = solve(games, "--depth 3").success();
    let engine = format!(",\"engine\":{}", json_lines(&stored)[0]["engine"]);
    for (made_by, fresh) in [(&engine[..], 0), (",\"engine\":\"1-00000000\"", 1), ("", 1)] {
        let old = stored.replace(&engine, made_by);
        let out = Out::holding(&old);
        for now in [fresh, 0] {
            let resumed = solve(games, &format!("--depth 3 {}", out.option()));
            assert!(resumed.stderr.starts_with(&format!("{now} solved")), "{resumed:?}");
            assert!(resumed.stdout.lines().next().unwrap().contains(&engine));
            assert!(out.text().starts_with(&old));
            assert_eq!(out.text().lines().count(), 2 + fresh);
        }
    }
}

#[test]
fn weights_for_another_board_are_refused_even_if_every_result_is_stored() {
    let weights = concat!(env!("CARGO_MANIFEST_DIR"), "/weights/outflank.weights");
    let position = "-----OX--XO----- X";
    for tool in ["solve", "analyze"] {
        let out = Out::holding("");
        let args = format!("{tool} - {}", out.option());
        for _ in 0..2 {
            let refused = run_with_input(&format!("{args} --weights '{weights}'"), position);
            refused.assert_fails(1, "standard input, line 1: the weights are for --size 8");
            assert_eq!(refused.stdout, "");
            run_with_input(&args, position).success();
        }
    }
    let refused = run(&format!("play --position '{position}' --weights '{weights}'"));
    refused.assert_fails(1, "the weights are for --size 8");
}

#[test]
fn a_file_with_no_position_is_an_error_in_every_shard() {
    for (input, options) in [("", ""), ("% a comment\n\n", ""), ("", "--shard 2/2")] {
        solve(input, options).assert_fails(1, "no position was found in standard input");
    }
    let empty = tempfile::NamedTempFile::new().unwrap();
    run(&format!("solve {}", quoted(empty.path()))).assert_fails(1, "no position was found");
    assert_eq!(solve("b1", "--shard 2/2").success(), "");
}

#[test]
fn several_files_are_solved_in_turn_and_named() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("one"), "b1\nb1a1\n").unwrap();
    fs::write(folder.path().join("two"), "b1c1\n").unwrap();
    let solve = |options| {
        let mut command = command(&format!("solve one two --size 4 {options}"));
        finish(command.current_dir(&folder), b"")
    };
    let place = |each: &Value| format!("{} {}", each["file"].as_str().unwrap(), each["line"]);
    assert_eq!(
        Vec::from_iter(solve("--json").json().iter().map(place)),
        ["one 1", "one 2", "two 1"]
    );
    let text = solve("").success();
    let starts = Vec::from_iter(text.lines().map(|line| line.split_whitespace().next().unwrap()));
    assert_eq!(starts, ["one:", "1:", "2:", "two:", "1:"]);
}

#[test]
fn a_caller_that_waits_for_each_answer_gets_one_for_a_bad_line_too() {
    let mut child = command("solve - --json --size 4").spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    let asked = ["some words", "b1", "b1b1", "x", "-----OX--XO---- X", "more words", "b1a1"];
    for (text, line) in asked.into_iter().zip(1..) {
        writeln!(input, "{text}").unwrap();
        let answer = json_lines(&answers.next().unwrap().unwrap()).remove(0);
        assert_eq!(answer["line"], line);
        assert_eq!(answer["error"].is_null(), [2, 7].contains(&line), "{answer}");
    }
    drop(input);
    assert_eq!(child.wait().unwrap().code(), Some(1));
}
