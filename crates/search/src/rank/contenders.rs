//! A cheap first pass. Leaving out dominated rows and copies changes no other row's k.

use rayon::prelude::*;

use super::rows::{GOLDEN_RATIO, Rows, even_sample};

/// The rows that remain when the evidently dominated ones are gone.
pub(super) struct Contenders {
    /// One of each set of equal rows, in rising order.
    pub distinct: Vec<usize>,
    /// Each further copy, with the row in `distinct` that it equals.
    pub duplicates: Vec<(usize, usize)>,
}

impl Contenders {
    pub fn among(rows: Rows) -> Self {
        let mut distinct: Vec<usize> = (0..rows.len()).collect();
        // Each pass but the last removes a tenth, so together they take linear time.
        while let Some(pivot) = pivot(rows, &distinct) {
            let before = distinct.len();
            distinct.retain(|&row| !dominates(pivot, rows.get(row)));
            if distinct.len() > before - before / 10 {
                break;
            }
        }
        let duplicates = duplicates(rows, &distinct);
        let mut copies = duplicates.iter().map(|&(duplicate, _)| duplicate).peekable();
        distinct.retain(|row| copies.next_if_eq(row).is_none());
        Self { distinct, duplicates }
    }
}

fn dominates(row: &[f64], other: &[f64]) -> bool {
    row.iter().zip(other).fold(true, |so_far, (own, other)| so_far & (own <= other)) && row != other
}

/// The row of a sample that dominates most of it, if one is worth a pass over all.
fn pivot<'a>(rows: Rows<'a>, chosen: &[usize]) -> Option<&'a [f64]> {
    let size = chosen.len().isqrt().min(128);
    let sample: Vec<_> = even_sample(chosen, size).map(|row| rows.get(row)).collect();
    let beaten = |row| sample.iter().filter(|other| dominates(row, other)).count();
    let (most, row) = sample.iter().map(|&row| (beaten(row), row)).max_by_key(|&(n, _)| n)?;
    (most > 1 + size / 10).then_some(row)
}

/// The copies among the chosen rows, in rising order. A clash of hashes can only hide a copy,
/// which is then ranked on its own.
fn duplicates(rows: Rows, chosen: &[usize]) -> Vec<(usize, usize)> {
    let hash = |row| {
        // Adding zero turns −0 into 0.
        let bits = rows.get(row).iter().map(|value| (value + 0.0).to_bits());
        bits.fold(0, |hash: u64, bits| (hash ^ bits).rotate_left(29).wrapping_mul(GOLDEN_RATIO))
    };
    let mut hashed: Vec<_> = chosen.iter().map(|&row| (hash(row), row)).collect();
    hashed.par_sort_unstable_by_key(|&(hash, _)| hash);
    let mut duplicates: Vec<_> = hashed
        .chunk_by(|a, b| a.0 == b.0)
        .flat_map(|alike| alike[1..].iter().map(|&(_, duplicate)| (duplicate, alike[0].1)))
        .filter(|&(duplicate, original)| rows.get(duplicate) == rows.get(original))
        .collect();
    duplicates.par_sort_unstable();
    duplicates
}
