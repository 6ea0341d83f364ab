//! The linear-quadratic regulator: `f = -K x` minimizes `∫ xᵀQx + 2 xᵀN f + R f² dt`.
//!
//! With one actuator, the optimal characteristic polynomial is the stable factor of a known even
//! one, and `K` follows from its four coefficients. Newton's method finds that factor to rounding,
//! whatever the weights' scales. `P` then comes from a Lyapunov equation in scaled states, refined
//! once, and the two are checked in the Riccati equation and for stability.

use nalgebra::{Matrix3, Matrix4, SMatrix, SVector, Vector3, Vector4};

use crate::polynomial::Polynomial;
use crate::{Car, ClosedLoop, Feedback};

/// The Riccati equation must hold to this share of its terms' sizes, entry by entry.
const LARGEST_RESIDUAL: f64 = 1e-9;

/// The cost's weights `Q`, `N` and `R`, in the order of a [`CarState`](crate::CarState)'s fields.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weights {
    /// `Q`, the symmetric weights on the states.
    pub q: [[f64; 4]; 4],
    /// `N`, the cross weights between the states and the force.
    pub n: [f64; 4],
    /// `R`, the weight on the force.
    pub r: f64,
}

/// The optimal regulator for a car and some [`Weights`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lqr {
    /// The gain `K = (BᵀP + Nᵀ) / R`.
    pub gain: [f64; 4],
    /// The Riccati equation's solution `P`. From a state `x`, the least cost is `xᵀPx`.
    pub cost: [[f64; 4]; 4],
}

/// Why there is no regulator.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum LqrError {
    /// `R` is zero or less.
    #[error("the force's weight must be above zero")]
    FreeForce,
    /// Some motion has a negative cost.
    #[error(
        "the weights are indefinite, so some motion would be rewarded; each must be zero or more, and [q, n; n, r] symmetric and positive semidefinite"
    )]
    Indefinite,
    /// The tire has no stiffness.
    #[error(
        "the car is unstabilizable: with no tire rate, no force between body and wheel holds their common motion"
    )]
    Unstabilizable,
    /// The optimum leaves a mode undamped.
    #[error(
        "no stable regulator is optimal: a mode with no damping of its own has no weight; weight it, or add damping"
    )]
    Undamped,
    /// Double precision is not enough.
    #[error("the Riccati equation holds only to {0:.1e}; narrow the spread of the weights")]
    Inaccurate(f64),
}

impl Weights {
    /// A weight on the square of each state.
    pub fn on_states(q: [f64; 4], r: f64) -> Self {
        Self { q: Matrix4::from_diagonal(&q.into()).into(), n: [0.0; 4], r }
    }

    /// Weights on the squares of the body's displacement, its acceleration, the travel and the
    /// wheel's displacement. The acceleration holds the force, which gives the cross term.
    pub fn on_outputs(car: &Car, weights: [f64; 4], r: f64) -> Self {
        let (a, b) = car.state_space();
        let outputs =
            [Vector4::x(), a.row(2).transpose(), Vector4::x() - Vector4::y(), Vector4::y()];
        let q: Matrix4<f64> = outputs
            .iter()
            .zip(weights)
            .map(|(output, weight)| weight * output * output.transpose())
            .sum();
        Self {
            q: q.into(),
            n: (weights[1] * b[2] * outputs[1]).into(),
            r: r + weights[1] * b[2] * b[2],
        }
    }

    fn check(&self) -> Result<(), LqrError> {
        if self.r.is_nan() || self.r <= 0.0 {
            return Err(LqrError::FreeForce);
        }
        let (q, n) = (Matrix4::from(self.q), Vector4::from(self.n));
        // On a unit diagonal, Cholesky's factor exists with a little added exactly if it is semidefinite.
        let scale = q.diagonal().map(|weight| 1.0 / weight.max(1e-150).sqrt());
        let unit = (q - n * n.transpose() / self.r).component_mul(&(scale * scale.transpose()));
        let is_symmetric = (unit - unit.transpose()).amax() <= 1e-9;
        let is_semidefinite =
            q.diagonal().min() >= 0.0 && (unit + Matrix4::identity() * 1e-9).cholesky().is_some();
        if is_symmetric && is_semidefinite { Ok(()) } else { Err(LqrError::Indefinite) }
    }
}

