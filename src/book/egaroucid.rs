//! Egaroucid's `.egbk3`: a header, then positions of one length, each with a value of its own.
//!
//! A move's score is that of the position after it. Egaroucid numbers the squares from h8, which
//! turns every board and its move by half a circle, and so changes nothing.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader, Seek, SeekFrom};
use std::path::Path;

use bytemuck::{Pod, Zeroable};

use super::entry::{Continuation, Entry, code_of, with_black_to_move};
use super::error::Fault;
use super::index::read;
use super::indexed::IndexedBook;
use crate::board::{Board, Move, Position, Rules, Size, Symmetry, squares};
use crate::eval::Score;
use crate::game::MAX_LEVEL;

/// "EGAROUCID", backwards.
pub(super) const MAGIC: [u8; 9] = *b"DICUORAGE";
pub(super) const VERSION: u32 = 3;

/// A position whose best listed move is more discs than this below its value lacks its good moves.
const MOST_LOSS: i8 = 8;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Header {
    magic: [u8; 9],
    version: u8,
    count: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Stored {
    player: u64,
    opponent: u64,
    value: i8,
    level: u8,
    lines: u32,
    /// Of the best move that leaves the book.
    leaf_score: i8,
    leaf_code: u8,
    leaf_level: u8,
}

impl Stored {
    fn board(&self) -> Board {
        Board { player: self.player, opponent: self.opponent }
    }

    /// Larger numbers mark a value that was typed in, or whose search is unknown.
    fn level(&self) -> u8 {
        if self.level <= MAX_LEVEL { self.level } else { 0 }
    }

    /// `value_of` looks up the positions after its moves.
    fn entry(&self, value_of: &mut Lookup) -> Result<Option<(Position, Entry)>, Fault> {
        let position = with_black_to_move(self.board(), Rules::STANDARD);
        let mut scores = Vec::new();
        for played in squares(position.moves()).map(Move::Place) {
            let leaf = Some(self.leaf_score)
                .filter(|&it| self.leaf_code == code_of(played) && is_score(it));
            let next = position.play(played).expect("the move is legal");
            scores
                .extend(score_of_reaching(&next, value_of)?.or(leaf).map(|score| (played, score)));
        }
        let has_good_move = scores.iter().any(|&(_, score)| score + MOST_LOSS >= self.value);
        let leaf = |&(played, score): &(Move, i8)| {
            Continuation::leaf(played, Score::from_discs(score.into()), false)
        };
        let entry =
            Entry { level: self.level(), exact: false, moves: scores.iter().map(leaf).collect() };
        Ok(entry
            .check(self.board(), Rules::STANDARD)
            .filter(|_| has_good_move)
            .map(|it| (it, entry)))
    }
}

type Lookup<'a> = dyn FnMut(Board) -> Result<Option<i8>, Fault> + 'a;

fn is_score(value: i8) -> bool {
    value.unsigned_abs() <= 64
}

/// For the side that has just moved. The book has no position in which a side must pass.
fn score_of_reaching(next: &Position, value_of: &mut Lookup) -> Result<Option<i8>, Fault> {
    if next.is_over() {
        return Ok(Some(-next.final_score() as i8));
    }
    let (position, sign) = next.play(Move::Pass).map_or((*next, -1), |passed| (passed, 1));
    Ok(value_of(position.board())?.filter(|&value| is_score(value)).map(|value| sign * value))
}

#[derive(Debug)]
pub(super) struct EgaroucidBook {
    pub(super) file: IndexedBook,
}

impl EgaroucidBook {
    pub(super) fn open(file: File, path: &Path) -> Result<Self, Fault> {
        let header = read_header(&file)?;
        let file = IndexedBook::open(file, path, bytemuck::bytes_of(&header), |file, note| {
            scan(file, |stored, offset| note(stored.board(), offset))
        })?;
        Ok(Self { file })
    }

    /// The file states none, so it is that of the start position.
    pub(super) fn level(&self) -> Result<u8, Fault> {
        Ok(self.stored(Position::start(Rules::STANDARD).board())?.map_or(0, |it| it.level()))
    }

    fn stored(&self, board: Board) -> Result<Option<Stored>, Fault> {
        self.file.find(board, |mut file, _| {
            let stored: Stored = read(&mut file)?;
            Ok((least(stored.board()) == least(board)).then_some(stored))
        })
    }

    pub(super) fn entry(&self, position: &Position) -> Result<Option<Entry>, Fault> {
        let Some(stored) = self.stored(position.board())? else { return Ok(None) };
        let found = stored.entry(&mut |board| Ok(self.stored(board)?.map(|it| it.value)))?;
        Ok(found.and_then(|(_, entry)| entry.turned(stored.board(), position)))
    }

    /// Holds every position's value in memory, since the index would take far longer to ask.
    pub(super) fn for_each(&self, mut visit: impl FnMut(Position, Entry)) -> Result<(), Fault> {
        self.file.with_book(|file| {
            let mut values = HashMap::new();
            scan(file, |stored, _| {
                values.entry(least(stored.board())).or_insert(stored.value);
                Ok(())
            })?;
            scan(file, |stored, _| {
                if let Ok(Some((position, entry))) =
                    stored.entry(&mut |board| Ok(values.get(&least(board)).copied()))
                {
                    visit(position, entry);
                }
                Ok(())
            })
        })
    }
}

fn least(board: Board) -> Board {
    Symmetry::least_image(board, Size::Eight)
}

fn read_header(mut file: &File) -> Result<Header, Fault> {
    file.rewind()?;
    let header: Header =
        read(&mut file).map_err(|cause| Fault::or_at_end(cause, Fault::ShortHeader))?;
    if u32::from(header.version) != VERSION {
        let found = header.version.into();
        return Err(Fault::Version { format: "Egaroucid", found, known: VERSION });
    }
    let (count, bytes) = (u64::from(header.count), file.metadata()?.len());
    match bytes.checked_sub(offset_of(count)) {
        Some(0) => Ok(header),
        Some(surplus) => Err(Fault::Surplus(surplus)),
        None => Err(Fault::TooSmall { count, bytes }),
    }
}

fn offset_of(number: u64) -> u64 {
    size_of::<Header>() as u64 + number * size_of::<Stored>() as u64
}

/// Hands over every position with its offset.
fn scan(file: &File, mut visit: impl FnMut(&Stored, u64) -> io::Result<()>) -> Result<(), Fault> {
    let count = read_header(file)?.count;
    let mut source = BufReader::with_capacity(1 << 20, file);
    source.seek(SeekFrom::Start(offset_of(0)))?;
    (0..count).try_for_each(|number| Ok(visit(&read(&mut source)?, offset_of(number.into()))?))
}
