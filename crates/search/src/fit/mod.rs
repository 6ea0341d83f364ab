//! The band fit: descent on the curves' residuals, which the objectives hide.
//!
//! A design meets every band when its largest residual is at most 1, and residuals are smooth. So
//! a linear model of them, from finite differences and Broyden's updates, finds such a design in
//! about a hundred evaluations. The fit first meets as many bands as it can, and then moves
//! within them to offer a choice, or to trace the front of any objectives that have no band.

mod conflict;
mod front;
mod goal;
pub(crate) mod margins;
mod model;
mod rejects;
mod rounding;
mod scatter;
mod step;

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

pub use self::conflict::Conflict;
use self::goal::{Anchoring, Goal};
use self::model::{Model, Site, Until};
pub(crate) use self::step::bounded_newton_step;
use crate::sampling::stream;
use crate::{Definition, Run, Stop};

/// The share of the budget that is kept for the choice, when not every band can be met.
const SHARE_FOR_CHOICE: f64 = 0.3;

/// What the fit found, besides the run's history.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// The rows of the designs that it offers.
    pub shortlist: Vec<usize>,
    /// Why each band that it gave up cannot be met.
    pub conflicts: Vec<Conflict>,
}

/// A design that meets some of the bands.
struct Compromise {
    model: Model,
    met: Vec<bool>,
    conflicts: Vec<Conflict>,
}

impl Compromise {
    fn count(&self, definition: &Definition) -> (bool, usize) {
        (self.model.here.is_feasible(definition), self.met.iter().filter(|met| **met).count())
    }
}

/// Runs the fit. `findings` holds what was found, even if the run stops early.
pub fn search(run: &mut Run, seed: u64, findings: &mut Findings) -> Result<(), Stop> {
    search_from(run, None, usize::MAX, seed, findings)
}

/// As [`search`], but tries the point `first` before the starting design, and makes a limited
/// number of attempts.
pub(crate) fn search_from(
    run: &mut Run,
    first: Option<Vec<f64>>,
    attempts: usize,
    seed: u64,
    findings: &mut Findings,
) -> Result<(), Stop> {
    let definition = run.definition();
    let mut rng = stream(seed, 0);
    let reserve = (SHARE_FOR_CHOICE * run.remaining() as f64) as usize;
    let mut best: Option<Compromise> = None;
    let drawn = (0..).map(|attempt| starting_point(definition, attempt, &mut rng));
    for start in first.into_iter().chain(drawn).take(attempts) {
        let Some(site) = Site::evaluate(run, vec![start])?.pop().flatten() else { continue };
        let start = Model::new(run, site)?;
        let to_beat = best.as_ref().map(|best| best.count(definition));
        let found = meet_most_bands(run, start, to_beat)?;
        if Some(found.count(definition)) > to_beat {
            findings.shortlist = vec![found.model.here.row];
            best = Some(found);
        }
        let complete =
            best.as_ref().is_some_and(|best| best.count(definition) == (true, definition.bands()));
        if complete || run.remaining() < reserve {
            break;
        }
    }
    let Some(best) = best else { return Ok(()) };
    for conflict in &best.conflicts {
        findings.conflicts.push(conflict.explained(run, &best.model, &best.met)?);
    }
    if definition.bands() < definition.objectives.len() {
        front::trace(run, &best.model, &best.met, &mut rng, &mut findings.shortlist)
    } else {
        offer_choice(run, &best, &mut rng, &mut findings.shortlist)
    }
}

/// The starting design, and then points drawn from ever more of the box around it.
fn starting_point(definition: &Definition, attempt: usize, rng: &mut ChaCha8Rng) -> Vec<f64> {
    let spread = (0.2 * attempt as f64).min(1.0);
    definition
        .unit_start()
        .iter()
        .map(|start| start + spread * (rng.random::<f64>() - start))
        .collect()
}

/// Descends until these bands are met, and says whether they are.
fn reach(run: &mut Run, model: &mut Model, bands: &[bool]) -> Result<bool, Stop> {
    let definition = run.definition();
    let until = Until { met: Some(bands), gain: 0.02, jacobians: 20 };
    model.descend(run, &Goal::center(bands, 8), until)?;
    // A smooth norm may leave one sample just outside where the exact one does not.
    let worst = model.here.worst(definition);
    if worst.iter().zip(bands).all(|(&worst, &wanted)| !wanted || worst < 1.4) {
        model.descend(run, &Goal::center(bands, 64), Until { gain: 0.003, ..until })?;
    }
    Ok(model.meets(definition, bands))
}

