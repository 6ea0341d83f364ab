//! The paper's figures of merit, on the advice for a history's worst rows.

use rayon::prelude::*;
use serde::Serialize;

use crate::{Advice, Advisor, History, Method, Status};

/// How many of the worst rows are advised.
const WORST: usize = 100;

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
    /// The means over some advice.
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
