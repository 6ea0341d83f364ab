//! The paper's quarter car, with the active damper beside its passive one.

use ride::{Car, Diverged, Feedback, Road, Sensed, Signal, Simulation, Strut};

use crate::{Controller, Mode, PERIOD, Tracking};

const CAR: Car = Car {
    body_mass: 375.0,
    wheel_mass: 29.5,
    spring_rate: 20_580.0,
    damping: 772.0,
    tire_rate: 200e3,
};
/// In m/s. The bump then excites the body's mode.
const SPEED: f64 = 0.856;
/// In s.
const DURATION: f64 = 5.0;

/// One of the paper's two roads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RoadTest {
    /// 70 mm high and 0.8 m long.
    Bump,
    /// ±30 mm at 4 Hz.
    Waves,
}

/// Five seconds on a road, a [`PERIOD`] apart.
#[derive(Clone, Debug, Default)]
pub struct Drive {
    /// The body's.
    pub accelerations: Vec<f64>,
    /// The ride PID's demand, and what the damper made of it. A passive car has none.
    pub tracking: Tracking,
}

impl RoadTest {
    /// Both.
    pub const ALL: [Self; 2] = [Self::Bump, Self::Waves];

    /// Its key in a summary.
    pub fn name(self) -> &'static str {
        ["bump", "waves"][self as usize]
    }

    /// Drives the car, with the active damper if it has a `controller`.
    pub fn drive(self, controller: Option<&Controller>) -> Result<Drive, Diverged> {
        let road = match self {
            Self::Bump => Road::Bump { height: 0.07, length: 0.8 },
            Self::Waves => Road::Sine { amplitude: 0.03, wavelength: SPEED / 4.0 },
        };
        let heights = road.heights(SPEED, SPEED * PERIOD, (DURATION / PERIOD) as usize, 0);
        let (course, car) =
            (ride::Course { step: PERIOD, heights, rated: None }, Simulation::passive(CAR));
        let mut tracking = Tracking::default();
        let trace = match controller {
            None => car.run(&course)?,
            Some(controller) => {
                let ride_pid = Feedback::pid(-15_000.0, 2000.0, -100.0);
                let (damper, mut integral) = (&mut controller.damper.start(), 0.0);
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
        Ok(Drive { accelerations: trace.signals[Signal::BodyAcceleration].clone(), tracking })
    }
}

impl Drive {
    /// The body's greatest acceleration, up or down.
    pub fn peak(&self) -> f64 {
        self.accelerations.iter().fold(0.0, |peak, value| value.abs().max(peak))
    }

    /// Its RMS.
    pub fn rms(&self) -> f64 {
        let squares = self.accelerations.iter().map(|value| value * value);
        (squares.sum::<f64>() / self.accelerations.len() as f64).sqrt()
    }
}
