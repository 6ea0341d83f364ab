//! The settings that are allowed for one row, and the projection onto them.

/// How nearly a constraint holds, as a share of its terms' ranges.
const HOLDS: f64 = 1e-9;
/// The most passes over the constraints that one projection makes.
const MOST_SWEEPS: usize = 200;

/// The limits for one row, on the *change* of each setting as a share of its range.
pub(crate) struct FeasibleRegion {
    /// The least and the greatest change. They cross if the largest change cannot reach the bounds.
    pub bounds: Vec<[f64; 2]>,
    /// Unit vectors of factors, each with the least and the greatest value of its sum.
    pub sums: Vec<(Vec<f64>, [f64; 2])>,
    /// The most that the sizes of all changes may add up to, with another level as 1.
    pub distance_budget: f64,
}

pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl FeasibleRegion {
    /// Replaces `changes` by the allowed ones that minimize half the squared distance to them plus
    /// `shrink` times their sizes. They shrink further until those add up to at most `distance_budget`.
    pub fn project(&self, changes: &mut [f64], shrink: f64, distance_budget: f64) {
        let excess = |more: f64| {
            let mut shrunk = changes.to_vec();
            self.project_on_sums(&mut shrunk, shrink + more);
            (shrunk.iter().map(|change| change.abs()).sum::<f64>() - distance_budget.max(1e-12))
                / changes.len() as f64
        };
        let more = if excess(0.0) > 0.0 { root(excess) } else { 0.0 };
        self.project_on_sums(changes, shrink + more);
    }

    /// Projects onto the bounds and the sums by coordinate ascent on the dual: each sum's Lagrange
    /// multiplier is found in turn, with the others held.
    fn project_on_sums(&self, changes: &mut [f64], shrink: f64) {
        // Soft thresholding, and then the bounds.
        let nearest = |wanted: f64, at: usize| {
            ((wanted.abs() - shrink).max(0.0).copysign(wanted))
                .max(self.bounds[at][0])
                .min(self.bounds[at][1])
        };
        let mut multipliers = vec![0.0; self.sums.len()];
        for _ in 0..MOST_SWEEPS {
            let mut moved = 0.0;
            for ((factors, [least, most]), multiplier) in self.sums.iter().zip(&mut multipliers) {
                changes
                    .iter_mut()
                    .zip(factors)
                    .for_each(|(change, factor)| *change += *multiplier * factor);
                let sum = |by: f64| {
                    (0..changes.len())
                        .map(|at| factors[at] * nearest(changes[at] - by * factors[at], at))
                        .sum::<f64>()
                };
                let free = sum(0.0);
                let found = if (*least..=*most).contains(&free) {
                    0.0
                } else {
                    root(|by| sum(by) - free.max(*least).min(*most))
                };
                changes
                    .iter_mut()
                    .zip(factors)
                    .for_each(|(change, factor)| *change -= found * factor);
                moved += (found - std::mem::replace(multiplier, found)).abs();
            }
            if self.sums.len() < 2 || moved < 0.01 * HOLDS {
                break;
            }
        }
        changes.iter_mut().enumerate().for_each(|(at, change)| *change = nearest(*change, at));
    }

    /// Whether changes that are within the bounds meet the constraints and the budget of distance.
    pub fn allows(&self, changes: &[f64], distance_budget: f64) -> bool {
        self.bounds.iter().all(|[least, most]| least <= most)
            && changes.iter().map(|change| change.abs()).sum::<f64>() <= distance_budget + HOLDS
            && self.sums.iter().all(|(factors, [least, most])| {
                (least - HOLDS..=most + HOLDS).contains(&dot(factors, changes))
            })
    }
}

/// Where a function that falls, piece by straight piece and no faster than its argument grows, is zero.
fn root(function: impl Fn(f64) -> f64) -> f64 {
    let first = function(0.0);
    let sample = |x: f64| Sample { x, y: function(x) };
    let mut near = Sample { x: 0.0, y: first };
    let mut far = sample(first);
    // Doubling brackets the root.
    while far.y * first > 0.0 && far.y.abs() > 1e-14 && far.x.abs() < 1e6 {
        near = far;
        far = sample(2.0 * far.x);
    }
    // The Illinois form of false position.
    for _ in 0..60 {
        if far.y.abs() <= 1e-14 || far.y * near.y > 0.0 {
            break;
        }
        let next = sample(far.x - far.y * (far.x - near.x) / (far.y - near.y));
        near = if next.y * far.y < 0.0 { far } else { Sample { y: 0.5 * near.y, ..near } };
        far = next;
    }
    far.x
}

/// A function's value `y` at `x`.
#[derive(Clone, Copy)]
struct Sample {
    x: f64,
    y: f64,
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn a_projection_is_allowed_and_no_allowed_point_is_nearer() {
        let mut random = foundation::random::stream(1, 0);
        let sums = vec![(vec![0.5; 4], [0.0; 2]), (vec![0.6, -0.8, 0.0, 0.0], [f64::MIN, 0.05])];
        let region = FeasibleRegion { bounds: vec![[-0.3, 0.2]; 4], sums, distance_budget: 0.6 };
        for _ in 0..200 {
            let [wanted, mut other] =
                [(); 2].map(|()| [(); 4].map(|()| random.random_range(-1.0..1.0)));
            let mut nearest = wanted;
            region.project(&mut nearest, 0.1, 0.6);
            region.project(&mut other, 0.0, 0.6);
            let cost = |point: [f64; 4]| {
                (0..4)
                    .map(|at| 0.5 * (point[at] - wanted[at]).powi(2) + 0.1 * point[at].abs())
                    .sum::<f64>()
            };
            let between = std::array::from_fn(|at| 0.99 * nearest[at] + 0.01 * other[at]);
            assert!(region.allows(&nearest, 0.6) && cost(nearest) <= cost(between) + 1e-9);
        }
    }
}
