//! Matches between sound engines: schedules, openings and the summary.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::{Arena, DUEL, QUICK, assert_played_out, moves, number, timeless};

#[test]
fn each_opening_is_played_with_both_colours_and_the_summary_adds_up() {
    let arena = Arena::new();
    arena.write("book.txt", "# two openings\r\nf5d6c3\r\n\r\nF5 F6 E6\r\n");
    let summary = arena.summary(&format!("match {DUEL} --openings book.txt --games 4 --out run"));
    let games = arena.games(&["run"]);
    assert_played_out(&games, "");
    let outline = |game: &Value| json!([game["id"], game["pair"], game["black"], moves(game)[1]]);
    assert_eq!(
        games.iter().map(outline).collect::<Value>(),
        json!([
            [1, 1, "deep", "d6"],
            [2, 1, "shallow", "d6"],
            [3, 2, "deep", "f6"],
            [4, 2, "shallow", "f6"]
        ])
    );

    let (mut margins, mut times) = (Vec::new(), Vec::new());
    for (game, color) in games.iter().zip([0, 1, 0, 1]) {
        margins.push(number(&game["margin"]) * [1.0, -1.0][color]);
        for (turn, played) in moves(game).into_iter().enumerate() {
            let asked = turn >= 3 && played != "pass";
            assert_eq!(game["seconds"][turn].is_f64(), asked);
            assert_eq!(game["scores"][turn].is_f64(), asked);
            times.extend(game["seconds"][turn].as_f64().filter(|_| turn % 2 == color));
        }
    }
    let [deep, shallow] = [0, 1].map(|engine| &summary["engines"][engine]);
    assert_eq!(deep["wins"], margins.iter().filter(|&&margin| margin > 0.0).count());
    assert_eq!(deep["wins"], shallow["losses"]);
    assert_eq!(deep["discs"], margins.iter().sum::<f64>() / 4.0);
    assert_eq!(number(&deep["score"]) + number(&shallow["score"]), 1.0);
    assert_eq!(number(&deep["elo"]), -number(&shallow["elo"]));
    let total: f64 = times.iter().sum();
    assert!((number(&deep["seconds_per_game"]) - total / 4.0).abs() < 1e-5);
    assert!((number(&deep["seconds_per_move"]) - total / times.len() as f64).abs() < 1e-5);
    assert!(arena.run("report run").success().ends_with("4 of 4 games\n"));
}

#[test]
fn made_up_openings_follow_the_seed_differ_and_are_level() {
    let arena = Arena::new();
    let openings = |seed: u64, out: &str| -> Vec<String> {
        arena.summary(&format!("match {DUEL} --games 40 --seed {seed} --out {out}"));
        arena.games(&[out]).iter().step_by(2).map(|game| moves(game)[..10].concat()).collect()
    };
    let first = openings(1, "a");
    assert_eq!(first, openings(1, "b"));
    assert_eq!(HashSet::<_>::from_iter([&first[..], &openings(2, "c")].concat()).len(), 40);
    let games = arena.games(&["a"]);
    let leads = games.iter().step_by(2).map(|game| number(&game["scores"][10]).abs());
    assert!(leads.sum::<f64>() / 20.0 < 3.0);
}

#[test]
fn a_shuffled_file_gives_a_sample_that_follows_the_seed() {
    let arena = Arena::new();
    let replies = ["f5d6", "f5f6", "f5f4", "d3c3", "d3c5", "d3e3", "c4c3", "c4c5", "c4e3"];
    arena.write("book.txt", replies.join("\n"));
    let sample = |seed: u64| -> Vec<String> {
        let args = format!("--openings book.txt --shuffle --seed {seed} --games 8 --out {seed}");
        arena.summary(&format!("match {DUEL} {args}"));
        let games = arena.games(&[&seed.to_string()]);
        games.iter().step_by(2).map(|game| moves(game)[..2].concat()).collect()
    };
    let (first, second) = (sample(1), sample(2));
    assert_eq!(HashSet::<_>::from_iter(&first).len(), 4);
    assert!(first != second && first == sample(1));
    assert!([first, second].concat().iter().any(|line| replies[4..].contains(&line.as_str())));
}

