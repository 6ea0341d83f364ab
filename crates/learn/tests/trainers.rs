//! The trainers on functions that are known.

use jounce_learn::Activation::{Linear, Logistic, Squareplus};
use jounce_learn::{
    Ending, Examples, LevenbergMarquardt, Network, Regression, Regularization, Schedule,
};
use rand::RngExt;

/// Two inputs and two outputs a row, with uniform noise of this size on the outputs.
struct Data(Vec<f64>, Vec<f64>);

impl Data {
    fn new(rows: usize, noise: f64, random: &mut foundation::random::Random) -> Self {
        let inputs: Vec<f64> = (0..2 * rows).map(|_| random.random_range(-1.0..1.0)).collect();
        let exact = inputs.chunks(2).flat_map(|x| [(2.0 * x[0]).sin(), x[0] * x[1]]);
        let targets = exact.map(|y| y + noise * random.random_range(-1.0..1.0)).collect();
        Self(inputs, targets)
    }

    fn examples(&self) -> Examples<'_, f64> {
        Examples { inputs: &self.0, targets: &self.1 }
    }
}

fn true_error(network: &Network<f64>) -> f64 {
    let fresh = Data::new(500, 0.0, &mut foundation::random::stream(99, 0));
    (fresh.examples().squared_error(network) / 1000.0).sqrt()
}

/// The error on fresh rows after at most 150 epochs, and why training ended.
fn levenberg(rows: [usize; 2], noise: f64, kind: Regularization) -> (f64, Option<Ending>) {
    let random = &mut foundation::random::stream(1, 0);
    let [training, validation] = rows.map(|rows| Data::new(rows, noise, random));
    let mut network = Network::new(2, &[(16, Logistic), (2, Linear)], random);
    network.parameters_mut().iter_mut().for_each(|parameter| *parameter *= 4.0);
    let mut trainer = LevenbergMarquardt::new(network, kind);
    for _ in 0..150 {
        if trainer.ending().is_none() {
            trainer.epoch(training.examples(), validation.examples());
        }
    }
    (true_error(trainer.best()), trainer.ending())
}

#[test]
fn levenberg_marquardt_fits_exact_data_closely() {
    for kind in [Regularization::None, Regularization::Bayesian] {
        let (error, _) = levenberg([600, 0], 0.0, kind);
        assert!(error < 1e-3, "{kind:?}: {error}");
    }
}

#[test]
fn regularization_and_validation_stops_each_keep_noise_out() {
    let (overfitted, _) = levenberg([50, 0], 0.2, Regularization::None);
    let (regularized, _) = levenberg([50, 0], 0.2, Regularization::Bayesian);
    let (stopped, ending) = levenberg([50, 30], 0.2, Regularization::None);
    assert_eq!(ending, Some(Ending::Validation));
    assert!(
        regularized < 0.1 && overfitted > 2.0 * regularized.max(stopped),
        "{overfitted} {regularized} {stopped}"
    );
}

#[test]
fn adam_learns_through_outliers() {
    let random = &mut foundation::random::stream(2, 0);
    let [mut training, validation] = [1000, 100].map(|rows| Data::new(rows, 0.0, random));
    training.1.iter_mut().step_by(51).for_each(|target| *target = 100.0);
    let network = Network::new(2, &[(16, Squareplus), (16, Squareplus), (2, Linear)], random);
    let schedule = Schedule { steps: 4000, batch: 32, rate: 0.03, weight_decay: 0.0, outlier: 0.1 };
    let mut trainer = Regression::new(network, schedule);
    for share in [0.5, 1.0] {
        trainer.advance(share, training.examples(), validation.examples(), random);
    }
    assert!(true_error(trainer.best()) < 0.02, "{}", true_error(trainer.best()));
}

#[test]
fn adam_learns_from_shuffled_rows_in_their_order_even_with_fewer_than_a_batch() {
    for (rows, bound) in [(1000, 0.02), (30, 0.2)] {
        let random = &mut foundation::random::stream(2, 0);
        let training = Data::new(rows, 0.0, random);
        let network = Network::new(2, &[(16, Squareplus), (16, Squareplus), (2, Linear)], random);
        let schedule =
            Schedule { steps: 4000, batch: 32, rate: 0.03, weight_decay: 0.0, outlier: 0.1 };
        let mut trainer = Regression::new(network, schedule).on_shuffled_rows(17);
        trainer.advance(1.0, training.examples(), Examples::NONE, random);
        assert!(true_error(trainer.best()) < bound, "{rows}: {}", true_error(trainer.best()));
    }
}
