//! The files that users store: weights, self-play games, books and match folders.

use std::fs;
use std::path::Path;

use crate::board::{Position, Rules, Size};
use crate::book::{Book, EdaxExport, Tree};
use crate::eval::Weights;
use crate::kernel::Cpu;
use crate::record::match_folder::{GAMES, PLAN};
use crate::search::{Plan, Searcher};
use crate::tournament;
use crate::train::{Games, pick_positions};

/// The first byte picks the kind of file, and the rest is its content.
pub fn stored(bytes: &[u8]) {
    let Some((&kind, content)) = bytes.split_first() else { return };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    fs::write(&path, content).unwrap();
    match kind {
        b'w' => use_weights(&path),
        b'p' => {
            fs::write(&path, patched_weights(content)).unwrap();
            use_weights(&path);
        }
        b'g' => {
            let _ = pick_positions(Games { folders: &[path], rules: Rules::STANDARD }, &[20], 9, 0);
        }
        b'b' => use_book(&path),
        b'm' => report(folder.path(), content),
        _ => {}
    }
}

/// Real weights are too large to be an input, so each four bytes of `patches` change one byte of
/// them: at the start, where the sizes and margins are, or at the end, with the last layers.
fn patched_weights(patches: &[u8]) -> Vec<u8> {
    let mut bytes = include_bytes!("../../weights/outflank-6x6.weights").to_vec();
    let length = bytes.len();
    for &[side, high, low, value] in patches.as_chunks().0 {
        let from_end = length - 1 - usize::from(u16::from_be_bytes([high, low]));
        bytes[if side % 2 == 0 { low.into() } else { from_end }] = value;
    }
    let checksum = crc32fast::hash(&bytes[32..]);
    bytes[28..32].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

/// No weights can make a search crash, or a proof wrong.
fn use_weights(path: &Path) {
    let Ok(weights) = Weights::load(path) else { return };
    let mut searcher = Searcher::new(Cpu::best(), weights, 1, 1).unwrap();
    let mut position = Position::start(Rules::standard(Size::Six));
    while position.empties() > 13 && !position.is_over() {
        let best = searcher.run(&position, &Plan::to_depth(4)).best_move();
        position = position.play(best.unwrap()).unwrap();
    }
    let mut plain = Searcher::new(Cpu::best(), Weights::HANDMADE.into(), 1, 1).unwrap();
    let [found, due] = [&mut searcher, &mut plain].map(|each| each.run(&position, &Plan::SOLVE));
    assert_eq!(found.score(), due.score());
}

/// Whatever a book of any kind offers is legal, and can be saved in one of ours.
fn use_book(path: &Path) {
    let Ok(book) = Book::open(path) else { return };
    let mut positions = vec![Position::start(book.rules)];
    let _ = book.for_each(|position, _| positions.push(position));
    for position in positions {
        for each in book.entry(&position).into_iter().flatten().flat_map(|entry| entry.moves) {
            position.play(each.played).unwrap();
        }
    }
    if let Some(Ok(export)) = (book.rules == Rules::STANDARD).then(|| EdaxExport::new(&book)) {
        let exported = path.with_file_name("exported");
        export.write(&mut fs::File::create(&exported).unwrap()).unwrap();
        let again = EdaxExport::new(&Book::open(&exported).unwrap()).unwrap();
        assert_eq!(again.positions(), export.positions());
    }
    let (mut tree, copy) = (Tree::new(book.rules, book.level), path.with_file_name("copy"));
    if tree.merge(&book).is_ok() {
        tree.save(&copy).unwrap();
        let mut again = Tree::new(book.rules, book.level);
        again.merge(&Book::open(&copy).unwrap()).unwrap();
        assert_eq!(again, tree);
    }
}

/// A NUL divides the plan from the games.
fn report(folder: &Path, content: &[u8]) {
    for (name, part) in [PLAN, GAMES].into_iter().zip(content.split(|&byte| byte == 0)) {
        fs::write(folder.join(name), part).unwrap();
    }
    if let Ok(summary) = tournament::merge(&[folder.into()], None, Some(&folder.join("page.html")))
    {
        assert!(
            !summary.to_string().contains(|letter: char| letter.is_control() && letter != '\n')
        );
        serde_json::to_string(&summary).unwrap();
    }
}
