//! Fitting a twin: split, choose a kind, score it, and then learn from every row.

use std::ops::ControlFlow;

use input::Error;
use learn::Scores;
use rayon::prelude::*;
use serde::Serialize;

use crate::clock::Timeline;
use crate::sampled::Sampled;
use crate::split::Run;
use crate::training::Lesson;
use crate::{
    Columns, Kind, Log, Memory, Model, Part, Prediction, Preparation, Settings, SplitBy,
    Thresholds, Trust, Twin,
};

/// The samples at the start of a stretch that are not scored, since a twin starts at rest.
pub const WARM_UP: usize = 50;
/// The networks whose mean is the twin.
const MEMBERS: u64 = 8;
/// A twin beats a baseline if its error is below this share of that one's, and its R² above the
/// next figure. Less is luck.
const BEATS: f64 = 0.98;
const LEAST_R2: f64 = 0.05;
const LEAST_ROWS: usize = 300;
const MOST_INPUTS: usize = 64;

/// How to fit.
#[derive(Clone, Debug)]
pub struct Recipe {
    /// What the logs hold.
    pub columns: Columns,
    /// Kept with the twin.
    pub settings: Settings,
    /// Where the test rows are.
    pub split: SplitBy,
    /// Those to try, from the simplest.
    pub kinds: Vec<Kind>,
    /// For the training rows.
    pub preparation: Preparation,
    /// Of every random choice.
    pub seed: u64,
}

/// What needs no twin, on the test rows.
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
    /// Trained once more, on the test rows too unless they were given apart.
    pub twin: Twin,
    /// Each kind's RMSE in free run on the validation rows.
    pub candidates: Vec<(Kind, f64)>,
    /// In free run, from the inputs alone.
    pub test: Scores,
    /// When the last measured output may correct it.
    pub one_step: Scores,
    /// To set them against.
    pub baselines: Baselines,
    /// For each log, the free run at its test rows, and NaN at the others.
    pub held_out: Vec<Vec<f64>>,
}

/// Logs on one clock, and split.
pub(crate) struct Runs<'a> {
    pub logs: &'a [Log],
    pub runs: Vec<Run>,
    pub step: f64,
}

/// Fits a twin. `observer` is told the share that is done, and may stop it, which gives nothing.
pub fn fit(
    logs: &[Log],
    recipe: Recipe,
    observer: &mut dyn FnMut(f64) -> ControlFlow<()>,
) -> Result<Option<Fit>, Error> {
    let Recipe { columns, settings, split, kinds, preparation, seed } = recipe;
    let runs = Runs::new(logs, split)?;
    let lesson = |last| Lesson { runs: &runs.runs, last, preparation, seed };
    let unlearned = || {
        Error::new("no twin can be learned: the index leaves no rows, or unscaled values overflow")
    };

    let try_kind = |&kind: &Kind| {
        let model = lesson(Part::Training).learn(kind, 2)?;
        Some((kind, runs.scores(&runs.predicted(&model, Part::Validation)).rmse))
    };
    let candidates: Vec<_> = kinds.par_iter().filter_map(try_kind).collect();
    let better = |simple: (Kind, f64), next: (Kind, f64)| {
        // A long memory can tell where in a repeated test it is, which flatters it within a run.
        let worthwhile =
            if (simple.0, next.0) == (Kind::Hysteresis, Kind::LongMemory) { 0.75 } else { 0.95 };
        if next.1 < worthwhile * simple.1 { next } else { simple }
    };
    let (kind, _) = candidates.iter().copied().reduce(better).ok_or_else(unlearned)?;
    if observer(0.3).is_break() {
        return Ok(None);
    }

    let tested = lesson(Part::Validation).learn(kind, MEMBERS).ok_or_else(unlearned)?;
    let held_out = runs.predicted(&tested, Part::Test);
    let carry = runs.carry(&runs.predicted(&tested, Part::Validation));
    let baselines = runs.baselines(&held_out, seed).ok_or_else(unlearned)?;
    if observer(0.65).is_break() {
        return Ok(None);
    }

    let (model, seen) = match split {
        SplitBy::Given(count) => (tested, logs.len() - count),
        _ => (lesson(Part::Test).learn(kind, MEMBERS).ok_or_else(unlearned)?, logs.len()),
    };
    let seen: Vec<_> = runs.runs[..seen].iter().map(|run| &run.sampled).collect();
    let (step, trust) = (runs.step, Trust::new(&seen, runs.step));
    let healthy = logs.iter().zip(&held_out).zip(&runs.runs).map(|((log, values), run)| {
        let (outside, places) = (vec![None; values.len()], run.sampled.places.clone());
        (log, Prediction { values: values.clone(), outside, places, step, own_step: step })
    });
    let thresholds = Thresholds::calibrate(&healthy.collect::<Vec<_>>());
    let (test, rival) = (runs.scores(&held_out), baselines.mean.rmse.min(baselines.linear.rmse));
    let beats_baselines = test.r2 > LEAST_R2 && test.rmse < BEATS * rival;
    let units = logs[0].units.clone();
    Ok(Some(Fit {
        twin: Twin { columns, units, settings, step, model, trust, thresholds, beats_baselines },
        candidates,
        test,
        one_step: runs.one_step(&held_out, |[before, now], last| now + carry * (last - before)),
        baselines,
        held_out,
    }))
}

