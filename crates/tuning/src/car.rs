//! The `[car]` table, with its damper and the suspension file that it may name.

use std::path::{Path, PathBuf};

use input::{Error, Invalid, Source};
use ride::{Car, DamperCurve};
use serde::Deserialize;
use suspension::Suspension;
use table::{Column, Quantity, Table};

use crate::{not_negative, positive};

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
    /// The car, and its damper as felt at the wheel. With a table, the car's `damping` is the
    /// damper's steepest slope. The last value is the damper's motion ratio. A car that
    /// `has_strut`, from a `[damper]` table, needs no other damping.
    pub fn read(&self, source: &Source, has_strut: bool) -> Result<(Car, DamperCurve, f64), Error> {
        let linkage = self
            .suspension
            .as_ref()
            .map(|path| rate_and_ratio(&source.resolve(path)))
            .transpose()?;
        let rows = match &self.damper_table {
            Some(DynoTable::File(path)) => Some(dyno_rows(&source.resolve(path))?),
            Some(DynoTable::Rows(rows)) => Some(rows.clone()),
            None => None,
        };
        self.check(linkage, rows, has_strut).map_err(|invalid| source.error(invalid))
    }

    fn check(
        &self,
        linkage: Option<(f64, f64)>,
        rows: Option<Vec<[f64; 2]>>,
        has_strut: bool,
    ) -> Result<(Car, DamperCurve, f64), Invalid> {
        let (rate, ratio) = match (linkage, self.spring_rate, self.motion_ratio) {
            (Some(both), None, None) => both,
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
            body_mass: positive("car.body_mass_kg", self.body_mass_kg)?,
            wheel_mass: positive("car.wheel_mass_kg", self.wheel_mass_kg)?,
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
        Ok((car, damper, ratio))
    }
}

/// A suspension's wheel rate in N/mm, and its damper's motion ratio, at zero travel.
fn rate_and_ratio(path: &Path) -> Result<(f64, f64), Error> {
    let gradients = Suspension::from_source(&Source::read(path)?)?.gradients();
    let figure = |name: &str| {
        gradients.iter().find(|gradient| gradient.name == name).map(|gradient| gradient.value)
    };
    let ratio = figure("damper_motion_ratio").or(figure("motion_ratio")).map(f64::abs);
    let both = figure("wheel_rate_N_per_mm")
        .zip(ratio)
        .filter(|(rate, ratio)| *rate >= 0.0 && *ratio > 0.0);
    both.ok_or_else(|| {
        Error::in_file(
            path,
            "has no positive wheel rate and motion ratio; see `jounce analyze` of it",
        )
    })
}

/// The velocity and force columns of a dyno's table, in m/s and N.
fn dyno_rows(path: &Path) -> Result<Vec<[f64; 2]>, Error> {
    let table = Table::read(path, None)?;
    let column = |words: [&str; 2], quantity| {
        let is_named = |(_, column): &(usize, &Column)| {
            words.iter().any(|word| column.name.to_lowercase().contains(word))
        };
        let named: Vec<_> = table.columns().iter().enumerate().filter(is_named).collect();
        match named[..] {
            [(index, column)] => column
                .si_unit()
                .filter(|unit| unit.quantity == quantity)
                .map(|unit| (index, unit.size)),
            _ => None,
        }
        .ok_or_else(|| {
            Error::in_file(
                path,
                format!(
                    "needs one column of {} with its unit, as `velocity_m_per_s` and `force_N`",
                    words[0]
                ),
            )
        })
    };
    let (velocity, force) = (
        column(["velocity", "speed"], Quantity::Velocity)?,
        column(["force", "load"], Quantity::Force)?,
    );
    let numbers = table.numbers(&[velocity.0, force.0])?;
    if let Some(at) = numbers.iter().position(|value| !value.is_finite()) {
        return Err(table.error(
            at / 2,
            [velocity.0, force.0][at % 2],
            "is no finite number; fill it in, or delete the row",
        ));
    }
    Ok(numbers.chunks(2).map(|row| [row[0] * velocity.1, row[1] * force.1]).collect())
}
