//! `outflank analyze`.

#[cfg(unix)]
mod browser;
mod files;
#[cfg(unix)]
mod page;

use std::fs;

use serde_json::{Value, json};

use crate::support::{quoted, run, run_with_input, shared};

/// Black passes 13 times, and loses by 64.
const ROUT: &str = "f5f6f7g7h7h8e6h6g6g5h5h4g8f8d3g4h3h2g3f4d7e7d8e8d6c8b8c4b5b4b3a6b6c6b7a8a4d2b2b1\
                    c2e2f1f2f3g2h1e1e3c1d1a1c3a5c7";

/// Black wins by 64 after nine moves.
const WIPE_OUT: &str = "d3c3b3d2e1d6d7e3f4";

/// White's b7 draws, h2 and g8 lose by 2, c8 by 4 and c7 by 22.
const ENDING: &str = "OXXXXXXXOOXXOOX-OOOXXXO-OXOXXXOOOXXXXXOOOXXXXXOOO--XXXXOO--XXX-X O";

fn analysed(args: &str) -> Value {
    let mut games = run(&format!("analyze --json -t 1 {args}")).json();
    assert_eq!(games.len(), 1);
    games.remove(0)
}

fn moves(game: &Value) -> &[Value] {
    game["moves"].as_array().unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn for_black(step: &Value, key: &str) -> f64 {
    number(&step[key]) * if step["side"] == "black" { 1.0 } else { -1.0 }
}

#[test]
fn a_known_mistake_gets_its_known_loss() {
    let game = analysed(&format!("'{ENDING};c7'"));
    let expected = json!({
        "number": 1, "side": "white", "played": "c7", "best": "b7", "score": 0, "loss": 22,
        "exact": true, "confidence": 100, "depth": 7,
    });
    assert_eq!(moves(&game), [expected]);
    let keys = ["black_loss", "white_loss", "white_endgame_loss", "turning_move", "margin"];
    assert_eq!(keys.map(|key| number(&game[key])), [0.0, 22.0, 22.0, 1.0, 22.0]);
    assert_eq!(game["finished"], false);

    let table = run(&format!("analyze '{ENDING};c7'")).success();
    for line in [
        "   1  white  c7??    b7        +0      22  exact  <- the result changes hands",
        "White lost 22 discs, 22 of them in the endgame.",
        "Unfinished: Black can win by 22.",
        "The result changed hands on move 1: White's c7, instead of b7, turned a draw into a loss.",
    ] {
        assert!(table.lines().any(|found| found == line), "{line}\n{table}");
    }
}

#[test]
fn exact_losses_add_up_to_the_result_across_passes() {
    for limit in ["--level 8", "--level 8 --all-moves", "--level 0", "--move-time 0"] {
        let game = analysed(&format!("{ROUT} {limit}"));
        let played: String =
            moves(&game).iter().map(|step| step["played"].as_str().unwrap()).collect();
        assert_eq!((played.as_str(), &game["margin"]), (ROUT, &json!(-64)));
        let mut later = -64.0;
        for step in moves(&game).iter().rev().take_while(|step| step["exact"] == true) {
            later += for_black(step, "loss");
            assert_eq!(for_black(step, "score"), later, "{step}");
        }
        for step in moves(&game) {
            assert!(number(&step["loss"]) >= 0.0);
            assert_eq!(step["loss"] == 0, step["best"] == step["played"], "{step}");
            let empties = 61.0 - number(&step["number"]);
            assert!(step["exact"] == true || empties > 8.0 || !limit.contains('8'), "{step}");
        }
        for side in ["black", "white"] {
            let own = moves(&game).iter().filter(|step| step["side"] == side);
            let total: f64 = own.map(|step| number(&step["loss"])).sum();
            assert!((total - number(&game[format!("{side}_loss")])).abs() < 1e-6);
        }
    }
}

#[test]
fn the_default_level_is_exact_for_the_last_twenty_empties() {
    let game = analysed(&format!("{ROUT} --from-move 41"));
    assert_eq!((moves(&game).len(), &moves(&game)[0]["number"]), (15, &json!(41)));
    assert!(moves(&game).iter().all(|step| step["exact"] == true));
}

#[test]
fn every_first_move_is_as_good_as_the_others() {
    for first in ["d3", "c4", "f5", "e6"] {
        assert_eq!(analysed(&format!("{first} -l 6"))["black_loss"], 0);
    }
}

#[test]
fn short_small_and_empty_games_end_normally() {
    let game = analysed(&format!("{WIPE_OUT} -l 4"));
    assert_eq!(
        (moves(&game).len(), &game["margin"], &game["finished"]),
        (9, &json!(64), &json!(true))
    );
    assert_eq!(moves(&analysed("f5 d6 c3 -l 2 --from-move 9")).len(), 0);
    let small = analysed("b1 --size 4 --rules no-pass -l 12");
    assert_eq!((&moves(&small)[0]["score"], &small["margin"]), (&json!(-6), &json!(-6)));
    let choices = &analysed(&format!("'{ENDING}' --all-moves"))["choices"];
    assert_eq!(
        (&choices[0], &choices[4]["score"]),
        (&json!({"move": "b7", "score": 0}), &json!(-22))
    );
}

#[test]
fn bad_arguments_are_named() {
    run("analyze d3d4d5").assert_fails(1, "move 2 (d4) is illegal");
    run("analyze f5 d6 c9").assert_fails(1, "move 3 (\"c9\") is not a square");
    run("analyze missing.pgn").assert_fails(1, "there is no plain file \"missing.pgn\"");
    run_with_input("analyze -", "\n").assert_fails(1, "no game was found");
    run("analyze").assert_fails(2, "FILE|TRANSCRIPT");
    run("analyze f5 --from-move 0").assert_fails(2, "--from-move");
}

/// `WTHOR_GAMES` sets how many games are compared.
#[test]
#[ignore = "needs ../shared"]
fn the_federations_perfect_play_scores_agree() {
    const HEADER: usize = 16;
    const GAME: usize = 68;
    let wanted: u32 = std::env::var("WTHOR_GAMES").map_or(3, |count| count.parse().unwrap());
    let mut bytes = fs::read(shared("data/games/WTH_2024.wtb")).unwrap();
    assert_eq!(bytes[14], 24, "the empties that the stored scores are for");
    bytes.truncate(HEADER + GAME * wanted as usize);
    bytes[4..8].copy_from_slice(&wanted.to_le_bytes());
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("first.wtb");
    fs::write(&path, &bytes).unwrap();

    let games = run(&format!("analyze {} --level 24 --from-move 37 --json", quoted(&path))).json();
    assert_eq!(games.len(), wanted as usize);
    for (game, stored) in games.iter().zip(bytes[HEADER..].chunks(GAME)) {
        let (exact, score) = match moves(game).first() {
            Some(step) => (&step["exact"], for_black(step, "score")),
            None => (&game["exact"], number(&game["margin"])),
        };
        let expected = 2.0 * f64::from(stored[7]) - 64.0;
        assert_eq!((exact, score), (&json!(true), expected), "game {}", game["game"]);
    }
}
