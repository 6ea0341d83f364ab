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

/// What to know of the objectives that are left out, and the shortfall if all are.
fn cautions(advisor: &process::Advisor) -> (Vec<String>, Option<String>) {
    let listed =
        |names: &[String]| (!names.is_empty()).then(|| format!("`{}`", names.join("`, `")));
    let mut without_skill = advisor.left_out.clone();
    without_skill.retain(|name| !advisor.without_effect.contains(name));
    let causes = [
        listed(&without_skill).map(|names| format!("no model of {names} has skill on held-out rows")),
        listed(&advisor.without_effect).map(|names| {
            format!("the observed inputs, or drift, explain {names} about as well without the settings; vary the settings on purpose to learn their effect")
        }),
    ];
    let causes: Vec<_> = causes.into_iter().flatten().collect();
    if advisor.objectives.is_empty() {
        return (Vec::new(), Some(format!("there is no advice: {}", causes.join(", and "))));
    }
    let left_out = causes.iter().map(|cause| format!("advice leaves out an objective: {cause}"));
    let in_doubt = listed(&advisor.in_doubt).map(|names| {
        format!("the settings' effect on {names} is in doubt: the observed inputs alone predict as well; train the model again to test that")
    });
    (left_out.chain(in_doubt).collect(), None)
}
