//! Reads a line that gives a quantity, such as `Wheelbase | 1550 | mm` or `Camber | -1.5 | -1.0`.

use super::line::{Cell, Line, texts};
use super::state::{Context, Findings};
use crate::names::{CornerLabel, words};
use crate::read::facts::{Fact, Quantity, Statement};
use crate::text::{described, one_line};

/// One of a line's numbers, and what its column says of it.
struct ColumnValue {
    value: f64,
    corner: CornerLabel,
    /// The index of the coordinate set that it stands under.
    set: Option<usize>,
}

/// If the line gives a known quantity, adds a fact for each of its values.
pub(super) fn read(line: &Line, context: &Context, findings: &mut Findings) -> bool {
    let Some(first_number) = line.cells.iter().position(|cell| cell.number.is_some()) else {
        return false;
    };
    let name = texts(&line.cells[..first_number]).join(" ");
    let beside = line.text(first_number + 1);
    if let Some(unit) = Quantity::unusable_unit(&name, beside) {
        let (place, name, unit) = (&line.place, one_line(&name), one_line(unit));
        findings.note_fault(format!("{place}: `{unit}` is no known unit for `{name}`; correct it"));
    }
    let Some((quantity, factor)) = Quantity::named(&name, beside) else { return false };
    let Some(values) = column_values(line, context) else { return false };
    for ColumnValue { value, corner, set } in values {
        findings.facts.push(Fact {
            described: described(&line.place, &name),
            corner: CornerLabel::among(&words(&name)).or(corner).or(context.section),
            sheet: context.sheet,
            set,
            statement: Statement::Number { quantity, value, factor },
        });
    }
    true
}

/// Reads a list of quantities that stands to the right of the points, on their lines.
pub(super) fn read_beside_points(line: &Line, context: &Context, findings: &mut Findings) {
    let Some(last_set) = context.sets.last() else { return };
    let mut beside = Line { place: line.place.clone(), cells: line.cells.clone() };
    beside.cells.iter_mut().take(last_set.span().end).for_each(|cell| *cell = Cell::default());
    read(&beside, context, findings);
}

/// The values of a line that has numbers, or `None` if they differ and nothing says whose each is.
fn column_values(line: &Line, context: &Context) -> Option<Vec<ColumnValue>> {
    let numbers: Vec<_> = line.cells.iter().filter_map(|cell| cell.number).collect();

    let mut under_corners = Vec::new();
    for (cell, &corner) in line.cells.iter().zip(&context.column_corners) {
        if let (Some(value), Some(corner)) = (cell.number, corner) {
            under_corners.push(ColumnValue { value, corner, set: None });
        }
    }
    if numbers.len() > 1 && under_corners.len() == numbers.len() {
        return Some(under_corners);
    }
    if numbers.iter().all(|&number| number == numbers[0]) {
        return Some(vec![ColumnValue {
            value: numbers[0],
            corner: CornerLabel::default(),
            set: None,
        }]);
    }

    let mut under_sets = Vec::new();
    for (index, set) in context.sets.iter().enumerate() {
        if let Some(value) = set.span().find_map(|column| line.number(column)) {
            under_sets.push(ColumnValue { value, corner: set.corner, set: Some(index) });
        }
    }
    (under_sets.len() == numbers.len()).then_some(under_sets)
}
