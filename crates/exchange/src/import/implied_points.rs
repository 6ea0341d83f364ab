//! Points that a file gives in another form: an axis as a direction, and a wheel as its axle's ends
//! or as its place on the ground.

use super::corner_points::CornerPoints;
use crate::names::{AXLE, BAR_AXIS, HUB, Name, ROCKER, TIE_ROD};
use crate::read::Quantity;
use crate::rounding::without_noise;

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

/// In a corner with no wheel center, the outer end of a short axle is the hub's face, and the center
/// is the wheel's offset inboard of it. A long axle is a drive shaft, which need not point along the
/// wheel's axis.
pub(super) fn from_axle(corner: &mut CornerPoints) {
    let [Some(inner), Some(outer)] = AXLE.map(|end| corner.at(end)) else { return };
    let is_short = inner.distance(outer) < (0.5 * corner.arm_length()).max(0.25 * outer.y);
    if !is_short || HUB.iter().any(|point| corner.at(point).is_some()) {
        return;
    }
    let offset = corner.number(Quantity::WheelOffset, -200.0..=200.0).map_or(0.0, |it| it.0);
    if offset != 0.0 {
        corner
            .conclusions
            .push(format!("the wheel's center is {offset} mm inboard of its axle's end"));
    }
    let shift = offset * (inner - outer).normalize_or_zero();
    for (end, point) in AXLE.into_iter().rev().zip(HUB) {
        if let Some(mut moved) = corner.points.shift_remove(end) {
            moved.at = (moved.at + shift).map(without_noise);
            corner.points.insert(point, moved);
        }
    }
}

/// A wheel's center is never on the ground, well below the lower ball joint. That is its patch.
pub(super) fn from_center_on_ground(corner: &mut CornerPoints) {
    let is_on_ground = corner.at(HUB[0]).is_some_and(|center| {
        center.z.abs() < 1.0 && corner.lower_ball().z > 0.2 * corner.arm_length()
    });
    if is_on_ground
        && corner.at("contact_patch").is_none()
        && let Some(point) = corner.points.shift_remove(HUB[0])
    {
        corner.conclusions.push(format!("`{}` is on the ground, so it is the patch", point.name));
        corner.points.insert("contact_patch", point);
    }
}
