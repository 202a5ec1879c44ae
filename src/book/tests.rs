//! Negamax against plain recursion, files against memory, and damage.

#[path = "../../tests/cli/book/edax_file.rs"]
mod edax_file;

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use rand::Rng;
use rand_chacha::ChaCha8Rng;
use tempfile::TempDir;

use super::entry::{code_of, with_black_to_move};
use super::*;
use crate::board::testing::{every_game, random_move, random_position, seeded};
use crate::board::{Move, Position, Rules, Size, Symmetry, squares};
use crate::eval::Score;

fn legal(position: &Position) -> Vec<Move> {
    let pass = position.must_pass().then_some(Move::Pass);
    squares(position.moves()).map(Move::Place).chain(pass).collect()
}

fn images(position: &Position) -> [Position; 8] {
    let rules = position.rules();
    Symmetry::ALL.map(|each| with_black_to_move(each.board(position.board(), rules.size), rules))
}

/// The positions of a few random games, with their passes.
fn random_games(rng: &mut ChaCha8Rng, rules: Rules, games: usize) -> Vec<Position> {
    let mut positions = Vec::new();
    for _ in 0..games {
        let mut position = Position::start(rules);
        while !position.is_over() {
            positions.push(position);
            position = position.play(random_move(rng, &position)).unwrap();
        }
    }
    positions
}

/// As in a search, moves that are alike by symmetry score alike.
fn random_entry(rng: &mut ChaCha8Rng, position: &Position, level: u8) -> Entry {
    let salt: u64 = rng.random();
    let scored = |played| {
        let hash = canonical(&position.play(played).unwrap()).board().hash_code() ^ salt;
        (played, Score::from_units((hash >> 56) as i32 - 128))
    };
    Entry::new(level, false, legal(position).into_iter().map(scored))
}

fn random_tree(rng: &mut ChaCha8Rng, positions: &[Position], levels: &[u8]) -> Tree {
    let mut tree = Tree::new(positions[0].rules(), levels[0]);
    for position in positions {
        let level = levels[rng.random_range(..levels.len())];
        tree.insert(position, random_entry(rng, position, level));
    }
    tree
}

/// The positions that an entry's moves lead to, which are the same in every orientation.
fn outcomes(position: &Position, entry: &Entry) -> Vec<(crate::board::Board, Score)> {
    let outcome = |each: &Continuation| {
        (canonical(&position.play(each.played).unwrap()).board(), each.value.plain)
    };
    let mut outcomes = Vec::from_iter(entry.moves.iter().map(outcome));
    outcomes.sort();
    outcomes
}

fn scratch() -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("book");
    (folder, path)
}

fn read_whole(path: &Path, bytes: &[u8]) -> Result<(), String> {
    fs::write(path, bytes).unwrap();
    Book::open(path).and_then(|book| book.for_each(|_, _| ())).map_err(|error| error.to_string())
}

#[test]
fn backing_up_agrees_with_plain_negamax() {
    fn negamax(tree: &Tree, position: &Position) -> Option<Score> {
        if position.is_over() {
            return Some(Score::from_discs(position.final_score()));
        }
        let score = |each: &Continuation| {
            let next = canonical(position).play(each.played).unwrap();
            negamax(tree, &next).map_or(each.searched.unwrap(), |score| -score)
        };
        tree.get(position)?.moves.iter().map(score).max()
    }
    let mut rng = seeded(1);
    for rules in every_game() {
        let positions = random_games(&mut rng, rules, 6);
        let mut tree = random_tree(&mut rng, &positions, &[3]);
        tree.back_up();
        for position in &positions {
            let backed_up = tree.get(position).and_then(Entry::value).map(|value| value.plain);
            assert_eq!(backed_up, negamax(&tree, position), "{position}");
        }
    }
}

#[test]
fn a_file_answers_as_its_tree_does_in_every_orientation() {
    let mut rng = seeded(2);
    for rules in every_game() {
        let ((_folder, path), positions) = (scratch(), random_games(&mut rng, rules, 3));
        let mut tree = random_tree(&mut rng, &positions, &[3, 4]);
        tree.save(&path).unwrap();
        let book = Book::open(&path).unwrap();
        for position in positions.iter().chain(&random_games(&mut rng, rules, 1)) {
            let expected = tree.get(position).map(|entry| outcomes(&canonical(position), entry));
            for image in images(position) {
                let found = book.entry(&image).unwrap().map(|entry| outcomes(&image, &entry));
                assert_eq!(found, expected, "{image}");
            }
        }
        for other in every_game().filter(|&other| other != rules) {
            assert_eq!(book.entry(&Position::start(other)).unwrap(), None);
        }
        let mut loaded = Tree::new(rules, 0);
        loaded.merge(&book).unwrap();
        assert_eq!(loaded, tree);
    }
}

