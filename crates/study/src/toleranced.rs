//! A study in which every value that has a tolerance can be varied.

use std::sync::Arc;

use input::{Error, Invalid};
use search::Problem;
use search::sensitivity::Rates;
use search::tolerance::Tolerances;

use crate::study::{Model, Study};
use crate::target_tables::GRADIENTS;
use crate::targets::Target;

/// A study in which every value that has a tolerance can be varied.
#[derive(Clone, Debug)]
pub struct Toleranced {
    /// Its variables are the study's own, and then the other values that have a tolerance, each
    /// with that as its bounds.
    pub study: Study,
    /// How many variables are the study's own. There may be none.
    pub own_variables: usize,
    /// The tolerances, on those variables.
    pub tolerances: Tolerances,
}

/// What one row of a response is.
pub(crate) struct RowLabel<'a> {
    /// Its objective or its constraint.
    pub name: &'a str,
    /// The swept input, if it is a sample of a curve.
    pub at: Option<f64>,
}

impl Toleranced {
    /// Makes a variable of each value that has a tolerance.
    pub fn new(given: &Study) -> Self {
        let mut study = given.clone();
        let specification = Arc::make_mut(&mut study.specification);
        for value in std::mem::take(&mut Arc::make_mut(&mut study.tolerances).other_values) {
            specification.definition.variables.push(value.variable.clone());
            specification.variables.push(
                value.variable,
                value.slot,
                (value.key, value.slots_of_key),
            );
        }
        // Designs now have more variables, so what the simulator remembers does not apply.
        if let Some(simulator) = given.simulator() {
            study.model = Model::Outside(simulator.in_place(simulator.place().clone()).into());
        }
        let own_variables = given.definition().variables.len();
        Self { tolerances: given.tolerances.sources.clone(), study, own_variables }
    }

    /// Refuses a study that has no tolerance, or nothing that a build could miss.
    pub fn check(&self) -> Result<(), Error> {
        self.study.check_objectives()?;
        let definition = self.study.definition();
        let has_checks = definition.bands() + definition.constraints.len() > 0;
        let advice = "give a value a tolerance, as `\"KEY\" = 0.5` under [tolerances]";
        Invalid::unless(!self.tolerances.list.is_empty(), "tolerances", advice)
            .and(Invalid::unless(
                has_checks,
                "targets",
                "add a band or a constraint for builds to pass",
            ))
            .map_err(|invalid| self.study.source().error(invalid))
    }

    /// The names of what a build must pass: the bands, and then the constraints.
    pub(crate) fn check_names(&self) -> Vec<&String> {
        let definition = self.study.definition();
        let bands = definition.objectives.iter().filter(|objective| objective.band.is_some());
        bands.map(|objective| &objective.name).chain(&definition.constraints).collect()
    }

    /// A label for each row of a response, up to its last constraint.
    pub(crate) fn row_labels(&self) -> Vec<RowLabel<'_>> {
        let (definition, mut labels) = (self.study.definition(), Vec::new());
        let is_swept =
            |it: &&Target| it.group != GRADIENTS && it.figure.is_none() && it.of_car.is_none();
        for (index, objective) in definition.objectives.iter().enumerate() {
            let name = objective.name.as_str();
            match self.study.targets().get(index).filter(is_swept) {
                Some(target) => {
                    labels.extend(target.inputs.iter().map(|&at| RowLabel { name, at: Some(at) }))
                }
                None => labels.push(RowLabel { name, at: None }),
            }
        }
        labels.extend(definition.constraints.iter().map(|name| RowLabel { name, at: None }));
        labels
    }
}

/// The warning that some of the designs that measure rates failed, if any did.
pub(crate) fn failed_probes(rates: &Rates) -> Option<String> {
    let (first, count) = (rates.failures.first()?, rates.failures.len());
    Some(format!(
        "{count} of the {} designs that measure the rates failed, which leaves their rates \
         one-sided or unknown; the first: {first}",
        rates.evaluations
    ))
}
