//! The figures of a finished search, as `summary.json` holds them.

use indexmap::IndexMap;
use search::selection::{OfferedDesign, Role, Selection};
use search::surrogate::{Agreement, Phases, Quality, Record};
use search::tolerance::{Builds, HighestYield, Yield};
use search::{Definition, Failure, Method, Problem, Progress, Stop};
use serde::Serialize;

use crate::assessment::Assessment;
use crate::side_effects::SideEffect;
use crate::study::Study;
use crate::toleranced::Toleranced;
use crate::zeroed;

/// The outcome of a search.
#[derive(Clone, Debug, Serialize)]
pub struct OptimizationSummary {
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
    /// How far it is past each that it breaks; and, in half-widths, past each must that it misses.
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
    /// The name of its file when it is saved.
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

/// The design of the highest yield beside the best and the best centered one, on builds that had no
/// part in finding them.
#[derive(Clone, Debug, Serialize)]
pub struct YieldSummary {
    /// The name of its file when it is saved.
    pub file: String,
    /// The tolerances, in words.
    pub tolerances: String,
    /// How many builds each yield is from.
    pub builds: usize,
    /// The evaluations that this took, which are among the run's.
    pub evaluations: usize,
    /// The bands that the search did not meet, which these yields leave out.
    pub waived: Vec<String>,
    /// The design of the highest yield.
    pub optimized: Yields,
    /// The best design.
    pub best: Yields,
    /// The best centered design.
    pub best_centered: Yields,
}

/// The yields of one design.
#[derive(Clone, Debug, Serialize)]
pub struct Yields {
    /// Of all bands and constraints together.
    #[serde(rename = "yield")]
    pub together: Yield,
    /// The share of builds that pass each.
    pub each: IndexMap<String, f64>,
}

/// The surrogates' quality on designs that had no part in their training, and the effort.
#[derive(Clone, Debug, Serialize)]
pub struct SurrogateSummary {
    /// The first surrogate's quality.
    #[serde(flatten)]
    pub first: QualitySummary,
    /// That of the surrogate of each later round.
    pub later_rounds: Vec<QualitySummary>,
    /// The wall time and the designs of each phase.
    pub phases: Phases,
}

/// One surrogate against held-out simulations. A quantity that does not vary has no figure.
#[derive(Clone, Debug, Serialize)]
pub struct QualitySummary {
    /// How many designs were held out.
    pub held_out: usize,
    /// R², by objective.
    pub r2: IndexMap<String, Option<f64>>,
    /// The Spearman correlation of predicted and simulated k.
    pub k_spearman: Option<f64>,
}

impl SurrogateSummary {
    /// None if no surrogate was trained to its end.
    fn new(definition: &Definition, record: &Record) -> Option<Self> {
        let names = || definition.objectives.iter().map(|objective| objective.name.clone());
        let mut rounds = record.qualities.iter().map(|Quality { objectives, k }| QualitySummary {
            held_out: k.simulated.len(),
            r2: names().zip(objectives.iter().map(Agreement::r2)).collect(),
            k_spearman: k.spearman(),
        });
        Some(Self { first: rounds.next()?, later_rounds: rounds.collect(), phases: record.phases })
    }
}

impl QualitySummary {
    /// The lowest R² of any objective.
    pub fn lowest_r2(&self) -> Option<f64> {
        self.r2.values().flatten().copied().min_by(f64::total_cmp)
    }
}

impl YieldSummary {
    pub(crate) const STEM: &str = "highest-yield";

