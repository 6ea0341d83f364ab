//! Points that a file gives in another form: an axis as a direction, and a wheel as its axle's ends.

use super::corner_points::CornerPoints;
use crate::names::{AXLE, BAR_AXIS, HUB, Name, ROCKER, TIE_ROD};

/// Replaces each direction by a second point on its axis. The points are still as the file has them.
pub(super) fn from_directions(corner: &mut CornerPoints) {
    let Some(tie_rod) = corner.span(&TIE_ROD[..1], &TIE_ROD[1..]).map(|it| it.length()) else {
        return;
    };
    for [first, second] in [ROCKER, HUB, BAR_AXIS] {
        for (name, through) in [(second, first), (first, second)] {
            let (Some(through), Some(point)) = (corner.at(through), corner.points.get_mut(name))
            else {
                continue;
            };
            // In meters a point may be 1 from the origin too, but then it lies near the other one.
            let length = point.at.length();
            let is_unit_vector =
                (length - 1.0).abs() < 0.01 && point.at.distance(through) > 0.5 * tie_rod;
            let is_tiny = length > 0.0 && length < 0.05 * tie_rod;
            if Name::of(&point.name).is_of_axis() && (is_unit_vector || is_tiny) {
                let step = 10_f64.powf((0.3 * tie_rod).log10().floor());
                point.at = through + step * point.at / length;
                corner.conclusions.push(format!("`{}` is a direction, and no point", point.name));
                break;
            }
        }
    }
}

/// In a corner with no wheel center, the outer end of a short axle is that center. A long one is a
/// drive shaft, which need not point along the wheel's axis.
pub(super) fn from_axle(corner: &mut CornerPoints) {
    let is_short = corner
        .span(&AXLE[..1], &AXLE[1..])
        .is_some_and(|it| it.length() < 0.5 * corner.arm_length());
    if is_short && HUB.iter().all(|point| corner.at(point).is_none()) {
        for (end, point) in AXLE.into_iter().rev().zip(HUB) {
            let moved = corner.points.shift_remove(end);
            corner.points.extend(moved.map(|moved| (point, moved)));
        }
    }
}
