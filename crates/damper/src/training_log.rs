//! Logs of the active damper's physical model on a rig: the training programs, and a dyno's loop.

use std::f64::consts::TAU;

use foundation::random::stream;

use crate::signals::{chirp, motion, noise};
use crate::{ActiveDamper, Command, Hydraulics, PERIOD, Sample};

/// How long a training program runs.
const DURATION_S: f64 = 40.0;
// The sensors' noise. From a perfect log the network learns to rely on the rod's jerk, which in a
// car closes a loop through the wheel, and rings.
const POSITION_NOISE_M: f64 = 2e-5;
const VELOCITY_NOISE_M_PER_S: f64 = 2e-3;
const FORCE_NOISE_N: f64 = 5.0;

/// How the commands of a training log are chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Excitation {
    /// By a rule, from a swept force. Three commands set one force, and a rule makes the inverse unique.
    Ruled,
    /// As the paper prints them: each on its own sweep.
    Paper,
}

impl ActiveDamper {
    /// Runs the paper's 40 s of rod motion, and logs it with a rig's noise.
    pub fn training_log(&self, excitation: Excitation) -> Vec<Sample> {
        // A fast chirp from 1 Hz to `end`, whose amplitude is a slow chirp.
        let sweep =
            |slow, end, time| chirp(slow, DURATION_S, time) * chirp([1.0, end], DURATION_S, time);
        let rod = |time| motion(|time| 0.03 * sweep([0.01, 2.0], 4.0, time), time);
        let ruled = |time| self.rule(1000.0 + 4000.0 * sweep([0.02, 1.1], 2.3, time), rod(time)[1]);
        let command = |time| match excitation {
            // Each command is given early by its lag, so that the network learns to lead.
            Excitation::Ruled => {
                std::array::from_fn(|index| ruled(time + self.lags()[index])[index])
            }
            Excitation::Paper => std::array::from_fn(|index| {
                let [least, most] = self.limits()[index];
                let share = 0.5 + 0.5 * sweep([0.01, 2.0], [1.2, 1.3, 1.3][index], time);
                least + share * (most - least)
            }),
        };
        let mut log = self.run(DURATION_S, rod, command);
        let mut random = stream(0, 0);
        for sample in &mut log {
            sample.position += noise(POSITION_NOISE_M, &mut random);
            sample.velocity += noise(VELOCITY_NOISE_M_PER_S, &mut random);
            sample.force += noise(FORCE_NOISE_N, &mut random);
        }
        log
    }

    /// The second of two cycles of a 20 mm, 2 Hz stroke under a constant command.
    pub fn dyno_loop(&self, command: Command) -> Vec<Sample> {
        let rod = |time| motion(|time| 0.02 * (2.0 * TAU * time).sin(), time);
        let mut samples = self.run(1.0 + PERIOD, rod, |_| command);
        samples.split_off(samples.len() / 2)
    }

    /// The one command that [`Excitation::Ruled`] gives for a force at a velocity.
    /// The loaded chamber's valve sets the force. The pump makes up for the rod, and keeps that valve open.
    fn rule(&self, force: f64, velocity: f64) -> Command {
        let file = self.file();
        let loaded = if force >= 0.0 { &file.rebound } else { &file.compression };
        let spare_flow = 0.375 * file.max_flow_m3_per_s * (force / 200.0).tanh();
        self.clamped([
            force / file.rebound.force_per_current(),
            -force / file.compression.force_per_current(),
            spare_flow - loaded.area_m2 * velocity,
        ])
    }

    /// Simulates a rod motion and a command, both functions of time, from rest.
    fn run(
        &self,
        duration: f64,
        rod: impl Fn(f64) -> [f64; 2],
        command: impl Fn(f64) -> Command,
    ) -> Vec<Sample> {
        let mut state = Hydraulics::default();
        let samples = (0..(duration / PERIOD).round() as usize).map(|index| {
            let time = index as f64 * PERIOD;
            let [position, velocity] = rod(time);
            let force = self.force(&state, velocity);
            let command = command(time);
            self.advance(&mut state, command, [velocity, rod(time + PERIOD)[1]]);
            Sample { position, velocity, force, command }
        });
        samples.collect()
    }
}
