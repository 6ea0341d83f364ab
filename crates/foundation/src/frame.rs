//! A table of results in memory. The command line writes it as CSV, and Python gives it as a DataFrame.

/// Named columns of one length.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    columns: Vec<(String, Values)>,
}

/// One column's values.
#[derive(Clone, Debug, PartialEq)]
pub enum Values {
    /// NaN is an empty cell.
    Numbers(Vec<f64>),
    /// Counts and other whole numbers.
    Integers(Vec<i64>),
    /// Text, which stays text even if it looks like a number.
    Texts(Vec<String>),
}

impl Values {
    fn len(&self) -> usize {
        match self {
            Self::Numbers(values) => values.len(),
            Self::Integers(values) => values.len(),
            Self::Texts(values) => values.len(),
        }
    }
}

impl Frame {
    /// The frame with one more column of numbers.
    pub fn numbers(self, name: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        self.with(name.into(), Values::Numbers(values.into_iter().collect()))
    }

    /// The frame with one more column of whole numbers.
    pub fn integers(self, name: impl Into<String>, values: impl IntoIterator<Item = i64>) -> Self {
        self.with(name.into(), Values::Integers(values.into_iter().collect()))
    }

    /// The frame with one more column of text.
    pub fn texts<S: Into<String>>(
        self,
        name: impl Into<String>,
        values: impl IntoIterator<Item = S>,
    ) -> Self {
        self.with(name.into(), Values::Texts(values.into_iter().map(Into::into).collect()))
    }

    fn with(mut self, name: String, values: Values) -> Self {
        assert!(
            self.columns.is_empty() || values.len() == self.rows(),
            "`{name}` has another length"
        );
        self.columns.push((name, values));
        self
    }

    /// Adds the rows of a frame that has the same columns.
    pub fn append(&mut self, other: Self) {
        for ((name, values), (_, more)) in self.columns.iter_mut().zip(other.columns) {
            match (values, more) {
                (Values::Numbers(values), Values::Numbers(more)) => values.extend(more),
                (Values::Integers(values), Values::Integers(more)) => values.extend(more),
                (Values::Texts(values), Values::Texts(more)) => values.extend(more),
                _ => panic!("`{name}` has another type"),
            }
        }
    }

    /// How many rows it has.
    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, |(_, values)| values.len())
    }

    /// Each column's name and values.
    pub fn columns(&self) -> &[(String, Values)] {
        &self.columns
    }

    /// The columns, to move them elsewhere.
    pub fn into_columns(self) -> Vec<(String, Values)> {
        self.columns
    }
}

/// A result that has tables.
pub trait Tables {
    /// Each table, under the name that its CSV file has without the extension.
    fn tables(&self) -> Vec<(String, Frame)>;
}
