//! Which value moves which characteristic, at one design.

use foundation::frame::{Frame, Tables};
use indexmap::IndexMap;
use search::sensitivity::{Probe, Rates};
use search::{Observer, Problem, Variable};
use serde::Serialize;

use crate::error::Error;
use crate::study::Study;
use crate::toleranced::{Toleranced, failed_probes};

/// How many values the summary names for each target.
const NAMED: usize = 3;

/// The rates of a study's curves at one design.
#[derive(Clone, Debug)]
pub struct Sensitivity {
    /// The study, with a variable for each value that was moved.
    pub toleranced: Toleranced,
    /// The figures.
    pub summary: SensitivitySummary,
    /// Every effect, by value and then by objective.
    pub effects: Vec<Vec<Effect>>,
    /// The rate of every sample by every value.
    pub rates: Rates,
}

/// The outcome of a sensitivity study.
#[derive(Clone, Debug, Serialize)]
pub struct SensitivitySummary {
    /// The design that was studied, in words.
    pub design: String,
    /// Every design given to the simulator.
    pub evaluations: usize,
    /// The designs among them that failed.
    pub failures: usize,
    /// The tolerances, in words, if there are any.
    pub tolerances: Option<String>,
    /// Each value's largest effect on any target, largest first.
    pub ranking: Vec<Effect>,
    /// The largest effects on each target, and that of its largest tolerance.
    pub targets: IndexMap<String, Vec<Effect>>,
    /// Why designs failed, and the values that have no rate.
    pub warnings: Vec<String>,
}

/// What one value does to one target, at the sample where that is most against the band's width.
#[derive(Clone, Debug, Serialize)]
pub struct Effect {
    /// A variable, or another value that has a tolerance.
    pub value: String,
    /// The objective.
    pub target: String,
    /// The swept input at that sample.
    pub at: Option<f64>,
    /// The output's change, in its own unit, for each unit of the value.
    pub rate: f64,
    /// That change over a variable's whole range, in half-widths of the band. For an objective with
    /// no band it is a share of the objective.
    pub over_range: Option<f64>,
    /// Likewise, from the design to the plus end of the value's tolerance.
    pub over_tolerance: Option<f64>,
}

impl Effect {
    /// What effects are ranked by. A variable's comes before any other value's.
    fn size(&self) -> (bool, f64) {
        let size = self.over_range.or(self.over_tolerance).map_or(0.0, |size| size.abs().max(0.0));
        (self.over_range.is_some(), size)
    }
}

impl Study {
    /// Measures how each variable, and each value that has a tolerance, moves each target.
    pub fn sensitivity(&self, observer: Observer) -> Result<Sensitivity, Error> {
        let toleranced = Toleranced::new(self);
        toleranced.check_sensitivity()?;
        let (study, design) = (&toleranced.study, toleranced.study.given_design());
        study.open_simulator()?;
        let rates = Rates::measure(study, &design, &probes(&toleranced, &design), observer)?;

        let effects = effects_of(&toleranced, &design, &rates);
        let mut ranking = IndexMap::new();
        for effect in ranked(&effects) {
            ranking.entry(&effect.value).or_insert_with(|| effect.clone());
        }
        let variables = study.definition().variables.iter().zip(&rates.by_probe);
        let without_rates = variables.filter(|(_, rates)| rates[0].is_nan());
        let without_rates = without_rates
            .map(|(variable, _)| format!("{} has no rates: a step along it fails", variable.name));
        let objectives = study.definition().objectives.iter().enumerate();
        let summary = SensitivitySummary {
            design: study.given_design_in_words(),
            evaluations: rates.evaluations,
            failures: rates.failures.len(),
            tolerances: (!toleranced.tolerances.list.is_empty())
                .then(|| study.tolerances_in_words().to_owned()),
            ranking: ranking.into_values().collect(),
            targets: objectives
                .map(|(index, own)| (own.name.clone(), largest_on(index, &effects)))
                .collect(),
            warnings: failed_probes(&rates).into_iter().chain(without_rates).collect(),
        };
        Ok(Sensitivity { toleranced, summary, effects, rates })
    }
}

impl Toleranced {
    /// Refuses a study that has neither a variable nor a tolerance to move.
    pub fn check_sensitivity(&self) -> Result<(), input::Error> {
        self.study.check_objectives()?;
        if self.study.definition().variables.is_empty() { self.check() } else { Ok(()) }
    }
}

