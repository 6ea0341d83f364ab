//! The objective of a curve against its acceptance band: eq. 11 and 12 of "An Application of
//! Reinforcement Learning to the Optimal Design of Road Vehicle Suspension Systems".

use fearless_simd::{Level, dispatch};
use lanes::{Lanes, Real};
use learn::exp_m1;
use learn::export::Value;

/// Which of a band's edges limit its curve.
///
/// A band with one limit still has two edges. The other one only sets the scale of the residual,
/// which is zero from the band's middle on toward that side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Edges {
    /// The curve must lie between them.
    #[default]
    Both,
    /// It must be at or above the lower one.
    Lower,
    /// It must be at or below the upper one.
    Upper,
}

impl Edges {
    /// As [`residual`], but zero on a side that has no limit.
    #[inline(always)]
    pub fn residual<T: Real>(self, value: T, lower: T, upper: T) -> T {
        let (of_residual, of_size) = match self {
            Self::Both => (1.0, 0.0),
            Self::Lower => (0.5, -0.5),
            Self::Upper => (0.5, 0.5),
        };
        let residual = residual(value, lower, upper);
        residual.times(of_residual) + residual.abs().times(of_size)
    }
}

/// A lower and an upper edge for each sample of a curve.
#[derive(Clone, Debug, PartialEq)]
pub struct Band {
    lower: Vec<f64>,
    upper: Vec<f64>,
    /// λ of eq. 11: twice the band's greatest width.
    decay_length: f64,
    checks_between: usize,
    edges: Edges,
    is_must: bool,
}

impl Band {
    /// A band from its edges.
    ///
    /// # Panics
    /// Unless there is a sample, and each lower edge is below its upper edge.
    pub fn new(lower: Vec<f64>, upper: Vec<f64>) -> Self {
        assert!(!lower.is_empty() && lower.len() == upper.len());
        let widths = || upper.iter().zip(&lower).map(|(upper, lower)| upper - lower);
        assert!(widths().all(|width| width > 0.0));
        let decay_length = 2.0 * widths().fold(0.0, f64::max);
        Self { lower, upper, decay_length, checks_between: 0, edges: Edges::Both, is_must: false }
    }

    /// The same band, limited only by some of its edges.
    pub fn with_edges(self, edges: Edges) -> Self {
        Self { edges, ..self }
    }

    /// The same band, as a must or not. A design that misses a must is infeasible, so no method gives
    /// one up for another band.
    pub fn with_must(self, is_must: bool) -> Self {
        Self { is_must, ..self }
    }

    /// Which of its edges limit the curve.
    pub fn edges(&self) -> Edges {
        self.edges
    }

    /// Whether a design that misses it is infeasible.
    pub fn is_must(&self) -> bool {
        self.is_must
    }

    /// The same band, checked at `count` further places between its samples, such as its corners.
    /// A [response](crate::Response) gives the residual at each. They decide with the samples
    /// whether the band is met, and have no part in its objective.
    pub fn with_checks_between(self, count: usize) -> Self {
        Self { checks_between: count, ..self }
    }

    /// At how many places between its samples the band is checked.
    pub fn checks_between(&self) -> usize {
        self.checks_between
    }

    /// The lower edge at each sample.
    pub fn lower(&self) -> &[f64] {
        &self.lower
    }

    /// The upper edge at each sample.
    pub fn upper(&self) -> &[f64] {
        &self.upper
    }

    /// How many samples the curve has.
    pub fn samples(&self) -> usize {
        self.lower.len()
    }

    /// Each sample's distance from the band's middle in half-widths: within ±1 is inside.
    pub fn residuals<'a>(&'a self, curve: &'a [f64]) -> impl Iterator<Item = f64> + 'a {
        let edges = self.lower.iter().zip(&self.upper);
        curve
            .iter()
            .zip(edges)
            .map(|(&value, (&lower, &upper))| self.edges.residual(value, lower, upper))
    }

    /// The objective, and the largest residual's size. The objective is the mean of ν, which is 0
    /// at the middle and 1 on an edge, and tends to 10 far outside.
    pub fn score(&self, curve: &[f64]) -> (f64, f64) {
        dispatch!(Level::new(), simd => match self.samples() {
            8.. => self.score_in(Lanes::zero(simd), curve),
            _ => self.score_in(0.0, curve),
        })
    }

