//! A file's cells as they stand.

use std::borrow::Cow;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use input::{Error, File};

use crate::cells::{self, Cell, Cells, Row, Separator};
use crate::number::proven_mark;
use crate::table::value;
use crate::{MOST_BYTES, MOST_ROWS, separator, workbook};

/// The grid of a text file, or of one sheet of a workbook. Empty rows are left out.
#[derive(Debug)]
pub struct Sheet {
    pub(crate) path: PathBuf,
    pub(crate) name: Option<String>,
    /// A workbook's sheet is held as CSV too, with its text quoted and its numbers bare.
    pub(crate) text: String,
    pub(crate) separator: Separator,
    pub(crate) rows: Vec<Row>,
}

impl Sheet {
    /// Reads the sheet called `name`, or else all that are visible. A text file is one sheet.
    pub fn read(path: &Path, name: Option<&str>) -> Result<Vec<Self>, Error> {
        Self::open(&path.into(), name)
    }

    /// As [`Self::read`]. A file in memory is text.
    pub fn open(file: &File, name: Option<&str>) -> Result<Vec<Self>, Error> {
        let path = file.path();
        if !file.is_in_memory() && workbook::is_workbook(path) {
            return workbook::read(path, name);
        }
        if let Some(name) = name {
            let message = format!("is a text file, so it has no sheet `{name}`; leave that out");
            return Err(Error::in_file(path, message));
        }
        Ok(vec![Self::from_text(path, file.text(MOST_BYTES as u64)?)?])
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
        let declared = separator::declared(&text);
        let separator = declared.unwrap_or_else(|| separator::detect(&text));
        let rows = cells::rows(&text, separator).skip(declared.is_some().into());
        let rows: Vec<_> = rows.take(MOST_ROWS + 1).collect();
        if rows.len() > MOST_ROWS {
            return Err(Error::in_file(path, format!("is over the limit of {MOST_ROWS} rows")));
        }
        Ok(Self { path: path.to_owned(), name: None, text, separator, rows })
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
        let number = move |cell| value(self, cell, || mark).filter(|number| number.is_finite());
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

    pub(crate) fn cells(&self, row: Row) -> Cells<'_> {
        Cells::new(&self.text[row.offset as usize..], self.separator)
    }

    pub(crate) fn line(&self, row: Row) -> &str {
        cells::first_line(&self.text[row.offset as usize..]).trim()
    }
}
