//! Polynomials in the Laplace variable, of the few degrees that a quarter car and its filters have.

use std::ops::{Add, Mul, Sub};

use nalgebra::{Complex, DMatrix, Schur};

/// A car with an integrator, a road and the comfort filter have 14 poles.
const TERMS: usize = 15;

/// A polynomial in a fixed array, so that arithmetic allocates nothing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Polynomial {
    /// The coefficients, from the constant upward.
    coefficients: [f64; TERMS],
    degree: usize,
}

impl Polynomial {
    /// From its coefficients, from the constant upward. Zeros at the top do not count toward the degree.
    pub fn new(given: &[f64]) -> Self {
        let mut coefficients = [0.0; TERMS];
        coefficients[..given.len()].copy_from_slice(given);
        Self { coefficients, degree: given.iter().rposition(|&value| value != 0.0).unwrap_or(0) }
    }

    /// The coefficient of a power.
    pub fn of(&self, power: usize) -> f64 {
        self.coefficients[power]
    }

    fn terms(&self) -> &[f64] {
        &self.coefficients[..=self.degree]
    }

    /// Divided by s, which must be a factor.
    pub fn over_s(&self) -> Self {
        Self::new(&self.coefficients[1..])
    }

    /// Its value at `s = jω`.
    pub fn at(&self, omega: f64) -> Complex<f64> {
        let terms = self.terms().iter().rev();
        terms.fold(Complex::default(), |sum: Complex<f64>, &term| {
            Complex::new(term - sum.im * omega, sum.re * omega)
        })
    }

    /// The real part of `self(jω) · conj(other(jω))`, as a polynomial in ω².
    pub fn times_conjugate(&self, other: &Self) -> Self {
        let mut product = [0.0; TERMS];
        for (i, a) in self.terms().iter().enumerate() {
            for (j, b) in other.terms().iter().enumerate().skip(i % 2).step_by(2) {
                product[(i + j) / 2] += if (i.abs_diff(j) / 2) % 2 == 0 { a * b } else { -a * b };
            }
        }
        Self::new(&product)
    }

    /// Its roots: the eigenvalues of its companion matrix, scaled so that they are near 1.
    pub fn roots(&self) -> Vec<Complex<f64>> {
        let zeros = self.terms().iter().position(|&term| term != 0.0).unwrap_or(self.degree);
        let terms = &self.terms()[zeros..];
        let degree = self.degree - zeros;
        let mut roots = vec![Complex::default(); zeros];
        if degree > 0 {
            let scale = (terms[0] / terms[degree]).abs().powf(1.0 / degree as f64);
            let entry = |row: usize, column: usize| match row {
                0 => -terms[degree - 1 - column] / terms[degree] / scale.powi(column as i32 + 1),
                _ => f64::from(row == column + 1),
            };
            let companion = DMatrix::from_fn(degree, degree, entry);
            if let Some(schur) = Schur::try_new(companion, f64::EPSILON, 1000) {
                roots.extend(schur.complex_eigenvalues().iter().map(|root| root * scale));
            }
        }
        roots
    }

    /// Whether every root is in the left half-plane.
    pub fn is_stable(&self) -> bool {
        Self::new(&[0.0]).variance_over(self).is_some()
    }

    /// The variance of unit white noise through `self / denominator`, which is strictly proper; none
    /// if that is unstable. Routh's reduction gives what the Lyapunov equation of any realization
    /// does, in n² operations and whatever the scales.
    pub fn variance_over(&self, denominator: &Self) -> Option<f64> {
        let mut numerator = self.coefficients;
        let mut reduced = denominator.coefficients;
        let mut variance = 0.0;
        for top in (1..=denominator.degree).rev() {
            let (alpha, beta) =
                (reduced[top] / reduced[top - 1], numerator[top - 1] / reduced[top - 1]);
            if !(alpha > 0.0 && alpha.is_finite()) {
                return None;
            }
            variance += beta * beta / (2.0 * alpha);
            for power in (0..top).rev().step_by(2) {
                numerator[power] -= beta * reduced[power];
                reduced[power + 1] -= alpha * reduced[power];
            }
        }
        Some(variance)
    }
}

impl Add for Polynomial {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(&std::array::from_fn::<_, TERMS, _>(|power| self.of(power) + other.of(power)))
    }
}

impl Sub for Polynomial {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(&std::array::from_fn::<_, TERMS, _>(|power| self.of(power) - other.of(power)))
    }
}

impl Mul<f64> for Polynomial {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self::new(&self.coefficients.map(|term| term * factor))
    }
}

impl Mul for Polynomial {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let mut product = [0.0; TERMS];
        for (i, a) in self.terms().iter().enumerate() {
            for (j, b) in other.terms().iter().enumerate() {
                product[i + j] += a * b;
            }
        }
        Self::new(&product)
    }
}
