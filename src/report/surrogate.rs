//! How well a search's surrogates predict: the paper's Figure A1, and its Tables A1 and 5.

use search::surrogate::{Agreement, Phases, Quality};
use study::SurrogateSummary;

use super::chart::{Axis, Chart, Series};
use super::page::{Block, Section};
use super::table::{Cell, Row, Table, count, fixed};

/// Table A1's lowest R² and Spearman correlation of k.
const PAPER_GLOBAL: [f64; 2] = [0.936, 0.776];
const PAPER_LOCAL: [f64; 2] = [0.989, 0.933];

/// The most designs in one chart.
const POINTS: usize = 1000;

/// `first` is the quality of the first round's surrogate.
pub(super) fn section(summary: &SurrogateSummary, first: &Quality, is_local: bool) -> Section {
    let shown = |figure: Option<f64>| fixed(figure.unwrap_or(f64::NAN), 3);
    let objectives = summary.first.r2.iter().zip(&first.objectives);
    let charts = objectives
        .map(|((name, &r2), values)| chart(name, format!("R² {}", shown(r2)), values))
        .chain([chart(
            "k",
            format!("Spearman correlation {}", shown(summary.first.k_spearman)),
            &first.k,
        )]);

    let row = |name: String, held_out: String, figures: [Option<f64>; 2]| {
        let [r2, k] = figures.map(|figure| Cell::number(shown(figure)));
        Row::from([Cell::text(name), Cell::number(held_out), r2, k])
    };
    let rounds = [&summary.first].into_iter().chain(&summary.later_rounds).zip(1..);
    let rounds = rounds.map(|(quality, round)| {
        row(
            format!("Round {round}"),
            count(quality.held_out),
            [quality.lowest_r2(), quality.k_spearman],
        )
    });
    let (extent, printed) =
        if is_local { ("local", PAPER_LOCAL) } else { ("global", PAPER_GLOBAL) };
    let paper = row(
        format!("The paper's {extent} one, on its own model"),
        String::new(),
        printed.map(Some),
    );
    let columns = ["Surrogate", "Held-out designs", "Lowest R²", "Spearman correlation of k"];
    let blocks = [
        Block::text(
            "Every other figure on this page comes from the real model. The surrogate only chose \
             which designs to simulate. Here it is compared with simulated designs that had no \
             part in its training; the charts are of the first round.",
        ),
        Block::Table(Table::new(&columns, &[], rounds.chain([paper]))),
        Block::Table(effort(&summary.phases)),
        Block::Charts(charts.collect()),
    ];
    Section::new("Surrogate", blocks)
}

fn chart(name: &str, figure: String, values: &Agreement) -> Chart {
    let (case, output) = name.split_once('.').unwrap_or(("", name));
    let mut chart = Chart::new(output, Axis::new("Simulated"), Axis::new("Predicted"));
    chart.subtitle = if case.is_empty() { figure } else { format!("{case}; {figure}") };
    let points =
        || values.simulated.iter().copied().zip(values.predicted.iter().copied()).take(POINTS);
    chart.add(Series::points("Held-out designs", points()));
    let ends = [f64::min, f64::max].map(|end| points().map(|point| point.0).fold(f64::NAN, end));
    chart.add(Series::line("Exact", &ends, &ends));
    chart
}

fn effort(phases: &Phases) -> Table {
    let rows = [
        ("Simulating the sample", phases.sample),
        ("Training", phases.training),
        ("Searching the surrogate", phases.search),
        ("Validating", phases.validation),
    ];
    let rows = rows.map(|(name, phase)| {
        Row::from([
            Cell::text(name),
            Cell::number(count(phase.designs)),
            Cell::fixed(phase.seconds, 1),
        ])
    });
    Table::new(&["Phase", "Designs", "Wall time (s)"], &[], rows)
}
