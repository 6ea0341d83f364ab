//! `jounce process`: better machine settings from a table of production.

pub mod advise;
mod columns;
pub mod train;

/// What every result says of itself.
pub(crate) const OBSERVATIONAL: &str = "The data is observational: the models show what went with what, not what causes what. Try advice on a small batch first.";

/// What to do.
#[derive(Clone, Debug, clap::Subcommand)]
pub enum Command {
    /// Learn each quality from a history, and train an agent on those models
    Train(train::Options),
    /// Give new settings for the rows that are predicted to be out of tolerance
    Advise(advise::Options),
}

/// A warning for the objectives that have no model, or the shortfall if none has one.
fn unskilled(advisor: &process::Advisor) -> (Option<String>, Option<String>) {
    let names =
        advisor.left_out.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ");
    match (advisor.objectives.is_empty(), names.is_empty()) {
        (true, _) => (
            None,
            Some(format!("there is no advice: no model of {names} has skill on the honest split")),
        ),
        (false, false) => (
            Some(format!(
                "advice leaves out {names}, for which no model has skill on the honest split"
            )),
            None,
        ),
        (false, true) => (None, None),
    }
}
