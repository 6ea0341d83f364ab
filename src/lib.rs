//! Jounce is an open suspension design workbench: from hard points to a controlled damper.
//!
//! There are two ways in. Each command of the `jounce` program is a function in [`jobs`] that reads
//! its input, writes its files and returns a summary. Below those are the crates that do the work,
//! with no files and no printing:
//!
//! | For | See |
//! |---|---|
//! | A linkage's curves | [`suspension::Suspension`] |
//! | A whole car and its tires | [`vehicle::Vehicle`] and [`tire::Tire`] |
//! | Designs that meet bands | [`study::Study`], which is a [`search::Problem`], and [`search::Method`] |
//! | Editing with undo, and curves that follow a drag | [`editor::Editor`] |
//! | Ride and its control | [`ride::Car`], [`ride::Lqr`] and [`tuning::Ride`] |
//! | Dampers | [`twin::fit`], [`damper::ValveDamper`] and [`damper::Controller`] |
//! | A production line's settings | [`process::train`] and [`process::Advisor`] |
//! | The k levels of a table's rows | [`ranking`] |
//! | Networks, agents and their export | [`learn`] |
//! | People's files | [`table::Table`], [`input::Source`] and [`exchange`] |
//!
//! # A suspension's curves
//!
//! ```
//! use jounce::suspension::{LoadCase, Output, Suspension};
//!
//! let file = jounce::input::Source::read("examples/double-wishbone/suspension.toml".as_ref())?;
//! let analysis = Suspension::from_source(&file)?.analyze();
//! let toe = analysis.curve(LoadCase::ParallelTravel, Output::Toe).unwrap();
//! assert!(toe[0] > toe[20], "this axle toes out in bump");
//! # Ok::<(), jounce::input::Error>(())
//! ```
//!
//! # A job
//!
//! A long job tells an observer of its progress, and stops if that says so.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use jounce::jobs::{Common, optimize};
//!
//! # let scratch = tempfile::tempdir().unwrap();
//! # let folder = scratch.path().to_owned();
//! let options = optimize::Options { study: "examples/double-wishbone/study.toml".into(), ..Default::default() };
//! let common = Common { out: Some(folder), ..Common::default() };
//! let summary = optimize::run(&options, &common, &mut |_| ControlFlow::Continue(()))?;
//! assert_eq!(summary.targets_met, 14);
//! # Ok::<(), jounce::Error>(())
//! ```
//!
//! # A problem of your own
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use jounce::search::{Definition, Method, Objective, Problem, Response, Run, Settings, Stop, Variable};
//!
//! struct Bowl(Definition);
//!
//! impl Problem for Bowl {
//!     fn definition(&self) -> &Definition {
//!         &self.0
//!     }
//!
//!     fn simulate(&self, designs: &[Vec<f64>]) -> Result<Vec<Response>, Stop> {
//!         Ok(designs.iter().map(|x| Ok(vec![(x[0] - 0.3).powi(2)])).collect())
//!     }
//! }
//!
//! let bowl = Bowl(Definition {
//!     variables: vec![Variable { name: "x".into(), lower: 0.0, upper: 1.0, start: 1.0, hard_point: None }],
//!     objectives: vec![Objective { name: "depth".into(), band: None }],
//!     constraints: Vec::new(),
//! });
//! let observer = &mut |_: &_| ControlFlow::Continue(());
//! let mut run = Run::new(&bowl, 500, observer);
//! Method::Kemoga.search(&mut run, &Settings::default(), 0);
//! assert!(run.progress().lowest_mean_objective.unwrap() < 1e-4);
//! ```
//!
//! # A regulator
//!
//! ```
//! use jounce::ride::{Car, ClosedLoop, Lqr, RandomRoad, Signal, Spectrum, Weights};
//!
//! let car = Car { body_mass: 400.0, wheel_mass: 50.0, spring_rate: 20e3, damping: 1300.0, tire_rate: 180e3 };
//! let lqr = Lqr::new(&car, &Weights::on_states([3e4, 100.0, 100.0, 0.01], 1e-6))?;
//! let road = RandomRoad { roughness: 256e-6, spectrum: Spectrum::FirstOrder };
//! let deviations = ClosedLoop::new(car, lqr.feedback())?.stationary(&road, 60.0 / 3.6);
//! assert!(deviations[Signal::BodyDisplacement] < 0.01);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
pub mod cli;
mod error;
pub mod examples;
pub mod jobs;
pub mod model_export;
pub mod ranking;
pub mod report;
mod store;

pub use error::Error;
pub use {
    damper, editor, exchange, foundation, input, learn, process, ride, search, study, suspension,
    table, tire, tuning, twin, vehicle,
};

/// Has the allocator keep freed memory for reuse, which a program that searches should do once.
///
/// glibc hands every block over 128 kB back to the system, until it has seen a larger one freed. The
/// solver's buffers would then fault in anew for each batch, which takes a third of some searches' time.
pub fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(16 << 20)));
}
