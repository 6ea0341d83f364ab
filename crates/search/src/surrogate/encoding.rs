//! A curve as a few numbers that a network can learn, and back.
//!
//! Each sample of the curve becomes its deviation from the median over all designs. That is
//! transformed so that it stays small, and the principal components of the result are kept.

use faer::{Mat, MatRef, Side};
use foundation::statistics::quantile;
use learn::exp_m1;
use learn::export::Value;

use crate::Band;

const MOST_COMPONENTS: usize = 16;

/// Components with less than this share of the first one's variance are left out.
const LEAST_VARIANCE: f64 = 1e-6;

/// A curve is taken to have poles if its widest deviation is this many times the 90th percentile.
/// Smooth characteristics of a suspension stay below 8.
const POLE_RATIO: f64 = 20.0;

/// How a sample's deviation d from its median is made fit to learn.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Transform {
    /// asinh d: d itself for most designs, and its logarithm for the wild ones.
    Compress,
    /// (d, 1)/(1 + d²), a point of a circle. A ratio such as the roll center's place passes
    /// through infinity and returns from the other side; on the circle that is a smooth move.
    Wrap,
}

/// Transforms each sample, and keeps the principal components of the result.
pub(super) struct Encoding {
    /// Each sample's median over the training designs.
    medians: Vec<f64>,
    /// The deviation at each sample that counts as 1.
    units: Vec<f64>,
    transform: Transform,
    /// The mean of each transformed value, which is taken off before the components are.
    means: Vec<f64>,
    /// The principal directions: a column for each component, from the largest variance down.
    basis: Mat<f64>,
}

impl Encoding {
    /// The encoding that suits these curves of `samples` values each.
    pub fn new(curves: &[f64], samples: usize, band: Option<&Band>) -> Self {
        let column =
            |at: usize| curves.iter().skip(at).step_by(samples).copied().collect::<Vec<_>>();
        let medians: Vec<_> = (0..samples).map(|at| quantile(column(at), 0.5)).collect();
        // An error matters in proportion to the band's width there.
        let width = |at: usize| band.map_or(1.0, |band| band.upper()[at] - band.lower()[at]);
        let size = |(value, at): (&f64, usize)| (value - medians[at]).abs() / width(at);
        let sizes = curves.iter().zip((0..samples).cycle()).map(size).collect::<Vec<_>>();
        // Each is the size whose rank is nearest to that share of the way from the first to the last.
        let count = sizes.len() as f64;
        let [median_size, large_size, largest_size] = [0.5, 0.9, 1.0].map(|share| {
            let rank = (share * (count - 1.0)).round();
            quantile(sizes.iter().copied(), (rank + 0.5) / count)
        });
        let has_poles =
            band.is_some() && median_size > 0.0 && largest_size > POLE_RATIO * large_size;
        let (transform, unit) = match has_poles {
            true => (Transform::Wrap, 5.0 * median_size),
            false => (
                Transform::Compress,
                if large_size > 0.0 { 1.5 * large_size } else { largest_size },
            ),
        };
        let units = (0..samples).map(|at| unit * width(at)).collect();
        let mut encoding = Self { medians, units, transform, means: Vec::new(), basis: Mat::new() };

        let transformed = encoding.transform_curves(curves);
        let count = transformed.ncols() as f64;
        encoding.means = transformed.row_iter().map(|row| row.sum() / count).collect();
        let centered = encoding.center(transformed);
        let covariance = &centered * centered.transpose();
        let last = covariance.nrows() - 1;
        encoding.basis = match covariance.self_adjoint_eigen(Side::Lower) {
            Ok(eigen) => {
                // Eigenvalues come in rising order.
                let variance = |component: usize| eigen.S()[last - component];
                let matter = (0..=last)
                    .filter(|&component| variance(component) > LEAST_VARIANCE * variance(0));
                let components = matter.count().clamp(1, MOST_COMPONENTS);
                Mat::from_fn(last + 1, components, |at, component| {
                    eigen.U()[(at, last - component)]
                })
            }
            Err(_) => Mat::identity(last + 1, last + 1),
        };
        encoding
    }

    /// A column of components for each curve.
    pub fn encode(&self, curves: &[f64]) -> Mat<f64> {
        self.basis.transpose() * self.center(self.transform_curves(curves))
    }

