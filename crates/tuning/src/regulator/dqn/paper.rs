//! The agent's task as the paper prints it: added steps, and a reward from a simulated drive.

use foundation::random::stream;
use learn::dqn::{Agent, Settings};
use ride::{Car, CarState, ClosedLoop, Course, LinearStepper, Road, Signal, Signals};
use search::{Run, Stop};

use super::moves::{ACTIONS, Moves};
use crate::Tuner;
use crate::regulator::tuner::DEFAULT_R;

pub(crate) const EPISODES: usize = 2000;
pub(crate) const STEPS: usize = 250;
/// What a step adds to each weight.
const WEIGHT_STEPS: [f64; 4] = [5e4, 1e3, 10.0, 0.01];
/// What a step adds to `r`, which starts at [`DEFAULT_R`].
const R_STEP: f64 = 1e-8;
/// The body's displacement that earns the first bonus, in m.
const THRESHOLD: f64 = 0.005;
const AGENT: Settings = Settings {
    state: 10,
    actions: ACTIONS,
    hidden: 64,
    replay: 50_000,
    batch: 32,
    discount: 0.99,
    target_interval: 250,
};
const STEPS_PER_UPDATE: usize = 4;
const LEARNING_RATE: f64 = 1e-3;
/// The share of random actions falls from 1 to this.
const LEAST_EXPLORATION: f64 = 0.2;

/// Weights that earned a bonus on the drive, and are within the limits by the exact statistics.
pub(crate) struct Stored {
    row: usize,
    bonus: f64,
    closed: ClosedLoop,
}

struct PaperTask<'a> {
    tuner: &'a Tuner,
    course: Course,
    /// A buffer for a drive's states, which is used again at each step.
    states: Vec<CarState>,
    weights: [f64; 4],
    r: f64,
    stored: &'a mut Vec<Stored>,
}

/// Trains until an episode has stored weights that earn both bonuses.
pub(crate) fn search(
    tuner: &Tuner,
    run: &mut Run,
    seed: u64,
    stored: &mut Vec<Stored>,
) -> Result<(), Stop> {
    let course = Road::Random(tuner.road).course(tuner.speed, 100.0, seed);
    let mut task =
        PaperTask { tuner, course, states: Vec::new(), weights: [0.0; 4], r: DEFAULT_R, stored };
    let random = &mut stream(seed, 0);
    let mut agent = Agent::new(AGENT, random);
    let exploring_steps = (0.2 * run.remaining() as f64).clamp(1.0, 20_000.0);
    for episode in 0.. {
        let mut state = task.reset(run);
        for step in episode * STEPS..(episode + 1) * STEPS {
            let exploration = (1.0 - step as f64 / exploring_steps).max(LEAST_EXPLORATION);
            let action = agent.act(&state, exploration, random);
            let (next, reward) = task.step(run, Moves::of_action(action))?;
            agent.remember(&state, action, reward as f32, &next);
            if step % STEPS_PER_UPDATE == 0 {
                agent.train(LEARNING_RATE, random);
            }
            state = next;
        }
        if task.is_solved() {
            break;
        }
    }
    Ok(())
}

/// The reward for comfort, where `share` is the body's displacement over [`THRESHOLD`]: 20 below
/// 5 mm, and 100 more below 4 mm.
fn bonus(share: f64) -> f64 {
    20.0 * f64::from(share < 1.0) + 100.0 * f64::from(share < 0.8)
}

/// Of the stored weights with the highest bonus, the row with the least product of the comfort and the
/// road-holding index.
pub(crate) fn choose(stored: &[Stored]) -> Option<usize> {
    let most = stored.iter().map(|stored| stored.bonus).reduce(f64::max)?;
    let indexed = stored.iter().filter(|stored| stored.bonus == most).map(|stored| {
        let index = |signal| stored.closed.frequency_index(signal);
        (index(Signal::BodyDisplacement) * index(Signal::DynamicTireLoad), stored.row)
    });
    indexed.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, row)| row)
}

