//! Reads one message. Its first line names the sender, and only the hub can write that.

use std::time::Duration;

use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_till1};
use nom::character::complete::{char, multispace0, space0, u8, u32};
use nom::combinator::{all_consuming, eof, opt, rest, value};
use nom::multi::{count, many1};
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use super::clock::ServerClock;
use super::match_type::{MatchType, Unplayable};
use super::message::{
    Adjourned, Diagram, GameId, Join, Message, Number, Offer, Outcome, Pairing, Seat, Status,
    Update,
};
use crate::board::{Color, Move, Position, RuleSet, Rules, Size};
use crate::game::Game;
use crate::record::{Note, Record, ggf};

/// How the Othello service's messages start.
pub(super) const SERVICE: &str = "/os: ";

type Parsed<'a, T> = IResult<&'a str, T>;

/// None if it is unknown or torn.
pub(super) fn message(text: &str) -> Option<Message> {
    if let Some(hub) = text.strip_prefix(": ") {
        return Some(match hub.strip_prefix("ERR ") {
            Some(reason) if reason.starts_with("user '/os' not found") => Message::ServiceDown,
            Some(reason) => Message::Refusal(reason.into()),
            None => Message::Other,
        });
    } else if text.is_empty() {
        return Some(Message::Other);
    }
    let mut lines = text.split('\n');
    let first = lines.next();
    let further = lines.filter(|line| !line.is_empty()).map(|line| line.strip_prefix('|'));
    let text = [first].into_iter().chain(further).collect::<Option<Vec<_>>>()?.join("\n");
    match text.split_once(": ")? {
        ("/os", said) => service(said).ok().map(|(_, message)| message),
        ("/td" | ".tourney /td", said) => Some(Message::Director(said.into())),
        (channel, _) if channel.starts_with(['.', '_']) => Some(Message::Other),
        (from, _) if from.starts_with('|') || from.contains(char::is_whitespace) => None,
        (from, said) => Some(Message::Tell { from: from.into(), text: said.into() }),
    }
}

fn service(input: &str) -> Parsed<'_, Message> {
    let text = || preceded(space0, rest).map(String::from);
    let (after, first) = word(input)?;
    match first {
        "+" => whole(alt((
            preceded(keyword("match"), pairing).map(Message::MatchStart),
            offer.map(Message::Offer),
            terminated(name, keyword("stored")).map(Message::OpponentBack),
        )))
        .parse(after),
        "-" => alt((
            whole(preceded(keyword("match"), (pairing, outcome, opt(number))))
                .map(|(pairing, outcome, kept)| Message::MatchEnd(pairing, outcome, kept)),
            number.map(Message::OfferGone),
        ))
        .parse(after),
        "join" => whole(join).map(|join| Message::Join(Box::new(join))).parse(after),
        "update" => whole(header.flat_map(update))
            .map(|update| Message::Update(Box::new(update)))
            .parse(after),
        "end" => game_end(after),
        "timeout" | "fatal-timeout" => {
            (game_id, name).map(|(game, player)| Message::Timeout { game, player }).parse(after)
        }
        "error" => (game_id, text())
            .map(|(game, reason)| Message::MoveRefused { game, reason })
            .parse(after),
        "match" => Ok(("", Message::Running(rows(after, pairing)))),
        "stored" => Ok(("", Message::Adjourned(rows(after, adjourned)))),
        "history" => Ok(("", Message::History(rows(after, number)))),
        "look" => rest.map_opt(games).map(Message::Look).parse(after),
        "ERR" => text().map(Message::Refusal).parse(after),
        // The service's answer to a type that it does not like.
        "illegal" | "missing" | "random" | "no" => Ok(("", Message::Refusal(input.into()))),
        // Requests to undo, abort or agree a score lapse unless we send the same.
        "undo" | "abort" | "score" | "rating_update" | "trust-violation" | "comment" | "watch"
        | "accept" | "decline" | "cancel" => Ok(("", Message::Other)),
        _ => (game_id, word, decimal, word.map_opt(|from| from.strip_suffix(':')), text())
            .map(|(.., from, text)| Message::Tell { from: from.into(), text })
            .parse(input),
    }
}

/// `.2 1720.0 ann 01:00//00:30 8b R 1720.0 bob`, then bob's clock if it differs, and the number of
/// an adjourned match. An offer to anyone has `* *` for bob.
fn offer(input: &str) -> Parsed<'_, Offer> {
    let to = alt((value(None, (keyword("*"), keyword("*"))), preceded(decimal, name).map(Some)));
    (number, decimal, name, clock, kind, word, to, opt(clock), opt(number))
        .map(|(number, _, from, theirs, kind, _, to, ours, resumes)| Offer {
            number,
            from,
            to,
            kind,
            clock: ours.unwrap_or(theirs),
            resumes,
        })
        .parse(input)
}

