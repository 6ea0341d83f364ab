//! What one descent minimizes: a convex function of the residuals and the design.

use super::derivatives::Derivatives;
use super::iterate::Iterate;
use super::model::Model;
use super::rejects;
use crate::{BandRows, Definition};

/// Bands that must hold are held this far inside their edge, so that they hold with a margin.
const INNER_EDGE: f64 = 0.98;
/// The penalty on the square of a residual's excess over that edge.
const BAND_PENALTY: f64 = 30.0;
/// Constraints are held this far inside theirs, as a distance in the unit box.
const CONSTRAINT_MARGIN: f64 = 2e-4;
/// Stiff enough that the other terms cannot push a design through that margin.
const CONSTRAINT_PENALTY: f64 = 3e5;

/// An objective without a band, or a constraint, as a residual: its excess over `from`, in `unit`s.
#[derive(Clone, Copy, Debug)]
pub(super) struct Aim {
    pub row: usize,
    pub from: f64,
    pub unit: f64,
}

/// `Σ w (x - p)²`, which keeps a design x near a point p of the unit box. The default is zero.
#[derive(Clone, Debug, Default)]
pub(super) struct ProximalTerm {
    pub point: Vec<f64>,
    /// For each variable, the weight of its squared distance from the point.
    pub weights: Vec<f64>,
}

impl ProximalTerm {
    pub fn cost(&self, point: &[f64]) -> f64 {
        let terms = self.weights.iter().zip(point).zip(&self.point);
        terms.map(|((weight, at), center)| weight * (at - center).powi(2)).sum()
    }

    /// The term whose cost is this one's plus `slope·s + stiffness |s|²`, but for a constant, where
    /// `s` is the step from the point `from`.
    pub fn tilted(&self, from: &[f64], slope: &[f64], stiffness: f64) -> Self {
        let weights: Vec<_> = self.weights.iter().map(|weight| weight + stiffness).collect();
        let lowest = |variable: usize| {
            let half_slope = self.half_slope(variable, from[variable]) + 0.5 * slope[variable];
            from[variable] - half_slope / weights[variable]
        };
        Self { point: (0..from.len()).map(lowest).collect(), weights }
    }

    pub fn weight(&self, variable: usize) -> f64 {
        self.weights.get(variable).copied().unwrap_or(0.0)
    }

    /// Half the cost's derivative by one variable, where that is `at`.
    pub fn half_slope(&self, variable: usize, at: f64) -> f64 {
        self.point.get(variable).map_or(0.0, |center| self.weights[variable] * (at - center))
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
    pub proximal: ProximalTerm,
    /// For each residual, its standard deviation over builds. With these, the goal includes the
    /// share of builds that would miss a held band or break a constraint.
    pub deviations: Vec<f64>,
    /// For each constraint, how much it changes across the unit box.
    pub constraint_units: Vec<f64>,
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

    /// The whole cost of an evaluated design.
    pub fn cost_at(&self, definition: &Definition, iterate: &Iterate) -> f64 {
        let derivatives = &mut Derivatives::new(iterate.residuals.len());
        self.cost(definition, &iterate.residuals, derivatives) + self.proximal.cost(&iterate.point)
    }

    /// The part of the goal that depends on the residuals; `derivatives` receives its derivatives.
    pub fn cost(
        &self,
        definition: &Definition,
        residuals: &[f64],
        derivatives: &mut Derivatives,
    ) -> f64 {
        derivatives.first.fill(0.0);
        derivatives.second.fill(0.0);
        let mut cost = self.centering_cost(definition, residuals, derivatives);
        if !self.deviations.is_empty() {
            derivatives.by_deviation.fill(0.0);
            cost += rejects::cost(definition, &self.held, residuals, &self.deviations, derivatives);
        }
        let mut add = |row: usize, [value, first, second]: [f64; 3]| {
            cost += value;
            derivatives.first[row] += first;
            derivatives.second[row] += second;
        };
        // A quadratic penalty, with its first and second derivatives.
        let penalty = |weight: f64, over: f64, sign: f64| {
            [over * over, 2.0 * over * sign, 2.0].map(|term| weight * term)
        };
        for band in definition.band_rows() {
            let weight = self
                .weights
                .get(band.objective)
                .map_or(0.0, |weight| weight / band.samples.len() as f64);
            for row in band.samples.clone().filter(|_| weight > 0.0) {
                let size = residuals[row].abs();
                let sign = residuals[row].signum();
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
                        penalty(
                            BAND_PENALTY,
                            residuals[row].abs() - INNER_EDGE,
                            residuals[row].signum(),
                        ),
                    );
                }
            }
        }
        for (row, unit) in definition.constraint_range().zip(&self.constraint_units) {
            let over = residuals[row] + CONSTRAINT_MARGIN * unit;
            if over > 0.0 {
                add(row, penalty(CONSTRAINT_PENALTY / (unit * unit), over, 1.0));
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
        derivatives: &mut Derivatives,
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
        let order = self.sharpness;
        let negligible = worst * 1e-9_f64.powf(1.0 / f64::from(self.sharpness));
        let mut sum = 0.0;
        for (row, value, _) in terms().filter(|(_, value, _)| value.abs() > negligible) {
            derivatives.second[row] = (value / worst).powi(order - 2);
            sum += derivatives.second[row] * (value / worst).powi(2);
        }
        let norm = worst * sum.powf(1.0 / f64::from(order));
        let scale = norm / (sum * worst * worst);
        for (row, value, rate) in terms() {
            derivatives.first[row] = scale * derivatives.second[row] * value * rate;
            derivatives.second[row] *= scale * f64::from(order - 1) * rate * rate;
        }
        norm
    }
}
