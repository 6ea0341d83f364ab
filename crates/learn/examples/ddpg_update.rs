//! Prints the milliseconds of one DDPG update: a critic step and an actor step, with 30 states,
//! 30 actions, two hidden layers of 128 units and a batch of 256.

use std::time::Instant;

use jounce_learn::ddpg::{Agent, Sizes, StateAndAction};
use rand::RngExt;

const UPDATES: usize = 2001;

fn main() {
    let random = &mut foundation::random::stream(0, 0);
    let sizes = Sizes { state: 30, action: 30, hidden: 128, replay: 10_000, batch: 256 };
    let mut agent = Agent::new(sizes, Box::new(StateAndAction(60)), random);
    for _ in 0..sizes.replay {
        let episode: [f32; 60] = std::array::from_fn(|_| random.random_range(-1.0..1.0));
        let (state, action) = episode.split_at(30);
        let reward = -state.iter().zip(action).map(|(s, a)| (s + a).powi(2)).sum::<f32>();
        agent.remember(state, action, reward);
    }
    let mut times = [(); UPDATES].map(|()| {
        let start = Instant::now();
        agent.train_critic(5e-4, random);
        agent.train_actor(5e-4, random);
        start.elapsed()
    });
    times.sort();
    println!("{:.4} ms, the median of {UPDATES} updates", times[UPDATES / 2].as_secs_f64() * 1e3);
}
