//! A flat table of objectives, and the comparisons and samples that ranking takes of its rows.

/// The most objectives that can be ranked, since the search tree counts wins in 16 bits.
pub const MOST_OBJECTIVES: usize = i16::MAX as usize;

/// Flat objectives, seen as rows.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    values: &'a [f64],
    /// The number of objectives, and so the width of a row.
    pub m: usize,
}

impl<'a> Rows<'a> {
    pub fn new(values: &'a [f64], m: usize) -> Self {
        assert!((1..=MOST_OBJECTIVES).contains(&m), "ranking takes 1 to 32,767 objectives");
        assert!(values.len().is_multiple_of(m), "the last row is incomplete");
        Self { values, m }
    }

    pub fn len(self) -> usize {
        self.values.len() / self.m
    }

    #[inline(always)]
    pub fn get(self, row: usize) -> &'a [f64] {
        &self.values[row * self.m..][..self.m]
    }
}

/// The k-optimality level that `row` has if `other` is the only other row: one less than the number
/// of objectives in which `row` is lower. If `other` is lower in none, it is the highest level, m − 1.
#[inline(always)]
pub(super) fn k_against(row: &[f64], other: &[f64]) -> i32 {
    let (wins, losses) = row.iter().zip(other).fold((0, 0), |(wins, losses), (own, other)| {
        (wins + i32::from(own < other), losses + i32::from(other < own))
    });
    if losses > 0 { wins - 1 } else { row.len() as i32 - 1 }
}

/// `count` of the items, evenly spread. Golden-ratio steps cannot alias with a period in the data.
pub(super) fn even_sample<T: Copy>(items: &[T], count: usize) -> impl Iterator<Item = T> {
    (0..count as u64).map(|step| {
        let share = u128::from(step.wrapping_mul(GOLDEN_RATIO));
        items[((share * items.len() as u128) >> 64) as usize]
    })
}

/// 2⁶⁴/φ.
pub(super) const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
