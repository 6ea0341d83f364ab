//! The paper's four-way ablation, scored honestly and with its leak.

use input::Error;
use learn::{Scaling, Scores};
use rand::seq::SliceRandom;
use rayon::prelude::*;

use crate::fit::Runs;
use crate::preparation::Rows;
use crate::training::Lesson;
use crate::{Kind, Log, Part, Preparation, SplitBy};

/// The paper's network after some of its steps. Errors are shares of the output's range, as there.
#[derive(Clone, Debug)]
pub struct Ablated {
    /// The steps.
    pub preparation: Preparation,
    /// On untouched rows that were set aside first.
    pub held_out: Scores,
    /// On a random fifth of the prepared rows, which has copies among the other four.
    pub split_afterwards: Scores,
    /// There too, for a model that only looks up the nearest training row. It shows the leak in full.
    pub nearest_row: Scores,
    /// The middle and the count of each bin of the prepared training rows' outputs.
    pub histogram: Vec<(f64, f64)>,
}

/// Adds the steps of `all` one by one. The last value scores repeating the row before.
pub fn ablate(
    logs: &[Log],
    split: SplitBy,
    all: Preparation,
    seed: u64,
) -> Result<(Vec<Ablated>, Scores), Error> {
    let runs = Runs::new(logs, split)?;
    let bins = all.oversample.unwrap_or(20);
    let outputs: Vec<_> = logs.iter().flat_map(|log| log.outputs.iter().copied()).collect();
    let range = 2.0 * Scaling::min_max(&outputs, 1).unit(0);
    let scaled =
        |scores: Scores| Scores { rmse: scores.rmse / range, mae: scores.mae / range, ..scores };
    let variant = |preparation: Preparation| {
        let [first, afterwards] = [Part::Validation, Part::Test].map(|last| Lesson {
            runs: &runs.runs,
            last,
            preparation,
            seed,
        });
        let memories = first.memories(Kind::Static);
        let prepared =
            |lesson: Lesson| preparation.apply(lesson.rows(&memories), &mut lesson.random(0));
        let learn = |rows| first.learn_from(rows, Kind::Static, memories.clone(), 1);

        let training = prepared(first);
        let predicted = runs.predicted(&learn(&training)?, Part::Test);
        let span = Scaling::min_max(&training.outputs, 1);
        let middle = |bin: usize| span.undo(0, (2 * bin + 1) as f64 / bins as f64 - 1.0);
        let histogram = training.binned(bins).into_iter().enumerate();

        let every = prepared(afterwards);
        let mut order: Vec<_> = (0..every.outputs.len()).collect();
        order.shuffle(&mut afterwards.random(9));
        let (fifth, rest) = order.split_at(order.len() / 5);
        let [fifth, rest] = [fifth, rest].map(|rows| every.picked(rows.iter().copied()));
        let nearest_row = scaled(look_up(&rest, &fifth));
        let leaky = learn(&rest)?.outputs(&fifth.features).into_iter().zip(fifth.outputs);
        let ablated = Ablated {
            preparation,
            held_out: scaled(runs.scores(&predicted)),
            split_afterwards: scaled(Scores::of(leaky)),
            nearest_row,
            histogram: histogram.map(|(bin, rows)| (middle(bin), rows.len() as f64)).collect(),
        };
        Some((ablated, scaled(runs.one_step(&predicted, |_, last| last))))
    };
    let noisy = Preparation { oversample: None, ..all };
    let indexed = Preparation { noise: None, ..noisy };
    let steps = [Preparation { index: None, ..indexed }, indexed, noisy, all];
    let variants: Option<Vec<_>> = steps.into_par_iter().map(variant).collect();
    let variants =
        variants.ok_or_else(|| Error::new("no output is larger than --index; lower it"))?;
    let last_value = variants[0].1;
    Ok((variants.into_iter().map(|(ablated, _)| ablated).collect(), last_value))
}

/// Scores the output of the nearest of the `known` rows, on up to 1,000 of the `asked` ones.
fn look_up(known: &Rows, asked: &Rows) -> Scores {
    let scaling = Scaling::min_max(&known.features, known.width);
    let [rows, queries] =
        [known, asked].map(|rows| scaling.apply(&rows.features).collect::<Vec<_>>());
    let nearest = |query: &[f64]| {
        let distance =
            |row: &[f64]| row.iter().zip(query).map(|(a, b)| (a - b).powi(2)).sum::<f64>();
        let distances = rows.chunks(known.width).map(distance).zip(&known.outputs);
        distances.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(f64::NAN, |(_, output)| *output)
    };
    Scores::of(
        queries.chunks(known.width).take(1000).map(nearest).zip(asked.outputs.iter().copied()),
    )
}
