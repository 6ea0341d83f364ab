//! Levenberg-Marquardt training, with or without Bayesian regularization.
//!
//! For n errors e with Jacobian J and P parameters w, the cost is βΣe² + αΣw². A step d solves
//! (βJᵀJ + (α + μ)I)d = −(βJᵀe + αw). Regularization sets α = γ/(2Σw²) and β = (n − γ)/(2Σe²),
//! where γ = P − α tr((βJᵀJ + αI)⁻¹) counts the parameters that the data determine.

use faer::linalg::matmul::matmul;
use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::linalg::solvers::{Llt, Solve};
use faer::linalg::triangular_inverse::invert_lower_triangular;
use faer::{Accum, Mat, Par, Side, unzip, zip};

use crate::network::columns;
use crate::{Examples, Network, Pass, Real};

/// The damping μ at the start.
const FIRST_DAMPING: f64 = 1e-3;
/// μ is divided by this after a step that lowers the cost, and multiplied after one that does not.
const DAMPING_FACTOR: f64 = 10.0;
const LEAST_DAMPING: f64 = 1e-20;
const MOST_DAMPING: f64 = 1e10;
const LEAST_GRADIENT: f64 = 1e-7;
const MOST_EPOCHS: usize = 1000;
const MOST_VALIDATION_FAILURES: usize = 6;

/// The examples whose Jacobian is held at once.
const BLOCK: usize = 512;

/// What holds the parameters back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Regularization {
    /// Nothing: α = 0 and β = 1.
    None,
    /// α and β follow from the evidence, at every epoch.
    Bayesian,
}

/// Why training has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The gradient has vanished, or no damping gives a step that lowers the cost.
    Converged,
    /// The validation error has stayed above its least for six epochs.
    Validation,
    /// A thousand epochs are done.
    Epochs,
}

/// A network in training, and its best state so far. JᵀJ is formed in the network's precision,
/// and factored in `f64`.
#[derive(Clone, Debug)]
pub struct LevenbergMarquardt<T> {
    network: Network<T>,
    regularization: Regularization,
    /// α, the cost's weight on the squared parameters.
    alpha: f64,
    /// β, its weight on the squared errors.
    beta: f64,
    /// μ, which shortens a step and turns it toward the gradient.
    damping: f64,
    epochs: usize,
    /// The epochs since the validation error was last at its least.
    validation_failures: usize,
    best: Network<T>,
    /// The sum of the squared errors of `best` on the validation rows.
    best_error: f64,
    ending: Option<Ending>,
}

impl<T: Real> LevenbergMarquardt<T> {
    /// Starts from this network.
    pub fn new(network: Network<T>, regularization: Regularization) -> Self {
        Self {
            best: network.clone(),
            best_error: f64::INFINITY,
            network,
            regularization,
            alpha: 0.0,
            beta: 1.0,
            damping: FIRST_DAMPING,
            epochs: 0,
            validation_failures: 0,
            ending: None,
        }
    }

    /// The state with the least validation error; with no validation rows, the latest.
    pub fn best(&self) -> &Network<T> {
        &self.best
    }

    /// The best state's sum of squared errors on the validation rows.
    pub fn validation_error(&self) -> f64 {
        self.best_error
    }

    /// Why no more epochs should be run, once that is so.
    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// Goes back to the best state and forgets any ending, to train on other rows.
    pub fn resume(&mut self) {
        self.network = self.best.clone();
        self.damping = FIRST_DAMPING;
        self.validation_failures = 0;
        self.ending = None;
    }

    /// Takes one step on all of `training`, and judges it on `validation`.
    pub fn epoch(&mut self, training: Examples<T>, validation: Examples<T>) {
        let (gram, gradient, error) = self.normal_equations(training);
        if self.regularization == Regularization::Bayesian {
            self.weigh_evidence(&gram, error, training.targets.len() as f64);
        }
        let parameters = self.network.parameters();
        let slope = Mat::from_fn(parameters.len(), 1, |row, _| {
            self.beta * gradient[(row, 0)] + self.alpha * parameters[row].into()
        });
        let moved = slope.norm_l2() > LEAST_GRADIENT && self.step(&gram, &slope, error, training);
        self.epochs += 1;
        let error = validation.squared_error(&self.network);
        self.validation_failures += 1;
        if error <= self.best_error {
            self.best = self.network.clone();
            self.best_error = error;
            self.validation_failures = 0;
        }
        self.ending = if !moved {
            Some(Ending::Converged)
        } else if self.validation_failures >= MOST_VALIDATION_FAILURES {
            Some(Ending::Validation)
        } else {
            (self.epochs >= MOST_EPOCHS).then_some(Ending::Epochs)
        };
    }

