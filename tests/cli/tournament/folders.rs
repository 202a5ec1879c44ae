//! Resuming, sharding and merging.

use serde_json::json;

use super::{Arena, DUEL, assert_played_out, moves, timeless};

const GAMES: &str = "run/games.jsonl";

#[test]
fn a_match_that_is_killed_again_and_again_loses_and_doubles_nothing() {
    let arena = Arena::new();
    // No seed is given, so each run must take up the first one's.
    let args = format!("match {DUEL} --games 60 --out run");
    for (stage, lines) in [1, 5, 12, 30].into_iter().enumerate() {
        let before = arena.read(GAMES);
        let mut referee = arena.start(&format!("{args} --concurrency {}", stage + 1));
        arena.wait_for_lines(GAMES, lines);
        referee.kill().unwrap();
        referee.wait().unwrap();
        assert!(arena.read(GAMES).starts_with(&before[..before.rfind('\n').unwrap_or(0)]));
    }
    let resumed = arena.summary(&args);
    let whole = arena.summary(&format!("{args} --seed {} --out whole", resumed["seed"]));
    assert_eq!(timeless(arena.games(&["run"])), timeless(arena.games(&["whole"])));
    assert_eq!(timeless(resumed), timeless(whole));
}

#[test]
fn a_torn_last_line_is_played_again_and_other_damage_is_refused() {
    let arena = Arena::new();
    let args = format!("match {DUEL} --games 4 --out run");
    arena.summary(&args);
    let (text, games) = (arena.read(GAMES), timeless(arena.games(&["run"])));
    let last_line = text.trim_end().rfind('\n').unwrap() + 1;
    for (kept, tail, finished) in [
        (last_line + 1, "", 3),
        (last_line - 1, "", 3),
        (last_line + 200, "\n", 3),
        (last_line + 9, "\0\0\0\0", 3),
        (text.len() - 2, "", 3),
        (text.len() - 1, "", 4),
        (text.len(), "{\"version\":1,\"id", 4),
    ] {
        arena.write(GAMES, format!("{}{tail}", &text[..kept]));
        assert_eq!(arena.summary("report run")["games"], finished);
        assert_eq!(arena.summary(&args)["games"], 4);
        assert_eq!(timeless(arena.games(&["run"])), games);
    }
    let first_line = text.lines().next().unwrap();
    for (damaged, message) in [
        (text.replacen("{", "", 1), "games.jsonl, line 1"),
        (text.replacen("\"margin\":", "\"margin\":1,\"was\":", 1), "do not lead to its margin"),
        (text.replacen("\"id\":2", "\"id\":5", 1), "line 2: game 5 is not of this match"),
        (text.replacen("\"version\":1", "\"version\":2", 1), "it has version 2"),
        (format!("{text}{first_line}\n"), "line 5: game 1 has been counted already"),
    ] {
        arena.write(GAMES, &damaged);
        arena.run(&args).assert_fails(1, message);
        assert_eq!(arena.read(GAMES), damaged);
    }
    arena.write(GAMES, format!("\u{feff}{}", text.replace('\n', "\r\n\r\n")));
    assert_eq!(arena.summary("report run")["games"], 4);
}

#[test]
fn other_settings_for_the_same_folder_are_refused() {
    let arena = Arena::new();
    arena.write("book.txt", "f5d6");
    let args = format!("match {DUEL} --games 4 --seed 1 --out run");
    arena.summary(&args);
    let before = arena.read(GAMES);
    for (change, difference) in [
        ("--games 2", "games is 4, not 2"),
        ("--adjudicate 8", "adjudicate is null, not 8"),
        ("--seed 2", "the seed of the openings is 1, not 2"),
        ("--tc 5", "engines 1 time is null"),
        ("--each nodes=5", "engines 1 nodes is null, not 5"),
        ("--shard 1/2", "shard is 1/1, not 1/2"),
        ("--openings book.txt", "the openings are not the same"),
    ] {
        arena.run(&format!("{args} {change}")).assert_fails(1, difference);
    }
    assert_eq!(arena.read(GAMES), before);
    std::fs::remove_file(arena.path("run/match.json")).unwrap();
    arena.run(&args).assert_fails(1, "match.json");
}

