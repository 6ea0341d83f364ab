//! The report of `jounce correlate`: the measured curves under the model's, before and after the fit.

use study::{CorrelatedCurve, Correlation, CorrelationSummary, FittedValue, Packaging, Reading};

use super::chart::{Chart, Series};
use super::corner;
use super::page::{Block, Layer, Page, Section, Tone};
use super::table::{Cell, Row, Table, as_typed, decimals_for, fixed, significant};

/// A chart shows at most about this many of a rig's readings.
const MOST_READINGS: usize = 600;

/// The HTML page of a correlation: the values with their intervals, and each curve.
pub fn correlation(correlation: &Correlation) -> String {
    let Correlation { study, fitted, curves, summary } = correlation;
    let warnings = summary.warnings.iter().map(|it| Block::Notice(Tone::Warning, format!("{it}.")));
    let explanation = Block::text(
        "Gray dots are the rig's readings, and dark dots are the points that were fitted: the middle \
         of a hysteresis loop. Unless a curve is absolute, the model's are shifted to the rig's zero.",
    );
    let suspensions: Vec<_> = study.suspension().into_iter().chain([fitted]).cloned().collect();
    let is_shown = |output| curves.iter().any(|curve| curve.measured.output == output);
    let sections = [
        Section::new("Warnings", warnings),
        values(summary),
        Section::new("Curves", [explanation, Block::Charts(curves.iter().map(chart).collect())]),
        Section::new("How well each curve fits", [fits(correlation)]),
        Section::new(
            "Gradients and linkage",
            corner::gradients_and_linkage(&suspensions, &Packaging::default()),
        ),
        Section::new("Definitions", corner::definitions(is_shown)),
    ];
    let layers = vec![
        Layer { name: "Before".into(), shown: true, baseline: true },
        Layer { name: "After".into(), shown: true, baseline: false },
    ];
    Page::new("Correlation with a K&C rig", study.source().path(), layers, sections).render()
}

/// A value before and after the fit, and its interval, to the digits that the interval warrants.
pub(crate) fn fitted_value(value: &FittedValue) -> [String; 3] {
    let before = as_typed(&[value.before]);
    if !value.identified {
        return [before.clone(), before, "unidentified".into()];
    }
    let [lower, upper] = value.interval;
    let number = |number| fixed(number, decimals_for(upper - lower, 2));
    [before, number(value.after), format!("{} to {}", number(lower), number(upper))]
}

/// Sentences on the values that the data cannot identify, if there are any.
pub(crate) fn unidentified(summary: &CorrelationSummary) -> Vec<String> {
    let left = (!summary.unidentified.is_empty()).then(|| {
        "The data cannot narrow the unidentified values, so they are left as they were.".to_owned()
    });
    let together = |names: &Vec<String>| format!("Seen only in combination: {}", names.join(", "));
    left.into_iter().chain(summary.combinations.iter().map(together)).collect()
}

fn values(summary: &CorrelationSummary) -> Section {
    let rows = summary.values.iter().map(|(name, value)| {
        let [before, after, interval] = fitted_value(value).map(Cell::number);
        let interval = if value.identified { interval } else { interval.with_tone(Tone::Warning) };
        Row::from([Cell::text(name), before, after, interval])
    });
    let table = Block::Table(Table::new(&["Value", "Before", "After", "90% interval"], &[], rows));
    let sentences = unidentified(summary).into_iter().map(Block::Text);
    Section::new("Fitted values", [table].into_iter().chain(sentences))
}

fn fits(correlation: &Correlation) -> Block {
    let curves = correlation.curves.iter().zip(&correlation.summary.curves);
    let rows = curves.map(|(CorrelatedCurve { measured, .. }, (name, fit))| {
        let number = |value: Option<f64>| Cell::number(value.map_or("–".into(), significant));
        Row::from([
            Cell::text(name),
            Cell::text(measured.column.as_deref().unwrap_or("the band's middle")),
            number(Some(fit.rms_before)),
            number(Some(fit.rms_after)),
            number(Some(fit.noise)),
            number(fit.offset),
            number(fit.hysteresis),
        ])
    });
    let columns = ["Curve", "From", "RMS before", "RMS after", "Noise", "Offset", "Hysteresis"];
    Block::Table(Table::new(&columns, &[], rows))
}

fn chart(curve: &CorrelatedCurve) -> Chart {
    let measured = &curve.measured;
    let mut chart = corner::chart(measured.case, measured.output);
    chart.subtitle = corner::heading(measured.case);
    let pair = |reading: &Reading| (reading.at, reading.value);
    let stride = measured.readings.len().div_ceil(MOST_READINGS);
    chart.add(Series::points("Reading", measured.readings.iter().step_by(stride).map(pair)));
    chart.add(Series::cloud("Measured", measured.points.iter().map(pair)));
    for (layer, (name, rows)) in
        [("Before", &curve.before), ("After", &curve.after)].iter().enumerate()
    {
        let (inputs, values): (Vec<_>, Vec<_>) = rows.iter().map(pair).unzip();
        chart.add(Series::line(*name, &inputs, &values).in_layer(layer));
    }
    chart.keep_flat_below(corner::FLAT);
    chart
}
