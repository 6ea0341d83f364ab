//! Prints the milliseconds of one DQN step: a greedy action, its storing and an update, with 10
//! states, 243 actions, two hidden layers of 64 units and a batch of 32.

use std::time::Instant;

use jounce_learn::dqn::{Agent, Settings};
use rand::RngExt;

const STEPS: u32 = 5000;

fn main() {
    let random = &mut foundation::random::stream(0, 0);
    let settings = Settings {
        state: 10,
        actions: 243,
        hidden: 64,
        replay: 1_000_000,
        batch: 32,
        discount: 0.99,
        target_interval: 10_000,
    };
    let (mut agent, mut state) = (Agent::new(settings, random), [0.0; 10]);
    let start = Instant::now();
    for _ in 0..STEPS {
        let action = agent.act(&state, 0.0, random);
        let next: [f32; 10] = std::array::from_fn(|_| random.random_range(-1.0..1.0));
        agent.remember(&state, action, next[action % 10], &next);
        agent.train(1e-4, random);
        state = next;
    }
    println!("{:.4} ms, the mean of {STEPS} steps", (start.elapsed() / STEPS).as_secs_f64() * 1e3);
}
