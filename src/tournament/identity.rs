//! What tells one engine from another that is started by the same command.

use std::fs::File;
use std::io::{self, BufRead, BufReader};

use serde::{Deserialize, Serialize};

use super::{EngineConfig, program_files};
use crate::text::printable;

/// Either part may be unknown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Identity {
    /// What the engine calls itself.
    pub(super) name: Option<String>,
    /// The CRC-32 of its program files.
    pub(super) checksum: Option<String>,
}

impl Identity {
    /// How `other` differs, as far as this one is known.
    pub(super) fn difference(&self, other: &Self) -> Option<String> {
        let differs = |what, ours: &Option<String>, theirs: &Option<String>| {
            let (ours, theirs) = (ours.as_ref()?, theirs.as_deref().unwrap_or("unknown"));
            (ours != theirs).then(|| printable(&format!("{what} is \"{theirs}\", not \"{ours}\"")))
        };
        differs("its own name", &self.name, &other.name)
            .or_else(|| differs("the checksum of its program", &self.checksum, &other.checksum))
    }

    /// The same between two stored ones. Version 1 stored nothing.
    pub(super) fn conflict(&self, other: &Self) -> Option<String> {
        self.difference(other).filter(|_| *other != Self::default())
    }
}

/// `None` for a program that may be run but not read.
pub(super) fn checksum(config: &EngineConfig) -> Option<String> {
    let mut hasher = crc32fast::Hasher::new();
    let mut add = |file: File| -> io::Result<()> {
        let mut reader = BufReader::with_capacity(1 << 16, file);
        while let piece @ [_, ..] = reader.fill_buf()? {
            hasher.update(piece);
            let length = piece.len();
            reader.consume(length);
        }
        Ok(())
    };
    program_files(config).iter().try_for_each(|path| add(File::open(path)?)).ok()?;
    Some(format!("{:08x}", hasher.finalize()))
}
