//! Reads a line of points: a name, and x, y and z in each coordinate set.

use table::why_no_number;

use super::line::{Cell, Line, texts};
use super::state::{Context, CoordinateSet, Findings};
use crate::names::{CornerLabel, Name, words};
use crate::read::parsed::Row;
use crate::text::one_line;
use crate::units;

/// Adds a row for each set in which the line has three numbers, and says whether there was any.
pub(super) fn read(line: &Line, context: &mut Context, findings: &mut Findings) -> bool {
    let sets = sets_of(line, context, findings);
    let Some(last_set) = sets.last() else { return false };
    let after_sets = line.cells.get(last_set.span().end..).unwrap_or_default();
    let unit_cell =
        context.unit_column.map(|column| line.text(column)).filter(|text| units::may_be_unit(text));
    let rows_before = findings.rows.len();

    // A set's names stand between it and the set before. Without any, it shares that set's.
    let mut names = Vec::new();
    let mut previous_end = 0;
    for (index, set) in sets.iter().enumerate() {
        let before_set = previous_end..set.span().start.min(line.cells.len());
        let mut own_names = texts(line.cells.get(before_set).unwrap_or_default());
        own_names.retain(|text| Some(text.as_str()) != unit_cell);
        if !own_names.is_empty() {
            names = own_names;
        }
        previous_end = set.span().end;

        let trailing = if sets.len() == 1 || names.is_empty() { after_sets } else { &[] };
        let mut row = named_row(line, set, &names, trailing, context);
        let is_known_point = row.claim().is_some();
        let [Some(x), Some(y), Some(z)] = set.columns.map(|column| line.number(column)) else {
            if is_known_point && let Some(fault) = coordinate_fault(line, set) {
                findings.note_fault(format!("{}: `{}` {fault}", line.place, one_line(&row.name())));
            }
            continue;
        };
        row.set = index;
        row.at = [x, y, z].into();
        // The nearest statement of a unit holds.
        let beside = line.text(set.span().end);
        let unit_beside = (units::length(beside).is_some() && !names.is_empty()).then_some(beside);
        let unit =
            unit_cell.or(unit_beside).or(set.unit.as_deref()).or(context.length_unit.as_deref());
        row.unit = unit.map(String::from);
        if is_known_point {
            findings.known_points += 1;
            if findings.first_length_unit.is_none() {
                findings.first_length_unit.clone_from(&row.unit);
            }
        }
        findings.rows.push(row);
    }

    let has_points = findings.rows.len() > rows_before;
    if has_points {
        context.texts_above.resize(sets[0].span().start, String::new());
        for (above, cell) in context.texts_above.iter_mut().zip(&line.cells) {
            if cell.is_text() {
                above.clone_from(&cell.text);
            }
        }
    }
    has_points
}

/// The columns of a line's coordinates: the header's, unless there is none or the line outgrows it.
fn sets_of(line: &Line, context: &Context, findings: &mut Findings) -> Vec<CoordinateSet> {
    if context.sets.is_empty() {
        return sets_without_header(&line.cells);
    }
    // Spaces that separate cells also split names, which shifts the numbers to the right.
    let mut past_header = line.cells.iter().skip(context.header_width);
    if !(context.is_text_file && past_header.any(|cell| cell.number.is_some())) {
        return context.sets.clone();
    }
    let sets = sets_without_header(&line.cells);
    if sets.len() != context.sets.len() && Name::of(&texts(&line.cells).join(" ")).claim().is_some()
    {
        let advice =
            "has more numbers than the header; is a comma both separator and decimal mark?";
        findings.note_fault(format!("{}: {advice}", line.place));
    }
    sets
}

/// Each run of three numbers is a set, and each run of six is two.
fn sets_without_header(cells: &[Cell]) -> Vec<CoordinateSet> {
    let mut sets = Vec::new();
    let mut start = 0;
    for run in cells.chunk_by(|a, b| a.number.is_some() == b.number.is_some()) {
        // Of four numbers that open a line, the first is the line's own number.
        let skipped = usize::from(start == 0 && run.len() == 4);
        if run[0].number.is_some() && matches!(run.len() - skipped, 3 | 6) {
            for x in (start + skipped..start + run.len()).step_by(3) {
                sets.push(CoordinateSet { columns: [x, x + 1, x + 2], ..CoordinateSet::default() });
            }
        }
        start += run.len();
    }
    sets
}

