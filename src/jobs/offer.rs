//! What a finished search leaves in its folder: designs, agent, summary and report.

use std::fmt;
use std::path::PathBuf;

use indexmap::IndexMap;
use search::choice::{Chosen, Role, choose};
use search::{Definition, History, Method, Outcome, Problem, Run, Stop};
use serde::Serialize;
use study::Study;
use table::Csv;

use super::highest_yield::{self, YieldSummary};
use super::surrogate::SurrogateSummary;
use super::{designs, shown};
use crate::store::Folder;
use crate::{Error, report};

/// How many designs `designs.csv` holds at most.
pub(super) const OFFERED: usize = 1000;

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
    /// The designs that stand out, by role.
    pub choices: IndexMap<&'static str, Choice>,
    /// For each band that was given up, the bands that it conflicts with.
    pub conflicts: IndexMap<String, Vec<String>>,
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
    /// The farthest sample from the band's middle, in half-widths.
    pub worst_residual: Option<f64>,
    /// Whether the curve lies wholly inside its band.
    pub met: Option<bool>,
}

/// A design that stands out.
#[derive(Clone, Debug, Serialize)]
pub struct Choice {
    /// Its file in the folder.
    pub file: String,
    /// How many bands it meets.
    pub targets_met: usize,
    /// Its k.
    pub k: i32,
    /// The mean of its objectives.
    pub mean_objective: f64,
    /// Its farthest sample from a band's middle, in half-widths.
    pub worst_residual: f64,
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
    run: &Run,
    outcome: &Outcome,
    method: Method,
    seed: u64,
) -> Result<Summary, Error> {
    let (definition, history) = (study.definition(), run.history());
    let shortlist = outcome.findings.as_ref().map(|findings| findings.shortlist.as_slice());
    let chosen = choose(definition, history, shortlist, OFFERED);
    let Some(ref best) = chosen.first().map(|best| history.design(best.row)) else {
        let failed = run.first_failure().map(|first| {
            format!("all {} designs failed; the first: {first}", run.progress().evaluations)
        });
        return Err(Error::NoResult(
            outcome.stop.as_ref().map(Stop::to_string).or(failed).unwrap_or_default(),
        ));
    };

    let mut choices = IndexMap::new();
    for design in &chosen {
        let (merit, variables) = (history.merits()[design.row], &history.design(design.row));
        for &role in &design.roles {
            folder.write(&file_of(role), &study.file_with(variables))?;
            let choice = Choice {
                file: file_of(role),
                targets_met: merit.bands_met,
                k: design.k,
                mean_objective: merit.mean_objective,
                worst_residual: merit.worst_residual,
                moved: definition.distance_moved(variables),
            };
            choices.insert(role.name(), choice);
        }
    }
    folder.write(DESIGNS, designs_table(definition, history, &chosen).as_str())?;
    if let Some(policy) = &outcome.policy {
        folder.write(AGENT, &input::versioned(policy))?;
    }
    if let Some(surrogate) = outcome.surrogate.as_ref().and_then(|record| record.last.as_ref()) {
        folder.write(SURROGATE, &input::versioned(surrogate))?;
    }

    let progress = run.progress();
    let response = study.known_response(best);
    let summary = Summary {
        out: folder.path().to_owned(),
        method,
        seed,
        evaluations: progress.evaluations,
        failures: progress.failures,
        targets: definition.bands(),
        targets_met: history.merits()[chosen[0].row].bands_met,
        evaluations_to_meet_targets: progress.evaluations_to_meet_targets,
        lowest_mean_objective: progress.lowest_mean_objective,
        objectives: objectives_of(definition, &response),
        feasible: history.merits()[chosen[0].row].is_feasible(),
        broken_constraints: broken_constraints(definition, &response),
        choices,
        conflicts: conflicts_of(definition, outcome),
        surrogate: (outcome.surrogate.as_ref())
            .and_then(|record| SurrogateSummary::new(definition, record)),
        highest_yield: (outcome.highest_yield.as_ref())
            .map(|found| highest_yield::write(folder, study, found))
            .transpose()?,
        stopped: outcome.stop.as_ref().map(Stop::to_string),
        warnings: warnings_of(study, best),
    };
    folder.write_summary(&summary)?;
    folder.write("report.html", &report::optimization(study, run, outcome, &chosen, &summary))?;
    Ok(summary)
}