    /// Writes the objective down, for an export.
    pub(crate) fn write<'g>(&self, curve: Value<'g>) -> Value<'g> {
        let edges = || self.lower.iter().zip(&self.upper);
        let half_widths: Vec<_> = edges().map(|(lower, upper)| 0.5 * (upper - lower)).collect();
        let offset =
            curve - edges().map(|(lower, upper)| 0.5 * (lower + upper)).collect::<Vec<_>>();
        let distance = match self.edges {
            Edges::Both => offset.abs(),
            Edges::Lower => (offset.abs() - offset) * 0.5,
            Edges::Upper => (offset.abs() + offset) * 0.5,
        };
        let size = distance / half_widths.clone();
        let far = ((size - 1.0) * half_widths / -self.decay_length).exp() * -9.0 + 10.0;
        (size - 1.0).if_positive(far, size * size).sum() / self.samples() as f64
    }

    /// Scores a sample in each lane. There are at least as many samples as lanes.
    #[inline(always)]
    fn score_in<T: Real>(&self, zero: T, curve: &[f64]) -> (f64, f64) {
        let (mut sum, mut worst) = (zero, zero);
        let decay = -0.5 / self.decay_length;
        for next in (0..self.samples()).step_by(T::LANES) {
            // The last lanes overlap the ones before, and count only their new samples.
            let first = next.min(self.samples() - T::LANES);
            let is_new = T::ALL & (T::ALL << (next - first));
            let lower = zero.load(&self.lower[first..]);
            let upper = zero.load(&self.upper[first..]);
            let size = self.edges.residual(zero.load(&curve[first..]), lower, upper).abs();
            let mut cost = size * size;
            let is_outside = zero.splat(1.0).less_than(size);
            if is_outside != 0 {
                let mut far = (size.plus(-1.0) * (upper - lower)).times(decay);
                for value in far.lanes_mut() {
                    *value = exp_m1(*value);
                }
                cost = far.times(-9.0).plus(1.0).select(is_outside, cost);
            }
            (sum, worst) = (sum + cost.select(is_new, zero), worst.max(size));
        }
        let largest = worst.lanes().iter().fold(0.0, |a, &b| if b > a { b } else { a });
        (sum.lanes().iter().sum::<f64>() / self.samples() as f64, largest)
    }
}

/// A value's distance from the middle of a band, in half-widths: exactly ±1 on an edge.
#[inline(always)]
pub fn residual<T: Real>(value: T, lower: T, upper: T) -> T {
    ((value - lower) - (upper - value)) / (upper - lower)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_objective_follows_equations_11_and_12() {
        let band = Band::new(vec![0.1, 0.0], vec![0.3, 2.0]);
        assert!(band.score(&[0.2, 1.0]).0 < 1e-30);
        assert_eq!(band.score(&[0.3, 0.0]), (1.0, 1.0));
        assert!((band.score(&[0.2, 1.5]).0 - 0.125).abs() < 1e-15);
        // λ is 4 for the whole curve, so 4 beyond either edge gives 10 - 9/e.
        let one_decay = 10.0 - 9.0 / std::f64::consts::E;
        assert!((band.score(&[4.3, -4.0]).0 - one_decay).abs() < 1e-12);
        assert_eq!(band.score(&[1e9, -1e9]).0, 10.0);
    }

    #[test]
    fn a_long_curve_scores_the_mean_of_its_samples() {
        for samples in 1..30 {
            let curve: Vec<_> = (0..samples).map(|at| 3.0 * f64::from(at).sin()).collect();
            let band = |count| Band::new(vec![-1.0; count], vec![2.0; count]);
            let each = || curve.iter().map(|&value| band(1).score(&[value]));
            let (mean, worst) = band(curve.len()).score(&curve);
            assert!((mean - each().map(|it| it.0).sum::<f64>() / f64::from(samples)).abs() < 1e-12);
            assert_eq!(worst, each().map(|it| it.1).fold(0.0, f64::max));
        }
    }
}
