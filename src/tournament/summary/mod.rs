//! The figures of a match or of a pool of matches, in the shape of their JSON.

mod text;

use serde::Serialize;

pub(super) use text::{Table, headline};

use super::plan::Plan;
use super::standings::Standings;
use super::stats::{Estimate, Margins, Pairs, Sprt, SprtState, ratings};
use super::totals::{PairingTotals, Results, Totals};

#[derive(Debug, Serialize)]
pub(crate) struct Summary {
    games: u64,
    /// In the whole match, over all shards. A pool has no schedule.
    scheduled: Option<u64>,
    seed: Option<u64>,
    pub(super) engines: Vec<EngineRow>,
    pairings: Vec<PairingRow>,
    pub(super) sprt: Option<Sprt>,
    #[serde(flatten)]
    evidence: Option<SprtState>,
    pub(super) warnings: Vec<String>,
}

#[derive(Clone, Copy, Debug, Serialize)]
struct Tally {
    wins: u64,
    draws: u64,
    losses: u64,
}

#[derive(Debug, Serialize)]
pub(super) struct EngineRow {
    pub(super) name: String,
    #[serde(flatten)]
    tally: Tally,
    forfeits: u64,
    score: Option<f64>,
    pub(super) elo: Option<f64>,
    pub(super) elo_error: Option<f64>,
    discs: Option<f64>,
    discs_error: Option<f64>,
    seconds_per_move: Option<f64>,
    seconds_per_game: Option<f64>,
}

/// From the side of `first`.
#[derive(Debug, Serialize)]
struct PairingRow {
    first: String,
    second: String,
    #[serde(flatten)]
    tally: Tally,
    pairs: Pairs,
    los: Option<f64>,
    nelo: Option<f64>,
    nelo_error: Option<f64>,
}

impl From<Results> for Tally {
    fn from([losses, draws, wins]: Results) -> Self {
        Self { wins, draws, losses }
    }
}

impl EngineRow {
    fn new(totals: &Totals, engine: usize, rating: Option<Estimate>) -> Self {
        let mean = |total: f64, count: u64| (count > 0).then(|| total / count as f64);
        let own = &totals.engines[engine];
        let (tally, games) = (Tally::from(own.results), own.results.iter().sum());
        let mut margins = Margins::default();
        for pairing in totals.pairings.iter().filter_map(|pairing| pairing.seen_by(engine)) {
            margins += pairing.margins;
        }
        let discs = mean(own.discs as f64, own.played_out);
        // The interval is about the mean of whole pairs, from which a lone game can pull the mean.
        let reach = |(discs, pairs): (f64, Estimate)| pairs.error + (discs - pairs.value).abs();
        Self {
            name: own.name.clone(),
            tally,
            forfeits: own.forfeits,
            score: mean(tally.wins as f64 + tally.draws as f64 / 2.0, games),
            elo: rating.map(|rating| rating.value),
            elo_error: rating.map(|rating| rating.error),
            discs,
            discs_error: discs.zip(margins.mean()).map(reach),
            seconds_per_move: mean(own.time.as_secs_f64(), own.moves),
            seconds_per_game: mean(own.time.as_secs_f64(), games),
        }
    }
}

impl PairingRow {
    fn new(totals: &Totals, pairing: &PairingTotals) -> Self {
        let [first, second] = pairing.engines.map(|engine| totals.engines[engine].name.clone());
        let normalised = pairing.rated_pairs().normalised_elo();
        Self {
            first,
            second,
            tally: pairing.results.into(),
            pairs: pairing.pairs,
            los: pairing.rated_pairs().likelihood_of_superiority(),
            nelo: normalised.map(|it| it.value),
            nelo_error: normalised.map(|it| it.error),
        }
    }
}

/// Two engines are rated against each other, and more against the mean of the field.
fn rate(totals: &Totals) -> Vec<Option<Estimate>> {
    if let [only] = totals.pairings[..] {
        let first = only.rated_pairs().elo();
        // Subtraction, because negation would print a level match as -0.
        return vec![first, first.map(|first| Estimate { value: 0.0 - first.value, ..first })];
    }
    let meeting = |it: &PairingTotals| (it.engines[0], it.engines[1], it.rated_pairs());
    ratings(totals.engines.len(), &totals.pairings.iter().map(meeting).collect::<Vec<_>>())
}

/// Why some ratings are missing.
fn warnings(totals: &Totals, ratings: &[Option<Estimate>]) -> Vec<String> {
    let name = |engine: usize| &totals.engines[engine].name;
    let void = totals.pairings.iter().filter(|pairing| pairing.is_void()).map(|pairing| {
        let ([first, second], games) = (pairing.engines.map(name), pairing.games());
        let forfeits = pairing.forfeits;
        format!("{first} against {second} is not rated: {forfeits} of {games} games were forfeited")
    });
    let is_apart =
        |&engine: &usize| ratings[engine].is_none() && ratings.iter().any(Option::is_some);
    let apart = (0..ratings.len()).filter(is_apart);
    let apart =
        apart.map(|it| format!("{} has no Elo: no rated pair links it to the rest", name(it)));
    void.chain(apart).collect()
}

impl Summary {
    pub(super) fn of_pool(totals: &Totals) -> Self {
        let ratings = rate(totals);
        let engines = ratings.iter().enumerate().map(|(at, &it)| EngineRow::new(totals, at, it));
        Self {
            games: totals.games(),
            scheduled: None,
            seed: None,
            engines: engines.collect(),
            pairings: totals.pairings.iter().map(|it| PairingRow::new(totals, it)).collect(),
            sprt: None,
            evidence: None,
            warnings: warnings(totals, &ratings),
        }
    }

    pub(super) fn of_match(standings: &Standings, plan: &Plan) -> Self {
        let (totals, sprt) = (&standings.totals, standings.settings.sprt);
        let is_rated = |_: &SprtState| !totals.pairings[0].is_void();
        Self {
            scheduled: Some(standings.schedule.games),
            seed: plan.openings.seed,
            sprt,
            evidence: sprt
                .map(|it| standings.weigh(it).last().filter(is_rated).unwrap_or_default()),
            ..Self::of_pool(totals)
        }
    }

    pub(crate) fn forfeits(&self) -> u64 {
        self.engines.iter().map(|engine| engine.forfeits).sum()
    }

    /// A field is ranked. Two engines keep their order, since figures are from the first's side.
    pub(super) fn ranked(&self) -> Vec<&EngineRow> {
        let mut ranked: Vec<_> = self.engines.iter().collect();
        if ranked.len() > 2 {
            let elo = |engine: &EngineRow| engine.elo.unwrap_or(f64::NEG_INFINITY);
            ranked.sort_by(|one, other| elo(other).total_cmp(&elo(one)));
        }
        ranked
    }
}
