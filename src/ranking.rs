//! Ranking any table's rows by k-optimality.
//!
//! A row with k = 3 stays Pareto-optimal whichever three of the ranked columns are ignored.
//! A dominated row has k = −1.

use std::collections::{BTreeMap, HashSet};

use foundation::frame::{Frame, Tables};
use input::{Error, Remedy};
use search::rank::k_levels;
use serde::Serialize;
use table::{Content, Csv, Table, frame_of_rows, names_with};

/// What a column `k` of the input is called in the output.
const PREVIOUS: &str = "k_previous";
/// Names of columns that number the rows if their numbers are whole and distinct, and may otherwise be quantities.
const SERIAL_NAMES: [&str; 10] =
    ["id", "no", "nr", "number", "index", "row", "run", "trial", "sample", "case"];

/// Which columns to rank by, and which way.
#[derive(Clone, Debug, Default)]
pub struct Criteria {
    /// The columns to rank by. With none, every column of numbers that are no labels is taken.
    pub columns: Vec<String>,
    /// The columns in which more is better. The others are minimized.
    pub maximize: Vec<String>,
    /// The columns to leave out where `columns` is empty.
    pub ignore: Vec<String>,
}

/// The outcome of ranking, in brief.
#[derive(Clone, Debug, Serialize)]
pub struct Figures {
    /// How many rows the table has.
    pub rows: usize,
    /// The rows that have no k, because they lack a value in a ranked column.
    pub unranked: usize,
    /// The rows that no other row dominates.
    pub pareto_optimal: usize,
    /// How many rows have each k.
    pub levels: BTreeMap<i32, usize>,
    /// The ranked columns in which less is better.
    pub minimized: Vec<String>,
    /// The ranked columns in which more is better.
    pub maximized: Vec<String>,
    /// The columns that hold text or codes. The others hold numbers.
    pub text_columns: Vec<String>,
    /// What the user should know.
    pub warnings: Vec<String>,
}

/// A table with each row's k. Its table `rank` has the rows in their order, with a column `k`.
#[derive(Debug)]
pub struct Ranking {
    /// Each row's k, or none if it lacks a value in a ranked column.
    pub k: Vec<Option<i32>>,
    /// The figures in brief.
    pub figures: Figures,
    table: Table,
    /// Whether each of the table's columns is ranked.
    is_ranked: Vec<bool>,
    names: Vec<String>,
}

/// Gives each row of a table its k.
pub fn rank(table: Table, criteria: &Criteria) -> Result<Ranking, Error> {
    if !criteria.columns.is_empty() && !criteria.ignore.is_empty() {
        return Err(Error::in_argument(
            "ignore",
            "cannot be used where the columns to rank are listed",
        ));
    }
    let refusal = |message: &str| Error::in_file(table.path(), message);
    if table.rows() == 0 {
        return Err(refusal("has no rows under its header"));
    }
    let name = |&column: &usize| table.columns()[column].name.clone();
    let maximized = find_all(&table, &criteria.maximize)?;
    let ranked = match criteria.columns.as_slice() {
        [] => default_columns(&table, &maximized, &find_all(&table, &criteria.ignore)?)?,
        names => find_all(&table, names)?,
    };
    if let Some(stray) = maximized.iter().find(|column| !ranked.contains(column)) {
        let error = refusal(&format!("`{}` is not ranked", name(stray)));
        return Err(error.with(Remedy::option("list it too", "columns")));
    }
    let values = table.numbers(&ranked).map_err(|error| match criteria.columns.is_empty() {
        true => error.with(Remedy::option("or leave the column out", "columns")),
        false => error,
    })?;
    let signs: Vec<_> =
        ranked.iter().map(|column| if maximized.contains(column) { -1.0 } else { 1.0 }).collect();
    let k = levels_of_complete_rows(values, &signs);

    let mut levels = BTreeMap::new();
    for &level in k.iter().flatten() {
        *levels.entry(level).or_insert(0) += 1;
    }
    if levels.is_empty() {
        let error = refusal("no row has a value in every ranked column");
        return Err(error.with(Remedy::option("choose fewer", "columns")));
    }
    let mut warnings = Vec::new();
    let own_names = table.columns().iter().map(|column| column.name.as_str());
    let names = names_with(own_names, &["k"], &mut warnings);
    let unranked = k.iter().filter(|level| level.is_none()).count();
    if unranked > 0 {
        warnings
            .push(format!("k is empty in {unranked} rows that lack a value in a ranked column"));
    }
    let columns = 0..table.columns().len();
    let is_ranked: Vec<_> =
        columns.clone().map(|column| ranked.binary_search(&column).is_ok()).collect();
    let is_text = |&column: &usize| !is_ranked[column] && table.is_text_or_codes(column);
    let figures = Figures {
        rows: table.rows(),
        unranked,
        pareto_optimal: levels.range(0..).map(|(_, count)| count).sum(),
        levels,
        minimized: ranked.iter().filter(|column| !maximized.contains(column)).map(name).collect(),
        maximized: maximized.iter().map(name).collect(),
        text_columns: columns.filter(is_text).map(|column| names[column].clone()).collect(),
        warnings,
    };
    Ok(Ranking { k, figures, table, is_ranked, names })
}

