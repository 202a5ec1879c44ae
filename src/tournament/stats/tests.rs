//! The worked values are those that fastchess publishes for the same models.

use rand::Rng;
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::board::testing::seeded;

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within reach of {expected}");
}

/// The discs a game that are worth one Elo point in [`simulated_pair`], near level.
const DISCS_PER_ELO: f64 = 0.03;

/// One pair between engines that are `lead` discs a game apart. Its opening favours one colour,
/// which ties its games together. Margins are even, often level, and now and then a rout.
fn simulated_pair(rng: &mut ChaCha8Rng, lead: f64) -> PairResult {
    let bias = rng.random_range(-6.0..6.0);
    let margins = [bias, -bias].map(|bias| {
        let spread = if rng.random_bool(0.05) { 12.0 } else { 4.5 };
        let luck = spread * elo_of(rng.random_range(0.001..0.999)) / ELO_SCALE;
        2.0 * ((lead + bias + luck) / 2.0).round()
    });
    let half_points = margins.iter().map(|&it| u8::from(it >= 0.0) + u8::from(it > 0.0)).sum();
    PairResult { half_points, discs: f64::midpoint(margins[0], margins[1]) }
}

fn simulated_match(rng: &mut ChaCha8Rng, lead: f64, length: usize) -> (Pairs, Margins) {
    let (mut pairs, mut margins) = (Pairs::default(), Margins::default());
    for pair in (0..length).map(|_| simulated_pair(rng, lead)) {
        pairs.add(pair.half_points);
        margins.add(pair.discs);
    }
    (pairs, margins)
}

/// A match that is long enough to stand for the truth.
fn endless_match(lead: f64) -> Pairs {
    simulated_match(&mut seeded(9), lead, 400_000).0
}

fn covers(estimate: Option<Estimate>, truth: f64) -> bool {
    estimate.is_some_and(|Estimate { value, error }| (value - truth).abs() <= error)
}

fn test_of(hypotheses: Hypotheses) -> Sprt {
    Sprt { hypotheses, alpha: 0.05, beta: 0.1 }
}

#[test]
fn elo_matches_published_values() {
    for (counts, elo, error, normalised, superiority) in [
        ([34, 54, 63, 64, 75], 55.58, 27.65, 57.94, 1.0),
        ([332, 433, 498, 333, 334], -8.64, 10.33, -9.17, 0.05),
        ([7895, 8757, 5685, 568, 9999], -21.04, 2.95, -19.01, 0.0),
    ] {
        let pairs = Pairs(counts);
        assert_near(pairs.elo().unwrap().value, elo, 0.005);
        // The padding and the longer arm add a little to the usual interval.
        assert_near(pairs.elo().unwrap().error, 1.01 * error, 0.012 * error);
        assert_near(pairs.normalised_elo().unwrap().value, normalised, 0.01 * normalised.abs());
        assert_near(pairs.likelihood_of_superiority().unwrap(), superiority, 0.002);
    }
}

#[test]
fn the_likelihood_ratio_matches_published_values() {
    for (counts, elo0, elo1, llr) in [
        ([223, 9863, 21279, 10037, 246], 0.5, 2.5, -3.07),
        ([871, 26175, 55983, 26678, 821], 0.0, 2.0, -4.98),
    ] {
        assert_near(sprt::elo_llr(Pairs(counts), elo0, elo1), llr, 0.005);
    }
    assert_near(Sprt::default().bounds().1, 2.944, 0.001);
}

#[test]
fn results_that_never_vary_give_finite_figures_and_an_interval() {
    assert_eq!(Pairs::default().elo(), None);
    for (counts, elo) in [([0, 0, 0, 0, 10], 759.05), ([0, 0, 10, 0, 0], 0.0)] {
        let rating = Pairs(counts).elo().unwrap();
        assert_near(rating.value, elo, 0.01);
        assert!(rating.error.is_finite() && rating.error > 50.0, "{rating:?}");
    }
    let per_win = (expected_score(10.0) / 0.5).ln();
    assert_near(sprt::elo_llr(Pairs([0, 0, 0, 0, 10]), 0.0, 10.0), 10.0 * per_win, 0.001);
    let mut margins = Margins::default();
    margins.add(2.0);
    assert_eq!((Margins::default().mean(), margins.mean()), (None, None));
    margins.add(2.0);
    assert!(covers(margins.mean(), 0.0));
}

#[test]
fn both_tests_err_as_often_as_they_promise() {
    const RUNS: usize = 1500;
    let elo = |lead| endless_match(lead).elo().unwrap().value;
    let mut rng = seeded(1);
    // A test that takes only a few dozen pairs may err less than it promises.
    for (lead, hypotheses, least_share) in [
        (1.2, Hypotheses::Elo { elo0: 0.0, elo1: elo(1.2) }, 0.33),
        (0.5, Hypotheses::Discs { discs0: 0.0, discs1: 0.5 }, 0.33),
        (1.2, Hypotheses::Discs { discs0: 0.0, discs1: 1.2 }, 0.33),
        (5.0, Hypotheses::Discs { discs0: 0.0, discs1: 5.0 }, 0.0),
    ] {
        let test = test_of(hypotheses);
        for (lead, wrong, promised) in
            [(0.0, Verdict::H1, test.alpha), (lead, Verdict::H0, test.beta)]
        {
            let verdict = |_| {
                let mut evidence = SprtState::default();
                while evidence.verdict == Verdict::Undecided {
                    test.weigh(&mut evidence, simulated_pair(&mut rng, lead));
                }
                evidence.verdict
            };
            let errors = (0..RUNS).map(verdict).filter(|&verdict| verdict == wrong).count();
            let rate = errors as f64 / RUNS as f64;
            println!("{test}: {wrong:?} in error {rate:.3}, promised {promised}");
            assert!((least_share..1.25).contains(&(rate / promised)), "{test}: {rate}");
        }
    }
}

