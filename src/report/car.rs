//! What the reports of a whole car share.

use vehicle::{Figures, Group, Response};

use super::chart::{Axis, Chart, Series};
use super::page::{Block, Layer};
use super::table::{Cell, Row, Table, significant};
use super::terminal::shown;

/// The wheels' names as layers, in the car's order.
pub const WHEEL_NAMES: [&str; 4] = ["Front left", "Front right", "Rear left", "Rear right"];

/// The conventions of the car's charts.
pub const SIGNS: &str = "The car's axes are those of ISO 8855: x forward, y to the left and z up. \
    Yaw rate and lateral acceleration are positive in a left turn. Positive roll lowers the right \
    side, and positive pitch lowers the nose. Positive wheel travel is bump.";

/// The first layer is the body, and the next four are the wheels.
pub fn layers() -> Vec<Layer> {
    let layer = |name: &str| Layer { name: name.to_owned(), shown: true, baseline: false };
    ["Car"].into_iter().chain(WHEEL_NAMES).map(layer).collect()
}

/// A table of those figures whose group is `wanted`.
pub fn figure_table(figures: &Figures, wanted: impl Fn(Group) -> bool) -> Block {
    let rows =
        figures.iter().filter(|(figure, _)| wanted(figure.group())).map(|(figure, value)| {
            Row::from([
                Cell::text(figure.label()),
                Cell::number(significant(value)),
                Cell::text(figure.unit()),
            ])
        });
    Block::Table(Table::new(&["Figure", "Value", "Unit"], &[], rows))
}

/// The figures for a terminal, a line each.
pub(crate) fn figure_lines(figures: &Figures) -> String {
    let width = figures.iter().map(|(figure, _)| figure.label().len()).max().unwrap_or(0);
    let line = |(figure, value): (vehicle::Figure, f64)| {
        format!("{:<width$}{:>11} {}", figure.label(), shown(value), figure.unit())
            .trim_end()
            .to_owned()
            + "\n"
    };
    figures.iter().map(line).collect()
}

/// The gain and the phase of each signal over frequency.
pub fn response_charts(response: &Response) -> Block {
    let chart = |title: String, unit: &str, values: &[f64]| {
        let frequency = Axis { logarithmic: true, ..Axis::new("Frequency (Hz)") };
        let mut chart = Chart::new(title, frequency, Axis::new(unit));
        chart.add(Series::line("Car", &response.frequencies_hz, values).in_layer(0));
        chart
    };
    let signals = || Response::SIGNALS.iter().enumerate();
    let gains = signals().map(|(index, (_, label, unit))| {
        let unit = unit.replace("_per_", "/").replace("per_", "1/");
        chart(format!("{label} per steer"), &unit, &response.gains[index])
    });
    let phases = signals().map(|(index, (_, label, _))| {
        chart(format!("{label}, phase"), "deg", &response.phases_deg[index])
    });
    Block::Charts(gains.chain(phases).collect())
}
