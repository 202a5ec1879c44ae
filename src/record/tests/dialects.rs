//! What other programs write.

use super::*;
use crate::board::Color;
use crate::record::{Output, PerfectPlay};

fn names(record: &Record) -> [&str; 2] {
    [&record.black.name, &record.white.name]
}

#[test]
fn the_four_sgf_dialects_give_the_same_game() {
    let (to_pass, setup) =
        (";B[d3];W[c3];B[b3];W[b2];B[f5];W[a3];B[a1];W[c1]", "AB[e4][d5]AW[d4]\n[e5]PL[B]");
    for text in [
        "(;GM[2]FF[4]SZ[8]C[a \\] ) b]\n;B[dc]BL[9];W[cc];B[bc]\n;W[bb];B[fe];W[ac];B[aa];W[ca];W[ec])",
        "(;FF[4]SZ[8]KM[0];B[df];W[cf];B[bf];W[bg];B[fd];W[af];B[ah];W[ch];B[];W[ef])",
        &format!("(;GM[2]{setup}{to_pass};B[PA];W[e3])"),
        &format!("(\n;GM[2]{setup}{to_pass};B[@@@@];W[e3]\n)"),
        &format!("(;GM[2]{to_pass}(;W[e3])(;W[h8](;B[a1])))"),
    ] {
        check(text, &[WITH_PASS]);
    }
}

#[test]
fn a_bad_move_ends_only_its_own_variation() {
    let record = only("(;GM[2];B[f5](;W[d6];B[c3])(;W[f6];B[a1](;W[e6])(;W[g5]))(;W[f4];B[e3]))");
    assert_eq!(record.game().transcript(), "f5d6c3");
    assert_eq!(format!("{:?}", record.variations.lines()), "[[f5, f6], [f5, f4, e3]]");
    let fault = record.variations.fault.unwrap().to_string();
    assert_eq!(fault, "move 3 (a1) is illegal: it flips nothing");
    for broken in ["(;W[f6]AB[a1];B[e6])", "(;W[f6];?)"] {
        let variations = only(format!("(;GM[2];B[f5](;W[d6]){broken})")).variations;
        assert_eq!(format!("{:?}", variations.lines()), "[[f5, f6]]");
        assert!(variations.fault.is_some());
    }
}

#[test]
fn the_first_move_shows_which_way_sgf_rows_count() {
    for header in ["", "GM[2]"] {
        for (square, points) in [("d3", "dc df"), ("c4", "cd ce"), ("f5", "fe fd"), ("e6", "ef ec")]
        {
            points.split(' ').for_each(|at| check(&format!("(;{header};B[{at}])"), &[square]));
        }
    }
}

#[test]
fn sgf_set_up_results_and_refusals() {
    check("(;GM[2]SZ[4]AB[aa:ba]AW[ab:bb];B[ca])", &["move 1 (c1) is illegal"]);
    check("(;GM[2]SZ[4]AB[aa:ba]AW[ab:bb]AE[bb];B[ac])", &["XX--O----------- X;a3"]);
    check("(;GM[1]SZ[19];B[pd])", &["\"GM[1]\" is not supported"]);
    check("(;SZ[10])", &["\"SZ[10]\" is not supported"]);
    check("(;GM[2];B[dc];B[cc])", &["move 2 (c3) is given to black"]);
    check("(;GM[2];B[dc];W[zz])", &["move 2 (\"zz\") is not a square"]);
    check("(;GM[2];B[dc];AB[aa])", &["no more set-up"]);
    assert_eq!(only("(;RE[W+26])").result, Some(-26.0));
    assert_eq!(only("(;RE[B+Resign])").winner, Some(Color::Black));
}

#[test]
fn ggf_archives_count_the_games_on_a_line() {
    let game = |square| format!("(;GM[Othello]PB[a\\]TY[8]B[{square}];)");
    check(
        &format!("2 {}{}\n1 {}", game("f5"), game("a1"), game("Ｄ３")),
        &["f5", "game 2, line 1", "d3"],
    );
    check("(;gm[othello]\n  b[f5]\n  w[d6]\n;)", &["f5d6"]);
}

#[test]
fn pgn_with_or_without_passes_blank_lines_and_results() {
    let games = [
        "[Event \"a\"]\n[Date \"1980\"]\n1. D3 C3\n2. B3 B2\n3. F5 A3\n4. A1 C1\n5. E3",
        "[White \"b\"]\n1. D3 C3\n3. B3 B2\n5. F5 A3\n7. A1 C1\n9. E3\n10-54",
        "[Site \"c\"]\n\n1. d3 c3 2. b3 b2 3. f5\na3 4. a1 c1 5. -- e3 0-1\n",
        "[FEN \"8/8/8/3pP3/3Pp3/8/8/8 b - - 0 1\"]\n1. D3 {a\n[b \"c\"]\n} c3 $2 (1... e3 (c5)) \
         2. B3!? b2 ; d4\n3. F5 a3 4. A1 c1 5. PA e3 1/2-1/2",
        "[FEN \"startpos\"] [Round \"1\"] d3 c3 b3 b2 f5 a3 a1 c1 pass e3 *",
    ];
    check(&games.join("\n"), &[WITH_PASS; 5]);
    check(
        "[Event \"a\"]\n\n[Event \"b\"]\n1. f5 6 2. c3",
        &[
            &format!("{};", crate::board::Position::start(Rules::STANDARD)),
            "game 2, line 3: move 2 (\"6\")",
        ],
    );
    check("[Variant \"anti\"]\nf5", &["is not supported"]);
}

