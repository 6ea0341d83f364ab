//! Where advice may put the continuous settings: bounds, a largest change, and linear constraints.

use input::Invalid;
use serde::{Deserialize, Serialize};

use crate::file::{LimitTable, Terms};
use crate::{Inputs, ProcessFile};

/// How nearly a constraint holds, as a share of its terms' ranges.
const HOLDS: f64 = 1e-9;
/// Without `max_distance`, advice moves by this Gower distance at most, or by two whole ranges if that is more.
const USUAL_DISTANCE: f64 = 0.188;
const MOST_SWEEPS: usize = 200;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Limits {
    /// Each setting's least and greatest value, and its largest change.
    bounds: Vec<[f64; 3]>,
    constraints: Vec<Constraint>,
    /// The largest Gower distance, times the number of settings.
    reach: f64,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
struct Constraint {
    /// One for each input.
    factors: Vec<f64>,
    /// The sum's least and greatest value. Without them it stays as it is.
    sum: Option<[f64; 2]>,
}

/// The limits for one row, on the *change* of each setting as a share of its range.
pub(crate) struct Room {
    /// The least and the greatest change. They cross if the largest change cannot reach the bounds.
    pub bounds: Vec<[f64; 2]>,
    /// Unit vectors of factors, each with the least and the greatest value of its sum.
    pub sums: Vec<(Vec<f64>, [f64; 2])>,
    /// The most that the sizes of all changes may add up to, with another level as 1.
    pub reach: f64,
}

pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Limits {
    pub fn new(file: &ProcessFile, inputs: &Inputs, rows: &[f64]) -> Result<Self, Invalid> {
        let find = |key: &str, name: &str, count: usize| {
            let names = inputs.all[..count].iter().map(|input| input.name.as_str());
            let place = table::find_name("number that changes", name, names).map_err(|advice| {
                Invalid::new(key, format!("{advice}. Leave out a column that never changes"))
            })?;
            Invalid::unless(
                inputs.all[place].levels.is_empty(),
                key,
                &format!("`{name}` is a category"),
            )
            .map(|()| place)
        };
        let mut bounds: Vec<_> = inputs.all[..inputs.continuous]
            .iter()
            .map(|input| [input.range[0], input.range[1], input.span()])
            .collect();
        for (name, LimitTable { min, max, max_change }) in &file.limits {
            let key = format!("limits.{name}");
            let own = &mut bounds[find(&key, name, inputs.continuous)?];
            // Limits only narrow the history's range, since nothing is known beyond it.
            let advice = format!(
                "leave some of the history's range, {} to {}, and make `max_change` zero or more",
                own[0], own[1]
            );
            *own = [
                min.unwrap_or(own[0]).max(own[0]),
                max.unwrap_or(own[1]).min(own[1]),
                max_change.unwrap_or(own[2]),
            ];
            Invalid::unless(own[0] <= own[1] && own[2] >= 0.0, key, &advice)?;
        }
        let constraint = |table: &crate::file::ConstraintTable| {
            let terms: Vec<_> = match &table.sum {
                Terms::Names(names) => names.iter().map(|name| (name, 1.0)).collect(),
                Terms::Factors(factors) => {
                    factors.iter().map(|(name, &factor)| (name, factor)).collect()
                }
            };
            let mut factors = vec![0.0; inputs.all.len()];
            for (name, factor) in terms {
                factors[find("constraints", name, inputs.all.len())?] += factor;
            }
            let moves = factors[..inputs.continuous].iter().any(|&factor| factor != 0.0);
            Invalid::unless(moves, "constraints", "put a controllable number in each sum")?;
            let sum = match (table.equals, table.min, table.max) {
                (None, None, None) => return Ok(Constraint { factors, sum: None }),
                (Some(value), None, None) => [value; 2],
                (None, min, max) => [min.unwrap_or(f64::MIN), max.unwrap_or(f64::MAX)],
                _ => {
                    return Err(Invalid::new(
                        "constraints",
                        "give `equals`, or else `min` and `max`",
                    ));
                }
            };
            let constraint = Constraint { factors, sum: Some(sum) };
            let sums = rows.chunks(inputs.all.len()).map(|row| constraint.sum_of(row));
            let [least, most] = [f64::min, f64::max].map(|pick| sums.clone().fold(f64::NAN, pick));
            let slack = 0.01 * most.abs().max(least.abs());
            let advice =
                format!("the history's sums run from {least} to {most}; ask for one among them");
            Invalid::unless(
                sum[0] <= sum[1] && sum[0] <= most + slack && sum[1] >= least - slack,
                "constraints",
                &advice,
            )
            .map(|()| constraint)
        };
        let count = inputs.settings as f64;
        let reach = file
            .max_distance
            .map_or((USUAL_DISTANCE * count).max(2.0), |distance| distance * count);
        Ok(Self {
            bounds,
            reach,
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

    /// A setting that is missing stays so, and a sum with a missing term stays as it is.
    pub fn room(&self, inputs: &Inputs, row: &[f64]) -> Room {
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
            (factors.iter().map(|factor| factor / size).collect(), range)
        };
        Room {
            reach: self.reach,
            bounds: bounds.collect(),
            sums: self.constraints.iter().map(sum).collect(),
        }
    }
}

impl Constraint {
    fn sum_of(&self, row: &[f64]) -> f64 {
        self.factors
            .iter()
            .zip(row)
            .filter(|(factor, _)| **factor != 0.0)
            .map(|(factor, value)| factor * value)
            .sum()
    }
}

impl Room {
    /// Replaces `changes` by the allowed ones that minimize half the squared distance to them plus
    /// `shrink` times their sizes. They shrink further until those add up to at most `reach`.
    pub fn project(&self, changes: &mut [f64], shrink: f64, reach: f64) {
        let excess = |more: f64| {
            let mut shrunk = changes.to_vec();
            self.project_on_sums(&mut shrunk, shrink + more);
            (shrunk.iter().map(|change| change.abs()).sum::<f64>() - reach.max(1e-12))
                / changes.len() as f64
        };
        let more = if excess(0.0) > 0.0 { root(excess) } else { 0.0 };
        self.project_on_sums(changes, shrink + more);
    }

    /// Each sum has a multiplier, and those are found one at a time.
    fn project_on_sums(&self, changes: &mut [f64], shrink: f64) {
        let nearest = |wanted: f64, at: usize| {
            ((wanted.abs() - shrink).max(0.0).copysign(wanted))
                .max(self.bounds[at][0])
                .min(self.bounds[at][1])
        };
        let mut multipliers = vec![0.0; self.sums.len()];
        for _ in 0..MOST_SWEEPS {
            let mut moved = 0.0;
            for ((factors, [least, most]), multiplier) in self.sums.iter().zip(&mut multipliers) {
                changes
                    .iter_mut()
                    .zip(factors)
                    .for_each(|(change, factor)| *change += *multiplier * factor);
                let sum = |by: f64| {
                    (0..changes.len())
                        .map(|at| factors[at] * nearest(changes[at] - by * factors[at], at))
                        .sum::<f64>()
                };
                let free = sum(0.0);
                let found = if (*least..=*most).contains(&free) {
                    0.0
                } else {
                    root(|by| sum(by) - free.max(*least).min(*most))
                };
                changes
                    .iter_mut()
                    .zip(factors)
                    .for_each(|(change, factor)| *change -= found * factor);
                moved += (found - std::mem::replace(multiplier, found)).abs();
            }
            if self.sums.len() < 2 || moved < 0.01 * HOLDS {
                break;
            }
        }
        changes.iter_mut().enumerate().for_each(|(at, change)| *change = nearest(*change, at));
    }

    /// Whether changes that are within the bounds meet the constraints and the reach.
    pub fn allows(&self, changes: &[f64], reach: f64) -> bool {
        self.bounds.iter().all(|[least, most]| least <= most)
            && changes.iter().map(|change| change.abs()).sum::<f64>() <= reach + HOLDS
            && self.sums.iter().all(|(factors, [least, most])| {
                (least - HOLDS..=most + HOLDS).contains(&dot(factors, changes))
            })
    }
}

/// Where a function that falls, piece by straight piece and no faster than its argument grows, is zero.
fn root(function: impl Fn(f64) -> f64) -> f64 {
    let first = function(0.0);
    let (mut near, mut far) = ((0.0, first), (first, function(first)));
    while far.1 * first > 0.0 && far.1.abs() > 1e-14 && far.0.abs() < 1e6 {
        (near, far) = (far, (2.0 * far.0, function(2.0 * far.0)));
    }
    // The Illinois form of false position.
    for _ in 0..60 {
        if far.1.abs() <= 1e-14 || far.1 * near.1 > 0.0 {
            break;
        }
        let next = far.0 - far.1 * (far.0 - near.0) / (far.1 - near.1);
        let next = (next, function(next));
        near = if next.1 * far.1 < 0.0 { far } else { (near.0, 0.5 * near.1) };
        far = next;
    }
    far.0
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn a_projection_is_allowed_and_no_allowed_point_is_nearer() {
        let mut random = crate::stream(1, 0);
        let sums = vec![(vec![0.5; 4], [0.0; 2]), (vec![0.6, -0.8, 0.0, 0.0], [f64::MIN, 0.05])];
        let room = Room { bounds: vec![[-0.3, 0.2]; 4], sums, reach: 0.6 };
        for _ in 0..200 {
            let [wanted, mut other] =
                [(); 2].map(|()| [(); 4].map(|()| random.random_range(-1.0..1.0)));
            let mut nearest = wanted;
            room.project(&mut nearest, 0.1, 0.6);
            room.project(&mut other, 0.0, 0.6);
            let cost = |point: [f64; 4]| {
                (0..4)
                    .map(|at| 0.5 * (point[at] - wanted[at]).powi(2) + 0.1 * point[at].abs())
                    .sum::<f64>()
            };
            let between = std::array::from_fn(|at| 0.99 * nearest[at] + 0.01 * other[at]);
            assert!(room.allows(&nearest, 0.6) && cost(nearest) <= cost(between) + 1e-9);
        }
    }
}