fn file_of(role: Role) -> String {
    format!("{}.toml", role.name().replace(' ', "-"))
}

fn objectives_of(definition: &Definition, response: &[f64]) -> IndexMap<String, ObjectiveSummary> {
    let summaries = definition.curves().map(|(objective, rows)| {
        let score = objective.band.as_ref().map(|band| band.score(&response[rows.clone()]));
        let worst_residual = score.map(|(_, worst)| worst);
        let value = score.map_or(response[rows.start], |(value, _)| value);
        let met = worst_residual.map(|worst| worst <= 1.0);
        (objective.name.clone(), ObjectiveSummary { value, worst_residual, met })
    });
    summaries.collect()
}

fn broken_constraints(definition: &Definition, response: &[f64]) -> IndexMap<String, f64> {
    let excesses = definition
        .constraints
        .iter()
        .cloned()
        .zip(response[definition.constraint_range()].iter().copied());
    excesses.filter(|(_, excess)| *excess > 0.0).collect()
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

fn conflicts_of(definition: &Definition, outcome: &Outcome) -> IndexMap<String, Vec<String>> {
    let name = |&objective: &usize| definition.objectives[objective].name.clone();
    let conflicts = outcome.findings.iter().flat_map(|findings| &findings.conflicts);
    conflicts
        .map(|conflict| (name(&conflict.objective), conflict.against.iter().map(name).collect()))
        .collect()
}

fn designs_table(definition: &Definition, history: &History, chosen: &[Chosen]) -> Csv {
    let figures =
        ["targets_met", "k", "mean_objective", "worst_residual", "moved", "violation", "role"];
    let mut table = Csv::with_header(designs::columns(definition).chain(figures));
    for Chosen { row, k, roles } in chosen {
        let (merit, design) = (history.merits()[*row], &history.design(*row));
        table.numbers(design).numbers(history.objectives(*row));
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
        let broken = self
            .broken_constraints
            .iter()
            .map(|(rule, excess)| format!("broken: {rule}, by {}", shown(*excess)));
        let missed = self.objectives.iter().filter(|(_, objective)| objective.met == Some(false));
        broken.chain(missed.map(|(name, _)| match self.conflicts.get(name).map(Vec::as_slice) {
            Some([]) => format!("not met: {name}, which is out of reach within the bounds"),
            Some(others) => format!("not met: {name}, which conflicts with {}", others.join(", ")),
            None => format!("not met: {name}"),
        }))
    }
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
        self.misses().try_for_each(|miss| writeln!(f, "  {miss}"))?;
        for (name, objective) in
            self.objectives.iter().filter(|(_, objective)| objective.met.is_none())
        {
            writeln!(f, "  {name} of the best design: {}", objective.value)?;
        }
        writeln!(
            f,
            "\n{:<20}{:>6}{:>4}{:>16}{:>16}{:>9}",
            "design", "bands", "k", "mean objective", "worst residual", "moved"
        )?;
        for choice in self.choices.values() {
            let [mean, worst, moved] =
                [choice.mean_objective, choice.worst_residual, choice.moved].map(shown);
            writeln!(
                f,
                "{:<20}{:>6}{:>4}{mean:>16}{worst:>16}{moved:>9}",
                choice.file, choice.targets_met, choice.k
            )?;
        }
        self.highest_yield.iter().try_for_each(|yields| write!(f, "\n{yields}"))?;
        write!(f, "\nReport: {}", self.out.join("report.html").display())
    }
}
