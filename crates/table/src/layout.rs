//! Finding the header, the units and the data among a sheet's rows.
//!
//! The later rows with numbers show which columns are numeric. The header is the fullest row with
//! words in those columns, above the first complete row of data. A row whose part is in doubt stays
//! in the data, where its words are reported, so that nothing is dropped in silence.

use std::collections::HashSet;

use input::Error;

use crate::Sheet;
use crate::cells::{Cell, Row, Separator};
use crate::limits::{MOST_COLUMNS, SAMPLED_ROWS};
use crate::number::Reading;
use crate::numbered_header::{self, FirstRow};
use crate::unit_text::{is_unit, without_brackets};
use crate::worksheet::Header;

const COMMENT_MARKS: [&str; 3] = ["#", "%", "//"];

/// What stands above the data.
#[derive(Default)]
pub(crate) struct Layout {
    /// The text of each cell of the header; empty without a header.
    pub names: Vec<String>,
    /// The text of each cell of the row of units; empty without one.
    pub units: Vec<String>,
    /// Whether each column holds numbers.
    pub numeric: Vec<bool>,
    /// The cells in a full row.
    pub width: usize,
    header: Option<Row>,
    /// The rows before the data.
    skipped: usize,
    /// Whether the first row of data may be a header of numbers.
    starts_in_doubt: bool,
    /// Whether rows of data are labeled like `#A`.
    has_marked_labels: bool,
}

/// One of the sheet's first rows, from which the layout is judged.
struct Line<'a> {
    /// Its index among the sheet's rows.
    index: usize,
    row: Row,
    is_comment: bool,
    cells: Vec<(Cell<'a>, Reading)>,
}

impl<'a> Line<'a> {
    fn new(sheet: &'a Sheet, index: usize, row: Row) -> Self {
        let cells = sheet.cells(row).take(MOST_COLUMNS + 1);
        let mut cells: Vec<_> = cells.map(|cell| (cell, Reading::of(cell.raw))).collect();
        let mut is_comment = false;
        // A header may be written as a comment: `# x y z`.
        if let Some(rest) = after_comment_mark(cells[0].0) {
            if rest.is_empty() && matches!(sheet.separator, Separator::Spaces(_)) {
                is_comment = true;
                cells.remove(0);
            } else if rest.starts_with(' ') {
                is_comment = true;
                cells[0].0.raw = rest.trim_start();
            }
        }
        Self { index, row, is_comment, cells }
    }

    fn is_filled(&self, column: usize) -> bool {
        self.cells.get(column).is_some_and(|(cell, _)| !cell.raw.is_empty())
    }

    fn has_number(&self, column: usize) -> bool {
        self.cells.get(column).is_some_and(|(_, reading)| reading.is_number())
    }

    fn has_word(&self, column: usize) -> bool {
        self.cells.get(column).is_some_and(|&(_, reading)| reading == Reading::Word)
    }

    fn has_numbers(&self) -> bool {
        !self.is_comment && self.cells.iter().any(|(_, reading)| reading.is_number())
    }

    fn texts(&self) -> impl Iterator<Item = &'a str> {
        self.cells.iter().map(|(cell, _)| cell.raw).filter(|text| !text.is_empty())
    }

    fn repeats_a_name(&self) -> bool {
        self.texts().collect::<HashSet<_>>().len() < self.texts().count()
    }

    /// Whether the row has units, and no number, in the numeric columns.
    fn is_units(&self, numeric: &[usize]) -> bool {
        let words = numeric.iter().filter(|&&column| self.has_word(column));
        let units = words.clone().filter(|&&column| is_unit(self.cells[column].0.raw)).count();
        // A `1` may be the unit of a ratio.
        let is_amount =
            |&column: &usize| self.has_number(column) && self.cells[column].0.raw != "1";
        let is_unitless = self.texts().all(|text| text == "-");
        is_unitless || units > 0 && 2 * units >= words.count() && !numeric.iter().any(is_amount)
    }

    /// Whether the row reads 0, 1, 2, ..., as pandas heads columns that have no names.
    fn counts_columns(&self) -> bool {
        self.texts().count() > 1 && self.texts().enumerate().all(|(i, text)| text == i.to_string())
    }
}

