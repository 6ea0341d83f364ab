//! Moves a design to the nearest one that keeps the rules.

use faer::linalg::solvers::Solve;
use faer::{Col, Mat, Side};
use search::Failure;

use super::equation::Equation;
use crate::variables::Variables;

/// A rule holds if no residual is larger than this.
const PRECISION: f64 = 1e-9;
const MOST_ITERATIONS: usize = 40;
/// The difference step for the equations' slopes, as a share of a variable's range.
const STEP: f64 = 1e-6;

/// A study's rules, checked.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rules {
    /// Each equation, after the name of its rule.
    pub(super) equations: Vec<(String, Equation)>,
    /// The variables that a repair may move.
    pub(super) movers: Vec<Mover>,
}

/// A variable that some equation depends on, and that may take any value within its bounds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mover {
    pub variable: usize,
    /// How far it moves for the same cost as any other. It is the variable's range, or far more for
    /// one that only follows others.
    pub mobility: f64,
}

impl Rules {
    /// Keeps a repair from moving a variable.
    pub fn pin(&mut self, variable: usize) {
        self.movers.retain(|mover| mover.variable != variable);
    }

    /// Rounds each variable in steps to its nearest value. Then moves the others, by the least sum
    /// of squares and within their bounds, until every equation holds.
    pub fn repair(&self, variables: &Variables, design: &mut [f64]) -> Result<(), Failure> {
        for (value, allowed) in design.iter_mut().zip(&variables.allowed_values) {
            let above = allowed.partition_point(|other| other < value);
            let beside = &allowed[above.saturating_sub(1)..allowed.len().min(above + 1)];
            let nearest = beside
                .iter()
                .copied()
                .min_by(|a, b| (a - *value).abs().total_cmp(&(b - *value).abs()));
            *value = nearest.unwrap_or(*value);
        }
        if self.equations.is_empty() {
            return Ok(());
        }
        let mut values = variables.apply(design);
        let is_stepped = |variable: usize| !variables.allowed_values[variable].is_empty();
        self.copy_equals(variables, &mut values, is_stepped);
        self.solve(variables, &mut values)?;
        // Numbers that are equal to the precision of the iteration should be written alike.
        self.copy_equals(variables, &mut values, |_| true);
        for (value, &slot) in design.iter_mut().zip(&variables.slots) {
            *value = values[slot];
        }
        Ok(())
    }

    /// Gives the second number of each equality the first one's value, if it is a variable that
    /// `may_change` and that is allowed that value.
    fn copy_equals(
        &self,
        variables: &Variables,
        values: &mut [f64],
        may_change: impl Fn(usize) -> bool,
    ) {
        for (_, equation) in &self.equations {
            if let Equation::Equal([first, second]) = *equation
                && let Some(variable) =
                    variables.at_slot(second).filter(|&variable| may_change(variable))
            {
                let (bounds, allowed) =
                    (&variables.list[variable], &variables.allowed_values[variable]);
                if (bounds.lower..=bounds.upper).contains(&values[first])
                    && (allowed.is_empty() || allowed.contains(&values[first]))
                {
                    values[second] = values[first];
                }
            }
        }
    }

    /// Gauss-Newton steps of least norm. A variable that reaches a bound stays there.
    fn solve(&self, variables: &Variables, values: &mut [f64]) -> Result<(), Failure> {
        let mut movers = self.movers.clone();
        for _ in 0..MOST_ITERATIONS {
            let residuals = self.residuals(values);
            if residuals.iter().all(|residual| residual.abs() <= PRECISION) {
                return Ok(());
            }
            let mut jacobian = Mat::zeros(residuals.nrows(), movers.len());
            for (column, mover) in movers.iter().enumerate() {
                jacobian
                    .col_mut(column)
                    .copy_from(self.slopes(variables, values, mover.variable) * mover.mobility);
            }
            let mut gram = &jacobian * jacobian.transpose();
            // Rules may repeat each other, or have nothing left to move.
            (0..gram.nrows())
                .for_each(|row| gram[(row, row)] = gram[(row, row)] * (1.0 + 1e-12) + 1e-18);
            let Ok(factors) = gram.llt(Side::Lower) else { break };
            let steps = jacobian.transpose() * factors.solve(&residuals);
            let mut steps = steps.iter();
            movers.retain(|&Mover { variable, mobility }| {
                let (bounds, value) =
                    (&variables.list[variable], &mut values[variables.slots[variable]]);
                let wanted = *value - mobility * steps.next().expect("there is one for each");
                *value = wanted.clamp(bounds.lower, bounds.upper);
                *value == wanted
            });
        }
        let size = |equation: &Equation| equation.residual(values).abs();
        let worst = self.equations.iter().max_by(|a, b| size(&a.1).total_cmp(&size(&b.1)));
        Err(Failure(format!(
            "the rule `{}` cannot hold within the bounds",
            worst.map_or("", |(name, _)| name)
        )))
    }

    fn residuals(&self, values: &[f64]) -> Col<f64> {
        self.equations.iter().map(|(_, equation)| equation.residual(values)).collect()
    }

    /// Each equation's rate by one variable.
    pub(super) fn slopes(
        &self,
        variables: &Variables,
        values: &mut [f64],
        variable: usize,
    ) -> Col<f64> {
        let (slot, bounds) = (variables.slots[variable], &variables.list[variable]);
        let (given, step) = (values[slot], STEP * (bounds.upper - bounds.lower));
        let [below, above] = [given - step, given + step].map(|value| {
            values[slot] = value;
            self.residuals(values)
        });
        values[slot] = given;
        (above - below) / (2.0 * step)
    }
}
