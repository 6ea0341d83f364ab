//! Layouts, static equilibrium, load cases and characteristics of a suspension.
//!
//! Units are mm, N and degrees. Axes are fixed to the chassis: x rearward, y to the right, z up.
//! The model is the right-hand corner, and the left is its mirror.
//!
//! A [`SuspensionFile`] compiles to a [`Suspension`]. [`Suspension::analyze`] runs every load case
//! on it. A [`RigTest`] measures chosen curves on many variants of it, several to a SIMD register.

mod analysis;
mod axle;
mod compile;
mod file;
mod findings;
mod force_table;
mod gradients;
mod layout;
mod load_case;
mod lock_up;
mod mechanism;
mod model;
mod output;
mod parameters;
mod parts;
mod plausibility;
mod rig_test;
mod small_cars;
mod solver;

pub use analysis::{Analysis, Sweep};
pub use file::SuspensionFile;
pub use findings::{Fault, Finding};
pub use gradients::Gradient;
pub use load_case::{Input, LoadCase, LoadCases};
pub use lock_up::LockUp;
pub use model::Suspension;
pub use output::Output;
pub use parameters::Parameters;
pub use parts::{Load, Part, PartPoint};
pub use rig_test::{Curves, RigTest};
pub use solver::Gauge;