/// The columns of a sheet's data, by what they hold.
struct Profile {
    /// The columns that hold anything.
    used: Vec<usize>,
    /// The columns with more numbers than words.
    numeric: Vec<usize>,
    /// The columns that never lack a number.
    unbroken: Vec<usize>,
}

impl Profile {
    fn new(sample: &[Line]) -> Self {
        let mut body: Vec<_> = sample.iter().filter(|line| line.has_numbers()).collect();
        if body.is_empty() {
            body.extend(sample);
        }
        // Titles and headers stand at the top, so the lower half is surely data.
        let body = &body[body.len() / 2..];
        let count = |test: &dyn Fn(&Line) -> bool| body.iter().filter(|line| test(line)).count();
        let width = body.iter().map(|line| line.cells.len()).max().unwrap_or(0);
        let columns = |test: &dyn Fn(usize) -> bool| (0..width).filter(|&c| test(c)).collect();
        Self {
            used: columns(&|c| count(&|line| line.is_filled(c)) > 0),
            numeric: columns(&|c| count(&|l| l.has_number(c)) > count(&|l| l.has_word(c))),
            unbroken: columns(&|c| count(&|line| line.has_number(c)) == body.len()),
        }
    }

    /// How many columns a row could name. The first is not counted: a title stands there, and a
    /// header may leave it blank.
    fn names_in(&self, line: &Line) -> usize {
        let words = self.numeric.iter().filter(|&&column| line.has_word(column)).count();
        let numbers = self.numeric.iter().filter(|&&column| line.has_number(column)).count();
        let counted = self.used.iter().skip((self.used.len() > 1).into());
        let could_name = words > numbers || self.numeric.is_empty();
        // A comment is a header only if it fits exactly.
        let fits = !line.is_comment || self.used.last().map(|c| c + 1) == Some(line.cells.len());
        counted.filter(|&&column| could_name && fits && line.is_filled(column)).count()
    }

    /// The row above the data that names the most columns, if any names one.
    fn header<'a>(&self, sample: &'a [Line<'a>]) -> Option<&'a Line<'a>> {
        let is_complete = |line: &Line| {
            line.has_numbers()
                && self.names_in(line) == 0
                && self.unbroken.iter().all(|&column| line.has_number(column))
        };
        let above = &sample[..sample.iter().position(is_complete).unwrap_or(sample.len())];
        let most = above.iter().map(|line| self.names_in(line)).max().filter(|&most| most > 0);
        let mut fullest: Vec<_> = above.iter().filter(|l| Some(self.names_in(l)) == most).collect();
        if fullest.iter().any(|line| !line.is_comment && !line.is_units(&self.numeric)) {
            fullest.retain(|line| !line.is_comment);
        }
        // Of equally full rows the upper is the header, unless it looks like a title over the lower.
        let is_title_over = |upper: &Line, lower: &Line| {
            let set_apart = lower.row.line > upper.row.line + 1 || upper.is_comment;
            let names_groups = upper.repeats_a_name();
            let is_label = upper.texts().next().is_some_and(|text| text.ends_with(':'));
            let is_data = self.numeric.is_empty() || lower.has_numbers();
            let is_units = lower.index == upper.index + 1 && lower.is_units(&self.numeric);
            is_label || (set_apart || names_groups) && !is_units && !is_data
        };
        let named = fullest.into_iter().reduce(|a, b| if is_title_over(a, b) { b } else { a });
        named.or_else(|| match sample {
            [first, next, ..] if first.counts_columns() => {
                next.texts().any(|text| text.contains(['.', ','])).then_some(first)
            }
            _ => None,
        })
    }
}

