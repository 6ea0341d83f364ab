//! Fitting a twin: split the logs, choose a kind, score it, and then learn from every row.

use foundation::progress::{Observer, Progress};
use input::Error;
use learn::Scores;
use rayon::prelude::*;
use serde::Serialize;

use crate::dataset::{Dataset, RowValues};
use crate::training::{Effort, Trainer};
use crate::{
    Columns, Kind, Log, Memory, Part, Prediction, Preparation, Settings, SplitBy, Thresholds,
    Trust, Twin,
};

/// The networks whose mean is the twin.
const ENSEMBLE: u64 = 8;
/// The training that is enough to compare the kinds.
const TRIAL: Effort = Effort { networks: 2, share: 0.5, earlier: None };
/// The share of the usual steps that an ensemble takes before it is scored, if it goes on to learn
/// from the test rows too. Steps on every row do more for the twin that is stored.
const SHARE_BEFORE_TEST: f64 = 0.5;
/// A twin beats a baseline if its error is below this share of that one's. Less of a lead is luck.
const BASELINE_ERROR_SHARE: f64 = 0.98;
/// A twin with a lower R² beats nothing.
const LEAST_R2: f64 = 0.05;

/// How to fit.
#[derive(Clone, Debug)]
pub struct Recipe {
    /// What the logs hold.
    pub columns: Columns,
    /// Each log's settings, which are kept with the twin.
    pub settings: Settings,
    /// Where the test rows are.
    pub split: SplitBy,
    /// The kinds to try, from the simplest.
    pub kinds: Vec<Kind>,
    /// How the training rows are prepared.
    pub preparation: Preparation,
    /// The seed of every random choice.
    pub seed: u64,
}

/// The scores of what needs no twin, on the test rows.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Baselines {
    /// The training rows' mean.
    pub mean: Scores,
    /// A straight line through the inputs and their rates: a spring and a linear damper.
    pub linear: Scores,
    /// The row before. It needs the measured output, so it stands against the one-step score.
    pub last_value: Scores,
}

/// A twin and its evidence. The scores are of a twin that has not seen the test rows.
#[derive(Clone, Debug)]
pub struct Fit {
    /// The twin, trained further on the test rows too, unless they were given apart.
    pub twin: Twin,
    /// Each kind's RMSE in free run on the validation rows.
    pub candidates: Vec<(Kind, f64)>,
    /// The scores on the test rows in free run, from the inputs alone.
    pub test: Scores,
    /// The scores there when the last measured output may correct the twin.
    pub one_step: Scores,
    /// The scores to compare those with.
    pub baselines: Baselines,
    /// For each log, the free run at its test rows, and NaN at the others.
    pub held_out: Vec<Vec<f64>>,
    /// The logs that it was fitted to.
    pub logs: Vec<Log>,
    /// How their test rows were chosen.
    pub split: SplitBy,
}

