//! A trained agent for other programs.

use learn::export::{Graph, Portable};
use ride::{CarState, Sensed};

use crate::{Agent, ValveLaw};

/// The rows of inputs and outputs with which an exported agent can be checked.
const CHECK_STEPS: usize = 2000;

impl Agent {
    /// The agent's law, with a check that moves each sensor through three times its usual size.
    pub fn portable(&self) -> Portable {
        let graph = Graph::default();
        let [least, most] = self.commands;
        let sensors = graph.inputs(5) / self.sizes.to_vec();
        let velocity = sensors.at(0);
        let per_velocity = velocity / (velocity * velocity + Self::STILL * Self::STILL);
        let share = graph
            .join([velocity.abs(), per_velocity, sensors.slice(1..5) * per_velocity])
            .through(&self.network);
        let command = share.max(-1.0).min(1.0) * (0.5 * (most - least)) + 0.5 * (least + most);
        let summary =
            "An agent that sets a damper's valve every 0.001 s. Extension and upward are positive.";
        let mut portable = graph.finish(
            summary.into(),
            [Self::SENSORS.map(String::from).into(), vec!["command".into()]],
            command,
            None,
        );
        portable.period = Some(1e-3);
        let law = ValveLaw::Agent(self.clone());
        let mut command = law.start();
        portable.check.extend((0..CHECK_STEPS).map(|step| {
            let sensors @ [velocity, position, body_velocity, body, wheel] =
                std::array::from_fn(|at| {
                    3.0 * self.sizes[at] * (step as f64 * 0.02 * (at as f64 + 1.0).sqrt()).sin()
                });
            let sensed = Sensed {
                state: CarState { body_velocity_m_per_s: body_velocity, ..CarState::default() },
                body_acceleration_m_per_s2: body,
                wheel_acceleration_m_per_s2: wheel,
                rod: [position, velocity],
                ..Sensed::default()
            };
            [&sensors[..], &[command(&sensed)]].concat()
        }));
        portable
    }
}
