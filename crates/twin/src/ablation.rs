//! The four-way ablation of "Using Neural Networks by Modelling Semi-Active Shock Absorber": what
//! each step of its preparation is worth. Each variant is scored on rows that were set aside
//! first, and also by splitting after the preparation, which leaks copies of test rows into training.

use indexmap::IndexMap;
use input::Error;
use learn::{Scaling, Scores};
use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::Serialize;

use crate::dataset::Dataset;
use crate::preparation::Rows;
use crate::training::{Effort, Trainer};
use crate::{Columns, Kind, Log, Part, Preparation, SplitBy};

/// The bins of a histogram, unless oversampling sets them.
const USUAL_BINS: usize = 20;
/// The most rows for which the nearest training row is looked up.
const MOST_LOOKUPS: usize = 1000;
/// The random stream that shuffles the prepared rows. Lower ones prepare them and start the networks.
const SHUFFLE_STREAM: u64 = 9;

/// The outcome of an ablation.
#[derive(Clone, Debug)]
pub struct Ablation {
    /// The name of the output that was learned.
    pub output: String,
    /// Its figures.
    pub figures: AblationFigures,
    /// For each variant in turn, how the outputs of its prepared training rows are spread.
    pub histograms: Vec<Histogram>,
}

/// The figures of an ablation.
#[derive(Clone, Debug, Serialize)]
pub struct AblationFigures {
    /// Each variant, under the name of the step that it adds to the one before.
    pub variants: IndexMap<&'static str, Variant>,
    /// The errors of repeating the row before, on the held-out rows.
    pub last_value: ScaledErrors,
}

/// The errors of the network with no memory, after some steps of preparation.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Variant {
    /// On untouched rows that were set aside first.
    pub held_out: ScaledErrors,
    /// On a random fifth of the prepared rows, which has copies among the other four.
    pub split_afterwards: ScaledErrors,
    /// On that fifth, for a model that only looks up the nearest training row. It shows the leak in full.
    pub nearest_row: ScaledErrors,
}

/// The paper's three figures. The errors are shares of the output's range.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct ScaledErrors {
    /// One less the squared error over the variance.
    pub r2: f64,
    /// The mean squared error.
    pub mse: f64,
    /// The mean absolute error.
    pub mae: f64,
}

/// Counts in equal bins.
#[derive(Clone, Debug)]
pub struct Histogram {
    /// The bins' edges, of which there is one more than of counts.
    pub edges: Vec<f64>,
    /// The rows in each bin.
    pub counts: Vec<usize>,
}

/// All that is measured of one variant.
struct Outcome {
    variant: Variant,
    histogram: Histogram,
    last_value: ScaledErrors,
}

/// Scales the rows, and then adds the other steps of `all` one by one.
pub fn ablate(
    logs: &[Log],
    columns: &Columns,
    split: SplitBy,
    all: Preparation,
    seed: u64,
) -> Result<Ablation, Error> {
    all.check()?;
    let dataset = Dataset::new(logs, split)?;
    let bins = all.oversample.unwrap_or(USUAL_BINS);
    let outputs: Vec<_> = logs.iter().flat_map(|log| log.outputs.iter().copied()).collect();
    // A scaled unit is half the range.
    let range = 2.0 * Scaling::min_max(&outputs, 1).unit(0);

    let with_noise = Preparation { oversample: None, ..all };
    let indexed = Preparation { noise: None, ..with_noise };
    let scaled = Preparation { index: None, ..indexed };
    let steps = [
        ("scaled", scaled),
        ("indexed", indexed),
        ("with_noise", with_noise),
        ("oversampled", all),
    ];
    let outcomes: Option<Vec<_>> = steps
        .par_iter()
        .map(|&(_, preparation)| try_variant(&dataset, preparation, seed, bins, range))
        .collect();
    let outcomes = outcomes
        .ok_or_else(|| Error::in_argument("index", "no output is larger than this; lower it"))?;

    let variants = steps.iter().zip(&outcomes).map(|((name, _), outcome)| (*name, outcome.variant));
    let figures =
        AblationFigures { variants: variants.collect(), last_value: outcomes[0].last_value };
    let histograms = outcomes.into_iter().map(|outcome| outcome.histogram).collect();
    Ok(Ablation { output: columns.output.clone(), figures, histograms })
}

/// Trains and scores one variant both ways. It gives `None` if the preparation leaves no rows.
fn try_variant(
    dataset: &Dataset,
    preparation: Preparation,
    seed: u64,
    bins: usize,
    output_range: f64,
) -> Option<Outcome> {
    let errors = |scores: Scores| ScaledErrors {
        r2: scores.r2,
        mse: (scores.rmse / output_range).powi(2),
        mae: scores.mae / output_range,
    };
    let trainer = Trainer { runs: &dataset.runs, up_to: Part::Validation, preparation, seed };
    let memories = trainer.memories(Kind::Static);
    let learn =
        |rows: &Rows| trainer.learn_from(rows, Kind::Static, memories.clone(), Effort::full(1));

    let training = trainer.prepared_rows(&memories);
    let held_out = dataset.predicted(&learn(&training)?, Part::Test);

    let every_row = Trainer { up_to: Part::Test, ..trainer }.prepared_rows(&memories);
    let mut order: Vec<_> = (0..every_row.outputs.len()).collect();
    order.shuffle(&mut trainer.random(SHUFFLE_STREAM));
    let (fifth, rest) = order.split_at(order.len() / 5);
    let [fifth, rest] = [fifth, rest].map(|rows| every_row.picked(rows.iter().copied()));
    let leaked = learn(&rest)?.outputs(&fifth.features);

    Some(Outcome {
        variant: Variant {
            held_out: errors(dataset.scores(&held_out)),
            split_afterwards: errors(Scores::of(
                leaked.into_iter().zip(fifth.outputs.iter().copied()),
            )),
            nearest_row: errors(look_up(&rest, &fifth)),
        },
        histogram: Histogram::of(&training, bins),
        last_value: errors(dataset.one_step_scores(&held_out, |rows| rows.measured_before)),
    })
}

/// Scores the output of the nearest of the `known` rows, as a prediction for the `asked` ones.
fn look_up(known: &Rows, asked: &Rows) -> Scores {
    let scaling = Scaling::min_max(&known.features, known.width);
    let [rows, queries] =
        [known, asked].map(|rows| scaling.apply(&rows.features).collect::<Vec<_>>());
    let nearest = |query: &[f64]| {
        let distance =
            |row: &[f64]| row.iter().zip(query).map(|(a, b)| (a - b).powi(2)).sum::<f64>();
        let distances = rows.chunks(known.width).map(distance).zip(&known.outputs);
        distances.min_by(|(a, _), (b, _)| a.total_cmp(b)).map_or(f64::NAN, |(_, output)| *output)
    };
    let predicted = queries.chunks(known.width).take(MOST_LOOKUPS).map(nearest);
    Scores::of(predicted.zip(asked.outputs.iter().copied()))
}

impl Histogram {
    fn of(rows: &Rows, bins: usize) -> Self {
        let span = Scaling::min_max(&rows.outputs, 1);
        Self {
            edges: foundation::lookup::evenly(span.undo(0, -1.0), span.undo(0, 1.0), bins + 1),
            counts: rows.binned(bins).iter().map(Vec::len).collect(),
        }
    }
}

impl Variant {
    /// Its `held_out`, `split_afterwards` and `nearest_row` errors, in that order.
    pub fn each(&self) -> [ScaledErrors; 3] {
        [self.held_out, self.split_afterwards, self.nearest_row]
    }
}
