//! Any program as a study's model. The manual's page on simulators says what it gets and gives.

mod batch;
mod delegate;
mod folders;
mod health;
mod journal;
mod process;
mod results;
mod settings;
mod simulator;
mod workspace;

pub use self::delegate::{Delegate, run_task};
pub use self::settings::SCRIPTS;
pub use self::simulator::Simulator;
pub use self::workspace::Workplace;
