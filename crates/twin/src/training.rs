//! From samples to a model of one kind.

use foundation::random::{Random, stream};
use learn::Activation::{Linear, Squareplus, Tanh};
use learn::{
    Examples, LevenbergMarquardt, Network, Pass, Regression, Regularization, Ridge, Scaling,
    Schedule,
};
use rand::RngExt;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use crate::memory::MemoryState;
use crate::preparation::Rows;
use crate::split::Run;
use crate::{Kind, Memory, Model, Part, Preparation};

/// More rows than this are thinned at random, after their features have been computed.
const MOST_ROWS: f64 = 120e3;
/// Idle rows are thinned to at most this many for each active one.
const IDLE_SHARE: f64 = 0.2;

/// The share of the usual steps that a network takes if it continues from an earlier model's.
const CONTINUED_SHARE: f64 = 0.7;
/// The most starts from which a recurrent network is trained.
const MOST_STARTS: u64 = 4;
/// The task whose random numbers shuffle the rows. No network's task is as high.
const SHUFFLE_TASK: u64 = 1 << 20;

/// How much training a model gets.
#[derive(Clone, Copy)]
pub(crate) struct Effort<'a> {
    /// The members of an ensemble, or the starts of a recurrent network.
    pub networks: u64,
    /// The share of the usual steps that a new member takes.
    pub share: f64,
    /// A model of the same kind, from fewer rows. An ensemble's members continue from its members.
    pub earlier: Option<&'a Model>,
}

impl Effort<'_> {
    /// The whole training of so many new networks.
    pub fn full(networks: u64) -> Self {
        Self { networks, share: 1.0, earlier: None }
    }

    /// The earlier model's member at its full size, if it has one that takes `width` features. It takes
    /// fewer if an input moves only in the added rows.
    fn earlier_member(&self, member: usize, width: usize) -> Option<Network<f32>> {
        let networks = &self.earlier?.networks;
        let mut network = networks.get(member).filter(|network| network.inputs() == width)?.cast();
        network.scale_outputs(networks.len() as f64);
        Some(network)
    }
}

/// What is needed to train a model on some parts of the runs.
#[derive(Clone, Copy)]
pub(crate) struct Trainer<'a> {
    pub runs: &'a [Run],
    /// The last part that is learned from; the parts before it are too.
    pub up_to: Part,
    pub preparation: Preparation,
    pub seed: u64,
}

