//! A tuning run in play: it hands out perturbed pairs, and learns from each as it ends.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::folder::{PairLine, TunePlan, VERSION};
use super::spsa::Iteration;
use super::summary::{ParamRow, TuneSummary};
use crate::record::match_folder::Outcome;
use crate::store::{Folder, FolderJournal, FolderLock};
use crate::text::printable;
use crate::tournament::MatchError;
use crate::tournament::page::{self, TuningPage};
use crate::tournament::progress::Progress;
use crate::tournament::runner::{Job, Work};
use crate::tournament::schedule::Schedule;
use crate::tournament::slot::Started;

/// The most points that are kept of the path.
const HISTORY: u64 = 400;

/// What the pairs so far have led to.
#[derive(Default)]
struct State {
    pairs: u64,
    forfeits: u64,
    values: Vec<f64>,
    /// Numbers of games, each with the values then.
    history: Vec<(u64, Vec<f64>)>,
}

impl State {
    fn starting(plan: &TunePlan) -> Self {
        let values: Vec<_> = plan.params.iter().map(|param| param.start).collect();
        Self { history: vec![(0, values.clone())], values, ..Self::default() }
    }

    fn enter(&mut self, line: PairLine, plan: &TunePlan) {
        self.pairs += 1;
        self.forfeits += u64::from(line.forfeits);
        self.values = line.values;
        if self.pairs.is_multiple_of((plan.games.settings.games / 2).div_ceil(HISTORY)) {
            self.history.push((2 * self.pairs, self.values.clone()));
        }
    }
}

pub(super) struct Tuner {
    plan: TunePlan,
    schedule: Schedule,
    state: State,
    next_pair: u64,
    /// Of the pairs in play, by number.
    directions: HashMap<u64, Vec<f64>>,
    progress: Progress,
    page: Option<PathBuf>,
    folder: Option<(Folder, FolderLock)>,
    sound_bytes: u64,
    journal: Option<FolderJournal>,
}

impl Tuner {
    pub(super) fn new(
        plan: TunePlan,
        folder: Option<(Folder, FolderLock)>,
        page: Option<PathBuf>,
        interval: Duration,
    ) -> Result<Self, MatchError> {
        let mut state = State::starting(&plan);
        let restore = |line: PairLine| {
            let mut values = line.values.iter().zip(&plan.params);
            let fits = line.values.len() == plan.params.len()
                && values.all(|(value, param)| (param.min..=param.max).contains(value));
            fits.then(|| state.enter(line, &plan)).ok_or("its values do not fit the run".into())
        };
        let sound_bytes = folder.as_ref().map_or(Ok(0), |(it, _)| it.read_journal(restore))?;
        Ok(Self {
            schedule: Schedule::new(&plan.games.settings),
            plan,
            next_pair: state.pairs,
            state,
            directions: HashMap::new(),
            progress: Progress::new(interval),
            page,
            folder,
            sound_bytes,
            journal: None,
        })
    }

    fn iteration(&self, pair: u64) -> Iteration {
        Iteration { pair: pair + 1, pairs: self.schedule.games / 2 }
    }

    pub(super) fn summary(&self) -> TuneSummary {
        let values = self.plan.params.iter().zip(&self.state.values);
        TuneSummary {
            engine: self.plan.games.settings.engines[0].name.clone(),
            games: 2 * self.state.pairs,
            scheduled: self.schedule.games,
            forfeits: self.state.forfeits,
            params: values.map(|(param, &value)| ParamRow::new(param, value)).collect(),
        }
    }

    /// Writes the page, if there is to be one.
    pub(super) fn plot(&self) -> Result<(), MatchError> {
        let save = |path: &PathBuf| {
            page::save(&TuningPage::new(&self.summary(), &self.state.history), path)
        };
        self.page.as_ref().map_or(Ok(()), save)
    }

    fn resolve_params(&mut self, engine: &Started) -> Result<(), MatchError> {
        for request in &self.plan.requested {
            let place = format!("--param {}", printable(&request.name));
            let param =
                request.resolve(&engine.options, &self.plan.games.settings.engines[0].options);
            self.plan.params.push(param.map_err(|cause| MatchError::Content { place, cause })?);
        }
        self.state = State::starting(&self.plan);
        Ok(())
    }
}

impl Work for Tuner {
    fn jobs_left(&self, most: usize) -> usize {
        most.min((self.schedule.games / 2).saturating_sub(self.next_pair) as usize)
    }

    fn start(&mut self, engines: &[Started]) -> Result<(), MatchError> {
        let Some(engine) = engines.first() else { return Ok(()) };
        if self.plan.params.is_empty() {
            self.resolve_params(engine)?;
        }
        self.plan.games.identities = engines.iter().map(|it| it.identity.clone()).collect();
        self.plot()?;
        if let Some((folder, lock)) = &self.folder {
            folder.write_plan(&self.plan, lock)?;
            self.journal = Some(folder.journal(self.sound_bytes, lock)?);
        }
        self.progress.start(2 * self.state.pairs, self.schedule.games);
        Ok(())
    }

    fn next_job(&mut self) -> Option<Job> {
        let (pair, plan) = (self.next_pair, &self.plan.games);
        let games = vec![self.schedule.game(2 * pair)?, self.schedule.game(2 * pair + 1)?];
        // A stream for each pair, so that a resumed run draws what an unbroken one would.
        let mut rng = ChaCha8Rng::seed_from_u64(plan.openings.seed.unwrap_or_default());
        rng.set_stream(pair + 1);
        let (mut directions, mut options) = (Vec::new(), vec![Vec::new(); 2]);
        for (param, &value) in self.plan.params.iter().zip(&self.state.values) {
            let direction = if rng.random() { 1.0 } else { -1.0 };
            let values = param.perturbed(value, direction, self.iteration(pair), &mut rng);
            for (side, value) in options.iter_mut().zip(values) {
                side.push((param.name.clone(), param.spelled(value)));
            }
            directions.push(direction);
        }
        let opening = plan.openings.of_round(games[0].round, plan.settings.rules());
        self.directions.insert(pair, directions);
        self.next_pair += 1;
        Some(Job { games, opening, options })
    }

    fn record(&mut self, job: &Job, games: &[Outcome]) -> Result<(), MatchError> {
        let pair = job.games[0].pair();
        let directions = self.directions.remove(&pair).expect("the pair was handed out");
        let margins = vec![games[0].margin, -games[1].margin];
        let lead = margins.iter().map(|margin| f64::from(margin.signum())).sum();
        let params = self.plan.params.iter().zip(&self.state.values).zip(&directions);
        let values = params.map(|((param, &value), &direction)| {
            param.updated(value, direction, lead, self.iteration(pair))
        });
        let forfeits = games.iter().filter(|game| game.end.is_forfeit()).count() as u8;
        let line =
            PairLine { version: VERSION, values: values.collect(), directions, margins, forfeits };
        self.journal.iter_mut().try_for_each(|journal| journal.append(&line))?;
        self.state.enter(line, &self.plan);
        let summary = self.summary();
        if self.progress.advance(games, || summary.options()) { self.plot() } else { Ok(()) }
    }
}
