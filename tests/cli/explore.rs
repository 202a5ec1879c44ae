//! `outflank explore`.

use serde_json::{Value, json};

use crate::support::{json_lines, quoted, run, run_with_input, shared};

/// The Tiger by three routes, a game that stops in it, and a Diagonal.
const GAMES: &str = r#"
[Black "Ann"]
[White "Bob"]
[Date "2019.05.01"]
[Result "40-24"]
1. f5 d6 2. c3 d3 3. c4 f4 40-24

[Black "Bob"]
[White "Ann"]
[Date "2021.??.??"]
[Result "32-32"]
1. c4 e3 2. f6 e6 3. f5 c5 32-32

[Black "Anna"]
[White "Bob"]
[Date "2023.01.01"]
[Result "20-44"]
1. f5 d6 2. c4 d3 3. c3 b3 20-44

[Black "Ann"]
[White "Anna"]
[Result "*"]
1. f5 d6 2. c3 d3 3. c4 *

[Black "Ann"]
[White "Bob"]
[Date "2024.01.01"]
[Result "64-0"]
1. d3 c3 64-0
"#;

const TIGER: &str = "--position f5d6c3d3c4";

fn explore(args: &str) -> Value {
    run_with_input(&format!("explore - --json {args}"), GAMES).json().remove(0)
}

fn counts(answer: &Value) -> Vec<(&str, u64)> {
    let moves = answer["moves"].as_array().unwrap().iter();
    moves.map(|it| (it["move"].as_str().unwrap(), it["games"].as_u64().unwrap())).collect()
}

#[test]
fn games_count_under_any_symmetry_or_move_order_for_the_side_to_move() {
    let answer = explore(TIGER);
    assert_eq!((&answer["opening"], &answer["games"]), (&json!("Tiger"), &json!(4)));
    assert_eq!(
        answer["moves"],
        json!([
            {"move": "f4", "games": 2, "wins": 0, "draws": 1, "losses": 1, "discs": -8, "opening": null},
            {"move": "b3", "games": 1, "wins": 1, "draws": 0, "losses": 0, "discs": 24, "opening": "Aubrey"},
        ])
    );
    let cells = answer["position"].as_str().unwrap();
    assert_eq!(explore(&format!("--position '{cells}'")), answer);
    assert_eq!(counts(&explore("--position c4e3f6e6f5")), [("c5", 2), ("g6", 1)]);
}

#[test]
fn a_game_that_matches_as_it_stands_is_not_turned() {
    assert_eq!(counts(&explore("")), [("f5", 3), ("d3", 1), ("c4", 1)]);
    assert_eq!(counts(&explore("--position f5")), [("d6", 4), ("f6", 1)]);
}

#[test]
fn games_are_picked_by_player_colour_and_year() {
    for (filter, games) in [
        ("--player ann", 3),
        ("--player ANN --color black", 2),
        ("--player Ann --color white", 1),
        ("--since 2021", 2),
        ("--until 2021", 2),
        ("--player Bob --color white --since 2020 --until 2023", 1),
    ] {
        assert_eq!(explore(&format!("{TIGER} {filter}"))["games"], games, "{filter}");
    }
    run_with_input("explore - --since 2021", GAMES).assert_fails(0, "four-digit year: 1\n");
    run("explore - --color white").assert_fails(2, "--player");
    run("explore - --since 1990 --until 1980").assert_fails(2, "--since is later");
}

#[test]
fn an_accent_matches_however_it_is_stored() {
    let games = "[Black \"Ren\u{e9}\"]\n1. f5 *\n\n[Black \"Rene\u{301}\"]\n1. f5 *\n";
    for name in ["REN\u{c9}", "rene\u{301}"] {
        let answer = run_with_input(&format!("explore - --json --player {name}"), games).success();
        assert_eq!(counts(&json_lines(&answer)[0]), [("f5", 2)]);
    }
}

#[test]
fn the_table_names_the_openings() {
    assert_eq!(
        run_with_input(&format!("explore - {TIGER}"), GAMES).success(),
        "\
Opening: Tiger
Results are for white, the side to move.

move   games  share    wins  draws  losses  score   discs
f4         2    50%       0      1       1    25%   -8.00
b3         1    25%       1      0       0   100%  +24.00  Aubrey
all        4   100%       1      1       1    50%   +2.67
"
    );
}

#[test]
fn a_name_that_no_game_has_gets_suggestions_that_stay_text() {
    let finished = run_with_input("explore - --player an", GAMES.replace("Anna", "Anna\u{202e}"));
    assert!(finished.stderr.contains(r#"there is "Ann", "Anna"#), "{finished:?}");
    assert!(!finished.stderr.contains('\u{202e}'));
    assert_eq!(finished.success(), "No game reaches this position.\n");
    assert_eq!(run_with_input("explore - --player anna", GAMES).stderr, "");
}

#[test]
fn a_bad_game_is_named_and_the_rest_count() {
    let finished = run_with_input("explore - --json", "f5d6\nf5a1\nf5f6\n");
    finished.assert_fails(1, "game 2, line 2");
    let answer = &json_lines(&finished.stdout)[0];
    assert_eq!((&answer["games"], &answer["discs"]), (&json!(2), &Value::Null));
    run("explore -").assert_fails(1, "holds no games");
    run("explore missing.pgn").assert_fails(1, "cannot read missing.pgn");
    run_with_input("explore - --position f5f5", GAMES).assert_fails(1, "--position: move 2");
}

#[test]
#[ignore = "reads ../shared"]
fn wthor_and_pgn_of_the_same_games_give_the_same_answer() {
    let [wthor, pgn] = ["wtb", "pgn"].map(|ending| {
        let file = quoted(&shared(&format!("data/games/WTH_1980.{ending}")));
        run(&format!("explore {file} --json --position f5 --since 1980")).json().remove(0)
    });
    assert_eq!(wthor["games"], 160);
    assert_eq!(wthor, pgn);
}
