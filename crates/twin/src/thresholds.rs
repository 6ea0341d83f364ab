//! Detecting when a damper departs from its twin.
//!
//! With ŷ the twin's output and r = y − ŷ, two figures are taken over a sliding window:
//! the gain cov(r, ŷ)/var ŷ, which is −0.15 where 15% of the force is gone, and the size of r.
//! The first is blind to sensor noise; the second sees what is no change of gain.

use serde::{Deserialize, Serialize};

use crate::{Log, Prediction};

/// A window's length, unless that is fewer than `LEAST_WINDOW_STEPS` of the twin's steps.
const WINDOW_S: f64 = 4.0;
const LEAST_WINDOW_STEPS: f64 = 200.0;
/// A window is this many blocks, and slides by one block at a time.
const BLOCKS: usize = 16;
/// A threshold is this many times the worst of the healthy windows.
const SAFETY: f64 = 2.0;
// A short healthy log has seen few roads, so the thresholds are never below these.
const LEAST_GAIN_THRESHOLD: f64 = 0.06;
const LEAST_ERROR_THRESHOLD: f64 = 2.0;
/// The share of the output's deviation that is expected as the twin's own error.
const MODEL_ERROR: f64 = 0.05;

/// How far a healthy damper departs from its twin.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub struct Thresholds {
    /// The RMS of its residuals, in the output's unit.
    pub noise: f64,
    /// Below this deviation of the twin's output, the damper is at rest and shows no gain.
    pub rest: f64,
    /// The threshold for the size of a window's gain.
    pub gain: f64,
    /// The threshold for a window's error.
    pub error: f64,
}

/// The last few seconds before a time.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    /// The window's end, on the log's clock.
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
    /// The mean residual from then to the end of the log.
    pub offset: f64,
}

/// A whole log against the twin.
#[derive(Clone, Debug)]
pub struct Watch {
    /// The windows with enough rows that can be judged.
    pub windows: Vec<Window>,
    /// The first alarm, if there is one.
    pub alarm: Option<Alarm>,
    /// The share of the time that had rows to judge.
    pub judged_share: f64,
    /// The length in s of the longest stretch with none, if it is longer than a window.
    pub longest_unjudged: Option<f64>,
}

/// Sums over some rows, or their means, of the terms that the two figures need.
#[derive(Clone, Copy, Default)]
struct Moments {
    rows: f64,
    /// ŷ
    predicted: f64,
    /// r
    residual: f64,
    /// ŷ²
    predicted_squared: f64,
    /// r²
    residual_squared: f64,
    /// ŷr
    product: f64,
}

/// The rows that can be judged in a sixteenth of a window. Its times are NaN if it has none.
#[derive(Clone, Copy)]
struct Block {
    sums: Moments,
    first_time: f64,
    last_time: f64,
}

/// The two figures of the module's header, over some blocks.
struct Departure {
    gain: f64,
    error: f64,
}

impl Moments {
    /// The means over the rows of some blocks.
    fn mean_of(blocks: &[Block]) -> Self {
        let sum = |of: fn(&Self) -> f64| blocks.iter().map(|block| of(&block.sums)).sum::<f64>();
        let rows = sum(|sums| sums.rows);
        Self {
            rows: 1.0,
            predicted: sum(|sums| sums.predicted) / rows,
            residual: sum(|sums| sums.residual) / rows,
            predicted_squared: sum(|sums| sums.predicted_squared) / rows,
            residual_squared: sum(|sums| sums.residual_squared) / rows,
            product: sum(|sums| sums.product) / rows,
        }
    }

    /// The variance of ŷ, if these are means.
    fn variance(&self) -> f64 {
        (self.predicted_squared - self.predicted * self.predicted).max(0.0)
    }
}

impl Block {
    fn add(&mut self, time: f64, predicted: f64, residual: f64) {
        self.sums.rows += 1.0;
        self.sums.predicted += predicted;
        self.sums.residual += residual;
        self.sums.predicted_squared += predicted * predicted;
        self.sums.residual_squared += residual * residual;
        self.sums.product += predicted * residual;
        self.first_time = self.first_time.min(time);
        self.last_time = self.last_time.max(time);
    }

    fn has_rows(&self) -> bool {
        self.sums.rows > 0.0
    }
}

/// How many of these blocks have rows.
fn filled(blocks: &[Block]) -> usize {
    blocks.iter().filter(|block| block.has_rows()).count()
}

fn steps_per_block(step_s: f64) -> f64 {
    (WINDOW_S / step_s).max(LEAST_WINDOW_STEPS) / BLOCKS as f64
}

