//! Hard points and curves as an Excel workbook.

use std::io;

use input::Error;
use rust_xlsxwriter::{Format, Workbook, Worksheet, XlsxError};

use super::curves::Curves;
use super::hard_points::{CARRIED, CHARACTERS_PER_CELL, HardPoints};
use crate::carried;

/// The name of a workbook's first sheet.
pub(crate) const POINTS_SHEET: &str = "hard points";

/// Writes the hard points if there are any, a sheet for each load case, and any carried file.
///
/// The curves pass row by row through temporary files, so memory does not grow with their length.
pub fn write_workbook(
    points: Option<&HardPoints>,
    curves: &[Curves],
    out: impl io::Write + Send,
) -> Result<(), Error> {
    let write = || {
        let mut book = Workbook::new();
        if let Some(points) = points {
            let sheet = start_sheet(book.add_worksheet(), POINTS_SHEET, points.header().iter())?;
            for ((name, at), row) in points.rows().zip(1..) {
                sheet.write_string(row, 0, name)?.write_row(row, 1, at)?;
            }
        }
        for Curves { name, columns } in curves {
            let sheet = book.add_worksheet_with_constant_memory()?;
            start_sheet(sheet, name, columns.iter().map(|(name, _)| name))?;
            let rows = columns.iter().map(|(_, values)| values.len()).max().unwrap_or(0);
            for (sample, row) in (0..rows).zip(1..) {
                for ((_, values), column) in columns.iter().zip(0..) {
                    if let Some(value) = values.get(sample).filter(|value| value.is_finite()) {
                        sheet.write_number(row, column, value + 0.0)?;
                    }
                }
            }
        }
        if let Some(carried) = points.and_then(|points| points.carried.as_ref()) {
            let title = "This is the suspension file, for `jounce import`".to_owned();
            let sheet = start_sheet(book.add_worksheet(), CARRIED, [&title].into_iter())?;
            sheet.write_column(1, 0, carried::pieces(carried, CHARACTERS_PER_CELL))?;
        }
        book.save_to_writer(out)
    };
    write().map_err(|cause| Error::new(format!("the workbook cannot be made: {cause}")))
}

/// Names a sheet, and writes its header.
fn start_sheet<'a, 'b>(
    sheet: &'a mut Worksheet,
    name: &str,
    header: impl Iterator<Item = &'b String>,
) -> Result<&'a mut Worksheet, XlsxError> {
    sheet.set_name(name)?.set_freeze_panes(1, 0)?;
    for (title, column) in header.zip(0..) {
        sheet.write_string_with_format(0, column, title, &Format::new().set_bold())?;
        sheet.set_column_width(column, title.len().clamp(16, 60) as f64 + 2.0)?;
    }
    Ok(sheet)
}
