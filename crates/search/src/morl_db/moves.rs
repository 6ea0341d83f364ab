//! What states and actions mean. With these, a trained actor is all that it takes to make designs.

use learn::ddpg::View;
use learn::export::Value;
use rand::{Rng, RngExt};
use rand_distr::Exp1;

/// How far a start lies from the reference at most, as a share of each variable's range.
const START_SPREAD: f32 = 0.1;

/// An episode moves a start near the reference design to a final design, in the unit box.
///
/// The state is the start. But an agent that is to cover a front must be told which part is wanted,
/// so its state is an aim, which is a centered weight for each objective, and it starts at the
/// reference itself.
#[derive(Clone, Debug)]
pub struct Moves {
    /// The reference design, as a share of each variable's range.
    reference: Vec<f32>,
    /// The move of a full action: enough to get to either bound from any start.
    full_move: Vec<f32>,
    /// How many objectives an aim has, if states are aims.
    aimed: Option<usize>,
}

impl Moves {
    pub fn new(reference: &[f64], aimed: Option<usize>) -> Self {
        let reference: Vec<f32> = reference.iter().map(|&share| share as f32).collect();
        let full_move =
            reference.iter().map(|share| share.max(1.0 - share) + START_SPREAD).collect();
        Self { reference, full_move, aimed }
    }

    /// How many numbers a state has.
    pub fn state_width(&self) -> usize {
        self.aimed.unwrap_or(self.reference.len())
    }

    /// Draws `count` random states, one after another.
    pub fn draw_states(&self, count: usize, random: &mut impl Rng) -> Vec<f32> {
        let Some(m) = self.aimed else {
            return (self.reference.iter().cycle().take(count * self.reference.len()))
                .map(|at| (at + random.random_range(-START_SPREAD..=START_SPREAD)).clamp(0.0, 1.0))
                .collect();
        };
        // Uniform on the simplex, which is then centered.
        let mut states: Vec<f32> = (0..count * m).map(|_| random.sample(Exp1)).collect();
        for aim in states.chunks_exact_mut(m) {
            let sum: f32 = aim.iter().sum();
            aim.iter_mut()
                .for_each(|share| *share = INPUT_SCALE * (*share / sum - (m as f32).recip()));
        }
        states
    }

    /// Each state's aim at the front; none if states are starts.
    pub fn aims(&self, states: &[f32]) -> Vec<Vec<f64>> {
        let aims = self.aimed.into_iter().flat_map(|m| states.chunks_exact(m));
        aims.map(|aim| aim.iter().map(|share| f64::from(share / INPUT_SCALE)).collect()).collect()
    }

    /// The final design.
    pub fn design(&self, state: &[f32], action: &[f32]) -> Vec<f64> {
        self.end(state, action).map(|share| f64::from(share.clamp(0.0, 1.0))).collect()
    }

    /// Records [`Self::design`] as a graph, for an export.
    pub fn write<'g>(&self, state: Value<'g>, action: Value<'g>) -> Value<'g> {
        let wide =
            |values: &[f32]| values.iter().map(|&value| f64::from(value)).collect::<Vec<_>>();
        let moved = action * wide(&self.full_move);
        let end = if self.aimed.is_some() { moved + wide(&self.reference) } else { moved + state };
        end.max(0.0).min(1.0)
    }

    /// Where the move would end if there were no bounds.
    fn end<'a>(&'a self, state: &'a [f32], action: &[f32]) -> impl Iterator<Item = f32> {
        let start = if self.aimed.is_some() { &self.reference } else { state };
        let moves = self.full_move.iter().zip(action).map(|(full_move, action)| full_move * action);
        start.iter().zip(moves).map(|(start, moved)| start + moved)
    }
}

/// Networks see the unit box and aims centered and this wide, so that their inputs are of order 1.
const INPUT_SCALE: f32 = 4.0;

/// The actor's loss for moving a whole range past a bound.
const OVERSHOOT_PENALTY: f32 = 100.0;

/// Shows the critic the final design and any aim, which is all that the reward depends on.
///
/// Past a bound the design stops changing and nothing would call the actor back, so there the
/// actor's loss grows with the square of the overshoot.
pub struct FinalDesign(pub Moves);

impl View for FinalDesign {
    fn width(&self) -> usize {
        self.0.reference.len() + self.0.aimed.unwrap_or(0)
    }

    fn show(&self, state: &[f32], action: &[f32], shown: &mut [f32]) {
        let (shown, aim) = shown.split_at_mut(action.len());
        aim.copy_from_slice(&state[..aim.len()]);
        for (shown, end) in shown.iter_mut().zip(self.0.end(state, action)) {
            *shown = INPUT_SCALE * (end.clamp(0.0, 1.0) - 0.5);
        }
    }

    fn pull_back(&self, state: &[f32], action: &[f32], by_shown: &[f32], by_action: &mut [f32]) {
        let moves = self.0.end(state, action).zip(&self.0.full_move);
        for ((by_action, by_shown), (end, full_move)) in
            by_action.iter_mut().zip(by_shown).zip(moves)
        {
            let overshoot = end - end.clamp(0.0, 1.0);
            let by_end = if overshoot == 0.0 {
                INPUT_SCALE * by_shown
            } else {
                2.0 * OVERSHOOT_PENALTY * overshoot
            };
            *by_action = full_move * by_end;
        }
    }
}

#[cfg(test)]
mod tests {
    use foundation::random::stream;

    use super::*;

    #[test]
    fn every_start_reaches_both_bounds() {
        let moves = Moves::new(&[0.0, 0.2, 0.5, 1.0], None);
        for start in moves.draw_states(100, &mut stream(0, 0)).chunks(4) {
            assert_eq!(moves.design(start, &[-1.0; 4]), [0.0; 4]);
            assert_eq!(moves.design(start, &[1.0; 4]), [1.0; 4]);
        }
    }

    #[test]
    fn the_actors_slopes_equal_finite_differences() {
        let view = FinalDesign(Moves::new(&[0.5, 0.3, 0.5], None));
        let start = [0.45, 0.25, 0.6];
        let by_shown = [2.0, -3.0, 0.5];
        let loss = |action: &[f32]| {
            let mut shown = [0.0; 3];
            view.show(&start, action, &mut shown);
            let overshoots = view.0.end(&start, action).map(|end| end - end.clamp(0.0, 1.0));
            (shown.iter().zip(by_shown).zip(overshoots))
                .map(|((shown, slope), over)| shown * slope + OVERSHOOT_PENALTY * over * over)
                .sum::<f32>()
        };
        // Inside the box, below it and above it.
        let action = [0.3, -0.5, 0.9];
        let mut by_action = [0.0; 3];
        view.pull_back(&start, &action, &by_shown, &mut by_action);
        for (index, slope) in by_action.into_iter().enumerate() {
            let mut up = action;
            let mut down = action;
            up[index] += 0.01;
            down[index] -= 0.01;
            assert!(((loss(&up) - loss(&down)) / 0.02 - slope).abs() < 1e-3);
        }
    }
}
