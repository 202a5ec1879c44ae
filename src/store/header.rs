//! The header of binary files.
//!
//! Sixteen bytes name the kind of file. Then come the format's version (32 bits), the length of the
//! contents (64 bits), their CRC-32, and the contents. Numbers are little-endian.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use bytemuck::Pod;

use super::Replacement;
use crate::kernel::{MappedPages, OutOfMemory};

const _: () = assert!(cfg!(target_endian = "little"), "arrays are stored as they lie in memory");

const HEADER_BYTES: usize = 32;

/// Why a file cannot be used.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Damage {
    #[error("{0}")]
    Unreadable(#[from] io::Error),
    #[error("it is not an Outflank {0} file")]
    Foreign(&'static str),
    #[error("its format is version {found}, and this Outflank reads up to version {known}")]
    Newer { found: u32, known: u32 },
    #[error("it is cut short")]
    Truncated,
    #[error("its checksum does not match: the file is damaged")]
    Checksum,
    #[error("{0}")]
    Content(&'static str),
    #[error("{0}")]
    Memory(#[from] OutOfMemory),
}

/// One kind of file.
pub(crate) struct FileHeader {
    pub(crate) name: &'static str,
    pub(crate) magic: [u8; 16],
    pub(crate) version: u32,
}

impl FileHeader {
    /// Replaces the file only once its new contents are complete.
    pub(crate) fn save(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        let mut file = Replacement::create(path)?;
        file.write_all(&self.header(contents))?;
        file.write_all(contents)?;
        file.commit()
    }

    fn header(&self, contents: &[u8]) -> Vec<u8> {
        let (length, checksum) = (contents.len() as u64, crc32fast::hash(contents));
        [
            &self.magic[..],
            &self.version.to_le_bytes(),
            &length.to_le_bytes(),
            &checksum.to_le_bytes(),
        ]
        .concat()
    }

    /// The whole file, for [`open`](Self::open). A foreign one is refused by its first bytes.
    pub(crate) fn load(&self, path: &Path) -> Result<Vec<u8>, Damage> {
        let (file, mut bytes) = (File::open(path)?, Vec::new());
        (&file).take(HEADER_BYTES as u64).read_to_end(&mut bytes)?;
        let (length, _) = self.read_header(&mut Fields::new(&bytes))?;
        file.take(length.saturating_add(1)).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// The checksum that a file's header gives for its contents.
    pub(crate) fn stated_checksum(&self, bytes: &[u8]) -> Result<u32, Damage> {
        Ok(self.read_header(&mut Fields { rest: bytes, embedded: None })?.1)
    }

    pub(crate) fn open<'a>(&self, bytes: &'a [u8]) -> Result<Fields<'a>, Damage> {
        let mut fields = Fields::new(bytes);
        let (length, checksum) = self.read_header(&mut fields)?;
        if (fields.rest.len() as u64) < length {
            Err(Damage::Truncated)
        } else if fields.checksum() != checksum {
            Err(Damage::Checksum)
        } else {
            Ok(fields)
        }
    }

    fn read_header(&self, fields: &mut Fields) -> Result<(u64, u32), Damage> {
        if !fields.next::<[u8; 16]>().is_ok_and(|magic| magic == self.magic) {
            return Err(Damage::Foreign(self.name));
        }
        match fields.next()? {
            found if found > self.version => Err(Damage::Newer { found, known: self.version }),
            _ => Ok((fields.next()?, fields.next()?)),
        }
    }
}

/// A file that is read from start to end.
pub(crate) struct Fields<'a> {
    rest: &'a [u8],
    embedded: Option<MappedPages<'a>>,
}

impl<'a> Fields<'a> {
    fn new(whole: &'a [u8]) -> Self {
        Self { rest: whole, embedded: MappedPages::within(whole) }
    }

    /// In pieces, so that little of an embedded file is resident at once.
    fn checksum(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        for piece in self.rest.chunks(2 << 20) {
            hasher.update(piece);
            self.embedded.as_ref().inspect(|pages| pages.release());
        }
        hasher.finalize()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    pub(crate) fn bytes(&mut self, count: usize) -> Result<&'a [u8], Damage> {
        self.rest.split_off(..count).ok_or(Damage::Truncated)
    }

    pub(crate) fn next<T: Pod>(&mut self) -> Result<T, Damage> {
        self.bytes(size_of::<T>()).map(bytemuck::pod_read_unaligned)
    }

    pub(crate) fn fill<T: Pod>(&mut self, items: &mut [T]) -> Result<(), Damage> {
        let bytes = self.bytes(size_of_val(items))?;
        bytemuck::cast_slice_mut(items).copy_from_slice(bytes);
        self.embedded.as_ref().inspect(|pages| pages.release());
        Ok(())
    }
}
