//! Watching a damper against its twin.
//!
//! With ŷ the twin's output and r = y − ŷ, two figures are taken over a sliding window:
//! the gain cov(r, ŷ)/var ŷ, which is −0.15 where 15% of the force is gone, and the size of r.
//! The first is blind to sensor noise; the second sees what is no change of gain.

use serde::{Deserialize, Serialize};

use crate::{Log, Prediction, WARM_UP};

/// A window's length in s, or in rows if that is longer, and the blocks that it moves by.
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
    /// For the size of a window's gain.
    pub gain: f64,
    /// For a window's error.
    pub error: f64,
    /// The time between a window's rows, in s.
    step: f64,
}

/// The last few seconds before a row.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    /// The row.
    pub row: usize,
    /// How much more output was measured than predicted, as a share.
    pub gain: f64,
    /// The residuals' RMS, over what is expected of a healthy damper.
    pub error: f64,
}

/// A departure from the twin, by the log's rows.
#[derive(Clone, Copy, Debug)]
pub struct Alarm {
    /// Where a threshold was first passed.
    pub row: usize,
    /// Where the change most likely began.
    pub onset: usize,
    /// The gain from there to the end of the log.
    pub gain: f64,
}

/// A whole log against the twin.
#[derive(Clone, Debug)]
pub struct Watch {
    /// Those with enough rows in the twin's range.
    pub windows: Vec<Window>,
    /// The first, if any.
    pub alarm: Option<Alarm>,
}

/// The count, and the sums of ŷ, r, ŷ², r² and ŷr, with ŷ less its first value.
#[derive(Clone, Copy, Default)]
struct Sums([f64; 6]);

impl Sums {
    fn total(blocks: &[Self]) -> Self {
        Self(std::array::from_fn(|term| blocks.iter().map(|block| block.0[term]).sum()))
    }

    /// The gain and the error. A damper at rest shows no gain.
    fn figures(self, noise: f64) -> [f64; 2] {
        let [_, predicted, residual, squares, errors, products] = self.0.map(|sum| sum / self.0[0]);
        let variance = (squares - predicted * predicted).max(0.0);
        let gain = (products - predicted * residual) / (variance + noise * noise);
        [gain, errors.sqrt() / (noise + MODEL_ERROR * variance.sqrt())]
    }
}

fn block_rows(step: f64) -> usize {
    ((WINDOW.0 / step).max(WINDOW.1) / BLOCKS as f64).ceil() as usize
}

/// Rows in the warm-up or outside the twin's range say nothing of the damper, and are left out.
fn blocks(log: &Log, prediction: &Prediction, rows: usize) -> Vec<Sums> {
    let Prediction { values, outside } = prediction;
    let origin = values.iter().copied().find(|value| !value.is_nan()).unwrap_or(0.0);
    let mut blocks = vec![Sums::default(); values.len().div_ceil(rows)];
    for row in (WARM_UP..values.len()).filter(|&row| outside[row].is_none()) {
        let (y, r) = (values[row] - origin, log.outputs[row] - values[row]);
        if !r.is_nan() {
            let terms = [1.0, y, r, y * y, r * r, y * r];
            blocks[row / rows].0.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
        }
    }
    blocks
}

impl Thresholds {
    /// From healthy logs that the twin was not trained on, if they fill a quarter of a window.
    pub fn calibrate(healthy: &[(&Log, Prediction)], step: f64) -> Option<Self> {
        let all = healthy.iter().flat_map(|(log, prediction)| blocks(log, prediction, 1 << 16));
        let total = Sums::total(&all.collect::<Vec<_>>()).0;
        let noise = (total[4] / total[0]).sqrt().max(1e-12);
        let mut thresholds = Self { noise, gain: f64::INFINITY, error: f64::INFINITY, step };
        let windows: Vec<_> = healthy
            .iter()
            .flat_map(|(log, prediction)| thresholds.watch(log, prediction).windows)
            .collect();
        let worst = |of: fn(&Window) -> f64| windows.iter().map(of).reduce(f64::max);
        thresholds.gain = LEAST[0].max(SAFETY * worst(|window| window.gain.abs())?);
        thresholds.error = LEAST[1].max(SAFETY * worst(|window| window.error)?);
        Some(thresholds)
    }

    /// Finds when a log first departs from the twin's prediction.
    pub fn watch(&self, log: &Log, prediction: &Prediction) -> Watch {
        let rows = block_rows(self.step);
        let blocks = blocks(log, prediction, rows);
        let window = |end: usize| {
            let sums = Sums::total(&blocks[end.saturating_sub(BLOCKS)..end]);
            let [gain, error] = sums.figures(self.noise);
            let row = (end * rows).min(log.times.len()) - 1;
            (4.0 * sums.0[0] >= (BLOCKS * rows) as f64).then_some(Window { row, gain, error })
        };
        let windows: Vec<_> = (1..=blocks.len()).filter_map(window).collect();
        let alarm = windows
            .iter()
            .find(|at| at.gain.abs() > self.gain || at.error > self.error)
            .map(|first| {
                // The likeliest change point: the longest stretch before the alarm that is as bad as any.
                let end = first.row / rows + 1;
                let evidence = |start: usize| {
                    let sums = Sums::total(&blocks[start..end]);
                    let [gain, error] = sums.figures(self.noise);
                    let excess = (gain / self.gain).abs().max((error - 1.0) / self.error);
                    (sums.0[0] * excess * excess).max(0.0)
                };
                let starts = end.saturating_sub(4 * BLOCKS)..end;
                let start =
                    starts.max_by(|&a, &b| evidence(a).total_cmp(&evidence(b))).unwrap_or(0);
                let gain = Sums::total(&blocks[start..]).figures(self.noise)[0];
                Alarm { row: first.row, onset: start * rows, gain }
            });
        Watch { windows, alarm }
    }
}
