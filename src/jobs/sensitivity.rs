//! `jounce sensitivity`: which value moves which characteristic.

use std::fmt;
use std::path::PathBuf;

use indexmap::IndexMap;
use search::sensitivity::{Probe, Rates};
use search::{Observer, Problem};
use serde::Serialize;
use study::Toleranced;
use table::Csv;

pub use super::at_design::AtDesign as Options;
use super::at_design::{counting, failed_probes, measure_rates, rows_of};
use super::{Common, shown};
use crate::{Error, report};

const RANKED: &str = "sensitivity.csv";
const RATES: &str = "rates.csv";
/// How many values the summary names for each target.
const NAMED: usize = 3;

/// Why this job and `tolerance` may name different values for one band.
pub(crate) const HOW_RANKING_DIFFERS: &str = "\
Each variable counts over its whole design range, wherever in the sweep it acts most, so this shows
what to move in a redesign. A tolerance study may blame other values: it counts each over its
tolerance, at the one place in the sweep where the band is most at risk.";

/// The outcome of a sensitivity study.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// The folder that was written.
    pub out: PathBuf,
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

/// Writes every effect in order of size, every rate, the summary and the report.
pub fn run(options: &Options, common: &Common, observer: Observer) -> Result<Summary, Error> {
    let toleranced = options.read()?;
    let (study, definition) = (&toleranced.study, toleranced.study.definition());
    if definition.variables.is_empty() {
        toleranced.check()?;
    }
    let folder = options.start("sensitivity", study, common, &[RANKED, RATES])?;
    let design = study.given_design();
    let probe = |(index, variable): (usize, &search::Variable)| {
        // An outside simulator may round its outputs, so its steps are longer.
        let share = match (index < toleranced.own_variables, study.simulator().is_some()) {
            (true, false) => 1e-3,
            (true, true) | (false, false) => 0.02,
            (false, true) => 0.5,
        };
        Probe::along(definition, &design, index, share * (variable.upper - variable.lower))
    };
    let probes: Vec<_> = definition.variables.iter().enumerate().map(probe).collect();
    let watch = &mut counting(observer, 0, 1 + 2 * probes.len());
    let (rates, failures) = measure_rates(study, &design, &probes, watch)?;

    let effects = effects_of(&toleranced, &design, &rates);
    let mut ranked: Vec<_> = effects.iter().flatten().collect();
    ranked.sort_by(|a, b| b.size().partial_cmp(&a.size()).expect("no size is NaN"));
    let mut ranking = IndexMap::new();
    let mut targets: IndexMap<_, _> = definition
        .objectives
        .iter()
        .map(|objective| (objective.name.clone(), Vec::new()))
        .collect();
    for &effect in &ranked {
        ranking.entry(&effect.value).or_insert_with(|| effect.clone());
        let named = &mut targets[&effect.target];
        named.extend((named.len() < NAMED).then(|| effect.clone()));
    }
    for (objective, named) in targets.values_mut().enumerate() {
        let sizes =
            effects.iter().filter_map(|it| Some((it[objective].over_tolerance?, &it[objective])));
        let largest =
            sizes.max_by(|a, b| a.0.abs().max(0.0).total_cmp(&b.0.abs().max(0.0))).map(|it| it.1);
        named.extend(
            largest.filter(|it| named.iter().all(|other| other.value != it.value)).cloned(),
        );
    }
    let unknown = definition.variables.iter().zip(&rates.by_probe).filter(|(_, it)| it[0].is_nan());
    let summary = Summary {
        out: folder.path().to_owned(),
        design: options.name(study),
        evaluations: rates.evaluations,
        failures: failures.len(),
        tolerances: (!toleranced.tolerances.list.is_empty())
            .then(|| study.tolerances_in_words().to_owned()),
        ranking: ranking.into_values().collect(),
        targets,
        warnings: failed_probes(&rates, &failures)
            .into_iter()
            .chain(unknown.map(|(variable, _)| {
                format!("{} has no rates: a step along it fails", variable.name)
            }))
            .collect(),
    };
    folder.write(RANKED, ranked_table(&ranked).as_str())?;
    folder.write(RATES, rates_table(&toleranced, &rates).as_str())?;
    folder.write_summary(&summary)?;
    folder.write("report.html", &report::sensitivity(study, &effects, &summary))?;
    Ok(summary)
}

