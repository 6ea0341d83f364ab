//! The built-in models, of one axle and of a whole car, behind the calls that a study makes.

use search::{Objective, Response};

use crate::car_model::CarModel;
use crate::solver_model::SolverModel;
use crate::targets::Target;

/// A built-in model at one resolution. A design is given as all of the model's numbers.
#[derive(Debug)]
pub(crate) enum BuiltIn {
    Axle(Box<SolverModel>),
    Car(Box<CarModel>),
}

impl BuiltIn {
    pub fn of_axle(&self) -> Option<&SolverModel> {
        if let Self::Axle(model) = self { Some(model) } else { None }
    }

    pub fn responses(&self, designs: &[Vec<f64>]) -> Vec<Response> {
        match self {
            Self::Axle(model) => model.responses(designs),
            Self::Car(model) => model.responses(designs),
        }
    }

    /// As [`Self::responses`], but a design that fails keeps what was reached, with NaN in the rest.
    pub fn partial_responses(&self, designs: &[Vec<f64>]) -> Vec<Vec<f64>> {
        match self {
            Self::Axle(model) => model.partial_responses(designs),
            Self::Car(model) => model.partial_responses(designs),
        }
    }

    /// The swept input at or near each of a target's checks between its samples.
    pub fn places_between(&self, target: usize) -> Vec<f64> {
        match self {
            Self::Axle(model) => model.places_between(target),
            Self::Car(model) => model.places_between(target),
        }
    }

    /// The targets' objectives, as this resolution checks their bands.
    pub fn objectives(&self, targets: &[Target]) -> Vec<Objective> {
        let objective =
            |(index, target): (usize, &Target)| target.objective(self.places_between(index).len());
        targets.iter().enumerate().map(objective).collect()
    }
}
