//! MO-MPO's policy update: the E-step weighs drawn actions, and the M-step fits the policy to them.

use super::Policy;
use crate::learner::Learner;
use crate::{Pass, softmax};

/// The updates between two copies of the policy to its target.
const COPY_PERIOD: usize = 4;
/// The KL divergence from the target policy that each trust region allows.
const TRUST: PerRegion = PerRegion { mean: 2e-2, choice: 5e-3, deviation: 3e-4 };
/// How fast the logarithm of a trust region's multiplier follows its excess.
const DUAL_RATE: f32 = 0.05;

/// One number for each trust region: that of the Gaussians' means, that of the categorical choices,
/// and that of the Gaussians' deviations.
#[derive(Clone, Copy, Default)]
struct PerRegion {
    mean: f32,
    choice: f32,
    deviation: f32,
}

/// A policy in training.
pub struct Actor {
    /// The network that each update changes.
    online: Learner,
    /// A lagging copy of it, which is the center of the trust regions.
    target: Policy,
    /// Each objective's temperature θ at a priority of 1. It is NaN until it is first solved for.
    temperatures: Vec<f32>,
    /// The trust regions' Lagrange multipliers.
    multipliers: PerRegion,
    updates: usize,
}

impl Actor {
    /// Starts from this policy.
    pub fn new(policy: Policy) -> Self {
        let online = Learner::new(policy.network.clone(), 0);
        Self {
            online,
            target: policy,
            temperatures: Vec::new(),
            multipliers: PerRegion { mean: 1.0, choice: 1.0, deviation: 1.0 },
            updates: 0,
        }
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

    /// The E-step. It gives each action's weight less an equal share, as the mean over the objectives of
    /// softmax(Q/η). With η = θ/√ε the divergence from equal weights grows about as the priority ε,
    /// and each objective's θ is solved for, so that the batch's mean divergence is its mean ε.
    fn weigh(&mut self, batch: usize, values: &[f32], priorities: &[f32]) -> Vec<f32> {
        let objectives = priorities.len() / batch;
        let draws = values.len() / priorities.len();
        self.temperatures.resize(objectives, f32::NAN);
        let mut sums = vec![0.0; batch * draws];
        let mut weights = Vec::new();
        for (objective, temperature) in self.temperatures.iter_mut().enumerate() {
            let own_priorities = || priorities.iter().skip(objective).step_by(objectives);
            let mut advantages: Vec<_> =
                values.iter().skip(objective).step_by(objectives).copied().collect();
            for (row, priority) in advantages.chunks_mut(draws).zip(own_priorities()) {
                let mean = row.iter().sum::<f32>() / draws as f32;
                row.iter_mut().for_each(|value| *value = (*value - mean) * priority.sqrt());
            }
            let wanted_divergence = own_priorities().sum::<f32>();
            let squares = advantages.iter().map(|a| a * a).sum::<f32>();
            if squares == 0.0 || wanted_divergence == 0.0 {
                continue;
            }
            // The last update's temperature is a close start, and needs few rounds.
            let mut rounds = 2;
            if temperature.is_nan() {
                // A small divergence is the advantages' variance over 2η², which gives a first guess.
                *temperature = (squares / (2.0 * wanted_divergence * draws as f32)).sqrt();
                rounds = 8;
            }
            for _ in 0..rounds {
                weights.clear();
                weights.extend(advantages.iter().map(|advantage| advantage / *temperature));
                weights.chunks_mut(draws).for_each(softmax);
                let divergence: f32 =
                    weights.iter().map(|w| w * (w * draws as f32).max(1e-20).ln()).sum();
                *temperature *= (divergence / wanted_divergence).clamp(0.01, 100.0).sqrt();
            }
            for (sum, weight) in sums.iter_mut().zip(&weights) {
                *sum += (weight - (draws as f32).recip()) / objectives as f32;
            }
        }
        sums
    }

    /// The M-step: one step up the weighted log-likelihood. The means are fitted at the target's
    /// deviations and the deviations at its means, each in a trust region of its own, so that the policy
    /// can move far before it narrows.
    ///
    /// `weights` are less an equal share. With equal weights the likelihood's expected gradient is that
    /// of the divergence from the target, so that part is taken exactly: it is the 1 in `1 + multiplier`.
    fn fit(&mut self, states: &[f32], actions: &[f32], weights: &[f32], rate: f64) {
        let shape = &self.target.actions;
        let outputs = self.target.network.outputs();
        let (width, continuous) = (shape.width(), shape.continuous);
        let before = self.target.distributions(states, &mut Pass::default());
        let online = Policy { actions: shape.clone(), network: self.online.network.clone() };
        let now = online.distributions(states, &mut self.online.pass);
        let batch = before.len() / outputs;
        let mut divergences = PerRegion::default();
        let multipliers = self.multipliers;
        let slopes = &mut self.online.slopes;
        slopes.clear();
        let draws = weights.len() / batch;
        let samples = actions.chunks(draws * width).zip(weights.chunks(draws));
        for ((before, now), (actions, weights)) in
            before.chunks(outputs).zip(now.chunks(outputs)).zip(samples)
        {
            // How the weights move each entry's mean, and each continuous one's variance.
            // A row has the means, then the choices' probabilities, and from `width` on the deviations.
            let mut pulls = vec![0.0; outputs];
            for (action, weight) in actions.chunks(width).zip(weights) {
                let offsets = || action.iter().zip(before).map(|(action, mean)| action - mean);
                let (by_mean, by_variance) = pulls.split_at_mut(width);
                for (pull, offset) in by_mean.iter_mut().zip(offsets()) {
                    *pull += weight * offset;
                }
                for (pull, offset) in by_variance.iter_mut().zip(offsets()) {
                    *pull += weight * offset * offset;
                }
            }
            for entry in 0..continuous {
                let shift = now[entry] - before[entry];
                let variance = before[width + entry].powi(2);
                divergences.mean += 0.5 * shift * shift / variance / continuous as f32;
                slopes.push(((1.0 + multipliers.mean) * shift - pulls[entry]) / variance);
            }
            for entry in continuous..width {
                let ratio = before[entry].max(1e-20) / now[entry].max(1e-20);
                divergences.choice += before[entry] * ratio.ln() / shape.choices.len() as f32;
                slopes
                    .push((1.0 + multipliers.choice) * (now[entry] - before[entry]) - pulls[entry]);
            }
            for entry in width..outputs {
                let ratio = (before[entry] / now[entry]).powi(2);
                divergences.deviation += 0.5 * (ratio - ratio.ln() - 1.0) / continuous as f32;
                slopes.push(
                    (1.0 + multipliers.deviation) * (1.0 - ratio)
                        - pulls[entry] / now[entry].powi(2),
                );
            }
        }
        slopes.iter_mut().for_each(|slope| *slope /= batch as f32);
        self.online.descend(rate);
        // A multiplier grows while its trust region is exceeded, and shrinks while it is not.
        let adapted = |multiplier: f32, divergence: f32, trust: f32| {
            let excess = (divergence / batch as f32 / trust - 1.0).clamp(-1.0, 4.0);
            (multiplier * (DUAL_RATE * excess).exp()).clamp(1e-2, 1e4)
        };
        self.multipliers = PerRegion {
            mean: adapted(multipliers.mean, divergences.mean, TRUST.mean),
            choice: adapted(multipliers.choice, divergences.choice, TRUST.choice),
            deviation: adapted(multipliers.deviation, divergences.deviation, TRUST.deviation),
        };
    }
}
