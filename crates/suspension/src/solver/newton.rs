//! One equilibrium by Newton's method, and its rates by the rig's inputs.

use lanes::Mask;

use super::configuration::Configuration;
use super::equations::{Equations, add_three};
use super::sparse::{GROUPS, System};
use super::wheel::Inputs;
use super::{Elimination, LEVER_MM, Linkage, Real, STIFFNESS_N_PER_MM, Vec3, vectorized};
use crate::Input;

/// The first equilibrium needs many iterations: the preload comes on at once, and a progressive
/// bushing first overshoots by far.
pub(super) const SETTLING_ITERATIONS: usize = 60;

/// What has to be accurate after an iteration.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    /// The state, whose error is about the square of the last step.
    State,
    /// Its rates too. They come from the Jacobian before the last step, so that must be smaller.
    Rates,
}

impl Goal {
    /// The longest last step, in mm. Lanes keep within a thirtieth of the error that the model's
    /// validation allows; a single design is solved to rounding.
    fn tolerance<T: Real>(self) -> f64 {
        match self {
            _ if T::LANES == 1 => 1e-7,
            Self::Rates => 2e-6,
            Self::State => 6e-3,
        }
    }
}

/// A linkage with its state, and the workspace to solve for it.
pub(super) struct Equilibrium<'a, T: Clone> {
    pub linkage: Linkage<'a, T>,
    pub configuration: Configuration<T>,
    /// What the last iteration solved for.
    pub inputs: Inputs,
    /// For each group of unknowns, the lanes in which the branch determinant is negative.
    pub branch: [Mask; GROUPS],
    /// The input by which every iteration also finds the state's rate.
    pub swept: Input,
    /// The state's rate by each input, as it was last found. A body's
    /// rotation entries hold its angular velocity.
    rates: [Vec<T>; Input::ALL.len()],
    elimination: &'a Elimination,
    jacobian: Vec<T>,
    imbalance: Vec<T>,
    /// The imbalance's rate by the swept input.
    imbalance_rate: Vec<T>,
    step: Vec<T>,
}

impl<'a, T: Real> Equilibrium<'a, T> {
    #[inline(always)]
    pub fn new(linkage: Linkage<'a, T>, elimination: &'a Elimination) -> Self {
        let zeros = vec![linkage.zero(); linkage.unknowns];
        Self {
            configuration: linkage.design_configuration(),
            inputs: Inputs::default(),
            branch: [0; GROUPS],
            rates: std::array::from_fn(|_| zeros.clone()),
            elimination,
            swept: Input::Travel,
            jacobian: vec![linkage.zero(); elimination.stored],
            imbalance_rate: zeros.clone(),
            imbalance: zeros.clone(),
            step: zeros,
            linkage,
        }
    }

    /// Iterates from the present state until the step is small in each of the `wanted` lanes.
    /// Returns those that converged.
    ///
    /// A lane that has converged waits, without its last step, for the others. So its result and
    /// its factors are the same bits whatever shares the register.
    pub fn converge(
        &mut self,
        inputs: &Inputs,
        goal: Goal,
        iterations: usize,
        wanted: Mask,
    ) -> Mask {
        vectorized!(self.step[0], {
            self.inputs = *inputs;
            let mut converged = 0;
            let mut waiting = wanted;
            for _ in 0..iterations {
                self.assemble(inputs);
                self.solve_step();
                let size = self.size_squared(&self.step);
                converged = self.converged(size, goal);
                // A lane whose step is over ten levers long has diverged, and is given up.
                waiting &= !converged & size.less_than(size.splat(LEVER_MM * LEVER_MM * 100.0));
                if waiting == 0 {
                    break;
                }
                self.take_step(waiting);
            }
            self.take_step(converged);
            self.linkage.update_poses(&mut self.configuration);
            converged & wanted
        })
    }

