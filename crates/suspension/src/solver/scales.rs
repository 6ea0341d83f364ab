//! Typical sizes, by which rotations and forces are compared with translations when a step is
//! measured or a pivot is chosen.

/// A rotation of one radian counts as a translation of this many millimeters.
pub(super) const LEVER_MM: f64 = 300.0;
/// A force of this many newtons counts as a translation of one millimeter.
pub(super) const STIFFNESS_N_PER_MM: f64 = 1000.0;
