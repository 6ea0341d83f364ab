//! Moves a file's points into Jounce's frame: its axes, millimeters, the right-hand side, and an
//! origin on the car's center line.

use glam::DVec3;
use input::Message;

use super::axes_detection::axes_of;
use super::corner_points::{CornerPoints, HALF_TRACKS, TRACKS, WHEELBASES};
use super::implied_points;
use super::options::Options;
use super::unit_detection::{choose_unit, stated_unit};
use crate::axes::{Axes, LATERAL};
use crate::names::{
    BAR_AXIS, DAMPER, DROP_LINK, HUB, LCA, LINKS, PUSH_ROD, Pair, SPRING, STRUT, TIE_ROD, UCA,
};
use crate::read::Quantity;
use crate::rounding::without_noise;
use crate::units::to_millimeters;

/// Converts every corner's points.
pub(super) fn convert(corners: &mut [CornerPoints], options: &Options) -> Result<(), Message> {
    let mut declared_units = Vec::new();
    for corner in corners.iter_mut() {
        implied_points::from_directions(corner);
        declared_units.push(stated_unit(corner, options.units.is_some())?);
    }
    // One corner's axes may depend on another's points, so none is converted before all are known.
    let mut all_axes = Vec::new();
    for corner in corners.iter() {
        all_axes.push(axes_of(corner, corners, options.axes)?);
    }
    for ((corner, axes), declared) in corners.iter_mut().zip(all_axes).zip(declared_units) {
        reorient(corner, axes, options.axes);
        let unit = choose_unit(corner, declared, options.units)?;
        corner.unit = unit;
        for point in corner.points.values_mut() {
            point.at = point.at.map(|length| to_millimeters(length, unit));
        }
        sort_pairs(corner);
        implied_points::from_axle(corner);
        implied_points::from_center_on_ground(corner);
    }
    label_axles(corners);
    center(corners);
    Ok(())
}

/// Puts a corner's points in Jounce's axes, from `axes` that have y outward.
fn reorient(corner: &mut CornerPoints, axes: Axes, given: Option<Axes>) {
    // The file's own y is known from the side, or else from taking its axes as right-handed.
    let is_left = match (given, corner.label.side) {
        (Some(given), _) => given != axes,
        (None, Some(side)) => side == "left",
        (None, None) => !axes.is_right_handed(),
    };
    let theirs = if is_left { axes.flipped(LATERAL) } else { axes };
    let side = if is_left { "left-hand corner, mirrored here" } else { "right-hand corner" };
    corner.conclusions.push(format!("the file has {theirs}, and this is a {side}"));
    corner.x_forward = axes.read(DVec3::X).x < 0.0;
    for point in corner.points.values_mut() {
        point.at = axes.read(point.at);
    }
}

/// Corners that are a wheelbase apart are on the front and the rear axle, labeled or not.
fn label_axles(corners: &mut [CornerPoints]) {
    let places: Vec<_> = corners.iter().map(|corner| corner.lower_ball().x).collect();
    for corner in corners.iter_mut().filter(|corner| corner.label.axle.is_none()) {
        let mut ahead = places.iter().map(|other| other - corner.lower_ball().x);
        let other = ahead.find(|ahead| corner.scaled_range(WHEELBASES).contains(&ahead.abs()));
        corner.label.axle = other.map(|ahead| if ahead > 0.0 { "front" } else { "rear" });
    }
}

/// Tells apart the two points of each pair whose names do not.
fn sort_pairs(corner: &mut CornerPoints) {
    let bar_pivot = corner.at("arb_pivot").unwrap_or_default();
    // An arm's pivots are sorted whatever they are called, since the bushings' frames follow them.
    for pair in [LCA, UCA].into_iter().chain(corner.unsorted.clone()) {
        let [Some(first), Some(second)] = pair.map(|point| corner.at(point)) else { continue };
        // A bar's arm is about square to its drop link.
        let slant =
            |end: DVec3| (end - bar_pivot).with_y(0.0).normalize().dot(second - first).abs();
        let is_reversed = match pair {
            SPRING | DAMPER | STRUT => first.z > second.z,
            DROP_LINK => slant(first) > slant(second),
            HUB | BAR_AXIS => first.y < second.y,
            _ if pair == TIE_ROD || pair == PUSH_ROD || LINKS.contains(&pair) => first.y > second.y,
            _ => first.x > second.x,
        };
        if is_reversed {
            swap(corner, pair);
        }
    }
}

fn swap(corner: &mut CornerPoints, [first, second]: Pair) {
    if let [Some(first), Some(second)] = corner.points.get_disjoint_mut([first, second]) {
        std::mem::swap(first, second);
    }
}

/// Moves the origin to the center line, where a table has it at the wheel or beside the car.
fn center(corners: &mut [CornerPoints]) {
    let mut off_center = Vec::new();
    for (index, corner) in corners.iter().enumerate() {
        let opposite = corners.iter().find(|other| {
            other.label.axle == corner.label.axle
                && other.label.side.zip(corner.label.side).is_some_and(|(a, b)| a != b)
        });
        if !corner.is_centered() || opposite.is_some_and(|other| !other.is_centered()) {
            off_center.push((index, known_half_track(corner, opposite)));
        }
    }
    for (index, known) in off_center {
        let corner = &mut corners[index];
        let half_track = known.unwrap_or((1.8 * corner.arm_length()).round());
        let shift = half_track - corner.wheel_position().y;
        for point in corner.points.values_mut() {
            point.at.y = without_noise(point.at.y + shift);
        }
        corner.is_track_assumed = known.is_none();
        corner.conclusions.push(format!(
            "the file's origin is off the center line, so y is moved by {shift:.1} mm"
        ));
    }
}

/// The half track, from the distance to the `opposite` wheel or else from what the file states.
fn known_half_track(corner: &CornerPoints, opposite: Option<&CornerPoints>) -> Option<f64> {
    // Each side's y runs outward, so the origin's place cancels in the sum.
    let between =
        opposite.map(|other| (corner.wheel_position().y + other.wheel_position().y) / 2.0);
    let stated = |quantity, range| {
        corner.number(quantity, corner.scaled_range(range)).map(|(value, _)| value)
    };
    between
        .filter(|&half| half > corner.arm_length())
        .or_else(|| stated(Quantity::HalfTrack, HALF_TRACKS))
        .or_else(|| stated(Quantity::Track, TRACKS).map(|track| track / 2.0))
}
