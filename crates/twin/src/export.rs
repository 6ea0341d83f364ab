//! A twin's step for other programs. It mirrors [`Memory::advance`] and [`crate::Running::step`].

use learn::export::{Graph, Portable, Value};

use crate::{Memory, Twin};

/// The length of the check that goes with an export.
const CHECK_STEPS: i32 = 2000;

/// What the memories add to the graph, entry by entry.
#[derive(Default)]
struct Entries<'g> {
    features: Vec<Value<'g>>,
    next_state: Vec<Value<'g>>,
}

impl Memory {
    /// Adds a signal's features and its next state. `stored` gives the state's entries in turn.
    fn write<'g>(
        &self,
        value: Value<'g>,
        has_started: Value<'g>,
        stored: &mut impl Iterator<Item = Value<'g>>,
        Entries { features, next_state: next }: &mut Entries<'g>,
    ) {
        features.push(value);
        let (mut difference, mut change) = (value, value);
        for (order, before) in stored.take(self.differences).enumerate() {
            next.push(difference);
            difference = difference
                - if order == 0 { has_started.if_positive(before, value) } else { before };
            change = if order == 0 { difference } else { change };
            features.push(difference);
        }
        let (mut faster, mut share) = (value, 1.0);
        for before in stored.take(self.filters) {
            share *= 0.5;
            let before = has_started.if_positive(before, value);
            let level = before + (faster - before) * share;
            features.push(faster - level);
            next.push(level);
            faster = level;
        }
        for (&reach, before) in self.reaches.iter().zip(stored) {
            let stretch = (before + change).max(-reach).min(reach);
            features.push(stretch);
            next.push(stretch);
        }
    }
}

impl Twin {
    /// The twin's step as a graph, with a check that moves each input through its range.
    pub fn portable(&self) -> Portable {
        let model = &self.model;
        let count = self.columns.inputs.len();
        let graph = Graph::default();
        let states = model.memories.iter().map(Memory::states).sum::<usize>();
        let inputs = graph.inputs(count);
        // The state is the memories', a flag that is zero before the first step, and the last output.
        let state = graph.state(states + 2);
        let has_started = state.at(states);
        let last_output = has_started.if_positive(state.at(states + 1), model.output.undo(0, 0.0));
        let mut stored = (0..states).map(|entry| state.at(entry));
        let mut written = Entries::default();
        for (memory, value) in
            model.memories.iter().zip((0..count).map(|input| inputs.at(input)).chain([last_output]))
        {
            memory.write(value, has_started, &mut stored, &mut written);
        }
        let Entries { features, next_state: next } = written;
        let features = graph.join(features).scaled(&model.features);
        let sum = graph.join(model.networks.iter().map(|network| features.through(network))).sum();
        let output = sum.unscaled(&model.output).max(model.bounds[0]).min(model.bounds[1]);
        let next = graph.join(next.into_iter().chain([has_started.max(1.0), output]));

        let summary = format!(
            "A twin, in the units of its logs. Step it every {:e} s. It starts at rest at its first inputs.",
            self.step
        );
        let names = [self.columns.inputs.clone(), vec![self.columns.output.clone()]];
        let mut portable = graph.finish(summary, names, output, Some(next));
        portable.period = Some(self.step);
        portable.check = self.check_rows();
        portable
    }

    /// Rows of the inputs and the output. Each input is a sine about its mean, of its own frequency.
    fn check_rows(&self) -> Vec<Vec<f64>> {
        let mut running = self.model.start();
        let mut rows = Vec::new();
        for step in 0..CHECK_STEPS {
            let mut row = Vec::new();
            for (range, number) in self.trust.ranges.iter().zip(1..) {
                let [least, most] = range.values;
                let amplitude = 0.5 * (most - range.mean).min(range.mean - least);
                let phase = f64::from(step) * 0.02 * f64::from(number).sqrt() + 1.0;
                row.push(range.mean + amplitude * phase.sin());
            }
            row.push(running.step(&row));
            rows.push(row);
        }
        rows
    }
}
