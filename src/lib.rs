//! Jounce is an open suspension design workbench.
//!
//! Each command of the `jounce` program is a function in [`jobs`] that reads its input, writes its
//! files and returns a summary. The crates that do the work are re-exported for finer control.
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

mod error;
pub mod jobs;
mod report;
mod store;

pub use error::Error;
pub use {
    damper, exchange, input, learn, process, ride, search, study, suspension, table, tuning, twin,
};
