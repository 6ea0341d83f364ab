//! The `[car]` table, with its damper and the suspension file that it may name.

use input::{Error, Invalid, Source};
use ride::{Car, DamperCurve, GRAVITY};

use crate::checks::{not_negative, positive};
use crate::file::{CarTable, DynoTable, RideFile};
use crate::{Corner, LinkedFiles};

/// No wheel hops, and no body bounces, faster than this. A rate that would make it so is in N/m.
const HIGHEST_WHEEL_HOP_HZ: f64 = 100.0;
const HIGHEST_BODY_BOUNCE_HZ: f64 = 15.0;

/// What a `[car]` table describes.
pub(crate) struct PassiveCar {
    /// The linear car. With a damper table, its `damping` is the damper's steepest slope.
    pub car: Car,
    /// Its damper, as felt at the wheel at rest.
    pub damper: DamperCurve,
    /// The damper's motion ratio at rest.
    pub motion_ratio: f64,
    /// Its suspension, if it names a file.
    pub corner: Option<Corner>,
}

impl PassiveCar {
    /// Checks the `[car]` table, and settles its suspension under its weight.
    pub fn new(file: &RideFile, linked: &LinkedFiles, source: &Source) -> Result<Self, Error> {
        let table = &file.car;
        let placed = |invalid| source.error(invalid);
        let mass = positive("car.body_mass_kg", table.body_mass_kg).map_err(placed)?
            + positive("car.wheel_mass_kg", table.wheel_mass_kg).map_err(placed)?;
        let corner = match &linked.suspension {
            Some(suspension) => {
                Some(Corner::new(&suspension.contents, mass * GRAVITY, file.stops.is_some())?)
            }
            None => None,
        };
        let rows = match &table.damper_table {
            Some(DynoTable::Rows(rows)) => Some(rows.clone()),
            _ => linked.dyno_rows.as_ref().map(|rows| rows.contents.to_vec()),
        };
        table.check(corner, rows, file.damper.is_some()).map_err(placed)
    }
}

impl CarTable {
    /// A car that `has_strut`, from a `[damper]` table, needs no other damping.
    fn check(
        &self,
        corner: Option<Corner>,
        rows: Option<Vec<[f64; 2]>>,
        has_strut: bool,
    ) -> Result<PassiveCar, Invalid> {
        let (rate, ratio) = match (&corner, self.spring_rate_n_per_mm, self.motion_ratio) {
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
        let damper = match (self.damping_ns_per_m, rows) {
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
        Invalid::unless(self.tire_rate_n_per_mm > 0.0, "car.tire_rate_N_per_mm", &unstabilizable)?;
        let car = Car {
            body_mass: self.body_mass_kg,
            wheel_mass: self.wheel_mass_kg,
            spring_rate: 1000.0 * not_negative("car.spring_rate_N_per_mm", rate)?,
            damping: damper.steepest(),
            tire_rate: 1000.0 * positive("car.tire_rate_N_per_mm", self.tire_rate_n_per_mm)?,
        };
        let hertz = |rate: f64, mass: f64| (rate / mass).sqrt() / std::f64::consts::TAU;
        let advice = "this is huge for the mass on it, as if in N/m; give it in N/mm";
        Invalid::unless(
            hertz(car.tire_rate, car.wheel_mass) < HIGHEST_WHEEL_HOP_HZ,
            "car.tire_rate_N_per_mm",
            advice,
        )?;
        Invalid::unless(
            hertz(car.spring_rate, car.body_mass) < HIGHEST_BODY_BOUNCE_HZ,
            "car.spring_rate_N_per_mm",
            advice,
        )?;
        Ok(PassiveCar { car, damper, motion_ratio: ratio, corner })
    }
}
