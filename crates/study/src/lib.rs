//! A design study: a suspension or another program's model, what may change in it, and the bands that its curves should meet.
//!
//! A [`Study`] is a [`search::Problem`], so every method runs on it.

mod between;
mod file;
mod interpolation;
mod limits;
mod optimization;
mod outside;
mod rig;
mod room;
mod side_effects;
mod simulated;
mod study;
mod targets;
mod tolerances;
mod variables;
mod verification;

pub use limits::Constraint;
pub use optimization::{MOST_OFFERED, NoDesign, Optimization, SearchOptions};
pub use outside::{Delegate, SCRIPTS, Simulator, run_task};
pub use side_effects::SideEffect;
pub use study::Study;
pub use targets::{BandCorner, Target};
pub use tolerances::Toleranced;
pub use variables::VariedValue;
pub use verification::{Assessment, BandAssessment};
