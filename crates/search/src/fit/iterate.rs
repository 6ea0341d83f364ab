//! One evaluated design of a descent.

use crate::{Definition, Evaluated, Run, Stop};

/// An evaluated point of the unit box.
#[derive(Clone, Debug)]
pub(super) struct Iterate {
    pub point: Vec<f64>,
    /// The response, as [`Definition::residuals`] gives it.
    pub residuals: Vec<f64>,
    /// The curves and constraints as the problem gave them, with its rounding.
    pub response: Vec<f64>,
    /// Its row in the history of the run that evaluated it.
    pub row: usize,
}

impl Iterate {
    /// The iterate for a `point` that the run has evaluated. It lies elsewhere if the run repaired it.
    pub fn new(run: &Run, mut point: Vec<f64>, evaluated: Evaluated) -> Self {
        let Evaluated { mut response, row, .. } = evaluated;
        let (definition, design) = (run.definition(), run.history().design(row));
        if design != definition.design_at(&point) {
            point = definition.point_of(&design);
        }
        let residuals = definition.residuals(&response);
        response.truncate(definition.constraint_range().end);
        Self { point, residuals, response, row }
    }

    /// Evaluates points; one that fails gives `None`.
    pub fn evaluate(run: &mut Run, points: Vec<Vec<f64>>) -> Result<Vec<Option<Self>>, Stop> {
        let trials = run.evaluate(&points)?;
        let iterates = points.into_iter().zip(trials);
        Ok(iterates.map(|(point, trial)| Some(Self::new(run, point, trial.ok()?))).collect())
    }

    /// Evaluates one point, which gives `None` if it fails.
    pub fn evaluate_one(run: &mut Run, point: Vec<f64>) -> Result<Option<Self>, Stop> {
        Ok(Self::evaluate(run, vec![point])?.pop().flatten())
    }

    /// Each objective's largest residual; zero for one that has no band.
    pub fn worst_residuals(&self, definition: &Definition) -> Vec<f64> {
        let mut worst = vec![0.0; definition.objectives.len()];
        for band in definition.band_rows() {
            worst[band.objective] =
                band.rows().map(|row| self.residuals[row].abs()).fold(0.0, f64::max);
        }
        worst
    }

    /// For each objective, whether it has a band and is inside it.
    pub fn bands_met(&self, definition: &Definition) -> Vec<bool> {
        let objectives = definition.objectives.iter().zip(self.worst_residuals(definition));
        objectives.map(|(objective, worst)| objective.band.is_some() && worst <= 1.0).collect()
    }

    /// How many of the bands that are musts it is inside.
    pub fn musts_met(&self, definition: &Definition) -> usize {
        let met = self.bands_met(definition);
        definition.band_rows().filter(|rows| rows.band.is_must() && met[rows.objective]).count()
    }

    /// Whether it keeps every constraint.
    pub fn is_feasible(&self, definition: &Definition) -> bool {
        self.residuals[definition.constraint_range()].iter().all(|&value| value <= 0.0)
    }
}
