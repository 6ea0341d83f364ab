//! The force loop's step for other programs. It mirrors [`crate::ForceLoop::step`].

use learn::export::{Graph, Portable};

use crate::{Controller, Mode, PERIOD, Rig, Scenario};

impl Controller {
    /// Its step, with the sawtooth test for a check, since that drives every command to its limits.
    pub fn portable(&self) -> Portable {
        let (graph, gains, limits) = (Graph::default(), self.gains, self.damper.limits());
        let (inputs, state) = (graph.inputs(4), graph.state(11));
        let (now, error, has_started) =
            (inputs.slice(0..3), inputs.at(2) - inputs.at(3), state.at(10));
        let [before, earliest] =
            [0..3, 3..6].map(|taps| has_started.if_positive(state.slice(taps), now));
        let differences = [now, now - before, now - before * 2.0 + earliest];
        let taps = graph
            .join((0..3).flat_map(|signal| differences.map(|difference| difference.at(signal))));

        let [least, most] = [0, 1].map(|end| limits.map(|limit| limit[end]).to_vec());
        let (integrals, rate) =
            (state.slice(6..9), (error - has_started.if_positive(state.at(9), error)) / PERIOD);
        let feedforward = self.inverse.write(taps).max(least.clone()).min(most.clone());
        let wanted = feedforward
            + error * gains.proportional.to_vec()
            + rate * gains.derivative.to_vec()
            + integrals;
        let change = error * gains.integral.to_vec() * PERIOD;
        let [above, below] = [1.0, -1.0].map(|side| {
            most.iter().map(|most| side * gains.integral_share.abs() * most).collect::<Vec<_>>()
        });
        let room = change.if_positive((wanted - most.clone()) * -1.0, wanted - least.clone());
        let integrals = room.if_positive((integrals + change).max(below).min(above), integrals);

        let names = [
            Rig::SENSED.map(String::from).into(),
            ["rebound_current_A", "compression_current_A", "pump_flow_m3_per_s"]
                .map(String::from)
                .into(),
        ];
        let summary = format!(
            "An active damper's force controller. Step it every {PERIOD} s. Extension and tension are positive."
        );
        let next = graph.join([now, before, integrals, error, has_started.max(1.0)]);
        let mut portable = graph.finish(summary, names, wanted.max(least).min(most), Some(next));
        let (mut rig, mut force_loop) =
            (Rig::new(self.damper.clone(), Scenario::Sawtooth), self.start(Mode::NetworkAndPid));
        while let Some(sensed @ [position, velocity, demand, force]) = rig.sensed() {
            let command = force_loop.step([position, velocity], demand, force);
            portable.check.push([&sensed[..], &command].concat());
            rig.advance(command);
        }
        portable
    }
}
