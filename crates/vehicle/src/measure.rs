//! Chosen figures of a car, with no more work than they need. A study measures its designs so.

use std::cell::LazyCell;

use crate::bench::{self, Bench};
use crate::car::Car;
use crate::figures::{Figure, Figures, Group};
use crate::history::History;
use crate::rest;
use crate::simulation::{Trip, simulate};
use crate::standard_tests::Test;
use crate::steady::{Condition, LEFT};
use crate::vehicle::Vehicle;

/// Some of a car's figures, with its steady cornering.
#[derive(Clone, Debug, Default)]
pub struct Cornering {
    /// The figures.
    pub figures: Figures,
    /// A left turn up to the limit, as in [`Handling`](crate::Handling). It is empty unless a figure
    /// of [`Group::Limit`] was wanted.
    pub steady: History,
}

impl Vehicle {
    /// The `wanted` figures, and others of their groups, under the file's `[tests]`. The random road
    /// is that of the seed 0. The error says what the car cannot do.
    pub fn figures(&self, wanted: &[Figure]) -> Result<Figures, String> {
        self.measure(wanted, false).map(|measured| measured.figures)
    }

    /// As [`Self::figures`], with the curves of steady cornering.
    pub fn cornering(&self, wanted: &[Figure]) -> Result<Cornering, String> {
        self.measure(wanted, true)
    }

    fn measure(&self, wanted: &[Figure], keeps_curves: bool) -> Result<Cornering, String> {
        let needs = |group: Group| wanted.iter().any(|figure| figure.group() == group);
        let speed = self.file.tests.speed_km_per_h / 3.6;
        let car = Car::new(self, bench::reach_at(self.file.wheelbase_mm, speed))?;
        let (mut bench, mut figures) = (Bench::new(&car, speed)?, Figures::default());
        rest::add_figures(&bench.balancer, &bench.rest, &mut figures);
        if needs(Group::Gradients) {
            bench.add_gradients(&mut figures)?;
        }
        let mut steady = History::default();
        if needs(Group::Limit) {
            let states = bench.up_to_limit(LEFT, bench::ROW_G);
            bench.add_limit(&states, Condition::Speed(speed), &mut figures);
            if keeps_curves {
                steady = bench.history_of(&states);
            }
        }
        if needs(Group::Grip) {
            bench.add_grip(&mut figures);
        }
        let linear = LazyCell::new(|| bench.linear());
        if needs(Group::Modes) {
            bench::add_modes(&mut linear.modes(&bench.balancer).0, &mut figures);
        }
        if needs(Group::Response) || needs(Group::Lag) {
            let range_hz = if needs(Group::Response) { bench::ALL_HZ } else { 1.0..=1.0 };
            bench.response(&linear, range_hz).add_figures(&mut figures);
        }
        drop(linear);

        let mut tests: Vec<_> =
            wanted.iter().filter_map(|figure| Test::giving(figure.group())).collect();
        tests.sort_by_key(|&test| test as usize);
        tests.dedup();
        let maneuvers = tests.iter().map(|test| test.maneuver(&mut bench, &self.file.tests, 0));
        let maneuvers = maneuvers.collect::<Result<Vec<_>, _>>()?;
        let trips =
            tests.iter().zip(&maneuvers).map(|(test, it)| Trip::new(&car, it, test.ticks_in_row()));
        let mut trips = trips.collect::<Result<Vec<_>, _>>()?;
        simulate(&mut trips);
        for (test, trip) in tests.iter().zip(&trips) {
            if let Some(cause) = &trip.ending {
                return Err(cause.clone());
            }
            test.add_figures(trip, car.steer_gain, &mut figures);
        }
        Ok(Cornering { figures, steady })
    }
}
