//! The built-in tests: each one's maneuver, and the figures that are read off its history.

use std::f64::consts::TAU;

use foundation::lookup::{evenly, interpolate};
use nalgebra::Complex;
use ride::{GRAVITY, class_roughness, wd_weighted, wk_weighted};
use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr, VariantNames};

use crate::bench::Bench;
use crate::figures::{Figure, Figures, Group};
use crate::file::Tests;
use crate::history::History;
use crate::maneuver::{Maneuver, Schedule};
use crate::response::Response;
use crate::simulation::{TICK, Trip};
use crate::state::WHEELS;
use crate::steady::{BACKWARD, LEFT};
use crate::tracks::Tracks;

/// The steering or the braking starts at this time, in s.
const START: f64 = 0.5;
/// It is fully on after this long, in s. ISO 7401 allows 0.15 s from 10% to 90%.
const RAMP: f64 = 0.1;
/// The swept steer rises to this frequency in Hz, over this many seconds.
const SWEEP: (f64, f64) = (4.0, 40.0);
/// A rough road's figures leave out this much of the start, in s.
pub(crate) const SETTLING: f64 = 1.0;

/// A standard test. It parses from its name, in any letter case.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Deserialize,
    Serialize,
    EnumString,
    IntoStaticStr,
    VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Test {
    /// The step input of ISO 7401.
    StepSteer,
    /// Steering with a rising frequency, for the frequency response of ISO 7401.
    SweptSteer,
    /// Braking with the steering held, after ISO 7975.
    BrakingInTurn,
    /// A bump under both tracks.
    Bump,
    /// The same bump under the left wheels alone.
    BumpLeft,
    /// A rough road, with the comfort of ISO 2631.
    Road,
}

impl Test {
    /// Each test's name.
    pub const NAMES: &[&str] = Self::VARIANTS;

    /// The test that gives a group of figures, if they need one.
    pub(crate) fn giving(group: Group) -> Option<Self> {
        match group {
            Group::StepSteer => Some(Self::StepSteer),
            Group::BrakingInTurn => Some(Self::BrakingInTurn),
            Group::Bump => Some(Self::Bump),
            Group::Road => Some(Self::Road),
            _ => None,
        }
    }

    /// A row is recorded once in so many ticks.
    pub(crate) fn ticks_in_row(self) -> usize {
        if matches!(self, Self::Bump | Self::BumpLeft) { 2 } else { 10 }
    }

    /// The maneuver for the car on a bench. Its steer and its braking are sized by steady states.
    pub(crate) fn maneuver(
        self,
        bench: &mut Bench,
        settings: &Tests,
        seed: u64,
    ) -> Result<Maneuver, String> {
        let (speed, straight) = (bench.speed, 1e3 * bench.straight.inputs.rack);
        let mut turning = || {
            let rack = 1e3 * bench.at(LEFT, settings.lateral_acceleration_g)?.inputs.rack;
            // Above its critical speed a car needs opposite lock, and with that held it turns the other way.
            match (rack - straight) * bench.balancer.car.steer_gain > 0.0 {
                true => Ok(rack),
                false => Err(format!(
                    "at {:.0} km/h the car is unstable, and no fixed steer holds it at {:.2} g; \
                     give it more understeer, or test it more slowly",
                    3.6 * speed,
                    settings.lateral_acceleration_g
                )),
            }
        };
        let ramp = |from: f64, to: f64| Schedule(vec![[START, from], [START + RAMP, to]]);
        let lasting = |duration_s: f64| Maneuver {
            start_speed_km_per_h: 3.6 * speed,
            duration_s,
            rack_mm: Schedule(vec![[0.0, straight]]),
            ..Maneuver::default()
        };
        Ok(match self {
            Self::StepSteer => {
                Maneuver { rack_mm: ramp(straight, turning()?), ..lasting(START + 3.5) }
            }
            Self::SweptSteer => {
                let ((highest, duration), amplitude) = (SWEEP, turning()? - straight);
                // The phase ends on a whole turn, and the car then has time to come to rest.
                let rack = |time: f64| {
                    straight + amplitude * (0.5 * TAU * highest * time * time / duration).sin()
                };
                let rows =
                    evenly(0.0, duration, 8001).into_iter().map(|time| [START + time, rack(time)]);
                Maneuver { rack_mm: Schedule(rows.collect()), ..lasting(START + duration + 3.5) }
            }
            Self::BrakingInTurn => {
                let rack_mm = Schedule(vec![[0.0, turning()?]]);
                let brake_nm = ramp(
                    0.0,
                    bench.at(BACKWARD, settings.braking_g)?.inputs.brake_torque.max(1e-9),
                );
                Maneuver { rack_mm, brake_nm, ..lasting(START + 2.5) }
            }
            Self::Bump | Self::BumpLeft => {
                let (height, length) = (settings.bump_height_mm / 1e3, settings.bump_length_m);
                let tracks = Tracks::bump(height, length, speed, [true, self == Self::Bump]);
                let crossing = (length + bench.balancer.car.wheelbase) / speed;
                Maneuver { tracks: Some(tracks), ..lasting((START + crossing + 1.5).ceil()) }
            }
            Self::Road => {
                let roughness =
                    class_roughness(&settings.road_class).ok_or("the road has no class")?;
                let tracks =
                    Tracks::random(roughness, 1.05 * speed * settings.road_duration_s, seed);
                Maneuver { tracks: Some(tracks), ..lasting(settings.road_duration_s) }
            }
        })
    }

