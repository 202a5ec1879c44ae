//! Ratings for a field of engines: the Bradley-Terry fit, with errors from the pairs.

use super::{ELO_SCALE, Estimate, Pairs, Z_95, expected_score};

/// Two engines by number, and the results of the first against the second.
pub(crate) type Meeting = (usize, usize, Pairs);

type Matrix = Vec<Vec<f64>>;

/// Ratings with a mean of zero, for the largest group of engines that finished pairs link.
pub(crate) fn ratings(engines: usize, meetings: &[Meeting]) -> Vec<Option<Estimate>> {
    let played = || meetings.iter().filter(|(.., pairs)| pairs.count() > 0.0);
    let mut groups: Vec<usize> = (0..engines).collect();
    for &(first, second, _) in played() {
        let (kept, joining) = (groups[first], groups[second]);
        groups.iter_mut().filter(|group| **group == joining).for_each(|group| *group = kept);
    }
    let members = |group| Vec::from_iter((0..engines).filter(|&engine| groups[engine] == group));
    let linked = (0..engines).rev().map(members).max_by_key(Vec::len).unwrap_or_default();
    let place = |engine| linked.binary_search(&engine).ok();
    let within =
        played().filter_map(|&(one, other, pairs)| Some((place(one)?, place(other)?, pairs)));
    let fitted = fit(linked.len(), &within.collect::<Vec<_>>()).filter(|_| linked.len() > 1);
    (0..engines).map(|engine| Some(fitted.as_ref()?[place(engine)?])).collect()
}

fn fit(engines: usize, meetings: &[Meeting]) -> Option<Vec<Estimate>> {
    const ROUNDS: usize = 60;
    /// Newton's method overshoots where the curve is flat.
    const LONGEST_STEP: f64 = 200.0;
    let mut elo = vec![0.0; engines];
    let mut response = Matrix::new();
    for _ in 0..ROUNDS {
        // The constant term holds the mean at zero.
        let mut information = vec![vec![1.0; engines]; engines];
        let mut surplus = vec![0.0; engines];
        for &(first, second, pairs) in meetings {
            let expected = expected_score(elo[first] - elo[second]);
            for (one, other, sign) in [(first, second, 1.0), (second, first, -1.0)] {
                let weight = pairs.count() * expected * (1.0 - expected);
                information[one][one] += weight;
                information[one][other] -= weight;
                surplus[one] += sign * pairs.count() * (pairs.score() - expected);
            }
        }
        response = inverse(information)?;
        let step = |row: &Vec<f64>| row.iter().zip(&surplus).map(|(a, b)| a * b).sum::<f64>();
        let steps: Vec<f64> = response.iter().map(|row| ELO_SCALE * step(row)).collect();
        let longest = steps.iter().fold(LONGEST_STEP, |longest, step| step.abs().max(longest));
        elo.iter_mut().zip(steps).for_each(|(elo, step)| *elo += step * LONGEST_STEP / longest);
    }
    // Each meeting's noise reaches a rating through the same response as its surplus did.
    let error = |row: &Vec<f64>| {
        let share = |&(first, second, pairs): &Meeting| {
            (row[first] - row[second]).powi(2) * pairs.count() * pairs.variance()
        };
        Z_95 * ELO_SCALE * meetings.iter().map(share).sum::<f64>().sqrt()
    };
    Some(
        elo.iter()
            .zip(&response)
            .map(|(&value, row)| Estimate { value, error: error(row) })
            .collect(),
    )
}

/// Gauss-Jordan elimination in place, which needs no pivoting on a positive definite matrix.
fn inverse(mut matrix: Matrix) -> Option<Matrix> {
    for at in 0..matrix.len() {
        let mut pivot_row = std::mem::take(&mut matrix[at]);
        let pivot = std::mem::replace(&mut pivot_row[at], 1.0);
        if pivot < 1e-7 {
            return None;
        }
        pivot_row.iter_mut().for_each(|entry| *entry /= pivot);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[at]);
            row.iter_mut().zip(&pivot_row).for_each(|(entry, above)| *entry -= factor * above);
        }
        matrix[at] = pivot_row;
    }
    Some(matrix)
}
