//! What a finished search leaves in its folder: designs, agent, summary and report.

use std::fmt;
use std::path::PathBuf;

use indexmap::IndexMap;
use search::selection::{OfferedDesign, Role};
use search::{Definition, Method, Problem, Stop};
use serde::Serialize;
use study::{Assessment, Optimization, SideEffect, Study};
use table::Csv;

use super::highest_yield::{self, YieldSummary};
use super::surrogate::SurrogateSummary;
use super::{designs, shown};
use crate::store::Folder;
use crate::{Error, report};

pub(super) const DESIGNS: &str = "designs.csv";
pub(super) const AGENT: &str = "agent.json";
pub(super) const SURROGATE: &str = "surrogate.json";

/// The outcome of a search.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// The folder that was written.
    pub out: PathBuf,
    /// The method.
    pub method: Method,
    /// The seed.
    pub seed: u64,
    /// Every design given to the simulator, those for finite differences too.
    pub evaluations: usize,
    /// The designs among them that failed.
    pub failures: usize,
    /// Why the first of those failed.
    pub first_failure: Option<String>,
    /// The built-in solver's further evaluations, which gave the best design margin and verified
    /// every offered design. They come on top of the budget.
    pub finishing_evaluations: usize,
    /// How many bands the study has.
    pub targets: usize,
    /// How many the best design meets.
    pub targets_met: usize,
    /// The evaluation at which every band was first met.
    pub evaluations_to_meet_targets: Option<usize>,
    /// The lowest mean objective of any feasible design.
    pub lowest_mean_objective: Option<f64>,
    /// The best design's objectives, by name.
    pub objectives: IndexMap<String, ObjectiveSummary>,
    /// Whether the best design keeps every constraint.
    pub feasible: bool,
    /// How far it is past each that it breaks.
    pub broken_constraints: IndexMap<String, f64>,
    /// How it stands against each constraint, the one with the least margin for its kind first.
    pub constraints: IndexMap<String, ConstraintSummary>,
    /// The figures that have no target, and that it changes a lot.
    pub side_effects: Vec<SideEffect>,
    /// The designs that stand out, by role.
    pub choices: IndexMap<&'static str, Choice>,
    /// For each band that was given up, the bands that it conflicts with.
    pub conflicts: IndexMap<String, Vec<String>>,
    /// For each band that constraints keep out of reach, those constraints.
    pub blocking_constraints: IndexMap<String, Vec<String>>,
    /// The quality of the surrogates, if the search used any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub surrogate: Option<SurrogateSummary>,
    /// The design of the highest yield, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub highest_yield: Option<YieldSummary>,
    /// Why the search ended early, if it did.
    pub stopped: Option<String>,
    /// What to know before trusting the best design.
    pub warnings: Vec<String>,
}

/// One objective of the best design.
#[derive(Clone, Debug, Serialize)]
pub struct ObjectiveSummary {
    /// Its value.
    pub value: f64,
    /// The curve's farthest distance from the band's middle, in half-widths.
    pub worst_residual: Option<f64>,
    /// The swept input at or near that place.
    pub worst_at: Option<f64>,
    /// Whether the curve lies wholly inside its band.
    pub met: Option<bool>,
}

/// One constraint of the best design.
#[derive(Clone, Debug, Serialize)]
pub struct ConstraintSummary {
    /// The quantity's worst value over the motion: a gap, an angle, an output or a load.
    pub value: f64,
    /// The limit on it.
    pub limit: f64,
    /// How far the value is within the limit; negative if it is past it.
    pub margin: f64,
    /// The unit of all three, if it is known.
    pub unit: String,
    /// Whether the margin is small enough to have shaped the design.
    pub active: bool,
}

