//! The compact form of a book, which is read in place in memory. `docs/books.md` has the layout.
//!
//! It holds neither boards nor squares. A position is found by a hash, and its scores are in the order
//! of its legal moves. So the book can be listed only by walking it from the start.

use std::borrow::Cow;
use std::collections::HashSet;
use std::io;
use std::path::Path;

use super::entry::{Continuation, Entry, canonical};
use super::error::Fault;
use super::value::Value;
use super::{Book, BookError, Tree};
use crate::board::{Board, Position, Rules};
use crate::eval::{DISC, Score};
use crate::game::MAX_LEVEL;
use crate::store::FileHeader;

pub(super) const HEADER: FileHeader =
    FileHeader { name: "packed book", magic: *b"Outflank packed\n", version: 1 };

/// The top bits of a hash pick a bucket, and the next bytes tell its entries apart. Two of a
/// million positions are alike in both once in 9,000 books.
const BUCKET_BITS: u32 = 12;
const BUCKETS: usize = 1 << BUCKET_BITS;
const KEY_BYTES: usize = 5;

/// What a move loses is kept in steps of this size, so that up to 15 discs take one byte.
const STEP: i32 = DISC / 8;

/// The bit that marks an exact entry's level, and the first of a number's two bytes.
const HIGH_BIT: u8 = 0x80;

type Key = [u8; KEY_BYTES];

/// It is part of the format, unlike the search's hash.
fn hash(board: Board) -> (usize, Key) {
    let mix = |mut bits: u64| {
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    };
    let hash = mix(mix(board.player) ^ board.opponent);
    let [key @ .., _, _, _] = (hash << BUCKET_BITS).to_be_bytes();
    ((hash >> (u64::BITS - BUCKET_BITS)) as usize, key)
}

/// Visits the [`canonical`] positions that the start leads to without leaving the book.
fn walk<E>(mut is_in_book: impl FnMut(Position) -> Result<bool, E>) -> Result<(), E> {
    let (mut pending, mut seen) = (vec![Position::start(Rules::STANDARD)], HashSet::new());
    while let Some(position) = pending.pop().as_ref().map(canonical) {
        if seen.insert(position.board()) && is_in_book(position)? {
            pending.extend(position.legal_moves().filter_map(|played| position.play(played).ok()));
        }
    }
    Ok(())
}

pub(super) struct PackedBook {
    pub(super) positions: u64,
    pub(super) level: u8,
    file: Cow<'static, [u8]>,
    /// Where the offsets of the buckets begin. The entries follow them.
    offsets: usize,
}

impl PackedBook {
    /// Checks the file's sum, and unpacks nothing.
    pub(super) fn open(file: Cow<'static, [u8]>) -> Result<Self, Fault> {
        let mut fields = HEADER.open(&file)?;
        let ([positions, length], level) = (fields.next::<[u32; 2]>()?, fields.next::<u8>()?);
        let rest = fields.bytes(4 * (BUCKETS + 1))?.len() + fields.bytes(length as usize)?.len();
        if !fields.is_empty() || level > MAX_LEVEL {
            return Err(Fault::Damaged("header"));
        }
        Ok(Self { positions: positions.into(), level, offsets: file.len() - rest, file })
    }

    pub(super) fn entry(&self, position: &Position) -> Result<Option<Entry>, Fault> {
        let least = canonical(position);
        let (bucket, wanted) = hash(least.board());
        let damaged = || Fault::Damaged("list of positions");
        let (offsets, entries) = self.file[self.offsets..].split_at(4 * (BUCKETS + 1));
        let [start, end]: [u32; 2] = bytemuck::pod_read_unaligned(&offsets[4 * bucket..][..8]);
        let mut rest = entries.get(start as usize..end as usize).ok_or_else(damaged)?;
        while let Some((&[key @ .., length], after)) = rest.split_first_chunk::<{ KEY_BYTES + 1 }>()
        {
            let body;
            (body, rest) = after.split_at_checked(length.into()).ok_or_else(damaged)?;
            if key == wanted {
                return Ok(decode(body, &least)
                    .ok_or_else(damaged)?
                    .turned(least.board(), position));
            }
        }
        Ok(None)
    }

    pub(super) fn for_each(&self, mut visit: impl FnMut(Position, Entry)) -> Result<(), Fault> {
        walk(|position| Ok(self.entry(&position)?.map(|entry| visit(position, entry)).is_some()))
    }
}

impl std::fmt::Debug for PackedBook {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "PackedBook({} positions)", self.positions)
    }
}

