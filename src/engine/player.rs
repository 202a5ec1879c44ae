//! Turning a request into a search.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::budget::{Budget, Pace};
use super::choice::Choice;
use super::{Settings, level};
use crate::board::{Color, Position, Size, Symmetry};
use crate::book::BookError;
use crate::eval::{Weights, WeightsError};
use crate::game::{Game, Limits, MAX_LEVEL};
use crate::kernel::OutOfMemory;
use crate::search::{Cancel, Certainty, Goal, Plan, Report, Searcher};

/// For a request with no limit of any kind.
const DEFAULT_MOVE_TIME: Duration = Duration::from_secs(1);

/// Enough to put a score on a forced move, in no time that anyone would notice.
const FORCED_MOVE_NODES: u64 = 5_000;

#[derive(Debug, thiserror::Error)]
pub(crate) enum EngineError {
    #[error("{0} for the table; choose a smaller size or fewer threads")]
    Table(#[from] OutOfMemory),
    #[error(transparent)]
    Weights(#[from] WeightsError),
    #[error(transparent)]
    Book(#[from] BookError),
}

/// Every call blocks its thread until the search is over.
pub(crate) struct Engine {
    settings: Settings,
    /// Made on first use.
    searcher: Option<Searcher>,
    pub(super) rng: ChaCha8Rng,
    /// The last finished evaluation, so that a move asked for next agrees with the hints shown.
    hint: Option<(Position, Plan, Report)>,
    /// Those of the last move, which the next is likely to have too.
    last_limits: Limits,
    /// The side for which the book's draws count as wins.
    pub(super) draws_go_to: Option<Color>,
}

impl Engine {
    pub(crate) fn new(settings: Settings) -> Self {
        Self {
            rng: random_source(settings.seed),
            settings,
            searcher: None,
            hint: None,
            last_limits: Limits::default(),
            draws_go_to: None,
        }
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    /// An error leaves the engine as it was.
    pub(crate) fn configure(&mut self, settings: Settings) -> Result<(), EngineError> {
        if !settings.searches_like(&self.settings) {
            // A table's pages are claimed as it fills, so trying its size now costs little.
            self.searcher = Some(new_searcher(&settings)?);
            self.hint = None;
        }
        if settings.seed != self.settings.seed {
            self.rng = random_source(settings.seed);
        }
        self.settings = settings;
        Ok(())
    }

    /// Unpacks the weights and makes the table now, rather than on the clock of the first search.
    pub(crate) fn prepare(&mut self) -> Result<(), EngineError> {
        self.searcher().map(drop)
    }

    /// Empties the tables, so that a search repeats node for node.
    pub(crate) fn forget(&mut self) {
        self.hint = None;
        self.searcher.iter_mut().for_each(Searcher::forget);
    }

    /// Decides on a move, at the engine's skill. The report has one line.
    pub(crate) fn choose_move(
        &mut self,
        position: &Position,
        limits: Limits,
        cancel: &Cancel,
        progress: &mut dyn FnMut(&Report),
    ) -> Result<Report, EngineError> {
        let (mut plan, mut pace) = self.plan(position, limits, Goal::Best(1));
        self.last_limits = limits;
        if let Some(report) = self.book_move(position) {
            progress(&report);
            return Ok(report);
        }
        let choice = Choice::new(&self.settings, position);
        if let Some(choice) = choice {
            plan.goal = choice.goal();
            plan = choice.level.map_or(plan, |level| at_level(plan, level, position));
        } else if let Some((hinted, earlier, mut report)) = self.hint.take()
            && (hinted, earlier) == (*position, Plan { deadline: None, ..plan })
        {
            report.lines.truncate(1);
            report = Report { nodes: 0, elapsed: Duration::ZERO, ..report };
            progress(&report);
            return Ok(report);
        }
        let choices = Symmetry::distinct(position.moves(), position.board(), position.rules().size);
        if choices.count_ones() <= 1 && plan.deadline.is_some() {
            plan.nodes = Some(plan.nodes.unwrap_or(u64::MAX).min(FORCED_MOVE_NODES));
        }
        let mut report = self.search(position, &plan, &mut pace, cancel, &mut |report| {
            progress(&Report { lines: report.lines[..1].to_vec(), ..*report });
        })?;
        if let Some(choice) = choice {
            choice.pick(&mut report, &mut self.rng);
        }
        Ok(report)
    }

    /// Scores the best moves at full strength.
    pub(crate) fn evaluate(
        &mut self,
        position: &Position,
        limits: Limits,
        goal: Goal,
        cancel: &Cancel,
        progress: &mut dyn FnMut(&Report),
    ) -> Result<Report, EngineError> {
        let (plan, mut pace) = self.plan(position, limits, goal);
        let report = self.search(position, &plan, &mut pace, cancel, progress)?;
        let is_whole = !cancel.is_cancelled()
            && plan.deadline.is_none()
            && report.certainty != Certainty::Outcome;
        self.hint =
            is_whole.then(|| (*position, Plan { goal: Goal::Best(1), ..plan }, report.clone()));
        Ok(report)
    }

    /// Searches by `plan` alone, whatever the level and the move time are.
    pub(crate) fn follow(
        &mut self,
        position: &Position,
        plan: &Plan,
        cancel: &Cancel,
        progress: &mut dyn FnMut(&Report),
    ) -> Result<Report, EngineError> {
        self.search(position, plan, &mut None, cancel, progress)
    }

    /// Scores every position of `game`, last first so that the table helps. Each report comes with
    /// the number of turns before its position.
    pub(crate) fn review(
        &mut self,
        game: &Game,
        limits: Limits,
        cancel: &Cancel,
        scored: &mut dyn FnMut(usize, &Report),
    ) -> Result<(), EngineError> {
        for turns in (0..=game.turns().len()).rev() {
            let position = game.turns().get(turns).map_or(game.position(), |&(before, _)| before);
            let report = self.evaluate(&position, limits, Goal::Best(1), cancel, &mut |_| ())?;
            if cancel.is_cancelled() {
                break;
            }
            scored(turns, &report);
        }
        Ok(())
    }

    /// Fills the table while the opponent, who is to move, thinks.
    pub(crate) fn ponder(
        &mut self,
        position: &Position,
        cancel: &Cancel,
    ) -> Result<(), EngineError> {
        // A player who is held back on purpose should not find deeper results waiting, so skill,
        // level, depth and nodes all hold here too.
        if self.settings.skill < super::MAX_SKILL {
            return Ok(());
        }
        let Limits { depth, level, nodes, .. } = self.last_limits;
        let (mut plan, _) =
            self.plan(position, Limits { depth, level, nodes, ..Limits::default() }, Goal::Best(1));
        plan.deadline = None;
        self.search(position, &plan, &mut None, cancel, &mut |_| ()).map(drop)
    }

    fn plan(&self, position: &Position, limits: Limits, goal: Goal) -> (Plan, Option<Pace>) {
        let (now, empties) = (Instant::now(), position.empties());
        let own = (!limits.infinite).then_some(&self.settings);
        let mut plan = Plan { goal, nodes: limits.nodes, ..Plan::SOLVE };
        if let Some(depth) = limits.depth.filter(|&depth| depth < empties) {
            (plan.depth, plan.finish) = (depth, None);
        }
        let level = limits.level.or(own.and_then(|own| own.level));
        plan = level.map_or(plan, |level| at_level(plan, level, position));

        let budget = limits.clock.map(|clock| Budget::new(clock, empties));
        let unlimited = level.is_none() && limits == Limits::default();
        let move_time = (limits.move_time.or(own.and_then(|own| own.move_time)))
            .or(unlimited.then_some(DEFAULT_MOVE_TIME));
        let time = move_time.into_iter().chain(budget.map(|budget| budget.limit)).min();
        plan.deadline = time.and_then(|time| now.checked_add(time));
        (plan, budget.map(Pace::new))
    }

    fn search(
        &mut self,
        position: &Position,
        plan: &Plan,
        pace: &mut Option<Pace>,
        cancel: &Cancel,
        progress: &mut dyn FnMut(&Report),
    ) -> Result<Report, EngineError> {
        let report = self.searcher()?.search(position, plan, cancel, &mut |report| {
            progress(report);
            match pace.as_mut().is_none_or(|pace| pace.wants_more(report)) {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            }
        });
        Ok(report)
    }

    fn searcher(&mut self) -> Result<&mut Searcher, EngineError> {
        match &mut self.searcher {
            Some(searcher) => Ok(searcher),
            none => Ok(none.insert(new_searcher(&self.settings)?)),
        }
    }
}

pub(super) fn at_level(plan: Plan, level: u8, position: &Position) -> Plan {
    level::capped(plan, level.min(MAX_LEVEL), position.empties(), position.rules().is_tuned())
}

fn new_searcher(settings: &Settings) -> Result<Searcher, EngineError> {
    let weights = settings.weights.clone().map_or_else(|| Weights::embedded(Size::Eight), Ok)?;
    Ok(Searcher::new(settings.cpu, weights, settings.threads, settings.hash_mib)?)
}

fn random_source(seed: Option<u64>) -> ChaCha8Rng {
    seed.map_or_else(ChaCha8Rng::from_os_rng, ChaCha8Rng::seed_from_u64)
}