/// As when a change alters few games, and both versions search to a fixed depth.
#[test]
fn the_margin_test_keeps_its_rates_when_most_pairs_are_level() {
    const RUNS: usize = 1000;
    let (test, mut rng) = (test_of(Hypotheses::Discs { discs0: 0.0, discs1: 0.5 }), seeded(4));
    for share in [0.3, 0.1, 0.03] {
        for (lead, wrong, promised) in
            [(0.0, Verdict::H1, test.alpha), (0.5, Verdict::H0, test.beta)]
        {
            let verdict = |_| {
                let mut evidence = SprtState::default();
                while evidence.verdict == Verdict::Undecided {
                    let pair = match rng.random_bool(share) {
                        true => simulated_pair(&mut rng, lead / share),
                        false => PairResult { half_points: 2, discs: 0.0 },
                    };
                    test.weigh(&mut evidence, pair);
                }
                evidence.verdict
            };
            let errors = (0..RUNS).map(verdict).filter(|&verdict| verdict == wrong).count();
            let rate = errors as f64 / RUNS as f64;
            println!("{share} of the pairs differ: {wrong:?} in error {rate:.3}");
            assert!(rate < promised, "{share}: {wrong:?} in error {rate}");
        }
    }
}

#[test]
fn a_verdict_is_final() {
    let (test, mut evidence) =
        (test_of(Hypotheses::Elo { elo0: 0.0, elo1: 100.0 }), SprtState::default());
    for half_points in [[4; 50], [0; 50]].concat() {
        test.weigh(&mut evidence, PairResult { half_points, discs: 0.0 });
    }
    assert_eq!(evidence.verdict, Verdict::H1);
    assert_near(evidence.llr, 3.0, 0.25);
}

#[test]
fn intervals_cover_the_truth_from_two_pairs_up() {
    const RUNS: usize = 4000;
    let mut rng = seeded(3);
    for lead in [0.0, 1.5, 6.0] {
        let truth = endless_match(lead);
        let [elo, normalised] = [truth.elo(), truth.normalised_elo()].map(|it| it.unwrap().value);
        for length in [2, 3, 5, 10, 25, 100] {
            let mut covered = [0; 3];
            for (pairs, margins) in (0..RUNS).map(|_| simulated_match(&mut rng, lead, length)) {
                let found = [pairs.elo(), pairs.normalised_elo(), margins.mean()];
                for (at, truth) in [elo, normalised, lead].into_iter().enumerate() {
                    covered[at] += usize::from(covers(found[at], truth));
                }
            }
            let rates = covered.map(|count| count as f64 / RUNS as f64);
            println!(
                "{elo:.0} Elo, {length} pairs: Elo, normalised Elo and discs cover {rates:.3?}"
            );
            // A long match has no excuse for an interval that is too wide.
            let allowed = 0.94..=if length == 100 { 0.975 } else { 1.0 };
            assert!(rates.iter().all(|rate| allowed.contains(rate)), "{lead} {length} {rates:?}");
        }
    }
}

#[test]
fn the_intervals_of_a_field_cover_the_truth() {
    const RUNS: usize = 1000;
    const FIELD: [f64; 4] = [60.0, 20.0, -30.0, -50.0];
    let pairings = [(0, 1), (0, 2), (0, 3), (1, 2)];
    let lead = |first: usize, second: usize| DISCS_PER_ELO * (FIELD[first] - FIELD[second]);
    let truth = ratings(4, &pairings.map(|(a, b)| (a, b, endless_match(lead(a, b)))));
    let mut rng = seeded(2);
    for length in [2, 5, 20, 100] {
        let mut covered = [0; 4];
        for _ in 0..RUNS {
            let met =
                pairings.map(|(a, b)| (a, b, simulated_match(&mut rng, lead(a, b), length).0));
            for (engine, rating) in ratings(4, &met).into_iter().enumerate() {
                covered[engine] += usize::from(covers(rating, truth[engine].unwrap().value));
            }
        }
        let rates = covered.map(|count| count as f64 / RUNS as f64);
        println!("a field, {length} pairs a meeting: {rates:.3?}");
        let allowed = 0.93..=if length == 100 { 0.975 } else { 1.0 };
        assert!(rates.iter().all(|rate| allowed.contains(rate)), "{length} {rates:?}");
    }
}

#[test]
fn a_chain_of_meetings_adds_up_and_only_its_longest_piece_is_rated() {
    let (sweep, close) = (Pairs([0, 0, 0, 0, 500]), Pairs([34, 54, 63, 64, 75]));
    let field = ratings(4, &[(0, 1, sweep), (1, 2, sweep), (2, 3, close)]);
    let elo: Vec<_> = field.iter().map(|rating| rating.unwrap().value).collect();
    assert_near(elo[0] - elo[2], 2.0 * sweep.elo().unwrap().value, 0.01);
    assert_near(elo[2] - elo[3], 55.58, 0.01);
    assert_near(elo.iter().sum(), 0.0, 0.01);
    let broken =
        ratings(5, &[(0, 1, close), (1, 2, Pairs::default()), (2, 3, close), (4, 3, close)]);
    assert_eq!(
        broken.iter().map(Option::is_some).collect::<Vec<_>>(),
        [false, false, true, true, true]
    );
    assert_eq!(ratings(3, &[]), [None; 3]);
}
