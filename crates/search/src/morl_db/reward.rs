//! An episode's reward.

use super::Rivals;
use crate::front::Front;
use crate::rank::Archive;
use crate::scalarization::{self, standardized_ranks};
use crate::{Score, Trial};

/// How many designs count as recent.
const RECENT: usize = 200;

/// The k of a failed or infeasible design: one below a dominated design's.
const UNUSABLE: f64 = -2.0;

/// The weight of a rank where it is the whole reward.
const RANK_WEIGHT: f64 = 2.0;

/// How episodes are rewarded. Both ways use an episode's rank in its batch: feasible designs come
/// first, then the rest by violation, and failures last, so a batch with nothing feasible still
/// shows the way.
pub enum Reward {
    /// A design's k among the feasible designs before it, plus a weighted term for its rank by
    /// cost. k counts wins and ignores their size, so on k alone an agent gives up an objective.
    K { archive: Archive, mean_weight: f64 },
    /// Its rank by how far it falls short of the part of the front that it was aimed at.
    Aimed(Front),
}

impl Reward {
    pub fn new(objectives: usize, rivals: Rivals, mean_weight: f64) -> Self {
        let window = (rivals == Rivals::Recent).then_some(RECENT);
        Self::K { archive: Archive::new(objectives, window), mean_weight }
    }

    /// The reward of each trial of a batch, given each one's aim if it has any.
    pub fn of_batch(&mut self, trials: &[Trial], aims: &[Vec<f64>]) -> Vec<f64> {
        match self {
            Self::K { archive, mean_weight } => {
                let ranks = ranks_by(trials, |_, score| scalarization::cost(&score.merit));
                let ranked = trials.iter().zip(ranks);
                ranked
                    .map(|(trial, rank)| k_then_archive(archive, trial) - *mean_weight * rank)
                    .collect()
            }
            Self::Aimed(front) => {
                let scores = trials.iter().flatten().map(|design| &design.score);
                let feasible = scores.filter(|score| score.merit.is_feasible());
                front.admit(feasible.map(|score| score.objectives.as_slice()));
                let achievement = front.achievement();
                let ranks =
                    ranks_by(trials, |index, score| achievement(&score.objectives, &aims[index]));
                ranks.into_iter().map(|rank| -RANK_WEIGHT * rank).collect()
            }
        }
    }
}

/// Each trial's standardized rank, lowest for the best: by violation, and by `cost` if feasible.
fn ranks_by(trials: &[Trial], cost: impl Fn(usize, &Score) -> f64) -> Vec<f64> {
    let standing = |(index, trial): (usize, &Trial)| match trial {
        Ok(design) if design.score.merit.is_feasible() => (0.0, cost(index, &design.score)),
        Ok(design) => (design.score.merit.violation, 0.0),
        Err(_) => (f64::INFINITY, 0.0),
    };
    standardized_ranks(&trials.iter().enumerate().map(standing).collect::<Vec<_>>())
}

/// A trial's k against the archive, which then takes it in if it is feasible.
fn k_then_archive(archive: &mut Archive, trial: &Trial) -> f64 {
    match trial {
        Ok(design) if design.score.merit.is_feasible() => {
            let k = archive.k(&design.score.objectives);
            archive.insert(&design.score.objectives);
            f64::from(k)
        }
        _ => UNUSABLE,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Evaluated, Failure, Merit};

    fn trial(objectives: [f64; 3], violation: f64) -> Trial {
        let mean_objective = objectives.iter().sum::<f64>() / 3.0;
        let merit = Merit { violation, mean_objective, ..Merit::default() };
        let score = Score { objectives: objectives.to_vec(), merit };
        Ok(Evaluated { row: 0, response: Vec::new(), score })
    }

    fn batch() -> [Trial; 7] {
        [
            trial([1.0, 1.0, 1.0], 0.0),
            trial([0.0, 0.0, 0.0], 0.5),
            trial([0.5, 0.5, 3.0], 0.0),
            trial([9.0, 9.0, 9.0], 0.0),
            Err(Failure("locked".into())),
            Err(Failure("locked".into())),
            trial([0.0, 0.0, 0.0], 0.7),
        ]
    }

    #[test]
    fn the_printed_reward_is_k_among_earlier_feasible_designs() {
        let rewards = Reward::new(3, Rivals::All, 0.0).of_batch(&batch(), &[]);
        assert_eq!(rewards, [2.0, -2.0, 1.0, -1.0, -2.0, -2.0, -2.0]);
    }

    #[test]
    fn feasible_designs_earn_the_most_and_failures_the_least() {
        let rewards = Reward::new(3, Rivals::Recent, 2.0).of_batch(&batch(), &[]);
        assert!([0, 2, 3, 1, 6, 4].map(|index| rewards[index]).is_sorted_by(|a, b| a > b));
        assert_eq!(rewards[4], rewards[5]);
    }

    #[test]
    fn only_recent_rivals_are_forgotten() {
        let mut trials = vec![trial([5.0; 3], 0.0); RECENT + 2];
        trials[0] = trial([0.0; 3], 0.0);
        let last = |rivals| Reward::new(3, rivals, 0.0).of_batch(&trials, &[])[RECENT + 1];
        assert_eq!((last(Rivals::All), last(Rivals::Recent)), (-1.0, 2.0));
    }
}
