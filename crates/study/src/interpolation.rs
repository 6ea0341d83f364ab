//! A curve between its rows, which are in equal steps of the swept input.
//!
//! Between two rows the curve is taken as a parabola. Its bend comes from the second differences at
//! both rows, joined by van Leer's limiter. So it follows a smooth curve to the fourth order midway,
//! and does not overshoot where the curve jumps, as a wheel rate does at a stop.

use lanes::Real;

/// A curve from one row to the next, as a function of the share `t` of that step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Parabola<T = f64> {
    pub start: T,
    pub rise: T,
    /// Half the second derivative by `t`.
    pub bend: T,
}

/// The first of the four rows, of a curve with so many, that give the bend after the row `step`.
/// The first and the last step have a second difference at one end only, so they take two from
/// further in.
#[inline]
pub(crate) fn first_of_four(step: usize, rows: usize) -> usize {
    step.saturating_sub(1).min(rows - 4)
}

impl Parabola {
    /// The curve from the row `step` to the next. It needs at least four rows.
    #[inline]
    pub fn after(curve: &[f64], step: usize) -> Self {
        let around = *curve[first_of_four(step, curve.len())..].first_chunk().expect("four rows");
        Self::new([curve[step], curve[step + 1]], around)
    }
}

impl<T: Real> Parabola<T> {
    /// The curve between two values, which bends as the four rows around them do.
    #[inline(always)]
    pub fn new([start, end]: [T; 2], [a, b, c, d]: [T; 4]) -> Self {
        let (first, second, zero) = (a - b - b + c, b - c - c + d, a.splat(0.0));
        let bend = (first * second / (first + second)).select(zero.less_than(first * second), zero);
        Self { start, rise: end - start, bend }
    }

    #[inline(always)]
    pub fn at(&self, t: T) -> T {
        self.start + t * (self.rise + self.bend * t.plus(-1.0))
    }

    /// The same curve from `from` to `to`, as a function of the share of that part.
    #[inline(always)]
    pub fn part(&self, from: T, to: T) -> Self {
        let start = self.at(from);
        Self { start, rise: self.at(to) - start, bend: self.bend * (to - from) * (to - from) }
    }

    /// The share at which the curve has this `slope`, if that is within the step. Otherwise the
    /// share returns smoothly toward the middle, so that it is continuous in the curve.
    #[inline(always)]
    pub fn where_slope_is(&self, slope: T) -> T {
        let (excess, bend) = (slope - self.rise, self.bend);
        let scale = (excess * excess).max(bend * bend).max(bend.splat(f64::MIN_POSITIVE));
        (excess * bend / scale).times(0.5).plus(0.5)
    }
}

/// A curve's value at a `position` that counts its rows from zero, and may lie between two.
#[inline]
pub(crate) fn value_at(curve: &[f64], position: f64) -> f64 {
    let step = position as usize;
    match position - step as f64 {
        0.0 => curve[step],
        share => Parabola::after(curve, step).at(share),
    }
}

/// The least and the greatest value of a curve, between its rows too. Both are NaN if it has a gap.
pub(crate) fn extremes(curve: &[f64]) -> [f64; 2] {
    if curve.iter().any(|value| value.is_nan()) {
        return [f64::NAN; 2];
    }
    let peaks = (0..curve.len() - 1).map(|step| {
        let parabola = Parabola::after(curve, step);
        parabola.at(parabola.where_slope_is(0.0))
    });
    let values = curve.iter().copied().chain(peaks);
    values
        .fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], own| [low.min(own), high.max(own)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_peak_between_rows_is_found_and_a_jump_does_not_overshoot() {
        let sine: Vec<_> = (0..21).map(|row| (0.15 * f64::from(row)).sin()).collect();
        assert!(sine.iter().all(|&value| value < 0.998));
        assert!((extremes(&sine)[1] - 1.0).abs() < 2e-5);
        assert!((value_at(&sine, 4.3) - (0.15 * 4.3_f64).sin()).abs() < 3e-5);
        let step: Vec<_> = (0..21).map(|row| if row < 9 { 20.0 } else { 55.0 }).collect();
        assert_eq!(extremes(&step), [20.0, 55.0]);
    }
}
