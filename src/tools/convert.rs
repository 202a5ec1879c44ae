//! Rewrites the games of files in another format, one at a time.

use std::io::{self, Write};

use indicatif::ProgressBar;

use crate::jobs::notice;
use crate::record::{Output, ReadError, Reader};

#[derive(Debug, thiserror::Error)]
pub(crate) enum ConvertError {
    #[error(transparent)]
    Read(ReadError),
    #[error(transparent)]
    Write(#[from] io::Error),
}

#[derive(Default)]
pub(crate) struct Tally {
    pub(crate) written: u64,
    /// Games that never have the number of empty squares asked for.
    pub(crate) left_out: u64,
    pub(crate) malformed: u64,
}

/// A malformed record is reported on stderr, and counted.
pub(crate) fn convert(
    readers: impl Iterator<Item = Result<Reader, ReadError>>,
    output: Output,
    out: &mut impl Write,
    bar: &ProgressBar,
) -> Result<Tally, ConvertError> {
    let mut tally = Tally::default();
    let items = readers.flat_map(|opened| {
        let (reader, failure) =
            opened.map_or_else(|cause| (None, Some(Err(cause))), |it| (Some(it), None));
        reader.into_iter().flatten().chain(failure)
    });
    for item in items {
        match item.map(|entry| output.format(&entry.record)) {
            Ok(Some(text)) => {
                if let Some(header) = (tally.written == 0).then(|| output.header()).flatten() {
                    writeln!(out, "{header}")?;
                }
                writeln!(out, "{text}")?;
                tally.written += 1;
            }
            Ok(None) => tally.left_out += 1,
            Err(malformed @ ReadError::Record { .. }) => {
                bar.suspend(|| notice(format_args!("error: {malformed}")));
                tally.malformed += 1;
            }
            Err(cause) => return Err(ConvertError::Read(cause)),
        }
        bar.inc(1);
    }
    out.flush()?;
    Ok(tally)
}
