//! A network with its optimizer and buffers, as every agent trains it.

use crate::{Adam, Network, Pass};

/// A network in training.
pub(crate) struct Learner {
    pub network: Network<f32>,
    pub pass: Pass<f32>,
    adam: Adam<f32>,
    /// The loss's derivative by each output of a batch.
    pub slopes: Vec<f32>,
    gradient: Vec<f32>,
}

impl Learner {
    /// `batch_outputs` is the number of outputs in a whole batch.
    pub fn new(network: Network<f32>, batch_outputs: usize) -> Self {
        let count = network.parameters().len();
        let slopes = vec![0.0; batch_outputs];
        let gradient = vec![0.0; count];
        Self { network, pass: Pass::default(), adam: Adam::new(count), slopes, gradient }
    }

    /// Backpropagates `slopes` through the latest forward pass, and takes one step of Adam.
    pub fn descend(&mut self, rate: f64) {
        self.network.parameter_gradient(&self.slopes, &mut self.pass, &mut self.gradient);
        self.adam.step(self.network.parameters_mut(), &self.gradient, rate);
    }
}
