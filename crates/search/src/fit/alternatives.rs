//! Designs to choose from, which all meet the same bands.

use foundation::random::Random;
use rand::RngExt;

use super::descent::{Until, descend};
use super::fitter::Compromise;
use super::goal::{Goal, ProximalTerm};
use super::model::Model;
use crate::{Run, Stop};

/// Moves within the bands that are met: to their center, toward the starting design, to the lowest
/// mean objective, and in favor of each objective and of random mixes of them. The row at
/// which each descent ends joins the `shortlist`.
pub(super) fn find(
    run: &mut Run,
    from: &Compromise,
    rng: &mut Random,
    shortlist: &mut Vec<usize>,
) -> Result<(), Stop> {
    const RANDOM_MIXES: usize = 8;
    let definition = run.definition();
    let met = &from.met;
    let count = met.len();
    let mut add_descent = |run: &mut Run, from: &Model, goal: Goal, gain: f64, jacobians: usize| {
        let mut model = from.clone();
        let outcome = descend(run, &mut model, &goal, Until { gain, jacobians });
        shortlist.push(model.current.row);
        outcome.map(|()| model)
    };
    let weighted = |weights: Vec<f64>, held: &[bool]| {
        let total: f64 = weights.iter().sum();
        Goal {
            weights: weights.iter().map(|weight| weight / total).collect(),
            held: held.to_vec(),
            ..Goal::default()
        }
    };

    let balanced = add_descent(run, &from.model, weighted(vec![1.0; count], met), 1e-3, 30)?;
    add_descent(run, &balanced, Goal::center(met, 64), 1e-3, 15)?;
    let proximal =
        ProximalTerm { point: definition.unit_start(), weights: definition.distance_weights() };
    let least_moved = Goal { proximal, held: met.clone(), ..Goal::default() };
    add_descent(run, &balanced, least_moved, 2e-3, 20)?;
    // Where the bands hold the mean objective up, it is also lowered without them.
    if met.contains(&false)
        || balanced.current.worst_residuals(definition).iter().any(|&worst| worst > 0.95)
    {
        add_descent(run, &balanced, weighted(vec![1.0; count], &[]), 1e-3, 30)?;
    }
    for favored in 0..count {
        let weights =
            (0..count).map(|index| if index == favored { 3.0 * count as f64 } else { 1.0 });
        add_descent(run, &balanced, weighted(weights.collect(), met), 0.03, 3)?;
    }
    for _ in 0..RANDOM_MIXES {
        let weights = (0..count).map(|_| rng.random::<f64>().powi(4) + 0.01);
        add_descent(run, &balanced, weighted(weights.collect(), met), 0.03, 3)?;
    }
    Ok(())
}
