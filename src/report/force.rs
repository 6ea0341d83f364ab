//! The reports of `jounce force train` and `jounce force test`.

use std::path::Path;

use damper::{
    ActiveDamper, Assessment, Command, Learning, PERIOD, RoadFigures, RoadRuns, ScenarioFigures,
    Split, Tracking, TrackingFigures, Training,
};
use input::Wording;

use super::chart::{Axis, Chart, Series};
use super::markup::capitalized;
use super::page::{Block, Layer, Page, Section, Tone};
use super::table::{Cell, Row, Table};

const PARTS: [&str; 3] = ["Training", "Validation", "Test"];
const CONTROLLERS: [&str; 3] = ["Network and PID", "PID alone", "Network alone"];

fn layers(names: [&str; 3]) -> Vec<Layer> {
    names.map(|name| Layer { name: name.to_owned(), shown: true, baseline: false }).into()
}

/// The HTML report of a training. The page shows the last part of `name`, such as its folder.
pub fn training(training: &Training, name: &Path, wording: Wording) -> String {
    let Training { controller, learning, .. } = training;
    let warnings = training
        .warnings()
        .into_iter()
        .map(|warning| Block::notice(Tone::Warning, &warning.worded(wording)));
    let correlations = Row {
        cells: vec![Cell::text("R")],
        layers: splits(learning)
            .iter()
            .map(|split| vec![Cell::fixed(split.correlation(), 4)])
            .collect(),
    };
    let note = "Commands are scaled to ±1. Each part has its own quarter seconds of the log.";
    let sections = [
        Section::new("Warnings", warnings),
        Section::new(
            "The inverse network",
            [
                Block::text(note),
                Block::Table(Table::new(&["Regression"], &[""], [correlations])),
                learning_charts(learning),
            ],
        ),
        Section::new(
            "The damper",
            [
                Block::text("The physical model, at a stroke of ±20 mm and 2 Hz."),
                dyno_charts(&controller.damper),
            ],
        ),
    ];
    Page::new("Force controller", name, layers(PARTS), sections).render()
}

/// The parts of a log, in the order of [`PARTS`].
fn splits(learning: &Learning) -> [&Split; 3] {
    [&learning.training, &learning.validation, &learning.test]
}

/// The training curve, the errors' histogram, and the network's commands against the logged ones.
fn learning_charts(learning: &Learning) -> Block {
    // The histogram has 20 bins of this width, around zero.
    const BIN: f64 = 0.02;
    let squared = Axis { logarithmic: true, ..Axis::new("Mean squared error") };
    let mut curve = Chart::new("Training curve", Axis::new("Epoch"), squared);
    let mut histogram = Chart::new(
        "Error histogram",
        Axis::new("Error; the end bins hold the rest"),
        Axis::new("% of the part"),
    );
    let mut regression =
        Chart::new("Regression", Axis::new("Logged command"), Axis::new("The network's"));
    let epochs: Vec<_> = (1..=learning.epochs()).map(|epoch| epoch as f64).collect();
    let edges: Vec<_> = (-10..=10).map(|bin| BIN * f64::from(bin)).collect();
    for (part, Split { errors, targets, outputs }) in splits(learning).into_iter().enumerate() {
        curve.add(Series::line(PARTS[part], &epochs, errors).in_layer(part));
        let pairs = || targets.iter().zip(outputs).map(|(&x, &y)| (f64::from(x), f64::from(y)));
        let mut shares = [0.0; 21];
        for (target, output) in pairs() {
            // The cast stops at 0, so both end bins take the errors beyond them.
            let bin = (((output - target) / BIN + 10.0) as usize).min(19);
            shares[bin] += 100.0 / targets.len() as f64;
        }
        // A chart of steps needs a value at the last edge too.
        shares[20] = shares[19];
        histogram.add(Series::steps(PARTS[part], &edges, &shares).in_layer(part));
        regression.add(Series::cloud(PARTS[part], pairs().take(900)).in_layer(part));
    }
    Block::Charts(vec![curve, histogram, regression])
}

