//! The force loop: the inverse network's command, plus a PID for each of its three entries.

use serde::{Deserialize, Serialize};

use crate::inverse::Feedforward;
use crate::pid::Pid;
use crate::{ActiveDamper, Command, Gains, Inverse, gain_search};

/// A trained force controller, with the damper that it was tuned on.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Controller {
    /// The physical model.
    pub damper: ActiveDamper,
    /// The network that gives the feedforward command.
    pub inverse: Inverse,
    /// The PID gains that were tuned beside the network.
    pub gains: Gains,
    /// PID gains that were tuned with the same effort and no network, for comparison.
    pub pid_alone: Gains,
}

/// Which parts of a controller act.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// The whole controller.
    NetworkAndPid,
    /// Feedback only.
    PidAlone,
    /// Feedforward only.
    NetworkAlone,
}

/// A controller at work.
pub struct ForceLoop {
    feedforward: Feedforward,
    pid: Pid,
}

impl Controller {
    /// Tunes the gains for a network on a damper.
    pub fn new(damper: ActiveDamper, inverse: Inverse, seed: u64) -> Self {
        let [gains, pid_alone] =
            [Some(&inverse), None].map(|inverse| gain_search::tune(&damper, inverse, seed));
        Self { damper, inverse, gains, pid_alone }
    }

    /// A loop with no history.
    pub fn start(&self, mode: Mode) -> ForceLoop {
        let (inverse, gains) = match mode {
            Mode::NetworkAndPid => (Some(&self.inverse), self.gains),
            Mode::PidAlone => (None, self.pid_alone),
            Mode::NetworkAlone => (Some(&self.inverse), Gains::default()),
        };
        ForceLoop { feedforward: Feedforward::new(inverse), pid: Pid::new(gains, &self.damper) }
    }
}

impl input::Model for Controller {
    const FILE: &str = "controller.json";
    const NOUN: &str = "controller";
    const MAKER: &str = "force train";

    fn is_whole(&self) -> bool {
        self.inverse.is_whole()
    }
}

impl ForceLoop {
    /// The command for the next [`PERIOD`](crate::PERIOD), from the rod's position and velocity, the demanded
    /// force and the measured one. After the first step it allocates nothing.
    pub fn step(&mut self, rod: [f64; 2], demand: f64, force: f64) -> Command {
        self.pid.step(self.feedforward.step(rod, demand), demand - force)
    }
}
