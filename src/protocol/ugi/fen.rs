//! Run-length FEN, such as `8/8/8/3ox3/3xo3/8/8/8 x`: row 1 first, and digits for empty squares.

use crate::protocol::{SyntaxError, excerpt};

/// The plain cells and side to move that `fen` stands for. Without a `/` it is plain already.
pub(crate) fn expand_fen(fen: &str) -> Result<String, SyntaxError> {
    let mut fields = fen.split_whitespace();
    let Some(rows) = fields.next().filter(|rows| rows.contains('/')) else { return Ok(fen.into()) };
    let width = rows.split('/').count();
    let expand = |row: &str| {
        let run = |letter: char| letter.to_digit(10).map_or((letter, 1), |run| ('-', run as usize));
        let cells = row.chars().map(run).flat_map(|(cell, run)| std::iter::repeat_n(cell, run));
        if cells.clone().count() == width {
            return Ok(cells.collect::<String>());
        }
        let expected = "as many cells as there are rows";
        Err(SyntaxError::Unexpected { expected, found: excerpt(row) })
    };
    // Move counters may follow the side.
    let side = fields.next().ok_or(SyntaxError::Missing("the side to move"))?;
    Ok(rows.split('/').map(expand).collect::<Result<String, _>>()? + side)
}
