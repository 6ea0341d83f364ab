//! The force curves of springs, stops and bushings.

use foundation::lookup;

use crate::rounding::{significant, without_noise};

/// Rows of `[deflection in mm, force in N]`, in order of deflection.
pub(crate) type Curve = Vec<[f64; 2]>;

/// A curve's force, linear between its rows and beyond its ends. It needs at least two rows.
pub(crate) fn force_at(curve: &Curve, deflection: f64) -> f64 {
    lookup::interpolate(curve, deflection, |row| *row)
}

/// A curve's slope, if the curve is a straight line through zero.
pub(crate) fn linear_rate(curve: &Curve) -> Option<f64> {
    let [largest_deflection, force] =
        curve.iter().max_by(|a, b| a[0].abs().total_cmp(&b[0].abs()))?;
    let rate = force / largest_deflection;
    let on_line = |[x, found]: &[f64; 2]| (found - rate * x).abs() <= 1e-9 * force.abs();
    (curve.len() > 1 && curve.iter().all(on_line)).then(|| without_noise(rate))
}

/// A bushing's measured curves.
#[derive(Clone)]
pub(crate) struct Bushing {
    /// The forces along x, y and z, in N against mm.
    pub forces: [Curve; 3],
    /// The moments about those axes, in N mm against degrees.
    pub moments: [Curve; 3],
}

/// A curve's slope between the nearest rows on either side of zero.
pub(crate) fn slope_at_zero(curve: &Curve) -> f64 {
    let below = curve.partition_point(|row| row[0] < 0.0).saturating_sub(1).min(curve.len() - 2);
    let above = curve.partition_point(|row| row[0] <= 0.0).clamp(below + 1, curve.len() - 1);
    let (from, to) = (curve[below], curve[above]);
    significant((to[1] - from[1]) / (to[0] - from[0]), 10)
}
