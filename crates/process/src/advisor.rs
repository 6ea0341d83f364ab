//! A trained process: what is stored of it, what it predicts, and the paper's reward.
//!
//! An objective's *level* is its prediction in standard deviations from its mean, or for a class the
//! log-odds of the wanted one.

use learn::Pass;
use learn::mompo::{Actions, Policy};
use serde::{Deserialize, Serialize};

use crate::limits::Limits;
use crate::objective::check_priority;
use crate::quality::{Forecast, QualityModels};
use crate::region::dot;
use crate::support::Support;
use crate::{Inputs, Objective};

/// All that a process model's folder stores.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Advisor {
    /// What it takes from a table.
    pub inputs: Inputs,
    /// The column on which several tables are joined.
    pub join_on: Option<String>,
    /// The objectives on which the settings have an effect that the history shows.
    pub objectives: Vec<Objective>,
    /// The names of the objectives that get no advice.
    pub left_out: Vec<String>,
    /// Those of `left_out` that have a model with skill, but are predicted as well without the settings.
    #[serde(default)]
    pub without_effect: Vec<String>,
    /// Objectives that a stored model advises on, though they are predicted as well without the
    /// settings. Training leaves this empty.
    pub in_doubt: Vec<String>,
    pub(crate) quality: QualityModels,
    pub(crate) limits: Limits,
    pub(crate) support: Support,
    /// The paper's K for each objective: twice the median size of its gradient.
    #[serde(rename = "steep")]
    pub(crate) gradient_scales: Vec<f64>,
    /// The agent. None if no objective is left.
    pub(crate) policy: Option<Policy>,
}

impl input::Model for Advisor {
    const FILE: &str = "process.json";
    const NOUN: &str = "process model";
    const MAKER: &str = "process train";

    fn is_whole(&self) -> bool {
        let Self { inputs, objectives, quality, .. } = self;
        inputs.is_whole()
            && quality.is_whole(inputs, objectives)
            && self.limits.is_whole(inputs)
            && self.support.is_whole(inputs, &quality.encoding)
            && self.gradient_scales.len() == objectives.len()
            && objectives.iter().all(|objective| {
                check_priority(objective.priority).is_ok() && objective.standard_deviation() > 0.0
            })
            && self.policy.as_ref().is_none_or(|policy| {
                policy.actions == self.actions() && policy.is_whole(self.state_width())
            })
    }
}

impl Advisor {
    /// Changes an objective's priority. The agent was trained for all of them. The error says
    /// what to correct.
    pub fn set_priority(&mut self, name: &str, priority: f64) -> Result<(), String> {
        let names = self.objectives.iter().map(|objective| &objective.name).chain(&self.left_out);
        let at = table::find_name("objective", name, names.map(String::as_str))?;
        let objective = self.objectives.get_mut(at).ok_or(format!(
            "`{name}` is left out, since the history shows no effect of the settings on it"
        ))?;
        check_priority(priority).map(|priority| objective.priority = priority)
    }

    /// The names of the objectives that are out of tolerance at these levels.
    pub fn unmet(&self, levels: &[f64]) -> impl Iterator<Item = &str> {
        self.objectives
            .iter()
            .zip(levels)
            .filter(|(objective, level)| !objective.is_met(**level))
            .map(|(objective, _)| objective.name.as_str())
    }

    /// Each objective's level for each row.
    pub fn levels(&self, rows: &[f64]) -> Vec<f64> {
        self.forecast(rows, false, &mut Vec::new()).levels
    }

    /// What the models say of some rows. `passes` is their workspace, which may start empty.
    pub(crate) fn forecast(
        &self,
        rows: &[f64],
        with_slopes: bool,
        passes: &mut Vec<Pass<f32>>,
    ) -> Forecast {
        self.quality.forecast(&self.inputs, &self.objectives, rows, with_slopes, passes)
    }

    /// The paper's S = 1/(1 + (|∇P|/K)²) for each level of a forecast that has slopes.
    pub(crate) fn stabilities(&self, forecast: &Forecast) -> Vec<f64> {
        let count = self.inputs.continuous;
        let stability = |(at, scale): (usize, &f64)| {
            let slopes = &forecast.slopes[at * count..][..count];
            (1.0 + dot(slopes, slopes) / (scale * scale)).recip()
        };
        self.gradient_scales
            .iter()
            .cycle()
            .take(forecast.levels.len())
            .enumerate()
            .map(stability)
            .collect()
    }

    /// The logarithm of the paper's reward Oᶜ (1 − d) S, for each objective of one row: O is the
    /// closeness to the target, c the `exponent`, d the `distance` moved and S the stability. It ranks
    /// settings as the reward does, and is as steep far from a target as near it.
    pub(crate) fn log_rewards(
        &self,
        exponent: f64,
        levels: &[f64],
        distance: f64,
        stabilities: &[f64],
    ) -> impl Iterator<Item = f64> {
        let terms = self.objectives.iter().zip(levels).zip(stabilities);
        terms.map(move |((objective, &level), stability)| {
            exponent * objective.closeness(level).max(1e-9).ln()
                + ((1.0 - distance) * stability).max(1e-9).ln()
        })
    }

    /// The agent's actions. For each category it either keeps the level or takes one.
    pub(crate) fn actions(&self) -> Actions {
        let choices = self.inputs.categories().iter().map(|input| input.levels.len() + 1);
        Actions { continuous: self.inputs.continuous, choices: choices.collect() }
    }

    /// How many numbers the agent sees: the features, each setting's move, and each objective's
    /// deviation and priority.
    pub(crate) fn state_width(&self) -> usize {
        self.quality.encoding.width() + self.inputs.settings + 2 * self.objectives.len()
    }
}
