//! What people paste.

use super::*;
use crate::board::Color;
use crate::record::Ending;

const AFTER_B1: &str = "-X---XX--XO----- O;";

#[test]
fn words_may_stand_before_and_after_the_moves() {
    for text in [
        "Grey Otter f5d6c3",
        "Tiger: 1. f5 d6 2. c3",
        "7002 f5d6c3",
        "Table A1: f5 d6 c3",
        "f5d6c3 Parallel opening",
        "f5d6c3      Rose 13.g6",
        "f5 d6 c3 (White resigns)",
        "f5 (best) d6 {or was f6 better?} c3 -2",
        "(f5 d6) c3 29:35",
        "虎定石f5d6c3",
        "Move 1: f5\nMove 2: d6\nMove 3: c3",
        "MOVE #1 f5 move #2 d6 move #3 c3",
        "1. Black: f5 White: d6\n2. Black plays c3",
        "黒f5 白d6 黒c3",
        "1手目 f5\n2手目 d6\n3手目 c3",
        "Move 1 (Black): f5\nMove 2: Bo plays d6\nTurn 3: X c3",
        "f5d6c3 33 - 31",
        "f5 d6 c3 // d3",
    ] {
        check(text, &["f5d6c3"]);
        check(&format!("{text}\n{text}"), &["f5d6c3"; 2]);
    }
    check("Diagonal f5f6\nOther e6f4\nf5f6 One\ne6f4 Two", &["f5f6", "e6f4", "f5f6", "e6f4"]);
}

#[test]
fn a_typed_result_and_typed_names_are_kept() {
    for text in
        ["f5d6c3 resigns", "f5d6c3 B+R", "f5 d6 c3 (white resigned)", "f5d6c3\nWhite resigns."]
    {
        let record = only(text);
        assert_eq!(
            (record.winner, record.ending),
            (Some(Color::Black), Some(Ending::Resignation)),
            "{text}"
        );
    }
    let record = only("Ann Lee vs Bo 40-24: f5d6");
    assert_eq!(
        (&record.black.name[..], &record.white.name[..], record.result),
        ("Ann Lee", "Bo", Some(16.0))
    );
}

#[test]
fn no_move_is_dropped_and_no_aside_is_played() {
    for (text, cause) in [
        ("f5 d6 (c3)", "\"c3\" stands in brackets"),
        ("f5 d6 [c3 d3] c5", "stands in brackets"),
        ("f5 d6\n(c3)", "stands in brackets"),
        ("Title\nf5\nd6\nand then c3", "may be the next move or a remark"),
        ("f5\nd6\n\nthen c3", "may be the next move or a remark"),
        ("Title\nf5\nd6\nthen z9", "may be the next move or a remark"),
        ("f5d6c3 d3 is best", "or the start of a remark"),
        ("f5 d6 c3; d3 was better", "or the start of a remark"),
        ("f5 d6 c3. d3 is best", "or the start of a remark"),
        ("f5d6\nc3 would be next", "or the start of a remark"),
        ("f5d6\n\nthen c3", "may be the next move or a remark"),
        ("f5d6\tthen c3", "move 3 (\"th\")"),
        ("[37, 43]", "move 1 (\"37, 43\")"),
        ("f5 d6 better c3", "move 3 (\"be\")"),
        ("Title\nMove 1: f5\nMove 2: z9", "move 2 (\"z9\")"),
        ("-----OX--XO----- X b1a1", "write POSITION;MOVES"),
    ] {
        check(text, &[cause]);
    }
    check("Heron c4\nTiger f5d6\nOtter d3", &["\"Heron c4\" is not", "f5d6", "\"Otter d3\" "]);
    check("f5 d6\n(c5 was better)\n", &["f5d6"]);
}

#[test]
fn boards_as_programs_draw_them() {
    for text in [
        "  A B C D\n1 . * . - 1\n2 - * * - 2 O to move\n3 . * O - 3\n4 - - - - 4 *: discs = 4\n  A B C D",
        "  a b c d \n1 . X . . \n2 . X X . \tWHITE to move\n3 . X O . \tply 2\n4 . . . . \tBLACK: 4 WHITE: 1",
        "    a  b  c  d\n 1  * (X) *  .\n 2  .  X  X  .\n 3  *  X  O  .\n 4  .  .  .  .\n\nBlack (X) 4, white (O) 1\nWhite's turn",
        "+--+--+--+--+\n|  |##|  |  |\n+--+--+--+--+\n|  |##|##|  |\n|  |##|()|  |\n|  |  |  |  |\n+--+--+--+--+\nwhite",
        "白番\n１ ・●・・\n２ ・●●・\n３ ・●○・\n４ ・・・・",
        ",A,B,C,D\n1,,B,,\n2,,B,B,\n3,,B,W,\n4,,,,\nWhite to move,,,,",
        "-X--\n-XX-\n-XO-\n---- O",
        "O\n-X--\n-XX-\n-XO-\n----",
        "O -X---XX--XO-----",
        "White to move: -X---XX--XO-----",
        "-X---XX--XO----- (White to move)",
        ".0..\n.00.\n.01.\n....\nO",
    ] {
        check(text, &[AFTER_B1]);
    }
}

#[test]
fn a_side_above_a_board_is_not_that_of_the_board_before() {
    let board = "-X--\n-XX-\n-XO-\n----";
    check(&format!("White\n{board}\n\nBlack\n{board}"), &[AFTER_B1, "-X---XX--XO----- X;"]);
}

#[test]
fn a_doubtful_board_is_refused_with_its_cause() {
    for (text, cause) in [
        ("-X--\n-XX-\n-XO-\n----", "nothing says who is to move"),
        ("1 - X - -\n2 - X X\n3 - X O -\n4 - - - -", "row 2 of the board"),
        ("1 - X - -\n2 - X X -\n4 - - - -", "row 3 of the board"),
        ("----\n-X--\n-XX-\n-XO-\n----", "more than 4 rows"),
        ("2 1 . .\n. O X .\n. X O .\n. . . 4", "0 squares with the number 3"),
        ("2 1 . .\n. O X .\n. X O .\n. . . 2", "2 squares with the number 2"),
    ] {
        check(text, &[cause]);
    }
}

#[test]
fn a_score_sheet_may_start_from_a_position() {
    check("1 X . .\n2 X X .\n. X O .\n. . . .", &[&format!("{AFTER_B1}a1a2")]);
}

#[test]
fn an_egaroucid_game_must_follow_from_position_to_position() {
    let game = include_str!("../../../tests/cli/records/egaroucid-game.json");
    assert_eq!((only(game).result, only(game).date.as_str()), (Some(4.0), "2025-03-01"));
    check(&game.replace("\"10\":", "\"x\":"), &["no move 6 leads to its next position"]);
}
