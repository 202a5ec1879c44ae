//! Tries an engine's protocol, step by step.
//!
//! A step fails if clients would lose a game or hang by it. It finds a quirk if the engine departs
//! from the protocol, or from what is usual, in a way that most clients bear.

mod checker;
mod clocks;
mod common;
mod gtp;
mod nboard;
mod others;
mod positions;
mod session;
mod ugi;

use std::time::Duration;

use checker::Checker;
pub(crate) use checker::{StepReport, StepResult};

use super::{EngineConfig, MatchError, Proto};
use crate::record::match_folder::TimeLimit;
use crate::store::Seconds;

/// Gives `report` each step as it ends. `stall` is the longest wait for an answer.
pub(crate) fn check(
    config: &EngineConfig,
    stall: Duration,
    report: &mut dyn FnMut(StepReport),
) -> Result<(), MatchError> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let mut checker = Checker::new(config.clone(), stall, report);
    runtime.map_err(MatchError::System)?.block_on(async {
        if !common::greeting(&mut checker).await {
            return;
        }
        common::games(&mut checker).await;
        match config.proto.0 {
            Proto::Gtp => gtp::steps(&mut checker).await,
            Proto::Nboard => nboard::steps(&mut checker).await,
            Proto::Ugi | Proto::Uci => ugi::steps(&mut checker).await,
            Proto::Edax => others::edax(&mut checker).await,
            Proto::Xboard => others::xboard(&mut checker).await,
            Proto::Cassio => others::cassio(&mut checker).await,
        }
        clocks::steps(&mut checker).await;
        common::endings(&mut checker).await;
    });
    Ok(())
}

/// `config` with a limit that makes its moves quick, unless the user gave one.
pub(crate) fn with_quick_limit(mut config: EngineConfig) -> EngineConfig {
    let is_limited = config.depth.is_some() || config.nodes.is_some() || config.time.is_some();
    if !is_limited && config.proto.0 == Proto::Gtp {
        let [main, increment] = [1, 0].map(|whole| Seconds(Duration::from_secs(whole)));
        config.time = Some(TimeLimit::Clock { main, increment });
    } else if !is_limited {
        config.depth = Some(4);
    }
    config
}
