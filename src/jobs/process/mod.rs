//! `jounce process`: better machine settings from a table of production.

pub mod advise;
mod columns;
pub mod stream;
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

/// What to know of the objectives whose models are weak, and the shortfall if none has skill.
fn cautions(advisor: &process::Advisor) -> (Vec<String>, Option<String>) {
    let listed =
        |names: &[String]| (!names.is_empty()).then(|| format!("`{}`", names.join("`, `")));
    let (left_out, in_doubt) = (listed(&advisor.left_out), listed(&advisor.in_doubt));
    if advisor.objectives.is_empty() {
        return (
            Vec::new(),
            left_out.map(|names| {
                format!("there is no advice: no model of {names} has skill on the honest split")
            }),
        );
    }
    let left_out = left_out.map(|names| {
        format!("advice leaves out {names}, for which no model has skill on the honest split")
    });
    let in_doubt = in_doubt.map(|names| {
        format!(
            "the settings' effect on {names} is in doubt: the observed inputs alone predict as well"
        )
    });
    (left_out.into_iter().chain(in_doubt).collect(), None)
}
