//! Egaroucid's books, and exports for Edax.

use super::*;

#[test]
fn an_egaroucid_book_is_shown_played_and_merged_but_not_written_to() {
    let shelf = Shelf::holding("book.egbk3", include_bytes!("../records/egaroucid-book.egbk3"));
    let expected = [("d6".into(), 0.0), ("f6".into(), -1.0), ("f4".into(), -6.0)];
    assert_eq!(shelf.moves("book.egbk3", "f5"), expected);
    assert_eq!(shelf.book("info book.egbk3")["format"], "egaroucid");
    let replies = shelf.feed("--book book.egbk3 -l 0", "play b c4\ngenmove w\n").success();
    assert!(replies.contains("= e3"), "{replies}");
    shelf.book("merge own book.egbk3");
    assert_eq!(shelf.moves("own", "f5"), expected);
    shelf.run("book merge book.egbk3 own").assert_fails(1, "an Egaroucid book is never written to");
    assert_eq!(shelf.run("--json book info own book.egbk3").json().len(), 2);
}

#[test]
fn an_edax_book_is_read_whatever_its_header_counts() {
    for count in [0, 1, 3, u32::MAX] {
        let bytes = [&edax_file::header(count), &edax_book([1, -2])[42..]].concat();
        let shelf = Shelf::holding("book.dat", bytes);
        assert_eq!((shelf.positions("book.dat"), shelf.moves("book.dat", "f5").len()), (2, 2));
    }
}

#[test]
fn an_export_has_every_move_or_only_the_best_that_leaves_the_book() {
    let shelf = Shelf::new();
    shelf.feed("book add own - -l 4", "f5d6").success();
    let ours = shelf.moves("own", "f5d6");
    for (option, count) in [("--best-only", 1), ("", ours.len())] {
        shelf.run(&format!("book export own --to edax --out book.dat {option}")).success();
        let exported = shelf.moves("book.dat", "f5d6");
        assert_eq!((exported.len(), exported[0].1), (count, ours[0].1.round()));
        for (played, score) in exported {
            assert!(ours.iter().any(|it| it.0 == played && (it.1 - score).abs() <= 0.5));
        }
    }
}

#[test]
fn an_export_replaces_only_an_edax_book_that_it_does_not_read() {
    let shelf = Shelf::holding("book.dat", edax_book([1, -2]));
    shelf.book("merge own book.dat");
    shelf.book("new small --size 6");
    let (own, export) =
        (shelf.read("own"), |args| shelf.run(&format!("book export --to edax {args}")));
    export("book.dat --out own").assert_fails(2, "is not an Edax book");
    export("own --out ./own --force").assert_fails(2, "is an input");
    export("book.dat --out book.dat").assert_fails(2, "is an input");
    export("small --out book.dat").assert_fails(1, "only books for 8x8");
    assert_eq!((shelf.read("own"), shelf.read("book.dat")), (own, edax_book([1, -2])));
    export("own --out small --force").success();
    assert_eq!(shelf.moves("small", "f5"), shelf.moves("book.dat", "f5"));
}

#[test]
fn an_index_replaces_no_other_file() {
    let shelf = Shelf::holding("book.dat", edax_book([1, -2]));
    shelf.write("book.dat.outflank-index", "my notes");
    assert_eq!(shelf.positions("book.dat"), 2);
    assert_eq!(shelf.read("book.dat.outflank-index"), b"my notes");
}
