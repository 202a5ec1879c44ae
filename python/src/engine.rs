//! The engine behind `outflank.Engine`.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard};

use outflank::{Cancel, Color, Settings};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::arguments::{PASS, board_size, number_of, seconds, whole};
use crate::errors::{detached, exception};
use crate::interrupt::interruptible;
use crate::position::Position;
use crate::records::Record;
use crate::results::{Analysis, Report};

/// The move of a finished game, in a batch.
const NO_MOVE: u8 = PASS + 1;

/// Searches within either of these end in milliseconds, and a thread would only slow them.
const BRIEF_DEPTH: u64 = 6;
const BRIEF_EMPTIES: usize = 14;

/// Evaluations cannot be cancelled, so Ctrl-C is looked for after this many.
const EVALUATIONS_AT_ONCE: usize = 1 << 18;

type Int<'py> = Option<Bound<'py, PyAny>>;

#[pyclass(module = "outflank._native", frozen)]
pub(crate) struct Limits {
    limits: outflank::Limits,
    is_brief: bool,
}

#[pymethods]
impl Limits {
    #[new]
    #[pyo3(signature = (
        *, level = None, depth = None, nodes = None, time = None, clock = None, increment = 0.0,
        lines = None, all_moves = false, wld = false
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        level: Int,
        depth: Int,
        nodes: Int,
        time: Option<f64>,
        clock: Option<f64>,
        increment: f64,
        lines: Int,
        all_moves: bool,
        wld: bool,
    ) -> PyResult<Self> {
        let level = level.map(|level| whole("level", &level, 0..=60)).transpose()?;
        let depth = depth.map(|depth| whole("depth", &depth, 1..=64)).transpose()?;
        let mut limits = outflank::Limits::new();
        if let Some(level) = level {
            limits = limits.level(level as usize);
        }
        if let Some(depth) = depth {
            limits = limits.depth(depth as usize);
        }
        if let Some(nodes) = nodes {
            limits = limits.nodes(whole("nodes", &nodes, 1..=u64::MAX)?);
        }
        if let Some(time) = time {
            limits = limits.time(seconds("time", time)?);
        }
        if let Some(clock) = clock {
            limits = limits.clock(seconds("clock", clock)?, seconds("increment", increment)?);
        } else if increment != 0.0 {
            return Err(PyValueError::new_err("an increment needs a clock"));
        }
        if let Some(lines) = lines {
            limits = limits.lines(whole("lines", &lines, 1..=64)? as usize);
        }
        limits = if all_moves { limits.all_moves() } else { limits };
        limits = if wld { limits.outcome_only() } else { limits };
        Ok(Self { limits, is_brief: level.into_iter().chain(depth).any(|it| it <= BRIEF_DEPTH) })
    }
}

#[pyclass(module = "outflank._native", frozen)]
pub(crate) struct Engine(Mutex<outflank::Engine>);

