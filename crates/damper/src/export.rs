//! The force loop's step for other programs. It mirrors [`crate::ForceLoop::step`].

use learn::export::{Graph, Portable};

use crate::{Controller, ForceRig, Mode, PERIOD, Scenario};

impl Controller {
    /// The controller's step as a graph, with the sawtooth test for a check, since that drives every command to its limits.
    pub fn portable(&self) -> Portable {
        let graph = Graph::default();
        let gains = self.gains;
        let limits = self.damper.limits();
        // The inputs are the position, the velocity, the demand and the measured force.
        let inputs = graph.inputs(4);
        // The state is the first three inputs of one step ago and of two steps ago, the three
        // integrals, the last error, and a flag that is zero before the first step.
        let state = graph.state(11);
        let now = inputs.slice(0..3);
        let error = inputs.at(2) - inputs.at(3);
        let has_started = state.at(10);
        let [before, earliest] =
            [0..3, 3..6].map(|taps| has_started.if_positive(state.slice(taps), now));
        let differences = [now, now - before, now - before * 2.0 + earliest];
        let taps = graph
            .join((0..3).flat_map(|signal| differences.map(|difference| difference.at(signal))));

        let [least, most] = [0, 1].map(|end| limits.map(|limit| limit[end]).to_vec());
        let integrals = state.slice(6..9);
        let rate = (error - has_started.if_positive(state.at(9), error)) / PERIOD;
        let feedforward = self.inverse.write(taps).max(least.clone()).min(most.clone());
        let wanted = feedforward
            + error * gains.proportional.to_vec()
            + rate * gains.derivative.to_vec()
            + integrals;
        let change = error * gains.integral.to_vec() * PERIOD;
        let [above, below] = [1.0, -1.0].map(|side| {
            most.iter().map(|most| side * gains.integral_share.abs() * most).collect::<Vec<_>>()
        });
        // Anti-windup: an integral moves only while its command is short of the limit that it moves to.
        let to_limit = change.if_positive((wanted - most.clone()) * -1.0, wanted - least.clone());
        let integrals = to_limit.if_positive((integrals + change).max(below).min(above), integrals);

        let names = [
            ForceRig::SENSED.map(String::from).into(),
            ["rebound_current_A", "compression_current_A", "pump_flow_m3_per_s"]
                .map(String::from)
                .into(),
        ];
        let summary = format!(
            "An active damper's force controller. Step it every {PERIOD} s. Extension and tension are positive."
        );
        let next = graph.join([now, before, integrals, error, has_started.max(1.0)]);
        let mut portable = graph.finish(summary, names, wanted.max(least).min(most), Some(next));
        portable.period = Some(PERIOD);
        let mut rig = ForceRig::new(self.damper.clone(), Scenario::Sawtooth);
        let mut force_loop = self.start(Mode::NetworkAndPid);
        while let Some(sensed @ [position, velocity, demand, force]) = rig.sensed() {
            let command = force_loop.step([position, velocity], demand, force);
            portable.check.push([&sensed[..], &command].concat());
            rig.advance(command);
        }
        portable
    }
}
