//! Natural-parameter continuation: follows the equilibrium outward from the design position, one
//! step of an input at a time, and knows when it is lost.
//!
//! Each step predicts the next state from the last few, corrects it by Newton's method, and checks
//! that the linkage is still on the same branch, which is the same way of assembling its parts.
//!
//! Several designs may be solved at once, one in each SIMD lane, and a `Mask` has a bit for each.
//! Lanes take fixed steps, and a lane in any trouble just drops out. A single design halves its
//! step instead, so it either gets through or finds where the linkage locks.

use lanes::Mask;

use super::measure::SolvedCorner;
use super::newton::{Equilibrium, Goal, SETTLING_ITERATIONS};
use super::predictor::Predictor;
use super::preload::carry_corner_weights;
use super::sparse::GROUPS;
use super::step_checks::{binds, rotates_little};
use super::{Elimination, Inputs, Linkage, Real, vectorized};
use crate::mechanism::{Installation, Mechanism};
use crate::{Gauge, Input};

/// From a good start Newton's method needs three iterations. Many more mean that the step was too
/// long.
const STEP_ITERATIONS: usize = 10;
/// On a path that is known to be smooth, a step may be this many times as long.
const SMOOTH_STEPS: f64 = 3.5;
/// The linkage locks where a step of this share of the longest one fails.
const SHORTEST_STEP: f64 = 1.0 / 1024.0;

/// A sweep of one input, and what to read at each of its values.
#[derive(Clone, Debug)]
pub(crate) struct Path {
    /// The other inputs. Only the rack may be held away from zero.
    pub held: Inputs,
    /// The input that is swept.
    pub input: Input,
    /// The swept input's value in each row, in rising order.
    pub values: Vec<f64>,
    pub gauges: Vec<Gauge>,
    /// Whether each row below zero is the mirror image of one above, and so need not be solved.
    pub is_mirrored: bool,
    /// Whether the path is known to be smooth, so that it can be followed in long steps.
    pub is_smooth: bool,
}

impl Path {
    /// A path with no gauges yet, of which nothing more is known.
    pub fn new(held: Inputs, input: Input, values: Vec<f64>) -> Self {
        Self { held, input, values, gauges: Vec::new(), is_mirrored: false, is_smooth: false }
    }
}

/// How far one leg of a path was followed.
#[derive(Clone, Debug)]
pub(crate) struct LegEnd<T> {
    /// The lanes that got to the end.
    pub arrived: Mask,
    /// The input that was moving.
    pub input: Input,
    /// The last inputs that were solved.
    inputs: Inputs,
    /// The state there, if no lane got further.
    state: Vec<T>,
}

impl<T> LegEnd<T> {
    /// The last value of the moving input that was solved.
    pub fn value(&self) -> f64 {
        self.inputs.values[self.input as usize]
    }
}

/// A stretch of a path on which one input moves one way: from zero up, from zero down, or the rack
/// to where it is held.
struct Leg {
    held: Inputs,
    input: Input,
    longest_step: f64,
    goal: Goal,
    /// The lanes that have not dropped out.
    lanes: Mask,
}

impl Leg {
    /// The longest step does not depend on the number of rows, so neither does the branch that is
    /// followed. It is in the input's own unit, and grows so that no leg needs over 200 of them.
    fn new(held: Inputs, input: Input, values: &[f64], goal: Goal, lanes: Mask) -> Self {
        let usual: f64 = match input {
            Input::Travel | Input::Rack => 10.0,
            Input::LongitudinalForce | Input::LateralForce => 1000.0,
            Input::AligningTorque => 50.0,
            Input::Roll => 0.7,
        };
        let longest_step = values.iter().fold(usual, |step, value| step.max(value.abs() / 200.0));
        Self { held, input, longest_step, goal, lanes }
    }
}

/// Designs settled under their preload, from where any path starts.
pub(crate) struct Continuation<'a, T: Clone> {
    pub(super) equilibrium: Equilibrium<'a, T>,
    /// The lanes that have an equilibrium in the design position.
    pub settled: Mask,
    /// The state in the design position, under the preload.
    pub(super) rest: Vec<T>,
    /// The signs of the branch determinants there, which every later state must keep.
    pub(super) rest_branch: [Mask; GROUPS],
    /// The latest states of the leg being followed.
    predictor: Predictor<T>,
    /// The first states of the leg being followed. Reversed, they start the leg that runs the other way.
    first_states: Predictor<T>,
}

