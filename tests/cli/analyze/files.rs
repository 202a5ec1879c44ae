//! Many games: shards, resuming, bad games among good ones, and the files that are written.

use std::collections::HashMap;
use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{ENDING, ROUT, WIPE_OUT, assert_adds_up, moves};
use crate::support::{Finished, command, finish, json_lines};

struct Folder(TempDir);

impl Folder {
    /// With five games in the file `games`. One of them is there twice.
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("games", &[ROUT, "f5d6", WIPE_OUT, "f5d6", &ROUT[..60]].join("\n"));
        folder
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn analyze(&self, args: &str) -> Finished {
        self.run(&format!("analyze games --json --level 3 {args}"))
    }

    fn run(&self, args: &str) -> Finished {
        finish(command(args).current_dir(self.0.path()), b"")
    }
}

fn untimed(mut games: Vec<Value>) -> Vec<Value> {
    games.iter_mut().for_each(|game| game["seconds"] = Value::Null);
    games
}

#[test]
fn cores_and_shards_change_no_result() {
    let folder = Folder::new();
    let whole = untimed(folder.analyze("-t 1").json());
    assert_eq!(Vec::from_iter(whole.iter().map(|game| game["game"].clone())), [1, 2, 3, 4, 5]);
    assert_eq!(untimed(folder.analyze("-t 3").json()), whole);
    let second = untimed(folder.analyze("-t 1 --shard 2/3").json());
    assert_eq!(second, [whole[1].clone(), whole[4].clone()]);
    assert_eq!(folder.analyze("--shard 6/6").success(), "");
}

#[test]
fn an_interrupted_run_carries_on() {
    let folder = Folder::new();
    let first = folder.analyze("-t 1 --out kept").success();
    assert_eq!(folder.read("kept"), first);
    let two_lines: usize = first.split_inclusive('\n').take(2).map(str::len).sum();
    folder.write("kept", &first[..two_lines + 100]);

    let resumed = folder.analyze("-t 1 --out kept");
    assert!(resumed.stderr.starts_with("3 analysed") && resumed.stderr.contains("2 taken"));
    assert_eq!(resumed.stdout[..two_lines], first[..two_lines]);
    assert_eq!(folder.read("kept"), resumed.stdout);
    assert_eq!(untimed(resumed.json()), untimed(json_lines(&first)));
    folder.analyze("--out kept --from-move 2").assert_fails(1, "line 1 was analysed with");
}

#[test]
fn an_estimate_of_the_first_release_is_worked_out_again_and_kept() {
    let (folder, stored) = (Folder::new(), include_str!("version-1.analysed"));
    folder.write("games", "f5d6");
    folder.write("kept", stored);
    let again = folder.analyze("--all-moves --out kept");
    assert!(again.stderr.starts_with("1 analysed"), "{again:?}");
    assert_eq!(folder.read("kept"), format!("{stored}{}", again.stdout));
    let resumed = folder.analyze("--all-moves --out kept");
    assert!(resumed.stderr.starts_with("0 analysed"), "{resumed:?}");
    assert_eq!(resumed.stdout, again.stdout);
}

#[test]
fn a_file_of_the_first_releases_default_carries_on_and_its_exact_results_stand() {
    let (folder, stored) = (Folder::new(), include_str!("version-1-default.analysed"));
    folder.write("games", &format!("{ENDING};c7\n{WIPE_OUT}\n"));
    folder.write("kept", stored);
    for fresh in ["1 analysed", "0 analysed"] {
        let resumed = folder.run("analyze games --json --out kept");
        assert!(resumed.stderr.starts_with(fresh), "{resumed:?}");
        let mut expected = json_lines(stored)[0]["moves"].take();
        expected[0]["pv"] = json!(["b7"]);
        assert_eq!(resumed.json()[0]["moves"], expected);
        assert!(folder.read("kept").starts_with(stored));
        assert_eq!(folder.read("kept").lines().count(), 3);
    }
    folder.analyze("--out kept").assert_fails(1, "line 1 was analysed with");
}

