//! Logs on one clock, split into their parts, and the scoring of predictions against them.

use foundation::statistics::median;
use input::Error;
use learn::Scores;
use rayon::prelude::*;

use crate::clock::Timeline;
use crate::sampled::Sampled;
use crate::split::Run;
use crate::{Log, Model, Part, SplitBy};

const LEAST_ROWS: usize = 300;
/// The fewest rows that the validation and the test part may each score.
const LEAST_SCORED_ROWS: usize = 10;
const MOST_INPUTS: usize = 64;

/// For each log, a value at each row that is to be scored, and NaN at the others.
pub(crate) type RowValues = Vec<Vec<f64>>;

/// Logs, each with its resampled and split run.
pub(crate) struct Dataset<'a> {
    pub logs: &'a [Log],
    pub runs: Vec<Run>,
    /// The time between samples in s: the median of the logs' own.
    pub step: f64,
}

/// The predictions and the measurements of two neighboring rows.
pub(crate) struct RowPair {
    pub predicted_before: f64,
    pub predicted: f64,
    pub measured_before: f64,
    pub measured: f64,
}

impl<'a> Dataset<'a> {
    /// Refuses logs that are too short or too idle to fill every part.
    pub fn new(logs: &'a [Log], split: SplitBy) -> Result<Self, Error> {
        let first = logs.first().ok_or_else(|| Error::new("give a log"))?;
        if first.width() > MOST_INPUTS {
            return Err(Error::new(format!("a twin takes at most {MOST_INPUTS} inputs")));
        }
        let timelines: Vec<_> = logs.par_iter().map(|log| Timeline::new(&log.times)).collect();
        let step = median(timelines.iter().map(|timeline| timeline.step));
        let run = |(index, timeline): (usize, Timeline)| {
            let sampled = Sampled::new(&logs[index], &timeline, step)?;
            Ok(Run::new(sampled, split, index, logs.len()))
        };
        // Every result is gathered first, so that the error is the first log's on any number of threads.
        let runs: Vec<Result<_, Error>> = timelines.into_par_iter().enumerate().map(run).collect();
        let dataset = Self { logs, runs: runs.into_iter().collect::<Result<_, _>>()?, step };

        let training: usize =
            dataset.runs.iter().map(|run| run.samples(Part::Training).count()).sum();
        // Scoring any constant counts a part's rows, and shows whether their output varies.
        let validation = dataset.constant_scores(0.0, Part::Validation);
        let test = dataset.constant_scores(0.0, Part::Test);
        if training < LEAST_ROWS / 2 || validation.rows.min(test.rows) < LEAST_SCORED_ROWS {
            return Err(dataset.too_few_rows());
        }
        if validation.r2.is_nan() {
            return Err(Error::in_file(&first.path, "its output never changes"));
        }
        Ok(dataset)
    }

    /// Names the log with the least motion, and says whether it is short or mostly idle.
    fn too_few_rows(&self) -> Error {
        let counts = |log: usize| {
            let run = &self.runs[log];
            let samples = run.sampled.outputs.len();
            ((0..samples).filter(|&sample| !run.is_idle(sample)).count(), samples)
        };
        let log = (0..self.logs.len()).min_by_key(|&log| counts(log)).unwrap_or(0);
        let (moving, samples) = counts(log);
        let mut fault = format!(
            "a twin needs {LEAST_ROWS} unbroken rows to train on, and as many in a log that tests it"
        );
        if moving < LEAST_ROWS && samples >= LEAST_ROWS {
            fault = format!(
                "its output moves in only {moving} of {samples} rows, and idle ones do not count; {fault}"
            );
        }
        Error::in_file(&self.logs[log].path, fault)
    }

    /// Keeps those of each run's `values` that are at rows of one part, and past the warm-up.
    fn masked(&self, part: Part, values: impl Fn(&Run) -> Vec<f64> + Sync) -> RowValues {
        let mask = |run: &Run| {
            if !run.has(part) {
                return vec![f64::NAN; run.sampled.places.len()];
            }
            let mut values = values(run);
            for (value, place) in values.iter_mut().zip(run.sampled.warm_places()) {
                if place.is_nan() || run.part(place.round() as usize) != part {
                    *value = f64::NAN;
                }
            }
            values
        };
        self.runs.par_iter().map(mask).collect()
    }

    /// A model's free run, at the rows of one part.
    pub fn predicted(&self, model: &Model, part: Part) -> RowValues {
        self.masked(part, |run| {
            run.sampled.at_rows(&model.run(&run.sampled, |sample| run.part(sample) == part))
        })
    }

    /// The scores of predictions against the rows as they were logged.
    pub fn scores(&self, predicted: &RowValues) -> Scores {
        let logs = predicted.iter().zip(self.logs);
        let pairs =
            logs.flat_map(|(values, log)| values.iter().copied().zip(log.outputs.iter().copied()));
        Scores::of(pairs.filter(|(predicted, measured)| !(predicted + measured).is_nan()))
    }

    /// The scores of always predicting one value.
    pub fn constant_scores(&self, value: f64, part: Part) -> Scores {
        self.scores(&self.masked(part, |run| vec![value; run.sampled.places.len()]))
    }

    /// The scores of a guess at each row that may use the measurement of the row before.
    pub fn one_step_scores(
        &self,
        predicted: &RowValues,
        guess: impl Fn(&RowPair) -> f64,
    ) -> Scores {
        Scores::of(self.pairs(predicted).map(|pair| (guess(&pair), pair.measured)))
    }

    /// The share of a row's error that is still there in the next, by least squares.
    pub fn error_persistence(&self, predicted: &RowValues) -> f64 {
        let mut products = 0.0;
        let mut squares = f64::MIN_POSITIVE;
        for pair in self.pairs(predicted) {
            let error_before = pair.measured_before - pair.predicted_before;
            products += error_before * (pair.measured - pair.predicted);
            squares += error_before * error_before;
        }
        products / squares
    }

    /// Every two neighboring rows that both have a prediction and a measurement.
    fn pairs(&self, predicted: &RowValues) -> impl Iterator<Item = RowPair> {
        let logs = predicted.iter().zip(self.logs);
        let windows = logs.flat_map(|(values, log)| values.windows(2).zip(log.outputs.windows(2)));
        windows.filter_map(|(predicted, measured)| {
            let is_known = !predicted.iter().chain(measured).any(|value| value.is_nan());
            is_known.then(|| RowPair {
                predicted_before: predicted[0],
                predicted: predicted[1],
                measured_before: measured[0],
                measured: measured[1],
            })
        })
    }
}
