//! MO-MPO with learned critics, on a problem with a continuous value and a choice.

use jounce_learn::Pass;
use jounce_learn::mompo::{Actions, Actor, Critics, Policy};
use rand::RngExt;

/// The state is a side, ±1, and two priorities, as −1 for 0.1 and 1 for 0.9. Both objectives want the option of that side. One
/// wants the value at side − 0.5 and the other at side + 0.5.
fn rewards(state: &[f32], action: &[f32], scale: f32) -> [f32; 2] {
    let bonus = action[if state[0] > 0.0 { 3 } else { 1 }];
    let [low, high] = [-0.5, 0.5].map(|offset| bonus - (action[0] - state[0] - offset).powi(2));
    [low, scale * high]
}

/// The best action on each side at equal priorities, and then with the second one raised.
fn solve(seed: u64, scale: f32) -> [Vec<f32>; 3] {
    let random = &mut foundation::random::stream(seed, 0);
    let mut actor =
        Actor::new(Policy::new(3, Actions { continuous: 1, choices: vec![3] }, 32, random));
    let mut critics = Critics::new(actor.policy(), 2, 32, 0.5, random);
    let state = |random: &mut foundation::random::Random| {
        [
            if random.random() { 1.0 } else { -1.0 },
            random.random_range(-1.0..1.0),
            random.random_range(-1.0..1.0),
        ]
    };
    for update in 0..1200 {
        let states = [(); 32].map(|()| state(random));
        let actions = actor.policy().draw(states.as_flattened(), 16, random);
        for (now, action) in states.iter().zip(actions.chunks(16 * 4)) {
            critics.remember(now, &action[..4], &state(random), &rewards(now, action, scale));
        }
        critics.train(actor.policy(), 5e-3, random);
        if update >= 300 {
            let priorities: Vec<_> = states
                .iter()
                .flat_map(|state| [state[1], state[2]].map(|power| 0.3 * 3_f32.powf(power)))
                .collect();
            let values = critics.values(states.as_flattened(), &actions);
            actor.improve(
                states.as_flattened(),
                &actions,
                &values,
                &priorities,
                2e-3 * (1.0 - f64::from(update) / 1200.0),
            );
        }
    }
    [[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, -1.0, 1.0]]
        .map(|state| actor.policy().best(&state, &mut Pass::default()))
}

#[test]
fn it_finds_the_known_answer_whatever_a_rewards_scale() {
    let values = [1, 2, 3].map(|seed| {
        let [left, right, raised] = solve(seed, 1.0);
        assert_eq!([&left[1..], &right[1..]], [[1.0, 0.0, 0.0], [0.0, 0.0, 1.0]]);
        assert!(
            (left[0] + 1.0).abs() < 0.15 && (right[0] - 1.0).abs() < 0.15,
            "{left:?} {right:?}"
        );
        assert!(raised[0] > right[0] + 0.05, "{raised:?}");
        right[0]
    });
    let spread = values.iter().copied().fold(f32::NAN, f32::max)
        - values.iter().copied().fold(f32::NAN, f32::min);
    assert!((solve(1, 100.0)[1][0] - values[0]).abs() < 0.5 * spread);
}