impl Ranking {
    /// The names of the table's columns, and then `k`.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Adds the cells of one row, and its k.
    #[inline]
    pub fn write_row(&self, row: usize, csv: &mut Csv) {
        self.table.copy_row(row, |column| self.is_ranked[column], csv);
        csv.number(self.k[row].map_or(f64::NAN, f64::from));
    }
}

impl Tables for Ranking {
    fn tables(&self) -> Vec<(String, Frame)> {
        let write_row = |row, csv: &mut Csv| self.write_row(row, csv);
        let frame = frame_of_rows(&self.names, &self.figures.text_columns, self.k.len(), write_row);
        vec![("rank".to_owned(), frame)]
    }
}

/// The named columns, each once, from left to right.
fn find_all(table: &Table, names: &[String]) -> Result<Vec<usize>, Error> {
    let mut columns =
        table.rejoined(names).iter().map(|name| table.find(name)).collect::<Result<Vec<_>, _>>()?;
    columns.sort_unstable();
    columns.dedup();
    Ok(columns)
}

/// Whether a column says which design a row is, and not how good it is.
fn identifies_rows(table: &Table, index: usize) -> bool {
    let column = &table.columns()[index];
    let is_called = |name: &str| column.name.trim_end_matches('.').eq_ignore_ascii_case(name);
    let has_distinct_whole_numbers = || {
        let mut seen = HashSet::new();
        let is_new = |value: &f64| value.fract() == 0.0 && seen.insert(value.to_bits());
        table.numbers(&[index]).is_ok_and(|values| values.iter().all(is_new))
    };
    // Beside `OD`, `ID` is an inner diameter.
    let is_diameter = is_called("id") && table.find("od").is_ok();
    column.names_labels()
        || column.has_leading_zeros()
        || SERIAL_NAMES.into_iter().any(is_called)
            && !is_diameter
            && (column.content == Content::Mixed || has_distinct_whole_numbers())
}

/// The `maximized` columns, and those that are meant as numbers, less the `ignored` ones, labels,
/// dates, row numbers and earlier rankings.
fn default_columns(
    table: &Table,
    maximized: &[usize],
    ignored: &[usize],
) -> Result<Vec<usize>, Error> {
    let columns = table.columns();
    let refusal = |message: &str| Error::in_file(table.path(), message);
    // Whether a test of a row's number and its value holds throughout a column.
    let holds = |index, test: &dyn Fn(usize, f64) -> bool| {
        let values = table.numbers(&[index]);
        values.is_ok_and(|values| values.into_iter().enumerate().all(|(row, v)| test(row, v)))
    };
    let is_level =
        |_, k: f64| k.is_nan() || k.fract() == 0.0 && (-1.0..columns.len() as f64).contains(&k);
    let mut numeric = Vec::new();
    for (index, column) in columns.iter().enumerate() {
        if maximized.contains(&index) {
            numeric.push(index);
            continue;
        }
        let is_k = column.name.eq_ignore_ascii_case("k") || column.name.starts_with(PREVIOUS);
        // pandas and R number the rows in a first column, which their header leaves blank.
        let is_index = index == 0 && !column.is_named && columns.iter().any(|other| other.is_named);
        // A date that has lost its format is a count of days since 1900.
        let is_date = column.name.eq_ignore_ascii_case("date");
        let counts_from = |first| holds(index, &|row, value| value == (first + row) as f64);
        if matches!(column.content, Content::Empty | Content::Text)
            || ignored.contains(&index)
            || identifies_rows(table, index)
            || is_date
            || is_k && holds(index, &is_level)
            || is_index && (counts_from(0) || counts_from(1))
        {
            continue;
        }
        if is_index && holds(index, &|_, value| value.fract() == 0.0) {
            let error = refusal("its first column has no name and may be row numbers");
            return Err(error.with(Remedy::option("name it, or choose the columns", "columns")));
        }
        if column.name == "k" {
            let error = refusal("its column `k` is not an earlier ranking");
            return Err(error.with(Remedy::option("say whether to rank it", "columns")));
        }
        numeric.push(index);
    }
    if numeric.is_empty() { Err(refusal("has no column of numbers to rank")) } else { Ok(numeric) }
}

/// Each row's k among the rows that lack no value, once each column is multiplied by its sign.
fn levels_of_complete_rows(mut values: Vec<f64>, signs: &[f64]) -> Vec<Option<i32>> {
    let width = signs.len();
    let is_complete: Vec<_> =
        values.chunks(width).map(|row| !row.iter().any(|v| v.is_nan())).collect();
    let mut kept = 0;
    for row in (0..is_complete.len()).filter(|&row| is_complete[row]) {
        for (column, sign) in signs.iter().enumerate() {
            values[kept * width + column] = sign * values[row * width + column];
        }
        kept += 1;
    }
    let mut levels = k_levels(&values[..kept * width], width).into_iter();
    is_complete.iter().map(|&complete| if complete { levels.next() } else { None }).collect()
}
