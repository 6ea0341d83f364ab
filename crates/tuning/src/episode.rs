//! A drive in which the caller is the controller, a millisecond at a time.

use input::{Error, Invalid};
use ride::{
    Actuator, Command, Course, Damper, Diverged, Feedback, Signal, Simulation, StrutStepper,
    TIME_STEP,
};

use crate::{Agent, Ride, SIGMAS};

/// The ride file's actuator, as a damper whose command is its force.
struct ActuatorAsDamper(Actuator);

impl Damper for ActuatorAsDamper {
    fn period(&self) -> f64 {
        0.5 * TIME_STEP
    }

    fn step(&mut self, [_, velocity]: [f64; 2], [force, ..]: Command) -> f64 {
        self.0.delivers(force, velocity)
    }
}

/// A ride whose control law is left open: the command of its `[damper]`, or else its actuator's force.
pub struct Episode<'a> {
    ride: &'a Ride,
    car: Simulation,
    course: Course,
    damper: Box<dyn Damper + Send + Sync + 'a>,
    stepper: StrutStepper,
    /// The least and the greatest action.
    pub actions: [f64; 2],
}

impl<'a> Episode<'a> {
    /// What is observed: an [`Agent`]'s sensors, and the tire's dynamic load.
    pub const OBSERVED: [&'static str; 6] = {
        let [a, b, c, d, e] = Agent::SENSORS;
        [a, b, c, d, e, "dynamic_tire_load_N"]
    };

    /// The car at rest, at the start of this seed's road.
    pub fn new(ride: &'a Ride, seed: u64) -> Result<Self, Error> {
        let refusal = |key, advice: String| ride.source.error(Invalid::new(key, advice));
        let (damper, actions, ratio): (Box<dyn Damper + Send + Sync>, _, _) =
            match (&ride.damper, ride.actuator) {
                (Some(installed), _) => {
                    let commands = installed.model.commands().ok_or_else(|| {
                        refusal("damper.model", "this twin takes no command to act with".into())
                    })?;
                    (installed.model.start(), commands, installed.motion_ratio)
                }
                (None, actuator) => {
                    // An unlimited actuator gets enough to lift the car.
                    let most =
                        actuator.delivers(f64::INFINITY, f64::MAX).min(ride.car.static_load());
                    (Box::new(ActuatorAsDamper(actuator)), [-most, most], 1.0)
                }
            };
        let car = ride.simulation(Feedback::default());
        let course = ride.drive.course(seed);
        let stepper = StrutStepper::new(&car, &course, damper.period(), ratio)
            .map_err(|cause| refusal("car", cause.to_string()))?;
        Ok(Self { ride, car, course, damper, stepper, actions })
    }

    /// The values of [`Self::OBSERVED`].
    pub fn observation(&self) -> Vec<f64> {
        let mut values = Agent::sensors(self.stepper.sensed()).to_vec();
        values.push(self.stepper.latest(Signal::DynamicTireLoad));
        values
    }

    /// Acts for a millisecond. It gives the reward, and whether the road has ended.
    ///
    /// The reward is `-a² - Σ (3 s / limit)²`, with the body's acceleration `a` in m/s², and each
    /// limited signal `s`.
    pub fn step(&mut self, action: f64) -> Result<(f64, bool), Diverged> {
        let command = [action.max(self.actions[0]).min(self.actions[1]), 0.0, 0.0];
        let has_ended =
            self.stepper.advance(&self.car, &self.course, &mut *self.damper, command, |_| 0.0)?;
        let value = |signal| {
            if signal == Signal::Force {
                self.stepper.sensed().force
            } else {
                self.stepper.latest(signal)
            }
        };
        let limits = self.ride.requirements.iter().flat_map(|requirements| &requirements.limits);
        let cost =
            limits.map(|&(signal, limit)| (SIGMAS * value(signal) / limit).powi(2)).sum::<f64>();
        Ok((-value(Signal::BodyAcceleration).powi(2) - cost, has_ended))
    }
}
