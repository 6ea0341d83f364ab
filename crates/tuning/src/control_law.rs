//! The control law that a `[controller]` table describes.

use input::Invalid;
use ride::{Car, Feedback, Lqr, LqrError, Weights};

use crate::checks::not_negative;
use crate::file::{ControllerTable, LqrTable, StateWeights};

/// What a regulator's four weights are on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WeightedSquares {
    /// The states; the file's key is `q`.
    States,
    /// Body displacement, body acceleration, travel and wheel displacement; the key is `outputs`.
    Outputs,
}

impl WeightedSquares {
    /// The weights' key in `[controller.lqr]`.
    pub fn key(self) -> &'static str {
        match self {
            Self::States => "q",
            Self::Outputs => "outputs",
        }
    }
}

/// A control law as a ride file gives it.
#[derive(Clone, Debug, PartialEq)]
pub enum ControlLaw {
    /// No actuator force.
    Passive,
    /// A regulator with four weights, which can be tuned.
    Lqr {
        /// What the weights are on.
        form: WeightedSquares,
        /// The weight on each of those four squares.
        weights: [f64; 4],
        /// The weight on the force's square.
        r: f64,
    },
    /// A regulator with whole matrices.
    FullLqr(Weights),
    /// A PID on the travel.
    Pid(Feedback),
    /// A damper between the body and the sky, with this rate in N s/m.
    Skyhook(f64),
}

impl ControllerTable {
    pub(crate) fn check(&self) -> Result<ControlLaw, Invalid> {
        Ok(match (&self.lqr, &self.pid, &self.skyhook) {
            (None, None, None) => ControlLaw::Passive,
            (Some(LqrTable { q, n, outputs, r }), None, None) => match (q, n, outputs) {
                (Some(StateWeights::Diagonal(q)), None, None) => {
                    ControlLaw::Lqr { form: WeightedSquares::States, weights: *q, r: *r }
                }
                (Some(StateWeights::Diagonal(q)), Some(n), None) => {
                    ControlLaw::FullLqr(Weights { n: *n, ..Weights::on_states(*q, *r) })
                }
                (Some(StateWeights::Full(q)), n, None) => {
                    ControlLaw::FullLqr(Weights { q: *q, n: n.unwrap_or_default(), r: *r })
                }
                (None, None, Some(weights)) => {
                    ControlLaw::Lqr { form: WeightedSquares::Outputs, weights: *weights, r: *r }
                }
                _ => {
                    return Err(Invalid::new(
                        "controller.lqr",
                        "give `q`, with `n` if you like, or else `outputs`",
                    ));
                }
            },
            (None, Some(pid), None) => ControlLaw::Pid(Feedback::pid(
                pid.proportional_n_per_m,
                pid.integral_n_per_m_s,
                pid.derivative_ns_per_m,
            )),
            (None, None, Some(skyhook)) => ControlLaw::Skyhook(not_negative(
                "controller.skyhook.damping_Ns_per_m",
                skyhook.damping_ns_per_m,
            )?),
            _ => return Err(Invalid::new("controller", "keep one of lqr, pid and skyhook")),
        })
    }
}

impl ControlLaw {
    /// Its name in a summary.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Passive => "passive",
            Self::Lqr { .. } | Self::FullLqr(_) => "lqr",
            Self::Pid(_) => "pid",
            Self::Skyhook(_) => "skyhook",
        }
    }

    /// The gains of this law for a car.
    pub fn feedback(&self, car: &Car) -> Result<Feedback, LqrError> {
        let weights = match *self {
            Self::Passive => return Ok(Feedback::default()),
            Self::Pid(feedback) => return Ok(feedback),
            Self::Skyhook(damping) => return Ok(Feedback::skyhook(damping)),
            Self::Lqr { r, .. } if r <= 0.0 => return Err(LqrError::FreeForce),
            Self::Lqr { weights, .. } if weights.iter().any(|&weight| weight < 0.0) => {
                return Err(LqrError::Indefinite);
            }
            Self::Lqr { form: WeightedSquares::States, weights: q, r } => Weights::on_states(q, r),
            Self::Lqr { form: WeightedSquares::Outputs, weights, r } => {
                Weights::on_outputs(car, weights, r)
            }
            Self::FullLqr(weights) => weights,
        };
        Lqr::new(car, &weights).map(|lqr| lqr.feedback())
    }

    /// The key that an error of this controller points at.
    pub(crate) fn key_for(&self, error: LqrError) -> &'static str {
        match (error, self) {
            (LqrError::FreeForce, _) => "controller.lqr.r",
            (_, Self::Lqr { form: WeightedSquares::Outputs, .. }) => "controller.lqr.outputs",
            _ => "controller.lqr.q",
        }
    }
}
