//! A car's time history, for a driver's inputs or for a standard test.

use std::path::PathBuf;

use foundation::frame::{Frame, Tables};
use indexmap::IndexMap;
use input::Error;
use rayon::prelude::*;
use serde::Serialize;

use crate::axle_map::Reach;
use crate::bench::{self, Bench};
use crate::car::Car;
use crate::checks::LONGEST_DRIVE_S;
use crate::figures::Figures;
use crate::history::{History, Log};
use crate::maneuver::Maneuver;
use crate::response::Response;
use crate::simulation::{Trip, simulate};
use crate::standard_tests::Test;
use crate::state::WHEELS;
use crate::stepped_damper::SteppedDamper;
use crate::tracks::Tracks;
use crate::vehicle::Vehicle;

/// A car whose side slip passes this, in degrees, has spun.
const SPUN_DEG: f64 = 30.0;

/// What to drive.
#[derive(Clone, Debug)]
pub enum Run {
    /// A driver's inputs.
    Inputs(Maneuver),
    /// A standard test.
    Test {
        /// Which one.
        test: Test,
        /// Its speed, in place of the vehicle file's.
        speed_km_per_h: Option<f64>,
        /// For [`Test::Road`]: a measured left and right track, in place of the random road.
        measured: Option<[ride::Profile; 2]>,
        /// The random road's seed.
        seed: u64,
    },
}

/// A drive.
#[derive(Clone, Debug)]
pub struct Drive {
    /// The vehicle file.
    pub path: PathBuf,
    /// Its figures.
    pub summary: DriveSummary,
    /// Its channels over time.
    pub history: History,
    /// The response that a swept steer gives.
    pub response: Option<Response>,
    /// A logged run to compare with.
    pub log: Option<Log>,
    /// Each wheel center at rest, forward and to the left of the sprung center and above it, in m.
    pub wheel_centers_m: [[f64; 3]; 4],
    /// The wheels' mean radius.
    pub wheel_radius_m: f64,
}

/// What is said of a drive.
#[derive(Clone, Debug, Serialize)]
pub struct DriveSummary {
    /// The standard test, if it is one.
    pub test: Option<Test>,
    /// The speed at the start.
    pub speed_km_per_h: f64,
    /// The time that was simulated.
    pub duration_s: f64,
    /// The standard test's figures.
    #[serde(flatten)]
    pub figures: Figures,
    /// The least and the greatest value of each of the main channels.
    pub extremes: IndexMap<&'static str, [f64; 2]>,
    /// The wheels that leave the road.
    pub lifted_wheels: Vec<&'static str>,
    /// Whether the side slip passes 30°.
    pub spun: bool,
    /// The root mean square of each logged channel's difference from the simulation.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub log_misfits: IndexMap<String, f64>,
    /// Why it ended before its time, if it did.
    pub ended_early: Option<String>,
    /// What to know before trusting the figures.
    pub warnings: Vec<String>,
}

/// A car that is ready to go.
struct Prepared {
    car: Car,
    maneuver: Maneuver,
    test: Option<Test>,
}

impl Vehicle {
    /// Drives it. It fails for a car that cannot stand, or cannot reach a test's acceleration.
    pub fn drive(&self, run: &Run) -> Result<Drive, Error> {
        Self::drive_together(std::slice::from_ref(self), run).remove(0)
    }

    /// Drives several cars the same way: two to a SIMD register, on every thread.
    pub fn drive_all(vehicles: &[Self], run: &Run) -> Vec<Result<Drive, Error>> {
        vehicles.par_chunks(2).flat_map_iter(|pair| Self::drive_together(pair, run)).collect()
    }

    fn drive_together(vehicles: &[Self], run: &Run) -> Vec<Result<Drive, Error>> {
        let prepared: Vec<_> = vehicles.iter().map(|vehicle| vehicle.prepare(run)).collect();
        let (mut trips, mut started) = (Vec::new(), Vec::new());
        for (vehicle, prepared) in vehicles.iter().zip(&prepared) {
            started.push(prepared.as_ref().map_err(Clone::clone).and_then(|own| {
                let trip =
                    Trip::new(&own.car, &own.maneuver, own.test.map_or(10, Test::ticks_in_row));
                trips.push(trip.map_err(|cause| Error::in_file(vehicle.path(), cause))?);
                Ok((vehicle, own))
            }));
        }
        simulate(&mut trips);
        let mut trips = trips.into_iter();
        let mut conclude = |(vehicle, own): (&Self, _)| {
            vehicle.conclude(own, trips.next().expect("each start has its trip"))
        };
        started.into_iter().map(|start| start.map(&mut conclude)).collect()
    }

