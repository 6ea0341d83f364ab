//! The report of `jounce sensitivity`.

use indexmap::IndexMap;
use search::Problem;
use study::{Effect, Sensitivity, SensitivitySummary, Study, Target};

use super::corner::heading;
use super::page::{Block, Page, Section, Tone};
use super::study_words::HOW_RANKING_DIFFERS;
use super::table::{Cell, Row, Table, fixed, significant};
use super::units;

/// A smaller effect, in half-widths of a band, is shown as 0.00.
const LEAST_SHOWN: f64 = 0.005;

/// The page of a sensitivity study: heat maps of what moves each target.
pub fn sensitivity(Sensitivity { toleranced, effects, summary, .. }: &Sensitivity) -> String {
    let study = &toleranced.study;
    let map = |title: &str, key: String, size: fn(&Effect) -> Option<f64>| {
        let cell = |effect: &Effect| {
            let size = size(effect)?;
            let text = fixed(size, if size.abs() < 9.995 { 2 } else { 1 });
            let text = match effect.at.filter(|_| size.abs() >= LEAST_SHOWN) {
                Some(at) if at < 0.0 => format!("‹ {text}"),
                Some(at) if at > 0.0 => format!("{text} ›"),
                _ => text,
            };
            Some((size, text))
        };
        let row = |effects: &Vec<Effect>| {
            let cells: Vec<_> = effects.iter().map(cell).collect::<Option<_>>()?;
            let weight = cells.iter().fold(0.0, |most: f64, cell| most.max(cell.0.abs()));
            Some(HeatRow { name: effects[0].value.clone(), weight, cells })
        };
        let mut rows: Vec<_> = effects.iter().filter_map(row).collect();
        let is_empty = rows.is_empty();
        // A car has over a hundred toleranced values, of which many move nothing.
        let is_idle = |row: &mut HeatRow| row.cells.iter().all(|cell| cell.0.abs() < LEAST_SHOWN);
        let idle = Vec::from_iter(rows.extract_if(.., is_idle).map(|row| row.name));
        let idle = (!idle.is_empty()).then(|| {
            Block::Text(format!("These round to 0.00 for every target: {}.", idle.join(", ")))
        });
        let blocks = [Block::Text(key), heat_map("Value", &short_names(study), rows)];
        Section::new(title, blocks.into_iter().chain(idle).filter(|_| !is_empty))
    };
    let variables = "How far each curve moves, in half-widths of its band, at this design's rate \
                     over the variable's whole range. Red is up and blue is down; ‹ and › mark a \
                     figure from the negative or the positive side of the sweep. The variables \
                     that matter most come first.";
    let tolerances = format!(
        "How far each curve moves, in half-widths of its band, when one value goes to the plus end \
         of its tolerance: {}.",
        summary.tolerances.as_deref().unwrap_or_default()
    );
    let warnings = summary.warnings.iter().map(|text| Block::notice(Tone::Warning, text));
    let sections = [
        Section::new(
            "What this shows",
            [design_name(&summary.design), Block::text(HOW_RANKING_DIFFERS)],
        ),
        Section::new("Warnings", warnings),
        map("Variables", variables.to_owned(), |effect| effect.over_range),
        map("Tolerances", tolerances, |effect| effect.over_tolerance),
        Section::new(
            "What moves each target",
            [Block::text(LEADERS), Block::Table(leaders(study, summary))],
        ),
        design_values(study),
        Section::new("Definitions", [Block::text(DEFINITIONS)]),
    ];
    Page::new("Sensitivity", study.source().path(), Vec::new(), sections).render()
}

/// Says which design a page is about.
pub(super) fn design_name(name: &str) -> Block {
    Block::Text(format!("Design: {name}. Its values are listed near the end."))
}