#[test]
fn saves_give_the_same_file_in_any_order_and_however_often() {
    let mut rng = seeded(3);
    for size in Size::ALL {
        let trees = [[2, 3], [3, 4], [4, 2]].map(|levels| {
            let positions = random_games(&mut rng, Rules { size, ..Rules::STANDARD }, 8);
            random_tree(&mut rng, &positions, &levels)
        });
        let saved = |order: &[usize]| {
            let (_folder, path) = scratch();
            order.iter().for_each(|&each| trees[each].clone().save(&path).unwrap());
            fs::read(path).unwrap()
        };
        assert!(
            saved(&[0, 1, 2]) == saved(&[2, 1, 0]) && saved(&[1, 2, 0, 1]) == saved(&[0, 2, 1])
        );
        assert!(saved(&[0, 1, 2]) != saved(&[0, 1]));
    }
}

#[test]
fn only_as_deep_a_search_or_a_proof_overrules_a_score() {
    let position = random_position(&mut seeded(4), Rules::STANDARD, 40);
    let played = legal(&position)[0];
    let next = position.play(played).unwrap();
    let value = |(level, exact), (next_level, next_exact)| {
        let mut tree = Tree::new(Rules::STANDARD, 0);
        let only = |played, discs| [(played, Score::from_discs(discs))].into_iter();
        tree.insert(&position, Entry::new(level, exact, only(played, 4)));
        tree.insert(&next, Entry::new(next_level, next_exact, only(legal(&next)[0], 0)));
        tree.back_up();
        let value = tree.get(&position).unwrap().value().unwrap();
        [value.draws_lost, value.plain, value.draws_won].map(Score::rounded)
    };
    assert_eq!(value((8, false), (8, false)), [0, 0, 0]);
    assert_eq!(value((8, false), (7, false)), [4, 4, 4]);
    assert_eq!(value((8, true), (9, false)), [4, 4, 4]);
    assert_eq!(value((8, false), (7, true)), [-1, 0, 1]);
}

#[test]
fn shallower_searches_overrule_a_score_once_their_line_is_as_deep() {
    let (mut position, mut tree) =
        (random_position(&mut seeded(4), Rules::STANDARD, 40), Tree::new(Rules::STANDARD, 0));
    let (root, mut values) = (position, Vec::new());
    for (level, discs) in [(8, 4), (6, 1), (6, 2), (6, 3)] {
        let played = legal(&position)[0];
        let only = [(played, Score::from_discs(discs))].into_iter();
        tree.insert(&position, Entry::new(level, false, only));
        tree.back_up();
        values.push(tree.get(&root).unwrap().value().unwrap().plain.rounded());
        position = position.play(played).unwrap();
    }
    assert_eq!(values, [4, 4, 4, -3]);
}

/// A packed file of `positions`, whose scores span every size of loss, and the tree that it came from.
fn packed_book(rng: &mut ChaCha8Rng, positions: &[Position], path: &Path) -> Tree {
    let mut tree = Tree::new(Rules::STANDARD, 3);
    for position in positions {
        let mut entry = random_entry(rng, position, 3);
        let spread = rng.random_range(1..=32);
        for score in entry.moves.iter_mut().filter_map(|each| each.searched.as_mut()) {
            *score = Score::from_units(score.units() * spread);
        }
        tree.insert(position, entry);
    }
    let plain = path.with_extension("plain");
    tree.save(&plain).unwrap();
    PackedExport::new(&Book::open(&plain).unwrap()).unwrap().save(path).unwrap();
    tree
}

#[test]
fn a_packed_book_answers_as_its_tree_does_to_an_eighth_of_a_disc() {
    let ((_folder, path), mut rng) = (scratch(), seeded(10));
    let positions = random_games(&mut rng, Rules::STANDARD, 30);
    assert!(positions.iter().any(Position::must_pass));
    let tree = packed_book(&mut rng, &positions, &path);
    let (book, mut count) = (Book::open(&path).unwrap(), 0);
    book.for_each(|_, _| count += 1).unwrap();
    assert_eq!((count, book.positions), (tree.len(), tree.len() as u64));
    for position in positions.iter().chain(&random_games(&mut rng, Rules::STANDARD, 5)) {
        let due = tree.get(position).map(|entry| outcomes(&canonical(position), entry));
        for image in images(position) {
            let found = book.entry(&image).unwrap().map(|entry| outcomes(&image, &entry));
            assert_eq!(found.as_ref().map(Vec::len), due.as_ref().map(Vec::len), "{image}");
            for (found, due) in found.iter().flatten().zip(due.iter().flatten()) {
                assert!(found.0 == due.0 && (found.1 - due.1).discs().abs() <= 0.125, "{image}");
            }
        }
    }
}

