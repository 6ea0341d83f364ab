//! The E-step and the M-step.

use super::Policy;
use crate::learner::Learner;
use crate::{Pass, softmax};

/// The updates between two copies of the policy to its target.
const COPY_PERIOD: usize = 10;
/// The trust regions in that time: the KL divergence of each mean, each choice and each deviation.
const TRUST: [f32; 3] = [2e-2, 5e-3, 3e-4];
/// How fast the logarithm of a trust region's multiplier follows its excess.
const DUAL_RATE: f32 = 0.05;

/// A policy in training.
pub struct Actor {
    online: Learner,
    target: Policy,
    /// Each objective's temperature at a priority of 1.
    temperatures: Vec<f32>,
    /// The multipliers of the three trust regions.
    multipliers: [f32; 3],
    updates: usize,
}

impl Actor {
    /// Starts from this policy.
    pub fn new(policy: Policy) -> Self {
        let online = Learner::new(policy.network.clone(), 0);
        Self { online, target: policy, temperatures: Vec::new(), multipliers: [1.0; 3], updates: 0 }
    }

    /// The policy that actions are to be drawn from.
    pub fn policy(&self) -> &Policy {
        &self.target
    }

    /// One update. Each state has as many `actions` from [`Self::policy`] as the others, a row of
    /// `values` for each of those with one for each objective, and a row of `priorities`.
    pub fn improve(
        &mut self,
        states: &[f32],
        actions: &[f32],
        values: &[f32],
        priorities: &[f32],
        rate: f64,
    ) {
        let batch = states.len() / self.target.network.inputs();
        let weights = self.weigh(batch, values, priorities);
        self.fit(states, actions, &weights, rate);
        self.updates += 1;
        if self.updates.is_multiple_of(COPY_PERIOD) {
            self.target.network.clone_from(&self.online.network);
        }
    }

    /// Each action's weight less an equal share, as the mean over the objectives of
    /// softmax(Q/η). With η = θ/√ε the divergence from equal weights grows about as the priority ε,
    /// and each objective's θ is solved for, so that the batch's mean divergence is its mean ε.
    fn weigh(&mut self, batch: usize, values: &[f32], priorities: &[f32]) -> Vec<f32> {
        let objectives = priorities.len() / batch;
        let draws = values.len() / priorities.len();
        self.temperatures.resize(objectives, f32::NAN);
        let (mut sums, mut weights) = (vec![0.0; batch * draws], Vec::new());
        for (objective, temperature) in self.temperatures.iter_mut().enumerate() {
            let own = || priorities.iter().skip(objective).step_by(objectives);
            let mut advantages: Vec<_> =
                values.iter().skip(objective).step_by(objectives).copied().collect();
            for (row, priority) in advantages.chunks_mut(draws).zip(own()) {
                let mean = row.iter().sum::<f32>() / draws as f32;
                row.iter_mut().for_each(|value| *value = (*value - mean) * priority.sqrt());
            }
            let (wanted, squares) =
                (own().sum::<f32>(), advantages.iter().map(|a| a * a).sum::<f32>());
            if squares == 0.0 || wanted == 0.0 {
                continue;
            }
            // For small divergences, each is the advantages' variance over 2η².
            let rounds = if temperature.is_nan() { 8 } else { 2 };
            *temperature = if temperature.is_nan() {
                (squares / (2.0 * wanted * draws as f32)).sqrt()
            } else {
                *temperature
            };
            for _ in 0..rounds {
                weights.clear();
                weights.extend(advantages.iter().map(|advantage| advantage / *temperature));
                weights.chunks_mut(draws).for_each(softmax);
                let divergence: f32 =
                    weights.iter().map(|w| w * (w * draws as f32).max(1e-20).ln()).sum();
                *temperature *= (divergence / wanted).clamp(0.01, 100.0).sqrt();
            }
            for (sum, weight) in sums.iter_mut().zip(&weights) {
                *sum += (weight - (draws as f32).recip()) / objectives as f32;
            }
        }
        sums
    }

    /// A step up the weighted log-likelihood. The means are fitted at the target's deviations and
    /// the deviations at its means, each in a trust region of its own, so that the policy can move
    /// far before it narrows. Equal weights lead back to the target, so that part is taken exactly.
    fn fit(&mut self, states: &[f32], actions: &[f32], weights: &[f32], rate: f64) {
        let (shape, outputs) = (&self.target.actions, self.target.network.outputs());
        let (width, continuous) = (shape.width(), shape.continuous);
        let before = self.target.distributions(states, &mut Pass::default());
        let online = Policy { actions: shape.clone(), network: self.online.network.clone() };
        let now = online.distributions(states, &mut self.online.pass);
        let (batch, mut divergences) = (before.len() / outputs, [0.0; 3]);
        let [of_mean, of_choice, of_deviation] =
            self.multipliers.map(|multiplier| 1.0 + multiplier);
        let slopes = &mut self.online.slopes;
        slopes.clear();
        let draws = weights.len() / batch;
        let samples = actions.chunks(draws * width).zip(weights.chunks(draws));
        for ((before, now), (actions, weights)) in
            before.chunks(outputs).zip(now.chunks(outputs)).zip(samples)
        {
            // How the weights move each entry's mean, and each continuous one's variance.
            let mut pulls = vec![0.0; outputs];
            for (action, weight) in actions.chunks(width).zip(weights) {
                (0..width).for_each(|at| pulls[at] += weight * (action[at] - before[at]));
                (0..continuous)
                    .for_each(|at| pulls[width + at] += weight * (action[at] - before[at]).powi(2));
            }
            for at in 0..continuous {
                let (shift, variance) = (now[at] - before[at], before[width + at].powi(2));
                divergences[0] += 0.5 * shift * shift / variance / continuous as f32;
                slopes.push((of_mean * shift - pulls[at]) / variance);
            }
            for at in continuous..width {
                let ratio = before[at].max(1e-20) / now[at].max(1e-20);
                divergences[1] += before[at] * ratio.ln() / shape.choices.len() as f32;
                slopes.push(of_choice * (now[at] - before[at]) - pulls[at]);
            }
            for at in width..outputs {
                let ratio = (before[at] / now[at]).powi(2);
                divergences[2] += 0.5 * (ratio - ratio.ln() - 1.0) / continuous as f32;
                slopes.push(of_deviation * (1.0 - ratio) - pulls[at] / now[at].powi(2));
            }
        }
        slopes.iter_mut().for_each(|slope| *slope /= batch as f32);
        self.online.descend(rate);
        for ((multiplier, divergence), trust) in
            self.multipliers.iter_mut().zip(divergences).zip(TRUST)
        {
            let excess = (divergence / batch as f32 / trust - 1.0).clamp(-1.0, 4.0);
            *multiplier = (*multiplier * (DUAL_RATE * excess).exp()).clamp(1e-2, 1e4);
        }
    }
}
