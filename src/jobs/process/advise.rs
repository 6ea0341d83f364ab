//! `jounce process advise`: new settings for a table's rows, or for rows as they arrive.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foundation::progress::Observer;
use input::Model;
use process::{AdviceFigures, AdviceTable, Advised, Advising, Advisor, OBSERVATIONAL};
use serde::Deserialize;
use table::{Csv, Table};

use crate::Error;
use crate::jobs::{Common, Saved, interrupted};
use crate::store::NewFile;

/// What to advise on.
#[derive(Clone, Debug, Deserialize, clap::Args)]
#[serde(deny_unknown_fields)]
pub struct Options {
    /// The folder that `process train` wrote
    pub model: PathBuf,
    /// The rows, or several tables to join. With `-` they come from standard input, and without
    /// --out each answer goes to standard output at once
    #[arg(required = true, value_name = "TABLE")]
    pub tables: Vec<PathBuf>,
    /// How to find new settings
    #[arg(long, value_enum, default_value_t)]
    #[serde(default)]
    pub method: Method,
    /// Another priority for an objective, from 0.01 to 1; repeat it for more
    #[arg(long, value_name = "NAME=VALUE")]
    #[serde(default)]
    pub priority: Vec<String>,
    /// The sheet of a workbook that has several
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,
}

/// A way to find new settings.
#[derive(Clone, Copy, Debug, Default, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// The agent proposes, and the gradient polishes
    #[default]
    Both,
    /// The agent alone, as in the paper
    Agent,
    /// The gradient alone
    Gradient,
}

impl From<Method> for process::Method {
    fn from(method: Method) -> Self {
        match method {
            Method::Both => Self::Both,
            Method::Agent => Self::Agent,
            Method::Gradient => Self::Gradient,
        }
    }
}

/// What was advised, and the table that was written.
pub type Summary = Saved<AdviceFigures>;

impl Options {
    /// Whether the rows come from standard input.
    pub fn is_stream(&self) -> bool {
        self.tables == [Path::new("-")]
    }

    /// The tables of rows to advise on.
    pub fn read_tables(&self, common: &Common) -> Result<Vec<Table>, input::Error> {
        let open = |path: &PathBuf| Table::open(&common.open(path), self.sheet.as_deref());
        self.tables.iter().map(open).collect()
    }

    /// The stored model, with these options' priorities.
    pub fn advisor(&self, common: &Common) -> Result<Arc<Advisor>, Error> {
        let mut advisor = Advisor::open(&common.open(&self.model))?;
        let refusal = |message| input::Error::in_argument("priority", message);
        for change in &self.priority {
            let parsed = change
                .rsplit_once('=')
                .and_then(|(name, value)| Some((name, value.trim().parse().ok()?)));
            let (name, priority) =
                parsed.ok_or_else(|| refusal(format!("write `{change}` as NAME=0.5")))?;
            advisor.set_priority(name, priority).map_err(refusal)?;
        }
        Ok(advisor.into())
    }
}

/// Writes the rows in their order, with new settings and the columns that explain them. Each block
/// is written as it is advised, so that memory does not grow with the advice.
pub fn run(options: &Options, common: &Common, observer: Observer) -> Result<Summary, Error> {
    let advisor = options.advisor(common)?;
    let tables = options.read_tables(common)?;
    let mut advising = Advising::new(advisor, tables, options.method.into())?;
    let mut file = start_file(&advising.table, common.out.as_deref())?;
    while !advising.is_done() {
        let first = advising.figures.rows;
        let block = advising.next_block(observer).ok_or_else(interrupted)?;
        file.write_rows(block.len(), |row, csv| {
            advising.table.write_row(first + row, &block[row], csv)
        })?;
    }
    Ok(Saved { out: file.finish()?, figures: advising.figures })
}

/// Writes advice that was computed in memory.
pub fn save(advised: &Advised, out: Option<&Path>) -> Result<Summary, Error> {
    let Advised { table, advice, figures } = advised;
    let mut file = start_file(table, out)?;
    file.write_rows(advice.len(), |row, csv| table.write_row(row, &advice[row], csv))?;
    Ok(Saved { out: file.finish()?, figures: figures.clone() })
}

/// A new file with the table's header.
fn start_file(table: &AdviceTable, out: Option<&Path>) -> Result<NewFile, Error> {
    let mut file = NewFile::create(out, "advice", "csv")?;
    file.write(Csv::with_header(table.names(&mut Vec::new())).as_str())?;
    Ok(file)
}

impl crate::jobs::Summary for Summary {
    fn warnings(&self) -> &[String] {
        &self.figures.warnings
    }

    fn shortfall(&self) -> Option<String> {
        self.figures.shortfall.clone()
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let AdviceFigures { rows, flagged, changed, still_flagged, outside_history, .. } =
            &self.figures;
        if self.shortfall.is_some() {
            return write!(f, "Wrote {rows} rows unchanged to {}", self.out.display());
        }
        writeln!(
            f,
            "Of {rows} rows, {flagged} are predicted to be out of tolerance. {changed} have new settings, which leaves {still_flagged}."
        )?;
        if *outside_history > 0 {
            writeln!(f, "{outside_history} lie outside the history, and cannot be judged.")?;
        }
        write!(f, "{OBSERVATIONAL}\nWrote {}", self.out.display())
    }
}
