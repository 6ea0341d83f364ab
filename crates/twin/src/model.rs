//! A twin, and running it.

use input::Error;
use learn::{Network, Pass, Scaling};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use table::Unit;

use crate::clock::Timeline;
use crate::memory::Recall;
use crate::sampled::Sampled;
use crate::{Columns, Kind, Log, Memory, Outside, Settings, Thresholds, Trust};

/// The rows that go through the networks together, and those whose features are held at once.
const BATCH: usize = 256;
const BLOCK: usize = 32 * BATCH;

/// All that a twin's folder stores.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Twin {
    /// What it takes from a log.
    pub columns: Columns,
    /// The unit of each input and then of the output, where the logs told it.
    pub units: Vec<Option<Unit>>,
    /// The table of settings that it was given.
    pub settings: Settings,
    /// The time between its steps, in s.
    pub step: f64,
    /// What it computes.
    pub model: Model,
    /// Where its inputs were in its training.
    pub trust: Trust,
    /// How far a healthy damper departs from it, if the test rows were enough to tell.
    pub thresholds: Option<Thresholds>,
    /// Whether its free run on the test rows was better than the mean and than a straight line.
    pub beats_baselines: bool,
}

/// From inputs to the output: memories, scaling, and networks whose outputs are summed.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Model {
    /// Its kind.
    pub kind: Kind,
    /// One for each input. A recurrent twin has one more, for its last output.
    pub memories: Vec<Memory>,
    /// Of the features.
    pub features: Scaling,
    /// Each takes every scaled feature.
    pub networks: Vec<Network<f64>>,
    /// Of the output.
    pub output: Scaling,
    /// The output never leaves these, so that a recurrent twin cannot run away.
    pub bounds: [f64; 2],
}

/// A twin's answer for each row of a log.
#[derive(Clone, Debug)]
pub struct Prediction {
    /// From the inputs alone. NaN for a row with no time, or in a long gap of an input.
    pub values: Vec<f64>,
    /// What, if anything, lies outside the range of its training.
    pub outside: Vec<Option<Outside>>,
    /// Where each row lies among the twin's steps. NaN while the twin warms up.
    pub(crate) places: Vec<f64>,
    /// The time between those steps.
    pub(crate) step: f64,
    /// That between the log's own rows.
    pub own_step: f64,
}

/// A model at work. After its first step it allocates nothing.
#[derive(Clone, Debug)]
pub struct Running<'a> {
    model: &'a Model,
    recall: Recall<'a>,
    features: Vec<f64>,
    scratch: Scratch,
    last_output: f64,
}

#[derive(Clone, Debug, Default)]
struct Scratch {
    scaled: Vec<f64>,
    pass: Pass<f64>,
}

impl Twin {
    /// What to say wherever a twin is used that did not beat its baselines.
    pub fn doubt(&self) -> Option<String> {
        (!self.beats_baselines).then(|| "this twin does not beat its baselines: on its test rows it was no better than the mean or a straight line".to_owned())
    }

    /// Runs it over a log, at its own rate.
    pub fn predict(&self, log: &Log) -> Result<Prediction, Error> {
        let (timeline, step) = (Timeline::new(&log.times), self.step);
        let (sampled, own_step) = (Sampled::new(log, &timeline, step)?, timeline.step);
        drop(timeline);
        let values = sampled.at_rows(&self.model.run(&sampled, |_| true));
        Ok(Prediction {
            values,
            outside: self.trust.outside(&sampled, step),
            places: sampled.warm_places().collect(),
            step,
            own_step,
        })
    }
}

impl input::Model for Twin {
    const FILE: &str = "twin.json";
    const NOUN: &str = "twin";
    const MAKER: &str = "twin fit";

    fn is_whole(&self) -> bool {
        let (Model { memories, features, networks, output, .. }, inputs) =
            (&self.model, self.columns.inputs.len());
        let fits = |width| {
            let takes =
                |network: &Network<f64>| (network.inputs(), network.outputs()) == (width, 1);
            features.width() == width && networks.iter().all(takes)
        };
        inputs > 0
            && (inputs..=inputs + 1).contains(&memories.len())
            && self.trust.is_whole(inputs)
            && self.units.len() == inputs + 1
            && memories.iter().all(Memory::is_whole)
            && fits(Recall::new(memories).width())
            && !networks.is_empty()
            && output.width() == 1
            && self.step > 0.0
    }
}

impl Model {
    /// A run that starts at rest at its first inputs.
    pub fn start(&self) -> Running<'_> {
        let (recall, last_output) = (Recall::new(&self.memories), self.output.undo(0, 0.0));
        let (features, scratch) = (Vec::new(), Scratch::default());
        Running { model: self, recall, features, scratch, last_output }
    }

    /// The output at each sample, from the inputs alone. One that is not `wanted` may be left at zero.
    pub(crate) fn run(&self, sampled: &Sampled, wanted: impl Fn(usize) -> bool) -> Vec<f64> {
        let mut outputs = vec![0.0; sampled.outputs.len()];
        for stretch in &sampled.stretches {
            let (mut running, width) = (self.start(), sampled.width);
            let inputs = &sampled.inputs[stretch.start * width..stretch.end * width];
            let outputs = &mut outputs[stretch.clone()];
            if self.memories.len() > width {
                inputs.chunks(width).zip(outputs).for_each(|(row, to)| *to = running.step(row));
                continue;
            }
            // With no feedback, many rows can go through the networks at once.
            let blocks = inputs.chunks(BLOCK * width).zip(outputs.chunks_mut(BLOCK));
            for (first, (inputs, outputs)) in stretch.clone().step_by(BLOCK).zip(blocks) {
                let Running { recall, features, .. } = &mut running;
                features.clear();
                inputs.chunks(width).for_each(|row| recall.advance(row, 0.0, features));
                // A row between two samples needs both.
                if !(first.saturating_sub(1)..stretch.end.min(first + BLOCK + 1)).any(&wanted) {
                    continue;
                }
                let batches = features.par_chunks(BATCH * recall.width());
                batches
                    .zip(outputs.par_chunks_mut(BATCH))
                    .for_each_init(Scratch::default, |scratch, (features, outputs)| {
                        self.evaluate(features, scratch, outputs)
                    });
            }
        }
        outputs
    }

    /// The output for each row of features.
    pub(crate) fn outputs(&self, features: &[f64]) -> Vec<f64> {
        let mut outputs = vec![0.0; features.len() / self.features.width()];
        let (batches, scratch) =
            (features.chunks(BATCH * self.features.width()), &mut Scratch::default());
        batches
            .zip(outputs.chunks_mut(BATCH))
            .for_each(|(rows, to)| self.evaluate(rows, scratch, to));
        outputs
    }

    fn evaluate(&self, features: &[f64], scratch: &mut Scratch, outputs: &mut [f64]) {
        self.features.apply_into(features, &mut scratch.scaled);
        outputs.fill(0.0);
        for network in &self.networks {
            let terms = network.forward(&scratch.scaled, &mut scratch.pass);
            outputs.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
        }
        for output in outputs {
            *output = self.output.undo(0, *output).max(self.bounds[0]).min(self.bounds[1]);
        }
    }
}

impl Running<'_> {
    /// The output for the next step's inputs.
    pub fn step(&mut self, inputs: &[f64]) -> f64 {
        self.features.clear();
        self.recall.advance(inputs, self.last_output, &mut self.features);
        let output = std::slice::from_mut(&mut self.last_output);
        self.model.evaluate(&self.features, &mut self.scratch, output);
        self.last_output
    }
}
