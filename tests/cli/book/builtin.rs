//! The built-in book: where it is used unasked, its name, and packing.

use std::collections::BTreeSet;

use super::*;
use crate::server::client::moves_of;
use crate::support::{quoted, shared};

/// Short, since a run without the book spends it.
const TIME: &str = "-t 1 --move-time 0.05";

const NBOARD: &str = "nboard 2\nmove f5\ngo\n";
const OWN_BOOK: &str = "ugi\nsetoption name OwnBook value true\n";

/// Whether the answer to `input` came from a book, in NBoard's, UGI's or the console's words.
#[track_caller]
fn is_from_book(args: &str, input: &str) -> bool {
    let replies = Shelf::new().feed(args, input).success();
    assert!(["=== ", "bestmove", " plays "].iter().any(|it| replies.contains(it)), "{replies}");
    replies.contains("certainty book") || replies.lines().any(|it| it.trim().starts_with("book "))
}

#[test]
fn it_is_whole_small_and_level_at_the_start() {
    let (shelf, file) = (Shelf::new(), include_bytes!("../../../books/builtin.book"));
    let summary = shelf.book("info builtin");
    assert_eq!((&summary["format"], &summary["unusable"]), (&"packed".into(), &0.into()));
    assert!(file.len() <= 1_000_000 && summary["positions"].as_u64() >= Some(20_000));
    assert!(summary["score"].as_f64().unwrap().abs() <= 0.5);
    assert_eq!(shelf.moves("builtin", "f5").last().unwrap().0, "f4");
    assert!(shelf.names().is_empty());
}

#[test]
fn it_can_be_unpacked_to_grow_on_but_is_never_written_to() {
    let shelf = Shelf::new();
    shelf.book("merge copy builtin");
    shelf.run("book export copy --to packed --out again").success();
    assert!(shelf.read("again") == include_bytes!("../../../books/builtin.book"));
    for args in ["grow builtin", "new builtin", "merge builtin copy", "grow again"] {
        shelf.run(&format!("book {args}")).assert_fails(1, "a packed book is never written to");
    }
    assert!(
        shelf.feed("--book builtin", "nboard 2\nmove f5\nlearn\n").success().contains("learned")
    );
    assert_eq!(shelf.names(), ["again", "copy", "copy.lock"]);
}

#[test]
fn it_is_used_unasked_only_at_full_strength() {
    assert!(is_from_book(TIME, NBOARD));
    assert!(is_from_book("--move-time 1000", NBOARD));
    let weights = concat!("--weights '", env!("CARGO_MANIFEST_DIR"), "/weights/outflank.weights'");
    for other in ["-l 30", "--skill 19", "--book none", "-nobook", "--rules no-pass", weights] {
        assert!(!is_from_book(&format!("{TIME} {other}"), NBOARD), "{other}");
    }
    assert!(!is_from_book(TIME, "nboard 2\nset depth 4\ngo\n"));
    assert!(!is_from_book(&format!("{TIME} --size 6"), "nboard 2\ngo\n"));
    assert!(is_from_book("--book builtin -l 1 --skill 0", NBOARD));
    assert!(!is_from_book("-l 1 --book builtin -nobook", NBOARD));
}

#[test]
fn ugi_needs_own_book_or_its_name() {
    let announced = Shelf::new().feed("", "ugi\n").success();
    assert!(announced.contains("option name OwnBook type check default false"));
    for (start, rest, expected) in [
        ("ugi\n", "go", false),
        (OWN_BOOK, "go", true),
        (OWN_BOOK, "go p1time 900000 p2time 900000", true),
        (OWN_BOOK, "go depth 4", false),
        (OWN_BOOK, "go nodes 1000", false),
        (OWN_BOOK, "setoption name Level value 4\ngo", false),
        (OWN_BOOK, "setoption name OwnBook value false\ngo", false),
        (OWN_BOOK, "setoption name Book value <empty>\ngo", true),
        (OWN_BOOK, "setoption name Book value none\ngo", false),
        ("ugi\n", "setoption name Book value builtin\ngo depth 4", true),
    ] {
        assert_eq!(is_from_book(TIME, &format!("{start}{rest}\n")), expected, "{start}{rest}");
    }
    assert!(!is_from_book(&format!("{TIME} --book none"), &format!("{OWN_BOOK}go\n")));
}

#[test]
fn the_consoles_own_level_is_no_limit() {
    assert!(is_from_book("-edax", "f5\ngo\n"));
    assert!(is_from_book("-edax -book-usage off", "book on\nf5\ngo\n"));
    assert!(!is_from_book("-edax -level 4", "f5\ngo\n"));
    assert!(!is_from_book("-edax -move-time 0.05 -book-usage off", "f5\ngo\n"));
    assert!(is_from_book("-edax -level 4 -book-file builtin", "f5\ngo\n"));
}

#[test]
fn its_shallow_entries_give_way_to_a_longer_search() {
    // The last of the best line after a mistake, where the book has looked least far.
    let (shelf, mut line) = (Shelf::new(), String::from("f5f4"));
    let has = |line: &str| !shelf.moves("builtin", line).is_empty();
    while let Some(next) =
        Some(line.clone() + &shelf.moves("builtin", &line)[0].0).filter(|it| has(it))
    {
        line = next;
    }
    let moves = Vec::from_iter(moves_of(&line)).join(" ");
    for (time, expected) in [(20, true), (100_000_000, false)] {
        let input = format!("{OWN_BOOK}position startpos moves {moves}\ngo movetime {time}");
        let mut engine = shelf.serve("");
        let (_, first) = engine.ask_until(&input, "info depth");
        assert_eq!(first.contains("certainty book"), expected, "{line}: {first}");
    }
}

