//! What is wanted of one quality.
//!
//! A quality's *level* is what its model gives: a number in deviations from its mean, or the
//! logarithm of the odds of the wanted class. Its *deviation* is how far that is from its aim.

use foundation::statistics::quantile;
use input::Invalid;
use learn::Scaling;
use learn::export::Value;
use serde::{Deserialize, Serialize};

use crate::file::{Goal, ObjectiveTable};
use crate::labels::{Respelling, matched};

/// A priority is a bound on a KL divergence. The agent is trained over this range.
pub(crate) const PRIORITIES: [f64; 2] = [0.01, 1.0];
const USUAL_PRIORITY: f64 = 0.1;
/// Odds of e⁴ to 1, or 98%, are sure enough, and two steps of that count as one deviation.
const SURE: f64 = 4.0;

/// What is wanted.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Aim {
    /// This value.
    Target(f64),
    /// As little as can be.
    Minimize,
    /// As much as can be.
    Maximize,
    /// One class among others.
    Class {
        /// The place of the wanted class among `levels`.
        wanted: usize,
        /// Every class.
        levels: Vec<String>,
    },
}

/// One quality, with its aim.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Objective {
    /// Its column.
    pub name: String,
    /// What is wanted.
    pub aim: Aim,
    /// How much it counts beside the others, between 0.01 and 1.
    pub priority: f64,
    /// Nine in ten held-out measurements lay this near their prediction. Zero for a class.
    pub interval: f64,
    /// Its mean and its standard deviation in the history.
    pub spread: [f64; 2],
    /// Its least and greatest value in the history.
    range: [f64; 2],
    /// A row is flagged beyond this deviation. Training supplies it where the file does not.
    pub(crate) allowed: Option<f64>,
}

/// Refuses a priority that the agent was not trained for.
pub(crate) fn check_priority(priority: f64) -> Result<f64, String> {
    let [least, most] = PRIORITIES;
    Some(priority)
        .filter(|priority| (least..=most).contains(priority))
        .ok_or(format!("make the priority between {least} and {most}"))
}

impl Objective {
    /// From its table in the file and its values in the history; for a class, those are places in `levels`.
    pub(crate) fn new(
        name: &str,
        table: &ObjectiveTable,
        values: &[f64],
        levels: Vec<String>,
    ) -> Result<Self, Invalid> {
        let key = format!("objectives.{name}");
        let refusal = |advice: String| Invalid::new(&key, advice);
        let scaling = Scaling::standard(values, 1);
        let range = [0.0, 1.0].map(|end| quantile(values.iter().copied(), end));
        let aim = match (table.target, table.goal, &table.class) {
            (Some(target), None, None) => Aim::Target(target),
            (None, Some(Goal::Minimize), None) => Aim::Minimize,
            (None, Some(Goal::Maximize), None) => Aim::Maximize,
            (None, None, Some(class)) => {
                let wanted = class.text();
                let place = matched(&[Some(wanted.clone())], &levels, Respelling::OfEither)[0];
                let unknown = || {
                    refusal(format!(
                        "no row has the class `{wanted}`; {}",
                        input::did_you_mean(&wanted, &levels)
                    ))
                };
                Aim::Class { wanted: place.ok_or_else(unknown)?, levels }
            }
            _ => return Err(refusal("give one of `target`, `goal` and `class`".into())),
        };
        let priority = check_priority(table.priority.unwrap_or(USUAL_PRIORITY)).map_err(refusal)?;
        let spread = [scaling.undo(0, 0.0), scaling.unit(0)];
        let mut objective = Self {
            name: name.to_owned(),
            aim,
            priority,
            interval: 0.0,
            spread,
            range,
            allowed: None,
        };
        objective.allowed = match (&objective.aim, table.tolerance, table.limit) {
            (Aim::Target(_), tolerance @ (None | Some(0.0..)), None) => {
                tolerance.map(|tolerance| tolerance / objective.standard_deviation())
            }
            (Aim::Class { .. }, tolerance @ (None | Some(0.0..1.0)), None) => {
                // The tolerance is the probability of another class that is accepted.
                let risk = tolerance.unwrap_or(0.2).max(1e-9);
                Some(objective.deviation(((1.0 - risk) / risk).ln()).abs())
            }
            (Aim::Minimize | Aim::Maximize, None, limit) => {
                // Without a limit, the best tenth of the history needs no advice.
                let share = if objective.aim == Aim::Minimize { 0.1 } else { 0.9 };
                let limit = limit.unwrap_or_else(|| quantile(values.iter().copied(), share));
                Some(objective.deviation(objective.level(limit)).abs())
            }
            _ => {
                let advice = "a target takes a `tolerance` in its unit, a class one below 1, and a goal a `limit`";
                return Err(refusal(advice.into()));
            }
        };
        Ok(objective)
    }

