//! Forced wipe-outs, against a search that tries everything.

use std::collections::HashSet;

use rand::seq::IteratorRandom;

use super::*;
use crate::board::Color;
use crate::record::parse_line;

fn after(transcript: &str) -> Position {
    parse_line(transcript, None, Rules::STANDARD.set).unwrap().position()
}

fn children(position: &Position) -> impl Iterator<Item = Position> {
    squares(position.moves()).map(|square| position.play(Move::Place(square)).unwrap())
}

/// Whether `attacker` can take every disc within `moves`. Passes do not count.
fn is_wipe_out(position: &Position, attacker: Color, moves: u8) -> bool {
    if position.is_over() {
        let board = position.board();
        0 == if position.side() == attacker { board.opponent } else { board.player }
    } else if let Ok(passed) = position.play(Move::Pass) {
        is_wipe_out(&passed, attacker, moves)
    } else if moves == 0 {
        false
    } else if position.side() == attacker {
        children(position).any(|child| is_wipe_out(&child, attacker, moves - 1))
    } else {
        children(position).all(|child| is_wipe_out(&child, attacker, moves - 1))
    }
}

/// From games of a mostly greedy player against a random one: positions in which the first can force
/// a wipe-out within seven moves but not at once, each with the position before it.
fn fresh_cases(size: Size, count: usize) -> Vec<(Position, Position)> {
    let (mut rng, mut cases, mut seen) = (seeded(17), Vec::new(), HashSet::new());
    while cases.len() < count {
        let attacker = if rng.random() { Color::Black } else { Color::White };
        let mut position = Position::start(Rules::standard(size));
        while position.board().discs() & size.corners() == 0 || position.board().lead().abs() > 15 {
            let is_greedy = position.side() == attacker && rng.random_bool(0.9);
            let next = match is_greedy {
                true => children(&position).min_by_key(|child| child.board().player.count_ones()),
                false => children(&position).choose(&mut rng),
            };
            let Some(next) = next.or(position.play(Move::Pass).ok()) else { break };
            let is_likely = next.side() == attacker
                && next.board().opponent.count_ones() <= 10
                && next.board().lead() > 3;
            if is_likely
                && !is_wipe_out(&next, attacker, 1)
                && is_wipe_out(&next, attacker, 7)
                && seen.insert(next.board())
            {
                cases.push((position, next));
            }
            position = next;
        }
    }
    cases
}

fn assert_finds(searcher: &mut Searcher, position: &Position) {
    let most = Score::from_discs(position.rules().size.area());
    let timed = Plan { time: Some(Duration::from_millis(100)), ..Plan::SOLVE };
    for plan in [Plan::to_depth(8), Plan::to_depth(12), timed] {
        let report = searcher.run(position, &plan);
        assert_eq!((report.score(), report.certainty), (most, Certainty::Exact), "{position}");
        assert_eq!(replayed_score(position, &report.lines[0]), most, "{position}");
    }
}

#[test]
fn every_listed_wipe_out_is_found() {
    let mut searcher = searcher(Cpu::best(), 1);
    for line in include_str!("wipe-outs.txt").lines() {
        assert_finds(&mut searcher, &after(line.split(' ').next().unwrap()));
    }
    let report = searcher.run(&after("d3c5e6d2b5f4d1c2g4e2b1"), &Plan::to_depth(8));
    assert_ne!(report.best_move(), "c4".parse().ok());
}

/// `OUTFLANK_WIPE_OUTS=N` takes N cases on each board.
#[test]
fn fresh_wipe_outs_are_found_and_never_walked_into() {
    let count = std::env::var("OUTFLANK_WIPE_OUTS").map_or(60, |count| count.parse().unwrap());
    let (mut searcher, mut escapes) = (searcher(Cpu::best(), 1), 0);
    for (before, position) in
        [Size::Eight, Size::Six].into_iter().flat_map(|size| fresh_cases(size, count))
    {
        assert_finds(&mut searcher, &position);
        let is_lost = |played| is_wipe_out(&before.play(played).unwrap(), position.side(), 7);
        let all = searcher.run(&before, &Plan { goal: Goal::ALL_MOVES, ..Plan::to_depth(8) });
        assert_eq!(all.lines.len(), squares(before.moves()).count().max(1));
        let (lost, others): (Vec<_>, Vec<_>) =
            all.lines.iter().partition(|line| is_lost(line.moves[0]));
        let least = -Score::from_discs(before.rules().size.area());
        assert!(lost.iter().all(|line| line.score == least), "{before}");
        if !others.is_empty() {
            escapes += 1;
            for nodes in [None, Some(1), Some(2000)] {
                let report = searcher.run(&before, &Plan { nodes, ..Plan::to_depth(8) });
                assert!(!is_lost(report.best_move().unwrap()), "{before}");
            }
        }
    }
    assert!(escapes > count / 2, "{escapes}");
}

#[test]
fn pruning_does_not_hide_a_wipe_out() {
    for (game, fatal) in [
        ("f5f4e3f6d3d2e6d6c6b6g5h4f3f2d7d8", "c7"),
        ("f5f4e3d6f3f2e6f6g6h6c5b4c4b3c6b7d3c2", "b6"),
        ("f5f6d3f4e6c2f3d6g4f2e7h3g3h2c5e8c6b6", "c4"),
    ] {
        let position = after(game);
        let report = searcher(Cpu::best(), 1).run(&position, &Plan::to_depth(8));
        assert_ne!(report.best_move(), fatal.parse().ok(), "{game}");
    }
}

#[test]
fn a_selective_search_to_the_end_sees_a_wipe_out() {
    let game = "f5f6f7f4d3e3f3e2d1g4h4g5h5e6e7d6c5c4b4e1f1c6b7g3f2";
    let position = after(game);
    let plan = Plan { depth: 4, finish: Some(Selectivity::ALL[0]), ..Plan::SOLVE };
    let report = searcher(Cpu::best(), 1).run(&position, &plan);
    assert!(report.best_move() != "c7".parse().ok() || report.score() == Score::from_discs(-64));
}
