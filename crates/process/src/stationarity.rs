//! A check of advised settings by linear programming: is there a direction z in which to change them
//! that improves every objective, at some rate t?
//!
//! It maximizes t subject to ĝ·z + t ≤ 0 for the unit gradient ĝ of each deviation that is out of
//! tolerance, ĝ·z = 0 for the others, and |z| ≤ 1 within the limits that are active. Passing shows
//! first-order stationarity on the models, which is less than Pareto optimality.

use microlp::{ComparisonOp, OptimizationDirection, Problem};

use crate::region::{FeasibleRegion, dot};

/// Below this a gradient, a gap to a limit or a rate of improvement is none.
const NEGLIGIBLE: f64 = 1e-6;

/// The outcome of the check.
#[derive(Clone, Debug, PartialEq)]
pub struct Stationarity {
    /// Whether no direction improves every objective that is out of tolerance.
    pub is_stationary: bool,
    /// Whether that is only because all are met, or one does not depend on the settings.
    pub is_trivial: bool,
    /// The continuous settings that are at a bound or at their largest change.
    pub active: Vec<usize>,
}

/// How the size of one objective's deviation changes with each continuous setting.
pub(crate) struct Gradient {
    pub slopes: Vec<f64>,
    /// Whether the objective is within its tolerance.
    pub is_met: bool,
}

impl Stationarity {
    /// Checks the settings that have made these `changes`, from each objective's gradient there.
    pub(crate) fn check(gradients: &[Gradient], region: &FeasibleRegion, changes: &[f64]) -> Self {
        let mut problem = Problem::new(OptimizationDirection::Maximize);
        // Whether a value is at its least, and whether it is at its most.
        let sides = |value: f64, [least, most]: [f64; 2]| {
            [value - least < NEGLIGIBLE, most - value < NEGLIGIBLE]
        };
        let ends: Vec<_> = changes
            .iter()
            .zip(&region.bounds)
            .map(|(&change, &bounds)| sides(change, bounds))
            .collect();
        // Each entry of z lies within ±1, and may not lead out through a bound that is active.
        let direction: Vec<_> = ends
            .iter()
            .map(|&[is_at_least, is_at_most]| {
                let least = if is_at_least { 0.0 } else { -1.0 };
                let most = if is_at_most { 0.0 } else { 1.0 };
                problem.add_var(0.0, (least, most))
            })
            .collect();
        let rate = problem.add_var(1.0, (0.0, 1.0));
        // The terms of (factors / size)·z.
        let along = |factors: &[f64], size: f64| {
            direction.iter().zip(factors).map(|(&z, factor)| (z, factor / size)).collect::<Vec<_>>()
        };
        let mut is_trivial = gradients.iter().all(|gradient| gradient.is_met);
        for Gradient { slopes, is_met } in gradients {
            let size = dot(slopes, slopes).sqrt();
            if size < NEGLIGIBLE {
                is_trivial |= !is_met;
            } else if *is_met {
                problem.add_constraint(along(slopes, size), ComparisonOp::Eq, 0.0);
            } else {
                let terms = [along(slopes, size), vec![(rate, 1.0)]].concat();
                problem.add_constraint(terms, ComparisonOp::Le, 0.0);
            }
        }
        // Nor may z lead out through an active limit on a weighted sum of the settings.
        for sum in &region.sums {
            let [is_at_least, is_at_most] = sides(sum.of(changes), sum.range);
            let terms = || sum.terms.iter().map(|&(at, factor)| (direction[at], factor));
            if is_at_least {
                problem.add_constraint(terms(), ComparisonOp::Ge, 0.0);
            }
            if is_at_most {
                problem.add_constraint(terms(), ComparisonOp::Le, 0.0);
            }
        }
        let is_stationary = is_trivial || best_rate(&problem).is_some_and(|rate| rate < NEGLIGIBLE);
        Self {
            is_stationary,
            is_trivial,
            active: (0..ends.len()).filter(|&at| ends[at].contains(&true)).collect(),
        }
    }
}

/// The greatest t, unless the solver fails.
fn best_rate(problem: &Problem) -> Option<f64> {
    Some(problem.solve().ok()?.solution()?.objective())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn opposed_gradients_and_bounds_make_a_point_stationary() {
        let check = |gradients: &[([f64; 2], bool)], bounds: [f64; 2]| {
            let gradients: Vec<_> = gradients
                .iter()
                .map(|(gradient, is_met)| Gradient { slopes: gradient.to_vec(), is_met: *is_met })
                .collect();
            Stationarity::check(
                &gradients,
                &FeasibleRegion { bounds: vec![bounds; 2], sums: Vec::new(), distance_budget: 1.0 },
                &[0.0; 2],
            )
            .is_stationary
        };
        let (free, at_least) = ([-1.0, 1.0], [0.0, 1.0]);
        assert!(check(&[([1.0, 2.0], false), ([-2.0, -4.0], false)], free));
        assert!(!check(&[([1.0, 2.0], false), ([-2.0, -3.0], false)], free));
        assert!(
            check(&[([1.0, 2.0], false)], at_least) && !check(&[([1.0, -2.0], false)], at_least)
        );
        assert!(check(&[([1.0, 2.0], false), ([1.0, 2.0], true)], free));
    }
}
