//! The report on a match, as text and as JSON.

use std::fmt;

use serde::Serialize;

use super::standings::{EngineTotals, Results, Standings};
use super::stats::{Evidence, Pairs, Rating, Sprt, Verdict, ratings};

#[derive(Debug, Serialize)]
pub(crate) struct Summary {
    games: u64,
    /// In the whole match, over all shards.
    scheduled: u64,
    seed: Option<u64>,
    engines: Vec<EngineRow>,
    pairings: Vec<PairingRow>,
    sprt: Option<Sprt>,
    #[serde(flatten)]
    evidence: Option<Evidence>,
}

#[derive(Clone, Copy, Debug, Serialize)]
struct Tally {
    wins: u64,
    draws: u64,
    losses: u64,
}

#[derive(Debug, Serialize)]
struct EngineRow {
    name: String,
    #[serde(flatten)]
    tally: Tally,
    forfeits: u64,
    score: Option<f64>,
    elo: Option<f64>,
    elo_error: Option<f64>,
    discs: Option<f64>,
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
}

impl From<Results> for Tally {
    fn from([losses, draws, wins]: Results) -> Self {
        Self { wins, draws, losses }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "+{} ={} -{}", self.wins, self.draws, self.losses)
    }
}

impl EngineRow {
    fn new(name: String, totals: EngineTotals, rating: Option<Rating>) -> Self {
        let mean = |total: f64, count: u64| (count > 0).then(|| total / count as f64);
        let (tally, games) = (Tally::from(totals.results), totals.results.iter().sum());
        Self {
            name,
            tally,
            forfeits: totals.forfeits,
            score: mean(tally.wins as f64 + tally.draws as f64 / 2.0, games),
            elo: rating.map(|rating| rating.elo),
            elo_error: rating.map(|rating| rating.error),
            discs: mean(totals.discs as f64, totals.played_out),
            seconds_per_move: mean(totals.time.as_secs_f64(), totals.moves),
            seconds_per_game: mean(totals.time.as_secs_f64(), games),
        }
    }

    fn cells(&self) -> Vec<String> {
        let figure = |value: Option<f64>, show: fn(f64) -> String| value.map_or("-".into(), show);
        vec![
            self.name.clone(),
            self.tally.wins.to_string(),
            self.tally.draws.to_string(),
            self.tally.losses.to_string(),
            self.forfeits.to_string(),
            figure(self.score, |score| format!("{:.1}%", 100.0 * score)),
            figure(self.elo, |elo| format!("{elo:+.1}")),
            figure(self.elo_error, |error| format!("±{error:.1}")),
            figure(self.discs, |discs| format!("{discs:+.2}")),
            figure(self.seconds_per_move, |time| format!("{time:.4}")),
            figure(self.seconds_per_game, |time| format!("{time:.3}")),
        ]
    }
}

/// Two engines are rated against each other, and more against the mean of the field.
fn rate(standings: &Standings) -> Option<Vec<Rating>> {
    if standings.engines.len() == 2 {
        let first = standings.pairings[0].pairs.rating()?;
        // Subtraction, because negation would print a level match as -0.
        return Some(vec![first, Rating { elo: 0.0 - first.elo, ..first }]);
    }
    let pairings = standings.schedule.pairings.iter().zip(&standings.pairings);
    let meetings: Vec<_> = pairings.map(|(&[a, b], totals)| (a, b, totals.pairs)).collect();
    ratings(standings.engines.len(), &meetings)
}

impl Summary {
    pub(super) fn new(standings: &Standings, seed: Option<u64>) -> Self {
        let name = |engine: usize| standings.settings.engines[engine].name.clone();
        let ratings = rate(standings);
        let engines = standings.engines.iter().enumerate().map(|(engine, &totals)| {
            EngineRow::new(name(engine), totals, ratings.as_ref().map(|all| all[engine]))
        });
        let pairings = standings.schedule.pairings.iter().zip(&standings.pairings);
        let pairings = pairings.map(|(&[first, second], totals)| PairingRow {
            first: name(first),
            second: name(second),
            tally: totals.results.into(),
            pairs: totals.pairs,
        });
        Self {
            games: standings.games(),
            scheduled: standings.schedule.games,
            seed,
            engines: engines.collect(),
            pairings: pairings.collect(),
            sprt: standings.settings.sprt,
            evidence: standings.evidence(),
        }
    }

