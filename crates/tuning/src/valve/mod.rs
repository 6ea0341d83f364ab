//! The laws that set a semi-active damper's command, and the training of an agent to do so.

mod law;
mod outcome;
mod road_set;
mod tuner;

pub use self::law::{Agent, ValveLaw};
pub use self::outcome::{LawFigures, ValveFigures, ValveTuning};
pub use self::tuner::JUDGED_ROADS;
pub(crate) use self::tuner::ValveTuner;
