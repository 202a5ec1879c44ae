//! Ends a game by solving it.

use std::panic::resume_unwind;

use crate::board::Position;
use crate::engine::{Engine, EngineError, Request, Settings};
use crate::game::{Cancel, Stopwatch};

const HASH_MIB: usize = 64;

/// It keeps its solver between games, and makes none before the first.
#[derive(Default)]
pub(super) struct Adjudicator(Option<Box<Engine>>);

/// Ends the solve when the match no longer waits for it.
struct CancelOnDrop(Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Adjudicator {
    /// Black's margin with perfect play. One thread does it, since the slot's engines had as much.
    pub(super) async fn solve(&mut self, position: Position) -> Result<i32, EngineError> {
        let settings = || Settings { threads: 1, hash_mib: HASH_MIB, ..Settings::default() };
        let mut engine = self.0.take().unwrap_or_else(|| Box::new(Engine::new(settings())));
        let guard = CancelOnDrop(Cancel::default());
        let monitor = Stopwatch::cancelled_by(&guard.0);
        let solve = tokio::task::spawn_blocking(move || {
            (engine.search(&position, &Request::solve(), &monitor, &mut |_| {}), engine)
        });
        let (report, engine) = solve.await.unwrap_or_else(|it| resume_unwind(it.into_panic()));
        self.0 = Some(engine);
        Ok(position.side().sign() * report?.score().rounded())
    }
}