impl PaperTask<'_> {
    /// The car's five constants and the five weights, on a logarithmic scale.
    fn observation(&self) -> Vec<f32> {
        let Car { body_mass, wheel_mass, spring_rate, damping, tire_rate } = self.tuner.car;
        let constants = [body_mass, wheel_mass, spring_rate, damping + 1.0, tire_rate];
        let values = constants.into_iter().chain(self.weights).chain([self.r]);
        values.map(|value| value.max(1e-12).log10() as f32 / 5.0).collect()
    }

    /// The drive's root mean squares of the signals that the reward can name.
    fn drive(&mut self, closed: &ClosedLoop) -> Signals {
        let car = closed.car();
        let feedback = closed.feedback();
        LinearStepper::new(&car, feedback.gain, self.course.step).run(
            CarState::default(),
            &self.course.heights,
            &mut self.states,
        );
        let mut sums = [0.0; 4];
        for (state, road) in self.states.iter().zip(&self.course.heights) {
            let values = [
                state.body_height_m,
                state.travel_m(),
                car.tire_rate * (road - state.wheel_height_m),
                feedback.force(state, 0.0),
            ];
            sums = std::array::from_fn(|index| sums[index] + values[index] * values[index]);
        }
        let [body, travel, tire, force] = sums.map(|sum| (sum / self.states.len() as f64).sqrt());
        Signals::from_fn(|signal| match signal {
            Signal::BodyDisplacement => body,
            Signal::Travel => travel,
            Signal::DynamicTireLoad => tire,
            Signal::Force => force,
            Signal::BodyAcceleration | Signal::WkAcceleration => f64::NAN,
        })
    }

    /// Starts an episode from the file's weights, and returns its first observation.
    fn reset(&mut self, run: &Run) -> Vec<f32> {
        self.r = DEFAULT_R;
        for (weight, variable) in self.weights.iter_mut().zip(&run.definition().variables) {
            *weight = DEFAULT_R * 10_f64.powf(variable.start);
        }
        self.observation()
    }

    /// Takes one step, at the cost of one evaluation, and returns the observation and the reward.
    /// Ratios stop at their bounds. A step that leaves `r` no longer positive is refused.
    fn step(&mut self, run: &mut Run, moves: Moves) -> Result<(Vec<f32>, f64), Stop> {
        let r = self.r + moves.r * R_STEP;
        let is_positive = r > 0.5 * R_STEP;
        if is_positive {
            let [least, most] = self.tuner.weight_ratio.map(|ratio| ratio * r);
            self.weights = std::array::from_fn(|index| {
                (self.weights[index] + moves.weights[index] * WEIGHT_STEPS[index])
                    .clamp(least, most)
            });
            self.r = r;
        }
        let ratios = run.definition().variables.iter().zip(self.weights);
        let point = ratios.map(|(variable, weight)| variable.to_unit((weight / self.r).log10()));
        let exact = run.evaluate(&[point.collect()])?.pop().and_then(Result::ok);
        let valid = exact.filter(|_| is_positive).and_then(|exact| {
            let weights = self.tuner.weights(&run.history().design(exact.row));
            Some((self.tuner.closed_loop(weights).ok()?, exact))
        });
        let Some((closed, exact)) = valid else { return Ok((self.observation(), -100.0)) };
        let deviations = self.drive(&closed);
        let broken =
            self.tuner.requirements.shares(&deviations).filter(|(_, share)| *share > 1.0).count();
        let body = deviations[Signal::BodyDisplacement];
        let bonus = bonus(body / THRESHOLD);
        if bonus > 0.0 && exact.score.merit.is_feasible() {
            self.stored.push(Stored { row: exact.row, bonus, closed });
        }
        Ok((self.observation(), -1000.0 * body - broken as f64 + bonus))
    }

    fn is_solved(&self) -> bool {
        self.stored.iter().any(|stored| stored.bonus == bonus(0.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::regulator::tuner::papers_ride;

    #[test]
    fn the_drive_agrees_with_the_full_simulation() {
        // Smooth enough that the tire stays on the road.
        let ride = papers_ride(32e-6);
        let tuner = &Tuner::new(&ride).unwrap();
        let closed = ride.closed_loop().unwrap();
        let course = ride.drive.course(0);
        let full = ride.simulation(closed.feedback()).run(&course).unwrap().deviations();
        let quick = PaperTask {
            tuner,
            course,
            states: Vec::new(),
            weights: [0.0; 4],
            r: DEFAULT_R,
            stored: &mut Vec::new(),
        }
        .drive(&closed);
        for signal in
            [Signal::BodyDisplacement, Signal::Travel, Signal::DynamicTireLoad, Signal::Force]
        {
            assert!((quick[signal] / full[signal] - 1.0).abs() < 0.01, "{signal:?}");
        }
    }
}