impl Lqr {
    /// Solves `AᵀP + PA - (PB + N)(BᵀP + Nᵀ)/R + Q = 0` for its stabilizing `P`.
    pub fn new(car: &Car, weights: &Weights) -> Result<Self, LqrError> {
        weights.check()?;
        if car.tire_rate <= 0.0 {
            return Err(LqrError::Unstabilizable);
        }
        let (gain, frequency) = optimal_gain(car, weights).ok_or(LqrError::Undamped)?;
        if !ClosedLoop::unchecked(*car, Feedback { gain, integral: 0.0 }).denominator.is_stable() {
            return Err(LqrError::Undamped);
        }
        Ok(Self { gain, cost: checked_cost(car, weights, gain.into(), frequency)?.into() })
    }

    /// The control law.
    pub fn feedback(&self) -> Feedback {
        Feedback { gain: self.gain, integral: 0.0 }
    }
}

/// The gain, and the geometric mean of its poles' sizes.
///
/// With the wheel hop `h = k_t/m_w`, any state feedback has the characteristic polynomial
/// `d = (s² + h)(s² + b1 s + b0) + s² (w1 s + w0)`: `b` is the strut's force by the body's motion
/// over `m_b`, and `w` that by the wheel's over `m_w`. At the optimum, on the imaginary axis,
/// `|d|² = |D|² + (xᴴQx + 2 Re(xᴴN D)) / R`, where the passive car has the states `x / D` for a unit
/// force. The two sides are matched in their ω² and ω⁶ terms and in their value at the hop. Strong
/// control leaves the hop nearly undamped, and the ω⁴ term would lose that damping to cancellation.
fn optimal_gain(car: &Car, Weights { q, n, r }: &Weights) -> Option<([f64; 4], f64)> {
    let Car { body_mass, wheel_mass, spring_rate, damping, tire_rate } = *car;
    let h = tire_rate / wheel_mass;
    let passive_b0 = spring_rate / body_mass;
    let passive = [damping / body_mass, spring_rate / wheel_mass, damping / wheel_mass];
    // The right side, for ω² as a polynomial: itself, or a constant.
    let target = |squared: Polynomial| {
        let [b1, w0, w1] = passive;
        let below_hop = Polynomial::new(&[h]) - squared;
        let (body, wheel) = (below_hop * (-1.0 / body_mass), squared * (-1.0 / wheel_mass));
        // D = real + jω imaginary. The heights go with the first, and the velocities with the second.
        let real = below_hop * (Polynomial::new(&[passive_b0]) - squared) - squared * w0;
        let weighted = |first: usize, part: Polynomial| {
            let cost = |row: usize| {
                (body * q[row][first] + wheel * q[row][first + 1] + part * (2.0 * n[row]))
                    * (1.0 / r)
            };
            part * part + body * cost(first) + wheel * cost(first + 1)
        };
        weighted(0, real) + squared * weighted(2, below_hop * b1 - squared * w1)
    };
    let (powers, at_hop) = (target(Polynomial::new(&[0.0, 1.0])), target(Polynomial::new(&[h])));
    let wanted = Vector3::new(powers.of(1), at_hop.of(0), powers.of(3));
    let b0 = powers.of(0).sqrt() / h;

    // From any stable start, here (s + size)⁴, Newton's method stays stable and converges (Wilson).
    let size = (b0 * h).sqrt().sqrt();
    let b1 = 4.0 * size.powi(3) / h;
    let mut unknowns = Vector3::new(b1, 6.0 * size * size - h - b0, 4.0 * size - b1);
    for _ in 0..200 {
        let [b1, w0, w1] = unknowns.into();
        let (d2, d3) = (h + b0 + w0, b1 + w1);
        let reached = Vector3::new(
            h * (h * b1 * b1 - 2.0 * b0 * d2),
            h * h * (w0 * w0 + h * w1 * w1),
            d3 * d3 - 2.0 * d2,
        );
        let slopes = 2.0
            * Matrix3::new(h * h * b1, -h * b0, 0.0, 0.0, h * h * w0, h * h * h * w1, d3, -1.0, d3);
        let step = slopes.lu().solve(&(wanted - reached))?;
        unknowns += step;
        let hop_force = w0.abs() + w1.abs() * h.sqrt();
        if step.component_div(&Vector3::new(b1, hop_force, hop_force / h.sqrt())).amax() < 1e-6 {
            let [b1, w0, w1] = unknowns.into();
            let gain = [
                spring_rate - body_mass * b0,
                wheel_mass * w0 - spring_rate,
                damping - body_mass * b1,
                wheel_mass * w1 - damping,
            ];
            // Where the optimum is undamped, the steps only halve, down to the root of the rounding.
            return (b1 + w1 > 1e-6 * h.sqrt()).then_some((gain, size));
        }
    }
    None
}

