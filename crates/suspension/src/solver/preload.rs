//! Finds the springs' preloads that give each wheel its corner weight at zero travel.

use lanes::Mask;

use super::newton::{Equilibrium, Goal, SETTLING_ITERATIONS};
use super::{Real, vectorized};
use crate::parameters::Slot;

/// The vertical forces are nearly linear in the preloads, so a fixed number of Newton steps serves,
/// and no lane's result depends on another's.
const ROUNDS: usize = 4;

/// Starts from a settled linkage whose preloads equal the weights, which are at the slot `weight`.
/// On a solid axle each spring loads both wheels, so the two preloads are found together. Returns
/// those of the `lanes` whose forces are within 1e-6 of their weights.
pub(super) fn carry_corner_weights<T: Real>(
    equilibrium: &mut Equilibrium<T>,
    weight: Slot,
    mut lanes: Mask,
) -> Mask {
    let level = equilibrium.inputs;
    let linkage = &equilibrium.linkage;
    let corners = linkage.wheels.len();
    // Each corner's first spring is its main one.
    let springs = [0, linkage.mechanism.parts.springs.len()];
    let jacks = [0, corners - 1].map(|side| linkage.wheels[side].jack_row);
    let weights = [0, 1].map(|side| linkage.side(side).values[weight]);
    vectorized!(weights[0], {
        let (zero, one) = (weights[0].splat(0.0), weights[0].splat(1.0));
        let mut preloads = weights;
        for _ in 0..ROUNDS {
            // `rates[a][b]` is the rate of wheel b's force by spring a's preload.
            let mut rates = [[one, zero], [zero, one]];
            let mut misses = [zero; 2];
            for side in 0..corners {
                misses[side] = weights[side] - equilibrium.configuration.state[jacks[side]];
                let by_preload = equilibrium.rate_by_preload(springs[side]);
                for wheel in 0..corners {
                    rates[side][wheel] = by_preload[jacks[wheel]];
                }
            }
            let determinant = rates[0][0] * rates[1][1] - rates[0][1] * rates[1][0];
            for side in 0..corners {
                let other = 1 - side;
                let change =
                    rates[other][other] * misses[side] - rates[other][side] * misses[other];
                preloads[side] = preloads[side] + change / determinant;
                equilibrium.linkage.springs[springs[side]].set_preload(preloads[side]);
            }
            lanes = equilibrium.converge(&level, Goal::Rates, SETTLING_ITERATIONS, lanes);
        }
        for side in 0..corners {
            let share = equilibrium.configuration.state[jacks[side]] / weights[side] - one;
            lanes &= (share * share).less_than(one.splat(1e-12));
        }
        lanes
    })
}
