//! A few designs side by side, a layer each, against a study's bands, constraints and bounds.

use search::{BandRows, Definition, Edges, Problem};
use study::{Assessment, BandAssessment, BandCorner, Study, Target};

use super::chart::{Axis, Chart, Series};
use super::page::{Block, Layer, Section, Tone};
use super::table::{Cell, Row, Table, decimals_for, significant};

/// A variable within this share of its range from a bound is at that bound.
const AT_BOUND: f64 = 1e-3;

/// A page's layers: the given design, and then those that are measured against it.
pub struct Lineup<'a> {
    study: &'a Study,
    definition: &'a Definition,
    pub designs: Vec<Design>,
}

/// One layer.
pub struct Design {
    pub name: String,
    pub variables: Vec<f64>,
    pub assessment: Assessment,
}

impl<'a> Lineup<'a> {
    /// Each of the `others` has a name, and its variables unless there is no design to show.
    pub fn new(study: &'a Study, others: impl Iterator<Item = (String, Option<Vec<f64>>)>) -> Self {
        let definition = study.definition();
        let named: Vec<_> =
            [("Before".into(), Some(study.given_design()))].into_iter().chain(others).collect();
        let known: Vec<_> = named.iter().filter_map(|(_, variables)| variables.clone()).collect();
        let mut assessments = study.assess(&known).into_iter();
        let design = |(name, variables): (String, Option<Vec<f64>>)| {
            let assessment = variables.as_ref().and_then(|_| assessments.next());
            Design {
                name,
                variables: variables.unwrap_or(vec![f64::NAN; definition.variables.len()]),
                assessment: assessment.unwrap_or_else(|| Assessment::unknown(definition)),
            }
        };
        Self { study, definition, designs: named.into_iter().map(design).collect() }
    }

    /// The page opens with the first `shown` of them.
    pub fn layers(&self, shown: usize) -> Vec<Layer> {
        let layer = |(index, design): (usize, &Design)| Layer {
            name: design.name.clone(),
            shown: index < shown,
            baseline: index == 0,
        };
        self.designs.iter().enumerate().map(layer).collect()
    }

    /// Adds a target's band to a chart, and each layer's curve and verdict.
    pub fn draw_band(&self, chart: &mut Chart, target: usize) {
        let Some(rows) = self.definition.band_rows().nth(target) else { return };
        let inputs = &self.study.targets()[target].inputs;
        let values = self
            .designs
            .iter()
            .flat_map(|design| &design.assessment.response[rows.samples.clone()]);
        chart.add(Series::target_band(&self.study.targets()[target], values.copied()));
        let mut remarks = Vec::new();
        for (layer, design) in self.designs.iter().enumerate() {
            let (curve, band) = (
                &design.assessment.response[rows.samples.clone()],
                design.assessment.bands[target],
            );
            chart.add(Series::line(&design.name, inputs, curve).in_layer(layer));
            chart.verdicts.push(band_verdict(&band));
            if band.leaves_between_samples {
                remarks.push(format!(
                    "{} leaves it between samples, near {}.",
                    design.name,
                    significant(band.worst_at)
                ));
            }
        }
        chart.remark = remarks.join(" ");
    }

    /// Each objective in each layer, and whether its band is met.
    pub fn objectives(&self) -> Section {
        let rows = self.definition.curves().enumerate().map(|(index, (objective, rows))| {
            let cells = |Design { assessment, .. }: &Design| {
                let Some(band) = assessment.bands.get(index) else {
                    let value = significant(assessment.response[rows.start]);
                    return vec![Cell::text(""), Cell::text(""), Cell::number(value)];
                };
                let (tone, word) = band_verdict(band);
                vec![
                    Cell::text(word).with_tone(tone),
                    Cell::fixed(band.worst_residual, 2),
                    Cell::fixed(band.objective, 3),
                ]
            };
            let layers = self.designs.iter().map(cells).collect();
            Row { cells: vec![Cell::text(&objective.name)], layers }
        });
        let table = Table::new(&["Target"], &["Band", "Worst residual", "Objective"], rows);
        Section::new("Targets", [Block::Table(table)])
    }

    /// Each target that is one number: what is wanted, and each layer's value.
    pub fn figures(&self) -> Section {
        let targets = self.study.targets().iter().zip(self.definition.band_rows());
        let row = |(target, rows): (&Target, BandRows)| {
            let cells = |Design { assessment, .. }: &Design| {
                let (tone, word) = band_verdict(&assessment.bands[rows.objective]);
                vec![
                    Cell::number(significant(assessment.response[rows.samples.start])),
                    Cell::text(word).with_tone(tone),
                ]
            };
            Row { cells: figure_cells(target), layers: self.designs.iter().map(cells).collect() }
        };
        let rows: Vec<_> = targets.filter(|(target, _)| target.is_single()).map(row).collect();
        let table = (!rows.is_empty())
            .then(|| Table::new(&["Figure", "Unit", "Wanted"], &["Value", ""], rows));
        Section::new("Figures", table.map(Block::Table))
    }

