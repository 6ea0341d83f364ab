//! A DQN agent that walks through the weights, and the repaired reward.

use learn::dqn::{Agent, Settings};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use search::sampling::stream;
use search::{Run, Stop, Variable};

use crate::methods::{best_row, sample};

/// Each of the four weights and `r` goes down, holds or goes up.
const ACTIONS: usize = 243;
const STEPS_PER_UPDATE: usize = 4;
const LEARNING_RATE: f64 = 1e-3;
/// The share of random actions falls from 1 to this.
const LEAST_EXPLORATION: f64 = 0.2;
/// A step of the repaired mode, in decades.
const STEP: f64 = 0.05;

/// Where an agent walks.
pub(crate) trait Environment {
    /// The numbers in an observation.
    const OBSERVED: usize;
    /// The steps in an episode.
    const STEPS: usize;
    /// What a reward is worth one step later.
    const DISCOUNT: f32;

    /// Starts an episode, and returns its first observation.
    fn reset(
        &mut self,
        run: &mut Run,
        episode: usize,
        random: &mut ChaCha8Rng,
    ) -> Result<Vec<f32>, Stop>;

    /// Moves each weight and `r` by −1, 0 or 1 steps, at the cost of one evaluation. Returns the
    /// observation and the reward.
    fn step(&mut self, run: &mut Run, moves: [f64; 5]) -> Result<(Vec<f32>, f64), Stop>;

    /// Whether learning may end.
    fn is_solved(&self) -> bool {
        false
    }
}

/// Trains a new agent until the budget is spent, or an episode solves the task.
pub(crate) fn train<E: Environment>(
    environment: &mut E,
    run: &mut Run,
    seed: u64,
) -> Result<(), Stop> {
    let random = &mut stream(seed, 0);
    let settings = Settings {
        state: E::OBSERVED,
        actions: ACTIONS,
        hidden: 64,
        replay: 50_000,
        batch: 32,
        discount: E::DISCOUNT,
        target_interval: 250,
    };
    let mut agent = Agent::new(settings, random);
    let exploring_steps = (0.2 * run.remaining() as f64).clamp(1.0, 20_000.0);
    for episode in 0.. {
        let mut state = environment.reset(run, episode, random)?;
        for step in episode * E::STEPS..(episode + 1) * E::STEPS {
            let action = agent.act(
                &state,
                (1.0 - step as f64 / exploring_steps).max(LEAST_EXPLORATION),
                random,
            );
            let moves = [1, 3, 9, 27, 81].map(|place| (action / place % 3) as f64 - 1.0);
            let (next, reward) = environment.step(run, moves)?;
            agent.remember(&state, action, reward as f32, &next);
            if step % STEPS_PER_UPDATE == 0 {
                agent.train(LEARNING_RATE, random);
            }
            state = next;
        }
        if environment.is_solved() {
            break;
        }
    }
    Ok(())
}

/// The comfort bonuses, for the goal as a share of the first threshold (the paper's 5 and 4 mm).
pub(crate) fn bonus(share: f64) -> f64 {
    20.0 * f64::from(share < 1.0) + 100.0 * f64::from(share < 0.8)
}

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
    /// In the unit box.
    point: Vec<f64>,
    /// That of the point, if it has a regulator.
    score: Option<f64>,
}

impl Repaired {
    /// Scores the point. The agent sees it, the goal, and how near each limit is.
    fn visit(&mut self, run: &mut Run) -> Result<Vec<f32>, Stop> {
        let trial = run.evaluate(std::slice::from_ref(&self.point))?.pop().and_then(Result::ok);
        let mut seen: Vec<_> = self.point.iter().map(|share| 4.0 * share - 2.0).collect();
        self.score = trial.map(|trial| {
            let (goal, limits) = (trial.response[0] - self.threshold, &trial.response[1..]);
            seen.push(goal);
            seen.extend(limits.iter().flat_map(|excess| [excess.tanh(), (30.0 * excess).tanh()]));
            let broken = limits.iter().filter(|&&excess| excess > 0.0);
            let penalty: f64 = broken.map(|excess| 1.0 + 50.0 * excess).sum();
            -5.0 * goal.exp() - penalty + if penalty == 0.0 { bonus(goal.exp()) } else { 0.0 }
        });
        seen.resize(Self::OBSERVED, 0.0);
        Ok(seen.into_iter().map(|value| value as f32).collect())
    }
}

impl Environment for Repaired {
    const OBSERVED: usize = 11;
    const STEPS: usize = 100;
    const DISCOUNT: f32 = 0.5;

    /// From the file's weights, and then in turn from the best so far and from anywhere.
    fn reset(
        &mut self,
        run: &mut Run,
        episode: usize,
        random: &mut ChaCha8Rng,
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
        self.visit(run)
    }

    /// Pays the change in the score: a step's effect is tiny beside the score itself.
    fn step(&mut self, run: &mut Run, moves: [f64; 5]) -> Result<(Vec<f32>, f64), Stop> {
        for ((share, variable), own) in
            self.point.iter_mut().zip(&run.definition().variables).zip(moves)
        {
            *share = (*share + STEP * (own - moves[4]) / (variable.upper - variable.lower))
                .clamp(0.0, 1.0);
        }
        let (before, seen) = (self.score, self.visit(run)?);
        Ok((seen, self.score.map_or(-100.0, |score| score - before.unwrap_or(score))))
    }
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use input::Source;

    use super::*;
    use crate::{Ride, Tuner};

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
            random: &mut ChaCha8Rng,
        ) -> Result<Vec<f32>, Stop> {
            self.1.extend(self.0.score);
            self.0.point = run.definition().unit_start();
            self.0.reset(run, 0, random)
        }

        fn step(&mut self, run: &mut Run, moves: [f64; 5]) -> Result<(Vec<f32>, f64), Stop> {
            self.0.step(run, moves)
        }
    }

    /// The first episodes are random walks, and no restart from a good design helps the last.
    #[test]
    fn trained_episodes_end_far_better_than_random_walks() {
        let source =
            Source::new("ride.toml", include_str!("../../../examples/quarter-car/ride.toml"));
        let tuner = Tuner::new(&Ride::from_source(source.unwrap()).unwrap()).unwrap();
        let mut task = FromTheStart(
            Repaired { threshold: 0.005_f64.ln(), point: Vec::new(), score: None },
            Vec::new(),
        );
        let ending =
            train(&mut task, &mut Run::new(&tuner, 30_000, &mut |_| ControlFlow::Continue(())), 0);
        assert_eq!(ending, Err(Stop::Budget));
        let mean = |scores: &[f64]| scores.iter().sum::<f64>() / scores.len() as f64;
        let (first, last) = (mean(&task.1[..10]), mean(&task.1[task.1.len() - 50..]));
        assert!(last > first + 15.0, "from {first} to {last}");
    }
}
