//! Book moves under every protocol, hints, contempt, learning and analysis.

use std::collections::BTreeSet;

use super::*;

/// A search at this level would never end.
const BOOK_ONLY: &str = "--book book.dat -l 60";

#[test]
fn every_protocol_gets_the_books_move() {
    let shelf = Shelf::holding("book.dat", edax_book([-2, 3]));
    let cassio = "ENGINE-PROTOCOL midgame-search \
        ---------------------------OX------XXX--------------------------O -64 64 40 90\n";
    for (input, expected) in [
        ("genmove b\ngenmove w\n", "= f5\n\n= f6\n"),
        ("nboard 2\ngo\n", "book F5F6 -3.00 0 21\nnodestats 0 0.000\n=== F5/-3.00/"),
        ("ugi\ngo\n", "certainty book score cp -300 nodes 0 time 0 pv f5 f6\nbestmove f5"),
        (cassio, "move f6, depth 40, @90%, W+3.00 <= v <= W+3.00"),
    ] {
        let replies = shelf.feed(BOOK_ONLY, input).success();
        assert!(replies.contains(expected), "{replies}");
    }
    let game = shelf.feed("play --side white --book book.dat -l 21", "hint\n").success();
    assert!(game.contains("plays f5.") && game.contains("f6 +3.0, d6 -2.0 (book)"), "{game}");
}

#[test]
fn variety_chooses_among_near_equal_moves() {
    let shelf = Shelf::holding("book.dat", edax_book([1, -1]));
    for (variety, expected) in [(0, &["= d6"][..]), (1, &["= d6"]), (2, &["= d6", "= f6"])] {
        let input = format!("play b f5\n{}", "reg_genmove w\n".repeat(30));
        let replies =
            shelf.feed(&format!("{BOOK_ONLY} --seed 1 --variety {variety}"), &input).success();
        let moves = BTreeSet::from_iter(replies.lines().filter(|line| line.len() == 4));
        assert_eq!(Vec::from_iter(moves), expected);
    }
}

#[test]
fn ugi_sets_the_book_and_analyses_without_it() {
    let shelf = Shelf::holding("book.dat", edax_book([1, -1]));
    shelf.write("notes", "not a book");
    let mut engine = shelf.serve("-l 2");
    engine.ask_until("ugi", "ugiok");
    let mut answer = |lines: &str| engine.ask_until(&format!("{lines}\ngo"), "bestmove").0.concat();
    assert!(answer("setoption name Book value book.dat").contains("certainty book"));
    let refused = answer("setoption name Book value notes");
    assert!(refused.contains("neither an Outflank book") && refused.contains("certainty book"));
    assert!(!answer("setoption name MultiPV value 2").contains("book"));
    assert!(
        !answer("setoption name MultiPV value 1\nsetoption name Book value <empty>")
            .contains("book")
    );
}

#[test]
fn hints_search_only_the_moves_that_the_book_lacks() {
    let shelf = Shelf::holding("book.dat", edax_book([1, -1]));
    let mut engine = shelf.serve("--book book.dat -l 3");
    engine.ask_until("nboard 2\nmove f5\nping 1", "pong");
    let known = ["book D6 1.00 0 21", "book F6 -1.00 0 21", "nodestats 0 0.000"];
    assert_eq!(engine.ask_until("hint 2", "status").0, known);
    let (lines, _) = engine.ask_until("hint 64", "status");
    assert!(lines.len() > 3 && lines[..3] == known);
    assert!(lines[3..].iter().step_by(2).all(|line| line.starts_with("search F4")), "{lines:?}");
}

#[test]
fn a_hint_deeper_than_the_entry_is_searched_and_a_move_is_not() {
    let shelf = Shelf::new();
    shelf.book("grow b --positions 2 -l 4");
    for (depth, expected) in [(4, "book "), (5, "search ")] {
        let mut engine = shelf.serve("--book b");
        engine.ask_until(&format!("nboard 2\nset depth {depth}\nmove f5\nping 1"), "pong");
        let (lines, _) = engine.ask_until("hint 1", "status");
        assert!(lines.iter().step_by(2).all(|line| line.starts_with(expected)), "{lines:?}");
        assert!(engine.ask_until("go", "=== ").0[0].starts_with("book "));
        let game = shelf.feed(&format!("play --book b -l {depth}"), "hint\n").success();
        assert_eq!(game.contains("(book)"), depth == 4, "{game}");
    }
}

#[test]
fn contempt_gives_the_books_draws_to_a_side() {
    let shelf = Shelf::holding("book.dat", edax_book([0, -1]));
    let mut engine = shelf.serve(BOOK_ONLY);
    for (contempt, expected) in [(100, "F6/-1.00"), (-100, "D6/1.00"), (0, "D6/0.00")] {
        let game = "nboard 2\nset game (;GM[Othello]TY[8]B[f5];)";
        let (_, chosen) = engine.ask_until(&format!("{game}\nset contempt {contempt}\ngo"), "=== ");
        assert!(chosen.starts_with(expected), "{contempt}: {chosen}");
    }
}

#[test]
fn a_learned_game_is_saved_before_the_next_command_and_used_at_once() {
    let shelf = Shelf::new();
    shelf.book("new b -l 5");
    let input = "nboard 2\nset depth 1\nmove f5\nmove f4\nlearn\nping 1\nhint 1\n";
    let replies = shelf.feed("--book b", input).success();
    assert!(replies.contains("learned\npong 1\nbook "), "{replies}");
    assert_eq!(shelf.book("info b")["levels"], serde_json::json!({ "5": 3 }));
}

#[test]
fn without_a_book_nothing_is_written() {
    let shelf = Shelf::new();
    assert!(shelf.feed("-l 1", "nboard 2\nmove f5\nlearn\ngo\n").success().contains("learned"));
    shelf.run("solve --size 4 --book missing").success();
    assert!(shelf.names().is_empty());
}

#[test]
fn analyze_marks_the_move_that_left_the_book_for_good() {
    let shelf = Shelf::holding("game.txt", "f5d6c3d3");
    shelf.book("add b game.txt -l 1");
    let left = |args: &str| {
        shelf.run(&format!("analyze -l 1 --json {args}")).json().remove(0)["left_book"].as_u64()
    };
    assert_eq!(left("f5d6c3f4f6 --out results"), None);
    assert_eq!(left("f5d6c3f4f6 --out results --book b"), Some(4));
    assert_eq!(left("d3c5f6f5e6e3 --book b"), Some(5));
    assert_eq!(left("f5d6 --book b"), None);
    let table = shelf.run("analyze -l 1 f5f6e6 --book b").success();
    assert!(table.contains("  <- leaves the book") && table.contains("left the book on move 2."));
    shelf.run("analyze f5 --book b --html b").assert_fails(2, "a file of its own");
}
