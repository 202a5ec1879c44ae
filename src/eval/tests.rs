//! Evaluations across tiers, and the weights file.

use rand::Rng;

use super::*;
use crate::board::testing::{every_game, plain_score, random_position, seeded};
use crate::board::{Move, Position, Rules, Size, with_tuned};
use crate::kernel::Cpu;
use crate::store::FileHeader;

fn evaluate(weights: &Weights, position: &Position, cpu: Cpu) -> Score {
    with_tuned!(cpu, position.rules().size, |variant| weights.evaluate(
        variant,
        position.board(),
        position.moves()
    ))
}

/// From a version 1 file of random numbers. Its sizes are spelled out, because users have such files.
fn version_1_weights(rows: i32) -> Weights {
    let (mut rng, mut numbers) = (seeded(4), vec![1, rows, 32, 16, 12]);
    numbers.resize_with((32 * rows as usize + 67_028) / 4, || rng.random_range(-20..=20));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("version-1.weights");
    let header = FileHeader { name: "weights", magic: *b"outflank weights", version: 1 };
    header.save(&path, bytemuck::cast_slice(&numbers)).unwrap();
    let weights = Weights::read(&path).unwrap();
    assert_eq!(weights.checksum(), crc32fast::hash(bytemuck::cast_slice(&numbers)));
    weights
}

pub(crate) fn one_stage_weights() -> Weights {
    version_1_weights(142_328)
}

#[test]
fn the_shipped_margins_for_searches_to_the_end_are_some_discs_wide_at_any_size() {
    for size in [Size::Six, Size::Eight] {
        let spread = Weights::embedded(size).unwrap().probcut;
        for empties in 8..=60 {
            for shallow in 0..=empties / 2 {
                let discs = spread.discs(DepthPair { empties, shallow, deep: empties });
                assert!((1.5..10.0).contains(&discs), "{size:?} {empties} {shallow}: {discs}");
            }
        }
    }
}

#[test]
fn every_tier_agrees_and_a_pass_only_changes_the_sign() {
    let (mut rng, mut passes) = (seeded(1), 0);
    for (empties, size) in (0..=60).cycle().zip([Size::Six, Size::Eight].repeat(2000)) {
        let weights = Weights::embedded(size).unwrap();
        let position = random_position(&mut rng, Rules::standard(size), empties);
        let score = weights.evaluate_plainly(position.rules(), position.board());
        assert!(Cpu::available().all(|cpu| evaluate(&weights, &position, cpu) == score));
        let (board, moves) = (position.board(), position.moves());
        let spread = weights.spread_plainly(position.rules(), board);
        assert!(Cpu::available().all(|cpu| {
            with_tuned!(cpu, size, |variant| weights.spread(variant, board, moves)) == spread
        }));
        if let Ok(passed) = position.play(Move::Pass) {
            assert_eq!(evaluate(&weights, &passed, Cpu::best()), -score);
            passes += 1;
        } else if position.is_over() {
            assert_eq!(score, Score::from_discs(position.final_score()));
        }
    }
    assert!(passes > 0);
}

#[test]
fn the_shipped_weights_score_in_discs() {
    for (size, discs) in [(Size::Six, 6), (Size::Eight, 8)] {
        let (weights, mut rng) = (Weights::embedded(size).unwrap(), seeded(2));
        let errors = (0..300).map(|_| random_position(&mut rng, Rules::standard(size), 10)).map(
            |position| {
                (evaluate(&weights, &position, Cpu::best()).units() - plain_score(&position) * DISC)
                    .abs()
            },
        );
        assert!(errors.sum::<i32>() / 300 < discs * DISC);
    }
}

#[test]
fn every_network_of_version_1_opens_and_gives_the_same_scores() {
    let networks = [
        (one_stage_weights(), Size::Eight),
        (version_1_weights(426_984), Size::Eight),
        (version_1_weights(64_568), Size::Six),
    ];
    let scores = networks.map(|(weights, size)| {
        let mut rng = seeded(3);
        [5, 15, 25, 35, 45, 55].map(|empties| {
            let empties = if size == Size::Six { empties / 2 } else { empties };
            let position = random_position(&mut rng, Rules::standard(size), empties);
            evaluate(&weights, &position, Cpu::best()).units()
        })
    });
    assert_eq!(scores, [[3, -3, 4, 4, 3, -4], [2, -5, 4, 0, 2, -1], [-7, 5, 4, 5, -2, -2]]);
}

#[test]
fn a_saved_file_reads_back_and_a_bad_one_is_refused_with_its_name_and_cause() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.weights");
    for size in [Size::Six, Size::Eight] {
        let weights = Weights::embedded(size).unwrap();
        weights.save(&path).unwrap();
        let loaded = Weights::load(&path).unwrap();
        assert_eq!(loaded.checksum(), weights.checksum());
        assert!(every_game().all(|rules| loaded.suit(rules) == (rules == Rules::standard(size))));
    }

    let good = std::fs::read(&path).unwrap();
    let changed = |at: usize| [&good[..at], &[good[at] ^ 2], &good[at + 1..]].concat();
    let mut other_sizes = changed(40);
    let checksum = crc32fast::hash(&other_sizes[32..]);
    other_sizes[28..32].copy_from_slice(&checksum.to_le_bytes());
    for (bytes, cause) in [
        (Vec::new(), "not an Outflank weights file"),
        (b"(;GM[Othello]PC[NBoard];)".repeat(9), "not an Outflank weights file"),
        (good[..18].to_vec(), "cut short"),
        (good[..good.len() - 1].to_vec(), "cut short"),
        ([&good[..], b"\n"].concat(), "checksum"),
        (
            [&good[..16], &[4], &good[17..]].concat(),
            "version 4, and this Outflank reads up to version 3",
        ),
        (changed(27), "cut short"),
        (changed(100_000), "checksum"),
        (other_sizes, "layer sizes"),
    ] {
        std::fs::write(&path, bytes).unwrap();
        let message = Weights::load(&path).unwrap_err().to_string();
        assert!(message.contains("mine.weights") && message.contains(cause), "{message}");
    }
}
