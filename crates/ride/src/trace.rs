//! The record of a simulated drive, and its statistics.

use std::ops::Range;

use crate::comfort::wk_weighted;
use crate::{Car, CarState, Course, Signal, Signals};

/// No suspension has this much travel, in m, so a drive that reaches it has run away.
const RUNAWAY_TRAVEL: f64 = 10.0;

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
    /// The samples that statistics are taken over, as [`Course::rated`].
    rated: Option<Range<usize>>,
}

/// The motion grew without bound, or is too stiff to follow.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Diverged {
    /// The motion had grown without bound at this time, in s.
    #[error("the car is out of control after {0:.2} s of the simulation")]
    Runaway(f64),
    /// A mode of this frequency, in Hz, would need too many steps.
    #[error(
        "a mode near {0:.0} Hz is too fast to simulate; lower the gains, the stops' rate or the damper's steepest slope"
    )]
    TooStiff(f64),
}

/// The forces at one instant, in N beyond those at rest.
pub(crate) struct Forces {
    /// Everything that pulls body and wheel together, the actuator included.
    pub strut: f64,
    /// The tire's dynamic load, upward on the wheel.
    pub tire: f64,
    pub actuator: f64,
    pub is_on_stop: bool,
    /// Whether the actuator falls short of the demand.
    pub is_saturated: bool,
}

impl Forces {
    #[inline]
    pub fn body_acceleration(&self, car: &Car) -> f64 {
        -self.strut / car.body_mass
    }

    #[inline]
    pub fn wheel_acceleration(&self, car: &Car) -> f64 {
        (self.strut + self.tire) / car.wheel_mass
    }

    /// The travel that a controller integrates. It is zero while the actuator cannot follow, so
    /// that the integrator does not wind up.
    #[inline]
    pub fn integrated_travel(&self, state: &CarState) -> f64 {
        if self.is_saturated { 0.0 } else { state.travel_m() }
    }
}

/// Collects a [`Trace`], sample by sample.
pub(crate) struct Recorder {
    pub signals: Signals<Vec<f64>>,
    airborne_samples: u32,
    samples_on_stops: u32,
    saturated_samples: u32,
    step_s: f64,
    static_load: f64,
    rated: Option<Range<usize>>,
}

impl Recorder {
    pub fn new(car: &Car, course: &Course) -> Self {
        Self {
            signals: Signals::from_fn(|_| Vec::with_capacity(course.heights.len())),
            airborne_samples: 0,
            samples_on_stops: 0,
            saturated_samples: 0,
            step_s: course.step,
            static_load: car.static_load(),
            rated: course.rated.clone(),
        }
    }

    fn samples(&self) -> f64 {
        self.signals[Signal::Travel].len() as f64
    }

    #[inline]
    pub fn record(
        &mut self,
        state: &CarState,
        forces: &Forces,
        body_acceleration: f64,
    ) -> Result<(), Diverged> {
        let travel = state.travel_m();
        if travel.is_nan() || travel.abs() > RUNAWAY_TRAVEL {
            return Err(Diverged::Runaway(self.samples() * self.step_s));
        }
        self.signals[Signal::BodyDisplacement].push(state.body_height_m);
        self.signals[Signal::BodyAcceleration].push(body_acceleration);
        self.signals[Signal::Travel].push(travel);
        self.signals[Signal::DynamicTireLoad].push(forces.tire);
        self.signals[Signal::Force].push(forces.actuator);
        self.airborne_samples += u32::from(forces.tire == -self.static_load);
        self.samples_on_stops += u32::from(forces.is_on_stop);
        self.saturated_samples += u32::from(forces.is_saturated);
        Ok(())
    }

    /// The trace, with the Wk acceleration filtered from the whole record.
    pub fn finish(mut self) -> Trace {
        self.signals[Signal::WkAcceleration] =
            wk_weighted(&self.signals[Signal::BodyAcceleration], self.step_s);
        let samples = self.samples();
        Trace {
            signals: self.signals,
            airborne: f64::from(self.airborne_samples) / samples,
            on_stops: f64::from(self.samples_on_stops) / samples,
            saturated: f64::from(self.saturated_samples) / samples,
            rated: self.rated,
        }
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
            let mean = self.mean(signal);
            let squares = record.iter().map(|value| (value - mean).powi(2));
            (squares.sum::<f64>() / record.len() as f64).sqrt()
        })
    }

    /// The root mean square of a signal's rate of change, where the samples are `step_s` apart.
    pub fn rms_rate(&self, signal: Signal, step_s: f64) -> f64 {
        let record = &self.signals[signal];
        let squares = record.windows(2).map(|pair| (pair[1] - pair[0]).powi(2));
        (squares.sum::<f64>() / record.len() as f64).sqrt() / step_s
    }

    /// Each signal's least and greatest value.
    pub fn extremes(&self) -> Signals<[f64; 2]> {
        Signals::from_fn(|signal| {
            [f64::min, f64::max].map(|pick| self.signals[signal].iter().copied().fold(0.0, pick))
        })
    }
}
