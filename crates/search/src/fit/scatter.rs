//! How much a design's residuals scatter over its builds, and how that changes as the design moves.

use faer::{Col, ColRef, Mat};

use super::derivatives::Derivatives;
use super::model::Model;
use super::rejects;
use crate::{Build, Definition, Response, Run, Scatter, Stop};

/// The least standard deviation, in half-widths, so that a sample that no tolerance moves still
/// keeps clear of its band's edge.
const LEAST_BAND_DEVIATION: f64 = 0.005;
/// Likewise for a constraint, as a share of its change across the bounds.
const LEAST_CONSTRAINT_DEVIATION: f64 = 2e-4;
/// The scatter's gradient is measured along at most this many combinations of errors.
const MOST_DIRECTIONS: usize = 6;
/// The difference step for that gradient, as a share of each variable's range. It is long, because
/// the gradient is a second derivative of the curves.
const STEP: f64 = 0.02;
const STAGE: &str = "measuring the scatter";

/// A linear model of the errors of one design's builds.
pub(super) struct LinearScatter {
    /// Each residual's change (a row) for one standard deviation of each source (a column).
    pub changes: Mat<f64>,
    /// Each residual's standard deviation.
    pub deviations: Vec<f64>,
    /// Whether the builds were simulated, and not predicted from the Jacobian.
    pub is_simulated: bool,
}

impl LinearScatter {
    /// The scatter of the model's design. It is `None` for a problem with no tolerances.
    pub fn measure(run: &mut Run, model: &Model) -> Result<Option<Self>, Stop> {
        let definition = run.definition();
        let current = &model.current;
        let design = definition.design_at(&current.point);
        let scatter = run.problem().scatter(&design);
        let columns: Vec<Col<f64>> = match &scatter {
            Scatter::None => return Ok(None),
            &Scatter::Simulated { sources } => {
                let builds = Build::one_for_each_source(&design, sources);
                let nominal = ColRef::from_slice(&current.residuals);
                simulate(run, &builds)?.into_iter().map(|built| built - nominal).collect()
            }
            Scatter::Designs(builds) => {
                let predicted = |build: &Vec<f64>| {
                    let point = definition.point_of(build);
                    &model.jacobian
                        * (ColRef::from_slice(&point) - ColRef::from_slice(&current.point))
                };
                builds.iter().map(predicted).collect()
            }
        };
        let changes = Mat::from_fn(current.residuals.len(), columns.len(), |row, source| {
            zero_if_undefined(columns[source][row])
        });

        let mut deviations = vec![LEAST_BAND_DEVIATION; current.residuals.len()];
        for (row, unit) in definition.constraint_range().zip(&model.constraint_units) {
            deviations[row] = LEAST_CONSTRAINT_DEVIATION * unit;
        }
        for (deviation, changes) in deviations.iter_mut().zip(changes.row_iter()) {
            *deviation = deviation.max(changes.norm_l2());
        }
        let is_simulated = matches!(scatter, Scatter::Simulated { .. });
        Ok(Some(Self { changes, deviations, is_simulated }))
    }

    /// Minus the logarithm of the yield of the `held` bands and the constraints.
    pub fn rejects(&self, definition: &Definition, model: &Model, held: &[bool]) -> f64 {
        let derivatives = &mut Derivatives::new(self.deviations.len());
        rejects::cost(definition, held, &model.current.residuals, &self.deviations, derivatives)
    }

    /// The part of the gradient of [`Self::rejects`], by the variables, that comes from a change of
    /// the scatter, with the residuals held still.
    ///
    /// With `w = ∂rejects/∂σ` and `σ = |changes|` for each row, that is the gradient of
    /// `⟨M, changes⟩`, where `M = w changes / σ`. Few rows cause rejects, so `M` has a few large
    /// singular values, and builds along their vectors stand in for one build for each source.
    pub fn gradient(&self, run: &mut Run, model: &Model, held: &[bool]) -> Result<Vec<f64>, Stop> {
        let definition = run.definition();
        let point = &model.current.point;
        let weights = self.rates_by_deviation(definition, model, held);
        let weighted_changes = Mat::from_fn(weights.len(), self.changes.ncols(), |row, source| {
            weights[row] * self.changes[(row, source)] / self.deviations[row]
        });
        let Ok(svd) = weighted_changes.thin_svd() else { return Ok(vec![0.0; point.len()]) };
        let sizes = svd.S().column_vector();
        let directions =
            sizes.iter().take(MOST_DIRECTIONS).filter(|&&size| size > 0.1 * sizes[0]).count();

        let steps: Vec<_> = point.iter().map(|at| STEP.copysign(0.5 - at)).collect();
        let mut points = vec![point.clone(); point.len() + 1];
        for (variable, step) in steps.iter().enumerate() {
            points[variable + 1][variable] += step;
        }
        // At each point: the design itself, and then one build along each direction.
        let mut errors = vec![vec![0.0; self.changes.ncols()]];
        errors.extend(
            (0..directions).map(|direction| svd.V().col(direction).iter().copied().collect()),
        );
        let problem = run.problem();
        let builds_at = |point: &Vec<f64>| {
            let mut design = definition.design_at(point);
            // A point that the rules refuse is measured as it is.
            _ = problem.repair(&mut design);
            errors
                .iter()
                .map(move |errors| Build { design: design.clone(), errors: errors.clone() })
        };
        let built = simulate(run, &Vec::from_iter(points.iter().flat_map(builds_at)))?;
        let product = |at_point: &[Col<f64>]| -> f64 {
            let along = |direction: usize| {
                let change = &at_point[direction + 1] - &at_point[0];
                sizes[direction] * (svd.U().col(direction).transpose() * change)
            };
            (0..directions).map(along).sum()
        };
        let products: Vec<_> = built.chunks(errors.len()).map(product).collect();
        let rates =
            products[1..].iter().zip(steps).map(|(moved, step)| (moved - products[0]) / step);
        Ok(rates.map(zero_if_undefined).collect())
    }

    /// The derivative of [`Self::rejects`] by each row's standard deviation.
    fn rates_by_deviation(
        &self,
        definition: &Definition,
        model: &Model,
        held: &[bool],
    ) -> Vec<f64> {
        let derivatives = &mut Derivatives::new(self.deviations.len());
        rejects::cost(definition, held, &model.current.residuals, &self.deviations, derivatives);
        std::mem::take(&mut derivatives.by_deviation)
    }
}

/// Each build's residuals, which are NaN if it fails.
fn simulate(run: &mut Run, builds: &[Build]) -> Result<Vec<Col<f64>>, Stop> {
    run.spend_aside(builds.len(), STAGE, 0.0)?;
    let definition = run.definition();
    let residuals = |response: Response| match response {
        Ok(response) => Col::from_iter(definition.residuals(&response)),
        Err(_) => Col::full(definition.response_len(), f64::NAN),
    };
    Ok(run.problem().simulate_builds(builds).into_iter().map(residuals).collect())
}

fn zero_if_undefined(value: f64) -> f64 {
    if value.is_finite() { value } else { 0.0 }
}
