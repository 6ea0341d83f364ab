//! The paper's environment: what the agent sees of a row, and what its actions do.

use learn::Pass;
use learn::mompo::{Actions, Policy};

use crate::case::{Case, Point};
use crate::region::dot;
use crate::support::support_penalty;

/// The paper's exponent C on the closeness, in the reward that steers the agent. A range is about
/// eight deviations, so at the paper's 2 hardly any move would pay for its distance.
pub(crate) const STEERING_EXPONENT: f64 = 20.0;
/// An action of 1 changes a setting by this share of its range.
pub(crate) const STRIDE: f64 = 0.08;
/// The deviations matter most in a state, so the many features are scaled down by this.
pub(crate) const FEATURE_SCALE: f32 = 0.3;
/// A policy is followed for at most this many steps, and no longer than `PATIENCE` after its best one.
const MOST_STEPS: usize = 200;
const PATIENCE: usize = 5;

/// What the agent sees: the row's features, how far each setting has moved, each deviation, and the priorities.
pub(crate) fn state(case: &Case, point: &Point, levels: &[f64]) -> Vec<f32> {
    let mut state = case.advisor.quality.encoding.features(&case.row(point));
    state.iter_mut().for_each(|feature| *feature *= FEATURE_SCALE);
    let switched = point
        .levels
        .iter()
        .zip(case.unchanged().levels)
        .map(|(now, first)| f64::from((now - first).abs() > 0.0));
    let moves = point.changes.iter().map(|change| 0.5 * change / STRIDE).chain(switched);
    let deviations = case
        .advisor
        .objectives
        .iter()
        .zip(levels)
        .map(|(objective, &level)| (3.0 * objective.deviation(level)).asinh());
    let priorities = case.priorities.iter().map(|priority| (10.0 * priority).log10());
    state.extend(moves.chain(deviations).chain(priorities).map(|value| value as f32));
    state
}

/// The allowed point to which an action leads.
pub(crate) fn after_action(case: &Case, point: &Point, action: &[f32], shape: &Actions) -> Point {
    let changes: Vec<_> = point
        .changes
        .iter()
        .zip(action)
        .map(|(change, &step)| change + STRIDE * f64::from(step))
        .collect();
    // A category's first choice is to keep its level.
    let level = |(head, &now): (std::ops::Range<usize>, &f64)| match action[head]
        .iter()
        .position(|&chosen| chosen > 0.0)
    {
        Some(chosen @ 1..) if !now.is_nan() => (chosen - 1) as f64,
        _ => now,
    };
    let mut next = Point { changes, levels: shape.heads().zip(&point.levels).map(level).collect() };
    if case.distance_left(&next.levels) < 0.0 {
        next.levels.clone_from(&point.levels);
    }
    case.project(&mut next);
    next
}

/// What is taken from the logarithm of each reward for settings that are unusual together.
pub(crate) fn unusual_settings_penalty(case: &Case, point: &Point) -> f64 {
    let (measure, _) = case.at_start.mahalanobis(&point.changes);
    let (penalty, _) = support_penalty(measure, case.support_limits[1]);
    penalty.ln_1p()
}

/// Follows a policy, and keeps the settings with the highest reward, weighted by priority.
pub(crate) fn follow(case: &mut Case, policy: &Policy, mut point: Point) -> Point {
    let advisor = case.advisor;
    let pass = &mut Pass::default();
    let mut best = point.clone();
    let mut best_reward = f64::NEG_INFINITY;
    let mut best_step = 0;
    for step in 0..=MOST_STEPS {
        let forecast = case.forecast(&point, true);
        let distance = advisor.inputs.distance(case.start, &case.row(&point));
        let stabilities = advisor.stabilities(&forecast);
        let rewards: Vec<_> = advisor
            .log_rewards(STEERING_EXPONENT, &forecast.levels, distance, &stabilities)
            .collect();
        let reward = dot(&rewards, &case.weights) - unusual_settings_penalty(case, &point);
        if reward > best_reward + 5e-3 {
            best = point.clone();
            best_reward = reward;
            best_step = step;
        } else if step >= best_step + PATIENCE {
            break;
        }
        let action = policy.best(&state(case, &point, &forecast.levels), pass);
        point = after_action(case, &point, &action, &policy.actions);
    }
    best
}
