//! The design of which the most builds pass.
//!
//! A design can raise its yield by leaving margin where its curves scatter, and by making them
//! scatter less. So the linear model of the builds is measured again a small step along each
//! variable, and damped Newton steps follow both effects.

use std::ops::ControlFlow;

use faer::{Col, Mat};
use foundation::random::stream;
use rayon::prelude::*;

use super::Tolerances;
use super::builds::{Builds, Check};
use super::linear::{Estimate, Estimator, LinearModel, sources};
use crate::fit::bounded_newton_step;
use crate::selection::{Role, Selection, verify};
use crate::{Definition, Failure, Problem, Progress, Run, Stop};

const MOST_STEPS: usize = 60;
/// The difference step, and the least standard deviation of a row, as shares of the ranges.
const STEP: f64 = 1e-3;
/// Past this yield the model has too few rejects to learn from, and its tolerances are widened.
const HIGH_YIELD: f64 = 0.97;
const MOST_WIDENING: f64 = 4.0;
/// Real builds that decide whether to keep the result, and fresh ones that then judge it.
const TRIAL_BUILDS: usize = 4000;
const FRESH_BUILDS: usize = 20_000;
/// The random streams: none is one that a search or another of these uses.
const MODEL_STREAM: u64 = u64::MAX;
const TRIAL_STREAM: u64 = u64::MAX - 1;
const FRESH_STREAM: u64 = u64::MAX - 2;

/// The best design of a run, improved for yield.
#[derive(Clone, Debug)]
pub struct HighestYield {
    /// The run's variables.
    pub design: Vec<f64>,
    /// Its builds, which had no part in finding it.
    pub builds: Builds,
    /// The best design's builds, with the same errors.
    pub best: Builds,
    /// The best centered design's builds, likewise.
    pub centered: Builds,
    /// The bands that the best design misses, which none of the yields asks for.
    pub waived: Vec<usize>,
    /// How many designs and builds were simulated, which the run has counted too.
    pub evaluations: usize,
}

impl HighestYield {
    /// `problem` has the run's variables, and then those that only have a tolerance. The run's
    /// `selection` needs a feasible design that meets a band.
    pub fn find(
        run: &mut Run,
        selection: &Selection,
        problem: &dyn Problem,
        tolerances: &Tolerances,
        seed: u64,
    ) -> Result<Self, Stop> {
        let definition = problem.definition();
        let searched = run.definition();
        let evaluations_before = run.progress().evaluations;
        let with_role = |role| {
            let offer = selection.with_role(role).filter(|it| it.score.merit.is_feasible())?;
            let fixed = definition.variables[searched.variables.len()..].iter().map(|it| it.start);
            Some(offer.design.iter().copied().chain(fixed).collect::<Vec<_>>())
        };
        let Some((best, centered)) = with_role(Role::Best).zip(with_role(Role::BestCentered))
        else {
            return Err(Stop::Broken(
                "no feasible design meets a band, so there is no yield to raise".into(),
            ));
        };
        let checks_passed = |design: &Vec<f64>| {
            let verified = verify(problem, std::slice::from_ref(design)).remove(0)?;
            let bands = verified.worst_residuals.iter().map(|&worst| worst <= 1.0);
            Ok(Vec::from_iter(bands.chain(verified.excesses.iter().map(|&excess| excess <= 0.0))))
        };
        let passed = checks_passed(&best).map_err(|failure: Failure| Stop::Broken(failure.0))?;
        let waived: Vec<_> = (0..passed.len()).filter(|&check| !passed[check]).collect();
        let checks = Check::all(definition).into_iter().zip(&passed);
        let checks: Vec<_> = checks.filter_map(|(check, passed)| passed.then_some(check)).collect();

        let (sources, rng) = (sources(problem, tolerances, &best), &mut stream(seed, MODEL_STREAM));
        let estimator = Estimator::new(tolerances.distribution, sources, &checks, rng);
        let mut ascent = YieldAscent { problem, searched, tolerances, checks, estimator };
        let found = ascent.ascend_from(run, best.clone())?;
        run.spend_aside(2, "raising the yield", 1.0)?;
        let is_verified = checks_passed(&found)
            .is_ok_and(|own| own.iter().zip(&passed).all(|(own, wanted)| own >= wanted));

        let mut simulate = |design: &[f64], task, count| {
            let mut counted = 0;
            let mut stop = Ok(());
            let observer = &mut |&Progress { evaluations: done, .. }: &Progress| {
                let share = done as f64 / count as f64;
                stop = run.spend_aside(done - counted, "simulating builds", share);
                counted = done;
                if stop.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            };
            let rng = &mut stream(seed, task);
            let builds =
                Builds::simulate(problem, tolerances, design, &waived, count, rng, observer);
            stop.and(builds)
        };
        // The model knows nothing of curvature in the errors, or of builds that fail.
        let is_better = is_verified
            && simulate(&found, TRIAL_STREAM, TRIAL_BUILDS)?.passed
                >= simulate(&best, TRIAL_STREAM, TRIAL_BUILDS)?.passed;
        let design = if is_better { &found } else { &best };
        Ok(Self {
            builds: simulate(design, FRESH_STREAM, FRESH_BUILDS)?,
            best: simulate(&best, FRESH_STREAM, FRESH_BUILDS)?,
            centered: simulate(&centered, FRESH_STREAM, FRESH_BUILDS)?,
            design: design[..searched.variables.len()].to_vec(),
            waived,
            evaluations: run.progress().evaluations - evaluations_before,
        })
    }
}

