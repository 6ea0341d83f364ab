//! The optimizer of Kingma and Ba, "Adam: A Method for Stochastic Optimization".

use crate::Real;
use crate::real::vectorized;

// The paper's β₁, β₂ and ε.
const MEAN_DECAY: f64 = 0.9;
const SQUARE_DECAY: f64 = 0.999;
const EPSILON: f64 = 1e-8;

/// Far below `EPSILON`, yet its square is a normal `f32`. A dead unit's moments would otherwise
/// decay into subnormal numbers, which many processors handle a hundred times slower.
const NEGLIGIBLE: f64 = 1e-16;

/// Running means of each parameter's gradient and of its square.
#[derive(Clone, Debug)]
pub struct Adam<T> {
    means: Vec<T>,
    squares: Vec<T>,
    steps: f64,
}

impl<T: Real> Adam<T> {
    /// An optimizer for this many parameters.
    pub fn new(count: usize) -> Self {
        Self { means: vec![T::zero(); count], squares: vec![T::zero(); count], steps: 0.0 }
    }

    /// Moves the parameters against the gradient, each by about `rate` at most.
    pub fn step(&mut self, parameters: &mut [T], gradient: &[T], rate: f64) {
        assert!(parameters.len() == self.means.len() && gradient.len() == self.means.len());
        self.steps += 1.0;
        // The means start at zero; these factors undo that bias.
        let rate = T::of(rate / (1.0 - MEAN_DECAY.powf(self.steps)));
        let unbias = T::of((1.0 - SQUARE_DECAY.powf(self.steps)).recip());
        let moments = self.means.iter_mut().zip(&mut self.squares);
        vectorized!(for ((parameter, &slope), (mean, square)) in
            parameters.iter_mut().zip(gradient).zip(moments)
        {
            let slope = flush(slope, NEGLIGIBLE);
            *mean = flush(blend(*mean, slope, MEAN_DECAY), NEGLIGIBLE);
            *square = flush(blend(*square, slope * slope, SQUARE_DECAY), NEGLIGIBLE * NEGLIGIBLE);
            *parameter -= rate * *mean / ((*square * unbias).sqrt() + T::of(EPSILON));
        });
    }
}

/// One step of an exponential moving average.
#[inline(always)]
fn blend<T: Real>(old: T, new: T, decay: f64) -> T {
    T::of(decay) * old + T::of(1.0 - decay) * new
}

/// Zero in place of a value whose size is below `least`.
#[inline(always)]
fn flush<T: Real>(value: T, least: f64) -> T {
    if value.abs() < T::of(least) { T::zero() } else { value }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_steady_gradient_moves_each_parameter_by_the_rate() {
        let (mut adam, mut parameters) = (Adam::<f64>::new(2), [0.0, 1.0]);
        for _ in 0..10 {
            adam.step(&mut parameters, &[300.0, -0.02], 0.01);
        }
        assert!((parameters[0] + 0.1).abs() < 1e-6 && (parameters[1] - 1.1).abs() < 1e-6);
    }

    #[test]
    fn idle_moments_reach_zero_without_turning_subnormal() {
        let mut adam = Adam::<f32>::new(2);
        adam.step(&mut [0.0; 2], &[1.0, 1e-20], 0.01);
        for _ in 0..100_000 {
            adam.step(&mut [0.0; 2], &[0.0; 2], 0.01);
            assert!(!adam.means.iter().chain(&adam.squares).any(|moment| moment.is_subnormal()));
        }
        assert_eq!((adam.means, adam.squares), (vec![0.0; 2], vec![0.0; 2]));
    }
}
