//! Results, endings, dealt moves, clocks and scores, through every format that holds them.

use std::time::Duration;

use super::*;
use crate::board::Color;
use crate::record::{Ending, Output};

const MOVES: &str = "f5 d6 c3 d3 c4 f4 f6 f3 e6 e7";
const EARLY_FINISH: &str = "d3c5f6f3d6e6g2c3e7f4f5d7d8f8b5g5h4e3b3b4a3";
const FORMATS: [Output; 3] = [Output::Ggf, Output::Sgf, Output::Pgn];

fn written(output: Output, record: &Record) -> String {
    let header = output.header().map(|header| header + "\n");
    header.unwrap_or_default() + &output.format(record).unwrap()
}

#[test]
fn each_ending_is_written_in_each_formats_own_spelling() {
    for (word, ending, spellings) in [
        ("resignation", Ending::Resignation, ["RE[-64.00:r]", "RE[W+R]", "\"resignation\""]),
        ("Time forfeit", Ending::Timeout, ["RE[-64.00:t]", "RE[W+T]", "\"time forfeit\""]),
        ("abandoned", Ending::Forfeit, ["CO[forfeit]", "RE[W+F]", "\"rules infraction\""]),
    ] {
        let record = only(format!("[Result \"0-1\"]\n[Termination \"{word}\"]\n{MOVES}"));
        let row = only(written(Output::Csv, &record));
        assert_eq!((row.ending, row.winner), (Some(ending), Some(Color::White)));
        for (output, spelling) in FORMATS.into_iter().zip(spellings) {
            let text = written(output, &record);
            let copy = only(&text);
            assert!(text.contains(spelling), "{text}");
            assert_eq!(copy.ending, Some(ending), "{text}");
            assert!(copy.winner == Some(Color::White) || copy.result == Some(-64.0), "{text}");
        }
    }
    let remarked = only(format!("[Black \"a\"]\n{MOVES} {{White wins on time}} 0-1"));
    assert_eq!((remarked.ending, remarked.winner), (Some(Ending::Timeout), Some(Color::White)));
    assert_eq!(only(format!("[Result \"0-1\"]\n[Termination \"normal\"]\n{MOVES}")).ending, None);
}

#[test]
fn an_early_finish_gives_the_empty_squares_to_the_winner() {
    for result in ["24-1", "63-1", "1-0"] {
        let record = only(format!("[Result \"{result}\"]\n{EARLY_FINISH}"));
        assert_eq!(record.margin(), Some(62.0), "{result}");
    }
}

#[test]
fn edaxs_mark_for_an_unfinished_game_is_no_result() {
    assert_eq!(only("(;GM[othello]RE[-127.000]B[f5];)").margin(), None);
    assert_eq!(only("(;GM[2]RE[W+127];B[f5])").margin(), None);
}

#[test]
fn dealt_moves_and_the_round_survive() {
    for (tags, dealt) in [
        ("[Variant \"XOT\"]", 8),
        ("[Event \"XOT Cup\"]", 8),
        ("[Dealt \"5\"]", 5),
        ("[Event \"Exotic\"]", 0),
    ] {
        let record = only(format!("{tags}\n[Round \"3.1\"]\n{MOVES}"));
        for copy in FORMATS.map(|output| only(written(output, &record))) {
            assert_eq!((copy.dealt, copy.round.as_str()), (dealt, "3.1"), "{tags}");
        }
    }
    let opened = only("[FEN \"startpos moves f5 d6 c3\"]\n\n1... d3 2. c4 *");
    assert_eq!((opened.dealt, opened.game().transcript().as_str()), (3, "f5d6c3d3c4"));
}

#[test]
fn komi_clocks_scores_and_ratings_survive() {
    let record = only(
        "(;GM[Othello]DT[2026-01-31 18:00:00 UTC]RB[1500.5]TI[1.00:00:00/0:02/2:00]TY[8kr20]\
         KB[F5/2.00/1.5]KW[F5/-7.00]KM[-2.500]RE[+4.5]B[f5/1.25/3.5]W[d6/-0.5]B[c3//1];)",
    );
    assert_eq!(record.black.clock.unwrap().remaining, Duration::from_secs(86_400));
    assert_eq!(only(written(Output::Ggf, &record)), record);
    for output in FORMATS {
        let copy = only(written(output, &record));
        assert_eq!((copy.komi, copy.result), (Some(-2.5), Some(4.5)), "{output:?}");
        assert_eq!((copy.white.clock, copy.black.rating), (record.white.clock, Some(1500.5)));
        assert!(copy.moves().eq(record.moves()), "{output:?}");
        assert!(copy.date.starts_with("2026-01-31"), "{}", copy.date);
    }
    let quarry = only("(;GM[2]TM[60]KM[1.5];B[fe]BL[58.5];W[df]WL[50];B[cc]BL[58])");
    let times = quarry.moves().map(|(.., note)| note.time.unwrap().as_secs_f64());
    assert!(times.eq([1.5, 10.0, 0.5]));
    assert!(written(Output::Ggf, &quarry).contains("TY[8k]KB[F5/1.500]KW[F5/1.500]KM[1.500]"));
}

#[test]
fn an_error_keeps_the_game_up_to_the_bad_move() {
    for (bytes, black) in [
        ("f5d6a1c3".into(), ""),
        ("[Black \"Ann\"]\n[Result \"1-0\"]\n1. f5 d6 2. z9".into(), "Ann"),
        ("(;GM[Othello]PB[Ann]RE[+2]B[f5]W[d6]B[a1];)".into(), "Ann"),
        ("(;GM[2]PB[Ann];B[fe];W[df];W[cc])".into(), "Ann"),
        (r#"{"players":["Ann"],"moves":["f5","d6","a1"]}"#.into(), "Ann"),
        (wthor(&["f5d6a1"]), ""),
        ("black,moves\nAnn,f5d6a1".into(), "Ann"),
    ] {
        let source: Source = Box::new(io::Cursor::<Vec<u8>>::new(bytes));
        let mut reader =
            Reader::new("in".into(), Ok(source), None, None, RuleSet::default()).unwrap();
        let error = reader.next().unwrap().unwrap_err();
        let record = &error.partial().unwrap().record;
        assert_eq!((record.game().transcript(), &record.black.name[..]), ("f5d6".into(), black));
        assert_eq!(record.margin(), None);
    }
}
