//! Advice for one row: the agent proposes settings, the gradient polishes them, and they are given
//! only as far as they are allowed, near real rows and better than doing nothing.

use strum::{IntoStaticStr, VariantArray};

use crate::case::{Case, Point};
use crate::polish::polish;
use crate::stationarity::Gradient;
use crate::{Advisor, Stationarity, environment};

/// The paper's exponent C on the closeness, in the reward that is reported.
const REPORTED_EXPONENT: f64 = 2.0;
/// To be worth a change, advice must remove this many standard deviations, and this share of the deviation.
const LEAST_GAIN: f64 = 0.01;
const LEAST_RELATIVE_GAIN: f64 = 0.03;

/// How new settings are found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Method {
    /// The agent proposes, and the gradient polishes.
    Both,
    /// The agent alone, as in the paper.
    Agent,
    /// The gradient alone, from the row's own settings.
    Gradient,
}

/// What was found for a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It is predicted to be within every tolerance, and is left alone.
    WithinTolerance,
    /// It has new settings.
    Advised,
    /// It is out of tolerance, and no allowed settings are predicted to be better.
    NoBetterSettings,
    /// This input is far beyond its range in the history, or is missing like most others. The
    /// models know nothing there.
    OutsideHistory(usize),
    /// Every objective is left out.
    NoSkill,
}

/// A row's new settings, and what explains them. Pairs are before and after.
#[derive(Clone, Debug)]
pub struct Advice {
    /// What was found.
    pub status: Status,
    /// The whole row, with its new settings.
    pub row: Vec<f64>,
    /// Each objective's level.
    pub levels: [Vec<f64>; 2],
    /// The mean size of the deviations, weighted by priority.
    pub deviation: [f64; 2],
    /// Gower's distance from the old settings to the new ones.
    pub distance: f64,
    /// The paper's stability of the new settings, as the mean over the objectives.
    pub stability: f64,
    /// The paper's reward, as the mean over the objectives.
    pub reward: f64,
    /// The check of the new settings.
    pub stationarity: Stationarity,
}

impl Advisor {
    /// Advice for one row. It is never predicted to be worse than the row, and never further from
    /// real rows than the support's limits or the row itself.
    pub fn advise(&self, row: &[f64], method: Method) -> Advice {
        let priorities = self.objectives.iter().map(|objective| objective.priority).collect();
        let case = &mut Case::new(self, row, priorities);
        let mut point = case.unchanged();
        let before = case.forecast(&point, false).levels;
        let status = if self.objectives.is_empty() {
            Status::NoSkill
        } else if let Some(input) = self.inputs.first_unknown(row) {
            Status::OutsideHistory(input)
        } else if self.unmet(&before).next().is_none() {
            Status::WithinTolerance
        } else if let Some(better) = better_settings(case, method, &before) {
            point = better;
            Status::Advised
        } else {
            Status::NoBetterSettings
        };
        explained(case, status, &point, before)
    }
}

/// Settings that improve on the objectives' levels `before`, if the method finds any.
fn better_settings(case: &mut Case, method: Method, before: &[f64]) -> Option<Point> {
    // A row may break a limit or a constraint, which advice then mends.
    let mut allowed = case.unchanged();
    case.project(&mut allowed);
    let mut proposal = allowed.clone();
    if let Some(policy) = case.advisor.policy.as_ref().filter(|_| method != Method::Gradient) {
        proposal = environment::follow(case, policy, proposal);
    }
    if method != Method::Agent {
        proposal = polish(case, proposal);
    }
    let found = backtrack(case, &allowed, &proposal, before);
    if found.is_none() && method == Method::Both {
        let without_agent = polish(case, allowed.clone());
        return backtrack(case, &allowed, &without_agent, before);
    }
    found
}

/// The furthest acceptable point on the way from `allowed` to a proposal. If there is none, the
/// same is tried with the row's own levels of the categories.
fn backtrack(case: &mut Case, allowed: &Point, proposal: &Point, before: &[f64]) -> Option<Point> {
    for levels in [&proposal.levels, &allowed.levels] {
        for tenths in (1..=10).rev() {
            let share = f64::from(tenths) / 10.0;
            let ends = allowed.changes.iter().zip(&proposal.changes);
            let changes = ends.map(|(from, to)| from + share * (to - from)).collect();
            let point = Point { changes, levels: levels.clone() };
            if is_acceptable(case, &point, before) {
                return Some(point);
            }
        }
    }
    None
}

/// Whether a point is clearly better than the levels `before`, allowed, and near real rows.
fn is_acceptable(case: &mut Case, point: &Point, before: &[f64]) -> bool {
    let after = case.forecast(point, false).levels;
    let deviation = case.deviation(before);
    let worthwhile = (deviation - LEAST_GAIN).min((1.0 - LEAST_RELATIVE_GAIN) * deviation);
    let is_supported = || {
        let measures = case.around(point).measures();
        measures.into_iter().zip(case.support_limits).all(|(measure, limit)| measure <= limit)
    };
    case.deviation(&after) < worthwhile
        && case.loss(&after).value < case.loss(before).value
        && case.region.allows(&point.changes, case.distance_left(&point.levels))
        && is_supported()
}

/// The advice to take a point, with the figures that explain it.
fn explained(case: &mut Case, status: Status, point: &Point, before: Vec<f64>) -> Advice {
    let advisor = case.advisor;
    let after = case.forecast(point, true);
    let mut row = case.row(point);
    if status == Status::Advised {
        advisor.limits.round_onto_bounds(&mut row);
    }
    let distance = advisor.inputs.distance(case.start, &row);
    let stabilities = advisor.stabilities(&after);
    let log_rewards = advisor.log_rewards(REPORTED_EXPONENT, &after.levels, distance, &stabilities);
    let count = advisor.objectives.len() as f64;
    let reward = log_rewards.map(f64::exp).sum::<f64>() / count;

    let settings = point.changes.len();
    let mut gradients = Vec::new();
    for (index, (objective, &level)) in advisor.objectives.iter().zip(&after.levels).enumerate() {
        let sign = objective.deviation(level).signum();
        let slopes = after.slopes[index * settings..][..settings].iter().map(|slope| slope * sign);
        gradients.push(Gradient { slopes: slopes.collect(), is_met: objective.is_met(level) });
    }
    Advice {
        status,
        row,
        deviation: [case.deviation(&before), case.deviation(&after.levels)],
        distance,
        stability: stabilities.iter().sum::<f64>() / count,
        reward,
        stationarity: Stationarity::check(&gradients, &case.region, &point.changes),
        levels: [before, after.levels],
    }
}
