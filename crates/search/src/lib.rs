//! Many-objective search: bands, k-optimality and the methods.
//!
//! A [`Problem`] turns designs into curves. A [`Run`] gives it a budget, scores each design and
//! remembers it. A method is a function that spends a run. [`selection`] then picks and verifies
//! the designs to offer.

mod band;
pub mod choice;
pub mod contest;
mod designs;
pub mod fit;
mod front;
mod history;
pub mod kemoga;
mod method;
pub mod morl_db;
mod outcome;
mod preset;
mod problem;
mod range_check;
pub mod rank;
mod run;
pub mod sampling;
mod scalarization;
pub mod selection;
pub mod sensitivity;
pub mod spheres;
pub mod surrogate;
mod tabulation;
pub mod tolerance;

pub use band::{Band, Edges, residual};
pub use foundation::progress::{Merit, Observer, Progress};
pub use history::History;
pub use method::{Method, Settings};
pub use outcome::Outcome;
pub use preset::Preset;
pub use problem::{
    BandRows, Build, Definition, Failure, Objective, Precision, Problem, ProductResponses,
    Response, Scatter, Score, Stop, Variable, each_alone, simulate_repaired,
};
pub use run::{Evaluated, Run, Trial};
pub use tabulation::tabulate;
