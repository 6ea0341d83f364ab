//! What the agent sees, scaled so that the numbers are of order 1 on any car and road.
//!
//! The built-in agent has learned from exactly these numbers, so train it again after any change.

use ride::{Car, ClosedLoop, Feedback, Signal};
use search::{Problem, Variable};

use super::design::Design;
use crate::requirements::SIGMAS;
use crate::{Tuner, WeightedSquares};

/// How many numbers are in an observation.
pub(super) const OBSERVED: usize = 35;
/// The signals that can have a limit.
const LIMITED: [Signal; 3] = [Signal::Force, Signal::DynamicTireLoad, Signal::Travel];
/// The damping ratio of the passive car that signals are measured against.
const REFERENCE_DAMPING_RATIO: f64 = 0.3;

/// Makes the observations of one tuning problem.
pub(super) struct View {
    /// The part that no step changes: the kind of problem, the car, its speed and the limits.
    constants: Vec<f64>,
    /// The logarithm of the goal's deviation in the reference car.
    reference_goal: f64,
    /// For each of [`LIMITED`], its place among the problem's limits.
    places: [Option<usize>; 3],
    variables: Vec<Variable>,
}

/// The damping at which the body on its spring stops oscillating, in N s/m.
pub(super) fn critical_damping(car: &Car) -> f64 {
    2.0 * (car.spring_rate * car.body_mass).sqrt()
}

impl View {
    pub fn new(tuner: &Tuner) -> Self {
        let Tuner { car, requirements, .. } = tuner;
        // The car's own damper will not do for the reference, since an active car may have none.
        let damping = REFERENCE_DAMPING_RATIO * critical_damping(car);
        let reference = ClosedLoop::new(Car { damping, ..*car }, Feedback::default());
        let deviation = |signal| {
            // A passive car has no force, so the tire's load gives that its scale.
            let signal = if signal == Signal::Force { Signal::DynamicTireLoad } else { signal };
            reference.map_or(1.0, |closed| closed.deviation(signal, &tuner.road, tuner.speed))
        };
        let [is_on_outputs, is_comfort] =
            [tuner.form == WeightedSquares::Outputs, requirements.goal == Signal::WkAcceleration];
        // The car's figures are centered on those of a usual passenger car.
        let mut constants = vec![
            f64::from(!is_on_outputs && !is_comfort),
            f64::from(!is_on_outputs && is_comfort),
            f64::from(is_on_outputs && !is_comfort),
            f64::from(is_on_outputs && is_comfort),
            (car.body_mass / 400.0).ln(),
            2.0 * (8.0 * car.wheel_mass / car.body_mass).ln(),
            (car.spring_rate / car.body_mass / 60.0).ln(),
            2.0 * (car.tire_rate / car.body_mass / 500.0).ln(),
            5.0 * (car.damping / critical_damping(car) - REFERENCE_DAMPING_RATIO),
            (tuner.speed / 20.0).ln(),
        ];
        let places = LIMITED
            .map(|signal| requirements.limits.iter().position(|&(limited, _)| limited == signal));
        for (signal, place) in LIMITED.into_iter().zip(places) {
            let limit = place.map_or(f64::INFINITY, |place| requirements.limits[place].1);
            constants.push((limit / (SIGMAS * deviation(signal))).ln().clamp(-3.0, 1.5));
        }
        Self {
            constants,
            reference_goal: deviation(requirements.goal).ln(),
            places,
            variables: tuner.definition().variables.clone(),
        }
    }

    /// The observation of a design before a step of this many decades.
    pub fn observe(&self, design: &Design, step: f64) -> Vec<f32> {
        let mut seen = self.constants.clone();
        seen.extend([design.goal - self.reference_goal, step.log10() + 1.0]);
        // 1 on a bound, and nearly 0 a few steps away from it.
        let nearness = |distance: f64| (-distance / step).exp();
        for (variable, share) in self.variables.iter().zip(&design.point) {
            let span = variable.upper - variable.lower;
            let ratio = variable.lower + share * span;
            seen.push((ratio - 8.0) / 2.0);
            seen.push(nearness(variable.upper - ratio) - nearness(ratio - variable.lower));
        }
        for place in self.places {
            // A limit that is not set looks like one that is far from being reached.
            let excess = place.map_or(-10.0, |place| design.excesses[place]);
            // The excess at three magnifications, and in proportion to the step.
            seen.extend([1.0, 8.0, 60.0].map(|gain| (gain * excess).tanh()));
            seen.push((5.0 * excess / step).tanh());
        }
        seen.into_iter().map(|value| value as f32).collect()
    }
}
