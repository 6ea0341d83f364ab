//! A ride file's control law for other programs.

use input::{Error, Invalid};
use learn::export::{Graph, Portable};
use ride::{Actuator, LinearDrive, Sensed};

use crate::{Agent, Controller, Episode, Ride, ValveLaw};

const CHECK_STEPS: usize = 2000;

impl Ride {
    /// The regulator with its actuator's limit, checked on the linear car's first drive.
    pub fn portable(&self) -> Result<Portable, Error> {
        let advice = "only `lqr`, `skyhook` and a damper's `agent` are exported; give one, or run `jounce tune`";
        let is_gain = !matches!(self.controller, Controller::Passive | Controller::Pid(_));
        Invalid::unless(is_gain, "controller", advice)
            .map_err(|invalid| self.source.error(invalid))?;
        let (feedback, graph) = (self.closed_loop()?.feedback(), Graph::default());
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
        let (course, mut states) = (self.drive.course(0), Vec::new());
        LinearDrive::new(&self.car, feedback.gain, course.step).run(
            [0.0; 4],
            &course.heights[..course.heights.len().min(CHECK_STEPS)],
            &mut states,
        );
        let row = |state: &[f64; 4]| {
            [&state[..], &[self.actuator.delivers(feedback.force(state, 0.0), state[2] - state[3])]]
                .concat()
        };
        portable.check = states.iter().map(row).collect();
        Ok(portable)
    }
}

impl Agent {
    /// Its step, with a check that moves each sensor through three times its usual size.
    pub fn portable(&self) -> Portable {
        let (graph, [least, most]) = (Graph::default(), self.commands);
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
            let sensors @ [velocity, position, rising, body, wheel] = std::array::from_fn(|at| {
                3.0 * self.sizes[at] * (step as f64 * 0.02 * (at as f64 + 1.0).sqrt()).sin()
            });
            let sensed = Sensed {
                state: [0.0, 0.0, rising, 0.0],
                accelerations: [body, wheel],
                rod: [position, velocity],
                ..Sensed::default()
            };
            [&sensors[..], &[command(&sensed)]].concat()
        }));
        portable
    }
}
