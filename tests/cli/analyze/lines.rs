//! The line behind each score, and the opening's name.

use serde_json::{Value, json};

use super::tournament_games::GAMES;
use super::{ENDING, ROUT, analysed, for_black, moves, number};
use crate::support::{run, run_with_input};

fn spaced(pv: &Value) -> String {
    Vec::from_iter(pv.as_array().unwrap().iter().map(|each| each.as_str().unwrap())).join(" ")
}

#[test]
fn every_line_starts_with_the_best_move_and_an_exact_one_ends_at_its_score() {
    for (transcript, level) in [(ROUT, 4), (&ROUT[..90], 8), (GAMES[0], 10)] {
        let game = analysed(&format!("{transcript} -l {level}"));
        let line = |row: &Value| {
            let before = &transcript[..2 * number(&row["number"]) as usize - 2];
            format!("Line: {before} {}\n", spaced(&row["pv"]))
        };
        let lines: String = moves(&game).iter().map(line).collect();
        let ends = run_with_input("analyze - --json -l 0 --from-move 64", lines).json();
        assert_eq!(ends.len(), moves(&game).len());
        for (row, end) in moves(&game).iter().zip(ends) {
            assert_eq!(row["pv"][0], row["best"]);
            let is_reached = end["finished"] == true && end["margin"] == for_black(row, "score");
            assert!(row["exact"] == false || is_reached, "{row}");
        }
        assert_eq!(game["pv"] == json!([]), game["finished"] == true);
    }
}

#[test]
fn a_line_names_its_passes() {
    let game = analysed(&format!("{ROUT} -l 8 --from-move 50"));
    let sides = Vec::from_iter(moves(&game).iter().map(|row| &row["side"]));
    assert!(sides.windows(2).any(|pair| pair[0] == pair[1]));
    assert!(spaced(&moves(&game)[0]["pv"]).contains(" pass "), "{game}");
    assert_eq!(analysed("d3c3b3b2f5a3a1c1 -l 2")["pv"][0], "pass");
}

#[test]
fn the_table_gives_each_mistake_its_refutation_and_the_better_line() {
    let game = analysed(&format!("'{ENDING};c7'"));
    let table = run(&format!("analyze '{ENDING};c7'")).success();
    let lines = format!(
        "move  line         score  moves\n   1  refutation     -22  c7 {}\n      better          +0  {}\n",
        spaced(&game["pv"]),
        spaced(&moves(&game)[0]["pv"]),
    );
    assert!(table.contains(&lines), "{table}");
    assert!(!run(&format!("analyze '{ENDING};b7'")).success().contains("refutation"));
    let table = run(&format!("analyze {} -l 9 --from-move 44", GAMES[0])).success();
    assert!(table.lines().any(|line| line.ends_with(" ...")), "{table}");
}

#[test]
fn a_game_has_the_name_of_its_opening() {
    for tiger in ["f5d6c3d3c4", "e6f4c3c4d3"] {
        assert_eq!(analysed(&format!("{tiger} -l 1"))["opening"], "Tiger");
    }
    assert!(run("analyze f5d6c3d3c4 -l 1").success().contains("\nOpening: Tiger.\n"));
    assert_eq!(analysed(&format!("'{ENDING}'")).get("opening"), Some(&Value::Null));
}