/// Tries for every band. Failing that, it gives up the most obstructive ones until the rest are
/// met, so that an impossible band does not drag the others out, and then tries each again.
fn meet_most_bands(
    run: &mut Run,
    start: Model,
    to_beat: Option<(bool, usize)>,
) -> Result<Compromise, Stop> {
    let definition = run.definition();
    let mut met: Vec<_> =
        definition.objectives.iter().map(|objective| objective.band.is_some()).collect();
    let mut model = start.clone();
    let mut given_up = Vec::new();
    while !reach(run, &mut model, &met)? {
        let Some(band) = most_obstructive(definition, &model, &met) else { break };
        met[band] = false;
        given_up.push(conflict_at(definition, &model.here, band, &met));
        if to_beat.is_some_and(|(feasible, count)| {
            feasible && definition.bands() - given_up.len() + 2 <= count
        }) {
            // This attempt is too far behind an earlier one to be worth finishing.
            return Ok(Compromise { model, met: vec![false; met.len()], conflicts: given_up });
        }
        let rest = Goal::center(&met, 8).scaled_for(&start);
        if start.here.cost(definition, &rest) < model.here.cost(definition, &rest) {
            model = start.clone();
        }
    }
    let mut conflicts = Vec::new();
    // The last band that was given up has just been tried beside exactly those that are met.
    let last = given_up.pop();
    for Conflict { objective: band, .. } in given_up.into_iter().rev() {
        let mut trial = model.clone();
        met[band] = true;
        if reach(run, &mut trial, &met)? {
            model = trial;
        } else {
            met[band] = false;
            conflicts.push(conflict_at(definition, &trial.here, band, &met));
        }
    }
    conflicts.extend(last);
    Ok(Compromise { model, met, conflicts })
}

/// Of the bands that tie for the worst, the one without which the model does best.
fn most_obstructive(definition: &Definition, model: &Model, bands: &[bool]) -> Option<usize> {
    let worst = model.here.worst(definition);
    let wanted = || (0..bands.len()).filter(|&band| bands[band]);
    let largest = wanted().map(|band| worst[band]).fold(0.0, f64::max);
    let without = |band: usize| {
        let mut rest = bands.to_vec();
        rest[band] = false;
        (
            step::best_step(
                definition,
                model,
                &Goal::center(&rest, 16).scaled_for(model),
                0.1 * largest,
            )
            .1,
            band,
        )
    };
    let tied = wanted().filter(|&band| worst[band] >= 0.7 * largest);
    tied.map(without).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, band)| band)
}

/// A failed try for one more `band`, with the other bands that it pushed farthest out, worst first.
fn conflict_at(definition: &Definition, site: &Site, band: usize, others: &[bool]) -> Conflict {
    let worst = site.worst(definition);
    let mut rivals: Vec<_> = (0..worst.len()).filter(|&other| others[other]).collect();
    rivals.sort_by(|a, b| worst[*b].total_cmp(&worst[*a]));
    let farthest = rivals.first().map_or(0.0, |&rival| worst[rival]);
    rivals.retain(|&rival| worst[rival] >= 0.8 * farthest);
    Conflict { objective: band, against: rivals, constraints: Vec::new() }
}

/// Moves within the bands that are met: to their center, toward the starting design, to the lowest
/// mean objective, and in favor of each objective and of random mixes of them.
fn offer_choice(
    run: &mut Run,
    from: &Compromise,
    rng: &mut ChaCha8Rng,
    shortlist: &mut Vec<usize>,
) -> Result<(), Stop> {
    const RANDOM_MIXES: usize = 8;
    let (definition, met) = (run.definition(), &from.met);
    let count = met.len();
    let mut offer = |run: &mut Run, from: &Model, goal: Goal, gain: f64, jacobians: usize| {
        let mut model = from.clone();
        let outcome = model.descend(run, &goal, Until { met: None, gain, jacobians });
        shortlist.push(model.here.row);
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

    let balanced = offer(run, &from.model, weighted(vec![1.0; count], met), 1e-3, 30)?;
    offer(run, &balanced, Goal::center(met, 64), 1e-3, 15)?;
    let anchoring =
        Anchoring { point: definition.unit_start(), weights: definition.distance_weights() };
    let anchored = Goal { anchoring, held: met.clone(), ..Goal::default() };
    offer(run, &balanced, anchored, 2e-3, 20)?;
    if met.contains(&false) || balanced.here.worst(definition).iter().any(|&worst| worst > 0.95) {
        offer(run, &balanced, weighted(vec![1.0; count], &[]), 1e-3, 30)?;
    }
    for favored in 0..count {
        let weights =
            (0..count).map(|index| if index == favored { 3.0 * count as f64 } else { 1.0 });
        offer(run, &balanced, weighted(weights.collect(), met), 0.03, 3)?;
    }
    for _ in 0..RANDOM_MIXES {
        let weights = (0..count).map(|_| rng.random::<f64>().powi(4) + 0.01);
        offer(run, &balanced, weighted(weights.collect(), met), 0.03, 3)?;
    }
    Ok(())
}