/// The numbers that tell a design from another in a file of the same name.
pub(super) fn design_values(study: &Study) -> Section {
    let values = study.definition().variables.iter().zip(study.given_design());
    let mut rows: IndexMap<_, Vec<_>> = IndexMap::new();
    for (variable, value) in values {
        // The three numbers of a point or a bushing share a row.
        let (key, text) = match variable.name.rsplit_once('.') {
            Some((key, axis @ ("x" | "y" | "z"))) => (key, format!("{axis} {}", fixed(value, 3))),
            _ => (variable.name.as_str(), significant(value)),
        };
        rows.entry(key).or_default().push(text);
    }
    let rows = rows.iter().map(|(key, texts)| Row::from([*key, &texts.join(", ")].map(Cell::text)));
    Section::new("The design's values", [Block::Table(Table::new(&["Key", "Value"], &[], rows))])
}

/// Each objective's name, in words that a narrow column can wrap.
pub(super) fn short_names(study: &Study) -> Vec<String> {
    let name = |(index, objective): (usize, &search::Objective)| {
        let label = study.targets().get(index).and_then(label_of);
        label.unwrap_or_else(|| objective.name.replace(['_', '.'], " "))
    };
    study.definition().objectives.iter().enumerate().map(name).collect()
}

/// A target in an engineer's words, unless only its name tells it from other targets on its curve.
fn label_of(target: &Target) -> Option<String> {
    if target.is_left || target.is_partial {
        return None;
    } else if target.figure.is_some() || target.of_car.is_some() {
        return Some(target.label());
    }
    let (case, output) = target.on_rig?;
    let slope = if target.is_slope { " slope" } else { "" };
    let change = if target.is_relative { " change" } else { "" };
    let axle = target.axle.map(|axle| format!(", {axle}")).unwrap_or_default();
    Some(format!("{}{slope}{change}{axle} ({})", output.label(), heading(case).to_lowercase()))
}

/// One row of a heat map.
pub(super) struct HeatRow {
    pub name: String,
    /// The heaviest row comes first.
    pub weight: f64,
    /// Each cell's signed size, and its text.
    pub cells: Vec<(f64, String)>,
}

/// A table whose cells are shaded against the largest of them.
pub(super) fn heat_map(title: &str, columns: &[String], mut rows: Vec<HeatRow>) -> Block {
    rows.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let scale =
        rows.iter().flat_map(|row| &row.cells).fold(0.0, |most: f64, cell| most.max(cell.0.abs()));
    let rows = rows.into_iter().map(|HeatRow { name, cells, .. }| {
        let cells = cells.into_iter().map(|(size, text)| Cell::heat(text, size / scale));
        Row { cells: [Cell::text(name)].into_iter().chain(cells).collect(), layers: Vec::new() }
    });
    let titles: Vec<_> = [title].into_iter().chain(columns.iter().map(String::as_str)).collect();
    Block::Table(Table::new(&titles, &[], rows))
}

fn leaders(study: &Study, summary: &SensitivitySummary) -> Table {
    let rows = summary.targets.values().flat_map(|effects| effects.iter().enumerate());
    let rows = rows.map(|(place, effect)| {
        let number = |number: Option<f64>| Cell::number(number.map_or("–".into(), significant));
        let target = study.targets().iter().find(|target| target.name == effect.target);
        Row::from([
            Cell::text(if place == 0 { effect.target.as_str() } else { "" }),
            Cell::text(&effect.value),
            Cell::number(units::place(effect.at, target)),
            number(Some(effect.rate)),
            Cell::text(units::of_rate(&effect.target, target, &effect.value)),
            number(effect.over_range),
            number(effect.over_tolerance),
        ])
    });
    let columns = ["Target", "Value", "At", "Rate", "Unit", "Over range", "Over tolerance"];
    Table::new(&columns, &[], rows)
}

const LEADERS: &str = "Each rate is taken at the place in the sweep where it counts most. The last \
    two columns are in half-widths of the band.";

const DEFINITIONS: &str = "A rate is the change of an output, in its own unit, for each unit of a \
    value, by central differences at this design. Each figure is taken at the sample of the sweep \
    where it is largest against the band's width. A value that tilts a curve has the other sign at \
    the sweep's other end; rates.csv has every sample. For an objective with no band, the change \
    is a share of the objective itself.";
