//! The car in time, with tire lift-off, stops, saturation, a real damper and a real linkage.

use std::sync::Arc;

use nalgebra::Vector5;

use crate::trace::{Forces, Recorder};
use crate::{
    Car, CarState, ClosedLoop, Course, DamperCurve, Diverged, Feedback, LinearStepper, Trace,
    WheelCurve, WheelState,
};

/// The most that the fastest mode may turn in one integration step, in radians.
const LARGEST_PHASE_STEP: f64 = 0.3;
/// A car that needs more integration steps than this in one sample is refused as too stiff.
const MOST_SUBSTEPS: f64 = 500.0;

/// What delivers the force that the controller demands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Actuator {
    /// Any force up to a limit, which may be infinite.
    Active {
        /// The limit in either direction, in N.
        max_force: f64,
    },
    /// A valve that only ever adds damping: the demand is clipped to what that can do.
    SemiActive {
        /// The most damping that it adds to the passive damper, in N s/m.
        max_damping: f64,
    },
}

impl Actuator {
    /// As much of a demand as it can give at this rate of extension.
    pub fn delivers(self, demand: f64, velocity: f64) -> f64 {
        let [least, most] = match self {
            Self::Active { max_force } => [-max_force, max_force],
            Self::SemiActive { max_damping } => {
                [max_damping * velocity.min(0.0), max_damping * velocity.max(0.0)]
            }
        };
        demand.max(least).min(most)
    }
}

/// Springs that the wheel meets at the ends of its travel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stops {
    /// The free travel toward the body, in m.
    pub bump: f64,
    /// The free travel away from the body, in m.
    pub rebound: f64,
    /// The rate of either stop, in N/m.
    pub rate: f64,
}

/// A quarter car with all that is not linear in it, ready to drive over any [`Course`].
#[derive(Clone, Debug, PartialEq)]
pub struct Simulation {
    /// The masses and rates. The `damper` replaces its `damping`.
    pub car: Car,
    /// The passive damper, as felt at the wheel with the car at rest.
    pub damper: DamperCurve,
    /// A real linkage, in place of the car's `spring_rate` and of a constant motion ratio.
    pub wheel_curve: Option<Arc<WheelCurve>>,
    /// The law that demands a force.
    pub feedback: Feedback,
    /// What delivers that force.
    pub actuator: Actuator,
    /// The bump and rebound stops. Without them, the travel is free.
    pub stops: Option<Stops>,
}

/// The vector that is integrated: a [`CarState`], and then the travel's integral.
type StateVector = Vector5<f64>;

/// The car's state and the travel's integral.
#[inline]
fn split(vector: &StateVector) -> (CarState, f64) {
    let [car @ .., travel_integral]: [f64; 5] = (*vector).into();
    (car.into(), travel_integral)
}

impl Simulation {
    /// A car with its own linear damper, no controller and no stops.
    pub fn passive(car: Car) -> Self {
        let actuator = Actuator::Active { max_force: f64::INFINITY };
        let damper = DamperCurve::linear(car.damping);
        Self {
            car,
            damper,
            wheel_curve: None,
            feedback: Feedback::default(),
            actuator,
            stops: None,
        }
    }

    /// Drives over a road's heights. The car starts at rest at height zero, as the road should.
    pub fn run(&self, course: &Course) -> Result<Trace, Diverged> {
        if let Some(trace) = self.run_if_linear(course) {
            return Ok(trace);
        }
        let substeps = self.substeps(course.step)?;
        let step = course.step / f64::from(substeps);
        let mut vector = StateVector::zeros();
        let later_states = course.heights.windows(2).map(|pair| {
            let rise = (pair[1] - pair[0]) / f64::from(substeps);
            for substep in 0..substeps {
                vector = self.runge_kutta(&vector, pair[0] + rise * f64::from(substep), rise, step);
            }
            split(&vector)
        });
        self.trace(course, [(CarState::default(), 0.0)].into_iter().chain(later_states))
    }

    /// The linear car's drive, which is far faster. It is the answer only if this car is linear,
    /// and never leaves the road, meets a stop or saturates.
    fn run_if_linear(&self, course: &Course) -> Option<Trace> {
        let damping = self.damper.constant_rate()?;
        if self.feedback.integral != 0.0 || self.wheel_curve.is_some() {
            return None;
        }
        let stepper =
            LinearStepper::new(&Car { damping, ..self.car }, self.feedback.gain, course.step);
        let mut states = Vec::new();
        stepper.run(CarState::default(), &course.heights, &mut states);
        let trace = self.trace(course, states.iter().map(|&state| (state, 0.0))).ok()?;
        (trace.airborne + trace.on_stops + trace.saturated == 0.0).then_some(trace)
    }

