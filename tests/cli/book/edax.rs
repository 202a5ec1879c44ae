//! Edax's books, and their index.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use super::*;

const INDEX: &str = "book.dat.outflank-index";

fn best(shelf: &Shelf) -> String {
    shelf.moves("book.dat", "f5").remove(0).0
}

#[test]
fn a_position_is_found_in_each_orientation() {
    let shelf = Shelf::holding("book.dat", edax_book([1, -2]));
    for [first, perpendicular, diagonal] in
        [["f5", "d6", "f6"], ["e6", "f4", "f6"], ["d3", "c5", "c3"], ["c4", "e3", "c3"]]
    {
        let expected = [(perpendicular.into(), 1.0), (diagonal.into(), -2.0)];
        assert_eq!(shelf.moves("book.dat", first), expected);
    }
    assert_eq!(
        shelf.run("book show book.dat").success(),
        "Level 21\nmove   score\nf5     -1.00  continues\n"
    );
    assert!(shelf.run("book show book.dat --position f5d6").success().contains("not in the book"));
}

#[test]
fn the_index_is_kept_until_the_book_changes_or_it_is_damaged() {
    let shelf = Shelf::holding("book.dat", edax_book([1, -2]));
    assert_eq!(best(&shelf), "d6");
    let (index, long_ago) =
        (shelf.read(INDEX), SystemTime::UNIX_EPOCH + Duration::from_secs(1 << 30));
    let backdate = |name| {
        File::options().write(true).open(shelf.path(name)).unwrap().set_modified(long_ago).unwrap();
    };
    backdate(INDEX);
    assert_eq!(best(&shelf), "d6");
    assert_eq!(fs::metadata(shelf.path(INDEX)).unwrap().modified().unwrap(), long_ago);

    shelf.write(INDEX, &index[..index.len() - 1]);
    assert_eq!((best(&shelf), shelf.read(INDEX)), ("d6".into(), index));

    // The header and the length stay the same, but the positions change places.
    let other = edax_book([-2, 1]);
    shelf.write("book.dat", [&other[..42], &other[86..], &other[42..86]].concat());
    backdate("book.dat");
    assert_eq!(best(&shelf), "f6");
}

#[cfg(target_os = "linux")]
#[test]
fn an_index_that_cannot_lie_beside_the_book_goes_to_the_cache_or_is_not_kept() {
    let shelf = Shelf::holding("book.dat", edax_book([1, -2]));
    // Unlike permissions, a folder in the way stops every user.
    fs::create_dir(shelf.path(INDEX)).unwrap();
    assert_eq!(best(&shelf), "d6");
    assert_eq!(fs::read_dir(shelf.path(".cache/outflank")).unwrap().count(), 1);
    fs::remove_dir_all(shelf.path(".cache")).unwrap();
    shelf.write(".cache", "");
    assert_eq!(best(&shelf), "d6");
}

#[test]
fn a_book_that_is_cut_off_in_mid_game_gives_way_to_the_search() {
    let shelf = Shelf::holding("book.dat", edax_book([1, -2]));
    let mut engine = shelf.serve("--book book.dat -l 2");
    assert!(engine.ask_until("ugi\ngo", "bestmove").0.concat().contains("certainty book"));
    shelf.write("book.dat", "");
    assert!(engine.ask_until("go", "bestmove").0.concat().contains("certainty estimate"));
}

#[test]
fn a_position_with_an_illegal_move_is_not_used() {
    for bad in [0, 27, 64, 66, 255, F4] {
        let entry = edax_file::position(AFTER_F5, &[(bad, 30)], (F4, -9));
        let shelf = Shelf::holding("book.dat", [edax_file::header(1), entry].concat());
        let replies = shelf.feed("--book book.dat -l 4", "play b f5\ngenmove w\n").success();
        assert!(replies.contains("= d6") || replies.contains("= f6"), "{replies}");
        assert_eq!(shelf.book("info book.dat")["unusable"], 1);
    }
}

#[test]
fn it_is_never_written_to_but_can_be_copied() {
    let shelf = Shelf::holding("book.dat", edax_book([1, -2]));
    shelf.write("game.txt", "f5f4");
    shelf.book("new own");
    for args in ["grow book.dat --time 1", "add book.dat game.txt", "merge book.dat own"] {
        shelf.run(&format!("book {args}")).assert_fails(1, "an Edax book is never written to");
    }
    shelf.run("--book book.dat --log ./book.dat").assert_fails(2, "--log needs a file of its own");
    let replies = shelf.feed("--book book.dat", "nboard 2\nmove f5\nlearn\n").success();
    assert!(replies.contains("learned\nstatus error: cannot write the book"), "{replies}");
    assert_eq!(shelf.read("book.dat"), edax_book([1, -2]));
    assert_eq!(shelf.names(), ["book.dat", INDEX, "game.txt", "own", "own.lock"]);

    assert_eq!(shelf.book("merge copy book.dat")["level"], edax_file::LEVEL);
    assert_eq!(shelf.moves("copy", "f5"), shelf.moves("book.dat", "f5"));
    shelf.book("add copy game.txt -l 2");
    assert_eq!(shelf.moves("copy", "f5").len(), 3);
}
