//! What sets a semi-active damper's command.

use learn::{Network, Pass};
use ride::{Command, Sensed};
use serde::{Deserialize, Serialize};

/// A law for the command. The damper holds that within its range.
#[derive(Clone, Debug)]
pub enum ValveLaw {
    /// The same command at all times.
    Fixed(f64),
    /// Continuous skyhook: `base + gain ż_b/(ż_b − ż_w)`.
    Skyhook {
        /// The command with the body at rest.
        base: f64,
        /// The gain on the ratio of velocities, in the command's unit.
        gain: f64,
    },
    /// A trained network.
    Agent(Agent),
}

/// A policy for the command, from what a car's sensors give.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Agent {
    /// The usual size of each of the [`Self::sensors`].
    pub sizes: [f64; 5],
    /// The network from the [`Self::features`] to the command, as −1 to 1.
    pub network: Network<f64>,
    /// The least and the greatest command.
    pub commands: [f64; 2],
}

impl Agent {
    /// Below this share of its usual size, the rod's velocity has little direction.
    pub const STILL: f64 = 0.3;

    /// The names of the [`Self::sensors`].
    pub const SENSORS: [&str; 5] = [
        "rod_velocity_m_per_s",
        "rod_position_m",
        "body_velocity_m_per_s",
        "body_acceleration_m_per_s2",
        "wheel_acceleration_m_per_s2",
    ];

    /// The rod's velocity and position, the body's velocity, and the body's and the wheel's accelerations.
    pub fn sensors(sensed: &Sensed) -> [f64; 5] {
        let [position, velocity] = sensed.rod;
        [
            velocity,
            position,
            sensed.state.body_velocity_m_per_s,
            sensed.body_acceleration_m_per_s2,
            sensed.wheel_acceleration_m_per_s2,
        ]
    }

    /// The network's inputs. To give a force `F` at the rod's velocity `v`, a damper needs the rate
    /// `F / v`. So the inputs are `|v|`, `1 / v`, and each other sensor over `v`, where `1 / v` is
    /// softened to `v / (v² + STILL²)` and each sensor is first divided by its usual size.
    pub fn features(&self, sensors: [f64; 5]) -> [f64; 6] {
        let [velocity, a, b, c, d] = std::array::from_fn(|at| sensors[at] / self.sizes[at]);
        let per_velocity = velocity / (velocity * velocity + Self::STILL * Self::STILL);
        let [a, b, c, d] = [a, b, c, d].map(|sensor| sensor * per_velocity);
        [velocity.abs(), per_velocity, a, b, c, d]
    }
}

impl input::Model for Agent {
    const FILE: &str = "policy.json";
    const NOUN: &str = "valve agent";
    const MAKER: &str = "tune";

    fn is_whole(&self) -> bool {
        (self.network.inputs(), self.network.outputs()) == (6, 1)
            && self.sizes.iter().all(|&size| size > 0.0)
    }
}

impl ValveLaw {
    /// Its name in a summary.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Fixed(_) => "fixed",
            Self::Skyhook { .. } => "skyhook",
            Self::Agent(_) => "agent",
        }
    }

    /// The law as a car's controller, whose command stays within a damper's `commands`.
    pub fn controller(&self, commands: Option<[f64; 2]>) -> impl FnMut(&Sensed) -> Command {
        let (mut command, [least, most]) = (self.start(), commands.unwrap_or_default());
        move |sensed| [command(sensed).max(least).min(most), 0.0, 0.0]
    }

    /// The law as a function from what is sensed to the command.
    pub fn start(&self) -> impl FnMut(&Sensed) -> f64 {
        let mut pass = Pass::default();
        move |sensed| match self {
            &Self::Fixed(command) => command,
            &Self::Skyhook { base, gain } => {
                let body = sensed.state.body_velocity_m_per_s;
                let relative = sensed.state.travel_velocity_m_per_s();
                if relative == 0.0 { base } else { base + gain * body / relative }
            }
            Self::Agent(agent) => {
                let [least, most] = agent.commands;
                let features = agent.features(Agent::sensors(sensed));
                let share = agent.network.forward(&features, &mut pass)[0].clamp(-1.0, 1.0);
                0.5 * (least + most + share * (most - least))
            }
        }
    }
}
