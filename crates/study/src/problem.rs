//! A study as a problem that any search method can run on.

use std::sync::Arc;

use foundation::progress::unobserved;
use search::{
    Build, Definition, Observer, Precision, Problem, ProductResponses, Response, Scatter, Stop,
    each_alone,
};

use crate::axle_builds::AxleBuilds;
use crate::quick_model::{QuickModel, without_simulator};
use crate::study::{Model, Study};

impl Study {
    /// The solver for the whole axle, if the left corner's errors can move the right wheel's response.
    fn axle_for_scatter(&self) -> Option<&AxleBuilds> {
        let Model::Solver { quick, .. } = &self.model else { return None };
        quick.of_axle()?.joins_corners().then(|| self.axle()).flatten()
    }
}

impl Problem for Study {
    fn definition(&self) -> &Definition {
        &self.specification.definition
    }

    fn simulate(&self, designs: &[Vec<f64>]) -> Result<Vec<Response>, Stop> {
        self.simulate_observed(designs, &mut unobserved)
    }

    fn simulate_observed(
        &self,
        designs: &[Vec<f64>],
        observer: Observer,
    ) -> Result<Vec<Response>, Stop> {
        match &self.model {
            Model::Solver { quick, .. } => {
                Ok(quick.responses(&self.specification.variables.apply_all(designs)))
            }
            Model::Outside(simulator) => simulator.simulate(&self.specification, designs, observer),
        }
    }

    fn exact(&self) -> Option<Box<dyn Problem + '_>> {
        let is_exact =
            matches!(&self.model, Model::Solver { quick, exact } if Arc::ptr_eq(quick, exact));
        if is_exact { None } else { Some(Box::new(self.at_exact_resolution()?)) }
    }

    fn quick_model(&self) -> Option<Box<dyn Problem + '_>> {
        self.simulator().filter(|_| self.allows_quick_model)?;
        let suspension = self.suspension_source()?.clone();
        // The built-in solver refuses a study with a target, objective or constraint that it lacks.
        let source = without_simulator(&self.source).ok()?;
        let solver = Self::from_sources(source, Some(suspension)).ok()?;
        let on_solver = solver.specification.clone();
        Some(Box::new(QuickModel::new(&self.specification, on_solver, Box::new(solver))?))
    }

    fn repair(&self, design: &mut [f64]) -> Result<(), search::Failure> {
        self.specification.rules.repair(&self.specification.variables, design)
    }

    fn allowed_values(&self, variable: usize) -> Option<&[f64]> {
        let allowed = &self.specification.variables.allowed_values[variable];
        (!allowed.is_empty()).then_some(allowed)
    }

    fn precision(&self) -> Precision {
        if self.simulator().is_some() { Precision::Unknown } else { Precision::Full }
    }

    fn scatter(&self, design: &[f64]) -> Scatter {
        match &self.model {
            Model::Solver { .. } => {
                self.tolerances.on_solver(if self.axle_for_scatter().is_some() { 2 } else { 1 })
            }
            Model::Outside(_) => self.tolerances.of_variables(design),
        }
    }

    fn simulate_builds(&self, builds: &[Build]) -> Vec<Response> {
        let Model::Solver { quick, .. } = &self.model else { return Vec::new() };
        let corner = |index| self.tolerances.apply(&self.specification.variables, builds, index);
        match self.axle_for_scatter() {
            Some(axle) => axle.right_responses(&corner(0), &corner(1)),
            None => quick.responses(&corner(0)),
        }
    }

    fn copies_per_product(&self) -> usize {
        if self.axle().is_some() { 2 } else { 1 }
    }

    fn simulate_products(
        &self,
        copies: &[Vec<f64>],
        observer: Observer,
    ) -> Result<Vec<ProductResponses>, Stop> {
        match self.axle() {
            Some(axle) => Ok(axle.responses(&self.specification.variables, copies)),
            None => Ok(each_alone(self.simulate_observed(copies, observer)?)),
        }
    }
}
