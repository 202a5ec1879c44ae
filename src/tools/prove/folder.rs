//! The files of a proof: its problem, the batch that is due, and each shard's results.

use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::tree::{Bounds, Task};
use crate::board::{Position, RuleSet};
use crate::jobs::{Shard, ShardJournal, read_shard_results};
use crate::record::parse_position;
use crate::store::{Folder, FolderError, FolderLock, Layout, Replacement, Text};

pub(super) const VERSION: u32 = 1;

pub(crate) static LAYOUT: Layout = Layout {
    plan: "proof.json",
    plan_version: VERSION,
    journal: "batch.jsonl",
    line_version: VERSION,
    lock: "lock",
};

/// What one batch leaves for the making of the next.
pub(super) struct Plan {
    pub(super) root: Position,
    pub(super) empties: u8,
    pub(super) guess: i32,
    /// Those of the estimates.
    pub(super) nodes: u64,
    pub(super) visited: Vec<Position>,
}

#[derive(Serialize, Deserialize)]
struct StoredPlan {
    version: u32,
    position: String,
    rules: Text<RuleSet>,
    empties: u8,
    guess: i8,
    nodes: u64,
    visited: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Line<T> {
    version: u32,
    /// The root and its rules.
    problem: String,
    position: String,
    #[serde(flatten)]
    rest: T,
}

#[derive(Serialize, Deserialize)]
struct Window {
    alpha: i8,
    beta: i8,
}

#[derive(Serialize, Deserialize)]
struct Found {
    lower: i8,
    upper: i8,
    nodes: u64,
}

pub(super) struct ProofFolder {
    path: PathBuf,
    pub(super) files: Folder,
}

impl ProofFolder {
    pub(super) fn new(path: &Path) -> Self {
        Self { path: path.into(), files: Folder::new(path, &LAYOUT) }
    }

    /// None if no proof has started here.
    pub(super) fn plan(&self) -> Result<Option<Plan>, FolderError> {
        let mut plan = None;
        self.files.plan(|stored: &StoredPlan| {
            let root = parse_position(&stored.position, None, stored.rules.0);
            let root = root.map_err(|cause| cause.to_string())?;
            super::check_empties(&root, stored.empties)?;
            let visited = stored.visited.iter().map(|cells| position_below(&root, cells));
            let (empties, nodes, guess) = (stored.empties, stored.nodes, stored.guess.into());
            plan = Some(Plan {
                root,
                empties,
                guess,
                nodes,
                visited: visited.collect::<Result<_, _>>()?,
            });
            Ok(())
        })?;
        Ok(plan)
    }

    /// The plan goes first, since a batch is of no use without it.
    pub(super) fn write(
        &self,
        plan: &Plan,
        batch: &[Task],
        lock: &FolderLock,
    ) -> Result<(), FolderError> {
        let Plan { ref root, empties, guess, nodes, .. } = *plan;
        let mut visited = Vec::from_iter(plan.visited.iter().map(Position::to_string));
        visited.sort();
        let (position, rules, guess) = (root.to_string(), Text(root.rules().set), guess as i8);
        let stored =
            StoredPlan { version: VERSION, position, rules, empties, guess, nodes, visited };
        self.files.write_plan(&stored, lock)?;
        let path = self.path.join(LAYOUT.journal);
        let write = || {
            let mut file = Replacement::create(&path)?;
            for &Task { position, alpha, beta } in batch {
                let window = Window { alpha: alpha as i8, beta: beta as i8 };
                serde_json::to_writer(&mut file, &Line::new(root, &position, window))?;
                writeln!(file)?;
            }
            file.commit()
        };
        write().map_err(FolderError::of("write", &path))
    }

    pub(super) fn has_batch(&self) -> bool {
        self.path.join(LAYOUT.journal).exists()
    }

    pub(super) fn batch(&self, root: &Position) -> Result<Vec<Task>, FolderError> {
        let mut tasks = Vec::new();
        self.files.read_journal(|line: Line<Window>| {
            let (position, Window { alpha, beta }) = (line.position(root)?, line.rest);
            tasks.push(Task { position, alpha: alpha.into(), beta: beta.into() });
            if alpha < beta { Ok(()) } else { Err("its alpha is not below its beta".into()) }
        })?;
        Ok(tasks)
    }

    /// With the nodes that they took.
    pub(super) fn results(
        &self,
        plan: &Plan,
    ) -> Result<(HashMap<Position, Bounds>, u64), FolderError> {
        let (mut results, mut total) = (HashMap::new(), 0_u64);
        read_shard_results(&self.path, VERSION, |line: Line<Found>| {
            let (position, Found { lower, upper, nodes }) = (line.position(&plan.root)?, line.rest);
            let known = results.entry(position).or_insert(Bounds::unknown(&position));
            known.lower = known.lower.max(lower.into());
            known.upper = known.upper.min(upper.into());
            total = total.saturating_add(nodes);
            if position.empties() != plan.empties {
                Err("it is a result of a proof with other --empties".into())
            } else if i32::from(lower | upper) % position.rules().score_step() != 0 {
                Err("it has an odd bound, though every score is even".into())
            } else if known.lower > known.upper {
                Err("its bounds contradict each other, or an earlier result".into())
            } else {
                Ok(())
            }
        })?;
        Ok((results, total))
    }

    /// What stores the bounds of each of a shard's positions, and the nodes that they took.
    pub(super) fn recorder(
        &self,
        root: Position,
        shard: Shard,
    ) -> Result<impl FnMut(&Position, Bounds, u64) -> Result<(), FolderError>, FolderError> {
        let mut journal = ShardJournal::open(&self.path, shard)?;
        Ok(move |position: &Position, Bounds { lower, upper }, nodes| {
            let found = Found { lower: lower as i8, upper: upper as i8, nodes };
            journal.append(&Line::new(&root, position, found))
        })
    }
}

impl<T> Line<T> {
    fn new(root: &Position, position: &Position, rest: T) -> Self {
        Self { version: VERSION, problem: problem(root), position: position.to_string(), rest }
    }

    fn position(&self, root: &Position) -> Result<Position, String> {
        if self.problem != problem(root) {
            return Err("it belongs to another problem; take it out of the folder".into());
        }
        position_below(root, &self.position)
    }
}

fn problem(root: &Position) -> String {
    format!("{root} {}", root.rules().set)
}

fn position_below(root: &Position, cells: &str) -> Result<Position, String> {
    parse_position(cells, Some(root.rules().size), root.rules().set).map_err(|it| it.to_string())
}
