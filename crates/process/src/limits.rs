//! Where advice may put the continuous settings: bounds, a largest change, and linear constraints.

use input::Invalid;
use serde::{Deserialize, Serialize};

use crate::file::{ConstraintTable, LimitTable};
use crate::region::{FeasibleRegion, LimitedSum, dot};
use crate::{Input, Inputs, ProcessFile};

/// Without `max_distance`, advice moves by this Gower distance at most, or by two whole ranges if that is more.
const USUAL_DISTANCE: f64 = 0.188;

/// The limits that hold for every row, in the settings' own units.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Limits {
    /// Each setting's least and greatest value, and its largest change.
    bounds: Vec<[f64; 3]>,
    constraints: Vec<Constraint>,
    /// The largest Gower distance, times the number of settings.
    #[serde(rename = "reach")]
    distance_budget: f64,
}

/// A limit on a weighted sum of inputs.
#[derive(Clone, Debug, Deserialize, Serialize)]
struct Constraint {
    /// Each input's weight in the sum.
    factors: Vec<f64>,
    /// The sum's least and greatest value. Without them it stays as it is.
    sum: Option<[f64; 2]>,
}

impl Limits {
    pub fn new(file: &ProcessFile, inputs: &Inputs, rows: &[f64]) -> Result<Self, Invalid> {
        let mut bounds: Vec<_> = inputs.all[..inputs.continuous]
            .iter()
            .map(|input| [input.range[0], input.range[1], input.span()])
            .collect();
        for (name, LimitTable { min, max, max_change }) in &file.limits {
            let key = format!("limits.{name}");
            let setting = find_number(&inputs.all[..inputs.continuous], &key, name)?;
            let [lowest, highest, span] = bounds[setting];
            // Limits only narrow the history's range, since nothing is known beyond it.
            let least = min.unwrap_or(lowest).max(lowest);
            let most = max.unwrap_or(highest).min(highest);
            let max_change = max_change.unwrap_or(span);
            let advice = format!(
                "leave some of the history's range, {lowest} to {highest}, and make `max_change` zero or more"
            );
            Invalid::unless(least <= most && max_change >= 0.0, key, &advice)?;
            bounds[setting] = [least, most, max_change];
        }
        let constraint = |table| Constraint::new(table, inputs, rows);
        let count = inputs.settings as f64;
        let distance_budget = file
            .max_distance
            .map_or((USUAL_DISTANCE * count).max(2.0), |distance| distance * count);
        Ok(Self {
            bounds,
            distance_budget,
            constraints: file.constraints.iter().map(constraint).collect::<Result<_, _>>()?,
        })
    }

    pub fn is_whole(&self, inputs: &Inputs) -> bool {
        self.bounds.len() == inputs.continuous
            && self.constraints.iter().all(|own| own.factors.len() == inputs.all.len())
    }

    /// Rounding may leave a setting a hair beyond the bound that it is on.
    pub fn round_onto_bounds(&self, row: &mut [f64]) {
        for (value, &[least, most, _]) in
            row.iter_mut().zip(&self.bounds).filter(|(value, _)| !value.is_nan())
        {
            *value = value.max(least).min(most);
        }
    }

    /// The limits for one row. A setting that is missing stays so, and a sum with a missing term stays as it is.
    pub fn region(&self, inputs: &Inputs, row: &[f64]) -> FeasibleRegion {
        let bounds = self.bounds.iter().zip(&inputs.all).zip(row).map(
            |((&[least, most, step], input), value)| match value.is_nan() {
                true => [0.0; 2],
                false => [(least - value).max(-step), (most - value).min(step)]
                    .map(|change| change / input.span()),
            },
        );
        let sum = |constraint: &Constraint| {
            let factors = constraint.factors.iter().zip(&inputs.all[..inputs.continuous]);
            let factors: Vec<_> = factors.map(|(factor, input)| factor * input.span()).collect();
            let (size, now) = (dot(&factors, &factors).sqrt(), constraint.sum_of(row));
            let range = constraint
                .sum
                .filter(|_| !now.is_nan())
                .map_or([0.0; 2], |sum| sum.map(|end| (end - now) / size));
            LimitedSum::new(factors.iter().map(|factor| factor / size), range)
        };
        FeasibleRegion {
            distance_budget: self.distance_budget,
            bounds: bounds.collect(),
            sums: self.constraints.iter().map(sum).collect(),
        }
    }
}

/// The place among `inputs` of the number that the file's `key` names.
fn find_number(inputs: &[Input], key: &str, name: &str) -> Result<usize, Invalid> {
    let names = inputs.iter().map(|input| input.name.as_str());
    let place = table::find_name("number that changes", name, names).map_err(|advice| {
        Invalid::new(key, format!("{advice}. Leave out a column that never changes"))
    })?;
    Invalid::unless(inputs[place].levels.is_empty(), key, &format!("`{name}` is a category"))?;
    Ok(place)
}

impl Constraint {
    /// Refuses a sum that advice cannot move, or that none of the history's `rows` comes near.
    fn new(table: &ConstraintTable, inputs: &Inputs, rows: &[f64]) -> Result<Self, Invalid> {
        const KEY: &str = "constraints";
        let mut factors = vec![0.0; inputs.all.len()];
        for (name, factor) in table.sum.factors() {
            factors[find_number(&inputs.all, KEY, name)?] += factor;
        }
        let moves = factors[..inputs.continuous].iter().any(|&factor| factor != 0.0);
        Invalid::unless(moves, KEY, "put a controllable number in each sum")?;
        let (least, most) = match (table.equals, table.min, table.max) {
            (None, None, None) => return Ok(Self { factors, sum: None }),
            (Some(value), None, None) => (value, value),
            (None, min, max) => (min.unwrap_or(f64::MIN), max.unwrap_or(f64::MAX)),
            _ => return Err(Invalid::new(KEY, "give `equals`, or else `min` and `max`")),
        };
        let constraint = Self { factors, sum: Some([least, most]) };
        let sums = rows.chunks(inputs.all.len()).map(|row| constraint.sum_of(row));
        let lowest = sums.clone().fold(f64::NAN, f64::min);
        let highest = sums.fold(f64::NAN, f64::max);
        let slack = 0.01 * highest.abs().max(lowest.abs());
        let is_reachable = least <= most && least <= highest + slack && most >= lowest - slack;
        let advice =
            format!("the history's sums run from {lowest} to {highest}; ask for one among them");
        Invalid::unless(is_reachable, KEY, &advice)?;
        Ok(constraint)
    }

    fn sum_of(&self, row: &[f64]) -> f64 {
        self.factors
            .iter()
            .zip(row)
            .filter(|(factor, _)| **factor != 0.0)
            .map(|(factor, value)| factor * value)
            .sum()
    }
}