    /// The lower triangle of JᵀJ, Jᵀe and Σe².
    fn normal_equations(&self, training: Examples<T>) -> (Mat<f64>, Mat<f64>, f64) {
        use BlockStructure::{Rectangular, TriangularLower};
        let network = &self.network;
        let count = network.parameters().len();
        let (mut gram, mut gradient) = (Mat::<T>::zeros(count, count), Mat::<T>::zeros(count, 1));
        let pass = &mut Pass::default();
        let mut jacobian = Vec::new();
        let mut squares = 0.0;
        for block in training.blocks(network, BLOCK) {
            let pairs = network.forward(block.inputs, pass).iter().zip(block.targets);
            let errors: Vec<T> = pairs.map(|(&output, &target)| output - target).collect();
            squares += sum_of_squares(&errors);
            jacobian.resize(errors.len() * count, T::zero());
            network.jacobian(pass, &mut jacobian);
            let transposed = columns(&jacobian, count);
            let one = T::one();
            matmul(
                &mut gradient,
                Accum::Add,
                transposed,
                columns(&errors, errors.len()),
                one,
                Par::Seq,
            );
            triangular::matmul(
                &mut gram,
                TriangularLower,
                Accum::Add,
                transposed,
                Rectangular,
                transposed.transpose(),
                Rectangular,
                one,
                Par::Seq,
            );
        }
        let widen = |matrix: Mat<T>| zip!(&matrix).map(|unzip!(value)| (*value).into());
        (widen(gram), widen(gradient), squares)
    }

    /// Factors βJᵀJ + shift·I, unless rounding has made it indefinite.
    fn factor(&self, gram: &Mat<f64>, shift: f64) -> Option<Llt<f64>> {
        let mut matrix = self.beta * gram;
        (0..matrix.nrows()).for_each(|index| matrix[(index, index)] += shift);
        matrix.llt(Side::Lower).ok()
    }

    /// Sets α and β as the module's header gives them, from Σe² over n = `error_count` errors.
    fn weigh_evidence(&mut self, gram: &Mat<f64>, error: f64, error_count: f64) {
        let count = gram.nrows();
        let mut determined = count as f64;
        if self.epochs > 0 {
            let Some(factors) = self.factor(gram, self.alpha) else { return };
            let mut inverse = Mat::zeros(count, count);
            invert_lower_triangular(inverse.as_mut(), factors.L(), Par::Seq);
            // With A = LLᵀ, tr(A⁻¹) is the sum of the squares of L⁻¹.
            determined -= self.alpha * inverse.squared_norm_l2();
        }
        let alpha = determined / (2.0 * sum_of_squares(self.network.parameters()));
        let beta = (error_count - determined) / (2.0 * error);
        let or_one = |weight: f64| if weight > 0.0 && weight.is_finite() { weight } else { 1.0 };
        (self.alpha, self.beta) = (or_one(alpha), or_one(beta));
    }

    /// Raises the damping until a step lowers the cost, and says whether one did.
    fn step(&mut self, gram: &Mat<f64>, slope: &Mat<f64>, error: f64, on: Examples<T>) -> bool {
        let (alpha, beta) = (self.alpha, self.beta);
        let cost = |error: f64, network: &Network<T>| {
            beta * error + alpha * sum_of_squares(network.parameters())
        };
        while self.damping <= MOST_DAMPING {
            if let Some(factors) = self.factor(gram, alpha + self.damping) {
                let step = factors.solve(slope);
                let mut trial = self.network.clone();
                for (parameter, &change) in
                    trial.parameters_mut().iter_mut().zip(step.col(0).iter())
                {
                    *parameter -= T::of(change);
                }
                if cost(on.squared_error(&trial), &trial) < cost(error, &self.network) {
                    self.network = trial;
                    self.damping = (self.damping / DAMPING_FACTOR).max(LEAST_DAMPING);
                    return true;
                }
            }
            // Damping far below α changes nothing, and each try costs a factorization.
            self.damping = (self.damping * DAMPING_FACTOR).max(alpha);
        }
        false
    }
}

fn sum_of_squares<T: Real>(values: &[T]) -> f64 {
    values.iter().map(|&value| value.into().powi(2)).sum()
}
