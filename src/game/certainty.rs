//! How sure a score is.

/// How far the scores of a report can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Certainty {
    /// They come from an opening book, and the depth is its level.
    Book,
    /// The search stopped short of the end of the game.
    Estimate,
    /// It reached the end, but skipped lines that it was this sure about, in percent.
    Probable(u8),
    /// It is proved to lie outside the window asked for, at the score or further out.
    Outcome,
    Exact,
}

impl Certainty {
    /// None for an estimate, and 100 for a proof.
    pub(crate) fn percent(self) -> Option<u8> {
        match self {
            Self::Book | Self::Estimate => None,
            Self::Probable(percent) => Some(percent),
            Self::Outcome | Self::Exact => Some(100),
        }
    }
}