#[test]
fn a_result_without_lines_gets_those_of_its_rows_and_a_page_searches_for_more() {
    let folder = Folder::new();
    folder.write("games", ROUT);
    let analyze = |args| folder.analyze(&format!("--all-moves --out kept {args}"));
    let (whole, mut bare) =
        (analyze("").json().remove(0), json_lines(&folder.read("kept")).remove(0));
    bare.as_object_mut().unwrap().remove("pv");
    for row in bare["moves"].as_array_mut().unwrap() {
        row.as_object_mut().unwrap().remove("pv");
    }
    folder.write("kept", &format!("{bare}\n"));

    let resumed = analyze("");
    assert!(resumed.stderr.starts_with("0 analysed"), "{resumed:?}");
    for (implied, found) in moves(&resumed.json()[0]).iter().zip(moves(&whole)) {
        let [implied, found] = [implied, found].map(|row| row["pv"].as_array().unwrap());
        assert!(!implied.is_empty() && found.starts_with(implied), "{implied:?} {found:?}");
    }
    assert_eq!(analyze("--html page").json()[0]["moves"], whole["moves"]);
    assert_eq!(folder.read("kept"), format!("{bare}\n"));
}

#[test]
fn only_exact_results_outlast_their_weights() {
    let folder = Folder::new();
    folder.write("games", &format!("{ENDING};c7\nf5d6\n"));
    let first = folder.run("analyze games --json -l 4 --out kept").success();
    let engine = json_lines(&first)[0]["engine"].as_str().unwrap().to_owned();
    let others = first.replace(&engine, "1-00000000");
    folder.write("kept", &others);
    let resumed = folder.run("analyze games --json -l 4 --out kept");
    assert!(resumed.stderr.starts_with("1 analysed"), "{resumed:?}");
    assert_eq!(
        folder.read("kept"),
        format!("{others}{}\n", resumed.stdout.lines().last().unwrap())
    );
}

#[test]
fn a_stored_game_follows_what_is_now_known_to_be_dealt() {
    let folder = Folder::new();
    folder.write("games", ROUT);
    for (dealt, fresh) in [(8, "1 analysed"), (10, "0 analysed"), (0, "1 analysed")] {
        let resumed = folder.analyze(&format!("--out kept --dealt {dealt}"));
        assert!(resumed.stderr.starts_with(fresh), "{resumed:?}");
        let game = resumed.json().remove(0);
        assert_eq!(game["moves"][0]["number"], dealt + 1);
        assert_adds_up(&game);
    }
}

#[test]
fn several_files_are_one_input() {
    let folder = Folder::new();
    folder.write("more", "c4c3\n");
    folder.write("empty", "");
    let games = folder.analyze("more --shard 2/2 --html page").json();
    let places = Vec::from_iter(games.iter().map(|game| json!([game["file"], game["game"]])));
    assert_eq!(places, [json!(["games", 2]), json!(["games", 4]), json!(["more", 6])]);
    assert!(folder.read("page").contains("3 games"));

    let with_empty = folder.analyze("empty more");
    with_empty.assert_fails(1, "no game was found in empty");
    assert_eq!(with_empty.stdout.lines().count(), 6);
    let with_missing = folder.analyze("missing");
    with_missing.assert_fails(1, "cannot read missing");
    assert_eq!(with_missing.stdout, "");
}

#[test]
fn an_output_that_a_wildcard_filled_in_is_not_replaced() {
    let folder = Folder::new();
    let pgn = "[Black \"Ann\"]\n\n1. f5 d6 *\n";
    folder.write("b.pgn", pgn);
    let tables = [("--csv", 2, "game,"), ("--games-csv", 2, "game,")];
    let others = [("--html", 2, "<!doctype"), ("--out", 1, "{"), ("--log", 2, "")];
    for (option, status, start) in tables.into_iter().chain(others) {
        folder.write("a.pgn", pgn);
        let args = format!("analyze -l 1 {option} a.pgn b.pgn");
        folder.run(&args).assert_fails(status, "--force");
        folder.run(&format!("{args} a.pgn --force")).assert_fails(2, "is an input");
        assert_eq!(folder.read("a.pgn"), pgn);
        folder.run(&format!("{args} --force")).success();
        assert!(folder.read("a.pgn") != pgn && folder.read("a.pgn").starts_with(start));
        // What it wrote is of its kind.
        if !start.is_empty() {
            folder.run(&args).success();
        }
    }
}

#[test]
fn a_page_reuses_only_results_that_score_every_move() {
    let folder = Folder::new();
    for (args, fresh) in [("--out plain", "5 analysed"), ("--out full --all-moves", "0 analysed")] {
        folder.analyze(args).success();
        let stored = folder.read(args.split(' ').nth(1).unwrap());
        let again = folder.analyze(&format!("{args} --html page"));
        assert!(again.stderr.starts_with(fresh), "{again:?}");
        assert!(again.json().iter().all(|game| game["moves"][0]["choices"][3].is_object()));
        assert_eq!(folder.read(args.split(' ').nth(1).unwrap()), stored);
    }
}