/// `.0 1720 ann 1720 bob 8b R`.
fn pairing(input: &str) -> Parsed<'_, Pairing> {
    let status = word.map_opt(|letter| match letter {
        "U" => Some(Status::Unrated),
        "R" | "S" => Some(Status::Rated),
        "T" => Some(Status::Tournament),
        _ => None,
    });
    (number, preceded(decimal, name), preceded(decimal, name), kind, status)
        .map(|(number, first, second, kind, status)| Pairing {
            number,
            players: [first, second],
            kind,
            status,
        })
        .parse(input)
}

fn outcome(input: &str) -> Parsed<'_, Outcome> {
    alt((
        value(Outcome::Left, (word, keyword("left"))),
        value(Outcome::Aborted, keyword("aborted")),
        decimal.map(Outcome::Score),
    ))
    .parse(input)
}

/// `.4.0 ( ann vs. bob ) -64.00`. Without a score, the end of the match follows and says more.
fn game_end(input: &str) -> Parsed<'_, Message> {
    let first = delimited(keyword("("), name, (keyword("vs."), word, keyword(")")));
    (game_id, first, opt(decimal))
        .map(|(game, player, score)| {
            score.map_or(Message::Other, |score| Message::GameEnd { game, player, score })
        })
        .parse(input)
}

/// `.0 29 Dec 2026 10:37:58 ann bob 4k-3.75:l`.
fn adjourned(input: &str) -> Parsed<'_, Adjourned> {
    (number, many1(word))
        .map_opt(|(number, words)| {
            let &[first, second, kind] = words.last_chunk()?;
            let kind = kind.split(':').next()?.parse();
            Some(Adjourned { number, players: [first.into(), second.into()], kind })
        })
        .parse(input)
}

/// The lines of a list, after its heading.
fn rows<T>(input: &str, row: fn(&str) -> Parsed<'_, T>) -> Vec<T> {
    input.lines().skip(1).filter_map(|line| Some(row(line).ok()?.1)).collect()
}

/// `2 (;GM[Othello]...;)(;GM[Othello]...;)`. It gives no games if they are whole and of a type that
/// is not played.
fn games(input: &str) -> Option<Vec<Record>> {
    let (input, number) = count_of(input).ok()?;
    let texts = Vec::from_iter(input.trim_end().split_inclusive(";)"));
    let is_whole = number <= 2 && texts.len() == number && input.trim_end().ends_with(";)");
    let game = |text: &&str| ggf::parse(text, RuleSet::default()).ok();
    is_whole.then(|| texts.iter().filter_map(game).collect())
}

type Header = (GameId, MatchType, Option<f64>);

/// `.0 8k K0.5`.
fn header(input: &str) -> Parsed<'_, Header> {
    let komi = preceded((space0, char('K')), alt((value(None, char('?')), decimal.map(Some))));
    (game_id, kind.map_opt(Result::ok), komi)
        .map_opt(|(game, kind, komi)| {
            (game.index.is_some() == kind.is_synchro).then_some((game, kind, komi))
        })
        .parse(input)
}

/// The last move and the present board.
fn update((game, kind, komi): Header) -> impl Fn(&str) -> Parsed<'_, Update> {
    move |input| {
        let (input, (ply, last)) = numbered_move(input)?;
        let (input, now) = diagram(input, kind.size)?;
        Ok((input, Update { game, kind, komi, ply, last, now }))
    }
}

/// Once there are moves, the start comes before them. They must lead to the present board.
fn join(input: &str) -> Parsed<'_, Join> {
    let (input, (header, moves)) =
        (header, terminated(count_of, keyword("move(s)"))).parse(input)?;
    if moves == 0 {
        return update(header).map(|update| Join { past: None, update }).parse(input);
    }
    let (input, start) = diagram(input, header.1.size)?;
    (count(numbered_move, moves - 1), update(header))
        .map_opt(|(earlier, update)| {
            let mut record = Record::from(Game::new(start.position));
            for (played, note) in earlier.into_iter().map(|(_, turn)| turn).chain([update.last]) {
                record.replay(played, note).ok()?;
            }
            is_shown(&record.game().position(), &update.now.position)
                .then(|| Join { past: Some((start.seats.clone(), record)), update })
        })
        .parse(input)
}

