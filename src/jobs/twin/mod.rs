//! `jounce twin`: learn a damper from its logs, and use what was learned.

pub mod ablate;
pub mod fit;
mod logs;
pub mod monitor;
pub mod predict;
pub mod simulate;

pub use logs::{Logs, Reading, Split};

/// What to do.
#[derive(Clone, Debug, clap::Subcommand, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Command {
    /// Learn a twin from logs, and score it on rows that it has not seen
    Fit(Box<fit::Options>),
    /// Run a twin over a log, from its inputs alone
    Predict(predict::Options),
    /// Find whether and when a damper departed from its twin
    Monitor(monitor::Options),
    /// Write logs of the physical semi-active damper in a car
    Simulate(simulate::Options),
    /// Show what each step of the paper's preparation is worth, with and without its leak
    Ablate(Box<ablate::Options>),
}
