//! A column's name, and what it holds.

use std::collections::HashMap;

use input::did_you_mean;

use crate::number::Reading;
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
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    filled: usize,
    plain: usize,
    numbers: usize,
    quantities: usize,
    words: usize,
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
            _ => self.numbers += 1,
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.filled += other.filled;
        self.plain += other.plain;
        self.numbers += other.numbers;
        self.quantities += other.quantities;
        self.words += other.words;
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
