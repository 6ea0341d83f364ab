//! What one descent minimizes: a convex function of the residuals and the design.

use super::model::Model;
use super::rejects;
use crate::{BandRows, Definition};

/// Bands that must hold are held this far inside their edge, so that they hold with a margin.
const INNER_EDGE: f64 = 0.98;
/// The weight of a squared step over that edge.
const WALL: f64 = 30.0;
/// Constraints are held this far inside theirs, as a distance in the unit box.
const CONSTRAINT_MARGIN: f64 = 2e-4;
/// Stiff enough that the pull of the other terms stays within that margin.
const CONSTRAINT_WALL: f64 = 3e5;

/// An objective without a band, or a constraint, as a residual: its excess over `from`, in `unit`s.
#[derive(Clone, Copy, Debug)]
pub(super) struct Aim {
    pub row: usize,
    pub from: f64,
    pub unit: f64,
}

/// A pull toward one point of the unit box. The default has none.
#[derive(Clone, Debug, Default)]
pub(super) struct Anchoring {
    pub point: Vec<f64>,
    /// For each variable, the weight of its squared distance from the point.
    pub weights: Vec<f64>,
}

impl Anchoring {
    pub fn cost(&self, point: &[f64]) -> f64 {
        let terms = self.weights.iter().zip(point).zip(&self.point);
        terms.map(|((weight, at), anchor)| weight * (at - anchor).powi(2)).sum()
    }

    /// The pull whose cost is this one's plus `slope·s + stiffness |s|²`, but for a constant, where `s`
    /// is the step from the point `from`.
    pub fn tilted(&self, from: &[f64], slope: &[f64], stiffness: f64) -> Self {
        let weights: Vec<_> = self.weights.iter().map(|weight| weight + stiffness).collect();
        let lowest = |variable: usize| {
            let pull = self.pull(variable, from[variable]) + 0.5 * slope[variable];
            from[variable] - pull / weights[variable]
        };
        Self { point: (0..from.len()).map(lowest).collect(), weights }
    }

    pub fn weight(&self, variable: usize) -> f64 {
        self.weights.get(variable).copied().unwrap_or(0.0)
    }

    /// Half the cost's derivative by one variable, where that is `at`.
    pub fn pull(&self, variable: usize, at: f64) -> f64 {
        self.point.get(variable).map_or(0.0, |anchor| self.weights[variable] * (at - anchor))
    }
}

/// The terms of a goal. Each list has an entry for each objective, or is empty.
#[derive(Clone, Debug, Default)]
pub(super) struct Goal {
    /// Whether to minimize the band's worst residual together with those of the others.
    pub centered: Vec<bool>,
    /// Other rows that join that worst residual.
    pub aims: Vec<Aim>,
    /// The order of the norm that stands for the worst residual. Low is smooth, high is exact.
    pub sharpness: i32,
    /// Whether the band must hold.
    pub held: Vec<bool>,
    /// The weight of the objective itself.
    pub weights: Vec<f64>,
    /// The cost of moving.
    pub anchoring: Anchoring,
    /// For each residual, its standard deviation over builds. With these, the goal includes the
    /// share of builds that would miss a held band or break a constraint.
    pub deviations: Vec<f64>,
    /// For each constraint, how much it changes across the unit box.
    pub constraint_units: Vec<f64>,
}

/// A goal's first and second derivatives by each residual.
pub(super) struct Slopes {
    pub first: Vec<f64>,
    pub second: Vec<f64>,
    /// The first derivative by each residual's standard deviation, if the goal has those.
    pub by_deviation: Vec<f64>,
}

impl Goal {
    /// Brings the worst residual of these bands as near the middle as it goes.
    pub fn center(bands: &[bool], sharpness: i32) -> Self {
        Self { centered: bands.to_vec(), sharpness, ..Self::default() }
    }

    /// Constraints come in any units, so they are weighed by their slopes in a model.
    pub fn scaled_for(self, model: &Model) -> Self {
        let units = if model.ignores_constraints { &[][..] } else { &model.constraint_units };
        Self { constraint_units: units.to_vec(), ..self }
    }

