//! Games and positions in files: every format that Outflank reads or writes.
//!
//! Whatever the format, a game becomes a [`Record`], and a position is a record with no moves.
//! [`Reader`] is the one way in. It hands a binary file to `wthor`. Text passes through `decode`
//! and `window` to `stream`, which finds each record's extent and calls its format's parser: one
//! of the named formats, a `table`, or one of the forms in `typed`.

mod brackets;
mod decode;
mod error;
mod game_folder;
pub(crate) mod ggf;
mod json;
pub(crate) mod kinds;
mod line;
pub(crate) mod match_folder;
mod obf;
mod output;
mod pgn;
mod position;
mod prose;
mod reader;
#[allow(clippy::module_inception)]
mod record;
mod result;
mod sgf;
mod stream;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod time;
mod transcript;
mod typed;
mod variations;
mod window;
mod wthor;

pub(crate) use error::{BadRecord, RecordError};
pub(crate) use game_folder::{GAME_ENDINGS, files_ending_in, left_out_of};
pub(crate) use line::{parse_line, parse_line_record};
pub(crate) use obf::{KnownScore, known_scores};
pub(crate) use output::Output;
pub(crate) use position::parse_position;
pub(crate) use reader::{Entry, ReadError, Reader};
pub(crate) use record::{Ending, Note, PerfectPlay, Player, Record};
pub(crate) use table::{Cell, csv_row};
pub(crate) use text::plain;
pub(crate) use transcript::format_transcript;
pub(crate) use variations::Variations;
pub(crate) use wthor::NAME_ENDINGS;

/// The longest record or line, in bytes of UTF-8.
const MAX_RECORD: usize = 1 << 20;

/// The deepest nesting of brackets: room for a variation at every move and pass of a game.
const MAX_NESTING: usize = 128;

/// One record, good or bad.
type Parsed = Result<Record, BadRecord>;

pub(crate) type Source = Box<dyn std::io::Read + Send>;

fn is_othello(game: &str) -> bool {
    ["othello", "reversi"].iter().any(|name| name.eq_ignore_ascii_case(game))
}