#[pymethods]
impl Engine {
    #[new]
    #[pyo3(signature = (*, threads, table_mib, skill, variety, seed, book, weights, size))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        py: Python,
        threads: Int,
        table_mib: &Bound<PyAny>,
        skill: &Bound<PyAny>,
        variety: f64,
        seed: Int,
        book: Option<PathBuf>,
        weights: Option<PathBuf>,
        size: &Bound<PyAny>,
    ) -> PyResult<Self> {
        let mut settings = Settings::new()
            .table_mib(whole("table_mib", table_mib, 1..=1 << 20)? as usize)
            .skill(whole("skill", skill, 0..=20)? as usize)
            .variety(variety);
        if let Some(threads) = threads {
            settings = settings.threads(whole("threads", &threads, 1..=256)? as usize);
        }
        if let Some(seed) = seed {
            settings = settings.seed(whole("seed", &seed, 0..=u64::MAX)?);
        }
        let size = board_size(size)?;
        let start = move || {
            if let Some(path) = book {
                settings = settings.book(path, size)?;
            }
            if let Some(path) = weights {
                settings = settings.weights(path, size)?;
            }
            outflank::Engine::with_settings(&settings)
        };
        Ok(Self(Mutex::new(detached(py, start)?.map_err(exception)?)))
    }

    fn search(&self, py: Python, position: &Position, limits: &Limits) -> PyResult<Report> {
        let is_brief = limits.is_brief || position.0.empties() <= BRIEF_EMPTIES;
        self.run(py, limits, is_brief, |engine, limits| engine.search(&position.0, limits).into())
    }

    fn choose_move(&self, py: Python, position: &Position, limits: &Limits) -> PyResult<String> {
        let is_brief = limits.is_brief || position.0.empties() <= BRIEF_EMPTIES;
        let chosen = self.run(py, limits, is_brief, |engine, limits| {
            engine.choose_move(&position.0, limits).best_move()
        })?;
        Ok(chosen.ok_or_else(|| PyValueError::new_err("the game is over"))?.to_string())
    }

    fn evaluate(&self, position: &Position) -> PyResult<f64> {
        Ok(self.claim()?.evaluate(&position.0))
    }

    fn analyze(&self, py: Python, record: &Record, limits: &Limits) -> PyResult<Analysis> {
        let analysis = self.run(py, limits, false, |engine, at| engine.analyze(&record.0, at))?;
        analysis.map(Analysis::from).map_err(exception)
    }

    fn clear(&self, py: Python) -> PyResult<()> {
        let engine = &mut *self.claim()?;
        detached(py, || engine.clear())
    }

    /// Returns a 32-bit float and a byte for each position.
    fn search_batch<'py>(
        &self,
        py: Python<'py>,
        player: &[u8],
        opponent: &[u8],
        size: &Bound<PyAny>,
        limits: &Limits,
    ) -> PyResult<(Bound<'py, PyByteArray>, Bound<'py, PyByteArray>)> {
        let positions = positions(py, player, opponent, board_size(size)?)?;
        let keep = |report: outflank::Report| {
            ((report.score() as f32).to_ne_bytes(), report.best_move().map_or(NO_MOVE, number_of))
        };
        let results =
            self.run(py, limits, false, |engine, at| engine.search_batch(&positions, at, keep))?;
        let (scores, moves): (Vec<_>, Vec<_>) = results.map_err(exception)?.into_iter().unzip();
        Ok((PyByteArray::new(py, scores.as_flattened()), PyByteArray::new(py, &moves)))
    }

    /// Returns a 32-bit float for each position.
    fn evaluate_batch<'py>(
        &self,
        py: Python<'py>,
        player: &[u8],
        opponent: &[u8],
        size: &Bound<PyAny>,
    ) -> PyResult<Bound<'py, PyByteArray>> {
        let positions = positions(py, player, opponent, board_size(size)?)?;
        let (engine, mut bytes) = (&mut *self.claim()?, Vec::new());
        for part in positions.chunks(EVALUATIONS_AT_ONCE) {
            py.check_signals()?;
            let scores = detached(py, || engine.evaluate_batch(part))?.map_err(exception)?;
            bytes.extend(scores.into_iter().flat_map(|score| (score as f32).to_ne_bytes()));
        }
        Ok(PyByteArray::new(py, &bytes))
    }
}

impl Engine {
    /// Waiting for the other thread would hide that nothing runs in parallel.
    fn claim(&self) -> PyResult<MutexGuard<'_, outflank::Engine>> {
        let busy = "the engine is busy in another thread; give each thread an Engine of its own";
        self.0.try_lock().map_err(|_| PyRuntimeError::new_err(busy))
    }

    fn run<T: Send>(
        &self,
        py: Python,
        limits: &Limits,
        is_brief: bool,
        work: impl FnOnce(&mut outflank::Engine, &outflank::Limits) -> T + Send,
    ) -> PyResult<T> {
        let (engine, cancel) = (&mut *self.claim()?, Cancel::new());
        let limits = limits.limits.clone().cancelled_by(&cancel);
        let work = || work(engine, &limits);
        if is_brief { detached(py, work) } else { interruptible(py, &cancel, work) }
    }
}

/// From two arrays of 64-bit numbers.
fn positions(
    py: Python,
    player: &[u8],
    opponent: &[u8],
    size: usize,
) -> PyResult<Vec<outflank::Position>> {
    let position = |(index, (&player, &opponent))| {
        let [player, opponent] = [player, opponent].map(u64::from_ne_bytes);
        outflank::Position::from_bitboards(player, opponent, Color::Black, size)
            .map_err(|cause| PyValueError::new_err(format!("position {index}: {cause}")))
    };
    let pairs = player.as_chunks().0.iter().zip(opponent.as_chunks().0);
    detached(py, || pairs.enumerate().map(position).collect())?
}
