//! The report of `jounce loads`. The terminal shows the same tables.

use suspension::{DesignLoads, Peak, WorstLoads, WorstOfPart};

use super::page::{Block, Page, Section, Tone};
use super::table::{Table, fixed};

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
    let table = |rows: &[Vec<String>]| Block::Table(Table::of_rows(rows));
    let sections = vec![
        Section::new("Warnings", failures.chain(warnings)),
        Section::new("Cases", [weight, table(&corner_rows(figures))]),
        Section::new("Worst loads in the members", [table(&member_rows(figures))]),
        Section::new("Worst forces in the joints", [table(&joint_rows(figures))]),
        Section::new("Assumptions", ASSUMPTIONS.map(Block::text)),
    ];
    Page::new("Loads for design", loads.suspension.path(), Vec::new(), sections).render()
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
    peak_rows(figures, "member", |name| name != "joint_force")
}

/// A header, and each joint's worst force.
pub(crate) fn joint_rows(figures: &WorstLoads) -> Vec<Vec<String>> {
    peak_rows(figures, "joint", |name| name == "joint_force")
}

/// Of the columns that are `wanted`, those that any part has, and the parts that have any of them.
fn peak_rows(figures: &WorstLoads, heading: &str, wanted: fn(&str) -> bool) -> Vec<Vec<String>> {
    let is_filled = |column: usize| figures.parts.values().any(|it| it.peaks()[column].is_some());
    let mut columns = Vec::from_iter(WorstOfPart::COLUMNS.into_iter().enumerate());
    columns.retain(|&(column, (name, _))| wanted(name) && is_filled(column));

    let mut header = vec![heading.to_owned()];
    header.extend(
        columns.iter().map(|(_, (name, unit))| format!("{}, {unit}", name.replace('_', " "))),
    );
    let mut rows = vec![header];
    for (name, part) in &figures.parts {
        let peaks = part.peaks();
        if columns.iter().any(|&(column, _)| peaks[column].is_some()) {
            let cells = columns.iter().map(|&(column, (_, unit))| match peaks[column] {
                Some(Peak { value, case }) => {
                    format!("{} ({case})", fixed(*value, if unit == "N" { 0 } else { 2 }))
                }
                None => String::new(),
            });
            rows.push([name.clone()].into_iter().chain(cells).collect());
        }
    }
    rows
}
