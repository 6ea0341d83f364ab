//! A column's name, and what it holds.

use std::collections::HashMap;

use crate::names::names_labels;
use crate::number::{Mark, Reading};
use crate::unit::Unit;
use crate::unit_text::is_quantity;

/// One column of a table.
#[derive(Clone, Debug)]
pub struct Column {
    /// Its name in the header. A nameless one is `column 3`; repeated ones are `x (1)`, `x (2)`.
    pub name: String,
    /// Whether the header gives it a name.
    pub is_named: bool,
    /// Its entry in a row of units under the header, without brackets.
    pub unit: Option<String>,
    /// What it holds.
    pub content: Content,
    /// Its place among a row's cells.
    pub(crate) place: usize,
    /// Whether each cell is empty or a number as a program writes it.
    pub(crate) is_plain: bool,
    pub(crate) tally: Tally,
}

impl Column {
    /// The unit under its name, or at the end of it as in `Force (N)` and `velocity_m_per_s`.
    pub fn si_unit(&self) -> Option<Unit> {
        match &self.unit {
            Some(symbol) => Unit::named(symbol),
            None => Unit::ending(&self.name),
        }
    }

    /// Whether its name says that it holds labels, as `part`, `design_id` and `Serial number` do.
    pub fn names_labels(&self) -> bool {
        names_labels(&self.name)
    }

    /// Whether it has a whole number with a leading zero, such as `007`, which marks it as codes.
    pub fn has_leading_zeros(&self) -> bool {
        self.tally.leading_zeros > 0
    }
}

/// What a column holds, apart from missing values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// Nothing.
    Empty,
    /// Numbers only.
    Numbers,
    /// Words among numbers, or numbers with their units: probably meant as numbers.
    Mixed,
    /// Text; fewer than a quarter of the cells are numbers.
    Text,
}

/// A count of a column's cells by kind.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    /// Cells that are not empty.
    filled: usize,
    /// Numbers as a program writes them.
    plain: usize,
    /// Numbers in any spelling.
    numbers: usize,
    /// Numbers with their unit, such as `12 kg`.
    quantities: usize,
    words: usize,
    /// Whole numbers such as `007`.
    leading_zeros: usize,
    /// Numbers that may have a decimal comma.
    pub commas: usize,
    /// Numbers whose spelling would be lost with their text: `007`, `1e5`, `(5)`, or over 15 digits.
    pub code_like: usize,
}

impl Tally {
    #[inline]
    pub fn count(&mut self, text: &str, reading: Reading) {
        self.filled += usize::from(!text.is_empty());
        self.plain += usize::from(matches!(reading, Reading::Plain(_)));
        match reading {
            Reading::Missing => {}
            Reading::Word if is_quantity(text) => self.quantities += 1,
            Reading::Word => self.words += 1,
            _ => self.count_number(text, reading),
        }
    }

    #[inline]
    fn count_number(&mut self, text: &str, reading: Reading) {
        self.numbers += 1;
        match reading {
            Reading::Plain(value) if value == (value as i64) as f64 || value.abs() >= 1e15 => {
                if !text.contains(['.', '+', '-']) {
                    let has_leading_zero = matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]);
                    self.leading_zeros += usize::from(has_leading_zero);
                    self.code_like += usize::from(
                        has_leading_zero || text.len() > 15 || text.contains(['e', 'E']),
                    );
                }
            }
            Reading::Plain(_) | Reading::Ambiguous { mark: Mark::Point, .. } => {}
            Reading::Spelled(_, Some(Mark::Comma)) | Reading::Ambiguous { .. }
                if text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.,eE".contains(&byte))
                    && !text.ends_with('-') =>
            {
                self.commas += 1;
            }
            _ => self.code_like += 1,
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.filled += other.filled;
        self.plain += other.plain;
        self.numbers += other.numbers;
        self.quantities += other.quantities;
        self.words += other.words;
        self.leading_zeros += other.leading_zeros;
        self.commas += other.commas;
        self.code_like += other.code_like;
    }

    fn content(self) -> Content {
        match (self.numbers, self.quantities + self.words) {
            (0, 0) => Content::Empty,
            (_, 0) => Content::Numbers,
            _ if 3 * (self.numbers + self.quantities) >= self.words => Content::Mixed,
            _ => Content::Text,
        }
    }
}

/// The columns that have a name or a value.
pub(crate) fn columns(names: &[String], units: &[String], tallies: &[Tally]) -> Vec<Column> {
    let given =
        |texts: &[String], place| texts.get(place).filter(|t: &&String| !t.is_empty()).cloned();
    let mut columns = Vec::new();
    for (place, tally) in tallies.iter().enumerate() {
        let name = given(names, place);
        if name.is_some() || tally.filled > 0 {
            columns.push(Column {
                is_named: name.is_some(),
                name: name.unwrap_or_else(|| format!("column {}", columns.len() + 1)),
                unit: given(units, place).filter(|unit| unit != "-"),
                content: tally.content(),
                place,
                is_plain: tally.plain == tally.filled,
                tally: *tally,
            });
        }
    }
    let mut namesakes: HashMap<String, Vec<&mut Column>> = HashMap::new();
    for column in &mut columns {
        namesakes.entry(column.name.clone()).or_default().push(column);
    }
    for repeated in namesakes.into_values().filter(|columns| columns.len() > 1) {
        for (index, column) in repeated.into_iter().enumerate() {
            column.name += &format!(" ({})", index + 1);
        }
    }
    columns
}
