//! Plain UTF-8 CSV.

use std::io;

use foundation::frame::{Frame, Values};

/// CSV text in the making: add a row's cells, then end the row. Pieces that were made apart, on
/// several threads for instance, may be written one after another.
#[derive(Clone, Debug, Default)]
pub struct Csv {
    text: String,
    within_row: bool,
}

impl From<&Frame> for Csv {
    fn from(frame: &Frame) -> Self {
        Self::with_header(frame.columns().iter().map(|(name, _)| name)).with_rows(frame)
    }
}

impl Csv {
    /// The same text with every row of a frame added.
    pub fn with_rows(mut self, frame: &Frame) -> Self {
        for row in 0..frame.rows() {
            for (_, values) in frame.columns() {
                match values {
                    Values::Numbers(numbers) => self.number(numbers[row]),
                    Values::Integers(integers) => self.number(integers[row] as f64),
                    Values::Texts(texts) => self.text(&texts[row]),
                };
            }
            self.end_row();
        }
        self
    }

    /// A table that starts with its header row.
    pub fn with_header<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> Self {
        let mut csv = Self::default();
        for name in names {
            csv.text(name.as_ref());
        }
        csv.end_row();
        csv
    }

    /// Adds a number in the shortest form that reads back the same. NaN leaves the cell empty.
    #[inline]
    pub fn number(&mut self, value: f64) -> &mut Self {
        let mut buffer = zmij::Buffer::new();
        let digits = if value.is_nan() { "" } else { buffer.format(value) };
        self.verbatim(digits.strip_suffix(".0").unwrap_or(digits))
    }

    /// Adds a cell for each number.
    pub fn numbers(&mut self, values: &[f64]) -> &mut Self {
        values.iter().fold(self, |csv, &value| csv.number(value))
    }

    /// Adds text. An apostrophe goes before what a spreadsheet would run as a formula; the reader
    /// takes it off again.
    pub fn text(&mut self, text: &str) -> &mut Self {
        let special = |byte| matches!(byte, b',' | b';' | b'|' | b'"' | b'#' | b'%' | ..b' ');
        if text.bytes().any(special) {
            return self.quoted(text);
        }
        self.verbatim(guard(text)).text.push_str(text);
        self
    }

    /// Ends the row.
    pub fn end_row(&mut self) {
        self.text.push('\n');
        self.within_row = false;
    }

    /// The text so far.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The text.
    pub fn into_string(self) -> String {
        self.text
    }

    /// Writes the text so far.
    pub fn write_to(&self, mut out: impl io::Write) -> io::Result<()> {
        out.write_all(self.text.as_bytes())
    }

    /// Adds text in quotation marks.
    pub(crate) fn quoted(&mut self, text: &str) -> &mut Self {
        self.verbatim("\"").text.extend([guard(text), &text.replace('"', "\"\""), "\""]);
        self
    }

    /// Adds a cell that is known to need no care.
    #[inline]
    pub(crate) fn verbatim(&mut self, cell: &str) -> &mut Self {
        if self.within_row {
            self.text.push(',');
        }
        self.within_row = true;
        self.text.push_str(cell);
        self
    }
}

/// What goes before a text to keep it from running.
fn guard(text: &str) -> &'static str {
    if needs_guard(text) { "'" } else { "" }
}

/// Text that already looks guarded needs a guard too, or the reader would shorten it.
pub(crate) fn needs_guard(text: &str) -> bool {
    let text = text.trim_start_matches(|c: char| c == '\'' || c.is_whitespace());
    let harmless = || text == "-" || text.parse().is_ok_and(f64::is_finite);
    text.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) && !harmless()
}
