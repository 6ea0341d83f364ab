//! Exact Pareto and k-optimality ranking, ties included.
//!
//! k measures how robustly a row is Pareto-optimal: with k = 3 it stays so whichever three
//! objectives are ignored.
//!
//! A *rival* of a row is any row that is strictly better in at least one objective. Against each
//! rival, count the objectives in which the row is strictly better: its *wins*. Then k is the
//! fewest wins less one. So a dominated row has k = −1, a Pareto-optimal one has k ≥ 0, and one
//! without a rival has k = m − 1.
//!
//! Objectives come flat, one row of `m` after another. All are minimized, and none may be NaN.

mod archive;
mod contenders;
mod rows;
mod tree;

use std::cmp::Reverse;

use rayon::prelude::*;

pub use archive::Archive;
use contenders::Contenders;
pub use rows::MOST_OBJECTIVES;
use rows::Rows;
use tree::Tree;

/// How many rows search a tree together, and so share each node while it is in the cache.
const BATCH: usize = 256;

/// The k of every row.
pub fn k_levels(objectives: &[f64], m: usize) -> Vec<i32> {
    let rows = Rows::new(objectives, m);
    let Contenders { distinct, duplicates } = Contenders::among(rows);
    let tree = Tree::new(rows, &distinct);
    let mut levels = vec![-1; rows.len()];
    // Neighbors in the tree visit the same nodes.
    for (&row, k) in tree.members().iter().zip(levels_above(-1, &tree, rows, tree.members())) {
        levels[row] = k;
    }
    for (duplicate, original) in duplicates {
        levels[duplicate] = levels[original];
    }
    levels
}

/// The `count` rows among `candidates` with the highest k against all rows, each with its k, best
/// first. Ties go to the earlier candidate.
pub fn highest_k(
    objectives: &[f64],
    m: usize,
    candidates: &[usize],
    count: usize,
) -> Vec<(usize, i32)> {
    if count == 0 || candidates.is_empty() {
        return Vec::new();
    }
    let rows = Rows::new(objectives, m);
    let tree = Tree::new(rows, &Contenders::among(rows).distinct);
    let mut best: Vec<(usize, i32)> = Vec::new();
    for round in candidates.chunks(count.max(8 * BATCH)) {
        // Once the list is full a newcomer must beat its last entry, and most soon show that they
        // do not. Those sort behind that entry, so their inexact levels are cut off.
        let floor = best.get(count - 1).map_or(-1, |&(_, k)| k);
        best.extend(round.iter().copied().zip(levels_above(floor, &tree, rows, round)));
        best.sort_by_key(|&(_, k)| Reverse(k));
        best.truncate(count);
    }
    best
}

/// The k of each chosen row: exact if it is above `floor`, and otherwise at most `floor`.
fn levels_above(floor: i32, tree: &Tree, rows: Rows, chosen: &[usize]) -> Vec<i32> {
    let mut levels = vec![rows.m as i32 - 1; chosen.len()];
    levels.par_chunks_mut(BATCH).zip(chosen.par_chunks(BATCH)).for_each(|(levels, batch)| {
        let batch: Vec<_> = batch.iter().map(|&row| rows.get(row)).collect();
        tree.lower(rows, &batch, levels, floor);
    });
    levels
}
