//! A curve between its rows, which are in equal steps of the swept input.
//!
//! Between two rows the curve is taken as a parabola. Its bend comes from the second differences at
//! both rows, joined by van Leer's limiter. So it follows a smooth curve to the fourth order midway,
//! and does not overshoot where the curve jumps, as a wheel rate does at a stop.

/// A curve from one row to the next, as a function of the share `t` of that step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Parabola {
    pub start: f64,
    pub rise: f64,
    /// Half the second derivative by `t`.
    pub bend: f64,
}

impl Parabola {
    /// The curve from the row `step` to the next. It needs at least four rows.
    #[inline]
    pub fn after(curve: &[f64], step: usize) -> Self {
        // The first and the last step have a second difference at one end only, so they take two
        // from further in.
        let [a, b, c, d] =
            *curve[step.saturating_sub(1).min(curve.len() - 4)..].first_chunk().expect("four rows");
        let (first, second) = (a - 2.0 * b + c, b - 2.0 * c + d);
        let bend = if first * second > 0.0 { first * second / (first + second) } else { 0.0 };
        Self { start: curve[step], rise: curve[step + 1] - curve[step], bend }
    }

    #[inline]
    pub fn at(&self, t: f64) -> f64 {
        self.start + t * (self.rise - self.bend * (1.0 - t))
    }

    /// The same curve from `from` to `to`, as a function of the share of that part.
    #[inline]
    pub fn part(&self, from: f64, to: f64) -> Self {
        let start = self.at(from);
        Self { start, rise: self.at(to) - start, bend: self.bend * (to - from).powi(2) }
    }

    /// The share at which the curve has this `slope`, if that is within the step. Otherwise the
    /// share returns smoothly toward the middle, so that it is continuous in the curve.
    #[inline]
    pub fn where_slope_is(&self, slope: f64) -> f64 {
        let (excess, bend) = (slope - self.rise, self.bend);
        0.5 + 0.5 * excess * bend / (excess * excess).max(bend * bend).max(f64::MIN_POSITIVE)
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
