//! The car in time, with tire lift-off, stops, saturation, a real damper and a real linkage.

use std::ops::Range;
use std::sync::Arc;

use nalgebra::Vector5;

use crate::comfort::wk_weighted;
use crate::{
    Car, ClosedLoop, Course, DamperCurve, Feedback, LinearDrive, Signal, Signals, WheelCurve,
    WheelState,
};

/// What delivers the force that the controller demands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Actuator {
    /// Any force up to a limit, which may be infinite.
    Active {
        /// In either direction.
        max_force: f64,
    },
    /// A valve that only ever adds damping: the demand is clipped to what that can do.
    SemiActive {
        /// The most that it adds to the passive damper.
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
    /// The free travel toward the body.
    pub bump: f64,
    /// The free travel away from it.
    pub rebound: f64,
    /// The rate beyond either.
    pub rate: f64,
}

/// Everything but the road.
#[derive(Clone, Debug, PartialEq)]
pub struct Simulation {
    /// Its `damping` is not used.
    pub car: Car,
    /// As felt at the wheel, at rest.
    pub damper: DamperCurve,
    /// A real linkage, in place of the car's `spring_rate` and of a constant motion ratio.
    pub wheel_curve: Option<Arc<WheelCurve>>,
    /// The demanded force.
    pub feedback: Feedback,
    /// What delivers it.
    pub actuator: Actuator,
    /// Without them, the travel is free.
    pub stops: Option<Stops>,
}

/// A drive, at its course's samples.
#[derive(Clone, Debug)]
pub struct Trace {
    /// Each signal's record.
    pub signals: Signals<Vec<f64>>,
    /// The share of the time with the tire off the road.
    pub airborne: f64,
    /// The share of the time on a stop.
    pub on_stops: f64,
    /// The share of the time in which the actuator fell short of the demand.
    pub saturated: f64,
    /// As the [course's](Course::rated).
    rated: Option<Range<usize>>,
}

/// The motion grew without bound, or is too stiff to follow.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Diverged {
    /// At this time, in s.
    #[error("the car is out of control after {0:.2} s of the simulation")]
    Runaway(f64),
    /// With a mode of this frequency, in Hz.
    #[error(
        "a mode near {0:.0} Hz is too fast to simulate; lower the gains, the stops' rate or the damper's steepest slope"
    )]
    TooStiff(f64),
}

/// The four states, and the travel's integral.
pub(crate) type State = Vector5<f64>;

pub(crate) struct Forces {
    pub strut: f64,
    tire: f64,
    is_on_stop: bool,
    actuator: f64,
    is_saturated: bool,
}

/// A trace in the making.
pub(crate) struct Recorder {
    pub signals: Signals<Vec<f64>>,
    /// The samples in the air, on a stop, and saturated.
    counts: [u32; 3],
    step: f64,
    static_load: f64,
    rated: Option<Range<usize>>,
}

impl Simulation {
    /// A car with its own linear damper, no controller and no stops.
    pub fn passive(car: Car) -> Self {
        let actuator = Actuator::Active { max_force: f64::INFINITY };
        let (damper, feedback) = (DamperCurve::linear(car.damping), Feedback::default());
        Self { car, damper, wheel_curve: None, feedback, actuator, stops: None }
    }

    /// Drives over a road's heights. The car starts at rest at height zero, as the road should.
    pub fn run(&self, course: &Course) -> Result<Trace, Diverged> {
        // The linear car is far faster, and is the answer if it meets no limit.
        if let (Some(damping), 0.0, None) =
            (self.damper.constant_rate(), self.feedback.integral, &self.wheel_curve)
        {
            let mut states = Vec::new();
            LinearDrive::new(&Car { damping, ..self.car }, self.feedback.gain, course.step).run(
                [0.0; 4],
                &course.heights,
                &mut states,
            );
            let trace =
                self.trace(course, states.iter().map(|&[a, b, c, d]| State::new(a, b, c, d, 0.0)));
            if let Some(trace) =
                trace.ok().filter(|trace| trace.airborne + trace.on_stops + trace.saturated == 0.0)
            {
                return Ok(trace);
            }
        }
        let substeps = self.substeps(course.step)?;
        let states = course.heights.windows(2).scan(State::zeros(), |state, pair| {
            let (step, rise) =
                (course.step / f64::from(substeps), (pair[1] - pair[0]) / f64::from(substeps));
            for substep in 0..substeps {
                *state = self.runge_kutta(state, pair[0] + rise * f64::from(substep), rise, step);
            }
            Some(*state)
        });
        self.trace(course, [State::zeros()].into_iter().chain(states))
    }

    /// Enough for the fastest mode, with the stops touched and the dampers at their firmest.
    pub(crate) fn substeps(&self, step: f64) -> Result<u32, Diverged> {
        let valve = if let Actuator::SemiActive { max_damping } = self.actuator {
            max_damping
        } else {
            0.0
        };
        let (spring_rate, leverage) =
            self.wheel_curve.as_ref().map_or((self.car.spring_rate, 1.0), |curve| curve.firmest());
        let spring_rate = spring_rate + self.stops.map_or(0.0, |stops| stops.rate);
        let damping = leverage * leverage * (self.damper.steepest() + valve);
        let firmest = Car { spring_rate, damping, ..self.car };
        let modes = [self.feedback, Feedback::default()]
            .map(|feedback| ClosedLoop::unchecked(firmest, feedback).modes());
        let fastest = modes.iter().flatten().map(|mode| mode.frequency_hz).fold(0.0, f64::max);
        match (fastest * std::f64::consts::TAU * step / 0.3).ceil() {
            substeps @ ..=500.0 => Ok((substeps as u32).max(1)),
            _ => Err(Diverged::TooStiff(fastest)),
        }
    }

