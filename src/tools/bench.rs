//! A fixed set of searches on one thread: a fingerprint of the search, and a measure of speed.

use std::fmt;
use std::time::Duration;

use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use crate::board::{Move, Position, Rules, squares};
use crate::engine::{Engine, EngineError, Request, Settings};
use crate::game::{Limits, Stopwatch};
use crate::jobs::progress_bar;
use crate::search::Goal;

const TABLE_MIB: usize = 32;

/// Searches to a depth, or to the end of the game, from this many empties.
const SEARCHES: [(u8, Option<u8>); 4] = [(48, Some(14)), (36, Some(14)), (19, None), (14, None)];

const GAMES: u64 = 8;

#[derive(Serialize)]
pub(crate) struct Bench {
    cpu: String,
    nodes: u64,
    seconds: f64,
}

impl Bench {
    /// Only the tier and the weights are taken from `settings`.
    pub(crate) fn run(Settings { cpu, weights, .. }: Settings) -> Result<Self, EngineError> {
        let mut engine = Engine::new(Settings {
            threads: 1,
            hash_mib: TABLE_MIB,
            cpu,
            weights,
            ..Settings::default()
        });
        engine.prepare()?;
        let bar = progress_bar(Some(GAMES), "games");
        let (mut nodes, mut elapsed) = (0, Duration::ZERO);
        for seed in bar.wrap_iter(0..GAMES) {
            for (empties, depth) in SEARCHES {
                let limits = Limits { depth, ..Limits::default() };
                let (position, request) =
                    (random_position(seed, empties), Request::strict(limits, Goal::Best(1)));
                let report =
                    engine.search(&position, &request, &Stopwatch::start(), &mut |_| {})?;
                nodes += report.nodes;
                elapsed += report.elapsed;
            }
        }
        Ok(Self { cpu: cpu.tier().to_string(), nodes, seconds: elapsed.as_secs_f64() })
    }
}

impl fmt::Display for Bench {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { cpu, nodes, seconds } = self;
        let speed = *nodes as f64 / seconds / 1e6;
        write!(f, "{nodes} nodes in {seconds:.3} s, {speed:.1} M nodes/s on {cpu}")
    }
}

/// Uses the generator's raw output, which unlike `rand`'s sampling is the same in every release.
fn random_position(seed: u64, empties: u8) -> Position {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut position = Position::start(Rules::STANDARD);
    while position.empties() > empties {
        let moves = position.moves();
        let pick = rng.next_u32() % moves.count_ones().max(1);
        match position.play(squares(moves).nth(pick as usize).map_or(Move::Pass, Move::Place)) {
            Ok(next) => position = next,
            Err(_) => break,
        }
    }
    position
}
