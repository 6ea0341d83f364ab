//! Moves a design within the bands that it meets, to give it margin for being built.

use faer::ColRef;

use super::goal::{Aim, Anchoring, Goal};
use super::model::{Model, Site, Until};
use super::rejects::AMPLE_DEVIATIONS;
use super::scatter::Spread;
use crate::{Definition, Run, Stop};

/// What it costs, as a share of builds, to move every hard point by its whole range. A typical move
/// of a fifth of the ranges is then worth 0.2% of the yield.
const PRICE_OF_MOVING: f64 = 0.05;
/// What the distance to the bands that are missed costs, as a share of builds. It keeps their curves
/// from drifting farther out for a slight gain elsewhere.
const PRICE_OF_MISSING: f64 = 0.03;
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
/// How far the scatter's gradient may pull in the first of those steps, in the unit box.
const FIRST_RADIUS: f64 = 1.0;
/// Beside the bands' half-widths, a constraint's margin is measured in this share of its change
/// across the bounds.
const CONSTRAINT_HALF_WIDTH: f64 = 0.1;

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
/// Movement counts from `anchor`. `found` holds what was found, even if the run stops early.
pub(crate) fn find(
    run: &mut Run,
    start: Vec<f64>,
    anchor: Vec<f64>,
    found: &mut Margins,
) -> Result<(), Stop> {
    let definition = run.definition();
    let Some(site) = Site::evaluate(run, vec![start])?.pop().flatten() else { return Ok(()) };
    let met = site.bands_met(definition);
    let mut model = Model::new(run, site)?;
    found.constraint_half_widths =
        model.constraint_units.iter().map(|unit| CONSTRAINT_HALF_WIDTH * unit).collect();

    let weights = prices_of_missing(definition, &model.here, &met);
    let anchoring = Anchoring { point: anchor, weights: prices_of_moving(definition) };
    let mut goal = Goal { anchoring, held: met.clone(), weights, ..Goal::default() };
    let mut can_lessen_scatter = false;
    for round in 0..ROUNDS {
        let Some(Spread { deviations, is_simulated, .. }) = Spread::measure(run, &model)? else {
            break;
        };
        can_lessen_scatter = is_simulated;
        let constraints = &deviations[definition.constraint_range()];
        found.ample_margins = constraints.iter().map(|own| AMPLE_DEVIATIONS * own).collect();
        goal.deviations = deviations;
        let before = model.here.cost(definition, &goal);
        let outcome = model.descend(run, &goal, Until { met: None, gain: 0.02, jacobians: 8 });
        if model.meets(definition, &met) {
            found.buildable = Some(model.here.row);
        }
        outcome?;
        if round > 0 && model.here.cost(definition, &goal) > 0.95 * before {
            break;
        }
    }
    if can_lessen_scatter && found.buildable == Some(model.here.row) {
        let outcome = lessen_scatter(run, &mut model, &goal);
        found.buildable = Some(model.here.row);
        outcome?;
    }

    if met.contains(&true) && !definition.constraints.is_empty() {
        let aims = (definition.constraint_range().zip(&found.constraint_half_widths))
            .map(|(row, &half_width)| Aim { row, from: -half_width, unit: half_width });
        let goal = Goal { aims: aims.collect(), ..Goal::center(&met, 64) };
        let outcome = model.descend(run, &goal, Until { met: None, gain: 3e-3, jacobians: 10 });
        found.centered = Some(model.here.row);
        outcome?;
    }
    Ok(())
}

/// Each objective's weight, such that the missed bands together cost [`PRICE_OF_MISSING`] at `site`.
fn prices_of_missing(definition: &Definition, site: &Site, met: &[bool]) -> Vec<f64> {
    let missed = || definition.band_rows().filter(|band| !met[band.objective]);
    let (worst, mut weights) = (site.worst(definition), vec![0.0; met.len()]);
    for band in missed() {
        // Outside its band, a sample costs twice its residual.
        weights[band.objective] =
            PRICE_OF_MISSING / (2.0 * worst[band.objective] * missed().count() as f64);
    }
    weights
}

/// Each variable's weight in the cost of moving.
fn prices_of_moving(definition: &Definition) -> Vec<f64> {
    let weights = definition.distance_weights();
    let other = WEIGHT_OF_OTHERS / weights.len() as f64;
    weights.iter().map(|&own| PRICE_OF_MOVING * if own > 0.0 { own } else { other }).collect()
}

/// Where margin alone leaves many rejects, moves on toward a design that scatters less. Each step
/// follows the scatter's gradient within a trust region, and is kept if the design's real scatter
/// bears it out.
fn lessen_scatter(run: &mut Run, model: &mut Model, goal: &Goal) -> Result<(), Stop> {
    let (definition, held) = (run.definition(), &goal.held);
    let cost_of = |model: &Model, spread: &Spread| {
        spread.rejects(definition, model, held) + goal.anchoring.cost(&model.here.point)
    };
    let Some(mut spread) = Spread::measure(run, model)? else { return Ok(()) };
    let (mut radius, mut known_gradient) = (FIRST_RADIUS, None);
    for _ in 0..SCATTER_STEPS {
        if spread.rejects(definition, model, held) < FEW_REJECTS {
            break;
        }
        let gradient = match known_gradient.take() {
            Some(gradient) => gradient,
            None => spread.gradient(run, model, held)?,
        };
        let stiffness = 0.5 * ColRef::from_slice(&gradient).norm_l2() / radius;
        let anchoring = goal.anchoring.tilted(&model.here.point, &gradient, stiffness);
        let tilted = Goal { anchoring, deviations: spread.deviations.clone(), ..goal.clone() };
        let mut trial = model.clone();
        trial.descend(run, &tilted, Until { met: None, gain: 0.01, jacobians: 3 })?;
        let Some(trial_spread) = Spread::measure(run, &trial)? else { break };
        let (before, after) = (cost_of(model, &spread), cost_of(&trial, &trial_spread));
        if after < before && trial.meets(definition, held) {
            (*model, spread, radius) = (trial, trial_spread, 2.0 * radius);
            if before - after < LEAST_GAIN * before.max(1.0) {
                break;
            }
        } else {
            (known_gradient, radius) = (Some(gradient), 0.25 * radius);
        }
    }
    Ok(())
}
