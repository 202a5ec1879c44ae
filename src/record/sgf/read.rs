//! Reads one SGF game, with its variations.
//!
//! Black's d3 is `dc` to Quarry, `df` to GoGui, which counts rows from the bottom, and `d3` to
//! Edax and OthelloTk.

use super::tokens::{Token, Tokens};
use super::{DEALT, ELAPSED};
use crate::board::{Bitboard, Color, Move, Position, Rules, Size, Square, squares};
use crate::game::{Clock, Game};
use crate::record::result::{GameResult, Score};
use crate::record::text::{number, plain_text, unescaped};
use crate::record::time::duration;
use crate::record::transcript::not_a_move;
use crate::record::{BadRecord, Note, Player, Record, RecordError, Variations, is_othello};

/// A game with no `SZ` has the size of `rules`.
pub(in crate::record) fn parse(text: &str, rules: Rules) -> Result<Record, BadRecord> {
    let mut tokens = Tokens::new(text);
    let line = MainLine::split(&mut tokens)?;
    if let Some(game) = line.get("GM").filter(|&game| game != "2" && !is_othello(game)) {
        return Err(RecordError::unsupported("GM", game).into());
    }
    let sized = |width: &str| width.parse().map_err(|_| RecordError::unsupported("SZ", width));
    let rules = Rules { size: line.get("SZ").map_or(Ok(rules.size), sized)?, ..rules };
    let grid = line.grid(rules);
    let mut record = Record::from(Game::new(line.start(grid, rules)?));
    let text_of = |name| line.get(name).map(unescaped).unwrap_or_default();
    let clock = line.clock();
    [record.black, record.white] = [["PB", "BR"], ["PW", "WR"]].map(|[name, rank]| Player {
        name: text_of(name),
        clock,
        rating: line.get(rank).and_then(number),
        ..Player::default()
    });
    [record.event, record.date, record.round] = ["EV", "DT", "RO"].map(text_of);
    record.komi = line.get("KM").and_then(number).filter(|&komi| komi != 0.0);
    let played = line.play(grid, &mut record);
    match text_of("RE").as_str() {
        "0" => GameResult::from(Score::Margin(0.0)),
        words => GameResult::from_words(words),
    }
    .enter(&mut record);
    record.deal(text_of(DEALT).parse().unwrap_or_default());
    for words in ["RU", "ON", "EV"].map(text_of) {
        record.look_for_xot(&words);
    }
    if played.is_ok() && !tokens.is_empty() {
        record.variations = variations(text, grid, record.game());
    }
    record.unless(played.err())
}

/// Walks the whole tree. A bad move ends its own branch, and no other.
fn variations(text: &str, grid: Grid, game: &Game) -> Variations {
    let (mut tokens, mut line) = (Tokens::new(text), Game::new(game.start()));
    // For each open bracket, the turns before it and whether a bad move came before it.
    let mut forks = Vec::new();
    let (mut found, mut has_grown, mut is_cut) = (Variations::default(), false, false);
    while !tokens.is_empty() {
        let fault = match tokens.read() {
            Err(cause) => {
                found.add(&line, game);
                found.fault.get_or_insert(cause.into());
                break;
            }
            Ok(Token::Open) => {
                forks.push((line.turns().len(), is_cut));
                continue;
            }
            Ok(Token::Close) => {
                if std::mem::take(&mut has_grown) {
                    found.add(&line, game);
                }
                let Some((turns, was_cut)) = forks.pop() else { break };
                line.truncate(turns);
                is_cut = was_cut;
                continue;
            }
            Ok(Token::Value(..)) if is_cut => continue,
            Ok(Token::Value(name, value)) if mover(name).is_some() => {
                let written = grid.read_move(value).ok_or_else(|| not_a_move(&line, value));
                let played = written.and_then(|written| Ok(line.replay(written)?));
                has_grown |= played.is_ok();
                played.err()
            }
            Ok(Token::Value(name, _)) => {
                (is_setup(name) && !line.turns().is_empty()).then(|| late_setup(name))
            }
        };
        is_cut = fault.is_some();
        found.fault = found.fault.or(fault.map(Box::new));
    }
    found
}

fn late_setup(name: &str) -> RecordError {
    RecordError::syntax("SGF", "no more set-up after the first move", name)
}

fn mover(name: &str) -> Option<Color> {
    match name.as_bytes() {
        [b'B' | b'b' | b'1'] => Some(Color::Black),
        [b'W' | b'w' | b'2'] => Some(Color::White),
        _ => None,
    }
}

fn is_setup(name: &str) -> bool {
    ["AB", "AW", "AE"].iter().any(|setup| setup.eq_ignore_ascii_case(name))
}

/// How two letters name a square.
#[derive(Clone, Copy)]
struct Grid {
    size: Size,
    counts_from_bottom: bool,
}

impl Grid {
    fn read_square(self, text: &str) -> Option<Square> {
        let text = plain_text(text);
        let &[column, row] = text.as_bytes() else { return None };
        if row.is_ascii_digit() {
            return text.parse().ok();
        }
        let index = |letter: u8| usize::from(letter.to_ascii_lowercase().wrapping_sub(b'a'));
        let mirrored = (self.size.width() - 1).checked_sub(index(row));
        Square::at(index(column), if self.counts_from_bottom { mirrored? } else { index(row) })
    }

    fn read_move(self, text: &str) -> Option<Move> {
        if text.is_empty() || text.eq_ignore_ascii_case("tt") {
            return Some(Move::Pass);
        }
        self.read_square(text).map(Move::Place).or_else(|| text.parse().ok())
    }