impl<'a> Runs<'a> {
    pub fn new(logs: &'a [Log], split: SplitBy) -> Result<Self, Error> {
        if logs[0].width() > MOST_INPUTS {
            return Err(Error::new(format!("a twin takes at most {MOST_INPUTS} inputs")));
        }
        let mut timelines: Vec<_> = logs.par_iter().map(|log| Timeline::new(&log.times)).collect();
        let step = crate::median(timelines.iter().map(|timeline| timeline.step).collect());
        let run = |(index, timeline): (usize, Timeline)| {
            let sampled = Sampled::new(&logs[index], &timeline, step)?;
            Ok(Run::new(sampled, split, index, logs.len()))
        };
        let runs = timelines.par_drain(..).enumerate().map(run).collect::<Vec<Result<_, Error>>>();
        let runs = Self { logs, runs: runs.into_iter().collect::<Result<_, _>>()?, step };
        let training =
            runs.runs.iter().map(|run| run.samples(Part::Training).count()).sum::<usize>();
        let [validation, test] = [Part::Validation, Part::Test]
            .map(|part| runs.scores(&runs.masked(part, |log| vec![0.0; logs[log].times.len()])));
        if training < LEAST_ROWS / 2 || validation.rows.min(test.rows) < 10 {
            return Err(runs.too_few_rows());
        }
        if validation.r2.is_nan() {
            return Err(Error::in_file(&logs[0].path, "its output never changes"));
        }
        Ok(runs)
    }

    /// Names the log with the least motion, and says whether it is short or mostly idle.
    fn too_few_rows(&self) -> Error {
        let counts = |run: &Run| {
            let samples = run.sampled.outputs.len();
            ((0..samples).filter(|&sample| !run.is_idle(sample)).count(), samples)
        };
        let counted = self.runs.iter().map(counts).zip(self.logs);
        let ((moving, samples), log) =
            counted.min_by_key(|(counts, _)| *counts).unwrap_or(((0, 0), &self.logs[0]));
        let need = format!(
            "a twin needs {LEAST_ROWS} unbroken rows to train on, and as many in a log that tests it"
        );
        if moving < LEAST_ROWS && samples >= LEAST_ROWS {
            let cause = format!("its output moves in only {moving} of {samples} rows");
            return Error::in_file(
                &log.path,
                format!("{cause}, and idle ones do not count; {need}"),
            );
        }
        Error::in_file(&log.path, need)
    }

    /// For each log, some values at its rows of one part that are past the warm-up, and else NaN.
    fn masked(&self, part: Part, values: impl Fn(usize) -> Vec<f64> + Sync) -> Vec<Vec<f64>> {
        let mask = |(index, run): (usize, &Run)| {
            if !run.has(part) {
                return vec![f64::NAN; run.sampled.places.len()];
            }
            let mut values = values(index);
            for (value, place) in values.iter_mut().zip(run.sampled.warm_places()) {
                let counts = !place.is_nan() && run.part(place.round() as usize) == part;
                *value = if counts { *value } else { f64::NAN };
            }
            values
        };
        self.runs.par_iter().enumerate().map(mask).collect()
    }

    pub fn predicted(&self, model: &Model, part: Part) -> Vec<Vec<f64>> {
        self.masked(part, |log| {
            let run = &self.runs[log];
            run.sampled.at_rows(&model.run(&run.sampled, |sample| run.part(sample) == part))
        })
    }

    /// Against the rows as they were logged.
    pub fn scores(&self, predicted: &[Vec<f64>]) -> Scores {
        let logs = predicted.iter().zip(self.logs);
        let pairs =
            logs.flat_map(|(values, log)| values.iter().copied().zip(log.outputs.iter().copied()));
        Scores::of(pairs.filter(|(predicted, measured)| !(predicted + measured).is_nan()))
    }

    /// Each pair of neighboring rows' predictions and measurements.
    fn neighbors(&self, predicted: &[Vec<f64>]) -> impl Iterator<Item = [[f64; 2]; 2]> {
        let logs = predicted.iter().zip(self.logs);
        let pairs = logs.flat_map(|(values, log)| values.windows(2).zip(log.outputs.windows(2)));
        let pairs = pairs.map(|(a, b)| [[a[0], a[1]], [b[0], b[1]]]);
        pairs.filter(|pair| !pair.as_flattened().iter().sum::<f64>().is_nan())
    }

    /// The score of a guess from two rows' predictions and the first one's measurement.
    pub fn one_step(&self, predicted: &[Vec<f64>], guess: impl Fn([f64; 2], f64) -> f64) -> Scores {
        Scores::of(self.neighbors(predicted).map(|pair| (guess(pair[0], pair[1][0]), pair[1][1])))
    }

    /// The share of a row's error that is still there in the next.
    fn carry(&self, predicted: &[Vec<f64>]) -> f64 {
        let (mut products, mut squares) = (0.0, f64::MIN_POSITIVE);
        for [predicted, measured] in self.neighbors(predicted) {
            let [before, now] = [0, 1].map(|row| measured[row] - predicted[row]);
            (products, squares) = (products + before * now, squares + before * before);
        }
        products / squares
    }

    fn baselines(&self, held_out: &[Vec<f64>], seed: u64) -> Option<Baselines> {
        let lesson = Lesson {
            runs: &self.runs,
            last: Part::Validation,
            preparation: Preparation::default(),
            seed,
        };
        let rate = Memory { differences: 1, ..Memory::default() };
        let memories = vec![rate; self.logs[0].width()];
        let line = lesson.learn_from(&lesson.rows(&memories), Kind::Linear, memories, 1)?;
        let mean = line.output.undo(0, 0.0);
        Some(Baselines {
            mean: self.scores(&self.masked(Part::Test, |log| vec![mean; held_out[log].len()])),
            linear: self.scores(&self.predicted(&line, Part::Test)),
            last_value: self.one_step(held_out, |_, last| last),
        })
    }
}
