//! The linear quarter car, and linear control laws.

use nalgebra::{Matrix4, RowVector4, Vector4};

/// Gravity in m/s², rounded as the quarter-car literature rounds it.
pub const GRAVITY: f64 = 9.81;

/// The quarter car's state `x = (z_b, z_w, ż_b, ż_w)`, upward from static equilibrium. Gains,
/// weights and matrices follow the order of these fields.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CarState {
    /// The body's height, `z_b`.
    pub body_height_m: f64,
    /// The wheel's height, `z_w`.
    pub wheel_height_m: f64,
    /// The body's velocity, `ż_b`.
    pub body_velocity_m_per_s: f64,
    /// The wheel's velocity, `ż_w`.
    pub wheel_velocity_m_per_s: f64,
}

impl CarState {
    /// The suspension's travel `z_b - z_w`, which is positive in rebound.
    #[inline]
    pub fn travel_m(&self) -> f64 {
        self.body_height_m - self.wheel_height_m
    }

    /// The travel's rate of change.
    #[inline]
    pub fn travel_velocity_m_per_s(&self) -> f64 {
        self.body_velocity_m_per_s - self.wheel_velocity_m_per_s
    }

    /// The state as the vector `x`.
    #[inline]
    pub fn to_array(self) -> [f64; 4] {
        [
            self.body_height_m,
            self.wheel_height_m,
            self.body_velocity_m_per_s,
            self.wheel_velocity_m_per_s,
        ]
    }
}

impl From<[f64; 4]> for CarState {
    #[inline]
    fn from(vector: [f64; 4]) -> Self {
        let [body_height_m, wheel_height_m, body_velocity_m_per_s, wheel_velocity_m_per_s] = vector;
        Self { body_height_m, wheel_height_m, body_velocity_m_per_s, wheel_velocity_m_per_s }
    }
}

/// One corner of a car: a body on a spring and a damper, on a wheel, on a tire.
///
/// With the road's height `z_r`, the actuator's force `f` and the strut's force
/// `S = k_s (z_b - z_w) + c_s (ż_b - ż_w) + f`:
/// `m_b z̈_b = -S` and `m_w z̈_w = S + k_t (z_r - z_w)`. Rates are at the wheel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Car {
    /// The sprung mass `m_b`, in kg.
    pub body_mass: f64,
    /// The unsprung mass `m_w`, in kg.
    pub wheel_mass: f64,
    /// The spring's rate `k_s`, in N/m.
    pub spring_rate: f64,
    /// The damper's rate `c_s`, in N s/m.
    pub damping: f64,
    /// The tire's vertical rate `k_t`, in N/m.
    pub tire_rate: f64,
}

impl Car {
    /// The tire's load at rest, in N.
    pub fn static_load(&self) -> f64 {
        (self.body_mass + self.wheel_mass) * GRAVITY
    }

    /// The matrices `A` and `B` of `ẋ = A x + B f + E z_r`.
    pub fn state_space(&self) -> (Matrix4<f64>, Vector4<f64>) {
        let by_force = Vector4::new(0.0, 0.0, -1.0 / self.body_mass, 1.0 / self.wheel_mass);
        let strut =
            RowVector4::new(self.spring_rate, -self.spring_rate, self.damping, -self.damping);
        let mut by_state = by_force * strut;
        // Each height changes at its velocity, and the tire pushes on the wheel.
        by_state[(0, 2)] = 1.0;
        by_state[(1, 3)] = 1.0;
        by_state[(3, 1)] -= self.tire_rate / self.wheel_mass;
        (by_state, by_force)
    }
}

/// The control law `f = -gain · x + integral ∫(z_b - z_w) dt`. The default is a passive car's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Feedback {
    /// The gain on each field of a [`CarState`], in N/m or N s/m.
    pub gain: [f64; 4],
    /// The gain on the travel's integral, in N/(m s).
    pub integral: f64,
}

impl Feedback {
    /// A PID on the travel `z_b - z_w`. A positive `proportional` stiffens the ride.
    pub fn pid(proportional: f64, integral: f64, derivative: f64) -> Self {
        Self { gain: [-proportional, proportional, -derivative, derivative], integral }
    }

    /// A damper between the body and the sky.
    pub fn skyhook(damping: f64) -> Self {
        Self { gain: [0.0, 0.0, -damping, 0.0], integral: 0.0 }
    }

    /// The force for a state, and for the travel's integral.
    #[inline]
    pub fn force(&self, state: &CarState, travel_integral: f64) -> f64 {
        self.integral * travel_integral
            - self.gain.iter().zip(state.to_array()).map(|(gain, value)| gain * value).sum::<f64>()
    }
}
