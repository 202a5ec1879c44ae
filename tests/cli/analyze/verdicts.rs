//! Who is blamed, and for what.

use serde_json::json;

use super::tournament_games::GAMES;
use super::{ROUT, analysed, assert_adds_up, assert_blames_the_loser, moves};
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
