//! The choice of a regulator's four weights, as a problem for a search.
//!
//! A design is the decimal logarithm of each weight over `r`. Its response is the natural logarithm
//! of the goal's deviation and of each limit's share, so that no car or road changes its scale.

use std::f64::consts::LOG10_2;

use input::{Error, Invalid};
use rayon::prelude::*;
use ride::{Actuator, Car, ClosedLoop, Feedback, RandomRoad, Signal, Signals};
use search::{Definition, Failure, Objective, Problem, Response, Stop, Variable};

use crate::requirements::SIGMAS;
use crate::{ControlLaw, Requirements, Ride, WeightedSquares};

/// The force's weight where the file has no regulator.
pub(crate) const DEFAULT_R: f64 = 1e-6;

/// A ride whose regulator is to be tuned.
#[derive(Clone, Debug)]
pub struct Tuner {
    /// What the four weights are on.
    pub form: WeightedSquares,
    /// The force's weight. Only the ratios to it matter, so it is kept.
    pub r: f64,
    /// The file's weights, or else the default ones.
    pub start: [f64; 4],
    /// The goal and the limits.
    pub requirements: Requirements,
    /// The least and the greatest of each weight over `r`.
    pub weight_ratio: [f64; 2],
    /// The road that the limits hold on.
    pub road: RandomRoad,
    /// The car's speed, in m/s.
    pub speed: f64,
    pub(crate) car: Car,
    /// Each signal's deviation in the real car over that in the linear one, as far as it is known.
    pub(crate) corrections: Signals,
    /// The signals that are minimized: the goal, or the two of a trade-off.
    goals: Vec<Signal>,
    definition: Definition,
}

impl Tuner {
    /// The problem that a ride file states, or why it states none.
    pub fn new(ride: &Ride) -> Result<Self, Error> {
        let refusal = |key, advice: &str| ride.source.error(Invalid::new(key, advice));
        let mut requirements = ride.requirements.clone().ok_or_else(|| {
            refusal("tuning", "this table is missing; add `[tuning]` with `minimize` and limits such as `max_force_N`")
        })?;
        if !ride.has_actuator() {
            return Err(refusal(
                "car",
                "this car is passive, and has no regulator to tune; for an active car add `[actuator]` with `max_force_N`, and for a semi-active one a `[damper]` that takes a command",
            ));
        }
        let road = ride.drive.random.ok_or_else(|| {
            refusal("road", "tuning needs a random road's statistics, which a bump, a sine and a profile with no class lack; give `class`, `roughness_m3` or a longer `profile`")
        })?;
        if matches!(ride.actuator, Actuator::SemiActive { .. }) {
            return Err(refusal(
                "actuator.semi_active_Ns_per_m",
                "tuning needs an active actuator, since a clipped force has no exact statistics; remove this, tune, and then put it back to drive the result",
            ));
        }
        add_implied_limits(&mut requirements, ride, &road);
        if ride.controller != ControlLaw::Passive {
            ride.closed_loop()?;
        }
        let (form, start, r) = match (&ride.controller, requirements.goal) {
            (&ControlLaw::Lqr { form, weights, r }, _) => (form, weights, r),
            (ControlLaw::FullLqr(_), _) => {
                return Err(refusal(
                    "controller.lqr",
                    "tuning changes four weights; give `q` as four numbers with no `n`, or give `outputs`",
                ));
            }
            // No weight on a state expresses acceleration.
            (_, Signal::WkAcceleration) => {
                (WeightedSquares::Outputs, [100.0, 0.1, 100.0, 100.0], DEFAULT_R)
            }
            _ => (WeightedSquares::States, [3e4, 100.0, 100.0, 0.01], DEFAULT_R),
        };
        // A ratio is about a gain squared: from 100 N s/m, or 10 kg on acceleration, to 3 kN/mm.
        let weight_ratio = requirements.weight_ratio.unwrap_or(match form {
            WeightedSquares::States => [1e4, 1e13],
            WeightedSquares::Outputs => [1e2, 1e13],
        });
        let [lower, upper] = weight_ratio.map(f64::log10);
        let variables = (1..).zip(start).map(|(number, weight): (u8, _)| Variable {
            name: format!("weight {number}"),
            lower,
            upper,
            start: (weight / r).log10().clamp(lower, upper),
            hard_point: None,
        });
        let definition = Definition {
            variables: variables.collect(),
            objectives: Vec::new(),
            constraints: Vec::new(),
        };
        let goal = requirements.goal;
        let limits = requirements.limits.clone();
        let tuner = Self {
            form,
            r,
            start,
            requirements,
            weight_ratio,
            car: ride.car,
            corrections: Signals::from_fn(|_| 1.0),
            road,
            speed: ride.drive.speed,
            goals: Vec::new(),
            definition,
        };
        Ok(tuner.with_goals(&[goal], &limits))
    }

