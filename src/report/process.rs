//! The report of `jounce process train`.

use std::path::Path;

use ::process::{Advice, Aim, History, Trained};

use super::chart::{Axis, Chart, Series};
use super::page::{Block, Layer, Page, Section, Tone};
use super::table::{Cell, Row, Table, count, significant};
use crate::jobs::process::OBSERVATIONAL;
use crate::jobs::process::train::Summary;

/// The most points in a cloud.
const POINTS: usize = 600;

pub(crate) fn process(
    file: &Path,
    history: &History,
    trained: &Trained,
    worst: &[Advice],
    summary: &Summary,
) -> String {
    let shortfall = summary.shortfall.iter().map(|shortfall| Block::notice(Tone::Bad, shortfall));
    let warnings = summary.warnings.iter().map(|warning| Block::notice(Tone::Warning, warning));
    let caution = Block::Notice(Tone::Warning, OBSERVATIONAL.to_owned());
    let mut sections = vec![
        Section::new("Before you use it", shortfall.chain([caution]).chain(warnings)),
        skill(history, summary),
    ];
    if !summary.worst_rows.is_empty() {
        sections.extend([
            merits(worst, summary),
            Section::new("What advice does to them", [Block::Charts(effects(trained, worst))]),
        ]);
    }
    let layers = [("As they were", true), ("With advice", false)].map(|(name, baseline)| Layer {
        name: name.to_owned(),
        shown: true,
        baseline,
    });
    Page::new("Process", file, layers.into(), sections).render()
}

fn skill(history: &History, summary: &Summary) -> Section {
    let optional =
        |value: Option<f64>, shown: fn(f64) -> Cell| value.map_or(Cell::number("–"), shown);
    let rows = summary.objectives.iter().map(|(name, skill)| {
        let [score, mean, alone] = [Some(skill.score), Some(skill.mean), skill.observed_alone]
            .map(|score| optional(score, |score| Cell::fixed(score, 3)));
        let model = match skill.lack() {
            None => Cell::text(skill.model),
            Some(lack) => Cell::text(format!("{lack}: left out")).with_tone(Tone::Bad),
        };
        let measure = Cell::text(if skill.rmse.is_some() { "R²" } else { "Accuracy" });
        Row::from([
            Cell::text(name),
            model,
            measure,
            score,
            mean,
            alone,
            optional(skill.interval, |half| Cell::number(format!("±{}", significant(half)))),
        ])
    });
    let table = Table::new(
        &["Objective", "Model", "", "Score", "The mean", "Observed inputs alone", "90% interval"],
        &[],
        rows,
    );
    let numbers = history.objectives.iter().zip(&history.measured).zip(summary.objectives.values());
    let charts = numbers
        .filter(|((objective, _), _)| !matches!(objective.aim, Aim::Class { .. }))
        .map(|((objective, measured), skill)| {
            let pairs = measured
                .iter()
                .copied()
                .zip(skill.predicted.iter().copied())
                .filter(|(a, b)| !(a + b).is_nan());
            let mut chart =
                Chart::new(&objective.name, Axis::new("Measured"), Axis::new("Predicted, unseen"));
            chart.add(Series::cloud("Rows", pairs.step_by(skill.rows.div_ceil(POINTS).max(1))));
            chart
        });
    let method = format!(
        "Of {} rows, {} were held out to choose and to score the models. The models that give advice have since seen them too.",
        count(summary.rows),
        summary.split
    );
    Section::new(
        "How well each quality is predicted",
        [Block::Text(method), Block::Table(table), Block::Charts(charts.collect())],
    )
}

fn merits(worst: &[Advice], summary: &Summary) -> Section {
    let rows = ["Agent, then gradient", "Agent alone", "Gradient alone"]
        .into_iter()
        .zip(summary.worst_rows.values())
        .map(|(name, own)| {
            let [a, b, c] =
                [own.reward, own.distance, own.stability].map(|value| Cell::fixed(value, 3));
            let [d, e, f] = [own.stationary_share, own.removed_share, own.advised_share]
                .map(|share| Cell::fixed(100.0 * share, 0));
            Row::from([Cell::text(name), a, b, c, d, e, f])
        });
    let columns = [
        "Method",
        "Mean reward",
        "Distance",
        "Stability",
        "Stationary (%)",
        "Deviation removed (%)",
        "Changed (%)",
    ];
    let note = "These are the models' own predictions. A point is stationary if no direction improves every objective that is out of \
        tolerance, which is less than being Pareto-optimal, and rare with many settings.";
    Section::new(
        format!("The {} worst rows", worst.len()),
        [Block::text(note), Block::Table(Table::new(&columns, &[], rows))],
    )
}

fn effects(trained: &Trained, worst: &[Advice]) -> Vec<Chart> {
    let objectives = trained.advisor.objectives.iter().enumerate().map(|(at, objective)| {
        let axis = if matches!(objective.aim, Aim::Class { .. }) {
            "Probability of the class"
        } else {
            "Predicted"
        };
        let mut chart =
            Chart::new(&objective.name, Axis::new("Row, from the worst"), Axis::new(axis));
        for (layer, name) in ["As they were", "With advice"].into_iter().enumerate() {
            let points = (1..)
                .zip(worst)
                .map(|(rank, advice)| (f64::from(rank), objective.value(advice.levels[layer][at])));
            chart.add(Series::cloud(name, points).in_layer(layer));
        }
        chart
    });
    let mut learning = Chart::new(
        "The agent's learning",
        Axis::new("% of its training"),
        Axis::new("Mean logarithm of the reward"),
    );
    let shares: Vec<_> = (1..=trained.learning.len())
        .map(|part| 100.0 * part as f64 / trained.learning.len() as f64)
        .collect();
    learning.add(Series::line("Agent", &shares, &trained.learning));
    objectives.chain([learning]).collect()
}
