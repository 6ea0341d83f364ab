//! How far settings are from those of real rows.
//!
//! Two measures are taken. The distance to the nearest group of real settings sees holes and corners.
//! The Mahalanobis distance from the settings that are usual for what is observed sees broken
//! relations, such as a mixture that no longer adds up. Each is given over its limit.

use std::collections::HashMap;

use faer::{Mat, Side};
use learn::{Examples, Network, Pass, Ridge};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::centers::{GROUP_SIZE, Settings, centers, gap};
use crate::columns::Encoding;
use crate::limits::dot;
use crate::{History, Inputs, quantile};

/// Distinct settings that are grouped, at most.
const MOST_ROWS: usize = 2000;
/// The share of the real rows that each limit lets through.
const USUAL: f64 = 0.9;
/// In a dense history, this share of a range is near enough.
const NEAR: f64 = 0.05;
/// Settings may leave an exact relation by this many of their deviations.
const PLAY: f64 = 0.02;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Support {
    /// The centers of groups of real settings, one after another. In a stored model, a group may
    /// also be a single row.
    #[serde(rename = "real")]
    centers: Vec<f32>,
    /// The square of the furthest that settings may be from a center.
    spacing: f64,
    /// From the features of all else to those of the continuous settings.
    usual: Option<Network<f32>>,
    /// The inverse of the covariance about that, over its usual quadratic form.
    precision: Vec<f64>,
}

/// Both measures near one row, as squares that are 1 at their limits.
pub(crate) struct Surroundings<'a> {
    support: &'a Support,
    /// From the nearest center to the row's, and the part of that distance that is in categories.
    offset: Vec<f64>,
    mismatches: f64,
    /// From the usual features to the row's, and their slopes by the changes.
    surprise: Vec<f64>,
    slopes: Vec<f64>,
}

/// Missing settings are put in the middle.
fn shares(inputs: &Inputs, row: &[f64]) -> Settings {
    let share = |at: usize| {
        if at < inputs.continuous {
            (row[at] - inputs.all[at].range[0]) / inputs.all[at].span()
        } else {
            row[at]
        }
    };
    (0..inputs.settings)
        .map(share)
        .map(|share| if share.is_nan() { 0.5 } else { share as f32 })
        .collect()
}

/// The centers of a history's settings, and the square of the furthest that advice may be from one.
fn outline(history: &History) -> (Vec<Settings>, f64) {
    let (inputs, count) = (&history.inputs, history.inputs.continuous);
    let mut real: Vec<_> =
        history.rows.chunks(inputs.all.len()).map(|row| shares(inputs, row)).collect();
    let levels = |levels: &[f32]| levels.iter().map(|level| level.to_bits()).collect::<Vec<_>>();
    let mut rows_with_levels = HashMap::new();
    real.iter().for_each(|row| *rows_with_levels.entry(levels(&row[count..])).or_insert(0) += 1);
    real.sort_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
    real.dedup();
    let real: Vec<_> = real.iter().step_by(real.len().div_ceil(MOST_ROWS)).cloned().collect();
    let usual_gap = |others: &[Settings]| {
        let nearest = |own: &Settings| {
            let gaps = others.iter().map(|other| gap(count, own, other));
            gaps.filter(|&gap| gap > 0.0).fold(f32::NAN, f32::min).into()
        };
        quantile(real.par_iter().map(nearest).collect::<Vec<f64>>(), USUAL)
    };
    let spacing = usual_gap(&real).max(NEAR * NEAR);
    // Rounding to this step moves a center by about a tenth of the spacing.
    let step = 0.35 * (spacing.min(1.0) / count.max(1) as f64).sqrt();
    let centers =
        centers(&real, count, step as f32, |own| rows_with_levels[&levels(own)] >= GROUP_SIZE);
    // The real settings themselves must be within reach of the centers.
    let spacing = spacing.max(usual_gap(&centers));
    (centers, spacing)
}

/// The features of the continuous settings, and the others with a 1.
fn parts(encoding: &Encoding, continuous: usize, rows: &[f64]) -> (Vec<f32>, Vec<f32>) {
    let features = encoding.features(rows);
    let rows = || features.chunks(encoding.width());
    let others = rows().flat_map(|row| row[continuous..].iter().copied().chain([1.0]));
    (rows().flat_map(|row| &row[..continuous]).copied().collect(), others.collect())
}