impl<'a, T: Real> Continuation<'a, T> {
    /// Settles the linkage at zero travel, which is the contact patch's if `at_patch`.
    pub fn new(
        mechanism: &'a Mechanism,
        elimination: &'a Elimination,
        values: &'a [T],
        at_patch: bool,
    ) -> Self {
        let mut equilibrium = vectorized!(values[0], {
            Equilibrium::new(Linkage::new(mechanism, values), elimination)
        });
        let design = equilibrium.configuration.state.clone();
        let level = Inputs { at_patch, ..Inputs::default() };
        let mut settled = equilibrium.converge(&level, Goal::Rates, SETTLING_ITERATIONS, T::ALL);
        if let Installation::CornerWeight(weight) = mechanism.parts.springs[0].installation {
            settled = carry_corner_weights(&mut equilibrium, weight, settled);
        }
        settled &= rotates_little(&equilibrium, &design);
        let rest = equilibrium.configuration.state.clone();
        let rest_branch = equilibrium.branch;
        let predictor = Predictor::new(&rest);
        let first_states = Predictor::new(&rest);
        Self { equilibrium, settled, rest, rest_branch, predictor, first_states }
    }

    /// Moves the rack to where it is held, follows a path up and then down from zero, and fills in
    /// `readings`, gauge after gauge. Rows that no lane reaches are left as they are.
    pub fn follow(&mut self, path: &Path, mut lanes: Mask, readings: &mut [T]) -> Vec<LegEnd<T>> {
        let mechanism = self.equilibrium.linkage.mechanism;
        let needed =
            |&input: &Input| path.gauges.iter().any(|gauge| gauge.needs_rate(input, mechanism));
        let mut rates: Vec<_> = Input::ALL.into_iter().filter(needed).collect();
        let goal = if rates.is_empty() { Goal::State } else { Goal::Rates };
        // Each step finds these rates itself.
        rates.retain(|&input| input != path.input && Some(input) != path.input.motion());

        let rack = path.held.values[Input::Rack as usize];
        self.predictor.restart(&self.rest);
        if rack != 0.0 {
            let mut leg = Leg::new(path.held, Input::Rack, &[rack], Goal::State, lanes);
            leg.longest_step *= if path.is_smooth { SMOOTH_STEPS } else { 1.0 };
            if !(self.advance(&mut leg, 0.0) && self.advance(&mut leg, rack)) {
                return vec![self.end_of(&leg)];
            }
            lanes = leg.lanes;
            self.predictor.restart(&self.equilibrium.configuration.state);
        }
        self.first_states.restart(self.predictor.last_state());

        let rows = path.values.len();
        let first_up = path.values.partition_point(|&value| value < 0.0);
        let mut ends = Vec::with_capacity(2);
        for is_up in [true, false].into_iter().take(2 - usize::from(path.is_mirrored)) {
            let mut leg = Leg::new(path.held, path.input, &path.values, goal, lanes);
            leg.longest_step *= if path.is_smooth { SMOOTH_STEPS } else { 1.0 };
            if !is_up {
                // The first states of the way up, reversed, lead into the way down.
                std::mem::swap(&mut self.predictor, &mut self.first_states);
                self.predictor.reverse();
            } else if path.values.get(first_up) != Some(&0.0) {
                self.advance(&mut leg, 0.0);
            }
            for taken in 0..if is_up { rows - first_up } else { first_up } {
                let row = if is_up { first_up + taken } else { first_up - 1 - taken };
                if !self.advance(&mut leg, path.values[row]) {
                    break;
                }
                rates.iter().for_each(|&input| self.equilibrium.differentiate(input));
                self.read(path, row, readings);
            }
            ends.push(self.end_of(&leg));
        }
        ends
    }

    fn end_of(&self, leg: &Leg) -> LegEnd<T> {
        let state = if leg.lanes == 0 { self.predictor.last_state().to_vec() } else { Vec::new() };
        LegEnd {
            arrived: leg.lanes,
            input: leg.input,
            inputs: leg.held.with(leg.input, self.predictor.last_input()),
            state,
        }
    }

