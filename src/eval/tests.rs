//! Evaluations across tiers, and the weights file.

use super::*;
use crate::board::testing::{plain_score, random_position, seeded};
use crate::board::{Move, Position, Rules, Standard};
use crate::kernel::{Cpu, with_kernel};

fn evaluate(weights: &Weights, position: &Position, cpu: Cpu) -> i32 {
    with_kernel!(cpu, |kernel| weights.evaluate(
        Standard(kernel),
        position.board(),
        position.moves()
    ))
}

#[test]
fn every_tier_agrees_and_a_pass_only_changes_the_sign() {
    let (weights, mut rng, mut passes) = (Weights::embedded().unwrap(), seeded(1), 0);
    for empties in (0..=60).cycle().take(3000) {
        let position = random_position(&mut rng, Rules::STANDARD, empties);
        let score = evaluate(&weights, &position, Cpu::best());
        assert!(Cpu::available().all(|cpu| evaluate(&weights, &position, cpu) == score));
        if let Ok(passed) = position.play(Move::Pass) {
            assert_eq!(evaluate(&weights, &passed, Cpu::best()), -score);
            passes += 1;
        } else if position.is_over() {
            assert_eq!(score, position.final_score() * DISC);
        }
    }
    assert!(passes > 0);
}

#[test]
fn the_shipped_weights_score_in_discs() {
    let (weights, mut rng) = (Weights::embedded().unwrap(), seeded(2));
    let errors = (0..300).map(|_| random_position(&mut rng, Rules::STANDARD, 10)).map(|position| {
        (evaluate(&weights, &position, Cpu::best()) - plain_score(&position) * DISC).abs()
    });
    assert!(errors.sum::<i32>() / 300 < 8 * DISC);
}

#[test]
fn a_saved_file_reads_back_and_a_bad_one_is_refused_with_its_name_and_cause() {
    let folder = tempfile::tempdir().unwrap();
    let (path, weights) = (folder.path().join("mine.weights"), Weights::embedded().unwrap());
    weights.save(&path).unwrap();
    assert_eq!(Weights::load(&path).unwrap().checksum(), weights.checksum());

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
        (changed(16), "version 3, and this Outflank reads up to version 1"),
        (changed(27), "cut short"),
        (changed(100_000), "checksum"),
        (other_sizes, "layer sizes"),
    ] {
        std::fs::write(&path, bytes).unwrap();
        let message = Weights::load(&path).unwrap_err().to_string();
        assert!(message.contains("mine.weights") && message.contains(cause), "{message}");
    }
}