/// By value, and then by objective.
fn effects_of(toleranced: &Toleranced, design: &[f64], rates: &Rates) -> Vec<Vec<Effect>> {
    let (definition, rows) = (toleranced.study.definition(), rows_of(&toleranced.study));
    let of_variable = |(index, variable): (usize, &search::Variable)| {
        let range = (index < toleranced.own_variables).then_some(variable.upper - variable.lower);
        let tolerance = toleranced.tolerances.list.iter().find(|it| it.variables.contains(&index));
        let effect = |objective| {
            let (row, per_unit) = rates.largest(definition, objective, index);
            Effect {
                value: variable.name.clone(),
                target: rows[row].0.to_owned(),
                at: rows[row].1,
                rate: rates.by_probe[index][row],
                over_range: range.map(|range| per_unit * range),
                over_tolerance: tolerance.map(|it| per_unit * it.around(design[index]).abs()),
            }
        };
        (0..definition.objectives.len()).map(effect).collect()
    };
    definition.variables.iter().enumerate().map(of_variable).collect()
}

fn ranked_table(ranked: &[&Effect]) -> Csv {
    let mut table =
        Csv::with_header(["value", "target", "at", "rate", "over_range", "over_tolerance"]);
    for effect in ranked {
        let numbers = [effect.at, Some(effect.rate), effect.over_range, effect.over_tolerance];
        table.text(&effect.value).text(&effect.target);
        table.numbers(&numbers.map(|number| number.unwrap_or(f64::NAN))).end_row();
    }
    table
}

fn rates_table(toleranced: &Toleranced, rates: &Rates) -> Csv {
    let values = toleranced.study.definition().variables.iter().map(|it| it.name.as_str());
    let mut table = Csv::with_header(["target", "at", "nominal"].into_iter().chain(values));
    for (row, (name, at)) in rows_of(&toleranced.study).into_iter().enumerate() {
        table.text(name).numbers(&[at.unwrap_or(f64::NAN), rates.response[row]]);
        table.numbers(&Vec::from_iter(rates.by_probe.iter().map(|rates| rates[row]))).end_row();
    }
    table
}

impl super::Summary for Summary {
    fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = |name: fn(&Effect) -> &String| {
            self.targets.values().flatten().map(|effect| name(effect).len() + 2).fold(8, usize::max)
        };
        let (first, second) = (width(|effect| &effect.target), width(|effect| &effect.value));
        writeln!(f, "Design: {}", self.design)?;
        writeln!(f, "What moves each target most; the last two columns are in band half-widths\n")?;
        writeln!(
            f,
            "{:<first$}{:<second$}{:>12}{:>12}{:>16}",
            "target", "value", "rate", "over range", "over tolerance"
        )?;
        for (target, effects) in &self.targets {
            for (place, effect) in effects.iter().enumerate() {
                let [range, tolerance] = [effect.over_range, effect.over_tolerance]
                    .map(|size| size.map_or(String::new(), shown));
                let (target, value) =
                    (if place == 0 { target.as_str() } else { "" }, &effect.value);
                let rate = report::significant(effect.rate).replace('−', "-");
                writeln!(
                    f,
                    "{target:<first$}{value:<second$}{rate:>12}{range:>12}{tolerance:>16}"
                )?;
            }
        }
        if self.failures > 0 {
            writeln!(f, "\n{} of {} designs failed", self.failures, self.evaluations)?;
        }
        self.tolerances.iter().try_for_each(|words| writeln!(f, "\nTolerances: {words}"))?;
        writeln!(f, "\n{HOW_RANKING_DIFFERS}")?;
        write!(f, "\nReport: {}", self.out.join("report.html").display())
    }
}
