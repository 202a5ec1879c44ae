//! The options that a UGI engine lists, and the values that they take.

use std::ops::RangeInclusive;

use crate::text::printable;

#[derive(Clone, Debug)]
pub(crate) struct ListedOption {
    pub(crate) name: String,
    /// What follows `type`, such as `spin default 1 min 1 max 64`.
    pub(super) kind: String,
}

impl ListedOption {
    /// Its entry in `listed`. An engine that went on without an option would not be the one that
    /// the user means to measure. The error reads on from the engine's name.
    pub(crate) fn find<'a>(listed: &'a [Self], name: &str) -> Result<&'a Self, String> {
        listed.iter().find(|option| option.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names: Vec<_> = listed.iter().map(|option| option.name.as_str()).collect();
            let names = if names.is_empty() { "none".into() } else { names.join(", ") };
            printable(&format!("has no option {name}; it lists {names}"))
        })
    }

    pub(crate) fn type_name(&self) -> &str {
        self.kind.split_whitespace().next().unwrap_or_default()
    }

    /// The word after `key`.
    pub(super) fn word(&self, key: &str) -> Option<&str> {
        self.kind.split_whitespace().skip_while(|&word| word != key).nth(1)
    }

    /// The value of `default`, `min` or `max`.
    pub(crate) fn number(&self, key: &str) -> Option<f64> {
        self.word(key)?.parse().ok().filter(|number: &f64| number.is_finite())
    }

    pub(crate) fn range(&self) -> RangeInclusive<f64> {
        self.number("min").unwrap_or(f64::NEG_INFINITY)
            ..=self.number("max").unwrap_or(f64::INFINITY)
    }

    /// The error reads on from the engine's name.
    pub(super) fn check(&self, value: &str) -> Result<(), String> {
        let is_among = |choices: &[&str]| choices.iter().any(|it| it.eq_ignore_ascii_case(value));
        let choices: Vec<_> = self.kind.split(" var ").skip(1).map(str::trim).collect();
        let (is_taken, expected) = match self.type_name() {
            "spin" => {
                let range = self.range();
                let fits = value.parse().is_ok_and(|whole: i64| range.contains(&(whole as f64)));
                (fits, format!("a whole number from {} to {}", range.start(), range.end()))
            }
            "check" => (is_among(&["true", "false"]), "true or false".into()),
            "combo" if !choices.is_empty() => (is_among(&choices), choices.join(" or ")),
            _ => return Ok(()),
        };
        let refusal = || printable(&format!("takes {expected} as {}, not \"{value}\"", self.name));
        is_taken.then_some(()).ok_or_else(refusal)
    }
}
