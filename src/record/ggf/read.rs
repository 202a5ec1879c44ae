//! Reads one GGF game. Only the board and the squares can be wrong: any other field that
//! makes no sense counts as absent.

use super::OWN_PLACE;
use crate::board::{Color, Move, Position, RuleSet, Rules, Size};
use crate::game::{Clock, Game};
use crate::record::result::{GameResult, Score};
use crate::record::text::{number, plain_text};
use crate::record::time::duration;
use crate::record::transcript::not_a_move;
use crate::record::{
    BadRecord, Ending, Note, Player, Record, RecordError, is_othello, parse_position,
};

/// Reads `(;GM[Othello]...;)`. The game gives the size, but GGF cannot express a rule set.
pub(crate) fn parse(text: &str, set: RuleSet) -> Result<Record, BadRecord> {
    let tags = Tags::split(text)?;
    let mut record = Record::from(Game::new(tags.start(set)?));
    record.black = tags.player(["PB", "TB", "RB", "KB"]);
    record.white = tags.player(["PW", "TW", "RW", "KW"]);
    record.event = tags.get("PC").filter(|&place| place != OWN_PLACE).unwrap_or_default().into();
    record.date = tags.get("DT").unwrap_or_default().into();
    record.komi = tags.get("KM").and_then(number);
    let is_more_than_size = |kind: &&str| kind.contains(char::is_alphabetic);
    record.ggf_type = tags.get("TY").filter(is_more_than_size).unwrap_or_default().into();
    let played = tags.0.iter().try_for_each(|&(name, value)| match name {
        "B" | "b" => add_move(&mut record, Color::Black, value),
        "W" | "w" => add_move(&mut record, Color::White, value),
        // Among the moves, a square under any other name is a slip, not a tag to pass over.
        _ if !matches!(name, "C" | "CO")
            && !record.game().turns().is_empty()
            && parse_move(value).is_some_and(|(written, _)| written != Move::Pass) =>
        {
            Err(RecordError::syntax("GGF", "B or W", &format!("{name}[{value}]")))
        }
        _ => Ok(()),
    });
    result(tags.get("RE").unwrap_or_default()).enter(&mut record);
    for (_, comment) in tags.0.iter().filter(|(name, _)| *name == "CO") {
        read_comment(&mut record, comment);
    }
    for words in ["TY", "PC"].map(|name| tags.get(name).unwrap_or_default()) {
        record.look_for_xot(words);
    }
    record.unless(played.err())
}

/// Reads black's margin, with `:r` after a resignation and `:t` after a timeout.
fn result(text: &str) -> GameResult {
    let (margin, mark) = text.split_once(':').unwrap_or((text, ""));
    let ending = match mark.trim() {
        "r" | "R" => Some(Ending::Resignation),
        "t" | "T" => Some(Ending::Timeout),
        _ => None,
    };
    GameResult { score: number(margin).map(Score::Margin), ending }
}

/// Our own comments hold what GGF has no tag for.
fn read_comment(record: &mut Record, comment: &str) {
    match comment.split_once(' ').unwrap_or((comment, "")) {
        ("round", round) => record.round = round.into(),
        ("dealt", moves) => record.deal(moves.parse().unwrap_or_default()),
        ("xot" | "XOT", "") => record.look_for_xot(comment),
        ("forfeit" | "adjudication", "") | ("black" | "white", "won") => {
            GameResult::from_words(comment).enter(record);
        }
        _ => {}
    }
}

/// Reads `square/eval/time`, of which only the square is needed.
fn parse_move(text: &str) -> Option<(Move, Note)> {
    if let Ok(square) = text.parse() {
        return Some((Move::Place(square), Note::default()));
    }
    let mut fields = text.split('/');
    let written = fields.next()?.trim_ascii().parse().ok()?;
    let eval = fields.next().and_then(number);
    Some((written, Note { eval, time: fields.next().and_then(duration) }))
}

fn add_move(record: &mut Record, color: Color, text: &str) -> Result<(), RecordError> {
    let (written, note) = parse_move(&plain_text(text))
        .ok_or_else(|| not_a_move(record.game(), before(text, '/')))?;
    record.replay_as(color, written, note)
}

/// Names and values, in the order written.
struct Tags<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Tags<'a> {
    fn split(text: &'a str) -> Result<Self, RecordError> {
        let expected = |expected, at| RecordError::syntax("GGF", expected, at);
        let (_, mut rest) = text.split_once("(;").ok_or_else(|| expected("(;", text))?;
        let mut tags = Vec::with_capacity(80);
        loop {
            rest = rest.trim_ascii_start();
            if rest.strip_prefix(';').is_some_and(|end| end.trim_start().starts_with(')')) {
                return Ok(Self(tags));
            }
            let (name, after) =
                rest.split_at(rest.bytes().take_while(u8::is_ascii_alphanumeric).count());
            let after = after.strip_prefix('[').ok_or_else(|| expected("a tag or ;)", rest))?;
            let end = after.bytes().position(|byte| byte == b']');
            let end = end.ok_or_else(|| expected("]", rest))?;
            tags.push((name, after[..end].trim_ascii()));
            rest = &after[end + 1..];
        }
    }

    fn get(&self, wanted: &str) -> Option<&'a str> {
        self.0.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|&(_, value)| value)
    }

    fn start(&self, set: RuleSet) -> Result<Position, RecordError> {
        if let Some(game) = self.get("GM").filter(|game| !is_othello(game)) {
            return Err(RecordError::unsupported("GM", game));
        }
        let typed_size = self.get("TY").filter(|kind| !kind.is_empty()).map(size_of_type);
        let size = typed_size.transpose()?.unwrap_or_default();
        let Some(board) = self.get("BO") else {
            return Ok(Position::start(Rules { size, set }));
        };
        let (width, cells) = split_digits(board);
        parse_position(
            cells,
            Some(width.parse().map_err(|_| RecordError::unsupported("BO", width))?),
            set,
        )
    }

    fn player(&self, [name, clock, rating, bid]: [&str; 4]) -> Player {
        // It is `main/increment/extension`. With no time on it, the game is untimed.
        let parts = self.get(clock).or(self.get("TI")).unwrap_or_default().split('/');
        let mut times = parts.map(|part| duration(before(part, ',')));
        let mut next = || times.next().flatten().unwrap_or_default();
        Player {
            name: self.get(name).unwrap_or_default().into(),
            clock: Some(Clock::new(next(), next())).filter(|&clock| clock != Clock::default()),
            extension: next(),
            rating: self.get(rating).and_then(number),
            bid: self.get(bid).and_then(parse_move),
        }
    }
}

/// A type is a size among letters, such as `s8kr20`. An `a` means that fewest discs win.
fn size_of_type(kind: &str) -> Result<Size, RecordError> {
    let (width, _) = split_digits(kind.trim_start_matches(char::is_alphabetic));
    let size = width.parse().ok().filter(|_| !kind.contains(['a', 'A']));
    size.ok_or_else(|| RecordError::unsupported("TY", kind))
}

fn before(text: &str, end: char) -> &str {
    text.split_once(end).map_or(text, |(head, _)| head)
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}
