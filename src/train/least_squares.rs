//! The mean products of some quantities, for least squares and for undoing their correlation.

pub(super) struct Moments<const N: usize> {
    sums: [[f64; N]; N],
    count: usize,
}

impl<const N: usize> Moments<N> {
    pub(super) fn new(points: impl Iterator<Item = [f32; N]>) -> Self {
        let mut moments = Self { sums: [[0.0; N]; N], count: 0 };
        for point in points {
            moments.count += 1;
            for (row, own) in moments.sums.iter_mut().zip(point) {
                row.iter_mut().zip(point).for_each(|(sum, other)| *sum += f64::from(own * other));
            }
        }
        moments
    }

    /// Divides `vector` by the matrix of mean products, by elimination.
    pub(super) fn divide(&self, vector: [f32; N]) -> [f32; N] {
        let mut rows = self.sums.map(|row| row.map(|sum| sum / self.count as f64));
        let mut vector = vector.map(f64::from);
        // A light ridge keeps quantities that nearly repeat each other from growing large.
        (0..N).for_each(|index| rows[index][index] += 1e-5 * (1.0 + rows[index][index]));
        for pivot in 0..N {
            for other in (0..N).filter(|&other| other != pivot) {
                let factor = rows[other][pivot] / rows[pivot][pivot];
                rows[other] = std::array::from_fn(|at| rows[other][at] - factor * rows[pivot][at]);
                vector[other] -= factor * vector[pivot];
            }
        }
        std::array::from_fn(|index| (vector[index] / rows[index][index]) as f32)
    }
}

/// The coefficients that best give each value from its terms. None if there are too few points.
pub(super) fn least_squares<const N: usize>(points: &[([f32; N], f64)]) -> Option<[f32; N]> {
    let mean = |index: usize| {
        let sum: f64 = points.iter().map(|(terms, value)| f64::from(terms[index]) * value).sum();
        (sum / points.len() as f64) as f32
    };
    let moments = Moments::new(points.iter().map(|&(terms, _)| terms));
    (points.len() > N).then(|| moments.divide(std::array::from_fn(mean)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn least_squares_recovers_the_coefficients() {
        let truth = [3.0, -1.0, 0.5, 0.0, 2.0];
        let point = |number: usize| {
            let terms: [f32; 5] =
                std::array::from_fn(|at| ((number * (at + 1)) as f32).sin() + 0.5);
            (terms, terms.iter().zip(truth).map(|(term, weight)| f64::from(term * weight)).sum())
        };
        let found = least_squares(&Vec::from_iter((0..500).map(point))).unwrap();
        assert!(found.iter().zip(truth).all(|(found, truth)| (found - truth).abs() < 1e-3));
    }
}
