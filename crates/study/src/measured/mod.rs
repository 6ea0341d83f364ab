//! Curves that a kinematics and compliance (K&C) rig measured, read from a study's `[measured]` tables.

mod columns;
mod curve;
mod loops;
mod read;
mod tables;
mod units;

pub(crate) use curve::FEWEST_POINTS;
pub use curve::{MeasuredCurve, Reading};
pub(crate) use read::read;
pub use tables::{InputColumn, MeasuredTable, OutputColumn};
