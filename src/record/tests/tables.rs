//! Tables, as spreadsheets and data sets save them.

use super::*;
use crate::board::Color;
use crate::record::Ending;

const GAMES: [&str; 2] = ["f5d6c3d3", "d3c3c4"];

#[test]
fn a_game_to_a_row_with_any_delimiter_and_in_any_column() {
    for text in [
        "Black,White,Moves\nAnn,Bo,f5d6c3d3\nCy,Di,d3c3c4",
        "Ann,Bo,f5d6c3d3\nCy,Di,d3c3c4",
        "f5d6c3d3,Ann,Bo\nd3c3c4,Cy,Di",
        "Club night,,\n,,\n#,TRANSCRIPT,Moves\n1,F5 D6 C3 D3,4\n,,\nRound 2,,\n2,D3 C3 C4,3\n,,",
        ",id,kifu_text\n0,7,f5d6c3d3\n1,8,d3c3c4",
        "7001,f5d6c3d3\n7002,d3c3c4",
        "1,f5d6c3d3\n2,d3c3c4",
        "\"Lee, Ann\",\"f5,d6,c3,d3\"\n\"Cy\",\"d3,c3,c4\"",
        "opening,moves,note\nf5d6,f5d6c3d3,\"two\nlines, and \"\"e6\"\"\"\nd3,d3c3c4,",
        "black,white,move1,move2,move3,move4\nAnn,Bo,f5,d6,c3,d3\nCy,Di,d3,c3,c4,",
        "Ann,Bo,f5,d6,c3,d3\nCy,Di,d3,c3,c4",
        "sep=,\nblack,moves\nAnn,f5d6c3d3\nmoves,black\nd3c3c4,Cy",
        "A1,Ann,Bo,f5d6c3d3\nA2,Cy,Di,d3c3c4",
        "#1,Ann,Bo,f5d6c3d3\n#2,Cy,Di,d3c3c4",
        "id,game\n9f3a7c1e2b4d5a6c,f5d6c3d3\nd3f4e5a1b2c9,d3c3c4",
        "id,winner,moves\n1,1,f5d6c3d3\n2,1,d3c3c4\nTotal,2,",
        "Svart,Vit,Drag\nAnn,Bo,f5d6c3d3\nCy,Di,d3c3c4",
    ] {
        for delimiter in
            [",", ";", "\t", " | "].into_iter().filter(|it| it.len() == 1 || !text.contains('"'))
        {
            check(&text.replace(',', delimiter), &GAMES);
        }
    }
}

#[test]
fn a_move_or_a_pair_to_a_row() {
    for text in [
        "No,Player,Move\n1,Black,f5\n2,White,d6\n,,\n3,Black,c3\n4,White,d3\n1,Black,d3\n2,White,c3\n3,Black,c4",
        "game,move,best\n7,f5,e6\n7,d6,f6\n7,c3,c5\n7,d3,d3\n8,d3,f5\n8,c3,e3\n8,c4,c4",
        "Move,Black,White\n1,f5,d6\n2,c3,d3\n1,d3,c3\n2,c4,",
        "1,f5,+0.5\n2,d6,-1.0\n3,c3,0.0\n4,d3,2.0\n1,d3,0.0\n2,c3,0.0\n3,c4,0.0",
        "1,B,f5\n2,W,d6\n3,B,c3\n4,W,d3\n1,B,d3\n2,W,c3\n3,B,c4",
        "black,white,moves\nAnn,Bo,f5\nAnn,Bo,d6\n,,c3\n,,d3\nCy,Di,d3\nCy,Di,c3\nCy,Di,c4",
    ] {
        for delimiter in [",", ";", "\t"] {
            check(&text.replace(',', delimiter), &GAMES);
        }
    }
    check("Ann,Bo,f5,f6\nCy,Di,e6,f4", &["f5f6", "e6f4"]);
    check("black,moves\nAnn,f5\nAnn,d3", &["f5", "d3"]);
    check("side,move\nB,f5\nW,d6\nW,c3", &["move 3 (c3) is given to white"]);
}

