//! The search for a linear-quadratic regulator's weights.

mod conflict;
mod dqn;
mod methods;
mod outcome;
mod searches;
mod tuner;
mod verification;

pub use self::dqn::{WeightAgent, draw_ride};
pub use self::methods::{FoundWeights, Method};
pub use self::outcome::{OnStandardRoad, RegulatorFigures, RegulatorTuning, TradeOff};
pub use self::tuner::Tuner;
