//! A search tree that finds a row's strongest rival without meeting most of the others.
//!
//! A row has `m` objectives. Its k is one less than the fewest objectives that it wins against any
//! rival, which is a row that beats it in at least one.
//!
//! Rows are grouped as in a k-d tree, 32 to a leaf. An inner node holds, for each of its 32
//! children, the best value of each objective below that child. A row wins at least as often
//! against anything below as against that corner, so a child is skipped unless its corner could
//! lower the row's k. Leaves and inner nodes thus share one vector kernel, which counts wins.
//!
//! Nodes hold 16-bit quantiles instead of values. Rounding can hide a win but never invent one,
//! and each rival that seems to lower k is checked on its true values, so the result is exact.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i16x32, u32x16};
use rayon::prelude::*;

use super::rows::{Rows, even_sample, k_against};

const FAN_OUT: usize = 32;

/// One objective's quantile for each entry of a node. It fills a cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Lanes([i16; FAN_OUT]);

/// The quantile of an unused entry, against which every row wins.
const VACANT: i16 = i16::MAX;

/// Below this many rows, a second thread costs more than it saves.
const ROWS_PER_TASK: usize = 2048;

/// Some of the rows of a table, arranged for search.
pub(super) struct Tree {
    /// For each objective, what turns its values into quantiles.
    scales: Vec<Scale>,
    /// The rows, in the order of the leaves.
    members: Vec<usize>,
    /// The nodes of each height, `m` lanes apiece: first the leaves, last the root.
    tiers: Vec<Vec<Lanes>>,
}

impl Tree {
    pub fn new(rows: Rows, chosen: &[usize]) -> Self {
        let m = rows.m;
        let scales: Vec<_> = (0..m)
            .into_par_iter()
            .with_min_len(ROWS_PER_TASK.div_ceil(chosen.len() + 1))
            .map(|objective| Scale::new(rows, chosen, objective))
            .collect();
        let mut quantiles = vec![0; chosen.len() * m];
        let tasks = quantiles.par_chunks_mut(ROWS_PER_TASK * m);
        tasks.zip(chosen.par_chunks(ROWS_PER_TASK)).for_each(|(quantiles, chosen)| {
            let chosen: Vec<_> = chosen.iter().map(|&row| rows.get(row)).collect();
            to_quantiles(&scales, &chosen, quantiles);
        });
        let mut order: Vec<_> = (0..chosen.len()).map(|index| Entry { key: 0, index }).collect();
        arrange(&mut order, &quantiles, m);

        let mut tiers = vec![nodes(order.len(), m, |entry, objective| {
            quantiles[order[entry].index * m + objective]
        })];
        while let Some(below) = tiers.last().filter(|tier| tier.len() > m) {
            tiers.push(nodes(below.len() / m, m, |child, objective| {
                below[child * m + objective].0.into_iter().fold(VACANT, i16::min)
            }));
        }
        Self { scales, members: order.iter().map(|entry| chosen[entry.index]).collect(), tiers }
    }

    pub fn members(&self) -> &[usize] {
        &self.members
    }

    /// Lowers the level of each row in `batch` to its k against the members, which are in `rows`.
    /// A row's search ends once its level is at or below `floor`.
    pub fn lower(&self, rows: Rows, batch: &[&[f64]], levels: &mut [i32], floor: i32) {
        if self.members.is_empty() {
            return;
        }
        let mut quantiles = vec![0; batch.len() * rows.m];
        to_quantiles(&self.scales, batch, &mut quantiles);
        // Twice in 32 bits, which a processor spreads over a vector as it loads them.
        let quantiles = quantiles.iter().map(|&own| u32::from(own as u16) * 0x1_0001).collect();
        let everyone: Vec<_> = (0..batch.len()).collect();
        let mut search = Search { tree: self, rows, batch, quantiles, levels, floor };
        let mut scratch = vec![Scratch::new(batch.len()); self.tiers.len() - 1];
        dispatch!(Level::new(), simd => match scratch.as_mut_slice() {
            [] => search.leaf(simd, 0, &everyone),
            scratch => search.inner(simd, 0, &everyone, scratch),
        });
    }
}

/// Sorted samples of one objective.
struct Scale(Vec<f64>);

