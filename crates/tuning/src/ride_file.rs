//! A ride file, checked and ready to solve.

use std::path::Path;

use input::{Error, Invalid, Source};
use ride::{
    Actuator, Car, ClosedLoop, Course, DamperCurve, Diverged, Feedback, Sample, Simulation, Stops,
    Trace,
};
use serde::Deserialize;

use crate::car::{CarTable, PassiveCar};
use crate::controller::ControllerTable;
use crate::damper::DamperTable;
use crate::requirements::TuningTable;
use crate::road::RoadTable;
use crate::{Controller, Corner, Drive, Fitted, Requirements, positive};

/// `docs/ride.md` describes each key.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RideFile {
    pub car: CarTable,
    pub road: RoadTable,
    #[serde(default)]
    controller: ControllerTable,
    pub damper: Option<DamperTable>,
    actuator: Option<ActuatorTable>,
    stops: Option<StopsTable>,
    tuning: Option<TuningTable>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct ActuatorTable {
    #[serde(rename = "max_force_N")]
    max_force: Option<f64>,
    #[serde(rename = "semi_active_Ns_per_m")]
    semi_active: Option<f64>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct StopsTable {
    bump_mm: f64,
    rebound_mm: f64,
    #[serde(rename = "rate_N_per_mm")]
    rate: f64,
}

/// A quarter car with its controller, on a road.
#[derive(Clone, Debug)]
pub struct Ride {
    /// The file.
    pub source: Source,
    /// The linear car. A real damper is in it as the rate that absorbs as much on this drive.
    pub car: Car,
    /// The file's control law.
    pub controller: Controller,
    /// What delivers its force.
    pub actuator: Actuator,
    /// The road.
    pub drive: Drive,
    /// The `[tuning]` table.
    pub requirements: Option<Requirements>,
    /// The `[damper]` table.
    pub damper: Option<Fitted>,
    /// The damper of the `[car]` table, as felt at the wheel.
    pub curve: DamperCurve,
    /// The `[stops]` table.
    pub stops: Option<Stops>,
    /// The suspension that the `[car]` table names.
    pub corner: Option<Corner>,
}

impl Ride {
    /// Reads a ride file, and the files that it names.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::from_source(Source::read(path)?)
    }

    /// A ride from its text.
    pub fn from_source(source: Source) -> Result<Self, Error> {
        let file: RideFile = source.parse()?;
        let (car, drive) = (
            file.car.read(&source, file.damper.is_some(), file.stops.is_some())?,
            file.road.read(&source)?,
        );
        let damper =
            file.damper.as_ref().map(|table| table.read(&source, car.motion_ratio)).transpose()?;
        Self::new(&file, source.clone(), car, damper, drive)
            .map_err(|invalid| source.error(invalid))
    }

    fn new(
        file: &RideFile,
        source: Source,
        PassiveCar { car, damper: curve, motion_ratio: ratio, corner }: PassiveCar,
        damper: Option<Fitted>,
        drive: Drive,
    ) -> Result<Self, Invalid> {
        let actuator =
            match file.actuator.as_ref().map(|table| (table.max_force, table.semi_active)) {
                None => Actuator::Active { max_force: f64::INFINITY },
                Some((Some(force), None)) => {
                    Actuator::Active { max_force: positive("actuator.max_force_N", force)? }
                }
                Some((None, Some(damping))) => Actuator::SemiActive {
                    max_damping: ratio
                        * ratio
                        * positive("actuator.semi_active_Ns_per_m", damping)?,
                },
                _ => {
                    return Err(Invalid::new(
                        "actuator",
                        "give one of `max_force_N` and `semi_active_Ns_per_m`",
                    ));
                }
            };
        let stops = file.stops.as_ref().map(|stops| {
            Ok(Stops {
                bump: positive("stops.bump_mm", stops.bump_mm)? / 1000.0,
                rebound: positive("stops.rebound_mm", stops.rebound_mm)? / 1000.0,
                rate: positive("stops.rate_N_per_mm", stops.rate)? * 1000.0,
            })
        });
        let requirements = file.tuning.as_ref().map(|tuning| tuning.read(&car)).transpose()?;
        let mut ride = Self {
            source,
            car,
            controller: file.controller.read()?,
            actuator,
            drive,
            requirements,
            damper,
            curve,
            stops: stops.transpose()?,
            corner,
        };
        if ride.has_real_damper() {
            ride.car.damping = ride.equivalent_damping()?;
        }
        Ok(ride)
    }

    /// Whether the linear car's damping only stands in for a table or a `[damper]`.
    pub fn has_real_damper(&self) -> bool {
        self.damper.is_some() || self.curve.constant_rate().is_none()
    }

    /// Whether the file speaks of an actuator: by a controller, an `[actuator]`, or a limit on its force.
    pub fn has_actuator(&self) -> bool {
        self.controller != Controller::Passive
            || self.actuator != Actuator::Active { max_force: f64::INFINITY }
            || self.requirements.as_ref().is_some_and(|wanted| wanted.limits(ride::Signal::Force))
    }

    /// How far the wheel can move to either side before it meets a stop, or an end of the
    /// suspension's travel. It is infinite if the file tells of neither.
    pub fn free_travel(&self) -> f64 {
        let own = self.stops.iter().flat_map(|stops| [stops.bump, stops.rebound]);
        let ends = self.corner.iter().flat_map(|corner| [corner.travel, corner.curve.free_travel]);
        own.chain(ends.flat_map(|[bump, rebound]| [-bump, rebound])).fold(f64::INFINITY, f64::min)
    }

    /// From the passive car's drive, so that it does not depend on the controller that is designed on it.
    fn equivalent_damping(&self) -> Result<f64, Invalid> {
        let course = self.drive.course(0);
        let key = if self.damper.is_some() { "damper" } else { "car.damper_table" };
        let drive = self.run(Feedback::default(), &course);
        let (drive, log) = drive.map_err(|cause| Invalid::new(key, cause.to_string()))?;
        let travel = &drive.signals[ride::Signal::Travel];
        let mean_square = travel.windows(2).map(|pair| (pair[1] - pair[0]).powi(2)).sum::<f64>()
            / travel.len() as f64;
        let speed = (mean_square.sqrt() / course.step).max(1e-6);
        let power = log.iter().map(|at| at.force * at.velocity).sum::<f64>() / travel.len() as f64;
        Ok(self.curve.equivalent_rate(speed) + power / (speed * speed))
    }

    /// The linear car under the file's controller, which must make it stable.
    pub fn closed_loop(&self) -> Result<ClosedLoop, Error> {
        let invalid = |key: &str, cause: String| self.source.error(Invalid::new(key, cause));
        let feedback = self
            .controller
            .feedback(&self.car)
            .map_err(|cause| invalid(self.controller.key_for(cause), cause.to_string()))?;
        ClosedLoop::new(self.car, feedback).map_err(|cause| match self.controller {
            Controller::Passive => {
                invalid("car", format!("{cause}; give it a spring and damping, or a controller"))
            }
            _ => invalid("controller", format!("{cause}; change the gains")),
        })
    }

    /// Drives the real car under a control law. The samples are those of its `[damper]`, if it has one.
    pub fn run(
        &self,
        feedback: Feedback,
        course: &Course,
    ) -> Result<(Trace, Vec<Sample>), Diverged> {
        let car = self.simulation(feedback);
        match &self.damper {
            Some(damper) => damper.drive(&car, &damper.law, course),
            None => Ok((car.run(course)?, Vec::new())),
        }
    }

    /// The real car under a control law, less its `[damper]`.
    pub fn simulation(&self, feedback: Feedback) -> Simulation {
        Simulation {
            car: self.car,
            damper: self.curve.clone(),
            feedback,
            actuator: self.actuator,
            stops: self.stops,
            wheel_curve: self.corner.as_ref().map(|corner| corner.curve.clone()),
        }
    }
}
