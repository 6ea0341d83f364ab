//! From a curve as a model gives it to the curve that a target judges: its slope, its change from
//! zero input, or a part of it.

use foundation::lookup::{evenly, interpolate};

use crate::interpolation::{Parabola, value_at};
use crate::targets::Target;

/// How a target's curve is taken from the built-in solver's rows.
#[derive(Clone, Debug)]
pub(crate) struct Derivation {
    /// The swept input at each row of the target's curve.
    pub inputs: Vec<f64>,
    /// The solver's first input.
    first: f64,
    /// The step between the solver's rows.
    step: f64,
    is_slope: bool,
    is_relative: bool,
}

impl Derivation {
    /// The solver's rows are at `sweep`. There is no derivation for a target on those very values.
    pub fn new(target: &Target, sweep: &[f64]) -> Option<Self> {
        let (first, last) = (sweep[0], sweep[sweep.len() - 1]);
        let (from, to) = (target.inputs[0], target.inputs[target.inputs.len() - 1]);
        let Target { is_slope, is_relative, .. } = *target;
        (is_slope || is_relative || (from, to) != (first, last)).then(|| Self {
            inputs: if target.is_single() { vec![from] } else { evenly(from, to, sweep.len()) },
            first,
            step: (last - first) / (sweep.len() - 1) as f64,
            is_slope,
            is_relative,
        })
    }

    /// The target's curve, from the solver's.
    pub fn apply(&self, curve: &[f64]) -> Vec<f64> {
        let slopes = self.is_slope.then(|| slopes_midway(curve));
        let at = |input: f64| {
            let position = ((input - self.first) / self.step).clamp(0.0, (curve.len() - 1) as f64);
            let Some(slopes) = &slopes else { return value_at(curve, position) };
            // The slopes lie midway between the rows, so the half steps at both ends are extrapolated.
            let index = ((position - 0.5) as usize).min(slopes.len() - 2);
            Parabola::after(slopes, index).at(position - 0.5 - index as f64) / self.step
        };
        let datum = if self.is_relative { at(0.0) } else { 0.0 };
        self.inputs.iter().map(|&input| at(input) - datum).collect()
    }
}

/// A curve's change per row, midway between each two rows. The difference of two rows exceeds that
/// by a 24th of the third derivative, which is taken off where the curve is smooth.
fn slopes_midway(curve: &[f64]) -> Vec<f64> {
    let differences: Vec<_> = curve.array_windows().map(|[from, to]| to - from).collect();
    let last = differences.len() - 2;
    let corrected = |(index, difference): (usize, &f64)| {
        difference - Parabola::after(&differences, index.min(last)).bend / 12.0
    };
    differences.iter().enumerate().map(corrected).collect()
}

/// A target's curve from the `[input, value]` points that an outside simulator returned, which rise
/// in their input. A slope is that of the straight line from each point to the next.
pub(crate) fn of_returned(
    target: &Target,
    mut points: Vec<[f64; 2]>,
) -> Result<Vec<[f64; 2]>, String> {
    let name = target.source_name();
    let (first, last) = (points[0][0], points[points.len() - 1][0]);
    if target.is_slope {
        let steps = points.array_windows().filter(|[from, to]| from[0] < to[0]);
        let slope = |[from, to]: &[[f64; 2]; 2]| {
            [from[0].midpoint(to[0]), (to[1] - from[1]) / (to[0] - from[0])]
        };
        let midway: Vec<_> = steps.map(slope).collect();
        if midway.len() < 2 {
            return Err(format!("the curve `{name}` needs three points for a slope"));
        }
        let at_end = |at: f64| [at, interpolate(&midway, at, |point| *point)];
        points = [&[at_end(first)], &midway[..], &[at_end(last)]].concat();
    }
    if target.is_relative {
        if !(first..=last).contains(&0.0) {
            return Err(format!(
                "the curve `{name}` does not reach 0, from which its change counts"
            ));
        }
        let datum = interpolate(&points, 0.0, |point| *point);
        points.iter_mut().for_each(|point| point[1] -= datum);
    }
    Ok(points)
}
