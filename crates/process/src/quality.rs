//! The models of every objective, with their slopes.

use learn::{Network, Pass, softmax};
use serde::{Deserialize, Serialize};

use crate::columns::Encoding;
use crate::{Aim, Inputs, Objective};

/// The networks that predict the objectives from a row.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct QualityModels {
    pub encoding: Encoding,
    pub networks: Vec<Network<f32>>,
    /// Each objective's outputs are the mean of these.
    pub terms: Vec<Vec<Term>>,
}

/// Where an objective's outputs begin among a network's.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub(crate) struct Term {
    pub network: usize,
    pub output: usize,
}

/// What the models say of some rows.
#[derive(Clone, Debug, Default)]
pub(crate) struct Forecast {
    /// For each row, each objective's level.
    pub levels: Vec<f64>,
    /// For each of those, its slope by each continuous setting, per that setting's range.
    pub slopes: Vec<f64>,
}

impl QualityModels {
    pub fn is_whole(&self, inputs: &Inputs, objectives: &[Objective]) -> bool {
        let fits = |(terms, objective): (&Vec<Term>, &Objective)| {
            let has_outputs = |term: &Term| {
                self.networks.get(term.network).is_some_and(|network| {
                    term.output < network.outputs()
                        && term.output + objective.width() <= network.outputs()
                })
            };
            let has_class =
                !matches!(objective.aim, Aim::Class { wanted, .. } if wanted >= objective.width());
            has_class && !terms.is_empty() && terms.iter().all(has_outputs)
        };
        self.encoding.is_whole(&inputs.all)
            && self.networks.iter().all(|network| network.inputs() == self.encoding.width())
            && self.terms.len() == objectives.len()
            && self.terms.iter().zip(objectives).all(fits)
    }

    /// Predicts some rows. The slopes are found by backpropagation through each term's network.
    pub fn forecast(
        &self,
        inputs: &Inputs,
        objectives: &[Objective],
        rows: &[f64],
        with_slopes: bool,
        passes: &mut Vec<Pass<f32>>,
    ) -> Forecast {
        let features = self.encoding.features(rows);
        let count = rows.len() / inputs.all.len();
        passes.resize_with(self.networks.len(), Pass::default);
        let outputs: Vec<_> = self
            .networks
            .iter()
            .zip(&mut *passes)
            .map(|(network, pass)| network.forward(&features, pass).to_vec())
            .collect();
        let settings = if with_slopes { inputs.continuous } else { 0 };
        let objective_count = objectives.len();
        let mut forecast = Forecast {
            levels: vec![0.0; count * objective_count],
            slopes: vec![0.0; count * objective_count * settings],
        };
        // The chain rule's factors, from slopes by the features to slopes by shares of the settings' ranges.
        let mut factors = Vec::with_capacity(count * settings);
        for row in rows.chunks(inputs.all.len()) {
            let factor = |at: usize| self.encoding.slope(at, row[at]) * inputs.all[at].span();
            factors.extend((0..settings).map(factor));
        }
        let (mut means, mut seeds, mut by_feature) = (Vec::new(), Vec::new(), Vec::new());
        for (at, (objective, terms)) in objectives.iter().zip(&self.terms).enumerate() {
            let width = objective.width();
            let share = (terms.len() as f32).recip();
            means.clear();
            means.resize(count * width, 0.0);
            for term in terms {
                let rows = outputs[term.network].chunks(self.networks[term.network].outputs());
                for (means, row) in means.chunks_mut(width).zip(rows) {
                    let own = &row[term.output..];
                    means.iter_mut().zip(own).for_each(|(mean, output)| *mean += share * output);
                }
            }
            for (row, outputs) in means.chunks_mut(width).enumerate() {
                forecast.levels[row * objective_count + at] =
                    level_and_slopes(&objective.aim, outputs).into();
            }
            if settings == 0 {
                continue;
            }
            by_feature.clear();
            by_feature.resize(count * settings, 0.0);
            // `means` now holds each level's slope by the outputs, which seeds the backward pass.
            for term in terms {
                let network = &self.networks[term.network];
                seeds.clear();
                seeds.resize(count * network.outputs(), 0.0);
                for (seeds, slopes) in seeds.chunks_mut(network.outputs()).zip(means.chunks(width))
                {
                    let own = &mut seeds[term.output..];
                    own.iter_mut().zip(slopes).for_each(|(seed, slope)| *seed = share * slope);
                }
                let own =
                    network.leading_input_gradient(settings, &seeds, &mut passes[term.network]);
                by_feature.iter_mut().zip(own).for_each(|(sum, own)| *sum += own);
            }
            let rows = forecast.slopes.chunks_mut(objective_count * settings);
            for (slopes, (own, factors)) in
                rows.zip(by_feature.chunks(settings).zip(factors.chunks(settings)))
            {
                for ((slope, &own), factor) in
                    slopes[at * settings..].iter_mut().zip(own).zip(factors)
                {
                    *slope = f64::from(own) * factor;
                }
            }
        }
        forecast
    }
}

/// The level that a row of outputs gives. They are replaced by its slope by each.
fn level_and_slopes(aim: &Aim, outputs: &mut [f32]) -> f32 {
    let &Aim::Class { wanted, .. } = aim else { return std::mem::replace(&mut outputs[0], 1.0) };
    // The odds are e^own over the sum of the others'.
    let own = std::mem::replace(&mut outputs[wanted], f32::NEG_INFINITY);
    let greatest = outputs.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    softmax(outputs);
    let likeliest = outputs.iter().copied().fold(0.0, f32::max);
    outputs.iter_mut().for_each(|share| *share = -*share);
    outputs[wanted] = 1.0;
    own - greatest + likeliest.ln()
}
