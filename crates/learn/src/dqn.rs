//! The deep Q-network of Mnih et al., "Human-level control through deep reinforcement learning".
//!
//! The task never ends: an episode that is cut off still has the value of its last state.

use rand::{Rng, RngExt};

use crate::Activation::{Linear, Relu};
use crate::learner::Learner;
use crate::real::vectorized;
use crate::{Network, Pass, Replay};

/// An agent's sizes and constants.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// The numbers in a state.
    pub state: usize,
    /// The actions to choose from.
    pub actions: usize,
    /// The units in each of the two hidden layers.
    pub hidden: usize,
    /// The steps that are remembered.
    pub replay: usize,
    /// The steps in one update.
    pub batch: usize,
    /// What a reward is worth one step later.
    pub discount: f32,
    /// The updates between copies to the target network.
    pub target_interval: usize,
}

/// A network of each action's value, its lagging copy, and their memory.
pub struct Agent {
    settings: Settings,
    values: Learner,
    target: Network<f32>,
    /// A fixed linear layer from the network's outputs to the values, if actions have features.
    features: Option<Network<f32>>,
    /// The buffers of that layer.
    feature_pass: Pass<f32>,
    /// For choosing an action, so that the batch's buffers keep their size.
    pass: Pass<f32>,
    /// Rows of state, next state, action and reward.
    replay: Replay,
    /// A batch of states.
    states: Vec<f32>,
    /// The state that followed each.
    next_states: Vec<f32>,
    /// For each step of a batch, the action taken and its temporal-difference target.
    wanted: Vec<(usize, f32)>,
    updates: usize,
}

impl Agent {
    /// An agent with random weights and no experience. Its network has an output for each action.
    pub fn new(settings: Settings, random: &mut impl Rng) -> Self {
        Self::with_layer(settings, None, random)
    }

    /// An agent whose value of an action is linear in that action's features: Q(s, a) = w(s) · φ(a).
    /// Its network gives w, so one step teaches it about every action with similar features.
    ///
    /// # Panics
    /// Unless there is a row of features for each action.
    pub fn with_features(settings: Settings, features: &[Vec<f32>], random: &mut impl Rng) -> Self {
        assert_eq!(features.len(), settings.actions);
        let count = features[0].len();
        let weights = (0..count).flat_map(|feature| features.iter().map(move |row| row[feature]));
        let parameters = weights.chain(vec![0.0; settings.actions]).collect();
        let layer = Network::from_parts(count, &[(settings.actions, Linear)], parameters);
        Self::with_layer(settings, Some(layer), random)
    }

    fn with_layer(
        settings: Settings,
        features: Option<Network<f32>>,
        random: &mut impl Rng,
    ) -> Self {
        let Settings { state, actions, hidden, batch, .. } = settings;
        let outputs = features.as_ref().map_or(actions, Network::inputs);
        let shape = [(hidden, Relu), (hidden, Relu), (outputs, Linear)];
        let target = Network::new(state, &shape, random);
        Self {
            settings,
            values: Learner::new(target.clone(), batch * outputs),
            target,
            features,
            feature_pass: Pass::default(),
            pass: Pass::default(),
            replay: Replay::new(2 * state + 2, settings.replay),
            states: vec![0.0; batch * state],
            next_states: vec![0.0; batch * state],
            wanted: vec![(0, 0.0); batch],
            updates: 0,
        }
    }

    /// Each action's value in a state.
    pub fn values(&mut self, state: &[f32]) -> &[f32] {
        let outputs = self.values.network.forward(state, &mut self.pass);
        values_of(outputs, self.features.as_ref(), &mut self.feature_pass)
    }

    /// What it has learned: a network from a state to each action's value, for [`best_action`].
    pub fn network(&self) -> Network<f32> {
        let learned = &self.values.network;
        let Some(features) = &self.features else { return learned.clone() };
        let shape = [learned.shape(), features.shape()].concat();
        let parameters = [learned.parameters(), features.parameters()].concat();
        Network::from_parts(learned.inputs(), &shape, parameters)
    }

    /// A random action with the chance `exploration`, and otherwise the most valuable.
    pub fn act(&mut self, state: &[f32], exploration: f64, random: &mut impl Rng) -> usize {
        if random.random_bool(exploration) {
            return random.random_range(0..self.settings.actions);
        }
        best_action(self.values(state))
    }

    /// Stores a step. Training needs at least one.
    pub fn remember(&mut self, state: &[f32], action: usize, reward: f32, next_state: &[f32]) {
        self.replay.push(&[state, next_state, &[action as f32, reward]]);
    }

    /// One step down the mean Huber loss of Q(s, a) − reward − discount · max Q_target(s′, ·), over
    /// a batch of remembered steps.
    pub fn train(&mut self, rate: f64, random: &mut impl Rng) {
        let Settings { state: width, actions, batch, discount, .. } = self.settings;
        let pairs = self.states.chunks_mut(width).zip(self.next_states.chunks_mut(width));
        for ((state, next_state), wanted) in pairs.zip(&mut self.wanted) {
            let row = self.replay.draw(random);
            state.copy_from_slice(&row[..width]);
            next_state.copy_from_slice(&row[width..2 * width]);
            let action = row[2 * width] as usize;
            let reward = row[2 * width + 1];
            *wanted = (action, reward);
        }
        let Learner { network, pass, slopes, .. } = &mut self.values;
        let features = self.features.as_ref();
        let later = self.target.forward(&self.next_states, pass);
        let later = values_of(later, features, &mut self.feature_pass);
        for ((_, wanted), later) in self.wanted.iter_mut().zip(later.chunks(actions)) {
            *wanted += discount * largest(later);
        }
        let width = network.outputs();
        let outputs = network.forward(&self.states, pass);
        let slope = |error: f32| error.clamp(-1.0, 1.0) / batch as f32;
        slopes.fill(0.0);
        let rows = outputs.chunks(width).zip(slopes.chunks_mut(width));
        for ((outputs, slopes), &(action, wanted)) in rows.zip(&self.wanted) {
            let Some(layer) = features else {
                slopes[action] = slope(outputs[action] - wanted);
                continue;
            };
            // The layer holds each feature's weights for all the actions in turn.
            let own = layer.parameters()[action..].iter().step_by(actions);
            let value: f32 = outputs.iter().zip(own.clone()).map(|(w, feature)| w * feature).sum();
            let by_value = slope(value - wanted);
            slopes.iter_mut().zip(own).for_each(|(slope, feature)| *slope = by_value * feature);
        }
        self.values.descend(rate);
        self.updates += 1;
        if self.updates.is_multiple_of(self.settings.target_interval) {
            self.target.clone_from(&self.values.network);
        }
    }
}

/// The action with the highest of these values.
pub fn best_action(values: &[f32]) -> usize {
    let most = largest(values);
    values.iter().position(|&value| value == most).unwrap_or(0)
}

/// The actions' values, from the outputs of an agent's network.
fn values_of<'a>(
    outputs: &'a [f32],
    features: Option<&Network<f32>>,
    pass: &'a mut Pass<f32>,
) -> &'a [f32] {
    features.map_or(outputs, |layer| layer.forward(outputs, pass))
}

fn largest(values: &[f32]) -> f32 {
    vectorized!(values.iter().copied().fold(f32::NEG_INFINITY, f32::max))
}
