//! The report of `jounce overlay`. Each design is a layer.

use std::path::Path;

use suspension::{LoadCase, Overlay, OverlayFigures};

use super::chart::Series;
use super::corner;
use super::linkage::Linkage;
use super::page::{Block, Layer, Page, Section, Tone};
use super::table::{Cell, Row, Table, as_typed};

/// The HTML page of an overlay: the designs' gradients, linkages, differences and curves.
pub fn overlay(overlay: &Overlay) -> String {
    let figures = &overlay.figures;
    // These start with a design's name, whose first letter must stay as it is.
    let notice = |tone, message: &String| Block::Notice(tone, format!("{message}."));
    let faults = figures.lock_ups.iter().map(|message| notice(Tone::Bad, message));
    let warnings = figures.warnings.iter().map(|message| notice(Tone::Warning, message));
    let linkage = Block::Linkage(Linkage::new(&overlay.over_common_travel));
    let mut sections = vec![
        Section::new("Warnings", faults.chain(warnings)),
        Section::new("Gradients and linkage", [gradients(figures), linkage]),
        Section::new("What differs", differences(figures)),
    ];
    let cases = overlay.cases();
    sections.extend(cases.iter().map(|&case| curves(overlay, case)));
    let is_shown = |output| cases.iter().any(|&case| overlay.outputs(case).contains(&output));
    sections.push(Section::new("Definitions", corner::definitions(is_shown)));

    let layer = |(index, name): (usize, &String)| Layer {
        name: name.clone(),
        shown: true,
        baseline: index == 0,
    };
    let layers = figures.designs.iter().enumerate().map(layer).collect();
    Page::new("Suspensions overlaid", Path::new(""), layers, sections).render()
}

/// A number, or a dash where a design has none.
fn number_or_dash(value: Option<f64>, decimals: usize) -> Cell {
    let value = value.filter(|value| value.is_finite());
    value.map_or(Cell::number("–"), |value| Cell::fixed(value, decimals))
}

fn gradients(figures: &OverlayFigures) -> Block {
    let rows = figures.gradients.values().map(|gradient| {
        let layer = |design: usize| {
            let change = (design > 0).then_some(gradient.differences[design]);
            vec![number_or_dash(Some(gradient.values[design]), 3), number_or_dash(change, 3)]
        };
        Row {
            cells: vec![Cell::text(gradient.label), Cell::text(gradient.unit)],
            layers: (0..figures.designs.len()).map(layer).collect(),
        }
    });
    Block::Table(Table::new(&["Figure", "Unit"], &["Value", "Change"], rows))
}

fn differences(figures: &OverlayFigures) -> Vec<Block> {
    let mut blocks = Vec::new();
    if !figures.points.is_empty() {
        let rows = figures.points.iter().map(|(name, point)| {
            let layer = |(position, moved_mm): (&Option<[f64; 3]>, &Option<f64>)| {
                let coordinates = (0..3).map(|axis| position.map(|position| position[axis]));
                let numbers = coordinates.chain([moved_mm.filter(|&moved| moved > 0.0)]);
                numbers.map(|number| number_or_dash(number, 2)).collect()
            };
            let layers = point.positions.iter().zip(&point.moved_mm).map(layer).collect();
            Row { cells: vec![Cell::text(name)], layers }
        });
        blocks.push(Block::Table(Table::new(&["Point (mm)"], &["x", "y", "z", "Moved"], rows)));
    }
    if !figures.values.is_empty() {
        let rows = figures.values.iter().map(|(key, values)| {
            let texts = values.iter().map(|value| value.as_deref().map_or("–".into(), as_typed));
            let layers = texts.map(|text| vec![Cell::number(text)]).collect();
            Row { cells: vec![Cell::text(key)], layers }
        });
        blocks.push(Block::Table(Table::new(&["Value"], &[""], rows)));
    }
    if blocks.is_empty() {
        blocks.push(Block::text("The designs have the same points and values."));
    }
    blocks
}

/// A chart of each output in one load case, with a line for each design that has it.
fn curves(overlay: &Overlay, case: LoadCase) -> Section {
    let mut outputs = overlay.outputs(case);
    outputs.sort_by_key(|&output| corner::is_coordinate(output));
    let charts = outputs.into_iter().map(|output| {
        let mut chart = corner::chart(case, output);
        let mut gaps = Vec::new();
        for (layer, analysis) in overlay.analyses.iter().enumerate() {
            let Some(sweep) = analysis.sweep(case) else { continue };
            let Some(curve) = sweep.curve(output) else { continue };
            let name = &overlay.figures.designs[layer];
            chart.add(Series::line(name, &sweep.inputs, curve).in_layer(layer));
            let cause = corner::cause_of_gaps(analysis, case, output);
            gaps.extend(cause.map(|cause| format!("Gap in {name}: {cause}")));
        }
        chart.keep_flat_below(corner::FLAT);
        chart.remark = gaps.join(". ");
        chart
    });
    Section::new(corner::heading(case), [Block::Charts(charts.collect())])
}
