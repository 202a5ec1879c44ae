//! Outflank's own file: a header, the entries, and their index.
//!
//! Values are stored backed up and each entry has a checksum, so one position can be read, and
//! trusted, without the rest.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice};

use super::entry::{Continuation, Entry, code_of, move_of};
use super::error::Fault;
use super::index::{Index, WORD_BYTES, read, read_list};
use super::value::Value;
use crate::board::{Board, Position, RuleSet, Rules, Size, Symmetry};
use crate::eval::{DISC, Score};
use crate::game::MAX_LEVEL;

pub(super) const MAGIC: [u8; 16] = *b"Outflank book\n\0\0";
pub(super) const VERSION: u32 = 1;

const _: () = assert!(DISC == 64, "scores are stored in 64ths of a disc");

const NOT_SEARCHED: i16 = i16::MIN;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Header {
    magic: [u8; 16],
    version: u32,
    width: u8,
    edge_capture: u8,
    no_pass: u8,
    level: u8,
    count: u64,
    index_start: u64,
    index_checksum: u32,
    /// Of all that comes before it.
    checksum: u32,
}

const HEADER_BYTES: usize = size_of::<Header>();

impl Header {
    fn due_checksum(&self) -> u32 {
        crc32fast::hash(&bytes_of(self)[..HEADER_BYTES - size_of::<u32>()])
    }
}

/// It is followed by its moves, and then by a checksum of both.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Head {
    player: u64,
    opponent: u64,
    level: u8,
    exact: u8,
    moves: u8,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct StoredMove {
    code: u8,
    searched: i16,
    value: [i16; 3],
}

impl StoredMove {
    fn new(&Continuation { played, searched, value }: &Continuation) -> Self {
        let units = |score: Score| score.units() as i16;
        Self {
            code: code_of(played),
            searched: searched.map_or(NOT_SEARCHED, units),
            value: [value.plain, value.draws_won, value.draws_lost].map(units),
        }
    }

    fn continuation(self) -> Option<Continuation> {
        let score = |units: i16| Score::from_units(units.into());
        let [plain, draws_won, draws_lost] = { self.value }.map(score);
        Some(Continuation {
            played: move_of(self.code)?,
            searched: (self.searched != NOT_SEARCHED).then(|| score(self.searched)),
            value: Value { plain, draws_won, draws_lost },
        })
    }
}

fn checksum(head: &Head, moves: &[StoredMove]) -> u32 {
    crc32fast::hash(&[bytes_of(head), cast_slice(moves)].concat())
}

/// An open file whose header and length have been checked.
pub(super) struct OwnBook {
    pub(super) rules: Rules,
    pub(super) level: u8,
    pub(super) index: Index,
    index_checksum: u32,
    file: File,
}

impl OwnBook {
    pub(super) fn open(mut file: File) -> Result<Self, Fault> {
        let cut = |cause| Fault::or_at_end(cause, Fault::ShortHeader);
        // A later version may have another header.
        file.seek(SeekFrom::Start(MAGIC.len() as u64))?;
        match read(&mut file).map_err(cut)? {
            VERSION => file.rewind()?,
            found => return Err(Fault::Version { format: "Outflank", found, known: VERSION }),
        }
        let header: Header = read(&mut file).map_err(cut)?;
        let Header { level, count, index_start: start, index_checksum, .. } = header;
        let is_sound = header.checksum == header.due_checksum() && level <= MAX_LEVEL;
        let size = Size::from_width(header.width.into()).ok().filter(|_| is_sound);
        let set = RuleSet { edge_capture: header.edge_capture != 0, no_pass: header.no_pass != 0 };
        let rules = Rules { size: size.ok_or(Fault::Damaged("header"))?, set };
        let (bytes, index) = (file.metadata()?.len(), Index { start, count, span: start });
        match bytes.checked_sub(count.saturating_mul(WORD_BYTES).saturating_add(start)) {
            Some(0) => Ok(Self { rules, level, index, index_checksum, file }),
            Some(surplus) => Err(Fault::Surplus(surplus)),
            None => Err(Fault::TooSmall { count, bytes }),
        }
    }

