//! The games of a page, and the JSON that it gets of them. `data.js` describes that too.

use std::fmt::Display;

use serde::Serialize;

use super::players::{Habit, PlayerLosses, habits, losses_by_player};
use crate::analysis::{Discs, title};
use crate::board::{Color, Position, RuleSet, Rules, Square};
use crate::jobs::batch::Job;
use crate::record::Record;
use crate::store::Text;
use crate::study::analyze::table::player_name;
use crate::study::analyze::{Analysis, Analyzer};
use crate::text::printable;

pub(crate) struct Collection {
    pub(crate) analyzer: Analyzer,
    /// In the order of their numbers.
    pub(crate) games: Vec<PageGame>,
    /// What is missing from them, and why.
    pub(crate) omissions: Vec<String>,
}

pub(crate) struct PageGame {
    pub(crate) job: Job,
    /// `study` analyses a game when it is first shown.
    pub(crate) analysis: Option<Analysis>,
}

#[derive(Serialize)]
pub(crate) struct Index<'a> {
    games: Vec<Summary>,
    omissions: &'a [String],
    /// The options that decide the scores.
    options: String,
    players: Vec<PlayerLosses>,
    habits: Vec<Habit>,
}

#[derive(Serialize)]
struct Summary {
    number: u64,
    names: [String; 2],
    event: String,
    date: String,
    opening: Option<&'static str>,
    start: Text<Position>,
    edge_capture: bool,
    no_pass: bool,
    transcript: String,
    dealt: usize,
    variations: Vec<String>,
    /// What a reader would otherwise assume wrongly.
    notes: Vec<String>,
    result: String,
    losses: Option<[Discs; 2]>,
}

#[derive(Serialize)]
pub(crate) struct Review<'a> {
    #[serde(flatten)]
    analysis: &'a Analysis,
    named_move: Option<usize>,
}

impl Collection {
    pub(crate) fn new(analyzer: &Analyzer) -> Self {
        Self { analyzer: analyzer.clone(), games: Vec::new(), omissions: Vec::new() }
    }

    pub(crate) fn add(&mut self, job: Job, analysis: Option<Analysis>) {
        self.games.push(PageGame { job, analysis });
    }

    /// Notes a record that could not be read.
    pub(crate) fn omit(&mut self, error: impl Display) {
        self.omissions.push(format!("Left out: {error}."));
    }

    pub(crate) fn game(&mut self, number: u64) -> Option<&mut PageGame> {
        self.games.iter_mut().find(|game| game.job.number == number)
    }

    pub(super) fn title(&self) -> String {
        match &self.games[..] {
            [only] => only.names().join(" – "),
            games => format!("{} games", games.len()),
        }
    }

    pub(crate) fn index(&self) -> Index<'_> {
        Index {
            games: self.games.iter().map(|game| self.summary(game)).collect(),
            omissions: &self.omissions,
            options: self.analyzer.to_string(),
            players: losses_by_player(&self.games),
            habits: habits(&self.games),
        }
    }

    fn summary(&self, game: &PageGame) -> Summary {
        let (record, analysis) = (&game.job.record, game.analysis.as_ref());
        let start = record.game().start();
        let joined = |line: &Vec<Square>| line.iter().flat_map(|square| square.name()).collect();
        Summary {
            number: game.job.number,
            names: game.names(),
            event: printable(&record.event),
            date: printable(&record.date),
            opening: record.game().opening(),
            start: Text(start),
            edge_capture: start.rules().set.edge_capture,
            no_pass: start.rules().set.no_pass,
            transcript: record.game().transcript(),
            dealt: self.analyzer.dealt_in(record),
            variations: record.variations.lines().iter().map(joined).collect(),
            notes: self.notes(&game.job),
            result: analysis.map_or_else(|| recorded(record), |it| it.verdict.result.clone()),
            losses: analysis.map(|analysis| [analysis.black_loss, analysis.white_loss]),
        }
    }

    fn notes(&self, Job { record, error, .. }: &Job) -> Vec<String> {
        let Rules { size, set } = record.game().start().rules();
        let (dealt, skipped) = (self.analyzer.dealt_in(record), self.analyzer.skipped_in(record));
        let notes = [
            (size != Rules::STANDARD.size).then(|| format!("The board is {size}×{size}.")),
            (set != RuleSet::default()).then(|| format!("The rules are {set}, not the standard.")),
            (record.komi.filter(|&komi| komi != 0.0))
                .map(|komi| format!("The scores leave out the komi of {komi}.")),
            (dealt == 1).then(|| "The first move was dealt, and costs nothing.".into()),
            (dealt > 1).then(|| format!("The first {dealt} moves were dealt, and cost nothing.")),
            (skipped > dealt)
                .then(|| format!("The analysis and the losses start at move {}.", skipped + 1)),
            error.as_ref().map(|error| format!("The game stops at an error: {error}.")),
            (record.variations.fault.as_ref())
                .map(|fault| format!("A variation stops at an error: {fault}.")),
        ];
        notes.into_iter().flatten().collect()
    }
}

impl PageGame {
    pub(super) fn names(&self) -> [String; 2] {
        let name = |side| player_name(&self.job.record.player(side).name, side);
        [Color::Black, Color::White].map(name)
    }

    pub(crate) fn review(&self) -> Option<Review<'_>> {
        let analysis = self.analysis.as_ref()?;
        Some(Review { analysis, named_move: analysis.verdict.named_move })
    }
}

/// The result of a game that has not been analysed.
fn recorded(record: &Record) -> String {
    let leader = |margin| title(if margin > 0.0 { Color::Black } else { Color::White });
    match (record.margin(), record.winner) {
        (Some(0.0), _) => "A draw.".into(),
        (Some(margin), _) if record.ending.is_some() => format!("{} won.", leader(margin)),
        (Some(margin), _) => format!("{} won by {}.", leader(margin), margin.abs()),
        (None, Some(winner)) => format!("{} won.", title(winner)),
        (None, None) => "Unfinished.".into(),
    }
}
