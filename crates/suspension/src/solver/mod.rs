//! The static solver, written once over [`Real`] for one design or for a SIMD lane each.
//!
//! Each body has six unknowns and each constraint a multiplier, so any layout is the same code.
//! The Jacobian is analytic. Its elimination order is fixed when the suspension is compiled, which
//! makes the sparse system about as cheap as hand-reduced coordinates.
//!
//! From the bottom up:
//! - `configuration` says where each body is, and `equations` is the Newton system.
//! - `wheel`, `joints`, `spring`, `bushing`, `beam`, `weld` and `coupling` each add their element's
//!   equations to it, and `linkage` holds one design's elements.
//! - `ordering` chooses the pivots once, and `sparse` factors with them. `newton` finds one equilibrium.
//! - `preload` sets the springs to carry the corner weights.
//! - `continuation` follows the equilibrium along a sweep, with `predictor` and `step_checks`.
//! - `loading` puts many loads on the wheels at once, and lets them find their travel.
//! - `axle_rig` holds the wheels in many positions at once, for the maps of a whole car.
//! - `measure` and `joint_loads` read gauges off an equilibrium, and `free_body` the loads on each
//!   body. `diagnosis` names the part at fault.
//!
//! A "rate" is a derivative of the state with respect to one of the rig's inputs, unless it is a
//! spring's. Nothing here depends on time.

mod axle_rig;
mod beam;
mod bushing;
mod configuration;
mod continuation;
mod coupling;
mod diagnosis;
mod equations;
mod free_body;
mod joint_loads;
mod joints;
mod linkage;
mod loading;
mod measure;
mod newton;
mod ordering;
mod predictor;
mod preload;
mod scales;
mod sparse;
mod spring;
mod step_checks;
mod weld;
mod wheel;

pub use axle_rig::{AxleRig, Line, RigSetting, WheelReading, WheelSetting};
pub(crate) use configuration::direction;
pub(crate) use continuation::{Continuation, Path};
pub(crate) use diagnosis::Singular;
pub(crate) use free_body::{BodyLoad, Place};
pub(crate) use lanes::{Lanes, Real, Vec3, vectorized};
use linkage::Linkage;
pub(crate) use loading::{Loaded, Support, WheelLoad};
pub(crate) use ordering::order_elimination;
use scales::{LEVER_MM, STIFFNESS_N_PER_MM};
pub(crate) use sparse::Elimination;
pub use spring::{Kink, SpringLaw};
pub(crate) use wheel::Inputs;
