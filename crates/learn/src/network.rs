//! The multilayer perceptron, with its backward pass.

use std::ops::Range;

use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, MatRef, Par};
use rand::{Rng, RngExt};

use crate::real::vectorized;
use crate::{Activation, Real};

/// y = f(Wx + b). Its parameters are W, column by column, and then b.
#[derive(Clone, Debug, PartialEq)]
struct Layer {
    inputs: usize,
    outputs: usize,
    activation: Activation,
    parameters: Range<usize>,
}

/// Fully connected layers over one flat vector of parameters.
#[derive(Clone, Debug, PartialEq)]
pub struct Network<T> {
    layers: Vec<Layer>,
    parameters: Vec<T>,
}

/// One batch on its way through a network. Keep it for the next, and nothing is allocated.
#[derive(Clone, Debug, Default)]
pub struct Pass<T> {
    /// The inputs, and then each layer's outputs.
    values: Vec<Vec<T>>,
    /// The loss's derivatives at the layer that the backward pass has reached.
    slopes: Vec<T>,
    /// Where the next `slopes` are computed, before the two are swapped.
    spare: Vec<T>,
}

impl<T: Real> Network<T> {
    /// A network with these layers, each a width and an activation. Weights and biases are drawn
    /// uniformly within ±1/√(the layer's inputs).
    ///
    /// # Panics
    /// If there is no layer, or a width is zero.
    pub fn new(inputs: usize, shape: &[(usize, Activation)], random: &mut impl Rng) -> Self {
        assert!(inputs > 0 && !shape.is_empty() && shape.iter().all(|&(width, _)| width > 0));
        let mut network = Self::from_parts(inputs, shape, Vec::new());
        for layer in &network.layers {
            let bound = (layer.inputs as f64).sqrt().recip();
            let draw = || T::of(random.random_range(-bound..bound));
            network.parameters.resize_with(layer.parameters.end, draw);
        }
        network
    }

    /// A network with given parameters, in the order of [`Self::parameters`].
    pub(crate) fn from_parts(
        mut inputs: usize,
        shape: &[(usize, Activation)],
        parameters: Vec<T>,
    ) -> Self {
        let mut layers: Vec<Layer> = Vec::new();
        for &(outputs, activation) in shape {
            let start = layers.last().map_or(0, |layer| layer.parameters.end);
            let parameters = start..start + (inputs + 1) * outputs;
            layers.push(Layer { inputs, outputs, activation, parameters });
            inputs = outputs;
        }
        Self { layers, parameters }
    }

    /// The same network in another precision.
    pub fn cast<U: Real>(&self) -> Network<U> {
        let parameters = self.parameters.iter().map(|&value| U::of(value.into())).collect();
        Network { layers: self.layers.clone(), parameters }
    }

    /// Multiplies the last layer's weights and biases by a factor.
    pub fn scale_outputs(&mut self, factor: f64) {
        let last = self.layers[self.layers.len() - 1].parameters.clone();
        self.parameters[last].iter_mut().for_each(|parameter| *parameter *= T::of(factor));
    }

    /// The width of a row of inputs.
    pub fn inputs(&self) -> usize {
        self.layers[0].inputs
    }

    /// Each layer's width and activation.
    pub fn shape(&self) -> Vec<(usize, Activation)> {
        self.layers.iter().map(|layer| (layer.outputs, layer.activation)).collect()
    }

    /// The width of a row of outputs.
    pub fn outputs(&self) -> usize {
        self.layers[self.layers.len() - 1].outputs
    }

    /// Layer by layer: the weights from each input in turn, and then the biases.
    pub fn parameters(&self) -> &[T] {
        &self.parameters
    }

    /// The parameters, for a trainer to change.
    pub fn parameters_mut(&mut self) -> &mut [T] {
        &mut self.parameters
    }

