//! The agent's task: episodes of shrinking steps in the logarithms of the ratios, with restarts.

use foundation::random::Random;
use rand::RngExt;
use search::{Run, Stop, Variable};

use super::design::Design;
use super::moves::Moves;
use super::observation::View;
use crate::Tuner;

/// The steps in an episode.
const STEPS: usize = 10;
/// The size of the first step from a new start, in decades.
const LARGEST_STEP: f64 = 2.0;
/// Each step's size over that of the step before.
const SHRINKAGE: f64 = 0.7;
/// The least size of the first step from the best design, in decades.
const SMALLEST_RESTART: f64 = 0.02;
/// No step is smaller than this, in decades.
const SMALLEST_STEP: f64 = 0.005;

/// Chooses a walk's actions, and may learn from them.
pub(super) trait Walker {
    /// The action to take after this observation.
    fn act(&mut self, state: &[f32], random: &mut Random) -> usize;

    /// Hears what came of an action.
    fn learn(&mut self, _step: Transition, _random: &mut Random) {}
}

/// One step of a walk.
pub(super) struct Transition<'a> {
    pub state: &'a [f32],
    pub action: usize,
    pub next_state: &'a [f32],
    /// The design's [cost](Design::cost) before and after the step.
    pub costs: [f64; 2],
}

/// Walks until the run stops. The first episode starts from the file's weights. Later ones start in
/// turn from the best design so far and from a random one.
pub(super) fn walk(
    tuner: &Tuner,
    run: &mut Run,
    walker: &mut impl Walker,
    random: &mut Random,
) -> Result<(), Stop> {
    let view = View::new(tuner);
    let definition = run.definition();
    let mut best: Option<Design> = None;
    for episode in 0.. {
        let (start, mut step) = match &best {
            // The distance left to the optimum is unknown, so each restart draws its step size.
            Some(best) if episode % 2 == 1 => {
                let share = (SMALLEST_RESTART / LARGEST_STEP).powf(random.random());
                (Some(best.clone()), share * LARGEST_STEP)
            }
            _ if episode == 0 => (Design::evaluate(run, definition.unit_start())?, LARGEST_STEP),
            _ => (Design::evaluate(run, random.random::<[f64; 4]>().to_vec())?, LARGEST_STEP),
        };
        let Some(mut design) = start else { continue };
        keep_best(&mut best, &design);
        let mut state = view.observe(&design, step);
        for _ in 0..STEPS {
            let action = walker.act(&state, random);
            let point = moved(&design.point, &definition.variables, Moves::of_action(action), step);
            let cost_before = design.cost();
            // A step to weights that have no regulator is taken back.
            design = Design::evaluate(run, point)?.unwrap_or(design);
            keep_best(&mut best, &design);
            step = (step * SHRINKAGE).max(SMALLEST_STEP);
            let next_state = view.observe(&design, step);
            let costs = [cost_before, design.cost()];
            walker.learn(
                Transition { state: &state, action, next_state: &next_state, costs },
                random,
            );
            state = next_state;
        }
    }
    Ok(())
}

/// A point of the unit box after moves of `step` decades each. Ratios stop at their bounds.
fn moved(point: &[f64], variables: &[Variable], moves: Moves, step: f64) -> Vec<f64> {
    (point.iter().zip(variables).zip(moves.of_ratios()))
        .map(|((share, variable), steps)| share + step * steps / (variable.upper - variable.lower))
        .map(|share| share.clamp(0.0, 1.0))
        .collect()
}

fn keep_best(best: &mut Option<Design>, design: &Design) {
    if best.as_ref().is_none_or(|best| design.beats(best)) {
        *best = Some(design.clone());
    }
}
