//! The result for one game, as it is printed in JSON and stored by `--out`.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Analyzer;
use crate::analysis::{Discs, ScoredGame, Verdict};
use crate::board::Color;
use crate::jobs::batch::{Job, TaskResult};
use crate::record::Record;
use crate::store::Seconds;

/// What is not read back comes from the input or follows from the moves: see `complete`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Analysis {
    version: u32,
    /// Its place in the input. The file is named if there are several.
    pub(super) game: u64,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub(super) file: Option<String>,
    #[serde(flatten)]
    pub(super) key: GameKey,
    #[serde(skip_deserializing)]
    pub(super) opening: Option<&'static str>,
    /// The bad move at which the game is cut off.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub(super) error: Option<String>,
    #[serde(skip_deserializing)]
    pub(super) dealt: usize,
    pub(super) black_loss: Discs,
    pub(super) white_loss: Discs,
    /// The part lost on moves whose scores are exact.
    pub(super) black_endgame_loss: Discs,
    pub(super) white_endgame_loss: Discs,
    #[serde(flatten, skip_deserializing)]
    pub(super) verdict: Verdict,
    /// The number of the move that left the book. It is never stored, since books change.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub(super) left_book: Option<usize>,
    #[serde(flatten)]
    pub(super) scored: ScoredGame,
    seconds: Seconds,
    options: String,
    /// The search and the weights. The first release did not store them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) engine: Option<String>,
}

/// What tells one game from another.
#[derive(Serialize, Deserialize)]
pub(super) struct GameKey {
    pub(super) black: String,
    pub(super) white: String,
    start: String,
    pub(super) transcript: String,
}

impl GameKey {
    pub(super) fn new(record: &Record) -> Self {
        Self {
            black: record.black.name.clone(),
            white: record.white.name.clone(),
            start: record.game().start().to_string(),
            transcript: record.game().transcript(),
        }
    }

    pub(super) fn text(&self) -> String {
        let Self { black, white, start, transcript } = self;
        format!("{start} {transcript} {black:?} {white:?}")
    }
}

impl Analysis {
    /// It is still to be completed.
    pub(super) fn new(job: &Job, analyzer: &Analyzer, scored: ScoredGame, time: Duration) -> Self {
        Self {
            version: Self::VERSION,
            game: job.number,
            file: None,
            key: GameKey::new(&job.record),
            opening: None,
            error: None,
            dealt: 0,
            black_loss: Discs::ZERO,
            white_loss: Discs::ZERO,
            black_endgame_loss: Discs::ZERO,
            white_endgame_loss: Discs::ZERO,
            verdict: Verdict::default(),
            left_book: None,
            scored,
            seconds: Seconds(time),
            options: analyzer.to_string(),
            engine: Some(analyzer.fingerprint.clone()),
        }
    }

    /// Leaves out the first `skipped` moves, and works out all that follows from the rest.
    pub(super) fn complete(&mut self, job: &Job, skipped: usize) {
        (self.game, self.file, self.error) = (job.number, job.file(), job.error.clone());
        self.opening = job.record.game().opening();
        self.scored.moves.retain(|each| each.number > skipped);
        self.scored.imply_lines();
        (self.black_loss, self.black_endgame_loss) = self.scored.losses(Color::Black);
        (self.white_loss, self.white_endgame_loss) = self.scored.losses(Color::White);
        // The record's result is not that of a game which is cut off.
        self.verdict =
            Verdict::new(&self.scored, self.dealt, job.error.is_none().then_some(&job.record));
    }
}

impl TaskResult for Analysis {
    const VERSION: u32 = 1;
    const COMMAND: &str = "analyze";
    const DONE: &str = "analysed";
    const MARKER: &str = "transcript";

    fn key(&self) -> String {
        self.key.text()
    }

    fn options(&self) -> &str {
        &self.options
    }

    fn nodes(&self) -> u64 {
        self.scored.nodes
    }
}
