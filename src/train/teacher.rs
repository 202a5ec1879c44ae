//! The searches that training learns from.

use std::sync::Arc;

use crate::board::{Board, Position, Rules};
use crate::engine::{Engine, EngineError, Request, Settings};
use crate::eval::{Score, Weights};
use crate::game::Stopwatch;
use crate::kernel::Cpu;
use crate::search::Report;

const PREPARED: &str = "only preparing can fail, and that is done";

/// An engine on one thread.
pub(super) struct Teacher(Engine);

impl Teacher {
    pub(super) fn for_each_thread(
        weights: &Arc<Weights>,
        (cpu, threads): (Cpu, usize),
        hash_mib: usize,
    ) -> Result<Vec<Self>, EngineError> {
        let weights = Some(weights.clone());
        let settings = Settings { threads: 1, hash_mib, cpu, weights, ..Settings::default() };
        let engines = (0..threads).map(|_| Engine::new(settings.clone()));
        engines.map(|mut engine| engine.prepare().map(|()| Self(engine))).collect()
    }

    pub(super) fn clear_tables(&mut self) {
        self.0.clear_tables();
    }

    pub(super) fn search(&mut self, position: &Position, request: &Request) -> Report {
        self.search_with_progress(position, request, &mut |_| ())
    }

    pub(super) fn search_with_progress(
        &mut self,
        position: &Position,
        request: &Request,
        progress: &mut dyn FnMut(&Report),
    ) -> Report {
        self.0.search(position, request, &Stopwatch::start(), progress).expect(PREPARED)
    }

    pub(super) fn measure_proof(&mut self, rules: Rules, board: Board, alpha: i32) -> (bool, u64) {
        self.0.measure_proof(rules, board, alpha, &Stopwatch::start()).expect(PREPARED)
    }
}

pub(super) fn estimate(weights: &Weights, position: &Position) -> Score {
    weights.evaluate_plainly(position.rules(), position.board())
}