impl Layout {
    pub fn new(sheet: &Sheet) -> Self {
        const SAMPLED_BYTES: u32 = 4 << 20;
        if let Some(Header { names, units }) = sheet.header.clone() {
            let width = names.len();
            return Self { names, units, numeric: vec![true; width], width, ..Self::default() };
        }
        let top = sheet.rows.iter().copied().enumerate().take(SAMPLED_ROWS);
        let sample: Vec<_> = top
            .take_while(|(_, row)| row.offset < SAMPLED_BYTES)
            .filter(|&(_, row)| !is_decoration(sheet, row))
            .map(|(index, row)| Line::new(sheet, index, row))
            .collect();
        let profile = Profile::new(&sample);
        let mut with_numbers = sample.iter().filter(|line| line.has_numbers());
        let named = profile.header(&sample);
        let first_data = with_numbers.next();
        // A row that leaves columns of numbers without a name may only name groups of them.
        let is_partial = |line: &Line| {
            !profile.numeric.iter().skip(1).all(|&column| line.is_filled(column))
                || line.repeats_a_name()
        };
        // Without a full header of words, the first row with numbers may itself be the header.
        let first_row = first_data.filter(|_| named.is_none_or(is_partial)).map(|first| {
            let below: Vec<_> = with_numbers.clone().map(|line| line.cells.as_slice()).collect();
            numbered_header::judge(&first.cells, &below, &profile.numeric)
        });
        let header = first_data.filter(|_| first_row == Some(FirstRow::Header)).or(named);
        let units = header
            .and_then(|header| sample.iter().find(|line| line.index > header.index))
            .filter(|line| line.is_units(&profile.numeric));
        let texts = |line: Option<&Line>| -> Vec<String> {
            line.iter().flat_map(|line| &line.cells).map(|(cell, _)| cell.text().into()).collect()
        };
        let used = profile.used.last().map_or(0, |last| last + 1);
        let width = match sheet.name {
            // A workbook's cells cannot shift, so its header need not reach the last column.
            Some(_) => sheet.rows.iter().map(|&row| sheet.cells(row).count()).max().unwrap_or(0),
            None => header.map_or(used, |header| header.cells.len()),
        };
        Self {
            names: texts(header),
            units: texts(units).iter().map(|unit| without_brackets(unit).to_owned()).collect(),
            numeric: (0..width).map(|c| profile.numeric.binary_search(&c).is_ok()).collect(),
            width,
            header: header.map(|line| line.row),
            starts_in_doubt: named.is_none() && first_row == Some(FirstRow::InDoubt),
            has_marked_labels: (first_data.into_iter().chain(with_numbers))
                .any(|line| after_comment_mark(line.cells[0].0).is_some()),
            skipped: match units.or(header) {
                Some(line) => line.index + 1,
                None => first_data.map_or(0, |line| line.index),
            },
        }
    }

    /// Leaves only the rows of data in the sheet.
    pub fn keep_data(&self, sheet: &mut Sheet) -> Result<(), Error> {
        self.refuse_split_numbers(sheet)?;
        if self.starts_in_doubt {
            let message = "this row may be a header or data; put a word in each column's name, or add a header above it";
            return Err(sheet.error(sheet.rows[self.skipped].line as usize, message));
        }
        let mut rows = std::mem::take(&mut sheet.rows);
        rows.drain(..self.skipped);
        // Logs that were joined end to end repeat their header.
        let header = self.header.map(|row| sheet.line(row));
        rows.retain(|&row| {
            let starts_with_digit = sheet.text.as_bytes()[row.offset as usize].is_ascii_digit();
            starts_with_digit
                || !(is_decoration(sheet, row)
                    || self.is_comment(sheet, row)
                    || Some(sheet.line(row)) == header && self.numeric.contains(&true))
        });
        rows.truncate(rows.len() - self.footnotes(sheet, &rows));
        sheet.rows = rows;
        refuse_totals(sheet)
    }

