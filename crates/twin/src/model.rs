//! What a twin computes, a step at a time or over a whole run.

use learn::{Network, Pass, Scaling};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::memory::MemoryState;
use crate::sampled::Sampled;
use crate::{Kind, Memory};

/// The rows that go through the networks together.
const BATCH: usize = 256;
/// The rows whose features are held in memory at once.
const BLOCK: usize = 32 * BATCH;

/// From inputs to the output: memories, scaling, and networks whose outputs are summed.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Model {
    /// Its kind.
    pub kind: Kind,
    /// A memory for each input. A recurrent twin has one more, for its last output.
    pub memories: Vec<Memory>,
    /// The scaling of the features.
    pub features: Scaling,
    /// The networks, each of which takes every scaled feature.
    pub networks: Vec<Network<f64>>,
    /// The scaling of the output.
    pub output: Scaling,
    /// The least and the greatest output that it may give, so that a recurrent twin cannot run away.
    pub bounds: [f64; 2],
}

/// A model at work. After its first step it allocates nothing.
#[derive(Clone, Debug)]
pub struct Running<'a> {
    model: &'a Model,
    memory_state: MemoryState<'a>,
    features: Vec<f64>,
    scratch: Scratch,
    last_output: f64,
}

/// Buffers that are kept from one evaluation to the next.
#[derive(Clone, Debug, Default)]
struct Scratch {
    scaled: Vec<f64>,
    pass: Pass<f64>,
}

impl Model {
    /// A run that starts at rest at its first inputs.
    pub fn start(&self) -> Running<'_> {
        Running {
            model: self,
            memory_state: MemoryState::new(&self.memories),
            features: Vec::new(),
            scratch: Scratch::default(),
            last_output: self.output.undo(0, 0.0),
        }
    }

    /// The output at each sample, from the inputs alone. One that is not `wanted` may be left at zero.
    pub(crate) fn run(&self, sampled: &Sampled, wanted: impl Fn(usize) -> bool) -> Vec<f64> {
        let mut outputs = vec![0.0; sampled.outputs.len()];
        for stretch in &sampled.stretches {
            let mut running = self.start();
            let width = sampled.width;
            let inputs = &sampled.inputs[stretch.start * width..stretch.end * width];
            let outputs = &mut outputs[stretch.clone()];
            let is_recurrent = self.memories.len() > width;
            if is_recurrent {
                inputs.chunks(width).zip(outputs).for_each(|(row, to)| *to = running.step(row));
                continue;
            }
            // With no feedback, many rows can go through the networks at once.
            let blocks = inputs.chunks(BLOCK * width).zip(outputs.chunks_mut(BLOCK));
            for (first, (inputs, outputs)) in stretch.clone().step_by(BLOCK).zip(blocks) {
                let Running { memory_state, features, .. } = &mut running;
                features.clear();
                inputs.chunks(width).for_each(|row| memory_state.advance(row, 0.0, features));
                // A log's row that lies between two samples needs both, so the block's neighbors count too.
                if !(first.saturating_sub(1)..stretch.end.min(first + BLOCK + 1)).any(&wanted) {
                    continue;
                }
                let batches = features.par_chunks(BATCH * memory_state.width());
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
        let batches = features.chunks(BATCH * self.features.width());
        let scratch = &mut Scratch::default();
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
        self.memory_state.advance(inputs, self.last_output, &mut self.features);
        let output = std::slice::from_mut(&mut self.last_output);
        self.model.evaluate(&self.features, &mut self.scratch, output);
        self.last_output
    }
}
