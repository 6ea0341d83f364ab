//! Spreading designs along a front of two or three objectives, where k says little: without ties,
//! all Pareto-optimal designs but one have k = 0.
//!
//! k ≥ 0 asks whether a design wins in some objective against every other. The additive ε-indicator
//! asks by how much: against one other design it is the widest win, in shares of the front's
//! ranges, and against a set it is the least of those. A design's ε is large in a gap of the front
//! or ahead of it, near zero in a crowd, and negative behind the front.

use std::cmp::Ordering;
use std::collections::binary_heap::{BinaryHeap, PeekMut};

use crate::rank::k_levels;
use crate::{Definition, Preset};

/// Whether a problem with `m` objectives has a front that k cannot order.
pub fn needs_spreading(m: usize) -> bool {
    (2..4).contains(&m)
}

/// Whether a search spreads along the front, by its preset and its key `spread`. Bands are there to
/// be met all at once, and a search that trades them off meets them later, so by default it does
/// only if some objective has none.
pub fn is_sought(definition: &Definition, preset: Preset, spread: Option<bool>) -> bool {
    let m = definition.objectives.len();
    needs_spreading(m) && spread.unwrap_or(preset == Preset::Repaired && definition.bands() < m)
}

/// During a search, this share of a design's wins and losses is added to its ε. Without it, the
/// slightest win in one objective would keep alive a design that is far behind in the others.
const AUGMENTATION: f64 = 0.02;

/// Up to `count` rows, each with the greatest ε over those before it, from `first` on. So a few
/// outline the front, the next fill its gaps, and dominated rows follow by their nearness to it.
pub fn spread(objectives: &[f64], m: usize, first: usize, count: usize) -> Vec<usize> {
    by_epsilon(objectives, &Scale::new(objectives, m, 0.0), first, count)
}

/// The rows for a search to go on from: as [`spread`], but by the augmented ε.
pub fn survivors(objectives: &[f64], m: usize, count: usize) -> Vec<usize> {
    let scale = Scale::new(objectives, m, AUGMENTATION);
    // It starts from the row of least scaled sum. The first row only serves as a common origin.
    let sums = objectives.chunks_exact(m).map(|row| scale.wins(&objectives[..m], row).sum());
    let least = sums.enumerate().min_by(|a: &(_, f64), b| a.1.total_cmp(&b.1));
    least.map_or(Vec::new(), |(first, _)| by_epsilon(objectives, &scale, first, count))
}

/// The greedy choice of [`spread`], with ε measured on this scale.
fn by_epsilon(objectives: &[f64], scale: &Scale, first: usize, count: usize) -> Vec<usize> {
    let m = scale.reciprocals.len();
    let at = |row: usize| &objectives[row * m..][..m];
    let mut chosen = vec![first];
    let mut waiting: BinaryHeap<_> = ((0..objectives.len() / m).filter(|&row| row != first))
        .map(|row| Candidate { epsilon: scale.epsilon(at(row), at(first)), row, compared: 1 })
        .collect();
    // An ε only falls as rows are chosen, so just the greatest needs to be brought up to date.
    while chosen.len() < count {
        let Some(mut top) = waiting.peek_mut() else { break };
        if top.compared == chosen.len() {
            chosen.push(PeekMut::pop(top).row);
        } else {
            let epsilons =
                chosen[top.compared..].iter().map(|&other| scale.epsilon(at(top.row), at(other)));
            (top.epsilon, top.compared) = (epsilons.fold(top.epsilon, f64::min), chosen.len());
        }
    }
    chosen.truncate(count);
    chosen
}

/// An outline of the front that a search has found so far, which designs can be aimed at.
pub struct Front {
    /// The number of objectives.
    m: usize,
    /// The outline's rows of objectives, one after another.
    objectives: Vec<f64>,
}

impl Front {
    /// How many rows make the outline.
    const ROWS: usize = 100;
    /// Aims extend by this factor past the outline's ends, so that it grows.
    const AIM_EXTENSION: f64 = 1.25;

    pub fn new(m: usize) -> Self {
        Self { m, objectives: Vec::new() }
    }