    /// The results of `row` against `column`.
    fn meeting(&self, row: &str, column: &str) -> Option<Tally> {
        self.pairings.iter().find_map(|PairingRow { first, second, tally, .. }| {
            let reversed = Tally { wins: tally.losses, losses: tally.wins, ..*tally };
            let seen_from = |one, other, tally| (one == row && other == column).then_some(tally);
            seen_from(first, second, *tally).or(seen_from(second, first, reversed))
        })
    }

    fn write_cross_table(&self, f: &mut fmt::Formatter<'_>, ranked: &[&EngineRow]) -> fmt::Result {
        let names = || ranked.iter().map(|engine| engine.name.as_str());
        let row = |name: &str| {
            let cell = |other| self.meeting(name, other).map_or("-".into(), |met| met.to_string());
            [name.into()].into_iter().chain(names().map(cell)).collect()
        };
        writeln!(f)?;
        write_table(f, ["Against"].into_iter().chain(names()), names().map(row))
    }
}

/// The score so far, on one line. A narrow terminal cuts off its end.
pub(super) fn headline(standings: &Standings) -> String {
    let entries = standings.settings.engines.iter().zip(&standings.engines);
    let shown = if standings.engines.len() == 2 { 1 } else { usize::MAX };
    let mut parts: Vec<_> = entries
        .take(shown)
        .map(|(engine, totals)| format!("{} {}", engine.name, Tally::from(totals.results)))
        .collect();
    parts.extend(standings.llr_so_far().map(|llr| format!("LLR {llr:.2}")));
    if let [only] = standings.pairings[..] {
        parts.extend(only.pairs.rating().map(|it| format!("Elo {:+.0} ±{:.0}", it.elo, it.error)));
    }
    parts.join(", ")
}

fn write_table<'a>(
    f: &mut fmt::Formatter<'_>,
    header: impl Iterator<Item = &'a str>,
    rows: impl Iterator<Item = Vec<String>>,
) -> fmt::Result {
    let rows: Vec<Vec<_>> = [header.map(String::from).collect()].into_iter().chain(rows).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths: Vec<_> = (0..rows[0].len()).filter_map(width).collect();
    rows.iter().try_for_each(|row| {
        write!(f, "{:<1$}", row[0], widths[0])?;
        row.iter()
            .zip(&widths)
            .skip(1)
            .try_for_each(|(cell, width)| write!(f, "  {cell:>width$}"))?;
        writeln!(f)
    })
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut ranked: Vec<_> = self.engines.iter().collect();
        if ranked.len() > 2 {
            ranked.sort_by(|a, b| b.elo.unwrap_or_default().total_cmp(&a.elo.unwrap_or_default()));
        }
        let header = "Engine Wins Draws Losses Forfeits Score Elo 95% Discs s/move s/game";
        write_table(f, header.split(' '), ranked.iter().map(|engine| engine.cells()))?;
        if let [PairingRow { first, pairs, .. }] = &self.pairings[..] {
            writeln!(f, "\nPairs in which {first} scored 0, ½, 1, 1½ and 2: {:?}", pairs.0)?;
        } else {
            self.write_cross_table(f, &ranked)?;
            writeln!(f)?;
        }
        if let Some((test, Evidence { llr, verdict, .. })) = self.sprt.zip(self.evidence) {
            let verdict = match verdict {
                Verdict::Undecided => "undecided",
                Verdict::H0 => "H0 accepted",
                Verdict::H1 => "H1 accepted",
            };
            let (Sprt { elo0, elo1, .. }, (lower, upper)) = (test, test.bounds());
            writeln!(f, "SPRT [{elo0}, {elo1}]: LLR {llr:.2} ({lower:.2}, {upper:.2}), {verdict}")?;
        }
        write!(f, "{} of {} games", self.games, self.scheduled)?;
        self.seed.map_or(Ok(()), |seed| write!(f, ", openings from seed {seed}"))
    }
}
