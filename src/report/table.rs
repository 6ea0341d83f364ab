//! Tables, and numbers as they show them.

use serde::Serialize;

use super::markup::Tone;
use super::markup::capitalized;

/// A table. Its `columns` come first, and then the `layer_columns` once for each of the page's
/// layers, which are the things that the page compares.
#[derive(Serialize)]
pub struct Table {
    columns: Vec<String>,
    layer_columns: Vec<String>,
    rows: Vec<Row>,
}

/// One row of a table.
#[derive(Serialize)]
pub struct Row {
    /// The cells under the table's own columns.
    pub cells: Vec<Cell>,
    /// Each layer's cells.
    pub layers: Vec<Vec<Cell>>,
}

/// One cell of a table.
#[derive(Serialize)]
pub struct Cell {
    kind: Kind,
    text: String,
    tone: Option<Tone>,
    /// Each layer's place on a gauge, from 0 to 1.
    marks: Vec<f64>,
    /// In a heat map, from -1 for the deepest blue to 1 for the deepest red.
    shade: Option<f32>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Text,
    Number,
    Gauge,
    Heat,
}

impl Table {
    /// A table whose first row is its header, and whose first column names the rows.
    pub fn of_rows(rows: &[Vec<String>]) -> Self {
        let titles = Vec::from_iter(rows[0].iter().map(|title| capitalized(title)));
        let header = Vec::from_iter(titles.iter().map(String::as_str));
        let body = rows[1..].iter().map(|row| {
            let cells = [Cell::text(&row[0])].into_iter().chain(row[1..].iter().map(Cell::number));
            Row { cells: cells.collect(), layers: Vec::new() }
        });
        Self::new(&header, &[], body)
    }

    pub fn new(
        columns: &[&str],
        layer_columns: &[&str],
        rows: impl IntoIterator<Item = Row>,
    ) -> Self {
        let owned = |titles: &[&str]| titles.iter().map(ToString::to_string).collect();
        Self {
            columns: owned(columns),
            layer_columns: owned(layer_columns),
            rows: rows.into_iter().collect(),
        }
    }
}

impl<const N: usize> From<[Cell; N]> for Row {
    fn from(cells: [Cell; N]) -> Self {
        Self { cells: cells.into(), layers: Vec::new() }
    }
}

impl Cell {
    pub fn text(text: impl Into<String>) -> Self {
        Self { kind: Kind::Text, text: text.into(), tone: None, marks: Vec::new(), shade: None }
    }

    /// Text that is aligned as a number.
    pub fn number(text: impl Into<String>) -> Self {
        Self { kind: Kind::Number, ..Self::text(text) }
    }

    pub fn fixed(value: f64, decimals: usize) -> Self {
        Self::number(fixed(value, decimals))
    }

    /// A range with a mark for each layer, at a share of its length.
    pub fn gauge(shares: impl IntoIterator<Item = f64>) -> Self {
        let marks = shares.into_iter().map(|share| share.clamp(0.0, 1.0)).collect();
        Self { kind: Kind::Gauge, marks, ..Self::text("") }
    }

    /// A cell of a heat map, with its signed share of the largest. The shade goes as the root of
    /// that, so that a few large cells do not wash out the rest.
    pub fn heat(text: String, share: f64) -> Self {
        let shade = (!share.is_nan()).then(|| share.abs().min(1.0).sqrt().copysign(share) as f32);
        Self { kind: Kind::Heat, shade, ..Self::text(text) }
    }

    pub fn with_tone(self, tone: Tone) -> Self {
        Self { tone: Some(tone), ..self }
    }
}

/// A number with so many decimals. What rounds to zero has no sign.
pub fn fixed(value: f64, decimals: usize) -> String {
    if !value.is_finite() {
        return "undefined".to_owned();
    }
    let text = format!("{:.decimals$}", value.abs());
    if value < 0.0 && text.parse() != Ok(0.0) { format!("−{text}") } else { text }
}

/// A number of unknown size, to three digits or more.
pub fn significant(value: f64) -> String {
    fixed(value, if value == 0.0 { 0 } else { decimals_for(value, 3) })
}

/// A suspension's number, or its triple, as a file gives it; to six decimals at most.
pub fn as_typed(numbers: &[f64]) -> String {
    let texts: Vec<_> = numbers.iter().map(|it| ((it * 1e6).round() / 1e6).to_string()).collect();
    if texts.len() == 1 { texts.concat() } else { format!("[{}]", texts.join(", ")) }
}

/// How many decimals show a number of this `size` to so many `digits`.
pub fn decimals_for(size: f64, digits: u8) -> usize {
    (f64::from(digits) - 1.0 - size.abs().log10().floor()).clamp(0.0, 15.0) as usize
}

/// A count with its thousands set apart.
pub fn count(number: usize) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", count(number / 1000), number % 1000),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_as_people_write_them() {
        assert_eq!([-1e-12, -0.006, f64::NAN].map(|x| fixed(x, 2)), ["0.00", "−0.01", "undefined"]);
        assert_eq!([0.07561, 12.34, 4321.0, 0.0].map(significant), ["0.0756", "12.3", "4321", "0"]);
        assert_eq!([999, 20_004_000].map(count), ["999", "20,004,000"]);
    }
}
