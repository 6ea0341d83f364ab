//! The continuation's predictor: it extrapolates the latest states along a path to the next one.

use super::{Real, Vec3};

/// How many states the prediction uses, each with its tangent.
const STATES: usize = 3;

/// A solved point of a path.
struct Point<T> {
    input: f64,
    state: Vec<T>,
    /// The state's derivative by the input.
    tangent: Vec<T>,
}

pub(super) struct Predictor<T> {
    /// The points that are held, oldest first, and then spare ones, so that no step allocates.
    points: [Point<T>; STATES],
    held: usize,
}

impl<T: Real> Predictor<T> {
    pub fn new(state: &[T]) -> Self {
        let point = |_| Point { input: 0.0, state: state.to_vec(), tangent: state.to_vec() };
        Self { points: std::array::from_fn(point), held: 1 }
    }

    /// Forgets every point, and starts from a state at zero input. Its tangent is not known, so the
    /// first step must stay at zero.
    pub fn restart(&mut self, state: &[T]) {
        self.held = 1;
        let first = &mut self.points[0];
        first.input = 0.0;
        first.state.copy_from_slice(state);
        first.tangent.fill(state[0].splat(0.0));
    }

    /// Adds the newest point. It replaces one at the same input, or else the oldest if need be.
    /// The `rates` of the first `bodies` hold angular velocities, where the state has Gibbs vectors.
    #[inline(always)]
    pub fn push(&mut self, input: f64, state: &[T], rates: &[T], bodies: usize) {
        if input == self.last_input() {
            self.held -= 1;
        }
        self.keep(STATES - 1);
        let newest = &mut self.points[self.held];
        self.held += 1;
        newest.input = input;
        newest.state.copy_from_slice(state);
        newest.tangent.copy_from_slice(rates);
        for first in (3..6 * bodies).step_by(6) {
            let change = Vec3::at(state, first).gibbs_change(Vec3::at(rates, first));
            newest.tangent[first..][..3].copy_from_slice(&change.to_array());
        }
    }

    pub fn is_full(&self) -> bool {
        self.held == STATES
    }

    pub fn last_input(&self) -> f64 {
        self.points[self.held - 1].input
    }

    pub fn last_state(&self) -> &[T] {
        &self.points[self.held - 1].state
    }

    /// Forgets all but the latest points.
    pub fn keep(&mut self, latest: usize) {
        let forgotten = self.held.saturating_sub(latest);
        self.points.rotate_left(forgotten);
        self.held -= forgotten;
    }

    /// Makes the oldest point the newest, to go on in the other direction.
    pub fn reverse(&mut self) {
        self.points[..self.held].reverse();
    }

    /// Sets `state` to the Hermite polynomial through the points, at the input x:
    /// `Σᵢ lᵢ(x)² (stateᵢ + (x - xᵢ) (tangentᵢ - 2 lᵢ'(xᵢ) stateᵢ))`, with Lagrange's basis
    /// `lᵢ(x) = Πⱼ≠ᵢ (x - xⱼ) / (xᵢ - xⱼ)`.
    #[inline(always)]
    pub fn extrapolate(&self, input: f64, state: &mut [T]) {
        let (zero, size) = (state[0].splat(0.0), state.len());
        let held = &self.points[..self.held];
        // Each term is a weight and a vector. Unused ones weigh zero, so that the sum has a fixed length.
        let mut terms = [[(zero, &held[0].state[..size]); 2]; STATES];
        for (terms, point) in terms.iter_mut().zip(held) {
            let (mut basis, mut basis_slope) = (1.0, 0.0);
            for other in held.iter().filter(|other| other.input != point.input) {
                let inverse_gap = 1.0 / (point.input - other.input);
                basis *= (input - other.input) * inverse_gap;
                basis_slope += inverse_gap;
            }
            let (square, ahead) = (basis * basis, input - point.input);
            *terms = [
                (zero.splat(square * (1.0 - 2.0 * ahead * basis_slope)), &point.state[..size]),
                (zero.splat(square * ahead), &point.tangent[..size]),
            ];
        }
        for (unknown, value) in state.iter_mut().enumerate() {
            let mut sum = zero;
            for (weight, vector) in terms.as_flattened() {
                sum = sum.add_product(*weight, vector[unknown]);
            }
            *value = sum;
        }
    }
}
