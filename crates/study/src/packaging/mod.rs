//! Constraints on the space that the parts take: boxes, cylinders, the rim, each other, and the
//! angles of their ball joints. The manual's page on constraints defines each.

mod check;
mod compile;
mod gauges;
mod minimum;
mod of_axle;
pub mod outlines;
mod shapes;

pub(crate) use self::check::{Check, Measured};
pub(crate) use self::compile::compile;
pub(crate) use self::gauges::Gauges;
pub use self::of_axle::{Packaging, RegionOutline};
