//! What `outflank solve` says about a position.

use serde_json::{Value, json};

use crate::support::{run, run_with_input, shared};

const FIVE_CHOICES: &str = "OXXXXXXXOOXXOOX-OOOXXXO-OXOXXXOOOXXXXXOOOXXXXXOOO--XXXXOO--XXX-X O";

fn solve(position: &str, options: &str) -> Value {
    run(&format!("solve --json --hash 4 --position '{position}' {options}")).json().remove(0)
}

fn moves(solution: &Value) -> &[Value] {
    solution["moves"].as_array().unwrap()
}

fn scores_by_move(solution: &Value) -> Vec<(String, i64)> {
    let entry = |each: &Value| (text(&each["move"]).to_owned(), each["score"].as_i64().unwrap());
    let mut scores = Vec::from_iter(moves(solution).iter().map(entry));
    assert!(scores.is_sorted_by(|first, second| first.1 >= second.1), "{solution}");
    scores.sort();
    scores
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// Each variation must begin with the move, spell out its passes, and end the game at the score.
fn assert_variations_replay(solutions: &[Value], options: &str) {
    let variation = |solution: &Value| -> Vec<String> {
        serde_json::from_value(solution["pv"].clone()).unwrap()
    };
    let game =
        |each: &Value| format!("{};{}\n", text(&each["position"]), variation(each).join(" "));
    let games = String::from_iter(solutions.iter().map(game));
    let ends = run_with_input(&format!("solve - --json --hash 4 {options}"), games).json();
    assert_eq!(ends.len(), solutions.len());
    for (solution, end) in solutions.iter().zip(&ends) {
        let black_moves = |at: &Value| text(&at["position"]).ends_with('X');
        let same_side = black_moves(solution) == black_moves(end);
        let score = end["score"].as_i64().unwrap() * if same_side { 1 } else { -1 };
        assert_eq!(same_side, variation(solution).len() % 2 == 0, "{solution}");
        assert_eq!((&end["move"], &solution["score"]), (&Value::Null, &json!(score)), "{solution}");
        assert_eq!((&solution["move"], &solution["exact"]), (&solution["pv"][0], &json!(true)));
    }
}

#[test]
fn a_side_with_no_move_passes() {
    let stuck = "OOOXXXXOOOOOOOOOOOOOOXOXOOOOXOXXOOOOXX-XOOOOOXX-OOXXXOXXOOOOOOOO X";
    let solution = solve(stuck, "--all-moves");
    assert_eq!(scores_by_move(&solution), [("pass".into(), -48)]);
    assert_eq!(solution["pv"][1], "g5");
    assert_variations_replay(&[solution], "");
    let white_stuck =
        "f5d6c3d3c4f4f6f3e3b4c5c6e6e2e7d2f1d7a3a4b3g6a5a2a1f2g5f7b2c2b5e1b1g1c1h4g3b6d1h2h1g2h3";
    assert_eq!(solve(white_stuck, "")["move"], "pass");
}

#[test]
fn a_finished_game_has_a_score_and_no_move() {
    for options in ["", "--wld", "--depth 3", "--move-time 1"] {
        let end = solve("d3c3b3d2e1d6d7e3f4", &format!("--all-moves {options}"));
        assert!(text(&end["position"]).ends_with('O'));
        let found = json!([end["move"], end["score"], end["exact"], end["pv"], end["moves"]]);
        assert_eq!(found, json!([null, -64, true, [], []]), "{options}");
    }
}

#[test]
fn every_move_gets_its_exact_score_from_a_cold_or_a_warm_table() {
    let expected = [("b7", 0), ("c7", -22), ("c8", -4), ("g8", -2), ("h2", -2)];
    let twice = format!("{FIVE_CHOICES}\n{FIVE_CHOICES}\n");
    let solutions = run_with_input("solve - --json --all-moves --concurrency 1", twice).json();
    for solution in &solutions {
        assert_eq!(scores_by_move(solution), expected.map(|(name, score)| (name.into(), score)));
    }
    assert_variations_replay(&solutions, "");
}

#[test]
fn outcomes_agree_with_the_exact_scores() {
    let outcomes = solve(FIVE_CHOICES, "--wld --all-moves");
    let found = Vec::from_iter(moves(&outcomes).iter().map(|each| text(&each["outcome"])));
    assert_eq!(found, ["draw", "loss", "loss", "loss", "loss"]);
    for solution in [outcomes, solve(FIVE_CHOICES, "--wld")] {
        assert_eq!(json!([solution["move"], solution["score"]]), json!(["b7", 0]));
    }
    let lost = solve("-----OX--XO----- X", "--wld");
    assert_eq!(lost["outcome"], "loss");
    assert!((-10..0).contains(&lost["score"].as_i64().unwrap()));
}

#[test]
fn scores_keep_their_sign_across_every_pass() {
    let game = "f5f6f7g7h7h8e6h6g6g5h5h4g8f8d3g4h3h2g3f4d7e7d8e8d6c8b8c4b5b4b3a6b6c6b7a8a4d2b2b1c2e2f1f2f3g2h1e1e3c1d1a1c3a5c7";
    let endings = String::from_iter((46..=55).map(|moves| format!("{}\n", &game[..2 * moves])));
    let solutions = run_with_input("solve - --json", endings).json();
    for solution in &solutions {
        let sign = if text(&solution["position"]).ends_with('O') { 1 } else { -1 };
        assert!(sign * solution["score"].as_i64().unwrap() >= 60, "{solution}");
    }
    assert_variations_replay(&solutions, "");
}

#[test]
fn colours_and_side_stay_as_given() {
    let swapped = FIVE_CHOICES.replace('X', "x").replace('O', "X").replace('x', "O");
    let solution = solve(&swapped, "");
    let found = json!([solution["position"], solution["move"], solution["score"]]);
    assert_eq!(found, json!([swapped, "b7", 0]));
}

#[test]
fn a_limit_gives_an_estimate_and_the_four_openings_score_alike() {
    let solution = run("solve --json --all-moves --depth 6").json().remove(0);
    assert_eq!(json!([solution["depth"], solution["exact"]]), json!([6, false]));
    let scores = Vec::from_iter(moves(&solution).iter().map(|each| &each["score"]));
    assert_eq!(scores, [&solution["score"]; 4]);
    assert_eq!(solve("f5", "--move-time 0.05")["exact"], false);
}

#[test]
fn a_move_that_ends_the_game_with_a_square_empty_scores_its_result() {
    let cells = "-XXXXXXXXXOOOXOOXOXOOXOOXOOXOOOOXOOOXOOOXOOOXXOOXXOOXOXOXOXOX-XX X";
    assert_eq!(solve(cells, "--depth 1")["score"].as_f64(), Some(-2.0));
}

#[test]
fn depth_0_is_the_static_evaluation() {
    let score = |solution: &Value| solution["score"].as_f64().unwrap();
    let one_move = solve("f5d6c3", "--depth 1 --all-moves");
    // Every move's score is drawn towards the evaluation of the position by the same amount.
    let shift = (score(&solve("f5d6c3", "--depth 0")) - score(&one_move)) * 3.0 / 5.0;
    for each in moves(&one_move) {
        let after = solve(&format!("f5d6c3{}", text(&each["move"])), "--depth 0");
        assert!((score(each) - shift + score(&after)).abs() < 0.04, "{each} {after}");
        assert!(after["move"].is_null() && after["depth"] == 0 && after["exact"] == false);
    }
    let over = solve("d3c3b3d2e1d6d7e3f4", "--depth 0");
    assert!(over["score"] == -64 && over["exact"] == true);
    assert!(run("solve --depth 0").success().starts_with("   1: -  "));
    run("solve --depth 0 --all-moves").assert_fails(2, "--depth 0 looks at no move");
}

#[test]
fn the_smallest_board_is_solved_from_the_start_under_every_rule_set() {
    for (rules, score) in
        [("standard", -10), ("no-pass", -6), ("edge-capture", -6), ("edge-capture,no-pass", -6)]
    {
        let options = format!("--size 4 --rules {rules}");
        let solutions = run(&format!("solve --json --hash 4 {options}")).json();
        assert_eq!(solutions[0]["score"], score, "{rules}");
        assert_variations_replay(&solutions, &options);
    }
}

#[test]
fn positions_that_no_game_reaches_are_solved() {
    let padded = |cells: &str| format!("{cells:-<64} X\n");
    let empty_centre = "XXOOXXOOOXXOOXXOXOOXXOOXOXO--XOXXOX--OXOOXXOOXXOXOOXXOOXOOXXOOXX";
    let unreachable = ["", "X", "OOO", "XO", "XO------XO", &"X".repeat(64), empty_centre];
    let solutions = run_with_input("solve - --json", unreachable.map(padded).concat()).json();
    let scores = Vec::from_iter(solutions.iter().map(|each| each["score"].as_i64().unwrap()));
    assert_eq!(scores[..6], [0, 64, -64, 64, 64, 64]);
    assert_variations_replay(&solutions, "");
}

#[test]
fn more_moves_than_any_game_offers_are_all_scored() {
    let crowded = "---------OOOOOO--OXXXXO--OX--XO--OX--XO--OXXXXO--OOOOOO--------- X";
    let count = run(&format!("perft 1 --json --position '{crowded}'")).json();
    assert_eq!(count[0]["leaves"], moves(&solve(crowded, "--all-moves --depth 4")).len());
}

#[test]
fn the_text_form_shows_the_move_the_score_and_the_variation() {
    let finished = run(&format!("solve --all-moves --position '{FIVE_CHOICES}'"));
    assert!(finished.stderr.starts_with("1 solved: "), "{finished:?}");
    let words = Vec::from_iter(finished.stdout.split_whitespace());
    assert_eq!(words[..5], ["1:", "b7", "+0", "exact", "depth"]);
    assert_eq!((words[10], &words[words.len() - 2..]), ("b7", &["c7", "-22"][..]));
}

/// Solves a share of a file whose lines list exact scores, and checks the results against them.
fn check_problems(name: &str, every: usize, options: &str) {
    let file = std::fs::read_to_string(shared(&format!("data/positions/{name}.obf"))).unwrap();
    let args = format!("solve - --json --hash 64 --shard 1/{every} {options}");
    let solutions = run_with_input(&args, &file).json();
    assert_eq!(solutions.len(), file.lines().step_by(every).count());
    for (line, solution) in file.lines().step_by(every).zip(&solutions) {
        let listed = line.split(';').filter_map(|entry| entry.trim().split_once(':'));
        let real = listed.filter(|&(name, _)| name != "--");
        let mut known: Vec<(String, i64)> =
            real.map(|(name, score)| (name.to_lowercase(), score.parse().unwrap())).collect();
        let best = known[0].1;
        assert_eq!(solution["score"], best, "{line}");
        assert!(known.contains(&(text(&solution["move"]).into(), best)), "{line}\n{solution}");
        if options.contains("--all-moves") {
            known.sort();
            assert_eq!(scores_by_move(solution), known, "{line}");
        }
    }
    assert_variations_replay(&solutions, "");
}

#[test]
#[ignore = "needs ../shared"]
fn the_benchmark_positions_are_exact_on_one_and_two_threads() {
    for options in ["-t 1", "-t 2 --concurrency 1"] {
        check_problems("fforum-1-19", 1, options);
        check_problems("fforum-20-39", 1, options);
        check_problems("hard-20", 10, options);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_move_of_the_benchmark_positions_is_exact() {
    check_problems("fforum-1-19", 1, "--all-moves -t 16 --concurrency 1 --hash 1");
    check_problems("hard-20", 25, "--all-moves -t 2");
}
