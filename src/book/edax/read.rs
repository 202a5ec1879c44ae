//! Reads Edax's book a position at a time.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use bytemuck::Zeroable;

use super::{Head, Header, Link, NO_MOVE, VERSION};
use crate::board::{Board, Position, Rules};
use crate::book::entry::{Continuation, Entry, move_of};
use crate::book::error::Fault;
use crate::book::index::{read, read_list};
use crate::book::indexed::IndexedBook;
use crate::eval::Score;
use crate::game::MAX_LEVEL;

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
pub(in crate::book) struct EdaxBook {
    pub(in crate::book) level: u8,
    pub(in crate::book) file: IndexedBook,
}

impl EdaxBook {
    pub(in crate::book) fn open(mut file: File, path: &Path) -> Result<Self, Fault> {
        let header = read_header(&mut file)?;
        let file = IndexedBook::open(file, path, bytemuck::bytes_of(&header), |file, note| {
            scan(file, |stored, offset| note(stored.board(), offset))
        })?;
        Ok(Self { level: { header.level }.clamp(0, MAX_LEVEL.into()) as u8, file })
    }

    pub(in crate::book) fn entry(&self, position: &Position) -> Result<Option<Entry>, Fault> {
        let mut stored = Stored::blank();
        self.file.find(position.board(), |mut file, offset| {
            stored.read(&mut file, offset)?;
            Ok(stored.entry().and_then(|(_, entry)| entry.turned(stored.board(), position)))
        })
    }

    pub(in crate::book) fn for_each(
        &self,
        mut visit: impl FnMut(Position, Entry),
    ) -> Result<(), Fault> {
        self.file.with_book(|file| {
            scan(file, |stored, _| {
                if let Some((position, entry)) = stored.entry() {
                    visit(position, entry);
                }
                Ok(())
            })
        })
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
fn scan(file: &File, mut visit: impl FnMut(&Stored, u64) -> io::Result<()>) -> Result<(), Fault> {
    let (mut source, mut stored) = (BufReader::with_capacity(1 << 20, file), Stored::blank());
    let mut offset = source.seek(SeekFrom::Start(size_of::<Header>() as u64))?;
    while !source.fill_buf()?.is_empty() {
        let length = stored.read(&mut source, offset)?;
        visit(&stored, offset)?;
        offset += length;
    }
    Ok(())
}