    fn runge_kutta(&self, state: &State, road: f64, rise: f64, step: f64) -> State {
        let rates = |state: State, road| self.rates(&state, &self.forces(&state, road));
        let first = rates(*state, road);
        let second = rates(state + 0.5 * step * first, road + 0.5 * rise);
        let third = rates(state + 0.5 * step * second, road + 0.5 * rise);
        let fourth = rates(state + step * third, road + rise);
        state + step / 6.0 * (first + 2.0 * (second + third) + fourth)
    }

    pub(crate) fn rates(&self, state: &State, forces: &Forces) -> State {
        let Forces { strut, tire, is_saturated, .. } = *forces;
        // The integrator rests while the actuator cannot follow, so that it does not wind up.
        let integrand = if is_saturated { 0.0 } else { state[0] - state[1] };
        State::new(
            state[2],
            state[3],
            -strut / self.car.body_mass,
            (strut + tire) / self.car.wheel_mass,
            integrand,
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

    pub(crate) fn forces(&self, state: &State, road: f64) -> Forces {
        let (travel, velocity) = (state[0] - state[1], state[2] - state[3]);
        let demand = self.feedback.force(&[state[0], state[1], state[2], state[3]], state[4]);
        let WheelState { force: spring, leverage, .. } = self.wheel_state(travel);
        // The leverage scales the damper's velocity, and again its force at the wheel.
        let damper = leverage * self.damper.force(leverage * velocity);
        let actuator = self.actuator.delivers(demand, leverage * leverage * velocity);
        let is_on_own_stop = self
            .wheel_curve
            .as_ref()
            .is_some_and(|curve| travel < curve.free_travel[0] || travel > curve.free_travel[1]);
        let stop = self.stops.map_or(0.0, |stops| {
            stops.rate * (travel - travel.max(-stops.bump).min(stops.rebound))
        });
        Forces {
            strut: spring + damper + stop + actuator,
            tire: (self.car.tire_rate * (road - state[1])).max(-self.car.static_load()),
            is_on_stop: stop != 0.0 || is_on_own_stop,
            actuator,
            is_saturated: actuator != demand,
        }
    }

    fn trace(
        &self,
        course: &Course,
        states: impl Iterator<Item = State>,
    ) -> Result<Trace, Diverged> {
        let mut recorder = self.recorder(course);
        for (state, &height) in states.zip(&course.heights) {
            let forces = self.forces(&state, height);
            recorder.record(&state, &forces, -forces.strut / self.car.body_mass)?;
        }
        Ok(recorder.finish())
    }

    pub(crate) fn recorder(&self, course: &Course) -> Recorder {
        let signals = Signals::from_fn(|_| Vec::with_capacity(course.heights.len()));
        Recorder {
            signals,
            counts: [0; 3],
            step: course.step,
            static_load: self.car.static_load(),
            rated: course.rated.clone(),
        }
    }
}

impl Recorder {
    #[inline]
    pub fn record(
        &mut self,
        state: &State,
        forces: &Forces,
        body_acceleration: f64,
    ) -> Result<(), Diverged> {
        let travel = state[0] - state[1];
        // No suspension has ten meters of travel.
        if travel.abs().partial_cmp(&10.0).is_none_or(|order| order.is_gt()) {
            return Err(Diverged::Runaway(self.signals.0[0].len() as f64 * self.step));
        }
        let row = [state[0], body_acceleration, 0.0, travel, forces.tire, forces.actuator];
        self.signals.0.iter_mut().zip(row).for_each(|(record, value)| record.push(value));
        let limits = [forces.tire == -self.static_load, forces.is_on_stop, forces.is_saturated];
        self.counts.iter_mut().zip(limits).for_each(|(count, is_met)| *count += u32::from(is_met));
        Ok(())
    }

    pub fn finish(self) -> Trace {
        let Self { mut signals, counts, step, rated, .. } = self;
        signals.0[Signal::WkAcceleration as usize] =
            wk_weighted(&signals[Signal::BodyAcceleration], step);
        let [airborne, on_stops, saturated] =
            counts.map(|count| f64::from(count) / signals.0[0].len() as f64);
        Trace { signals, airborne, on_stops, saturated, rated }
    }
}

impl Trace {
    /// A signal's mean. A damper that is firmer in rebound draws the mean travel into bump.
    pub fn mean(&self, signal: Signal) -> f64 {
        let record = self.rated_record(signal);
        record.iter().sum::<f64>() / record.len() as f64
    }

    fn rated_record(&self, signal: Signal) -> &[f64] {
        let record = &self.signals[signal];
        self.rated.clone().and_then(|samples| record.get(samples)).unwrap_or(record)
    }

    /// Each signal's standard deviation.
    pub fn deviations(&self) -> Signals {
        Signals::from_fn(|signal| {
            let record = self.rated_record(signal);
            let (mean, count) = (self.mean(signal), record.len() as f64);
            (record.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt()
        })
    }

    /// Each signal's least and greatest value.
    pub fn extremes(&self) -> Signals<[f64; 2]> {
        Signals::from_fn(|signal| {
            [f64::min, f64::max].map(|pick| self.signals[signal].iter().copied().fold(0.0, pick))
        })
    }
}
