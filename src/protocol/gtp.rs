//! The Go Text Protocol as Othello clients speak it; see `protocol-spec/gtp.md`.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use nom::Parser;
use nom::character::complete::{digit1, one_of};
use nom::combinator::{opt, verify};

use super::SyntaxError;
use super::parse::{
    Parsed, a_move, count, decimal, field, from_line, name, seconds, text, unknown, value,
    whole_line, word,
};
use crate::board::{Color, Move};

/// The comment with which GoGui asks a search to end.
pub(crate) const INTERRUPT: &str = "# interrupt";

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Command {
    ProtocolVersion,
    Name,
    Version,
    Knows(String),
    ListCommands,
    Quit,
    ListGames,
    SetGame(String),
    BoardSize(usize),
    ClearBoard,
    Komi(f64),
    Play(Color, Move),
    GenMove(Color),
    RegGenMove(Color),
    Undo,
    /// A file, and the number of the first move to leave out.
    LoadSgf(String, Option<usize>),
    /// Times are written in seconds, with a fraction only if they have one.
    TimeSettings {
        main: Duration,
        period: Duration,
        stones: u32,
    },
    TimeLeft {
        color: Color,
        time: Duration,
        stones: u32,
    },
    ShowBoard,
    FinalScore,
    Interrupt,
    RulesGameId,
    RulesBoardSize,
    RulesBoard,
    RulesSideToMove,
    RulesLegalMoves,
    RulesFinalResult,
    /// Our own: which rule set the engine plays by.
    Rules,
}

const WITHOUT_ARGUMENTS: [(&str, Command); 18] = [
    ("protocol_version", Command::ProtocolVersion),
    ("name", Command::Name),
    ("version", Command::Version),
    ("list_commands", Command::ListCommands),
    ("quit", Command::Quit),
    ("list_games", Command::ListGames),
    ("clear_board", Command::ClearBoard),
    ("undo", Command::Undo),
    ("showboard", Command::ShowBoard),
    ("final_score", Command::FinalScore),
    ("gogui-interrupt", Command::Interrupt),
    ("gogui-rules_game_id", Command::RulesGameId),
    ("gogui-rules_board_size", Command::RulesBoardSize),
    ("gogui-rules_board", Command::RulesBoard),
    ("gogui-rules_side_to_move", Command::RulesSideToMove),
    ("gogui-rules_legal_moves", Command::RulesLegalMoves),
    ("gogui-rules_final_result", Command::RulesFinalResult),
    ("outflank-rules", Command::Rules),
];

type Arguments = fn(&str) -> Parsed<'_, Command>;

const WITH_ARGUMENTS: [(&str, Arguments); 10] = [
    ("known_command", |input| value("a command").map(Command::Knows).parse(input)),
    ("set_game", |input| text.map(Command::SetGame).parse(input)),
    ("boardsize", |input| count(usize::MAX).map(Command::BoardSize).parse(input)),
    ("komi", |input| decimal.map(Command::Komi).parse(input)),
    ("play", |input| (color, a_move).map(|(color, at)| Command::Play(color, at)).parse(input)),
    ("genmove", |input| color.map(Command::GenMove).parse(input)),
    ("reg_genmove", |input| color.map(Command::RegGenMove).parse(input)),
    ("loadsgf", load_sgf),
    ("time_settings", |input| {
        let (left, (main, period, stones)) = (seconds, seconds, count(u32::MAX)).parse(input)?;
        Ok((left, Command::TimeSettings { main, period, stones }))
    }),
    ("time_left", |input| {
        let (left, (color, time, stones)) = (color, seconds, count(u32::MAX)).parse(input)?;
        Ok((left, Command::TimeLeft { color, time, stones }))
    }),
];

pub(crate) fn command_names() -> impl Iterator<Item = &'static str> {
    let plain = WITHOUT_ARGUMENTS.into_iter().map(|(name, _)| name);
    plain.chain(WITH_ARGUMENTS.into_iter().map(|(name, _)| name))
}

fn color(input: &str) -> Parsed<'_, Color> {
    field("a colour", |found| match found.to_ascii_lowercase().as_str() {
        "b" | "black" => Some(Color::Black),
        "w" | "white" => Some(Color::White),
        _ => None,
    })(input)
}