    /// The same weights, for other goals and limits.
    pub(crate) fn with_goals(&self, goals: &[Signal], limits: &[(Signal, f64)]) -> Self {
        let mut changed = self.clone();
        changed.definition.objectives = goals
            .iter()
            .map(|goal| Objective { name: goal.name().to_owned(), band: None })
            .collect();
        changed.definition.constraints =
            limits.iter().map(|(signal, _)| signal.name().to_owned()).collect();
        changed.goals = goals.to_vec();
        changed.requirements.limits = limits.to_vec();
        changed
    }

    /// The same problem, searched from these weights.
    pub(crate) fn starting_from(&self, weights: [f64; 4]) -> Self {
        let mut moved = self.clone();
        for (variable, weight) in moved.definition.variables.iter_mut().zip(weights) {
            variable.start = (weight / self.r).log10().clamp(variable.lower, variable.upper);
        }
        moved
    }

    /// The same problem, within a factor of two of these weights.
    pub(crate) fn around(&self, weights: [f64; 4]) -> Self {
        let mut near = self.starting_from(weights);
        for variable in &mut near.definition.variables {
            variable.lower = variable.lower.max(variable.start - LOG10_2);
            variable.upper = variable.upper.min(variable.start + LOG10_2);
        }
        near
    }

    /// A design's weights.
    pub(crate) fn weights(&self, design: &[f64]) -> [f64; 4] {
        let [least, most] = self.weight_ratio;
        std::array::from_fn(|index| self.r * 10_f64.powf(design[index]).clamp(least, most))
    }

    /// The car under the regulator with these weights.
    pub fn closed_loop(&self, weights: [f64; 4]) -> Result<ClosedLoop, Failure> {
        let feedback = ControlLaw::Lqr { form: self.form, weights, r: self.r }.feedback(&self.car);
        ClosedLoop::new(self.car, feedback.map_err(|cause| Failure(cause.to_string()))?)
            .map_err(|cause| Failure(cause.to_string()))
    }

    fn respond(&self, design: &[f64]) -> Response {
        let closed = self.closed_loop(self.weights(design))?;
        let deviation =
            |signal| self.corrections[signal] * closed.deviation(signal, &self.road, self.speed);
        let shares = self
            .requirements
            .limits
            .iter()
            .map(|&(signal, limit)| SIGMAS * deviation(signal) / limit);
        Ok(self.goals.iter().map(|&goal| deviation(goal)).chain(shares).map(f64::ln).collect())
    }
}

/// Adds limits on the force and the travel where the file states none, but its actuator or its stops imply them.
fn add_implied_limits(requirements: &mut Requirements, ride: &Ride, road: &RandomRoad) {
    if let Actuator::Active { max_force } = ride.actuator
        && max_force.is_finite()
        && !requirements.limits(Signal::Force)
    {
        requirements.limits.insert(0, (Signal::Force, max_force));
    }
    // The linear car knows no stops, so the search must keep off them, unless the passive car
    // does not either.
    if ride.free_travel().is_finite() && !requirements.limits(Signal::Travel) {
        let passive = ClosedLoop::new(ride.car, Feedback::default())
            .map_or(0.0, |closed| closed.deviation(Signal::Travel, road, ride.drive.speed));
        let limit = ride.free_travel().max(SIGMAS * passive);
        requirements.limits.extend((limit > 0.0).then_some((Signal::Travel, limit)));
    }
}

impl Problem for Tuner {
    fn definition(&self) -> &Definition {
        &self.definition
    }

    fn simulate(&self, designs: &[Vec<f64>]) -> Result<Vec<Response>, Stop> {
        Ok(designs.par_iter().with_min_len(64).map(|design| self.respond(design)).collect())
    }
}

/// The paper's car and task, on a road of this roughness.
#[cfg(test)]
pub(super) fn papers_ride(roughness_m3: f64) -> Ride {
    use input::Document;

    const FILE: &str = r#"
[car]
body_mass_kg = 400
wheel_mass_kg = 50
spring_rate_N_per_mm = 20
damping_Ns_per_m = 1300
tire_rate_N_per_mm = 180
[road]
speed_km_per_h = 60
roughness_m3 = 512e-6
[controller.lqr]
q = [3e4, 100, 100, 0.01]
r = 1e-6
[tuning]
minimize = "body_displacement"
max_force_N = 1800
max_tire_load_share = 0.75
weight_ratio = { min = 1e4, max = 1e13 }
"#;
    let mut ride = Ride::from_source(input::Source::new("ride.toml", FILE).unwrap()).unwrap();
    ride.set("road.roughness_m3", roughness_m3).unwrap();
    ride
}