    /// How many integration steps a sample of `step` seconds needs for the fastest mode, with the
    /// stops touched and the dampers at their firmest.
    pub(crate) fn substeps(&self, step: f64) -> Result<u32, Diverged> {
        let valve = match self.actuator {
            Actuator::SemiActive { max_damping } => max_damping,
            Actuator::Active { .. } => 0.0,
        };
        let curve = self.wheel_curve.as_deref();
        let wheel_rate = curve.map_or(self.car.spring_rate, WheelCurve::highest_rate);
        let leverage = curve.map_or(1.0, WheelCurve::highest_leverage);
        let spring_rate = wheel_rate + self.stops.map_or(0.0, |stops| stops.rate);
        let damping = leverage * leverage * (self.damper.steepest() + valve);
        let firmest = Car { spring_rate, damping, ..self.car };
        // A saturated actuator leaves the passive car's modes, which may be the faster ones.
        let modes = [self.feedback, Feedback::default()]
            .map(|feedback| ClosedLoop::unchecked(firmest, feedback).modes());
        let fastest = modes.iter().flatten().map(|mode| mode.frequency_hz).fold(0.0, f64::max);
        match (fastest * std::f64::consts::TAU * step / LARGEST_PHASE_STEP).ceil() {
            substeps @ ..=MOST_SUBSTEPS => Ok((substeps as u32).max(1)),
            _ => Err(Diverged::TooStiff(fastest)),
        }
    }

    /// One step of the classical fourth-order method, in which the road rises by `rise` from `road`.
    fn runge_kutta(&self, vector: &StateVector, road: f64, rise: f64, step: f64) -> StateVector {
        let first = self.derivative(vector, road);
        let second = self.derivative(&(vector + 0.5 * step * first), road + 0.5 * rise);
        let third = self.derivative(&(vector + 0.5 * step * second), road + 0.5 * rise);
        let fourth = self.derivative(&(vector + step * third), road + rise);
        vector + step / 6.0 * (first + 2.0 * (second + third) + fourth)
    }

    #[inline]
    fn derivative(&self, vector: &StateVector, road: f64) -> StateVector {
        let (state, travel_integral) = split(vector);
        let forces = self.forces(&state, travel_integral, road);
        StateVector::new(
            state.body_velocity_m_per_s,
            state.wheel_velocity_m_per_s,
            forces.body_acceleration(&self.car),
            forces.wheel_acceleration(&self.car),
            forces.integrated_travel(&state),
        )
    }

    /// The springs' force and the damper's leverage at a travel.
    #[inline]
    pub(crate) fn wheel_state(&self, travel: f64) -> WheelState {
        match &self.wheel_curve {
            Some(curve) => curve.at(travel),
            None => {
                WheelState { force: self.car.spring_rate * travel, leverage: 1.0, stroke: travel }
            }
        }
    }

    /// The forces in a state, with the road at the height `road`.
    #[inline(always)]
    pub(crate) fn forces(&self, state: &CarState, travel_integral: f64, road: f64) -> Forces {
        let (travel, velocity) = (state.travel_m(), state.travel_velocity_m_per_s());
        let demand = self.feedback.force(state, travel_integral);
        let WheelState { force: spring, leverage, .. } = self.wheel_state(travel);
        // The leverage scales the damper's velocity, and again its force at the wheel.
        let damper = leverage * self.damper.force(leverage * velocity);
        let actuator = self.actuator.delivers(demand, leverage * leverage * velocity);
        let is_on_linkage_stop = self
            .wheel_curve
            .as_ref()
            .is_some_and(|curve| travel < curve.free_travel[0] || travel > curve.free_travel[1]);
        let stop = self.stops.map_or(0.0, |stops| {
            stops.rate * (travel - travel.max(-stops.bump).min(stops.rebound))
        });
        Forces {
            strut: spring + damper + stop + actuator,
            // A tire cannot pull: at the most it loses its static load.
            tire: (self.car.tire_rate * (road - state.wheel_height_m)).max(-self.car.static_load()),
            is_on_stop: stop != 0.0 || is_on_linkage_stop,
            actuator,
            is_saturated: actuator != demand,
        }
    }

    /// Records a drive from the car's state and the travel's integral at each sample.
    fn trace(
        &self,
        course: &Course,
        states: impl Iterator<Item = (CarState, f64)>,
    ) -> Result<Trace, Diverged> {
        let mut recorder = Recorder::new(&self.car, course);
        for ((state, travel_integral), &height) in states.zip(&course.heights) {
            let forces = self.forces(&state, travel_integral, height);
            recorder.record(&state, &forces, forces.body_acceleration(&self.car))?;
        }
        Ok(recorder.finish())
    }
}
