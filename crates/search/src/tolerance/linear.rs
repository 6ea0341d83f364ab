//! A smooth estimate of a design's yield, from a model of its builds that is linear in their
//! errors.

use faer::Mat;
use foundation::random::Random;
use rayon::prelude::*;

use super::builds::Check;
use super::{Distribution, Tolerances};
use crate::{Build, Problem, Response, Scatter};

/// The model's builds come in this many groups, each a task for a thread.
const GROUPS: usize = 128;
const BUILDS_PER_GROUP: usize = 128;
/// A build passes by a logistic function of its margin. This is that function's width, in standard
/// deviations of the row that has the least margin.
const SOFTNESS: f64 = 0.12;

/// The rows that a build must pass, at one design. A row is a band's residual, which passes within
/// ±1, or a constraint's value plus 1, which passes up to 1.
pub(super) struct LinearModel {
    pub values: Vec<f64>,
    /// Each row's change for one standard deviation of each source.
    pub rates: Mat<f64>,
}

impl LinearModel {
    /// Simulates the design, and the design with each source off in turn.
    pub fn measure(
        problem: &dyn Problem,
        checks: &[Check],
        tolerances: &Tolerances,
        design: &[f64],
    ) -> Option<Self> {
        let rows_of = |response: Vec<f64>| {
            let mut rows = Vec::with_capacity(response.len());
            for check in checks {
                match check {
                    Check::Band(band) => rows.extend(band.residuals(&response)),
                    Check::Constraint(row) => rows.push(response[*row] + 1.0),
                }
            }
            response.iter().sum::<f64>().is_finite().then_some(rows)
        };
        let responses = one_source_off(problem, tolerances, design)?.into_iter();
        let mut rows: Vec<_> = responses.map(|it| rows_of(it.ok()?)).collect::<Option<_>>()?;
        let values = rows.remove(0);
        let rates =
            Mat::from_fn(values.len(), rows.len(), |row, source| rows[source][row] - values[row]);
        Some(Self { values, rates })
    }
}

/// How many independent sources of error a build has. A problem that simulates its own builds may
/// have each of the tolerances more than once.
pub(super) fn sources(problem: &dyn Problem, tolerances: &Tolerances, design: &[f64]) -> usize {
    match problem.scatter(design) {
        Scatter::Simulated { sources } => sources,
        _ => tolerances.list.len(),
    }
}

/// The design's response, and then its response with each source one standard deviation off.
fn one_source_off(
    problem: &dyn Problem,
    tolerances: &Tolerances,
    design: &[f64],
) -> Option<Vec<Response>> {
    let Scatter::Simulated { sources } = problem.scatter(design) else {
        return problem
            .simulate(&[vec![design.to_vec()], tolerances.one_deviation_off(design)].concat())
            .ok();
    };
    let exact = Build { design: design.to_vec(), errors: vec![0.0; sources] };
    Some(
        problem
            .simulate_builds(&[vec![exact], Build::one_for_each_source(design, sources)].concat()),
    )
}

/// The same errors for every design, so that the estimate is a smooth function of the design.
pub(super) struct Estimator {
    /// Groups of builds, a build to a row, in standard deviations.
    errors: Vec<Mat<f64>>,
    /// The rows of bands, which come first.
    pub band_rows: usize,
    /// The least standard deviation of each row, so that one that no tolerance moves is a steep
    /// slope and not a cliff.
    pub least_deviations: Vec<f64>,
    /// A factor on every tolerance.
    pub widening: f64,
}

/// Minus the logarithm of the smoothed yield, and its rates by the parts of a [`LinearModel`].
pub(super) struct Estimate {
    pub cost: f64,
    pub by_value: Vec<f64>,
    pub by_rate: Mat<f64>,
    /// How fast the cost falls as each row gains margin, in its standard deviations.
    pub by_margin: Vec<f64>,
}

/// One build's tightest row.
struct Tightest {
    row: usize,
    /// 1 at the upper edge, and -1 at the lower.
    side: f64,
    /// How far it is past that edge, in the row's standard deviations.
    excess: f64,
}

