//! A tire from the few numbers that a data sheet or a textbook gives.

use std::path::PathBuf;

use input::Invalid;
use serde::{Deserialize, Serialize};

use crate::tir::ANY_PRESSURE;
use crate::{Coefficients, Side, Tire, Version};

/// A tire for those who have no `.tir` file. It is symmetric, and each number holds at `load_N`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct SimpleTire {
    /// The radius with no load.
    pub unloaded_radius_mm: f64,
    /// The vertical rate.
    #[serde(rename = "vertical_rate_N_per_mm")]
    pub vertical_rate_n_per_mm: f64,
    /// The load at which the other numbers hold.
    #[serde(rename = "load_N")]
    pub load_n: f64,
    /// The greatest force over the load, in any direction.
    pub friction: f64,
    /// The share of the friction that is lost at twice the load; 0.1 by default.
    #[serde(default = "tenth")]
    pub load_sensitivity: f64,
    /// The lateral force for each degree of slip angle.
    #[serde(rename = "cornering_stiffness_N_per_deg")]
    pub cornering_stiffness_n_per_deg: f64,
    /// The lateral force for each degree of camber.
    #[serde(default, rename = "camber_stiffness_N_per_deg")]
    pub camber_stiffness_n_per_deg: f64,
    /// The pneumatic trail at small slip angles.
    #[serde(default)]
    pub trail_mm: f64,
    /// How far it rolls while the lateral force builds up.
    #[serde(default)]
    pub relaxation_length_mm: f64,
    /// The rolling resistance over the load.
    #[serde(default)]
    pub rolling_resistance: f64,
}

fn tenth() -> f64 {
    0.1
}

impl SimpleTire {
    /// The cornering stiffness is greatest at this multiple of the load.
    const STIFFEST_AT: f64 = 2.5;
    /// The slip stiffness over the cornering stiffness, as a usual radial tire has it.
    const SLIP_STIFFNESS_RATIO: f64 = 1.3;
    /// The vertical damping over the vertical rate, in s.
    const DAMPING_TIME: f64 = 5e-4;

    /// Each number under its key, with the least and the greatest value that it may have.
    pub fn numbers(&mut self) -> [(&'static str, &mut f64, [f64; 2]); 10] {
        [
            ("unloaded_radius_mm", &mut self.unloaded_radius_mm, [10.0, 3000.0]),
            ("vertical_rate_N_per_mm", &mut self.vertical_rate_n_per_mm, [0.1, 1e4]),
            ("load_N", &mut self.load_n, [0.1, 1e6]),
            ("friction", &mut self.friction, [0.05, 5.0]),
            ("load_sensitivity", &mut self.load_sensitivity, [0.0, 0.4]),
            ("cornering_stiffness_N_per_deg", &mut self.cornering_stiffness_n_per_deg, [0.01, 1e5]),
            ("camber_stiffness_N_per_deg", &mut self.camber_stiffness_n_per_deg, [0.0, 1e4]),
            ("trail_mm", &mut self.trail_mm, [0.0, 300.0]),
            ("relaxation_length_mm", &mut self.relaxation_length_mm, [0.0, 5000.0]),
            ("rolling_resistance", &mut self.rolling_resistance, [0.0, 0.3]),
        ]
    }

    /// Refuses numbers that no tire has.
    pub fn check(mut self) -> Result<(), Invalid> {
        for (key, value, [least, most]) in self.numbers() {
            let advice = format!("make this between {least} and {most}");
            Invalid::unless((least..=most).contains(value), key, &advice)?;
        }
        let per_degree = self.cornering_stiffness_n_per_deg / self.load_n;
        let advice = format!(
            "this is {per_degree:.2} times `load_N` for each degree, where real tires have 0.1 to 1; \
             check that it is not per radian"
        );
        Invalid::unless(
            (0.01..=3.0).contains(&per_degree),
            "cornering_stiffness_N_per_deg",
            &advice,
        )
    }
}

impl From<SimpleTire> for Tire {
    /// The Magic Formula with the same numbers, and usual shapes for the rest.
    fn from(simple: SimpleTire) -> Self {
        let SimpleTire { load_n: load, friction, .. } = simple;
        let (radius, rate) = (simple.unloaded_radius_mm / 1e3, simple.vertical_rate_n_per_mm * 1e3);
        let cornering = simple.cornering_stiffness_n_per_deg.to_degrees();
        let share_of_stiffest = (2.0 * SimpleTire::STIFFEST_AT.recip().atan()).sin();
        let relaxation = simple.relaxation_length_mm / 1e3;
        let coefficients = Coefficients {
            unloaded_radius: radius,
            fnomin: load,
            fzmax: 4.0 * load,
            nompres: ANY_PRESSURE,
            inflpres: ANY_PRESSURE,
            vertical_stiffness: rate,
            vertical_damping: rate * SimpleTire::DAMPING_TIME,
            lateral_stiffness: if relaxation > 0.0 { cornering / relaxation } else { 0.0 },
            pcx1: 1.5,
            pdx1: friction,
            pdx2: -friction * simple.load_sensitivity,
            pkx1: SimpleTire::SLIP_STIFFNESS_RATIO * cornering / load,
            pcy1: 1.4,
            pdy1: friction,
            pdy2: -friction * simple.load_sensitivity,
            pey1: -0.5,
            pky1: -cornering / (load * share_of_stiffest),
            pky2: SimpleTire::STIFFEST_AT,
            pky6: -simple.camber_stiffness_n_per_deg.to_degrees() / load,
            // The trail has nearly gone where the lateral force peaks.
            qbz1: 0.7 * cornering / (friction * load),
            qcz1: 1.2,
            qez1: -1.0,
            qdz1: simple.trail_mm / 1e3 / radius,
            qsy1: simple.rolling_resistance,
            ..Coefficients::default()
        };
        Self {
            coefficients: coefficients.with_combined_slip(),
            side: Side::Left,
            version: Version::Simple,
            path: PathBuf::new(),
            warnings: Vec::new(),
        }
    }
}
