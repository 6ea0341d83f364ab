//! Cells as labels, and their copies in another table.
//!
//! `007`, `1e5`, `1.10` and `(5)` can be read as numbers, but may be codes. So a cell is respelled
//! only if the caller uses its column as numbers. The exception is a decimal comma, which becomes a
//! point, since the tables that we write have decimal points.

use std::borrow::Cow;
use std::collections::HashMap;

use rayon::prelude::*;

use crate::cells::Cell;
use crate::number::{Mark, Reading, is_missing};
use crate::{Content, Csv, Table};

/// Spellings of "no value" that are also names: of a tool, a region or an additive.
const POSSIBLE_NAMES: [&str; 2] = ["na", "none"];
/// A column with more different numbers than this, each spelled in one way, holds measurements.
const MOST_CODES: usize = 5000;

impl Table {
    /// One column as the names of categories, each as it was typed. `NA` and `none` are names here,
    /// and so is `-` beside `+`. The other spellings of a missing value give `None`.
    pub fn labels(&self, column: usize) -> Vec<Option<String>> {
        let text = |row| self.as_typed(self.cell(row, column), column);
        let texts: Vec<_> = (0..self.rows()).into_par_iter().map(text).collect();
        let has_plus = texts.iter().any(|text| text == "+");
        let is_name = |text: &str| {
            !is_missing(text)
                || POSSIBLE_NAMES.iter().any(|name| name.eq_ignore_ascii_case(text))
                || has_plus && text == "-"
        };
        texts.into_iter().map(|text| is_name(&text).then(|| text.into_owned())).collect()
    }

    /// Whether a column that is not used as numbers must be kept as text, because converting its
    /// copy to numbers would lose something: a word, the zeros of `007`, or what tells `1.1` from `1.10`.
    pub fn is_text_or_codes(&self, column: usize) -> bool {
        let own = &self.columns()[column];
        match own.content {
            Content::Text | Content::Mixed => true,
            Content::Empty => !own.is_plain,
            Content::Numbers => {
                own.tally.code_like > 0
                    || own.tally.commas > 0 && !self.has_decimal_commas(column)
                    || own.names_labels()
                    || self.spells_a_number_twice(column)
            }
        }
    }

    fn spells_a_number_twice(&self, column: usize) -> bool {
        let mut spellings = HashMap::new();
        for cell in (0..self.rows()).map(|row| self.cell(row, column)) {
            let Some(number) = self.number(cell, column).filter(|number| !number.is_nan()) else {
                continue;
            };
            // Rounding leaves both 0.0 and -0.0 among measurements; their bits differ.
            if *spellings.entry(number.to_bits()).or_insert(cell.raw) != cell.raw {
                return true;
            }
            if spellings.len() > MOST_CODES {
                break;
            }
        }
        false
    }

    /// Adds a row's cells to `csv`. In the columns that are used as numbers, those lose any local
    /// spelling. The other cells stay as they were typed.
    #[inline]
    pub fn copy_row(&self, row: usize, is_used: impl Fn(usize) -> bool, csv: &mut Csv) {
        for (column, cell) in self.cells(row).enumerate() {
            self.copy(cell, column, is_used(column), csv);
        }
    }

    /// Adds one cell to `csv`, as [`Self::copy_row`] does.
    pub fn copy_cell(&self, row: usize, column: usize, is_used: bool, csv: &mut Csv) {
        self.copy(self.cell(row, column), column, is_used, csv);
    }

    #[inline]
    fn copy(&self, cell: Cell, index: usize, is_used: bool, csv: &mut Csv) {
        let column = &self.columns()[index];
        if column.is_plain {
            csv.verbatim(cell.raw);
        } else if is_used && column.content == Content::Numbers {
            match self.number(cell, index) {
                Some(number) if cell.raw.parse() == Ok(number) => csv.verbatim(cell.raw),
                Some(number) => csv.number(number),
                None => csv.text(&cell.text()),
            };
        } else {
            csv.text(&self.as_typed(cell, index));
        }
    }

    /// A cell's text. Among numbers with decimal commas, `1,10` is `1.10` and `1.234,5` is `1234.5`.
    fn as_typed<'a>(&self, cell: Cell<'a>, column: usize) -> Cow<'a, str> {
        let is_local = self.columns()[column].content == Content::Numbers
            && matches!(
                self.sheet.reading(cell),
                Reading::Spelled(_, Some(Mark::Comma)) | Reading::Ambiguous { .. }
            )
            && self.has_decimal_commas(column);
        if is_local {
            let respelled = cell.text().replace('.', "").replace(',', ".");
            if respelled
                .parse()
                .ok()
                .is_some_and(|number| self.number(cell, column) == Some(number))
            {
                return respelled.into();
            }
        }
        cell.text()
    }
}
