//! Follows a car's steady states from straight running to the limit of its grip.
//!
//! The acceleration is raised in steps while the tires follow easily. Near the limit it can rise
//! no further, so there the tires' slip is raised instead, until the acceleration falls.

use ride::GRAVITY;

use crate::state::Variable;
use crate::steady::{Balance, Balancer, Condition};

/// No tire is worth following past this slip.
const MOST_SLIP: f64 = 0.35;
/// The slip takes over once one step raises it by this factor, on top of what a linear tire needs.
const STEEPEST_RISE: f64 = 1.15;
const SHORTEST_SLIP_STEP: f64 = 2e-4;
const REFINEMENTS: usize = 3;
/// No car reaches this many g.
const MOST_G: f64 = 12.0;

/// One way of loading a car up.
#[derive(Clone, Copy)]
pub(crate) struct Approach {
    /// The speed or the radius that is held.
    pub path: Condition,
    /// The forward and the leftward part of the acceleration's direction.
    pub direction: [f64; 2],
    /// The longest step, in g.
    pub step_g: f64,
}

impl Balancer<'_> {
    /// The steady state at `size_g` along a direction, by steps from a `start` that is nearly straight.
    pub fn reach(&mut self, approach: Approach, start: &Balance, size_g: f64) -> Option<Balance> {
        let steps = (size_g / approach.step_g).ceil().max(1.0);
        (1..=steps as usize).try_fold(start.clone(), |last, step| {
            let size =
                Condition::Acceleration(approach.direction, GRAVITY * size_g * step as f64 / steps);
            self.near(Condition::along(approach.path, approach.direction, size), &last)
        })
    }

    /// The steady states from `start` on, by rising acceleration. The last is the limit.
    pub fn up_to_limit(&mut self, approach: Approach, start: Balance) -> Vec<Balance> {
        let Approach { path, direction, step_g } = approach;
        let size = |balance: &Balance| balance.acceleration(direction) / GRAVITY;
        let first_step = (size(&start) / step_g).round() as usize + 1;
        let mut states = vec![start];
        for step in first_step..(MOST_G / step_g) as usize {
            let (before, last) =
                (&states[states.len().saturating_sub(2)], &states[states.len() - 1]);
            let wanted = Condition::Acceleration(direction, GRAVITY * step_g * step as f64);
            let next = self.beyond(Condition::along(path, direction, wanted), [before, last], 1.0);
            let if_linear = last.slip() * step as f64 / (step - 1) as f64;
            match next.filter(|next| self.can_hold(next)) {
                Some(next) if step <= 2 || next.slip() < STEEPEST_RISE * if_linear => {
                    states.push(next)
                }
                _ => break,
            }
        }

        let mut slip_step = (0.2 * states[states.len() - 1].slip()).max(0.004);
        while slip_step > SHORTEST_SLIP_STEP {
            let (before, last) =
                (&states[states.len().saturating_sub(2)], &states[states.len() - 1]);
            let share = (slip_step / (last.slip() - before.slip())).clamp(0.0, 2.0);
            let wanted =
                Condition::along(path, direction, Condition::Slip(last.slip() + slip_step));
            let next =
                self.beyond(wanted, [before, last], share).filter(|next| self.can_hold(next));
            match next {
                Some(next) if size(&next) <= size(last) && states.len() >= 2 => {
                    let around = [before.clone(), last.clone(), next];
                    let peak = self.peak(approach, around);
                    states.retain(|state| state.slip() < peak.slip() && size(state) < size(&peak));
                    states.push(peak);
                    break;
                }
                Some(next) if (0.0..step_g).contains(&(size(&next) - size(last))) => {
                    slip_step *= if size(&next) - size(last) < 0.5 * step_g { 1.5 } else { 1.0 };
                    states.push(next);
                }
                _ => slip_step *= 0.4,
            }
        }
        states
    }

    /// Whether a state is within the steering's reach, the tires' range and the car's balance.
    fn can_hold(&self, balance: &Balance) -> bool {
        balance.inputs.rack.abs() <= 1.25 * self.car.rack_reach
            && balance.slip() <= MOST_SLIP
            && balance.of_body(Variable::Roll).abs() < 0.35
    }

    /// The state of the greatest acceleration, by parabolas through three states around it.
    fn peak(
        &mut self,
        Approach { path, direction, .. }: Approach,
        mut around: [Balance; 3],
    ) -> Balance {
        for _ in 0..REFINEMENTS {
            let [(a, at_a), (b, at_b), (c, at_c)] =
                around.each_ref().map(|state| (state.slip(), state.acceleration(direction)));
            let (left, right) = ((b - a) * (at_b - at_c), (b - c) * (at_b - at_a));
            let top = b - 0.5 * ((b - a) * left - (b - c) * right) / (left - right);
            let side = if top < b { 0 } else { 2 };
            let share = (top - b) / (b - around[side].slip());
            let wanted = Condition::along(path, direction, Condition::Slip(top));
            let Some(found) = self.beyond(wanted, [&around[side], &around[1]], share) else {
                break;
            };
            if found.acceleration(direction) > at_b {
                around[2 - side] = std::mem::replace(&mut around[1], found);
            } else {
                around[side] = found;
            }
        }
        let [_, peak, _] = around;
        peak
    }
}