#[test]
fn a_field_gets_ratings_and_a_cross_table() {
    let arena = Arena::new();
    let field =
        "--engine name=a --engine name=b --engine name=c depth=6 --engine name=d --engine name=e";
    for (format, pairings) in [("", 10), ("--gauntlet", 4)] {
        let args =
            format!("match {field} --each {QUICK} {format} --games 8 --seed 1 --out {pairings}");
        let summary = arena.summary(&args);
        assert_eq!(summary["games"], 8 * pairings);
        let elo: Vec<_> = (0..5).map(|engine| number(&summary["engines"][engine]["elo"])).collect();
        assert!(elo.iter().sum::<f64>().abs() < 1e-6 && elo[2] > elo[0], "{elo:?}");
        assert!((elo[1] - elo[4]).abs() < 1e-6);
        let text = arena.run(&args).success();
        assert!(text.lines().nth(1).unwrap().starts_with("c "), "{text}");
        assert_eq!(text.matches(" =").count(), 2 * pairings, "{text}");
    }
}

#[test]
fn the_sequential_test_stops_the_match_for_good_however_it_is_run() {
    let arena = Arena::new();
    for (bounds, verdict) in [("elo0=0 elo1=100", "H1"), ("elo0=900 elo1=1000 beta=0.4", "H0")] {
        let equal = "--engine name=a --engine name=b";
        let engines = if verdict == "H1" { DUEL.into() } else { format!("{equal} --each {QUICK}") };
        let args = format!("match {engines} --sprt {bounds} --games 400 --seed 1");
        let alone = arena.summary(&format!("{args} --out {verdict}"));
        assert_eq!(alone["verdict"], verdict);
        assert!(number(&alone["games"]) < 100.0);
        assert_eq!(arena.summary(&format!("{args} --out {verdict}"))["games"], alone["games"]);
        assert_eq!(timeless(arena.summary(&format!("report {verdict}"))), timeless(alone.clone()));
        let crowded = arena.summary(&format!("{args} --concurrency 3"));
        assert_eq!((&crowded["llr"], number(&crowded["games"]) % 2.0), (&alone["llr"], 0.0));
    }
}

#[test]
fn small_boards_and_other_rules_are_refereed_in_every_protocol() {
    let arena = Arena::new();
    for (size, rules) in [(4, "edge-capture,no-pass"), (6, "standard")] {
        let engines = ["gtp", "nboard", "ugi"].map(|it| format!("--engine name={it} proto={it}"));
        let each = format!("--each cmd='outflank -t 1 -l 1 --hash 1 --rules {rules}'");
        let game = format!("--size {size} --rules {rules}");
        arena.summary(&format!("match {} {each} {game} --games 4 --out {size}", engines.join(" ")));
        assert_played_out(&arena.games(&[&size.to_string()]), &game);
    }
}

#[test]
fn a_set_up_position_is_played_from_its_own_side_to_move() {
    let arena = Arena::new();
    let black_passes = "OOOXXXXOOOOOOOOOOOOOOXOXOOOOXOXXOOOOXX-XOOOOOXX-OOXXXOXXOOOOOOOO";
    arena.write("two.obf", format!("{black_passes} X; G5:-48;\n{black_passes} O;\n"));
    let engines = "--engine name=u proto=ugi --engine name=n proto=nboard";
    let each = "--each cmd='outflank -t 1 --hash 1' depth=4";
    arena.summary(&format!("match {engines} {each} --openings two.obf --games 4 --out run"));
    for (game, first) in arena.games(&["run"]).iter().zip(["pass", "pass", "g5", "g5"]) {
        assert!(game["start"].as_str().unwrap().starts_with(black_passes));
        assert_eq!((moves(game)[0], &game["margin"]), (first, &json!(-48)));
    }
}

#[test]
fn whole_games_in_any_format_serve_as_openings() {
    let arena = Arena::new();
    arena
        .write("games.pgn", "[Event \"wipe-out\"]\n1. d3 c3 2. b3 d2 3. e1 d6 4. d7 e3 5. f4 64-0");
    let args = format!("match {DUEL} --openings games.pgn --games 2 --out run");
    arena.run(&args).assert_fails(1, "already over; --opening-moves N");
    arena.run(&format!("{args} --opening-moves 4")).success();
    let games = arena.run("convert run --to transcript").success();
    assert_eq!(games.lines().filter(|game| game.starts_with("d3c3b3d2")).count(), 2);
}
