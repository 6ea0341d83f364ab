//! `jounce force`: train a force controller for an active damper, and test it.

mod log;
pub mod test;
pub mod train;

pub use log::read_log;

/// What to do.
#[derive(Clone, Debug, clap::Subcommand, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Command {
    /// Learn the damper's inverse, and tune three PID loops beside it
    Train(train::Options),
    /// Track a chirp, a sine, a sawtooth and a step, and drive a quarter car
    Test(test::Options),
}
