//! A trained agent, which tunes a car without further learning.

use foundation::random::{Random, stream};
use learn::dqn::best_action;
use learn::{Network, Pass};
use rand::RngExt;
use search::{Run, Stop};

use super::moves::ACTIONS;
use super::walk::{Walker, walk};
use crate::Tuner;

/// The share of random actions, without which a walk from the best design would repeat the last one.
const EXPLORATION: f64 = 0.2;

/// An agent that changes a regulator's weights step by step.
#[derive(Clone, Debug)]
pub struct WeightAgent {
    /// From an observation to each action's value. Without it, every action is random.
    pub(super) values: Option<Network<f32>>,
}

impl WeightAgent {
    /// The agent that comes with Jounce. The example `train_agent` makes it.
    pub fn built_in() -> Self {
        let values = serde_json::from_str(include_str!("agent.json"));
        Self { values: Some(values.expect("the built-in agent is a stored network")) }
    }

    /// The baseline: it takes the same steps and restarts, but every action is random.
    pub fn random_walk() -> Self {
        Self { values: None }
    }

    /// Its network, as the built-in agent's is stored.
    pub fn to_json(&self) -> String {
        serde_json::to_string(&self.values).expect("a network has only numbers and names")
    }

    /// Spends a run on a tuner's problem.
    pub(crate) fn search(&self, tuner: &Tuner, run: &mut Run, seed: u64) -> Result<(), Stop> {
        let mut walker = Trained { values: self.values.as_ref(), pass: Pass::default() };
        walk(tuner, run, &mut walker, &mut stream(seed, 0))
    }
}

struct Trained<'a> {
    values: Option<&'a Network<f32>>,
    pass: Pass<f32>,
}

impl Walker for Trained<'_> {
    fn act(&mut self, state: &[f32], random: &mut Random) -> usize {
        match self.values {
            Some(values) if !random.random_bool(EXPLORATION) => {
                best_action(values.forward(state, &mut self.pass))
            }
            _ => random.random_range(0..ACTIONS),
        }
    }
}
