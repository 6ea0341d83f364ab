//! Watching a damper against its twin.
//!
//! With ŷ the twin's output and r = y − ŷ, two figures are taken over a sliding window:
//! the gain cov(r, ŷ)/var ŷ, which is −0.15 where 15% of the force is gone, and the size of r.
//! The first is blind to sensor noise; the second sees what is no change of gain.

use serde::{Deserialize, Serialize};

use crate::{Log, Prediction};

/// A window's length in s, or in the twin's steps if that is longer, and the blocks that it moves by.
const WINDOW: (f64, f64) = (4.0, 200.0);
const BLOCKS: usize = 16;
/// A threshold is this many times the worst of the healthy windows.
const SAFETY: f64 = 2.0;
/// A short healthy log has seen few roads, so the thresholds are never below these.
const LEAST: [f64; 2] = [0.06, 2.0];
/// The share of the output's deviation that is expected as the twin's own error.
const MODEL_ERROR: f64 = 0.05;

/// How far a healthy damper departs from its twin.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub struct Thresholds {
    /// The RMS of its residuals, in the output's unit.
    pub noise: f64,
    /// Below this deviation of the twin's output, the damper is at rest and shows no gain.
    pub rest: f64,
    /// For the size of a window's gain.
    pub gain: f64,
    /// For a window's error.
    pub error: f64,
}

/// The last few seconds before a time.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    /// On the log's clock.
    pub time: f64,
    /// How much more output was measured than predicted, as a share.
    pub gain: f64,
    /// The residuals' RMS, over what is expected of a healthy damper.
    pub error: f64,
}

/// A departure from the twin.
#[derive(Clone, Copy, Debug)]
pub struct Alarm {
    /// When a threshold was first passed.
    pub time: f64,
    /// When the change most likely began.
    pub onset: f64,
    /// The gain from then to the end of the log.
    pub gain: f64,
    /// Likewise the mean residual.
    pub offset: f64,
}

/// A whole log against the twin.
#[derive(Clone, Debug)]
pub struct Watch {
    /// Those with enough rows that can be judged.
    pub windows: Vec<Window>,
    /// The first, if any.
    pub alarm: Option<Alarm>,
    /// The share of the time that had rows to judge.
    pub judged_share: f64,
    /// The length in s of the longest stretch with none, if it is longer than a window.
    pub longest_unjudged: Option<f64>,
}

/// Some rows: the count and the sums of ŷ, r, ŷ², r² and ŷr, and their first and last time.
#[derive(Clone, Copy)]
struct Block {
    sums: [f64; 6],
    times: [f64; 2],
}

/// The means over some blocks.
fn means(blocks: &[Block]) -> [f64; 6] {
    let sums: [f64; 6] =
        std::array::from_fn(|term| blocks.iter().map(|block| block.sums[term]).sum());
    sums.map(|sum| sum / sums[0])
}

/// The gain and the error.
fn figures(blocks: &[Block], &Thresholds { noise, rest, .. }: &Thresholds) -> [f64; 2] {
    let [_, predicted, residual, squares, errors, products] = means(blocks);
    let variance = (squares - predicted * predicted).max(0.0);
    let gain = (products - predicted * residual) / (variance + noise * noise);
    // At rest the twin's output is all its own error, which would read as a lost force.
    [
        if variance > rest * rest { gain } else { 0.0 },
        errors.sqrt() / (noise + MODEL_ERROR * variance.sqrt()),
    ]
}

fn filled(blocks: &[Block]) -> usize {
    blocks.iter().filter(|block| block.sums[0] > 0.0).count()
}

/// In the twin's steps.
fn block_length(step: f64) -> f64 {
    (WINDOW.0 / step).max(WINDOW.1) / BLOCKS as f64
}

