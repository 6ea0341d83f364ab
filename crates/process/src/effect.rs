//! Whether the settings tell anything about a quality that the observed inputs do not.
//!
//! Operators turn the heater up on humid days, and humidity spoils the product. A model may then blame
//! the heater, and score well. Advice from it would change nothing, so it has to beat a model that
//! knows only the humidity, on the same held-out rows.
//!
//! A setting and a quality that both drift also predict each other by chance, even on held-out rows.
//! Their changes do not, so where settings drift the model has to predict the quality's changes too.

use std::collections::{BTreeMap, HashSet};

use learn::{Examples, Pass, Ridge, softmax};

use crate::columns::Encoding;
use crate::split::LEAST_MOVES;
use crate::{Aim, History};

/// The gain must be this many of its standard errors.
const STANDARD_ERRORS: f64 = 2.0;
/// The least gain in R². Two fits of a quality without noise differ by up to about this much.
const LEAST_GAIN: f64 = 5e-4;
/// Student's t that the correlation of predicted and measured changes must exceed.
const LEAST_T: f64 = 3.0;
/// Noise hides a slow setting's effect from row to row, so changes are also taken between the means of
/// this many blocks of rows.
const BLOCKS: usize = 60;
/// The best of many models on few rows removes some error by luck. So a model with skill removes at
/// least this many rows' worth of the error, kept between these shares of it.
const LUCKY_ROWS: f64 = 12.0;
const LEAST_SHARE: f64 = 0.05;
const MOST_SHARE: f64 = 0.7;

/// The share of a baseline's squared error that a model must remove on so many rows.
pub(crate) fn least_share(rows: usize) -> f64 {
    (LUCKY_ROWS / rows as f64).clamp(LEAST_SHARE, MOST_SHARE)
}

/// A held-out row. Values are in standard deviations, or for a class the wanted one's probability.
#[derive(Clone, Copy)]
struct Scored {
    row: usize,
    measured: f64,
    with_settings: f64,
    /// Zero if nothing is observed.
    observed_alone: f64,
}

/// Compares the held-out outputs of one objective's models with the settings and, if anything is
/// observed, without them.
pub(crate) fn settings_add_skill(
    history: &History,
    at: usize,
    with_settings: &[f32],
    observed_alone: Option<&[f32]>,
) -> bool {
    let objective = &history.objectives[at];
    let predicted = |outputs: &[f32], row: usize| {
        let mut own = outputs[row * objective.width()..][..objective.width()].to_vec();
        let Aim::Class { wanted, .. } = objective.aim else { return f64::from(own[0]) };
        softmax(&mut own);
        f64::from(own[wanted])
    };
    let scored = |(row, &value): (usize, &f64)| Scored {
        row,
        measured: match objective.aim {
            Aim::Class { wanted, .. } => f64::from(value == wanted as f64),
            _ => objective.level(value),
        },
        with_settings: predicted(with_settings, row),
        observed_alone: observed_alone.map_or(0.0, |outputs| predicted(outputs, row)),
    };
    let rows: Vec<_> = (history.measured[at].iter().enumerate())
        .filter(|&(row, value)| history.split.folds[row] > 0 && !value.is_nan())
        .map(scored)
        .collect();
    let predicts_changes_over = |block| predicts_changes(history, &rows, block);
    let is_time_series = history.split.has_drift && !is_sorted(history);
    (observed_alone.is_none() || beats_baseline(&rows, &history.split.groups))
        && (!is_time_series
            || predicts_changes_over(1)
            || predicts_changes_over(rows.len() / BLOCKS + 1))
}

/// Whether the rows were sorted by a quality, or by a setting with many values. That looks like drift, but
/// the changes from row to row then come from the sorting and say nothing.
fn is_sorted(history: &History) -> bool {
    // The value of each run of equal values.
    let runs = |mut values: Vec<f64>| {
        values.retain(|value| !value.is_nan());
        values.dedup();
        values
    };
    let is_monotonic = |runs: &[f64]| runs.is_sorted() || runs.iter().rev().is_sorted();
    let by_setting = (0..history.inputs.continuous).any(|at| {
        let runs = runs((0..history.places.len()).map(|row| history.row(row)[at]).collect());
        runs.len() > LEAST_MOVES && is_monotonic(&runs)
    });
    let by_quality = history.objectives.iter().zip(&history.measured).any(|(objective, values)| {
        let runs = runs(values.clone());
        let mut seen = HashSet::new();
        runs.len() > 1
            && match objective.aim {
                Aim::Class { .. } => runs.iter().all(|class| seen.insert(class.to_bits())),
                _ => is_monotonic(&runs),
            }
    });
    by_setting || by_quality
}

