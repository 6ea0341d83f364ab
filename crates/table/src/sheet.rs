//! A file's cells as they stand.

use std::borrow::Cow;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use input::{Error, File};

use crate::cells::{self, Cell, Cells, Row, Separator};
use crate::format::Format;
use crate::limits::{MOST_BYTES, MOST_ROWS};
use crate::logs::{erd, exports, mat, mdf};
use crate::number::{Mark, Reading, proven_mark};
use crate::worksheet::{Header, Worksheet};
use crate::{separator, workbook};

/// The grid of a text file, or of one sheet of a workbook. Empty rows are left out.
#[derive(Debug)]
pub struct Sheet {
    pub(crate) path: PathBuf,
    pub(crate) name: Option<String>,
    /// A workbook's sheet is held as CSV too, with its text quoted and its numbers bare.
    pub(crate) text: String,
    pub(crate) separator: Separator,
    pub(crate) rows: Vec<Row>,
    pub(crate) header: Option<Header>,
}

impl Sheet {
    /// Reads the sheet called `name`, or else all that are visible. A text file is one sheet.
    pub fn read(path: &Path, name: Option<&str>) -> Result<Vec<Self>, Error> {
        Self::open(&path.into(), name)
    }

    /// As [`Self::read`]. A file in memory is text.
    pub fn open(file: &File, name: Option<&str>) -> Result<Vec<Self>, Error> {
        let (path, name) = (file.path(), name.or(file.sheet()));
        let in_file = |message: String| Error::in_file(path, message);
        let worksheets = match if file.is_in_memory() { Format::Text } else { Format::of(path) } {
            Format::Workbook => workbook::read(path, name)?,
            Format::Mat => mat::read(&file.bytes(MOST_BYTES as u64)?, name).map_err(in_file)?,
            Format::Mdf => vec![mdf::read(path, name).map_err(in_file)?],
            Format::Unread(what, advice) => {
                return Err(in_file(format!("is {what}, which Jounce does not read; {advice}")));
            }
            Format::Text => {
                if let Some(name) = name {
                    let fault =
                        format!("is a text file, so it has no sheet `{name}`; leave that out");
                    return Err(in_file(fault));
                }
                let text = file.text(MOST_BYTES as u64)?;
                if !erd::recognizes(&text) {
                    return Ok(vec![Self::from_text(path, text)?]);
                }
                vec![erd::read(file, &text).map_err(in_file)?]
            }
        };
        let sheet = |Worksheet { name, csv, rows, header }| Self {
            path: path.to_owned(),
            name: Some(name),
            text: csv,
            separator: Separator::COMMA,
            rows,
            header,
        };
        Ok(worksheets.into_iter().map(sheet).collect())
    }

    /// Splits `text` as though it stood at `path`.
    pub fn from_text(path: &Path, text: String) -> Result<Self, Error> {
        if text.len() > MOST_BYTES {
            return Err(Error::in_file(path, "is over the limit of 1 GiB of text; split it"));
        }
        let start = &text.as_bytes()[..text.len().min(4096)];
        if start.iter().filter(|&&byte| byte < b'\t').count() * 4 > start.len() {
            return Err(Error::in_file(path, "is not text; save it as UTF-8 CSV or as a workbook"));
        }
        if text.trim_start().starts_with("<?xml") {
            return Err(Error::in_file(
                path,
                "is XML, and no table; save it as CSV or as a workbook",
            ));
        }
        let declared = separator::declared(&text);
        let separator = declared.unwrap_or_else(|| separator::detect(&text));
        let rows = cells::rows(&text, separator).skip(declared.is_some().into());
        let rows: Vec<_> = rows.take(MOST_ROWS + 1).collect();
        if rows.len() > MOST_ROWS {
            return Err(Error::in_file(path, format!("is over the limit of {MOST_ROWS} rows")));
        }
        let (header, rows) = match exports::find(&text, separator, &rows) {
            Some((header, data)) => (Some(header), data),
            None => (None, rows),
        };
        Ok(Self { path: path.to_owned(), name: None, text, separator, rows, header })
    }

    /// The sheet's name in its workbook.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Each row's line number, from 1, with the text of its cells.
    pub fn grid(&self) -> impl Iterator<Item = (usize, Vec<Cow<'_, str>>)> {
        self.rows.iter().map(|&row| (row.line as usize, self.cells(row).map(Cell::text).collect()))
    }

    /// The finite number, if any, in each cell of [`Self::grid`], by the sheet's decimal mark.
    pub fn numbers(&self) -> impl Iterator<Item = Vec<Option<f64>>> {
        let cells = self.rows.iter().flat_map(|&row| self.cells(row));
        // A workbook's true numbers say nothing of how its text was typed.
        let typed = cells.filter(|cell| cell.quoted || self.name.is_none());
        let mut marks = typed.filter_map(|cell| proven_mark(cell.raw));
        let mark = marks.next().filter(|&first| marks.all(|mark| mark == first));
        let number = move |cell| self.value(cell, || mark).filter(|number| number.is_finite());
        self.rows.iter().map(move |&row| self.cells(row).map(number).collect())
    }

    /// An error at a line.
    pub fn error(&self, line: usize, message: impl Display) -> Error {
        match &self.name {
            Some(name) => {
                Error::in_file(&self.path, format!("sheet `{name}`, row {line}: {message}"))
            }
            None => Error::in_file(&self.path, message)
                .at(input::Location { line, ..Default::default() }),
        }
    }

    /// A cell's number, or NaN if it is missing. `decimal_mark` is asked only when the cell is in doubt.
    #[inline]
    pub(crate) fn value(&self, cell: Cell, decimal_mark: impl Fn() -> Option<Mark>) -> Option<f64> {
        match self.reading(cell) {
            Reading::Missing => Some(f64::NAN),
            Reading::Plain(value) | Reading::Spelled(value, _) => Some(value),
            Reading::Ambiguous { mark, as_decimal } => {
                // With no sign of decimal commas, not even semicolons, 1.234 is what it seems.
                let is_usual = mark == Mark::Point && self.separator != Separator::Mark(b';');
                let is_decimal =
                    decimal_mark().map(|known| known == mark).or(is_usual.then_some(true))?;
                Some(if is_decimal { as_decimal } else { (as_decimal * 1000.0).round() })
            }
            Reading::Grouped(value, mark) => (decimal_mark() != Some(mark)).then_some(value),
            Reading::Word => None,
        }
    }

    /// What a cell says, given the sheet's separator.
    #[inline]
    pub(crate) fn reading(&self, cell: Cell) -> Reading {
        // A workbook's text is held with the writer's guard.
        let text = if cell.quoted { cell.raw.strip_prefix('\'') } else { None };
        match Reading::of(text.unwrap_or(cell.raw)) {
            // Those who set off thousands with points do not separate cells with commas.
            Reading::Ambiguous { mark: Mark::Point, as_decimal }
                if self.separator == Separator::COMMA && !cell.quoted =>
            {
                cell.raw.parse().map_or(Reading::Spelled(as_decimal, None), Reading::Plain)
            }
            reading => reading,
        }
    }

    pub(crate) fn cells(&self, row: Row) -> Cells<'_> {
        Cells::new(&self.text[row.offset as usize..], self.separator)
    }

    /// The text of a row's first line.
    pub(crate) fn line(&self, row: Row) -> &str {
        cells::first_line(&self.text[row.offset as usize..]).trim()
    }
}
