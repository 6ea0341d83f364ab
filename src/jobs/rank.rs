//! `jounce rank`: any table's rows with their k-optimality level.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use table::{Csv, Table};

use super::{Common, Saved};
use crate::Error;
use crate::ranking::{self, Criteria, Figures, Ranking};
use crate::store::NewFile;

/// What to rank.
#[derive(Clone, Debug, Deserialize, clap::Args)]
#[serde(deny_unknown_fields)]
pub struct Options {
    /// A CSV file or a workbook, with a row for each design
    pub table: PathBuf,
    /// The columns to rank by [default: every one with numbers that are no labels]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    #[serde(default)]
    pub columns: Vec<String>,
    /// The columns in which more is better; the others are minimized
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    #[serde(default)]
    pub maximize: Vec<String>,
    /// Columns of numbers that are not to be ranked by default
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    #[serde(default)]
    pub ignore: Vec<String>,
    /// The sheet, if several in the workbook hold a table
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,
}

/// The outcome of ranking, and the table that was written.
pub type Summary = Saved<Figures>;

/// Ranks a table, and writes it.
pub fn run(options: &Options, common: &Common) -> Result<Summary, Error> {
    let table = Table::open(&common.open(&options.table), options.sheet.as_deref())?;
    let criteria = Criteria {
        columns: options.columns.clone(),
        maximize: options.maximize.clone(),
        ignore: options.ignore.clone(),
    };
    // A long table takes a while, so a name that is taken is refused first.
    let file = NewFile::create(common.out.as_deref(), "rank", "csv")?;
    write(file, &ranking::rank(table, &criteria)?)
}

/// Writes the rows of a ranking in their order, with a column `k`.
pub fn save(ranking: &Ranking, out: Option<&Path>) -> Result<Summary, Error> {
    write(NewFile::create(out, "rank", "csv")?, ranking)
}

fn write(mut file: NewFile, ranking: &Ranking) -> Result<Summary, Error> {
    file.write(Csv::with_header(ranking.names()).as_str())?;
    file.write_rows(ranking.k.len(), |row, csv| ranking.write_row(row, csv))?;
    Ok(Saved { out: file.finish()?, figures: ranking.figures.clone() })
}

impl super::Summary for Summary {
    fn warnings(&self) -> &[String] {
        &self.figures.warnings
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
