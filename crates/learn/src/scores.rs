//! How well predictions match what was measured.

use serde::{Deserialize, Serialize};

/// The errors of some predictions. With no rows they are NaN.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub struct Scores {
    /// One less the squared error over the measurements' variance.
    pub r2: f64,
    /// The root of the mean squared error.
    pub rmse: f64,
    /// The mean absolute error.
    pub mae: f64,
    /// How many predictions were scored.
    pub rows: usize,
}

impl Scores {
    /// From pairs of a prediction and its measurement.
    pub fn of(pairs: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let mut rows = 0;
        // The mean of the measurements, and the sum of their squared distances from it.
        let (mut mean, mut spread) = (0.0, 0.0);
        let (mut squared_errors, mut absolute_errors) = (0.0, 0.0);
        for (predicted, measured) in pairs {
            rows += 1;
            // Welford's update, which a large offset does not spoil.
            let from_mean = measured - mean;
            mean += from_mean / rows as f64;
            spread += from_mean * (measured - mean);
            squared_errors += (predicted - measured).powi(2);
            absolute_errors += (predicted - measured).abs();
        }
        let count = rows as f64;
        let r2 = if spread > 0.0 { 1.0 - squared_errors / spread } else { f64::NAN };
        Self { r2, rmse: (squared_errors / count).sqrt(), mae: absolute_errors / count, rows }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_follow_their_definitions_at_any_offset() {
        for offset in [0.0, 1e12] {
            let pairs = [(1.0, 0.0), (2.0, 2.0), (2.0, 4.0)].map(|(a, b)| (a + offset, b + offset));
            let expected = Scores { r2: 0.375, rmse: (5.0_f64 / 3.0).sqrt(), mae: 1.0, rows: 3 };
            assert_eq!(Scores::of(pairs), expected);
        }
    }
}