/// Sums a log into blocks. Rows in the warm-up or outside the twin's range say nothing of the
/// damper, and are left out.
fn blocks(log: &Log, prediction: &Prediction) -> Vec<Block> {
    let Prediction { values, outside, places, .. } = prediction;
    let length = steps_per_block(prediction.step);
    // ŷ is counted from its first value, so that a large offset does not spoil its variance.
    let origin = values.iter().copied().find(|value| !value.is_nan()).unwrap_or(0.0);
    let count = (places.iter().copied().fold(0.0, f64::max) / length) as usize + 1;
    let empty = Block { sums: Moments::default(), first_time: f64::NAN, last_time: f64::NAN };
    let mut blocks = vec![empty; count];
    for (row, (&value, &place)) in values.iter().zip(places).enumerate() {
        let residual = log.outputs[row] - value;
        if outside[row].is_none() && !residual.is_nan() && !place.is_nan() {
            blocks[(place / length) as usize].add(log.times[row], value - origin, residual);
        }
    }
    blocks
}

impl Thresholds {
    /// The thresholds from healthy logs that the twin was not trained on, if they fill a quarter of a window.
    pub fn calibrate(healthy: &[(&Log, Prediction)]) -> Option<Self> {
        let all: Vec<_> =
            healthy.iter().flat_map(|(log, prediction)| blocks(log, prediction)).collect();
        let means = Moments::mean_of(&all);
        let noise = means.residual_squared.sqrt().max(1e-12);
        let rest = (2.0 * noise).min(0.2 * means.variance().sqrt());
        let unlimited = Self { noise, rest, gain: f64::INFINITY, error: f64::INFINITY };
        let windows: Vec<_> = healthy
            .iter()
            .flat_map(|(log, prediction)| unlimited.watch(log, prediction).windows)
            .collect();
        let worst = |of: fn(&Window) -> f64| windows.iter().map(of).reduce(f64::max);
        let gain = LEAST_GAIN_THRESHOLD.max(SAFETY * worst(|window| window.gain.abs())?);
        let error = LEAST_ERROR_THRESHOLD.max(SAFETY * worst(|window| window.error)?);
        Some(Self { noise, rest, gain, error })
    }

    /// Finds when a log first departs from the twin's prediction.
    pub fn watch(&self, log: &Log, prediction: &Prediction) -> Watch {
        let blocks = blocks(log, prediction);
        let mut windows = Vec::new();
        let mut alarm = None;
        for end in 1..=blocks.len() {
            let recent = &blocks[end.saturating_sub(BLOCKS)..end];
            let time = blocks[end - 1].last_time;
            if 4 * filled(recent) < BLOCKS || time.is_nan() {
                continue;
            }
            let Departure { gain, error } = self.departure(recent);
            windows.push(Window { time, gain, error });
            if alarm.is_none() && (gain.abs() > self.gain || error > self.error) {
                alarm = Some(self.alarm(&blocks, end));
            }
        }
        let longest_gap = blocks.split(Block::has_rows).map(<[_]>::len).max().unwrap_or(0);
        let longest_gap_s = longest_gap as f64 * steps_per_block(prediction.step) * prediction.step;
        Watch {
            windows,
            alarm,
            judged_share: filled(&blocks) as f64 / blocks.len() as f64,
            longest_unjudged: (longest_gap > BLOCKS).then_some(longest_gap_s),
        }
    }

    fn departure(&self, blocks: &[Block]) -> Departure {
        let means = Moments::mean_of(blocks);
        let variance = means.variance();
        let covariance = means.product - means.predicted * means.residual;
        // At rest the twin's output is all its own error, which would read as a lost force.
        let is_moving = variance > self.rest * self.rest;
        Departure {
            gain: if is_moving { covariance / (variance + self.noise * self.noise) } else { 0.0 },
            error: means.residual_squared.sqrt() / (self.noise + MODEL_ERROR * variance.sqrt()),
        }
    }

    /// The alarm of the window that ends before the block `end`. Its onset is the likeliest change
    /// point within four windows: the start that maximizes length · (departure / threshold)².
    fn alarm(&self, blocks: &[Block], end: usize) -> Alarm {
        let evidence = |start: usize| {
            let Departure { gain, error } = self.departure(&blocks[start..end]);
            let excess = (gain / self.gain).abs().max((error - 1.0) / self.error);
            filled(&blocks[start..end]) as f64 * excess.powi(2)
        };
        let starts =
            (end.saturating_sub(4 * BLOCKS)..end).filter(|&start| blocks[start].has_rows());
        let onset = starts.max_by(|&a, &b| evidence(a).total_cmp(&evidence(b))).unwrap_or(0);
        Alarm {
            time: blocks[end - 1].last_time,
            onset: blocks[onset].first_time,
            gain: self.departure(&blocks[onset..]).gain,
            offset: Moments::mean_of(&blocks[onset..]).residual,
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
            let sums = Moments {
                rows: 1.0,
                predicted_squared: variance,
                residual_squared: 400.0 + lost * lost * variance,
                product: -lost * variance,
                ..Moments::default()
            };
            thresholds.departure(&[Block { sums, first_time: 0.0, last_time: 0.0 }]).gain
        };
        assert_eq!(gain(15.0, 1.0), 0.0);
        assert!((gain(400.0, 0.15) + 0.15).abs() < 1e-3);
    }
}