impl Trainer<'_> {
    /// The memories of a kind, sized by how much each input moves within a run.
    pub fn memories(&self, kind: Kind) -> Vec<Memory> {
        let width = self.runs[0].sampled.width;
        let within = |run: &Run| {
            let rows =
                run.samples(self.up_to).step_by(1 + run.sampled.outputs.len() / MOST_ROWS as usize);
            let values = rows.flat_map(|row| &run.sampled.inputs[row * width..][..width]);
            Scaling::standard(&values.copied().collect::<Vec<_>>(), width)
        };
        let spreads: Vec<_> = self.runs.iter().map(within).collect();
        let deviation = |input| spreads.iter().map(|run| run.unit(input)).fold(0.0, f64::max);
        let inputs = (0..width).map(|input| Memory::of_input(kind, deviation(input)));
        inputs.chain(Memory::of_output(kind)).collect()
    }

    /// The rows to learn from, before their preparation. A recurrent twin's hold the measured last output.
    pub fn rows(&self, memories: &[Memory]) -> Rows {
        let (mut active, mut idle) = (0.0, 0.0);
        for run in self.runs {
            for sample in run.samples(self.up_to) {
                if run.is_idle(sample) { idle += 1.0 } else { active += 1.0 }
            }
        }
        let active_kept = f64::min(active, MOST_ROWS);
        let chance_if_active = active_kept / active;
        let chance_if_idle = IDLE_SHARE * active_kept / idle;
        let chance = |is_idle| if is_idle { chance_if_idle } else { chance_if_active };
        let mut random = stream(self.seed, 0);
        let mut rows = Rows { width: MemoryState::new(memories).width(), ..Rows::default() };
        for run in self.runs.iter().filter(|run| run.samples(self.up_to).next().is_some()) {
            let sampled = &run.sampled;
            for stretch in &sampled.stretches {
                let mut memory_state = MemoryState::new(memories);
                let mut last = f64::NAN;
                for sample in stretch.clone() {
                    let inputs = &sampled.inputs[sample * sampled.width..];
                    let output = sampled.outputs[sample];
                    // Every sample moves the memories on, and its features are then kept or dropped.
                    let start = rows.features.len();
                    memory_state.advance(&inputs[..sampled.width], last, &mut rows.features);
                    let is_known = !(output + rows.features[start..].iter().sum::<f64>()).is_nan();
                    if is_known
                        && run.part(sample) <= self.up_to
                        && random.random::<f64>() < chance(run.is_idle(sample))
                    {
                        rows.outputs.push(output);
                    } else {
                        rows.features.truncate(start);
                    }
                    last = output;
                }
            }
        }
        rows
    }

    /// The rows to learn from, after their preparation.
    pub fn prepared_rows(&self, memories: &[Memory]) -> Rows {
        self.preparation.apply(self.rows(memories), &mut self.random(0))
    }

    /// A model of one kind, or nothing if the preparation leaves no rows.
    pub fn learn(&self, kind: Kind, effort: Effort) -> Option<Model> {
        let memories = self.memories(kind);
        let rows = self.prepared_rows(&memories);
        self.learn_from(&rows, kind, memories, effort)
    }

    /// As [`Self::learn`], from rows that are already prepared. It also fails if a weight overflows.
    pub fn learn_from(
        &self,
        rows: &Rows,
        kind: Kind,
        memories: Vec<Memory>,
        effort: Effort,
    ) -> Option<Model> {
        rows.outputs.first()?;
        let scale = self.preparation.scale;
        let (features, output) = (scale.of(&rows.features, rows.width), scale.of(&rows.outputs, 1));
        let narrow = |scaling: &Scaling, values| {
            scaling.apply(values).map(|value| value as f32).collect::<Vec<_>>()
        };
        let (inputs, targets) = (narrow(&features, &rows.features), narrow(&output, &rows.outputs));
        let examples = Examples { inputs: &inputs, targets: &targets };
        let networks = match kind {
            Kind::Linear => vec![Ridge::new(examples, rows.width).solve(1e-4)],
            Kind::Recurrent => {
                let starts = (1..=effort.networks.min(MOST_STARTS)).map(|start| self.random(start));
                recurrent(examples, rows.width, starts.collect())
            }
            _ => self.ensemble(kind, examples, rows.width, effort),
        };
        let span = Scaling::min_max(&rows.outputs, 1);
        // The output may pass the range of the training by twice that range, on either side.
        let bounds = [-5.0, 5.0].map(|end| span.undo(0, end));
        let is_finite = |network: &Network<f64>| network.parameters().iter().all(|p| p.is_finite());
        networks.iter().all(is_finite).then_some(Model {
            kind,
            memories,
            features,
            networks,
            output,
            bounds,
        })
    }

    /// Networks whose outputs sum to their mean.
    fn ensemble(
        &self,
        kind: Kind,
        examples: Examples<f32>,
        width: usize,
        effort: Effort,
    ) -> Vec<Network<f64>> {
        let mut order: Vec<_> = (0..examples.targets.len()).collect();
        order.shuffle(&mut self.random(SHUFFLE_TASK));
        let rows = order.iter().map(|&row| &examples.inputs[row * width..][..width]);
        let inputs = rows.collect::<Vec<_>>().concat();
        let targets: Vec<_> = order.iter().map(|&row| examples.targets[row]).collect();
        let shuffled = Examples { inputs: &inputs, targets: &targets };
        let member = |member: usize| {
            let random = &mut self.random(1 + member as u64);
            let (start, share) = match effort.earlier_member(member, width) {
                Some(network) => (network, CONTINUED_SHARE),
                None => (new_member(member, width, random), effort.share),
            };
            let mut network = trained_member(start, kind, share, shuffled, random);
            network.scale_outputs((effort.networks as f64).recip());
            network
        };
        (0..effort.networks as usize).into_par_iter().with_max_len(1).map(member).collect()
    }

    /// A task's own random numbers: task 0 prepares the rows, and later ones start the networks.
    /// The seed's stream 0 is kept for thinning the rows.
    pub fn random(&self, task: u64) -> Random {
        stream(self.seed, task + 1)
    }
}

