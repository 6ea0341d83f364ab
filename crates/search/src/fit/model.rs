//! A linear model of the residuals around one design.

use std::sync::Arc;

use faer::{Col, ColRef, Mat};

use super::iterate::Iterate;
use super::rounding::{first_step, next_step};
use crate::{Definition, Run, Stop};

/// The residuals at a point x are taken as `r + J (x - x₀)`, where x₀ and r are the current
/// iterate's.
#[derive(Clone, Debug)]
pub(super) struct Model {
    pub current: Iterate,
    /// The residuals' rates by the variables.
    pub jacobian: Mat<f64>,
    /// Each constraint's slope where the search started.
    pub constraint_units: Vec<f64>,
    /// Set to learn whether the constraints are what keeps a band from being met.
    pub ignores_constraints: bool,
    /// For each variable, the points of the unit range that it may take; none if it may take all.
    pub levels: Arc<[Vec<f64>]>,
    /// For each variable, whether it must keep its value.
    pinned: Vec<bool>,
    /// The finite-difference step, as a share of each variable's range.
    difference_step: f64,
    /// Whether the Jacobian was measured at the current iterate.
    fresh: bool,
}

impl Model {
    /// Measures the Jacobian at an iterate.
    pub fn new(run: &mut Run, current: Iterate) -> Result<Self, Stop> {
        let jacobian = Mat::zeros(current.residuals.len(), current.point.len());
        let difference_step = first_step(run.problem().precision(), &current.response);
        let pinned = vec![false; current.point.len()];
        let levels = run.definition().variables.iter().enumerate().map(|(index, variable)| {
            let values = run.problem().allowed_values(index).unwrap_or_default();
            values.iter().map(|&value| variable.to_unit(value)).collect()
        });
        let mut model = Self {
            current,
            jacobian,
            levels: levels.collect(),
            constraint_units: Vec::new(),
            ignores_constraints: false,
            pinned,
            difference_step,
            fresh: false,
        };
        model.measure(run)?;
        // A constraint with no slope is measured by its own size, or failing that in its own unit.
        let unit = |row| {
            [model.slope(row), model.current.residuals[row].abs(), 1.0]
                .into_iter()
                .find(|&unit| unit > 1e-12)
        };
        model.constraint_units = run.definition().constraint_range().filter_map(unit).collect();
        Ok(model)
    }

    /// A new model at another iterate, with this one's scales.
    pub fn moved_to(&self, run: &mut Run, current: Iterate) -> Result<Self, Stop> {
        let mut model = Self { current, ..self.clone() };
        model.measure(run)?;
        Ok(model)
    }

    /// Moves the model to another iterate, and keeps the Jacobian.
    pub fn move_to(&mut self, iterate: Iterate) {
        self.current = iterate;
        self.fresh = false;
    }

    /// Whether the Jacobian was measured at the current iterate, and not carried there.
    pub fn is_fresh(&self) -> bool {
        self.fresh
    }

    /// For each variable, whether it must keep its value.
    pub fn pinned(&self) -> &[bool] {
        &self.pinned
    }

    /// Pins or frees one variable.
    pub fn set_pinned(&mut self, variable: usize, is_pinned: bool) {
        // A pinned variable's column is not measured, so it is out of date once the variable is
        // free.
        if self.pinned[variable] && !is_pinned {
            self.fresh = false;
        }
        self.pinned[variable] = is_pinned;
    }

    /// Whether its design is feasible, and inside each of these bands.
    pub fn meets(&self, definition: &Definition, bands: &[bool]) -> bool {
        let is_inside = (self.current.bands_met(definition).iter().zip(bands))
            .all(|(&is_met, &is_wanted)| is_met || !is_wanted);
        is_inside && (self.ignores_constraints || self.current.is_feasible(definition))
    }

    /// The length of a residual's gradient.
    pub fn slope(&self, row: usize) -> f64 {
        self.jacobian.row(row).norm_l2()
    }

    /// Measures the Jacobian by differences, toward the middle of the box. Where a probe fails,
    /// the other side is tried. If rounding drowns the differences, they are taken again, longer.
    pub fn measure(&mut self, run: &mut Run) -> Result<(), Stop> {
        let mut probes: Vec<Option<Iterate>> = vec![None; self.current.point.len()];
        // The step that each probe was asked to take. The problem's rules may have moved it elsewhere,
        // and the Jacobian then includes what they did.
        let mut steps = vec![0.0; probes.len()];
        for side in [1.0, -1.0] {
            let needs_probe =
                |&variable: &usize| !self.pinned[variable] && probes[variable].is_none();
            let missing: Vec<_> = (0..probes.len()).filter(needs_probe).collect();
            let point = |&variable: &usize| {
                let mut point = self.current.point.clone();
                point[variable] = self.probed_value(variable, side);
                steps[variable] = point[variable] - self.current.point[variable];
                point
            };
            if !missing.is_empty() {
                let iterates = Iterate::evaluate(run, missing.iter().map(point).collect())?;
                for (&variable, probe) in missing.iter().zip(iterates) {
                    probes[variable] = probe;
                }
            }
        }
        for (variable, probe) in probes.iter().enumerate() {
            let Some(probe) = probe else { continue };
            let step = steps[variable];
            for (row, (moved, current)) in
                probe.residuals.iter().zip(&self.current.residuals).enumerate()
            {
                self.jacobian[(row, variable)] =
                    if step == 0.0 { 0.0 } else { (moved - current) / step };
            }
        }
        let responses: Vec<_> =
            probes.iter().flatten().map(|probe| probe.response.as_slice()).collect();
        let taken = self.difference_step;
        self.difference_step = next_step(run.problem(), &self.current.response, &responses, taken);
        self.fresh = true;
        if self.difference_step >= 8.0 * taken { self.measure(run) } else { Ok(()) }
    }

    /// Where a probe takes a variable: toward the middle of its range on the `side` 1, and away on
    /// the side -1. A variable with levels goes to the next of them.
    fn probed_value(&self, variable: usize, side: f64) -> f64 {
        let (at, levels) = (self.current.point[variable], &self.levels[variable]);
        let step = side * self.difference_step.copysign(0.5 - at);
        if levels.is_empty() {
            return (at + step).clamp(0.0, 1.0);
        }
        let next = match step > 0.0 {
            true => levels.iter().find(|&&level| level > at + 1e-9),
            false => levels.iter().rfind(|&&level| level < at - 1e-9),
        };
        next.copied().unwrap_or(at)
    }

    /// Broyden's rule: the least change of the Jacobian that explains another iterate.
    pub fn broyden_update(&mut self, other: &Iterate) {
        let step = ColRef::from_slice(&other.point) - ColRef::from_slice(&self.current.point);
        if step.squared_norm_l2() < 1e-24 {
            return;
        }
        let change =
            ColRef::from_slice(&other.residuals) - ColRef::from_slice(&self.current.residuals);
        let unexplained: Col<f64> = (change - &self.jacobian * &step) / step.squared_norm_l2();
        self.jacobian += unexplained * step.transpose();
    }
}
