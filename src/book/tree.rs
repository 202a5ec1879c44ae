//! A book of our own in memory: adding to it, backing values up, and saving it.
//!
//! Only what was searched is ever merged. Values follow from that, so the order in which positions
//! and books arrive makes no difference, and neither does adding one twice.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::Path;

use super::entry::{Continuation, Entry, canonical, with_black_to_move};
use super::error::{BookError, Fault};
use super::lookup::open_own;
use super::value::Value;
use super::{Book, own};
use crate::board::{Board, Move, Position, Rules};
use crate::eval::Score;
use crate::store::{Replacement, lock};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Tree {
    rules: Rules,
    /// The level at which positions are added unless the user says otherwise.
    level: u8,
    /// By the boards of [`canonical`] positions.
    entries: HashMap<Board, Entry>,
}

impl Tree {
    pub(crate) fn new(rules: Rules, level: u8) -> Self {
        Self { rules, level, entries: HashMap::new() }
    }

    pub(crate) fn level(&self) -> u8 {
        self.level
    }

    pub(crate) fn raise_level(&mut self, level: u8) {
        self.level = self.level.max(level);
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    /// Its moves are those of the [`canonical`] position.
    pub(crate) fn get(&self, position: &Position) -> Option<&Entry> {
        self.entries.get(&canonical(position).board())
    }

    /// Of two entries for one position, the more reliable stays. Values wait for `back_up`.
    pub(crate) fn insert(&mut self, position: &Position, entry: Entry) {
        let least = canonical(position);
        if let Some(entry) = entry.turned(position.board(), &least)
            && self.entries.get(&least.board()).is_none_or(|old| entry.outranks(old))
        {
            self.entries.insert(least.board(), entry);
        }
    }

    pub(crate) fn merge(&mut self, book: &Book) -> Result<(), BookError> {
        book.require(self.rules)?;
        self.raise_level(book.level);
        book.for_each(|position, entry| self.insert(&position, entry))
    }

    /// Negamax, from the end of the game towards its start.
    pub(crate) fn back_up(&mut self) {
        let mut positions = Vec::from_iter(self.positions());
        // A pass leads to as many empties, but never to another pass.
        positions.sort_by_cached_key(|position| (position.empties(), position.must_pass()));
        let mut depths = HashMap::with_capacity(positions.len());
        for position in positions {
            let entry = &self.entries[&position.board()];
            let (moves, behind): (_, Vec<_>) = position
                .legal_moves()
                .filter_map(|played| self.continuation(&position, entry, played, &depths))
                .unzip();
            let entry = Entry { moves, ..*entry };
            depths.insert(position.board(), depth(&entry, &behind));
            self.entries.insert(position.board(), entry);
        }
    }

    /// With the depth behind its value. `depths` has those of the later positions.
    fn continuation(
        &self,
        from: &Position,
        entry: &Entry,
        played: Move,
        depths: &HashMap<Board, u8>,
    ) -> Option<(Continuation, u8)> {
        let next = canonical(&from.play(played).ok()?);
        let listed = entry.moves.iter().find(|each| each.played == played);
        let searched = listed.and_then(|each| each.searched);
        let later = self.entries.get(&next.board()).zip(depths.get(&next.board()).copied());
        // A shallower look at the next position must not overrule a deeper one from this.
        let knows_better = |&(later, depth): &(&Entry, u8)| {
            searched.is_none() || later.exact || (!entry.exact && depth >= entry.level)
        };
        let (value, depth) = match later.filter(knows_better) {
            Some((later, depth)) => (-later.value()?, depth.saturating_add(1)),
            None if next.is_over() => {
                (-Value::leaf(Score::from_discs(next.final_score()), true), u8::MAX)
            }
            None => (Value::leaf(searched?, entry.exact), entry.level),
        };
        Some((Continuation { played, searched, value }, depth))
    }

    fn positions(&self) -> impl Iterator<Item = Position> {
        self.entries.keys().map(|&board| with_black_to_move(board, self.rules))
    }

    /// Takes in what the file holds by now, and replaces it with the two together. Writers take
    /// turns, so none loses another's work. A failure leaves the file as it was.
    pub(crate) fn save(&mut self, path: &Path) -> Result<(), BookError> {
        self.replace(path).map_err(|fault| fault.writing(path))
    }

    fn replace(&mut self, path: &Path) -> Result<(), Fault> {
        let rules = self.rules;
        let existing = || match open_own(path, rules) {
            Err(Fault::Missing) => Ok(None),
            Ok(_) if fs::metadata(path)?.permissions().readonly() => Err(Fault::ReadOnly),
            opened => opened.map(Some),
        };
        // No lock file is left beside something that is not ours to write.
        existing()?;
        let _turn = lock(path)?;
        if let Some(book) = existing()? {
            self.raise_level(book.level);
            book.for_each(|position, entry| self.insert(&position, entry))?;
        }
        self.back_up();
        let mut entries = Vec::from_iter(self.entries.iter().map(|(&board, entry)| (board, entry)));
        entries.sort_unstable_by_key(|&(board, _)| board);
        let mut replacement = Replacement::create(path)?;
        own::write(&mut replacement, rules, self.level, entries.into_iter())?;
        Ok(replacement.commit()?)
    }
}

/// How far ahead the value of `entry` looks: as far as the least of its nearly best moves does,
/// given the depth `behind` each.
fn depth(entry: &Entry, behind: &[u8]) -> u8 {
    let floor = entry.value().map(|best| best.plain - Score::from_discs(1));
    let near = entry.moves.iter().zip(behind).filter(|(each, _)| Some(each.value.plain) >= floor);
    let least = near.map(|(_, &depth)| depth).min().unwrap_or_default();
    if entry.exact { u8::MAX } else { least.max(entry.level) }
}

/// Waits for other writers. The book itself cannot be locked, since each save makes a new file.
fn lock(book: &Path) -> std::io::Result<File> {
    let mut name = fs::canonicalize(book).unwrap_or_else(|_| book.into()).into_os_string();
    name.push(".lock");
    lock::open_in_turn(Path::new(&name))
}
