//! Named columns over rows of data.

use std::borrow::Cow;
use std::fmt::Display;
use std::path::Path;
use std::sync::OnceLock;

use input::Error;
use rayon::prelude::*;

use crate::cells::{Cell, Row, Separator};
use crate::column::{self, Tally};
use crate::layout::Layout;
use crate::limits::{MOST_CELLS, MOST_COLUMNS};
use crate::names::find_name;
use crate::number::{Mark, Reading, proven_mark};
use crate::unit_text::is_quantity;
use crate::{Column, Content, Sheet};

const ROWS_PER_TASK: usize = 4096;

/// A table as someone saved it. Rows and columns are counted from 0, over the data alone.
#[derive(Debug)]
pub struct Table {
    pub(crate) sheet: Sheet,
    columns: Vec<Column>,
    /// The decimal marks, which are looked for only once a cell such as `1,234` needs them.
    marks: OnceLock<Marks>,
}

/// The decimal marks that a table's cells prove.
#[derive(Debug)]
struct Marks {
    /// Each column's own.
    proven: Vec<Option<Mark>>,
    /// How many columns prove a point, and how many a comma.
    points: usize,
    commas: usize,
}

impl Marks {
    /// A column's own mark, or else the one on which the others agree.
    fn of(&self, column: usize) -> Option<Mark> {
        self.proven[column].or(match (self.points, self.commas) {
            (1.., 0) => Some(Mark::Point),
            (0, 1..) => Some(Mark::Comma),
            _ => None,
        })
    }
}

impl Table {
    /// Reads a text file or a workbook. Without `sheet`, just one sheet may hold a table.
    pub fn read(path: &Path, sheet: Option<&str>) -> Result<Self, Error> {
        Self::open(&path.into(), sheet)
    }

    /// As [`Self::read`], from a file that may be in memory.
    pub fn open(file: &input::File, sheet: Option<&str>) -> Result<Self, Error> {
        let (path, mut sheets) = (file.path(), Sheet::open(file, sheet)?);
        sheets.retain(|sheet| !sheet.rows.is_empty());
        let has_table = |s: &Sheet| s.rows.len() > 1 && Layout::new(s).numeric.contains(&true);
        if sheets.len() > 1 && sheets.iter().any(has_table) {
            sheets.retain(has_table);
        }
        if sheets.len() > 1 {
            let names: Vec<_> = sheets.iter().filter_map(Sheet::name).collect();
            let message = format!(
                "has several sheets; name the `sheet`, or add it to the file's name as `#{}`: {}",
                names[0],
                names.join(", ")
            );
            return Err(Error::in_file(path, message));
        }
        Self::new(sheets.pop().ok_or_else(|| Error::in_file(path, "is empty"))?)
    }

    /// Finds the table in a sheet.
    pub fn new(mut sheet: Sheet) -> Result<Self, Error> {
        let layout = Layout::new(&sheet);
        if layout.width > MOST_COLUMNS || layout.width * sheet.rows.len() > MOST_CELLS {
            let limits =
                format!("is over the limit of {MOST_COLUMNS} columns or {MOST_CELLS} cells");
            return Err(Error::in_file(&sheet.path, limits));
        }
        layout.keep_data(&mut sheet)?;
        let parts: Vec<_> =
            sheet.rows.par_chunks(ROWS_PER_TASK).map(|rows| tally(&sheet, &layout, rows)).collect();
        let mut tallies = vec![Tally::default(); layout.width];
        for part in parts {
            tallies.iter_mut().zip(part?).for_each(|(tally, part)| tally.merge(part));
        }
        let columns = column::columns(&layout.names, &layout.units, &tallies);
        Ok(Self { sheet, columns, marks: OnceLock::new() })
    }

    /// The file that it came from.
    pub fn path(&self) -> &Path {
        &self.sheet.path
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.sheet.rows.len()
    }

    /// The columns, from left to right.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The column called `name`, whatever its letter case and spaces.
    pub fn find(&self, name: &str) -> Result<usize, Error> {
        find_name("column", name, self.columns.iter().map(|column| column.name.as_str()))
            .map_err(|message| Error::in_file(&self.sheet.path, message))
    }

    /// Names that were split at commas, with those joined again that spell a column such as `Force, N`.
    pub fn rejoined(&self, mut pieces: &[String]) -> Vec<String> {
        let mut names = Vec::new();
        while !pieces.is_empty() {
            let is_column = |&count: &usize| self.find(&pieces[..count].join(",")).is_ok();
            let count = (1..=pieces.len().min(4)).find(is_column).unwrap_or(1);
            names.push(pieces[..count].join(","));
            pieces = &pieces[count..];
        }
        names
    }

    /// The numbers of some columns, one row after another. A missing value is NaN, and the first
    /// cell that is no number is an error.
    pub fn numbers(&self, columns: &[usize]) -> Result<Vec<f64>, Error> {
        let mut values = vec![0.0; self.rows() * columns.len()];
        let last = columns.iter().max().map_or(0, |last| last + 1);
        let tasks = values.par_chunks_mut(ROWS_PER_TASK * columns.len().max(1)).enumerate();
        let fault = tasks.find_map_first(|(task, values)| {
            let mut cells = Vec::new();
            for (row, values) in (task * ROWS_PER_TASK..).zip(values.chunks_mut(columns.len())) {
                cells.clear();
                cells.extend(self.cells(row).take(last));
                for (value, &column) in values.iter_mut().zip(columns) {
                    match self.number(cells[column], column) {
                        Some(number) => *value = number,
                        None => return Some(self.no_number(row, column)),
                    }
                }
            }
            None
        });
        fault.map_or(Ok(values), Err)
    }

