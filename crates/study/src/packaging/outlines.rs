//! Wire frames of boxes, cylinders and springs, for drawing them.

use std::f64::consts::TAU;

use glam::{BVec3, DVec3};

/// Points in mm, which straight lines join in turn.
pub type Polyline = Vec<[f64; 3]>;

/// A circle has this many sides. Every quarter of it is a whole number of them.
const SIDES: usize = 32;

/// The edges of a box that lies along the axes.
pub fn cuboid(min: [f64; 3], max: [f64; 3]) -> Vec<Polyline> {
    // The bits of a corner's number say along which axes it is at `max`.
    let corner = |number: u8| {
        let is_at_max = BVec3::from([1, 2, 4].map(|bit| number & bit != 0));
        DVec3::select(is_at_max, max.into(), min.into()).to_array()
    };
    let lines: [&[u8]; 4] = [&[0, 1, 3, 2, 0, 4, 5, 7, 6, 4], &[1, 5], &[3, 7], &[2, 6]];
    lines.iter().map(|line| line.iter().copied().map(corner).collect()).collect()
}

/// Both ends of a cylinder, and four lines along it.
pub fn cylinder(from: [f64; 3], to: [f64; 3], radius: f64) -> Vec<Polyline> {
    let axis = (DVec3::from(to) - DVec3::from(from)).normalize_or(DVec3::Y);
    // The lines lie at the top, the bottom and the sides, where level views show the outline.
    let level = axis.cross(DVec3::Z).normalize_or(DVec3::X);
    let circle = |center: [f64; 3]| {
        let point = |side: usize| {
            let (sin, cos) = (TAU * side as f64 / SIDES as f64).sin_cos();
            (DVec3::from(center) + radius * (cos * level + sin * axis.cross(level))).to_array()
        };
        Polyline::from_iter((0..=SIDES).map(point))
    };
    let [first, second] = [from, to].map(circle);
    let along = (0..SIDES).step_by(SIDES / 4).map(|side| vec![first[side], second[side]]);
    let mut lines: Vec<_> = along.collect();
    lines.extend([first, second]);
    lines
}

/// A coil spring between two seats.
pub fn coil(from: [f64; 3], to: [f64; 3]) -> Polyline {
    const TURNS: usize = 7;
    const POINTS_IN_TURN: usize = 14;
    let (from, along) = (DVec3::from(from), DVec3::from(to) - DVec3::from(from));
    let (first, second) = along.normalize_or(DVec3::Z).any_orthonormal_pair();
    let count = TURNS * POINTS_IN_TURN;
    // The coil takes the middle 70% of the length, and its radius is a twelfth of that length.
    let point = |index: usize| {
        let (sin, cos) = (TAU * index as f64 / POINTS_IN_TURN as f64).sin_cos();
        let across = (cos * first + sin * second) * along.length() / 12.0;
        from + (0.15 + 0.7 * index as f64 / count as f64) * along + across
    };
    let inner = [from, from + 0.15 * along].into_iter().chain((0..=count).map(point));
    inner.chain([from + 0.85 * along, from + along]).map(Into::into).collect()
}
