//! A ride file joined to its car and road, and the search for its controller: LQR weights, or an
//! agent for a damper's valve. A passive quarter car or whole car has its dampers' rates searched.
//!
//! | To | Call | Result |
//! |---|---|---|
//! | Drive a car | [`Ride::analyze`] | [`RideAnalysis`] |
//! | Tune its controller, or its passive damper | [`Ride::tune`] | [`Tuning`] |
//! | Tune a whole car's passive dampers | [`TuningTask::of_vehicle`] | [`Tuning`] |
//! | Rate a measured road | [`MeasuredProfile::rate`] | [`RoadRating`] |
//! | Generate a road | [`RoadRecipe::generate`] | [`GeneratedRoad`] |
//!
//! A [`Ride`] is an [`input::Document`]. It comes from a file, or from the tables in [`mod@file`].

mod analysis;
mod bundle;
mod car;
mod checks;
mod control_law;
mod corner;
mod damper;
mod episode;
mod export;
pub mod file;
mod judgment;
mod linked;
mod model;
mod passive;
mod profile;
mod regulator;
mod requirements;
mod response;
mod road;
mod tune;
mod tune_error;
mod valve;

pub use analysis::{RideAnalysis, RideFigures, TimeColumn};
pub use control_law::{ControlLaw, WeightedSquares};
pub use corner::Corner;
pub use damper::InstalledDamper;
pub use episode::Episode;
pub use judgment::{Basis, Judgment};
pub use linked::LinkedFiles;
pub use model::Ride;
pub use passive::{
    BestFile, DamperDesign, DamperFigures, DamperGoal, DamperTuning, RideQuality, TunedDamper,
};
pub use profile::{
    GeneratedFigures, GeneratedRoad, MOST_HEIGHTS, MeasuredProfile, ProfileChoices, RoadFigures,
    RoadRating, RoadRecipe, RoadShape,
};
pub use regulator::{
    FoundWeights, Method, OnStandardRoad, RegulatorFigures, RegulatorTuning, TradeOff, Tuner,
    WeightAgent, draw_ride,
};
pub use requirements::{Requirements, SIGMAS};
pub use response::{Response, ResponseFigures};
pub use road::RoadInput;
pub use shock::{Agent, DamperModel, FourRates, ValveLaw};
pub use tune::{Tunable, TuneSettings, Tuning, TuningTask};
pub use tune_error::TuneError;
pub use valve::{JUDGED_ROADS, LawFigures, ValveFigures, ValveTuning};