fn decode(body: &[u8], position: &Position) -> Option<Entry> {
    let units = |low, high| i32::from(i16::from_le_bytes([low, high]));
    let (&[level, low, high], mut rest) = body.split_first_chunk::<3>()?;
    let (level, exact, best) = (level & !HIGH_BIT, level & HIGH_BIT != 0, units(low, high));
    let mut scores = Vec::new();
    for played in position.legal_moves() {
        let code = match *rest.split_off_first()? {
            small @ ..HIGH_BIT => i32::from(small),
            high => i32::from(u16::from_be_bytes([high & !HIGH_BIT, *rest.split_off_first()?])),
        };
        let searched = (code > 0).then(|| Score::from_units(best - (code - 1) * STEP));
        scores.push((played, searched, searched));
    }
    for &[place, low, high] in bytemuck::try_cast_slice::<_, [u8; 3]>(rest).ok()? {
        scores.get_mut(usize::from(place))?.2 = Some(Score::from_units(units(low, high)));
    }
    let moves = scores.into_iter().filter_map(|(played, searched, value)| {
        Some(Continuation { played, searched, value: Value::leaf(value?, exact) })
    });
    let entry = Entry { level, exact, moves: moves.collect() };
    entry.check(position.board(), Rules::STANDARD).filter(|_| level <= MAX_LEVEL).map(|_| entry)
}

fn best_searched(entry: &Entry) -> i32 {
    entry.moves.iter().filter_map(|each| each.searched).max().unwrap_or_default().units()
}

/// A move that is worse than the best stays so.
fn steps(best: i32, score: Score) -> i32 {
    let loss = best - score.units();
    ((loss + STEP / 2) / STEP).max(loss.signum())
}

/// `entry` with only the scores that packing keeps. Its values wait to be backed up.
fn rounded(mut entry: Entry) -> Entry {
    let best = best_searched(&entry);
    for score in entry.moves.iter_mut().filter_map(|each| each.searched.as_mut()) {
        *score = Score::from_units(best - steps(best, *score) * STEP);
    }
    entry
}

fn encode(entry: &Entry, position: &Position) -> Vec<u8> {
    let best = best_searched(entry);
    let mut body = vec![entry.level | if entry.exact { HIGH_BIT } else { 0 }];
    body.extend((best as i16).to_le_bytes());
    let mut values = Vec::new();
    for (played, place) in position.legal_moves().zip(0..) {
        let listed = entry.moves.iter().find(|each| each.played == played);
        let code = listed.and_then(|each| each.searched).map_or(0, |it| 1 + steps(best, it));
        match (code as u16).to_be_bytes() {
            [0, small @ ..HIGH_BIT] => body.push(small),
            [high, low] => body.extend([high | HIGH_BIT, low]),
        }
        if let Some(each) = listed.filter(|each| Some(each.value.plain) != each.searched) {
            values.push(place);
            values.extend((each.value.plain.units() as i16).to_le_bytes());
        }
    }
    [body, values].concat()
}

/// A book for standard 8x8, ready to be written.
pub(crate) struct PackedExport {
    /// Those that the start leads to.
    pub(crate) positions: u64,
    contents: Vec<u8>,
}

impl PackedExport {
    pub(crate) fn new(book: &Book) -> Result<Self, BookError> {
        book.require(Rules::STANDARD)?;
        let mut tree = Tree::new(Rules::STANDARD, book.level);
        book.for_each(|position, entry| tree.insert(&position, rounded(entry)))?;
        tree.back_up();
        let (mut packed, mut level) = (Vec::new(), 0);
        walk::<BookError>(|position| {
            let Some(entry) = tree.get(&position) else { return Ok(false) };
            packed.push((hash(position.board()), encode(entry, &position)));
            level = entry.level.max(level);
            Ok(true)
        })?;
        packed.sort_unstable();
        let (mut offsets, mut entries) = (Vec::new(), Vec::new());
        for ((bucket, key), body) in &packed {
            offsets.resize(bucket + 1, entries.len() as u32);
            entries.extend(key.iter().chain(&[body.len() as u8]).chain(body));
        }
        offsets.resize(BUCKETS + 1, entries.len() as u32);
        let counts = [packed.len() as u32, entries.len() as u32];
        let parts: [&[u8]; 4] =
            [bytemuck::bytes_of(&counts), &[level], bytemuck::cast_slice(&offsets), &entries];
        Ok(Self { positions: packed.len() as u64, contents: parts.concat() })
    }

    pub(crate) fn save(&self, path: &Path) -> io::Result<()> {
        HEADER.save(path, &self.contents)
    }
}