#[test]
fn names_event_date_and_result_are_kept() {
    for text in [
        "Date;Tournament;White Player;Black Player;Score;Moves\n2024-05-01;Paris Open;Bo;Ann Lee;40-24;f5d6",
        "2024-05-01,Paris Open,Ann Lee,Bo,40-24,f5d6",
        "black_name\tblack_score\twhite_name\tevent\tdate\ttranscript\nAnn Lee\t40\tBo\tParis Open\t2024-05-01\tf5d6",
    ] {
        let Record { black, white, event, date, result, .. } = only(text);
        assert_eq!(
            [black.name, white.name, event, date],
            ["Ann Lee", "Bo", "Paris Open", "2024-05-01"]
        );
        assert_eq!(result, Some(16.0));
    }
    for winner in ["-1", "White", "Bo"] {
        assert_eq!(
            only(format!("white,winner,moves\nBo,{winner},f5d6")).winner,
            Some(Color::White)
        );
    }
    let resigned = only("moves,result\nf5d6,Black resigned");
    assert_eq!((resigned.winner, resigned.ending), (Some(Color::White), Some(Ending::Resignation)));
    assert_eq!(only("Ann Lee,Bob Ray,f5d6").white.name, "Bob Ray");
}

#[test]
fn a_bad_row_is_named_and_costs_only_itself() {
    for (row, cause) in [
        ("Cy,Di,f5z9", "game 2, line 3: move 2 (\"z9\")"),
        ("Lee, Cy,Di,f5d6", "has 4 cells but the header has 3"),
        ("Cy,Di,", "no cell of the row holds moves"),
        ("Cy,Di,f5d6,c3", "in a column with no name"),
        ("\"Cy,Di,f5d6", "quote in the row is not closed"),
    ] {
        for last in ["Ann", "\"Ann\""] {
            let text = format!("black,white,moves\nAnn,Bo,f5d6c3d3\n{row}\n{last},Bo,d3c3c4");
            check(&text, &[GAMES[0], cause, GAMES[1]]);
        }
    }
    check("Ann,Bo,f5,d6,z9,d3", &["move 3 (\"z9\")"]);
    check("Ann,Bo,f5d6\nCy,Di,xx\nEd,Flo,f5f6", &["f5d6", "no cell of the row", "f5f6"]);
    check("no,move\n1,f5\n2,d6\n3,\n4,zz\n5,d3", &["move 3 (\"zz\")"]);
}

#[test]
fn a_table_may_hold_positions() {
    let start = "-----OX--XO----- X;";
    check("id,board,side,best\n1,-----OX--XO-----,Black,b1", &[start]);
    check("board,side,moves\n-----OX--XO-----,X,b1a1", &[&format!("{start}b1a1")]);
}

#[test]
fn moves_in_a_further_column_are_read_or_reported() {
    for text in [
        "Sequence,Moves\nf5d6,f5d6c3d3",
        "Record,Moves\n3-1,f5d6c3d3",
        "Played,Game\n2024-01-02,f5d6c3d3",
        "Black 1,White 1,Black 2,White 2\nf5,d6,c3,d3",
        "Moves,Best line,Table\nf5d6c3d3,c4f4,C4",
        "| Black | Moves |\n|---|---|\n| Ann | f5d6c3d3 |",
        "No,Black,White\n1,f5,\n2,,d6\n3,c3,\n4,,d3",
        "Turn,Move,Black,White\n1,f5,4,1\n2,d6,3,3\n3,c3,5,2\n4,d3,4,4",
    ] {
        check(text, &GAMES[..1]);
    }
    for text in [
        "Black,White,Opening,Midgame\nAnn,Bo,f5d6,c3d3",
        "Black,White,1st,2nd\nAnn,Bo,f5,d6",
        "Move,Game\nf5,f5d6c3d3",
        "No,Move,No,Move\n1,f5,3,c3\n2,d6,4,d3",
        "No,Black,White,No,Black,White\n1,f5,d6,3,c4,f4\n2,c3,d3,4,,",
    ] {
        check(text, &["may be more of the game"]);
    }
    check("id,moves\n1,\"[37, 43]\"", &["move 1 (\"37, 43\")"]);
    check("id,moves\n1,forfeit", &["no cell of the row holds moves"]);
}

#[test]
fn a_result_goes_to_the_right_player() {
    let record = only("White,Black,Result,Moves\nBo,Ann,0-13,d3c3b3d2e1d6d7e3f4");
    assert_eq!(record.result, Some(64.0));
    for result in ["Ann resigned", "Bo won on time"] {
        let record = only(format!("Black,White,Result,Moves\nAnn,Bo,{result},f5"));
        assert_eq!(record.winner, Some(Color::White), "{result}");
    }
    assert_eq!(only("margin,finished,transcript\n1.48,false,f5d6").result, None);
    assert_eq!(only("Ann vs Bo: f5d6 Bo resigns").winner, Some(Color::Black));
}

#[test]
fn commas_in_a_comment_make_no_table() {
    check("f5d6 # Tiger, or else, c3\nf5f6 // one, two", &["f5d6", "f5f6"]);
}
