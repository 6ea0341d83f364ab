//! The training of a deep Q-learning agent that changes a regulator's weights step by step.

use foundation::random::Random;
use foundation::random::stream;
use learn::dqn::{Agent, Settings};
use search::{Run, Stop};

/// Each of the four weights and `r` goes down, holds or goes up.
const ACTIONS: usize = 243;
const STEPS_PER_UPDATE: usize = 4;
const LEARNING_RATE: f64 = 1e-3;
/// The share of random actions falls from 1 to this.
const LEAST_EXPLORATION: f64 = 0.2;

/// One action: each value is -1, 0 or 1 steps.
#[derive(Clone, Copy)]
pub(crate) struct Moves {
    pub weights: [f64; 4],
    pub r: f64,
}

impl Moves {
    /// The action of this number, whose five digits in base 3 are the moves.
    fn of_action(action: usize) -> Self {
        let digit = |place: usize| (action / place % 3) as f64 - 1.0;
        Self { weights: [1, 3, 9, 27].map(digit), r: digit(81) }
    }
}

/// The task that an agent learns: its observations and its rewards.
pub(crate) trait Environment {
    /// How many numbers are in an observation.
    const OBSERVED: usize;
    /// How many steps are in an episode.
    const STEPS: usize;
    /// What a reward is worth one step later.
    const DISCOUNT: f32;

    /// Starts an episode, and returns its first observation.
    fn reset(
        &mut self,
        run: &mut Run,
        episode: usize,
        random: &mut Random,
    ) -> Result<Vec<f32>, Stop>;

    /// Moves each weight and `r` by −1, 0 or 1 steps, at the cost of one evaluation. Returns the
    /// observation and the reward.
    fn step(&mut self, run: &mut Run, moves: Moves) -> Result<(Vec<f32>, f64), Stop>;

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
            let moves = Moves::of_action(action);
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

/// The reward for comfort, where `share` is the goal over its threshold: 20 below the threshold, and
/// 100 more below 80% of it. The paper's two levels are 5 and 4 mm.
pub(crate) fn bonus(share: f64) -> f64 {
    20.0 * f64::from(share < 1.0) + 100.0 * f64::from(share < 0.8)
}
