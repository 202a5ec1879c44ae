//! The state of one match. A finished game leaves two bytes behind, so memory stays flat.

use super::Settings;
use super::schedule::{Schedule, ScheduledGame};
use super::stats::{PairResult, Sprt, SprtState, Verdict};
use super::totals::{EngineTotals, PairingTotals, Totals, half_points};
use super::verify::verify;
use crate::board::Color;
use crate::record::match_folder::Outcome;

#[derive(Clone, Copy, Debug)]
struct GameResult {
    /// For the pairing's first engine.
    margin: i8,
    counts_discs: bool,
}

#[derive(Debug)]
pub(super) struct Standings {
    pub(super) settings: Settings,
    pub(super) schedule: Schedule,
    pub(super) totals: Totals,
    /// By game.
    results: Vec<Option<GameResult>>,
    /// The test takes pairs in the order of the schedule, not as they finish. Its verdict then
    /// depends neither on how long games last nor on how they are shared out.
    evidence: SprtState,
    pairs_weighed: u64,
}

impl Standings {
    pub(super) fn new(settings: &Settings) -> Self {
        let schedule = Schedule::new(settings);
        let pairing = |&engines: &[usize; 2]| PairingTotals { engines, ..PairingTotals::default() };
        let totals = Totals {
            engines: settings.engines.iter().map(|it| EngineTotals::named(&it.name)).collect(),
            pairings: schedule.pairings.iter().map(pairing).collect(),
        };
        let (settings, evidence) = (settings.clone(), SprtState::default());
        Self { settings, schedule, totals, results: Vec::new(), evidence, pairs_weighed: 0 }
    }

    pub(super) fn has(&self, game: u64) -> bool {
        self.result(game).is_some()
    }

    fn result(&self, game: u64) -> Option<GameResult> {
        *self.results.get(game as usize)?
    }

    fn pair_result(&self, pair: u64) -> Option<PairResult> {
        let [one, other] = [self.result(2 * pair)?, self.result(2 * pair + 1)?].map(|it| it.margin);
        Some(PairResult {
            half_points: half_points(one.into()) + half_points(other.into()),
            discs: f64::midpoint(one.into(), other.into()),
        })
    }

    /// Enters a game that was read from a file.
    pub(super) fn restore(&mut self, game: &Outcome) -> Result<(), String> {
        let scheduled = verify(game, &self.settings, &self.schedule)?;
        if self.has(scheduled.game) {
            return Err(format!("game {} has been counted already", game.id));
        }
        self.enter(scheduled, game);
        Ok(())
    }

    pub(super) fn enter(&mut self, scheduled: ScheduledGame, game: &Outcome) {
        for (color, engine) in [Color::Black, Color::White].into_iter().zip(scheduled.engines) {
            self.totals.engines[engine].enter(color, game);
        }
        let margin = if scheduled.is_return() { -game.margin } else { game.margin };
        let (index, counts_discs) = (scheduled.game as usize, game.end.counts_discs());
        self.results.resize(self.results.len().max(index + 1), None);
        self.results[index] = Some(GameResult { margin: margin as i8, counts_discs });
        let (pair, twin) = (self.pair_result(scheduled.pair()), self.result(scheduled.game ^ 1));

        let pairing = &mut self.totals.pairings[scheduled.pairing];
        pairing.results[usize::from(half_points(margin))] += 1;
        pairing.forfeits += u64::from(game.end.is_forfeit());
        if let Some((pair, twin)) = pair.zip(twin) {
            pairing.pairs.add(pair.half_points);
            if counts_discs && twin.counts_discs {
                pairing.margins.add(pair.discs);
            }
        }
        while let Some((test, pair)) = self.settings.sprt.zip(self.pair_result(self.pairs_weighed))
        {
            test.weigh(&mut self.evidence, pair);
            self.pairs_weighed += 1;
        }
    }

    /// Whether no game yet to be played could change the verdict of the test.
    pub(super) fn is_decided(&self) -> bool {
        self.evidence.verdict != Verdict::Undecided
    }

    /// The state of `test` after each finished pair, passing over any gaps, up to its verdict.
    pub(super) fn weigh(&self, test: Sprt) -> impl Iterator<Item = SprtState> {
        let pairs = (0..self.results.len() as u64 / 2).filter_map(|pair| self.pair_result(pair));
        pairs.scan(SprtState::default(), move |evidence, pair| {
            (evidence.verdict == Verdict::Undecided).then(|| {
                test.weigh(evidence, pair);
                *evidence
            })
        })
    }

    /// The ratio over the pairs before the first gap, which costs nothing to know.
    pub(super) fn llr_so_far(&self) -> Option<f64> {
        (self.pairs_weighed > 0).then_some(self.evidence.llr)
    }
}
