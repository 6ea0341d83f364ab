//! How much a stable loop can be off before it is not.

use std::f64::consts::{PI, TAU};

use serde::Serialize;

use crate::{Car, ClosedLoop, Feedback};

/// Factors are searched up to this, and down to its inverse.
const WIDEST_FACTOR: f64 = 100.0;

/// The stability margins of a loop. Each is `None` where there is no limit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Margins {
    /// The least phase shift at the actuator, either way, that makes the loop unstable.
    pub phase_deg: Option<f64>,
    /// The longest delay of the actuator that it survives.
    pub delay_ms: Option<f64>,
    /// The least and greatest factors on the actuator's force that it survives.
    pub gain_factor: [Option<f64>; 2],
    /// The least and greatest factors on the body's mass that it survives.
    pub body_mass_factor: [Option<f64>; 2],
}

impl ClosedLoop {
    /// The margins of the linear car, without saturation.
    pub fn margins(&self) -> Margins {
        // The loop at the actuator is L = (D - D_passive) / D_passive. Its gain is 1 at the real
        // roots of a polynomial in ω², and there it lags -1 by some angle.
        let passive = self.passive;
        let added = self.denominator - passive;
        let squares = (added.times_conjugate(&added) - passive.times_conjugate(&passive)).roots();
        let crossings = squares
            .iter()
            .filter(|square| square.re > 0.0 && square.im == 0.0)
            .map(|square| square.re.sqrt());
        let lags: Vec<_> = crossings
            .map(|omega| {
                (omega, ((added.at(omega) / passive.at(omega)).arg() + PI).rem_euclid(TAU))
            })
            .collect();

        let car = self.car;
        let Feedback { gain, integral } = self.feedback;
        let scaled = |factor: f64| {
            (car, Feedback { gain: gain.map(|gain| gain * factor), integral: integral * factor })
        };
        let loaded =
            |factor: f64| (Car { body_mass: car.body_mass * factor, ..car }, self.feedback);
        Margins {
            phase_deg: lags.iter().map(|(_, lag)| lag.min(TAU - lag).to_degrees()).reduce(f64::min),
            delay_ms: lags.iter().map(|(omega, lag)| 1000.0 * lag / omega).reduce(f64::min),
            gain_factor: [-1.0, 1.0].map(|direction| last_stable(scaled, direction)),
            body_mass_factor: [-1.0, 1.0].map(|direction| last_stable(loaded, direction)),
        }
    }
}

/// The factor farthest from 1 at which the loop is still stable: below 1 for a `direction` of -1,
/// and above for 1. It steps outward until the loop is unstable, and then bisects.
fn last_stable(changed: impl Fn(f64) -> (Car, Feedback), direction: f64) -> Option<f64> {
    const STEPS: i32 = 1000;
    let factor = |step: f64| WIDEST_FACTOR.powf(direction * step / f64::from(STEPS));
    let is_stable = |step: f64| {
        let (car, feedback) = changed(factor(step));
        ClosedLoop::unchecked(car, feedback).denominator.is_stable()
    };
    let mut unstable = (1..=STEPS).map(f64::from).find(|&step| !is_stable(step))?;
    let mut stable = unstable - 1.0;
    for _ in 0..30 {
        let middle = stable.midpoint(unstable);
        if is_stable(middle) {
            stable = middle;
        } else {
            unstable = middle;
        }
    }
    Some(factor(stable))
}