/// Force against velocity, for three currents and for three flows of the pump.
fn dyno_charts(damper: &ActiveDamper) -> Block {
    // A command is two valve currents in A and the pump's flow in m³/s. These are their upper limits.
    let [[_, current], _, [_, flow]] = damper.limits();
    let chart = |title: &str, commands: [(String, Command); 3]| {
        let mut chart =
            Chart::new(title, Axis::new("Velocity, in extension (m/s)"), Axis::new("Force (N)"));
        let names = commands.each_ref().map(|(name, _)| name.as_str());
        chart.subtitle = format!("{}, by rising force in extension", names.join(", "));
        for (name, command) in commands {
            let samples = damper.dyno_loop(command);
            let (velocities, forces): (Vec<_>, Vec<_>) =
                samples.iter().step_by(2).map(|at| (at.velocity, at.force)).unzip();
            chart.add(Series::line(name, &velocities, &forces));
        }
        chart
    };
    let by_current = [0.0, 0.25 * current, 0.5 * current]
        .map(|amperes| (format!("{amperes:.2} A"), [amperes, amperes, 0.0]));
    let by_flow = [-flow, 0.0, flow]
        .map(|flow| (format!("{:.0} l/min", 6e4 * flow), [0.5 * current, 0.5 * current, flow]));
    Block::Charts(vec![
        chart("By current, with no pump flow", by_current),
        chart("By pump flow, at half the current", by_flow),
    ])
}

/// The HTML report of a controller's tests. The page shows the last part of `name`.
pub fn assessment(assessment: &Assessment, name: &Path) -> String {
    let figures = assessment.figures();
    let row = |name: &str, compared: &ScenarioFigures| {
        let cells = |run: TrackingFigures| {
            let settling = run.settling_ms.map_or(Cell::number("–"), |time| Cell::fixed(time, 0));
            vec![Cell::fixed(100.0 * run.rms_error_share, 2), settling]
        };
        Row {
            cells: vec![Cell::text(capitalized(name))],
            layers: compared.each().map(cells).into(),
        }
    };
    let rows = figures.scenarios.iter().map(|(name, compared)| row(name, compared));
    let errors = Table::new(&["Demand"], &["RMS error (% of span)", "Within 5% after (ms)"], rows);
    let forces = assessment.scenarios.iter().map(|runs| {
        force_chart(
            &capitalized(runs.scenario.name()),
            &[&runs.both, &runs.pid_alone, &runs.network_alone],
        )
    });
    let rows = figures.roads.iter().map(|(name, RoadFigures { active, passive })| {
        let values = [
            active.peak_m_per_s2,
            passive.peak_m_per_s2,
            active.rms_m_per_s2,
            passive.rms_m_per_s2,
        ];
        let [peak, passive_peak, rms, passive_rms] = values.map(|value| Cell::fixed(value, 2));
        Row::from([Cell::text(capitalized(name)), peak, passive_peak, rms, passive_rms])
    });
    let columns = ["Body acceleration (m/s²)", "Peak", "Peak, passive", "RMS", "RMS, passive"];
    let drives = assessment.roads.iter().flat_map(road_charts);
    let sections = [
        Section::new("On the rig", [Block::Table(errors), Block::Charts(forces.collect())]),
        Section::new(
            "In the quarter car",
            [
                Block::text(
                    "The bump is 70 mm high; the waves are ±30 mm at 4 Hz, where the rod outruns the pump.",
                ),
                Block::Table(Table::new(&columns, &[], rows)),
                Block::Charts(drives.collect()),
            ],
        ),
    ];
    Page::new("Force loop", name, layers(CONTROLLERS), sections).render()
}

/// A line through values that are a control period apart.
fn in_time(name: &str, values: &[f64]) -> Series {
    Series::line(
        name,
        &(0..values.len()).map(|row| row as f64 * PERIOD).collect::<Vec<_>>(),
        values,
    )
}

/// The demand, and the force under each controller in the order of [`CONTROLLERS`].
fn force_chart(title: &str, runs: &[&Tracking]) -> Chart {
    let mut chart = Chart::new(title, Axis::new("Time (s)"), Axis::new("Force (N)"));
    for (layer, run) in runs.iter().enumerate().rev() {
        chart.add(in_time(CONTROLLERS[layer], &run.delivered).in_layer(layer));
    }
    chart.subtitle = "the demand is black".to_owned();
    chart.add(in_time("Demanded", &runs[0].demanded));
    chart
}

/// The damper's force and the body's acceleration on one road.
fn road_charts(RoadRuns { road, active, passive }: &RoadRuns) -> [Chart; 2] {
    let name = road.name();
    let mut body =
        Chart::new(format!("Body on the {name}"), Axis::new("Time (s)"), Axis::new("m/s²"));
    body.subtitle = "the passive car is black".to_owned();
    body.add(in_time("Passive", &passive.accelerations));
    body.add(in_time(CONTROLLERS[0], &active.accelerations).in_layer(0));
    [force_chart(&format!("Force on the {name}"), &[&active.tracking]), body]
}
