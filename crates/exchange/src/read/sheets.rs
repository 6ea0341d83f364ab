//! The sheets of a workbook or a text file, each read by rows or by columns, whichever gives more.

use std::path::Path;

use input::Error;
use suspension::LoadCase;
use table::Sheet;

use super::grid::{Cell, Line, Scan};
use super::{Quantity, Says, Survey, plain};
use crate::export::POINTS_SHEET;

/// A sheet of hard points is far smaller, and a larger one is left unread.
const MOST_CELLS: usize = 50_000;

pub(super) fn survey(path: &Path, sheets: &[Sheet]) -> Result<Survey, Error> {
    let mut survey = Survey { kind: "a table of hard points", ..Survey::default() };
    let mut grids: Vec<_> = sheets.iter().map(rows_of).collect();
    for cell in grids.iter_mut().flatten().flatten().flat_map(|(_, cells)| cells) {
        if survey.carry(&cell.text) {
            cell.text.clear();
        }
    }
    // An export's other sheets hold results.
    let is_results =
        |sheet: &Sheet| LoadCase::ALL.iter().any(|case| Some(case.name()) == sheet.name());
    let is_export = sheets.split_first().is_some_and(|(first, others)| {
        first.name() == Some(POINTS_SHEET) && others.iter().all(is_results)
    });
    let wanted = if is_export || !survey.carried.is_empty() { 1 } else { sheets.len() };
    let mut angle_units = vec![None; sheets.len()];
    for (index, (sheet, rows)) in sheets.iter().zip(grids).take(wanted).enumerate() {
        let name = plain(sheet.name().unwrap_or_default());
        survey.sheets.push(name.clone());
        let Some(rows) = rows else {
            let fault = format!("is over the limit of {MOST_CELLS} cells for hard points");
            if sheets.len() == 1 {
                return Err(Error::in_file(path, fault));
            }
            survey.unread.push(format!("sheet `{name}`, which {fault}"));
            continue;
        };
        let scan = |lines: &[Line]| Scan::new(index, sheet.name()).run(lines);
        let ways = [scan(&columns_of(sheet, &rows)), scan(&rows)];
        let Some(best) = ways.into_iter().max_by_key(|scan| scan.named_points) else { continue };
        if let Some(fault) = best.fault {
            return Err(Error::in_file(path, fault));
        }
        survey.rows.extend(best.found.rows);
        survey.facts.extend(best.found.facts);
        survey.unread.extend(best.found.unread);
        survey.unit = survey.unit.or(best.found.unit);
        angle_units[index] = best.angle_unit;
    }
    for fact in &mut survey.facts {
        if let Says::Number(quantity, _, factor @ None) = &mut fact.says
            && quantity.is_angle()
        {
            *factor = angle_units[fact.sheet].or(angle_units.iter().find_map(|&unit| unit));
        }
    }
    if survey.facts.iter().any(|f| matches!(f.says, Says::Number(Quantity::VerticalOffset, ..))) {
        survey.kind = "an OptimumKinematics export";
        for fact in &mut survey.facts {
            if let Says::Number(toe @ Quantity::Toe, ..) = &mut fact.says {
                *toe = Quantity::ToeOut;
            }
        }
    }
    Ok(survey)
}

fn place(sheet: &Sheet, kind: &str, number: usize) -> String {
    match sheet.name() {
        Some(name) => format!("sheet `{}`, {kind} {number}", plain(name)),
        None => format!("{} {number}", if kind == "row" { "line" } else { kind }),
    }
}

fn rows_of(sheet: &Sheet) -> Option<Vec<Line>> {
    sheet
        .grid()
        .try_fold(0, |cells, (_, row)| Some(cells + row.len()).filter(|&n| n <= MOST_CELLS))?;
    let rows = sheet.grid().zip(sheet.numbers()).map(|((line, texts), numbers)| {
        let cells = texts.into_iter().zip(numbers);
        let cells = cells.map(|(text, number)| Cell { text: text.into(), number });
        (place(sheet, "row", line), cells.collect())
    });
    Some(rows.collect())
}

fn columns_of(sheet: &Sheet, rows: &[Line]) -> Vec<Line> {
    // Titles would join the first column's names.
    let rows: Vec<_> = rows
        .iter()
        .filter(|(_, row)| row.iter().filter(|c| !c.text.is_empty()).count() > 1)
        .collect();
    let width = rows.iter().map(|(_, cells)| cells.len()).max().unwrap_or(0);
    let column = |at: usize| {
        let cells = rows.iter().map(|(_, cells)| cells.get(at).cloned().unwrap_or_default());
        (place(sheet, "column", at + 1), cells.collect())
    };
    (0..width).filter(|_| width * rows.len() <= 10 * MOST_CELLS).map(column).collect()
}