impl Support {
    pub fn new(history: &History, encoding: &Encoding) -> Self {
        let count = history.inputs.continuous;
        let (centers, spacing) = outline(history);
        let mut support =
            Self { centers: centers.concat(), spacing, usual: None, precision: Vec::new() };
        if count == 0 {
            return support;
        }

        let (own, others) = parts(encoding, count, &history.rows);
        let (rows, width) = (history.places.len(), encoding.width() - count + 1);
        let usual: Network<f32> = Ridge::new(Examples { inputs: &others, targets: &own }, width)
            .solve((1e-4_f64).max(width as f64 / rows as f64 / 50.0));
        let expected = usual.forward(&others, &mut Pass::default()).to_vec();
        let surprises = Mat::from_fn(rows, count, |row, at| {
            f64::from(own[row * count + at] - expected[row * count + at])
        });
        let covariance = surprises.transpose() * &surprises / rows as f64
            + PLAY * PLAY * Mat::<f64>::identity(count, count);
        let precision =
            faer::linalg::solvers::DenseSolveCore::inverse(&covariance.lblt(Side::Lower));
        let weighted = &surprises * &precision;
        let limit = quantile(
            (0..rows).map(|row| weighted.row(row) * surprises.row(row).transpose()),
            USUAL + 0.05,
        )
        .max(1.0);
        support.precision = precision
            .col_iter()
            .flat_map(|column| column.iter())
            .map(|entry| entry / limit)
            .collect();
        Self { usual: Some(usual), ..support }
    }

    pub fn is_whole(&self, inputs: &Inputs, encoding: &Encoding) -> bool {
        let shape = self.usual.as_ref().map(|usual| (usual.inputs(), usual.outputs()));
        shape
            == (inputs.continuous > 0)
                .then(|| (encoding.width() - inputs.continuous + 1, inputs.continuous))
            && self.precision.len() == inputs.continuous.pow(2)
            && !self.centers.is_empty()
            && self.centers.len().is_multiple_of(inputs.settings)
    }

    pub fn around(&self, inputs: &Inputs, encoding: &Encoding, row: &[f64]) -> Surroundings<'_> {
        let (own, count) = (shares(inputs, row), inputs.continuous);
        let gaps =
            self.centers.chunks(inputs.settings).map(|center| (gap(count, &own, center), center));
        let (_, nearest) = gaps.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((0.0, &own));
        let offset = (0..count).map(|at| f64::from(own[at] - nearest[at])).collect();
        let mismatches = gap(0, &own[count..], &nearest[count..]).into();
        let ((features, others), pass) = (parts(encoding, count, row), &mut Pass::default());
        let expected = self.usual.as_ref().map_or(&[][..], |usual| usual.forward(&others, pass));
        let surprise =
            |at: usize| if row[at].is_nan() { 0.0 } else { f64::from(features[at] - expected[at]) };
        let slopes =
            (0..count).map(|at| encoding.slope(at, row[at]) * inputs.all[at].span()).collect();
        Surroundings {
            support: self,
            offset,
            mismatches,
            surprise: (0..count).map(surprise).collect(),
            slopes,
        }
    }
}

impl Surroundings<'_> {
    /// Both measures after a further change of the settings, each with its gradient.
    pub fn after(&self, change: &[f64]) -> [(f64, Vec<f64>); 2] {
        let spacing = self.support.spacing;
        let offset: Vec<_> =
            self.offset.iter().zip(change).map(|(offset, change)| offset + change).collect();
        let surprise: Vec<_> =
            (0..change.len()).map(|at| self.surprise[at] + self.slopes[at] * change[at]).collect();
        let weighted: Vec<_> = self
            .support
            .precision
            .chunks(change.len().max(1))
            .map(|row| dot(row, &surprise))
            .collect();
        [
            (
                (dot(&offset, &offset) + self.mismatches) / spacing,
                offset.iter().map(|offset| 2.0 * offset / spacing).collect(),
            ),
            (
                dot(&weighted, &surprise),
                weighted
                    .iter()
                    .zip(&self.slopes)
                    .map(|(weighted, slope)| 2.0 * weighted * slope)
                    .collect(),
            ),
        ]
    }

    /// Both measures of the row itself.
    pub fn measures(&self) -> [f64; 2] {
        self.after(&vec![0.0; self.offset.len()]).map(|(measure, _)| measure)
    }
}
