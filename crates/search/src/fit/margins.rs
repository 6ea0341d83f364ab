//! Moves a design within the bands that it meets, to give it margin for being built.

use faer::ColRef;

use super::descent::{Until, descend};
use super::goal::{Aim, Goal, ProximalTerm};
use super::iterate::Iterate;
use super::model::Model;
use super::rejects::AMPLE_DEVIATIONS;
use super::scatter::LinearScatter;
use crate::{Definition, Run, Stop};

/// What it costs, as a share of builds, to move every hard point by its whole range. A typical move
/// of a fifth of the ranges is then worth 0.2% of the yield.
const COST_OF_MOVING: f64 = 0.05;
/// What the distance to the bands that are missed costs, as a share of builds. It keeps their
/// curves from drifting farther out for a slight gain elsewhere.
const COST_OF_MISSING: f64 = 0.03;
/// Variables that are no hard points, such as rates, share this further weight in the move.
const WEIGHT_OF_OTHERS: f64 = 1.0;
/// The scatter changes as the design moves, so it is measured this many times at most.
const ROUNDS: usize = 4;
/// With this share of rejects, or less, a design's scatter is left as it is.
const FEW_REJECTS: f64 = 0.04;
/// Lessening the scatter takes at most this many steps. It ends with one that raises the yield by
/// less than this share.
const SCATTER_STEPS: usize = 6;
const LEAST_GAIN: f64 = 0.005;
/// How far the scatter's gradient may move the design in the first of those steps, in the unit box.
const FIRST_RADIUS: f64 = 1.0;
/// Beside the bands' half-widths, a constraint's margin is measured in this share of its change
/// across the bounds.
pub(super) const CONSTRAINT_HALF_WIDTH: f64 = 0.1;

/// The designs with margin that were found, as rows of the run's history.
#[derive(Clone, Debug, Default)]
pub(crate) struct Margins {
    /// The design with margin in proportion to its scatter, and no more movement than that needs.
    pub buildable: Option<usize>,
    /// The design whose least margin is largest, if there are constraints to take into account.
    pub centered: Option<usize>,
    /// For each constraint, the margin that is worth as much as a band's half-width.
    pub constraint_half_widths: Vec<f64>,
    /// For each constraint, the margin beyond which it rejects no builds of the buildable design.
    pub ample_margins: Vec<f64>,
}

/// Goes on from `start`, a feasible point of the unit box, and keeps the bands that it meets.
/// Movement counts from `origin`. `found` holds what was found, even if the run stops early.
pub(crate) fn find(
    run: &mut Run,
    start: Vec<f64>,
    origin: Vec<f64>,
    found: &mut Margins,
) -> Result<(), Stop> {
    let definition = run.definition();
    let Some(iterate) = Iterate::evaluate_one(run, start)? else { return Ok(()) };
    let met = iterate.bands_met(definition);
    let mut model = Model::new(run, iterate)?;
    found.constraint_half_widths =
        model.constraint_units.iter().map(|unit| CONSTRAINT_HALF_WIDTH * unit).collect();

    let weights = weights_of_missing(definition, &model.current, &met);
    let proximal = ProximalTerm { point: origin, weights: weights_of_moving(run) };
    let mut goal = Goal { proximal, held: met.clone(), weights, ..Goal::default() };
    let mut can_lessen_scatter = false;
    for round in 0..ROUNDS {
        let Some(LinearScatter { deviations, is_simulated, .. }) =
            LinearScatter::measure(run, &model)?
        else {
            break;
        };
        can_lessen_scatter = is_simulated;
        let constraints = &deviations[definition.constraint_range()];
        found.ample_margins = constraints.iter().map(|own| AMPLE_DEVIATIONS * own).collect();
        goal.deviations = deviations;
        let before = goal.cost_at(definition, &model.current);
        let outcome = descend(run, &mut model, &goal, Until { gain: 0.02, jacobians: 8 });
        if model.meets(definition, &met) {
            found.buildable = Some(model.current.row);
        }
        outcome?;
        if round > 0 && goal.cost_at(definition, &model.current) > 0.95 * before {
            break;
        }
    }
    if can_lessen_scatter && found.buildable == Some(model.current.row) {
        let outcome = lessen_scatter(run, &mut model, &goal);
        found.buildable = Some(model.current.row);
        outcome?;
    }

    if met.contains(&true) && !definition.constraints.is_empty() {
        let aims = (definition.constraint_range().zip(&found.constraint_half_widths))
            .map(|(row, &half_width)| Aim { row, from: -half_width, unit: half_width });
        let goal = Goal { aims: aims.collect(), ..Goal::center(&met, 64) };
        let outcome = descend(run, &mut model, &goal, Until { gain: 3e-3, jacobians: 10 });
        found.centered = Some(model.current.row);
        outcome?;
    }
    Ok(())
}

