//! The default surrogate: for each curve a ridge regression, and a network that learns the rest.
//!
//! Curves are nearly linear in the variables, where their objectives are sharp valleys. And a
//! sample that is too small for a network still gives a good linear part.

use faer::linalg::solvers::Solve;
use faer::{Mat, MatRef, Side};
use foundation::random::Random;
use learn::Activation::{Linear, Squareplus};
use learn::export::Value;
use learn::{Network, Pass, Regression, Schedule};

use super::encoding::Encoding;
use super::learner::{Inputs, Learner, Predictor};
use crate::Band;

const HIDDEN_UNITS: usize = 48;
const BATCH: usize = 64;

/// Steps for each training row, and their limits.
const STEPS_PER_ROW: f64 = 8.0;
const LEAST_STEPS: f64 = 1500.0;
const MOST_STEPS: f64 = 100_000.0;

/// Steps times parameters that two cores manage in a second.
const WORK_PER_SECOND: f64 = 7e8;

/// What turns a network's outputs into curves.
struct Decoder {
    encoding: Encoding,
    /// A row for each component; a column for each input, and one for the constant.
    linear: Mat<f64>,
    /// The RMS size of what the linear part leaves, which is the unit of the network's outputs.
    remainder_size: f64,
}

/// One curve's network in training.
pub(super) struct Fitting<'a> {
    decoder: Decoder,
    inputs: &'a Inputs,
    /// What the linear part leaves of each design's components, which the network is to learn.
    targets: Vec<f32>,
    regression: Regression<f32>,
    random: Random,
}

impl<'a> Fitting<'a> {
    /// `curves` has a curve, or a single value, for each row of `inputs`.
    pub fn new(
        inputs: &'a Inputs,
        curves: &[f64],
        band: Option<&Band>,
        seconds: Option<f64>,
        mut random: Random,
    ) -> Self {
        let rows = inputs.training_rows;
        let samples = curves.len() / inputs.rows();
        let encoding = Encoding::new(&curves[..rows * samples], samples, band);
        let terms = with_constant(inputs.values(), inputs.width);
        let components = encoding.encode(curves);
        let linear = ridge(terms.as_ref(), components.as_ref(), rows);
        let remainder = components - &linear * terms;
        let remainder_size = (remainder.norm_l2() / (remainder.ncols() as f64).sqrt()).max(1e-12);
        let targets = remainder
            .col_iter()
            .flat_map(|column| column.iter().map(|value| (value / remainder_size) as f32))
            .collect();

        let hidden = (HIDDEN_UNITS, Squareplus);
        let shape = [hidden, hidden, hidden, (remainder.nrows(), Linear)];
        let mut network = Network::new(inputs.width, &shape, &mut random);
        let count = network.parameters().len();
        // With a last layer of zeros it starts from the linear part, and is kept only if better.
        network.parameters_mut()[count - (HIDDEN_UNITS + 1) * remainder.nrows()..].fill(0.0);
        let by_rows = (STEPS_PER_ROW * rows as f64).clamp(LEAST_STEPS, MOST_STEPS);
        let steps = seconds.map_or(by_rows, |seconds| seconds * WORK_PER_SECOND / count as f64);
        let schedule = Schedule {
            steps: steps.ceil() as usize,
            batch: BATCH,
            rate: 0.01,
            // A prior of fixed strength, which more rows outweigh.
            weight_decay: 100.0 / rows as f64,
            outlier: 0.03,
        };
        let regression = Regression::new(network, schedule);
        Self {
            decoder: Decoder { encoding, linear, remainder_size },
            inputs,
            targets,
            regression,
            random,
        }
    }
}

impl Learner for Fitting<'_> {
    fn advance(&mut self, share: f64) {
        let [training, validation] = self.inputs.split(&self.targets);
        self.regression.advance(share, training, validation, &mut self.random);
    }

    fn finish(self: Box<Self>) -> Box<dyn Predictor> {
        Box::new(Fitted { decoder: self.decoder, network: self.regression.best().clone() })
    }
}

/// One curve's trained network.
struct Fitted {
    decoder: Decoder,
    network: Network<f32>,
}

impl Predictor for Fitted {
    fn write<'g>(&self, inputs: Value<'g>) -> Value<'g> {
        let Decoder { encoding, linear, remainder_size } = &self.decoder;
        let mut weights: Vec<_> =
            linear.col_iter().flat_map(|column| column.iter().copied()).collect();
        let constants = weights.split_off(weights.len() - linear.nrows());
        encoding.write(
            inputs.times(weights) + constants + inputs.through(&self.network) * *remainder_size,
        )
    }

    fn predict(&self, inputs: &[f32], pass: &mut Pass<f32>, responses: &mut [Vec<f64>]) {
        let Decoder { encoding, linear, remainder_size } = &self.decoder;
        let mut components = linear * with_constant(inputs, self.network.inputs());
        for (row, outputs) in self.network.forward(inputs, pass).chunks(linear.nrows()).enumerate()
        {
            for (component, &output) in components.col_as_slice_mut(row).iter_mut().zip(outputs) {
                *component += remainder_size * f64::from(output);
            }
        }
        encoding.decode(components.as_ref(), responses);
    }
}

/// A column for each row of inputs, with a 1 at its end.
fn with_constant(inputs: &[f32], width: usize) -> Mat<f64> {
    let term = |at, row| if at < width { f64::from(inputs[row * width + at]) } else { 1.0 };
    Mat::from_fn(width + 1, inputs.len() / width, term)
}

/// The map from columns of `terms` to those of `targets`, fitted to the first `training` of them
/// with the penalty that serves the others best.
fn ridge(terms: MatRef<f64>, targets: MatRef<f64>, training: usize) -> Mat<f64> {
    let (terms, other_terms) = terms.split_at_col(training);
    let (targets, other_targets) = targets.split_at_col(training);
    let gram = terms * terms.transpose();
    let moments = terms * targets.transpose();
    let maps =
        [1e-6, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0].into_iter().filter_map(|penalty| {
            let penalized = &gram + penalty * Mat::<f64>::identity(gram.nrows(), gram.nrows());
            let map = penalized.llt(Side::Lower).ok()?.solve(&moments).transpose().to_owned();
            Some(((&map * other_terms - other_targets).norm_l2(), map))
        });
    let best = maps.min_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or_else(|| Mat::zeros(targets.nrows(), terms.nrows()), |(_, map)| map)
}
