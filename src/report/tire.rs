//! The report of `jounce tire`. The terminal shows the same table.

use tire::{AtLoad, Contact, Forces, Side, Sweep, TireCurves, TireFigures};

use super::chart::{Axis, Chart, Series};
use super::page::{Block, Layer, Page, Section, Tone};
use super::table::{Table, fixed};

const AXES: &str = "Axes are ISO-W, on the tire's own side: x forward, y to the left and z up. A \
    positive slip angle gives a negative lateral force, and a positive inclination leans the tire to \
    the right. Each curve stays within the file's fitted ranges.";

/// The HTML page of a tire's curves, with a layer for each load.
pub fn tire(result: &TireCurves) -> String {
    let figures = &result.figures;
    let layer_of = |load: f64| figures.loads.iter().position(|own| own.load_n == load).unwrap_or(0);
    let chart = |title: &str,
                 sweep,
                 x: (&str, fn(&Contact, &Forces) -> f64),
                 y: (&str, fn(&Forces) -> f64)| {
        let mut chart = Chart::new(title, Axis::new(x.0), Axis::new(y.0));
        for curve in result.curves.iter().filter(|curve| curve.sweep == sweep) {
            let Contact { load, slip_angle, .. } = curve.contacts[0];
            let along = Vec::from_iter(
                curve.contacts.iter().zip(&curve.forces).map(|(at, it)| x.1(at, it)),
            );
            let name = match sweep {
                Sweep::Combined => format!("{} deg", fixed(slip_angle.to_degrees(), 0)),
                _ => format!("{load:.0} N"),
            };
            let series = Series::line(name, &along, &Vec::from_iter(curve.forces.iter().map(y.1)));
            let series = if sweep == Sweep::Combined { series.labeled() } else { series };
            chart.add(series.in_layer(layer_of(load)));
        }
        chart
    };
    let slip_angle: (_, fn(&Contact, &Forces) -> f64) =
        ("Slip angle (deg)", |at, _| at.slip_angle.to_degrees());
    let mut combined =
        chart("Combined slip", Sweep::Combined, ("Fx (N)", |_, it| it.fx), ("Fy (N)", |it| it.fy));
    combined.subtitle = "Each line is at one slip angle".to_owned();
    let charts = vec![
        chart("Lateral force", Sweep::SlipAngle, slip_angle, ("Fy (N)", |it| it.fy)),
        chart("Aligning moment", Sweep::SlipAngle, slip_angle, ("Mz (N m)", |it| it.mz)),
        chart("Overturning moment", Sweep::SlipAngle, slip_angle, ("Mx (N m)", |it| it.mx)),
        chart(
            "Longitudinal force",
            Sweep::SlipRatio,
            ("Slip ratio", |at, _| at.slip_ratio),
            ("Fx (N)", |it| it.fx),
        ),
        chart(
            "Camber thrust",
            Sweep::Inclination,
            ("Inclination (deg)", |at, _| at.inclination.to_degrees()),
            ("Fy (N)", |it| it.fy),
        ),
        combined,
    ];
    let warnings = figures.warnings.iter().map(|warning| Block::notice(Tone::Warning, warning));
    let table = Block::Table(Table::of_rows(&tire_rows(figures)));
    let sections = [
        Section::new("Figures", warnings.chain([Block::Text(tire_in_words(figures)), table])),
        Section::new("Curves", [Block::Charts(charts)]),
        Section::new("Definitions", [Block::text(AXES)]),
    ];
    let layer =
        |own: &AtLoad| Layer { name: format!("{:.0} N", own.load_n), shown: true, baseline: false };
    Page::new("Tire", &result.tire.path, figures.loads.iter().map(layer).collect(), sections)
        .render()
}

/// What kind of tire it is, in a sentence.
pub(crate) fn tire_in_words(figures: &TireFigures) -> String {
    format!(
        "{}, a {} tire of {:.0} mm and {:.0} N/mm, fitted around {:.0} N.",
        figures.version,
        if figures.side == Side::Left { "left" } else { "right" },
        figures.unloaded_radius_mm,
        figures.vertical_rate_n_per_mm,
        figures.nominal_load_n
    )
}

/// A row for each figure, with a column for each load.
pub(crate) fn tire_rows(figures: &TireFigures) -> Vec<Vec<String>> {
    let row = |label: &str, decimals: usize, of: fn(&AtLoad) -> f64| {
        let values = figures.loads.iter().map(|own| fixed(of(own), decimals));
        [label.to_owned()].into_iter().chain(values).collect()
    };
    vec![
        row("Load, N", 0, |it| it.load_n),
        row("Cornering stiffness, N/deg", 0, |it| it.cornering_stiffness_n_per_deg),
        row("Camber stiffness, N/deg", 0, |it| it.camber_stiffness_n_per_deg),
        row("Slip stiffness, N/%", 0, |it| it.slip_stiffness_n_per_pct),
        row("Lateral friction", 2, |it| it.lateral_friction),
        row("Slip angle of its peak, deg", 1, |it| it.peak_slip_angle_deg),
        row("Longitudinal friction", 2, |it| it.longitudinal_friction),
        row("Pneumatic trail, mm", 1, |it| it.trail_mm),
        row("Relaxation length, mm", 0, |it| it.relaxation_length_mm),
    ]
}