    /// The lanes in which a step of this squared size is the last one that the goal needs.
    #[inline(always)]
    fn converged(&self, size_squared: T, goal: Goal) -> Mask {
        /// A spring's deflection changes by less than this many times a step's size.
        const LEVERAGE: f64 = 4.0;
        let within = |goal: Goal| size_squared.splat(goal.tolerance::<T>().powi(2));
        let small = size_squared.less_than(within(goal));
        let tiny = size_squared.less_than(within(Goal::Rates));
        if small == tiny {
            return tiny;
        }
        // Across a kink in a force, Newton's error is of the last step's own size and not of its
        // square. So near one, the tighter tolerance holds.
        let room = self.linkage.distance_to_kink(&self.configuration).times(1.0 / LEVERAGE);
        tiny | (small & size_squared.less_than(room * room))
    }

    /// Finds the state's rate by an input, on the factors of the last iteration.
    pub fn differentiate(&mut self, input: Input) {
        vectorized!(self.step[0], {
            self.linkage.input_rate(&self.configuration, &self.inputs, input, &mut self.imbalance);
            let solution = &mut self.rates[input as usize];
            self.elimination
                .solve(&mut self.jacobian, System { right_side: &mut self.imbalance, solution });
        });
    }

    /// The state's rate by one spring's preload, on the factors of the last iteration.
    pub fn rate_by_preload(&mut self, spring: usize) -> &[T] {
        vectorized!(self.step[0], {
            self.imbalance.fill(self.linkage.zero());
            self.linkage.springs[spring].add_preload_rate(&self.configuration, &mut self.imbalance);
            let system = System { right_side: &mut self.imbalance, solution: &mut self.step };
            self.elimination.solve(&mut self.jacobian, system);
        });
        &self.step
    }

    /// Whether no load moves anything.
    pub fn is_rigid(&self) -> bool {
        let parts = &self.linkage.mechanism.parts;
        self.elimination.is_rigid
            && parts.rack_stiffness.is_none()
            && parts.links.iter().all(|link| link.stiffness.is_none())
    }

    pub fn rates(&self, input: Input) -> &[T] {
        &self.rates[input as usize]
    }

    fn assemble(&mut self, inputs: &Inputs) {
        vectorized!(self.step[0], {
            self.jacobian.fill(self.linkage.zero());
            self.imbalance.fill(self.linkage.zero());
            self.linkage.update_poses(&mut self.configuration);
            let mut equations = Equations {
                jacobian: &mut self.jacobian,
                row_starts: &self.elimination.row_starts,
                imbalance: &mut self.imbalance,
            };
            self.linkage.assemble(&self.configuration, inputs, &mut equations);
            self.linkage.input_rate(
                &self.configuration,
                inputs,
                self.swept,
                &mut self.imbalance_rate,
            );
        });
    }

    fn solve_step(&mut self) {
        self.branch = vectorized!(self.step[0], {
            let rates = &mut self.rates[self.swept as usize];
            let systems = [
                System { right_side: &mut self.imbalance, solution: &mut self.step },
                System { right_side: &mut self.imbalance_rate, solution: rates },
            ];
            self.elimination.factor_and_solve(&mut self.jacobian, systems)
        });
    }

    /// A step's squared length, with rotations and forces expressed in mm.
    #[inline(always)]
    fn size_squared(&self, step: &[T]) -> T {
        let [mut shifts, mut rotations, mut forces] = [self.linkage.zero(); 3];
        for body in 0..self.linkage.bodies() {
            let shift = Vec3::at(step, 6 * body);
            let rotation = Vec3::at(step, 6 * body + 3);
            (shifts, rotations) = (shifts + shift.dot(shift), rotations + rotation.dot(rotation));
        }
        for &force in &step[self.linkage.first_force()..] {
            forces = forces.add_product(force, force);
        }
        shifts
            + rotations.times(LEVER_MM * LEVER_MM)
            + forces.times(1.0 / (STIFFNESS_N_PER_MM * STIFFNESS_N_PER_MM))
    }

