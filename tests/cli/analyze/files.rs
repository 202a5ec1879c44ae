//! Many games: shards, resuming, bad games among good ones, and the files that are written.

use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use super::{ROUT, WIPE_OUT};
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
        let args = format!("analyze games --json --level 3 {args}");
        finish(command(&args).current_dir(self.0.path()), b"")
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
fn results_stored_in_version_1_are_still_taken() {
    let (folder, stored) = (Folder::new(), include_str!("version-1.analysed"));
    folder.write("games", "f5d6");
    folder.write("kept", stored);
    let resumed = folder.analyze("--all-moves --out kept");
    assert!(resumed.stderr.starts_with("0 analysed"), "{resumed:?}");
    assert_eq!(resumed.json(), json_lines(stored));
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
fn a_bad_game_costs_only_itself() {
    let folder = Folder::new();
    folder.write("games", "f5d6\nd3d4d5\nc4c3\n");
    let finished = folder.analyze("--html page");
    finished.assert_fails(1, "games, game 2, line 2: move 2 (d4) is illegal");
    let numbers = json_lines(&finished.stdout).into_iter().map(|game| game["game"].clone());
    assert_eq!(Vec::from_iter(numbers), [1, 3]);
    assert!(folder.read("page").contains("2 games"));
}

#[test]
fn a_page_never_replaces_what_it_should_not() {
    let folder = Folder::new();
    folder.analyze("--html ./games").assert_fails(2, "a file of its own");
    folder.analyze("--html same --out same").assert_fails(2, "a file of its own");
    let early = folder.analyze("--html nowhere/page");
    early.assert_fails(1, "cannot write nowhere/page");
    assert_eq!(early.stdout, "");

    folder.write("page", "an earlier page");
    folder.write("games", "d3d4");
    folder.analyze("--html page").assert_fails(1, "no page is written");
    assert_eq!(folder.read("page"), "an earlier page");
    assert_eq!(fs::read_dir(folder.0.path()).unwrap().count(), 2);
}
