//! Linear lookup in a table whose rows rise in one of their columns.

/// The index of the row that starts the segment containing `at`, where `input` gives each row's
/// rising value. Beyond either end it is the first or the last segment. A value on an inner row
/// belongs to the segment that starts there.
///
/// # Panics
/// With fewer than two rows.
#[inline]
pub fn segment<Row>(rows: &[Row], at: f64, input: impl Fn(&Row) -> f64) -> usize {
    rows[1..rows.len() - 1].partition_point(|row| input(row) <= at)
}

/// The output at `at`, on the straight line through the two `[input, output]` points of its segment.
/// Beyond either end, that line is extended. On a row, it is exactly that row's output.
///
/// # Panics
/// With fewer than two rows.
#[inline]
pub fn interpolate<Row>(rows: &[Row], at: f64, point: impl Fn(&Row) -> [f64; 2]) -> f64 {
    let index = segment(rows, at, |row| point(row)[0]);
    let ([from, before], [to, after]) = (point(&rows[index]), point(&rows[index + 1]));
    if at == to { after } else { before + (after - before) * (at - from) / (to - from) }
}

/// `count` values in equal steps, with exact ends.
pub fn evenly(first: f64, last: f64, count: usize) -> Vec<f64> {
    let value = |index: usize| first + (last - first) * index as f64 / (count - 1) as f64;
    (0..count).map(|index| if index + 1 == count { last } else { value(index) }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_is_straight_between_its_rows_and_beyond_its_ends() {
        let rows = [[0.0, 1.0], [1.0, 3.0], [3.0, 0.0]];
        let found =
            [-1.0, 0.0, 0.5, 1.0, 2.0, 3.0, 5.0].map(|at| interpolate(&rows, at, |row| *row));
        assert_eq!(found, [-1.0, 1.0, 2.0, 3.0, 1.5, 0.0, -3.0]);
    }
}
