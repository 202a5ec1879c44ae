//! Games and positions as text: every format that Outflank reads or writes.
//!
//! Whatever the format, a game becomes a [`Record`], and a position is a record with no moves.

mod error;
pub(crate) mod ggf;
mod line;
mod position;
mod reader;
mod sheet;
mod text;
mod transcript;

pub(crate) use error::RecordError;
pub(crate) use line::parse_line;
pub(crate) use position::parse_position;
pub(crate) use reader::{Entry, ReadError, Reader};
pub(crate) use sheet::{Note, Player, Record};
pub(crate) use text::{plain, printable};
pub(crate) use transcript::parse_transcript;