#[test]
fn a_second_run_in_a_busy_folder_is_refused_but_a_report_is_not() {
    let arena = Arena::new();
    arena.write("book.txt", "f5d6");
    let args = format!("match {DUEL} --openings book.txt --games 1000000 --out run");
    let mut first = arena.start(&args);
    arena.wait_for_lines(GAMES, 1);
    let (second, report) = (arena.run(&args), arena.run("report run"));
    first.kill().unwrap();
    first.wait().unwrap();
    second.assert_fails(1, "run is in use");
    assert!(report.success().contains("of 1000000 games"));
}

#[test]
fn a_full_disk_stops_the_match_and_keeps_the_finished_games() {
    let arena = Arena::new();
    let args = format!("match {DUEL} --games 40 --concurrency 2 --out run");
    let stopped = arena.shell(&format!("ulimit -f 32; outflank {args}"));
    stopped.assert_fails(1, "cannot write run/games.jsonl");
    let kept = arena.games(&["run"]);
    assert_played_out(&kept, "");
    assert!(stopped.stdout.contains(&format!("\n{} of 40 games", kept.len())), "{stopped:?}");
    assert_eq!(arena.summary(&args)["games"], 40);
}

#[test]
fn three_shards_give_the_games_and_the_verdict_of_one_run() {
    let arena = Arena::new();
    let args = format!("match {DUEL} --games 20 --seed 5 --sprt elo1=5");
    let whole = arena.summary(&format!("{args} --out whole"));
    for (shard, games) in [(1, 8), (2, 6), (3, 6)] {
        assert_eq!(
            arena.summary(&format!("{args} --shard {shard}/3 --out {shard}"))["games"],
            games
        );
    }
    assert_eq!(timeless(arena.games(&["1", "2", "3"])), timeless(arena.games(&["whole"])));
    assert_eq!(timeless(arena.summary("report 3 1 2")), timeless(whole));

    arena.summary(&format!("{args} --seed 6 --shard 3/3 --out stranger"));
    arena.run("report 1 2 stranger").assert_fails(1, "stranger does not belong with 1: the seed");
    arena.run("report 1 whole").assert_fails(1, "game 1 has been counted already");
    arena.run("report 1 nowhere").assert_fails(1, "nowhere holds no match");
}

#[test]
#[ignore = "needs Debian's parallel"]
fn the_recipe_for_gnu_parallel_runs() {
    let manual = include_str!("../../../docs/matches.md");
    let recipe = manual.split("```sh\n").find(|block| block.starts_with("parallel")).unwrap();
    let recipe = recipe.split("```").next().unwrap();
    let arena = Arena::new();
    arena.write("engine", "#!/bin/sh\nexec outflank -l 1 --hash 1");
    // `:` is this machine. The margin is for a busy one.
    let local =
        recipe.replace("host1,host2", ":").replace("--games 3000", "--games 12 --time-margin 60");
    let setup = "export HOME=$PWD; chmod +x engine; cp engine new; cp engine old";
    let printed = arena.shell(&format!("set -e; {setup}; {local}")).success();
    assert!(printed.ends_with("12 of 12 games, openings from seed 1\n"), "{printed}");
}

/// Its openings are not those that its seed gives now, as after a change of weights.
#[test]
fn a_folder_of_version_1_opens_and_resumes_with_its_own_openings() {
    let arena = Arena::new();
    arena.write_version_1("run");
    let first = &arena.summary("report run")["engines"][0];
    assert_eq!(json!([first["wins"], first["draws"], first["losses"]]), json!([2, 0, 1]));
    let engines = "--engine name=deep depth=4 tc=60+0.5 option.threads=1 proto=ugi \
                   --engine name=gtp move-time=60 --each cmd='outflank -t 1 -l 1 --hash 1'";
    assert_eq!(arena.summary(&format!("match {engines} --games 6 --sprt --out run"))["games"], 6);
    let openings: Vec<_> =
        arena.games(&["run"]).iter().map(|game| moves(game)[..3].concat()).collect();
    assert_eq!(openings, ["f5d6c3", "f5d6c3", "f5f6e6", "f5f6e6", "f5f4e3", "f5f4e3"]);
}
