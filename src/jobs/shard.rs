//! One machine's share of a job that is split over several.

use std::fmt;
use std::str::FromStr;

/// Shard `I/N` takes every Nth item, starting with the Ith. The default takes all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    number: u64,
    count: u64,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected I/N with I from 1 to N, such as 2/4")]
pub(crate) struct NotAShard;

impl Shard {
    /// Items count from 0.
    pub(crate) fn contains(self, index: u64) -> bool {
        index % self.count == self.number - 1
    }
}

impl Default for Shard {
    fn default() -> Self {
        Self { number: 1, count: 1 }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

impl FromStr for Shard {
    type Err = NotAShard;

    fn from_str(text: &str) -> Result<Self, NotAShard> {
        let (number, count) = text.split_once('/').ok_or(NotAShard)?;
        match (number.parse(), count.parse()) {
            (Ok(number), Ok(count)) if (1..=count).contains(&number) => Ok(Self { number, count }),
            _ => Err(NotAShard),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_count_from_one() {
        let shard: Shard = "2/3".parse().unwrap();
        assert!((0..8).filter(|&index| shard.contains(index)).eq([1, 4, 7]));
        for text in ["0/3", "4/3", "0/0", "2", "-1/2", "1/2/3", ""] {
            assert_eq!(text.parse::<Shard>(), Err(NotAShard), "{text}");
        }
    }
}
