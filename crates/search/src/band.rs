//! The objective of a curve against its acceptance band: eq. 11 and 12 of "An Application of
//! Reinforcement Learning to the Optimal Design of Road Vehicle Suspension Systems".

use fearless_simd::{Level, dispatch};
use lanes::Real;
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
        // Sums, and no choice between values, so that a loop over samples compiles to SIMD.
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
        dispatch!(Level::new(), _ => self.score_in_lanes(curve))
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

    #[inline(always)]
    fn score_in_lanes(&self, curve: &[f64]) -> (f64, f64) {
        const LANES: usize = 8;
        let mut sums = [0.0; LANES];
        let mut worst = [0.0_f64; LANES];
        let decay = -1.0 / self.decay_length;
        for first in (0..self.samples()).step_by(LANES) {
            // Spare lanes hold a sample at the middle of its band.
            let padded = |values: &[f64], spare: f64| match values[first..].first_chunk() {
                Some(&whole) => whole,
                None => std::array::from_fn::<_, LANES, _>(|lane| {
                    values.get(first + lane).copied().unwrap_or(spare)
                }),
            };
            let values = padded(curve, 0.0);
            let lower = padded(&self.lower, -1.0);
            let upper = padded(&self.upper, 1.0);
            for lane in 0..LANES {
                let size = self.edges.residual(values[lane], lower[lane], upper[lane]).abs();
                let outside = (size - 1.0) * 0.5 * (upper[lane] - lower[lane]);
                let far = 1.0 - 9.0 * exp_m1(outside * decay);
                sums[lane] += if size <= 1.0 { size * size } else { far };
                worst[lane] = if size > worst[lane] { size } else { worst[lane] };
            }
        }
        (sums.iter().sum::<f64>() / self.samples() as f64, worst.into_iter().fold(0.0, f64::max))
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
}