/// Rows in the warm-up or outside the twin's range say nothing of the damper, and are left out.
fn blocks(log: &Log, prediction: &Prediction) -> Vec<Block> {
    let (Prediction { values, outside, places, .. }, length) =
        (prediction, block_length(prediction.step));
    let origin = values.iter().copied().find(|value| !value.is_nan()).unwrap_or(0.0);
    let count = (places.iter().copied().fold(0.0, f64::max) / length) as usize + 1;
    let mut blocks = vec![Block { sums: [0.0; 6], times: [f64::NAN; 2] }; count];
    for row in (0..values.len()).filter(|&row| outside[row].is_none()) {
        let (y, r) = (values[row] - origin, log.outputs[row] - values[row]);
        if !(r + places[row]).is_nan() {
            let Block { sums, times } = &mut blocks[(places[row] / length) as usize];
            sums.iter_mut()
                .zip([1.0, y, r, y * y, r * r, y * r])
                .for_each(|(sum, term)| *sum += term);
            *times = [times[0].min(log.times[row]), times[1].max(log.times[row])];
        }
    }
    blocks
}

impl Thresholds {
    /// From healthy logs that the twin was not trained on, if they fill a quarter of a window.
    pub fn calibrate(healthy: &[(&Log, Prediction)]) -> Option<Self> {
        let all: Vec<_> =
            healthy.iter().flat_map(|(log, prediction)| blocks(log, prediction)).collect();
        let [_, predicted, _, squares, errors, _] = means(&all);
        let noise = errors.sqrt().max(1e-12);
        let unset = Self {
            noise,
            rest: (2.0 * noise).min(0.2 * (squares - predicted * predicted).max(0.0).sqrt()),
            gain: f64::INFINITY,
            error: f64::INFINITY,
        };
        let windows: Vec<_> = healthy
            .iter()
            .flat_map(|(log, prediction)| unset.watch(log, prediction).windows)
            .collect();
        let worst = |of: fn(&Window) -> f64| windows.iter().map(of).reduce(f64::max);
        let gain = LEAST[0].max(SAFETY * worst(|window| window.gain.abs())?);
        Some(Self { gain, error: LEAST[1].max(SAFETY * worst(|window| window.error)?), ..unset })
    }

    /// Finds when a log first departs from the twin's prediction.
    pub fn watch(&self, log: &Log, prediction: &Prediction) -> Watch {
        let blocks = blocks(log, prediction);
        let window = |end: usize| {
            let (last, time) = (&blocks[end.saturating_sub(BLOCKS)..end], blocks[end - 1].times[1]);
            let [gain, error] = figures(last, self);
            (4 * filled(last) >= BLOCKS && !time.is_nan())
                .then_some((end, Window { time, gain, error }))
        };
        let windows: Vec<_> = (1..=blocks.len()).filter_map(window).collect();
        let first =
            windows.iter().find(|(_, at)| at.gain.abs() > self.gain || at.error > self.error);
        let alarm = first.map(|&(end, window)| {
            // The likeliest change point: the longest stretch before the alarm that is as bad as any.
            let evidence = |start: usize| {
                let [gain, error] = figures(&blocks[start..end], self);
                filled(&blocks[start..end]) as f64
                    * (gain / self.gain).abs().max((error - 1.0) / self.error).powi(2)
            };
            let starts =
                (end.saturating_sub(4 * BLOCKS)..end).filter(|&start| blocks[start].sums[0] > 0.0);
            let since =
                &blocks[starts.max_by(|&a, &b| evidence(a).total_cmp(&evidence(b))).unwrap_or(0)..];
            Alarm {
                time: window.time,
                onset: since[0].times[0],
                gain: figures(since, self)[0],
                offset: means(since)[2],
            }
        });
        let longest = blocks
            .split(|block| block.sums[0] > 0.0)
            .map(<[_]>::len)
            .max()
            .filter(|&longest| longest > BLOCKS);
        Watch {
            windows: windows.into_iter().map(|(_, window)| window).collect(),
            alarm,
            judged_share: filled(&blocks) as f64 / blocks.len() as f64,
            longest_unjudged: longest
                .map(|longest| longest as f64 * block_length(prediction.step) * prediction.step),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_twins_own_error_at_rest_is_no_loss_of_force() {
        let thresholds = Thresholds { noise: 20.0, rest: 40.0, gain: 0.06, error: 2.0 };
        let gain = |deviation: f64, lost: f64| {
            let variance = deviation * deviation;
            let sums = [1.0, 0.0, 0.0, variance, 400.0 + lost * lost * variance, -lost * variance];
            figures(&[Block { sums, times: [0.0; 2] }], &thresholds)[0]
        };
        assert_eq!(gain(15.0, 1.0), 0.0);
        assert!((gain(400.0, 0.15) + 0.15).abs() < 1e-3);
    }
}
