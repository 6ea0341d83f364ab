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

/// The held-out outputs of some candidates.
pub(crate) struct CrossValidation<'a> {
    candidates: &'a [Learner],
    /// For each candidate, its outputs for one row after another. NaN for a row that no fold scores.
    outputs: Vec<Vec<f32>>,
}

impl<'a> CrossValidation<'a> {
    /// Trains every candidate once for each fold, on the inputs from `first_input` on.
    /// Gives nothing if the work is stopped.
    pub fn run(
        history: &History,
        candidates: &'a [Learner],
        first_input: usize,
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
                    random,
                );
                let width = network.outputs();
                let pass = &mut Pass::default();
                let predicted = network.forward(&scored_features, pass);
                for (&row, predicted) in fold.scored.iter().zip(predicted.chunks(width)) {
                    outputs[row * width..][..width].copy_from_slice(predicted);
                }
            };
            for (batch_index, batch) in outputs.chunks_mut(BATCH).enumerate() {
                let first = batch_index * BATCH;
                let folds_done = fold_index as f64 + first as f64 / candidates.len() as f64;
                stage.report(folds_done / folds.len() as f64)?;
                let tasks = batch.par_iter_mut().with_max_len(1).enumerate();
                tasks.for_each(|(index, outputs)| train_and_predict(first + index, outputs));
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