/// Fits a twin. It gives `None` if the observer stops it.
pub fn fit(logs: &[Log], recipe: Recipe, observer: Observer) -> Result<Option<Fit>, Error> {
    let Recipe { columns, settings, split, kinds, preparation, seed } = recipe;
    preparation.check()?;
    let dataset = Dataset::new(logs, split)?;
    let trainer = |up_to| Trainer { runs: &dataset.runs, up_to, preparation, seed };
    let unlearned = || {
        Error::new("no twin can be learned: the index leaves no rows, or unscaled values overflow")
    };
    let mut is_stopped = |done| observer(&Progress::of_stage("fitting", done)).is_break();

    let try_kind = |&kind: &Kind| {
        let model = trainer(Part::Training).learn(kind, TRIAL)?;
        Some((kind, dataset.scores(&dataset.predicted(&model, Part::Validation)).rmse))
    };
    let candidates: Vec<_> = kinds.par_iter().filter_map(try_kind).collect();
    let kind = choose_kind(&candidates).ok_or_else(unlearned)?;
    if is_stopped(0.25) {
        return Ok(None);
    }

    let share = if matches!(split, SplitBy::Given(_)) { 1.0 } else { SHARE_BEFORE_TEST };
    let effort = Effort { share, ..Effort::full(ENSEMBLE) };
    let tested = trainer(Part::Validation).learn(kind, effort).ok_or_else(unlearned)?;
    let held_out = dataset.predicted(&tested, Part::Test);
    let test = dataset.scores(&held_out);
    let persistence = dataset.error_persistence(&dataset.predicted(&tested, Part::Validation));
    let one_step = dataset.one_step_scores(&held_out, |rows| {
        rows.predicted + persistence * (rows.measured_before - rows.predicted_before)
    });
    let baselines = baselines(&dataset, &held_out, seed).ok_or_else(unlearned)?;
    if is_stopped(0.75) {
        return Ok(None);
    }

    let (model, logs_seen) = match split {
        SplitBy::Given(tests) => (tested, logs.len() - tests),
        _ => {
            let effort = Effort { earlier: Some(&tested), ..Effort::full(ENSEMBLE) };
            (trainer(Part::Test).learn(kind, effort).ok_or_else(unlearned)?, logs.len())
        }
    };
    let seen: Vec<_> = dataset.runs[..logs_seen].iter().map(|run| &run.sampled).collect();
    let best_baseline = baselines.mean.rmse.min(baselines.linear.rmse);
    let twin = Twin {
        columns,
        units: logs[0].units.clone(),
        settings,
        step: dataset.step,
        model,
        trust: Trust::new(&seen, dataset.step),
        thresholds: thresholds(&dataset, &held_out),
        beats_baselines: test.r2 > LEAST_R2 && test.rmse < BASELINE_ERROR_SHARE * best_baseline,
    };
    // The samples are freed before the logs are copied, so that the copy needs no more memory.
    drop(dataset);
    Ok(Some(Fit {
        twin,
        candidates,
        test,
        one_step,
        baselines,
        held_out,
        logs: logs.to_vec(),
        split,
    }))
}

/// Goes from the simplest kind on, and takes a later one only if its RMSE is clearly lower.
fn choose_kind(candidates: &[(Kind, f64)]) -> Option<Kind> {
    let (mut chosen, mut chosen_rmse) = *candidates.first()?;
    for &(kind, rmse) in &candidates[1..] {
        // A long memory can tell where in a repeated test it is, which flatters it within a run.
        let share =
            if (chosen, kind) == (Kind::Hysteresis, Kind::LongMemory) { 0.75 } else { 0.95 };
        if rmse < share * chosen_rmse {
            (chosen, chosen_rmse) = (kind, rmse);
        }
    }
    Some(chosen)
}

fn baselines(dataset: &Dataset, held_out: &RowValues, seed: u64) -> Option<Baselines> {
    let trainer = Trainer {
        runs: &dataset.runs,
        up_to: Part::Validation,
        preparation: Preparation::default(),
        seed,
    };
    let value_and_rate = Memory { differences: 1, ..Memory::default() };
    let memories = vec![value_and_rate; dataset.logs[0].width()];
    let line =
        trainer.learn_from(&trainer.rows(&memories), Kind::Linear, memories, Effort::full(1))?;
    let mean = line.output.undo(0, 0.0);
    Some(Baselines {
        mean: dataset.constant_scores(mean, Part::Test),
        linear: dataset.scores(&dataset.predicted(&line, Part::Test)),
        last_value: dataset.one_step_scores(held_out, |rows| rows.measured_before),
    })
}

/// The monitor's thresholds, with the test rows taken as healthy.
fn thresholds(dataset: &Dataset, held_out: &RowValues) -> Option<Thresholds> {
    let mut healthy = Vec::new();
    for ((log, run), values) in dataset.logs.iter().zip(&dataset.runs).zip(held_out) {
        let prediction = Prediction {
            values: values.clone(),
            outside: vec![None; values.len()],
            places: run.sampled.places.clone(),
            step: dataset.step,
            own_step: dataset.step,
        };
        healthy.push((log, prediction));
    }
    Thresholds::calibrate(&healthy)
}