/// Damped Newton ascent on the smoothed yield.
struct YieldAscent<'a> {
    problem: &'a dyn Problem,
    /// The run's definition, whose variables may move.
    searched: &'a Definition,
    tolerances: &'a Tolerances,
    checks: Vec<Check<'a>>,
    estimator: Estimator,
}

/// How the model changes along one variable, over its whole range.
struct Slope {
    cost: f64,
    values: Vec<f64>,
    /// Each row's margin to its nearer edge.
    margins: Vec<f64>,
}

impl YieldAscent<'_> {
    /// Every design on the way passes the checks itself.
    fn ascend_from(&mut self, run: &mut Run, mut design: Vec<f64>) -> Result<Vec<f64>, Stop> {
        let variables = &self.searched.variables;
        let per_model = sources(self.problem, self.tolerances, &design) + 1;
        let mut spend = |models: usize, step: usize| {
            run.spend_aside(
                models * per_model,
                "raising the yield",
                step as f64 / MOST_STEPS as f64,
            )
        };
        spend(1 + variables.len(), 0)?;
        let Some(mut model) = self.measure(&design) else { return Ok(design) };
        let slopes = self.slopes(&design, &model, &self.estimator.estimate(&model));
        for (row, least) in self.estimator.least_deviations.iter_mut().enumerate() {
            let slope = slopes.iter().fold(0.0, |sum: f64, slope| sum.hypot(slope.values[row]));
            let is_steady = model.rates.row(row).norm_l2() < 0.1 * STEP * slope;
            *least = least.max(if is_steady { STEP * slope } else { 0.0 });
        }
        let mut estimate = self.estimator.estimate(&model);
        let mut damping = 10.0;
        let mut costs = Vec::new();
        for step in 0..MOST_STEPS {
            while (-estimate.cost).exp() > HIGH_YIELD && self.estimator.widening < MOST_WIDENING {
                self.estimator.widening *= 1.1;
                estimate = self.estimator.estimate(&model);
                costs.clear();
            }
            costs.push(estimate.cost);
            if costs.len() > 5 && costs[costs.len() - 6] < 1.005 * estimate.cost {
                break;
            }
            spend(variables.len(), step)?;
            let (gradient, hessian) = self.quadratic(&design, &model, &estimate);
            let point: Vec<_> = variables.iter().zip(&design).map(|(v, &x)| v.to_unit(x)).collect();
            let pinned: Vec<_> = (0..point.len())
                .map(|index| self.problem.allowed_values(index).is_some())
                .collect();
            let mut moved = false;
            for _ in 0..12 {
                let identity = Mat::<f64>::identity(point.len(), point.len());
                let damped = &hessian + identity * (damping * estimate.cost.min(1.0));
                let Some(change) = bounded_newton_step(&damped, &gradient, &point, &pinned) else {
                    break;
                };
                let mut trial = design.clone();
                for (index, variable) in variables.iter().enumerate() {
                    trial[index] = variable.from_unit(point[index] + change[index]);
                }
                spend(1, step)?;
                let judged = self
                    .problem
                    .repair(&mut trial)
                    .ok()
                    .and_then(|()| self.measure(&trial))
                    .filter(|model| self.passes(model));
                let judged = judged.map(|model| (self.estimator.estimate(&model), model));
                if let Some(better) = judged.filter(|(it, _)| it.cost < estimate.cost) {
                    ((estimate, model), design) = (better, trial);
                    (damping, moved) = (0.4 * damping, true);
                    break;
                }
                damping *= 3.0;
            }
            if !moved {
                break;
            }
        }
        Ok(design)
    }

    fn measure(&self, design: &[f64]) -> Option<LinearModel> {
        LinearModel::measure(self.problem, &self.checks, self.tolerances, design)
    }

    fn passes(&self, model: &LinearModel) -> bool {
        let mut rows = model.values.iter().enumerate();
        rows.all(|(row, &value)| self.estimator.side(row, value) * value < 1.0)
    }

    /// Forward differences, toward the middle of the box. A variable whose probe fails has no
    /// slope.
    fn slopes(&self, design: &[f64], model: &LinearModel, estimate: &Estimate) -> Vec<Slope> {
        let slope = |(index, variable): (usize, &crate::Variable)| {
            let step = STEP.copysign(0.5 - variable.to_unit(design[index]));
            let mut probe = design.to_vec();
            probe[index] += step * (variable.upper - variable.lower);
            let measured = self.problem.repair(&mut probe).ok().and_then(|()| self.measure(&probe));
            let moved = measured.as_ref().unwrap_or(model);
            let mut slope = Slope { cost: 0.0, values: Vec::new(), margins: Vec::new() };
            for (row, &value) in model.values.iter().enumerate() {
                let side = self.estimator.side(row, value);
                let margin = |model| self.estimator.margin(model, row, side);
                let rates = moved.rates.row(row) - model.rates.row(row);
                slope.values.push((moved.values[row] - value) / step);
                slope.margins.push((margin(moved) - margin(model)) / step);
                slope.cost += estimate.by_value[row] * slope.values[row]
                    + estimate.by_rate.row(row) * rates.transpose() / step;
            }
            slope
        };
        self.searched.variables.par_iter().enumerate().map(slope).collect()
    }

    /// The cost's gradient in the unit box, and its curvature by Gauss and Newton. With a margin of
    /// β deviations, a normal tail's second derivative is β times its first.
    fn quadratic(
        &self,
        design: &[f64],
        model: &LinearModel,
        estimate: &Estimate,
    ) -> (Col<f64>, Mat<f64>) {
        let slopes = self.slopes(design, model, estimate);
        let root_of_curvature = |(row, &value): (usize, &f64)| {
            let margin = self.estimator.margin(model, row, self.estimator.side(row, value));
            // A row that is never the tightest still becomes so if the step ignores it.
            let tail = 0.02 * (-0.5 * margin * margin).exp();
            ((estimate.by_margin[row] + tail) * margin.max(1.0)).sqrt()
        };
        let roots: Vec<_> = model.values.iter().enumerate().map(root_of_curvature).collect();
        let weighted = Mat::from_fn(roots.len(), slopes.len(), |row, variable| {
            roots[row] * slopes[variable].margins[row]
        });
        (
            Col::from_fn(slopes.len(), |variable| slopes[variable].cost),
            weighted.transpose() * &weighted,
        )
    }
}
