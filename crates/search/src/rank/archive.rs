//! The k of one new row after another, against the rows that came before.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x8, i64x8, mask64x8};

use super::contenders::Contenders;
use super::rows::Rows;
use super::tree::Tree;

/// How many rows an archive without a window gathers before it puts them into a tree.
const UNSORTED: usize = 512;

const LANES: usize = 8;

/// Earlier rows, against which new ones are ranked.
pub struct Archive {
    /// The number of objectives.
    m: usize,
    /// How many of the latest rows are held, if older ones are forgotten.
    window: Option<usize>,
    /// The latest rows, eight to a group, with one entry for each objective of a group.
    recent: Vec<[f64; LANES]>,
    /// The place in `recent` of the next row.
    next: usize,
    /// Older rows with their trees, oldest first. Each is at most half the size of the one before.
    settled: Vec<(Vec<f64>, Tree)>,
}

impl Archive {
    /// An empty archive for rows of `m` objectives. It holds the latest `window` rows, or without
    /// a window every row that can matter.
    pub fn new(m: usize, window: Option<usize>) -> Self {
        Self { m, window, recent: Vec::new(), next: 0, settled: Vec::new() }
    }

    /// The exact k of `row` against the rows held.
    pub fn k(&self, row: &[f64]) -> i32 {
        assert_eq!(row.len(), self.m, "a row has one value for each objective");
        let mut level = [dispatch!(Level::new(), simd => self.k_among_recent(simd, row))];
        // As a search converges, the newest rivals are the strongest.
        for (values, tree) in self.settled.iter().rev() {
            if level[0] >= 0 {
                tree.lower(Rows::new(values, self.m), &[row], &mut level, -1);
            }
        }
        level[0]
    }

    /// Adds a row, in place of the oldest if the window is full.
    pub fn insert(&mut self, row: &[f64]) {
        assert_eq!(row.len(), self.m, "a row has one value for each objective");
        if self.window == Some(0) {
            return;
        }
        let start = self.next / LANES * self.m;
        if start == self.recent.len() {
            // An unused place holds a row that is nobody's rival.
            self.recent.resize(start + self.m, [f64::INFINITY; LANES]);
        }
        for (lanes, &value) in self.recent[start..].iter_mut().zip(row) {
            lanes[self.next % LANES] = value;
        }
        self.next = (self.next + 1) % self.window.unwrap_or(UNSORTED);
        if self.next == 0 && self.window.is_none() {
            self.settle();
        }
    }

    /// The k of `row` against the rows that are in no tree yet, eight rivals at a time.
    #[inline(always)]
    fn k_among_recent<S: Simd>(&self, simd: S, row: &[f64]) -> i32 {
        let mut fewest = i64x8::splat(simd, self.m as i64);
        for group in self.recent.chunks_exact(self.m) {
            let mut wins = i64x8::splat(simd, 0);
            let mut rivals = mask64x8::splat(simd, false);
            for (others, &own) in group.iter().zip(row) {
                let others = f64x8::load_array_ref(simd, others);
                // A true lane is −1, so subtracting it counts a win.
                wins -= others.simd_gt(own).to_vector();
                rivals |= others.simd_lt(own);
            }
            fewest = rivals.select(fewest.min(wins), fewest);
        }
        fewest.reduce_min() as i32 - 1
    }

    /// Moves the recent rows into a tree. Trees of like size merge, so that there are few of them
    /// and each row is moved only a logarithmic number of times.
    fn settle(&mut self) {
        let mut values = Vec::with_capacity(UNSORTED * self.m);
        for group in self.recent.chunks_exact(self.m) {
            values.extend((0..LANES).flat_map(|lane| group.iter().map(move |lanes| lanes[lane])));
        }
        self.recent.clear();
        while let Some((older, _)) = self.settled.pop_if(|(old, _)| old.len() < 2 * values.len()) {
            values.extend(older);
        }
        let rows = Rows::new(&values, self.m);
        let kept = Contenders::among(rows).distinct;
        let values: Vec<f64> = kept.iter().flat_map(|&row| rows.get(row)).copied().collect();
        let tree = Tree::new(Rows::new(&values, self.m), &Vec::from_iter(0..kept.len()));
        self.settled.push((values, tree));
    }
}
