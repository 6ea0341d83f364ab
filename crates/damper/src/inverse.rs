//! The time-delay network: from the rod's position, velocity and force, each now and at the two
//! samples before, to the command that gives that force.

use learn::export::Value;
use learn::{Activation, Examples, LevenbergMarquardt, Network, Pass, Regularization, Scaling};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use crate::{Command, Sample};

/// Position, velocity and force, each from the latest to the oldest.
pub(crate) type Taps = [[f64; 3]; 3];

/// Neighboring samples are near copies, so whole stretches of this many go to one side of the split.
const STRETCH: usize = 250;
const TRAINING_ROWS: usize = 3000;
const MOST_EPOCHS: usize = 100;

/// A trained inverse model.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Inverse {
    network: Network<f32>,
    /// The least and the greatest training value of each input: the network sees them as -1 and 1.
    input_range: [[f64; 9]; 2],
    /// The same for the outputs.
    output_range: [Command; 2],
}

/// The record of a training.
#[derive(Clone, Debug)]
pub struct Learning {
    /// After each epoch, the best network's mean squared scaled error on each part.
    pub errors: Vec<[f64; 3]>,
    /// The training, validation and test parts.
    pub splits: [Split; 3],
}

/// Scaled commands, three to a row.
#[derive(Clone, Debug)]
pub struct Split {
    /// As logged.
    pub targets: Vec<f32>,
    /// As the network gives them.
    pub outputs: Vec<f32>,
}

/// An inverse model in use. After its first command it allocates nothing.
pub(crate) struct Running {
    /// In double precision, as it is exported.
    network: Network<f64>,
    scalings: [Scaling; 2],
    pass: Pass<f64>,
}

impl Inverse {
    /// The shortest log that fills each part of the split twice.
    pub const LEAST_SAMPLES: usize = 10 * STRETCH;

    /// Trains on three fifths of a log, stops by one fifth, and tests on the last.
    ///
    /// # Panics
    /// If the log has fewer than [`Self::LEAST_SAMPLES`].
    pub fn train(log: &[Sample], seed: u64) -> (Self, Learning) {
        assert!(log.len() >= Self::LEAST_SAMPLES);
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let parts = [(0..3, TRAINING_ROWS), (3..4, TRAINING_ROWS / 3), (4..5, TRAINING_ROWS / 3)];
        let parts = parts.map(|(turns, count)| {
            let rows: Vec<_> =
                (2..log.len()).filter(|row| turns.contains(&(row / STRETCH % 5))).collect();
            let rows: Vec<_> = rows.sample(&mut random, count).copied().collect();
            let inputs: Vec<_> =
                rows.iter().flat_map(|&row| differences(taps_at(log, row))).flatten().collect();
            (inputs, rows.iter().flat_map(|&row| log[row].command).collect::<Vec<_>>())
        });
        let (input_range, output_range) = (range_of(&parts[0].0), range_of(&parts[0].1));
        let [by_input, by_output] = scalings(&input_range, &output_range);
        let scaled = |scaling: &Scaling, rows| {
            scaling.apply(rows).map(|value| value as f32).collect::<Vec<_>>()
        };
        let parts = parts
            .each_ref()
            .map(|(inputs, targets)| (scaled(&by_input, inputs), scaled(&by_output, targets)));
        let examples = parts.each_ref().map(|(inputs, targets)| Examples { inputs, targets });

        let shape =
            [(20, Activation::Logistic), (10, Activation::Logistic), (3, Activation::Linear)];
        let mut trainer =
            LevenbergMarquardt::new(Network::new(9, &shape, &mut random), Regularization::None);
        let mut errors = Vec::new();
        while trainer.ending().is_none() && errors.len() < MOST_EPOCHS {
            trainer.epoch(examples[0], examples[1]);
            errors.push(
                examples.map(|part| part.squared_error(trainer.best()) / part.targets.len() as f64),
            );
        }
        let network = trainer.best().clone();
        let splits = examples.map(|part| Split {
            targets: part.targets.to_vec(),
            outputs: network.forward(part.inputs, &mut Pass::default()).to_vec(),
        });
        (Self { network, input_range, output_range }, Learning { errors, splits })
    }

    /// Whether a stored network has the inputs and outputs of an inverse model.
    pub(crate) fn is_whole(&self) -> bool {
        (self.network.inputs(), self.network.outputs()) == (9, 3)
    }

    /// Writes down the command for the taps' [`differences`].
    pub(crate) fn write<'g>(&self, differences: Value<'g>) -> Value<'g> {
        let [by_input, by_output] = scalings(&self.input_range, &self.output_range);
        differences.scaled(&by_input).max(-1.0).min(1.0).through(&self.network).unscaled(&by_output)
    }

    pub(crate) fn start(&self) -> Running {
        let scalings = scalings(&self.input_range, &self.output_range);
        Running { network: self.network.cast(), scalings, pass: Pass::default() }
    }
}

impl Running {
    pub fn command(&mut self, taps: &Taps) -> Command {
        let mut inputs = [0.0; 9];
        for (input, scaled) in
            inputs.iter_mut().zip(self.scalings[0].apply(differences(*taps).as_flattened()))
        {
            // A jump in demand lies far outside any log, where the network knows nothing.
            *input = scaled.clamp(-1.0, 1.0);
        }
        let outputs = self.network.forward(&inputs, &mut self.pass);
        std::array::from_fn(|index| self.scalings[1].undo(index, outputs[index]))
    }
}

impl Split {
    /// Pearson's R between outputs and targets.
    pub fn correlation(&self) -> f64 {
        let centered = |values: &[f32]| {
            let mean =
                values.iter().map(|&value| f64::from(value)).sum::<f64>() / values.len() as f64;
            values.iter().map(|&value| f64::from(value) - mean).collect::<Vec<_>>()
        };
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let (targets, outputs) = (centered(&self.targets), centered(&self.outputs));
        dot(&targets, &outputs) / (dot(&targets, &targets) * dot(&outputs, &outputs)).sqrt()
    }
}

fn taps_at(log: &[Sample], row: usize) -> Taps {
    let samples = [log[row], log[row - 1], log[row - 2]];
    [samples.map(|at| at.position), samples.map(|at| at.velocity), samples.map(|at| at.force)]
}

/// Taps are nearly equal, and what they tell of rates is lost in scaling them. Their differences
/// hold the same, each at its own size.
fn differences(taps: Taps) -> Taps {
    taps.map(|[now, before, earliest]| [now, now - before, now - 2.0 * before + earliest])
}

fn range_of<const N: usize>(rows: &[f64]) -> [[f64; N]; 2] {
    let scaling = Scaling::min_max(rows, N);
    [-1.0, 1.0].map(|end| std::array::from_fn(|column| scaling.undo(column, end)))
}

fn scalings(inputs: &[[f64; 9]; 2], outputs: &[Command; 2]) -> [Scaling; 2] {
    [Scaling::min_max(inputs.as_flattened(), 9), Scaling::min_max(outputs.as_flattened(), 3)]
}
