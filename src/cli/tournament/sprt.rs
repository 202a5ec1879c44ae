//! The words of `--sprt`.

use super::key_values;
use crate::tournament::{Hypotheses, Sprt};

pub(super) fn parse(words: &[String]) -> Result<Sprt, String> {
    const KEYS: [&str; 6] = ["elo0", "elo1", "discs0", "discs1", "alpha", "beta"];
    let mut values = [None; KEYS.len()];
    let take = |key: &str, value: &str| {
        let known = KEYS.iter().position(|&known| known == key);
        let index = known.ok_or_else(|| format!("the keys are {}", KEYS.join(", ")))?;
        values[index] = Some(value.parse::<f64>().map_err(|_| "expected a number")?);
        Ok(())
    };
    key_values::read(words, take).map_err(|cause| format!("--sprt {cause}"))?;
    let [elo0, elo1, discs0, discs1, alpha, beta] = values;
    let hypotheses = match (elo0.or(elo1), discs0.or(discs1)) {
        (Some(_), Some(_)) => return Err("--sprt tests Elo or discs, not both".into()),
        (_, None) => Hypotheses::Elo { elo0: elo0.unwrap_or(0.0), elo1: elo1.unwrap_or(10.0) },
        _ => Hypotheses::Discs { discs0: discs0.unwrap_or(0.0), discs1: discs1.unwrap_or(0.5) },
    };
    let usual = Sprt::default();
    let test =
        Sprt { hypotheses, alpha: alpha.unwrap_or(usual.alpha), beta: beta.unwrap_or(usual.beta) };
    test.check().map(|()| test).map_err(|cause| format!("--sprt: {cause}"))
}
