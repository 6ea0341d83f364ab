//! Averaging a few candidates into one model, after "Ensemble selection from libraries of models".

use learn::softmax;

use crate::cross_validation::CrossValidation;
use crate::learners::{Form, Learner};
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
}

impl Ensemble {
    /// Starts with no member, and adds the candidate that lowers the held-out error most for as
    /// long as that is worthwhile.
    pub fn select(history: &History, index: usize, validation: &CrossValidation) -> Self {
        let objective = &history.objectives[index];
        let measured = &history.measured[index];
        let candidates = validation.outputs_for(index, objective.width());
        let outputs = vec![f32::NAN; objective.width() * measured.len()];
        let mut ensemble = Self { members: Vec::new(), outputs };
        let mut error = f64::INFINITY;
        while ensemble.members.len() < MOST_MEMBERS {
            let trials = candidates.iter().map(|(candidate, outputs)| {
                let trial = ensemble.with_member(*candidate, outputs);
                (squared_error(objective, &trial.outputs, measured), trial)
            });
            match trials.min_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((lowest, best)) if lowest < (1.0 - LEAST_GAIN) * error => {
                    error = lowest;
                    ensemble = best;
                }
                _ => break,
            }
        }
        ensemble
    }

    fn with_member(&self, candidate: usize, outputs: &[f32]) -> Self {
        let count = self.members.len() as f32;
        let new_mean = |(mean, added): (&f32, &f32)| (count * mean + added) / (count + 1.0);
        let outputs = if self.members.is_empty() {
            outputs.to_vec()
        } else {
            self.outputs.iter().zip(outputs).map(new_mean).collect()
        };
        Self { members: [&self.members[..], &[candidate]].concat(), outputs }
    }

    /// `linear` or `network` if all members are that, and otherwise `blend`.
    pub fn kind(&self, candidates: &[Learner]) -> &'static str {
        let is_linear = |&member: &usize| matches!(candidates[member].form, Form::Linear(_));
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
