//! The evolution strategy of Salimans and others, "Evolution Strategies as a Scalable Alternative
//! to Reinforcement Learning". It needs only each episode's cost, however long the episode is.

use rand::Rng;
use rand_distr::{Distribution, StandardNormal};

use crate::Adam;

/// Parameters that descend a cost's slope, as mirrored random trials show it.
pub struct Evolution {
    parameters: Vec<f64>,
    adam: Adam<f64>,
    /// The parameters that were last asked to be tried, in mirrored pairs.
    trials: Vec<Vec<f64>>,
}

impl Evolution {
    /// Starts from these parameters.
    pub fn new(parameters: Vec<f64>) -> Self {
        Self { adam: Adam::new(parameters.len()), parameters, trials: Vec::new() }
    }

    /// The parameters after the steps so far.
    pub fn parameters(&self) -> &[f64] {
        &self.parameters
    }

    /// Pairs of trials, on either side of the parameters by a normal draw of this deviation.
    pub fn ask(&mut self, pairs: usize, spread: f64, random: &mut impl Rng) -> &[Vec<f64>] {
        self.trials.clear();
        for _ in 0..pairs {
            let draws: Vec<f64> =
                StandardNormal.sample_iter(&mut *random).take(self.parameters.len()).collect();
            for side in [spread, -spread] {
                let pairs = self.parameters.iter().zip(&draws);
                self.trials.push(pairs.map(|(value, draw)| value + side * draw).collect());
            }
        }
        &self.trials
    }

    /// Takes a step against the gradient's estimate Σ (cost₊ − cost₋)(trial₊ − trial₋), whose size
    /// Adam ignores. A pair with a cost that is not finite is left out.
    pub fn tell(&mut self, costs: &[f64], rate: f64) {
        let mut gradient = vec![0.0; self.parameters.len()];
        for (trials, costs) in self.trials.chunks(2).zip(costs.chunks(2)) {
            let rise = Some(costs[0] - costs[1]).filter(|rise| rise.is_finite()).unwrap_or(0.0);
            for (slope, (plus, minus)) in gradient.iter_mut().zip(trials[0].iter().zip(&trials[1]))
            {
                *slope += rise * (plus - minus);
            }
        }
        self.adam.step(&mut self.parameters, &gradient, rate);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_the_bottom_of_a_bowl() {
        let mut evolution = Evolution::new(vec![0.0; 20]);
        let mut random = foundation::random::stream(1, 0);
        let bowl = |point: &Vec<f64>| point.iter().map(|value| (value - 1.0).powi(2)).sum::<f64>();
        for step in 0..200 {
            let costs: Vec<_> = evolution.ask(8, 0.1, &mut random).iter().map(bowl).collect();
            evolution.tell(&costs, 0.05 * (1.0 - f64::from(step) / 200.0));
        }
        assert!(bowl(&evolution.parameters) < 1e-3);
    }
}
