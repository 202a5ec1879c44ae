//! Solving one position in batches of smaller ones, which any number of machines can share.

mod folder;
mod tree;

use std::fmt;
use std::path::Path;

use serde::Serialize;

use crate::board::{Move, Position};
use crate::engine::{Engine, EngineError, Request, Settings};
use crate::game::{Certainty, Limits, Stopwatch};
use crate::jobs::{Shard, progress_bar};
use crate::search::{Goal, Report, Selectivity};
use crate::store::{FolderError, Text};
use folder::{Plan, ProofFolder, VERSION};
use tree::{Bounds, ProofTree, Task};

pub(crate) use folder::LAYOUT;

/// How many moves on the tasks lie. Two more give about ten times as many.
const USUAL_MOVES: u8 = 4;
const MOST_MOVES: u8 = 12;

/// Estimates search to the end from 32 empties, but never more carefully than this.
const ESTIMATE_LEVEL: u8 = 24;
const ESTIMATE_PERCENT: u8 = 95;

/// Other games have no selective search, so their estimates stop short.
const UNTUNED_DEPTH: u8 = 8;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ProveError {
    #[error(transparent)]
    Folder(#[from] FolderError),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error("{0}")]
    Empties(String),
    #[error("{folder} holds a proof with another {option}; leave that out, or name another --out")]
    OtherProblem { folder: String, option: &'static str },
    #[error("{0} holds no batch; the same command without --shard writes one")]
    NoBatch(String),
}

/// What the command line says of the problem. A proof that has started needs none of it.
pub(crate) struct Problem {
    pub(crate) position: Position,
    pub(crate) is_position_given: bool,
    pub(crate) is_size_given: bool,
    pub(crate) are_rules_given: bool,
    pub(crate) empties: Option<u8>,
}

impl Problem {
    /// The folder's plan, unless it is for another problem.
    fn stored(&self, folder: &ProofFolder) -> Result<Option<Plan>, ProveError> {
        let Some(plan) = folder.plan()? else { return Ok(None) };
        let (asked, root) = (self.position, plan.root);
        let differences = [
            ("--position", self.is_position_given && asked.to_string() != root.to_string()),
            ("--size", self.is_size_given && asked.rules().size != root.rules().size),
            ("--rules", self.are_rules_given && asked.rules().set != root.rules().set),
            ("--empties", self.empties.is_some_and(|empties| empties != plan.empties)),
        ];
        match differences.into_iter().find(|&(_, differs)| differs) {
            Some((option, _)) => {
                Err(ProveError::OtherProblem { folder: folder.files.name(), option })
            }
            None => Ok(Some(plan)),
        }
    }

    fn start(&self) -> Result<Plan, ProveError> {
        let root = self.position;
        let empties = self.empties.unwrap_or(root.empties().saturating_sub(USUAL_MOVES));
        check_empties(&root, empties).map_err(ProveError::Empties)?;
        Ok(Plan { root, empties, guess: 0, nodes: 0, visited: Vec::new() })
    }
}

fn check_empties(root: &Position, empties: u8) -> Result<(), String> {
    let (fewest, most) =
        (root.empties().saturating_sub(MOST_MOVES), root.empties().saturating_sub(1));
    let is_in_range = (fewest..=most).contains(&empties);
    is_in_range
        .then_some(())
        .ok_or(format!("--empties must be from {fewest} to {most} for this position"))
}

/// Where a proof stands.
#[derive(Serialize)]
pub(crate) struct Standing {
    version: u32,
    position: String,
    /// Only once it is exact.
    #[serde(rename = "move")]
    best: Option<Text<Move>>,
    /// A guess until it is exact.
    score: i32,
    exact: bool,
    lower: i32,
    upper: i32,
    /// In the batch that is due.
    tasks: usize,
    /// Of every estimate and result so far.
    nodes: u64,
}

/// Takes in the results in `out`, and writes the next batch there, which is empty once they suffice.
pub(crate) fn plan(
    out: &Path,
    problem: &Problem,
    settings: Settings,
) -> Result<Standing, ProveError> {
    let folder = ProofFolder::new(out);
    // A refused problem leaves no folder behind.
    let rules = problem.stored(&folder)?.map_or_else(|| problem.start(), Ok)?.root.rules();
    settings.require(rules)?;
    let lock = folder.files.lock()?;
    let plan = problem.stored(&folder)?.map_or_else(|| problem.start(), Ok)?;
    let (results, solved_nodes) = folder.results(&plan)?;
    let Plan { root, empties, mut guess, mut nodes, visited } = plan;
    let mut tree = ProofTree { root, empties, visited: visited.into_iter().collect(), results };

    let limits =
        Limits { level: Some(settings.level.unwrap_or(ESTIMATE_LEVEL)), ..Limits::default() };
    let finish = Selectivity::at_least(ESTIMATE_PERCENT).filter(|_| rules.is_tuned());
    let limits = Limits { depth: (!rules.is_tuned()).then_some(UNTUNED_DEPTH), ..limits };
    let (mut engine, bar) = (Engine::new(settings), progress_bar(None, "estimates"));
    let mut search = |position: &Position, goal| {
        let report =
            search(&mut engine, position, &Request { finish, ..Request::strict(limits, goal) })?;
        nodes = nodes.saturating_add(report.nodes);
        bar.inc(1);
        Ok::<_, EngineError>(report)
    };
    if tree.visited.is_empty() {
        guess = search(&root, Goal::Best(1))?.score().rounded();
    }
    let batch = tree.next_batch(&mut guess, &mut |position, alpha| {
        let report = search(position, window(alpha, alpha + 1));
        report.map(|report| (report.score().rounded() > alpha, report.best_move()))
    })?;

    let (Bounds { lower, upper }, best) = tree.proved();
    let visited = tree.visited.into_iter().collect();
    folder.write(&Plan { root, empties, guess, nodes, visited }, &batch, &lock)?;
    Ok(Standing {
        version: VERSION,
        position: root.to_string(),
        best: best.filter(|_| batch.is_empty()).map(Text),
        score: guess,
        exact: batch.is_empty(),
        lower,
        upper,
        tasks: batch.len(),
        nodes: nodes.saturating_add(solved_nodes),
    })
}

/// Solves those tasks of `shard` that have no result yet. Returns their number and their nodes.
pub(crate) fn work(
    out: &Path,
    problem: &Problem,
    shard: Shard,
    settings: Settings,
) -> Result<(usize, u64), ProveError> {
    let folder = ProofFolder::new(out);
    let plan = problem
        .stored(&folder)?
        .filter(|_| folder.has_batch())
        .ok_or_else(|| ProveError::NoBatch(folder.files.name()))?;
    let (results, _) = folder.results(&plan)?;
    let is_due = |(task, number): &(Task, u64)| {
        let known = results.get(&task.position);
        shard.contains(*number) && known.is_none_or(|known| !known.answer(task.alpha, task.beta))
    };
    let due = Vec::from_iter(folder.batch(&plan.root)?.into_iter().zip(0..).filter(is_due));
    let mut record = folder.recorder(plan.root, shard)?;
    // One table serves them all, since their lines often meet.
    let (mut engine, mut nodes) = (Engine::new(settings), 0);
    let bar = progress_bar(Some(due.len() as u64), "positions");
    for &(Task { position, alpha, beta }, _) in bar.wrap_iter(due.iter()) {
        let report = search(
            &mut engine,
            &position,
            &Request::strict(Limits::default(), window(alpha, beta)),
        )?;
        let (score, unknown) = (report.score().rounded(), Bounds::unknown(&position));
        let bounds = match report.certainty {
            Certainty::Exact => Bounds { lower: score, upper: score },
            _ if score <= alpha => Bounds { upper: score, ..unknown },
            _ => Bounds { lower: score, ..unknown },
        };
        record(&position, bounds, report.nodes)?;
        nodes += report.nodes;
    }
    Ok((due.len(), nodes))
}

fn window(alpha: i32, beta: i32) -> Goal {
    Goal::Window(alpha as i8, beta as i8)
}

fn search(
    engine: &mut Engine,
    position: &Position,
    request: &Request,
) -> Result<Report, EngineError> {
    engine.search(position, request, &Stopwatch::start(), &mut |_| ())
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { score, lower, upper, tasks, nodes, .. } = self;
        match self.best {
            Some(Text(best)) => write!(f, "{best} {score:+} exact, in {nodes} nodes"),
            None if self.exact => write!(f, "over {score:+} exact"),
            None => write!(
                f,
                "probably {score:+}, and surely from {lower:+} to {upper:+}; \
                 positions to solve with --shard: {tasks}"
            ),
        }
    }
}
