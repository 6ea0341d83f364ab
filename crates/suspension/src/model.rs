//! A compiled suspension, and what can be asked of it without solving. `document.rs` makes one.

use std::path::Path;
use std::sync::Arc;

use input::Source;

use crate::file::Axle;
use crate::mechanism::Mechanism;
use crate::solver::Elimination;
use crate::{LoadCase, LoadCases, Output, Parameters};

/// One axle, checked and ready to solve. A clone is cheap: it copies only the list of numbers.
#[derive(Clone, Debug)]
pub struct Suspension {
    pub(crate) mechanism: Arc<Mechanism>,
    pub(crate) elimination: Arc<Elimination>,
    pub(crate) parameters: Parameters,
    pub(crate) load_cases: LoadCases,
    pub(crate) origin: Arc<Origin>,
    /// Whether it is measured in the mirror, so that its outputs are the left wheel's.
    pub(crate) is_mirror_image: bool,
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

    /// The outputs that an analysis gives in one of its load cases.
    pub fn outputs(&self, case: LoadCase) -> impl Iterator<Item = Output> {
        Output::ALL.iter().copied().filter(move |&it| self.has(case, it) && self.is_telling(it))
    }

    /// Whether an output says something that the others do not.
    pub(crate) fn is_telling(&self, output: Output) -> bool {
        !(output.compares_wheels() && self.is_symmetric())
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
        let parts = &self.mechanism.parts;
        let cause = match output {
            Output::AntiDive if axle == Axle::Rear => {
                "a rear axle has anti_lift_pct and anti_squat_pct"
            }
            Output::AntiSquat if axle == Axle::Front => {
                "a front axle has anti_dive_pct and anti_lift_pct"
            }
            Output::DamperLength | Output::DamperMotionRatio if parts.damper.is_none() => {
                "give the suspension the points `damper_lower` and `damper_top`"
            }
            Output::SteeringWheel | Output::SteeringRatio if parts.rack_per_turn.is_none() => {
                "give the suspension `rack_mm_per_turn` under [steering]"
            }
            Output::ShaftPlunge | Output::ShaftInnerAngle | Output::ShaftOuterAngle
                if parts.drive_shaft.is_none() =>
            {
                "give the suspension the points `drive_shaft_inner` and `drive_shaft_outer`"
            }
            Output::CrossCaster if !self.mechanism.has_steer_axis() => {
                "its wheel has no steer axis; give one as `steer_axis` under [parts]"
            }
            _ => return None,
        };
        Some(cause.into())
    }

    /// Whether its left corner is the mirror image of its right one.
    pub fn is_symmetric(&self) -> bool {
        self.mechanism.is_symmetric()
    }

    /// Whether both corners are solved, because they differ or because some part joins them.
    pub fn solves_both_corners(&self) -> bool {
        self.mechanism.corners() == 2
    }

    /// The car as a mirror shows it, whose right wheel is this one's left wheel. So its curves and
    /// figures are the left wheel's, with the signs of a right wheel: lateral force is positive
    /// outward, and opposite travel with that wheel in bump. Its numbers stay under their keys.
    pub fn mirror_image(&self) -> Self {
        Self { is_mirror_image: !self.is_mirror_image, ..self.clone() }
    }

    /// A design's numbers, with the left corner's own in place of the right corner's.
    pub fn values_on_left(&self, values: &[f64]) -> Vec<f64> {
        self.mechanism.values_on_left(values)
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

    /// The end of the car that it is on.
    pub fn axle(&self) -> Axle {
        self.mechanism.vehicle.axle
    }

    /// Whether a rack steers its wheels.
    pub fn is_steered(&self) -> bool {
        self.mechanism.is_steered
    }

    /// Whether it is a solid axle with no drive shafts, which carries its own differential.
    pub fn is_live_axle(&self) -> bool {
        self.mechanism.parts.is_live_axle()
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
