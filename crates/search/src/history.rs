//! Every design that a run has scored.

use crate::designs::Designs;
use crate::{Definition, Merit, Score};

/// What the learning methods minimize: the mean objective, plus a little for the worst sample from
/// just inside its band's edge to a half-width further. The mean alone hardly minds a curve whose
/// end pokes out of its band.
pub(crate) fn cost(merit: &Merit) -> f64 {
    merit.mean_objective + 0.05 * (merit.worst_residual - 0.9).clamp(0.0, 1.0)
}

/// Each design's place among the others, by violation and then by cost, standardized to a mean of
/// 0 and a deviation near 1. Places, unlike values, have no outliers and no units.
pub(crate) fn places(standings: &[(f64, f64)]) -> Vec<f64> {
    let mut sorted = standings.to_vec();
    sorted.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let place = |own: &(f64, f64)| {
        let better = sorted.partition_point(|other| other < own);
        let worse = sorted.len() - sorted.partition_point(|other| other <= own);
        3.0_f64.sqrt() * (better as f64 - worse as f64) / sorted.len() as f64
    };
    standings.iter().map(place).collect()
}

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
