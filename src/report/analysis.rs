//! The report of `jounce analyze`.

use std::path::Path;
use std::slice;

use suspension::{Analysis, Output, Suspension, Sweep};

use super::chart::Series;
use super::corner;
use super::page::{Block, Layer, Page, Section, Tone};
use super::table::{Cell, Row, Table, significant};
use crate::jobs::analyze::Summary;

/// No rig resolves a change this small, in any output's unit.
const FLAT: f64 = 0.005;

pub(crate) fn analysis(
    file: &Path,
    suspension: &Suspension,
    analysis: &Analysis,
    summary: &Summary,
) -> String {
    let lock_ups = summary.lock_ups.iter().map(|lock_up| Block::notice(Tone::Bad, lock_up));
    let warnings = summary.warnings.iter().enumerate().map(|(index, warning)| {
        let is_finding = index < summary.findings.len();
        Block::notice(if is_finding { Tone::Bad } else { Tone::Warning }, warning)
    });
    let mut sections = vec![
        Section::new("Warnings", lock_ups.chain(warnings)),
        corner::gradients_and_linkage(slice::from_ref(suspension)),
    ];
    sections.extend(analysis.sweeps.iter().map(|sweep| curves(analysis, sweep)));
    let listed = |output| suspension.cases().any(|case| analysis.curve(case, output).is_some());
    sections
        .extend([peak_loads(analysis), Section::new("Definitions", corner::definitions(listed))]);
    let layer = Layer { name: "Value".to_owned(), shown: true, baseline: false };
    Page::new("Suspension analysis", file, vec![layer], sections).render()
}

/// The largest size of each force and couple, and where it is reached.
fn peak_loads(analysis: &Analysis) -> Section {
    let rows = (0..analysis.sweeps[0].loads.len()).map(|load| {
        let values = analysis.sweeps.iter().flat_map(|sweep| {
            sweep.loads[load].1.iter().zip(&sweep.inputs).map(move |row| (row, sweep))
        });
        let peak = values
            .filter(|((value, _), _)| value.is_finite())
            .rev()
            .max_by_key(|((value, _), _)| value.abs().round() as u64);
        let cells = peak.map(|((&value, input), sweep)| {
            let place = format!(
                "{} at {} {}",
                corner::heading(sweep.case),
                significant(*input),
                sweep.case.input().unit()
            );
            [
                Cell::text(&analysis.sweeps[0].loads[load].0),
                Cell::fixed(value, 0),
                Cell::text(place),
            ]
        });
        cells.map(Row::from)
    });
    Section::new(
        "Peak loads",
        [Block::Table(Table::new(&["Load", "Peak", "Where"], &[], rows.flatten()))],
    )
}

fn curves(analysis: &Analysis, sweep: &Sweep) -> Section {
    let mut curves: Vec<_> = sweep.curves.iter().collect();
    // Bare coordinates say least, so they come last.
    curves.sort_by_key(|(output, _)| {
        use Output::*;
        matches!(output, WheelCenterX | WheelCenterY | WheelCenterZ | PatchX | PatchY | PatchZ)
    });
    let charts = curves.into_iter().map(|(output, curve)| {
        let mut chart = corner::chart(sweep.case, *output);
        chart.add(Series::line(output.label(), &sweep.inputs, curve).in_layer(0));
        chart.keep_flat_below(FLAT);
        if let Some(cause) = corner::cause_of_gaps(analysis, sweep.case, *output) {
            chart.remark = format!("Gap: {cause}");
        }
        chart
    });
    Section::new(corner::heading(sweep.case), [Block::Charts(charts.collect())])
}
