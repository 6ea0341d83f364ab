//! The `[car]` table, with its damper and the suspension file that it may name.

use std::path::PathBuf;

use input::{Error, Invalid, Source};
use ride::{Car, DamperCurve, GRAVITY};
use serde::Deserialize;

use crate::dyno::dyno_rows;
use crate::{Corner, not_negative, positive};

/// What a `[car]` table describes.
pub(crate) struct PassiveCar {
    /// With a table, its `damping` is the damper's steepest slope.
    pub car: Car,
    /// Its damper, as felt at the wheel at rest.
    pub damper: DamperCurve,
    /// The damper's motion ratio at rest.
    pub motion_ratio: f64,
    /// Its suspension, if it names a file.
    pub corner: Option<Corner>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CarTable {
    body_mass_kg: f64,
    wheel_mass_kg: f64,
    #[serde(rename = "spring_rate_N_per_mm")]
    spring_rate: Option<f64>,
    #[serde(rename = "tire_rate_N_per_mm")]
    tire_rate: f64,
    #[serde(rename = "damping_Ns_per_m")]
    damping: Option<f64>,
    pub damper_table: Option<DynoTable>,
    motion_ratio: Option<f64>,
    pub suspension: Option<PathBuf>,
}

#[derive(Debug, Deserialize)]
#[serde(
    untagged,
    expecting = "give a file's name, or rows of m/s and N, as [[0.1, 400], [0.5, 800]]"
)]
pub(crate) enum DynoTable {
    File(PathBuf),
    Rows(Vec<[f64; 2]>),
}

impl CarTable {
    /// A car that `has_strut`, from a `[damper]` table, needs no other damping. One that
    /// `has_stops`, from a `[stops]` table, does without its suspension's.
    pub fn read(
        &self,
        source: &Source,
        has_strut: bool,
        has_stops: bool,
    ) -> Result<PassiveCar, Error> {
        let mass = |key, value| positive(key, value).map_err(|invalid| source.error(invalid));
        let mass = mass("car.body_mass_kg", self.body_mass_kg)?
            + mass("car.wheel_mass_kg", self.wheel_mass_kg)?;
        let read = |path| Corner::read(&source.resolve(path), mass * GRAVITY, has_stops);
        let corner = self.suspension.as_ref().map(read).transpose()?;
        let rows = match &self.damper_table {
            Some(DynoTable::File(path)) => Some(dyno_rows(&source.resolve(path))?),
            Some(DynoTable::Rows(rows)) => Some(rows.clone()),
            None => None,
        };
        self.check(corner, rows, has_strut).map_err(|invalid| source.error(invalid))
    }

    fn check(
        &self,
        corner: Option<Corner>,
        rows: Option<Vec<[f64; 2]>>,
        has_strut: bool,
    ) -> Result<PassiveCar, Invalid> {
        let (rate, ratio) = match (&corner, self.spring_rate, self.motion_ratio) {
            (Some(corner), None, None) => (corner.wheel_rate / 1000.0, corner.motion_ratio),
            (None, Some(rate), ratio) => (rate, ratio.unwrap_or(1.0)),
            (None, None, _) => {
                return Err(Invalid::new(
                    "car",
                    "`spring_rate_N_per_mm` is missing; add the rate at the wheel, or name a `suspension` file",
                ));
            }
            _ => {
                return Err(Invalid::new(
                    "car.suspension",
                    "this gives the wheel rate and the motion ratio; remove `spring_rate_N_per_mm` and `motion_ratio`",
                ));
            }
        };
        let damper = match (self.damping, rows) {
            (Some(damping), None) => {
                DamperCurve::linear(not_negative("car.damping_Ns_per_m", damping)?)
            }
            (None, Some(rows)) => DamperCurve::from_table(rows)
                .map_err(|cause| Invalid::new("car.damper_table", cause))?,
            (None, None) if has_strut => DamperCurve::linear(0.0),
            _ => {
                return Err(Invalid::new(
                    "car",
                    "give one of `damping_Ns_per_m` and `damper_table`, or a `[damper]`",
                ));
            }
        };
        let damper = damper.at_wheel(positive("car.motion_ratio", ratio)?);
        let unstabilizable = format!("{}; make this above zero", ride::LqrError::Unstabilizable);
        Invalid::unless(self.tire_rate > 0.0, "car.tire_rate_N_per_mm", &unstabilizable)?;
        let car = Car {
            body_mass: self.body_mass_kg,
            wheel_mass: self.wheel_mass_kg,
            spring_rate: 1000.0 * not_negative("car.spring_rate_N_per_mm", rate)?,
            damping: damper.steepest(),
            tire_rate: 1000.0 * positive("car.tire_rate_N_per_mm", self.tire_rate)?,
        };
        // No wheel hops at 100 Hz, and no body bounces at 15 Hz.
        let hertz = |rate: f64, mass: f64| (rate / mass).sqrt() / std::f64::consts::TAU;
        let advice = "this is huge for the mass on it, as if in N/m; give it in N/mm";
        Invalid::unless(
            hertz(car.tire_rate, car.wheel_mass) < 100.0,
            "car.tire_rate_N_per_mm",
            advice,
        )?;
        Invalid::unless(
            hertz(car.spring_rate, car.body_mass) < 15.0,
            "car.spring_rate_N_per_mm",
            advice,
        )?;
        Ok(PassiveCar { car, damper, motion_ratio: ratio, corner })
    }
}
