//! Designs to choose from, which all meet the same bands.

use foundation::random::Random;
use rand::RngExt;

use super::descent::{Until, descend_together};
use super::fitter::Compromise;
use super::goal::{Goal, ProximalTerm};
use super::model::Model;
use crate::{Definition, Run, Stop};

const THOROUGH: Until = Until { gain: 1e-3, jacobians: 30 };
const BRIEF: Until = Until { gain: 0.03, jacobians: 3 };
const MOST_TOGETHER: usize = 24;

/// A design that stands out among those that meet the same bands.
#[derive(Clone, Copy, Debug)]
pub(super) enum Alternative {
    /// It has the lowest mean objective.
    Balanced,
    /// Its worst residual is least.
    Centered,
    /// It is nearest the starting design.
    LeastMoved,
}

impl Alternative {
    pub const ALL: [Self; 3] = [Self::Balanced, Self::Centered, Self::LeastMoved];

    /// The goal that leads to it within the bands that are `met`, and when that descent ends.
    pub fn descent(self, definition: &Definition, met: &[bool]) -> (Goal, Until) {
        match self {
            Self::Balanced => (weighted(vec![1.0; met.len()], met), THOROUGH),
            Self::Centered => (Goal::center(met, 64), Until { gain: 1e-3, jacobians: 15 }),
            Self::LeastMoved => {
                let proximal = ProximalTerm {
                    point: definition.unit_start(),
                    weights: definition.distance_weights(),
                };
                let goal = Goal { proximal, held: met.to_vec(), ..Goal::default() };
                (goal, Until { gain: 2e-3, jacobians: 20 })
            }
        }
    }
}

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
    let mut add_descents = |run: &mut Run, from: &Model, goals: Vec<(Goal, Until)>| {
        let (models, outcome) = descend_together(run, from, goals);
        shortlist.extend(models.iter().map(|model| model.current.row));
        outcome.map(|()| models)
    };
    let to = |alternative: Alternative| alternative.descent(definition, met);

    let balanced = add_descents(run, &from.model, vec![to(Alternative::Balanced)])?.remove(0);
    // These come before the rest, in case the budget runs out.
    let mut thorough = vec![to(Alternative::Centered), to(Alternative::LeastMoved)];
    // Where the bands hold the mean objective up, it is also lowered without them.
    if met.contains(&false)
        || balanced.current.worst_residuals(definition).iter().any(|&worst| worst > 0.95)
    {
        thorough.push((weighted(vec![1.0; count], &[]), THOROUGH));
    }
    add_descents(run, &balanced, thorough)?;

    let favoring = |favored| {
        Vec::from_iter(
            (0..count).map(|index| if index == favored { 3.0 * count as f64 } else { 1.0 }),
        )
    };
    let mixed = |_| Vec::from_iter((0..count).map(|_| rng.random::<f64>().powi(4) + 0.01));
    let weights = (0..count).map(favoring).chain((0..RANDOM_MIXES).map(mixed));
    let brief: Vec<_> = weights.map(|weights| (weighted(weights, met), BRIEF)).collect();
    // Each descent has a Jacobian of its own, so many at once would take much memory.
    brief
        .chunks(MOST_TOGETHER)
        .try_for_each(|some| add_descents(run, &balanced, some.into()).map(drop))
}

/// Lowers a weighted mean of the objectives within the `held` bands.
fn weighted(weights: Vec<f64>, held: &[bool]) -> Goal {
    let total: f64 = weights.iter().sum();
    Goal {
        weights: weights.iter().map(|weight| weight / total).collect(),
        held: held.to_vec(),
        ..Goal::default()
    }
}
