//! Reads one PGN game. Move numbers say nothing about colours, since passes may be left out.

use super::remarks::{Movetext, note};
use super::scan::split_tag;
use super::{DEALT, MARGIN, PERFECT_EMPTIES, PERFECT_MARGIN, fen};
use crate::board::{Position, Rules};
use crate::game::{Clock, Game};
use crate::record::line::is_position_line;
use crate::record::result::{GameResult, Score, ending_in};
use crate::record::text::{find_unescaped, number, plain, plain_text, unescaped};
use crate::record::time::duration;
use crate::record::transcript::{Moves, Numbering, is_result};
use crate::record::typed::parse_moves;
use crate::record::{BadRecord, PerfectPlay, Player, Record, RecordError};

/// A game with no `FEN` tag starts as `rules` say.
pub(in crate::record) fn parse(text: &str, rules: Rules) -> Result<Record, BadRecord> {
    let (tags, movetext) = Tags::split(text)?;
    if let Some(variant) = tags.get("Variant").filter(|name| name.to_lowercase().contains("anti")) {
        return Err(RecordError::unsupported("Variant", variant).into());
    }
    let mut record = match tags.get("FEN") {
        Some(fen) => opening(fen, rules).map_err(|bad| bad.cause)?,
        None => Game::new(Position::start(rules)).into(),
    };
    let movetext = plain_text(movetext);
    let movetext = Movetext::split(&movetext);
    let played = play(&movetext, &mut record);
    let text_of = |name| tags.get(name).map(unescaped);
    [record.black, record.white] = ["Black", "White"].map(|side| tags.player(side));
    record.event = text_of("Event").or_else(|| text_of("Site")).unwrap_or_default();
    record.round = text_of("Round").filter(|round| round != "-").unwrap_or_default();
    record.date = match (text_of("Date"), text_of("UTCTime")) {
        (Some(day), Some(time)) => format!("{} {time} UTC", day.replace('.', "-")),
        (day, _) => day.unwrap_or_default(),
    };
    record.komi = tags.get("Komi").and_then(number);
    record.perfect_play = tags.perfect_play();
    record.deal(tags.get(DEALT).and_then(|moves| moves.parse().ok()).unwrap_or_default());
    for words in ["Variant", "Event", "Opening"].map(|name| tags.get(name).unwrap_or_default()) {
        record.look_for_xot(words);
    }
    result(&tags, &movetext, &record).enter(&mut record);
    record.unless(played.err().or(movetext.mistake))
}

/// cutegames puts its opening in the `FEN` tag, as in `startpos moves c4 e3`.
fn opening(fen: &str, rules: Rules) -> Result<Record, BadRecord> {
    let at = fen.to_ascii_lowercase().find(" moves").unwrap_or(fen.len());
    let (start, moves) = (fen[..at].trim(), fen.get(at + " moves".len()..).unwrap_or_default());
    let is_a_start = start.eq_ignore_ascii_case("startpos") || start.contains('/');
    let mut record = match is_a_start || is_position_line(start) {
        true => parse_moves(moves, fen::parse(start, rules)?)?,
        false => parse_moves(fen, Position::start(rules))?,
    };
    record.deal(usize::MAX);
    Ok(record)
}

/// Plays the moves, each with the score and the time in the comment after it.
fn play(text: &Movetext, record: &mut Record) -> Result<(), RecordError> {
    let (mut from, mut numbering) = (0, Numbering::Unknown);
    for &(to, comment) in text.comments.iter().chain([&(text.moves.len(), "")]) {
        let mut moves = Moves::new(without_result(&text.moves[from..to]), numbering);
        moves.play(record)?;
        record.annotate(note(comment));
        (from, numbering) = (to, moves.numbering);
    }
    Ok(())
}

fn without_result(moves: &str) -> &str {
    let (before, last) =
        moves.trim_end().rsplit_once([' ', '\t', '\n']).unwrap_or(("", moves.trim()));
    if is_result(last) { before } else { moves }
}

/// The tags decide. The end of the moves may say what they leave out.
fn result(tags: &Tags, text: &Movetext, record: &Record) -> GameResult {
    let tagged = GameResult::from_words(tags.get("Result").unwrap_or_default());
    let closing = text.moves.split_whitespace().next_back().and_then(GameResult::from_figures);
    let margin = tags.get(MARGIN).and_then(number).map(Score::Margin);
    let score = margin.or(tagged.score).or(closing.and_then(|closing| closing.score));
    let is_last = |&&(at, _): &&(usize, &str)| text.moves[at..].split_whitespace().count() <= 1;
    let is_broken_off = score.is_some() && !record.game().position().is_over();
    let remark = text.comments.last().filter(is_last).filter(|_| is_broken_off);
    let words = [tags.get("Termination"), remark.map(|&(_, comment)| comment)];
    GameResult { score, ending: words.into_iter().flatten().find_map(ending_in).or(tagged.ending) }
}

/// Names, and values with their escapes.
struct Tags<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Tags<'a> {
    /// Also returns the text after them.
    fn split(mut text: &'a str) -> Result<(Self, &'a str), RecordError> {
        let mut tags = Vec::new();
        while let Some((name, quoted)) = split_tag(text) {
            let is_curly = !quoted.starts_with('"');
            let value = &quoted[quoted.chars().next().map_or(0, char::len_utf8)..];
            // Sites do not escape the quotes in names, so only a quote before `]` closes one.
            let closes = |at: usize, letter: char| {
                let is_quote = letter == '"' || (is_curly && plain(letter) == '"');
                is_quote && value[at + letter.len_utf8()..].trim_start().starts_with(']')
            };
            let end = find_unescaped(value, |at, letter| letter == '\n' || closes(at, letter))
                .filter(|&end| !value[end..].starts_with('\n'))
                .ok_or_else(|| RecordError::syntax("PGN", "\"] to close the tag", text))?;
            tags.push((name, value[..end].trim()));
            let (_, after) = value[end..].split_once(']').unwrap_or_default();
            text = after.trim_start_matches(|letter| plain(letter) == ' ');
        }
        Ok((Self(tags), text))
    }

    /// A value of nothing but question marks is PGN's way of leaving a tag out.
    fn get(&self, wanted: &str) -> Option<&'a str> {
        let (_, value) = self.0.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted))?;
        Some(*value).filter(|value| !value.chars().all(|letter| matches!(letter, '?' | '.')))
    }

    /// The tags of `side`, which is `Black` or `White`.
    fn player(&self, side: &str) -> Player {
        let own = |suffix: &str| {
            let is_own = |name: &&str| name.strip_prefix(side) == Some(suffix);
            self.get(self.0.iter().map(|&(name, _)| name).find(is_own)?)
        };
        let clock = own("TimeControl").or(self.get("TimeControl")).and_then(|control| {
            let (main, increment) = control.split_once('+').unwrap_or((control, "0"));
            Some(Clock::new(duration(main)?, duration(increment)?))
        });
        Player {
            name: self.get(side).map(unescaped).unwrap_or_default(),
            clock: clock.filter(|&clock| clock != Clock::default()),
            rating: own("Elo").or_else(|| own("Rating")).and_then(number),
            ..Player::default()
        }
    }

    fn perfect_play(&self) -> Option<PerfectPlay> {
        let empties = self.get(PERFECT_EMPTIES)?.parse().ok()?;
        Some(PerfectPlay { empties, margin: self.get(PERFECT_MARGIN)?.parse().ok()? })
    }
}
