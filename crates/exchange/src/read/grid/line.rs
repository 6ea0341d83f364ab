//! A sheet's cells, line by line.

/// One cell.
#[derive(Clone, Default)]
pub(crate) struct Cell {
    pub text: String,
    /// The finite number that the text spells, if any.
    pub number: Option<f64>,
}

impl Cell {
    /// Whether it holds something other than a number.
    pub fn is_text(&self) -> bool {
        self.number.is_none() && !self.text.is_empty()
    }
}

/// A row of a sheet, or a column where the sheet is read sideways.
pub(crate) struct Line {
    /// Where it stands, such as `line 7`.
    pub place: String,
    pub cells: Vec<Cell>,
}

impl Line {
    /// The text in a column, which is empty past the line's end.
    pub fn text(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &cell.text)
    }

    /// The number in a column, if it holds one.
    pub fn number(&self, column: usize) -> Option<f64> {
        self.cells.get(column)?.number
    }

    pub fn has_numbers(&self) -> bool {
        self.cells.iter().any(|cell| cell.number.is_some())
    }
}

/// The text of those cells that hold something other than a number.
pub(super) fn texts(cells: &[Cell]) -> Vec<String> {
    cells.iter().filter(|cell| cell.is_text()).map(|cell| cell.text.clone()).collect()
}
