//! The report of `jounce loads`. The terminal shows the same figures.

use suspension::{DesignLoads, Peak, WorstLoads, WorstOfPart};

use super::linkage::Linkage;
use super::markup::capitalized;
use super::page::{Block, Layer, Page, Section, Tone};
use super::table::{Cell, Row, Table, fixed};

const ASSUMPTIONS: [&str; 3] = [
    "A factor of safety is the load at which a tube yields or buckles, over the load that it has. \
     Yield counts bending. Buckling is for a straight tube between pinned ends. Welds, rod ends and \
     fatigue are not counted.",
    "Statics does not say how two ideal pivots share the force along their line. An arm is assumed \
     to be two tubes on rod ends, whose legs carry it along their length. Any other body, such as a \
     rocker, is assumed to share it equally.",
    "points.csv has the force and the couple at each point of each body, for finite elements.",
];

/// The HTML page of a suspension's design loads.
pub fn design_loads(loads: &DesignLoads) -> String {
    let figures = &loads.figures;
    // These start with a part's name, whose first letter must stay as it is.
    let failures = figures.failures.iter().map(|it| Block::Notice(Tone::Bad, format!("{it}.")));
    let warnings = figures.warnings.iter().map(|warning| Block::notice(Tone::Warning, warning));
    let weight =
        Block::Text(format!("1 g is the corner's weight, {:.0} N.", figures.corner_weight_n));
    let cases = Block::Table(Table::of_rows(&corner_rows(figures)));
    let linkage = Block::Linkage(Linkage::new(std::slice::from_ref(&loads.suspension)));
    let sections = vec![
        Section::new("Warnings", failures.chain(warnings)),
        Section::new("Cases", [weight, cases]),
        Section::new("Worst loads in the members", [peak_table(figures, "Member", is_of_member)]),
        Section::new(
            "Worst forces in the joints",
            [peak_table(figures, "Joint", is_of_joint), linkage],
        ),
        Section::new("Assumptions", ASSUMPTIONS.map(Block::text)),
    ];
    let layers = vec![Layer { name: "Linkage".into(), shown: true, baseline: false }];
    Page::new("Loads for design", loads.suspension.path(), layers, sections).render()
}

/// A header, and where each corner ends up in each case.
pub(crate) fn corner_rows(figures: &WorstLoads) -> Vec<Vec<String>> {
    let header = ["case", "travel, mm", "vertical, N", "toe, deg", "camber, deg"];
    let mut rows = vec![header.map(String::from).to_vec()];
    rows.extend(figures.corners.iter().map(|corner| {
        vec![
            corner.label(),
            fixed(corner.travel_mm, 1),
            fixed(corner.vertical_force_n, 0),
            fixed(corner.toe_deg, 2),
            fixed(corner.camber_deg, 2),
        ]
    }));
    rows
}

/// A header, and each member's worst loads.
pub(crate) fn member_rows(figures: &WorstLoads) -> Vec<Vec<String>> {
    peak_rows(figures, "member", is_of_member)
}

/// A header, and each joint's worst force.
pub(crate) fn joint_rows(figures: &WorstLoads) -> Vec<Vec<String>> {
    peak_rows(figures, "joint", is_of_joint)
}

fn is_of_joint(column: &str) -> bool {
    column == "joint_force"
}

fn is_of_member(column: &str) -> bool {
    !is_of_joint(column)
}

/// Of the columns that are `wanted`, those that any part has, and the parts that have any of them.
struct Peaks<'a> {
    titles: Vec<String>,
    parts: Vec<(&'a str, Vec<Option<ShownPeak<'a>>>)>,
}

struct ShownPeak<'a> {
    value: String,
    case: &'a str,
}

impl<'a> Peaks<'a> {
    fn new(figures: &'a WorstLoads, wanted: fn(&str) -> bool) -> Self {
        let is_filled =
            |column: usize| figures.parts.values().any(|it| it.peaks()[column].is_some());
        let mut columns = Vec::from_iter(WorstOfPart::COLUMNS.into_iter().enumerate());
        columns.retain(|&(column, (name, _))| wanted(name) && is_filled(column));

        let titles =
            columns.iter().map(|(_, (name, unit))| format!("{}, {unit}", name.replace('_', " ")));
        let parts = figures.parts.iter().map(|(name, part)| {
            let peaks = columns.iter().map(|&(column, (_, unit))| {
                let Peak { value, case } = part.peaks()[column]?;
                Some(ShownPeak { value: fixed(*value, if unit == "N" { 0 } else { 2 }), case })
            });
            (name.as_str(), Vec::from_iter(peaks))
        });
        let parts = parts.filter(|(_, peaks)| peaks.iter().any(Option::is_some));
        Self { titles: titles.collect(), parts: parts.collect() }
    }
}

/// For a terminal, where each peak shares a cell with its case.
fn peak_rows(figures: &WorstLoads, heading: &str, wanted: fn(&str) -> bool) -> Vec<Vec<String>> {
    let Peaks { titles, parts } = Peaks::new(figures, wanted);
    let mut rows = vec![Vec::from_iter([heading.to_owned()].into_iter().chain(titles))];
    for (name, peaks) in parts {
        let cells = peaks.into_iter().map(|peak| {
            peak.map(|ShownPeak { value, case }| format!("{value} ({case})")).unwrap_or_default()
        });
        rows.push([name.to_owned()].into_iter().chain(cells).collect());
    }
    rows
}

/// For the page, where the cases have columns of their own so that the numbers line up.
fn peak_table(figures: &WorstLoads, heading: &str, wanted: fn(&str) -> bool) -> Block {
    let Peaks { titles, parts } = Peaks::new(figures, wanted);
    let titles = Vec::from_iter(titles.iter().map(|title| capitalized(title)));
    let mut columns = vec![heading];
    columns.extend(titles.iter().flat_map(|title| [title.as_str(), "Case"]));
    let rows = parts.into_iter().map(|(name, peaks)| {
        let cells = peaks.into_iter().flat_map(|peak| match peak {
            Some(ShownPeak { value, case }) => [Cell::number(value), Cell::text(case)],
            None => [Cell::number("–"), Cell::text("")],
        });
        Row { cells: [Cell::text(name)].into_iter().chain(cells).collect(), layers: Vec::new() }
    });
    Block::Table(Table::new(&columns, &[], rows))
}