/// Each objective's weight, such that the missed bands together cost [`COST_OF_MISSING`] at
/// `iterate`.
fn weights_of_missing(definition: &Definition, iterate: &Iterate, met: &[bool]) -> Vec<f64> {
    let missed = || definition.band_rows().filter(|band| !met[band.objective]);
    let worst = iterate.worst_residuals(definition);
    let mut weights = vec![0.0; met.len()];
    for band in missed() {
        // Outside its band, a sample costs twice its residual.
        weights[band.objective] =
            COST_OF_MISSING / (2.0 * worst[band.objective] * missed().count() as f64);
    }
    weights
}

/// Each variable's weight in the cost of moving. The rejects are counted for one copy of the design,
/// and each of them spoils a whole product, so moving weighs less where a product has several.
fn weights_of_moving(run: &Run) -> Vec<f64> {
    let cost = COST_OF_MOVING / run.problem().copies_per_product() as f64;
    let weights = run.definition().distance_weights();
    let other = WEIGHT_OF_OTHERS / weights.len() as f64;
    weights.iter().map(|&own| cost * if own > 0.0 { own } else { other }).collect()
}

/// Where margin alone leaves many rejects, moves on toward a design that scatters less. Each step
/// follows the scatter's gradient within a trust region, and is kept if the design's real scatter
/// bears it out.
fn lessen_scatter(run: &mut Run, model: &mut Model, goal: &Goal) -> Result<(), Stop> {
    let definition = run.definition();
    let held = &goal.held;
    let cost_of = |model: &Model, scatter: &LinearScatter| {
        scatter.rejects(definition, model, held) + goal.proximal.cost(&model.current.point)
    };
    let Some(mut scatter) = LinearScatter::measure(run, model)? else { return Ok(()) };
    let mut radius = FIRST_RADIUS;
    let mut known_gradient = None;
    for _ in 0..SCATTER_STEPS {
        let copies = run.problem().copies_per_product() as f64;
        if copies * scatter.rejects(definition, model, held) < FEW_REJECTS {
            break;
        }
        let gradient = match known_gradient.take() {
            Some(gradient) => gradient,
            None => scatter.gradient(run, model, held)?,
        };
        let stiffness = 0.5 * ColRef::from_slice(&gradient).norm_l2() / radius;
        let proximal = goal.proximal.tilted(&model.current.point, &gradient, stiffness);
        let tilted = Goal { proximal, deviations: scatter.deviations.clone(), ..goal.clone() };
        let mut trial = model.clone();
        descend(run, &mut trial, &tilted, Until { gain: 0.01, jacobians: 3 })?;
        let Some(trial_scatter) = LinearScatter::measure(run, &trial)? else { break };
        let before = cost_of(model, &scatter);
        let after = cost_of(&trial, &trial_scatter);
        if after < before && trial.meets(definition, held) {
            (*model, scatter, radius) = (trial, trial_scatter, 2.0 * radius);
            if before - after < LEAST_GAIN * before.max(1.0) {
                break;
            }
        } else {
            (known_gradient, radius) = (Some(gradient), 0.25 * radius);
        }
    }
    Ok(())
}
