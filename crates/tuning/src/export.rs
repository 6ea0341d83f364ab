//! A ride file's control law for other programs.

use input::{Error, Invalid, Remedy};
use learn::export::{Graph, Portable};
use ride::{Actuator, CarState, LinearStepper};

use crate::{ControlLaw, Ride};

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