/// A gain's cost `P`, if that solves the Riccati equation. Velocities are scaled by `frequency`.
fn checked_cost(
    car: &Car,
    weights: &Weights,
    gain: Vector4<f64>,
    frequency: f64,
) -> Result<Matrix4<f64>, LqrError> {
    let (a, b) = car.state_space();
    let r = weights.r;
    let scale = Vector4::new(1.0, 1.0, frequency, frequency);
    let both = scale * scale.transpose();
    let a = a.component_mul(&(scale.map(f64::recip) * scale.transpose()));
    let b = b.component_div(&scale);
    let q = Matrix4::from(weights.q).component_mul(&both);
    let n = Vector4::from(weights.n).component_mul(&scale);
    let gain = gain.component_mul(&scale);

    let closed = a - b * gain.transpose();
    let plus_transpose = |half: Matrix4<f64>| half + half.transpose();
    let running_cost = q + r * gain * gain.transpose() - plus_transpose(n * gain.transpose());
    let solve = lyapunov(&closed);
    let mut cost = solve(&running_cost).ok_or(LqrError::Undamped)?;
    // One step of iterative refinement.
    cost += solve(&(plus_transpose(cost * closed) + running_cost)).ok_or(LqrError::Undamped)?;

    let pb_plus_n = cost * b + n;
    let residual = plus_transpose(cost * a) - pb_plus_n * pb_plus_n.transpose() / r + q;
    // The floor is for a gain that is zero but for rounding.
    let pb_plus_n_size = (cost.abs() * b.abs() + n.abs()).add_scalar(1e-6 * r * car.tire_rate);
    let sizes = plus_transpose(cost.abs() * a.abs())
        + pb_plus_n_size * pb_plus_n_size.transpose() / r
        + q.abs();
    match residual.component_div(&sizes).amax() {
        ..LARGEST_RESIDUAL => Ok(cost.component_div(&both)),
        share => Err(LqrError::Inaccurate(share)),
    }
}

/// Solves `AᵀP + PA + W = 0` for the symmetric `P` of any `W`, as ten linear equations.
fn lyapunov(a: &Matrix4<f64>) -> impl Fn(&Matrix4<f64>) -> Option<Matrix4<f64>> {
    let place = |i: usize, j: usize| i.max(j) * (i.max(j) + 1) / 2 + i.min(j);
    let entries = || (0..4).flat_map(|i| (0..=i).map(move |j| (i, j)));
    let mut system = SMatrix::<f64, 10, 10>::zeros();
    for (i, j) in entries() {
        for k in 0..4 {
            system[(place(i, j), place(k, j))] += a[(k, i)];
            system[(place(i, j), place(i, k))] += a[(k, j)];
        }
    }
    let factors = system.lu();
    move |w| {
        let solution =
            factors.solve(&SVector::<f64, 10>::from_iterator(entries().map(|entry| -w[entry])))?;
        Some(Matrix4::from_fn(|i, j| solution[place(i, j)]))
    }
}
