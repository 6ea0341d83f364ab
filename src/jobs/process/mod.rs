//! `jounce process`: better machine settings from a table of production.

pub mod advise;
pub mod stream;
pub mod train;

/// What to do.
#[derive(Clone, Debug, clap::Subcommand, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Command {
    /// Learn each quality from a history, and train an agent on those models
    Train(train::Options),
    /// Give new settings for the rows that are predicted to be out of tolerance
    Advise(advise::Options),
}
