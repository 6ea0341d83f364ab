//! A ride file's passive car, driven with other dampers.

use std::path::Path;

use input::{Error, Invalid};
use rayon::prelude::*;
use ride::{Course, DamperCurve, Feedback, Signal, Simulation};
use shock::FourRates;
use toml_edit::{Array, value};

use super::rewrite::replace_key;
use super::rig::{BestFile, DamperGoal, RideQuality, Rig};
use super::space::Space;
use crate::Ride;
use crate::bundle::Bundle;
use crate::file::{Goal, RideFile};

pub(crate) struct QuarterCar<'a> {
    ride: &'a Ride,
    course: Course,
    /// The damper's travel per wheel travel, at rest.
    motion_ratio: f64,
    space: Space,
    goal: DamperGoal,
}

impl<'a> QuarterCar<'a> {
    /// The car on the course that `ride` drives with this seed.
    pub fn new(ride: &'a Ride, seed: u64) -> Result<Self, Error> {
        let file: RideFile = ride.source.parse()?;
        let of_linkage = ride.corner.as_ref().map(|corner| corner.motion_ratio);
        let motion_ratio = of_linkage.or(file.car.motion_ratio).unwrap_or(1.0);
        let at_wheel = 2.0 * (ride.car.spring_rate * ride.car.body_mass).sqrt();
        let tuning = file.tuning.unwrap_or_default();
        let space = Space::new(
            "car",
            ride.curve.at_wheel(motion_ratio.recip()),
            at_wheel / (motion_ratio * motion_ratio),
            tuning.damping_ratio,
            tuning.knee_m_per_s,
        );
        // The key's default is for a regulator. A damper's is the balance.
        let goal = match ride.source.get("tuning.minimize")? {
            None => DamperGoal::Balance,
            Some(Goal::WkAcceleration) => DamperGoal::WkAcceleration,
            Some(Goal::BodyDisplacement) => DamperGoal::BodyDisplacement,
        };
        let placed = |invalid| ride.source.error(invalid);
        let course = ride.drive.course(seed);
        let is_uneven = course.heights.iter().any(|&height| height != 0.0);
        let advice = "this drive is level, so no damper is better than another; lengthen it, or give the road some height";
        Invalid::unless(is_uneven, "road", advice).map_err(placed)?;
        Ok(Self { ride, course, motion_ratio, space: space.map_err(placed)?, goal })
    }

    /// Drives the car with a damper as it is felt at the wheel.
    fn drive(&self, damper: DamperCurve) -> Result<RideQuality, String> {
        let car = Simulation { damper, ..self.ride.simulation(Feedback::default()) };
        let trace = car.run(&self.course).map_err(|cause| cause.to_string())?;
        let deviations = trace.deviations();
        let shares = match (&self.ride.requirements, self.ride.drive.random) {
            (None, _) => Vec::new(),
            (Some(limits), Some(_)) => limits.simulated_shares(&trace, &deviations),
            (Some(limits), None) => limits.peak_shares(&trace),
        };
        let by_key = |(signal, share)| match signal {
            Signal::Travel => (RideQuality::TRAVEL_LIMIT, share),
            _ => (RideQuality::TIRE_LIMIT, share),
        };
        let load_variation = 100.0 * deviations[Signal::DynamicTireLoad] / car.car.static_load();
        Ok(RideQuality {
            wk_acceleration_m_per_s2: deviations[Signal::WkAcceleration],
            tire_load_variation_pct: load_variation,
            travel_rms_mm: 1e3 * deviations[Signal::Travel],
            body_displacement_mm: Some(1e3 * deviations[Signal::BodyDisplacement]),
            limit_shares: shares.into_iter().map(by_key).collect(),
            smooth_load_variation: load_variation,
        })
    }
}

impl Rig for QuarterCar<'_> {
    fn path(&self) -> &Path {
        self.ride.source.path()
    }

    fn spaces(&self) -> &[Space] {
        std::slice::from_ref(&self.space)
    }

    fn goal(&self) -> DamperGoal {
        self.goal
    }

    fn drive_start(&self) -> Result<RideQuality, String> {
        self.drive(self.ride.curve.clone())
    }

    fn drive_all(&self, sets: &[Vec<FourRates>]) -> Vec<Result<RideQuality, String>> {
        let drive = |set: &Vec<FourRates>| {
            self.drive(DamperCurve::from_table(set[0].rows())?.at_wheel(self.motion_ratio))
        };
        sets.par_iter().map(drive).collect()
    }

    fn file_with(&self, set: Option<&[FourRates]>) -> Result<BestFile, Error> {
        let mut bundle = Bundle::new(self.ride);
        if let Some([damper]) = set {
            // Rounding takes off the last bits that a product of two short numbers has.
            let row = |row: [f64; 2]| Array::from_iter(row.map(|it| (it * 1e9).round() / 1e9));
            let rows = value(Array::from_iter(damper.rows().into_iter().map(row)));
            let car = bundle.car_without_dyno_table();
            let old =
                if car.get("damper_table").is_some() { "damper_table" } else { "damping_Ns_per_m" };
            replace_key(car, old, "damper_table", rows);
        }
        bundle.into_source().map(BestFile::Ride)
    }

    fn warnings(&self) -> Vec<String> {
        // The road's other warnings are about the linear car, and every figure here is simulated.
        let about_profile = self.ride.linked.profile.iter();
        about_profile.flat_map(|profile| profile.contents.warnings.clone()).collect()
    }
}
