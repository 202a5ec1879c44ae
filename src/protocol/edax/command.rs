//! What a script says to the console.

use std::path::PathBuf;

use nom::Parser;
use nom::combinator::opt;

use super::setting::{Mode, Setting, bounded, file, heading, mode, named, nothing};
use crate::board::{Move, Symmetry};
use crate::protocol::SyntaxError;
use crate::protocol::parse::{Parsed, field, from_line, name, unknown};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Command {
    /// A blank line or a comment.
    Nothing,
    /// A new game from the usual start.
    Init,
    /// A new game from where this one started.
    New,
    /// The cells and the side to move, without what stood between them.
    SetBoard(String),
    Move(Move),
    /// Passes may be left out.
    Play(Vec<Move>),
    /// The opening that the engine is to follow.
    Force(Vec<Move>),
    Undo,
    Redo,
    Turn(Symmetry),
    Go,
    Hint(usize),
    Stop,
    Load(PathBuf),
    Save(PathBuf),
    Solve(PathBuf),
    Set(Setting),
    Options,
    Version,
    Help,
    Quit,
    /// One of Edax's that the console lacks, and our command for it if we have one.
    NotOffered(Option<&'static str>),
}

/// A move as the console and XBoard take it, which may be written as a drop: `P@f5` or `@f5`.
pub(crate) fn spoken_move(word: &str) -> Option<Move> {
    let dropped = ["P@", "p@", "@"].iter().find_map(|mark| word.strip_prefix(mark));
    word.parse().ok().or_else(|| dropped?.parse().ok())
}

/// Moves with or without spaces between them.
fn moves(mut input: &str) -> Parsed<'_, Vec<Move>> {
    let mut moves = Vec::new();
    while !input.trim().is_empty() {
        input = input.trim_start();
        let read = |length| Some((input.get(length..)?, spoken_move(input.get(..length)?)?));
        let refusal = || nom::Err::Error(SyntaxError::expected("a square or a pass", input));
        let (left, next) = read(4).or_else(|| read(2)).ok_or_else(refusal)?;
        moves.push(next);
        input = left;
    }
    Ok(("", moves))
}

/// Scripts part the rows with slashes, bars or digits, and send whole lines of problem files.
pub(super) fn cells(input: &str) -> String {
    let position = input.split(';').next().unwrap_or_default();
    position.chars().filter(|&letter| letter.is_alphabetic() || "*-.".contains(letter)).collect()
}

/// What `parser` reads, or `default` at the end of the line.
fn or_default<'a, T>(
    default: T,
    parser: impl Fn(&'a str) -> Parsed<'a, T>,
    input: &'a str,
) -> Parsed<'a, T> {
    if input.trim().is_empty() { Ok((input, default)) } else { parser(input) }
}

fn rotation(input: &str) -> Parsed<'_, Symmetry> {
    field("90, 180 or 270", |found| match found.parse::<i32>().ok()?.rem_euclid(360) {
        90 => Some(Symmetry::ALL[5]),
        180 => Some(Symmetry::ALL[3]),
        270 => Some(Symmetry::ALL[6]),
        _ => None,
    })(input)
}

fn symmetry(input: &str) -> Parsed<'_, Symmetry> {
    let numbered = |found: &str| Symmetry::ALL.get(found.parse::<usize>().ok()?).copied();
    field("a symmetry from 0 to 7", numbered)(input)
}

fn book(input: &str) -> Parsed<'_, Command> {
    let (input, action) = opt(name).parse(input)?;
    let instead = match action.as_deref().unwrap_or_default() {
        state @ ("on" | "off") => return Ok(("", Command::Set(Setting::BookUsage(state == "on")))),
        "randomness" => return set("book-randomness", input),
        "load" | "open" => return set("book-file", input),
        "deviate" | "enhance" | "fill" | "play" | "extend" | "deepen" => "outflank book grow",
        "store" | "add" => "outflank book add",
        "new" => "outflank book new",
        "merge" | "import" => "outflank book merge",
        "save" | "export" => "outflank book export",
        "show" => "outflank book show",
        "info" | "stats" => "outflank book info",
        "a" | "analyze" | "analyse" | "check" => "outflank analyze",
        _ => "outflank book",
    };
    Ok(("", Command::NotOffered(Some(instead))))
}

fn set<'a>(name: &str, input: &'a str) -> Parsed<'a, Command> {
    named(name, input).map(|(left, setting)| (left, Command::Set(setting)))
}

/// Our command for one of Edax's tools.
fn tool<'a>(name: &str, input: &'a str) -> Parsed<'a, Command> {
    let instead = match name {
        "a" | "analyze" | "analyse" | "wtest" | "weval" => Some("outflank analyze"),
        "base" if input.trim_start().starts_with("check") => Some("outflank analyze"),
        "base" | "script-to-obf" => Some("outflank convert"),
        "obftest" | "select-hard" => Some("outflank solve"),
        "count" | "perft" | "estimate" => Some("outflank perft"),
        "bench" | "microbench" => Some("outflank bench"),
        "opening" | "ouverture" | "mobility" | "seek" | "edaxify" | "debug-pv" | "resources" => {
            None
        }
        _ => return unknown(),
    };
    Ok(("", Command::NotOffered(instead)))
}

fn command(input: &str) -> Parsed<'_, Command> {
    if nothing(input).is_ok() {
        return Ok(("", Command::Nothing));
    }
    let (input, name) = heading(input)?;
    let is_bare = input.trim().is_empty();
    let command = match name.as_str() {
        "i" | "init" => Command::Init,
        "n" | "new" if is_bare => Command::New,
        "setboard" => Command::SetBoard(cells(input)),
        "play" => Command::Play(moves(input)?.1),
        "force" => Command::Force(moves(input)?.1),
        "u" | "undo" => Command::Undo,
        "r" | "redo" => Command::Redo,
        "hmirror" => Command::Turn(Symmetry::ALL[1]),
        "vmirror" => Command::Turn(Symmetry::ALL[2]),
        "rotate" => Command::Turn(or_default(Symmetry::ALL[5], rotation, input)?.1),
        "symmetry" => Command::Turn(or_default(Symmetry::ALL[1], symmetry, input)?.1),
        "go" => Command::Go,
        "hint" => Command::Hint(or_default(1, bounded(1, 60), input)?.1 as usize),
        "stop" => Command::Stop,
        "m" | "mode" => Command::Set(Setting::Mode(or_default(Mode::Neither, mode, input)?.1)),
        "o" | "open" | "load" => Command::Load(file(input)?.1),
        "s" | "save" => Command::Save(file(input)?.1),
        "solve" => Command::Solve(file(input)?.1),
        "b" | "book" => book(input)?.1,
        "options" => Command::Options,
        "v" | "version" => Command::Version,
        "?" | "help" => Command::Help,
        "q" | "quit" | "exit" | "eof" => Command::Quit,
        name => match (spoken_move(name), tool(name, input)) {
            (Some(played), _) => Command::Move(played),
            (_, Ok((_, tool))) => tool,
            _ => set(name, input)?.1,
        },
    };
    // Whatever follows a command is ignored.
    Ok(("", command))
}

from_line!(Command, command);

impl Command {
    /// A line as the console quotes it: its name in lower case, a space and the rest.
    pub(crate) fn quote(line: &str) -> String {
        let (rest, name) = heading(line).unwrap_or_default();
        format!("{name} {}", rest.trim())
    }
}