impl Scale {
    fn new(rows: Rows, chosen: &[usize], objective: usize) -> Self {
        // Rows that share a quantile need a closer look, which few objectives make more frequent.
        let count = chosen.len() / (4 * rows.m);
        let count = count.clamp(chosen.len().min(256), usize::from(u16::MAX) - 1);
        let mut marks: Vec<_> =
            even_sample(chosen, count).map(|row| rows.get(row)[objective]).collect();
        marks.sort_unstable_by(f64::total_cmp);
        Self(marks)
    }

    /// A quantile never falls as the value rises, and stays below [`VACANT`]. The bisections run in
    /// step, so that none waits for the memory alone.
    #[inline(always)]
    fn quantiles<const N: usize>(&self, values: [f64; N]) -> [i16; N] {
        let mut below = [0; N];
        let mut left = self.0.len();
        while left > 0 {
            let step = left.div_ceil(2);
            for (below, value) in below.iter_mut().zip(values) {
                let passed = self.0[*below + step - 1] <= value;
                *below = std::hint::select_unpredictable(passed, *below + step, *below);
            }
            left -= step;
        }
        below.map(|marks| i16::MIN.wrapping_add_unsigned(marks as u16))
    }
}

/// Fills `out` with the quantiles of one row after another.
fn to_quantiles(scales: &[Scale], rows: &[&[f64]], out: &mut [i16]) {
    fn fill<const N: usize>(scales: &[Scale], groups: &[[&[f64]; N]], out: &mut [i16]) {
        let m = scales.len();
        for (group, out) in groups.iter().zip(out.chunks_mut(N * m)) {
            for (objective, scale) in scales.iter().enumerate() {
                let quantiles = scale.quantiles(group.map(|row| row[objective]));
                for (row, quantile) in quantiles.into_iter().enumerate() {
                    out[row * m + objective] = quantile;
                }
            }
        }
    }
    let (groups, rest) = rows.as_chunks::<8>();
    let (out, out_rest) = out.split_at_mut((rows.len() - rest.len()) * scales.len());
    fill(scales, groups, out);
    fill(scales, rest.as_chunks::<1>().0, out_rest);
}

/// A row's place among the chosen ones, with the quantile by which it is being split.
#[derive(Clone, Copy)]
struct Entry {
    key: i16,
    index: usize,
}

/// Halves the entries along their widest objective, again and again, at borders between nodes.
/// The better half comes first, so a search meets strong rivals early.
fn arrange(entries: &mut [Entry], quantiles: &[i16], m: usize) {
    let count = entries.len();
    if count <= FAN_OUT {
        return;
    }
    let width = |objective: &usize| {
        let sample = even_sample(entries, 16).map(|entry| quantiles[entry.index * m + objective]);
        let (low, high) = sample.fold((i16::MAX, i16::MIN), |(l, h), q| (l.min(q), h.max(q)));
        high.abs_diff(low)
    };
    let widest = (0..m).max_by_key(width).unwrap_or(0);
    for entry in entries.iter_mut() {
        entry.key = quantiles[entry.index * m + widest];
    }
    let per_child = FAN_OUT.pow((count - 1).ilog(FAN_OUT));
    let middle = count.div_ceil(per_child) / 2 * per_child;
    entries.select_nth_unstable_by_key(middle, |entry| entry.key);
    let (better, worse) = entries.split_at_mut(middle);
    if count > ROWS_PER_TASK {
        rayon::join(|| arrange(better, quantiles, m), || arrange(worse, quantiles, m));
    } else {
        arrange(better, quantiles, m);
        arrange(worse, quantiles, m);
    }
}

/// The nodes that hold `count` entries, given each entry's quantile in each objective.
fn nodes(count: usize, m: usize, quantile: impl Fn(usize, usize) -> i16) -> Vec<Lanes> {
    let mut nodes = vec![Lanes([VACANT; FAN_OUT]); count.div_ceil(FAN_OUT) * m];
    for entry in 0..count {
        for (objective, lanes) in nodes[entry / FAN_OUT * m..][..m].iter_mut().enumerate() {
            lanes.0[entry % FAN_OUT] = quantile(entry, objective);
        }
    }
    nodes
}

