//! The reports of `jounce twin`.

use std::path::Path;

use learn::{Scaling, Scores};
use table::Quantity;
use twin::{
    Ablation, Fit, FitFigures, Histogram, Log, Monitoring, MonitoringFigures, ScaledErrors, Twin,
    Window,
};

use super::chart::{Axis, Chart, Series, Stroke};
use super::markup::capitalized;
use super::page::{Block, Layer, Page, Section, Tone};
use super::table::{Cell, Row, Table, count, significant};

const MOST_CLOUD_POINTS: usize = 1500;
/// The rows that are shown around the largest error.
const CLOSE_UP_ROWS: usize = 500;
const MOST_LOGS_DRAWN: usize = 4;

/// The measurements are layer 0, and the twin is layer 1.
fn layers() -> Vec<Layer> {
    ["Measured", "Twin"]
        .map(|name| Layer { name: name.to_owned(), shown: true, baseline: false })
        .into()
}

/// Draws the measurements wide under a thin twin, since a good twin would hide an equal line.
fn add_both(chart: &mut Chart, measured: Series, predicted: Series) {
    chart.add(measured.in_layer(0).with_stroke(Stroke::Wide));
    chart.add(predicted.in_layer(1).with_stroke(Stroke::Thin));
}

fn number(value: f64) -> Cell {
    Cell::number(significant(value))
}