    /// A line with a comment mark is data all the same if it has a row's cells, and either a value, as
    /// `#12,0.5,3` and `#12,n/a,n/a` have, or a label like those of rows, as `#12,,` has.
    fn is_comment(&self, sheet: &Sheet, row: Row) -> bool {
        let cells = sheet.cells(row);
        let Some(rest) = cells.clone().next().and_then(after_comment_mark) else { return false };
        let is_value = |cell: Cell| !cell.raw.is_empty() && Reading::of(cell.raw) != Reading::Word;
        let is_label = !rest.contains(' ')
            && (rest.starts_with(|first: char| first.is_ascii_digit())
                || self.has_marked_labels && rest.starts_with(char::is_alphabetic));
        let is_data = cells.clone().count() >= self.width
            && match sheet.separator {
                Separator::Mark(_) => cells.clone().any(is_value) || is_label && self.width > 1,
                Separator::Spaces(_) => {
                    !Line::new(sheet, 0, row).is_comment && cells.clone().any(is_value)
                }
            };
        !is_data
    }

    /// How many rows at the end are lone texts below an empty row.
    fn footnotes(&self, sheet: &Sheet, rows: &[Row]) -> usize {
        let is_note = |row: &&Row| {
            let mut filled = sheet.cells(**row).filter(|cell| !cell.raw.is_empty());
            filled.next().is_some_and(|cell| Reading::of(cell.raw) == Reading::Word)
                && filled.next().is_none()
        };
        let notes = rows.iter().rev().take_while(is_note).count();
        let tail = &rows[(rows.len() - notes).saturating_sub(1)..];
        let gap = tail.windows(2).position(|pair| pair[1].line > pair[0].line + 1);
        gap.filter(|_| self.width > 1 && notes < rows.len()).map_or(0, |gap| notes - gap)
    }

    /// One word above rows like `1,5` may be a title over two columns, or the name of one.
    fn refuse_split_numbers(&self, sheet: &Sheet) -> Result<(), Error> {
        let data = &sheet.rows[self.skipped..];
        let is_number = |&row: &Row| Reading::of(sheet.line(row)).is_number();
        let is_titled = self.header.is_none() && self.skipped > 0 && sheet.name.is_none();
        if is_titled && self.width > 1 && data.iter().take(SAMPLED_ROWS).all(is_number) {
            let message = format!(
                "`{}` may be one number or {} columns; name each column, or use decimal points",
                sheet.line(data[0]),
                self.width
            );
            return Err(sheet.error(data[0].line as usize, message));
        }
        Ok(())
    }
}

/// What follows the comment mark with which a row's first cell starts, if it starts with one.
fn after_comment_mark(first: Cell<'_>) -> Option<&str> {
    COMMENT_MARKS.iter().find_map(|mark| first.raw.strip_prefix(mark)).filter(|_| !first.quoted)
}

/// A ruled line or a code fence, as a table that was copied from a document has.
fn is_decoration(sheet: &Sheet, row: Row) -> bool {
    let line = sheet.line(row);
    let is_ruled = line.bytes().all(|byte| b"-=+|: \t".contains(&byte))
        && (line.contains("---") || line.contains("==="));
    is_ruled || line.starts_with("```")
}

/// A row of totals at the end would count as one more design or measurement.
fn refuse_totals(sheet: &Sheet) -> Result<(), Error> {
    const LABELS: [&str; 8] =
        ["total", "totals", "grand total", "sum", "summe", "gesamt", "average", "mean"];
    for &row in sheet.rows.iter().skip(1).rev().take(3) {
        let label = sheet.cells(row).map(|cell| cell.raw).find(|text| !text.is_empty());
        let label = label.unwrap_or_default().trim_end_matches(':');
        if LABELS.iter().any(|known| known.eq_ignore_ascii_case(label)) {
            let message = format!(
                "the row `{label}` seems to sum up the others; delete it, or rename it if it is data"
            );
            return Err(sheet.error(row.line as usize, message));
        }
    }
    Ok(())
}
