//! A design study: a suspension or another program's model, what may change in it, and the bands that its curves should meet.
//!
//! A [`Study`] is a [`search::Problem`], so every method runs on it.

mod file;
mod limits;
mod outside;
mod rig;
mod room;
mod simulated;
mod study;
mod targets;
mod tolerances;
mod variables;

pub use outside::{Delegate, SCRIPTS, Simulator, run_task};
pub use study::Study;
pub use targets::Target;
pub use tolerances::Toleranced;