/// A design that stands out.
#[derive(Clone, Debug, Serialize)]
pub struct Choice {
    /// Its `id` in `designs.csv`.
    pub id: usize,
    /// Its file in the folder.
    pub file: String,
    /// How many bands it meets.
    pub targets_met: usize,
    /// Its k.
    pub k: i32,
    /// The mean of its objectives.
    pub mean_objective: f64,
    /// Its farthest distance from a band's middle, in half-widths.
    pub worst_residual: f64,
    /// The least margin of any band that it meets and of any constraint, in half-widths.
    pub least_margin: f64,
    /// The root mean square of its hard points' moves in mm, or of its variables' as shares of
    /// their ranges if none is a hard point.
    pub moved: f64,
}

/// Every file that [`write`] may write.
pub(super) fn files() -> impl Iterator<Item = String> {
    Role::ALL.map(file_of).into_iter().chain(
        [DESIGNS, AGENT, SURROGATE, highest_yield::FILE, "summary.json", "report.html"]
            .map(String::from),
    )
}

pub(super) fn write(
    folder: &Folder,
    study: &Study,
    found: &Optimization,
) -> Result<Summary, Error> {
    let (definition, offers) = (study.definition(), &found.selection.designs);
    for offer in offers {
        for &role in &offer.roles {
            folder.write(&file_of(role), &study.file_with(&offer.design))?;
        }
    }
    folder.write(DESIGNS, designs_table(definition, offers).as_str())?;
    if let Some(policy) = &found.policy {
        folder.write(AGENT, &input::versioned(policy))?;
    }
    if let Some(surrogate) = found.surrogate.as_ref().and_then(|record| record.last.as_ref()) {
        folder.write(SURROGATE, &input::versioned(surrogate))?;
    }

    let (progress, best) = (&found.progress, found.best());
    let assessment = study.assess(std::slice::from_ref(&best.design)).remove(0);
    let constraints = constraints_of(study, found, &assessment);
    let broken = constraints.iter().filter(|(_, own)| own.margin < 0.0);
    let name = |&objective: &usize| definition.objectives[objective].name.clone();
    let rule = |&constraint: &usize| definition.constraints[constraint].clone();
    let conflicts = (found.selection.conflicts.iter())
        .filter(|conflict| !assessment.bands[conflict.objective].is_met());
    let summary = Summary {
        out: folder.path().to_owned(),
        method: found.options.method,
        seed: found.options.seed,
        evaluations: progress.evaluations,
        failures: progress.failures,
        first_failure: found.first_failure.as_ref().map(ToString::to_string),
        finishing_evaluations: found.selection.extra_evaluations,
        targets: definition.bands(),
        targets_met: best.score.merit.bands_met,
        evaluations_to_meet_targets: progress.evaluations_to_meet_targets,
        lowest_mean_objective: progress.lowest_mean_objective,
        objectives: objectives_of(definition, best, &assessment),
        feasible: best.score.merit.is_feasible(),
        broken_constraints: broken.map(|(rule, own)| (rule.clone(), -own.margin)).collect(),
        constraints,
        side_effects: study.side_effects(&best.design),
        choices: choices_of(definition, offers),
        conflicts: (conflicts.clone())
            .map(|conflict| {
                (name(&conflict.objective), conflict.against.iter().map(name).collect())
            })
            .collect(),
        blocking_constraints: (conflicts.filter(|conflict| !conflict.constraints.is_empty()))
            .map(|conflict| {
                (name(&conflict.objective), conflict.constraints.iter().map(rule).collect())
            })
            .collect(),
        surrogate: (found.surrogate.as_ref())
            .and_then(|record| SurrogateSummary::new(definition, record)),
        highest_yield: (found.highest_yield.as_ref())
            .map(|found| highest_yield::write(folder, study, found))
            .transpose()?,
        stopped: found.stop.as_ref().map(Stop::to_string),
        warnings: warnings_of(study, &best.design),
    };
    folder.write_summary(&summary)?;
    folder.write("report.html", &report::optimization(study, found, &summary))?;
    Ok(summary)
}

fn file_of(role: Role) -> String {
    format!("{}.toml", role.name().replace(' ', "-"))
}

