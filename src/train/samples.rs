//! Turning games into labelled positions.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::PathBuf;

use rand::SeedableRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::TrainError;
use super::batch::{Batch, Turn};
use crate::board::{Board, Color, Position, Rules, Symmetry, Variant};
use crate::eval::patterns::{Features, PHASES, phase};
use crate::jobs::{Shard, progress_bar};

/// One game in this many is kept out of fitting, to measure it by.
const HELD_OUT: u64 = 200;

/// Where self-play games are stored, and which game they are of.
#[derive(Clone, Copy)]
pub(crate) struct Games<'a> {
    pub(crate) folders: &'a [PathBuf],
    pub(crate) rules: Rules,
}

/// Packed, because there are hundreds of millions.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub(super) struct Sample {
    pub(super) board: Board,
    /// In discs.
    pub(super) label: f32,
}

impl Sample {
    #[inline(always)]
    pub(super) fn features<V: Variant>(self, variant: V, symmetry: Symmetry) -> Features {
        let board = symmetry.board(self.board, variant.rules().size);
        Features::new(variant, board, [variant.moves(board), variant.moves(board.passed())])
    }

    fn phase(self, rules: Rules) -> usize {
        phase(rules.empty(self.board).count_ones() as usize)
    }
}

pub(crate) struct Samples {
    pub(super) rules: Rules,
    /// By phase, shuffled.
    pub(super) training: [Vec<Sample>; PHASES],
    pub(super) held_out: Vec<Sample>,
    /// How many games were left out for having the moves of an earlier one.
    pub(crate) repeated: u64,
}

/// The games met so far, as hashes of their moves.
#[derive(Default)]
struct Seen(HashSet<u64>);

impl Seen {
    fn is_new(&mut self, game: &[Turn]) -> bool {
        let moves = Vec::from_iter(game.iter().map(|turn| turn.played.index() as u8));
        self.0.insert(BuildHasherDefault::<DefaultHasher>::new().hash_one(moves))
    }
}

impl Samples {
    /// A label is `1 - lambda` of the position's search score, and `lambda` of the next label.
    /// Every shard holds out the same games, so that their errors compare.
    pub(crate) fn load(
        games: Games,
        shard: Shard,
        lambda: f32,
        seed: u64,
    ) -> Result<Self, TrainError> {
        let (paths, rules) = (Batch::list(games.folders)?, games.rules);
        let bar = progress_bar(Some(paths.len() as u64), "batches read");
        let mut samples =
            Self { rules, training: Default::default(), held_out: Vec::new(), repeated: 0 };
        let (mut seen, mut number) = (Seen::default(), 0);
        for paths in paths.chunks(4 * rayon::current_num_threads()) {
            let batches: Result<Vec<_>, _> =
                paths.par_iter().map(|path| Batch::load(path, rules)).collect();
            for game in batches?.iter().flat_map(|batch| &batch.games) {
                if !seen.is_new(game) {
                    samples.repeated += 1;
                    continue;
                }
                number += 1;
                if number % HELD_OUT == 0 {
                    samples.held_out.extend(labelled(game, lambda));
                } else if shard.contains(number - 1 - number / HELD_OUT) {
                    for sample in labelled(game, lambda) {
                        samples.training[sample.phase(rules)].push(sample);
                    }
                }
            }
            bar.inc(paths.len() as u64);
        }
        samples
            .training
            .par_iter_mut()
            .for_each(|list| list.shuffle(&mut ChaCha8Rng::seed_from_u64(seed)));
        if samples.held_out.is_empty() {
            Err(TrainError::TooFew("fit: play at least 200 different games"))
        } else if samples.count() == 0 {
            Err(TrainError::TooFew("fit: this shard has none"))
        } else {
            Ok(samples)
        }
    }

    pub(crate) fn count(&self) -> usize {
        self.training.iter().map(Vec::len).sum()
    }