    /// Adds the figures of a trip that has run to its end. The swept steer also gives its response.
    pub(crate) fn add_figures(
        self,
        trip: &Trip,
        steer_gain: f64,
        figures: &mut Figures,
    ) -> Option<Response> {
        let history = &trip.history;
        match self {
            Self::StepSteer => add_step(history, figures),
            Self::SweptSteer => {
                let response = swept(history, steer_gain);
                response.add_figures(figures);
                return Some(response);
            }
            Self::BrakingInTurn => add_braking(history, figures),
            Self::Bump | Self::BumpLeft => {
                let peak = trip.seat[2].iter().fold(0.0, |peak, value| value.abs().max(peak));
                let pitch = history.channel("pitch_deg").iter().copied();
                figures.set(Figure::BumpAcceleration, peak / GRAVITY);
                figures.set(
                    Figure::BumpPitch,
                    pitch.clone().fold(f64::MIN, f64::max) - pitch.fold(f64::MAX, f64::min),
                );
            }
            Self::Road => add_comfort(trip, figures),
        }
        None
    }
}

/// Times run from half steer. The response time ends where a signal first reaches 90% of its steady value.
fn add_step(history: &History, figures: &mut Figures) {
    let times = history.channel("time_s");
    let half_steer = START + 0.5 * RAMP;
    let share = |name: &str| {
        let values = history.channel(name);
        Vec::from_iter(
            values.iter().map(|value| (value - values[0]) / (values[values.len() - 1] - values[0])),
        )
    };
    let response_time = |shares: &[f64]| {
        let row = shares.iter().position(|&share| share >= 0.9).filter(|&row| row > 0);
        row.map_or(f64::NAN, |row| {
            interpolate(&[row - 1, row], 0.9, |&row| [shares[row], times[row]]) - half_steer
        })
    };
    let peak = |shares: &[f64]| {
        (0..shares.len()).max_by(|&a, &b| shares[a].total_cmp(&shares[b])).unwrap_or(0)
    };
    let (yaw, roll) = (share("yaw_rate_deg_per_s"), share("roll_deg"));
    let overshoot = 100.0 * (yaw[peak(&yaw)] - 1.0);
    figures.set(Figure::YawResponseTime, response_time(&yaw));
    figures.set(Figure::LateralResponseTime, response_time(&share("lateral_acceleration_g")));
    figures.set(
        Figure::YawPeakTime,
        if overshoot > 0.1 { times[peak(&yaw)] - half_steer } else { f64::NAN },
    );
    figures.set(Figure::YawOvershoot, overshoot);
    figures.set(Figure::RollOvershoot, 100.0 * (roll[peak(&roll)] - 1.0));
}

/// The ratio of each signal's Fourier transform to the steer's. The record starts and ends at rest,
/// so it needs no window.
fn swept(history: &History, steer_gain: f64) -> Response {
    let times = history.channel("time_s");
    Response::new(0.1..=0.8 * SWEEP.0, |frequency| {
        let turns: Vec<_> =
            times.iter().map(|time| Complex::from_polar(1.0, -TAU * frequency * time)).collect();
        let transform = |name: &str, unit: f64| {
            let values = history.channel(name);
            turns
                .iter()
                .zip(values)
                .map(|(turn, value)| turn * (value - values[0]))
                .sum::<Complex<f64>>()
                * unit
        };
        let (steer, degree) = (transform("rack_mm", steer_gain / 1e3), 1.0_f64.to_radians());
        [("yaw_rate_deg_per_s", degree), ("lateral_acceleration_g", GRAVITY), ("roll_deg", degree)]
            .map(|(name, unit)| transform(name, unit) / steer)
    })
}

/// On the first circle the yaw rate would fall with the speed. Above that, the car turns in.
fn add_braking(history: &History, figures: &mut Figures) {
    let row = history.channel("time_s").partition_point(|&time| time < START + 1.0);
    let [yaw, speed] = ["yaw_rate_deg_per_s", "speed_km_per_h"].map(|name| history.channel(name));
    let side_slip = history.channel("side_slip_deg")[..=row].iter();
    figures.set(Figure::BrakingYawRatio, yaw[row] / speed[row] * speed[0] / yaw[0]);
    figures.set(
        Figure::BrakingSideSlip,
        side_slip.fold(0.0, |largest, angle| angle.abs().max(largest)),
    );
}

/// ISO 2631-1's comfort for a seated person: Wd along x and y, Wk along z, and their root sum of squares.
fn add_comfort(trip: &Trip, figures: &mut Figures) {
    let [x, y, z] = &trip.seat;
    let weighted = [wd_weighted(x, TICK), wd_weighted(y, TICK), wk_weighted(z, TICK)];
    let [x, y, z] =
        weighted.map(|values| deviation(values.get((SETTLING / TICK) as usize..).unwrap_or(&[])).0);
    figures.set(Figure::VerticalComfort, z);
    figures.set(Figure::TotalComfort, x.hypot(y).hypot(z));

    let first = trip.history.channel("time_s").partition_point(|&time| time < SETTLING);
    let worse_axle = |name: &str, of: fn((f64, f64)) -> f64| {
        let [a, b, c, d] =
            WHEELS.map(|it| of(deviation(&trip.history.channel(&format!("{it}_{name}"))[first..])));
        0.5 * (a + b).max(c + d)
    };
    figures.set(
        Figure::LoadVariation,
        worse_axle("fz_N", |(deviation, mean)| 100.0 * deviation / mean),
    );
    figures.set(Figure::TravelVariation, worse_axle("travel_mm", |(deviation, _)| deviation));
}

/// The standard deviation of some values, and their mean.
pub(crate) fn deviation(values: &[f64]) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    ((values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt(), mean)
}