/// A batch of rows on its way through a tree. A *query* is a place in the batch.
struct Search<'a> {
    tree: &'a Tree,
    rows: Rows<'a>,
    batch: &'a [&'a [f64]],
    /// Each query's quantile in each objective, in both halves of a `u32`.
    quantiles: Vec<u32>,
    /// Each query's k against the members that it has met so far.
    levels: &'a mut [i32],
    /// A query's search ends once its level is at or below this.
    floor: i32,
}

/// The work space for one inner node.
#[derive(Clone)]
struct Scratch {
    /// Each query's wins against each child's corner.
    wins: Vec<[i16; FAN_OUT]>,
    /// The queries that go on to the present child.
    onward: Vec<usize>,
}

impl Scratch {
    fn new(queries: usize) -> Self {
        Self { wins: vec![[0; FAN_OUT]; queries], onward: vec![0; queries] }
    }
}

impl Search<'_> {
    /// Searches below an inner node, whose height is the length of `scratch`.
    fn inner<S: Simd>(&mut self, simd: S, node: usize, queries: &[usize], scratch: &mut [Scratch]) {
        simd.vectorize(
            #[inline(always)]
            || {
                let lanes = &self.tree.tiers[scratch.len()][node * self.rows.m..][..self.rows.m];
                let (Scratch { wins, onward }, below) =
                    scratch.split_first_mut().expect("an inner node has a height");
                let mut children = 0;
                for (&query, wins) in queries.iter().zip(wins.iter_mut()) {
                    let (counts, threats) = self.threats(simd, lanes, query);
                    counts.store_array(wins);
                    children |= threats;
                }
                for child in set_bits(children) {
                    // Levels fall as the children are searched, so each child is judged afresh.
                    let mut count = 0;
                    for (&query, wins) in queries.iter().zip(wins.iter()) {
                        onward[count] = query;
                        count +=
                            usize::from(i32::from(wins[child]) <= self.most_relevant_wins(query));
                    }
                    let child = node * FAN_OUT + child;
                    let onward = &onward[..count];
                    if below.is_empty() {
                        self.leaf(simd, child, onward);
                    } else if count > 0 {
                        self.inner(simd, child, onward, below);
                    }
                }
            },
        );
    }

    /// Lowers the queries' levels by the rows of one leaf, on their true values.
    #[inline(always)]
    fn leaf<S: Simd>(&mut self, simd: S, node: usize, queries: &[usize]) {
        let lanes = &self.tree.tiers[0][node * self.rows.m..][..self.rows.m];
        for &query in queries {
            let (wins, mut threats) = self.threats(simd, lanes, query);
            while threats != 0 {
                let rival = self.tree.members[node * FAN_OUT + threats.trailing_zeros() as usize];
                let k = k_against(self.batch[query], self.rows.get(rival));
                self.levels[query] = self.levels[query].min(k);
                // Drops this rival, and those that no longer matter at the lowered level.
                threats &= (threats - 1)
                    & wins.simd_le(self.most_relevant_wins(query) as i16).to_bitmask();
            }
        }
    }

    /// A query's wins against each entry of a node, and the entries that may lower its level.
    #[inline(always)]
    fn threats<S: Simd>(&self, simd: S, node: &[Lanes], query: usize) -> (i16x32<S>, u64) {
        let mut wins = i16x32::splat(simd, 0);
        for (lanes, &own) in node.iter().zip(&self.quantiles[query * node.len()..]) {
            let own: i16x32<S> = u32x16::splat(simd, own).bitcast();
            wins -= own.simd_lt(i16x32::load_array_ref(simd, &lanes.0)).to_vector();
        }
        (wins, wins.simd_le(self.most_relevant_wins(query) as i16).to_bitmask())
    }

    /// The most wins with which a rival still matters to a query.
    #[inline(always)]
    fn most_relevant_wins(&self, query: usize) -> i32 {
        let level = self.levels[query];
        if level > self.floor { level } else { -1 }
    }
}

/// The positions of the bits that are 1, from the lowest.
#[inline(always)]
fn set_bits(bits: u64) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)))
        .take_while(|&bits| bits != 0)
        .map(|bits| bits.trailing_zeros() as usize)
}