#[test]
fn damage_to_a_packed_book_is_noticed_and_never_gives_an_illegal_move() {
    let ((_folder, path), mut rng) = (scratch(), seeded(11));
    let positions = &random_games(&mut rng, Rules::STANDARD, 1)[..6];
    packed_book(&mut rng, positions, &path);
    let whole = fs::read(&path).unwrap();
    // Most of the file is the offsets of empty buckets.
    for place in (0..whole.len()).filter(|at| at % 97 == 0 || !(60..whole.len() - 150).contains(at))
    {
        assert!(read_whole(&path, &whole[..place]).is_err(), "{place} bytes");
        let mut changed = whole.clone();
        changed[place] ^= rng.random_range(1..=u8::MAX);
        // The header takes any lower version.
        assert!(read_whole(&path, &changed).is_err() || place == 16, "byte {place}");
        let checksum = crc32fast::hash(&changed[32..]);
        changed[28..32].copy_from_slice(&checksum.to_le_bytes());
        fs::write(&path, changed).unwrap();
        let Ok(book) = Book::open(&path) else { continue };
        for position in positions {
            let moves = book.entry(position).ok().flatten().into_iter().flat_map(|it| it.moves);
            assert!(moves.map(|each| position.play(each.played)).all(|next| next.is_ok()));
        }
    }
}

#[test]
fn every_cut_and_every_changed_byte_of_our_own_file_is_noticed() {
    let ((_folder, path), mut rng) = (scratch(), seeded(5));
    let positions = &random_games(&mut rng, Rules::STANDARD, 1)[..4];
    let mut tree = random_tree(&mut rng, positions, &[3]);
    tree.save(&path).unwrap();
    let whole = fs::read(&path).unwrap();
    for place in 0..whole.len() {
        assert!(read_whole(&path, &whole[..place]).unwrap_err().contains("cut short"));
        let mut changed = whole.clone();
        changed[place] ^= 1 << (place % 8);
        assert!(read_whole(&path, &changed).is_err(), "byte {place}");
        for position in positions.iter().map(canonical) {
            let found = Book::open(&path).and_then(|book| book.entry(&position)).ok().flatten();
            assert!(found.is_none_or(|entry| Some(&entry) == tree.get(&position)));
        }
        assert!(tree.clone().save(&path).is_err() && fs::read(&path).unwrap() == changed);
    }
}

/// Each position has some of its moves, the last of them as its leaf.
fn edax_book(rng: &mut ChaCha8Rng, positions: &[Position]) -> Vec<u8> {
    let mut bytes = edax_file::header(positions.len() as u32);
    for position in positions {
        let link = |played| (code_of(played), rng.random_range(-64..=64));
        let mut links = Vec::from_iter(legal(position).into_iter().map(link));
        links.truncate(rng.random_range(1..5));
        let leaf = links.pop_if(|_| rng.random()).unwrap_or(edax_file::NO_LEAF);
        let board = position.board();
        bytes.extend(edax_file::position([board.player, board.opponent], &links, leaf));
    }
    bytes
}

#[test]
fn the_index_of_an_edax_book_finds_what_reading_it_through_does() {
    let ((_folder, path), mut rng) = (scratch(), seeded(6));
    let mut positions = random_games(&mut rng, Rules::STANDARD, 20);
    positions.sort_by_key(|position| canonical(position).board());
    positions.dedup_by_key(|position| canonical(position));
    assert!(positions.iter().any(Position::must_pass));
    let (present, absent) = positions.split_at(1000);
    fs::write(&path, edax_book(&mut rng, present)).unwrap();
    let (book, mut read) = (Book::open(&path).unwrap(), Vec::new());
    book.for_each(|position, entry| read.push((position, entry))).unwrap();
    assert!(read.iter().map(|(each, _)| each.board()).eq(present.iter().map(Position::board)));
    for (position, entry) in read {
        for image in images(&position) {
            let found = book.entry(&image).unwrap().unwrap();
            assert_eq!(outcomes(&image, &found), outcomes(&position, &entry));
        }
    }
    assert!(absent.iter().all(|position| book.entry(position).unwrap().is_none()));
}

