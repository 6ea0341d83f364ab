//! How far settings are from those of real rows.
//!
//! Two measures are taken. The distance to the nearest group of real settings sees holes and corners.
//! The Mahalanobis distance from the settings that are usual for what is observed sees broken
//! relations, such as a mixture that no longer adds up. Each is given over its limit.

use std::collections::HashMap;

use faer::{Mat, Side};
use foundation::statistics::quantile;
use learn::{Examples, Network, Pass, Ridge};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::centers::{GROUP_SIZE, Settings, centers, squared_gap};
use crate::columns::Encoding;
use crate::region::dot;
use crate::{History, Inputs};

/// Distinct settings that are grouped, at most.
const MOST_ROWS: usize = 2000;
/// The share of the real rows that the limit on distance lets through. The Mahalanobis limit lets
/// 5% more through.
const USUAL: f64 = 0.9;
/// In a dense history, this share of a range is near enough.
const NEAR: f64 = 0.05;
/// Settings may leave an exact relation by this many of their deviations.
const PLAY: f64 = 0.02;

/// Where the history's settings lie.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Support {
    /// The centers of groups of real settings, one after another. In a stored model, a group may
    /// also be a single row.
    #[serde(rename = "real")]
    centers: Vec<f32>,
    /// The square of the furthest that settings may be from a center.
    spacing: f64,
    /// The usual features of the continuous settings, as a linear function of all other features.
    usual: Option<Network<f32>>,
    /// The inverse covariance of that function's residuals, scaled so that the limit is at 1.
    precision: Vec<f64>,
}

/// Both measures near one row, as squares that are 1 at their limits.
pub(crate) struct LocalSupport<'a> {
    support: &'a Support,
    /// The row's continuous settings less the nearest center's, as shares of their ranges.
    offset: Vec<f64>,
    /// How many of the row's categorical settings differ from that center's.
    mismatches: f64,
    /// The features of the row's continuous settings, less the usual ones.
    residual: Vec<f64>,
    /// Each residual's derivative by its setting, which is taken as a share of its range.
    slopes: Vec<f64>,
}

/// A row's settings, the continuous ones as shares of their ranges. Missing ones are put in the middle.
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

/// The penalty for a measure that nears its limit, and its slope by the measure. It is a parabola
/// that starts at 85% of the limit.
pub(crate) fn support_penalty(measure: f64, limit: f64) -> (f64, f64) {
    const START: f64 = 0.85;
    const AT_LIMIT: f64 = 0.2;
    let width = (1.0 - START) * limit;
    let excess = ((measure - limit) / width + 1.0).max(0.0);
    (AT_LIMIT * excess * excess, 2.0 * AT_LIMIT * excess / width)
}

