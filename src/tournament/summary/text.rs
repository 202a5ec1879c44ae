//! A summary in words and tables.

use std::fmt;

use console::{Alignment, measure_text_width, pad_str};

use super::{EngineRow, PairingRow, Summary, Tally};
use crate::jobs::rounded;
use crate::tournament::standings::Standings;
use crate::tournament::stats::{SprtState, Verdict};

/// Each row starts with its name, and goes on with figures.
pub(crate) struct Table {
    pub(crate) header: Vec<String>,
    pub(crate) rows: Vec<Vec<String>>,
}

impl Table {
    /// The `header` has its cells parted by spaces.
    pub(crate) fn new(header: &str, rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        Self { header: header.split(' ').map(Into::into).collect(), rows: Vec::from_iter(rows) }
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = || [&self.header].into_iter().chain(&self.rows);
        let width = |column: usize| rows().map(|row| measure_text_width(&row[column])).max();
        let widths: Vec<_> = (0..self.header.len()).filter_map(width).collect();
        rows().try_for_each(|row| {
            write!(f, "{}", pad_str(&row[0], widths[0], Alignment::Left, None))?;
            for (cell, &width) in row.iter().zip(&widths).skip(1) {
                write!(f, "  {}", pad_str(cell, width, Alignment::Right, None))?;
            }
            writeln!(f)
        })
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "+{} ={} -{}", self.wins, self.draws, self.losses)
    }
}

fn figure(value: Option<f64>, show: fn(f64) -> String) -> String {
    value.map_or("-".into(), show)
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn cells(engine: &EngineRow) -> Vec<String> {
    vec![
        engine.name.clone(),
        engine.tally.wins.to_string(),
        engine.tally.draws.to_string(),
        engine.tally.losses.to_string(),
        engine.forfeits.to_string(),
        figure(engine.score, percent),
        figure(engine.elo, |elo| format!("{:+.1}", rounded(elo, 1))),
        figure(engine.elo_error, |error| format!("±{error:.1}")),
        figure(engine.discs, |discs| format!("{:+.2}", rounded(discs, 2))),
        figure(engine.discs_error, |error| format!("±{error:.2}")),
        figure(engine.seconds_per_move, |time| format!("{time:.4}")),
        figure(engine.seconds_per_game, |time| format!("{time:.3}")),
    ]
}

impl Summary {
    pub(in crate::tournament) fn standings_table(&self) -> Table {
        let header = "Engine Wins Draws Losses Forfeits Score Elo 95% Discs 95% s/move s/game";
        Table::new(header, self.ranked().into_iter().map(cells))
    }

    /// `cell` is also told whether the row's engine is the pairing's first.
    fn square_table(&self, corner: &str, cell: fn(&PairingRow, bool) -> String) -> Table {
        let names: Vec<_> = self.ranked().iter().map(|engine| &engine.name).collect();
        let meeting = |row: &String, column: &String| {
            let has = |it: &&PairingRow| {
                [[row, column], [column, row]].contains(&[&it.first, &it.second])
            };
            self.pairings.iter().find(has).map_or("-".into(), |it| cell(it, it.first == *row))
        };
        let row = |&name: &&String| {
            [name.clone()]
                .into_iter()
                .chain(names.iter().map(|other| meeting(name, other)))
                .collect()
        };
        let header = [corner.into()].into_iter().chain(names.iter().map(|&name| name.clone()));
        Table { header: header.collect(), rows: names.iter().map(row).collect() }
    }

    pub(in crate::tournament) fn cross_table(&self) -> Table {
        self.square_table("Against", |&PairingRow { tally, .. }, is_first| {
            let reversed = Tally { wins: tally.losses, losses: tally.wins, ..tally };
            if is_first { tally } else { reversed }.to_string()
        })
    }

    pub(in crate::tournament) fn superiority_table(&self) -> Table {
        self.square_table("LOS", |pairing, is_first| {
            figure(pairing.los.map(|los| if is_first { los } else { 1.0 - los }), percent)
        })
    }

    /// What the tables leave to be said of two engines.
    pub(in crate::tournament) fn duel_lines(&self) -> Vec<String> {
        let [PairingRow { first, pairs, los, nelo, nelo_error, .. }] = &self.pairings[..] else {
            return Vec::new();
        };
        let mut lines =
            vec![format!("Pairs in which {first} scored 0, ½, 1, 1½ and 2: {:?}", pairs.0)];
        if let (Some(los), Some(nelo), Some(error)) = (los, nelo, nelo_error) {
            let nelo = rounded(*nelo, 1);
            lines.push(format!("LOS {}, normalised Elo {nelo:+.1} ±{error:.1}", percent(*los)));
        }
        if let Some((test, SprtState { llr, verdict, .. })) = self.sprt.zip(self.evidence) {
            let verdict = match verdict {
                Verdict::Undecided => "undecided",
                Verdict::H0 => "H0 accepted",
                Verdict::H1 => "H1 accepted",
            };
            let (lower, upper) = test.bounds();
            lines.push(format!("{test}: LLR {llr:.2} ({lower:.2}, {upper:.2}), {verdict}"));
        }
        lines
    }

    pub(in crate::tournament) fn game_count(&self) -> String {
        let scheduled = self.scheduled.map_or("pooled".into(), |all| format!("of {all}"));
        let seed = self.seed.map(|seed| format!(", openings from seed {seed}"));
        format!("{} {scheduled} games{}", self.games, seed.unwrap_or_default())
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.standings_table())?;
        if self.pairings.len() > 1 {
            writeln!(f, "{}\n{}", self.cross_table(), self.superiority_table())?;
        }
        self.duel_lines()
            .iter()
            .chain(&self.warnings)
            .try_for_each(|line| writeln!(f, "{line}"))?;
        f.write_str(&self.game_count())
    }
}

/// The score so far, on one line. A narrow terminal cuts off its end.
pub(crate) fn headline(standings: &Standings) -> String {
    let totals = &standings.totals;
    let shown = if totals.engines.len() == 2 { 1 } else { usize::MAX };
    let engines = totals.engines.iter().take(shown);
    let mut parts =
        Vec::from_iter(engines.map(|it| format!("{} {}", it.name, Tally::from(it.results))));
    if let [only] = totals.pairings[..]
        && let Some(elo) = only.rated_pairs().elo()
    {
        parts.extend(standings.llr_so_far().map(|llr| format!("LLR {llr:.2}")));
        parts.push(format!("Elo {:+.0} ±{:.0}", rounded(elo.value, 0), elo.error));
        parts.extend(
            only.margins
                .mean()
                .map(|it| format!("discs {:+.2} ±{:.2}", rounded(it.value, 2), it.error)),
        );
    }
    parts.join(", ")
}