/// Every score of a fit, under its name in a table.
pub(crate) fn named_scores(figures: &FitFigures) -> [(&'static str, Scores); 5] {
    [
        ("The twin, in free run", figures.test),
        ("A straight line", figures.baselines.linear),
        ("The mean", figures.baselines.mean),
        ("The twin, one step ahead", figures.one_step),
        ("The last value", figures.baselines.last_value),
    ]
}

/// The HTML report of a fit. The page shows the last part of `name`, such as its folder.
pub fn fit(fit: &Fit, name: &Path) -> String {
    let figures = fit.figures();
    // If the twin does not beat its baselines, the first warning says so.
    let tone =
        |index| if index == 0 && !figures.beats_baselines { Tone::Bad } else { Tone::Warning };
    let warnings = figures
        .warnings
        .iter()
        .enumerate()
        .map(|(index, warning)| Block::notice(tone(index), warning));
    let scores = named_scores(&figures).map(|(name, scores)| {
        Row::from([
            Cell::text(name),
            number(scores.rmse),
            number(scores.mae),
            Cell::fixed(scores.r2, 4),
        ])
    });
    let candidates = figures.candidates.iter().map(|(&kind, &error)| {
        let kept = if kind == figures.kind { "kept" } else { "" };
        Row::from([
            Cell::text(capitalized(&kind.replace('_', " "))),
            number(error),
            Cell::text(kept),
        ])
    });
    let method = format!(
        "The {} test rows were set aside first: {}. They are scored as they were logged. A free run has the inputs \
         alone; one step ahead it also has the last measured output.",
        count(figures.test.rows),
        if figures.test_logs.is_empty() { "the end of each log" } else { "whole logs" },
    );
    let ranges = figures.ranges.iter().map(|(name, range)| {
        let [least, most] = range.values.map(number);
        let [least_rate, most_rate] = range.rates.map(number);
        Row::from([Cell::text(name), least, most, least_rate, most_rate])
    });
    let mut sections = vec![
        Section::new("Warnings", warnings),
        Section::new(
            "Against the baselines",
            [
                Block::Text(method),
                Block::Table(Table::new(
                    &[&fit.twin.columns.output, "RMSE", "MAE", "R²"],
                    &[],
                    scores,
                )),
                Block::Table(Table::new(&["Kind", "Validation RMSE", ""], &[], candidates)),
            ],
        ),
        Section::new(
            "Where it may be trusted",
            [
                Block::text(
                    "It has seen each input over this range, but not every combination of them.",
                ),
                Block::Table(Table::new(
                    &["Input", "From", "To", "Rate from (per s)", "To"],
                    &[],
                    ranges,
                )),
            ],
        ),
    ];
    let tested =
        fit.logs.iter().zip(&fit.held_out).filter(|(_, values)| values.iter().any(|v| !v.is_nan()));
    sections.extend(tested.take(MOST_LOGS_DRAWN).map(|(log, predicted)| {
        let title = format!("Test rows of {}", log.path.file_name().unwrap_or_default().display());
        let mut charts = histories(&fit.twin.columns.output, log, predicted);
        charts.extend(loops(&fit.twin, log, predicted));
        Section::new(title, [Block::Charts(charts)])
    }));
    Page::new("Twin", name, layers(), sections).render()
}

/// The measured and the predicted output, whole and from close by, and their difference.
fn histories(output: &str, log: &Log, predicted: &[f64]) -> Vec<Chart> {
    let is_known = |value: &f64| !value.is_nan();
    let first = predicted.iter().position(is_known).unwrap_or(0);
    let rows = first..predicted.iter().rposition(is_known).map_or(first, |last| last + 1);
    let chart = |title: &str| Chart::new(title, Axis::new("Time (s)"), Axis::new(output));
    let both = |title, rows: std::ops::Range<usize>| {
        let mut chart = chart(title);
        let times = &log.times[rows.clone()];
        let measured = Series::line("Measured", times, &log.outputs[rows.clone()]);
        add_both(&mut chart, measured, Series::line("Twin", times, &predicted[rows]));
        chart
    };
    let errors: Vec<_> = rows.clone().map(|row| log.outputs[row] - predicted[row]).collect();
    // `max` takes a missing error as zero.
    let size = |index: usize| errors[index].abs().max(0.0);
    let worst = (0..errors.len()).max_by(|&a, &b| size(a).total_cmp(&size(b)));
    let start = first + worst.unwrap_or(0).saturating_sub(CLOSE_UP_ROWS / 2);
    let mut residuals = chart("Residuals");
    let error_line = Series::line("Measured less twin", &log.times[rows.clone()], &errors);
    residuals.add(error_line.in_layer(1).with_stroke(Stroke::Thin));
    vec![
        both("In free run", rows.clone()),
        both("Around the largest error", start..rows.end.min(start + CLOSE_UP_ROWS)),
        residuals,
    ]
}

/// The output against the rod's velocity and its displacement. The displacement is the first
/// input that is a length or else the first of all, and a velocity that was not logged is its rate.
fn loops(twin: &Twin, log: &Log, predicted: &[f64]) -> [Chart; 2] {
    let names = &twin.columns.inputs;
    let width = log.width();
    let find = |wanted| {
        twin.units[..width].iter().position(|unit| unit.is_some_and(|unit| unit.quantity == wanted))
    };
    let position = find(Quantity::Length).unwrap_or(0);
    let velocity = find(Quantity::Velocity);
    let value = |row: usize, input: usize| log.inputs[row * width + input];
    let rate = |row: usize| match velocity {
        Some(velocity) => value(row, velocity),
        None => {
            (value(row + 2, position) - value(row - 2, position))
                / (log.times[row + 2] - log.times[row - 2])
        }
    };
    let rows: Vec<_> =
        (2..predicted.len().saturating_sub(2)).filter(|&row| !predicted[row].is_nan()).collect();
    let rows = || rows.iter().copied().step_by(rows.len().div_ceil(MOST_CLOUD_POINTS).max(1));
    let chart = |title: &str, axis: String, x: &dyn Fn(usize) -> f64| {
        let mut chart = Chart::new(title, Axis::new(axis), Axis::new(&twin.columns.output));
        let cloud =
            |name, outputs: &[f64]| Series::cloud(name, rows().map(|row| (x(row), outputs[row])));
        add_both(&mut chart, cloud("Measured", &log.outputs), cloud("Twin", predicted));
        chart
    };
    let rate_axis = velocity
        .map_or(format!("Rate of {} (per s)", names[position]), |input| names[input].clone());
    [
        chart("Against velocity", rate_axis, &rate),
        chart("Against displacement", names[position].clone(), &|row| value(row, position)),
    ]
}

/// The monitor's finding, as a sentence without its period.
pub(crate) fn verdict(figures: &MonitoringFigures) -> String {
    match [figures.alarm_s, figures.onset_s, figures.gain, figures.offset] {
        [Some(alarm), Some(onset), Some(gain), Some(offset)] => format!(
            "ALARM at {alarm:.1} s: the damper departed from its twin near {onset:.1} s. Since then its output has changed by {:+.1}% in size, and by {} in its mean",
            100.0 * gain,
            significant(offset)
        ),
        _ if figures.judged_share < 0.95 => format!(
            "No alarm in the {:.0}% of the log that could be judged",
            100.0 * figures.judged_share
        ),
        _ => "No alarm: the damper stays with its twin".to_owned(),
    }
}

/// The HTML report of a log against its twin.
pub fn monitoring(monitoring: &Monitoring) -> String {
    let Monitoring { output, log, prediction, watch, figures } = monitoring;
    let verdict =
        Block::notice(if figures.alarm { Tone::Bad } else { Tone::Good }, &verdict(figures));
    let warnings = figures.warnings.iter().map(|warning| Block::notice(Tone::Warning, warning));
    let times: Vec<_> = watch.windows.iter().map(|window| window.time).collect();
    // The first and the last time, which the scaling takes to −1 and 1.
    let span = Scaling::min_max(&times, 1);
    let ends = [-1.0, 1.0].map(|end| span.undo(0, end));
    let chart = |title: &str, axis: &str, [low, high]: [f64; 2], of: fn(&Window) -> f64| {
        let mut chart = Chart::new(title, Axis::new("Time (s)"), Axis::new(axis));
        chart.add(Series::band(&ends, &[low; 2], &[high; 2]).named("Healthy"));
        chart.add(
            Series::line(title, &times, &watch.windows.iter().map(of).collect::<Vec<_>>())
                .in_layer(1),
        );
        chart
    };
    let gain = 100.0 * figures.thresholds.gain;
    let error = figures.thresholds.error;
    let charts = vec![
        chart("Gain", "% more than the twin", [-gain, gain], |window| 100.0 * window.gain),
        chart("Error", "Times the healthy error", [0.0, error], |window| window.error),
    ];
    let sections = [
        Section::new("Verdict", [verdict].into_iter().chain(warnings)),
        Section::new("Over the last four seconds", [Block::Charts(charts)]),
        Section::new("The log", [Block::Charts(histories(output, log, &prediction.values))]),
    ];
    Page::new("Damper monitor", &log.path, layers(), sections).render()
}

/// The HTML report of an ablation. The page shows the last part of `name`, such as its folder.
pub fn ablation(ablation: &Ablation, name: &Path) -> String {
    let Ablation { output, figures, histograms } = ablation;
    let title = |name: &str| capitalized(&name.replace('_', " "));
    let cells = |errors: ScaledErrors| {
        vec![Cell::fixed(errors.r2, 3), number(errors.mse), number(errors.mae)]
    };
    let rows = figures.variants.iter().map(|(name, variant)| Row {
        cells: vec![Cell::text(title(name))],
        layers: variant.each().map(cells).into(),
    });
    let blank = || [(); 3].map(|()| Cell::number("–")).into();
    let last_value = Row {
        cells: vec![Cell::text("The last value, with no network")],
        layers: vec![cells(figures.last_value), blank(), blank()],
    };
    let histograms =
        figures.variants.keys().zip(histograms).map(|(name, Histogram { edges, counts })| {
            let mut chart = Chart::new(title(name), Axis::new(output), Axis::new("Training rows"));
            // A chart of steps needs a value at the last edge too.
            let heights: Vec<_> =
                counts.iter().chain(counts.last()).map(|&rows| rows as f64).collect();
            chart.add(Series::steps("Rows", edges, &heights));
            chart
        });
    let note = "Each row adds a step to the one above. Splitting afterwards scores prepared rows whose copies were trained \
        on, so it says nothing of another run. Errors are shares of the output's range.";
    let table = Table::new(&["Preparation"], &["R²", "MSE", "MAE"], rows.chain([last_value]));
    let sections = [
        Section::new("The paper's network", [Block::text(note), Block::Table(table)]),
        Section::new("Histograms", [Block::Charts(histograms.collect())]),
    ];
    let layers = ["Held out first", "Split afterwards", "Likewise, nearest row"]
        .map(|name| Layer { name: name.to_owned(), shown: true, baseline: false });
    Page::new("Ablation", name, layers.into(), sections).render()
}
