//! The figures that a design changes a lot although the study has no target for them.

use serde::Serialize;
use suspension::{Gradient, LoadCase, Output, RigTest, Suspension};

use crate::study::Study;
use crate::target_tables::USUAL_RADIUS_MM;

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
        let scale = given.wheel_radius_mm() / USUAL_RADIUS_MM;
        let mut effects = Vec::new();
        for (before, after) in figures(given).into_iter().zip(figures(&changed)) {
            let size = (after.value - before.value).abs() / notable_change(&before, scale);
            if size > 1.0 && !self.targets().iter().any(|target| target.governs(&before)) {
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
}

/// The quoted figures that restate no others, and the lengths of the spring and the damper at rest.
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
    let mut figures = suspension.gradients();
    figures.retain(|figure| figure.usual_size.is_some());
    // The first figure is toe, which is a value at rest in parallel travel as these lengths are.
    let at_rest = figures[0].clone();
    let lengths = lengths.into_iter().zip(curves.chunks(3)).map(|(output, curve)| {
        let mut figure = at_rest.clone();
        (figure.name, figure.label, figure.unit) = (output.name(), output.label(), output.unit());
        (figure.output, figure.value) = (output, curve[1]);
        figure
    });
    figures.extend(lengths);
    figures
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
