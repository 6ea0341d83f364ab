//! The list of curves that the solver measures for a study.

use suspension::{Gauge, LoadCase};

/// The curves to measure. Targets and constraints refer to them by their indices.
#[derive(Default)]
pub(crate) struct Gauges(pub Vec<(LoadCase, Gauge)>);

impl Gauges {
    /// The index of a curve, which is added unless something else already needs it.
    pub fn index_of(&mut self, case: LoadCase, gauge: Gauge) -> usize {
        self.0.iter().position(|known| *known == (case, gauge)).unwrap_or_else(|| {
            self.0.push((case, gauge));
            self.0.len() - 1
        })
    }
}