    /// Reads one square, or the corners of a rectangle.
    fn read_area(self, text: &str) -> Option<Bitboard> {
        let (first, last) = text.split_once(':').unwrap_or((text, text));
        let on_board = |text| self.read_square(text).filter(|&square| self.size.contains(square));
        let (first, last) = (on_board(first)?, on_board(last)?);
        let is_between = |square, axis: fn(Square) -> usize| {
            (axis(first).min(axis(last))..=axis(first).max(axis(last))).contains(&axis(square))
        };
        let is_inside =
            |&at: &Square| is_between(at, Square::row) && is_between(at, Square::column);
        Some(squares(!0).filter(is_inside).map(Square::bit).sum())
    }
}

/// Each value of the first variation with its property's name, in the order written.
struct MainLine<'a>(Vec<(&'a str, &'a str)>);

impl<'a> MainLine<'a> {
    /// The first variation of every branch comes first, so the line ends at the first `)`.
    fn split(tokens: &mut Tokens<'a>) -> Result<Self, RecordError> {
        let mut values = Vec::with_capacity(80);
        loop {
            match tokens.read()? {
                Token::Value(name, value) => values.push((name, value)),
                Token::Open => {}
                Token::Close => return Ok(Self(values)),
            }
        }
    }

    fn all(&self, wanted: &'static str) -> impl Iterator<Item = &'a str> {
        let named = self.0.iter().filter(move |(name, _)| name.eq_ignore_ascii_case(wanted));
        named.map(|&(_, value)| value)
    }

    fn get(&self, wanted: &'static str) -> Option<&'a str> {
        self.all(wanted).next()
    }

    /// `OT[2 fischer]` is an increment. Other overtime is not read.
    fn clock(&self) -> Option<Clock> {
        let overtime = self.get("OT").unwrap_or_default().to_ascii_lowercase();
        let increment = overtime.strip_suffix("fischer").and_then(duration);
        let main = self.get("TM").and_then(duration);
        Some(Clock::new(main?, increment.unwrap_or_default())).filter(|&it| it != Clock::default())
    }

    /// Plays the moves, each with the value and the time that follow it.
    fn play(&self, grid: Grid, record: &mut Record) -> Result<(), RecordError> {
        let clock = self.clock();
        let mut left = [clock.map(|clock| clock.remaining); 2];
        for node in self.0.chunk_by(|_, (next, _)| mover(next).is_none()) {
            let (name, value) = node[0];
            let Some(color) = mover(name) else { continue };
            let get = |wanted| node.iter().find(|(name, _)| *name == wanted).map(|&(_, it)| it);
            let now = get(if color == Color::Black { "BL" } else { "WL" }).and_then(duration);
            let before = std::mem::replace(&mut left[color as usize], now);
            let spent = || before?.checked_add(clock?.increment)?.checked_sub(now?);
            let note = Note {
                eval: get("V").and_then(number).map(|value| f64::from(color.sign()) * value + 0.0),
                time: get(ELAPSED).and_then(duration).or_else(spent),
            };
            let written = grid.read_move(value).ok_or_else(|| not_a_move(record.game(), value))?;
            record.replay_as(color, written, note)?;
        }
        Ok(())
    }

    fn first_move(&self) -> Option<(Color, &'a str)> {
        self.0.iter().find_map(|&(name, value)| Some((mover(name)?, value)))
    }

    fn places_discs(&self) -> bool {
        self.get("AB").or_else(|| self.get("AW")).is_some()
    }

    /// From the standard start only one direction makes the first move legal. Otherwise GoGui
    /// is known by writing no `GM`.
    fn grid(&self, rules: Rules) -> Grid {
        let grid = |counts_from_bottom| Grid { size: rules.size, counts_from_bottom };
        let opens = |grid: &Grid| {
            let first = self.first_move().and_then(|(_, value)| grid.read_move(value));
            first.is_some_and(|first| Position::start(rules).play(first).is_ok())
        };
        let usual = grid(self.get("GM").is_none());
        let other = grid(!usual.counts_from_bottom);
        if !self.places_discs() && !opens(&usual) && opens(&other) { other } else { usual }
    }

    /// Discs that are placed stand on an empty board.
    fn start(&self, grid: Grid, rules: Rules) -> Result<Position, RecordError> {
        let mut after_first_move = self.0.iter().skip_while(|(name, _)| mover(name).is_none());
        if let Some((name, _)) = after_first_move.find(|(name, _)| is_setup(name)) {
            return Err(late_setup(name));
        }
        let area = |name| {
            self.all(name).filter(|value| !value.is_empty()).try_fold(0, |sum, value| {
                let area = grid.read_area(value).map(|area| sum | area);
                area.ok_or_else(|| RecordError::syntax("SGF", "a square to set up", value))
            })
        };
        let ([black, white], first_mover) = if self.places_discs() {
            ([area("AB")?, area("AW")?], self.first_move().map(|(color, _)| color))
        } else {
            ([Color::Black, Color::White].map(|color| Position::start(rules).discs(color)), None)
        };
        let before_moves = self.0.iter().take_while(|(name, _)| mover(name).is_none());
        let stated = before_moves.filter(|(name, _)| name.eq_ignore_ascii_case("PL")).last();
        let side = stated.and_then(|(_, side)| mover(side)).or(first_mover);
        let cleared = area("AE")?;
        Ok(Position::new(black & !cleared, white & !cleared, side.unwrap_or(Color::Black), rules))
    }
}
