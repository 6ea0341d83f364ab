//! From samples to a model of one kind.

use learn::Activation::{Linear, Squareplus, Tanh};
use learn::{
    Examples, LevenbergMarquardt, Network, Pass, Regression, Regularization, Ridge, Scaling,
    Schedule,
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::memory::Recall;
use crate::preparation::Rows;
use crate::split::Run;
use crate::{Kind, Memory, Model, Part, Preparation};

/// More rows than this are thinned at random, after their features have been computed.
const MOST_ROWS: f64 = 120e3;
/// Idle rows are thinned to at most this many for each active one.
const IDLE_SHARE: f64 = 0.2;

/// Some runs, up to a part of their split.
#[derive(Clone, Copy)]
pub(crate) struct Lesson<'a> {
    pub runs: &'a [Run],
    pub last: Part,
    pub preparation: Preparation,
    pub seed: u64,
}

impl Lesson<'_> {
    /// The memories of a kind, sized by how much each input moves within a run.
    pub fn memories(&self, kind: Kind) -> Vec<Memory> {
        let width = self.runs[0].sampled.width;
        let within = |run: &Run| {
            let rows =
                run.samples(self.last).step_by(1 + run.sampled.outputs.len() / MOST_ROWS as usize);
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
        let mut counts = [0.0; 2];
        for run in self.runs {
            run.samples(self.last).for_each(|at| counts[usize::from(run.is_idle(at))] += 1.0);
        }
        let active = f64::min(counts[0], MOST_ROWS);
        let chances = [active / counts[0], IDLE_SHARE * active / counts[1]];
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        let mut rows = Rows { width: Recall::new(memories).width(), ..Rows::default() };
        for run in self.runs.iter().filter(|run| run.samples(self.last).next().is_some()) {
            let sampled = &run.sampled;
            for stretch in &sampled.stretches {
                let (mut recall, mut last) = (Recall::new(memories), f64::NAN);
                for sample in stretch.clone() {
                    let (inputs, output) =
                        (&sampled.inputs[sample * sampled.width..], sampled.outputs[sample]);
                    let start = rows.features.len();
                    recall.advance(&inputs[..sampled.width], last, &mut rows.features);
                    let is_known = !(output + rows.features[start..].iter().sum::<f64>()).is_nan();
                    if is_known
                        && run.part(sample) <= self.last
                        && random.random::<f64>() < chances[usize::from(run.is_idle(sample))]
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

    /// A model with so many networks, or nothing if the preparation leaves no rows.
    pub fn learn(&self, kind: Kind, members: u64) -> Option<Model> {
        let memories = self.memories(kind);
        let rows = self.preparation.apply(self.rows(&memories), &mut self.random(0));
        self.learn_from(&rows, kind, memories, members)
    }

    pub fn learn_from(
        &self,
        rows: &Rows,
        kind: Kind,
        memories: Vec<Memory>,
        members: u64,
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
                recurrent(examples, rows.width, [1, 2, 3, 4].map(|start| self.random(start)))
            }
            _ => {
                let member = |member| {
                    let mut network = feedforward(
                        kind,
                        member,
                        examples,
                        rows.width,
                        &mut self.random(1 + member),
                    );
                    network.scale_outputs((members as f64).recip());
                    network
                };
                (0..members).into_par_iter().map(member).collect()
            }
        };
        let span = Scaling::min_max(&rows.outputs, 1);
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

    pub fn random(&self, stream: u64) -> ChaCha8Rng {
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        random.set_stream(stream + 1);
        random
    }
}

/// Beyond its training a network of tanh levels off, and one of squareplus goes straight on. A damper does something in
/// between, and so does the mean of both sorts.
fn feedforward(
    kind: Kind,
    member: u64,
    examples: Examples<f32>,
    width: usize,
    random: &mut ChaCha8Rng,
) -> Network<f64> {
    let (hidden, rows) =
        ((32, if member.is_multiple_of(2) { Tanh } else { Squareplus }), examples.targets.len());
    let network = Network::new(width, &[hidden, hidden, (1, Linear)], random);
    // A prior on the weights counts for less as the rows grow. The paper's network has none.
    let weight_decay = if kind == Kind::Static { 0.0 } else { (1000.0 / rows as f64).min(0.3) };
    let schedule = Schedule {
        steps: rows.clamp(8000, 20_000),
        batch: 128,
        rate: 0.01,
        weight_decay,
        outlier: 0.5,
    };
    let mut trainer = Regression::new(network, schedule);
    trainer.advance(1.0, examples, Examples::NONE, random);
    trainer.best().cast()
}

/// A linear recurrence, and a small network for what that leaves. Errors are fed back and grow, so
/// the network is trained by Levenberg-Marquardt, which gets far closer than Adam.
/// The best of several starts is kept.
fn recurrent(examples: Examples<f32>, width: usize, starts: [ChaCha8Rng; 4]) -> Vec<Network<f64>> {
    const ROWS: usize = 8000;
    const EPOCHS: usize = 100;
    let linear: Network<f64> = Ridge::new(examples, width).solve(1e-9);
    let stride = examples.targets.len().div_ceil(ROWS);
    let inputs: Vec<_> = examples.inputs.chunks(width).step_by(stride).flatten().copied().collect();
    let (narrow, pass) = (linear.cast::<f32>(), &mut Pass::default());
    let pairs = examples.targets.iter().step_by(stride).zip(narrow.forward(&inputs, pass));
    let mut left: Vec<_> = pairs.map(|(target, linear)| target - linear).collect();
    let size =
        (left.iter().map(|error| error * error).sum::<f32>() / left.len() as f32).sqrt().max(1e-9);
    left.iter_mut().for_each(|error| *error /= size);
    let examples = Examples { inputs: &inputs, targets: &left };
    let train = |mut random: ChaCha8Rng| {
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
    let [first, others @ ..] = starts;
    let (first, others) =
        rayon::join(|| train(first), || others.into_par_iter().map(train).collect::<Vec<_>>());
    let (_, mut network) =
        others.into_iter().fold(first, |best, next| if next.0 < best.0 { next } else { best });
    network.scale_outputs(size.into());
    vec![linear, network]
}
