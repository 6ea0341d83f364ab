//! Neural networks, their trainers and reinforcement-learning agents.
//!
//! A batch is a flat slice, one row a sample. All work is done on the calling thread, so the
//! number of threads never changes a result.

mod activation;
mod adam;
mod clusters;
pub mod ddpg;
pub mod dqn;
mod evolution;
pub mod export;
mod learner;
mod levenberg;
mod linear;
pub mod mompo;
mod network;
mod real;
mod regression;
mod replay;
mod scaling;
mod scores;
mod stored;

pub use activation::{Activation, softmax, tanh};
pub use adam::Adam;
pub use clusters::{k_means, squared_distance};
pub use evolution::Evolution;
pub use levenberg::{Ending, LevenbergMarquardt, Regularization};
pub use linear::Ridge;
pub use network::{Network, Pass};
pub use real::{Real, exp_m1};
pub use regression::{Examples, Regression, Schedule};
pub use replay::Replay;
pub use scaling::Scaling;
pub use scores::Scores;
