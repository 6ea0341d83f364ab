//! A smooth curve from its values at a few places: interpolation at the Chebyshev-Lobatto nodes.
//!
//! The error is about the size of the series' next coefficients. Those of a smooth curve fall
//! geometrically, so the last ones tell whether the nodes were enough.

use std::f64::consts::PI;

use lanes::{Mask, Real};

/// The error that is allowed, as a share of the curve's range and in its own unit. The model's
/// validation allows ten times both.
const SHARE_OF_RANGE: f64 = 1e-5;
const FLOOR: f64 = 1e-6;

/// An odd number of nodes that span a sweep.
#[derive(Clone, Debug)]
pub(super) struct Nodes {
    /// The swept input at each, in rising order.
    pub values: Vec<f64>,
    /// For each of the sweep's rows, the weight of each node.
    row_weights: Vec<f64>,
    /// For each coefficient of the series, the weight of each node.
    coefficient_weights: Vec<f64>,
}

impl Nodes {
    /// `count` nodes from the first of the `rows` to the last.
    pub fn new(count: usize, rows: &[f64]) -> Self {
        let (first, last, degree) = (rows[0], rows[rows.len() - 1], (count - 1) as f64);
        // As a sine, the middle node is exactly midway, and the others lie exactly in pairs.
        let place = |node: usize| (PI * (node as f64 - 0.5 * degree) / degree).sin();
        let value = |node| first.midpoint(last) + 0.5 * (last - first) * place(node);
        let values: Vec<_> = (0..count).map(value).collect();

        let mut row_weights = Vec::with_capacity(count * rows.len());
        for row in rows {
            row_weights.extend(values.iter().map(|own| {
                let others = values.iter().filter(|&other| other != own);
                others.map(|other| (row - other) / (own - other)).product::<f64>()
            }));
        }
        // The discrete cosine transform, in which the first and the last of each index count half.
        let share = |index: usize| if index.is_multiple_of(count - 1) { 0.5 } else { 1.0 };
        let weight = |entry: usize| {
            let (order, node) = (entry / count, entry % count);
            2.0 / degree * share(order) * share(node) * (PI * (order * node) as f64 / degree).cos()
        };
        Self { values, row_weights, coefficient_weights: (0..count * count).map(weight).collect() }
    }

    /// The lanes in which the first `terms` of the series are enough for a `curve` that is given at
    /// the nodes, with a `margin` to spare.
    #[inline(always)]
    pub fn suffice<T: Real>(&self, curve: &[T], terms: usize, margin: f64) -> Mask {
        let (mut lowest, mut highest) = (curve[0], curve[0]);
        for &value in curve {
            (lowest, highest) = (lowest.min(value), highest.max(value));
        }
        let allowed = (highest - lowest).times(SHARE_OF_RANGE).plus(FLOOR).times(1.0 / margin);
        // Coefficients count in pairs, since every other one of an odd or an even curve is zero.
        let mut pairs = [allowed.splat(0.0); 2];
        let weights = self.coefficient_weights.chunks_exact(curve.len()).skip(terms - 4);
        for (index, weights) in weights.take(4).enumerate() {
            pairs[index / 2] = pairs[index / 2] + weighted_sum(weights, curve).abs();
        }
        // The next pair is `last² / before`, but at least half the last, which a slight kink may hide in.
        let [before, last] = pairs;
        let falls_enough = (last * last).less_than(allowed * before.max(allowed));
        falls_enough & last.less_than(allowed.times(2.0))
    }

    /// Fills in the `rows` of a `curve` that is given at the nodes.
    #[inline(always)]
    pub fn interpolate<T: Real>(&self, curve: &[T], rows: &mut [T]) {
        for (row, weights) in rows.iter_mut().zip(self.row_weights.chunks_exact(curve.len())) {
            *row = weighted_sum(weights, curve);
        }
    }
}

#[inline(always)]
fn weighted_sum<T: Real>(weights: &[f64], values: &[T]) -> T {
    let mut sum = values[0].splat(0.0);
    for (&weight, &value) in weights.iter().zip(values) {
        sum = sum.add_product(value, value.splat(weight));
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_smooth_curve_is_interpolated_and_a_kink_is_noticed_wherever_it_is() {
        let rows: Vec<_> = (0..=30).map(|row| 5.0 * f64::from(row) - 80.0).collect();
        let nodes = Nodes::new(9, &rows);
        let arc = |travel: f64| (350.0_f64.powi(2) - (travel - 20.0).powi(2)).sqrt();
        let (curve, mut found) =
            (Vec::from_iter(nodes.values.iter().map(|&it| arc(it))), [0.0; 31]);
        assert_eq!(nodes.suffice(&curve, 9, 1.0), 1);
        nodes.interpolate(&curve, &mut found);
        assert!(rows.iter().zip(found).all(|(&at, found)| (found - arc(at)).abs() < 1e-5));
        for kink in -75..65 {
            let bent = |&at: &f64| arc(at) + 0.05 * (at - f64::from(kink)).max(0.0);
            assert_eq!(nodes.suffice(&Vec::from_iter(nodes.values.iter().map(bent)), 9, 1.0), 0);
        }
    }
}