#[test]
fn variety_chooses_among_its_moves() {
    let input = format!("play b f5\n{}", "reg_genmove w\n".repeat(40));
    let replies = Shelf::new().feed("--move-time 1000 --seed 1 --variety 20", &input).success();
    assert_eq!(BTreeSet::from_iter(replies.lines().filter(|line| line.len() == 4)).len(), 3);
}

#[test]
fn the_other_tools_search_for_themselves() {
    let solved = Shelf::new().run("solve --json --move-time 0.05 --position f5").json().remove(0);
    assert!(solved["nodes"].as_u64().unwrap() > 0, "{solved}");
}

#[test]
fn packing_refuses_what_it_cannot_hold_and_keeps_other_files() {
    let shelf = Shelf::holding("notes", "not a book, and longer than a header");
    shelf.book("grow six --size 6 --positions 3 -l 2");
    shelf.book("grow late --positions 3 -l 2 --position f5f4e3");
    let pack = |args: &str| shelf.run(&format!("book export --to packed {args}"));
    pack("six --out p").assert_fails(1, "it is for --size 6");
    pack("late --out p").assert_fails(1, "lacks the start position");
    shelf.book("grow late --positions 2");
    pack("late --out notes").assert_fails(2, "is not a packed book");
    pack("late --out p --best-only").assert_fails(2, "goes with --to edax");
    pack("late --out p").assert_fails(0, "left out 3");
    pack("late --out p").success();
    assert_eq!(shelf.positions("p"), 2);
    assert!(shelf.feed("--book p -l 1", NBOARD).success().contains("book "));
}

#[test]
fn analysis_takes_its_opening_values_unless_a_level_is_asked_for() {
    let shelf = Shelf::new();
    let analysed = |args: &str| shelf.run(&format!("analyze --json {args}")).json().remove(0);
    let from_book = |game: &Value| game["moves"][1]["book"] == true;
    let game = analysed("f5f4g3g6g5 --all-moves");
    let (second, known) = (&game["moves"][1], shelf.moves("builtin", "f5"));
    assert!(from_book(&game) && game["left_book"].is_null(), "{game}");
    assert_eq!(second["score"].as_f64(), Some(known[0].1));
    assert!(known.contains(&(second["best"].as_str().unwrap().into(), known[0].1)), "{second}");
    let rows = game["moves"].as_array().unwrap();
    assert!(rows.last().unwrap()["book"].is_null());
    for pair in rows.windows(2) {
        let [score, loss, next] = [&pair[0]["score"], &pair[0]["loss"], &pair[1]["score"]];
        let [score, loss, next] = [score, loss, next].map(|it| it.as_f64().unwrap());
        assert!(loss >= 0.0 && (score - loss + next).abs() < 0.001, "{pair:?}");
    }
    assert!(shelf.run("analyze f5f4").success().contains("  book"));
    assert!(from_book(&analysed("f5f4 -l 2 --book builtin")));
    assert!(from_book(&analysed("f5f4 --move-time 0.01")));
    shelf.book("grow own --positions 3 -l 12");
    for args in ["-l 2", "--move-time 0.01 --book none", "-l 2 --book own"] {
        assert!(!from_book(&analysed(&format!("f5f4 {args}"))), "{args}");
    }
    // Stored values with and without the book are not taken for each other.
    assert!(!from_book(&analysed("f5f4 -l 2 --out results")));
    assert!(from_book(&analysed("f5f4 -l 2 --out results --book builtin")));
}

/// Prints the figures of `docs/benchmarks.md`. `OUTFLANK_BOOK` gives the full path of another book.
#[test]
#[ignore = "reads ../shared"]
fn it_has_the_named_openings_and_plays_nearly_as_deep_analysis_does() {
    let shelf = Shelf::new();
    let book = std::env::var_os("OUTFLANK_BOOK").map_or("builtin".into(), |it| quoted(it.as_ref()));
    let mut losses = Vec::new();
    let values = fs::read_to_string(shared("data/positions/opening-values.obf")).unwrap();
    for (position, scores) in values.lines().filter_map(|line| line.split_once(';')) {
        let Some((chosen, _)) = shelf.moves(&book, position).into_iter().next() else { continue };
        let scores = scores.split(';').filter_map(|each| each.trim().split_once(':'));
        let scores = Vec::from_iter(scores.map(|(at, score)| (at, score.parse::<i32>().unwrap())));
        let (_, own) = scores.iter().find(|(at, _)| at.eq_ignore_ascii_case(&chosen)).unwrap();
        losses.push(scores.iter().map(|(_, score)| score - own).max().unwrap());
    }
    let named = include_str!("../../../docs/explore.md").split('`');
    let named = named.filter(|it| it.starts_with("f5"));
    let (had, lacking): (Vec<_>, Vec<_>) = named.partition(|it| !shelf.moves(&book, it).is_empty());
    let summary = shelf.book(&format!("info {book}"));
    let (positions, start) = (&summary["positions"], summary["score"].as_f64().unwrap());
    let loss = f64::from(losses.iter().sum::<i32>()) / losses.len() as f64;
    println!("{positions} positions, and the start at {start:+.2}");
    println!("{} named openings, lacking {lacking:?}", had.len());
    println!("{} positions of opening-values.obf, losing {loss:.3} discs a move", losses.len());
    assert!(lacking.is_empty() && losses.len() >= 60 && loss <= 0.16);
}
