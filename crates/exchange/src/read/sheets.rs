//! The sheets of a workbook or a text file, each read by rows or by columns, whichever gives more.

use std::path::Path;

use input::Error;
use suspension::LoadCase;
use table::Sheet;

use super::facts::{Quantity, Statement};
use super::grid::{Cell, Line, scan};
use super::parsed::ParsedFile;
use crate::export::POINTS_SHEET;
use crate::text::one_line;

/// A sheet of hard points is far smaller, and a larger one is left unread.
const MOST_CELLS: usize = 50_000;

/// Reads the points and the facts on all the `sheets` of the file at `path`.
pub(super) fn read(path: &Path, sheets: &[Sheet]) -> Result<ParsedFile, Error> {
    let mut parsed = ParsedFile { kind: "a table of hard points", ..ParsedFile::default() };
    let mut grids: Vec<_> = sheets.iter().map(rows_of).collect();
    for line in grids.iter_mut().flatten().flatten() {
        for cell in &mut line.cells {
            if parsed.carry(&cell.text) {
                cell.text.clear();
            }
        }
    }
    // Jounce's own workbook has its points on the first sheet, and results on the others.
    let wanted = if is_export(sheets) || !parsed.carried.is_empty() { 1 } else { sheets.len() };
    let mut angle_factors = vec![None; sheets.len()];
    for (index, (sheet, rows)) in sheets.iter().zip(grids).take(wanted).enumerate() {
        let name = one_line(sheet.name().unwrap_or_default());
        parsed.sheets.push(name.clone());
        let Some(rows) = rows else {
            let fault = format!("is over the limit of {MOST_CELLS} cells for hard points");
            if sheets.len() == 1 {
                return Err(Error::in_file(path, fault));
            }
            parsed.unread.push(format!("sheet `{name}`, which {fault}"));
            continue;
        };
        let by_columns = scan(index, sheet.name(), &columns_of(sheet, &rows));
        let by_rows = scan(index, sheet.name(), &rows);
        let best =
            if by_columns.known_points > by_rows.known_points { by_columns } else { by_rows };
        if let Some(fault) = best.fault {
            return Err(Error::in_file(path, fault));
        }
        parsed.rows.extend(best.rows);
        parsed.facts.extend(best.facts);
        parsed.unread.extend(best.unread);
        parsed.unit = parsed.unit.or(best.first_length_unit);
        angle_factors[index] = best.angle_factor;
    }
    give_angles_their_unit(&mut parsed, &angle_factors);
    recognize_optimum_kinematics(&mut parsed);
    Ok(parsed)
}

/// Whether the sheets are named as those of Jounce's own workbook.
fn is_export(sheets: &[Sheet]) -> bool {
    let is_load_case =
        |sheet: &Sheet| LoadCase::ALL.iter().any(|case| Some(case.name()) == sheet.name());
    sheets.split_first().is_some_and(|(first, others)| {
        first.name() == Some(POINTS_SHEET) && others.iter().all(is_load_case)
    })
}

/// An angle that names no unit has that of its own sheet, or else of the first sheet that states one.
fn give_angles_their_unit(parsed: &mut ParsedFile, factors_by_sheet: &[Option<f64>]) {
    let first_stated = factors_by_sheet.iter().find_map(|&factor| factor);
    for fact in &mut parsed.facts {
        if let Statement::Number { quantity, factor: factor @ None, .. } = &mut fact.statement
            && quantity.is_angle()
        {
            *factor = factors_by_sheet[fact.sheet].or(first_stated);
        }
    }
}

/// Only OptimumKinematics states a vertical offset, and its positive toe is toe-out.
fn recognize_optimum_kinematics(parsed: &mut ParsedFile) {
    let has_offset = parsed.facts.iter().any(|fact| {
        matches!(fact.statement, Statement::Number { quantity: Quantity::VerticalOffset, .. })
    });
    if has_offset {
        parsed.kind = "an OptimumKinematics export";
        for fact in &mut parsed.facts {
            if let Statement::Number { quantity: toe @ Quantity::Toe, .. } = &mut fact.statement {
                *toe = Quantity::ToeOut;
            }
        }
    }
}

/// The words for a `row` or a `column` in a message. A text file's rows are lines.
fn place(sheet: &Sheet, kind: &str, number: usize) -> String {
    match sheet.name() {
        Some(name) => format!("sheet `{}`, {kind} {number}", one_line(name)),
        None => format!("{} {number}", if kind == "row" { "line" } else { kind }),
    }
}

/// A sheet's rows, unless it has too many cells.
fn rows_of(sheet: &Sheet) -> Option<Vec<Line>> {
    let mut count = 0;
    for (_, row) in sheet.grid() {
        count += row.len();
        if count > MOST_CELLS {
            return None;
        }
    }
    let rows = sheet.grid().zip(sheet.numbers()).map(|((line, texts), numbers)| {
        let cells = texts.into_iter().zip(numbers);
        let cells = cells.map(|(text, number)| {
            let text: String = text.into();
            Cell { number: number.or_else(|| too_large_for_thousands(&text)), text }
        });
        Line { place: place(sheet, "row", line), cells: with_triples_split(cells.collect()) }
    });
    Some(rows.collect())
}

/// Between semicolons, `286.508` may be a decimal or 286,508. But no car has a number that large.
fn too_large_for_thousands(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| (100.0..1000.0).contains(&number.abs()))
}

/// Gives three cells to each one that holds a whole point, as `(12.5, 600, 130)` does. Beside
/// coordinates that have their own cells, such a cell is only a remark.
fn with_triples_split(cells: Vec<Cell>) -> Vec<Cell> {
    let triple = |cell: &Cell| {
        let inner = cell.text.trim_matches(['(', ')', '[', ']']);
        let own = inner.split(',').map(str::trim).map(|text| {
            let number = text.parse().ok().filter(|number: &f64| number.is_finite())?;
            Some(Cell { text: text.into(), number: Some(number) })
        });
        own.collect::<Option<Vec<_>>>().filter(|cells| cells.len() == 3)
    };
    if cells.iter().filter(|cell| cell.number.is_some()).count() >= 3 {
        return cells;
    }
    cells.into_iter().flat_map(|cell| triple(&cell).unwrap_or_else(|| vec![cell])).collect()
}

/// A sheet's columns, for a table that has one point in each.
fn columns_of(sheet: &Sheet, rows: &[Line]) -> Vec<Line> {
    // A row with one cell is a title, which would join the first column's names.
    let is_title = |row: &Line| row.cells.iter().filter(|cell| !cell.text.is_empty()).count() <= 1;
    let rows: Vec<_> = rows.iter().filter(|row| !is_title(row)).collect();
    let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    // One very long row among many short ones would make a huge rectangle.
    if width * rows.len() > 10 * MOST_CELLS {
        return Vec::new();
    }
    let column = |at: usize| {
        let cells = rows.iter().map(|row| row.cells.get(at).cloned().unwrap_or_default());
        Line { place: place(sheet, "column", at + 1), cells: cells.collect() }
    };
    (0..width).map(column).collect()
}
