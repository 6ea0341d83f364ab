//! What a layer does to its weighted sums.

use crate::real::{Real, exp_m1, vectorized};

/// A layer's element-wise function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Activation {
    /// max(0, z)
    Relu,
    /// tanh z
    Tanh,
    /// 1/(1 + e⁻ᶻ)
    Logistic,
    /// (z + √(z² + 1))/2: a smooth ReLU
    Squareplus,
    /// z
    Linear,
}

impl Activation {
    /// Replaces each sum z by f(z).
    pub(crate) fn apply<T: Real>(self, sums: &mut [T]) {
        vectorized!(match self {
            Self::Relu => map(sums, |z| if z < T::zero() { T::zero() } else { z }),
            Self::Tanh => map(sums, tanh),
            Self::Logistic => map(sums, logistic),
            Self::Squareplus => map(sums, |z| T::of(0.5) * (z + (z * z + T::one()).sqrt())),
            Self::Linear => {}
        });
    }

    /// The chain rule: multiplies each derivative by f′(z), which follows from the output y = f(z).
    pub(crate) fn chain<T: Real>(self, outputs: &[T], slopes: &mut [T]) {
        vectorized!(match self {
            Self::Relu =>
                scale(slopes, outputs, |y| if y > T::zero() { T::one() } else { T::zero() }),
            Self::Tanh => scale(slopes, outputs, |y| T::one() - y * y),
            Self::Logistic => scale(slopes, outputs, |y| y * (T::one() - y)),
            Self::Squareplus => scale(slopes, outputs, |y| y * y / (y * y + T::of(0.25))),
            Self::Linear => {}
        });
    }
}

/// The hyperbolic tangent (e²ᶻ − 1)/(e²ᶻ + 1), with no branch or call, so that loops over it vectorize.
#[inline(always)]
pub fn tanh<T: Real>(z: T) -> T {
    let grown = exp_m1(z + z);
    grown / (grown + T::of(2.0))
}

/// Replaces logits by their probabilities.
pub fn softmax<T: Real>(logits: &mut [T]) {
    // Taking the greatest logit from each keeps the exponentials at or below 1.
    let greatest =
        logits.iter().fold(logits[0], |most, &logit| if logit > most { logit } else { most });
    vectorized!(map(logits, |z| T::one() / (exp_m1(greatest - z) + T::one())));
    let total = logits.iter().fold(T::zero(), |total, &share| total + share);
    map(logits, |share| share / total);
}

#[inline(always)]
fn logistic<T: Real>(z: T) -> T {
    T::one() / (exp_m1(-z) + T::of(2.0))
}

#[inline(always)]
fn map<T: Real>(values: &mut [T], function: impl Fn(T) -> T) {
    for value in values {
        *value = function(*value);
    }
}

#[inline(always)]
fn scale<T: Real>(slopes: &mut [T], outputs: &[T], derivative: impl Fn(T) -> T) {
    for (slope, &output) in slopes.iter_mut().zip(outputs) {
        *slope *= derivative(output);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn agrees_with_the_standard_library<T: Real>(tolerance: f64) {
        let grid = (-5000..5000).map(|i| f64::from(i) / 101.0);
        let sums: Vec<T> = grid.chain([1e-20, -1e-5, 1e30, -1e30]).map(T::of).collect();
        let (mut tanh, mut logistic) = (sums.clone(), sums.clone());
        Activation::Tanh.apply(&mut tanh);
        Activation::Logistic.apply(&mut logistic);
        for i in 0..sums.len() {
            let [z, tanh, logistic] = [sums[i], tanh[i], logistic[i]].map(Into::<f64>::into);
            assert!((tanh - z.tanh()).abs() <= tolerance * z.tanh().abs(), "tanh {z}");
            assert!((logistic - 1.0 / (1.0 + (-z).exp())).abs() <= tolerance, "logistic {z}");
        }
    }

    #[test]
    fn tanh_and_the_logistic_are_right_to_rounding() {
        agrees_with_the_standard_library::<f32>(3e-7);
        agrees_with_the_standard_library::<f64>(1e-15);
    }

    #[test]
    fn no_activation_hides_a_nan() {
        for activation in [Activation::Relu, Activation::Tanh, Activation::Logistic] {
            let mut sums = [f32::NAN; 40];
            activation.apply(&mut sums);
            assert!(sums.iter().all(|y| y.is_nan()));
        }
    }
}
