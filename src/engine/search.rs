//! Turning a request into a search.

use std::ops::ControlFlow;
use std::time::Duration;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::choice::RandomChoice;
use super::level::at_level;
use super::time_manager::{TimeBudget, TimeManager};
use super::{Purpose, Request, Settings};
use crate::board::{Board, Color, Position, Rules, Size, Symmetry};
use crate::eval::{Weights, WeightsError};
use crate::game::{Limits, Monitor};
use crate::kernel::{OutOfMemory, within_memory};
use crate::search::{Goal, Plan, Report, Searcher};

/// For a request with no limit of any kind.
const DEFAULT_MOVE_TIME: Duration = Duration::from_secs(1);

/// Enough to put a score on a forced move, in no time that anyone would notice.
const FORCED_MOVE_NODES: u64 = 5_000;

#[derive(Debug, thiserror::Error)]
pub(crate) enum EngineError {
    #[error("{0} for the table; choose a smaller size or fewer threads")]
    Table(#[from] OutOfMemory),
    #[error(
        "the weights are for --size {} with standard rules, not --size {} --rules {}",
        made_for.size, rules.size, rules.set
    )]
    OtherGame { made_for: Rules, rules: Rules },
    #[error(transparent)]
    Weights(#[from] WeightsError),
}

pub(super) type Progress<'a> = &'a mut dyn FnMut(&Report);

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
    pub(crate) fn clear_tables(&mut self) {
        self.hint = None;
        self.searcher.iter_mut().for_each(Searcher::clear_tables);
    }

    /// Frees the tables, until the next search makes them again.
    pub(crate) fn release(&mut self) {
        (self.searcher, self.hint) = (None, None);
    }

    /// Answers `request`, and tells `progress` of each stage that is finished on the way. However
    /// soon it ends, the report has a legal move if there is one.
    pub(crate) fn search(
        &mut self,
        position: &Position,
        request: &Request,
        monitor: &dyn Monitor,
        progress: Progress,
    ) -> Result<Report, EngineError> {
        self.settings.require(position.rules())?;
        match request.purpose {
            Purpose::Play => self.choose_move(position, request, monitor, progress),
            Purpose::Analysis => self.analyse(position, request, monitor, progress),
            Purpose::Lookup => match self.book_lines(position, request) {
                Some(report) => Ok(report),
                None => self.analyse(position, request, monitor, progress),
            },
            Purpose::Hint => self.hint(position, request, monitor, progress),
            Purpose::Ponder => self.ponder(position, request, monitor),
            Purpose::Evaluation => Ok(self.searcher()?.evaluate(position)),
        }
    }

    /// For training: whether `board` scores above `alpha`, and the nodes that proving it takes.
    pub(crate) fn measure_proof(
        &mut self,
        rules: Rules,
        board: Board,
        alpha: i32,
        monitor: &dyn Monitor,
    ) -> Result<(bool, u64), EngineError> {
        Ok(self.searcher()?.measure_proof(rules, board, alpha, monitor))
    }

    fn choose_move(
        &mut self,
        position: &Position,
        request: &Request,
        monitor: &dyn Monitor,
        progress: Progress,
    ) -> Result<Report, EngineError> {
        let (mut plan, manager) = self.plan(position, &Request { goal: Goal::Best(1), ..*request });
        self.last_limits = request.limits;
        if let Some(report) = self.book_move(position, request) {
            progress(&report);
            return Ok(report);
        }
        let choice = RandomChoice::new(&self.settings, position);
        if let Some(choice) = choice {
            plan.goal = choice.goal();
            let level = choice.level(&mut self.rng);
            plan = level.map_or(plan, |level| at_level(plan, level, position));
        } else if let Some((hinted, earlier, mut report)) = self.hint.take()
            && (hinted, earlier) == (*position, Plan { time: None, ..plan })
        {
            report.lines.truncate(1);
            report = Report { nodes: 0, elapsed: Duration::ZERO, ..report };
            progress(&report);
            return Ok(report);
        }
        let choices = Symmetry::distinct(position.moves(), position.board(), position.rules().size);
        if choices.count_ones() <= 1 && plan.time.is_some() {
            plan.nodes = Some(plan.nodes.unwrap_or(u64::MAX).min(FORCED_MOVE_NODES));
        }
        let mut report = self.run_plan(position, &plan, manager, monitor, &mut |report| {
            progress(&Report { lines: report.lines[..1].to_vec(), ..*report });
        })?;
        if let Some(choice) = choice {
            choice.pick(&mut report, &mut self.rng);
        }
        Ok(report)
    }

    pub(super) fn analyse(
        &mut self,
        position: &Position,
        request: &Request,
        monitor: &dyn Monitor,
        progress: Progress,
    ) -> Result<Report, EngineError> {
        let (plan, manager) = self.plan(position, request);
        let report = self.run_plan(position, &plan, manager, monitor, progress)?;
        let is_whole = !monitor.is_cancelled()
            && plan.time.is_none()
            && !matches!(plan.goal, Goal::Window(..));
        self.hint =
            is_whole.then(|| (*position, Plan { goal: Goal::Best(1), ..plan }, report.clone()));
        Ok(report)
    }

    fn ponder(
        &mut self,
        position: &Position,
        request: &Request,
        monitor: &dyn Monitor,
    ) -> Result<Report, EngineError> {
        // A player who is held back on purpose should not find deeper results waiting, so skill,
        // level, depth and nodes all hold here too.
        let Limits { depth, level, nodes, .. } = self.last_limits;
        let depth = if self.settings.skill < super::MAX_SKILL { Some(1) } else { depth };
        let limits = Limits { depth, level, nodes, ..Limits::default() };
        let (plan, _) = self.plan(position, &Request { limits, ..*request });
        self.run_plan(position, &Plan { time: None, ..plan }, None, monitor, &mut |_| ())
    }

    pub(super) fn plan(
        &self,
        position: &Position,
        request: &Request,
    ) -> (Plan, Option<TimeManager>) {
        let Request { goal, limits, finish, moves, .. } = *request;
        let (own, empties) = (request.uses_settings.then_some(&self.settings), position.empties());
        let mut plan = Plan { goal, moves, finish, nodes: limits.nodes, ..Plan::SOLVE };
        if let Some(depth) = limits.depth.filter(|&depth| depth < empties) {
            (plan.depth, plan.finish) = (depth, None);
        }
        let level = limits.level.or(own.and_then(|own| own.level));
        plan = level.map_or(plan, |level| at_level(plan, level, position));

        let budget = limits.clock.map(|clock| TimeBudget::new(clock, empties));
        let unlimited = own.is_some() && level.is_none() && limits == Limits::default();
        let move_time = (limits.move_time.or(own.and_then(|own| own.move_time)))
            .or(unlimited.then_some(DEFAULT_MOVE_TIME));
        plan.time = move_time.into_iter().chain(budget.map(|budget| budget.limit)).min();
        (plan, budget.map(TimeManager::new))
    }

    fn run_plan(
        &mut self,
        position: &Position,
        plan: &Plan,
        mut manager: Option<TimeManager>,
        monitor: &dyn Monitor,
        progress: Progress,
    ) -> Result<Report, EngineError> {
        let report = self.searcher()?.search(position, plan, monitor, &mut |report| {
            progress(report);
            match manager.as_mut().is_none_or(|manager| manager.wants_more(report)) {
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

fn new_searcher(settings: &Settings) -> Result<Searcher, EngineError> {
    let weights = settings.weights.clone().map_or_else(|| Weights::embedded(Size::Eight), Ok)?;
    Ok(Searcher::new(settings.cpu, weights, settings.threads, within_memory(settings.hash_mib))?)
}

fn random_source(seed: Option<u64>) -> ChaCha8Rng {
    seed.map_or_else(ChaCha8Rng::from_os_rng, ChaCha8Rng::seed_from_u64)
}
