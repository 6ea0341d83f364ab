//! The force loop's tests in a quarter car, where the active damper acts beside a passive one.

use ride::{Car, Diverged, Feedback, Road, Sensed, Signal, Simulation, Strut};

use crate::{Controller, Mode, PERIOD, Tracking};

const CAR: Car = Car {
    body_mass: 375.0,
    wheel_mass: 29.5,
    spring_rate: 20_580.0,
    damping: 772.0,
    tire_rate: 200e3,
};
/// At this speed the bump excites the body's mode.
const SPEED_M_PER_S: f64 = 0.856;
const DURATION_S: f64 = 5.0;

/// A road to test the force loop on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum RoadTest {
    /// 70 mm high and 0.8 m long.
    Bump,
    /// ±30 mm at 4 Hz.
    Waves,
}

/// The car's response to five seconds of a road, in samples a [`PERIOD`] apart.
#[derive(Clone, Debug, Default)]
pub struct RoadResponse {
    /// The body's acceleration, in m/s².
    pub accelerations: Vec<f64>,
    /// The ride PID's demand, and what the damper made of it. A passive car has none.
    pub tracking: Tracking,
}

impl RoadTest {
    /// Every road.
    pub const ALL: [Self; 2] = [Self::Bump, Self::Waves];

    /// Its key in a summary.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Drives the car, with the active damper if it has a `controller`.
    pub fn drive(self, controller: Option<&Controller>) -> Result<RoadResponse, Diverged> {
        let road = match self {
            Self::Bump => Road::Bump { height: 0.07, length: 0.8 },
            Self::Waves => Road::Sine { amplitude: 0.03, wavelength: SPEED_M_PER_S / 4.0 },
        };
        let heights =
            road.heights(SPEED_M_PER_S, SPEED_M_PER_S * PERIOD, (DURATION_S / PERIOD) as usize, 0);
        let course = ride::Course { step: PERIOD, heights, rated: None };
        let car = Simulation::passive(CAR);
        let mut tracking = Tracking::default();
        let trace = match controller {
            None => car.run(&course)?,
            Some(controller) => {
                // The outer loop, which demands a force from the motion of the suspension.
                let ride_pid = Feedback::pid(-15_000.0, 2000.0, -100.0);
                let damper = &mut controller.damper.start();
                let mut integral = 0.0;
                let mut force_loop = controller.start(Mode::NetworkAndPid);
                let controller = &mut |sensed: &Sensed| {
                    let demand = ride_pid.force(&sensed.state, integral);
                    integral += sensed.rod[0] * PERIOD;
                    tracking.push(demand, sensed.force);
                    force_loop.step(sensed.rod, demand, sensed.force)
                };
                car.run_with(&course, Strut { damper, controller, motion_ratio: 1.0 }, |_| 0.0)?.0
            }
        };
        Ok(RoadResponse {
            accelerations: trace.signals[Signal::BodyAcceleration].clone(),
            tracking,
        })
    }
}

impl RoadResponse {
    /// The body's greatest acceleration, up or down.
    pub fn peak(&self) -> f64 {
        self.accelerations.iter().fold(0.0, |peak, value| value.abs().max(peak))
    }

    /// The RMS of the body's acceleration.
    pub fn rms(&self) -> f64 {
        let squares = self.accelerations.iter().map(|value| value * value);
        (squares.sum::<f64>() / self.accelerations.len() as f64).sqrt()
    }
}