/// A step to each side along each variable.
fn probes(toleranced: &Toleranced, design: &[f64]) -> Vec<Probe> {
    let (definition, is_outside) =
        (toleranced.study.definition(), toleranced.study.simulator().is_some());
    let probe = |(index, variable): (usize, &Variable)| {
        // An outside simulator may round its outputs, so its steps are a larger share of the range.
        // So are those of a value whose whole range is only its tolerance.
        let share = match (index < toleranced.own_variables, is_outside) {
            (true, false) => 1e-3,
            (true, true) | (false, false) => 0.02,
            (false, true) => 0.5,
        };
        Probe::along(definition, design, index, share * (variable.upper - variable.lower))
    };
    definition.variables.iter().enumerate().map(probe).collect()
}

/// All effects, the largest first.
fn ranked<'a>(
    effects: impl IntoIterator<Item = impl IntoIterator<Item = &'a Effect>>,
) -> Vec<&'a Effect> {
    let mut ranked: Vec<_> = effects.into_iter().flatten().collect();
    ranked.sort_by(|a, b| b.size().partial_cmp(&a.size()).expect("no size is NaN"));
    ranked
}

/// The largest effects on one objective, and that of its largest tolerance if it is not among them.
fn largest_on(objective: usize, effects: &[Vec<Effect>]) -> Vec<Effect> {
    let all = || effects.iter().map(|of_value| &of_value[objective]);
    let mut named: Vec<_> = ranked([all()]).into_iter().take(NAMED).cloned().collect();
    let sizes = all().filter_map(|effect| Some((effect.over_tolerance?.abs().max(0.0), effect)));
    let largest = sizes.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, effect)| effect);
    named.extend(
        largest.filter(|effect| named.iter().all(|other| other.value != effect.value)).cloned(),
    );
    named
}

/// Every effect, by value, and then by objective.
fn effects_of(toleranced: &Toleranced, design: &[f64], rates: &Rates) -> Vec<Vec<Effect>> {
    let (definition, rows) = (toleranced.study.definition(), toleranced.row_labels());
    let of_variable = |(index, variable): (usize, &Variable)| {
        let range = (index < toleranced.own_variables).then_some(variable.upper - variable.lower);
        let tolerance = toleranced.tolerances.list.iter().find(|it| it.variables.contains(&index));
        let effect = |objective| {
            let (row, per_unit) = rates.largest(definition, objective, index);
            Effect {
                value: variable.name.clone(),
                target: rows[row].name.to_owned(),
                at: rows[row].at,
                rate: rates.by_probe[index][row],
                over_range: range.map(|range| per_unit * range),
                over_tolerance: tolerance.map(|it| per_unit * it.around(design[index]).abs()),
            }
        };
        (0..definition.objectives.len()).map(effect).collect()
    };
    definition.variables.iter().enumerate().map(of_variable).collect()
}

impl Tables for Sensitivity {
    fn tables(&self) -> Vec<(String, Frame)> {
        let ranked = ranked(&self.effects);
        let numbers = |of: fn(&Effect) -> Option<f64>| {
            ranked.iter().map(move |effect| of(effect).unwrap_or(f64::NAN))
        };
        let effects = Frame::default()
            .texts("value", ranked.iter().map(|effect| &effect.value))
            .texts("target", ranked.iter().map(|effect| &effect.target))
            .numbers("at", numbers(|effect| effect.at))
            .numbers("rate", numbers(|effect| Some(effect.rate)))
            .numbers("over_range", numbers(|effect| effect.over_range))
            .numbers("over_tolerance", numbers(|effect| effect.over_tolerance));

        let rows = self.toleranced.row_labels();
        let mut rates = Frame::default()
            .texts("target", rows.iter().map(|row| row.name))
            .numbers("at", rows.iter().map(|row| row.at.unwrap_or(f64::NAN)))
            .numbers("nominal", self.rates.response[..rows.len()].iter().copied());
        for (variable, own) in
            self.toleranced.study.definition().variables.iter().zip(&self.rates.by_probe)
        {
            rates = rates.numbers(&variable.name, own[..rows.len()].iter().copied());
        }
        vec![("sensitivity".into(), effects), ("rates".into(), rates)]
    }
}
