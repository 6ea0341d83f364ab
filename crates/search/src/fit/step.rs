//! The best step on a linear model of the residuals, within the unit box.

use faer::linalg::solvers::Solve;
use faer::{Col, ColRef, Mat, Side};

use super::derivatives::Derivatives;
use super::goal::Goal;
use super::model::Model;
use crate::Definition;

const MOST_ITERATIONS: usize = 40;

/// Where a step ends.
pub(super) struct Step {
    pub point: Vec<f64>,
    /// The goal's cost there, by the linear model.
    pub predicted_cost: f64,
    /// That cost plus the damping term.
    damped_cost: f64,
}

/// Minimizes `goal(r + J s) + damping |s|²`. Each variable that has levels is rounded in turn, to
/// the level beside it from which the others can do best.
pub(super) fn best_step(definition: &Definition, model: &Model, goal: &Goal, damping: f64) -> Step {
    let (origin, mut pinned) = (&model.current.point, model.pinned().to_vec());
    let mut best = continuous_step(definition, model, goal, damping, origin.clone(), &pinned);
    for (variable, levels) in model.levels.iter().enumerate() {
        if levels.is_empty() || std::mem::replace(&mut pinned[variable], true) {
            continue;
        }
        let above = levels
            .partition_point(|&level| level < best.point[variable])
            .clamp(1, levels.len() - 1);
        let rounded_to = |level: f64| {
            let mut start = best.point.clone();
            start[variable] = level;
            continuous_step(definition, model, goal, damping, start, &pinned)
        };
        let steps = [origin[variable], levels[above - 1], levels[above]].map(rounded_to);
        best = steps
            .into_iter()
            .min_by(|a, b| a.damped_cost.total_cmp(&b.damped_cost))
            .expect("there are three");
    }
    best
}

/// Minimizes the same by projected Newton steps from `start`, with any value allowed.
fn continuous_step(
    definition: &Definition,
    model: &Model,
    goal: &Goal,
    damping: f64,
    start: Vec<f64>,
    pinned: &[bool],
) -> Step {
    let origin = &model.current.point;
    let mut derivatives = Derivatives::new(model.current.residuals.len());
    // The cost with the damping term, and without it.
    let cost = |point: &[f64], derivatives: &mut Derivatives| {
        let step = Col::from_fn(point.len(), |variable| point[variable] - origin[variable]);
        let residuals = ColRef::from_slice(&model.current.residuals) + &model.jacobian * &step;
        let residuals: Vec<_> = residuals.iter().copied().collect();
        let value = goal.cost(definition, &residuals, derivatives) + goal.proximal.cost(point);
        (value + damping * step.squared_norm_l2(), value)
    };
    let mut point = start;
    let (first, mut value) = cost(&point, &mut derivatives);
    let mut least = first;
    for _ in 0..MOST_ITERATIONS {
        let mut gradient = model.jacobian.transpose() * ColRef::from_slice(&derivatives.first);
        for (variable, slope) in gradient.iter_mut().enumerate() {
            let at = point[variable];
            *slope +=
                2.0 * (damping * (at - origin[variable]) + goal.proximal.half_slope(variable, at));
        }
        let curved: Vec<_> =
            (0..derivatives.second.len()).filter(|&row| derivatives.second[row] > 0.0).collect();
        let roots: Vec<_> = curved.iter().map(|&row| derivatives.second[row].sqrt()).collect();
        let weighted = Mat::from_fn(curved.len(), point.len(), |row, variable| {
            roots[row] * model.jacobian[(curved[row], variable)]
        });
        let mut hessian = weighted.transpose() * &weighted;
        for variable in 0..point.len() {
            hessian[(variable, variable)] += 2.0 * (damping + goal.proximal.weight(variable));
        }
        let Some(direction) = bounded_newton_step(&hessian, &gradient, &point, pinned) else {
            break;
        };

        let along = |length: f64| -> Vec<f64> {
            point
                .iter()
                .zip(&direction)
                .map(|(at, change)| (at + length * change).clamp(0.0, 1.0))
                .collect()
        };
        let mut length = 1.0;
        let mut trial = cost(&along(length), &mut derivatives).0;
        // Go further while that helps, or else shorter until it does.
        let factor = if trial < least { 2.0 } else { 0.5 };
        for _ in 0..20 {
            let next = cost(&along(length * factor), &mut derivatives).0;
            if trial < least && next >= trial {
                break;
            }
            (length, trial) = (length * factor, next);
        }
        if trial.is_nan() || trial >= least {
            break;
        }
        let gain = least - trial;
        point = along(length);
        (least, value) = cost(&point, &mut derivatives);
        if gain < 2e-3 * (first - least) {
            break;
        }
    }
    Step { point, predicted_cost: value, damped_cost: least }
}

/// The Newton step with each variable held at a bound that the step would cross. The variables
/// that are `pinned` do not move.
pub(crate) fn bounded_newton_step(
    hessian: &Mat<f64>,
    gradient: &Col<f64>,
    point: &[f64],
    pinned: &[bool],
) -> Option<Vec<f64>> {
    let is_held_by_bound = |&variable: &usize| match point[variable] {
        0.0 => gradient[variable] > 0.0,
        1.0 => gradient[variable] < 0.0,
        _ => false,
    };
    let mut free: Vec<_> = (0..point.len())
        .filter(|variable| !pinned[*variable] && !is_held_by_bound(variable))
        .collect();
    let mut step = vec![0.0; point.len()];
    while !free.is_empty() {
        let slope = gradient + hessian * ColRef::from_slice(&step);
        let block =
            Mat::from_fn(free.len(), free.len(), |row, column| hessian[(free[row], free[column])]);
        let change =
            block.llt(Side::Lower).ok()?.solve(Col::from_fn(free.len(), |row| -slope[free[row]]));
        // Go as far as the first bound, hold that variable, and solve again for the others.
        let share_to_bound = |row: usize| {
            let bound = if change[row] > 0.0 { 1.0 } else { 0.0 };
            ((bound - point[free[row]] - step[free[row]]) / change[row]).abs()
        };
        let blocked = (0..free.len())
            .map(|row| (share_to_bound(row), row))
            .filter(|(share, _)| *share < 1.0)
            .min_by(|a, b| a.0.total_cmp(&b.0));
        let share = blocked.map_or(1.0, |(share, _)| share);
        for (&variable, change) in free.iter().zip(change.iter()) {
            step[variable] += share * change;
        }
        let Some((_, row)) = blocked else { break };
        let variable = free.remove(row);
        step[variable] = (point[variable] + step[variable]).round() - point[variable];
    }
    Some(step)
}
