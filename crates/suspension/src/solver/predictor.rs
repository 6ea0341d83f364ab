//! The continuation's predictor: it extrapolates the latest states along a path to the next one.

use super::Real;

/// How many states the prediction uses.
const ORDER: usize = 6;

pub(super) struct Predictor<T> {
    /// The input of each state that is held, oldest first.
    inputs: Vec<f64>,
    /// The states at those inputs, and then spare buffers, so that no step allocates.
    states: [Vec<T>; ORDER],
}

impl<T: Real> Predictor<T> {
    pub fn new(state: &[T]) -> Self {
        Self { inputs: Vec::with_capacity(ORDER), states: std::array::from_fn(|_| state.to_vec()) }
    }

    /// Forgets every state, and starts from one at zero input.
    pub fn restart(&mut self, state: &[T]) {
        self.inputs.clear();
        self.push(0.0, state);
    }

    /// Adds the newest state, and forgets the oldest if need be.
    pub fn push(&mut self, input: f64, state: &[T]) {
        if self.is_full() {
            self.forget(1);
        }
        self.states[self.inputs.len()].copy_from_slice(state);
        self.inputs.push(input);
    }

    pub fn is_full(&self) -> bool {
        self.inputs.len() == ORDER
    }

    pub fn last_input(&self) -> f64 {
        self.inputs[self.inputs.len() - 1]
    }

    pub fn last_state(&self) -> &[T] {
        &self.states[self.inputs.len() - 1]
    }

    pub fn len(&self) -> usize {
        self.inputs.len()
    }

    /// Forgets all but the latest states.
    pub fn keep(&mut self, latest: usize) {
        self.forget(self.len().saturating_sub(latest));
    }

    /// Makes the oldest state the newest, to go on in the other direction.
    pub fn reverse(&mut self) {
        self.inputs.reverse();
        self.states[..self.inputs.len()].reverse();
    }

    fn forget(&mut self, oldest: usize) {
        self.inputs.drain(..oldest);
        self.states.rotate_left(oldest);
    }

    /// Sets `state` to the Lagrange polynomial through the states, at `input`:
    /// `Σᵢ stateᵢ Πⱼ≠ᵢ (input - inputⱼ) / (inputᵢ - inputⱼ)`.
    #[inline(always)]
    pub fn extrapolate(&self, input: f64, state: &mut [T]) {
        let zero = state[0].splat(0.0);
        // Each term is a weight and a state. Unused ones weigh zero, so that the sum has a fixed length.
        let mut terms = [(zero, &self.states[0][..state.len()]); ORDER];
        for (index, at) in self.inputs.iter().enumerate() {
            let mut numerator = 1.0;
            let mut denominator = 1.0;
            for other in &self.inputs {
                if other != at {
                    numerator *= input - other;
                    denominator *= at - other;
                }
            }
            terms[index] =
                (zero.splat(numerator / denominator), &self.states[index][..state.len()]);
        }
        for (unknown, value) in state.iter_mut().enumerate() {
            let mut sum = zero;
            for (weight, earlier) in &terms {
                sum = sum.add_product(*weight, earlier[unknown]);
            }
            *value = sum;
        }
    }
}
