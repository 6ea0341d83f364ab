//! A trained actor, which makes designs without further learning.

use foundation::random::stream;
use learn::export::{Graph, Portable};
use learn::{Network, Pass};
use serde::{Deserialize, Serialize};

use super::moves::Moves;
use crate::{Definition, Run, Stop};

/// What MORL-DB has learned.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Policy {
    pub(super) actor: Network<f32>,
    /// How many objectives its aims have, if its states are aims and not starts.
    pub(super) aimed: Option<usize>,
}

impl Policy {
    /// Whether it makes designs of this shape.
    pub fn fits(&self, definition: &Definition) -> bool {
        let width = definition.variables.len();
        let state = self.aimed.map_or(width, |_| definition.objectives.len());
        self.actor.inputs() == state
            && self.aimed.is_none_or(|m| m == state)
            && self.actor.forward(&vec![0.5; state], &mut Pass::default()).len() == width
    }

    /// From a state to a design in its variables' units. It must [fit](Self::fits).
    pub fn portable(&self, definition: &Definition) -> Portable {
        let moves = Moves::new(&definition.unit_start(), self.aimed);
        let graph = Graph::default();
        let variables = &definition.variables;
        let state = graph.inputs(moves.state_width());
        let lower: Vec<_> = variables.iter().map(|variable| variable.lower).collect();
        let spans: Vec<_> =
            variables.iter().map(|variable| variable.upper - variable.lower).collect();
        let design = moves.write(state, state.through(&self.actor)) * spans + lower;
        let (summary, inputs) = match self.aimed {
            Some(_) => (
                "4 (w - 1 over their count), for weights w on the objectives that add up to 1",
                definition.objectives.iter().map(|own| format!("aim at {}", own.name)).collect(),
            ),
            None => (
                "a start near the study's design, as a share of each range",
                variables.iter().map(|own| format!("start of {}", own.name)).collect(),
            ),
        };
        let names = [inputs, variables.iter().map(|own| own.name.clone()).collect()];
        let mut portable = graph.finish(
            format!("A MORL-DB agent. It gives a design for {summary}."),
            names,
            design,
            None,
        );
        // Examples by which another program can check its reading of the export.
        let states = moves.draw_states(200, &mut stream(0, 1));
        let mut pass = Pass::default();
        let actions = self.actor.forward(&states, &mut pass).chunks(variables.len());
        for (state, action) in states.chunks(moves.state_width()).zip(actions) {
            let mut example: Vec<_> = state.iter().map(|&value| f64::from(value)).collect();
            example.extend(definition.design_at(&moves.design(state, action)));
            portable.check.push(example);
        }
        portable
    }

    /// Spends a run on the actor's designs from fresh states, with no noise. It must
    /// [fit](Self::fits).
    pub fn query(&self, run: &mut Run, seed: u64) -> Result<(), Stop> {
        const BATCH: usize = 1024;
        let moves = Moves::new(&run.definition().unit_start(), self.aimed);
        let state = moves.state_width();
        let width = run.definition().variables.len();
        // Training draws its states from the seed's first stream.
        let mut random = stream(seed, 1);
        let mut pass = Pass::default();
        while run.remaining() > 0 {
            let states = moves.draw_states(BATCH.min(run.remaining()), &mut random);
            let episodes =
                states.chunks(state).zip(self.actor.forward(&states, &mut pass).chunks(width));
            run.evaluate(
                &episodes.map(|(state, action)| moves.design(state, action)).collect::<Vec<_>>(),
            )?;
        }
        Ok(())
    }
}
