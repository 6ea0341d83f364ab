//! Four tests of the force loop, on a rig that strokes the rod.

use std::f64::consts::TAU;

use crate::signals::{chirp, motion};
use crate::tracking::ONSET_S;
use crate::{ActiveDamper, Command, Controller, Hydraulics, Mode, PERIOD, Tracking};

/// The loop holds the first demand for this many periods before a test begins.
const LEAD_IN: i32 = 300;

/// A demanded force, and the rod motion under it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Scenario {
    /// 1500 ± 2500 N, from 1 to 3 Hz in 10 s.
    Chirp,
    /// ±1000 N at 1 Hz, after 1 s.
    Sine,
    /// From -1000 to 1000 N, once a second.
    Sawtooth,
    /// From -1000 to 4000 N, at 1 s.
    Step,
}

/// The test rig of the force loop: it strokes an active damper through a scenario, a period at a time.
#[derive(Clone, Debug)]
pub struct ForceRig {
    damper: ActiveDamper,
    scenario: Scenario,
    state: Hydraulics,
    /// The periods since the scenario began. It is negative during the lead-in.
    period: i32,
}

impl Scenario {
    /// Every scenario.
    pub const ALL: [Self; 4] = [Self::Chirp, Self::Sine, Self::Sawtooth, Self::Step];

    /// Its key in a summary.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The demanded force in N.
    fn demand(self, time: f64) -> f64 {
        match self {
            Self::Chirp => 1500.0 + 2500.0 * chirp([1.0, 3.0], 10.0, time),
            Self::Sine => 1000.0 * (TAU * (time - ONSET_S).max(0.0)).sin(),
            Self::Sawtooth => 2000.0 * time.fract() - 1000.0,
            Self::Step if time < ONSET_S => -1000.0,
            Self::Step => 4000.0,
        }
    }

    /// Runs the scenario under a controller, or under a part of one.
    pub fn run(self, controller: &Controller, mode: Mode) -> Tracking {
        let mut rig = ForceRig::new(controller.damper.clone(), self);
        let mut force_loop = controller.start(mode);
        let mut tracking = Tracking::default();
        while let Some([position, velocity, demand, force]) = rig.sensed() {
            if rig.period >= 0 {
                tracking.push(demand, force);
            }
            rig.advance(force_loop.step([position, velocity], demand, force));
        }
        tracking
    }
}

impl ForceRig {
    /// The names of what is [sensed](Self::sensed).
    pub const SENSED: [&str; 4] =
        ["position_m", "velocity_m_per_s", "demanded_force_N", "measured_force_N"];

    /// A rig with the damper at rest, before the scenario's lead-in.
    pub fn new(damper: ActiveDamper, scenario: Scenario) -> Self {
        Self { damper, scenario, state: Hydraulics::default(), period: -LEAD_IN }
    }

    /// The rod's position and velocity in a period. The stroke is ±20 mm.
    fn rod(&self, period: i32) -> [f64; 2] {
        let hertz = if self.scenario == Scenario::Chirp { 2.0 } else { 1.5 };
        motion(|time| 0.02 * (TAU * hertz * time).sin(), f64::from(period) * PERIOD)
    }

    /// The rod's position and velocity, the demand and the force, until the scenario has ended.
    pub fn sensed(&self) -> Option<[f64; 4]> {
        let [position, velocity] = self.rod(self.period);
        let demand = self.scenario.demand(f64::from(self.period.max(0)) * PERIOD);
        let periods = if self.scenario == Scenario::Chirp { 10_000 } else { 5000 };
        (self.period < periods)
            .then(|| [position, velocity, demand, self.damper.force(&self.state, velocity)])
    }

    /// Moves on by a [`PERIOD`] under a command.
    pub fn advance(&mut self, command: Command) {
        let velocities = [0, 1].map(|ahead| self.rod(self.period + ahead)[1]);
        self.damper.advance(&mut self.state, command, velocities);
        self.period += 1;
    }
}
