//! Playing the games that the evaluation learns from.

use std::path::Path;
use std::sync::Arc;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::TrainError;
use super::batch::{Recipe, Turn};
use super::game_folder::GameFolder;
use super::teacher::Teacher;
use crate::board::{Move, Position, Square};
use crate::engine::Request;
use crate::eval::Weights;
use crate::game::Certainty;
use crate::jobs::{Shard, progress_bar, run_in_order};
use crate::kernel::Cpu;
use crate::search::Goal;

/// Self-play searches are short, and a table that fits the cache serves them best.
const TABLE_MIB: usize = 2;

/// A search looks mostly at positions after bad moves, so the games must hold some. Solved
/// positions and those of a stage need no later ones for their label, so there they cost nothing.
const CHANCE_OF_RANDOM_MOVE: f64 = 0.05;
const CHANCE_OF_FREE_RANDOM_MOVE: f64 = 0.3;

/// Of the moves that lead up to a stage.
const APPROACH_DEPTH: u8 = 4;

/// Close positions decide matches, so a side that leads by more than this often gives its lead back.
/// People's games are often lopsided, so in the other games the leader plays on. So it does in all
/// games of a stage, since positions that were picked for being level draw a fit towards zero.
const CLEAR_LEAD: f64 = 8.0;
const SHARE_OF_LEVELLED_GAMES: f64 = 0.5;
const CHANCE_OF_LEVELLING: f64 = 0.3;
const LEVELLING_TEMPERATURE: f64 = 4.0;

/// How many discs worse a random move may look and still be `e` times less likely than the best.
const TEMPERATURES: [f64; 5] = [1.5, 3.0, 5.0, 10.0, 100.0];

/// Plays the games of `shard` that `folder` lacks, and returns how many that was. With
/// `any_seed`, a batch that has been started goes on with its own seed.
pub(crate) fn generate(
    folder: &Path,
    (recipe, weights): (Recipe, &Arc<Weights>),
    any_seed: bool,
    games: u64,
    shard: Shard,
    machine: (Cpu, usize),
) -> Result<u64, TrainError> {
    let mut batches = GameFolder::open(folder, recipe, any_seed, games)?;
    let missing = batches.missing(shard)?;
    let total = missing.iter().map(|(_, numbers)| numbers.end - numbers.start).sum();
    let bar = progress_bar(Some(total), "games");
    let teachers = Teacher::for_each_thread(weights, machine, TABLE_MIB);
    let play_game = |teacher: &mut Teacher, (seed, number): (u64, u64)| {
        // A game depends on its number alone, not on what this thread played before.
        teacher.clear_tables();
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        rng.set_stream(number);
        (number, play(teacher, recipe, &mut rng))
    };
    let missing =
        missing.into_iter().flat_map(|(seed, numbers)| numbers.map(move |number| (seed, number)));
    run_in_order(teachers?, missing, play_game, |(number, game)| {
        bar.inc(1);
        batches.add(number, game)
    })?;
    Ok(total)
}

fn play(teacher: &mut Teacher, recipe: Recipe, rng: &mut ChaCha8Rng) -> Vec<Turn> {
    let (short, long) = if recipe.small_board == 0 { (0..16, 16..44) } else { (0..10, 10..22) };
    let opening =
        if rng.random_bool(0.7) { rng.random_range(short) } else { rng.random_range(long) };
    let temperature = TEMPERATURES[rng.random_range(0..TEMPERATURES.len())];
    let stage = recipe.scored();
    let levels = rng.random_bool(SHARE_OF_LEVELLED_GAMES) && stage.is_none();
    let (mut position, mut game) = (Position::start(recipe.rules()), Vec::new());
    loop {
        position = position.play(Move::Pass).unwrap_or(position);
        let empties = position.empties();
        if stage.as_ref().is_some_and(|stage| empties < *stage.start()) {
            return game;
        }
        let is_opening = game.len() < opening;
        let is_scored = stage.as_ref().map_or(!is_opening, |stage| stage.contains(&empties));
        let request = match is_scored {
            true if empties <= recipe.exact.max(recipe.depth) => Some(Request::solve()),
            true => Some(Request::to_depth(recipe.depth, Goal::Best(1))),
            false if is_opening => None,
            false => Some(Request::to_depth(APPROACH_DEPTH, Goal::Best(1))),
        };
        let report = request.map(|request| teacher.search(&position, &request));
        let exact = report.as_ref().is_some_and(|report| report.certainty == Certainty::Exact);
        let best = report.as_ref().and_then(|report| report.best_move()?.square());
        let is_random = rng.random_bool(if exact || (is_scored && stage.is_some()) {
            CHANCE_OF_FREE_RANDOM_MOVE
        } else {
            CHANCE_OF_RANDOM_MOVE
        });
        let score = report.map(|report| report.own_score());
        let leads = !exact && score.is_some_and(|score| score.discs() > CLEAR_LEAD);
        let chosen = if levels && leads && rng.random_bool(CHANCE_OF_LEVELLING) {
            random_move(teacher, &position, |discs| -discs.abs() / LEVELLING_TEMPERATURE, rng)
        } else {
            best.filter(|_| !is_random && !is_opening)
                .or_else(|| random_move(teacher, &position, |discs| discs / temperature, rng))
        };
        let Some((played, Ok(next))) =
            chosen.map(|square| (square, position.play(Move::Place(square))))
        else {
            return game;
        };
        game.push(Turn {
            board: position.board(),
            score: score.filter(|_| is_scored),
            exact,
            played,
            is_random: best != Some(played),
        });
        position = next;
    }
}

/// `appeal` turns a move's score in discs into the logarithm of its weight.
fn random_move(
    teacher: &mut Teacher,
    position: &Position,
    appeal: impl Fn(f64) -> f64,
    rng: &mut ChaCha8Rng,
) -> Option<Square> {
    let report = teacher.search(position, &Request::to_depth(1, Goal::ALL_MOVES));
    let line = report.lines.choose_weighted(rng, |line| appeal(line.score.discs()).exp());
    line.ok()?.moves.first()?.square()
}
