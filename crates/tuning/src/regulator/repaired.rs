//! The agent's task with a repaired reward: steps in the logarithms, scored by exact statistics.

use foundation::random::Random;
use rand::RngExt;
use search::{Run, Stop, Variable};

use super::dqn::{Environment, Moves, bonus, train};
use super::searches::{best_row, sample};

/// The size of a step in a weight, in decades.
const STEP: f64 = 0.05;

/// Tunes with the repaired reward. The best of a few random designs is its first threshold.
pub(crate) fn search(run: &mut Run, seed: u64) -> Result<(), Stop> {
    let start = run.definition().unit_start();
    run.evaluate(std::slice::from_ref(&start))?;
    sample(run, run.remaining() / 100, seed)?;
    let threshold = best_row(run).map_or(0.0, |row| run.history().objectives(row)[0]);
    train(&mut Repaired { threshold, point: start, score: None }, run, seed)
}

struct Repaired {
    /// The logarithm of the goal's deviation that earns the first bonus.
    threshold: f64,
    /// The current design, with each variable scaled to run from 0 to 1.
    point: Vec<f64>,
    /// The current design's score, if it has a regulator.
    score: Option<f64>,
}

impl Repaired {
    /// Scores the current design. The agent sees the design, the goal, and how near each limit is.
    fn observe(&mut self, run: &mut Run) -> Result<Vec<f32>, Stop> {
        let trial = run.evaluate(std::slice::from_ref(&self.point))?.pop().and_then(Result::ok);
        let mut observation: Vec<_> = self.point.iter().map(|share| 4.0 * share - 2.0).collect();
        self.score = trial.map(|trial| {
            // These are logarithms: of the goal over its threshold, and of each limit's share.
            let goal = trial.response[0] - self.threshold;
            let limits = &trial.response[1..];
            observation.push(goal);
            observation
                .extend(limits.iter().flat_map(|excess| [excess.tanh(), (30.0 * excess).tanh()]));
            let broken = limits.iter().filter(|&&excess| excess > 0.0);
            let penalty: f64 = broken.map(|excess| 1.0 + 50.0 * excess).sum();
            -5.0 * goal.exp() - penalty + if penalty == 0.0 { bonus(goal.exp()) } else { 0.0 }
        });
        observation.resize(Self::OBSERVED, 0.0);
        Ok(observation.into_iter().map(|value| value as f32).collect())
    }
}

impl Environment for Repaired {
    const OBSERVED: usize = 11;
    const STEPS: usize = 100;
    const DISCOUNT: f32 = 0.5;

    /// The first episode starts from the file's weights. Later ones start in turn from the best
    /// design so far and from a random one.
    fn reset(
        &mut self,
        run: &mut Run,
        episode: usize,
        random: &mut Random,
    ) -> Result<Vec<f32>, Stop> {
        if episode % 2 == 1
            && let Some(row) = best_row(run)
        {
            let values = run.definition().variables.iter().zip(run.history().design(row));
            // Off by part of a step, or every later design would lie on one grid.
            let near = |(variable, value): (&Variable, f64)| {
                variable.to_unit(value + STEP * random.random_range(-0.5..0.5)).clamp(0.0, 1.0)
            };
            self.point = values.map(near).collect();
        } else if episode > 0 {
            self.point.fill_with(|| random.random());
        }
        self.observe(run)
    }

    /// The reward is the change in the score, since a step's effect is tiny beside the score itself.
    fn step(&mut self, run: &mut Run, moves: Moves) -> Result<(Vec<f32>, f64), Stop> {
        for ((share, variable), own) in
            self.point.iter_mut().zip(&run.definition().variables).zip(moves.weights)
        {
            *share = (*share + STEP * (own - moves.r) / (variable.upper - variable.lower))
                .clamp(0.0, 1.0);
        }
        let before = self.score;
        let observation = self.observe(run)?;
        Ok((observation, self.score.map_or(-100.0, |score| score - before.unwrap_or(score))))
    }
}

#[cfg(test)]
mod tests {
    use foundation::progress::unobserved;

    use super::*;
    use crate::Tuner;
    use crate::regulator::tuner::papers_ride;

    /// The repaired task, always from the file's weights, with each episode's last score.
    struct FromTheStart(Repaired, Vec<f64>);

    impl Environment for FromTheStart {
        const OBSERVED: usize = Repaired::OBSERVED;
        const STEPS: usize = Repaired::STEPS;
        const DISCOUNT: f32 = Repaired::DISCOUNT;

        fn reset(
            &mut self,
            run: &mut Run,
            _: usize,
            random: &mut Random,
        ) -> Result<Vec<f32>, Stop> {
            self.1.extend(self.0.score);
            self.0.point = run.definition().unit_start();
            self.0.reset(run, 0, random)
        }

        fn step(&mut self, run: &mut Run, moves: Moves) -> Result<(Vec<f32>, f64), Stop> {
            self.0.step(run, moves)
        }
    }

    /// The first episodes are random walks, and no restart from a good design helps the last.
    #[test]
    fn trained_episodes_end_far_better_than_random_walks() {
        let tuner = Tuner::new(&papers_ride(512e-6)).unwrap();
        let mut task = FromTheStart(
            Repaired { threshold: 0.005_f64.ln(), point: Vec::new(), score: None },
            Vec::new(),
        );
        let ending = train(&mut task, &mut Run::new(&tuner, 30_000, &mut unobserved), 0);
        assert_eq!(ending, Err(Stop::Budget));
        let mean = |scores: &[f64]| scores.iter().sum::<f64>() / scores.len() as f64;
        let (first, last) = (mean(&task.1[..10]), mean(&task.1[task.1.len() - 50..]));
        assert!(last > first + 15.0, "from {first} to {last}");
    }
}