fn choices_of(definition: &Definition, offers: &[OfferedDesign]) -> IndexMap<&'static str, Choice> {
    let choice = |role: Role| {
        let (id, offer) = (1..).zip(offers).find(|(_, offer)| offer.roles.contains(&role))?;
        let choice = Choice {
            id,
            file: file_of(role),
            targets_met: offer.score.merit.bands_met,
            k: offer.k,
            mean_objective: offer.score.merit.mean_objective,
            worst_residual: offer.score.merit.worst_residual,
            least_margin: offer.least_margin,
            moved: definition.distance_moved(&offer.design),
        };
        Some((role.name(), choice))
    };
    Role::ALL.into_iter().filter_map(choice).collect()
}

fn objectives_of(
    definition: &Definition,
    best: &OfferedDesign,
    assessment: &Assessment,
) -> IndexMap<String, ObjectiveSummary> {
    let summaries = definition.objectives.iter().enumerate().map(|(index, objective)| {
        let band = assessment.bands.get(index);
        let summary = ObjectiveSummary {
            value: best.score.objectives[index],
            worst_residual: band.map(|band| band.worst_residual),
            worst_at: band.map(|band| band.worst_at),
            met: band.map(|band| band.is_met()),
        };
        (objective.name.clone(), summary)
    });
    summaries.collect()
}

fn constraints_of(
    study: &Study,
    found: &Optimization,
    assessment: &Assessment,
) -> IndexMap<String, ConstraintSummary> {
    let excesses = &assessment.response[study.definition().constraint_range()];
    let active_margins = &found.selection.active_margins;
    let mut order: Vec<_> = (0..excesses.len()).collect();
    let tightness = |&index: &usize| excesses[index] / active_margins[index];
    order.sort_by(|a, b| tightness(b).total_cmp(&tightness(a)));
    let summary = |index: usize| {
        let (constraint, excess) = (&study.constraints()[index], excesses[index]);
        let summary = ConstraintSummary {
            value: constraint.worst_value(excess),
            limit: constraint.limit,
            margin: -excess,
            unit: constraint.unit.clone(),
            active: -excess < active_margins[index],
        };
        (constraint.rule.clone(), summary)
    };
    order.into_iter().map(summary).collect()
}

/// What the load cases and outputs that the study leaves out say of a design.
fn warnings_of(study: &Study, design: &[f64]) -> Vec<String> {
    let Some(analysis) = study.suspension_with(design).map(|suspension| suspension.analyze())
    else {
        return Vec::new();
    };
    let lock_ups = analysis
        .lock_ups
        .iter()
        .map(|lock_up| format!("outside the study's load cases, {lock_up}"));
    lock_ups.chain(analysis.warnings()).collect()
}

fn designs_table(definition: &Definition, offers: &[OfferedDesign]) -> Csv {
    let figures =
        ["targets_met", "k", "mean_objective", "worst_residual", "moved", "violation", "role"];
    let mut table =
        Csv::with_header(["id"].into_iter().chain(designs::columns(definition)).chain(figures));
    for (id, OfferedDesign { design, score, k, roles, .. }) in (1..).zip(offers) {
        let merit = score.merit;
        table.number(f64::from(id)).numbers(design).numbers(&score.objectives);
        table.numbers(&[
            merit.bands_met as f64,
            f64::from(*k),
            merit.mean_objective,
            merit.worst_residual,
        ]);
        table.numbers(&[definition.distance_moved(design), merit.violation]);
        table.text(&roles.iter().map(|role| role.name()).collect::<Vec<_>>().join("; ")).end_row();
    }
    table
}

impl Summary {
    /// Each constraint that the best design breaks and each band that it misses, in words.
    pub(crate) fn misses(&self) -> impl Iterator<Item = String> {
        let broken = self.broken_constraints.iter().map(|(rule, excess)| {
            let excess = with_unit(*excess, &self.constraints[rule].unit);
            format!("broken: {rule}, by {excess}")
        });
        let missed = self.objectives.iter().filter(|(_, objective)| objective.met == Some(false));
        broken.chain(missed.map(|(name, _)| format!("not met: {name}{}", self.cause_of_miss(name))))
    }

