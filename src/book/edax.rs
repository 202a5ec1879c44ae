//! Edax's `book.dat`: a header, then positions of varying length in no useful order.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use bytemuck::{Pod, Zeroable};

use super::cache::{Cache, Stamp};
use super::entry::{Continuation, Entry, move_of};
use super::error::Fault;
use super::index::{read, read_list};
use crate::board::{Board, Position, Rules, Size, Symmetry};
use crate::eval::Score;
use crate::game::MAX_LEVEL;

/// "EDAX" and "BOOK", each written as a little-endian number.
pub(super) const MAGIC: &[u8] = b"XADEKOOB";
pub(super) const VERSION: u32 = 4;

/// The leaf of a position whose moves are all links.
const NO_MOVE: u8 = 65;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Header {
    magic: [u8; 8],
    version: u8,
    release: u8,
    date: [u8; 8],
    level: i32,
    other_settings: [i32; 4],
    count: u32,
}

/// It is followed by its links, and then by its leaf: the best move that is not a link.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Head {
    player: u64,
    opponent: u64,
    line_counts: [u32; 4],
    score_and_bounds: [i16; 3],
    links: u8,
    level: u8,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Link {
    score: i8,
    code: u8,
}

const HEADER_BYTES: u64 = size_of::<Header>() as u64;
const SHORTEST_ENTRY: u64 = (size_of::<Head>() + size_of::<Link>()) as u64;

/// One position as it lies in the file.
struct Stored {
    head: Head,
    /// With the leaf.
    links: Vec<Link>,
}

impl Stored {
    fn blank() -> Self {
        Self { head: Head::zeroed(), links: Vec::new() }
    }

    /// Returns its length.
    fn read(&mut self, source: &mut impl Read, offset: u64) -> Result<u64, Fault> {
        let cut = |cause| Fault::or_at_end(cause, Fault::ShortEntry(offset));
        self.head = read(source).map_err(cut)?;
        read_list(source, usize::from(self.head.links) + 1, &mut self.links).map_err(cut)?;
        Ok((size_of::<Head>() + size_of_val(&self.links[..])) as u64)
    }

    fn board(&self) -> Board {
        Board { player: self.head.player, opponent: self.head.opponent }
    }

    /// None if any move is illegal: the others may then be far from the best.
    fn entry(&self) -> Option<(Position, Entry)> {
        // A move that has not been valued has a score beyond any result.
        let is_valued = |link: &&Link| link.code != NO_MOVE && link.score.unsigned_abs() <= 64;
        let moves = self.links.iter().filter(is_valued).map(|link| {
            Some(Continuation::leaf(
                move_of(link.code)?,
                Score::from_discs(link.score.into()),
                true,
            ))
        });
        let level = self.head.level.min(MAX_LEVEL);
        let entry = Entry { level, exact: false, moves: moves.collect::<Option<_>>()? };
        Some((entry.check(self.board(), Rules::STANDARD)?, entry))
    }
}

#[derive(Debug)]
pub(super) struct EdaxBook {
    pub(super) level: u8,
    pub(super) count: u64,
    /// Each read moves a file's cursor.
    files: Mutex<(File, Cache)>,
}

impl EdaxBook {
    /// Reads the whole file once if it has no current index.
    pub(super) fn open(mut file: File, path: &Path) -> Result<Self, Fault> {
        let header = read_header(&mut file)?;
        let stamp = Stamp::new(&file, bytemuck::bytes_of(&header))?;
        let (count, bytes) = (u64::from(header.count), stamp.bytes);
        if HEADER_BYTES + count * SHORTEST_ENTRY > bytes {
            return Err(Fault::TooSmall { count, bytes });
        }
        let cache = Cache::open(path, stamp, count, &|note| {
            scan(&file, count, |stored, offset| {
                note(Symmetry::least_image(stored.board(), Size::Eight), offset)
            })
        })?;
        let level = { header.level }.clamp(0, MAX_LEVEL.into()) as u8;
        Ok(Self { level, count, files: Mutex::new((file, cache)) })
    }

    pub(super) fn entry(&self, position: &Position) -> Result<Option<Entry>, Fault> {
        let (file, cache) = &*self.unchanged_files()?;
        let (mut file, mut stored) = (file, Stored::blank());
        cache.find(Symmetry::least_image(position.board(), Size::Eight), |offset| {
            file.seek(SeekFrom::Start(offset))?;
            stored.read(&mut file, offset)?;
            Ok(stored.entry().and_then(|(_, entry)| entry.turned(stored.board(), position)))
        })
    }

    pub(super) fn for_each(&self, mut visit: impl FnMut(Position, Entry)) -> Result<(), Fault> {
        scan(&self.unchanged_files()?.0, self.count, |stored, _| {
            if let Some((position, entry)) = stored.entry() {
                visit(position, entry);
            }
            Ok(())
        })
    }

    fn unchanged_files(&self) -> Result<MutexGuard<'_, (File, Cache)>, Fault> {
        let files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        if files.1.is_of(&files.0)? { Ok(files) } else { Err(Fault::Changed) }
    }
}

fn read_header(file: &mut File) -> Result<Header, Fault> {
    let header: Header = read(file).map_err(|cause| Fault::or_at_end(cause, Fault::ShortHeader))?;
    match header.version.into() {
        VERSION => Ok(header),
        found => Err(Fault::Version { format: "Edax", found, known: VERSION }),
    }
}

/// Hands over every position with its offset.
fn scan(
    file: &File,
    count: u64,
    mut visit: impl FnMut(&Stored, u64) -> io::Result<()>,
) -> Result<(), Fault> {
    let (mut source, mut stored) = (BufReader::with_capacity(1 << 20, file), Stored::blank());
    let mut offset = source.seek(SeekFrom::Start(HEADER_BYTES))?;
    for _ in 0..count {
        let length = stored.read(&mut source, offset)?;
        visit(&stored, offset)?;
        offset += length;
    }
    match file.metadata()?.len().saturating_sub(offset) {
        0 => Ok(()),
        surplus => Err(Fault::Surplus(surplus)),
    }
}
