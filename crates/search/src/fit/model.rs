//! A linear model of the residuals around one design, and descent on it.

use faer::{Col, ColRef, Mat};

use super::goal::{Goal, Slopes};
use super::rounding::{first_step, next_step};
use super::step::best_step;
use crate::{Definition, Evaluated, Run, Stop};

/// After this many refused steps, Broyden's updates have not been enough.
const REFUSALS_TO_REBUILD: usize = 3;

/// An evaluated point of the unit box.
#[derive(Clone, Debug)]
pub(super) struct Site {
    pub point: Vec<f64>,
    /// The response, as [`Definition::residuals`] gives it.
    pub residuals: Vec<f64>,
    /// The curves and constraints as the model gave them, with its rounding.
    response: Vec<f64>,
    /// Its row in the run's history.
    pub row: usize,
}

impl Site {
    fn new(definition: &Definition, point: Vec<f64>, evaluated: Evaluated) -> Self {
        let Evaluated { mut response, row, .. } = evaluated;
        let residuals = definition.residuals(&response);
        response.truncate(definition.constraint_range().end);
        Self { point, residuals, response, row }
    }

    /// Evaluates points; one that fails gives `None`.
    pub fn evaluate(run: &mut Run, points: Vec<Vec<f64>>) -> Result<Vec<Option<Self>>, Stop> {
        let (definition, trials) = (run.definition(), run.evaluate(&points)?);
        let sites = points.into_iter().zip(trials);
        Ok(sites.map(|(point, trial)| Some(Self::new(definition, point, trial.ok()?))).collect())
    }

    /// Each objective's largest residual; zero for one that has no band.
    pub fn worst(&self, definition: &Definition) -> Vec<f64> {
        let mut worst = vec![0.0; definition.objectives.len()];
        for band in definition.band_rows() {
            worst[band.objective] =
                band.rows().map(|row| self.residuals[row].abs()).fold(0.0, f64::max);
        }
        worst
    }

    /// For each objective, whether it has a band and is inside it.
    pub fn bands_met(&self, definition: &Definition) -> Vec<bool> {
        let objectives = definition.objectives.iter().zip(self.worst(definition));
        objectives.map(|(objective, worst)| objective.band.is_some() && worst <= 1.0).collect()
    }

    pub fn is_feasible(&self, definition: &Definition) -> bool {
        self.residuals[definition.constraint_range()].iter().all(|&value| value <= 0.0)
    }

    pub fn cost(&self, definition: &Definition, goal: &Goal) -> f64 {
        let slopes = &mut Slopes::new(self.residuals.len());
        goal.cost(definition, &self.residuals, slopes) + goal.anchoring.cost(&self.point)
    }
}

/// When a descent ends.
#[derive(Clone, Copy)]
pub(super) struct Until<'a> {
    /// As soon as these bands are met.
    pub met: Option<&'a [bool]>,
    /// When a new Jacobian and the steps on it gain less than this share of the cost.
    pub gain: f64,
    /// After this many new Jacobians.
    pub jacobians: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Model {
    pub here: Site,
    /// The residuals' rates by the variables.
    pub jacobian: Mat<f64>,
    /// Each constraint's slope where the search started.
    pub constraint_units: Vec<f64>,
    /// Set to learn whether the constraints are what keeps a band out of reach.
    pub ignores_constraints: bool,
    /// As a share of each variable's range.
    difference_step: f64,
    /// Whether the Jacobian was measured here.
    fresh: bool,
}

impl Model {
    pub fn new(run: &mut Run, here: Site) -> Result<Self, Stop> {
        let jacobian = Mat::zeros(here.residuals.len(), here.point.len());
        let difference_step = first_step(&here.response);
        let mut model = Self {
            here,
            jacobian,
            constraint_units: Vec::new(),
            ignores_constraints: false,
            difference_step,
            fresh: false,
        };
        model.measure(run)?;
        let unit = |row| {
            [model.slope(row), model.here.residuals[row].abs(), 1.0]
                .into_iter()
                .find(|&unit| unit > 1e-12)
        };
        model.constraint_units = run.definition().constraint_range().filter_map(unit).collect();
        Ok(model)
    }

    /// A new model at another site, with this one's scales.
    pub fn moved_to(&self, run: &mut Run, here: Site) -> Result<Self, Stop> {
        let mut model = Self { here, ..self.clone() };
        model.measure(run)?;
        Ok(model)
    }

    /// Whether its design is feasible, and inside each of these bands.
    pub fn meets(&self, definition: &Definition, bands: &[bool]) -> bool {
        let is_inside = (self.here.bands_met(definition).iter().zip(bands))
            .all(|(&is_met, &is_wanted)| is_met || !is_wanted);
        is_inside && (self.ignores_constraints || self.here.is_feasible(definition))
    }

