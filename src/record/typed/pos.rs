//! FFO's `.pos`: the cells, the side to move on the next line, a name, and the discs again as bits.

use std::io;

use super::board::Pasted;
use super::side::side_in;
use crate::game::Game;
use crate::record::position::is_cells;
use crate::record::prose::{content, is_prose};
use crate::record::text::plain_text;
use crate::record::{Parsed, parse_position};

/// The length of the record, and its position. `None` if the first line starts no such record.
pub(super) fn read(text: &mut Pasted) -> io::Result<Option<(usize, Parsed)>> {
    let cells = text.first_line().trim();
    if cells.len() % 2 == 1 || !is_cells(cells) {
        return Ok(None);
    }
    let cells = cells.to_owned();
    let next = text.text_after(text.first_end)?;
    let Some((side, mut end)) = next.and_then(|(line, end)| Some((side_in(content(&line))?, end)))
    else {
        return Ok(None);
    };
    let is_bits =
        |line: &str| line.len() == cells.len() && line.bytes().all(|it| matches!(it, b'0' | b'1'));
    let mut may_be_name = true;
    while let Some((line, next_end)) = text.text_after(end)? {
        let line = plain_text(line.trim());
        let is_name = std::mem::take(&mut may_be_name)
            && is_prose(&line)
            && !line.split([' ', ';', ',', '\t']).any(is_cells)
            && !line.starts_with(['[', '(', '{']);
        if !is_name && !is_bits(&line) {
            break;
        }
        end = next_end;
    }
    let start = parse_position(&format!("{cells} {side}"), None, text.set);
    Ok(Some((end, start.map(|start| Game::new(start).into()).map_err(Into::into))))
}
