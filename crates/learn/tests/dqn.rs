//! The DQN agent against a task whose values are known.

use jounce_learn::Pass;
use jounce_learn::dqn::{Agent, Settings, best_action};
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

/// An action `a` from −1 to 1 pays `1 − (a − s)²` in the state `s`, and only three actions are tried.
#[test]
fn features_give_the_values_of_actions_that_were_never_taken() {
    let random = &mut foundation::random::stream(0, 0);
    let amount = |action: usize| action as f32 / 2.0 - 1.0;
    let pay = |state: f32, action: usize| 1.0 - (amount(action) - state).powi(2);
    let features: Vec<_> =
        (0..5).map(|action| vec![1.0, amount(action), amount(action).powi(2)]).collect();
    let settings = Settings {
        state: 1,
        actions: 5,
        hidden: 16,
        replay: 1000,
        batch: 32,
        discount: 0.0,
        target_interval: 100,
    };
    let mut agent = Agent::with_features(settings, &features, random);
    for step in 0..3000 {
        let (state, action) = ([-0.5, 0.5][step % 2], 2 * (step % 3));
        agent.remember(&[state], action, pay(state, action), &[state]);
        agent.train(2e-3, random);
    }
    for (state, best) in [(-0.5, 1), (0.5, 3)] {
        let values = agent.network().forward(&[state], &mut Pass::default()).to_vec();
        assert_eq!(values, agent.values(&[state]));
        assert!(
            (0..5).all(|action| (values[action] - pay(state, action)).abs() < 0.03),
            "{values:?}"
        );
        assert_eq!(best_action(&values), best);
    }
}