/// Whether the settings remove more of the squared error than luck would.
fn beats_baseline(rows: &[Scored], group_of_row: &[usize]) -> bool {
    // Each group's gain and its number of rows.
    let mut groups = BTreeMap::<usize, (f64, f64)>::new();
    let (mut baseline, mut gain) = (0.0, 0.0);
    for own in rows {
        let [with, without] =
            [own.with_settings, own.observed_alone].map(|guess| (guess - own.measured).powi(2));
        let group = groups.entry(group_of_row[own.row]).or_default();
        *group = (group.0 + without - with, group.1 + 1.0);
        baseline += without;
        gain = gain + without - with;
    }
    // The cluster-robust variance of the summed gain.
    let mean = gain / rows.len() as f64;
    let count = groups.len() as f64;
    let squares: f64 = groups.values().map(|(own, size)| (own - mean * size).powi(2)).sum();
    let variance = squares * count / (count - 1.0).max(1.0);
    gain > least_share(rows.len()) * baseline
        && mean > LEAST_GAIN
        && gain > STANDARD_ERRORS * variance.sqrt()
}

/// Whether the prediction changes with the quality from one `block` of rows to the next, beyond what the
/// changes of the observed inputs explain of both: a test of their partial correlation.
fn predicts_changes(history: &History, rows: &[Scored], block: usize) -> bool {
    let settings = history.inputs.settings;
    let observed: Vec<_> =
        rows.iter().flat_map(|own| &history.row(own.row)[settings..]).copied().collect();
    let features = match observed.is_empty() {
        true => Vec::new(),
        false => Encoding::new(&history.inputs.all[settings..], &observed).features(&observed),
    };
    let count = features.len() / rows.len().max(1);
    let controls = changes(history, rows, block, |at| {
        let own = features[at * count..][..count].iter().map(|&feature| f64::from(feature));
        own.chain([rows[at].observed_alone]).collect()
    });
    let pairs = changes(history, rows, block, |at| vec![rows[at].with_settings, rows[at].measured]);
    // The degrees of freedom: the changes, less the `count + 1` controls, less two.
    let Some(freedom @ 1..) = (pairs.len() / 2).checked_sub(count + 3) else { return false };

    let line = Ridge::new(Examples { inputs: &controls, targets: &pairs }, count + 1).solve(1e-9);
    let mut pass = Pass::default();
    let explained = line.forward(&controls, &mut pass);
    let residuals: Vec<f64> = pairs.iter().zip(explained).map(|(own, part)| own - part).collect();
    let products =
        |a: usize, b: usize| residuals.chunks(2).map(|pair| pair[a] * pair[b]).sum::<f64>();
    let correlation = products(0, 1) / (products(0, 0) * products(1, 1)).sqrt();
    // t = r √(degrees of freedom) / √(1 − r²)
    correlation * (freedom as f64).sqrt() > LEAST_T * (1.0 - correlation.powi(2)).max(0.0).sqrt()
}

/// The changes of the sums of some `values` from each `block` of rows to the next, one change after
/// another. Each fold has its own models, so no change spans two.
fn changes(
    history: &History,
    rows: &[Scored],
    block: usize,
    values: impl Fn(usize) -> Vec<f64>,
) -> Vec<f64> {
    let places: Vec<_> = (0..rows.len()).collect();
    let fold = |at: usize| history.split.folds[rows[at].row];
    let sums = |places: &[usize]| {
        let add = |a: Vec<f64>, b: Vec<f64>| a.iter().zip(b).map(|(a, b)| a + b).collect();
        places.iter().map(|&at| values(at)).reduce(add).unwrap_or_default()
    };
    let mut changes = Vec::new();
    for stretch in places.chunk_by(|&a, &b| fold(a) == fold(b)) {
        let blocks: Vec<_> = stretch.chunks_exact(block).map(sums).collect();
        for pair in blocks.windows(2) {
            changes.extend(pair[1].iter().zip(&pair[0]).map(|(now, before)| now - before));
        }
    }
    changes
}
