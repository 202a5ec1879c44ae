//! Reading the values of options.

use std::time::Duration;

use clap::builder::RangedU64ValueParser;
use encoding_rs::Encoding;

use crate::board::Color;
use crate::kernel::{Cpu, CpuError};

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Side {
    Black,
    White,
}

impl From<Side> for Color {
    fn from(side: Side) -> Self {
        match side {
            Side::Black => Self::Black,
            Side::White => Self::White,
        }
    }
}

/// Reads a whole number from 1 to `most`.
pub(super) fn count_up_to(most: usize) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most as u64)
}

/// Reads a time. The limit keeps every deadline within the range of the system's clock.
pub(super) fn seconds(text: &str) -> Result<Duration, String> {
    number_up_to(1e7, "seconds", text).map(Duration::from_secs_f64)
}

pub(super) fn discs(text: &str) -> Result<f64, String> {
    number_up_to(128.0, "discs", text)
}

fn number_up_to(most: f64, unit: &str, text: &str) -> Result<f64, String> {
    let number = text.parse().ok().filter(|number| (0.0..=most).contains(number));
    number.ok_or_else(|| format!("expected a number of {unit} from 0 to {most}, such as 0.5"))
}

/// Knows the names that browsers do, and Windows' own for Japanese.
pub(super) fn encoding(name: &str) -> Result<&'static Encoding, &'static str> {
    let name = name.to_lowercase().replace("cp932", "ms932").replace("latin-1", "latin1");
    Encoding::for_label_no_replacement(name.as_bytes())
        .ok_or("expected a name such as utf-8, utf-16le, shift_jis, gbk or windows-1252")
}

pub(super) fn tier(text: &str) -> Result<Cpu, CpuError> {
    Cpu::with_tier(text.parse()?)
}

pub(super) fn between(least: f64, most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| format!("expected a number from {least} to {most}"))
    }
}
