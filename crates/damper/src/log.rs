//! Rig logs to train on, and the programs that make them on the physical damper.

use std::f64::consts::TAU;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rand_distr::{Distribution, StandardNormal};

use crate::{ActiveDamper, Command, Hydraulics, PERIOD, Sample};

/// How long a training program runs, in s.
const DURATION: f64 = 40.0;
/// On the position, the velocity and the force. From a perfect log the network learns to rely on
/// the rod's jerk, which in a car closes a loop through the wheel, and rings.
const NOISE: [f64; 3] = [2e-5, 2e-3, 5.0];

/// How the commands of a training log are chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Excitation {
    /// By a rule, from a swept force. Three commands set one force, and a rule makes the inverse unique.
    Ruled,
    /// As the paper prints them: each on its own sweep.
    Paper,
}

/// A sine whose frequency goes evenly from one value to another in `duration`.
pub(crate) fn chirp([from, to]: [f64; 2], duration: f64, time: f64) -> f64 {
    (TAU * time * (from + 0.5 * (to - from) * time / duration)).sin()
}

/// A rod's position and velocity.
pub(crate) fn motion(position: impl Fn(f64) -> f64, time: f64) -> [f64; 2] {
    [position(time), (position(time + 1e-6) - position(time - 1e-6)) / 2e-6]
}

impl ActiveDamper {
    /// Runs the paper's 40 s of rod motion, and logs it with a rig's noise.
    pub fn training_log(&self, excitation: Excitation) -> Vec<Sample> {
        let sweep =
            |slow, end, time| chirp(slow, DURATION, time) * chirp([1.0, end], DURATION, time);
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
        let (mut log, mut random) =
            (self.run(DURATION, rod, command), ChaCha8Rng::seed_from_u64(0));
        for sample in &mut log {
            for (value, size) in [&mut sample.position, &mut sample.velocity, &mut sample.force]
                .into_iter()
                .zip(NOISE)
            {
                let normal: f64 = StandardNormal.sample(&mut random);
                *value += size * normal;
            }
        }
        log
    }

    /// The second of two cycles of a 20 mm, 2 Hz stroke under a constant command.
    pub fn dyno_loop(&self, command: Command) -> Vec<Sample> {
        let rod = |time| motion(|time| 0.02 * (2.0 * TAU * time).sin(), time);
        let mut samples = self.run(1.0 + PERIOD, rod, |_| command);
        samples.split_off(samples.len() / 2)
    }

    /// The loaded chamber's valve sets the force. The pump makes up for the rod, and keeps that valve open.
    fn rule(&self, force: f64, velocity: f64) -> Command {
        let loaded = if force >= 0.0 { &self.rebound } else { &self.compression };
        let spare_flow = 0.375 * self.limits()[2][1] * (force / 200.0).tanh();
        self.clamped([
            force / self.rebound.force_per_current(),
            -force / self.compression.force_per_current(),
            spare_flow - loaded.area * velocity,
        ])
    }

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
            let (force, command) = (self.force(&state, velocity), command(time));
            self.advance(&mut state, command, [velocity, rod(time + PERIOD)[1]]);
            Sample { position, velocity, force, command }
        });
        samples.collect()
    }
}
