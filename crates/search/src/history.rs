//! Every design that a run has scored.

use std::cmp::Ordering;

use crate::designs::Designs;
use crate::{Definition, Score};

/// The figures that compare designs as a whole.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Merit {
    /// The sum of the constraints' excesses; zero if the design is feasible.
    pub violation: f64,
    /// How many curves lie wholly inside their bands.
    pub bands_met: usize,
    /// The mean of the objectives.
    pub mean_objective: f64,
    /// The farthest that any curve lies from its band's middle, in half-widths.
    pub worst_residual: f64,
}

impl Merit {
    /// Whether every constraint holds.
    pub fn is_feasible(&self) -> bool {
        self.violation == 0.0
    }

    /// Better first: by violation, and then by bands met.
    pub fn by_standing(&self, other: &Self) -> Ordering {
        self.violation.total_cmp(&other.violation).then(other.bands_met.cmp(&self.bands_met))
    }

    /// Better first: by standing, and then by mean objective.
    pub fn by_standing_and_mean(&self, other: &Self) -> Ordering {
        self.by_standing(other).then(self.mean_objective.total_cmp(&other.mean_objective))
    }

    /// The mean objective, plus a little for the worst sample from just inside its band's edge to
    /// a half-width further. The mean alone hardly minds a curve whose end pokes out of its band.
    pub(crate) fn cost(&self) -> f64 {
        self.mean_objective + 0.05 * (self.worst_residual - 0.9).clamp(0.0, 1.0)
    }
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