    /// The text of a cell.
    pub fn text(&self, row: usize, column: usize) -> Cow<'_, str> {
        self.cell(row, column).text()
    }

    /// One column's numbers, and the rows in which a spreadsheet has mangled one, as
    /// `9.333.333.333` among decimal points. Those are NaN.
    pub fn numbers_less_mangled(&self, column: usize) -> Result<(Vec<f64>, Vec<usize>), Error> {
        let read = |row| self.number(self.cell(row, column), column);
        let numbers: Vec<_> = (0..self.rows()).into_par_iter().map(read).collect();
        let unreadable: Vec<_> = (0..numbers.len()).filter(|&row| numbers[row].is_none()).collect();
        for &row in &unreadable {
            if !matches!(Reading::of(self.cell(row, column).raw), Reading::Grouped(..)) {
                return Err(self.no_number(row, column));
            }
        }
        Ok((numbers.into_iter().map(|number| number.unwrap_or(f64::NAN)).collect(), unreadable))
    }

    pub(crate) fn cell(&self, row: usize, column: usize) -> Cell<'_> {
        self.cells(row).nth(column).unwrap_or_default()
    }

    /// An error that names a cell's file, line, column and value. `message` continues the sentence.
    pub fn error(&self, row: usize, column: usize, message: impl Display) -> Error {
        let value: String = self.text(row, column).chars().take(60).collect();
        let message = format!("`{value}` in column `{}` {message}", self.columns[column].name);
        self.sheet.error(self.sheet.rows[row].line as usize, message)
    }

    /// One cell for each column.
    #[inline]
    pub(crate) fn cells(&self, row: usize) -> impl Iterator<Item = Cell<'_>> {
        let (mut cells, mut next) = (self.sheet.cells(self.sheet.rows[row]), 0);
        self.columns.iter().map(move |column| {
            let skipped = column.place - std::mem::replace(&mut next, column.place + 1);
            cells.nth(skipped).unwrap_or_default()
        })
    }

    #[inline]
    pub(crate) fn number(&self, cell: Cell, column: usize) -> Option<f64> {
        self.sheet.value(cell, || self.marks.get_or_init(|| self.decimal_marks()).of(column))
    }

    /// Whether the rest of the table says that `1,2` in this column is a number, and not a list. Most
    /// other columns decide, or else the separator.
    pub(crate) fn has_decimal_commas(&self, column: usize) -> bool {
        let marks = self.marks.get_or_init(|| self.decimal_marks());
        let is_own = |mark| usize::from(marks.proven[column] == Some(mark));
        let (points, commas) =
            (marks.points - is_own(Mark::Point), marks.commas - is_own(Mark::Comma));
        commas > points || commas == points && self.sheet.separator != Separator::COMMA
    }

    /// Reads the first rows, and goes on until some cell proves a mark.
    fn decimal_marks(&self) -> Marks {
        let mut proven = vec![None; self.columns.len()];
        for row in 0..self.rows() {
            for ((cell, column), proven) in self.cells(row).zip(&self.columns).zip(&mut proven) {
                // A workbook's true numbers say nothing of how its text was typed.
                let is_typed = cell.quoted || self.sheet.name.is_none();
                if proven.is_none() && is_typed && column.content != Content::Text {
                    *proven = proven_mark(cell.raw);
                }
            }
            if row >= ROWS_PER_TASK && proven.iter().any(Option::is_some) {
                break;
            }
        }
        let count = |mark| proven.iter().filter(|&&own| own == Some(mark)).count();
        Marks { points: count(Mark::Point), commas: count(Mark::Comma), proven }
    }

    fn no_number(&self, row: usize, column: usize) -> Error {
        self.error(
            row,
            column,
            number_fault(&self.text(row, column))
                .unwrap_or("is not a number; correct it, or leave the cell empty"),
        )
    }
}

/// What is wrong with a cell that must give a number and gives none, and what to do.
pub fn why_no_number(text: &str) -> &'static str {
    number_fault(text).unwrap_or("is not a number; correct it")
}

/// What is wrong with a text that looks like a number but cannot be read as one.
fn number_fault(text: &str) -> Option<&'static str> {
    match Reading::of(text) {
        Reading::Ambiguous { .. } => Some(
            "may have a decimal mark or a thousands separator; write it without the \
             separator, or with a fourth decimal",
        ),
        Reading::Grouped(..) => Some("has the table's decimal mark more than once; correct it"),
        _ if is_quantity(text) => Some("is not a plain number; put the unit in the column's name"),
        _ => None,
    }
}

/// Counts the kinds of cell in each column, and refuses a row whose cells may have shifted.
fn tally(sheet: &Sheet, layout: &Layout, rows: &[Row]) -> Result<Vec<Tally>, Error> {
    let mut tallies = vec![Tally::default(); layout.width];
    let fewest_cells = match sheet.separator {
        _ if sheet.name.is_some() => 0,
        // Programs leave out empty remarks at the end of a row.
        Separator::Mark(_) => layout.numeric.iter().rposition(|&is| is).map_or(0, |last| last + 1),
        Separator::Spaces(_) => layout.width,
    };
    for &row in rows {
        let (mut cells, mut count) = (sheet.cells(row), 0);
        for (tally, cell) in tallies.iter_mut().zip(&mut cells) {
            tally.count(cell.raw, sheet.reading(cell));
            count += 1;
        }
        let is_long = cells.any(|cell| !cell.raw.is_empty());
        if is_long || count < fewest_cells {
            let advice = if is_long {
                "name every column, and quote any cell that holds the separator"
            } else {
                "complete or delete the row; a missing value may be written NA"
            };
            let (count, width) = (sheet.cells(row).count(), layout.width);
            let message = format!("this row has {count} cells, and the table {width}; {advice}");
            return Err(sheet.error(row.line as usize, message));
        }
    }
    Ok(tallies)
}
