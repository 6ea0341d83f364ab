//! A slow problem's quick model, corrected by the differences that checks have shown.
//!
//! The response at a point x is `quick(x) + d₀ + Σ wᵢ exp(-|x - xᵢ|² / L²)`. Here d₀ is the
//! difference at the latest check, and the weights wᵢ make the response exact at every checked point
//! xᵢ. One check thus shifts each curve, and further ones also correct its slopes along the steps
//! between them.

use faer::linalg::solvers::Solve;
use faer::{Col, ColRef, Mat};

use super::checks::{Checks, distance};
use crate::{Build, Definition, Edges, Failure, Precision, Problem, Response, Scatter, Stop};

/// L² as a share of the unit box's squared diagonal. It is long, because two models of one
/// mechanism differ smoothly.
const SQUARED_LENGTH: f64 = 0.5;
/// Keeps the interpolation solvable where two checks nearly coincide.
const NUGGET: f64 = 1e-9;

/// A quick model that agrees with its slow problem at every checked design.
pub(super) struct Corrected<'a> {
    quick: &'a dyn Problem,
    /// The checked points xᵢ.
    points: Vec<Vec<f64>>,
    /// d₀, for each row of a response.
    shift: Col<f64>,
    /// A column wᵢ for each checked point.
    weights: Mat<f64>,
    /// The rows between samples that were zero in every check. The slow problem has no point there.
    unused_rows: Vec<usize>,
}

impl<'a> Corrected<'a> {
    /// It is `None` if the quick model fails at every design that passed its check.
    pub fn new(quick: &'a dyn Problem, checks: &Checks) -> Result<Option<Self>, Stop> {
        let definition = quick.definition();
        let rows = definition.response_len();
        let first_between = definition.constraint_range().end;
        let mut points = Vec::new();
        let mut differences = Vec::new();
        for checked in checks.successes() {
            let modeled = quick.simulate(&[definition.design_at(&checked.point)])?.remove(0);
            let Some(modeled) = modeled.ok().filter(|own| definition.score(own).is_ok()) else {
                continue;
            };
            let simulated = [&checked.response, &checked.residuals[first_between..]].concat();
            points.push(checked.point.clone());
            differences.push(ColRef::from_slice(&simulated) - ColRef::from_slice(&modeled));
        }
        let Some(shift) = differences.last().cloned() else { return Ok(None) };

        let count = points.len();
        let kernels = Mat::from_fn(count, count, |row, column| {
            kernel(&points[row], &points[column]) + NUGGET * f64::from(row == column)
        });
        let unexplained =
            Mat::from_fn(count, rows, |check, row| differences[check][row] - shift[row]);
        let weights = kernels.partial_piv_lu().solve(unexplained).transpose().to_owned();
        let unused_rows = (first_between..rows)
            .filter(|&row| checks.successes().all(|checked| checked.residuals[row] == 0.0))
            .collect();
        Ok(Some(Self { quick, points, shift, weights, unused_rows }))
    }

    fn correct(&self, design: &[f64], response: Response) -> Response {
        let point = self.definition().point_of(design);
        let kernels = Col::from_iter(self.points.iter().map(|checked| kernel(checked, &point)));
        let mut corrected = ColRef::from_slice(&response?) + &self.shift + &self.weights * kernels;
        for &row in &self.unused_rows {
            corrected[row] = 0.0;
        }
        // A residual between samples stays zero on a side of its band that has no limit.
        for rows in self.definition().band_rows().filter(|rows| rows.band.edges() != Edges::Both) {
            for row in rows.between {
                corrected[row] = rows.band.edges().residual(corrected[row], -1.0, 1.0);
            }
        }
        Ok(corrected.iter().copied().collect())
    }
}

fn kernel(from: &[f64], to: &[f64]) -> f64 {
    (-distance(from, to).powi(2) / (SQUARED_LENGTH * from.len() as f64)).exp()
}

impl Problem for Corrected<'_> {
    fn definition(&self) -> &Definition {
        self.quick.definition()
    }

    fn simulate(&self, designs: &[Vec<f64>]) -> Result<Vec<Response>, Stop> {
        let responses = designs.iter().zip(self.quick.simulate(designs)?);
        Ok(responses.map(|(design, response)| self.correct(design, response)).collect())
    }

    fn precision(&self) -> Precision {
        self.quick.precision()
    }

    fn repair(&self, design: &mut [f64]) -> Result<(), Failure> {
        self.quick.repair(design)
    }

    fn allowed_values(&self, variable: usize) -> Option<&[f64]> {
        self.quick.allowed_values(variable)
    }

    fn scatter(&self, design: &[f64]) -> Scatter {
        self.quick.scatter(design)
    }

    fn simulate_builds(&self, builds: &[Build]) -> Vec<Response> {
        let responses = builds.iter().zip(self.quick.simulate_builds(builds));
        responses.map(|(build, response)| self.correct(&build.design, response)).collect()
    }
}
