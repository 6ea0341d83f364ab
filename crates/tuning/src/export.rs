//! A ride file's control law for other programs.

use input::{Error, Invalid, Remedy};
use learn::export::{Graph, Portable};
use ride::{Actuator, CarState, LinearStepper, Sensed};

use crate::{Agent, ControlLaw, Episode, Ride, ValveLaw};

/// The rows of inputs and outputs with which an exported law can be checked.
const CHECK_STEPS: usize = 2000;

impl Ride {
    /// The regulator with its actuator's limit, checked on the linear car's first drive.
    pub fn portable(&self) -> Result<Portable, Error> {
        if matches!(self.controller, ControlLaw::Passive | ControlLaw::Pid(_)) {
            let cause = "only `lqr`, `skyhook` and a damper's `agent` are exported";
            let error = self.source.error(Invalid::new("controller", cause));
            return Err(error.with(Remedy::command("give one, or find one", "tune")));
        }
        let feedback = self.closed_loop()?.feedback();
        let graph = Graph::default();
        let state = graph.inputs(4);
        let demand = state.times(feedback.gain.map(|gain| -gain).into());
        let force = match self.actuator {
            Actuator::Active { max_force: f64::INFINITY } => demand,
            Actuator::Active { max_force } => demand.max(-max_force).min(max_force),
            Actuator::SemiActive { max_damping } => {
                let most = (state.at(2) - state.at(3)) * max_damping;
                demand.max(most.min(0.0)).min(most.max(0.0))
            }
        };
        let inputs =
            ["body_height_m", "wheel_height_m", "body_velocity_m_per_s", "wheel_velocity_m_per_s"];
        let summary = "A quarter car's state feedback. Heights are upward from rest, and a positive force pulls body and wheel together.";
        let mut portable = graph.finish(
            summary.into(),
            [inputs.map(String::from).into(), vec!["force_N".into()]],
            force,
            None,
        );
        let course = self.drive.course(0);
        let mut states = Vec::new();
        LinearStepper::new(&self.car, feedback.gain, course.step).run(
            CarState::default(),
            &course.heights[..course.heights.len().min(CHECK_STEPS)],
            &mut states,
        );
        let row = |state: &CarState| {
            let force =
                self.actuator.delivers(feedback.force(state, 0.0), state.travel_velocity_m_per_s());
            [&state.to_array()[..], &[force]].concat()
        };
        portable.check = states.iter().map(row).collect();
        Ok(portable)
    }
}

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
            [
                Episode::OBSERVED[..5].iter().map(ToString::to_string).collect(),
                vec!["command".into()],
            ],
            command,
            None,
        );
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
