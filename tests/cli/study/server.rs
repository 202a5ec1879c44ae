//! The server, spoken to as a browser would.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};

use serde_json::{Value, json};

use super::Study;
use crate::analyze::{ENDING, MARKUP, ROUT};
use crate::support::{json_lines, run, run_with_input};

impl Study {
    /// The host with its port, and the secret.
    fn parts(&self) -> (&str, &str) {
        let rest = self.address.strip_prefix("http://").unwrap();
        rest.strip_suffix('/').unwrap().split_once('/').unwrap()
    }

    /// HTTP/1.0, whose replies end with the connection.
    fn send(&self, request: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(self.parts().0).unwrap();
        write!(stream, "{request} HTTP/1.0\r\n{headers}\r\n{body}").unwrap();
        stream
    }

    fn begin(&self, method: &str, path: &str, body: &str) -> TcpStream {
        let (host, secret) = self.parts();
        let headers = format!("Host: {host}\r\nContent-Length: {}\r\n", body.len());
        self.send(&format!("{method} /{secret}/{path}"), &headers, body)
    }

    fn ask(&self, method: &str, path: &str, body: &str) -> (u16, String) {
        reply(self.begin(method, path, body))
    }

    #[track_caller]
    fn json(&self, method: &str, path: &str, body: &str) -> Vec<Value> {
        let (status, text) = self.ask(method, path, body);
        assert_eq!(status, 200, "{text}");
        json_lines(&text)
    }

    fn games(&self) -> Vec<Value> {
        self.json("GET", "games", "")[0]["games"].as_array().unwrap().clone()
    }
}

fn reply(mut stream: TcpStream) -> (u16, String) {
    let mut text = String::new();
    stream.read_to_string(&mut text).unwrap();
    (text[9..12].parse().unwrap(), text.split_once("\r\n\r\n").unwrap().1.into())
}

fn question(line: &str, asked_at: u32) -> String {
    json!({"line": line, "asked_at": asked_at, "is_unlimited": false}).to_string()
}

/// It is under way once this returns.
fn endless_search(study: &Study, line: &str, asked_at: u32) -> BufReader<TcpStream> {
    let mut stages = BufReader::new(study.begin("POST", "scores", &question(line, asked_at)));
    assert!((&mut stages).lines().any(|line| line.unwrap().contains("choices")));
    stages
}

#[test]
fn only_the_page_that_has_the_secret_is_answered() {
    let (study, other) = (Study::start(""), Study::start("--seed 1"));
    let (host, secret) = study.parts();
    assert!(host.starts_with("127.0.0.1:") && secret.len() == 32 && secret != other.parts().1);
    let status =
        |path: &str, headers: &str| reply(study.send(&format!("GET {path}"), headers, "")).0;
    let (own, page) = (format!("Host: {host}\r\n"), format!("/{secret}/"));
    for headers in [
        own.clone(),
        own.replace("127.0.0.1", "localhost"),
        format!("{own}Origin: http://{host}\r\n"),
    ] {
        assert_eq!(status(&page, &headers), 200, "{headers}");
    }
    for headers in [
        String::new(),
        own.replace("127.0.0.1", "example.com"),
        own.replace("127.0.0.1", "127.0.0.1.example.com"),
        format!("Host: {}\r\n", other.parts().0),
        format!("{own}Host: example.com\r\n"),
        format!("{own}Origin: http://example.com\r\n"),
        format!("{own}Origin: http://{}\r\n", other.parts().0),
        format!("{own}Origin: null\r\n"),
    ] {
        assert_eq!(status(&page, &headers), 403, "{headers}");
    }
    let longer = format!("/{secret}0/");
    for path in ["/", "/games", &page[..32], &longer, &format!("/{}/", other.parts().1)] {
        assert_eq!(status(path, &own), 403, "{path}");
    }
}

#[test]
fn no_file_is_read_for_the_page() {
    let study = Study::with_files("", &[("other.pgn", "[Black \"Ann\"]\n\n1. f5 *\n")]);
    for path in ["other.pgn", "../other.pgn", "games/../other.pgn", "log"] {
        assert_eq!(study.ask("GET", path, "").0, 404, "{path}");
    }
    for name in ["other.pgn", study.path("other.pgn").to_str().unwrap(), "-"] {
        assert_eq!(study.ask("POST", "games/text", name).0, 400, "{name}");
    }
    assert_eq!(study.games()[0]["transcript"], "");
}

