//! The figures that a design changes a lot although the study has no target for them.

use serde::Serialize;
use suspension::{Gradient, Input, LoadCase, Output, RigTest, Suspension};

use crate::study::Study;

/// A figure at rest, before and after a search.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SideEffect {
    /// Its key in the summary of `analyze`, or its output's name.
    pub name: &'static str,
    /// Its name in a sentence.
    pub label: &'static str,
    /// Its unit.
    pub unit: &'static str,
    /// Its value in the suspension as given.
    pub before: f64,
    /// Its value in the design.
    pub after: f64,
}

impl Study {
    /// What a design changes by more than an engineer would overlook, among the quoted figures and
    /// the lengths of the spring and the damper. The largest change, for its kind, comes first.
    pub fn side_effects(&self, design: &[f64]) -> Vec<SideEffect> {
        let Some((given, changed)) = self.suspension().zip(self.suspension_with(design)) else {
            return Vec::new();
        };
        let parameters = given.parameters();
        let radius = parameters.slots("wheel.radius_mm").map(|at| parameters.values()[at.start]);
        let scale = radius.unwrap_or(USUAL_RADIUS_MM) / USUAL_RADIUS_MM;
        let mut effects = Vec::new();
        for (before, after) in figures(given).into_iter().zip(figures(&changed)) {
            let size = (after.value - before.value).abs() / notable_change(&before, scale);
            if size > 1.0 && !self.has_target_for(&before) {
                let Gradient { name, label, unit, value, .. } = before;
                effects.push((
                    size,
                    SideEffect { name, label, unit, before: value, after: after.value },
                ));
            }
        }
        effects.sort_by(|a, b| b.0.total_cmp(&a.0));
        effects.into_iter().map(|(_, effect)| effect).collect()
    }

    /// A value at rest is held by a band on its output in any load case. A slope is held only by a
    /// band in a load case that moves the wheel the same way.
    fn has_target_for(&self, figure: &Gradient) -> bool {
        let motion = |case: LoadCase| match case.input() {
            Input::Roll => Input::Travel,
            input => input,
        };
        let mut curves = self.targets().iter().filter_map(|target| target.on_rig);
        curves.any(|(case, output)| {
            let output = if output == Output::CamberToRoad { Output::Camber } else { output };
            output == figure.output && (!figure.is_slope || motion(case) == motion(figure.case))
        })
    }
}

/// The wheel radius of the cars for which [`notable_change`] gives its lengths.
const USUAL_RADIUS_MM: f64 = 300.0;

/// The quoted figures, and the lengths of the spring and the damper at rest.
fn figures(suspension: &Suspension) -> Vec<Gradient> {
    let case = LoadCase::ParallelTravel;
    let lengths = [Output::SpringLength, Output::DamperLength].into_iter();
    let lengths: Vec<_> =
        lengths.filter(|&output| suspension.lacks(case, output).is_none()).collect();
    let test = RigTest::new(
        &suspension.near_design_position(),
        lengths.iter().map(|&output| (case, output)),
    );
    let curves = test.run(suspension.parameters().values()).values;
    let lengths = lengths.into_iter().zip(curves.chunks(3)).map(|(output, curve)| {
        let (name, label, unit) = (output.name(), output.label(), output.unit());
        Gradient { name, label, unit, value: curve[1], case, output, is_slope: false }
    });
    suspension.gradients().into_iter().chain(lengths).collect()
}

/// The least change of a figure that is worth a line, on a car of `scale` times the usual size.
fn notable_change(figure: &Gradient, scale: f64) -> f64 {
    let share = |share: f64| share * figure.value.abs();
    match (figure.output, figure.unit) {
        (Output::Toe | Output::Camber, "deg") => 0.25,
        (_, "deg") => 1.0,
        (Output::SpringLength | Output::DamperLength, _) => 5.0 * scale,
        (_, "mm") => 10.0 * scale,
        (_, "%") => 10.0,
        (_, "deg/m") => share(0.25).max(5.0 / scale),
        (_, "mm/m") => 50.0,
        (_, "deg/kN" | "mm/kN" | "deg/kNm") => share(0.3).max(0.02),
        _ => share(0.1),
    }
}
