//! A compiled suspension, and what can be asked of it without solving. `document.rs` makes one.

use std::path::Path;
use std::sync::Arc;

use input::Source;

use crate::file::Axle;
use crate::mechanism::Mechanism;
use crate::solver::Elimination;
use crate::{LoadCase, LoadCases, Output, Parameters};

/// One corner, checked and ready to solve. A clone is cheap: it copies only the list of numbers.
#[derive(Clone, Debug)]
pub struct Suspension {
    pub(crate) mechanism: Arc<Mechanism>,
    pub(crate) elimination: Arc<Elimination>,
    pub(crate) parameters: Parameters,
    pub(crate) load_cases: LoadCases,
    pub(crate) origin: Arc<Origin>,
}

/// The document that a suspension was compiled from, and the values that it gave. A variant shares
/// this with its parent, and so can tell which of its own values differ from the document's.
#[derive(Debug)]
pub(crate) struct Origin {
    pub source: Source,
    pub parameters: Parameters,
    pub load_cases: LoadCases,
}

impl Suspension {
    /// The file that it was read from. The path is empty if it was made from a value.
    pub fn path(&self) -> &Path {
        self.origin.source.path()
    }

    /// Its load cases: the five basic ones and those that its file adds, less any that steer an
    /// axle with no rack.
    pub fn cases(&self) -> impl Iterator<Item = LoadCase> {
        LoadCase::ALL.into_iter().filter(|&case| self.has(case, Output::Toe))
    }

    /// Its outputs in one of its load cases.
    pub fn outputs(&self, case: LoadCase) -> impl Iterator<Item = Output> {
        Output::ALL.iter().copied().filter(move |&output| self.has(case, output))
    }

    /// Whether it has this curve. [`Self::lacks`] says why not.
    pub fn has(&self, case: LoadCase, output: Output) -> bool {
        self.lacks(case, output).is_none()
    }

    /// Why it has no such curve, if it has none.
    pub fn lacks(&self, case: LoadCase, output: Output) -> Option<String> {
        if !self.load_cases.has(case) {
            return Some(format!("add `{}` to the suspension's [load_cases]", case.key()));
        }
        if case.steers() && !self.mechanism.is_steered {
            return Some("no link of the suspension is on the rack".into());
        }
        if !output.is_in(case) {
            let cases = LoadCase::ALL.into_iter().filter(|&case| output.is_in(case));
            let names: Vec<_> = cases.map(LoadCase::name).collect();
            return Some(format!("this output is only in {}", names.join(", ")));
        }
        let axle = self.mechanism.vehicle.axle;
        let has_damper = self.mechanism.parts.damper.is_some();
        let cause = match output {
            Output::AntiDive if axle == Axle::Rear => {
                "a rear axle has anti_lift_pct and anti_squat_pct"
            }
            Output::AntiSquat if axle == Axle::Front => {
                "a front axle has anti_dive_pct and anti_lift_pct"
            }
            Output::DamperLength | Output::DamperMotionRatio if !has_damper => {
                "give the suspension the points `damper_lower` and `damper_top`"
            }
            _ => return None,
        };
        Some(cause.into())
    }

    /// The same suspension with another number of rows in each load case; at least two.
    pub fn resampled(&self, samples: usize) -> Self {
        Self { load_cases: self.load_cases.resampled(samples), ..self.clone() }
    }

    /// The same suspension with three rows in each load case. The middle one is the design position,
    /// and the others are so near it that their differences are slopes.
    pub fn near_design_position(&self) -> Self {
        Self { load_cases: self.load_cases.near_design_position(), ..self.clone() }
    }

    /// Its numbers by key, with those that the file leaves at their defaults.
    pub fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    /// Each hard point's name and its x, y and z in mm, in the file's order.
    pub fn points(&self) -> impl Iterator<Item = (&str, [f64; 3])> {
        self.parameters.points()
    }

    /// The wheel's loaded radius.
    pub fn wheel_radius_mm(&self) -> f64 {
        self.parameters.values[self.mechanism.wheel.radius]
    }

    /// The same suspension with other numbers, **unchecked**: `values` is a changed copy of
    /// [`Parameters::values`]. This is the fast path for a study, which checks its bounds beforehand.
    ///
    /// It does not check that a number is finite or in its range, that the units and axes are
    /// plausible, that points are apart, that the linkage is free of singularities, or that the
    /// spring carries the car. Such a variant gives lock-ups or meaningless curves.
    /// [`Self::with_values`] makes all of these checks.
    ///
    /// # Panics
    /// If `values` has another length.
    pub fn variant(&self, values: &[f64]) -> Self {
        let mut variant = self.clone();
        variant.parameters.values.copy_from_slice(values);
        variant
    }

    /// The extent of its load cases.
    pub fn load_cases(&self) -> &LoadCases {
        &self.load_cases
    }
}
