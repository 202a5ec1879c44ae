//! Edax's options. Each is at once a flag, a console command and a line of an option file.

use std::path::PathBuf;
use std::time::Duration;

use nom::Parser;
use nom::character::complete::char;
use nom::combinator::{opt, verify};

use crate::board::Color;
use crate::game::MAX_LEVEL;
use crate::protocol::parse::{
    Parsed, duration, field, from_line, keyword, name, read_decimal, text, unknown,
};

/// The sides for which the engine moves unasked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Mode {
    Plays(Color),
    Both,
    #[default]
    Neither,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Setting {
    Level(u8),
    Threads(usize),
    HashMib(usize),
    MoveTime(Duration),
    GameTime(Duration),
    Ponder(bool),
    BookFile(PathBuf),
    BookUsage(bool),
    /// In discs.
    BookRandomness(u8),
    OptionFile(PathBuf),
    Verbosity(u8),
    /// The least depth whose row is shown while a search runs.
    Noise(u8),
    Width(usize),
    Echo(bool),
    Mode(Mode),
    AutoStart(bool),
    AutoSwap(bool),
    AutoQuit(bool),
    AutoStore(bool),
    /// How many games are played in a row.
    Repeat(u32),
    /// For problem files, as are the next three.
    Depth(u8),
    /// The least certainty that will do, in percent.
    Precision(u8),
    Alpha(i8),
    Beta(i8),
    /// It concerns only Edax's own weights, search or logs.
    Ignored,
}

/// What Edax's selectivities from 0 up stand for, in percent.
pub(super) const PRECISIONS: [u8; 6] = [73, 87, 95, 98, 99, 100];

/// What Edax spends on each entry that `-h` counts.
const BYTES_PER_ENTRY: u64 = 27;

const IGNORED: [&str; 21] = [
    "eval-file",
    "name",
    "all-best",
    "speed",
    "nps",
    "probcut-d",
    "inc-pvnode-sort-depth",
    "inc-cutnode-sort-depth",
    "inc-allnode-sort-depth",
    "pv-debug",
    "pv-check",
    "pv-guess",
    "game-file",
    "search-log-file",
    "ui-log-file",
    "ggs-log-file",
    "ggs-host",
    "ggs-login",
    "ggs-password",
    "ggs-port",
    "ggs-open",
];

impl Setting {
    /// Whether no other protocol has any use for it.
    pub(crate) fn is_for_the_console(&self) -> bool {
        matches!(
            self,
            Self::Verbosity(1..)
                | Self::Noise(_)
                | Self::Width(_)
                | Self::Echo(true)
                | Self::Mode(_)
                | Self::AutoStart(true)
                | Self::AutoSwap(true)
                | Self::AutoQuit(true)
                | Self::Repeat(_)
        )
    }
}

/// A whole number. One out of range is the nearest within it.
pub(super) fn bounded<'a>(least: i32, most: i32) -> impl Fn(&'a str) -> Parsed<'a, i32> {
    field("a whole number", move |found: &str| {
        let number = read_decimal(found).filter(|number| number.fract() == 0.0)?;
        Some((number as i32).clamp(least, most))
    })
}

fn switch(input: &str) -> Parsed<'_, bool> {
    field("on or off", |found| match found.to_ascii_lowercase().as_str() {
        "on" | "true" | "yes" | "1" => Some(true),
        "off" | "false" | "no" | "0" => Some(false),
        _ => None,
    })(input)
}

/// Seconds, with minutes, hours and days before them if need be.
fn time(input: &str) -> Parsed<'_, Duration> {
    field("a time such as 5, 0.5 or 1:30", |found| {
        let mut units = [1.0, 60.0, 3600.0, 86400.0].into_iter();
        let seconds = found.rsplit(':').map(|part| Some(read_decimal(part)? * units.next()?));
        seconds.sum::<Option<f64>>().filter(|sum| !sum.is_nan()).map(duration)
    })(input)
}

