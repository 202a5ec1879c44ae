//! Reads one GGF game. Only the board and the squares can be wrong: any other field that
//! makes no sense counts as absent.

use std::time::Duration;

use crate::board::{Color, Move, Position, RuleSet, Rules, Size};
use crate::game::{Clock, Game};
use crate::record::error::Excerpt;
use crate::record::transcript::{next_move_number, not_a_move};
use crate::record::{Note, Player, Record, RecordError, parse_position};

/// Reads `(;GM[Othello]...;)`. The game gives the size, but GGF cannot express a rule set.
pub(crate) fn parse(text: &str, set: RuleSet) -> Result<Record, RecordError> {
    let tags = Tags::split(text)?;
    let mut record = Record::from(Game::new(tags.start(set)?));
    record.black = tags.player("PB", "TB");
    record.white = tags.player("PW", "TW");
    record.result = tags.get("RE").and_then(|result| number(before(result, ':')));
    for &(name, value) in &tags.0 {
        match name {
            "B" => add_move(&mut record, Color::Black, value)?,
            "W" => add_move(&mut record, Color::White, value)?,
            _ => {}
        }
    }
    Ok(record)
}

/// Reads `square/eval/time`, of which only the square is needed.
pub(crate) fn parse_move(text: &str) -> Option<(Move, Note)> {
    let mut fields = text.split('/');
    let written = fields.next()?.trim().parse().ok()?;
    let eval = fields.next().and_then(number);
    Some((written, Note { eval, time: fields.next().and_then(duration) }))
}

fn add_move(record: &mut Record, color: Color, text: &str) -> Result<(), RecordError> {
    let (written, note) =
        parse_move(text).ok_or_else(|| not_a_move(record.game(), before(text, '/')))?;
    let position = record.game().position();
    let implied_pass = position.must_pass() && written != Move::Pass;
    let mover = if implied_pass { position.side().other() } else { position.side() };
    if mover != color && !position.is_over() {
        let number = next_move_number(record.game());
        return Err(RecordError::OutOfTurn { number, attempted: written, color });
    }
    Ok(record.replay(written, note)?)
}

/// Names and values, in the order written.
struct Tags<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Tags<'a> {
    fn split(text: &'a str) -> Result<Self, RecordError> {
        let expected = |expected, at| RecordError::Ggf { expected, found: Excerpt::of(at) };
        let (_, mut rest) = text.split_once("(;").ok_or_else(|| expected("(;", text))?;
        let mut tags = Vec::new();
        loop {
            rest = rest.trim_start();
            if rest.starts_with(";)") {
                return Ok(Self(tags));
            }
            let is_name = |name: &str| name.bytes().all(|letter| letter.is_ascii_alphanumeric());
            let (name, after) = rest
                .split_once('[')
                .filter(|&(name, _)| is_name(name))
                .ok_or_else(|| expected("a tag or ;)", rest))?;
            let (value, after) = after.split_once(']').ok_or_else(|| expected("]", rest))?;
            tags.push((name, value.trim()));
            rest = after;
        }
    }

    fn get(&self, wanted: &str) -> Option<&'a str> {
        self.0.iter().find(|&&(name, _)| name == wanted).map(|&(_, value)| value)
    }

    fn start(&self, set: RuleSet) -> Result<Position, RecordError> {
        let is_othello = |game: &str| ["othello", "reversi"].contains(&&*game.to_lowercase());
        if let Some(game) = self.get("GM").filter(|game| !is_othello(game)) {
            return Err(unsupported("GM", game));
        }
        let typed_size = self.get("TY").filter(|kind| !kind.is_empty()).map(size_of_type);
        let size = typed_size.transpose()?.unwrap_or_default();
        let Some(board) = self.get("BO") else {
            return Ok(Position::start(Rules { size, set }));
        };
        let (width, cells) = split_digits(board);
        parse_position(cells, Some(width.parse().map_err(|_| unsupported("BO", width))?), set)
    }

    fn player(&self, name_tag: &str, clock_tag: &str) -> Player {
        Player {
            name: self.get(name_tag).unwrap_or_default().into(),
            clock: self.get(clock_tag).or(self.get("TI")).and_then(clock),
        }
    }
}

/// A type is a size among letters, such as `s8kr20`. An `a` means that fewest discs win.
fn size_of_type(kind: &str) -> Result<Size, RecordError> {
    let (width, _) = split_digits(kind.trim_start_matches(char::is_alphabetic));
    let size = width.parse().ok().filter(|_| !kind.contains(['a', 'A']));
    size.ok_or_else(|| unsupported("TY", kind))
}

fn unsupported(name: &str, value: &str) -> RecordError {
    RecordError::Unsupported(Excerpt::of(&format!("{name}[{value}]")))
}

/// Reads `main/increment/grace`. A clock with no time on it means an untimed game.
fn clock(text: &str) -> Option<Clock> {
    let mut parts = text.split('/').map(|part| duration(before(part, ',')));
    let mut next = || parts.next().flatten().unwrap_or_default();
    Some(Clock::new(next(), next())).filter(|&clock| clock != Clock::default())
}

/// Reads `[[h:]m:]s`.
fn duration(text: &str) -> Option<Duration> {
    let seconds = text.split(':').try_fold(0.0, |sum, part| Some(60.0 * sum + number(part)?))?;
    Duration::try_from_secs_f64(seconds).ok()
}

/// NBoard writes a decimal comma in some locales.
fn number(text: &str) -> Option<f64> {
    text.trim().replace(',', ".").parse().ok().filter(|value: &f64| value.is_finite())
}

fn before(text: &str, end: char) -> &str {
    text.split_once(end).map_or(text, |(head, _)| head)
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}
