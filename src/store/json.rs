//! How values are spelled in stored JSON.

use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A value stored as the text that users type for it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Text<T>(pub(crate) T);

impl<T: Display> Serialize for Text<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Text<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Self).map_err(D::Error::custom)
    }
}

/// A time stored as a number of seconds, to the microsecond.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "f64", try_from = "f64")]
pub(crate) struct Seconds(pub(crate) Duration);

impl From<Seconds> for f64 {
    fn from(time: Seconds) -> Self {
        time.0.as_micros() as f64 / 1e6
    }
}

impl TryFrom<f64> for Seconds {
    type Error = &'static str;

    fn try_from(seconds: f64) -> Result<Self, Self::Error> {
        let micros = (0.0..=1e9).contains(&seconds).then(|| (seconds * 1e6).round() as u64);
        micros.map(Duration::from_micros).map(Self).ok_or("a time is out of range")
    }
}

/// Parses a file's content. A later release's is named as such, however it differs.
pub(crate) fn parse_versioned<T: DeserializeOwned>(json: &[u8], known: u32) -> Result<T, String> {
    #[derive(Deserialize)]
    struct Stamp {
        version: u32,
    }
    let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
    let describe = |cause: serde_json::Error| crate::text::printable(&cause.to_string());
    match serde_json::from_slice(json).map_err(describe)? {
        Stamp { version } if (1..=known).contains(&version) => {
            serde_json::from_slice(json).map_err(describe)
        }
        Stamp { version } => {
            Err(format!("it has version {version}, and this release reads version {known}"))
        }
    }
}
