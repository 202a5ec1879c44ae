//! Another program's book, with an index that is kept in a file of its own and made again when the
//! book changes.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::UNIX_EPOCH;

use bytemuck::{Pod, Zeroable};
use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};

use super::error::Fault;
use super::index::{Index, WORD_BYTES, read, read_list};
use crate::board::{Board, Size, Symmetry};
use crate::store::Replacement;

const MAGIC: [u8; 16] = *b"Outflank index\n\0";
const VERSION: u32 = 2;
const SUFFIX: &str = ".outflank-index";

/// The words are sorted in parts, one for this much of the book, so that memory does not grow with it.
const BYTES_PER_PART: u64 = if cfg!(test) { 4000 } else { 128 << 20 };

/// Each part is an open file, and some systems allow a process only 256.
const MOST_PARTS: u64 = 128;

/// Tells the function that it is given of each entry's board and offset.
pub(super) type Scan = fn(&File, &mut dyn FnMut(Board, u64) -> io::Result<()>) -> Result<(), Fault>;

/// Says what book an index is of. The number of words follows it, and then the words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
struct IndexHeader {
    magic: [u8; 16],
    version: u32,
    /// Edax's header holds the time of the save.
    header_checksum: u32,
    bytes: u64,
    modified: u64,
}

impl IndexHeader {
    fn index(&self, count: u64) -> Index {
        Index { start: size_of::<Self>() as u64 + WORD_BYTES, count, span: self.bytes }
    }
}

fn size_and_time(file: &File) -> io::Result<(u64, u64)> {
    let metadata = file.metadata()?;
    let age = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    Ok((metadata.len(), age.unwrap_or_default().as_nanos() as u64))
}

#[derive(Debug)]
pub(super) struct IndexedBook {
    header: IndexHeader,
    index: Index,
    /// The book and its index. Each read moves a file's cursor.
    files: Mutex<(File, File)>,
}

impl IndexedBook {
    /// Reads the whole book once if it has no current index. `start` is its own header.
    pub(super) fn open(book: File, path: &Path, start: &[u8], scan: Scan) -> Result<Self, Fault> {
        let (bytes, modified) = size_and_time(&book)?;
        let header_checksum = crc32fast::hash(start);
        let header =
            IndexHeader { magic: MAGIC, version: VERSION, header_checksum, bytes, modified };
        let (index, words) = open_index(&book, path, header, scan)?;
        Ok(Self { header, index, files: Mutex::new((book, words)) })
    }

    pub(super) fn count(&self) -> u64 {
        self.index.count
    }

    /// Lets `look` read at each place where `board` may be, in any orientation, until it finds it.
    pub(super) fn find<T>(
        &self,
        board: Board,
        mut look: impl FnMut(&File, u64) -> Result<Option<T>, Fault>,
    ) -> Result<Option<T>, Fault> {
        self.with_files(|mut book, words| {
            self.index.find(words, Symmetry::least_image(board, Size::Eight), |offset| {
                book.seek(SeekFrom::Start(offset))?;
                look(book, offset)
            })
        })
    }

    pub(super) fn with_book<T>(
        &self,
        read: impl FnOnce(&File) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.with_files(|book, _| read(book))
    }

    fn with_files<T>(
        &self,
        read: impl FnOnce(&File, &File) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let (book, words) = &*self.files.lock().unwrap_or_else(PoisonError::into_inner);
        let is_unchanged = size_and_time(book)? == (self.header.bytes, self.header.modified);
        if is_unchanged { read(book, words) } else { Err(Fault::Changed) }
    }
}

fn open_index(
    book: &File,
    path: &Path,
    header: IndexHeader,
    scan: Scan,
) -> Result<(Index, File), Fault> {
    let current = |place: &PathBuf| {
        let mut file = place.is_file().then(|| File::open(place).ok())??;
        let (found, index) =
            (read::<IndexHeader>(&mut file).ok()?, header.index(read(&mut file).ok()?));
        let length = index.count.checked_mul(WORD_BYTES)?.checked_add(index.start)?;
        (found == header && file.metadata().ok()?.len() == length).then_some((index, file))
    };
    let places = places(path);
    if let Some(found) = places.iter().find_map(current) {
        return Ok(found);
    }
    tracing::info!("indexing {}", path.display());
    for place in &places {
        match store(place, book, header, scan).map(|()| current(place)) {
            Ok(Some(found)) => return Ok(found),
            Ok(None) => {}
            Err(Fault::Io(cause)) => tracing::info!("no index at {}: {cause}", place.display()),
            Err(fault) => return Err(fault),
        }
    }
    let mut file = tempfile::tempfile()?;
    Ok((write(&mut file, &std::env::temp_dir(), book, header, scan)?, file))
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

fn store(place: &Path, book: &File, header: IndexHeader, scan: Scan) -> Result<(), Fault> {
    if place.exists() && !is_an_index(place)? {
        return Err(io::Error::other("something else has its name").into());
    }
    let folder = std::path::absolute(place)?.with_file_name("");
    fs::create_dir_all(&folder)?;
    let mut replacement = Replacement::create(place)?;
    write(&mut replacement, &folder, book, header, scan)?;
    Ok(replacement.commit()?)
}

/// Even one that is cut short.
fn is_an_index(place: &Path) -> io::Result<bool> {
    let mut start = Vec::new();
    if place.is_file() {
        File::open(place)?.take(MAGIC.len() as u64).read_to_end(&mut start)?;
    }
    Ok(place.is_file() && MAGIC.starts_with(&start))
}

/// Deals the words into nameless files in `folder` by their top bits, and sorts each in turn.
fn write(
    out: &mut impl Write,
    folder: &Path,
    book: &File,
    header: IndexHeader,
    scan: Scan,
) -> Result<Index, Fault> {
    let count = header.bytes.div_ceil(BYTES_PER_PART).clamp(1, MOST_PARTS);
    let part = |_| Ok(BufWriter::with_capacity(1 << 16, tempfile::tempfile_in(folder)?));
    let mut parts = (0..count).map(part).collect::<io::Result<Vec<_>>>()?;
    let mut index = header.index(0);
    scan(book, &mut |board, offset| {
        let word = index.word(Symmetry::least_image(board, Size::Eight), offset);
        index.count += 1;
        parts[(((word >> 32) * count) >> 32) as usize].write_all(&word.to_le_bytes())
    })?;
    out.write_all(bytemuck::bytes_of(&header))?;
    out.write_all(&index.count.to_le_bytes())?;
    let mut words = Vec::<u64>::new();
    for part in parts {
        let mut file = part.into_inner().map_err(io::Error::from)?;
        let count = file.stream_position()? / WORD_BYTES;
        file.rewind()?;
        read_list(&mut file, count as usize, &mut words)?;
        words.sort_unstable();
        out.write_all(bytemuck::cast_slice(&words))?;
    }
    Ok(index)
}
