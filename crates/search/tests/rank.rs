//! Ranking against its definitions, by brute force.

use std::cmp::Reverse;

use jounce_search::rank::{Archive, highest_k, k_levels};
use rand::RngExt;

/// By definition: a row has level k if it is Pareto-optimal in every subset of m − k objectives.
fn k_by_subsets(row: &[f64], others: &[f64]) -> i32 {
    let m = row.len();
    let dominated_in = |subset: u32| {
        let chosen = || (0..m).filter(move |i| subset >> i & 1 == 1);
        others
            .chunks(m)
            .any(|o| chosen().all(|i| o[i] <= row[i]) && chosen().any(|i| o[i] < row[i]))
    };
    let largest_lost =
        (1..1 << m).filter(|&subset| dominated_in(subset)).map(u32::count_ones).max();
    m as i32 - 1 - largest_lost.unwrap_or(0) as i32
}

fn k_by_rivals(row: &[f64], others: &[f64]) -> i32 {
    let wins = |a: &[f64], b: &[f64]| a.iter().zip(b).filter(|(a, b)| a < b).count();
    let rivals = others.chunks(row.len()).filter(|other| wins(other, row) > 0);
    rivals.map(|rival| wins(row, rival)).min().unwrap_or(row.len()) as i32 - 1
}

#[derive(Clone, Copy, Debug)]
enum Shape {
    Uniform,
    /// Few values, among them both zeros and the infinities.
    Tied,
    /// Small whole numbers with an equal sum: ties and copies, but no dominated row.
    TiedFront,
    /// Rows that close in on a point until only their last bits differ.
    Converging,
    /// No dominated row.
    Front,
}

const SHAPES: [Shape; 5] =
    [Shape::Uniform, Shape::Tied, Shape::TiedFront, Shape::Converging, Shape::Front];

fn rows(shape: Shape, count: usize, m: usize, seed: u64) -> Vec<f64> {
    const FEW: [f64; 6] = [-0.0, 0.0, 1.0, 2.0, f64::INFINITY, f64::NEG_INFINITY];
    let mut rng = foundation::random::stream(seed, 0);
    let few = &FEW[..rng.random_range(3..=FEW.len())];
    let mut values = Vec::new();
    for index in 0..count {
        let mut row: Vec<f64> = (0..m)
            .map(|_| match shape {
                Shape::Uniform | Shape::Front => rng.random(),
                Shape::Tied => few[rng.random_range(0..few.len())],
                Shape::TiedFront => f64::from(rng.random_range(0..4)),
                Shape::Converging => {
                    1.0 + (-36.0 * index as f64 / count as f64).exp() * (rng.random::<f64>() - 0.3)
                }
            })
            .collect();
        if matches!(shape, Shape::Front | Shape::TiedFront) {
            row[0] = -row[1..].iter().sum::<f64>();
        }
        values.extend(row);
    }
    values
}

#[test]
fn copies_do_not_dominate_each_other() {
    let rows = [[1, 1, 1, 5], [1, 1, 1, 5], [2, 2, 2, 4], [1, 1, 2, 5], [3, 3, 0, 6]];
    let values: Vec<f64> = rows.as_flattened().iter().map(|&value| value.into()).collect();
    assert_eq!(k_levels(&values, 4), [2, 2, 0, -1, 0]);
    assert_eq!(k_levels(&[0.0, 1.0, -0.0, 1.0], 2), [1, 1]);
}

#[test]
fn levels_equal_the_subset_definition() {
    for seed in 0..1500 {
        let (shape, m, count) = (SHAPES[seed % 5], 1 + seed / 5 % 6, seed % 71);
        let values = rows(shape, count, m, seed as u64);
        let expected: Vec<_> = values.chunks(m).map(|row| k_by_subsets(row, &values)).collect();
        assert_eq!(k_levels(&values, m), expected, "{shape:?}, seed {seed}");
    }
}

#[test]
fn levels_hold_across_node_borders_and_for_many_objectives() {
    let sizes = [(32, 9), (33, 200), (257, 300), (1024, 2), (1025, 14), (1057, 40), (2049, 3)];
    for shape in SHAPES {
        for (count, m) in sizes {
            let values = rows(shape, count, m, 1);
            let expected: Vec<_> = values.chunks(m).map(|row| k_by_rivals(row, &values)).collect();
            assert_eq!(k_levels(&values, m), expected, "{shape:?}, {count} × {m}");
        }
    }
}

#[test]
fn levels_hold_in_deep_trees() {
    for (shape, count, m) in
        [(Shape::Front, 32_769, 5), (Shape::Uniform, 40_000, 12), (Shape::Front, 600_000, 2)]
    {
        let values = rows(shape, count, m, 2);
        let levels = k_levels(&values, m);
        for row in (0..count).step_by(count * count / 4_000_000) {
            assert_eq!(levels[row], k_by_rivals(&values[row * m..][..m], &values), "{shape:?}");
        }
    }
}

#[test]
fn the_highest_levels_are_the_head_of_the_full_ranking() {
    for (shape, m) in SHAPES.into_iter().flat_map(|shape| [(shape, 2), (shape, 10)]) {
        let values = rows(shape, 9000, m, 3);
        let levels = k_levels(&values, m);
        let candidates: Vec<_> = (0..9000).rev().filter(|row| row % 7 != 0).collect();
        let mut expected: Vec<_> = candidates.iter().map(|&row| (row, levels[row])).collect();
        expected.sort_by_key(|&(_, k)| Reverse(k));
        for count in [0, 1, 100, 3000, usize::MAX] {
            let head = &expected[..count.min(expected.len())];
            assert_eq!(highest_k(&values, m, &candidates, count), head, "{shape:?}, {count}");
        }
    }
}

#[test]
fn an_archive_ranks_against_its_window_or_everything() {
    for (shape, m) in SHAPES.into_iter().flat_map(|shape| [(shape, 1), (shape, 3), (shape, 11)]) {
        let values = rows(shape, 2700, m, 4);
        for window in [None, Some(0), Some(1), Some(13), Some(200)] {
            let mut archive = Archive::new(m, window);
            for (index, row) in values.chunks(m).enumerate() {
                let oldest = window.map_or(0, |window| index.saturating_sub(window));
                let expected = k_by_rivals(row, &values[oldest * m..index * m]);
                assert_eq!(archive.k(row), expected, "{shape:?}, {window:?}, row {index}");
                archive.insert(row);
            }
        }
    }
}

/// Figure 1 of "An Application of Reinforcement Learning to the Optimal Design of Road Vehicle
/// Suspension Systems": Pareto optimality stops selecting as objectives are added, and k does not.
#[test]
fn random_rows_give_the_published_shares() {
    for (m, published) in [(10, 0.495), (14, 0.864)] {
        let (mut pareto, mut top) = (0.0, 0.0);
        for seed in 0..8 {
            let levels = k_levels(&rows(Shape::Uniform, 10_000, m, seed), m);
            let share = |least| levels.iter().filter(|&&k| k >= least).count() as f64 / 80_000.0;
            pareto += share(0);
            top += share(*levels.iter().max().unwrap());
        }
        assert!((pareto - published).abs() < 0.015, "Pareto share {pareto} for {m} objectives");
        assert!(top < 0.0015, "top share {top} for {m} objectives");
    }
}