    /// Whether it wants a class, and not a number.
    pub fn is_class(&self) -> bool {
        matches!(self.aim, Aim::Class { .. })
    }

    pub(crate) fn mean(&self) -> f64 {
        self.spread[0]
    }

    pub(crate) fn standard_deviation(&self) -> f64 {
        self.spread[1]
    }

    /// How many outputs its model has.
    pub(crate) fn width(&self) -> usize {
        if let Aim::Class { levels, .. } = &self.aim { levels.len() } else { 1 }
    }

    /// From a number in its own unit to its level.
    pub(crate) fn level(&self, value: f64) -> f64 {
        (value - self.mean()) / self.standard_deviation()
    }

    /// From a level to the value in its own unit, or to the wanted class's probability.
    pub fn value(&self, level: f64) -> f64 {
        match self.aim {
            Aim::Class { .. } => (1.0 + (-level).exp()).recip(),
            _ => self.mean() + level * self.standard_deviation(),
        }
    }

    /// The level that is aimed at, and the least and the greatest deviation. Nothing is gained beyond
    /// the best that was ever measured, where a model knows nothing.
    fn aimed_at(&self) -> [f64; 3] {
        match self.aim {
            Aim::Target(target) => [self.level(target), f64::MIN, f64::MAX],
            Aim::Minimize => [self.level(self.range[0]), 0.0, f64::MAX],
            Aim::Maximize => [self.level(self.range[1]), f64::MIN, 0.0],
            Aim::Class { .. } => [SURE, f64::MIN, 0.0],
        }
    }

    /// How far a level is above its aim, or below it if negative.
    pub fn deviation(&self, level: f64) -> f64 {
        let [aim, least, most] = self.aimed_at();
        self.steepness() * (level - aim).clamp(least, most)
    }

    /// [`Self::deviation`] as a graph for export.
    pub(crate) fn write_deviation<'g>(&self, level: Value<'g>) -> Value<'g> {
        let [aim, least, most] = self.aimed_at();
        (level - aim).max(least).min(most) * self.steepness()
    }

    /// How fast the deviation grows with the level, wherever it is not zero.
    pub(crate) fn steepness(&self) -> f64 {
        if self.is_class() { 0.5 } else { 1.0 }
    }

    /// Whether a level needs no advice.
    pub fn is_met(&self, level: f64) -> bool {
        self.deviation(level).abs() <= self.allowed.unwrap_or(0.0)
    }

    /// The paper's closeness: one less the deviation as a share of the range, or the class's
    /// probability. A target outside the range widens that, so that closeness is not flat.
    pub(crate) fn closeness(&self, level: f64) -> f64 {
        let [least, most] = self.range;
        let span = match self.aim {
            Aim::Class { .. } => return self.value(level),
            Aim::Target(target) => most.max(target) - least.min(target),
            _ => most - least,
        };
        (1.0 - self.deviation(level).abs() * self.standard_deviation() / span).max(0.0)
    }
}
