//! What the terminal and the reports both say about a study's results.

use study::{Check, ContestSummary, OptimizationSummary, SideEffect};

use super::terminal::shown;

/// Why a sensitivity study and a tolerance study may name different values for one band.
pub(crate) const HOW_RANKING_DIFFERS: &str = "\
Each variable counts over its whole design range, wherever in the sweep it acts most, so this shows
what to move in a redesign. A tolerance study may blame other values: it counts each over its
tolerance, at the one place in the sweep where the band is most at risk.";

/// The same, said in a tolerance study.
pub(crate) const HOW_BLAME_DIFFERS: &str = "\
Blame counts each value over its tolerance, at the one place in the sweep where the band is most
at risk, and so shows what to make more precisely. A sensitivity study may name other values: it
counts each variable over its whole design range, wherever in the sweep that variable acts most.";

/// Each constraint that the best design breaks and each band that it misses, in words.
pub(crate) fn misses(summary: &OptimizationSummary) -> impl Iterator<Item = String> {
    let broken = summary.broken_constraints.iter().map(|(rule, excess)| {
        let excess = with_unit(
            *excess,
            summary.constraints.get(rule).map_or("half-widths", |own| &own.unit),
        );
        format!("broken: {rule}, by {excess}")
    });
    let missed = summary.objectives.iter().filter(|(_, objective)| objective.met == Some(false));
    broken.chain(missed.map(|(name, _)| format!("not met: {name}{}", cause_of_miss(summary, name))))
}

/// Why a band is missed, as the end of a sentence; empty if the method did not find out.
fn cause_of_miss(summary: &OptimizationSummary, band: &str) -> String {
    let Some(rivals) = summary.conflicts.get(band) else { return String::new() };
    let constraints = summary.blocking_constraints.get(band).map(|rules| match rules.as_slice() {
        [rule] => format!("the constraint \"{rule}\""),
        rules => format!("the constraints \"{}\"", rules.join("\", \"")),
    });
    match (rivals.join(", ").as_str(), constraints) {
        ("", None) => ", which is out of reach within the bounds".into(),
        ("", Some(constraints)) => format!(", which is out of reach because of {constraints}"),
        (rivals, None) => format!(", which conflicts with {rivals}"),
        (rivals, Some(constraints)) => {
            format!(", which conflicts with {rivals} because of {constraints}")
        }
    }
}

/// The designs that failed, in words, if there are any.
pub(crate) fn failures(summary: &OptimizationSummary) -> Option<String> {
    let first = summary.first_failure.as_ref()?;
    Some(format!(
        "{} of the {} designs failed; the first: {first}",
        summary.failures, summary.evaluations
    ))
}

/// The figures that moved a lot with no target, in words, if there are any.
pub(crate) fn side_effects(summary: &OptimizationSummary) -> impl Iterator<Item = String> {
    summary.side_effects.iter().map(|SideEffect { label, unit, before, after, .. }| {
        format!("{label}: {} to {}", shown(*before), with_unit(*after, unit))
    })
}

/// A value for a terminal, with its unit if it has one.
pub(crate) fn with_unit(value: f64, unit: &str) -> String {
    format!("{} {unit}", shown(value)).trim_end().to_owned()
}

/// How many designs of a comparison failed and why, if any did.
pub(crate) fn contest_failures(summary: &ContestSummary) -> Option<String> {
    let first = summary.first_failure.as_ref()?;
    Some(format!("{} designs failed, over all runs; the first: {first}", summary.failures))
}

/// The tolerances to blame for a check's scatter, each with its share.
pub(crate) fn blame(check: &Check) -> String {
    let named = check.blame.iter().map(|(name, share)| {
        format!("{} {:.0}%", name.strip_prefix("points.").unwrap_or(name), 100.0 * share)
    });
    named.collect::<Vec<_>>().join(", ")
}

/// What to say of a tolerance study that was cut short.
pub(crate) const BUILDS_INTERRUPTED: &str = "interrupted; the results are of the builds so far";