    /// Adds the step to the state in some lanes.
    #[inline(always)]
    fn take_step(&mut self, lanes: Mask) {
        let state = &mut self.configuration.state;
        let zero = self.linkage.zero();
        let rotations_end = 6 * self.linkage.bodies();
        for first in (0..rotations_end).step_by(6) {
            let rotation = Vec3::at(state, first + 3).gibbs_change(Vec3::at(&self.step, first + 3));
            for (first, change) in [(first, Vec3::at(&self.step, first)), (first + 3, rotation)] {
                let Vec3 { x, y, z } = change;
                let [x, y, z] =
                    [x.select(lanes, zero), y.select(lanes, zero), z.select(lanes, zero)];
                add_three(state, first, Vec3 { x, y, z });
            }
        }
        for (value, step) in state[rotations_end..].iter_mut().zip(&self.step[rotations_end..]) {
            *value = *value + step.select(lanes, zero);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::super::ordering::dense_jacobian;
    use super::*;
    use crate::Suspension;

    /// Away from equilibrium, so that every multiplier and geometric term is in play.
    #[test]
    fn the_jacobian_matches_finite_differences() {
        let mut rng = foundation::random::stream(1, 0);
        for name in [
            "double-wishbone-compliant/suspension",
            "macpherson-compliant/suspension",
            "five-link-compliant/suspension",
            "push-rod-rigid/suspension",
            "double-wishbone-equipped/suspension",
            "front-subframe/suspension",
            "t-bar/suspension",
            "heave-spring/suspension",
            "solid-watt/suspension",
            "twist-beam",
        ] {
            let path = format!("{}/tests/reference/{name}.toml", env!("CARGO_MANIFEST_DIR"));
            let suspension =
                Suspension::from_source(&input::Source::read(path.as_ref()).unwrap()).unwrap();
            let linkage = Linkage::new(&suspension.mechanism, suspension.parameters().values());
            let size = linkage.unknowns;
            let units = linkage.units();
            let free = linkage.free_unknowns();
            let mut at = Equilibrium::new(linkage, &suspension.elimination);
            free.iter().for_each(|&index| {
                at.configuration.state[index] = 3.0 * units[index] * rng.random_range(-1.0..1.0)
            });
            // The bar's twist is written for arms that are on their hinges.
            let bodies = suspension.mechanism.parts.bodies.len();
            for arm in suspension
                .mechanism
                .parts
                .anti_roll_bar
                .iter()
                .flat_map(|bar| [bar.body, bar.body + bodies])
            {
                (at.configuration.state[6 * arm + 3], at.configuration.state[6 * arm + 5]) =
                    (0.0, 0.0);
            }
            // A weld is written for halves that have turned alike.
            for &half in &suspension.mechanism.parts.welded {
                let mirrored = -at.configuration.gibbs(half).mirrored();
                at.configuration.state[6 * (half + bodies) + 3..][..3]
                    .copy_from_slice(&mirrored.to_array());
            }
            let state = at.configuration.state.clone();
            let inputs = Inputs {
                values: [10.0, 900.0, -700.0, 5.0, 30.0, 2.0],
                opposite: true,
                at_patch: name.contains("equipped"),
            };
            at.assemble(&inputs);
            let jacobian = dense_jacobian(&at.linkage, &at.configuration, &inputs);
            for &column in &free {
                let [after, before] = [1e-4, -1e-4].map(|change| {
                    at.configuration.state.clone_from(&state);
                    at.step.fill(0.0);
                    at.step[column] = change * units[column];
                    at.take_step(1);
                    at.assemble(&inputs);
                    at.imbalance.clone()
                });
                for &row in &free {
                    let measured = (before[row] - after[row]) / 2e-4;
                    let analytic = jacobian[row * size + column] * units[column];
                    let error = (measured - analytic).abs() * units[row];
                    // A beam's rows sum such large terms that the difference's own rounding shows.
                    let rounding = 1e-9 * (before[row] * units[row]).abs();
                    assert!(
                        error < 1e-4 + 1e-7 * (analytic * units[row]).abs() + rounding,
                        "{name} ({row}, {column}): {measured} against {analytic}"
                    );
                }
            }
        }
    }
}
