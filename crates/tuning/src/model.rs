//! A ride file, checked and ready to solve.

use std::borrow::Borrow;
use std::path::Path;

use input::{Document, Error, Invalid, Source};
use ride::{
    Actuator, Car, ClosedLoop, Course, DamperCurve, Diverged, Feedback, Sample, Signal, Simulation,
    Stops, Trace,
};

use crate::car::PassiveCar;
use crate::checks::positive;
use crate::file::{ActuatorTable, RideFile, StopsTable};
use crate::{ControlLaw, Corner, InstalledDamper, LinkedFiles, Requirements, RoadInput};

/// The actuator of a file that has no `[actuator]` table.
const UNLIMITED_ACTUATOR: Actuator = Actuator::Active { max_force: f64::INFINITY };

/// A quarter car with its controller, on a road. Change it through [`Document`], which checks each
/// change and keeps these fields in step.
#[derive(Clone, Debug)]
pub struct Ride {
    /// The document that describes it.
    pub source: Source,
    /// The linear car. A real damper is in it as the rate that absorbs as much on this drive.
    pub car: Car,
    /// The file's control law.
    pub controller: ControlLaw,
    /// What delivers the control law's force.
    pub actuator: Actuator,
    /// The road, with the speed and the duration of the drive.
    pub drive: RoadInput,
    /// The `[tuning]` table.
    pub requirements: Option<Requirements>,
    /// The `[damper]` table.
    pub damper: Option<InstalledDamper>,
    /// The damper of the `[car]` table, as felt at the wheel.
    pub curve: DamperCurve,
    /// The `[stops]` table.
    pub stops: Option<Stops>,
    /// The suspension that the `[car]` table names.
    pub corner: Option<Corner>,
    /// What was read from the files that the document names.
    pub linked: LinkedFiles,
}

impl Document for Ride {
    const LINKS: &[&str] = &[
        "car.suspension",
        "car.damper_table",
        "road.profile",
        "damper.model",
        "damper.judge",
        "damper.agent",
    ];
    const TABLE_LINKS: &[&str] = &["car.damper_table", "road.profile"];
    const ROW_LINKS: &[&str] = &["car.damper_table"];

    fn from_source(source: &Source) -> Result<Self, Error> {
        Self::build(source, &LinkedFiles::default())
    }

    fn to_source(&self) -> Source {
        self.source.clone()
    }

    fn rebuilt(&self, source: &Source) -> Result<Self, Error> {
        Self::build(source, &self.linked)
    }
}

