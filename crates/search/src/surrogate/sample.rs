//! The simulated designs that a surrogate learns from.

use crate::{Definition, Objective, Run, Stop};

/// Designs with their responses. A response is what the problem's model gives for a design: the
/// samples of each objective's curve, and then each constraint's value.
#[derive(Clone, Debug)]
pub struct Sample {
    /// The shape of the responses, and so of a surrogate that learns them.
    pub(super) definition: Definition,
    /// Each design in its own units, with its response unless it failed.
    pub(super) rows: Vec<(Vec<f64>, Option<Vec<f64>>)>,
    /// Whether a response holds curves, or else a value for each objective.
    has_curves: bool,
}

impl Sample {
    /// The fewest designs with a response that training takes.
    pub const LEAST: usize = 10;
    /// The most designs in a sample.
    pub const MOST: usize = 200_000;

    /// An empty sample of whole responses.
    pub fn of_curves(definition: &Definition) -> Self {
        Self { definition: definition.clone(), rows: Vec::new(), has_curves: true }
    }

    /// An empty sample whose responses are each objective's value, and then each constraint's.
    pub fn of_objectives(definition: &Definition) -> Self {
        let plain = |objective: &Objective| Objective { name: objective.name.clone(), band: None };
        let objectives = definition.objectives.iter().map(plain).collect();
        let definition = Definition { objectives, ..definition.clone() };
        Self { definition, rows: Vec::new(), has_curves: false }
    }

    /// Adds a design in its own units, with its response unless it failed.
    pub fn push(&mut self, design: Vec<f64>, response: Option<Vec<f64>>) {
        self.rows.push((design, response));
    }

    /// How many designs have a response.
    pub fn rows(&self) -> usize {
        self.rows.iter().filter(|(_, response)| response.is_some()).count()
    }

    /// Simulates and adds designs that are given in the unit box, as shares of the variables' ranges.
    pub fn simulate(&mut self, run: &mut Run, points: &[Vec<f64>]) -> Result<(), Stop> {
        let definition = run.definition();
        // In batches, so that the observer hears of progress.
        for batch in points.chunks((points.len() / 20).clamp(32, 512)) {
            for (point, trial) in batch.iter().zip(run.evaluate(batch)?) {
                let response = trial.ok().map(|design| match self.has_curves {
                    true => design.response[..definition.constraint_range().end].to_vec(),
                    false => {
                        let constraints = &design.response[definition.constraint_range()];
                        [&design.score.objectives, constraints].concat()
                    }
                });
                self.push(definition.design_at(point), response);
            }
        }
        Ok(())
    }
}
