//! `jounce rank`: any table's rows with their k-optimality level.

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::path::PathBuf;

use search::rank::k_levels;
use serde::Serialize;
use table::{Content, Csv, Table};

use super::Common;
use crate::Error;
use crate::store::{NewFile, names_with};

/// What a column `k` of the input is called in the output.
const PREVIOUS: &str = "k_previous";
/// Names of columns that number the rows if their numbers are whole and distinct, and may otherwise be quantities.
const SERIAL_NAMES: [&str; 10] =
    ["id", "no", "nr", "number", "index", "row", "run", "trial", "sample", "case"];

/// What to rank.
#[derive(Clone, Debug, clap::Args)]
pub struct Options {
    /// A CSV file or a workbook, with a row for each design
    pub table: PathBuf,
    /// The columns to rank by [default: every one with numbers that are no labels]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub columns: Vec<String>,
    /// The columns in which more is better; the others are minimized
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub maximize: Vec<String>,
    /// Columns of numbers that are not to be ranked by default
    #[arg(long, value_name = "A,B", value_delimiter = ',', conflicts_with = "columns")]
    pub ignore: Vec<String>,
    /// The sheet, if several in the workbook hold a table
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,
}

/// The outcome of ranking.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// The table that was written.
    pub out: PathBuf,
    /// Its rows.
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

/// Writes the table's rows in their order, with a column `k`.
pub fn run(options: &Options, common: &Common) -> Result<Summary, Error> {
    let table = Table::read(&options.table, options.sheet.as_deref())?;
    let refuse = |message: &str| Error::from(input::Error::in_file(&options.table, message));
    if table.rows() == 0 {
        return Err(refuse("has no rows under its header"));
    }
    let name = |column: usize| table.columns()[column].name.clone();
    let maximized = find_all(&table, &options.maximize)?;
    let ranked = match options.columns.as_slice() {
        [] => default_columns(&table, &maximized, &find_all(&table, &options.ignore)?)
            .map_err(refuse)?,
        names => find_all(&table, names)?,
    };
    if let Some(&stray) = maximized.iter().find(|column| !ranked.contains(column)) {
        let message = format!("`{}` is not ranked; list it in --columns too", name(stray));
        return Err(refuse(&message));
    }
    let values = table.numbers(&ranked).map_err(|error| match options.columns.is_empty() {
        true => input::Error::new(format!("{error} (--columns can leave the column out)")),
        false => error,
    })?;
    let signs: Vec<_> =
        ranked.iter().map(|column| if maximized.contains(column) { -1.0 } else { 1.0 }).collect();

    let mut file = NewFile::create(common.out.as_deref(), "rank", "csv")?;
    let ks = levels_of_complete_rows(values, &signs);
    let mut levels = BTreeMap::new();
    ks.iter().flatten().for_each(|&k| *levels.entry(k).or_insert(0) += 1);
    if levels.is_empty() {
        return Err(refuse(
            "no row has a value in every ranked column; choose fewer with --columns",
        ));
    }
    let mut warnings = Vec::new();
    let names = names_with(table.columns(), &["k"], &mut warnings);
    let is_ranked: Vec<_> =
        (0..table.columns().len()).map(|column| ranked.binary_search(&column).is_ok()).collect();
    let is_text = |&column: &usize| !is_ranked[column] && table.is_text_or_codes(column);
    file.write(Csv::with_header(&names).as_str())?;
    file.write_rows(ks.len(), |row, csv| {
        table.copy_row(row, |column| is_ranked[column], csv);
        csv.number(ks[row].map_or(f64::NAN, f64::from));
    })?;

    let unranked = ks.iter().filter(|k| k.is_none()).count();
    if unranked > 0 {
        warnings
            .push(format!("k is empty in {unranked} rows that lack a value in a ranked column"));
    }
    Ok(Summary {
        out: file.finish()?,
        rows: table.rows(),
        unranked,
        pareto_optimal: levels.range(0..).map(|(_, count)| count).sum(),
        levels,
        minimized: ranked.iter().filter(|c| !maximized.contains(c)).copied().map(name).collect(),
        maximized: maximized.into_iter().map(name).collect(),
        text_columns: (0..is_ranked.len())
            .filter(is_text)
            .map(|column| names[column].clone())
            .collect(),
        warnings,
    })
}

/// The named columns, each once, from left to right.
fn find_all(table: &Table, names: &[String]) -> Result<Vec<usize>, input::Error> {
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
) -> Result<Vec<usize>, &'static str> {
    let columns = table.columns();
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
        if column.name == "k" || is_index && holds(index, &|_, value| value.fract() == 0.0) {
            return Err(if is_index {
                "its first column has no name and may be row numbers; name it, or use --columns"
            } else {
                "its column `k` is not an earlier ranking; say with --columns whether to rank it"
            });
        }
        numeric.push(index);
    }
    if numeric.is_empty() { Err("has no column of numbers to rank") } else { Ok(numeric) }
}

/// Each row's k among the rows that lack no value, once each column is multiplied by its sign.
fn levels_of_complete_rows(mut values: Vec<f64>, signs: &[f64]) -> Vec<Option<i32>> {
    let m = signs.len();
    let is_complete: Vec<_> = values.chunks(m).map(|row| !row.iter().any(|v| v.is_nan())).collect();
    let mut kept = 0;
    for row in (0..is_complete.len()).filter(|&row| is_complete[row]) {
        for (column, sign) in signs.iter().enumerate() {
            values[kept * m + column] = sign * values[row * m + column];
        }
        kept += 1;
    }
    let mut levels = k_levels(&values[..kept * m], m).into_iter();
    is_complete.iter().map(|&complete| if complete { levels.next() } else { None }).collect()
}

impl super::Summary for Summary {
    fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (label, names) in [("Minimized", &self.minimized), ("Maximized", &self.maximized)] {
            if !names.is_empty() {
                writeln!(f, "{label}: {}", names.join(", "))?;
            }
        }
        writeln!(f, "{:>5} {:>9}", "k", "rows")?;
        for (k, count) in self.levels.iter().rev() {
            writeln!(f, "{k:>5} {count:>9}{}", if *k < 0 { "  dominated" } else { "" })?;
        }
        let (rows, out) = (self.rows, self.out.display());
        write!(f, "Wrote {rows} rows to {out}; {} are Pareto-optimal", self.pareto_optimal)
    }
}
