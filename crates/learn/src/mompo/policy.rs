//! A policy over actions that are partly continuous and partly categorical.

use rand::{Rng, RngExt};
use rand_distr::{Distribution, StandardNormal};
use serde::{Deserialize, Serialize};

use crate::{Activation, Network, Pass, softmax};

/// No deviation falls below this.
const LEAST_DEVIATION: f32 = 1e-3;

/// What an action is: a row of its continuous values, and then of each choice as one 1 among 0s.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Actions {
    /// How many continuous values. At first they are drawn around 0, with a deviation of 1.
    pub continuous: usize,
    /// How many options each choice has.
    pub choices: Vec<usize>,
}

/// A network from states to a Gaussian for each continuous value and a softmax for each choice.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Policy {
    /// What it chooses.
    pub actions: Actions,
    /// Its outputs are the means, the choices' logits, and the logarithms of the deviations.
    pub network: Network<f32>,
}

impl Actions {
    /// The numbers in a row.
    pub fn width(&self) -> usize {
        self.continuous + self.choices.iter().sum::<usize>()
    }

    /// Where each choice stands in a row.
    pub fn heads(&self) -> impl Iterator<Item = std::ops::Range<usize>> {
        self.choices.iter().scan(self.continuous, |end, &options| {
            *end += options;
            Some(*end - options..*end)
        })
    }
}

impl Policy {
    /// A policy with two hidden layers of this width. Its first outputs are near zero, so that it
    /// starts with standard Gaussians and even choices.
    pub fn new(state: usize, actions: Actions, hidden: usize, random: &mut impl Rng) -> Self {
        // Units that are centered on zero, as tanh's are, need far fewer updates than one-sided ones.
        let hidden = (hidden, Activation::Tanh);
        let outputs = actions.width() + actions.continuous;
        let mut network =
            Network::new(state, &[hidden, hidden, (outputs, Activation::Linear)], random);
        network.scale_outputs(0.01);
        Self { actions, network }
    }

    /// Whether a stored policy fits states of this width.
    pub fn is_whole(&self, state: usize) -> bool {
        let Actions { continuous, choices } = &self.actions;
        choices.iter().chain([continuous]).all(|&count| count <= self.network.outputs())
            && (self.network.inputs(), self.network.outputs())
                == (state, self.actions.width() + continuous)
    }

    /// For each state the means, the choices' probabilities, and the deviations.
    pub fn distributions(&self, states: &[f32], pass: &mut Pass<f32>) -> Vec<f32> {
        let mut rows = self.network.forward(states, pass).to_vec();
        for row in rows.chunks_mut(self.network.outputs()) {
            self.actions.heads().for_each(|head| softmax(&mut row[head]));
            let deviations = &mut row[self.actions.width()..];
            deviations.iter_mut().for_each(|value| *value = value.min(2.0).exp() + LEAST_DEVIATION);
        }
        rows
    }

    /// The likeliest action in one state.
    pub fn best(&self, state: &[f32], pass: &mut Pass<f32>) -> Vec<f32> {
        let mut action = self.network.forward(state, pass)[..self.actions.width()].to_vec();
        for head in self.actions.heads() {
            let chosen = head.clone().max_by(|&a, &b| action[a].total_cmp(&action[b]));
            head.for_each(|option| action[option] = f32::from(Some(option) == chosen));
        }
        action
    }

    /// Draws `count` actions for each state. They come in pairs with the same choices and mirrored
    /// continuous values, so that a choice's effect cancels in the estimate of the values' gradient.
    pub fn draw(&self, states: &[f32], count: usize, random: &mut impl Rng) -> Vec<f32> {
        let (width, continuous) = (self.actions.width(), self.actions.continuous);
        let distributions = self.distributions(states, &mut Pass::default());
        let mut actions = Vec::new();
        let mut noise = vec![0.0_f32; continuous];
        let mut chosen = vec![0; self.actions.choices.len()];
        for row in distributions.chunks(width + continuous) {
            for draw in 0..count {
                for (entry, noise) in noise.iter_mut().enumerate() {
                    *noise = if draw % 2 == 0 { StandardNormal.sample(random) } else { -*noise };
                    actions.push(row[entry] + row[width + entry] * *noise);
                }
                for (head, chosen) in self.actions.heads().zip(&mut chosen) {
                    if draw % 2 == 0 {
                        *chosen = head.start + draw_option(&row[head.clone()], random);
                    }
                    actions.extend(head.map(|option| f32::from(option == *chosen)));
                }
            }
        }
        actions
    }
}

/// The option at which the summed probabilities pass a uniform draw.
fn draw_option(probabilities: &[f32], random: &mut impl Rng) -> usize {
    let mut left: f32 = random.random();
    let passes = |probability: &f32| {
        left -= probability;
        left < 0.0
    };
    probabilities.iter().position(passes).unwrap_or(0)
}
