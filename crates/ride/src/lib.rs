//! The quarter car, roads, ride metrics and controllers. Everything is in SI units.
//!
//! A [`CarState`] is `(z_b, z_w, ż_b, ż_w)`: the body's and the wheel's heights, upward from static
//! equilibrium, and their velocities. A positive actuator force pulls the two together.
//!
//! A [`Car`] under a [`Feedback`] is a [`ClosedLoop`], whose results are exact. A [`Simulation`]
//! adds what is not linear, and can drive any [`Damper`] under a [`DamperController`].

mod car;
mod closed_loop;
mod comfort;
mod crg;
mod damper_curve;
mod in_the_loop;
mod iri;
mod linear_stepper;
mod lqr;
mod margins;
mod polynomial;
mod road;
mod roughness;
mod signal;
mod simulation;
mod terrain;
mod trace;
mod wheel_curve;

pub use car::{Car, CarState, Feedback, GRAVITY};
pub use closed_loop::{ClosedLoop, Mode, Unstable};
pub use comfort::{wd_weighted, wk_gain, wk_weighted};
pub use crg::{Continuation, CrgTrack};
pub use damper_curve::DamperCurve;
pub use in_the_loop::{Command, Damper, DamperController, Sample, Sensed, Strut, StrutStepper};
pub use iri::Iri;
pub use linear_stepper::LinearStepper;
pub use lqr::{Lqr, LqrError, Weights};
pub use margins::Margins;
pub use road::{Course, Profile, RandomRoad, Road, Spectrum, class_roughness};
pub use roughness::{Roughness, Unclassified};
pub use signal::{Signal, Signals};
pub use simulation::{Actuator, Simulation, Stops};
pub use trace::{Diverged, Trace};
pub use wheel_curve::{WheelCurve, WheelState};

/// The time between a simulation's samples, in s, unless a short bump or sine needs less.
pub const TIME_STEP: f64 = 1e-3;