#[test]
fn bad_text_gets_the_readers_error_and_changes_nothing() {
    let study = Study::start("f5d6");
    for (text, error) in [
        ("a1", "the text, game 1, line 1: move 1 (a1) is illegal: it flips nothing"),
        ("(;GM[1]SZ[19];B[pd])", "is not supported"),
        (" \n", "no game or position was found"),
        ("\0\0\0\u{1}", "neither text nor WTHOR"),
        (&"f5d6\n".repeat(10_000), "at most 10000 games"),
    ] {
        let (status, message) = study.ask("POST", "games/text", text);
        assert!(status == 400 && message.contains(error), "{message}");
    }
    for (path, body) in [
        ("scores", "{"),
        ("scores", &question("f5f5", 0)),
        ("archive", r#"{"line": "a1"}"#),
        ("archive", r#"{"line": "f5", "color": "red"}"#),
        ("games/1/variations", r#"["f5a1"]"#),
        ("games/2/review", ""),
        ("games/x/review", ""),
    ] {
        assert_eq!(study.ask("POST", path, body).0, 400, "{path} {body}");
    }
    let (host, secret) = study.parts();
    let headers = format!("Host: {host}\r\nContent-Length: {}\r\n", (1 << 20) + 1);
    let refusal = reply(study.send(&format!("POST /{secret}/games/text"), &headers, ""));
    assert_eq!(refusal, (413, "the text is longer than 1 MiB".into()));
    assert_eq!(study.games().len(), 1);
}

#[test]
fn good_games_among_bad_ones_are_opened_and_names_stay_text() {
    let study = Study::start("");
    let text = format!("(;GM[2]CA[shift_jis]PB[{MARKUP}];B[f5])\n(;GM[2];B[a1])\nf5d6c9\n");
    assert_eq!(study.json("POST", "games/text", &text), [json!([2, 3])]);
    let index = study.json("GET", "games", "").remove(0);
    assert_eq!(index["games"][0]["names"], json!([MARKUP, "White"]));
    assert!(index["games"][1]["notes"][0].as_str().unwrap().contains("is not a square"));
    assert!(index["omissions"][0].as_str().unwrap().contains("game 2, line 2"));
    assert!(!study.ask("GET", "", "").1.contains("<img"));
}

#[test]
fn every_stage_scores_every_move_until_they_are_exact() {
    let study = Study::start("-l 6");
    let stages = study.json("POST", "scores", &question("f5d6", 1));
    assert_eq!(Vec::from_iter(stages.iter().map(|it| &it["depth"])), [1, 2, 3, 4, 5, 6]);
    assert!(stages.iter().all(|stage| stage["choices"].as_array().unwrap().len() == 5));

    let last = study.json("POST", "scores", &question(ENDING, 2)).pop().unwrap();
    let scores = last["choices"].as_array().unwrap().iter().map(|choice| &choice["score"]);
    assert_eq!(Vec::from_iter(scores), [0, -2, -2, -4, -22]);
    assert_eq!((&last["exact"], &last["choices"][0]["pv"][0]), (&json!(true), &json!("b7")));
    // Black has to pass, so the scores are white's.
    let after_pass = study.json("POST", "scores", &question("d3c3b3b2f5a3a1c1", 3)).remove(0);
    assert!(after_pass["choices"].as_array().unwrap().iter().any(|it| it["move"] == "e3"));
}

#[test]
fn a_search_ends_with_its_request_or_at_a_newer_one() {
    let study = Study::start(&format!("{} -l 60", &ROUT[..20]));
    drop(endless_search(&study, "f5", 1));
    study.wait_for_file("log", "stopped the search");

    let mut older = endless_search(&study, "f5d6", 5);
    assert_eq!(study.json("POST", "scores", &question(ENDING, 4)).len(), 0);
    assert!(!study.json("POST", "scores", &question(ENDING, 6)).is_empty());
    older.read_to_end(&mut Vec::new()).unwrap();

    let review = study.begin("POST", "games/1/review", "");
    study.wait_for_file("log", "analysing game 1");
    drop(review);
    study.wait_for_file("log", "stopped the analysis of game 1");
}

#[test]
fn a_review_is_the_analysis_of_analyze() {
    let review = Study::start(&format!("{ROUT} -l 4")).json("POST", "games/1/review", "").remove(0);
    let analysis = run(&format!("analyze {ROUT} -l 4 -t 1 --hash 8 --json")).json().remove(0);
    for key in ["moves", "verdict", "opening", "black_loss"] {
        assert_eq!(review[key], analysis[key], "{key}");
    }
}

#[test]
fn a_saved_game_is_read_back_with_its_variations() {
    let pgn = "[Black \"Ann ]\"]\n[Event \"Club\"]\n\n1. f5 d6 2. c3 *\n";
    let study = Study::with_files("game.pgn", &[("game.pgn", pgn)]);
    let variations = json!(["f5d6c3d3", "f5f6e6f4", "f5f6c4"]);
    study.json("POST", "games/1/variations", &variations.to_string());
    let sgf = study.ask("GET", "games/1/sgf", "").1;
    assert_eq!(run_with_input("convert - --to transcript", &sgf).success(), "f5d6c3\n");
    assert_eq!(run_with_input("convert - --to sgf", &sgf).success(), sgf);
    let again = Study::with_files("saved", &[("saved", &sgf)]).games();
    assert_eq!((&again[0]["variations"], &again), (&variations, &study.games()));
    assert_eq!(std::fs::read_to_string(study.path("game.pgn")).unwrap(), pgn);
}

#[test]
fn a_saved_game_keeps_the_dealt_moves_and_a_komi_is_noted() {
    let sgf = "(;GM[2]SZ[8]KM[2.5];B[fe];W[df];B[cc];W[dc])";
    let study = Study::with_files("game --dealt 3", &[("game", sgf)]);
    let saved = study.ask("GET", "games/1/sgf", "").1;
    let again = Study::with_files("saved", &[("saved", &saved)]).games();
    assert_eq!((&again[0]["dealt"], &again), (&json!(3), &study.games()));
    assert!(again[0]["notes"][0].as_str().unwrap().contains("leave out the komi"), "{again:?}");
}

#[test]
fn one_tab_does_not_erase_the_variations_of_another() {
    let study = Study::start("f5d6");
    for lines in [json!(["f5f6", "f5f4e3"]), json!(["f5d6c3"]), json!(["f5f6e6", "f5f4"])] {
        study.json("POST", "games/1/variations", &lines.to_string());
    }
    assert_eq!(study.games()[0]["variations"], json!(["f5f6e6", "f5f4e3", "f5d6c3"]));
    study.json("POST", "games/1/removal", "f5f4");
    assert_eq!(study.games()[0]["variations"], json!(["f5f6e6", "f5d6c3"]));
}

#[test]
fn bad_arguments_are_named_before_anything_is_served() {
    run("study --no-open missing.pgn").assert_fails(1, "there is no plain file \"missing.pgn\"");
    run("study --no-open --games missing.wtb").assert_fails(1, "cannot read missing.wtb");
    run_with_input("study --no-open -", "a1\n").assert_fails(1, "move 1 (a1) is illegal");
    run_with_input("study --no-open -", "f5d6\n".repeat(10_001)).assert_fails(1, "as --games");
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    run(&format!("study --no-open --port {port}")).assert_fails(1, &format!("port {port}: "));
}

#[cfg(target_os = "linux")]
#[test]
fn the_browser_gets_a_ticket_for_one_visit_and_a_termination_ends_it_quietly() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let opener = folder.path().join("xdg-open");
    std::fs::write(&opener, "#!/bin/sh\necho \"$1\" > opened\n").unwrap();
    std::fs::set_permissions(&opener, PermissionsExt::from_mode(0o755)).unwrap();
    let mut command = crate::support::command("study -t 1 --hash 16");
    let mut process = command.env("PATH", folder.path()).current_dir(&folder).spawn().unwrap();
    let address = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let mut study = Study { process, address, folder };
    let (host, secret) = study.parts();
    let opened = study.wait_for_file("opened", "/\n");
    assert!(!opened.contains(secret), "{opened}");
    let request = format!("GET {}", opened.trim().split_once(host).unwrap().1);
    let visit = || study.send(&request, &format!("Host: {host}\r\n"), "");
    let mut first = String::new();
    visit().read_to_string(&mut first).unwrap();
    assert!(first.contains(" 303 ") && first.contains(&study.address), "{first}");
    assert_eq!(reply(visit()).0, 403);

    let _stages = endless_search(&study, "f5", 1);
    std::process::Command::new("kill").arg(study.process.id().to_string()).status().unwrap();
    assert_eq!(study.process.wait().unwrap().code(), Some(0));
}
