//! Real games at the default level. They come from the WTHOR base of the Fédération Française
//! d'Othello, as do their scores at 24 empties.

use std::fs;

use serde_json::{Value, json};

use super::{assert_adds_up, assert_blames_the_loser, for_black, moves, number};
use crate::support::{quoted, run, shared};

pub(super) const GAMES: [&str; 5] = [
    "f5f4e3f6e6c5g5h5d6d3c4c3g4g6f3h4g3f7c6e7d7d2h3e2e8f2h6f8d8c8c7b5h2g7b6b8a4b7b4a3\
     h7b3h8a6a5g2g8h1g1f1e1d1c1c2b2b1a2a1a8a7",
    "f5d6c4d3c3f4c5b3c2e3d2c6f2e6b4g4b5f3e2f6g3f1e1d1g6g5h4h5d7d8c7h6h7h3h2g1b1g2a4a3\
     c8f7e7g7e8f8c1a1b6a7b7a8b8a5a6b2h1a2h8g8",
    "f5d6c3d3c4f4f6g5e6f7e3d7g4f3h5e2f8c5f2d2f1e1c1g1c7c6b5g3h2h4h3g6d8c8e7e8b8g7h8g8\
     b6a8h7h6d1b1g2a7b7a6c2b4b3h1a5a4a2a3b2a1",
    "f5d6c3d3c4f4f6g5e6c5f3e3g4b5e2f7e7f8d2d1c1g6e1h4g3f1g1c2h5h6b4f2h3a4b1h2c6b3d7e8\
     c7b8a6a5b6a7d8c8g2b2h1h7g7h8g8a1a2a3a8b7",
    "f5d6c3d3c4f4c5b3e2e3d2b4f3f2a4b5a3e6f6c6a6a5f1c1e1b2c2d1a1g1f7e7e8g3c7b6h3g4g5c8\
     b7a8g2a2b8a7d8d7h1h2h4h5h6g6h7g7h8g8f8b1",
];

fn at_the_default(game: usize, from_move: usize) -> Value {
    let game =
        run(&format!("analyze {} --from-move {from_move} --json", GAMES[game])).json().remove(0);
    assert_adds_up(&game);
    game
}

#[test]
#[ignore = "takes seconds"]
fn a_blunder_at_24_empties_is_not_hidden() {
    let game = at_the_default(0, 36);
    assert_eq!([0, 1].map(|row| number(&moves(&game)[row]["loss"])), [16.0, 24.0]);
}

#[test]
#[ignore = "takes seconds"]
fn no_loss_is_invented_at_24_empties() {
    assert_eq!(moves(&at_the_default(1, 37))[0]["best"], "b1");
}

#[test]
#[ignore = "takes seconds"]
fn no_discs_vanish_after_move_37() {
    let game = at_the_default(2, 37);
    assert_eq!([0, 1].map(|row| number(&moves(&game)[row]["score"])), [-26.0, 28.0]);
}

#[test]
#[ignore = "takes seconds"]
fn a_main_line_does_not_lose_the_game() {
    let game = at_the_default(3, 1);
    assert_blames_the_loser(&game);
    // Searches of depth 35 find that White's f7 turns about -1.5 into -8, and that these lose more.
    assert_eq!(game["turning_move"], 16, "{game}");
    assert!([20, 24].iter().all(|at| number(&moves(&game)[at - 1]["loss"]) >= 4.0), "{game}");
}

#[test]
#[ignore = "takes seconds"]
fn nobody_is_lost_before_the_first_move() {
    assert_blames_the_loser(&at_the_default(4, 1));
}

/// `WTHOR_GAMES` sets how many games are compared.
#[test]
#[ignore = "needs ../shared"]
fn move_37_has_the_federations_score_and_no_two_rows_disagree() {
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

    let games = run(&format!("analyze {} --json", quoted(&path))).json();
    assert_eq!(games.len(), wanted as usize);
    for (game, stored) in games.iter().zip(bytes[HEADER..].chunks(GAME)) {
        assert_adds_up(game);
        let (exact, score) = match moves(game).get(36) {
            Some(row) => (&row["exact"], for_black(row, "score")),
            None => (&game["exact"], number(&game["margin"])),
        };
        let expected = 2.0 * f64::from(stored[7]) - 64.0;
        assert_eq!((exact, score), (&json!(true), expected), "game {}", game["game"]);
    }
}