/// The name may have spaces, and quotes round it.
fn load_sgf(input: &str) -> Parsed<'_, Command> {
    let all = input.trim();
    let numbered = all.rsplit_once(char::is_whitespace).and_then(|(file, last)| {
        count(usize::MAX)(last).ok().map(|(_, number)| (file, Some(number)))
    });
    let (file, number) = numbered.unwrap_or((all, None));
    match file.trim_matches(|letter: char| letter == '"' || letter.is_whitespace()) {
        "" => Err(nom::Err::Error(SyntaxError::Missing("a file"))),
        file => Ok(("", Command::LoadSgf(file.into(), number))),
    }
}

fn command(input: &str) -> Parsed<'_, Command> {
    let (input, wanted) = name(input)?;
    if let Some((_, arguments)) = WITH_ARGUMENTS.iter().find(|(name, _)| *name == wanted) {
        return arguments(input);
    }
    match WITHOUT_ARGUMENTS.into_iter().find(|(name, _)| *name == wanted) {
        Some((_, command)) => Ok((input, command)),
        None => unknown(),
    }
}

from_line!(Command, command);

/// In seconds, rounded down to the millisecond.
fn to_millis(time: Duration) -> f64 {
    time.as_millis() as f64 / 1000.0
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Knows(name) => write!(f, "known_command {name}"),
            Self::SetGame(name) => write!(f, "set_game {name}"),
            Self::BoardSize(width) => write!(f, "boardsize {width}"),
            Self::Komi(komi) => write!(f, "komi {komi}"),
            Self::Play(color, played) => write!(f, "play {color} {played}"),
            Self::GenMove(color) => write!(f, "genmove {color}"),
            Self::RegGenMove(color) => write!(f, "reg_genmove {color}"),
            Self::LoadSgf(file, None) => write!(f, "loadsgf \"{file}\""),
            Self::LoadSgf(file, Some(number)) => write!(f, "loadsgf \"{file}\" {number}"),
            Self::TimeSettings { main, period, stones } => {
                write!(f, "time_settings {} {} {stones}", to_millis(*main), to_millis(*period))
            }
            Self::TimeLeft { color, time, stones } => {
                write!(f, "time_left {color} {} {stones}", to_millis(*time))
            }
            plain => {
                let entry = WITHOUT_ARGUMENTS.into_iter().find(|(_, command)| command == plain);
                f.write_str(entry.ok_or(fmt::Error)?.0)
            }
        }
    }
}

/// A line that is owed a reply, whether or not it holds a command.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Request {
    /// Digits, kept as text so that any number is echoed.
    pub(crate) id: Option<String>,
    pub(crate) command: Result<Command, SyntaxError>,
}

impl Request {
    /// `None` for a blank line or a comment.
    pub(crate) fn parse(line: &str) -> Option<Self> {
        let line = line.split('#').next().filter(|code| !code.trim().is_empty())?;
        let number = verify(word, |found: &str| found.bytes().all(|byte| byte.is_ascii_digit()));
        let (line, id) = opt(number).parse(line).ok()?;
        Some(Self { id: id.map(str::to_owned), command: line.parse() })
    }
}

/// It prints with the line break that leaves an empty line after it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Reply {
    pub(crate) id: Option<String>,
    /// The text after `=`, or after `?`.
    pub(crate) outcome: Result<String, String>,
}

/// Reads a reply, or its first line. Banners and blank lines are `SyntaxError::Unknown`.
impl FromStr for Reply {
    type Err = SyntaxError;

    fn from_str(line: &str) -> Result<Self, SyntaxError> {
        whole_line(line.trim_start(), |input| {
            let (left, (mark, id, text)) = (one_of("=?"), opt(digit1), text).parse(input)?;
            let outcome = if mark == '=' { Ok(text) } else { Err(text) };
            Ok((left, Self { id: id.map(str::to_owned), outcome }))
        })
    }
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mark, text) = match &self.outcome {
            Ok(text) => ('=', text),
            Err(text) => ('?', text),
        };
        writeln!(f, "{mark}{} {text}", self.id.as_deref().unwrap_or_default())
    }
}
