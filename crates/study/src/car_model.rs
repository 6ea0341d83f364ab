//! A whole car as a study's model: each axle on its own rig, and the car's figures.
//!
//! Targets and constraints come in the order front axle, rear axle, whole car.

use input::Invalid;
use rayon::prelude::*;
use search::{Failure, Response};
use vehicle::{AXLES, Figure, Vehicle};

use crate::file::StudyFile;
use crate::limits::{Constraint, Limit};
use crate::solver_model::{Resolution, SolverModel};
use crate::targets::Target;

/// What a study of a car asks of one axle, under the names that a study of that axle would use.
pub(crate) struct AxleStudy {
    pub file: StudyFile,
    pub targets: Vec<Target>,
    pub limits: Vec<Limit>,
}

#[derive(Debug)]
struct AxleModel {
    /// An axle of which nothing is asked has none.
    solver: Option<SolverModel>,
    targets: usize,
    /// How many numbers of its response are samples, and how many are constraints.
    samples: usize,
    constraints: usize,
}

#[derive(Debug)]
pub(crate) struct CarModel {
    vehicle: Vehicle,
    axles: Vec<AxleModel>,
    /// The figures that have targets, and then those that have limits.
    figures: Vec<Figure>,
    limits: Vec<Limit>,
    pub constraints: Vec<Constraint>,
}

impl CarModel {
    pub fn new(
        vehicle: &Vehicle,
        axles: &[AxleStudy],
        targeted: &[Figure],
        limited: &[(Figure, Limit)],
        resolution: Resolution,
    ) -> Result<Self, Invalid> {
        let (mut models, mut constraints) = (Vec::new(), Vec::new());
        for ((name, suspension), own) in AXLES.iter().zip(vehicle.suspensions()).zip(axles) {
            let solver =
                SolverModel::new(&own.file, suspension, &own.targets, &own.limits, resolution)
                    .map_err(|fault| on_axle(name, fault))?;
            let named =
                |it: &Constraint| Constraint { rule: format!("{name}: {}", it.rule), ..it.clone() };
            constraints.extend(solver.constraints.iter().map(named));
            let is_needed = own.targets.len() + solver.constraints.len() > 0;
            models.push(AxleModel {
                targets: own.targets.len(),
                samples: own.targets.iter().map(|target| target.inputs.len()).sum(),
                constraints: solver.constraints.len(),
                // Verifying also solves the load cases that have no target, so that a lock-up shows.
                solver: (is_needed || resolution == Resolution::Exact).then_some(solver),
            });
        }
        constraints.extend(limited.iter().map(|(figure, limit)| limit.constraint(figure.unit())));
        Ok(Self {
            vehicle: vehicle.clone(),
            axles: models,
            figures: targeted.iter().copied().chain(limited.iter().map(|it| it.0)).collect(),
            limits: limited.iter().map(|it| it.1.clone()).collect(),
            constraints,
        })
    }

    pub fn places_between(&self, mut target: usize) -> Vec<f64> {
        for axle in &self.axles {
            match &axle.solver {
                Some(solver) if target < axle.targets => return solver.places_between(target),
                _ => target -= axle.targets,
            }
        }
        Vec::new()
    }

    pub fn responses(&self, designs: &[Vec<f64>]) -> Vec<Response> {
        let cars = self.cars(designs);
        let [front, rear] = self.of_axles(&cars, Ok(Vec::new()), SolverModel::responses);
        let whole = |((car, front), rear): ((&Vehicle, Response), Response)| {
            let named = |axle: usize, cause: Failure| {
                Failure(format!("on the {} axle, {cause}", AXLES[axle]))
            };
            let axles = [front.map_err(|it| named(0, it))?, rear.map_err(|it| named(1, it))?];
            Ok(self.joined(&axles, &self.figures_of(car)?))
        };
        cars.par_iter().zip(front).zip(rear).map(whole).collect()
    }

    pub fn partial_responses(&self, designs: &[Vec<f64>]) -> Vec<Vec<f64>> {
        let cars = self.cars(designs);
        let [front, rear] = self.of_axles(&cars, Vec::new(), SolverModel::partial_responses);
        let partial = |((car, front), rear)| {
            let figures =
                self.figures_of(car).unwrap_or_else(|_| vec![f64::NAN; self.figures.len()]);
            self.joined(&[front, rear], &figures)
        };
        cars.par_iter().zip(front).zip(rear).map(partial).collect()
    }

    fn cars(&self, designs: &[Vec<f64>]) -> Vec<Vehicle> {
        designs.iter().map(|design| self.vehicle.variant(design)).collect()
    }

    /// What each axle's solver gives for each car, or `nothing` if the axle has none.
    fn of_axles<R: Clone>(
        &self,
        cars: &[Vehicle],
        nothing: R,
        measure: fn(&SolverModel, &[Vec<f64>]) -> Vec<R>,
    ) -> [Vec<R>; 2] {
        [0, 1].map(|axle| {
            let numbers = |car: &Vehicle| car.suspensions()[axle].parameters().values().to_vec();
            match &self.axles[axle].solver {
                Some(solver) => measure(solver, &Vec::from_iter(cars.iter().map(numbers))),
                None => vec![nothing.clone(); cars.len()],
            }
        })
    }

    fn figures_of(&self, car: &Vehicle) -> Result<Vec<f64>, Failure> {
        let measured = car.figures(&self.figures).map_err(Failure)?;
        Ok(self.figures.iter().map(|&figure| measured.get(figure)).collect())
    }

    /// One response: all the samples, then all the constraints, and then all the checks between samples.
    fn joined(&self, of_axles: &[Vec<f64>; 2], figures: &[f64]) -> Vec<f64> {
        let (targeted, limited) = figures.split_at(figures.len() - self.limits.len());
        let (mut samples, mut constraints, mut between) = (Vec::new(), Vec::new(), Vec::new());
        for (axle, response) in self.axles.iter().zip(of_axles) {
            let (own_samples, rest) = response.split_at(axle.samples);
            samples.extend_from_slice(own_samples);
            constraints.extend_from_slice(&rest[..axle.constraints]);
            between.extend_from_slice(&rest[axle.constraints..]);
        }
        samples.extend_from_slice(targeted);
        constraints
            .extend(self.limits.iter().zip(limited).map(|(limit, &value)| limit.excess(value)));
        [samples, constraints, between].concat()
    }
}

/// A fault of an axle's study, under the key that it has in the car's study.
pub(crate) fn on_axle(axle: &str, fault: Invalid) -> Invalid {
    let key = match fault.key.split_once('.') {
        Some((table @ ("targets" | "constraints"), rest)) => format!("{table}.{axle}.{rest}"),
        _ => format!("{axle}.{}", fault.key),
    };
    Invalid { key, ..fault }
}
