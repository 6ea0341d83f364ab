//! Catches geometry that would solve, and give wrong curves: other units, other axes, and points
//! that define no direction.

mod axes;
mod directions;
mod units;

pub(crate) use axes::{check_axes, check_spring_sense};
pub(crate) use directions::{check_directions, coincident_points};
pub(crate) use units::check_units;
