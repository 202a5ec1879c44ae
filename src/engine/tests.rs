//! Levels, budgets and choices.

use std::collections::HashSet;
use std::time::Duration;

use super::time_manager::{TimeBudget, TimeManager};
use super::*;
use crate::board::testing::{every_game, random_position, seeded};
use crate::board::{Color, Position, Rules, Size};
use crate::eval::Weights;
use crate::game::{Certainty, Clock, Limits, MAX_LEVEL, Overtime, Stopwatch};
use crate::search::{Goal, Report, Selectivity};

const MILLISECOND: Duration = Duration::from_millis(1);

fn engine(change: impl FnOnce(&mut Settings)) -> Engine {
    let mut settings = Settings { threads: 1, hash_mib: 4, seed: Some(1), ..Settings::default() };
    change(&mut settings);
    Engine::new(settings)
}

fn level(level: u8) -> Limits {
    Limits { level: Some(level), ..Limits::default() }
}

fn choose(engine: &mut Engine, position: &Position, limits: Limits) -> Report {
    engine.search(position, &Request::play(limits), &Stopwatch::start(), &mut |_| ()).unwrap()
}

fn analyse(engine: &mut Engine, position: &Position, limits: Limits, goal: Goal) -> Report {
    let request = Request::analysis(limits, goal);
    engine.search(position, &request, &Stopwatch::start(), &mut |_| ()).unwrap()
}

#[test]
fn the_manual_tabulates_the_horizons() {
    let manual = include_str!("../../docs/strength.md");
    for level in [0, 1, 4, 8, 10, 12, 14, 18, 21, 24, 30, 40, 60] {
        let [loosest, .., exact] = Selectivity::ALL.map(|pass| level::horizon(level, pass).min(60));
        let row = format!("| {level} | {} | {loosest} | {exact} |", level.max(1));
        assert!(manual.contains(&row), "{row}");
    }
    assert!((0..=MAX_LEVEL).all(|level| level::horizon(level, Selectivity::EXACT) >= level));
}

#[test]
fn a_level_says_truthfully_how_sure_it_is() {
    let (mut engine, mut rng) = (engine(|_| ()), seeded(1));
    let mut outcome = |empties| {
        let report =
            choose(&mut engine, &random_position(&mut rng, Rules::STANDARD, empties), level(10));
        (report.depth, report.certainty)
    };
    assert_eq!(outcome(26), (10, Certainty::Estimate));
    assert_eq!(outcome(25), (25, Certainty::Probable(74)));
    assert_eq!(outcome(20), (20, Certainty::Exact));
}

#[test]
fn no_clock_runs_out_even_if_every_move_takes_its_limit_and_lags() {
    let overtime = |moves| Some(Overtime { period: 500 * MILLISECOND, moves });
    let clocks = [(100, 0, None), (100, 10, None), (2_000, 0, None), (60_000, 2_000, None)]
        .into_iter()
        .chain([(0, 0, overtime(1)), (300, 0, overtime(1)), (1_000, 0, overtime(7))]);
    for (main, increment, overtime) in clocks {
        let mut clock =
            Clock { overtime, ..Clock::new(main * MILLISECOND, increment * MILLISECOND) };
        for empties in (1..=60).rev().step_by(2) {
            let used = TimeBudget::new(clock, empties).limit + MILLISECOND;
            let next_period =
                overtime.filter(|_| clock.moves_due == 0).map(|overtime| overtime.period);
            assert!(used < clock.remaining + next_period.unwrap_or_default(), "{clock:?}");
            clock.spend(used);
        }
    }
}

#[test]
fn a_changing_or_contested_move_gets_more_time() {
    let (mut engine, position) =
        (engine(|_| ()), random_position(&mut seeded(4), Rules::STANDARD, 40));
    let both = analyse(&mut engine, &position, level(2), Goal::Best(2));
    let budget = TimeBudget::new(Clock::new(10_000 * MILLISECOND, Duration::ZERO), 40);
    let patience = |second_favourite: usize, best_move_nodes| {
        let goes_on = |elapsed| {
            let mut manager = TimeManager::new(budget);
            let lines = both.lines[second_favourite..=second_favourite].to_vec();
            manager.wants_more(&both);
            manager.wants_more(&Report { lines, nodes: 100, best_move_nodes, elapsed, ..both })
        };
        (0..10_000).take_while(|&spent| goes_on(spent * MILLISECOND)).count()
    };
    assert!(patience(0, 90) < patience(0, 30) && patience(0, 30) < patience(1, 30));
}

#[test]
fn a_period_that_cannot_be_saved_is_used_even_on_a_clear_move() {
    let position = random_position(&mut seeded(4), Rules::STANDARD, 40);
    let report = choose(&mut engine(|_| ()), &position, level(2));
    let clear = Report { nodes: 100, best_move_nodes: 99, elapsed: 500 * MILLISECOND, ..report };
    let overtime = Some(Overtime { period: 1000 * MILLISECOND, moves: 1 });
    for moves_due in [0, 1] {
        let clock = Clock {
            overtime,
            moves_due,
            ..Clock::new(moves_due * 1000 * MILLISECOND, Duration::ZERO)
        };
        let mut manager = TimeManager::new(TimeBudget::new(clock, 40));
        assert!((0..10).all(|_| manager.wants_more(&clear)), "{clock:?}");
    }
}

