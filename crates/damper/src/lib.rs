//! Physical dampers: a semi-active one with its test drives, and an active one with the controller
//! that makes it deliver a demanded force. Units are SI; the rod's velocity is positive in
//! extension, and its force in tension.

mod active;
mod car;
mod control;
mod export;
mod gains;
mod inverse;
mod log;
mod programs;
mod rig;
mod valve;

pub use active::{ActiveDamper, Chamber, Hydraulics};
pub use car::{Drive, RoadTest};
pub use control::{Controller, ForceLoop, Gains, Mode};
pub use inverse::{Inverse, Learning, Split};
pub use log::Excitation;
pub use programs::{OBSTACLE_COLUMNS, OBSTACLE_RUNS, ROAD_COLUMNS, RoadProgram};
pub use ride::{Command, Sample};
pub use rig::{Rig, Scenario, Tracking};
pub use valve::{Valve, ValveDamper};

/// The control period, and the spacing of a log's samples and of the network's taps, in s.
pub const PERIOD: f64 = ride::TIME_STEP;
