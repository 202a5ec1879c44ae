//! The parsers that the protocols share: words, numbers, times and moves.

use std::str::FromStr;
use std::time::Duration;

use nom::bytes::complete::take_till1;
use nom::combinator::verify;
use nom::{Finish, IResult, Parser};

use super::SyntaxError;
use crate::board::Move;

/// Longer times are cut to this, so that no sum or deadline overflows.
const LONGEST_TIME: Duration = Duration::from_secs(365 * 24 * 60 * 60);

pub(super) type Parsed<'a, T> = IResult<&'a str, T, SyntaxError>;

/// Runs a parser that must use up the line.
pub(super) fn whole_line<T>(
    line: &str,
    parser: impl FnOnce(&str) -> Parsed<'_, T>,
) -> Result<T, SyntaxError> {
    match parser(line).finish()? {
        (left, value) if left.trim().is_empty() => Ok(value),
        (left, _) => Err(SyntaxError::expected("the end of the line", left)),
    }
}

/// Implements `FromStr` for a type with its parser, which must use up the line.
macro_rules! from_line {
    ($type:ty, $parser:ident) => {
        impl std::str::FromStr for $type {
            type Err = $crate::protocol::SyntaxError;

            fn from_str(line: &str) -> Result<Self, Self::Err> {
                $crate::protocol::parse::whole_line(line, $parser)
            }
        }
    };
}
pub(super) use from_line;

pub(super) fn unknown<T>() -> Parsed<'static, T> {
    Err(nom::Err::Error(SyntaxError::Unknown))
}

pub(super) fn word(input: &str) -> Parsed<'_, &str> {
    take_till1(char::is_whitespace).parse(input.trim_start())
}

/// A word in lower case, to be matched against the names of commands.
pub(super) fn name(input: &str) -> Parsed<'_, String> {
    word.map(str::to_ascii_lowercase).parse(input)
}

pub(super) fn keyword<'a>(name: &'static str) -> impl Fn(&'a str) -> Parsed<'a, &'a str> {
    move |input| verify(word, |found: &str| found.eq_ignore_ascii_case(name)).parse(input)
}

/// The words up to `end` or the end of the line, with one space between them.
pub(super) fn words_before<'a>(end: &'static str) -> impl Fn(&'a str) -> Parsed<'a, String> {
    move |input| {
        let other = verify(word, |found: &str| !found.eq_ignore_ascii_case(end));
        nom::multi::many0(other).map(|words| words.join(" ")).parse(input)
    }
}

/// The rest of the line, which may be empty.
pub(super) fn text(input: &str) -> Parsed<'_, String> {
    Ok(("", input.trim().to_owned()))
}

/// One word that `read` understands. The error says what was `expected`.
pub(super) fn field<'a, T>(
    expected: &'static str,
    read: impl Fn(&'a str) -> Option<T>,
) -> impl Fn(&'a str) -> Parsed<'a, T> {
    move |input| {
        let value = word(input).ok().and_then(|(left, found)| Some((left, read(found)?)));
        value.ok_or_else(|| nom::Err::Error(SyntaxError::expected(expected, input)))
    }
}

pub(super) fn value<'a, T: FromStr>(expected: &'static str) -> impl Fn(&'a str) -> Parsed<'a, T> {
    field(expected, |found| found.parse().ok())
}

pub(super) fn a_move(input: &str) -> Parsed<'_, Move> {
    value("a square or a pass")(input)
}

/// A whole number from 0 up. One too large for its use is the largest that fits.
pub(super) fn count<'a, T>(largest: T) -> impl Fn(&'a str) -> Parsed<'a, T>
where
    T: FromStr + Ord + Copy,
{
    field("a whole number", move |found| {
        let digits = found.bytes().all(|byte| byte.is_ascii_digit());
        digits.then(|| found.parse().map_or(largest, |number: T| number.min(largest)))
    })
}

pub(super) fn read_decimal(text: &str) -> Option<f64> {
    text.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

pub(super) fn decimal(input: &str) -> Parsed<'_, f64> {
    field("a number", read_decimal)(input)
}

/// An overdrawn clock is an empty one.
pub(super) fn duration(seconds: f64) -> Duration {
    // Rounded, because a long time falls a few nanoseconds short, and would print a unit less.
    Duration::from_micros((seconds.clamp(0.0, LONGEST_TIME.as_secs_f64()) * 1e6).round() as u64)
}

pub(super) fn seconds(input: &str) -> Parsed<'_, Duration> {
    decimal.map(duration).parse(input)
}

pub(super) fn milliseconds(input: &str) -> Parsed<'_, Duration> {
    decimal.map(|number| duration(number / 1000.0)).parse(input)
}
