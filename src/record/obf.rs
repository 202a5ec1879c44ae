//! The scores on an OBF line: `CELLS SIDE; G8:+18; H1:+12;`, or `CELLS SIDE; :+18`.

use crate::board::Move;

/// For the side to move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct KnownScore {
    /// None if the score is the position's, and no move is named.
    pub(crate) played: Option<Move>,
    pub(crate) discs: f64,
}

/// Any other field is passed over, such as Edax's `--:-127` for no move.
pub(crate) fn known_scores(fields: &str) -> Vec<KnownScore> {
    let score = |field: &str| {
        let (played, discs) = field.split_once(':')?;
        let discs = discs.trim().parse().ok().filter(|discs| (-64.0..=64.0).contains(discs))?;
        let played = Some(played.trim()).filter(|played| !played.is_empty());
        Some(KnownScore { played: played.map(str::parse).transpose().ok()?, discs })
    };
    fields.split(';').filter_map(score).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_are_read_with_or_without_a_move() {
        let found = known_scores(" G8:+18; h1 : -1.5;:+10; --:-127; see: page 4; A1:NaN;");
        let found = found.iter().map(|it| (it.played.map(|it| it.to_string()), it.discs));
        let expected = [(Some("g8".into()), 18.0), (Some("h1".into()), -1.5), (None, 10.0)];
        assert_eq!(Vec::from_iter(found), expected);
    }
}