/// What is wrong with a set that lacks a number, if two of its cells have digits and so were meant
/// as coordinates.
fn coordinate_fault(line: &Line, set: &CoordinateSet) -> Option<String> {
    let with_digits =
        set.columns.iter().filter(|&&column| line.text(column).contains(char::is_numeric));
    if with_digits.count() < 2 {
        return None;
    }
    let bad_column = set.columns.into_iter().find(|&column| line.number(column).is_none())?;
    Some(match line.text(bad_column) {
        "" => "lacks a coordinate; give all three".to_owned(),
        text => format!("has `{}`, which {}", one_line(text), why_no_number(text)),
    })
}

/// A row with its names and its corner, and no coordinates yet. The `names` left of its numbers
/// come first; then merged cells above them, the set's header and the `trailing` cells.
fn named_row(
    line: &Line,
    set: &CoordinateSet,
    names: &[String],
    trailing: &[Cell],
    context: &Context,
) -> Row {
    let mut row = Row {
        place: line.place.clone(),
        names: names.into(),
        heading: context.heading.clone(),
        title: set.title.clone(),
        corner: set.corner.or(context.section),
        sheet: context.sheet,
        ..Row::default()
    };
    strip_adams_paths(&mut row);
    inherit_merged_cells(&mut row, line, context);

    let mut trailing = texts(trailing);
    // A listing that was split at its spaces has one word in each cell, past the header's end.
    let is_split_name = names.is_empty()
        && line.cells.iter().skip(context.named_width).any(Cell::is_text)
        && trailing.iter().all(|text| !text.contains(' '));
    if is_split_name && trailing.len() > 1 {
        trailing = vec![trailing.join(" ")];
    }
    // Beside a name, `LF` is the left front corner. On its own, it is the lower front pivot.
    if !names.is_empty() || trailing.len() > 1 {
        for corner in trailing.extract_if(.., |text| is_corner(text)) {
            row.corner = CornerLabel::among(&words(&corner)).or(row.corner);
        }
    }

    if row.names.iter().all(|name| is_corner(name))
        && !set.name.is_empty()
        && context.sets.len() > 3
    {
        // The line is a corner, and each set is one of its points.
        row.names.push(set.name.clone());
    } else if row.claim().is_none() {
        // A description names its point first, and may go on to others.
        let mut openings = trailing.iter().filter_map(|text| text.split(['(', ';']).next());
        if let Some(opening) = openings.find(|text| Name::of(text).claim().is_some()) {
            row.names.push(opening.to_owned());
        }
        if row.names.is_empty() {
            row.names = trailing;
        }
    }
    row
}

/// Whether a text names a corner and nothing else.
fn is_corner(text: &str) -> bool {
    CornerLabel::is_all(&words(text))
}

/// ADAMS puts the model's path before a name, as in `.car.front_axle.ground.hpl_top_mount`. Of that
/// path, only the axle is kept.
fn strip_adams_paths(row: &mut Row) {
    for name in &mut row.names {
        if let Some(dot) = [".hpl_", ".hpr_", ".hps_"].iter().find_map(|mark| name.find(mark)) {
            row.corner.axle = CornerLabel::among(&words(&name[..dot])).axle.or(row.corner.axle);
            name.drain(..=dot);
        }
    }
}

/// The empty cells that open a line continue the text above them, which is a corner or a heading.
fn inherit_merged_cells(row: &mut Row, line: &Line, context: &Context) {
    for (above, cell) in context.texts_above.iter().zip(&line.cells) {
        if !cell.text.is_empty() {
            break;
        } else if is_corner(above) {
            row.names.insert(0, above.clone());
        } else if !above.is_empty() {
            row.heading.clone_from(above);
        }
    }
}
