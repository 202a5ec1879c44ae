//! A match carries on from its folder alone, and grows by games and by engines.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::{Arena, DUEL, QUICK, moves, timeless};

fn openings(games: &[Value], length: usize) -> Vec<String> {
    games.iter().step_by(2).map(|game| moves(game)[..length].concat()).collect()
}

#[test]
fn the_folder_alone_carries_on_from_anywhere() {
    let arena = Arena::new();
    arena.write_program("bin/engine", "exec outflank --hash 1 --rules no-pass");
    let engines = "--engine name=a depth=2 --engine name=b --each cmd=bin/engine proto=ugi depth=1";
    let game = "--size 6 --rules no-pass --sprt --time-margin 5 --adjudicate 4 --shard 2/2";
    let whole = arena.summary(&format!("match {engines} {game} --games 8 --out run"));
    let games = arena.games(&["run"]);
    arena.write("run/games.jsonl", format!("{}\n", games[0]));
    let resumed = arena.shell("cd run; outflank match --out . --json").json().remove(0);
    assert_eq!(timeless(resumed), timeless(whole));
    assert_eq!(timeless(arena.games(&["run"])), timeless(games));
    arena.run("match --out nowhere").assert_fails(1, "nowhere holds no match");
    arena.run("match --out run --tc 5").assert_fails(2, "cannot change a stored match");
    assert!(!arena.path("nowhere").exists());
}

#[test]
fn more_games_are_those_of_a_match_that_was_longer_from_the_start() {
    let arena = Arena::new();
    arena.write("book.txt", "f5d6\nf5f6\nf5d6\nd3c3\nd3c5\nd3e3");
    for (out, source) in [("made-up", "--seed 3"), ("file", "--openings book.txt")] {
        let whole = arena.summary(&format!("match {DUEL} {source} --games 10 --out whole-{out}"));
        arena.summary(&format!("match {DUEL} {source} --games 2 --out {out}"));
        arena.summary(&format!("match {DUEL} {source} --games 4 --out {out}"));
        assert_eq!(
            timeless(arena.summary(&format!("match --out {out} --games 10"))),
            timeless(whole)
        );
        assert_eq!(
            timeless(arena.games(&[out])),
            timeless(arena.games(&[&format!("whole-{out}")]))
        );
    }
    arena.write("book.txt", "c4c3\nf5d6\nf5f6\nf5d6\nd3c3\nd3c5\nd3e3");
    arena.run("match --out file --games 12").assert_fails(1, "the openings are not the same");
}

#[test]
fn a_shuffled_sample_grows_without_repeats() {
    let arena = Arena::new();
    arena.write("book.txt", "f5d6\nf5f6\nf5f4\nd3c3\nd3c5\nd3e3\nc4c3");
    let args = format!("match {DUEL} --openings book.txt --shuffle --out run");
    for games in [4, 10, 14] {
        arena.summary(&format!("{args} --games {games}"));
    }
    assert_eq!(HashSet::<_>::from_iter(openings(&arena.games(&["run"]), 2)).len(), 7);
}

#[test]
fn another_engine_joins_and_the_earlier_games_stand() {
    let arena = Arena::new();
    for (format, pairings) in [("", [3, 6]), ("--gauntlet", [2, 3])] {
        let out = format!("run{format}");
        arena.summary(&format!("match {DUEL} {format} --games 4 --out {out}"));
        let before = arena.read(&format!("{out}/games.jsonl"));
        // It takes its command and protocol from the first run's `--each`.
        for _ in 0..2 {
            let grown = arena.summary(&format!("match --out {out} --engine name=c depth=2"));
            assert_eq!(grown["games"], 4 * pairings[0]);
        }
        let all = format!("{DUEL} --engine name=d depth=3 --engine name=c depth=2");
        let grown = arena.summary(&format!("match {all} --games 6 --concurrency 2 --out {out}"));
        assert_eq!(grown["games"], 6 * pairings[1]);
        assert!(arena.read(&format!("{out}/games.jsonl")).starts_with(&before));
        assert_eq!(arena.summary(&format!("report {out}")), grown);

        let games = arena.games(&[&out]);
        let key = |game: &Value| json!([game["black"], game["white"], game["round"]]).to_string();
        assert_eq!(HashSet::<_>::from_iter(games.iter().map(key)).len(), games.len());
        assert_eq!(HashSet::<_>::from_iter(openings(&games, 10)).len(), 3);
    }
    let strangers = format!("--engine name=x --engine name=y --each {QUICK}");
    arena.run(&format!("match {strangers} --out run")).assert_fails(1, "different settings");
    arena.run("match --out run --engine name=c depth=5").assert_fails(1, "depth is 2, not 5");
}

#[test]
fn a_folder_of_version_1_carries_on_grows_and_pools() {
    let arena = Arena::new();
    arena.write_version_1("old");
    arena.summary(&format!("match {DUEL} --games 2 --out new"));
    let pool = arena.summary("report --pool old new");
    assert_eq!(json!([pool["games"], pool["engines"][2]["name"]]), json!([5, "shallow"]));
    assert_eq!(arena.read("old/match.json"), include_str!("version-1/match.json"));

    assert_eq!(arena.summary("match --out old")["games"], 6);
    assert_eq!(arena.summary("match --out old --games 8")["games"], 8);
    assert!(arena.read("old/games.jsonl").starts_with(include_str!("version-1/games.jsonl")));
    assert_eq!(openings(&arena.games(&["old"]), 3)[..3], ["f5d6c3", "f5f6e6", "f5f4e3"]);
}

#[test]
fn an_engine_that_joins_a_folder_of_version_1_gets_the_keys_that_the_others_share() {
    let arena = Arena::new();
    let mut plan: Value = serde_json::from_str(include_str!("version-1/match.json")).unwrap();
    let settings = &mut plan["settings"];
    (settings["sprt"], settings["games"]) = (Value::Null, 2.into());
    let mut twin = settings["engines"][0].clone();
    (twin["name"], twin["options"]) = ("twin".into(), json!([["threads", "1"], ["Skill", "3"]]));
    settings["engines"][1] = twin;
    arena.write("old/match.json", plan.to_string());
    arena.summary("match --out old");
    assert_eq!(arena.summary("match --out old --engine name=third")["games"], 6);
    let grown: Value = serde_json::from_str(&arena.read("old/match.json")).unwrap();
    for key in ["cmd", "proto", "depth", "time", "options"] {
        assert_eq!(grown["settings"]["engines"][2][key], plan["settings"]["engines"][0][key]);
    }
}
