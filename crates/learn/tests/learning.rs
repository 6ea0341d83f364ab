//! Gradients against finite differences, and learners at work.

use jounce_learn::Activation::{Linear, Logistic, Relu, Squareplus, Tanh};
use jounce_learn::ddpg::{Agent, Sizes, StateAndAction};
use jounce_learn::{Adam, Network, Pass, Real, Replay};
use rand::RngExt;

fn draw<T: Real>(count: usize, random: &mut foundation::random::Random) -> Vec<T> {
    (0..count).map(|_| T::of(random.random_range(-1.0..1.0))).collect()
}

/// A network of random shape, with a batch of inputs and a slope for each output.
fn random_case<T: Real>(seed: u64) -> (Network<T>, Vec<T>, Vec<T>) {
    let random = &mut foundation::random::stream(seed, 0);
    let activations = [Relu, Tanh, Logistic, Squareplus, Linear];
    let shape: Vec<_> = (0..random.random_range(1..4))
        .map(|_| (random.random_range(1..24), activations[random.random_range(0..5)]))
        .collect();
    let (inputs, rows) = (random.random_range(1..20), random.random_range(1..30));
    let network = Network::new(inputs, &shape, random);
    (network, draw(rows * inputs, random), draw(rows * shape[shape.len() - 1].0, random))
}

/// The derivatives by the parameters, and then by the inputs.
fn gradients<T: Real>(seed: u64, pass: &mut Pass<T>) -> Vec<T> {
    let (network, inputs, slopes) = random_case(seed);
    let mut gradient = vec![T::of(f64::NAN); network.parameters().len()];
    network.forward(&inputs, pass);
    network.parameter_gradient(&slopes, pass, &mut gradient);
    gradient.extend(network.input_gradient(&slopes, pass));
    gradient
}

#[test]
fn the_jacobians_rows_sum_to_the_gradient() {
    for seed in 0..60 {
        let ((network, inputs, slopes), pass) = (random_case::<f64>(seed), &mut Pass::default());
        let count = network.parameters().len();
        let mut jacobian = vec![f64::NAN; slopes.len() * count];
        network.forward(&inputs, pass);
        network.jacobian(pass, &mut jacobian);
        for (index, expected) in gradients::<f64>(seed, pass)[..count].iter().enumerate() {
            let terms = jacobian.chunks(count).zip(&slopes).map(|(row, slope)| row[index] * slope);
            assert!((terms.sum::<f64>() - expected).abs() < 1e-12);
        }
    }
}

#[test]
fn the_forward_pass_follows_the_parameters_layout() {
    let random = &mut foundation::random::stream(0, 0);
    let mut network = Network::new(2, &[(2, Relu), (1, Linear)], random);
    network.parameters_mut().copy_from_slice(&[1.0, 2.0, 3.0, -4.0, 0.5, 1.0, 10.0, 100.0, 7.0]);
    let pass = &mut Pass::default();
    assert_eq!(network.forward(&[1.0, 0.0, 0.0, 1.0], pass), [322.0, 42.0]);
    assert!(network.forward(&[], pass).is_empty());
}

#[test]
fn gradients_equal_finite_differences_in_both_precisions() {
    const STEP: f64 = 1e-7;
    let (mut double, mut single) = (Pass::default(), Pass::default());
    for seed in 0..60 {
        let (exact, rough) = (gradients::<f64>(seed, &mut double), gradients(seed, &mut single));
        let (network, inputs, slopes) = random_case::<f64>(seed);
        let count = network.parameters().len();
        assert_eq!(exact.len(), count + inputs.len());
        let mut loss = |index: usize, step: f64| {
            let (mut network, mut inputs) = (network.clone(), inputs.clone());
            match index.checked_sub(count) {
                None => network.parameters_mut()[index] += step,
                Some(input) => inputs[input] += step,
            }
            let outputs = network.forward(&inputs, &mut double);
            outputs.iter().zip(&slopes).map(|(output, slope)| output * slope).sum::<f64>()
        };
        for (index, (exact, rough)) in exact.into_iter().zip::<Vec<f32>>(rough).enumerate() {
            let difference = (loss(index, STEP) - loss(index, -STEP)) / (2.0 * STEP);
            assert!((exact - difference).abs() < 1e-6, "seed {seed}: {exact} and {difference}");
            assert!((exact - f64::from(rough)).abs() < 1e-5, "seed {seed}: {exact} and {rough}");
        }
    }
}

#[test]
fn adam_fits_a_network_to_a_sine() {
    let random = &mut foundation::random::stream(1, 0);
    let mut network = Network::new(1, &[(16, Tanh), (1, Linear)], random);
    let mut gradient = network.parameters().to_vec();
    let (mut adam, mut pass) = (Adam::new(gradient.len()), Pass::default());
    let errors = |network: &Network<f64>, inputs: &[f64], pass: &mut Pass<f64>| -> Vec<f64> {
        network.forward(inputs, pass).iter().zip(inputs).map(|(y, x)| y - (3.0 * x).sin()).collect()
    };
    for step in 0..4000 {
        let slopes = errors(&network, &draw(32, random), &mut pass);
        network.parameter_gradient(&slopes, &mut pass, &mut gradient);
        adam.step(network.parameters_mut(), &gradient, 0.02 * 0.999_f64.powi(step));
    }
    assert!(errors(&network, &draw(200, random), &mut pass).iter().all(|e| e.abs() < 0.05));
}

#[test]
fn a_replay_buffer_draws_evenly_from_its_latest_rows() {
    let (mut replay, random) = (Replay::new(2, 4), &mut foundation::random::stream(2, 0));
    (0..7_u8).map(f32::from).for_each(|row| replay.push(&[&[row], &[-row]]));
    let mut counts = [0; 7];
    for _ in 0..4000 {
        let row = replay.draw(random);
        assert_eq!(row[0], -row[1]);
        counts[row[0] as usize] += 1;
    }
    assert_eq!(counts[..3], [0; 3]);
    assert!(counts[3..].iter().all(|count| (900..1100).contains(count)));
}

#[test]
fn the_agent_learns_the_best_action_for_each_state() {
    let miss = |s: &[f32], a: &[f32]| (a[0] - s[0] * s[1]).powi(2) + (a[1] + 0.7 * s[0]).powi(2);
    for seed in 0..3 {
        let random = &mut foundation::random::stream(seed, 0);
        let sizes = Sizes { state: 2, action: 2, hidden: 48, replay: 4000, batch: 64 };
        let mut agent = Agent::new(sizes, Box::new(StateAndAction(4)), random);
        let unseen = draw(2 * 500, random);
        let mean_miss = |agent: &Agent| {
            let pass = &mut Pass::default();
            let actions = agent.actor().forward(&unseen, pass).chunks(2);
            unseen.chunks(2).zip(actions).map(|(s, a)| miss(s, a)).sum::<f32>() / 500.0
        };
        assert!(mean_miss(&agent) > 0.2);
        for _ in 0..3000 {
            let (state, action) = (draw(2, random), draw(2, random));
            agent.remember(&state, &action, -miss(&state, &action));
            agent.train_critic(2e-3, random);
            agent.train_actor(5e-4, random);
        }
        assert!(mean_miss(&agent) < 0.02, "seed {seed}: {}", mean_miss(&agent));
    }
}
