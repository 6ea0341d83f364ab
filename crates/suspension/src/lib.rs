//! Layouts, static equilibrium, load cases and characteristics of a suspension.
//!
//! Units are mm, N and degrees. Axes are fixed to the chassis: x rearward, y to the right, z up.
//! A file describes the right-hand corner. The left one is its mirror image, but for any numbers of its own.
//!
//! A [`Suspension`] is made from a TOML document or from a [`SuspensionFile`]. It is an
//! [`input::Document`], so it can be read, changed and written back, with every change checked.
//! [`Suspension::analyze`] runs every load case on it. A [`RigTest`] measures chosen curves on many
//! variants of it, several to a SIMD register. [`Suspension::design_loads`] gives the loads that
//! size its parts.

mod analysis;
mod axle;
mod compile;
mod design_loads;
mod document;
mod effects;
pub mod file;
mod findings;
mod force_table;
mod formula;
mod gauge;
mod gradients;
mod kc_table;
pub mod layout;
mod load_case;
mod load_case_extents;
mod loads;
mod lock_up;
mod mechanism;
mod mobility;
mod model;
mod motion;
mod output;
mod overlay;
mod parameters;
mod parts;
mod plausibility;
mod pose;
mod rig_test;
mod size;
mod solver;
mod sweep;
mod warnings;

pub use analysis::{Analysis, Figures, Gaps, LeftWheel, PeakLoad};
pub use design_loads::{
    DesignLoads, LoadTest, LoadedCorner, MemberLoad, Peak, PointLoad, Side, WorstLoads, WorstOfPart,
};
pub use effects::Effect;
pub use file::SuspensionFile;
pub use findings::{Fault, Finding};
pub use gauge::Gauge;
pub use gradients::{FigureTest, Gradient};
pub use kc_table::kc_table;
pub use load_case::{Input, LoadCase};
pub use load_case_extents::LoadCases;
pub use loads::Load;
pub use lock_up::LockUp;
pub use model::Suspension;
pub use motion::Motion;
pub use output::Output;
pub use overlay::{OverlaidGradient, OverlaidPoint, Overlay, OverlayFigures};
pub use parameters::{Domain, Parameters};
pub use parts::{Part, PartPoint};
pub use pose::{Pose, PosedAxle, PosedCorner};
pub use rig_test::{Curves, RigTest};
pub use solver::{AxleRig, Kink, Line, RigSetting, SpringLaw, WheelReading, WheelSetting};
pub use sweep::Sweep;
