//! A learned critic for each objective.

use rand::Rng;

use super::Policy;
use crate::Activation::{Linear, Squareplus};
use crate::learner::Learner;
use crate::{Network, Pass, Replay};

/// The steps that the replay buffer holds.
const REMEMBERED: usize = 100_000;
const BATCH: usize = 128;
/// The next actions over which a next state's value is averaged.
const NEXT_ACTIONS: usize = 2;
/// The updates between two copies of the critics to their targets.
const COPY_PERIOD: usize = 25;

/// Networks from a state and an action to each objective's discounted return, and their memory.
pub struct Critics {
    /// The numbers in a state.
    state: usize,
    discount: f32,
    /// For each objective, the critic that each update changes.
    online: Vec<Learner>,
    /// Their lagging copies, which give the values.
    targets: Vec<Network<f32>>,
    /// Rows of state, action, next state and rewards.
    replay: Replay,
    /// The mean and the deviation of each objective's first rewards. Returns are learned in those units.
    scales: Vec<[f32; 2]>,
    updates: usize,
}

impl Critics {
    /// Critics for a policy's states and actions, with two hidden layers of this width.
    pub fn new(
        policy: &Policy,
        objectives: usize,
        hidden: usize,
        discount: f32,
        random: &mut impl Rng,
    ) -> Self {
        let (state, action) = (policy.network.inputs(), policy.actions.width());
        let shape = [(hidden, Squareplus), (hidden, Squareplus), (1, Linear)];
        let targets: Vec<_> =
            (0..objectives).map(|_| Network::new(state + action, &shape, random)).collect();
        let online = targets.iter().map(|network| Learner::new(network.clone(), BATCH)).collect();
        let replay = Replay::new(2 * state + action + objectives, REMEMBERED);
        Self { state, discount, online, targets, replay, scales: Vec::new(), updates: 0 }
    }

    /// Stores a step. An episode's end is only a limit on time, so there is no last one.
    pub fn remember(&mut self, state: &[f32], action: &[f32], next: &[f32], rewards: &[f32]) {
        self.replay.push(&[state, action, next, rewards]);
    }

    /// A row of each objective's value for each action. Each state has as many actions as the others.
    pub fn values(&self, states: &[f32], actions: &[f32]) -> Vec<f32> {
        let width = self.targets[0].inputs() - self.state;
        let pass = &mut Pass::default();
        let draws = actions.len() / width / (states.len() / self.state);
        let states = states.chunks(self.state).flat_map(|state| std::iter::repeat_n(state, draws));
        let pairs: Vec<_> =
            states.zip(actions.chunks(width)).flat_map(|(state, action)| [state, action]).collect();
        let inputs = pairs.concat();
        let mut values = vec![0.0; actions.len() / width * self.targets.len()];
        for (objective, critic) in self.targets.iter().enumerate() {
            let slots = values.iter_mut().skip(objective).step_by(self.targets.len());
            slots.zip(critic.forward(&inputs, pass)).for_each(|(slot, value)| *slot = *value);
        }
        values
    }

    /// One step of each critic toward r + γ mean Q′(s′, a′), with a′ from the policy.
    ///
    /// # Panics
    /// If nothing is remembered.
    pub fn train(&mut self, policy: &Policy, rate: f64, random: &mut impl Rng) {
        let objectives = self.targets.len();
        // The numbers in a state and an action together.
        let pair = self.targets[0].inputs();
        let (mut inputs, mut next_states, mut rewards) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..BATCH {
            let row = self.replay.draw(random);
            inputs.extend_from_slice(&row[..pair]);
            next_states.extend_from_slice(&row[pair..][..self.state]);
            rewards.extend(row[pair + self.state..].iter().map(|&reward| f64::from(reward)));
        }
        if self.scales.is_empty() {
            let scaling = crate::Scaling::standard(&rewards, objectives);
            let scale = |at| [scaling.undo(at, 0.0) as f32, scaling.unit(at).max(1e-20) as f32];
            self.scales = (0..objectives).map(scale).collect();
        }
        let futures = self.values(&next_states, &policy.draw(&next_states, NEXT_ACTIONS, random));
        for (objective, (critic, [mean, deviation])) in
            self.online.iter_mut().zip(&self.scales).enumerate()
        {
            let values = critic.network.forward(&inputs, &mut critic.pass);
            for (row, (slope, value)) in critic.slopes.iter_mut().zip(values).enumerate() {
                let next = (0..NEXT_ACTIONS)
                    .map(|draw| futures[(row * NEXT_ACTIONS + draw) * objectives + objective]);
                let reward = (rewards[row * objectives + objective] as f32 - mean) / deviation;
                let future = self.discount * next.sum::<f32>() / NEXT_ACTIONS as f32;
                *slope = (value - reward - future) / BATCH as f32;
            }
            critic.descend(rate);
        }
        self.updates += 1;
        if self.updates.is_multiple_of(COPY_PERIOD) {
            self.targets = self.online.iter().map(|critic| critic.network.clone()).collect();
        }
    }
}