impl Ride {
    /// Reads a ride file, and the files that it names.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::from_source(Source::read(path)?)
    }

    /// A ride from its document, which may be given or lent.
    pub fn from_source(source: impl Borrow<Source>) -> Result<Self, Error> {
        <Self as Document>::from_source(source.borrow())
    }

    /// Checks a document. It reads only those linked files that `earlier` does not hold.
    fn build(source: &Source, earlier: &LinkedFiles) -> Result<Self, Error> {
        let placed = |invalid| source.error(invalid);
        let file: RideFile = source.parse()?;
        let linked = LinkedFiles::read(&file, source, earlier)?;
        let PassiveCar { car, damper: curve, motion_ratio, corner } =
            PassiveCar::new(&file, &linked, source)?;
        let drive = file
            .road
            .check(linked.profile.as_ref().map(|profile| &*profile.contents))
            .map_err(placed)?;
        let damper = file
            .damper
            .map(|table| InstalledDamper::new(&table, &linked, source, motion_ratio))
            .transpose()?;
        let actuator =
            file.actuator.map_or(Ok(UNLIMITED_ACTUATOR), |table| table.check(motion_ratio));
        let requirements = file.tuning.map(|table| table.check(&car)).transpose();
        let mut ride = Self {
            source: source.clone(),
            car,
            actuator: actuator.map_err(placed)?,
            requirements: requirements.map_err(placed)?,
            controller: file.controller.check().map_err(placed)?,
            stops: file.stops.map(|table| table.check()).transpose().map_err(placed)?,
            drive,
            damper,
            curve,
            corner,
            linked,
        };
        if ride.has_real_damper() {
            ride.car.damping = ride.equivalent_damping().map_err(placed)?;
        }
        Ok(ride)
    }

    /// Whether the linear car's damping only stands in for a table or a `[damper]`.
    pub fn has_real_damper(&self) -> bool {
        self.damper.is_some() || self.curve.constant_rate().is_none()
    }

    /// Whether the file speaks of an actuator: by a controller, an `[actuator]`, or a limit on its force.
    pub fn has_actuator(&self) -> bool {
        self.controller != ControlLaw::Passive
            || self.actuator != UNLIMITED_ACTUATOR
            || self
                .requirements
                .as_ref()
                .is_some_and(|requirements| requirements.limits(Signal::Force))
    }

    /// How far the wheel can move to either side before it meets a stop, or an end of the
    /// suspension's travel. It is infinite if the file tells of neither.
    pub fn free_travel(&self) -> f64 {
        let own = self.stops.iter().flat_map(|stops| [stops.bump, stops.rebound]);
        let ends = self.corner.iter().flat_map(|corner| [corner.travel, corner.curve.free_travel]);
        own.chain(ends.flat_map(|[bump, rebound]| [-bump, rebound])).fold(f64::INFINITY, f64::min)
    }

    /// The constant rate that absorbs as much power as the real dampers do. It is taken from the
    /// passive car's drive, so that it does not depend on the controller that is designed on it.
    fn equivalent_damping(&self) -> Result<f64, Invalid> {
        let course = self.drive.course(0);
        let key = if self.damper.is_some() { "damper" } else { "car.damper_table" };
        let (trace, log) = self
            .run(Feedback::default(), &course)
            .map_err(|cause| Invalid::new(key, cause.to_string()))?;
        let rms_velocity = trace.rms_rate(Signal::Travel, course.step).max(1e-6);
        let strut_power = log.iter().map(|sample| sample.force * sample.velocity).sum::<f64>()
            / course.heights.len() as f64;
        Ok(self.curve.equivalent_rate(rms_velocity) + strut_power / (rms_velocity * rms_velocity))
    }

    /// The linear car under the file's controller, which must make it stable.
    pub fn closed_loop(&self) -> Result<ClosedLoop, Error> {
        let invalid = |key: &str, cause: String| self.source.error(Invalid::new(key, cause));
        let feedback = self
            .controller
            .feedback(&self.car)
            .map_err(|cause| invalid(self.controller.key_for(cause), cause.to_string()))?;
        ClosedLoop::new(self.car, feedback).map_err(|cause| match self.controller {
            ControlLaw::Passive => {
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

    /// The real car under a control law, without its `[damper]`.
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

impl ActuatorTable {
    /// The actuator as felt at the wheel, where a damper has this motion ratio.
    fn check(&self, motion_ratio: f64) -> Result<Actuator, Invalid> {
        match (self.max_force_n, self.semi_active_ns_per_m) {
            (Some(force), None) => {
                Ok(Actuator::Active { max_force: positive("actuator.max_force_N", force)? })
            }
            (None, Some(damping)) => {
                let damping = positive("actuator.semi_active_Ns_per_m", damping)?;
                Ok(Actuator::SemiActive { max_damping: motion_ratio * motion_ratio * damping })
            }
            _ => Err(Invalid::new(
                "actuator",
                "give one of `max_force_N` and `semi_active_Ns_per_m`",
            )),
        }
    }
}

impl StopsTable {
    fn check(&self) -> Result<Stops, Invalid> {
        Ok(Stops {
            bump: positive("stops.bump_mm", self.bump_mm)? / 1000.0,
            rebound: positive("stops.rebound_mm", self.rebound_mm)? / 1000.0,
            rate: positive("stops.rate_N_per_mm", self.rate_n_per_mm)? * 1000.0,
        })
    }
}
