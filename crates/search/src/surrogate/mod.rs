//! Networks that stand in for a slow problem, and the search that goes through them: phases A1 to
//! A4 and B1 to B3 of "An Application of Reinforcement Learning to the Optimal Design of Road
//! Vehicle Suspension Systems". docs/surrogates.md describes both kinds.

mod curves;
mod encoding;
mod learner;
mod model;
mod paper;
mod record;
mod sample;
mod settings;
pub(crate) mod stages;
pub(crate) mod workflow;

pub(crate) use model::{Surrogate, Training};
pub use record::{Agreement, Phase, Phases, Quality, Record};
pub use sample::Sample;
pub use settings::{Kind, Settings};
