//! The report of `jounce process train`.

use ::process::{OBSERVATIONAL, Trained};

use super::chart::{Axis, Chart, Series};
use super::page::{Block, Layer, Page, Section, Tone};
use super::table::{Cell, Row, Table, count, significant};

/// The most points in a cloud.
const POINTS: usize = 600;

/// The HTML report of a training.
pub fn process(trained: &Trained) -> String {
    let figures = &trained.figures;
    let shortfall = figures.shortfall.iter().map(|shortfall| Block::notice(Tone::Bad, shortfall));
    let warnings = figures.warnings.iter().map(|warning| Block::notice(Tone::Warning, warning));
    let caution = Block::Notice(Tone::Warning, OBSERVATIONAL.to_owned());
    let mut sections = vec![
        Section::new("Before you use it", shortfall.chain([caution]).chain(warnings)),
        skill(trained),
    ];
    if !figures.worst_rows.is_empty() {
        sections.extend([
            merits(trained),
            Section::new("What advice does to them", [Block::Charts(effects(trained))]),
        ]);
    }
    let layers = [("As they were", true), ("With advice", false)].map(|(name, baseline)| Layer {
        name: name.to_owned(),
        shown: true,
        baseline,
    });
    Page::new("Process", &trained.file, layers.into(), sections).render()
}

/// Each model's scores, and its held-out predictions against the measurements.
fn skill(trained: &Trained) -> Section {
    let figures = &trained.figures;
    let optional =
        |value: Option<f64>, shown: fn(f64) -> Cell| value.map_or(Cell::number("–"), shown);
    let rows = figures.objectives.iter().map(|(name, skill)| {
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
    let numbers = trained.objectives.iter().zip(&trained.measured).zip(figures.objectives.values());
    let charts = numbers.filter(|((objective, _), _)| !objective.is_class()).map(
        |((objective, measured), skill)| {
            let pairs = measured
                .iter()
                .copied()
                .zip(skill.predicted.iter().copied())
                .filter(|(a, b)| !(a + b).is_nan());
            let mut chart =
                Chart::new(&objective.name, Axis::new("Measured"), Axis::new("Predicted, unseen"));
            chart.add(Series::cloud("Rows", pairs.step_by(skill.rows.div_ceil(POINTS).max(1))));
            chart
        },
    );
    let method = format!(
        "Of {} rows, {} were held out to choose and to score the models. The models that give advice have since seen them too.",
        count(figures.rows),
        figures.split
    );
    Section::new(
        "How well each quality is predicted",
        [Block::Text(method), Block::Table(table), Block::Charts(charts.collect())],
    )
}

/// How each method does on the worst rows.
fn merits(trained: &Trained) -> Section {
    let figures = &trained.figures;
    let rows = ["Agent, then gradient", "Agent alone", "Gradient alone"]
        .into_iter()
        .zip(figures.worst_rows.values())
        .map(|(name, own)| {
            let percent = |share: f64| Cell::fixed(100.0 * share, 0);
            Row::from([
                Cell::text(name),
                Cell::fixed(own.reward, 3),
                Cell::fixed(own.distance, 3),
                Cell::fixed(own.stability, 3),
                percent(own.stationary_share),
                percent(own.removed_share),
                percent(own.advised_share),
            ])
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
        format!("The {} worst rows", trained.worst.len()),
        [Block::text(note), Block::Table(Table::new(&columns, &[], rows))],
    )
}

/// Each objective of the worst rows before and after advice, and the agent's learning curve.
fn effects(trained: &Trained) -> Vec<Chart> {
    let objectives = trained.advisor.objectives.iter().enumerate().map(|(at, objective)| {
        let axis = if objective.is_class() { "Probability of the class" } else { "Predicted" };
        let mut chart =
            Chart::new(&objective.name, Axis::new("Row, from the worst"), Axis::new(axis));
        for (layer, name) in ["As they were", "With advice"].into_iter().enumerate() {
            let points = (1..)
                .zip(&trained.worst)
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
