//! Runs the dialogues of `protocol-spec`; its README gives their notation.

use std::io::{BufRead, BufReader};

use super::client::Client;
use crate::support::command;

/// `*` in `pattern` stands for any text.
fn matches(pattern: &str, line: &str) -> bool {
    let Some((head, tail)) = pattern.split_once('*') else { return pattern == line };
    line.strip_prefix(head).is_some_and(|rest| {
        (0..=rest.len()).filter_map(|at| rest.get(at..)).any(|end| matches(tail, end))
    })
}

fn run_dialogue(dialogue: &str) {
    let mut script = dialogue.lines();
    let args = script.next().and_then(|line| line.strip_prefix("$ outflank")).unwrap();
    let mut client = Client::attach(&mut command(args));
    let mut stderr = BufReader::new(client.process.0.stderr.take().unwrap()).lines();
    let mut skipping = false;
    for step in script {
        match (&step[..1], step[1..].strip_prefix(' ').unwrap_or_default()) {
            (">", line) => client.send(line),
            (".", _) => client.process.0.stdin = None,
            ("!", pattern) => {
                let line = stderr.by_ref().map(Result::unwrap).find(|line| !line.is_empty());
                assert!(line.as_ref().is_some_and(|line| matches(pattern, line)), "{line:?}");
            }
            ("<", "...") => skipping = true,
            ("<", pattern) => loop {
                let line = client.line();
                if matches(pattern, line.trim_end()) {
                    skipping = false;
                    break;
                }
                assert!(skipping, "expected {pattern:?} but read {line:?} in\n{dialogue}");
            },
            _ => panic!("{step:?} is no part of a dialogue"),
        }
    }
    assert_eq!(client.close(), [""; 0], "after\n{dialogue}");
}

fn run_page(page: &str) {
    let page = page.replace('\r', "");
    let dialogues: Vec<_> = page.split("```dialogue\n").skip(1).collect();
    assert!(!dialogues.is_empty());
    for text in dialogues {
        run_dialogue(text.split_once("```").unwrap().0);
    }
}

#[test]
fn cassio() {
    run_page(include_str!("../../../protocol-spec/cassio.md"));
}

#[test]
fn edax() {
    run_page(include_str!("../../../protocol-spec/edax.md"));
}

#[test]
fn xboard() {
    run_page(include_str!("../../../protocol-spec/xboard.md"));
}

#[test]
fn gtp() {
    run_page(include_str!("../../../protocol-spec/gtp.md"));
}

#[test]
fn nboard() {
    run_page(include_str!("../../../protocol-spec/nboard.md"));
}

#[test]
fn ugi() {
    run_page(include_str!("../../../protocol-spec/ugi.md"));
}