/// The centers of a history's settings, and the square of the furthest that advice may be from one.
fn centers_and_spacing(history: &History) -> (Vec<Settings>, f64) {
    let inputs = &history.inputs;
    let count = inputs.continuous;
    let mut real: Vec<_> =
        history.rows.chunks(inputs.all.len()).map(|row| shares(inputs, row)).collect();
    // Floats cannot be a map's keys, but their bits can.
    let levels = |levels: &[f32]| levels.iter().map(|level| level.to_bits()).collect::<Vec<_>>();
    let mut rows_with_levels = HashMap::new();
    for row in &real {
        *rows_with_levels.entry(levels(&row[count..])).or_insert(0) += 1;
    }
    real.sort_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
    real.dedup();
    let real: Vec<_> = real.iter().step_by(real.len().div_ceil(MOST_ROWS)).cloned().collect();
    // The squared distance within which most real settings have one of the `others`, not counting
    // an identical one.
    let usual_gap = |others: &[Settings]| {
        let nearest = |own: &Settings| {
            let gaps = others.iter().map(|other| squared_gap(count, own, other));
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

/// Splits each row's features in two: those of the continuous settings, and all others followed by a
/// constant 1.
fn split_features(encoding: &Encoding, continuous: usize, rows: &[f64]) -> (Vec<f32>, Vec<f32>) {
    let features = encoding.features(rows);
    let rows = || features.chunks(encoding.width());
    let others = rows().flat_map(|row| row[continuous..].iter().copied().chain([1.0]));
    (rows().flat_map(|row| &row[..continuous]).copied().collect(), others.collect())
}

impl Support {
    pub fn new(history: &History, encoding: &Encoding) -> Self {
        let count = history.inputs.continuous;
        let (centers, spacing) = centers_and_spacing(history);
        let mut support =
            Self { centers: centers.concat(), spacing, usual: None, precision: Vec::new() };
        if count == 0 {
            return support;
        }

        let (own, others) = split_features(encoding, count, &history.rows);
        let rows = history.places.len();
        let width = encoding.width() - count + 1;
        let usual: Network<f32> = Ridge::new(Examples { inputs: &others, targets: &own }, width)
            .solve((1e-4_f64).max(width as f64 / rows as f64 / 50.0));
        let expected = usual.forward(&others, &mut Pass::default()).to_vec();
        let residuals = Mat::from_fn(rows, count, |row, at| {
            f64::from(own[row * count + at] - expected[row * count + at])
        });
        let covariance = residuals.transpose() * &residuals / rows as f64
            + PLAY * PLAY * Mat::<f64>::identity(count, count);
        let precision =
            faer::linalg::solvers::DenseSolveCore::inverse(&covariance.lblt(Side::Lower));
        let weighted = &residuals * &precision;
        // The limit on the squared Mahalanobis distance rᵀ C⁻¹ r, for residuals r of covariance C.
        let limit = quantile(
            (0..rows).map(|row| weighted.row(row) * residuals.row(row).transpose()),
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

    /// Whether a stored one has the sizes that these inputs need, so that using it cannot panic.
    pub fn is_whole(&self, inputs: &Inputs, encoding: &Encoding) -> bool {
        let shape = self.usual.as_ref().map(|usual| (usual.inputs(), usual.outputs()));
        shape
            == (inputs.continuous > 0)
                .then(|| (encoding.width() - inputs.continuous + 1, inputs.continuous))
            && self.precision.len() == inputs.continuous.pow(2)
            && !self.centers.is_empty()
            && self.centers.len().is_multiple_of(inputs.settings)
    }

    /// Both measures near a row.
    pub fn around(&self, inputs: &Inputs, encoding: &Encoding, row: &[f64]) -> LocalSupport<'_> {
        let own = shares(inputs, row);
        let count = inputs.continuous;
        let gaps = self
            .centers
            .chunks(inputs.settings)
            .map(|center| (squared_gap(count, &own, center), center));
        let (_, nearest) = gaps.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((0.0, &own));
        let offset = (0..count).map(|at| f64::from(own[at] - nearest[at])).collect();
        let mismatches = squared_gap(0, &own[count..], &nearest[count..]).into();
        let (features, others) = split_features(encoding, count, row);
        let pass = &mut Pass::default();
        let expected = self.usual.as_ref().map_or(&[][..], |usual| usual.forward(&others, pass));
        let residual =
            |at: usize| if row[at].is_nan() { 0.0 } else { f64::from(features[at] - expected[at]) };
        let slopes =
            (0..count).map(|at| encoding.slope(at, row[at]) * inputs.all[at].span()).collect();
        LocalSupport {
            support: self,
            offset,
            mismatches,
            residual: (0..count).map(residual).collect(),
            slopes,
        }
    }
}

impl LocalSupport<'_> {
    /// Both measures after a further change of the settings, each with its gradient: first the
    /// distance to the center, and then the Mahalanobis distance.
    pub fn after(&self, change: &[f64]) -> [(f64, Vec<f64>); 2] {
        let spacing = self.support.spacing;
        let offset: Vec<_> =
            self.offset.iter().zip(change).map(|(offset, change)| offset + change).collect();
        let (mahalanobis, weighted) = self.mahalanobis(change);
        let distance = (dot(&offset, &offset) + self.mismatches) / spacing;
        let distance_gradient = offset.iter().map(|offset| 2.0 * offset / spacing).collect();
        let mahalanobis_gradient = weighted
            .iter()
            .zip(&self.slopes)
            .map(|(weighted, slope)| 2.0 * weighted * slope)
            .collect();
        [(distance, distance_gradient), (mahalanobis, mahalanobis_gradient)]
    }

    /// The second measure after a further change, rᵀ C⁻¹ r, and C⁻¹ r.
    pub fn mahalanobis(&self, change: &[f64]) -> (f64, Vec<f64>) {
        let terms = self.residual.iter().zip(&self.slopes).zip(change);
        let residual: Vec<_> = terms.map(|((own, slope), change)| own + slope * change).collect();
        let rows = self.support.precision.chunks(change.len().max(1));
        let weighted: Vec<_> = rows.map(|row| dot(row, &residual)).collect();
        (dot(&weighted, &residual), weighted)
    }

    /// Both measures of the row itself.
    pub fn measures(&self) -> [f64; 2] {
        self.after(&vec![0.0; self.offset.len()]).map(|(measure, _)| measure)
    }
}