    pub(crate) fn new(toleranced: &Toleranced, found: &HighestYield) -> Self {
        let names = toleranced.check_names();
        let yields = |builds: &Builds| Yields {
            together: builds.together(),
            each: (names.iter().enumerate())
                .map(|(check, &name)| (name.clone(), builds.of_check(check).share))
                .collect(),
        };
        Self {
            file: toleranced.study.design_file(Self::STEM),
            tolerances: toleranced.study.tolerances_in_words().to_owned(),
            builds: found.builds.count,
            evaluations: found.evaluations,
            waived: found.waived.iter().map(|&check| names[check].clone()).collect(),
            optimized: yields(&found.builds),
            best: yields(&found.best),
            best_centered: yields(&found.centered),
        }
    }
}

/// How a search ended.
pub(crate) struct SearchEnd<'a> {
    pub method: Method,
    pub seed: u64,
    pub progress: Progress,
    pub first_failure: Option<&'a Failure>,
    /// What stopped it, unless it ended by itself or with its budget.
    pub stop: Option<Stop>,
}

impl OptimizationSummary {
    /// The summary of a selection that has a design. It has no highest yield yet.
    pub(crate) fn new(
        study: &Study,
        selection: &Selection,
        end: &SearchEnd,
        surrogates: Option<&Record>,
    ) -> Self {
        let (definition, progress, best) =
            (study.definition(), &end.progress, &selection.designs[0]);
        let assessment = study.assess(std::slice::from_ref(&best.design)).remove(0);
        let constraints = constraints_of(study, &selection.active_margins, &assessment);
        let broken = constraints.iter().filter(|(_, own)| own.margin < 0.0);

        let bands = study.targets().iter().zip(&assessment.bands);
        let missed_musts = bands.filter(|(target, band)| target.is_must && !band.is_met());
        let missed_musts = missed_musts
            .map(|(target, band)| (format!("the must {}", target.name), band.worst_residual - 1.0));

        let (mut conflicts, mut blocking_constraints) = (IndexMap::new(), IndexMap::new());
        let name = |&objective: &usize| definition.objectives[objective].name.clone();
        for conflict in selection
            .conflicts
            .iter()
            .filter(|conflict| !assessment.bands[conflict.objective].is_met())
        {
            conflicts
                .insert(name(&conflict.objective), conflict.against.iter().map(name).collect());
            if !conflict.constraints.is_empty() {
                let rules =
                    conflict.constraints.iter().map(|&index| definition.constraints[index].clone());
                blocking_constraints.insert(name(&conflict.objective), rules.collect());
            }
        }
        let mut warnings = warnings_of(study, &best.design);
        warnings.extend(zeroed::warning(study, &assessment));
        Self {
            method: end.method,
            seed: end.seed,
            evaluations: progress.evaluations,
            failures: progress.failures,
            first_failure: end.first_failure.map(Failure::to_string),
            finishing_evaluations: selection.extra_evaluations,
            targets: definition.bands(),
            targets_met: best.score.merit.bands_met,
            evaluations_to_meet_targets: progress.evaluations_to_meet_targets,
            lowest_mean_objective: progress.lowest_mean_objective,
            objectives: objectives_of(definition, best, &assessment),
            feasible: best.score.merit.is_feasible(),
            broken_constraints: broken
                .map(|(rule, own)| (rule.clone(), -own.margin))
                .chain(missed_musts)
                .collect(),
            constraints,
            side_effects: study.side_effects(&best.design),
            choices: choices_of(study, &selection.designs),
            conflicts,
            blocking_constraints,
            surrogate: surrogates.and_then(|record| SurrogateSummary::new(definition, record)),
            highest_yield: None,
            stopped: end.stop.as_ref().map(Stop::to_string),
            warnings,
        }
    }
}

/// The name under which the design with a role is saved.
pub(crate) fn stem_of(role: Role) -> String {
    role.name().replace(' ', "-")
}

fn choices_of(study: &Study, offers: &[OfferedDesign]) -> IndexMap<&'static str, Choice> {
    let definition = study.definition();
    let choice = |role: Role| {
        let (id, offer) = (1..).zip(offers).find(|(_, offer)| offer.roles.contains(&role))?;
        let choice = Choice {
            id,
            file: study.design_file(&stem_of(role)),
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
    active_margins: &[f64],
    assessment: &Assessment,
) -> IndexMap<String, ConstraintSummary> {
    let excesses = &assessment.response[study.definition().constraint_range()];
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
