//! Physical dampers: a semi-active one with its test drives, and an active one with the controller
//! that makes it deliver a demanded force. Units are SI; the rod's velocity is positive in
//! extension, and its force in tension.
//!
//! [`ValveDamper::simulate`] gives logs of the semi-active damper in a car. [`train`] makes a force
//! [`Controller`] from a [`RigLog`], and [`assess`] tests it on the rig and in a quarter car.

mod active;
mod assessment;
mod control;
mod export;
mod gain_search;
mod inverse;
mod pid;
mod programs;
mod rig;
mod rig_log;
mod road_test;
mod signals;
mod tracking;
mod training;
mod training_log;
mod valve;

pub use active::{ActiveDamper, ActiveDamperFile, Chamber, Hydraulics};
pub use assessment::{
    Acceleration, Assessment, AssessmentFigures, RoadFigures, RoadRuns, ScenarioFigures,
    ScenarioRuns, TrackingFigures, assess,
};
pub use control::{Controller, ForceLoop, Mode};
pub use inverse::{Inverse, Learning, Split};
pub use pid::Gains;
pub use programs::{
    OBSTACLE_COLUMNS, OBSTACLE_RUNS, ObstacleRun, Program, ROAD_COLUMNS, RoadProgram, SimulatedLogs,
};
pub use ride::{Command, Sample};
pub use rig::{ForceRig, Scenario};
pub use rig_log::RigLog;
pub use road_test::{RoadResponse, RoadTest};
pub use tracking::Tracking;
pub use training::{Training, TrainingFigures, train};
pub use training_log::Excitation;
pub use valve::{Valve, ValveDamper, ValveDamperFile};

/// The control period, and the spacing of a log's samples and of the network's taps, in s.
pub const PERIOD: f64 = ride::TIME_STEP;
