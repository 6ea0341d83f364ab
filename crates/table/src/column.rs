//! A column's name, and what it holds.

use std::collections::HashMap;

use input::did_you_mean;

use crate::number::{Mark, Reading};
use crate::unit::is_quantity;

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

/// The usual names of columns that say which thing a row is about.
const LABEL_NAMES: [&str; 24] = [
    "#",
    "batch",
    "candidate",
    "code",
    "concept",
    "config",
    "configuration",
    "design",
    "item",
    "label",
    "lot",
    "model",
    "name",
    "option",
    "part",
    "product",
    "recipe",
    "revision",
    "serial",
    "setup",
    "sku",
    "supplier",
    "variant",
    "version",
];
/// Words that end such a name, as in `run id` or `Part no.`.
const LABEL_ENDINGS: [&str; 6] = ["id", "no", "nr", "code", "name", "#"];

/// Whether a column's name says that it holds labels. A lone `ID` does not, since it may be a diameter.
pub(crate) fn names_labels(name: &str) -> bool {
    let name = name.to_lowercase();
    let words: Vec<_> = name.split([' ', '_', '-', '.']).filter(|word| !word.is_empty()).collect();
    match words[..] {
        [word] | [word, "number"] => LABEL_NAMES.contains(&word),
        [word, last] => {
            LABEL_ENDINGS.contains(&last) && (last != "id" || !HOLLOW_PARTS.contains(&word))
        }
        _ => false,
    }
}

/// The parts whose `ID` is an inner diameter.
const HOLLOW_PARTS: [&str; 6] = ["tube", "pipe", "spring", "coil", "bushing", "bearing"];

impl Column {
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
    filled: usize,
    plain: usize,
    numbers: usize,
    quantities: usize,
    words: usize,
    leading_zeros: usize,
    /// Numbers that may have a decimal comma.
    pub commas: usize,
    /// Numbers whose spelling would be lost with their text: `007`, `1e5`, `(5)`, or over 15 digits.
    pub odd: usize,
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
                    self.odd += usize::from(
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
            _ => self.odd += 1,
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
        self.odd += other.odd;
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

/// Which of `names` is meant. An exact match comes first; otherwise letter case, spaces, commas,
/// underscores and brackets are ignored, so that `mass_kg` finds `Mass (kg)`.
pub fn find_name<'a>(
    kind: &str,
    wanted: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize, String> {
    if let Some(exact) = names.clone().position(|name| name == wanted.trim()) {
        return Ok(exact);
    }
    let fold = |name: &str| {
        name.to_lowercase().replace(|c: char| c.is_whitespace() || ",_()[]".contains(c), "")
    };
    let folded = fold(wanted);
    let mut alike = names.clone().enumerate().filter(|(_, name)| fold(name) == folded);
    match (alike.next(), alike.next()) {
        (Some((index, _)), None) => Ok(index),
        (Some((_, one)), Some((_, other))) => {
            Err(format!("the {kind} `{wanted}` may be `{one}` or `{other}`; spell it exactly"))
        }
        _ => Err(format!("there is no {kind} `{wanted}`; {}", did_you_mean(wanted, names))),
    }
}
