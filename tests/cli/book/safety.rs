//! Bad files, kills, full disks and several writers.

use super::*;
use crate::server::client::{Process, wait_until};

#[test]
fn a_bad_file_is_refused_with_the_cause_and_left_alone() {
    let shelf = Shelf::new();
    shelf.book("grow b --positions 5 -l 1");
    let (own, edax) = (shelf.read("b"), edax_book([1, -2]));
    let with =
        |bytes: &[u8], place: usize, byte| [&bytes[..place], &[byte], &bytes[place + 1..]].concat();
    for (bytes, cause) in [
        (Vec::new(), "cut short in its header"),
        (b"f5d6c3\n".to_vec(), "neither an Outflank book nor an Edax book"),
        (own[..own.len() - 1].to_vec(), "cannot hold the 5 positions"),
        (with(&own, 16, 2), "Outflank version 2, and this Outflank reads version 1"),
        (with(&own, 31, 0xff), "its header is damaged"),
        (with(&edax, 8, 5), "Edax version 5"),
        (edax[..edax.len() - 1].to_vec(), "cut short in the position at byte 86"),
    ] {
        shelf.write("bad", &bytes);
        shelf.feed("--book bad", "genmove b\n").assert_fails(1, cause);
        shelf.run("book merge b bad").assert_fails(1, cause);
        shelf.run("book grow bad --positions 1").assert_fails(1, "the book bad");
        assert!(shelf.read("bad") == bytes && shelf.read("b") == own);
    }
    shelf.run("--book missing").assert_fails(1, "cannot read the book missing: there is no such");
    shelf.run("--book .").assert_fails(1, "not a plain file");
    assert_eq!(shelf.names(), ["b", "b.lock", "bad"]);
}

/// Growth with no end, once it has saved more than the book held.
fn growing(shelf: &Shelf) -> Process {
    let before = shelf.positions("b");
    let process = Process::start(&mut shelf.command("book grow b -t 1"));
    wait_until("a save", || shelf.positions("b") > before);
    process
}

#[test]
fn a_kill_during_growth_leaves_a_whole_book_to_carry_on_with() {
    let shelf = Shelf::new();
    shelf.book("new b -l 6");
    for _ in 0..2 {
        drop(growing(&shelf));
        let kept = shelf.positions("b");
        assert_eq!(shelf.book("grow b --positions 7")["positions"], kept + 7);
    }
}

#[cfg(unix)]
#[test]
fn an_interrupt_ends_growth_in_good_order() {
    let shelf = Shelf::new();
    shelf.book("new b -l 6");
    let mut process = growing(&shelf);
    let script = format!("kill -INT {}", process.0.id());
    assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
    process.assert_exits();
}

#[cfg(unix)]
#[test]
fn a_save_that_is_cut_off_leaves_the_previous_book() {
    let shelf = Shelf::new();
    shelf.book("grow b --positions 3 -l 1");
    shelf.book("grow large --positions 200 -l 1");
    let before = shelf.read("b");
    let limited = |args| {
        let script = format!("ulimit -c 0; ulimit -f 4; exec \"$0\" book {args}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, crate::support::BINARY]).current_dir(&shelf.0).output().unwrap()
    };
    // Growth meets the limit as it would a full disk.
    let refused = limited("grow b --positions 200");
    assert!(String::from_utf8_lossy(&refused.stderr).contains("cannot write the book b"));
    assert_eq!(shelf.names(), ["b", "b.lock", "large", "large.lock"]);
    // The system kills a merge in mid-write.
    assert_eq!(limited("merge b large").status.code(), None);
    assert_eq!(shelf.read("b"), before);
    assert_eq!(shelf.book("merge b large")["positions"], 200);
}

#[test]
fn engines_that_learn_at_once_lose_nothing() {
    let shelf = Shelf::new();
    let games = ["f5d6c3d3c4f4f6f3", "f5f6e6f4e3c5c4e7", "f5f4e3f6d3c5d6c4", "f5d6c5f4e3c6d3f6"];
    shelf.write("games.txt", games.join("\n"));
    let expected = shelf.book("add alone games.txt -l 2")["positions"].clone();
    shelf.book("new b -l 2");
    let learners = games.map(|game| {
        let mut engine = shelf.serve("--book b -nboard");
        for played in crate::server::client::moves_of(game) {
            engine.send(format!("move {played}\nlearn"));
        }
        engine
    });
    for engine in learners {
        assert_eq!(engine.close(), ["learned"; 8]);
    }
    assert_eq!(shelf.positions("b"), expected);
}
