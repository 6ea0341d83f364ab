//! What each candidate model says of rows that it was not trained on.

use foundation::random::stream;
use learn::Pass;
use rayon::prelude::*;

use crate::History;
use crate::columns::Encoding;
use crate::learners::Learner;
use crate::stage::Stage;

/// How many candidates are trained between two reports of progress.
const BATCH: usize = 16;
/// The share of its usual steps that a network takes in a screening.
const SCREENING_SHARE: f64 = 0.25;

/// How thorough a cross-validation is.
#[derive(Clone, Copy)]
pub(crate) enum Effort {
    /// Only the first fold, with a short training.
    Screening,
    /// Every fold, with the training that a final model gets.
    Full,
}

/// The held-out outputs of some candidates.
pub(crate) struct CrossValidation<'a> {
    candidates: &'a [Learner],
    /// For each candidate, its outputs for one row after another. NaN for a row that no fold scores.
    outputs: Vec<Vec<f32>>,
}

impl<'a> CrossValidation<'a> {
    /// Trains every candidate once for each fold that the effort covers, on the inputs from `first_input` on.
    /// Gives nothing if the work is stopped.
    pub fn run(
        history: &History,
        candidates: &'a [Learner],
        first_input: usize,
        effort: Effort,
        seed: u64,
        stage: &mut Stage,
    ) -> Option<Self> {
        let unscored =
            |candidate: &Learner| vec![f32::NAN; history.places.len() * candidate.outputs(history)];
        let mut outputs: Vec<_> = candidates.iter().map(unscored).collect();
        let inputs_of = |rows: &[usize]| -> Vec<f64> {
            rows.iter().flat_map(|&row| &history.row(row)[first_input..]).copied().collect()
        };
        let folds = history.split.each_fold();
        let (folds, share) = match effort {
            Effort::Screening => (&folds[..1], SCREENING_SHARE),
            Effort::Full => (&folds[..], 1.0),
        };
        for (fold_index, fold) in folds.iter().enumerate() {
            // The scaling comes from the training rows alone, so that nothing leaks from the others.
            let training_inputs = inputs_of(&fold.training);
            let encoding = Encoding::new(&history.inputs.all[first_input..], &training_inputs);
            let training_features = encoding.features(&training_inputs);
            drop(training_inputs);
            let scored_features = encoding.features(&inputs_of(&fold.scored));

            let train_and_predict = |candidate: usize, outputs: &mut [f32]| {
                // Each pair of a fold and a candidate has its own random stream.
                let random = &mut stream(seed, ((fold_index + 1) << 20 | candidate) as u64);
                let network = candidates[candidate].train(
                    history,
                    &fold.training,
                    &training_features,
                    share,
                    random,
                );
                let width = network.outputs();
                let pass = &mut Pass::default();
                let predicted = network.forward(&scored_features, pass);
                for (&row, predicted) in fold.scored.iter().zip(predicted.chunks(width)) {
                    outputs[row * width..][..width].copy_from_slice(predicted);
                }
            };
            // Networks share their batches, so that no thread waits while another trains a lone one.
            let mut tasks: Vec<_> = outputs.iter_mut().enumerate().collect();
            tasks.sort_by_key(|&(candidate, _)| candidates[candidate].is_linear());
            for (batch_index, batch) in tasks.chunks_mut(BATCH).enumerate() {
                let done = (batch_index * BATCH) as f64 / candidates.len() as f64;
                stage.report((fold_index as f64 + done) / folds.len() as f64)?;
                let tasks = batch.par_iter_mut().with_max_len(1);
                tasks.for_each(|(candidate, outputs)| train_and_predict(*candidate, outputs));
            }
        }
        Some(Self { candidates, outputs })
    }

    /// The number of each candidate that predicts an objective, with its outputs for that objective
    /// alone, which are `width` for each row.
    pub fn outputs_for(&self, objective: usize, width: usize) -> Vec<(usize, Vec<f32>)> {
        let mut found = Vec::new();
        for (index, candidate) in self.candidates.iter().enumerate() {
            if let Some(place) = candidate.objectives.iter().position(|&own| own == objective) {
                let rows = self.outputs[index].chunks(candidate.objectives.len() * width);
                found.push((
                    index,
                    rows.flat_map(|row| &row[place * width..][..width]).copied().collect(),
                ));
            }
        }
        found
    }
}