impl Estimator {
    pub fn new(spread: Distribution, sources: usize, checks: &[Check], rng: &mut Random) -> Self {
        let group = |_| {
            Mat::from_fn(BUILDS_PER_GROUP, sources, |_, _| spread.draw(rng) / spread.deviation())
        };
        let mut band_rows = 0;
        let mut constraints = 0;
        for check in checks {
            match check {
                Check::Band(band) => band_rows += band.rows().count(),
                Check::Constraint(_) => constraints += 1,
            }
        }
        Self {
            errors: (0..GROUPS).map(group).collect(),
            band_rows,
            least_deviations: vec![1e-9; band_rows + constraints],
            widening: 1.0,
        }
    }

    /// A row's standard deviation.
    pub fn deviation(&self, model: &LinearModel, row: usize) -> f64 {
        (self.widening * model.rates.row(row).norm_l2()).hypot(self.least_deviations[row])
    }

    /// The margin between a row and its edge on one `side`, in its standard deviations.
    pub fn margin(&self, model: &LinearModel, row: usize, side: f64) -> f64 {
        (1.0 - side * model.values[row]) / self.deviation(model, row)
    }

    /// The side of a row's nearer edge.
    pub fn side(&self, row: usize, value: f64) -> f64 {
        if row < self.band_rows { value.signum() } else { 1.0 }
    }

    pub fn estimate(&self, model: &LinearModel) -> Estimate {
        let (rows, sources) = model.rates.shape();
        let deviations: Vec<_> = (0..rows).map(|row| self.deviation(model, row)).collect();
        let groups: Vec<_> = self
            .errors
            .par_iter()
            .map(|errors| self.tightest(model, &deviations, errors))
            .collect();

        let mut estimate = Estimate {
            cost: 0.0,
            by_value: vec![0.0; rows],
            by_rate: Mat::zeros(rows, sources),
            by_margin: vec![0.0; rows],
        };
        let passing = |build: &Tightest| 1.0 / (1.0 + (build.excess / SOFTNESS).exp());
        let passed: f64 = groups.iter().flatten().map(passing).sum();
        estimate.cost = -(passed / (GROUPS * BUILDS_PER_GROUP) as f64).ln();
        let mut by_deviation = vec![0.0; rows];
        for (builds, errors) in groups.iter().zip(&self.errors) {
            for (index, build @ &Tightest { row, side, excess }) in builds.iter().enumerate() {
                let by_margin = passing(build) * (1.0 - passing(build)) / (SOFTNESS * passed);
                let by_value = by_margin * side / deviations[row];
                estimate.by_margin[row] += by_margin;
                estimate.by_value[row] += by_value;
                by_deviation[row] -= by_margin * excess / deviations[row];
                for source in 0..sources {
                    estimate.by_rate[(row, source)] +=
                        by_value * self.widening * errors[(index, source)];
                }
            }
        }
        estimate.by_rate += Mat::from_fn(rows, sources, |row, source| {
            by_deviation[row] * self.widening.powi(2) * model.rates[(row, source)] / deviations[row]
        });
        estimate
    }

    fn tightest(
        &self,
        model: &LinearModel,
        deviations: &[f64],
        errors: &Mat<f64>,
    ) -> Vec<Tightest> {
        let changes = errors * model.rates.transpose();
        let mut worst = [f64::NEG_INFINITY; BUILDS_PER_GROUP];
        let mut rows = [0; BUILDS_PER_GROUP];
        for (row, (&value, deviation)) in model.values.iter().zip(deviations).enumerate() {
            let scale = 1.0 / deviation;
            let is_band = row < self.band_rows;
            let builds = worst.iter_mut().zip(&mut rows).zip(changes.col_as_slice(row));
            for ((worst, tightest), change) in builds {
                let built = value + self.widening * change;
                let excess = (if is_band { built.abs() } else { built } - 1.0) * scale;
                (*worst, *tightest) =
                    if excess > *worst { (excess, row) } else { (*worst, *tightest) };
            }
        }
        let describe = |(build, (excess, row)): (usize, (f64, usize))| {
            let side = self.side(row, model.values[row] + self.widening * changes[(build, row)]);
            Tightest { row, side, excess }
        };
        worst.into_iter().zip(rows).enumerate().map(describe).collect()
    }
}
