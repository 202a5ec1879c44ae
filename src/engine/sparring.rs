//! Games against a player that looks four moves ahead and counts discs.

use std::time::Duration;

use super::{Engine, Request, Settings};
use crate::board::testing::{every_game, random_position, seeded};
use crate::board::{Color, Move, Position, Rules, Size, squares};
use crate::game::{Limits, Stopwatch};

const COUNTER_DEPTH: u8 = 4;
const RANDOM_MOVES: u8 = 4;

/// The disc counter's score for the side to move, and its move.
fn count_discs(position: &Position, depth: u8, mut alpha: i32, beta: i32) -> (i32, Move) {
    if position.is_over() {
        return (position.final_score(), Move::Pass);
    } else if depth == 0 {
        return (position.board().lead(), Move::Pass);
    } else if let Ok(passed) = position.play(Move::Pass) {
        return (-count_discs(&passed, depth, -beta, -alpha).0, Move::Pass);
    }
    let mut best = Move::Pass;
    for next in squares(position.moves()).map(Move::Place) {
        let score = -count_discs(&position.play(next).unwrap(), depth - 1, -beta, -alpha).0;
        if score > alpha {
            (alpha, best) = (score, next);
        }
        if alpha >= beta {
            break;
        }
    }
    (alpha, best)
}

/// The engine's share of the points, over pairs of games from random openings.
fn score(rules: Rules, pairs: u32, limits: Limits) -> f64 {
    let mut engine = Engine::new(Settings { threads: 1, ..Settings::default() });
    let mut half_points = 0;
    for pair in 0..pairs {
        let empties = Position::start(rules).empties() - RANDOM_MOVES;
        let opening = random_position(&mut seeded(pair.into()), rules, empties);
        for own in [Color::Black, Color::White] {
            let mut position = opening;
            while !position.is_over() {
                let next = if position.side() == own {
                    let report = engine.search(
                        &position,
                        &Request::play(limits),
                        &Stopwatch::start(),
                        &mut |_| (),
                    );
                    report.unwrap().best_move().unwrap()
                } else {
                    count_discs(&position, COUNTER_DEPTH, -99, 99).1
                };
                position = position.play(next).unwrap();
            }
            if position.black_margin() * own.sign() <= 0 {
                println!("not won as {own:?} from {opening}: {position}");
            }
            half_points += (position.black_margin() * own.sign()).signum() + 1;
        }
    }
    f64::from(half_points) / f64::from(4 * pairs)
}

/// `OUTFLANK_SPARRING_PAIRS=N` plays N pairs.
#[test]
fn level_8_never_loses_to_a_disc_counter() {
    let pairs = std::env::var("OUTFLANK_SPARRING_PAIRS").map_or(20, |pairs| pairs.parse().unwrap());
    assert_eq!(score(Rules::STANDARD, pairs, Limits { level: Some(8), ..Limits::default() }), 1.0);
}

/// `OUTFLANK_SPARRING_PAIRS=N` makes this the benchmark: N pairs at 0.1 s a move.
#[test]
fn the_engine_beats_a_disc_counter_in_every_game() {
    let (pairs, limits) = match std::env::var("OUTFLANK_SPARRING_PAIRS") {
        Ok(pairs) => {
            let move_time = Some(Duration::from_millis(100));
            (pairs.parse().unwrap(), Limits { move_time, ..Limits::default() })
        }
        Err(_) => (10, Limits { level: Some(5), ..Limits::default() }),
    };
    for rules in every_game().filter(|rules| rules.is_tuned() || rules.size == Size::Eight) {
        let score = score(rules, pairs, limits);
        println!("size {}, {}: {:.1}%", rules.size, rules.set, 100.0 * score);
        assert!(score >= 0.8, "{rules:?}");
    }
}
