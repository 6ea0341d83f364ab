//! One number for each design, which the learning methods add to k.

use crate::Merit;

/// What the learning methods minimize: the mean objective, plus a little for the worst sample from
/// just inside its band's edge to a half-width further. The mean alone hardly minds a curve whose
/// end pokes out of its band.
pub(crate) fn cost(merit: &Merit) -> f64 {
    merit.mean_objective + 0.05 * (merit.worst_residual - 0.9).clamp(0.0, 1.0)
}

/// Each design's rank among the others, from its pair of violation and cost, standardized to a mean
/// of 0 and a deviation near 1. Ranks, unlike values, have no outliers and no units.
pub(crate) fn standardized_ranks(standings: &[(f64, f64)]) -> Vec<f64> {
    let mut sorted = standings.to_vec();
    sorted.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let rank = |own: &(f64, f64)| {
        let better = sorted.partition_point(|other| other < own);
        let worse = sorted.len() - sorted.partition_point(|other| other <= own);
        3.0_f64.sqrt() * (better as f64 - worse as f64) / sorted.len() as f64
    };
    standings.iter().map(rank).collect()
}
