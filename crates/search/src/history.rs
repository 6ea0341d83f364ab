//! Every design that a run has scored.

use crate::designs::Designs;
use crate::{Definition, Merit, Score};

/// The designs that did not fail, in the order of their evaluation. Rows are stored flat, since
/// there may be millions.
#[derive(Debug)]
pub struct History {
    objective_count: usize,
    designs: Designs,
    objectives: Vec<f64>,
    merits: Vec<Merit>,
}

impl History {
    /// An empty history for a problem.
    pub fn new(definition: &Definition) -> Self {
        Self {
            objective_count: definition.objectives.len(),
            designs: Designs::new(definition.variables.len()),
            objectives: Vec::new(),
            merits: Vec::new(),
        }
    }

    /// Adds a design and returns its row.
    pub fn push(&mut self, design: &[f64], score: &Score) -> usize {
        self.designs.push(design);
        self.objectives.extend_from_slice(&score.objectives);
        self.merits.push(score.merit);
        self.merits.len() - 1
    }

    /// One row's variables, in their own units.
    pub fn design(&self, row: usize) -> Vec<f64> {
        self.designs.row(row)
    }

    /// One row's objectives.
    pub fn objectives(&self, row: usize) -> &[f64] {
        &self.objectives[row * self.objective_count..][..self.objective_count]
    }

    /// Every row's objectives, one row after another.
    pub fn all_objectives(&self) -> &[f64] {
        &self.objectives
    }

    /// Every row's merit.
    pub fn merits(&self) -> &[Merit] {
        &self.merits
    }
}
