//! Everything about one design: each load case's outputs and loads.

use crate::small_cars::USUAL_HALF_TRACK;
use crate::{Finding, Gauge, LoadCase, LockUp, Output, RigTest, Suspension, findings};

/// Findings are looked for in at least this many rows, however few the file asks for.
const FEWEST_ROWS_FOR_FINDINGS: usize = 21;

/// Every output in every load case.
#[derive(Clone, Debug)]
pub struct Analysis {
    /// One table for each load case.
    pub sweeps: Vec<Sweep>,
    /// Where sweeps stopped short.
    pub lock_ups: Vec<LockUp>,
    /// What no real car would do, though the model does it.
    pub findings: Vec<Finding>,
}

/// One load case's table. A row that was not reached, or whose output is undefined, is NaN.
#[derive(Clone, Debug)]
pub struct Sweep {
    /// The load case.
    pub case: LoadCase,
    /// The swept input in each row.
    pub inputs: Vec<f64>,
    /// Each output's column.
    pub curves: Vec<(Output, Vec<f64>)>,
    /// Each of [`Suspension::loads`] with its column.
    pub loads: Vec<(String, Vec<f64>)>,
}

impl Sweep {
    /// One output's column, if the load case has it.
    pub fn curve(&self, output: Output) -> Option<&[f64]> {
        self.curves.iter().find(|(other, _)| *other == output).map(|(_, curve)| curve.as_slice())
    }
}

impl Analysis {
    /// What an engineer should know before trusting the curves: the findings first.
    pub fn warnings(&self) -> Vec<String> {
        let findings = self.findings.iter().map(ToString::to_string).collect();
        [findings, self.unlikely_values(), self.roll_center_warnings()].concat()
    }

    /// Values that a car can have, but that a slip in the file gives far more often.
    fn unlikely_values(&self) -> Vec<String> {
        let everywhere = |output, holds: &dyn Fn(f64) -> bool| {
            self.curve(LoadCase::ParallelTravel, output)
                .is_some_and(|curve| curve.iter().all(|&value| holds(value)))
        };
        let steers = self.curve(LoadCase::Steering, Output::Toe).is_some()
            && self.curve(LoadCase::ParallelTravel, Output::AntiDive).is_some();
        let largest = |output| {
            let curve = self.curve(LoadCase::ParallelTravel, output).unwrap_or_default();
            curve.iter().copied().fold(f64::NAN, f64::max)
        };
        // On similar cars, a rate grows with the size and a force with its square.
        let size = largest(Output::WheelCenterY) / USUAL_HALF_TRACK;
        let is_overloaded = size < 0.25 && largest(Output::VerticalForce) > 1e5 * size * size;
        let is_too_stiff = everywhere(Output::WheelRate, &|rate| rate > 2000.0 * size);
        [
            (is_overloaded, "the car has a model's size and a full-size car's weight; are its lengths in centimeters?"),
            (is_too_stiff, "the wheel rate is far too high for a car of this size; is the spring's rate in N/m?"),
            (steers && everywhere(Output::Caster, &|angle| angle < -1.0), "the caster is negative; does x point rearward, as it must?"),
            (steers && everywhere(Output::KingpinInclination, &|angle| angle < -1.0), "the steer axis leans outward; does x point rearward and y to the right, as they must?"),
        ]
        .into_iter()
        .filter(|(holds, _)| *holds)
        .map(|(_, warning)| warning.to_owned())
        .collect()
    }

    fn roll_center_warnings(&self) -> Vec<String> {
        let curve = |output| self.curve(LoadCase::OppositeTravel, output).unwrap_or_default();
        let (lateral, patch) = (curve(Output::RollCenterLateral), curve(Output::PatchY));
        let solved =
            patch.iter().zip(patch.iter().rev()).map(|(right, left)| (right + left).is_finite());
        let undefined =
            lateral.iter().zip(solved).filter(|(value, solved)| *solved && value.is_nan()).count();
        let largest =
            |curve: &[f64]| curve.iter().fold(0.0_f64, |largest, value| largest.max(value.abs()));
        let mut warnings = Vec::new();
        if undefined > 0 {
            warnings.push(format!(
                "the roll center is undefined in {undefined} of {} rows, which are left empty: the \
                 two wheels' force lines are parallel there, as parallel arms make them",
                lateral.len()
            ));
        }
        if largest(lateral) > 2.0 * largest(patch) {
            warnings.push(format!(
                "the roll center wanders {:.1} m sideways, far outside the track: the two wheels' \
                 force lines are nearly parallel, so its height says little",
                largest(lateral) / 1000.0
            ));
        }
        warnings
    }

    /// One output's column, if the load case has it.
    pub fn curve(&self, case: LoadCase, output: Output) -> Option<&[f64]> {
        self.sweeps.iter().find(|sweep| sweep.case == case)?.curve(output)
    }
}

impl Suspension {
    /// Runs every load case.
    pub fn analyze(&self) -> Analysis {
        let cases: Vec<_> = self.cases().collect();
        let (sweeps, lock_ups) = self.sweep(&cases);
        let finer = (self.load_cases().samples() < FEWEST_ROWS_FOR_FINDINGS)
            .then(|| self.resampled(FEWEST_ROWS_FOR_FINDINGS).sweep(&cases).0);
        let rest = self.near_design_position().sweep(&[LoadCase::ParallelTravel]).0;
        let findings = findings::find(finer.as_ref().unwrap_or(&sweeps), &rest[0]);
        Analysis { sweeps, lock_ups, findings }
    }

    /// Every output and load in some load cases.
    fn sweep(&self, cases: &[LoadCase]) -> (Vec<Sweep>, Vec<LockUp>) {
        let loads = self.loads();
        let gauges =
            |case| self.outputs(case).map(Gauge::from).chain(loads.iter().map(|load| load.gauge));
        let curves = cases.iter().flat_map(|&case| gauges(case).map(move |gauge| (case, gauge)));
        let measured = RigTest::new(self, curves).run(self.parameters().values());
        let mut columns = measured.values.chunks(self.load_cases().samples()).map(<[f64]>::to_vec);
        let sweeps = cases.iter().map(|&case| Sweep {
            case,
            inputs: self.load_cases().inputs(case),
            curves: self.outputs(case).zip(&mut columns).collect(),
            loads: loads.iter().map(|load| load.name.clone()).zip(&mut columns).collect(),
        });
        (sweeps.collect(), measured.lock_ups)
    }
}