    /// Steps to the input `target`. Returns whether any lane got there.
    fn advance(&mut self, leg: &mut Leg, target: f64) -> bool {
        let mut step_limit = leg.longest_step;
        while leg.lanes != 0 {
            let from = self.predictor.last_input();
            let steps = ((target - from).abs() / step_limit).ceil();
            let value = if steps <= 1.0 { target } else { from + (target - from) / steps };
            let accepted = self.step(leg, value);
            if accepted == 0
                && T::LANES == 1
                && (value - from).abs() > SHORTEST_STEP * leg.longest_step
            {
                step_limit = 0.5 * (value - from).abs();
                // Near a limit point, where the input can go no further, a polynomial misleads.
                // So go on from the last state alone.
                self.predictor.keep(1);
                continue;
            }
            leg.lanes = accepted;
            if accepted != 0 {
                self.remember(leg.input, value);
            }
            if value == target {
                break;
            }
            step_limit = leg.longest_step.min(1.5 * step_limit);
        }
        leg.lanes != 0
    }

    /// Hands the present equilibrium, at which an input has this `value`, to the predictors.
    fn remember(&mut self, input: Input, value: f64) {
        let Self { equilibrium, predictor, first_states, .. } = self;
        let (state, bodies) = (&equilibrium.configuration.state, equilibrium.linkage.bodies());
        vectorized!(state[0], {
            let among_first = (!first_states.is_full()).then_some(first_states);
            for predictor in [Some(predictor), among_first].into_iter().flatten() {
                predictor.push(value, state, equilibrium.rates(input), bodies);
            }
        });
    }

    /// Solves at the input `value`, finds the tangent there, and returns the lanes that are still
    /// on their branch.
    fn step(&mut self, leg: &Leg, value: f64) -> Mask {
        let equilibrium = &mut self.equilibrium;
        // In a rigid linkage the forces are linear in a load, so the tangent at zero gives them all.
        let is_load = leg.input.motion().is_none() && leg.goal == Goal::State;
        let is_extrapolation_exact = is_load && value != 0.0 && equilibrium.is_rigid();
        if is_extrapolation_exact {
            self.predictor.keep(1);
        }
        vectorized!(self.rest[0], {
            self.predictor.extrapolate(value, &mut equilibrium.configuration.state);
        });
        if is_extrapolation_exact {
            return leg.lanes;
        }
        equilibrium.swept = leg.input;
        let mut accepted = equilibrium.converge(
            &leg.held.with(leg.input, value),
            leg.goal,
            STEP_ITERATIONS,
            leg.lanes,
        );
        // A determinant whose sign has changed means that the linkage has jumped to another branch.
        for (now, at_rest) in equilibrium.branch.iter().zip(self.rest_branch) {
            accepted &= !(now ^ at_rest);
        }
        accepted &= rotates_little(equilibrium, self.predictor.last_state());
        if let Some(motion) = leg.input.motion() {
            if motion != leg.input {
                equilibrium.differentiate(motion);
            }
            accepted &= !binds(equilibrium, motion);
        }
        accepted
    }

    /// Reads each of a path's gauges into one `row` of its column of `readings`. Where only the right
    /// corner is solved, it stands for the left one too.
    fn read(&self, path: &Path, row: usize, readings: &mut [T]) {
        let (rows, corners) = (path.values.len(), self.equilibrium.linkage.wheels.len());
        vectorized!(self.rest[0], {
            for side in 0..corners {
                let corner = SolvedCorner::new(&self.equilibrium, &self.rest, side);
                for (column, gauge) in path.gauges.iter().enumerate() {
                    let place = match gauge.side == side || corners == 1 {
                        true => row,
                        // At the opposite input, the gauge's own corner does what this one does.
                        false if path.is_mirrored && path.values[row] != 0.0 => rows - 1 - row,
                        false => continue,
                    };
                    readings[column * rows + place] = corner.read(gauge.reading);
                }
            }
        });
    }
}

impl Continuation<'_, f64> {
    /// The part that is at the end of its reach where a leg stopped.
    pub fn locked_part(&mut self, end: &LegEnd<f64>) -> String {
        let equilibrium = &mut self.equilibrium;
        let input = end.input.motion().unwrap_or(end.input);
        equilibrium.configuration.state.clone_from(&end.state);
        equilibrium.converge(&end.inputs, Goal::Rates, STEP_ITERATIONS, 1);
        equilibrium.differentiate(input);
        equilibrium
            .linkage
            .fastest_part(&equilibrium.configuration, equilibrium.rates(input))
            .to_owned()
    }
}