    /// Tells one set of samples from another, and one shard from another of the same size.
    pub(super) fn checksum(&self) -> u32 {
        let some = self.training.iter().flat_map(|list| list.iter().take(100));
        let labels: Vec<f32> = some.chain(&self.held_out).map(|sample| sample.label).collect();
        crc32fast::hash(bytemuck::cast_slice(&labels)) ^ self.count() as u32
    }

    /// The samples of `phase` in the `step`th minibatch of about `size`.
    pub(super) fn minibatch(
        &self,
        phase: usize,
        step: u64,
        size: usize,
    ) -> impl Iterator<Item = Sample> {
        let list = &self.training[phase];
        let place = |step: u64| {
            (u128::from(step) * (size * list.len()) as u128 / self.count() as u128) as usize
        };
        let (from, to) = (place(step), place(step + 1));
        list[from % list.len().max(1)..].iter().chain(list.iter().cycle()).take(to - from).copied()
    }
}

/// Last position first.
fn labelled(game: &[Turn], lambda: f32) -> impl Iterator<Item = Sample> {
    let mut later: Option<Sample> = None;
    game.iter().rev().map_while(move |turn| {
        let mut label = turn.score?.discs() as f32;
        if let Some(next) = later.filter(|_| !turn.exact && !turn.is_random) {
            let moves_again = { next.board }.player & turn.played.bit() != 0;
            label += lambda * (if moves_again { next.label } else { -next.label } - label);
        }
        later = Some(Sample { board: turn.board, label });
        later
    })
}

/// Up to `count` searched positions, each from a game of its own, with the numbers of empties that
/// `empties` gives in turn. A game that has none with the number that is due gives the next that it has.
pub(crate) fn pick_positions(
    Games { folders, rules }: Games,
    empties: &[u8],
    count: usize,
    seed: u64,
) -> Result<Vec<Position>, TrainError> {
    let (paths, mut positions, mut seen) = (Batch::list(folders)?, Vec::new(), Seen::default());
    for path in paths.choose_multiple(&mut ChaCha8Rng::seed_from_u64(seed), paths.len()) {
        for game in Batch::load(path, rules)?.games {
            if positions.len() == count {
                return Ok(positions);
            }
            if !seen.is_new(&game) {
                continue;
            }
            let (done, due) = empties.split_at(positions.len() % empties.len());
            let scored = |&wanted: &u8| {
                let has_them =
                    |turn: &&Turn| rules.empty(turn.board).count_ones() == u32::from(wanted);
                game.iter().find(has_them).filter(|turn| turn.score.is_some())
            };
            if let Some(Turn { board, .. }) = due.iter().chain(done).find_map(scored) {
                positions.push(Position::new(board.player, board.opponent, Color::Black, rules));
            }
        }
    }
    Ok(positions)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Move;
    use crate::eval::Score;
    use crate::record::parse_line;

    #[test]
    fn labels_blend_backwards_keep_their_sign_over_a_pass_and_stop_at_a_random_move() {
        let whole =
            "f5f6f7g7h7h8e6h6g6g5h5h4g8f8d3g4h3h2g3f4d7e7d8e8d6c8b8c4b5b4b3a6b6c6b7a8a4d2b2b1";
        let mut game = parse_line(whole, None, Rules::STANDARD.set).unwrap();
        // One side makes both of the last two moves.
        let pass = game.moves().position(|played| played == Move::Pass).unwrap();
        game.truncate(pass + 2);
        let mut turns: Vec<Turn> = (game.turns().iter())
            .filter_map(|&(position, played)| Some((position.board(), Move::square(played)?)))
            .map(|(board, played)| Turn {
                board,
                score: None,
                exact: false,
                played,
                is_random: false,
            })
            .collect();
        for (turn, discs) in turns[pass - 4..].iter_mut().zip([5, 3, -2, 4, 8]) {
            turn.score = Some(Score::from_discs(discs));
        }
        turns[pass - 3].is_random = true;
        let labels: Vec<f32> = labelled(&turns, 0.5).map(|sample| sample.label).collect();
        assert_eq!(labels, [8.0, 6.0, -4.0, 3.0, 1.0]);
    }
}
