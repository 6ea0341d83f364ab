//! From a history to an advisor, and the paper's figures of merit.

use std::ops::ControlFlow;

use rayon::prelude::*;
use serde::Serialize;

use crate::limits::dot;
use crate::selection::Selection;
use crate::support::Support;
use crate::{Advice, Advisor, History, Method, Skill, Status, agent, quantile};

/// How many of the worst rows are advised for the figures of merit.
const WORST: usize = 100;

/// An advisor, and the evidence for it.
pub struct Trained {
    /// Its models have seen every row.
    pub advisor: Advisor,
    /// For each of the history's objectives.
    pub skills: Vec<Skill>,
    /// The mean logarithm of the agent's reward as it learned.
    pub learning: Vec<f64>,
}

/// Means over the advice for some rows, by the models' own predictions.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Merits {
    /// The paper's reward.
    pub reward: f64,
    /// Gower's distance.
    pub distance: f64,
    /// The paper's stability.
    pub stability: f64,
    /// The share that passes the stationarity check.
    pub stationary_share: f64,
    /// The share of the deviation that is removed.
    pub removed_share: f64,
    /// The share that got new settings.
    pub advised_share: f64,
}

/// Chooses and scores the models, and trains the agent. `observer` is told the share that is done,
/// and may stop the work, which gives nothing.
pub fn train(
    history: &History,
    seed: u64,
    observer: &mut dyn FnMut(f64) -> ControlFlow<()>,
) -> Option<Trained> {
    let selection = Selection::new(history, seed, &mut |done| observer(0.5 * done))?;
    let (kept, left_out): (Vec<_>, Vec<_>) =
        (0..history.objectives.len()).partition(|&at| selection.skills[at].settings_add_skill);
    let objectives = kept.iter().map(|&at| {
        let (mut objective, skill) = (history.objectives[at].clone(), &selection.skills[at]);
        objective.interval = skill.interval.unwrap_or(0.0);
        // Without a tolerance, a miss counts once the model can tell it.
        objective.allowed =
            objective.allowed.or(skill.rmse.map(|error| (error / objective.spread[1]).min(0.5)));
        objective
    });
    let quality = selection.refit(history, &kept, seed);
    let mut advisor = Advisor {
        inputs: history.inputs.clone(),
        join_on: history.join_on.clone(),
        objectives: objectives.collect(),
        left_out: left_out.iter().map(|&at| history.objectives[at].name.clone()).collect(),
        without_effect: left_out
            .iter()
            .filter(|&&at| selection.skills[at].has_skill)
            .map(|&at| history.objectives[at].name.clone())
            .collect(),
        in_doubt: Vec::new(),
        limits: history.limits.clone(),
        support: Support::new(history, &quality.encoding),
        quality,
        steep: Vec::new(),
        policy: None,
    };
    let some: Vec<_> =
        (0..history.places.len()).step_by(history.places.len().div_ceil(2000)).collect();
    let slopes = advisor.forecast(&history.picked(&some), true, &mut Vec::new()).slopes;
    let sizes =
        || slopes.chunks(history.inputs.continuous.max(1)).map(|slopes| dot(slopes, slopes).sqrt());
    advisor.steep = (0..kept.len())
        .map(|at| (2.0 * quantile(sizes().skip(at).step_by(kept.len()), 0.5)).max(1e-6))
        .collect();

    let mut learning = Vec::new();
    if !kept.is_empty() {
        let (policy, earned) =
            agent::train(&advisor, history, seed, &mut |done| observer(0.6 + 0.4 * done))?;
        (advisor.policy, learning) = (Some(policy), earned);
    }
    Some(Trained { advisor, skills: selection.skills, learning })
}

impl Advisor {
    /// The advice for the history's 100 scored rows whose predicted deviation is largest.
    pub fn advise_worst(&self, history: &History, method: Method) -> Vec<Advice> {
        let scored: Vec<_> =
            (0..history.places.len()).filter(|&row| history.split.folds[row] > 0).collect();
        let deviation = |levels: &[f64]| {
            self.objectives
                .iter()
                .zip(levels)
                .map(|(own, &level)| own.priority * own.deviation(level).abs())
                .sum::<f64>()
        };
        let levels = self.levels(&history.picked(&scored));
        let mut ranked: Vec<_> =
            levels.chunks(self.objectives.len().max(1)).map(deviation).zip(scored).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.truncate(WORST);
        ranked.par_iter().map(|&(_, row)| self.advise(history.row(row), method)).collect()
    }
}

impl Merits {
    /// Of some advice.
    pub fn of(advice: &[Advice]) -> Self {
        let mean =
            |of: fn(&Advice) -> f64| advice.iter().map(of).sum::<f64>() / advice.len() as f64;
        Self {
            reward: mean(|own| own.reward),
            distance: mean(|own| own.distance),
            stability: mean(|own| own.stability),
            stationary_share: mean(|own| own.stationarity.is_stationary.into()),
            removed_share: 1.0 - mean(|own| own.deviation[1]) / mean(|own| own.deviation[0]),
            advised_share: mean(|own| (own.status == Status::Advised).into()),
        }
    }
}
