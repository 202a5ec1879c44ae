//! `book grow`, `add` and `merge`.

use super::*;

#[test]
fn growth_carries_on_where_it_stopped() {
    let shelf = Shelf::new();
    assert_eq!(shelf.book("grow b --positions 40 -l 3 -t 2")["positions"], 40);
    let summary = shelf.book("grow b --positions 25");
    assert_eq!(summary["levels"], serde_json::json!({ "3": 65 }));
    let summary = shelf.book("grow b --positions 10 -l 4");
    assert_eq!((&summary["levels"]["4"], &summary["level"]), (&10.into(), &4.into()));
    assert_eq!(shelf.moves("b", "")[0].1, -shelf.moves("b", "f5")[0].1);
}

#[test]
fn a_cover_is_reached_once_and_deepens_the_best_lines_first() {
    let shelf = Shelf::new();
    assert!(shelf.book("grow b --cover 150 -l 2 --likely")["positions"].as_u64() >= Some(150));
    shelf.run("book grow b --cover 150 -l 2 --likely").assert_fails(0, "0 positions valued");
    assert!(!shelf.moves("b", "f5f4").is_empty() && !shelf.moves("b", "f5f6e6d6c5").is_empty());
    assert_eq!(shelf.book("grow b --cover 2 -l 13")["levels"]["13"], 2);
    let moves = shelf.moves("b", "");
    assert!(moves.len() == 4 && moves.iter().all(|(_, score)| *score == moves[0].1));
    assert_eq!(shelf.moves("b", "f5").len(), 3);
}

#[test]
fn growth_ends_on_time_in_mid_search() {
    assert_eq!(Shelf::new().book("grow b --time 0.2 -l 60")["positions"], 0);
}

#[test]
fn a_level_that_valued_nothing_does_not_stay_with_the_book() {
    let shelf = Shelf::new();
    shelf.book("new b -l 4");
    assert_eq!(shelf.book("grow b --time 0.2 -l 60")["level"], 4);
}

#[test]
fn a_new_book_takes_the_size_of_what_goes_into_it() {
    const SMALL: &str = "-----OX--XO-----X";
    let shelf = Shelf::holding("games", SMALL);
    assert_eq!(shelf.book("add a games -l 2")["size"], 4);
    assert_eq!(shelf.book(&format!("grow b -l 2 --position {SMALL}"))["size"], 4);
}

#[test]
fn the_log_never_goes_into_a_book() {
    let shelf = Shelf::holding("b", edax_book([0, 1]));
    shelf.run("book show b --log b").assert_fails(2, "a file of its own");
    assert_eq!(shelf.read("b"), edax_book([0, 1]));
}

#[test]
fn a_book_grown_to_the_end_has_the_solved_score() {
    for rules in ["standard", "no-pass"] {
        let (shelf, game) = (Shelf::new(), format!("--size 4 --rules {rules}"));
        let solved = shelf.run(&format!("solve --json {game}")).json()[0]["score"].as_f64();
        assert_eq!(shelf.book(&format!("grow b -l 3 {game}"))["score"].as_f64(), solved);
        assert_eq!(shelf.book("grow b")["rules"], rules);
    }
}

#[test]
fn lines_end_after_the_move_that_is_named() {
    // But for reflections, there are 1, 3 and 14 positions after one, two and three moves.
    let summary = Shelf::new().book("grow b -l 2 --moves 3");
    assert_eq!((&summary["positions"], &summary["depth"]), (&19.into(), &3.into()));
}

#[test]
fn a_selective_search_to_the_end_scores_every_move_and_proves_none() {
    const LATE: &str = "--OOOOO---OOOX----OOXX-X-OOXOXX-XXOOXXO--XXOXOOO--XXOX------XXX-O";
    let shelf = Shelf::new();
    assert_eq!(shelf.book(&format!("grow b -l 14 --positions 1 --position={LATE}"))["exact"], 0);
    let moves = shelf.moves("b", LATE);
    assert_eq!((moves.len(), &moves[0]), (11, &("c8".into(), 8.0)));
}

#[test]
fn growth_can_start_from_a_position() {
    let shelf = Shelf::new();
    shelf.book("grow b --positions 6 -l 2 --position f5f4e3 --breadth 0");
    assert!(shelf.moves("b", "f5").is_empty() && !shelf.moves("b", "f5f4e3").is_empty());
}

#[test]
fn games_are_added_once_whatever_their_orientation_and_bad_ones_are_named() {
    let shelf = Shelf::holding("games.txt", "f5d6c3d3c4\nd3c5f6f5e6\nf5a1\nf5f6\n");
    shelf.run("book add b games.txt -l 2 --moves 4").assert_fails(1, "games.txt, game 3, line 3");
    assert_eq!(shelf.positions("b"), 6);
    let again = shelf.feed("book add b -", "(;GM[Othello]TY[8]B[f5]W[f6];)");
    assert!(again.stderr.contains("0 positions valued from 1 games"), "{again:?}");
    shelf.run("book add new missing.txt").assert_fails(1, "cannot read missing.txt");
    assert!(!shelf.path("new").exists());
}

#[test]
fn merging_gives_the_same_book_in_either_order() {
    let shelf = Shelf::new();
    shelf.book("grow a --positions 60 -l 2");
    shelf.book("grow b --positions 30 -l 4 --position f5f4e3f6");
    shelf.book("merge ab a b");
    shelf.book("merge ba b a");
    let (before, summary) = (shelf.positions("a"), shelf.book("merge a b"));
    assert!(shelf.read("ab") == shelf.read("ba") && shelf.read("ab") == shelf.read("a"));
    assert!(shelf.positions("a") > before && summary["levels"]["4"] == 30);
}

#[test]
fn books_of_different_games_do_not_mix() {
    let shelf = Shelf::new();
    shelf.book("grow six --size 6 --positions 3 -l 2");
    shelf.book("new eight");
    for args in
        ["merge eight six", "merge new six eight", "grow six --size 8", "show six --rules no-pass"]
    {
        shelf.run(&format!("book {args}")).assert_fails(1, "it is for --size");
    }
    shelf.book("new odd --rules no-pass");
    shelf
        .run("book grow odd --rules standard")
        .assert_fails(1, "it is for --size 8 --rules no-pass");
    shelf.run("book new six").assert_fails(1, "six exists");
    let from_book =
        |args| shelf.feed(args, "ugi\ngo depth 1\n").success().contains("certainty book");
    assert!(from_book("--book six --size 6"));
    assert!(!from_book("--book six") && !from_book("--book six --size 6 --rules no-pass"));
}

#[test]
fn a_book_of_version_1_still_opens() {
    let shelf = Shelf::holding("b", include_bytes!("version-1.book"));
    assert_eq!(shelf.positions("b"), 8);
    assert_eq!(
        shelf.moves("b", "f5"),
        [("d6".into(), -0.5), ("f6".into(), -0.94), ("f4".into(), -2.95)]
    );
}

#[test]
fn a_packed_book_of_version_1_still_opens() {
    let shelf = Shelf::holding("packed", include_bytes!("version-1-packed.book"));
    shelf.write("plain", include_bytes!("version-1.book"));
    assert_eq!(shelf.positions("packed"), 8);
    let [packed, plain] = ["packed", "plain"].map(|book| shelf.moves(book, "f5"));
    assert_eq!(packed.len(), 3);
    for (found, due) in packed.iter().zip(&plain) {
        assert!(found.0 == due.0 && (found.1 - due.1).abs() <= 0.125, "{packed:?}");
    }
}