#[test]
fn absurd_clocks_give_a_budget() {
    for empties in [0, 1, 30, 64] {
        assert_eq!(TimeBudget::new(Clock::default(), empties).limit, Duration::ZERO);
        let overtime = Some(Overtime { period: Duration::MAX, moves: u32::MAX });
        let endless = Clock { overtime, ..Clock::new(Duration::MAX, Duration::MAX) };
        assert!(TimeBudget::new(endless, empties).limit > 1_000_000 * MILLISECOND);
    }
}

#[test]
fn a_move_with_no_real_choice_takes_no_thought() {
    let limits = Limits { move_time: Some(60_000 * MILLISECOND), ..Limits::default() };
    assert!(choose(&mut engine(|_| ()), &Position::start(Rules::STANDARD), limits).nodes < 10_000);
}

#[test]
fn the_move_after_a_hint_is_the_top_hint() {
    let (mut engine, mut rng) = (engine(|settings| settings.threads = 2), seeded(2));
    for empties in 30..50 {
        let position = random_position(&mut rng, Rules::STANDARD, empties);
        let hints = analyse(&mut engine, &position, level(7), Goal::Best(4));
        let clock = (empties % 2 == 0).then(|| Clock::new(300_000 * MILLISECOND, Duration::ZERO));
        assert_eq!(
            choose(&mut engine, &position, Limits { clock, ..level(7) }).lines,
            hints.lines[..1]
        );
    }
}

#[test]
fn pondering_keeps_to_the_depth_of_the_last_move() {
    let (mut engine, position) =
        (engine(|_| ()), random_position(&mut seeded(4), Rules::STANDARD, 50));
    for limits in [level(4), Limits { depth: Some(4), ..Limits::default() }] {
        let chosen = choose(&mut engine, &position, limits).best_move().unwrap();
        // Nothing cancels it, so only the cap can end it.
        assert!(
            engine
                .search(
                    &position.play(chosen).unwrap(),
                    &Request::ponder(),
                    &Stopwatch::start(),
                    &mut |_| ()
                )
                .is_ok()
        );
    }
}

#[test]
fn variety_stays_within_its_margin_and_repeats_with_the_seed() {
    let position = random_position(&mut seeded(3), Rules::STANDARD, 50);
    let picks = || {
        let mut engine = engine(|settings| settings.variety = 6.0);
        Vec::from_iter((0..60).map(|_| choose(&mut engine, &position, level(1)).lines.remove(0)))
    };
    let (lines, best) = (picks(), choose(&mut engine(|_| ()), &position, level(1)).score());
    assert_eq!(lines, picks());
    assert!(lines.iter().all(|line| best.discs() - line.score.discs() <= 6.0));
    let different = lines.iter().map(|line| line.moves[0]).collect::<HashSet<_>>().len();
    assert!((2..position.moves().count_ones() as usize).contains(&different));
}

#[test]
fn variety_searches_less_than_scoring_every_move_does() {
    let position = random_position(&mut seeded(3), Rules::STANDARD, 50);
    let varied = choose(&mut engine(|settings| settings.variety = 1.0), &position, level(8));
    let scored = analyse(&mut engine(|_| ()), &position, level(8), Goal::ALL_MOVES);
    assert!(2 * varied.nodes < scored.nodes, "{} and {}", varied.nodes, scored.nodes);
}

#[test]
fn each_skill_looks_at_least_as_far_as_the_one_below() {
    let position = random_position(&mut seeded(3), Rules::STANDARD, 50);
    let range_of_depths = |skill| {
        let mut engine = engine(|settings| settings.skill = skill);
        let depths =
            Vec::from_iter((0..60).map(|_| choose(&mut engine, &position, level(9)).depth));
        (*depths.iter().min().unwrap(), *depths.iter().max().unwrap())
    };
    let depths = Vec::from_iter((0..=MAX_SKILL).map(range_of_depths));
    assert!(depths.is_sorted(), "{depths:?}");
    let expected = [(1, 1), (2, 3), (4, 5), (7, 7), (9, 9)];
    assert_eq!([5, 10, 15, 19, 20].map(|skill| depths[skill]), expected);
}

#[test]
fn more_skill_wins() {
    for skills in [[5, 0], [10, 5], [15, 10]] {
        let mut engines = skills.map(|skill| engine(|settings| settings.skill = skill));
        let margins = (0..20).map(|game| {
            let mut position = Position::start(Rules::STANDARD);
            let stronger = [Color::Black, Color::White][game % 2];
            let mover = |position: &Position| usize::from(position.side() != stronger);
            while let Some(chosen) =
                choose(&mut engines[mover(&position)], &position, level(8)).best_move()
            {
                position = position.play(chosen).unwrap();
            }
            position.black_margin() * stronger.sign()
        });
        assert!(margins.filter(|&margin| margin > 0).count() > 13, "{skills:?}");
    }
}

#[test]
fn a_table_larger_than_the_machine_is_only_a_ceiling() {
    let mut engine = engine(|settings| settings.hash_mib = MAX_HASH_MIB << 10);
    assert!(choose(&mut engine, &Position::start(Rules::STANDARD), level(4)).best_move().is_some());
}

#[test]
fn weights_for_another_game_are_refused() {
    let mut engine = engine(|settings| settings.weights = Weights::embedded(Size::Six).ok());
    for rules in every_game() {
        let (position, request) = (Position::start(rules), Request::play(level(1)));
        let found = engine.search(&position, &request, &Stopwatch::start(), &mut |_| ());
        assert_eq!(found.is_ok(), rules == Rules::standard(Size::Six), "{rules:?}");
    }
}