    /// The part of the goal that depends on the residuals; `slopes` receives its derivatives.
    pub fn cost(&self, definition: &Definition, residuals: &[f64], slopes: &mut Slopes) -> f64 {
        slopes.first.fill(0.0);
        slopes.second.fill(0.0);
        let mut cost = self.centering_cost(definition, residuals, slopes);
        if !self.deviations.is_empty() {
            slopes.by_deviation.fill(0.0);
            cost += rejects::cost(definition, &self.held, residuals, &self.deviations, slopes);
        }
        let mut add = |row: usize, [value, first, second]: [f64; 3]| {
            cost += value;
            slopes.first[row] += first;
            slopes.second[row] += second;
        };
        let wall = |weight: f64, over: f64, sign: f64| {
            [over * over, 2.0 * over * sign, 2.0].map(|term| weight * term)
        };
        for band in definition.band_rows() {
            let weight = self
                .weights
                .get(band.objective)
                .map_or(0.0, |weight| weight / band.samples.len() as f64);
            for row in band.samples.clone().filter(|_| weight > 0.0) {
                let (size, sign) = (residuals[row].abs(), residuals[row].signum());
                // The objective's square inside the band; outside, a line keeps it convex.
                let terms = match size {
                    ..=1.0 => [size * size, 2.0 * residuals[row], 2.0],
                    _ => [2.0 * size - 1.0, 2.0 * sign, 2.0 / size],
                };
                add(row, terms.map(|term| weight * term));
            }
            if self.held.get(band.objective) == Some(&true) {
                for row in band.rows().filter(|&row| residuals[row].abs() > INNER_EDGE) {
                    add(
                        row,
                        wall(WALL, residuals[row].abs() - INNER_EDGE, residuals[row].signum()),
                    );
                }
            }
        }
        for (row, unit) in definition.constraint_range().zip(&self.constraint_units) {
            let over = residuals[row] + CONSTRAINT_MARGIN * unit;
            if over > 0.0 {
                add(row, wall(CONSTRAINT_WALL / (unit * unit), over, 1.0));
            }
        }
        cost
    }

    /// `N = (Σ |r|ᵖ)^(1/p)`. Its curvature leaves out the negative rank-one term, so it is an
    /// upper bound, and a line search makes up for it.
    fn centering_cost(
        &self,
        definition: &Definition,
        residuals: &[f64],
        slopes: &mut Slopes,
    ) -> f64 {
        // Each term's row, its value, and that value's rate by the row's residual.
        let terms = || {
            let is_centered = |band: &BandRows| self.centered.get(band.objective) == Some(&true);
            let bands = definition.band_rows().filter(is_centered);
            let aims = self.aims.iter().map(|aim| {
                (aim.row, (residuals[aim.row] - aim.from).max(0.0) / aim.unit, 1.0 / aim.unit)
            });
            bands.flat_map(|band| band.rows()).map(|row| (row, residuals[row], 1.0)).chain(aims)
        };
        let worst = terms().fold(0.0_f64, |worst, (_, value, _)| worst.max(value.abs()));
        if worst == 0.0 {
            return 0.0;
        }
        // Terms whose power is below 1e-9 of the worst one's change nothing.
        let (order, negligible) =
            (self.sharpness, worst * 1e-9_f64.powf(1.0 / f64::from(self.sharpness)));
        let mut sum = 0.0;
        for (row, value, _) in terms().filter(|(_, value, _)| value.abs() > negligible) {
            slopes.second[row] = (value / worst).powi(order - 2);
            sum += slopes.second[row] * (value / worst).powi(2);
        }
        let norm = worst * sum.powf(1.0 / f64::from(order));
        let scale = norm / (sum * worst * worst);
        for (row, value, rate) in terms() {
            slopes.first[row] = scale * slopes.second[row] * value * rate;
            slopes.second[row] *= scale * f64::from(order - 1) * rate * rate;
        }
        norm
    }
}

impl Slopes {
    pub fn new(residuals: usize) -> Self {
        let zeros = vec![0.0; residuals];
        Self { first: zeros.clone(), second: zeros.clone(), by_deviation: zeros }
    }
}