    /// How far a layer is past each constraint.
    pub fn excesses<'b>(&self, design: &'b Design) -> &'b [f64] {
        &design.assessment.response[self.definition.constraint_range()]
    }

    /// Each constraint's requirement, and each layer's worst value and margin. A constraint is
    /// active in a layer if its margin is under its entry in `active_margins`, which may be empty.
    /// Those that are tightest in the second layer come first.
    pub fn constraints(&self, active_margins: &[f64]) -> Section {
        let constraints = self.study.constraints();
        let mut order: Vec<_> = (0..constraints.len()).collect();
        if !active_margins.is_empty() {
            let tightness =
                |&index: &usize| self.excesses(&self.designs[1])[index] / active_margins[index];
            order.sort_by(|a, b| tightness(b).total_cmp(&tightness(a)));
        }
        let rows = order.into_iter().map(|index| {
            let constraint = &constraints[index];
            let with_unit = |value: f64| match value.is_nan() {
                true => Cell::number("–"),
                false => {
                    Cell::number(format!("{} {}", significant(value), constraint.unit).trim_end())
                }
            };
            let cells = |design: &Design| {
                let excess = self.excesses(design)[index];
                let (tone, word) = match excess {
                    ..=0.0 if active_margins.get(index).is_some_and(|&near| -excess < near) => {
                        (Tone::Warning, "kept, active")
                    }
                    ..=0.0 => (Tone::Good, "kept"),
                    0.0.. => (Tone::Bad, "broken"),
                    _ => (Tone::Warning, "unknown"),
                };
                vec![
                    Cell::text(word).with_tone(tone),
                    with_unit(constraint.worst_value(excess)),
                    with_unit(-excess),
                ]
            };
            let side = if constraint.is_upper { "at most" } else { "at least" };
            let required = format!("{side} {} {}", constraint.limit, constraint.unit);
            Row {
                cells: vec![Cell::text(&constraint.rule), Cell::number(required.trim_end())],
                layers: self.designs.iter().map(cells).collect(),
            }
        });
        let table = Table::new(&["Constraint", "Required"], &["", "Gap or value", "Margin"], rows);
        let key = "Each gap or value is the worst over the whole motion. The margin is its distance from what is required.";
        let blocks = (!constraints.is_empty()).then(|| [Block::text(key), Block::Table(table)]);
        Section::new("Constraints", blocks.into_iter().flatten())
    }

    /// Where each variable lies between its bounds.
    pub fn variables(&self) -> Section {
        let rows = self.definition.variables.iter().enumerate().map(|(index, variable)| {
            let decimals = decimals_for(variable.upper - variable.lower, 4);
            let values = || self.designs.iter().map(|design| design.variables[index]);
            let cells = |value| {
                let change = value - self.designs[0].variables[index];
                vec![
                    Cell::fixed(value, decimals),
                    if change == 0.0 { Cell::number("–") } else { Cell::fixed(change, decimals) },
                    bound_at(variable.to_unit(value))
                        .map_or(Cell::text(""), |bound| Cell::text(bound).with_tone(Tone::Warning)),
                ]
            };
            Row {
                cells: vec![
                    Cell::text(&variable.name),
                    Cell::fixed(variable.lower, decimals),
                    Cell::gauge(values().map(|value| variable.to_unit(value))),
                    Cell::fixed(variable.upper, decimals),
                ],
                layers: values().map(cells).collect(),
            }
        });
        let table =
            Table::new(&["Variable", "Lower", "", "Upper"], &["Value", "Change", "Bound"], rows);
        Section::new("Variables", [Block::Table(table)])
    }
}

/// The name, the unit and the wanted range of a target that is one number.
pub fn figure_cells(target: &Target) -> Vec<Cell> {
    let BandCorner { lower, upper, at } = target.limits_at(target.inputs[0]);
    let wanted = match target.edges {
        Edges::Both => format!("{} to {}", significant(lower), significant(upper)),
        Edges::Lower => format!("at least {}", significant(lower)),
        Edges::Upper => format!("at most {}", significant(upper)),
    };
    let change = if target.is_relative { ", change from rest" } else { "" };
    let place = if target.is_partial { format!(" at {at}") } else { String::new() };
    let name = format!("{}{change}{place}", target.label());
    vec![Cell::text(name), Cell::text(target.unit()), Cell::number(wanted)]
}

/// An empty chart of each plain objective against the one before it, with the places of the two.
pub fn front_charts(definition: &Definition) -> Vec<([usize; 2], Chart)> {
    let objectives = &definition.objectives;
    let plain: Vec<_> =
        (0..objectives.len()).filter(|&index| objectives[index].band.is_none()).collect();
    let chart = |&pair: &[usize; 2]| {
        let [x, y] = pair.map(|index| Axis::new(&objectives[index].name));
        (pair, Chart::new(format!("{} against {}", y.title, x.title), x, y))
    };
    plain.array_windows().map(chart).collect()
}

fn band_verdict(band: &BandAssessment) -> (Tone, &'static str) {
    if band.is_met() { (Tone::Good, "met") } else { (Tone::Bad, "not met") }
}

pub fn bound_at(share: f64) -> Option<&'static str> {
    match share {
        _ if !(0.0..=1.0).contains(&share) => Some("outside"),
        ..AT_BOUND => Some("at lower"),
        _ => (share > 1.0 - AT_BOUND).then_some("at upper"),
    }
}
