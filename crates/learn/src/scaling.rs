//! Bringing columns of any unit to the size that networks work at.

use crate::real::vectorized;

/// A shift and a factor for each column: scaled = (value − middle)/half_span.
#[derive(Clone, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
pub struct Scaling {
    middles: Vec<f64>,
    /// Half the range, or the standard deviation. It is zero for a constant column.
    half_spans: Vec<f64>,
}

impl Scaling {
    /// The scaling that takes each of these rows' columns to ±1, and a constant one to 0.
    pub fn min_max(rows: &[f64], width: usize) -> Self {
        let extent = |column: usize| {
            let values = rows.iter().skip(column).step_by(width).copied();
            let (low, high) =
                (values.clone().fold(f64::NAN, f64::min), values.fold(f64::NAN, f64::max));
            (0.5 * (low + high), 0.5 * (high - low))
        };
        let (middles, half_spans) = (0..width).map(extent).unzip();
        Self { middles, half_spans }
    }

    /// The scaling that gives each column a mean of 0 and a deviation of 1. NaN is skipped.
    pub fn standard(rows: &[f64], width: usize) -> Self {
        let (mut counts, mut middles) = (vec![0.0; width], vec![0.0; width]);
        let mut spreads = vec![0.0; width];
        for row in rows.chunks_exact(width) {
            for (column, &value) in row.iter().enumerate().filter(|(_, value)| !value.is_nan()) {
                // Welford's update. `spreads` sums the squared distances from the mean.
                counts[column] += 1.0;
                let from_mean = value - middles[column];
                middles[column] += from_mean / counts[column];
                spreads[column] += from_mean * (value - middles[column]);
            }
        }
        let deviation = |(spread, count): (f64, f64)| (spread / count.max(1.0)).sqrt();
        Self { middles, half_spans: spreads.into_iter().zip(counts).map(deviation).collect() }
    }

    /// The scaling that changes nothing.
    pub fn none(width: usize) -> Self {
        Self { middles: vec![0.0; width], half_spans: vec![1.0; width] }
    }

    /// How many columns it has.
    pub fn width(&self) -> usize {
        self.middles.len().min(self.half_spans.len())
    }

    /// What one scaled unit of a column is in its own unit.
    #[inline]
    pub fn unit(&self, column: usize) -> f64 {
        self.half_spans[column]
    }

    /// The scaled values, row after row.
    pub fn apply<'a>(&'a self, rows: &'a [f64]) -> impl Iterator<Item = f64> + 'a {
        let columns = self.middles.iter().zip(&self.half_spans).cycle();
        rows.iter().zip(columns).map(|(&value, (&middle, &half))| scale(value, middle, half))
    }

    /// Replaces `scaled` by the scaled values.
    pub fn apply_into(&self, rows: &[f64], scaled: &mut Vec<f64>) {
        rows.clone_into(scaled);
        vectorized!(for row in scaled.chunks_exact_mut(self.width()) {
            for (value, (middle, half)) in
                row.iter_mut().zip(self.middles.iter().zip(&self.half_spans))
            {
                *value = scale(*value, *middle, *half);
            }
        });
    }

    /// A scaled value of one column, back in its own unit.
    #[inline]
    pub fn undo(&self, column: usize, scaled: f64) -> f64 {
        self.middles[column] + scaled * self.half_spans[column]
    }
}

#[inline(always)]
fn scale(value: f64, middle: f64, half_span: f64) -> f64 {
    if half_span > 0.0 { (value - middle) / half_span } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_span_plus_and_minus_one_and_come_back() {
        let rows = [2.0, 7.0, 10.0, 7.0, 4.0, 7.0];
        let scaling = Scaling::min_max(&rows, 2);
        assert!(scaling.apply(&rows).eq([-1.0, 0.0, 1.0, 0.0, -0.5, 0.0]));
        assert_eq!([scaling.undo(0, -0.5), scaling.undo(1, 0.3)], [4.0, 7.0]);
    }
}