    /// The length of a residual's gradient.
    pub fn slope(&self, row: usize) -> f64 {
        self.jacobian.row(row).norm_l2()
    }

    /// Measures the Jacobian by differences, toward the middle of the box. Where a probe fails,
    /// the other side is tried. If rounding drowns the differences, they are taken again, longer.
    fn measure(&mut self, run: &mut Run) -> Result<(), Stop> {
        let mut probes: Vec<Option<Site>> = vec![None; self.here.point.len()];
        for side in [1.0, -1.0] {
            let missing: Vec<_> =
                (0..probes.len()).filter(|&variable| probes[variable].is_none()).collect();
            let point = |&variable: &usize| {
                let mut point = self.here.point.clone();
                let step = side * self.difference_step.copysign(0.5 - point[variable]);
                point[variable] = (point[variable] + step).clamp(0.0, 1.0);
                point
            };
            if !missing.is_empty() {
                let sites = Site::evaluate(run, missing.iter().map(point).collect())?;
                missing.iter().zip(sites).for_each(|(&variable, site)| probes[variable] = site);
            }
        }
        for (variable, probe) in probes.iter().enumerate() {
            let Some(probe) = probe else { continue };
            let step = probe.point[variable] - self.here.point[variable];
            for (row, (moved, here)) in probe.residuals.iter().zip(&self.here.residuals).enumerate()
            {
                self.jacobian[(row, variable)] =
                    if step == 0.0 { 0.0 } else { (moved - here) / step };
            }
        }
        let responses: Vec<_> =
            probes.iter().flatten().map(|probe| probe.response.as_slice()).collect();
        let taken = self.difference_step;
        self.difference_step = next_step(run.definition(), &self.here.response, &responses, taken);
        self.fresh = true;
        if self.difference_step >= 8.0 * taken { self.measure(run) } else { Ok(()) }
    }

    /// Broyden's rule: the least change of the Jacobian that explains another site.
    fn learn(&mut self, other: &Site) {
        let step = ColRef::from_slice(&other.point) - ColRef::from_slice(&self.here.point);
        let change =
            ColRef::from_slice(&other.residuals) - ColRef::from_slice(&self.here.residuals);
        let surprise: Col<f64> = (change - &self.jacobian * &step) / step.squared_norm_l2();
        self.jacobian += surprise * step.transpose();
    }

    /// Takes damped steps on the model, each checked by one evaluation, and keeps those that help.
    pub fn descend(&mut self, run: &mut Run, goal: &Goal, until: Until) -> Result<(), Stop> {
        let definition = run.definition();
        let goal = &goal.clone().scaled_for(self);
        let mut cost = self.here.cost(definition, goal);
        let mut damping = cost + 1e-9;
        for _ in 0..=until.jacobians {
            let (cost_before, was_fresh) = (cost, self.fresh);
            let (mut refusals, mut damping_that_worked) = (0, damping);
            while refusals < REFUSALS_TO_REBUILD || (self.fresh && refusals < 10) {
                if until.met.is_some_and(|bands| self.meets(definition, bands)) {
                    return Ok(());
                }
                let (point, predicted) = best_step(definition, self, goal, damping);
                if (cost - predicted).is_nan() || cost - predicted <= 0.05 * until.gain * cost {
                    break;
                }
                let trial = Site::evaluate(run, vec![point])?.pop().flatten();
                let trial_cost =
                    trial.as_ref().map_or(f64::INFINITY, |trial| trial.cost(definition, goal));
                // A refused step teaches too: the next one then bends along a curved constraint.
                if let Some(trial) = &trial {
                    self.learn(trial);
                }
                match trial.filter(|_| trial_cost < cost) {
                    Some(trial) => {
                        let agreement = (cost - trial_cost) / (cost - predicted);
                        damping_that_worked = damping;
                        damping *= if agreement > 0.5 {
                            0.4
                        } else if agreement < 0.1 {
                            2.0
                        } else {
                            1.0
                        };
                        damping *= trial_cost / cost;
                        refusals += usize::from(agreement < 0.1);
                        (self.here, self.fresh, cost) = (trial, false, trial_cost);
                    }
                    None => (refusals, damping) = (refusals + 1, 2.0 * damping),
                }
            }
            if was_fresh && cost_before - cost <= until.gain * cost
                || until.met.is_some_and(|bands| self.meets(definition, bands))
            {
                break;
            }
            damping = damping_that_worked;
            self.measure(run)?;
        }
        Ok(())
    }
}
