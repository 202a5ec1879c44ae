//! How a game ended, in the figures and words that records use for it.

use super::text::{leading_number, number};
use super::{Ending, Record};
use crate::board::{Color, Move};

/// Edax gives this margin to a game that has no result.
const NO_RESULT: f64 = 127.0;

/// All that a line may say if it is to count as a result.
#[rustfmt::skip]
const VOCABULARY: [&str; 26] = [
    "result", "final", "score", "discs", "black", "white", "b", "w", "r", "t", "wins", "win", "won",
    "loses", "lost", "draw", "by", "on", "time", "timeout", "resigns", "resigned", "resignation",
    "resign", "forfeit", "forfeits",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Score {
    /// Black's and white's.
    Discs(u32, u32),
    /// For black.
    Margin(f64),
    Winner(Color),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct GameResult {
    pub(super) score: Option<Score>,
    pub(super) ending: Option<Ending>,
}

impl From<Score> for GameResult {
    fn from(score: Score) -> Self {
        Self { score: Some(score), ending: None }
    }
}

impl GameResult {
    /// Reads `33-31`, `33:31`, `1-0`, `1/2-1/2`, `B+2`, `W+Resign`, or `*` for none yet.
    pub(super) fn from_figures(word: &str) -> Option<Self> {
        let word = word.trim_matches(['(', ')', '[', ']']);
        if word == "*" {
            return Some(Self::default());
        }
        if let Some((side, how)) = word.split_once('+') {
            let winner = color(side)?;
            let ending = match how {
                "R" | "r" => Some(Ending::Resignation),
                "T" | "t" => Some(Ending::Timeout),
                "F" | "f" => Some(Ending::Forfeit),
                _ => ending_in(how).filter(|_| how.chars().all(char::is_alphabetic)),
            };
            let score = match number(how) {
                Some(margin) => Score::Margin(f64::from(winner.sign()) * margin),
                None if ending.is_some() || how.is_empty() => Score::Winner(winner),
                None => return None,
            };
            return Some(Self { score: Some(score), ending });
        }
        let (black, white) = word.split_once(['-', ':'])?;
        let count =
            |text: &str| leading_number(text.trim()).filter(|it| it.1.is_empty()).map(|it| it.0);
        let score = match (black.trim(), white.trim()) {
            ("1/2", "1/2") | ("½", "½") | ("0.5", "0.5") => Score::Margin(0.0),
            ("1", "0") => Score::Winner(Color::Black),
            ("0", "1") => Score::Winner(Color::White),
            _ => Score::Discs(count(black)?, count(white)?),
        };
        Some(score.into())
    }

    /// Finds figures, and words such as `White resigns`, anywhere in a remark.
    pub(super) fn from_words(text: &str) -> Self {
        if text.is_empty() {
            return Self::default();
        } else if let Some(whole) = Self::from_figures(text.trim()) {
            return whole;
        }
        let is_a_result = |found: &Self| match found.score {
            // Other pairs of numbers are dates and times.
            Some(Score::Discs(black, white)) => black.saturating_add(white) <= 64,
            _ => true,
        };
        let figures = text
            .split([' ', '\t', ',', ';'])
            .filter_map(|word| Self::from_figures(word.trim_end_matches([':', '.'])))
            .find(is_a_result);
        let figures = figures.unwrap_or_default();
        let score = match (figures.score, verdict_in(text)) {
            // In "White wins 40-24" the winner's discs come first.
            (Some(Score::Discs(black, white)), Some(Score::Winner(Color::White)))
                if black > white =>
            {
                Some(Score::Discs(white, black))
            }
            (figures, words) => figures.or(words),
        };
        Self { score, ending: figures.ending.or_else(|| ending_in(text)) }
    }

    /// The same, where the words may begin with a player's name: `Ann resigns`.
    pub(super) fn of_players(text: &str, record: &Record) -> Self {
        let words = text.trim_start_matches(|letter: char| !letter.is_alphanumeric());
        let players = [(&record.black.name, "black"), (&record.white.name, "white")];
        let said =
            players.into_iter().filter(|(name, _)| !name.is_empty()).find_map(|(name, side)| {
                let rest = words.strip_prefix(name.as_str())?.strip_prefix(' ')?;
                verdict_in(&format!("{side} {rest}")).map(|_| format!("{side} {rest}"))
            });
        Self::from_words(said.as_deref().unwrap_or(text))
    }

    /// Reads a line that says how a game ended and nothing else: `Result: 33-31`, `White resigns`.
    pub(super) fn from_line(line: &str) -> Option<Self> {
        let is_known = |word: &str| {
            word.is_empty() || VOCABULARY.iter().any(|known| known.eq_ignore_ascii_case(word))
        };
        let mut words = line.split(|letter: char| !letter.is_alphabetic());
        let found = words.all(is_known).then(|| Self::from_words(line))?;
        (found != Self::default() || line == "*").then_some(found)
    }

    /// With whatever only `other` says.
    pub(super) fn or(self, other: Self) -> Self {
        Self { score: self.score.or(other.score), ending: self.ending.or(other.ending) }
    }

    /// For a record that has all its moves.
    pub(super) fn enter(self, record: &mut Record) {
        let end = record.game().position();
        record.ending = self.ending.or(record.ending);
        (record.result, record.winner) = match self.score {
            None => return,
            Some(Score::Margin(margin)) if margin.abs() >= NO_RESULT => return,
            Some(Score::Discs(0, 0)) => return,
            Some(Score::Winner(winner)) => (None, Some(winner)),
            Some(Score::Margin(margin)) => (Some(margin), None),
            // PlayOK counts the discs on the board, and leaves out the winner's empty squares.
            Some(Score::Discs(black, white))
                if end.is_over() && [black, white] == discs(record) =>
            {
                (Some(end.black_margin().into()), None)
            }
            Some(Score::Discs(black, white)) => (Some(f64::from(black) - f64::from(white)), None),
        };
    }

    /// A finished board settles whose discs were written first.
    pub(super) fn as_on_board(mut self, record: &Record) -> Self {
        let end = record.game().position();
        if let Some(Score::Discs(first, second)) = self.score
            && end.is_over()
            && (i64::from(second) - i64::from(first) == i64::from(end.black_margin())
                || [second, first] == discs(record))
        {
            self.score = Some(Score::Discs(second, first));
        }
        self
    }

    /// For what was typed after the moves. A bare `resigns` is said of the side to move.
    pub(super) fn enter_typed(mut self, record: &mut Record) {
        if let (None, Some(ending)) = (self.score, self.ending)
            && ending != Ending::Adjudication
            && !record.game().position().is_over()
        {
            self.score = Some(Score::Winner(next_to_place(record).other()));
        }
        self.as_on_board(record).enter(record);
    }
}

pub(super) fn next_to_place(record: &Record) -> Color {
    let end = record.game().position();
    end.play(Move::Pass).unwrap_or(end).side()
}

fn discs(record: &Record) -> [u32; 2] {
    [Color::Black, Color::White].map(|side| record.game().position().discs(side).count_ones())
}

/// Reads a colour's name or its first letter.
pub(super) fn color(word: &str) -> Option<Color> {
    let is = |names: [&str; 2]| names.iter().any(|name| name.eq_ignore_ascii_case(word));
    let black = is(["b", "black"]).then_some(Color::Black);
    black.or(is(["w", "white"]).then_some(Color::White))
}

fn words(text: &str) -> Vec<String> {
    let words = text.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

/// Why a game was not played out, if `text` says.
pub(super) fn ending_in(text: &str) -> Option<Ending> {
    let words = words(text).join(" ");
    let spaced = format!(" {words} ");
    let says = |stems: &[&str]| stems.iter().any(|stem| spaced.contains(stem));
    if says(&[" resign", "投了"]) {
        Some(Ending::Resignation)
    } else if words == "time"
        || says(&[" timeout", " timeup", " timed out", " time out", " time forfeit", "時間切れ"])
        || says(&[" on time ", " out of time "])
    {
        Some(Ending::Timeout)
    } else if says(&[" forfeit", " infraction", " illegal move", " abandon", " disconnect"]) {
        Some(Ending::Forfeit)
    } else {
        says(&[" adjudicat"]).then_some(Ending::Adjudication)
    }
}

/// Reads `Black won`, `white resigns` and `draw`.
fn verdict_in(text: &str) -> Option<Score> {
    const LOSING: [&str; 7] = ["resign", "lose", "lost", "forfeit", "time", "ran", "disconnect"];
    let words = words(text);
    if matches!(&words[..], [word] if ["draw", "drawn", "tie"].contains(&word.as_str())) {
        return Some(Score::Margin(0.0));
    }
    words.windows(2).find_map(|pair| {
        let side = color(&pair[0])?;
        let wins = ["win", "wins", "won"].contains(&pair[1].as_str());
        let loses = LOSING.iter().any(|stem| pair[1].starts_with(stem));
        (wins || loses).then(|| Score::Winner(if wins { side } else { side.other() }))
    })
}

/// Black's discs and white's, where the margin can be put so, or else just the winner.
pub(super) fn format_figures(record: &Record) -> String {
    let Some(margin) = record.margin() else {
        let won = |winner| if winner == Color::Black { "1-0" } else { "0-1" };
        return record.winner.map_or("*", won).into();
    };
    let cells = f64::from(record.game().start().rules().size.area());
    let [black, white] = discs(record).map(f64::from);
    if !record.game().position().is_over() && black - white == margin && black + white > 1.0 {
        format!("{black}-{white}")
    } else if margin.abs() <= cells && margin % 2.0 == 0.0 {
        format!("{}-{}", (cells + margin) / 2.0, (cells - margin) / 2.0)
    } else {
        if margin > 0.0 { "1-0" } else { "0-1" }.into()
    }
}

/// PGN's word for an ending. It has none of its own for a resignation.
pub(super) fn format_ending(ending: Ending) -> &'static str {
    match ending {
        Ending::Resignation => "resignation",
        Ending::Timeout => "time forfeit",
        Ending::Forfeit => "rules infraction",
        Ending::Adjudication => "adjudication",
    }
}
