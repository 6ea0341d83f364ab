//! What a twin remembers of its inputs' past.

use serde::{Deserialize, Serialize};

/// A kind of twin. They are ordered from the simplest.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize, strum::IntoStaticStr,
)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// A network on the inputs of the moment, with no memory.
    Static,
    /// A weighted sum of filtered inputs.
    Linear,
    /// Networks on filtered inputs, and on friction elements that the inputs drag.
    Hysteresis,
    /// Likewise, with filters that reach 16 times as far back.
    LongMemory,
    /// A network that is fed its own last outputs, for a system that rings.
    Recurrent,
}

impl Kind {
    /// The kinds that are tried by default, from the simplest.
    pub const WITH_MEMORY: [Self; 4] =
        [Self::Linear, Self::Hysteresis, Self::LongMemory, Self::Recurrent];

    /// Its key in a summary.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The features of one signal. With u its value and Δu its last change, they are, in order:
///
/// - u, Δu, Δ²u, ..., which hold what delay taps do, each at its own size;
/// - lₖ₋₁ − lₖ for a chain of low-pass filters, lₖ ← lₖ + (lₖ₋₁ − lₖ)/2ᵏ with l₀ = u, which are
///   its rate over longer and longer times;
/// - z ← z + Δu held within ±r, for each reach r: a spring behind a friction pad.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct Memory {
    /// How many differences.
    pub differences: usize,
    /// How many filters.
    pub filters: usize,
    /// How far each friction element stretches before it slides, in the signal's unit. They are
    /// dragged by the first difference, and so need one.
    pub reaches: Vec<f64>,
}

impl Memory {
    /// The memory of an input that has this deviation within a run. A setting has none, and needs no memory.
    pub(crate) fn of_input(kind: Kind, deviation: f64) -> Self {
        let reaches = || [0.03, 0.12, 0.5].map(|share| share * deviation).into();
        let (differences, filters, reaches) = match kind {
            _ if deviation == 0.0 => (0, 0, Vec::new()),
            Kind::Static => (0, 0, Vec::new()),
            Kind::Linear => (3, 7, Vec::new()),
            Kind::Hysteresis => (2, 3, reaches()),
            Kind::LongMemory => (2, 7, reaches()),
            Kind::Recurrent => (3, 0, Vec::new()),
        };
        Self { differences, filters, reaches }
    }

    /// The memory of the twin's own last output, if it is fed that.
    pub(crate) fn of_output(kind: Kind) -> Option<Self> {
        (kind == Kind::Recurrent).then(|| Self { differences: 2, ..Self::default() })
    }

    /// How many numbers its state has. It gives one feature more.
    pub fn states(&self) -> usize {
        self.differences + self.filters + self.reaches.len()
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.differences.max(self.filters) <= 32
            && (self.reaches.is_empty() || self.differences > 0)
            && self.reaches.iter().all(|&reach| reach >= 0.0)
    }

    /// Sets the state to that of a signal that has always had this value.
    pub fn rest(&self, value: f64, state: &mut [f64]) {
        state.fill(0.0);
        state[..self.differences.min(1)].fill(value);
        state[self.differences..][..self.filters].fill(value);
    }

    /// Takes the signal's next value, and adds its features.
    #[inline]
    pub(crate) fn advance(&self, value: f64, state: &mut [f64], features: &mut Vec<f64>) {
        let change = state.first().map_or(0.0, |before| value - before);
        let (differences, rest) = state.split_at_mut(self.differences);
        let (filters, pads) = rest.split_at_mut(self.filters);
        features.push(value);
        let mut difference = value;
        for before in differences {
            difference -= std::mem::replace(before, difference);
            features.push(difference);
        }
        let (mut faster, mut share) = (value, 1.0);
        for level in filters {
            share *= 0.5;
            *level += share * (faster - *level);
            features.push(faster - *level);
            faster = *level;
        }
        for (stretch, &reach) in pads.iter_mut().zip(&self.reaches) {
            *stretch = (*stretch + change).max(-reach).min(reach);
            features.push(*stretch);
        }
    }
}

/// The states of several signals' memories.
#[derive(Clone, Debug)]
pub(crate) struct MemoryState<'a> {
    memories: &'a [Memory],
    state: Vec<f64>,
    is_at_rest: bool,
}

impl<'a> MemoryState<'a> {
    /// A state that will take each signal to have rested at its first value.
    pub fn new(memories: &'a [Memory]) -> Self {
        let state = vec![0.0; memories.iter().map(Memory::states).sum()];
        Self { memories, state, is_at_rest: true }
    }

    /// How many features a step gives.
    pub fn width(&self) -> usize {
        self.state.len() + self.memories.len()
    }

    /// Takes the signals' next values. A memory beyond the inputs' is for the last output.
    #[inline]
    pub fn advance(&mut self, inputs: &[f64], last_output: f64, features: &mut Vec<f64>) {
        let mut rest = self.state.as_mut_slice();
        for (memory, &value) in self.memories.iter().zip(inputs.iter().chain([&last_output])) {
            let state = rest.split_off_mut(..memory.states()).unwrap_or_default();
            if self.is_at_rest {
                memory.rest(value, state);
            }
            memory.advance(value, state, features);
        }
        self.is_at_rest = false;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_a_ramp_the_features_are_its_rate_and_the_pads_slide() {
        let memories = [Memory { differences: 2, filters: 3, reaches: vec![1.5] }];
        let (mut memory_state, mut features) = (MemoryState::new(&memories), Vec::new());
        for step in 0..400 {
            features.clear();
            memory_state.advance(&[10.0 + f64::from(step)], 0.0, &mut features);
        }
        // A filter with the share 1/2ᵏ trails a ramp by 2ᵏ − 1 steps.
        let expected = [409.0, 1.0, 0.0, 1.0, 3.0, 7.0, 1.5];
        assert!(features.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-9), "{features:?}");
        memory_state.advance(&[408.0], 0.0, &mut features);
        assert_eq!(features.last(), Some(&0.5));
    }
}
