//! Averaging a few candidates into one model, after "Ensemble selection from libraries of models".

use learn::softmax;

use crate::cross_validation::CrossValidation;
use crate::learners::Learner;
use crate::{History, Objective};

const MOST_MEMBERS: usize = 3;
/// The share of the error that one more member has to remove.
const LEAST_GAIN: f64 = 0.01;

/// The mean of some candidates' outputs for one objective.
pub(crate) struct Ensemble {
    /// The candidates, by their numbers. One that is listed twice counts twice.
    pub members: Vec<usize>,
    /// Their mean held-out outputs, one row after another. NaN for a row that is not scored.
    pub outputs: Vec<f32>,
    /// The sum of the squared errors of those outputs. It is infinite with no member.
    pub error: f64,
}

impl Ensemble {
    /// The ensemble for one objective, out of all the candidates that were validated.
    pub fn select(history: &History, index: usize, validation: &CrossValidation) -> Self {
        let candidates = validation.outputs_for(index, history.objectives[index].width());
        Self::select_among(history, index, candidates.iter())
    }

    /// Starts with no member, and adds the candidate that lowers the held-out error most for as
    /// long as that is worthwhile. Each candidate is its number and its held-out outputs.
    pub fn select_among<'a>(
        history: &History,
        index: usize,
        candidates: impl Iterator<Item = &'a (usize, Vec<f32>)> + Clone,
    ) -> Self {
        let objective = &history.objectives[index];
        let measured = &history.measured[index];
        let outputs = vec![f32::NAN; objective.width() * measured.len()];
        let mut ensemble = Self { members: Vec::new(), outputs, error: f64::INFINITY };
        while ensemble.members.len() < MOST_MEMBERS {
            let trials = candidates.clone().map(|(candidate, outputs)| {
                let outputs = ensemble.mean_with(outputs);
                let members = [&ensemble.members[..], &[*candidate]].concat();
                Self { members, error: squared_error(objective, &outputs, measured), outputs }
            });
            match trials.min_by(|a, b| a.error.total_cmp(&b.error)) {
                Some(best) if best.error < (1.0 - LEAST_GAIN) * ensemble.error => ensemble = best,
                _ => break,
            }
        }
        ensemble
    }

    /// The mean outputs with one more member's.
    fn mean_with(&self, outputs: &[f32]) -> Vec<f32> {
        let count = self.members.len() as f32;
        let new_mean = |(mean, added): (&f32, &f32)| (count * mean + added) / (count + 1.0);
        if self.members.is_empty() {
            outputs.to_vec()
        } else {
            self.outputs.iter().zip(outputs).map(new_mean).collect()
        }
    }

    /// `linear` or `network` if all members are that, and otherwise `blend`.
    pub fn kind(&self, candidates: &[Learner]) -> &'static str {
        let is_linear = |&member: &usize| candidates[member].is_linear();
        if self.members.iter().all(is_linear) {
            "linear"
        } else if self.members.iter().any(is_linear) {
            "blend"
        } else {
            "network"
        }
    }
}

/// The sum over the rows that were both scored and measured. For a class it is Brier's score: the
/// squared error of every class's probability.
fn squared_error(objective: &Objective, outputs: &[f32], measured: &[f64]) -> f64 {
    let mut sum = 0.0;
    for (outputs, &value) in outputs.chunks(objective.width()).zip(measured) {
        if outputs[0].is_nan() || value.is_nan() {
            continue;
        }
        if let [level] = *outputs {
            sum += (f64::from(level) - objective.level(value)).powi(2);
        } else {
            let mut probabilities = outputs.to_vec();
            softmax(&mut probabilities);
            let error = |(class, &probability): (usize, &f32)| {
                (f64::from(probability) - f64::from(value == class as f64)).powi(2)
            };
            sum += probabilities.iter().enumerate().map(error).sum::<f64>();
        }
    }
    sum
}