#[test]
fn a_game_is_analysed_up_to_its_bad_move() {
    let folder = Folder::new();
    folder.write("games", "f5d6\nd3c3d4d5\na1\nc4c3\n");
    let finished = folder.analyze("--html page");
    let error = "games, game 2, line 2: move 3 (d4) is illegal: the square is taken";
    finished.assert_fails(1, error);
    finished.assert_fails(1, "line 3: move 1 (a1) is illegal");
    let games = json_lines(&finished.stdout);
    assert_eq!(Vec::from_iter(games.iter().map(|game| game["game"].clone())), [1, 2, 4]);
    assert_eq!((&games[1]["transcript"], &games[1]["error"]), (&json!("d3c3"), &json!(error)));
    assert!(folder.read("page").contains("3 games"));

    // The recorded result belongs to moves that were not reached.
    folder.write("games", "[Black \"Ann\"]\n[Result \"40-24\"]\n\n1. f5 d6 2. c9 d3 40-24\n");
    for args in ["games", "f5 d6 c9 d3"] {
        let cut = folder.run(&format!("analyze {args} -l 1 --json"));
        cut.assert_fails(1, "move 3 (\"c9\") is not a square");
        let game = json_lines(&cut.stdout).remove(0);
        assert!(game["transcript"] == "f5d6" && game["winner"].is_null(), "{game}");
    }
}

#[test]
fn tables_hold_the_results_and_no_name_becomes_a_formula() {
    let folder = Folder::new();
    let pgn = format!("[Black \"=1+1\"]\n[White \"Lee, Ann\"]\n[Event \"@x\"]\n\n{WIPE_OUT}\n");
    folder.write("games", &pgn);
    let game = folder.analyze("--csv moves --games-csv totals").json().remove(0);
    let table = |name| -> Vec<HashMap<String, String>> {
        let text = folder.read(name);
        csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
    };
    let assert_agrees = |row: &HashMap<String, String>, json: &Value, keys: &str| {
        assert_eq!(["black", "white", "event"].map(|key| &row[key]), ["'=1+1", "Lee, Ann", "'@x"]);
        for key in keys.split(' ') {
            let cell = serde_json::from_str(&row[key]).unwrap_or(json!(row[key]));
            assert_eq!(cell, json[key], "{key}");
        }
    };
    assert_eq!((table("moves").len(), table("totals").len()), (9, 1));
    for (row, each) in table("moves").iter().zip(moves(&game)) {
        assert_agrees(row, each, "number side played best score loss exact depth");
        assert_eq!(row["player"], row[&row["side"]]);
        assert_eq!(row["turning_move"] == "true", each["number"] == game["turning_move"]);
    }
    let keys = "game winner margin finished dealt black_loss white_loss black_endgame_loss \
                white_endgame_loss turning_move result verdict transcript";
    assert_agrees(&table("totals")[0], &game, keys);

    assert_eq!(folder.run("analyze games -l 3 --csv -").success(), folder.read("moves"));
    folder.analyze("--csv -").assert_fails(2, "only one of");
    folder.analyze("--csv totals").assert_fails(2, "is not a table of analysed moves");
    folder.write("games", "a1");
    folder.analyze("--csv moves").assert_fails(1, "is illegal");
    assert_eq!(table("moves").len(), 9);
}

#[test]
fn names_are_read_in_the_encoding_asked_for() {
    let folder = Folder::new();
    fs::write(folder.0.path().join("games"), b"[Black \"\xe1\xce\xce\xc1\"]\n\n1. f5 *\n").unwrap();
    assert_eq!(folder.analyze("--encoding koi8-r").json()[0]["black"], "Анна");
}

#[test]
fn a_page_never_replaces_what_it_should_not() {
    let folder = Folder::new();
    folder.analyze("--html ./games").assert_fails(2, "a file of its own");
    folder.analyze("--html same --out same").assert_fails(2, "a file of its own");
    let early = folder.analyze("--html nowhere/page");
    early.assert_fails(1, "cannot write nowhere/page");
    assert_eq!(early.stdout, "");

    folder.analyze("--html page").success();
    let earlier = folder.read("page");
    folder.write("games", "d4");
    folder.analyze("--html page").assert_fails(1, "no page is written");
    assert_eq!(folder.read("page"), earlier);
    assert_eq!(fs::read_dir(folder.0.path()).unwrap().count(), 2);
}
