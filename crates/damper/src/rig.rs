//! The paper's four tests of the force loop, on a rig that strokes the rod.

use std::f64::consts::TAU;

use crate::log::{chirp, motion};
use crate::{ActiveDamper, Command, Controller, Hydraulics, Mode, PERIOD};

/// The loop holds the first demand for this many periods before a test begins.
const LEAD_IN: i32 = 300;
/// When the sine starts, and the step comes, in s.
const ONSET: f64 = 1.0;

/// A demanded force, and the rod motion under it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

/// A damper in a scenario, a period at a time.
#[derive(Clone, Debug)]
pub struct Rig {
    damper: ActiveDamper,
    scenario: Scenario,
    state: Hydraulics,
    period: i32,
}

/// Demanded against delivered force, a [`PERIOD`] apart.
#[derive(Clone, Debug, Default)]
pub struct Tracking {
    /// What was asked for.
    pub demanded: Vec<f64>,
    /// What the damper gave.
    pub delivered: Vec<f64>,
}

impl Scenario {
    /// In the paper's order.
    pub const ALL: [Self; 4] = [Self::Chirp, Self::Sine, Self::Sawtooth, Self::Step];

    /// Its key in a summary.
    pub fn name(self) -> &'static str {
        ["chirp", "sine", "sawtooth", "step"][self as usize]
    }

    fn demand(self, time: f64) -> f64 {
        match self {
            Self::Chirp => 1500.0 + 2500.0 * chirp([1.0, 3.0], 10.0, time),
            Self::Sine => 1000.0 * (TAU * (time - ONSET).max(0.0)).sin(),
            Self::Sawtooth => 2000.0 * time.fract() - 1000.0,
            Self::Step if time < ONSET => -1000.0,
            Self::Step => 4000.0,
        }
    }

    /// Runs it.
    pub fn run(self, controller: &Controller, mode: Mode) -> Tracking {
        let (mut rig, mut force_loop) =
            (Rig::new(controller.damper.clone(), self), controller.start(mode));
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

impl Rig {
    /// The names of what is [sensed](Self::sensed).
    pub const SENSED: [&str; 4] =
        ["position_m", "velocity_m_per_s", "demanded_force_N", "measured_force_N"];

    /// At rest, before the scenario's lead-in.
    pub fn new(damper: ActiveDamper, scenario: Scenario) -> Self {
        Self { damper, scenario, state: Hydraulics::default(), period: -LEAD_IN }
    }

    /// The stroke is ±20 mm.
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

    /// Moves on by a [`PERIOD`].
    pub fn advance(&mut self, command: Command) {
        let velocities = [0, 1].map(|ahead| self.rod(self.period + ahead)[1]);
        self.damper.advance(&mut self.state, command, velocities);
        self.period += 1;
    }
}

impl Tracking {
    pub(crate) fn push(&mut self, demanded: f64, delivered: f64) {
        self.demanded.push(demanded);
        self.delivered.push(delivered);
    }

    /// Each error, as a share of the demand's span.
    fn errors(&self) -> impl DoubleEndedIterator<Item = f64> + ExactSizeIterator {
        let demands = || self.demanded.iter().copied();
        let span = demands().fold(f64::NAN, f64::max) - demands().fold(f64::NAN, f64::min);
        self.demanded
            .iter()
            .zip(&self.delivered)
            .map(move |(demand, force)| (demand - force) / span)
    }

    /// The RMS error, as a share of the demand's span.
    pub fn rms_error_share(&self) -> f64 {
        (self.errors().map(|error| error * error).sum::<f64>() / self.demanded.len() as f64).sqrt()
    }

    /// For [`Scenario::Step`]: from how long after the step the error stays within 5% of its height.
    pub fn settling_time(&self) -> Option<f64> {
        let settled =
            self.errors().rposition(|error| error.abs() > 0.05).map_or(0, |last| last + 1);
        // The rod's stroke repeats within a second, so an error that returns with it shows in the last one.
        let has_held = (self.demanded.len() - settled) as f64 * PERIOD > 1.0;
        has_held.then_some((settled as f64 * PERIOD - ONSET).max(0.0))
    }
}
