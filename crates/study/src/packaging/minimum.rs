//! The least of a distance along a part, and over a sweep.
//!
//! Both searches sample the distance, and then look into the dips among the samples. A thin
//! obstacle that a part passes between two rows shows as such a dip: the distance falls toward it,
//! and rises after it. Each skips what cannot beat the least distance so far. The rows of a sweep
//! are searched together, one in each SIMD lane.

use lanes::{Mask, Real};

/// A dip is searched until it cannot hide a value that is this much lower, in mm or degrees.
const PRECISION: f64 = 1e-5;

/// Where in a sweep a distance is asked for.
#[derive(Clone, Copy)]
pub(super) enum Place {
    /// In consecutive rows from this one on, one in each lane.
    Rows(usize),
    /// At one position, which counts the rows from zero and may lie between two.
    Between(f64),
}

/// A distance from the points of a line, with one line in each lane.
pub(super) trait AlongLine<T> {
    /// At a `share` of the way along: the distance's square if it is positive, and else itself.
    fn measure(&self, share: T) -> T;
}

/// The distance that [`AlongLine::measure`] stands for.
#[inline(always)]
pub(super) fn distance_of<T: Real>(measure: T) -> T {
    measure.positive_part().sqrt() + measure.min(measure.splat(0.0))
}

/// The lowest measure so far along a line, and its share of the way.
struct Lowest<T> {
    share: T,
    measure: T,
}

impl<T: Real> Lowest<T> {
    #[inline(always)]
    fn consider(&mut self, share: T, line: &impl AlongLine<T>) {
        let measure = line.measure(share);
        self.share = share.select(measure.less_than(self.measure), self.share);
        self.measure = measure.min(self.measure);
    }
}

/// The least distance between two shares of a line that is `length` long, where it has one dip at
/// most. A result above `cap` may be too high.
#[inline(always)]
pub(super) fn least_along<T: Real>(
    line: &impl AlongLine<T>,
    [from, to]: [T; 2],
    length: T,
    cap: f64,
) -> T {
    const STEPS: u8 = 6;
    /// This share from an end, the distance shows whether it falls from there. It may start
    /// level and fall as the share's square, which rounding would hide at a much smaller share.
    const PROBE: f64 = 1e-6;
    let mut step = (to - from).times(1.0 / f64::from(STEPS));
    let mut lowest = Lowest { share: from, measure: line.measure(from) };
    lowest.consider(to, line);
    let at_ends = lowest.measure;
    lowest.consider(from.plus(PROBE), line);
    lowest.consider(to.plus(-PROBE), line);
    for index in 1..STEPS {
        lowest.consider(from + step.times(index.into()), line);
    }
    let mut open: Mask = lowest.measure.less_than(at_ends);
    loop {
        // The dip's bottom is within half a step of a sample. A distance changes no faster than the
        // point moves, and outside a shape it bends no more sharply than that from a point does.
        let (distance, reach) = (distance_of(lowest.measure), (step * length).times(0.5));
        let allowed = distance.times(2.0 * PRECISION).max(distance.splat(PRECISION * PRECISION));
        open &= allowed.less_than(reach * reach) & (distance - reach).less_than(reach.splat(cap));
        if open == 0 {
            return distance;
        }
        step = step.times(0.25);
        let middle = lowest.share;
        for steps in [-3.0, -2.0, -1.0, 1.0, 2.0, 3.0] {
            lowest.consider(middle.add_product(step, step.splat(steps)).within(from, to), line);
        }
    }
}

/// The least of `so_far` and of a distance over a sweep of `rows`, from one of which to the next it
/// changes by at most `step`. `distance(place, cap)` may be too high where it is above `cap`. There
/// are at least as many rows as lanes.
pub(super) fn least_in_sweep<T: Real>(
    rows: usize,
    step: f64,
    so_far: f64,
    distance: impl Fn(Place, f64) -> T,
) -> f64 {
    let (mut samples, mut least) = (vec![f64::INFINITY; rows], so_far);
    // The last rows come first: the least is usually at an end, and then rules out the rest.
    let last = rows - T::LANES;
    for first in [last].into_iter().chain((0..last).step_by(T::LANES)) {
        let found = distance(Place::Rows(first), least + step);
        samples[first..][..T::LANES].copy_from_slice(found.lanes());
        least = found.lanes().iter().fold(least, |least, &own| least.min(own));
    }
    let between = |position| distance(Place::Between(position), least + 2.0 * step).lanes()[0];
    least_in_dips(&samples, step, least, between)
}

/// The least of `least` and of a function near each of its `samples` that is lower than both
/// neighbors. The samples are one unit apart, and the function's slope is at most `slope`.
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
            let distance = |place, _| {
                let position = match place {
                    Place::Rows(row) => row as f64,
                    Place::Between(position) => position,
                };
                15.0 * (position - obstacle).abs() - 0.5
            };
            let least = least_in_sweep(21, 15.0, f64::INFINITY, distance);
            assert!((least + 0.5).abs() < 0.02, "{obstacle}: {least}");
        }
    }
}
