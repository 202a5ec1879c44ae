//! `outflank analyze`.

#[cfg(unix)]
pub mod browser;
mod files;
mod lines;
#[cfg(unix)]
mod page;
mod tournament_games;
mod verdicts;

use serde_json::{Value, json};

use crate::support::{run, run_with_input};

/// Black passes 13 times, and loses by 64.
pub const ROUT: &str = "f5f6f7g7h7h8e6h6g6g5h5h4g8f8d3g4h3h2g3f4d7e7d8e8d6c8b8c4b5b4b3a6b6c6b7a8a4d2b2b1\
                    c2e2f1f2f3g2h1e1e3c1d1a1c3a5c7";

/// It would end a script, a title or an attribute.
pub const MARKUP: &str = "</script></title><img src=x onerror=alert(1)><!-- \"&amp;' é";

/// Black wins by 64 after nine moves.
pub const WIPE_OUT: &str = "d3c3b3d2e1d6d7e3f4";

/// White's b7 draws, h2 and g8 lose by 2, c8 by 4 and c7 by 22.
pub const ENDING: &str = "OXXXXXXXOOXXOOX-OOOXXXO-OXOXXXOOOXXXXXOOOXXXXXOOO--XXXXOO--XXX-X O";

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

fn for_black(row: &Value, key: &str) -> f64 {
    number(&row[key]) * if row["side"] == "black" { 1.0 } else { -1.0 }
}

/// Each score less its loss must be the next, and each total the sum of its losses.
#[track_caller]
fn assert_adds_up(game: &Value) {
    let mut next = number(&game["margin"]);
    for row in moves(game).iter().rev() {
        assert!((for_black(row, "score") - for_black(row, "loss") - next).abs() < 1e-6, "{row}");
        assert!(number(&row["loss"]) >= 0.0, "{row}");
        assert_eq!(row["loss"] == 0, row["best"] == row["played"], "{row}");
        if let Some(choices) = row["choices"].as_array() {
            assert_eq!(choices[0], json!({"move": row["best"], "score": row["score"]}));
            let played = choices.iter().find(|choice| choice["move"] == row["played"]).unwrap();
            let loss = number(&row["score"]) - number(&played["score"]);
            assert!((loss - number(&row["loss"])).abs() < 1e-6, "{row}");
        }
        next = for_black(row, "score");
    }
    for side in ["black", "white"] {
        let own = moves(game).iter().filter(|row| row["side"] == side);
        let total: f64 = own.map(|row| number(&row["loss"])).sum();
        assert!((total - number(&game[format!("{side}_loss")])).abs() < 1e-6);
    }
}

/// The verdict on a game that has a winner must name a mistake of the other side's.
#[track_caller]
fn assert_blames_the_loser(game: &Value) {
    let row = moves(game).iter().find(|row| row["number"] == game["turning_move"]);
    let row = row.unwrap_or_else(|| panic!("{game}"));
    assert!(game["winner"].is_string() && row["side"] != game["winner"], "{game}");
    assert!(number(&row["loss"]) >= 2.0, "{game}");
    assert!(game["verdict"].as_str().unwrap().contains(&format!("move {}:", row["number"])));
}

#[test]
fn a_known_mistake_gets_its_known_loss() {
    let mut game = analysed(&format!("'{ENDING};c7'"));
    assert_eq!(game["moves"][0].as_object_mut().unwrap().remove("pv").unwrap()[0], "b7");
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
fn rows_add_up_under_every_limit_and_across_passes() {
    let limits =
        ["-l 0", "-l 3", "-l 8", "-l 10 --all-moves", "--move-time 0", "--move-time 0.005"];
    for (limit, transcript) in limits.iter().flat_map(|it| [(it, ROUT), (it, &ROUT[..62])]) {
        let game = analysed(&format!("{transcript} {limit}"));
        let played: String =
            moves(&game).iter().map(|row| row["played"].as_str().unwrap()).collect();
        assert_eq!(played, transcript);
        assert_eq!(game["margin"] == -64 && game["finished"] == true, transcript == ROUT);
        assert_adds_up(&game);
        for row in moves(&game) {
            let empties = 61.0 - number(&row["number"]);
            assert!(row["exact"] == true || empties > 16.0 || !limit.contains("-l 8"), "{row}");
        }
    }
}

#[test]
fn the_rows_of_the_table_add_up_as_printed() {
    let table = run(&format!("analyze {} -l 10 -t 1", &ROUT[..76])).success();
    let rows =
        Vec::from_iter(table.lines().skip(3).take_while(|line| !line.is_empty()).map(|line| {
            let sign = if &line[6..11] == "black" { 1.0 } else { -1.0 };
            [&line[27..33], &line[35..41]]
                .map(|cell| sign * cell.trim().parse::<f64>().unwrap_or(0.0))
        }));
    assert_eq!(rows.len(), 38);
    for pair in rows.windows(2) {
        assert!((pair[0][0] - pair[0][1] - pair[1][0]).abs() < 1e-6, "{pair:?}\n{table}");
    }
}

#[test]
fn the_default_level_is_exact_from_twenty_four_empties() {
    let game = analysed(&format!("{ROUT} --from-move 37"));
    assert_eq!((moves(&game).len(), &moves(&game)[0]["number"]), (19, &json!(37)));
    assert!(moves(&game).iter().all(|row| row["exact"] == true));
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
