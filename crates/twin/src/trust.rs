//! The range in which a twin was trained, and so may be trusted.

use serde::{Deserialize, Serialize};

use crate::sampled::Sampled;

/// The share of a range by which a value may pass it. Another run's noise does that.
const MARGIN: f64 = 0.03;
/// A rate is smoothed over about this many steps.
const SMOOTHING: f64 = 4.0;

/// The values that one input had in the training.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub struct Range {
    /// Its least and greatest value.
    pub values: [f64; 2],
    /// Its mean.
    pub mean: f64,
    /// Its least and greatest rate, per second. They are zero for a setting.
    pub rates: [f64; 2],
}

/// What lies outside its range, by the input's index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outside {
    /// The input itself.
    Value(u8),
    /// Its rate.
    Rate(u8),
    /// Each setting is within its range, but they are no blend of those of the runs.
    Settings,
}

/// The inputs that a twin has seen in its training.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Trust {
    /// The range of each input.
    pub ranges: Vec<Range>,
    /// The first inputs of each run, which hold its settings.
    runs: Vec<Vec<f64>>,
}

/// One input's value and rate at each sample.
fn motion(sampled: &Sampled, input: usize, step: f64) -> impl Iterator<Item = [f64; 2]> {
    let value = move |sample: usize| sampled.inputs[sample * sampled.width + input];
    sampled.stretches.iter().flat_map(move |stretch| {
        stretch.clone().scan([value(stretch.start), 0.0], move |[before, rate], sample| {
            *rate += ((value(sample) - *before) / step - *rate) / SMOOTHING;
            *before = value(sample);
            Some([*before, *rate])
        })
    })
}

impl Trust {
    pub(crate) fn new(runs: &[&Sampled], step: f64) -> Self {
        let range = |input| {
            let widened = |[least, most]: [f64; 2], value: f64| [least.min(value), most.max(value)];
            let mut values = [f64::INFINITY, f64::NEG_INFINITY];
            let mut rates = values;
            let (mut sum, mut count) = (0.0, 0.0);
            for [value, rate] in runs.iter().flat_map(|run| motion(run, input, step)) {
                values = widened(values, value);
                rates = widened(rates, rate);
                sum += value;
                count += 1.0;
            }
            Range { values, mean: sum / count, rates }
        };
        let width = runs[0].width;
        Self {
            ranges: (0..width).map(range).collect(),
            runs: runs.iter().map(|run| run.inputs[..width].into()).collect(),
        }
    }

    pub(crate) fn is_whole(&self, inputs: usize) -> bool {
        self.ranges.len() == inputs && self.runs.iter().all(|run| run.len() == inputs)
    }

    /// How far these inputs' settings are from any blend of the runs', with each range as 1. The
    /// nearest blend is found by Frank and Wolfe's method.
    fn distance_from_runs(&self, inputs: &[f64]) -> f64 {
        let offset = |run: &Vec<f64>| {
            let share = |((range, own), given): ((&Range, &f64), &f64)| {
                let span = range.values[1] - range.values[0];
                if range.rates == [0.0; 2] && span > 0.0 { (own - given) / span } else { 0.0 }
            };
            self.ranges.iter().zip(run).zip(inputs).map(share).collect::<Vec<_>>()
        };
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        // The runs' settings are taken relative to the given ones, so the nearest blend is the shortest.
        let corners: Vec<_> = self.runs.iter().map(offset).collect();
        let mut blend = vec![0.0; inputs.len()];
        for round in 0..500 {
            let Some(corner) =
                corners.iter().min_by(|a, b| dot(a, &blend).total_cmp(&dot(b, &blend)))
            else {
                break;
            };
            for (own, to) in blend.iter_mut().zip(corner) {
                *own += (to - *own) * 2.0 / f64::from(round + 2);
            }
        }
        dot(&blend, &blend).sqrt()
    }

    /// For each of a log's rows, the first input that is outside its range.
    pub(crate) fn outside(&self, sampled: &Sampled, step: f64) -> Vec<Option<Outside>> {
        let passes = |value: f64, [least, most]: [f64; 2]| {
            let margin = MARGIN * (most - least) + 1e-9 * most.abs();
            value < least - margin || value > most + margin
        };
        let is_new = self.distance_from_runs(&sampled.inputs[..sampled.width]) > MARGIN;
        let mut flags = vec![is_new.then_some(Outside::Settings); sampled.outputs.len()];
        for (input, range) in self.ranges.iter().enumerate().rev() {
            for (flag, [value, rate]) in flags.iter_mut().zip(motion(sampled, input, step)) {
                if passes(value, range.values) {
                    *flag = Some(Outside::Value(input as u8));
                } else if passes(rate, range.rates) {
                    *flag = Some(Outside::Rate(input as u8));
                }
            }
        }
        sampled.nearest().map(|sample| flags[sample?]).collect()
    }
}
