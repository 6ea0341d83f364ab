//! The training of one agent on many cars.

use foundation::progress::unobserved;
use foundation::random::{Random, stream};
use learn::dqn::{Agent, Settings};
use search::Run;

use super::agent::WeightAgent;
use super::family::draw_ride;
use super::moves::{ACTIONS, Moves};
use super::observation::OBSERVED;
use super::walk::{Transition, Walker, walk};
use crate::Tuner;

const AGENT: Settings = Settings {
    state: OBSERVED,
    actions: ACTIONS,
    hidden: 128,
    replay: 200_000,
    batch: 128,
    discount: 0.85,
    target_interval: 250,
};
const STEPS_PER_UPDATE: usize = 16;
/// Adam's first rate, which falls to zero over the training.
const LEARNING_RATE: f64 = 1.5e-3;
/// The share of random actions falls from 1 to this, within the first tenth of the training.
const LEAST_EXPLORATION: f64 = 0.25;
/// The evaluations of a direct search on each car, whose result the rewards are measured from.
const DIRECT_EVALUATIONS: usize = 60;
/// The evaluations of the agent's walk on each car.
const WALK_EVALUATIONS: usize = 176;
/// The score is linear in the cost up to about this far above the lowest, and logarithmic beyond.
/// Halving a small gap then earns nearly as much as halving a large one.
const LINEAR_GAP: f64 = 0.03;

impl WeightAgent {
    /// Trains a new agent on this many [drawn cars](draw_ride), one after another. Each car takes
    /// 236 evaluations.
    pub fn train(cars: usize, seed: u64) -> Self {
        let random = &mut stream(seed, 0);
        let features: Vec<_> =
            (0..ACTIONS).map(|action| Moves::of_action(action).quadratic_terms()).collect();
        let agent = Agent::with_features(AGENT, &features, random);
        let mut learner = Learner { agent, steps: 0, share_done: 0.0, lowest_cost: f64::INFINITY };
        for car in 0..cars {
            let tuner =
                Tuner::new(&draw_ride(random)).expect("a drawn ride has a regulator to tune");
            let lowest =
                tuner.short_search(DIRECT_EVALUATIONS, |run| run.progress().lowest_mean_objective);
            learner.lowest_cost = lowest.unwrap_or(f64::INFINITY);
            learner.share_done = car as f64 / cars as f64;
            let observer = &mut unobserved;
            // The walk ends only when its budget is spent.
            let _ = walk(
                &tuner,
                &mut Run::new(&tuner, WALK_EVALUATIONS, observer),
                &mut learner,
                random,
            );
        }
        Self { values: Some(learner.agent.network()) }
    }
}

/// An agent in training.
struct Learner {
    agent: Agent,
    steps: usize,
    /// How far the training has come, from 0 to 1.
    share_done: f64,
    /// The lowest cost known for the current car. It shapes the rewards, and the agent never sees it.
    lowest_cost: f64,
}

impl Walker for Learner {
    fn act(&mut self, state: &[f32], random: &mut Random) -> usize {
        self.agent.act(state, (1.0 - 10.0 * self.share_done).max(LEAST_EXPLORATION), random)
    }

    /// The reward is the change in the score, since a step's effect is small beside the score itself.
    fn learn(&mut self, step: Transition, random: &mut Random) {
        self.lowest_cost = step.costs.into_iter().fold(self.lowest_cost, f64::min);
        let [before, after] =
            step.costs.map(|cost| ((self.lowest_cost - cost) / LINEAR_GAP).asinh());
        self.agent.remember(step.state, step.action, (after - before) as f32, step.next_state);
        self.steps += 1;
        if self.steps.is_multiple_of(STEPS_PER_UPDATE) {
            self.agent.train(LEARNING_RATE * (1.0 - self.share_done), random);
        }
    }
}