/// An untrained member of an ensemble. Members alternate between two activations.
/// Beyond its training a network of tanh levels off, and one of squareplus goes straight on. A damper does something in
/// between, and so does the mean of both sorts.
fn new_member(member: usize, width: usize, random: &mut Random) -> Network<f32> {
    let hidden = (32, if member.is_multiple_of(2) { Tanh } else { Squareplus });
    Network::new(width, &[hidden, hidden, (1, Linear)], random)
}

/// Trains a member by Adam on shuffled examples, for a `share` of the usual steps.
fn trained_member(
    network: Network<f32>,
    kind: Kind,
    share: f64,
    examples: Examples<f32>,
    random: &mut Random,
) -> Network<f64> {
    let rows = examples.targets.len();
    // A prior on the weights counts for less as the rows grow. The static kind has none, as published.
    let weight_decay = if kind == Kind::Static { 0.0 } else { (1000.0 / rows as f64).min(0.3) };
    let schedule = Schedule {
        steps: (share * rows.clamp(8000, 20_000) as f64) as usize,
        batch: 128,
        rate: 0.01,
        weight_decay,
        outlier: 0.5,
    };
    let mut trainer =
        Regression::new(network, schedule).on_shuffled_rows(random.random_range(0..rows));
    trainer.advance(1.0, examples, Examples::NONE, random);
    trainer.best().cast()
}

/// A linear recurrence, and a small network for what that leaves. Errors are fed back and grow, so
/// the network is trained by Levenberg-Marquardt, which gets far closer than Adam.
/// The best of several starts is kept.
fn recurrent(examples: Examples<f32>, width: usize, starts: Vec<Random>) -> Vec<Network<f64>> {
    const ROWS: usize = 8000;
    const EPOCHS: usize = 100;
    let linear: Network<f64> = Ridge::new(examples, width).solve(1e-9);
    let stride = examples.targets.len().div_ceil(ROWS);
    let inputs: Vec<_> = examples.inputs.chunks(width).step_by(stride).flatten().copied().collect();
    let narrow = linear.cast::<f32>();
    let pass = &mut Pass::default();
    let pairs = examples.targets.iter().step_by(stride).zip(narrow.forward(&inputs, pass));
    let mut residuals: Vec<_> = pairs.map(|(target, linear)| target - linear).collect();
    // The network learns the residuals at an RMS of 1, and is scaled back at the end.
    let residual_rms = (residuals.iter().map(|error| error * error).sum::<f32>()
        / residuals.len() as f32)
        .sqrt()
        .max(1e-9);
    residuals.iter_mut().for_each(|error| *error /= residual_rms);
    let examples = Examples { inputs: &inputs, targets: &residuals };
    let train = |mut random: Random| {
        let mut network = Network::new(width, &[(8, Tanh), (1, Linear)], &mut random);
        // Units that start nearly straight only cancel each other, and stay there.
        network.parameters_mut()[..8 * (width + 1)].iter_mut().for_each(|weight| *weight *= 3.0);
        let mut trainer = LevenbergMarquardt::new(network, Regularization::Bayesian);
        for _ in 0..EPOCHS {
            if trainer.ending().is_none() {
                trainer.epoch(examples, Examples::NONE);
            }
        }
        (examples.squared_error(trainer.best()), trainer.best().cast::<f64>())
    };
    let trained: Vec<_> = starts.into_par_iter().map(train).collect();
    let best = trained.into_iter().reduce(|best, next| if next.0 < best.0 { next } else { best });
    let (_, mut network) = best.expect("there is a start");
    network.scale_outputs(residual_rms.into());
    vec![linear, network]
}