#[test]
fn pgn_tags() {
    let record = only("[White \"a \"b\" c\"]\n[Black “d\\\\”]\n[Result \"38-26\"]\n[Event \"?\"]");
    assert_eq!(names(&record), ["d\\", "a \"b\" c"]);
    assert_eq!((record.result, record.event.as_str()), (Some(12.0), ""));
    assert_eq!(only("[Result \"0-1\"]\nf5").winner, Some(Color::White));
}

#[test]
fn othello_quest() {
    let moves = "d3 c3 b3 b2 f5 a3 a1 c1 - e3".split(' ');
    let moves: String = moves.map(|at| format!("{{\"t\":9,\"m\":\"{at}\"}},\n")).collect();
    let game = format!(
        "{{\n\"players\":[{{\"name\":\"a}}\\\"\"}},{{\"name\":\"b\"}}],\n\
         \"position\":{{\"moves\":[\n{moves}{{\"s\":\"LOSE:RESIGN\"}}],\"size\":8}}}}"
    );
    assert_eq!(names(&only(&game)), ["a}\"", "b"]);
    for list in [format!("[{game},{game}]"), format!("[\n {game},\n {game}\n]")] {
        check(&list, &[WITH_PASS; 2]);
    }
    check(&game.replace("b3", "b9"), &["move 3 (\"b9\") is not a square"]);
    check("{\"version\":2,\"start\":0,\"moves\":[]}", &["it has version 2"]);
    check("{\"name\":1}", &["no list of \"moves\""]);
}

#[test]
fn wthor_games_scores_and_faults() {
    let record = only(wthor(&[WITH_PASS]));
    assert_eq!((record.result, record.date.as_str()), (Some(16.0), "2024"));
    assert_eq!(record.perfect_play, Some(PerfectPlay { empties: 24, margin: 0 }));
    let file = wthor(&["f5a1", WITH_PASS, "f5"]);
    let expected = ["in, game 1: move 2 (a1) is illegal: it flips nothing", WITH_PASS];
    for cut in [68, 5] {
        let found = read(&file[..file.len() - cut]);
        assert_eq!(found[..2], expected);
        assert_eq!(found[2..], ["in, game 3: the record is cut short"]);
    }
    for (at, byte, cause) in [(12, 10, "8x8"), (13, 1, "puzzles"), (8, 1, "lists of names")] {
        let mut file = wthor(&[]);
        file[at] = byte;
        assert!(read(file)[0].contains(cause));
    }
}

#[test]
fn obf_gives_the_turn_to_the_side_that_can_move() {
    let record = only(WITH_PASS);
    assert!(Output::Obf(Some(52)).format(&record).unwrap().ends_with(" O;"));
    assert_eq!(Output::Obf(Some(51)).format(&record), Output::Obf(None).format(&record));
    assert_eq!(Output::Obf(Some(50)).format(&record), None);
}

#[test]
fn a_damaged_game_takes_no_other_with_it() {
    let unclosed = "[Black \"A\"]\n1. f5 d6 {oh\n\n[Black \"B\"]\n1. f5 f6 {good} *\n";
    assert_eq!(read(unclosed)[1..], ["f5f6"]);
    check("[Black \"A\"]\n1. f5 ; :-{\nd6 *\n\n[Black \"B\"]\n1. f5 f6 *\n", &["f5d6", "f5f6"]);
    let after_no_moves = records("[Event \"1\"]\n[Black \"A\"]\n\n[Black \"B\"]\n1. f5 f6 *\n");
    assert_eq!(after_no_moves[1].as_ref().unwrap().black.name, "B");
    let cut = "{\"position\":{\"moves\":[{\"m\":\"f5\"}\n{\"position\":{\"moves\":[\"d3\"]}}\n";
    assert_eq!(read(cut)[1..], ["d3"]);
}

#[test]
fn json_moves_are_never_dropped_in_silence() {
    check(r#"{"moves":[{"m":"f5"},{"M":"d6"}]}"#, &["move 2 "]);
    check(r#"{"a":{"moves":["f5"]},"b":{"moves":["d3"]}}"#, &["several lists"]);
}

#[test]
fn an_empty_board_survives_every_format() {
    crate::fuzzing::records(b"---------------- O;\n");
}
