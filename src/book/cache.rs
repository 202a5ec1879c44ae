//! The index of an Edax book, kept in a file of its own and made again when the book changes.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use bytemuck::{Pod, Zeroable};
use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};

use super::error::Fault;
use super::index::{Index, WORD_BYTES, read, read_list};
use crate::board::Board;
use crate::store::Replacement;

const MAGIC: [u8; 16] = *b"Outflank index\n\0";
const VERSION: u32 = 1;
const SUFFIX: &str = ".outflank-index";

/// The words are sorted in parts of about this many, so that memory does not grow with the book.
const WORDS_PER_PART: u64 = if cfg!(test) { 100 } else { 4 << 20 };

/// Each part is an open file, and some systems allow a process only 256.
const MOST_PARTS: u64 = 128;

/// Tells the function that it is given of each entry's board and offset.
type Scan<'a> = &'a dyn Fn(&mut dyn FnMut(Board, u64) -> io::Result<()>) -> Result<(), Fault>;

/// The header of an index, which says what book it is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Stamp {
    magic: [u8; 16],
    version: u32,
    /// Edax's header holds the time of the save.
    header_checksum: u32,
    pub(super) bytes: u64,
    modified: u64,
}

impl Stamp {
    pub(super) fn new(book: &File, header: &[u8]) -> io::Result<Self> {
        let (bytes, modified) = size_and_time(book)?;
        let header_checksum = crc32fast::hash(header);
        Ok(Self { magic: MAGIC, version: VERSION, header_checksum, bytes, modified })
    }
}

fn size_and_time(file: &File) -> io::Result<(u64, u64)> {
    let metadata = file.metadata()?;
    let age = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    Ok((metadata.len(), age.unwrap_or_default().as_nanos() as u64))
}

#[derive(Debug)]
pub(super) struct Cache {
    stamp: Stamp,
    index: Index,
    file: File,
}

impl Cache {
    pub(super) fn open(book: &Path, stamp: Stamp, count: u64, scan: Scan) -> Result<Self, Fault> {
        let index = Index { start: size_of::<Stamp>() as u64, count, span: stamp.bytes };
        let current = |place: &PathBuf| {
            let mut file = place.is_file().then(|| File::open(place).ok())??;
            let is_whole = file.metadata().ok()?.len() == index.start + count * WORD_BYTES;
            (is_whole && read::<Stamp>(&mut file).ok()? == stamp).then_some(Self {
                stamp,
                index,
                file,
            })
        };
        let places = places(book);
        if let Some(cache) = places.iter().find_map(current) {
            return Ok(cache);
        }
        tracing::info!("indexing the {count} positions of {}", book.display());
        for place in &places {
            match store(place, stamp, index, scan).map(|()| current(place)) {
                Ok(Some(cache)) => return Ok(cache),
                Ok(None) => {}
                Err(Fault::Io(cause)) => tracing::info!("no index at {}: {cause}", place.display()),
                Err(fault) => return Err(fault),
            }
        }
        let mut file = tempfile::tempfile()?;
        write(&mut file, &std::env::temp_dir(), stamp, index, scan)?;
        Ok(Self { stamp, index, file })
    }

    pub(super) fn is_of(&self, book: &File) -> io::Result<bool> {
        Ok(size_and_time(book)? == (self.stamp.bytes, self.stamp.modified))
    }

    pub(super) fn find<T>(
        &self,
        board: Board,
        look: impl FnMut(u64) -> Result<Option<T>, Fault>,
    ) -> Result<Option<T>, Fault> {
        self.index.find(&self.file, board, look)
    }
}

/// Beside the book, and then in the user's cache folder.
fn places(book: &Path) -> Vec<PathBuf> {
    let mut beside = book.as_os_str().to_owned();
    beside.push(SUFFIX);
    let cached = || {
        let name = crc32fast::hash(fs::canonicalize(book).ok()?.as_os_str().as_encoded_bytes());
        let folder = choose_native_strategy().ok()?.cache_dir().join("outflank");
        Some(folder.join(format!("{name:08x}{SUFFIX}")))
    };
    [beside.into()].into_iter().chain(cached()).collect()
}

fn store(place: &Path, stamp: Stamp, index: Index, scan: Scan) -> Result<(), Fault> {
    if place.exists() && !place.is_file() {
        return Err(io::Error::other(Fault::Special).into());
    }
    let folder = std::path::absolute(place)?.with_file_name("");
    fs::create_dir_all(&folder)?;
    let mut draft = Replacement::create(place)?;
    write(&mut draft, &folder, stamp, index, scan)?;
    Ok(draft.commit()?)
}

/// Deals the words into nameless files in `folder` by their top bits, and sorts each in turn.
fn write(
    out: &mut impl Write,
    folder: &Path,
    stamp: Stamp,
    index: Index,
    scan: Scan,
) -> Result<(), Fault> {
    let count = index.count.div_ceil(WORDS_PER_PART).clamp(1, MOST_PARTS);
    let part = |_| Ok(BufWriter::with_capacity(1 << 16, tempfile::tempfile_in(folder)?));
    let mut parts = (0..count).map(part).collect::<io::Result<Vec<_>>>()?;
    scan(&mut |board, offset| {
        let word = index.word(board, offset);
        parts[(((word >> 32) * count) >> 32) as usize].write_all(&word.to_le_bytes())
    })?;
    out.write_all(bytemuck::bytes_of(&stamp))?;
    let mut words = Vec::<u64>::new();
    for part in parts {
        let mut file = part.into_inner().map_err(io::Error::from)?;
        let count = file.stream_position()? / WORD_BYTES;
        file.rewind()?;
        read_list(&mut file, count as usize, &mut words)?;
        words.sort_unstable();
        out.write_all(bytemuck::cast_slice(&words))?;
    }
    Ok(())
}
