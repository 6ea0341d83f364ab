//! The settings that are allowed for one row, and the projection onto them.

/// How nearly a constraint holds, as a share of its terms' ranges.
const HOLDS: f64 = 1e-9;
/// The most passes over the constraints that one projection makes.
const MOST_SWEEPS: usize = 200;

/// The limits for one row, on the *change* of each setting as a share of its range.
pub(crate) struct FeasibleRegion {
    /// The least and the greatest change. They cross if the largest change cannot reach the bounds.
    pub bounds: Vec<[f64; 2]>,
    pub sums: Vec<LimitedSum>,
    /// The most that the sizes of all changes may add up to, with another level as 1.
    pub distance_budget: f64,
}

/// The sum of the products of two equally long lists, in lanes so that it vectorizes.
pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    debug_assert_eq!(a.len(), b.len());
    let ((a_lanes, a_rest), (b_lanes, b_rest)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (a, b) in a_lanes.iter().zip(b_lanes) {
        (0..4).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    sums.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}

/// A weighted sum of some changes, and the range that it must stay in.
pub(crate) struct LimitedSum {
    /// The settings in it, each with its factor. The factors are a unit vector.
    pub terms: Vec<(usize, f64)>,
    /// Its least and greatest value.
    pub range: [f64; 2],
}

impl LimitedSum {
    /// From a factor for every setting, most of which are usually zero.
    pub fn new(factors: impl IntoIterator<Item = f64>, range: [f64; 2]) -> Self {
        let terms = factors.into_iter().enumerate().filter(|&(_, factor)| factor != 0.0);
        Self { terms: terms.collect(), range }
    }

    /// Its value for these changes.
    pub fn of(&self, changes: &[f64]) -> f64 {
        self.terms.iter().map(|&(at, factor)| factor * changes[at]).sum()
    }
}

impl FeasibleRegion {
    /// Replaces `changes` by the allowed ones that minimize half the squared distance to them plus
    /// `shrink` times their sizes. They shrink further until those add up to at most `distance_budget`.
    pub fn project(&self, changes: &mut [f64], shrink: f64, distance_budget: f64) {
        let wanted = changes.to_vec();
        let mut multipliers = vec![0.0; self.sums.len()];
        // Each call leaves its projection in `changes`, and a root is the last value that is tried.
        let mut excess = |more: f64| {
            changes.copy_from_slice(&wanted);
            self.project_on_sums(changes, shrink + more, &mut multipliers);
            (changes.iter().map(|change| change.abs()).sum::<f64>() - distance_budget.max(1e-12))
                / changes.len() as f64
        };
        let first = excess(0.0);
        if first > 0.0 {
            root(first, excess);
        }
    }

    /// Projects onto the bounds and the sums by coordinate ascent on the dual: each sum's Lagrange
    /// multiplier is found in turn, with the others held.
    fn project_on_sums(&self, changes: &mut [f64], shrink: f64, multipliers: &mut [f64]) {
        multipliers.fill(0.0);
        for _ in 0..MOST_SWEEPS {
            let mut moved = 0.0;
            for (LimitedSum { terms, range }, multiplier) in self.sums.iter().zip(&mut *multipliers)
            {
                terms.iter().for_each(|&(at, factor)| changes[at] += *multiplier * factor);
                let sum = |by: f64| {
                    let term = |&(at, factor): &(usize, f64)| {
                        factor * nearest(changes[at] - by * factor, shrink, self.bounds[at])
                    };
                    terms.iter().map(term).sum::<f64>()
                };
                let free = sum(0.0);
                let allowed = within(free, *range);
                let found = if free == allowed {
                    0.0
                } else {
                    root(free - allowed, |by| sum(by) - allowed)
                };
                terms.iter().for_each(|&(at, factor)| changes[at] -= found * factor);
                moved += (found - std::mem::replace(multiplier, found)).abs();
            }
            if self.sums.len() < 2 || moved < 0.01 * HOLDS {
                break;
            }
        }
        for (change, &bounds) in changes.iter_mut().zip(&self.bounds) {
            *change = nearest(*change, shrink, bounds);
        }
    }

    /// Whether changes that are within the bounds meet the constraints and the budget of distance.
    pub fn allows(&self, changes: &[f64], distance_budget: f64) -> bool {
        self.bounds.iter().all(|[least, most]| least <= most)
            && changes.iter().map(|change| change.abs()).sum::<f64>() <= distance_budget + HOLDS
            && self
                .sums
                .iter()
                .all(|sum| (sum.range[0] - HOLDS..=sum.range[1] + HOLDS).contains(&sum.of(changes)))
    }
}

/// Soft thresholding by `shrink`, and then the bounds.
fn nearest(wanted: f64, shrink: f64, bounds: [f64; 2]) -> f64 {
    within(wanted - within(wanted, [-shrink, shrink]), bounds)
}

/// Unlike `clamp` it takes bounds that cross, and unlike `max` and `min` it is one instruction for each.
fn within(value: f64, [least, most]: [f64; 2]) -> f64 {
    let value = if value > least { value } else { least };
    if value < most { value } else { most }
}

/// Where a function that falls, piece by straight piece and no faster than its argument grows, is zero.
/// `first` is its value at zero.
fn root(first: f64, mut function: impl FnMut(f64) -> f64) -> f64 {
    let mut sample = |x: f64| Sample { x, y: function(x) };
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
        let sums = vec![
            LimitedSum::new([0.5; 4], [0.0; 2]),
            LimitedSum::new([0.6, -0.8, 0.0, 0.0], [f64::MIN, 0.05]),
        ];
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