pub(super) fn mode(input: &str) -> Parsed<'_, Mode> {
    field("a mode from 0 to 3", |found| match found {
        "0" => Some(Mode::Plays(Color::White)),
        "1" => Some(Mode::Plays(Color::Black)),
        "2" => Some(Mode::Both),
        "3" => Some(Mode::Neither),
        _ => None,
    })(input)
}

/// The rest of the line, spaces and all.
pub(super) fn file(input: &str) -> Parsed<'_, PathBuf> {
    field("a file", Some)(input)?;
    text.map(PathBuf::from).parse(input)
}

/// The name of a command or an option, in lower case. `set` may stand before it, and `=` behind.
pub(super) fn heading(input: &str) -> Parsed<'_, String> {
    let (input, (_, name)) = (opt(keyword("set")), name).parse(input)?;
    Ok((opt(char('=')).parse(input.trim_start())?.0, name))
}

/// The option called `name`, with its value in `input`. Words after the value are ignored.
pub(super) fn named<'a>(name: &str, input: &'a str) -> Parsed<'a, Setting> {
    let number = |least, most| bounded(least, most)(input).map(|(_, number)| number);
    let switch = || switch(input).map(|(_, is_on)| is_on);
    let setting = match name.trim_start_matches('-') {
        "l" | "level" => Setting::Level(number(0, MAX_LEVEL.into())? as u8),
        "n" | "n-tasks" => Setting::Threads(number(1, i32::MAX)? as usize),
        "h" | "hash-table-size" => {
            Setting::HashMib((BYTES_PER_ENTRY << number(10, 30)?).div_ceil(1 << 20) as usize)
        }
        "move-time" => Setting::MoveTime(time(input)?.1),
        "t" | "game-time" => Setting::GameTime(time(input)?.1),
        "ponder" => Setting::Ponder(switch()?),
        "book-file" => Setting::BookFile(file(input)?.1),
        "book-usage" => Setting::BookUsage(switch()?),
        "book-randomness" => Setting::BookRandomness(number(0, 128)? as u8),
        "o" | "option-file" => Setting::OptionFile(file(input)?.1),
        "q" => Setting::Verbosity(0),
        "vv" => Setting::Verbosity(2),
        "verbose" => Setting::Verbosity(number(0, 4)? as u8),
        "noise" => Setting::Noise(number(0, 60)? as u8),
        "width" => Setting::Width(number(3, 250)? as usize),
        "echo" => Setting::Echo(switch()?),
        "mode" => Setting::Mode(mode(input)?.1),
        "auto-start" => Setting::AutoStart(switch()?),
        "auto-swap" => Setting::AutoSwap(switch()?),
        "auto-quit" => Setting::AutoQuit(switch()?),
        "auto-store" => Setting::AutoStore(switch()?),
        "repeat" => Setting::Repeat(number(0, i32::MAX)? as u32),
        "d" | "depth" => Setting::Depth(number(0, 64)? as u8),
        "selectivity" => Setting::Precision(PRECISIONS[number(0, 5)? as usize]),
        "alpha" => Setting::Alpha(number(-64, 64)? as i8),
        "beta" => Setting::Beta(number(-64, 64)? as i8),
        "info" | "cpu" | "debug-cassio" | "follow-cassio" => Setting::Ignored,
        name if IGNORED.contains(&name) => field("a value", |_| Some(Setting::Ignored))(input)?.1,
        _ => return unknown(),
    };
    Ok(("", setting))
}

fn setting(input: &str) -> Parsed<'_, Setting> {
    let (input, name) = heading(input)?;
    named(&name, input)
}

from_line!(Setting, setting);

/// A line that is blank, or a comment.
pub(super) fn nothing(input: &str) -> Parsed<'_, String> {
    verify(text, |line: &str| line.is_empty() || line.starts_with(['#', '%'])).parse(input)
}
