//! The deep deterministic policy gradient, for episodes of one step.
//!
//! Such an episode ends with its reward, so the reward itself is the critic's target. A discount
//! and target networks would do nothing, and there are none.

use rand::Rng;

use crate::Activation::{Linear, Relu, Tanh};
use crate::learner::Learner;
use crate::{Network, Replay};

/// What the critic is shown of an episode.
pub trait View {
    /// How many inputs the critic has.
    fn width(&self) -> usize;

    /// Writes the critic's inputs.
    fn show(&self, state: &[f32], action: &[f32], shown: &mut [f32]);

    /// The chain rule through [`Self::show`]: from the derivative of the actor's loss by the critic's
    /// inputs, it writes the derivative by the action.
    fn pull_back(&self, state: &[f32], action: &[f32], by_shown: &[f32], by_action: &mut [f32]);
}

/// The usual view: the state and then the action, this many numbers in all.
pub struct StateAndAction(pub usize);

impl View for StateAndAction {
    fn width(&self) -> usize {
        self.0
    }

    fn show(&self, state: &[f32], action: &[f32], shown: &mut [f32]) {
        shown[..state.len()].copy_from_slice(state);
        shown[state.len()..].copy_from_slice(action);
    }

    fn pull_back(&self, state: &[f32], _: &[f32], by_shown: &[f32], by_action: &mut [f32]) {
        by_action.copy_from_slice(&by_shown[state.len()..]);
    }
}

/// An agent's sizes.
#[derive(Clone, Copy, Debug)]
pub struct Sizes {
    /// The numbers in a state.
    pub state: usize,
    /// The numbers in an action, each within ±1.
    pub action: usize,
    /// The units in each of the two hidden layers, of the actor and of the critic.
    pub hidden: usize,
    /// The episodes that are remembered.
    pub replay: usize,
    /// The episodes in one gradient step.
    pub batch: usize,
}

/// An actor, the critic that teaches it, and their memory.
pub struct Agent {
    sizes: Sizes,
    view: Box<dyn View>,
    actor: Learner,
    critic: Learner,
    /// Rows of state, action and reward.
    replay: Replay,
    /// A batch of the actor's inputs.
    states: Vec<f32>,
    /// A batch of the critic's inputs.
    shown: Vec<f32>,
}

impl Agent {
    /// An agent with random weights and no experience.
    pub fn new(sizes: Sizes, view: Box<dyn View>, random: &mut impl Rng) -> Self {
        let hidden = (sizes.hidden, Relu);
        let actor = Network::new(sizes.state, &[hidden, hidden, (sizes.action, Tanh)], random);
        let critic = Network::new(view.width(), &[hidden, hidden, (1, Linear)], random);
        Self {
            actor: Learner::new(actor, sizes.batch * sizes.action),
            critic: Learner::new(critic, sizes.batch),
            replay: Replay::new(sizes.state + sizes.action + 1, sizes.replay),
            states: vec![0.0; sizes.batch * sizes.state],
            shown: vec![0.0; sizes.batch * view.width()],
            sizes,
            view,
        }
    }

    /// The policy: a network from states to actions, which needs nothing else of the agent.
    pub fn actor(&self) -> &Network<f32> {
        &self.actor.network
    }

    /// Stores an episode. Training needs at least one.
    pub fn remember(&mut self, state: &[f32], action: &[f32], reward: f32) {
        self.replay.push(&[state, action, &[reward]]);
    }

    /// One step down the mean of (Q − reward)² over a batch of remembered episodes.
    pub fn train_critic(&mut self, rate: f64, random: &mut impl Rng) {
        let Self { sizes, view, critic, .. } = self;
        for (shown, slope) in self.shown.chunks_exact_mut(view.width()).zip(&mut critic.slopes) {
            let (state, rest) = self.replay.draw(random).split_at(sizes.state);
            view.show(state, &rest[..sizes.action], shown);
            // The slope is 2(Q − reward)/batch. Q is added after the forward pass.
            let reward = rest[sizes.action];
            *slope = -reward;
        }
        let values = critic.network.forward(&self.shown, &mut critic.pass);
        for (slope, value) in critic.slopes.iter_mut().zip(values) {
            *slope = (value + *slope) * 2.0 / sizes.batch as f32;
        }
        critic.descend(rate);
    }

    /// One step up the mean of Q(state, actor(state)) over a batch of remembered states.
    pub fn train_actor(&mut self, rate: f64, random: &mut impl Rng) {
        let Self { sizes, view, actor, critic, .. } = self;
        for state in self.states.chunks_exact_mut(sizes.state) {
            state.copy_from_slice(&self.replay.draw(random)[..sizes.state]);
        }
        let actions = actor.network.forward(&self.states, &mut actor.pass);
        let episodes =
            self.states.chunks_exact(sizes.state).zip(actions.chunks_exact(sizes.action));
        for ((state, action), shown) in episodes.clone().zip(self.shown.chunks_mut(view.width())) {
            view.show(state, action, shown);
        }
        critic.network.forward(&self.shown, &mut critic.pass);
        // The actor's loss is −Q.
        critic.slopes.fill(-1.0);
        let by_shown = critic.network.input_gradient(&critic.slopes, &mut critic.pass);
        let slopes = by_shown.chunks_exact(view.width()).zip(actor.slopes.chunks_mut(sizes.action));
        for ((state, action), (by_shown, by_action)) in episodes.zip(slopes) {
            view.pull_back(state, action, by_shown, by_action);
        }
        let share = (sizes.batch as f32).recip();
        actor.slopes.iter_mut().for_each(|slope| *slope *= share);
        actor.descend(rate);
    }
}