    /// A row of outputs for each row of inputs.
    pub fn forward<'a>(&self, inputs: &[T], pass: &'a mut Pass<T>) -> &'a [T] {
        assert!(inputs.len().is_multiple_of(self.inputs()));
        let rows = inputs.len() / self.inputs();
        pass.values.resize_with(self.layers.len() + 1, Vec::new);
        inputs.clone_into(&mut pass.values[0]);
        for (index, layer) in self.layers.iter().enumerate() {
            let (before, after) = pass.values.split_at_mut(index + 1);
            let inputs = columns(&before[index], layer.inputs);
            let sums = &mut after[0];
            let (weights, biases) = self.weights_and_biases(layer);
            sums.resize(rows * layer.outputs, T::zero());
            if rows == 1 {
                let weights = &self.parameters[layer.parameters.clone()];
                vectorized!(combine(sums, weights, &before[index]));
            } else {
                multiply(sums, weights, inputs);
            }
            vectorized!(for row in sums.chunks_exact_mut(layer.outputs) {
                add(row, biases);
            });
            layer.activation.apply(sums);
        }
        &pass.values[self.layers.len()]
    }

    /// Fills `gradient` with a loss's derivative by each parameter, given its derivative by each
    /// output of the latest [`Self::forward`] through `pass`.
    pub fn parameter_gradient(&self, slopes: &[T], pass: &mut Pass<T>, gradient: &mut [T]) {
        assert_eq!(gradient.len(), self.parameters.len());
        self.backward(slopes, pass, |layer, inputs, slopes| {
            let (by_weight, by_bias) =
                gradient[layer.parameters.clone()].split_at_mut(layer.inputs * layer.outputs);
            let inputs = columns(inputs, layer.inputs);
            multiply(by_weight, columns(slopes, layer.outputs), inputs.transpose());
            by_bias.fill(T::zero());
            vectorized!(for row in slopes.chunks_exact(layer.outputs) {
                add(by_bias, row);
            });
        });
    }

    /// Fills `jacobian` with a row for each output of each sample of the latest [`Self::forward`]
    /// through `pass`: that output's derivative by each parameter.
    pub fn jacobian(&self, pass: &mut Pass<T>, jacobian: &mut [T]) {
        let (count, outputs) = (self.parameters.len(), self.outputs());
        let mut chosen = vec![T::zero(); pass.values[self.layers.len()].len()];
        assert_eq!(jacobian.len(), chosen.len() * count);
        // One backward pass for each output, with a derivative of 1 there and 0 at the others.
        for output in 0..outputs {
            chosen.fill(T::zero());
            chosen.iter_mut().skip(output).step_by(outputs).for_each(|slope| *slope = T::one());
            self.backward(&chosen, pass, |layer, inputs, slopes| {
                let rows = jacobian.chunks_exact_mut(count).skip(output).step_by(outputs);
                let samples = inputs.chunks(layer.inputs).zip(slopes.chunks(layer.outputs));
                vectorized!(for (row, (inputs, slopes)) in rows.zip(samples) {
                    // A bias is the weight of an input that is always 1.
                    let inputs = inputs.iter().copied().chain([T::one()]);
                    for (by_weight, input) in
                        row[layer.parameters.clone()].chunks_exact_mut(layer.outputs).zip(inputs)
                    {
                        for (derivative, &slope) in by_weight.iter_mut().zip(slopes) {
                            *derivative = slope * input;
                        }
                    }
                });
            });
        }
    }

    /// A loss's derivative by each input of the latest [`Self::forward`] through `pass`, given
    /// its derivative by each output.
    pub fn input_gradient<'a>(&self, slopes: &[T], pass: &'a mut Pass<T>) -> &'a [T] {
        self.leading_input_gradient(self.inputs(), slopes, pass)
    }

    /// As [`Self::input_gradient`], for only the first `count` inputs of each row.
    pub fn leading_input_gradient<'a>(
        &self,
        count: usize,
        slopes: &[T],
        pass: &'a mut Pass<T>,
    ) -> &'a [T] {
        self.backward(slopes, pass, |_, _, _| {});
        self.step_back(&self.layers[0], count, pass);
        &pass.slopes
    }

    /// Visits each layer, last first, with its inputs and the derivatives by its weighted sums.
    fn backward(
        &self,
        slopes: &[T],
        pass: &mut Pass<T>,
        mut visit: impl FnMut(&Layer, &[T], &[T]),
    ) {
        assert_eq!(slopes.len(), pass.values[self.layers.len()].len());
        slopes.clone_into(&mut pass.slopes);
        for (index, layer) in self.layers.iter().enumerate().rev() {
            layer.activation.chain(&pass.values[index + 1], &mut pass.slopes);
            visit(layer, &pass.values[index], &pass.slopes);
            if index > 0 {
                self.step_back(layer, layer.inputs, pass);
            }
        }
    }

    /// From the derivatives by a layer's sums to those by its first `count` inputs: Wᵀδ.
    fn step_back(&self, layer: &Layer, count: usize, pass: &mut Pass<T>) {
        let (weights, _) = self.weights_and_biases(layer);
        let slopes = columns(&pass.slopes, layer.outputs);
        pass.spare.resize(count * slopes.ncols(), T::zero());
        multiply(&mut pass.spare, weights.subcols(0, count).transpose(), slopes);
        std::mem::swap(&mut pass.slopes, &mut pass.spare);
    }

    fn weights_and_biases(&self, layer: &Layer) -> (MatRef<'_, T>, &[T]) {
        let (weights, biases) =
            self.parameters[layer.parameters.clone()].split_at(layer.inputs * layer.outputs);
        (columns(weights, layer.outputs), biases)
    }
}

/// Consecutive runs of `height` values as a matrix's columns.
pub(crate) fn columns<T>(values: &[T], height: usize) -> MatRef<'_, T> {
    MatRef::from_column_major_slice(values, height, values.len() / height)
}

/// Writes the matrix product, column by column.
fn multiply<T: Real>(product: &mut [T], left: MatRef<T>, right: MatRef<T>) {
    let product = MatMut::from_column_major_slice_mut(product, left.nrows(), right.ncols());
    matmul(product, Accum::Replace, left, right, T::one(), Par::Seq);
}

/// The columns of `weights` times the inputs, summed. For one row, as in a control loop, a
/// library's product takes longer to set up than this takes to run.
#[inline(always)]
fn combine<T: Real>(sums: &mut [T], weights: &[T], inputs: &[T]) {
    let height = sums.len();
    let mut done = 0;
    // A block's size is known, so its sums stay in registers.
    macro_rules! in_blocks_of {
        ($($size:literal),*) => {$(
            for _ in 0..(height - done) / $size {
                let mut block = [T::zero(); $size];
                for (column, &input) in weights.chunks_exact(height).zip(inputs) {
                    for (sum, &weight) in block.iter_mut().zip(&column[done..done + $size]) {
                        *sum += weight * input;
                    }
                }
                sums[done..done + $size].copy_from_slice(&block);
                done += $size;
            }
        )*};
    }
    in_blocks_of!(32, 16, 8, 4, 2, 1);
}

#[inline(always)]
fn add<T: Real>(sums: &mut [T], terms: &[T]) {
    for (sum, &term) in sums.iter_mut().zip(terms) {
        *sum += term;
    }
}
