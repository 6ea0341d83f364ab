//! Fitting a network to examples by Adam on mini-batches.

use std::ops::Range;

use rand::{Rng, RngExt};

use crate::{Adam, Network, Pass, Real, softmax};

/// Rows of inputs, and the outputs that are wanted for them.
#[derive(Clone, Copy, Debug)]
pub struct Examples<'a, T> {
    /// A row of the network's inputs for each example.
    pub inputs: &'a [T],
    /// A row of its outputs for each example. A [`Regression`] skips a target that is NaN.
    pub targets: &'a [T],
}

impl<'a, T: Real> Examples<'a, T> {
    /// For a training with no validation.
    pub const NONE: Self = Self { inputs: &[], targets: &[] };

    /// The examples in runs of `rows`, which bound the memory of a pass.
    pub(crate) fn blocks(self, network: &Network<T>, rows: usize) -> impl Iterator<Item = Self> {
        let targets = self.targets.chunks(rows * network.outputs());
        (self.inputs.chunks(rows * network.inputs()).zip(targets))
            .map(|(inputs, targets)| Self { inputs, targets })
    }

    /// The sum of the squares of a network's errors.
    pub fn squared_error(self, network: &Network<T>) -> f64 {
        self.total(network, |error| error * error)
    }

    /// The sum of a loss over every error.
    fn total(self, network: &Network<T>, loss: impl Fn(f64) -> f64) -> f64 {
        let pass = &mut Pass::default();
        let of_block = |block: Self| {
            let pairs = network.forward(block.inputs, pass).iter().zip(block.targets);
            pairs.map(|(&output, &target)| loss((output - target).into())).sum::<f64>()
        };
        self.blocks(network, 256).map(of_block).sum()
    }
}

/// How long and how fast a [`Regression`] learns.
#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    /// Gradient steps in all.
    pub steps: usize,
    /// The examples in a step.
    pub batch: usize,
    /// Adam's highest rate. It is reached early, and falls linearly to zero at the last step.
    pub rate: f64,
    /// Decoupled weight decay: each step multiplies the parameters by 1 − rate · weight_decay.
    pub weight_decay: f64,
    /// Errors above this size count linearly (Huber's loss), so that outliers pull less.
    pub outlier: f64,
}

/// A network in training, and its best state so far.
#[derive(Clone, Debug)]
pub struct Regression<T> {
    schedule: Schedule,
    network: Network<T>,
    adam: Adam<T>,
    steps: usize,
    is_classifying: bool,
    /// The row after the last batch, if batches are consecutive rows and not drawn one by one.
    next_row: Option<usize>,
    best: Network<T>,
    /// The loss of `best` on the validation rows.
    best_loss: f64,
}

impl<T: Real> Regression<T> {
    /// Starts from this network.
    pub fn new(network: Network<T>, schedule: Schedule) -> Self {
        let adam = Adam::new(network.parameters().len());
        Self {
            schedule,
            adam,
            steps: 0,
            is_classifying: false,
            next_row: None,
            best: network.clone(),
            best_loss: f64::INFINITY,
            network,
        }
    }

    /// Takes the outputs as logits and the targets as probabilities, and lowers their
    /// cross-entropy. It then takes no validation rows.
    pub fn classifying(self) -> Self {
        Self { is_classifying: true, ..self }
    }

    /// Goes round the rows from this one on, so they must be in a random order. Drawing each row
    /// at random from a table that exceeds the cache adds half to the time of a step.
    pub fn on_shuffled_rows(self, first_row: usize) -> Self {
        Self { next_row: Some(first_row), ..self }
    }

    /// Trains until this share of the schedule is done. The network is then judged on
    /// `validation`, as it is before the first step.
    pub fn advance(
        &mut self,
        share: f64,
        training: Examples<T>,
        validation: Examples<T>,
        random: &mut impl Rng,
    ) {
        if self.steps == 0 {
            self.judge(validation);
        }
        let Schedule { steps, batch, rate, weight_decay, outlier } = self.schedule;
        let (width, outputs) = (self.network.inputs(), self.network.outputs());
        let pass = &mut Pass::default();
        let mut inputs = Vec::new();
        // It holds a batch's targets, until each is replaced by the loss's derivative there.
        let mut slopes = Vec::new();
        let mut predicted = Vec::new();
        let mut gradient = vec![T::zero(); self.network.parameters().len()];
        let limit = T::of(outlier);
        let per_row = T::of((batch as f64).recip());
        while (self.steps as f64) < share * steps as f64 {
            inputs.clear();
            slopes.clear();
            while slopes.len() < batch * outputs {
                let wanted = batch - slopes.len() / outputs;
                let Range { start, end } =
                    self.next_rows(wanted, training.inputs.len() / width, random);
                inputs.extend_from_slice(&training.inputs[start * width..end * width]);
                slopes.extend_from_slice(&training.targets[start * outputs..end * outputs]);
            }
            self.network.forward(&inputs, pass).clone_into(&mut predicted);
            // After the softmax, the cross-entropy's derivative by a logit is the error too.
            if self.is_classifying {
                predicted.chunks_mut(outputs).for_each(softmax);
            }
            // The derivative of Huber's loss is the error, held within the limit.
            for (slope, &output) in slopes.iter_mut().zip(&predicted) {
                let error = if (*slope).into().is_nan() { T::zero() } else { output - *slope };
                let error = if error > limit { limit } else { error };
                *slope = per_row * if error < -limit { -limit } else { error };
            }
            self.network.parameter_gradient(&slopes, pass, &mut gradient);
            let done = (self.steps as f64 + 0.5) / steps as f64;
            // The rate warms up over the first fiftieth of the steps.
            let rate = rate * (1.0 - done) * (50.0 * done).min(1.0);
            let kept = T::of(1.0 - rate * weight_decay);
            self.network.parameters_mut().iter_mut().for_each(|parameter| *parameter *= kept);
            self.adam.step(self.network.parameters_mut(), &gradient, rate);
            self.steps += 1;
        }
        self.judge(validation);
    }

    /// The state with the lowest loss on the validation rows; with none, the latest.
    pub fn best(&self) -> &Network<T> {
        &self.best
    }

    /// Between one and `wanted` more rows for a batch, out of `rows` in all.
    fn next_rows(&mut self, wanted: usize, rows: usize, random: &mut impl Rng) -> Range<usize> {
        let Some(next_row) = &mut self.next_row else {
            let row = random.random_range(0..rows);
            return row..row + 1;
        };
        let start = if *next_row < rows { *next_row } else { 0 };
        *next_row = rows.min(start + wanted);
        start..*next_row
    }

    /// Keeps the network as the best if its Huber loss on these rows is the lowest so far.
    fn judge(&mut self, validation: Examples<T>) {
        let loss = validation.total(&self.network, |error| {
            let near = error.abs().min(self.schedule.outlier);
            near * (error.abs() - 0.5 * near)
        });
        if loss <= self.best_loss {
            self.best = self.network.clone();
            self.best_loss = loss;
        }
    }
}
