//! Whether the start of a file shows it to be of a kind that games are written in.

use super::brackets::{Bracketed, scan_game, starts_game};
use super::decode::Decoder;
use super::line::is_position_line;
use super::prose::content;
use super::transcript::is_moves;
use super::{RecordError, ggf, parse_line, pgn, sgf, table};
use crate::board::{RuleSet, Rules};

fn text(head: &[u8]) -> String {
    let (mut decoder, mut text) = (Decoder::new(&head[..head.len().min(2)]), String::new());
    [head, &[]].into_iter().for_each(|bytes| decoder.decode(bytes, &mut text));
    text.trim().into()
}

/// Words and comments are someone's notes. The last of several lines may have been cut.
fn is_list_of(head: &[u8], is_item: fn(&str) -> bool) -> bool {
    let text = text(head);
    let is_cut = text.len() > 1000 && !head.ends_with(b"\n");
    let whole = text.rsplit_once('\n').filter(|_| is_cut).map_or(&text[..], |(lines, _)| lines);
    let mut lines = whole.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.all(|line| content(line) == line && is_item(line))
}

pub(crate) fn is_transcripts(head: &[u8]) -> bool {
    !is_obf(head)
        && is_list_of(head, |line| {
            let set_up = line.split_once(';').filter(|_| is_position_line(line));
            let moves = set_up.map_or(line, |(_, moves)| moves);
            moves.is_empty() || (is_moves(moves) && !moves.contains([',', ';', '\t']))
        })
}

pub(crate) fn is_obf(head: &[u8]) -> bool {
    is_list_of(head, |line| {
        let has_no_label = line.starts_with(['X', 'O', '-']) && line.contains(';');
        let game = parse_line(line, None, RuleSet::default());
        has_no_label && game.is_ok_and(|game| game.turns().is_empty())
    })
}

/// Any other table has columns that would be lost.
pub(crate) fn is_csv(head: &[u8]) -> bool {
    text(head).lines().next() == Some(&table::header())
}

pub(crate) fn is_ggf(head: &[u8]) -> bool {
    matches!(first_bracketed(&text(head)), Some(Bracketed::Ggf))
}

pub(crate) fn is_sgf(head: &[u8]) -> bool {
    matches!(first_bracketed(&text(head)), Some(Bracketed::Sgf))
}

/// `None` for a record of another game.
fn first_bracketed(text: &str) -> Option<Bracketed> {
    let text = text.trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == ' ');
    if !text.starts_with("(;") {
        return None;
    }
    let Some((length, kind)) = scan_game(text) else {
        // Only comments make a game so long.
        return (starts_game(text) && text.contains("GM[2]")).then_some(Bracketed::Sgf);
    };
    let parsed = match kind.clone().ok()? {
        Bracketed::Ggf => ggf::parse(&text[..length], RuleSet::default()),
        _ => sgf::parse(&text[..length], Rules::STANDARD),
    };
    kind.ok().filter(|_| !parsed.is_err_and(|bad| matches!(bad.cause, RecordError::Unsupported(_))))
}

/// A game of chess is not.
pub(crate) fn is_pgn(head: &[u8]) -> bool {
    let text = text(head);
    let first_game = &text[..pgn::scan(&text).unwrap_or(text.len())];
    pgn::is_tag(&text)
        && pgn::parse(first_game, Rules::STANDARD)
            .map_or_else(|bad| bad.partial.is_some(), |_| true)
}
