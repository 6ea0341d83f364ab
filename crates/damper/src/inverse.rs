//! The time-delay network: from the rod's position, velocity and force, each now and at the two
//! samples before, to the command that gives that force.

use std::ops::Range;

use foundation::random::{Random, stream};
use learn::export::Value;
use learn::{Activation, Examples, LevenbergMarquardt, Network, Pass, Regularization, Scaling};
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use crate::{Command, Sample};

/// Position, velocity and force, each from the latest to the oldest.
type Taps = [[f64; 3]; 3];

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
    /// The least and the greatest training value of each command.
    output_range: [Command; 2],
}

/// The record of a training, on each of the three parts of the log.
#[derive(Clone, Debug)]
pub struct Learning {
    /// The rows that the network was trained on.
    pub training: Split,
    /// The rows whose error stopped the training.
    pub validation: Split,
    /// The rows that only score it.
    pub test: Split,
}

/// How the network does on one part of the log. Commands are scaled to ±1, three to a row.
#[derive(Clone, Debug)]
pub struct Split {
    /// After each epoch, the mean squared error of the best network so far.
    pub errors: Vec<f64>,
    /// The commands that were logged.
    pub targets: Vec<f32>,
    /// The commands that the trained network gives.
    pub outputs: Vec<f32>,
}

/// Rows of the network's inputs, and the commands that were logged with them.
struct Rows {
    inputs: Vec<f64>,
    commands: Vec<f64>,
}

/// From the network's inputs and outputs to ±1, and back.
struct Scalings {
    inputs: Scaling,
    outputs: Scaling,
}

/// The feedforward of a force loop. With no network it commands zero.
pub(crate) struct Feedforward {
    network: Option<Running>,
    taps: Option<Taps>,
}

/// An inverse model in use. After its first command it allocates nothing.
struct Running {
    /// The network in double precision, as it is exported.
    network: Network<f64>,
    scalings: Scalings,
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
        let mut random = stream(seed, 0);
        let training = Rows::draw(log, 0..3, TRAINING_ROWS, &mut random);
        let validation = Rows::draw(log, 3..4, TRAINING_ROWS / 3, &mut random);
        let test = Rows::draw(log, 4..5, TRAINING_ROWS / 3, &mut random);
        let input_range = range_of(&training.inputs);
        let output_range = range_of(&training.commands);
        let scalings = Scalings::new(&input_range, &output_range);
        let scaled = |scaling: &Scaling, rows: &[f64]| {
            scaling.apply(rows).map(|value| value as f32).collect::<Vec<_>>()
        };
        let parts = [training, validation, test].map(|rows| {
            (scaled(&scalings.inputs, &rows.inputs), scaled(&scalings.outputs, &rows.commands))
        });
        let examples = parts.each_ref().map(|(inputs, targets)| Examples { inputs, targets });
        let [training, validation, _] = examples;

        let shape =
            [(20, Activation::Logistic), (10, Activation::Logistic), (3, Activation::Linear)];
        let mut trainer =
            LevenbergMarquardt::new(Network::new(9, &shape, &mut random), Regularization::None);
        let mut splits = examples.map(|part| Split {
            errors: Vec::new(),
            targets: part.targets.to_vec(),
            outputs: Vec::new(),
        });
        for _ in 0..MOST_EPOCHS {
            trainer.epoch(training, validation);
            for (split, part) in splits.iter_mut().zip(examples) {
                split.errors.push(part.squared_error(trainer.best()) / part.targets.len() as f64);
            }
            if trainer.ending().is_some() {
                break;
            }
        }
        let network = trainer.best().clone();
        for (split, part) in splits.iter_mut().zip(examples) {
            split.outputs = network.forward(part.inputs, &mut Pass::default()).to_vec();
        }
        let [training, validation, test] = splits;
        (Self { network, input_range, output_range }, Learning { training, validation, test })
    }

    /// Whether a stored network has the inputs and outputs of an inverse model.
    pub(crate) fn is_whole(&self) -> bool {
        (self.network.inputs(), self.network.outputs()) == (9, 3)
    }

    /// Records in an exported graph the command for the taps' [`differences`].
    pub(crate) fn write<'g>(&self, differences: Value<'g>) -> Value<'g> {
        let scalings = Scalings::new(&self.input_range, &self.output_range);
        differences
            .scaled(&scalings.inputs)
            .max(-1.0)
            .min(1.0)
            .through(&self.network)
            .unscaled(&scalings.outputs)
    }

    fn start(&self) -> Running {
        let scalings = Scalings::new(&self.input_range, &self.output_range);
        Running { network: self.network.cast(), scalings, pass: Pass::default() }
    }
}

impl Rows {
    /// Draws rows from some of every five consecutive stretches of a log.
    fn draw(log: &[Sample], stretches: Range<usize>, count: usize, random: &mut Random) -> Self {
        // The first two rows have no two rows before them for their taps.
        let eligible: Vec<_> =
            (2..log.len()).filter(|row| stretches.contains(&(row / STRETCH % 5))).collect();
        let mut rows = Self { inputs: Vec::new(), commands: Vec::new() };
        for &row in eligible.sample(random, count) {
            rows.inputs.extend(differences(taps_at(log, row)).as_flattened());
            rows.commands.extend(log[row].command);
        }
        rows
    }
}

impl Feedforward {
    pub fn new(inverse: Option<&Inverse>) -> Self {
        Self { network: inverse.map(Inverse::start), taps: None }
    }

    /// The force's taps carry the demand, so the network answers with the command that would give it.
    pub fn step(&mut self, [position, velocity]: [f64; 2], demand: f64) -> Command {
        let latest = [position, velocity, demand];
        let taps = self.taps.get_or_insert(latest.map(|value| [value; 3]));
        for (tap, value) in taps.iter_mut().zip(latest) {
            *tap = [value, tap[0], tap[1]];
        }
        self.network.as_mut().map_or([0.0; 3], |network| network.command(taps))
    }
}

impl Learning {
    /// How many epochs were run.
    pub fn epochs(&self) -> usize {
        self.training.errors.len()
    }
}

impl Running {
    fn command(&mut self, taps: &Taps) -> Command {
        let mut inputs = [0.0; 9];
        for (input, scaled) in
            inputs.iter_mut().zip(self.scalings.inputs.apply(differences(*taps).as_flattened()))
        {
            // A jump in demand lies far outside any log, where the network knows nothing.
            *input = scaled.clamp(-1.0, 1.0);
        }
        let outputs = self.network.forward(&inputs, &mut self.pass);
        std::array::from_fn(|index| self.scalings.outputs.undo(index, outputs[index]))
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

/// The least and the greatest value in each of `N` columns.
fn range_of<const N: usize>(rows: &[f64]) -> [[f64; N]; 2] {
    let scaling = Scaling::min_max(rows, N);
    [-1.0, 1.0].map(|end| std::array::from_fn(|column| scaling.undo(column, end)))
}

impl Scalings {
    fn new(input_range: &[[f64; 9]; 2], output_range: &[Command; 2]) -> Self {
        Self {
            inputs: Scaling::min_max(input_range.as_flattened(), 9),
            outputs: Scaling::min_max(output_range.as_flattened(), 3),
        }
    }
}
