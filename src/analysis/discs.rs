//! Scores and losses as they are shown, so that the shown figures add up.

use std::fmt;
use std::iter::Sum;
use std::ops::Sub;

use serde::{Deserialize, Serialize};
use serde_json::Number;

use crate::board::Color;
use crate::eval::Score;

/// In hundredths of a disc. A whole number is written without decimals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "Number", from = "f64")]
pub(crate) struct Discs(i32);

impl Discs {
    pub(crate) const ZERO: Self = Self(0);

    /// With a plus sign if it is above zero.
    pub(crate) fn signed(self) -> String {
        format!("{}{self}", if self.0 > 0 { "+" } else { "" })
    }

    /// Turns a score for `side` into one for black, or back again.
    pub(crate) fn for_black(self, side: Color) -> Self {
        Self(self.0 * side.sign())
    }

    pub(crate) fn abs(self) -> Self {
        Self(self.0.abs())
    }

    pub(crate) fn value(self) -> f64 {
        f64::from(self.0) / 100.0
    }
}

impl From<Score> for Discs {
    fn from(score: Score) -> Self {
        Self(score.hundredths())
    }
}

impl From<f64> for Discs {
    /// The limit is far above any total, and keeps a damaged file from overflowing a difference.
    fn from(discs: f64) -> Self {
        Self((100.0 * discs.clamp(-1e6, 1e6)).round() as i32)
    }
}

impl From<Discs> for Number {
    fn from(discs: Discs) -> Self {
        let fraction = Self::from_f64(discs.value()).filter(|_| discs.0 % 100 != 0);
        fraction.unwrap_or((discs.0 / 100).into())
    }
}

impl Sub for Discs {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Sum for Discs {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        Self(terms.map(|term| term.0).sum())
    }
}

impl fmt::Display for Discs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 % 100 == 0 { (self.0 / 100).fmt(f) } else { write!(f, "{:.2}", self.value()) }
    }
}
