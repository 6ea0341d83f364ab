//! Several suspensions side by side: their gradients, their curves, and what differs between their files.

use std::path::Path;

use foundation::frame::{Frame, Tables};
use indexmap::{IndexMap, IndexSet};
use input::{Document, Error};
use serde::Serialize;

use crate::{Analysis, LoadCase, Output, Suspension};

/// The analyses of two or more suspensions. Differences are from the first.
#[derive(Clone, Debug)]
pub struct Overlay {
    /// One for each design, in the order of their [names](OverlayFigures::designs).
    pub analyses: Vec<Analysis>,
    /// The designs, each with the parallel travel that covers those of all, to move them together.
    pub over_common_travel: Vec<Suspension>,
    /// All but the curves.
    pub figures: OverlayFigures,
}

/// An overlay without its curves. It serializes to the keys of `summary.json`.
/// Every list of values has one for each design.
#[derive(Clone, Debug, Serialize)]
pub struct OverlayFigures {
    /// A different name for each design.
    pub designs: Vec<String>,
    /// Each gradient that any design has, by its name.
    pub gradients: IndexMap<&'static str, OverlaidGradient>,
    /// Each hard point that is not the same in all designs, by its name.
    pub points: IndexMap<String, OverlaidPoint>,
    /// Each other number or triple that is not the same in all, by its key. A design may lack it.
    pub values: IndexMap<String, Vec<Option<Vec<f64>>>>,
    /// Each place where a sweep stopped short, after its design's name.
    pub lock_ups: Vec<String>,
    /// Each design's warnings, after its name.
    pub warnings: Vec<String>,
}

/// One gradient of every design. It is NaN where a design lacks it.
#[derive(Clone, Debug, Serialize)]
pub struct OverlaidGradient {
    /// Its name in a table.
    pub label: &'static str,
    /// Its unit.
    pub unit: &'static str,
    /// Each design's value.
    pub values: Vec<f64>,
    /// Each value less the first design's.
    pub differences: Vec<f64>,
}

/// One hard point of every design.
#[derive(Clone, Debug, Serialize)]
pub struct OverlaidPoint {
    /// Its x, y and z in mm, in each design that has it.
    pub positions: Vec<Option<[f64; 3]>>,
    /// Its distance from where it is in the first design, if both have it.
    pub moved_mm: Vec<Option<f64>>,
}

impl Overlay {
    /// Analyzes each suspension. They may differ in layout, points and load cases. Each is named
    /// after its file, with as many of its folders as it takes to tell it from the others.
    pub fn new(suspensions: &[Suspension]) -> Result<Self, Error> {
        if suspensions.len() < 2 {
            return Err(Error::new("an overlay takes two or more suspensions"));
        }
        let designs = distinct_names(&suspensions.iter().map(Suspension::path).collect::<Vec<_>>());
        let analyses: Vec<_> = suspensions.iter().map(Suspension::analyze).collect();
        let (mut lock_ups, mut warnings) = (Vec::new(), Vec::new());
        for (name, analysis) in designs.iter().zip(&analyses) {
            lock_ups.extend(analysis.lock_ups.iter().map(|lock_up| format!("{name}: {lock_up}")));
            warnings.extend(analysis.warnings().iter().map(|warning| format!("{name}: {warning}")));
        }
        let figures = OverlayFigures {
            designs,
            gradients: gradients(&analyses),
            points: moved_points(suspensions),
            values: changed_values(suspensions),
            lock_ups,
            warnings,
        };
        Ok(Self { analyses, over_common_travel: over_common_travel(suspensions)?, figures })
    }

    /// Each load case that any design has.
    pub fn cases(&self) -> Vec<LoadCase> {
        LoadCase::ALL.into_iter().filter(|&case| !self.outputs(case).is_empty()).collect()
    }

    /// Each output that any design has in a load case.
    pub fn outputs(&self, case: LoadCase) -> Vec<Output> {
        let is_measured =
            |&output: &Output| self.analyses.iter().any(|it| it.curve(case, output).is_some());
        Output::ALL.iter().copied().filter(is_measured).collect()
    }

    /// One load case's rows of each design in turn. An output that a design lacks is NaN.
    fn curve_table(&self, case: LoadCase) -> Frame {
        let designs = self.figures.designs.iter().zip(&self.analyses);
        let sweeps: Vec<_> =
            designs.filter_map(|(name, it)| Some((name, it.sweep(case)?))).collect();
        let mut table = Frame::default()
            .texts("design", sweeps.iter().flat_map(|&(name, it)| vec![name; it.inputs.len()]))
            .numbers(case.input().name(), sweeps.iter().flat_map(|(_, it)| it.inputs.clone()));
        for output in self.outputs(case) {
            let column = sweeps.iter().flat_map(|(_, sweep)| match sweep.curve(output) {
                Some(curve) => curve.to_vec(),
                None => vec![f64::NAN; sweep.inputs.len()],
            });
            table = table.numbers(output.name(), column);
        }
        table
    }
}

