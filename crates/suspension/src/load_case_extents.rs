//! How far each load case goes, with the defaults filled in.

use input::Invalid;
use serde::Serialize;

use crate::file::{Extent, LoadCaseSettings, TravelAt};
use crate::size::model_scale;
use crate::{Input, LoadCase};

/// How far each load case goes. It serializes as the file's `[load_cases]` table.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LoadCases {
    samples: usize,
    travel_at: TravelAt,
    parallel_travel_mm: Extent,
    opposite_travel_mm: f64,
    #[serde(rename = "longitudinal_force_N")]
    longitudinal_force_n: Extent,
    #[serde(rename = "lateral_force_N")]
    lateral_force_n: Extent,
    steering_mm: f64,
    #[serde(rename = "aligning_torque_Nm")]
    aligning_torque_nm: Option<Extent>,
    body_roll_deg: Option<f64>,
    travel_rack_mm: Option<f64>,
}

impl LoadCases {
    /// Fills in the defaults for a car of this size, and checks the result. On a scale model the
    /// default motions shrink with its size, and the forces with the cube of that, as its weight does.
    pub(crate) fn new(given: &LoadCaseSettings, half_track_mm: f64) -> Result<Self, Invalid> {
        let scaled = |full_size: f64, power: i32| match model_scale(half_track_mm) {
            Some(scale) => with_two_digits(full_size * scale.powi(power)),
            None => full_size,
        };
        let travel_mm = scaled(60.0, 1);
        let force_n = Extent::Limit(scaled(4000.0, 3));
        let load_cases = Self {
            samples: given.samples.unwrap_or(21),
            travel_at: given.travel_at.unwrap_or_default(),
            parallel_travel_mm: given.parallel_travel_mm.unwrap_or(Extent::Limit(travel_mm)),
            opposite_travel_mm: given.opposite_travel_mm.unwrap_or(travel_mm),
            longitudinal_force_n: given.longitudinal_force_n.unwrap_or(force_n),
            lateral_force_n: given.lateral_force_n.unwrap_or(force_n),
            steering_mm: given.steering_mm.unwrap_or(scaled(40.0, 1)),
            aligning_torque_nm: given.aligning_torque_nm,
            body_roll_deg: given.body_roll_deg,
            travel_rack_mm: given.travel_rack_mm,
        };
        load_cases.check()?;
        Ok(load_cases)
    }

    /// How many rows each load case has.
    pub fn samples(&self) -> usize {
        self.samples
    }

    /// The swept input's value in each row, rising in equal steps. All are zero in a load case
    /// that the file does not add.
    pub fn inputs(&self, case: LoadCase) -> Vec<f64> {
        let [from, to] = self.ends(case).unwrap_or_default();
        let last = self.samples - 1;
        // A weighted mean of the ends makes a symmetric sweep's rows exact negatives of each other.
        // Uncoupled corners rely on that, since the left wheel is read from the opposite row.
        let value = |row: usize| match row {
            0 => from,
            _ if row == last => to,
            _ => (from * (last - row) as f64 + to * row as f64) / last as f64,
        };
        // Adding zero turns -0 into 0.
        (0..=last).map(|row| value(row) + 0.0).collect()
    }

    /// The input columns of a load case's tables: travel, the two forces, the rack, and the swept
    /// input if it is another. In body roll the travel is a result, so it is left out.
    pub fn columns(&self, case: LoadCase) -> Vec<(Input, Vec<f64>)> {
        let column = |input| match input {
            _ if input == case.input() => Some((input, self.inputs(case))),
            Input::Travel if case == LoadCase::BodyRoll => None,
            Input::AligningTorque | Input::Roll => None,
            Input::Rack => Some((input, vec![self.held_rack(case); self.samples])),
            _ => Some((input, vec![0.0; self.samples])),
        };
        Input::ALL.into_iter().filter_map(column).collect()
    }

    /// Where the rack is held throughout a load case, in mm to the right.
    pub(crate) fn held_rack(&self, case: LoadCase) -> f64 {
        match (case, self.travel_rack_mm) {
            (LoadCase::TravelRackRight, Some(rack)) => rack,
            (LoadCase::TravelRackLeft, Some(rack)) => -rack,
            _ => 0.0,
        }
    }

    /// Whether a load case holds the height of the contact patch, and not of the wheel center.
    pub(crate) fn holds_patch(&self, case: LoadCase) -> bool {
        self.travel_at == TravelAt::Patch || case == LoadCase::BodyRoll
    }

    /// Whether a load case is a basic one, or one that the file adds.
    pub(crate) fn has(&self, case: LoadCase) -> bool {
        self.ends(case).is_some()
    }

    /// The same sweeps in another number of rows.
    pub(crate) fn resampled(&self, samples: usize) -> Self {
        Self { samples, ..self.clone() }
    }

    /// Three rows, so near the design position that their differences are slopes.
    pub(crate) fn near_design_position(&self) -> Self {
        let motion_mm = 0.01;
        let force_n = Extent::Limit(1.0);
        Self {
            samples: 3,
            parallel_travel_mm: Extent::Limit(motion_mm),
            opposite_travel_mm: motion_mm,
            longitudinal_force_n: force_n,
            lateral_force_n: force_n,
            steering_mm: motion_mm,
            aligning_torque_nm: Some(Extent::Limit(0.1)),
            ..self.clone()
        }
    }

    /// The first and the last value of a load case's input, unless the file lacks that load case.
    pub(crate) fn ends(&self, case: LoadCase) -> Option<[f64; 2]> {
        let extent = match case {
            LoadCase::ParallelTravel => self.parallel_travel_mm,
            LoadCase::OppositeTravel => Extent::Limit(self.opposite_travel_mm),
            LoadCase::LongitudinalForce => self.longitudinal_force_n,
            LoadCase::LateralForce => self.lateral_force_n,
            LoadCase::Steering => Extent::Limit(self.steering_mm),
            LoadCase::AligningTorque => self.aligning_torque_nm?,
            LoadCase::BodyRoll => Extent::Limit(self.body_roll_deg?),
            LoadCase::TravelRackRight | LoadCase::TravelRackLeft => {
                self.travel_rack_mm.and(Some(self.parallel_travel_mm))?
            }
        };
        Some(match extent {
            Extent::Limit(limit) => [-limit, limit],
            Extent::Ends(ends) => ends,
        })
    }

    fn check(&self) -> Result<(), Invalid> {
        let is_in_range = (2..=100_000).contains(&self.samples);
        Invalid::unless(is_in_range, "load_cases.samples", "make this between 2 and 100000")?;
        for case in LoadCase::ALL {
            let Some([from, to]) = self.ends(case) else { continue };
            let key = format!("load_cases.{}", case.key());
            let most = match case.input() {
                Input::Roll => 30.0,
                Input::Travel | Input::Rack => 1e4,
                _ => 1e8,
            };
            let advice = "the sweep runs from minus to plus a positive limit, or through zero \
                          between two ends, as [-50, 70]";
            Invalid::unless(from <= 0.0 && 0.0 <= to, &key, advice)?;
            let is_within = to.max(-from).max(self.held_rack(case).abs()) <= most;
            Invalid::unless(is_within, &key, &format!("keep this within ±{most}"))?;
        }
        Ok(())
    }
}

/// Rounds a limit to two significant digits, so that a sweep's rows fall on round numbers.
fn with_two_digits(limit: f64) -> f64 {
    format!("{limit:.1e}").parse().expect("a printed number reads back")
}
