//! The outputs that take both wheels. Each wheel's readings are in its own axes, as for a right wheel.

use crate::Output;
use crate::solver::{Reading, Real};

/// What an output needs from each wheel, in the order that [`compute`] takes it; nothing if it is
/// one wheel's own.
pub(crate) fn readings_for(output: Output) -> &'static [Reading] {
    use {Output::*, Reading::Output as Of};
    match output {
        RollCenterHeight | RollCenterLateral => &[Of(PatchY), Of(PatchZ), Of(PatchLateralSlope)],
        RollAngle => &[Of(PatchY), Of(PatchZ)],
        CamberToRoad => &[Of(PatchY), Of(PatchZ), Reading::Spin(1), Reading::Spin(2)],
        RollStiffness => &[Of(PatchY), Of(PatchZ), Of(WheelRate), Reading::PatchRise],
        Ackermann => &[Of(PatchY), Of(ScrubRadius), Of(SteerAngle)],
        _ => &[],
    }
}

#[inline(always)]
pub(crate) fn compute<T: Real>(output: Output, right: [T; 4], left: [T; 4], wheelbase: T) -> T {
    // From midway between the patches, they lie at ±(y, z).
    let (y, z) = ((right[0] + left[0]).times(0.5), (right[1] - left[1]).times(0.5));
    let half_track = (y * y).plus(z, z).sqrt();
    let mut result = match output {
        Output::RollCenterHeight => return roll_center(y, z, half_track, [right[2], left[2]])[0],
        Output::RollCenterLateral => return roll_center(y, z, half_track, [right[2], left[2]])[1],
        Output::RollStiffness => {
            let rates = right[2] / right[3] + left[2] / left[3];
            return (rates * half_track * half_track).times(1e-3_f64.to_radians());
        }
        // The sines of these two angles.
        Output::CamberToRoad => (right[2] * z).minus(right[3], y) / half_track,
        _ => z / half_track,
    };
    for lane in 0..T::LANES {
        result.lanes_mut()[lane] = if output == Output::Ackermann {
            let track = (right[0] - right[1] + left[0] - left[1]).lanes()[lane];
            ackermann(
                right[2].lanes()[lane],
                left[2].lanes()[lane],
                track / wheelbase.lanes()[lane],
            )
        } else {
            result.lanes()[lane].asin().to_degrees()
        };
    }
    result
}

/// Where the lines `slope (Y ∓ y) ± (Z ∓ z) = 0` meet, across and along the road. It is NaN where
/// they are as good as parallel.
#[inline(always)]
fn roll_center<T: Real>(y: T, z: T, half_track: T, [right, left]: [T; 2]) -> [T; 2] {
    /// Beyond this many half tracks, 100 m on a passenger car, the place depends on rounding and
    /// the last digits of the hard points.
    const FARTHEST: f64 = 130.0;
    let convergence = right + left;
    let center_y = (z + z).plus(right - left, y) / convergence;
    let center_z = z.plus(right, y - center_y);
    let height = (center_z * y).minus(center_y, z) / half_track;
    let lateral = (center_y * y).plus(center_z, z) / half_track;
    let defined = (lateral * lateral).below((half_track * half_track).times(FARTHEST * FARTHEST))
        & y.lift(1e-18).below(convergence * convergence);
    [height.or_else(defined, y.lift(f64::NAN)), lateral.or_else(defined, y.lift(f64::NAN))]
}

/// The inner wheel's lead over the outer, in percent of the lead at which both axes meet on the
/// other axle: `cot outer = cot inner + track / wheelbase`. Angles are toe-in, in degrees.
fn ackermann(right: f64, left: f64, track_to_wheelbase: f64) -> f64 {
    let (outer, inner) = (right.max(left).to_radians(), -right.min(left).to_radians());
    let ideal_outer = (inner.tan() / (1.0 + track_to_wheelbase * inner.tan())).atan();
    100.0 * (inner - outer) / (inner - ideal_outer)
}

/// The limit of Ackermann as the rack nears its center, from both wheels at a small rack travel.
/// The ideal lead tends to `inner · outer · track / wheelbase`, in radians. That product is even
/// in the rack travel, as the lead is, so the error of this form is of second order.
#[inline(always)]
pub(crate) fn ackermann_on_center<T: Real>(right: [T; 4], left: [T; 4], wheelbase: T) -> T {
    let track = right[0] - right[1] + left[0] - left[1];
    // The outer wheel toes in by `outer`, and the inner one by `-inner`.
    let lead_by_product = (right[2] + left[2]) / (right[2] * left[2]);
    (lead_by_product * wheelbase / track).times(100.0 / 1.0_f64.to_radians())
}