    fn prepare(&self, run: &Run) -> Result<Prepared, Error> {
        let fault = |cause| Error::in_file(self.path(), cause);
        match run {
            Run::Inputs(maneuver) => {
                if !(0.0..=LONGEST_DRIVE_S).contains(&maneuver.duration_s) {
                    return Err(Error::new(format!("a drive lasts at most {LONGEST_DRIVE_S} s")));
                }
                let reach = Reach { steer_deg: 5.0, rack_mm: maneuver.rack_mm.largest() };
                Ok(Prepared {
                    car: Car::new(self, reach).map_err(fault)?,
                    maneuver: maneuver.clone(),
                    test: None,
                })
            }
            Run::Test { test, speed_km_per_h, measured, seed } => {
                let speed = self.speed(*speed_km_per_h)?;
                let car = Car::new(self, bench::reach_at(self.file.wheelbase_mm, speed))
                    .map_err(fault)?;
                let bench = Bench::new(&car, speed);
                let mut maneuver = bench
                    .and_then(|mut it| test.maneuver(&mut it, &self.file.tests, *seed))
                    .map_err(fault)?;
                if let (Test::Road, Some(profiles)) = (test, measured) {
                    let tracks = Tracks::measured(profiles.clone(), speed);
                    maneuver.duration_s = (tracks.length_m() / speed).min(LONGEST_DRIVE_S);
                    maneuver.tracks = Some(tracks);
                }
                Ok(Prepared { car, maneuver, test: Some(*test) })
            }
        }
    }

    fn conclude(&self, Prepared { car, maneuver, test }: &Prepared, trip: Trip) -> Drive {
        let mut figures = Figures::default();
        let finished = test.filter(|_| trip.ending.is_none());
        let response =
            finished.and_then(|test| test.add_figures(&trip, car.steer_gain, &mut figures));
        let mut history = trip.history;
        history.channels.extend(trip.dampers.iter().flat_map(SteppedDamper::channels));
        let mut warnings = history.warnings(self, car);
        warnings.extend(trip.dampers.iter().flat_map(SteppedDamper::warnings));
        let extremes = |name: &str| {
            let values = history.channel(name).iter().copied();
            [values.clone().fold(f64::NAN, f64::min), values.fold(f64::NAN, f64::max)]
        };
        let main = [
            "speed_km_per_h",
            "yaw_rate_deg_per_s",
            "lateral_acceleration_g",
            "longitudinal_acceleration_g",
            "roll_deg",
            "pitch_deg",
            "side_slip_deg",
        ];
        let summary = DriveSummary {
            test: *test,
            speed_km_per_h: (1e6 * maneuver.start_speed_km_per_h).round() / 1e6,
            duration_s: extremes("time_s")[1],
            figures,
            extremes: main.map(|name| (name, extremes(name))).into(),
            lifted_wheels: WHEELS
                .into_iter()
                .filter(|it| extremes(&format!("{it}_fz_N"))[0] <= 0.0)
                .collect(),
            spun: extremes("side_slip_deg").iter().any(|angle| angle.abs() > SPUN_DEG),
            log_misfits: IndexMap::new(),
            ended_early: trip.ending,
            warnings,
        };
        Drive {
            path: self.path().to_owned(),
            summary,
            history,
            response,
            log: None,
            wheel_centers_m: car.corners.each_ref().map(|corner| corner.center.into()),
            wheel_radius_m: car.wheel_radius(),
        }
    }
}

impl Drive {
    /// Lays a logged run over it, and measures how far apart they are.
    pub fn compare_with(&mut self, log: Log) {
        self.summary.log_misfits = log.misfits(&self.history).into_iter().collect();
        self.log = Some(log);
    }
}

impl Tables for Drive {
    fn tables(&self) -> Vec<(String, Frame)> {
        let response =
            self.response.iter().map(|response| ("response".to_owned(), response.table()));
        [("time".to_owned(), self.history.table())].into_iter().chain(response).collect()
    }
}