    /// Why a band is missed, as the end of a sentence; empty if the method did not find out.
    fn cause_of_miss(&self, band: &str) -> String {
        let Some(rivals) = self.conflicts.get(band) else { return String::new() };
        let constraints = self.blocking_constraints.get(band).map(|rules| match rules.as_slice() {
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
    pub(crate) fn failures_in_words(&self) -> Option<String> {
        let first = self.first_failure.as_ref()?;
        Some(format!(
            "{} of the {} designs failed; the first: {first}",
            self.failures, self.evaluations
        ))
    }

    /// The figures that moved a lot with no target, in words, if there are any.
    pub(crate) fn side_effects_in_words(&self) -> impl Iterator<Item = String> {
        self.side_effects.iter().map(|SideEffect { label, unit, before, after, .. }| {
            format!("{label}: {} to {}", shown(*before), with_unit(*after, unit))
        })
    }
}

fn with_unit(value: f64, unit: &str) -> String {
    format!("{} {unit}", shown(value)).trim_end().to_owned()
}

impl super::Summary for Summary {
    fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn shortfall(&self) -> Option<String> {
        let infeasible = (!self.feasible).then(|| {
            let broken: Vec<_> = self.broken_constraints.keys().map(String::as_str).collect();
            format!(
                "no design is feasible; the least infeasible is written, and breaks {}",
                broken.join("; ")
            )
        });
        self.stopped
            .as_ref()
            .map(|cause| format!("{cause}; the designs found so far are written"))
            .or(infeasible)
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.targets > 0 {
            write!(f, "{} of {} bands met; ", self.targets_met, self.targets)?;
        }
        write!(f, "{} evaluated {} designs", self.method.name(), self.evaluations)?;
        match self.evaluations_to_meet_targets {
            Some(first) if first > 0 => writeln!(f, ", and met them all after {first}")?,
            _ => writeln!(f)?,
        }
        self.surrogate.iter().try_for_each(|surrogate| writeln!(f, "  {surrogate}"))?;
        self.failures_in_words().iter().try_for_each(|failures| writeln!(f, "  {failures}"))?;
        self.misses().try_for_each(|miss| writeln!(f, "  {miss}"))?;
        for (rule, own) in
            self.constraints.iter().filter(|(_, own)| own.active && own.margin >= 0.0)
        {
            writeln!(f, "  active: {rule}, with a margin of {}", with_unit(own.margin, &own.unit))?;
        }
        for (name, objective) in
            self.objectives.iter().filter(|(_, objective)| objective.met.is_none())
        {
            writeln!(f, "  {name} of the best design: {}", objective.value)?;
        }
        if !self.side_effects.is_empty() {
            writeln!(f, "\nWith no target, these moved a lot in best.toml:")?;
            self.side_effects_in_words().try_for_each(|effect| writeln!(f, "  {effect}"))?;
        }
        writeln!(
            f,
            "\n{:<20}{:>6}{:>4}{:>16}{:>16}{:>14}{:>9}",
            "design", "bands", "k", "mean objective", "worst residual", "least margin", "moved"
        )?;
        for choice in self.choices.values() {
            let [mean, worst, margin, moved] =
                [choice.mean_objective, choice.worst_residual, choice.least_margin, choice.moved]
                    .map(shown);
            writeln!(
                f,
                "{:<20}{:>6}{:>4}{mean:>16}{worst:>16}{margin:>14}{moved:>9}",
                choice.file, choice.targets_met, choice.k
            )?;
        }
        self.highest_yield.iter().try_for_each(|yields| write!(f, "\n{yields}"))?;
        write!(f, "\nReport: {}", self.out.join("report.html").display())
    }
}