/// A finished board may name either side as the one to move.
pub(super) fn is_shown(position: &Position, shown: &Position) -> bool {
    let discs = |at: &Position| [Color::Black, Color::White].map(|color| at.discs(color));
    position == shown || (position.is_over() && discs(position) == discs(shown))
}

/// `8: c1/-1.50/0.32`. The server leaves out a value or a time of zero.
fn numbered_move(input: &str) -> Parsed<'_, (usize, (Move, Note))> {
    let turn = word.map_opt(|text| {
        let mut fields = text.split('/');
        let played = fields.next()?.parse().ok()?;
        let mut field = || fields.next().and_then(finite);
        let (eval, seconds) = (field(), field().unwrap_or(0.0));
        let time = Duration::from_millis((1000.0 * seconds).round() as u64);
        Some((played, Note { eval, time: Some(time) }))
    });
    (terminated(count_of, char(':')), turn).parse(input)
}

/// Two players' lines, the board between rows of letters, and the side to move.
fn diagram(input: &str, size: Size) -> Parsed<'_, Diagram> {
    let width = size.width();
    let letters = || (keyword("A"), count(word, width - 1));
    let cell = alt((disc.map(Some), value(None, keyword("-"))));
    let row = delimited(count_of, count(cell, width), count_of);
    let board = delimited(letters(), count(row, width), letters());
    (seat, seat, board, terminated(disc, (keyword("to"), keyword("move"))))
        .map_opt(|(first, second, rows, side)| {
            let discs = |color| {
                let bits = |row: &Vec<_>| {
                    row.iter()
                        .rev()
                        .fold(0, |bits, &cell| bits << 1 | u64::from(cell == Some(color)))
                };
                rows.iter().rev().fold(0, |discs, row| discs << 8 | bits(row))
            };
            let rules = Rules::standard(size);
            let position = Position::new(discs(Color::Black), discs(Color::White), side, rules);
            let seats = match (first.color, second.color) {
                (None, None) | (Some(Color::Black), Some(Color::White)) => [first, second],
                (Some(Color::White), Some(Color::Black)) => [second, first],
                _ => return None,
            };
            Some(Diagram { seats, position })
        })
        .parse(input)
}

/// `ann (1720.0 *) 01:06,4:0/00:02,4:1/00:30,4:0`.
fn seat(input: &str) -> Parsed<'_, Seat> {
    let color = alt((
        value(Some(Color::Black), keyword("*)")),
        value(Some(Color::White), keyword("O)")),
        value(None, keyword("?)")),
    ));
    (name, preceded((space0, char('(')), decimal), color, clock)
        .map(|(name, rating, color, clock)| Seat { name, rating, color, clock })
        .parse(input)
}

fn disc(input: &str) -> Parsed<'_, Color> {
    alt((value(Color::Black, keyword("*")), value(Color::White, keyword("O")))).parse(input)
}

fn game_id(input: &str) -> Parsed<'_, GameId> {
    let index = opt(preceded(char('.'), u8.map_opt(|index| (index < 2).then_some(index))));
    (number, index).map(|(of_match, index)| GameId { of_match, index }).parse(input)
}

fn number(input: &str) -> Parsed<'_, Number> {
    preceded((multispace0, char('.')), u32).parse(input)
}

/// Of moves or rows.
fn count_of(input: &str) -> Parsed<'_, usize> {
    preceded(multispace0, u8).map(usize::from).parse(input)
}

fn kind(input: &str) -> Parsed<'_, Result<MatchType, Unplayable>> {
    word.map(str::parse).parse(input)
}

fn clock(input: &str) -> Parsed<'_, ServerClock> {
    word.map_opt(ServerClock::parse).parse(input)
}

fn decimal(input: &str) -> Parsed<'_, f64> {
    word.map_opt(finite).parse(input)
}

/// The limit keeps every sum of times or scores in range.
fn finite(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.abs() < 1e6)
}

fn name(input: &str) -> Parsed<'_, String> {
    word.map_opt(|name| (name.len() <= 32).then(|| name.into())).parse(input)
}

fn word(input: &str) -> Parsed<'_, &str> {
    preceded(multispace0, take_till1(char::is_whitespace)).parse(input)
}

fn keyword(wanted: &'static str) -> impl Fn(&str) -> Parsed<'_, ()> {
    move |input| {
        let word_ends = take_till(char::is_whitespace).and_then(eof);
        value((), (multispace0, tag(wanted), word_ends)).parse(input)
    }
}

fn whole<'a, P>(parser: P) -> impl Parser<&'a str, Output = P::Output, Error = P::Error>
where
    P: Parser<&'a str, Error = nom::error::Error<&'a str>>,
{
    all_consuming(terminated(parser, multispace0))
}