/// `gradients` and `points` have a row for each design of each entry. Each load case has a table too.
impl Tables for Overlay {
    fn tables(&self) -> Vec<(String, Frame)> {
        let OverlayFigures { designs, gradients, points, .. } = &self.figures;
        let gradient_table = Frame::default()
            .texts("gradient", gradients.keys().flat_map(|&name| vec![name; designs.len()]))
            .texts("design", gradients.keys().flat_map(|_| designs))
            .numbers("value", gradients.values().flat_map(|it| it.values.clone()))
            .numbers("difference", gradients.values().flat_map(|it| it.differences.clone()));

        let mut point_table = Frame::default()
            .texts("point", points.keys().flat_map(|name| vec![name; designs.len()]))
            .texts("design", points.keys().flat_map(|_| designs));
        for (axis, name) in ["x_mm", "y_mm", "z_mm"].into_iter().enumerate() {
            let positions = points.values().flat_map(|point| &point.positions);
            point_table =
                point_table.numbers(name, positions.map(|it| it.map_or(f64::NAN, |it| it[axis])));
        }
        let moves = points.values().flat_map(|point| &point.moved_mm);
        let point_table = point_table.numbers("moved_mm", moves.map(|it| it.unwrap_or(f64::NAN)));

        let mut tables = vec![("gradients".into(), gradient_table), ("points".into(), point_table)];
        tables.extend(self.cases().into_iter().map(|it| (it.name().into(), self.curve_table(it))));
        tables
    }
}

/// Each file's name without its extension, after the fewest folders that set it apart from other
/// paths. Names that are still equal are numbered, as is a suspension that has no file.
fn distinct_names(paths: &[&Path]) -> Vec<String> {
    let ending = |path: &Path, parts: usize| {
        let path = path.with_extension("");
        let all: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
        all[all.len().saturating_sub(parts)..].join("/")
    };
    let shortest = |path: &&Path| {
        let is_own = |&parts: &usize| {
            paths.iter().all(|other| other == path || ending(other, parts) != ending(path, parts))
        };
        ending(path, (1..=path.iter().count()).find(is_own).unwrap_or(1))
    };
    let names: Vec<_> = paths.iter().map(shortest).collect();
    let numbered = |(number, name): (usize, &String)| match name.as_str() {
        "" => format!("design {number}"),
        _ if names.iter().filter(|other| *other == name).count() > 1 => {
            format!("{name} ({number})")
        }
        _ => name.clone(),
    };
    (1..).zip(&names).map(numbered).collect()
}

fn gradients(analyses: &[Analysis]) -> IndexMap<&'static str, OverlaidGradient> {
    let mut overlaid = IndexMap::new();
    for gradient in analyses.iter().flat_map(|analysis| &analysis.gradients) {
        let value_in = |analysis: &Analysis| {
            let same = analysis.gradients.iter().find(|other| other.name == gradient.name);
            same.map_or(f64::NAN, |same| same.value)
        };
        let values: Vec<_> = analyses.iter().map(value_in).collect();
        let differences = values.iter().map(|value| value - values[0]).collect();
        let (label, unit) = (gradient.label, gradient.unit);
        overlaid.insert(gradient.name, OverlaidGradient { label, unit, values, differences });
    }
    overlaid
}

fn moved_points(suspensions: &[Suspension]) -> IndexMap<String, OverlaidPoint> {
    let names: IndexSet<_> = suspensions.iter().flat_map(|it| it.points()).map(|it| it.0).collect();
    let distance = |a: [f64; 3], b: [f64; 3]| (a[0] - b[0]).hypot(a[1] - b[1]).hypot(a[2] - b[2]);
    let mut points = IndexMap::new();
    for name in names {
        let positions: Vec<_> = suspensions.iter().map(|it| it.point(name).ok()).collect();
        if positions.iter().any(|position| *position != positions[0]) {
            let moved_mm = positions.iter().map(|&it| Some(distance(it?, positions[0]?))).collect();
            points.insert(name.to_owned(), OverlaidPoint { positions, moved_mm });
        }
    }
    points
}

fn changed_values(suspensions: &[Suspension]) -> IndexMap<String, Vec<Option<Vec<f64>>>> {
    let keys: IndexSet<_> = suspensions.iter().flat_map(|it| it.parameters().keys()).collect();
    let mut changed = IndexMap::new();
    for key in keys.into_iter().filter(|key| !key.starts_with("points.")) {
        let values: Vec<_> =
            suspensions.iter().map(|it| it.parameters().get(key).map(<[f64]>::to_vec)).collect();
        if values.iter().any(|value| *value != values[0]) {
            changed.insert(key.to_owned(), values);
        }
    }
    changed
}

fn over_common_travel(suspensions: &[Suspension]) -> Result<Vec<Suspension>, Error> {
    let travels =
        || suspensions.iter().flat_map(|it| it.load_cases().inputs(LoadCase::ParallelTravel));
    let ends = [travels().fold(0.0, f64::min), travels().fold(0.0, f64::max)];
    let mut widened = suspensions.to_vec();
    for suspension in &mut widened {
        suspension.set("load_cases.parallel_travel_mm", ends)?;
    }
    Ok(widened)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_show_only_the_folders_that_tell_them_apart() {
        let paths =
            ["/cars/old/front.toml", "/cars/new/front.toml", "/cars/a.toml", "/cars/a.toml", ""];
        let expected = ["old/front", "new/front", "a (3)", "a (4)", "design 5"];
        assert_eq!(distinct_names(&paths.map(Path::new)), expected);
    }
}
