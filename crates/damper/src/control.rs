//! The force loop: the inverse network's command, plus a PID for each of its three entries.

use serde::{Deserialize, Serialize};

use crate::inverse::{Running, Taps};
use crate::{ActiveDamper, Command, Inverse, PERIOD, gains};

/// Per newton of error, for each command.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct Gains {
    /// On the error.
    pub proportional: Command,
    /// On its integral.
    pub integral: Command,
    /// On its rate.
    pub derivative: Command,
    /// The most that an integral may add, as a share of its command's greatest value.
    pub integral_share: f64,
}

/// A trained force controller, with the damper that it was tuned on.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Controller {
    /// The physical model.
    pub damper: ActiveDamper,
    /// The network.
    pub inverse: Inverse,
    /// Tuned beside the network.
    pub gains: Gains,
    /// Tuned with the same effort and no network, for comparison.
    pub pid_alone: Gains,
}

/// Which parts of a controller act.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// The paper's controller.
    NetworkAndPid,
    /// Feedback only.
    PidAlone,
    /// Feedforward only.
    NetworkAlone,
}

/// A controller at work.
pub struct ForceLoop {
    pub(crate) feedforward: Feedforward,
    pub(crate) pid: Pid,
}

pub(crate) struct Feedforward {
    network: Option<Running>,
    taps: Option<Taps>,
}

#[derive(Clone, Copy)]
pub(crate) struct Pid {
    gains: Gains,
    limits: [[f64; 2]; 3],
    integrals: Command,
    last_error: Option<f64>,
}

impl Controller {
    /// Tunes the gains for a network on a damper.
    pub fn new(damper: ActiveDamper, inverse: Inverse, seed: u64) -> Self {
        let [gains, pid_alone] =
            [Some(&inverse), None].map(|inverse| gains::tune(&damper, inverse, seed));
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
        self.inverse.is_whole() && self.damper.check().is_ok()
    }
}

impl ForceLoop {
    /// The command for the next [`PERIOD`], from the rod's position and velocity, the demanded
    /// force and the measured one. After the first step it allocates nothing.
    pub fn step(&mut self, rod: [f64; 2], demand: f64, force: f64) -> Command {
        self.pid.step(self.feedforward.step(rod, demand), demand - force)
    }
}

impl Feedforward {
    pub fn new(inverse: Option<&Inverse>) -> Self {
        Self { network: inverse.map(Inverse::start), taps: None }
    }

    /// The force's taps carry the demand: the network answers what would give that force.
    pub fn step(&mut self, [position, velocity]: [f64; 2], demand: f64) -> Command {
        let latest = [position, velocity, demand];
        let taps = self.taps.get_or_insert(latest.map(|value| [value; 3]));
        for (tap, value) in taps.iter_mut().zip(latest) {
            *tap = [value, tap[0], tap[1]];
        }
        self.network.as_mut().map_or([0.0; 3], |network| network.command(taps))
    }
}

impl Pid {
    pub fn new(gains: Gains, damper: &ActiveDamper) -> Self {
        Self { gains, limits: damper.limits(), integrals: [0.0; 3], last_error: None }
    }

    pub fn step(&mut self, feedforward: Command, error: f64) -> Command {
        let rate = (error - self.last_error.replace(error).unwrap_or(error)) / PERIOD;
        std::array::from_fn(|index| {
            let ([least, most], integral) = (self.limits[index], &mut self.integrals[index]);
            let wanted = feedforward[index].clamp(least, most)
                + self.gains.proportional[index] * error
                + self.gains.derivative[index] * rate
                + *integral;
            // Anti-windup: nothing is integrated that would push further past a limit.
            let change = self.gains.integral[index] * error * PERIOD;
            if !(wanted >= most && change > 0.0 || wanted <= least && change < 0.0) {
                let bound = self.gains.integral_share.abs() * most;
                *integral = (*integral + change).clamp(-bound, bound);
            }
            wanted.clamp(least, most)
        })
    }
}