    pub(super) fn entry(&self, position: &Position) -> Result<Option<Entry>, Fault> {
        let mut file = &self.file;
        self.index.find(
            &self.file,
            Symmetry::least_image(position.board(), self.rules.size),
            |offset| {
                let mut offset = file.seek(SeekFrom::Start(offset))?;
                let (stored, entry) = self.read_entry(&mut file, &mut offset)?;
                Ok(entry.turned(stored.board(), position))
            },
        )
    }

    /// Checks every byte of the file on the way.
    pub(super) fn for_each(&self, mut visit: impl FnMut(Position, Entry)) -> Result<(), Fault> {
        let mut source = BufReader::with_capacity(1 << 16, &self.file);
        let mut offset = source.seek(SeekFrom::Start(HEADER_BYTES as u64))?;
        for _ in 0..self.index.count {
            let (position, entry) = self.read_entry(&mut source, &mut offset)?;
            visit(position, entry);
        }
        let mut words = Vec::new();
        source.read_to_end(&mut words)?;
        let is_whole = offset == self.index.start && crc32fast::hash(&words) == self.index_checksum;
        if is_whole { Ok(()) } else { Err(Fault::Damaged("index")) }
    }

    /// Moves `offset` on to the next.
    fn read_entry(
        &self,
        source: &mut impl Read,
        offset: &mut u64,
    ) -> Result<(Position, Entry), Fault> {
        let start = *offset;
        let cut = |cause| Fault::or_at_end(cause, Fault::DamagedEntry(start));
        let (head, mut moves) = (read::<Head>(source).map_err(cut)?, Vec::new());
        read_list(source, head.moves.into(), &mut moves).map_err(cut)?;
        let is_intact = read::<u32>(source).map_err(cut)? == checksum(&head, &moves);
        *offset += (size_of::<Head>() + size_of_val(&moves[..]) + size_of::<u32>()) as u64;
        let decode = || {
            let moves = moves.into_iter().map(StoredMove::continuation).collect::<Option<_>>()?;
            let entry = Entry { level: head.level, exact: head.exact != 0, moves };
            let board = Board { player: head.player, opponent: head.opponent };
            Some((entry.check(board, self.rules)?, entry))
        };
        decode().filter(|_| is_intact).ok_or(Fault::DamagedEntry(start))
    }
}

/// The boards must be the least of their images.
pub(super) fn write<'a>(
    out: &mut impl Write,
    rules: Rules,
    level: u8,
    entries: impl Iterator<Item = (Board, &'a Entry)>,
) -> io::Result<()> {
    let (mut body, mut offsets) = (Vec::new(), Vec::new());
    for (board @ Board { player, opponent }, entry) in entries {
        offsets.push((board, (HEADER_BYTES + body.len()) as u64));
        let moves = Vec::from_iter(entry.moves.iter().map(StoredMove::new));
        let (level, exact) = (entry.level, entry.exact.into());
        let head = Head { player, opponent, level, exact, moves: moves.len() as u8 };
        body.extend(bytes_of(&head));
        body.extend(cast_slice::<_, u8>(&moves));
        body.extend(checksum(&head, &moves).to_le_bytes());
    }
    let (start, count) = ((HEADER_BYTES + body.len()) as u64, offsets.len() as u64);
    let index = Index { start, count, span: start };
    let mut words = Vec::from_iter(offsets.into_iter().map(|(board, at)| index.word(board, at)));
    words.sort_unstable();
    let mut header = Header {
        magic: MAGIC,
        version: VERSION,
        width: rules.size.width() as u8,
        edge_capture: rules.set.edge_capture.into(),
        no_pass: rules.set.no_pass.into(),
        level,
        count,
        index_start: start,
        index_checksum: crc32fast::hash(cast_slice(&words)),
        checksum: 0,
    };
    header.checksum = header.due_checksum();
    [bytes_of(&header), &body, cast_slice(&words)].iter().try_for_each(|part| out.write_all(part))
}
