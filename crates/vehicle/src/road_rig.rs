//! One car on its rough road, driven again and again with other passive dampers.

use input::Error;
use rayon::prelude::*;
use ride::DamperCurve;
use shock::FourRates;

use crate::bench::{self, Bench};
use crate::car::Car;
use crate::figures::{Figure, Figures};
use crate::maneuver::Maneuver;
use crate::simulation::{Trip, simulate};
use crate::standard_tests::{SETTLING, Test, deviation};
use crate::state::WHEELS;
use crate::vehicle::Vehicle;
use crate::{force_law, rest};

/// A car and the random road of its `[tests]`. Its axles are mapped, and the road is made, only once.
#[derive(Clone, Debug)]
pub struct RoadRig {
    car: Car,
    maneuver: Maneuver,
    /// Each axle's rate at the damper, in N s/m, that would give it a damping ratio of 1.
    pub critical_rates: [f64; 2],
}

/// How a car rides on a rough road.
#[derive(Clone, Copy, Debug)]
pub struct OnRoad {
    /// The standard deviation of the seat's vertical acceleration, weighted by Wk, in m/s².
    pub wk_acceleration: f64,
    /// The front and the rear axle.
    pub axles: [AxleOnRoad; 2],
}

/// The mean of an axle's two wheels on a rough road.
#[derive(Clone, Copy, Debug, Default)]
pub struct AxleOnRoad {
    /// The standard deviation of the tire's load, as a share of its mean.
    pub load_variation: f64,
    /// The standard deviation of the travel, in m.
    pub travel: f64,
    /// How far the mean travel is from that on a level road, in m.
    pub travel_shift: f64,
}

impl Vehicle {
    /// Each axle's passive damper, at the damper. An axle that has a model or a twin has none.
    pub fn passive_dampers(&self) -> [Option<DamperCurve>; 2] {
        [0, 1].map(|axle| {
            let own = Some(&self.dampers[axle]).filter(|own| own.modeled.is_none())?;
            DamperCurve::from_table(own.rows(self.file.axles()[axle])).ok()
        })
    }

    /// The car on the road that [`Test::Road`] drives with this seed.
    pub fn road_rig(&self, seed: u64) -> Result<RoadRig, Error> {
        let fault = |cause| Error::in_file(self.path(), cause);
        let speed = self.speed(None)?;
        let car = Car::new(self, bench::reach_at(self.file.wheelbase_mm, speed)).map_err(fault)?;
        let probe = with_dampers(&car, [Some(FourRates::new([1.0; 4], 1.0)); 2]);
        let mut bench = Bench::new(&probe, speed).map_err(fault)?;
        let maneuver = Test::Road.maneuver(&mut bench, &self.file.tests, seed).map_err(fault)?;
        let mut figures = Figures::default();
        rest::add_figures(&bench.balancer, &bench.rest, &mut figures);
        let ratios = [Figure::FrontDampingRatio, Figure::RearDampingRatio];
        let critical_rates = [0, 1].map(|axle| {
            let modeled = self.dampers[axle].modeled.as_ref().map_or(0.0, |it| it.equivalent_rate);
            (1.0 + modeled) / figures.get(ratios[axle])
        });
        Ok(RoadRig { car, maneuver, critical_rates })
    }
}

impl RoadRig {
    /// Drives the car with each pair of a front and a rear damper, where `None` keeps the axle's
    /// own. An error says why that drive ended early.
    pub fn drive_all(&self, dampers: &[[Option<FourRates>; 2]]) -> Vec<Result<OnRoad, String>> {
        dampers.par_chunks(2).flat_map_iter(|pair| self.drive_together(pair)).collect()
    }

    fn drive_together(&self, dampers: &[[Option<FourRates>; 2]]) -> Vec<Result<OnRoad, String>> {
        let cars: Vec<_> = dampers.iter().map(|&own| with_dampers(&self.car, own)).collect();
        let trips =
            cars.iter().map(|car| Trip::new(car, &self.maneuver, Test::Road.ticks_in_row()));
        // A damper has no part in how a car starts, so the cars all start or all fail.
        match trips.collect::<Result<Vec<_>, _>>() {
            Ok(mut trips) => {
                simulate(&mut trips);
                trips.iter().map(|trip| self.measure(trip)).collect()
            }
            Err(cause) => vec![Err(cause); dampers.len()],
        }
    }

    fn measure(&self, trip: &Trip) -> Result<OnRoad, String> {
        if let Some(cause) = &trip.ending {
            return Err(cause.clone());
        }
        let mut figures = Figures::default();
        Test::Road.add_figures(trip, self.car.steer_gain, &mut figures);
        let first = trip.history.channel("time_s").partition_point(|&time| time < SETTLING);
        let mut axles = [AxleOnRoad::default(); 2];
        for (wheel, name) in WHEELS.into_iter().enumerate() {
            let [loads, travels] =
                ["fz_N", "travel_mm"].map(|it| trip.history.channel(&format!("{name}_{it}")));
            let (load_deviation, load) = deviation(&loads[first..]);
            let (travel_deviation, travel) = deviation(&travels[first..]);
            let axle = &mut axles[wheel / 2];
            axle.load_variation += 0.5 * load_deviation / load;
            axle.travel += 0.5 * travel_deviation / 1e3;
            axle.travel_shift += 0.5 * (travel - travels[0]).abs() / 1e3;
        }
        Ok(OnRoad { wk_acceleration: figures.get(Figure::VerticalComfort), axles })
    }
}

fn with_dampers(car: &Car, dampers: [Option<FourRates>; 2]) -> Car {
    let mut car = car.clone();
    for (wheel, corner) in car.corners.iter_mut().enumerate() {
        if let Some(rates) = dampers[wheel / 2] {
            corner.damper = force_law::of_damper(&rates.rows());
        }
    }
    car
}
