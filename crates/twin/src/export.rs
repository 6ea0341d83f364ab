//! A twin's step for other programs. It mirrors [`Memory::advance`] and [`crate::Running::step`].

use learn::export::{Graph, Portable, Value};

use crate::{Memory, Twin};

const CHECK_STEPS: i32 = 2000;

impl Memory {
    /// Adds a signal's features and its next state. `stored` gives the state's entries in turn.
    fn write<'g>(
        &self,
        value: Value<'g>,
        has_started: Value<'g>,
        stored: &mut impl Iterator<Item = Value<'g>>,
        [features, next]: &mut [Vec<Value<'g>>; 2],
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
    /// Its step, with a check that moves each input through its range.
    pub fn portable(&self) -> Portable {
        let (model, count, graph) = (&self.model, self.columns.inputs.len(), Graph::default());
        let states = model.memories.iter().map(Memory::states).sum::<usize>();
        let (inputs, state) = (graph.inputs(count), graph.state(states + 2));
        let has_started = state.at(states);
        let last_output = has_started.if_positive(state.at(states + 1), model.output.undo(0, 0.0));
        let (mut stored, mut written) =
            ((0..states).map(|entry| state.at(entry)), [Vec::new(), Vec::new()]);
        for (memory, value) in
            model.memories.iter().zip((0..count).map(|input| inputs.at(input)).chain([last_output]))
        {
            memory.write(value, has_started, &mut stored, &mut written);
        }
        let [features, next] = written;
        let features = graph.join(features).scaled(&model.features);
        let sum = graph.join(model.networks.iter().map(|network| features.through(network))).sum();
        let output = sum.unscaled(&model.output).max(model.bounds[0]).min(model.bounds[1]);
        let next = graph.join(next.into_iter().chain([has_started.max(1.0), output]));

        let summary = format!(
            "A twin, in the units of its logs. Step it every {:e} s. It starts at rest at its first inputs.",
            self.step
        );
        let names = [self.columns.inputs.clone(), vec![self.columns.output.clone()]];
        let (mut portable, mut running) =
            (graph.finish(summary, names, output, Some(next)), model.start());
        portable.check.extend((0..CHECK_STEPS).map(|step| {
            let ranges = self.trust.ranges.iter().zip(1..).map(|(range, number)| {
                let reach = (range.values[1] - range.mean).min(range.mean - range.values[0]);
                range.mean
                    + 0.5 * reach * (f64::from(step) * 0.02 * f64::from(number).sqrt() + 1.0).sin()
            });
            let mut row: Vec<_> = ranges.collect();
            row.push(running.step(&row));
            row
        }));
        portable
    }
}
