//! The DQN agent against a task whose values are known.

use jounce_learn::dqn::{Agent, Settings};
use rand::RngExt;

/// In a corridor of five cells, a step left pays 0.1 at once. Only a step right from the last cell
/// pays 1, and stays there; so going right from cell `c` is worth `0.8^(4 - c) / (1 - 0.8)`.
#[test]
fn it_learns_to_pass_up_a_small_reward_for_a_distant_one() {
    let seen = |cell: usize| -> [f32; 5] { std::array::from_fn(|place| f32::from(place == cell)) };
    for seed in 0..3 {
        let random = &mut foundation::random::stream(seed, 0);
        let settings = Settings {
            state: 5,
            actions: 2,
            hidden: 16,
            replay: 1000,
            batch: 32,
            discount: 0.8,
            target_interval: 100,
        };
        let mut agent = Agent::new(settings, random);
        for _ in 0..5000 {
            let cell = random.random_range(0..5_usize);
            let action = agent.act(&seen(cell), 0.5, random);
            let (next, reward) = match action {
                0 => (cell.saturating_sub(1), 0.1),
                _ => (4.min(cell + 1), f32::from(cell == 4)),
            };
            agent.remember(&seen(cell), action, reward, &seen(next));
            agent.train(2e-3, random);
        }
        for cell in 0..5 {
            let (value, exact) =
                (agent.values(&seen(cell))[1], 5.0 * 0.8_f32.powi(4 - cell as i32));
            assert!((value / exact - 1.0).abs() < 0.03, "cell {cell}: {value}, not {exact}");
            assert_eq!(agent.act(&seen(cell), 0.0, random), 1);
        }
    }
}