#[test]
fn an_edax_book_cut_in_an_entry_is_refused_and_a_changed_one_offers_only_legal_moves() {
    let ((_folder, path), mut rng) = (scratch(), seeded(7));
    let positions = &random_games(&mut rng, Rules::STANDARD, 1)[10..13];
    let (whole, mut whole_cuts) = (edax_book(&mut rng, positions), 0);
    for place in 0..whole.len() {
        match read_whole(&path, &whole[..place]) {
            Ok(()) => whole_cuts += 1,
            Err(error) => assert!(error.contains("cut short")),
        }
        let mut changed = whole.clone();
        changed[place] = rng.random();
        fs::write(&path, changed).unwrap();
        let Ok(book) = Book::open(&path) else { continue };
        for position in positions {
            let moves = book.entry(position).ok().flatten().into_iter().flat_map(|it| it.moves);
            assert!(moves.map(|each| position.play(each.played)).all(|next| next.is_ok()));
        }
    }
    assert_eq!(whole_cuts, positions.len());
}

#[test]
fn an_egaroucid_book_scores_each_move_by_the_position_after_it() {
    let ((_folder, path), mut rng) = (scratch(), seeded(8));
    let mut positions = random_games(&mut rng, Rules::STANDARD, 20);
    assert!(positions.iter().any(Position::must_pass));
    positions.retain(|position| !position.must_pass());
    // So close together that no position seems to lack its good moves.
    let values = HashMap::<_, i8>::from_iter(
        positions.iter().map(|it| (canonical(it).board(), rng.random_range(-4..=4))),
    );
    let mut bytes = [&b"DICUORAGE\x03"[..], &(values.len() as u32).to_le_bytes()].concat();
    for (board, &value) in BTreeMap::from_iter(&values) {
        let turned = Symmetry::ALL[rng.random_range(0..8)].board(*board, Size::Eight);
        bytes.extend([turned.player, turned.opponent].map(u64::to_le_bytes).as_flattened());
        bytes.extend([value as u8, 21, 0, 0, 0, 0, 0x82, 125, 0xff]);
    }
    fs::write(&path, &bytes).unwrap();
    let (book, mut tree) = (Book::open(&path).unwrap(), Tree::new(Rules::STANDARD, 0));
    tree.merge(&book).unwrap();
    for position in positions.iter().filter(|position| position.empties() > 1) {
        let scored = |played| {
            let next = position.play(played).unwrap();
            let (asked, sign) = next.play(Move::Pass).map_or((next, -1), |passed| (passed, 1));
            let known =
                values.get(&canonical(&asked).board()).map(|&value| sign * i32::from(value));
            let discs = if next.is_over() { -next.final_score() } else { known? };
            Some((canonical(&next).board(), Score::from_discs(discs)))
        };
        let mut expected = Vec::from_iter(legal(position).into_iter().filter_map(scored));
        expected.sort();
        assert_eq!(outcomes(&canonical(position), tree.get(position).unwrap()), expected);
        for image in images(position) {
            assert_eq!(outcomes(&image, &book.entry(&image).unwrap().unwrap()), expected);
        }
    }
    for place in 0..80 {
        assert!(read_whole(&path, &bytes[..place]).unwrap_err().contains("cut short"));
    }
}

#[test]
fn an_export_keeps_every_move_to_the_disc() {
    let ((_folder, path), mut rng) = (scratch(), seeded(9));
    let positions = random_games(&mut rng, Rules::STANDARD, 10);
    random_tree(&mut rng, &positions, &[3, 4]).save(&path).unwrap();
    let book = Book::open(&path).unwrap();
    let mut export = EdaxExport::new(&book).unwrap();
    for missing in export.missing() {
        export.add(missing, legal(&missing.position).pop(), 1);
    }
    let exported = path.with_extension("dat");
    export.write(&mut fs::File::create(&exported).unwrap()).unwrap();
    let copy = Book::open(&exported).unwrap();
    for position in &positions {
        let [found, due] = [&copy, &book].map(|book| {
            let scores = outcomes(position, &book.entry(position).unwrap().unwrap());
            Vec::from_iter(scores.into_iter().map(|(next, score)| (next, score.rounded())))
        });
        assert_eq!(found, due);
    }
}
