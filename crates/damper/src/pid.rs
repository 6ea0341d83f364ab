//! The feedback of the force loop: a PID on the force's error for each of the three commands.

use serde::{Deserialize, Serialize};

use crate::{ActiveDamper, Command, PERIOD};

/// The gains of the three PID loops, per newton of error.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct Gains {
    /// Each command's gain on the error.
    pub proportional: Command,
    /// Each command's gain on the error's integral.
    pub integral: Command,
    /// Each command's gain on the error's rate.
    pub derivative: Command,
    /// The most that an integral may add, as a share of its command's greatest value.
    pub integral_share: f64,
}

/// The three loops at work.
#[derive(Clone, Copy)]
pub(crate) struct Pid {
    gains: Gains,
    /// The least and the greatest value of each command.
    limits: [[f64; 2]; 3],
    /// Each integral term, with its gain applied.
    integrals: Command,
    last_error: Option<f64>,
}

impl Pid {
    pub fn new(gains: Gains, damper: &ActiveDamper) -> Self {
        Self { gains, limits: damper.limits(), integrals: [0.0; 3], last_error: None }
    }

    /// The feedforward command plus the feedback on this error in N, within the damper's limits.
    pub fn step(&mut self, feedforward: Command, error: f64) -> Command {
        let last_error = self.last_error.replace(error).unwrap_or(error);
        let rate = (error - last_error) / PERIOD;
        std::array::from_fn(|index| {
            let [least, most] = self.limits[index];
            let integral = &mut self.integrals[index];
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