    /// Appends to each response the curve that its column of components stands for.
    pub fn decode(&self, components: MatRef<f64>, responses: &mut [Vec<f64>]) {
        let mut transformed = &self.basis * components;
        for (index, response) in responses.iter_mut().enumerate() {
            let transformed = transformed.col_as_slice_mut(index);
            transformed.iter_mut().zip(&self.means).for_each(|(value, mean)| *value += mean);
            let (deviations, heights) = transformed.split_at_mut(self.medians.len());
            match self.transform {
                Transform::Compress => {
                    deviations.iter_mut().for_each(|value| *value = sinh(*value))
                }
                Transform::Wrap => (deviations.iter_mut().zip(heights))
                    .for_each(|(value, height)| *value = unwrap(*value, *height)),
            }
            let scales = self.medians.iter().zip(&self.units);
            response
                .extend(deviations.iter().zip(scales).map(|(d, (median, unit))| median + d * unit));
        }
    }

    /// Records [`Self::decode`] as a graph, for an export.
    pub fn write<'g>(&self, components: Value<'g>) -> Value<'g> {
        let weights = self.basis.col_iter().flat_map(|column| column.iter().copied()).collect();
        let transformed = components.times(weights) + self.means.clone();
        let samples = self.medians.len();
        let deviations = match self.transform {
            Transform::Compress => {
                (transformed.max(-40.0).min(40.0).exp()
                    - (transformed.max(-40.0).min(40.0) * -1.0).exp())
                    * 0.5
            }
            Transform::Wrap => {
                let across = transformed.slice(0..samples);
                let up = transformed.slice(samples..2 * samples) - 0.5;
                let below = (across * across + up * up).sqrt() + up;
                (below - 1e-12).if_positive(across / below, across.if_positive(1e6, -1e6))
            }
        };
        deviations * self.units.clone() + self.medians.clone()
    }

    /// A column of transformed samples for each curve. For [`Transform::Wrap`] it has every point's
    /// first coordinate, and then every point's second, its height.
    fn transform_curves(&self, curves: &[f64]) -> Mat<f64> {
        let samples = self.medians.len();
        let length = if self.transform == Transform::Wrap { 2 * samples } else { samples };
        Mat::from_fn(length, curves.len() / samples, |row, curve| {
            let at = row % samples;
            let deviation = curves[curve * samples + at] - self.medians[at];
            let d = if self.units[at] > 0.0 {
                (deviation / self.units[at]).clamp(-1e15, 1e15)
            } else {
                0.0
            };
            match self.transform {
                Transform::Compress => d.asinh(),
                Transform::Wrap => (if row < samples { d } else { 1.0 }) / (1.0 + d * d),
            }
        })
    }

    fn center(&self, transformed: Mat<f64>) -> Mat<f64> {
        Mat::from_fn(transformed.nrows(), transformed.ncols(), |at, curve| {
            transformed[(at, curve)] - self.means[at]
        })
    }
}

fn sinh(value: f64) -> f64 {
    let grown = exp_m1(value.abs());
    (0.5 * (grown + grown / (grown + 1.0))).copysign(value)
}

/// Undoes [`Transform::Wrap`] at the nearest point of the circle, whose center is at height 1/2. The
/// deviation is the tangent of half the angle from the circle's top: sin θ/(1 + cos θ).
fn unwrap(across: f64, height: f64) -> f64 {
    let up = height - 0.5;
    let below = (across * across + up * up).sqrt() + up;
    if below > 1e-12 { across / below } else { 1e6_f64.copysign(across) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn smooth_singular_and_constant_curves_come_back() {
        let band = Band::new(vec![-1.0; 3], vec![1.0, 2.0, 3.0]);
        let sine: fn(f64) -> f64 = f64::sin;
        let cases = [
            (sine, Transform::Compress),
            (f64::recip, Transform::Wrap),
            (|_| 4.0, Transform::Compress),
        ];
        for (function, transform) in cases {
            let designs = (0..400).map(|design| (f64::from(design) - 199.7) / 101.0);
            let curves: Vec<_> =
                designs.flat_map(|x| [x - 0.5, x, x + 0.5].map(function)).collect();
            let encoding = Encoding::new(&curves, 3, Some(&band));
            assert_eq!(encoding.transform, transform);
            let mut decoded = vec![Vec::new(); 400];
            encoding.decode(encoding.encode(&curves).as_ref(), &mut decoded);
            for (decoded, curve) in decoded.concat().iter().zip(&curves) {
                assert!(
                    (decoded - curve).abs() < 1e-6 * (1.0 + curve * curve),
                    "{decoded} {curve}"
                );
            }
        }
    }
}
