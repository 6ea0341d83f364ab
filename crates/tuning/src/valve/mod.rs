//! The training of an agent that sets a semi-active damper's command, beside two simpler laws.

mod outcome;
mod road_set;
mod tuner;

pub use self::outcome::{LawFigures, ValveFigures, ValveTuning};
pub use self::tuner::JUDGED_ROADS;
pub(crate) use self::tuner::ValveTuner;