    /// Takes in more rows.
    pub fn admit<'a>(&mut self, rows: impl Iterator<Item = &'a [f64]>) {
        let m = self.m;
        let mut all = std::mem::take(&mut self.objectives);
        all.extend(rows.flatten());
        for row in survivors(&all, m, Self::ROWS) {
            self.objectives.extend(&all[row * m..][..m]);
        }
    }

    /// The achievement function of a row and its aim: the aim's ε over the row, which is lower for
    /// a better row. An aim is an offset from the outline's least values, in shares of its ranges.
    /// Each point of the front is the best for the aim that lies diagonally ahead of it, so aims
    /// that sum to zero cover any front.
    pub fn achievement(&self) -> impl Fn(&[f64], &[f64]) -> f64 + use<> {
        let scale = Scale::new(&self.objectives, self.m, AUGMENTATION);
        let extremes = extremes(self.objectives.chunks_exact(self.m), self.m);
        move |row, aim| {
            let shares = extremes.iter().zip(aim).zip(&scale.reciprocals);
            let aim =
                shares.map(|(((least, _), aim), scale)| least + Self::AIM_EXTENSION * aim / scale);
            scale.epsilon(&aim.collect::<Vec<_>>(), row)
        }
    }
}

/// A row's ε over the first `compared` rows that were chosen.
struct Candidate {
    epsilon: f64,
    row: usize,
    compared: usize,
}

impl Ord for Candidate {
    fn cmp(&self, other: &Self) -> Ordering {
        self.epsilon.total_cmp(&other.epsilon).then(other.row.cmp(&self.row))
    }
}

impl PartialOrd for Candidate {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Candidate {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Candidate {}

/// How ε is measured, free of units.
struct Scale {
    /// One over each objective's range.
    reciprocals: Vec<f64>,
    /// The share of the summed wins and losses that is added to ε.
    augmentation: f64,
}

impl Scale {
    /// From the Pareto-optimal rows, or for an objective in which they agree from all rows.
    fn new(objectives: &[f64], m: usize, augmentation: f64) -> Self {
        let rows = objectives.chunks_exact(m);
        let levels = k_levels(objectives, m);
        let front = rows.clone().zip(levels).filter(|(_, k)| *k >= 0).map(|(row, _)| row);
        let reciprocal = |(front, all)| {
            let mut ranges = [front, all].map(|(least, most): (f64, f64)| most - least).into_iter();
            ranges.find(|range| range.is_normal()).map_or(1.0, f64::recip)
        };
        let extremes = extremes(front, m).into_iter().zip(extremes(rows, m));
        Self { reciprocals: extremes.map(reciprocal).collect(), augmentation }
    }

    /// A row's ε over one other.
    fn epsilon(&self, row: &[f64], other: &[f64]) -> f64 {
        let widest = self.wins(row, other).fold(f64::NEG_INFINITY, f64::max);
        widest + self.augmentation * self.wins(row, other).sum::<f64>()
    }

    /// By how much a row is lower than another in each objective, in shares of the ranges.
    fn wins(&self, row: &[f64], other: &[f64]) -> impl Iterator<Item = f64> {
        let wins = row.iter().zip(other).map(|(own, other)| other - own);
        wins.zip(&self.reciprocals).map(|(win, reciprocal)| win * reciprocal)
    }
}

/// Each objective's least and greatest value.
pub fn extremes<'a>(rows: impl Iterator<Item = &'a [f64]>, m: usize) -> Vec<(f64, f64)> {
    let mut extremes = vec![(f64::INFINITY, f64::NEG_INFINITY); m];
    for row in rows {
        for ((least, greatest), &value) in extremes.iter_mut().zip(row) {
            (*least, *greatest) = (least.min(value), greatest.max(value));
        }
    }
    extremes
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn each_row_has_the_greatest_epsilon_over_those_before_it() {
        let random = &mut foundation::random::stream(0, 0);
        for m in [2, 3] {
            let objectives: Vec<f64> = (0..m * 80).map(|_| random.random()).collect();
            let (scale, at) = (Scale::new(&objectives, m, 0.0), |row| &objectives[row * m..][..m]);
            let order = spread(&objectives, m, 7, 100);
            assert_eq!((order.len(), order[0]), (80, 7));
            for place in 1..80 {
                let epsilon = |&row: &usize| {
                    let epsilons =
                        order[..place].iter().map(|&other| scale.epsilon(at(row), at(other)));
                    epsilons.fold(f64::INFINITY, f64::min)
                };
                assert!(
                    order[place..].iter().all(|later| epsilon(later) <= epsilon(&order[place]))
                );
            }
        }
    }

    #[test]
    fn a_crowd_counts_for_no_more_than_a_gap_whatever_the_units() {
        let shares = (0..1000).map(|step| f64::from(step) * 1e-5).chain([0.25, 0.5, 0.75, 1.0]);
        let objectives: Vec<_> = shares.flat_map(|share| [share, 1e6 * (1.0 - share)]).collect();
        let mut chosen = spread(&objectives, 2, 0, 5);
        chosen.sort_unstable();
        assert_eq!(chosen, [0, 1000, 1001, 1002, 1003]);
    }
}
