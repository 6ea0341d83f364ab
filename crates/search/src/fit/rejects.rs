//! The share of a design's builds that fail, as a convex function of its residuals.
//!
//! A value that is β standard deviations inside its limit passes with the probability Φ(β). The
//! polynomial `9e-5 (4.5 - β)⁶` follows `-ln Φ(β)` within 30% from β = 0 to 3, and reaches zero, so
//! that nothing is gained by a margin beyond 4.5 deviations. The rows along one edge of a band move
//! together, so only the tightest of them counts. Edges and constraints count as independent.

use super::derivatives::Derivatives;
use crate::Definition;

/// With this many standard deviations of margin, a value no longer causes rejects.
pub const AMPLE_DEVIATIONS: f64 = 4.5;
const FACTOR: f64 = 9e-5;
const POWER: i32 = 6;
/// The order of the norm that stands for the tightest row of an edge.
const SHARPNESS: i32 = 36;

/// How far one residual is from an ample margin.
struct Shortfall {
    row: usize,
    /// In standard deviations.
    size: f64,
    /// The size's derivative by the residual.
    rate: f64,
}

/// Minus the logarithm of the share of builds that keep the constraints and the `held` bands.
/// Its derivatives are added to `derivatives`.
pub(super) fn cost(
    definition: &Definition,
    held: &[bool],
    residuals: &[f64],
    deviations: &[f64],
    derivatives: &mut Derivatives,
) -> f64 {
    // The row passes while `side * residual <= limit`.
    let shortfall = |row: usize, side: f64, limit: f64| {
        let size = AMPLE_DEVIATIONS - (limit - side * residuals[row]) / deviations[row];
        (size > 0.0).then(|| Shortfall { row, size, rate: side / deviations[row] })
    };
    let mut cost = 0.0;
    let mut edge = Vec::new();
    for band in definition.band_rows().filter(|band| held[band.objective]) {
        for side in [-1.0, 1.0] {
            edge.clear();
            edge.extend(band.rows().filter_map(|row| shortfall(row, side, 1.0)));
            cost += cost_of_edge(&edge, derivatives);
        }
    }
    for row in definition.constraint_range() {
        cost += cost_of_edge(shortfall(row, 1.0, 0.0).as_slice(), derivatives);
    }
    cost
}

/// `FACTOR (Σ sᵖ)^(POWER/p)`. The curvature leaves out the negative rank-one term, so it is an
/// upper bound, and a line search makes up for it.
fn cost_of_edge(shortfalls: &[Shortfall], derivatives: &mut Derivatives) -> f64 {
    let Some(largest) = shortfalls.iter().map(|own| own.size).reduce(f64::max) else { return 0.0 };
    let weight = |own: &Shortfall| (own.size / largest).powi(SHARPNESS);
    let sum: f64 = shortfalls.iter().map(weight).sum();
    let cost = FACTOR * largest.powi(POWER) * sum.powf(f64::from(POWER) / f64::from(SHARPNESS));
    for own in shortfalls.iter().filter(|own| own.size > 0.6 * largest) {
        let first = f64::from(POWER) * cost * weight(own) / (sum * own.size);
        derivatives.first[own.row] += first * own.rate;
        derivatives.by_deviation[own.row] += first * (AMPLE_DEVIATIONS - own.size) * own.rate.abs();
        derivatives.second[own.row] +=
            first * f64::from(SHARPNESS - 1) / own.size * own.rate.powi(2);
    }
    cost
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_polynomial_follows_the_normal_tail() {
        // Φ(β) from tables.
        for (margin, passing) in [(0.0, 0.5), (1.0, 0.84134), (2.0, 0.97725), (3.0, 0.99865_f64)] {
            let shortfall = Shortfall { row: 0, size: AMPLE_DEVIATIONS - margin, rate: 1.0 };
            let ratio = cost_of_edge(&[shortfall], &mut Derivatives::new(1)) / -passing.ln();
            assert!((0.7..1.3).contains(&ratio), "{margin}: {ratio}");
        }
    }
}
