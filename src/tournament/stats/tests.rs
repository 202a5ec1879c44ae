//! The worked values are those that fastchess publishes for the same models.

use rand::Rng;
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::board::testing::seeded;

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within reach of {expected}");
}

/// The half points of one pair. Its opening favours one colour, which ties its games together.
fn simulated_pair(rng: &mut ChaCha8Rng, elo: f64) -> u8 {
    const DRAWS: f64 = 0.06;
    let bias = rng.random_range(-0.25..0.25);
    let game = |bias: f64| {
        let luck = rng.random::<f64>() - (expected_score(elo) + bias);
        u8::from(luck < DRAWS / 2.0) + u8::from(luck < -DRAWS / 2.0)
    };
    [bias, -bias].map(game).iter().sum()
}

fn simulated_match(rng: &mut ChaCha8Rng, elo: f64, length: usize) -> Pairs {
    let mut pairs = Pairs::default();
    (0..length).for_each(|_| pairs.add(simulated_pair(rng, elo)));
    pairs
}

#[test]
fn elo_matches_published_values() {
    for (counts, elo, error) in [
        ([34, 54, 63, 64, 75], 55.58, 27.65),
        ([332, 433, 498, 333, 334], -8.64, 10.33),
        ([7895, 8757, 5685, 568, 9999], -21.04, 2.95),
    ] {
        let rating = Pairs(counts).rating().unwrap();
        assert_near(rating.elo, elo, 0.005);
        assert_near(rating.error, error, 0.005);
    }
}

#[test]
fn the_likelihood_ratio_matches_published_values() {
    for (counts, elo0, elo1, llr) in [
        ([223, 9863, 21279, 10037, 246], 0.5, 2.5, -3.07),
        ([871, 26175, 55983, 26678, 821], 0.0, 2.0, -4.98),
    ] {
        let test = Sprt { elo0, elo1, alpha: 0.05, beta: 0.05 };
        assert_near(test.llr(Pairs(counts)), llr, 0.005);
        assert_near(test.bounds().1, 2.944, 0.001);
    }
}

#[test]
fn results_that_never_vary_give_finite_figures_and_an_interval() {
    assert_eq!(Pairs::default().rating(), None);
    for (counts, elo) in [([0, 0, 0, 0, 10], 759.05), ([0, 0, 10, 0, 0], 0.0)] {
        let rating = Pairs(counts).rating().unwrap();
        assert_near(rating.elo, elo, 0.01);
        assert!(rating.error.is_finite() && rating.error > 50.0, "{rating:?}");
    }
    let test = Sprt { elo0: 0.0, elo1: 10.0, alpha: 0.05, beta: 0.05 };
    let per_win = (expected_score(10.0) / 0.5).ln();
    assert_near(test.llr(Pairs([0, 0, 0, 0, 10])), 10.0 * per_win, 0.001);
}

#[test]
fn the_test_errs_as_often_as_it_promises() {
    const RUNS: usize = 1500;
    let test = Sprt { elo0: 0.0, elo1: 40.0, alpha: 0.05, beta: 0.1 };
    let mut rng = seeded(1);
    for (elo, wrong, promised) in
        [(test.elo0, Verdict::H1, test.alpha), (test.elo1, Verdict::H0, test.beta)]
    {
        let verdict = |_| {
            let mut evidence = Evidence::default();
            while evidence.verdict == Verdict::Undecided {
                test.weigh(&mut evidence, simulated_pair(&mut rng, elo));
            }
            evidence.verdict
        };
        let errors = (0..RUNS).map(verdict).filter(|&verdict| verdict == wrong).count();
        assert_near(errors as f64 / RUNS as f64, promised, promised / 3.0);
    }
}

#[test]
fn a_verdict_is_final() {
    let test = Sprt { elo0: 0.0, elo1: 100.0, alpha: 0.05, beta: 0.05 };
    let mut evidence = Evidence::default();
    [[4; 50], [0; 50]].concat().into_iter().for_each(|pair| test.weigh(&mut evidence, pair));
    assert_eq!(evidence.verdict, Verdict::H1);
    assert_near(evidence.llr, 3.0, 0.25);
}

#[test]
fn intervals_cover_the_truth_nineteen_times_in_twenty() {
    const RUNS: usize = 2000;
    const FIELD: [f64; 4] = [60.0, 20.0, -30.0, -50.0];
    let mut rng = seeded(2);
    let mut covered = [0; 5];
    for _ in 0..RUNS {
        let meetings = [(0, 1), (0, 2), (0, 3), (1, 2)].map(|(first, second)| {
            (first, second, simulated_match(&mut rng, FIELD[first] - FIELD[second], 100))
        });
        let field = ratings(FIELD.len(), &meetings).unwrap().into_iter().zip(FIELD);
        let duel = (meetings[0].2.rating().unwrap(), FIELD[0] - FIELD[1]);
        for (count, (rating, truth)) in covered.iter_mut().zip(field.chain([duel])) {
            *count += usize::from((rating.elo - truth).abs() <= rating.error);
        }
    }
    covered.into_iter().for_each(|count| assert_near(count as f64 / RUNS as f64, 0.95, 0.015));
}

#[test]
fn a_chain_of_meetings_adds_up_and_a_broken_one_has_no_ratings() {
    let (sweep, close) = (Pairs([0, 0, 0, 0, 500]), Pairs([34, 54, 63, 64, 75]));
    let field = ratings(4, &[(0, 1, sweep), (1, 2, sweep), (2, 3, close)]).unwrap();
    assert_near(field[0].elo - field[2].elo, 2.0 * sweep.rating().unwrap().elo, 0.01);
    assert_near(field[2].elo - field[3].elo, 55.58, 0.01);
    assert_near(field.iter().map(|rating| rating.elo).sum(), 0.0, 0.01);
    assert_eq!(ratings(4, &[(0, 1, close), (1, 2, Pairs::default()), (2, 3, close)]), None);
}
