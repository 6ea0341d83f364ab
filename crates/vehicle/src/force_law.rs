//! Forces that are straight between kinks, as sums of ramps. Such a sum needs no search of a table,
//! so each lane can have its own.

use lanes::Real;
use suspension::Kink;

/// `slope × max(sense × (x - at), 0)`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Ramp<T = f64> {
    pub at: T,
    /// 1 if it rises above `at`, and -1 if it rises below.
    pub sense: T,
    pub slope: T,
}

/// The sum of the ramps at `x`.
#[inline(always)]
pub(crate) fn sum<T: Real>(ramps: &[Ramp<T>], x: T) -> T {
    let mut sum = x.splat(0.0);
    for ramp in ramps {
        sum = sum.add_product(ramp.slope, (ramp.sense * (x - ramp.at)).positive_part());
    }
    sum
}

/// The ramps of each lane's own list. A lane with fewer has level ones in their place.
pub(crate) fn in_lanes<T: Real>(like: T, lists: &[&[Ramp]]) -> Vec<Ramp<T>> {
    let ramp = |index: usize| {
        let gather =
            |of: fn(&Ramp) -> f64| like.with_lanes(|lane| lists[lane].get(index).map_or(0.0, of));
        Ramp { at: gather(|it| it.at), sense: gather(|it| it.sense), slope: gather(|it| it.slope) }
    };
    (0..lists.iter().map(|list| list.len()).max().unwrap_or(0)).map(ramp).collect()
}

/// The largest size of the sum's slope.
pub(crate) fn steepest(ramps: &[Ramp]) -> f64 {
    const BESIDE: f64 = 1e-6;
    let slope_past = |ramp: &Ramp| {
        (sum(ramps, ramp.at + BESIDE * ramp.sense) - sum(ramps, ramp.at)).abs() / BESIDE
    };
    ramps.iter().map(slope_past).fold(0.0, f64::max)
}

/// How much harder a line's springs push than their tangent at rest, in N against the line's
/// compression in m. They act through mounts of this `compliance` in mm/N, which the measured
/// compression leaves out.
pub(crate) fn beyond_tangent(kinks: &[Kink], compliance: f64) -> Vec<Ramp> {
    let mut ramps = Vec::new();
    for sense in [1.0, -1.0] {
        // The tangent is the one on the rebound side, so a kink right at rest belongs to bump.
        let is_on_side = |kink: &&Kink| (kink.compression_mm > -1e-7) == (sense > 0.0);
        let mut side: Vec<_> = kinks.iter().filter(is_on_side).collect();
        side.sort_by(|a, b| a.compression_mm.abs().total_cmp(&b.compression_mm.abs()));
        // Walking outward: the distance from rest, and the added force and rate there.
        let (mut distance, mut force, mut rate) = (0.0, 0.0, 0.0);
        let in_series = |rate: f64| rate / (1.0 + compliance * rate.max(0.0));
        for kink in side {
            force += rate * (kink.compression_mm.abs() - distance);
            distance = kink.compression_mm.abs();
            let before = rate;
            rate += sense * kink.stiffening_n_per_mm;
            ramps.push(Ramp {
                at: sense * (distance + compliance * force) / 1e3,
                sense,
                slope: sense * 1e3 * (in_series(rate) - in_series(before)),
            });
        }
    }
    ramps
}

/// A damper's tension in N against its rate of extension in m/s, from rows of those two. Any force
/// at rest is left out.
pub(crate) fn of_damper(rows: &[[f64; 2]]) -> Vec<Ramp> {
    let mut ramps = Vec::new();
    for sense in [1.0, -1.0] {
        let mut side: Vec<_> = rows.iter().filter(|row| sense * row[0] >= 0.0).collect();
        side.sort_by(|a, b| a[0].abs().total_cmp(&b[0].abs()));
        let mut before = 0.0;
        for pair in side.windows(2) {
            let slope = (pair[1][1] - pair[0][1]) / (pair[1][0] - pair[0][0]).abs();
            ramps.push(Ramp { at: pair[0][0], sense, slope: slope - before });
            before = slope;
        }
    }
    ramps
}
