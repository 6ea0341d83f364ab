//! What users must be told of an advisor.

use crate::Advisor;

/// The caution that goes with all advice.
pub const OBSERVATIONAL: &str = "The data is observational: the models show what went with what, not what causes what. Try advice on a small batch first.";

/// What to know of the objectives that an advisor leaves out.
pub(crate) struct Cautions {
    pub warnings: Vec<String>,
    /// Why there is no advice, if every objective is left out.
    pub shortfall: Option<String>,
}

pub(crate) fn cautions(advisor: &Advisor) -> Cautions {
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
        return Cautions {
            warnings: Vec::new(),
            shortfall: Some(format!("there is no advice: {}", causes.join(", and "))),
        };
    }
    let left_out = causes.iter().map(|cause| format!("advice leaves out an objective: {cause}"));
    let in_doubt = listed(&advisor.in_doubt).map(|names| {
        format!("the settings' effect on {names} is in doubt: the observed inputs alone predict as well; train the model again to test that")
    });
    Cautions { warnings: left_out.chain(in_doubt).collect(), shortfall: None }
}
