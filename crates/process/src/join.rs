//! One table, or several that are joined on a key.

use std::collections::HashSet;
use std::sync::Arc;

use input::{Error, did_you_mean};
use table::{Column, Content, Table};

use crate::labels::{Respelling, first_repeat, matched};

/// The rows of the first table, each with its row in the others if it has one.
pub struct Joined {
    tables: Arc<[Table]>,
    /// For each table after the first, its row for each row of the first.
    partners: Vec<Vec<Option<usize>>>,
}

/// A table's place, and a column's in it.
pub(crate) type Place = (usize, usize);

/// A column's labels. Among numbered batches, `NA` is a row without a key.
fn keys(table: &Table, column: usize) -> Vec<Option<String>> {
    let has_numbers = table.columns()[column].content == Content::Numbers;
    let is_key = |label: &String| !(has_numbers && table::is_missing(label));
    table.labels(column).into_iter().map(|label| label.filter(is_key)).collect()
}

impl Joined {
    /// Several tables need the `key`, which may repeat only in the first.
    pub fn new(tables: impl Into<Arc<[Table]>>, key: Option<&str>) -> Result<Self, Error> {
        let tables: Arc<[Table]> = tables.into();
        if tables.is_empty() {
            return Err(Error::new("give at least one table"));
        }
        let partners = |other: &Table| {
            let key = key.ok_or_else(|| {
                Error::in_file(other.path(), "the model has no `join_on`; give one table")
            })?;
            let column = other.find(key)?;
            let own_keys = keys(other, column);
            if let Some(row) = first_repeat(&own_keys) {
                let advice = "stands in two rows; list the table in which the key repeats first";
                return Err(other.error(row, column, advice));
            }
            let (rows, known): (Vec<_>, Vec<_>) =
                own_keys.into_iter().enumerate().filter_map(|(row, key)| Some((row, key?))).unzip();
            let places =
                matched(&keys(&tables[0], tables[0].find(key)?), &known, Respelling::OfEither);
            let partners: Vec<_> = places.into_iter().map(|place| Some(rows[place?])).collect();
            if partners.iter().all(Option::is_none) {
                return Err(Error::in_file(
                    other.path(),
                    format!("shares no `{key}` with the first table"),
                ));
            }
            Ok(partners)
        };
        Ok(Self { partners: tables[1..].iter().map(partners).collect::<Result<_, _>>()?, tables })
    }

    /// The tables, in their order.
    pub fn tables(&self) -> &[Table] {
        &self.tables
    }

    /// Whether several rows have the same partner in another table.
    pub(crate) fn repeats_its_key(&self) -> bool {
        self.partners.iter().any(|partners| {
            let mut seen = HashSet::new();
            partners.iter().flatten().any(|partner| !seen.insert(partner))
        })
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.tables[0].rows()
    }

    /// A row's own row in one of the tables.
    pub fn row_in(&self, table: usize, row: usize) -> Option<usize> {
        table.checked_sub(1).map_or(Some(row), |other| self.partners[other][row])
    }

    /// The first table that has a column, and its place there. The error says what to correct.
    pub fn find(&self, name: &str) -> Result<Place, String> {
        let names = || {
            self.tables.iter().flat_map(|table| table.columns().iter().map(|column| &column.name))
        };
        let mut places = self
            .tables
            .iter()
            .enumerate()
            .filter_map(|(index, table)| Some((index, table.find(name).ok()?)));
        places.next().ok_or_else(|| {
            format!("there is no one column `{name}`; {}", did_you_mean(name, names()))
        })
    }

    pub(crate) fn column(&self, (table, column): Place) -> &Column {
        &self.tables[table].columns()[column]
    }

    /// From a value for each of one table's own rows to a value for each joined row.
    fn aligned<T: Clone>(&self, table: usize, values: &[T], missing: T) -> Vec<T> {
        let value = |row| self.row_in(table, row).map_or(&missing, |own| &values[own]).clone();
        (0..self.rows()).map(value).collect()
    }

    /// A column's numbers. One that a spreadsheet has mangled is missing, and a warning counts those.
    pub(crate) fn numbers(
        &self,
        (index, column): Place,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<f64>, Error> {
        let table = &self.tables[index];
        let (values, mangled) = table.numbers_less_mangled(column)?;
        if let Some(row) = values.iter().position(|value| value.abs() > 1e15) {
            return Err(table.error(
                row,
                column,
                "is too large to be a measurement; leave the cell empty",
            ));
        }
        warnings.extend(mangled.first().map(|&row| {
            let count = mangled.len();
            let name = &table.columns()[column].name;
            let text = table.text(row, column);
            format!("{count} cells of `{name}` have lost their decimal point, as `{text}`, and count as missing")
        }));
        Ok(self.aligned(index, &values, f64::NAN))
    }

    pub(crate) fn labels(&self, (table, column): Place) -> Vec<Option<String>> {
        self.aligned(table, &self.tables[table].labels(column), None)
    }

    pub(crate) fn times(&self, (table, column): Place) -> Result<Vec<f64>, Error> {
        Ok(self.aligned(table, &self.tables[table].times(column)?, f64::NAN))
    }
}
