//! Which of the parents and their children live on, and how often each breeds.

use fearless_simd::{Level, dispatch};

use super::genes::Chromosome;
use super::settings::{Fitness, Plan};
use crate::rank::k_levels;
use crate::scalarization::{self, standardized_ranks};
use crate::{Score, front};

/// ε of kε, as a share of each objective's range among the designs that are ranked.
const EPSILON: f64 = 0.05;

/// A design of the population.
pub struct Member {
    pub chromosome: Chromosome,
    pub score: Score,
    /// Its share of the roulette wheel.
    pub weight: f64,
}

/// The fittest of a pool, with their weights on the roulette wheel. Infeasible designs only fill
/// places that are left, by violation. With `spread`, the feasible ones are picked to cover the front.
pub fn survivors(mut pool: Vec<Member>, plan: &Plan, spread: bool) -> Vec<Member> {
    pool.sort_by(|a, b| a.score.merit.violation.total_cmp(&b.score.merit.violation));
    let feasible = pool.partition_point(|member| member.score.merit.is_feasible());
    let mut order =
        if feasible > 0 { rank(&mut pool[..feasible], plan, spread) } else { Vec::new() };
    order.extend(feasible..pool.len());
    order.truncate(plan.population);
    let mut pool: Vec<_> = pool.into_iter().map(Some).collect();
    order.into_iter().filter_map(|place| pool[place].take()).collect()
}

/// Weighs feasible designs, and returns enough of their places to fill a population, fittest first.
fn rank(members: &mut [Member], plan: &Plan, spread: bool) -> Vec<usize> {
    let m = members[0].score.objectives.len();
    let objectives: Vec<_> =
        members.iter().flat_map(|member| &member.score.objectives).copied().collect();
    let levels = match plan.fitness {
        Fitness::K => k_levels(&objectives, m).into_iter().map(f64::from).collect(),
        Fitness::KEpsilon => dispatch!(Level::new(), _ => graded_levels(&objectives, m)),
    };
    // A dominated design, with k = −1, keeps a share of the wheel.
    members.iter_mut().zip(&levels).for_each(|(member, k)| member.weight = k + 2.0);
    if spread {
        return front::survivors(&objectives, m, plan.population);
    }
    let standings: Vec<_> =
        members.iter().map(|member| (0.0, scalarization::cost(&member.score.merit))).collect();
    let fitness: Vec<_> = levels
        .iter()
        .zip(standardized_ranks(&standings))
        .map(|(k, cost_rank)| k - plan.mean_weight * cost_rank)
        .collect();
    // Ties go to the children, which come last, so that a population on one level still moves.
    let mut order: Vec<_> = (0..members.len()).rev().collect();
    order.sort_by(|&a, &b| fitness[b].total_cmp(&fitness[a]));
    order
}

/// Each row's kε: its k, with a win by less than ε counted as that share of a win.
#[inline(always)]
fn graded_levels(objectives: &[f64], m: usize) -> Vec<f64> {
    let rows = objectives.len() / m;
    let extremes = front::extremes(objectives.chunks_exact(m), m).into_iter().enumerate();
    // Each objective that varies, in units of its ε.
    let columns: Vec<Vec<f64>> = (extremes.filter(|(_, (least, most))| least < most))
        .map(|(objective, (least, most))| {
            let epsilon = EPSILON * (most - least);
            objectives.chunks_exact(m).map(|row| (row[objective] - least) / epsilon).collect()
        })
        .collect();
    let mut levels = Vec::new();
    // One row's graded wins against each other row, and its worst loss, which is negative to a rival.
    let mut wins = vec![0.0; rows];
    let mut worst = vec![0.0; rows];
    for row in 0..rows {
        wins.fill(0.0);
        worst.fill(0.0);
        for column in &columns {
            let own = column[row];
            for ((wins, worst), other) in wins.iter_mut().zip(&mut worst).zip(column) {
                *wins += (other - own).clamp(0.0, 1.0);
                *worst = (other - own).min(*worst);
            }
        }
        let against_rivals = wins.iter().zip(&worst).filter(|(_, worst)| **worst < 0.0);
        levels.push(against_rivals.fold(m as f64, |fewest, (wins, _)| wins.min(fewest)) - 1.0);
    }
    levels
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn k_epsilon_is_k_when_every_win_is_wide() {
        let random = &mut foundation::random::stream(0, 0);
        for _ in 0..50 {
            let objectives: Vec<_> =
                (0..60).map(|_| f64::from(random.random_range(0..4))).collect();
            let exact = k_levels(&objectives, 6).into_iter().map(f64::from);
            let graded = graded_levels(&objectives, 6);
            assert!(exact.zip(graded).all(|(k, graded)| k == graded));
        }
    }

    #[test]
    fn a_narrow_win_counts_for_its_share_of_epsilon() {
        let levels = graded_levels(&[0.0, 100.0, 1.0, 0.0, 100.0, 100.0], 2);
        assert!((levels[0] + 0.8).abs() < 1e-12 && levels[1..] == [0.0, -1.0], "{levels:?}");
    }
}
