//! What a match keeps and says: its games' details, its statistics, and reports on them.

use serde_json::{Value, json};

use super::{Arena, DUEL, QUICK, moves, number};

#[test]
fn a_game_keeps_each_search_and_exports_carry_its_circumstances() {
    let arena = Arena::new();
    arena.summary(&format!("match {DUEL} --tc 1:00+1 --games 4 --out run"));
    let game = &arena.games(&["run"])[2];
    for key in ["depths", "nodes", "variations"] {
        assert_eq!(game[key].as_array().unwrap().len(), moves(game).len());
        assert!(game[key][9].is_null());
    }
    assert_eq!(json!([game["depths"][10], game["depths"][11]]), json!([4, 1]));
    assert!(number(&game["nodes"][10]) > number(&game["nodes"][11]));
    assert!(game["variations"][10].as_str().unwrap().starts_with(&format!("{} ", moves(game)[10])));

    let year = &game["date"].as_str().unwrap()[..4];
    let pgn = arena.run("convert run --to pgn").success();
    let first = format!("{{{:+.2} ", number(&game["scores"][10]));
    for part in ["[Round \"2\"]", "[TimeControl \"60+1\"]", &format!("[Date \"{year}."), &first] {
        assert!(pgn.contains(part), "no {part} in {pgn}");
    }
    assert!(arena.run("convert run --to ggf").success().contains("TI[1:00/0:01]"));
    arena.write_version_1("old");
    assert!(arena.run("convert old --to pgn").success().contains("[Termination "));
}

#[test]
fn adjudication_gives_the_result_of_perfect_play() {
    let arena = Arena::new();
    let summary =
        arena.summary(&format!("match {DUEL} --adjudicate 13 --games 6 --seed 1 --out run"));
    assert!(summary["engines"][0]["discs_error"].is_f64());
    let games = arena.games(&["run"]);
    let solved: Vec<_> = games.iter().filter(|game| game["end"] == "adjudicated").collect();
    assert!(solved.len() > 3);
    for game in solved {
        let placed: Vec<_> = moves(game).into_iter().filter(|&played| played != "pass").collect();
        assert_eq!(placed.len(), 60 - 13);
        let solution =
            arena.summary(&format!("solve -t 1 --hash 1 --position {}", placed.concat()));
        let sign = if solution["position"].as_str().unwrap().ends_with('X') { 1.0 } else { -1.0 };
        assert_eq!(sign * number(&solution["score"]), number(&game["margin"]));
    }
    assert!(arena.run("convert run --to pgn").success().contains("[Termination \"adjudication\"]"));
    let early = arena.run(&format!("match {DUEL} --size 6 --adjudicate 26 --games 2"));
    early.assert_fails(1, "would be solved before any engine moved");
}

#[test]
fn a_report_applies_new_bounds_on_elo_or_on_discs() {
    let arena = Arena::new();
    let plain = arena.summary(&format!("match {DUEL} --games 80 --seed 1 --out run"));
    let [deep, pairing] = [&plain["engines"][0], &plain["pairings"][0]];
    assert!(plain["verdict"].is_null() && number(&pairing["los"]) > 0.99);
    assert!(number(&pairing["nelo"]) > number(&pairing["nelo_error"]));
    assert!(number(&deep["discs"]) > number(&deep["discs_error"]));
    for (bounds, verdict) in [
        ("elo0=0 elo1=100", "H1"),
        ("elo0=0 elo1=1", "undecided"),
        ("discs0=0 discs1=8", "H1"),
        ("discs0=50 discs1=60", "H0"),
    ] {
        assert_eq!(arena.summary(&format!("report run --sprt {bounds}"))["verdict"], verdict);
    }
    assert_eq!(arena.summary("report --sprt discs0=0 discs1=8 run")["verdict"], "H1");
    arena.run("report --sprt elo1=5").assert_fails(2, "needs the folder of a match");
    let live =
        arena.summary(&format!("match {DUEL} --sprt discs1=8 --games 80 --seed 1 --out live"));
    assert_eq!(live["llr"], arena.summary("report run --sprt discs1=8")["llr"]);
    assert_eq!(number(&live["games"]), 2.0 * number(&live["llr_pairs"]));
    assert!(arena.run("report live").success().contains("SPRT [0, 8] discs: LLR"));
}

#[test]
fn a_pool_rates_the_engines_of_different_matches() {
    let arena = Arena::new();
    let duel = |first: &str, second: &str, out: &str| {
        let engine = |name: &str| format!("--engine name={name} depth={}", &name[1..]);
        let engines = format!("{} {} --each {QUICK}", engine(first), engine(second));
        arena.summary(&format!("match {engines} --games 12 --seed {out} --out {out}"))
    };
    let matches = [duel("d1", "d3", "1"), duel("d5", "d3", "2"), duel("d3", "d1", "3")];
    let pool = arena.summary("report --pool 1 2 3");
    let elo = |summary: &Value, engine: usize| number(&summary["engines"][engine]["elo"]);
    assert!((elo(&pool, 2) - elo(&pool, 1) - elo(&matches[1], 0)).abs() < 0.01, "{pool}");
    let wins = |at: usize, engine: usize| number(&matches[at]["engines"][engine]["wins"]);
    assert_eq!(number(&pool["pairings"][0]["wins"]), wins(0, 0) + wins(2, 1));
    assert_eq!(json!([pool["games"], pool["warnings"]]), json!([36, []]));

    arena.run("report 1 2").assert_fails(1, "--pool rates different matches together");
    duel("e1", "e2", "4");
    let apart = arena.run("report --pool 1 2 4").success();
    assert!(apart.contains("e1 has no Elo: no rated pair links it"), "{apart}");
    arena.shell("cp -r 1 copy").success();
    arena.run("report --pool 1 2 copy").assert_fails(1, "it holds the same games");
    arena.summary(&format!("match {DUEL} --size 6 --games 2 --out small"));
    arena.run("report --pool 1 small").assert_fails(1, "its size or its rules differ");
}

#[test]
fn standings_are_printed_at_intervals_without_a_terminal() {
    let run = Arena::new().run(&format!("match {DUEL} --games 4 --interval 0 --json --out run"));
    let lines: Vec<_> = run.stderr.lines().collect();
    assert!(lines.len() == 4 && lines[3].starts_with("4/4 games: deep +"), "{run:?}");
    assert!(lines[3].contains(", Elo ") && lines[3].contains(", discs "), "{run:?}");
    assert_eq!(run.json().len(), 1);
}
