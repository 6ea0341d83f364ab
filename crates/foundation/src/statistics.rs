//! Order statistics.

/// The value below which this `share` of the values lies: of `n` sorted values, the one at the
/// index `⌊share · n⌋`, or the last. It is always one of the values. NaN is skipped, and is the
/// result if nothing else is given.
pub fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<_> = values.into_iter().filter(|value| !value.is_nan()).collect();
    let Some(last) = values.len().checked_sub(1) else { return f64::NAN };
    let index = ((share * values.len() as f64) as usize).min(last);
    *values.select_nth_unstable_by(index, f64::total_cmp).1
}

/// The middle value, or the upper of the two middle ones. NaN is skipped.
pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    quantile(values, 0.5)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_are_ranks_and_skip_gaps() {
        let values = [7.0, f64::NAN, 1.0, 5.0, 3.0];
        assert_eq!(
            [0.0, 0.25, 0.5, 1.0].map(|share| quantile(values, share)),
            [1.0, 3.0, 5.0, 7.0]
        );
        assert!(median([f64::NAN]).is_nan());
    }
}
