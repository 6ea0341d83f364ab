//! The report of `jounce analyze`.

use suspension::{Analysis, PeakLoad, Sweep};

use super::chart::Series;
use super::corner;
use super::linkage::Linkage;
use super::page::{Block, Layer, Page, Section, Tone};
use super::table::{Cell, Row, Table, significant};

/// The HTML page of an analysis: its warnings, gradients, linkage, curves and peak loads.
pub fn analysis(analysis: &Analysis) -> String {
    let suspension = &analysis.suspension;
    // The left wheel of an unequal axle is a second layer.
    let (mut gradients, mut corners) = (vec![analysis.gradients.clone()], vec![suspension.clone()]);
    if let Some(left) = &analysis.left {
        gradients.push(left.gradients.clone());
        corners.push(suspension.mirror_image());
    }
    let at_rest = [corner::gradient_table(&gradients), Block::Linkage(Linkage::new(&corners))];
    let mut sections = vec![warnings(analysis), Section::new("Gradients and linkage", at_rest)];
    sections.extend(analysis.sweeps.iter().map(|sweep| curves(analysis, sweep)));
    sections.push(peak_loads(analysis));
    let is_shown = |output| analysis.sweeps.iter().any(|sweep| sweep.curve(output).is_some());
    sections.push(Section::new("Definitions", corner::definitions(is_shown)));
    let names = if analysis.left.is_some() { &["Right", "Left, mirrored"][..] } else { &["Value"] };
    // The left wheel is dashed, so that the right one shows through it where the two agree.
    let layer = |(index, &name): (usize, &&str)| Layer {
        name: name.into(),
        shown: true,
        baseline: index == 1,
    };
    let layers = names.iter().enumerate().map(layer);
    Page::new("Suspension analysis", suspension.path(), layers.collect(), sections).render()
}

/// Lock-ups and findings are shown as faults, and other doubts as warnings.
fn warnings(analysis: &Analysis) -> Section {
    let lock_ups = analysis.lock_ups.iter().map(ToString::to_string);
    let faults = lock_ups.chain(analysis.findings_in_words());
    let mut notices: Vec<_> = faults.map(|fault| Block::notice(Tone::Bad, &fault)).collect();
    notices.extend(analysis.doubts().iter().map(|doubt| Block::notice(Tone::Warning, doubt)));
    Section::new("Warnings", notices)
}

/// The largest size of each force and couple, and where it is reached.
fn peak_loads(analysis: &Analysis) -> Section {
    let rows = analysis.peak_loads().into_iter().map(|PeakLoad { name, value, case, at }| {
        let place =
            format!("{} at {} {}", corner::heading(case), significant(at), case.input().unit());
        Row::from([Cell::text(name), Cell::fixed(value, 0), Cell::text(place)])
    });
    Section::new("Peak loads", [Block::Table(Table::new(&["Load", "Peak", "Where"], &[], rows))])
}

/// A chart of each output in one load case.
fn curves(analysis: &Analysis, sweep: &Sweep) -> Section {
    let mut curves: Vec<_> = sweep.curves.iter().collect();
    curves.sort_by_key(|(output, _)| corner::is_coordinate(*output));
    let charts = curves.into_iter().map(|(output, curve)| {
        let mut chart = corner::chart(sweep.case, *output);
        chart.add(Series::line(output.label(), &sweep.inputs, curve).in_layer(0));
        let left =
            analysis.left.iter().flat_map(|left| &left.sweeps).find(|it| it.case == sweep.case);
        if let Some(curve) =
            left.and_then(|it| it.curve(*output)).filter(|_| !output.compares_wheels())
        {
            chart.add(Series::line(output.label(), &sweep.inputs, curve).in_layer(1));
        }
        chart.keep_flat_below(corner::FLAT);
        if let Some(cause) = corner::cause_of_gaps(analysis, sweep.case, *output) {
            chart.remark = format!("Gap: {cause}");
        }
        chart
    });
    Section::new(corner::heading(sweep.case), [Block::Charts(charts.collect())])
}
