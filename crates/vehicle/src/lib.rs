//! The whole car: two axles, masses, dampers and tires.
//!
//! A [`Vehicle`] is made from a TOML document, and is changed through [`input::Document`].
//! [`Vehicle::handling`] gives its steady states, limits, modes and response to steering, and
//! [`Vehicle::drive`] its time histories.
//!
//! The body has six degrees of freedom, and each wheel a travel and a spin. Each wheel's pose is a
//! polynomial in its axle's two travels and the rack, fitted to the suspension solver, plus its
//! compliance under the tire's loads. Forces reach the body by virtual work, so jacking, anti-dive
//! and load transfer need no formula of their own. Steady states are roots of those equations, and
//! modes come from their linearization.
//!
//! Files keep the suspension's axes and units. Inside, units are SI and axes are those of ISO 8855:
//! x forward, y to the left and z up, from the sprung mass's center. Wheels come in the order front
//! left, front right, rear left, rear right.

mod axle_damper;
mod axle_map;
mod bench;
mod budget;
mod car;
mod checks;
mod compliance;
mod constants;
mod damper_entry;
mod document;
mod drive;
mod equations;
mod figures;
pub mod file;
mod force_law;
mod handling;
mod history;
mod instant;
mod limit;
mod limit_loads;
mod linear;
mod maneuver;
mod measure;
mod polynomial;
mod recent_maps;
mod response;
mod rest;
mod road_rig;
mod simulation;
mod standard_tests;
mod state;
mod steady;
mod stepped_damper;
mod tracks;
mod vehicle;
mod wheel_lanes;

pub use budget::{Budget, LoadTransfer};
pub use document::is_vehicle_file;
pub use drive::{Drive, DriveSummary, Run};
pub use figures::{Figure, Figures, Group};
pub use file::VehicleFile;
pub use handling::{Handling, HandlingOptions, HandlingSummary, MomentPoint, SteadyState};
pub use history::{Channel, History, Log};
pub use linear::Mode;
pub use maneuver::{Maneuver, Schedule};
pub use measure::Cornering;
pub use response::Response;
pub use road_rig::{AxleOnRoad, OnRoad, RoadRig};
pub use standard_tests::Test;
pub use state::WHEELS;
pub use tracks::Tracks;
pub use vehicle::{AXLES, Vehicle};
