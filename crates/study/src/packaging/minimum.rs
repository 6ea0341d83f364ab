//! The least of a distance along a part, and over a sweep.
//!
//! Both searches sample the distance, and then look into each dip among the samples. A thin
//! obstacle that a part passes between two rows shows as such a dip: the distance falls toward it,
//! and rises after it. Each takes the least distance `so_far`, and skips what cannot beat that.

use glam::DVec3;

/// A dip is searched until it cannot hide a value that is this much lower, in mm or degrees.
const PRECISION: f64 = 1e-5;

/// The least of `so_far` and of a distance along a line.
pub(super) fn least_along(
    [from, to]: [DVec3; 2],
    so_far: f64,
    distance: impl Fn(DVec3) -> f64,
) -> f64 {
    const STEPS: usize = 16;
    let at = |position: f64| distance(from.lerp(to, position / STEPS as f64));
    // A distance changes no faster than the point moves.
    let step = from.distance(to) / STEPS as f64;
    let half = STEPS as f64 / 2.0;
    if at(half) - half * step >= so_far {
        return so_far;
    }
    let (mut samples, mut least, mut next) = ([f64::INFINITY; STEPS + 1], so_far, 0);
    while next <= STEPS {
        samples[next] = at(next as f64);
        least = least.min(samples[next]);
        next += (((samples[next] - least) / step) as usize).clamp(1, STEPS + 1);
    }
    least_in_dips(&samples, step, least, at)
}

/// The least of `so_far` and of a distance over a sweep of `rows`, from one of which to the next it
/// changes by at most `step`. `distance(position, cap)` is asked between rows too, and may return
/// `cap` in place of anything greater.
pub(super) fn least_in_sweep(
    rows: usize,
    step: f64,
    so_far: f64,
    distance: impl Fn(f64, f64) -> f64,
) -> f64 {
    // The last row comes first: the least is usually at an end, and then rules out the rest.
    let mut samples = vec![f64::INFINITY; rows];
    samples[rows - 1] = distance((rows - 1) as f64, so_far + step);
    let (mut least, mut next) = (so_far.min(samples[rows - 1]), 0);
    while next < rows - 1 {
        // A higher cap costs more here, and lets more of the following rows be skipped.
        samples[next] = distance(next as f64, least + step * (rows as f64 / 4.0).max(1.0));
        least = least.min(samples[next]);
        next += (((samples[next] - least) / step) as usize).clamp(1, rows);
    }
    least_in_dips(&samples, step, least, |position| distance(position, least + 2.0 * step))
}

/// The least of `least` and of a function near each of its `samples` that is lower than both
/// neighbors. The samples are one unit apart, and the function's slope is at most `slope`. A sample
/// that is known to be too high to matter may be infinite.
fn least_in_dips(samples: &[f64], slope: f64, mut least: f64, at: impl Fn(f64) -> f64) -> f64 {
    /// How far from an end the function is probed, to see whether it falls from there.
    const PROBE: f64 = 1e-3;
    let last = samples.len() - 1;
    let point = |index: usize| Point { position: index as f64, value: samples[index] };
    for (index, &sample) in samples.iter().enumerate() {
        let (before, after) = (point(index.saturating_sub(1)), point(last.min(index + 1)));
        let is_dip = sample <= before.value && sample <= after.value;
        if !is_dip || sample - 0.5 * slope >= least {
            continue;
        }
        let inner = if index == 0 || index == last {
            let position = if index == 0 { PROBE } else { last as f64 - PROBE };
            Point { position, value: at(position) }
        } else {
            point(index)
        };
        if inner.value <= sample {
            least = Bracket { before, inner, after }.least(slope, least, &at);
        }
    }
    least
}

#[derive(Clone, Copy)]
struct Point {
    position: f64,
    value: f64,
}

/// Three points of a function, of which the inner one is the lowest.
struct Bracket {
    before: Point,
    inner: Point,
    after: Point,
}

impl Bracket {
    /// The least of `least` and of the function in the bracket, by golden section.
    fn least(mut self, slope: f64, mut least: f64, at: impl Fn(f64) -> f64) -> f64 {
        const GOLDEN: f64 = 0.382;
        const MOST_PROBES: usize = 40;
        for _ in 0..MOST_PROBES {
            let Self { before, inner, after } = self;
            least = least.min(inner.value);
            let (left, right) = (inner.position - before.position, after.position - inner.position);
            // A convex function falls on one side of the inner point no faster than it fell toward
            // that point on the other side.
            let fall = |outer: Point, run: f64| ((outer.value - inner.value) / run).min(slope);
            let deepest = (fall(before, left) * right).max(fall(after, right) * left);
            if inner.value - deepest > least - PRECISION {
                break;
            }
            let is_right = right > left;
            let position = inner.position + GOLDEN * if is_right { right } else { -left };
            let probe = Point { position, value: at(position) };
            self = match (is_right, probe.value < inner.value) {
                (true, true) => Self { before: inner, inner: probe, after },
                (true, false) => Self { before, inner, after: probe },
                (false, true) => Self { before, inner: probe, after: inner },
                (false, false) => Self { before: probe, inner, after },
            };
        }
        least
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thin_obstacle_between_two_rows_is_found_wherever_it_is() {
        for hundredth in 0..=2000 {
            let obstacle = f64::from(hundredth) / 100.0;
            let distance =
                |position: f64, cap: f64| (15.0 * (position - obstacle).abs() - 0.5).min(cap);
            let least = least_in_sweep(21, 15.0, f64::INFINITY, distance);
            assert!((least + 0.5).abs() < 0.02, "{obstacle}: {least}");
        }
    }
}
