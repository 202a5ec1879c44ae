//! Who is blamed, and for what.

use serde_json::json;

use super::tournament_games::GAMES;
use super::{ROUT, WIPE_OUT, analysed, assert_adds_up, assert_blames_the_loser, moves};
use crate::support::{run, run_with_input};

#[test]
fn every_decided_game_names_a_mistake_of_the_losers() {
    for level in [0, 2, 5, 8] {
        let games =
            run_with_input(&format!("analyze - --json -l {level}"), GAMES.join("\n")).json();
        assert_eq!(games.len(), GAMES.len());
        games.iter().for_each(assert_adds_up);
        games.iter().filter(|game| game["margin"] != 0).for_each(assert_blames_the_loser);
    }
}

#[test]
fn neither_all_moves_nor_threads_change_a_table() {
    for (game, level) in GAMES.iter().zip([1, 4, 6, 8, 10]) {
        let table = |options| run(&format!("analyze {game} -l {level} {options}")).success();
        assert_eq!(table("-t 1"), table("-t 3 --all-moves"));
    }
}

#[test]
fn dealt_moves_cost_nothing() {
    let (chosen, dealt) =
        (analysed(&format!("{ROUT} -l 4")), analysed(&format!("{ROUT} -l 4 --dealt 8")));
    assert!(moves(&chosen)[..8].iter().any(|row| row["loss"] != 0));
    assert_eq!((&dealt["dealt"], &moves(&dealt)[0]["number"]), (&json!(8), &json!(9)));
    assert_adds_up(&dealt);
    assert_blames_the_loser(&dealt);
    assert_eq!(analysed("f5d6 -l 1 --dealt 8")["dealt"], 2);
}

#[test]
fn a_match_of_the_first_release_keeps_its_openings_apart() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/tournament/version-1");
    let games = run(&format!("analyze '{folder}' -l 1 --json")).json();
    assert!(!games.is_empty());
    for game in games {
        let dealt = game["dealt"].as_u64().unwrap();
        assert!(dealt > 0 && moves(&game).iter().all(|row| row["number"].as_u64() > Some(dealt)));
    }
}

#[test]
fn the_first_eight_moves_of_xot_are_dealt() {
    let pgn = format!("[Variant \"xot\"]\n\n{ROUT}\n");
    let game = run_with_input("analyze - --json -l 2", pgn).json().remove(0);
    assert_eq!((&game["dealt"], &moves(&game)[0]["number"]), (&json!(8), &json!(9)));
}

#[test]
fn a_game_that_was_not_played_out_ends_as_its_record_says() {
    // Black is ahead on the board.
    for (mark, ending, words) in [
        ("R", "resignation", "White won: Black resigned."),
        ("T", "timeout", "White won: Black ran out of time."),
        ("F", "forfeit", "White won: Black forfeited the game."),
    ] {
        let sgf = format!("(;GM[2]RE[W+{mark}];B[d3];W[c3];B[b3];W[d2];B[e1];W[d6];B[d7];W[e3])");
        let game = run_with_input("analyze - --json -l 8", sgf).json().remove(0);
        assert_eq!((&game["ending"], &game["winner"]), (&json!(ending), &json!("white")));
        assert_eq!(game["result"], format!("{words} On the board: Black can win by 64."));
        assert!(game["turning_move"].is_null());
    }
}

#[test]
fn a_recorded_winner_whom_the_board_contradicts_is_named() {
    let pgn = format!("[Result \"0-1\"]\n\n{WIPE_OUT}\n");
    let game = run_with_input("analyze - --json -l 1", pgn).json().remove(0);
    assert_eq!(game["result"], "Black won by 64. The record gives the game to White.");
}
