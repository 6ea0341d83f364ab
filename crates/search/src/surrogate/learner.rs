//! What every kind of surrogate network takes and provides.

use learn::export::Value;
use learn::{Examples, Pass, Scaling};

/// A network in training for one part of the response.
pub(super) trait Learner: Send {
    /// Trains until this share of its work is done.
    fn advance(&mut self, share: f64);

    /// The best that it has found.
    fn finish(self: Box<Self>) -> Box<dyn Predictor>;
}

/// A trained network for one part of the response.
pub(super) trait Predictor: Send + Sync {
    /// Appends its part to the response of each row of scaled designs.
    fn predict(&self, inputs: &[f32], pass: &mut Pass<f32>, responses: &mut [Vec<f64>]);

    /// Records its prediction for one row as a graph, for an export.
    fn write<'g>(&self, inputs: Value<'g>) -> Value<'g>;
}

/// Scaled designs: those to train on, and then those to stop and choose by.
pub(super) struct Inputs {
    values: Vec<f32>,
    pub width: usize,
    pub training_rows: usize,
}

impl Inputs {
    pub fn new<'a>(
        designs: impl Iterator<Item = &'a Vec<f64>>,
        scaling: &Scaling,
        width: usize,
        validation_rows: usize,
    ) -> Self {
        let values: Vec<_> =
            designs.flat_map(|design| scaling.apply(design)).map(|value| value as f32).collect();
        Self { training_rows: values.len() / width - validation_rows, values, width }
    }

    pub fn values(&self) -> &[f32] {
        &self.values
    }

    pub fn rows(&self) -> usize {
        self.values.len() / self.width
    }

    /// The training and the validation examples, given a row of targets for each design.
    pub fn split<'a>(&'a self, targets: &'a [f32]) -> [Examples<'a, f32>; 2] {
        let inputs = self.values.split_at(self.training_rows * self.width);
        let targets = targets.split_at(self.training_rows * (targets.len() / self.rows()));
        [(inputs.0, targets.0), (inputs.1, targets.1)]
            .map(|(inputs, targets)| Examples { inputs, targets })
    }
}
