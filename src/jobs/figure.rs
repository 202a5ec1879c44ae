//! Figures as a person reads them.

/// `value` to so many decimals. A tiny loss becomes 0, where formatting alone would show "-0.0".
pub(crate) fn rounded(value: f64, decimals: usize) -> f64 {
    let scale = 10_f64.powi(decimals as i32);
    (value * scale).round() / scale + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_figure_that_rounds_to_zero_has_no_minus_sign() {
        let shown = [-0.04, -0.06, 1.26].map(|value| format!("{:+.1}", rounded(value, 1)));
        assert_eq!(shown, ["+0.0", "-0.1", "+1.3"]);
    }
}
