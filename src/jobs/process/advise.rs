//! `jounce process advise`: new settings for a table's rows, or for rows as they arrive.

use std::fmt;
use std::path::{Path, PathBuf};

use input::Model;
use process::{Advice, Advisor, Joined, Status};
use rayon::prelude::*;
use search::Observer;
use serde::Serialize;
use table::Table;

use super::columns::Layout;
use super::{OBSERVATIONAL, cautions};
use crate::Error;
use crate::jobs::{Common, interrupted, stage};
use crate::store::NewFile;

/// The rows between two reports of progress.
const BLOCK: usize = 256;

/// What to advise on.
#[derive(Clone, Debug, clap::Args)]
pub struct Options {
    /// The folder that `process train` wrote
    pub model: PathBuf,
    /// The rows, or several tables to join. With `-` they come from standard input, and without
    /// --out each answer goes to standard output at once
    #[arg(required = true, value_name = "TABLE")]
    pub tables: Vec<PathBuf>,
    /// How to find new settings
    #[arg(long, value_enum, default_value_t)]
    pub method: Method,
    /// Another priority for an objective, from 0.01 to 1; repeat it for more
    #[arg(long, value_name = "NAME=VALUE")]
    pub priority: Vec<String>,
    /// The sheet of a workbook that has several
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,
}

/// A way to find new settings.
#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
pub enum Method {
    /// The agent proposes, and the gradient polishes
    #[default]
    Both,
    /// The agent alone, as in the paper
    Agent,
    /// The gradient alone
    Gradient,
}

/// What was advised.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Summary {
    /// The table that was written.
    pub out: PathBuf,
    /// Its rows.
    pub rows: usize,
    /// Those that are predicted to be out of tolerance.
    pub flagged: usize,
    /// Those of them that got new settings.
    pub changed: usize,
    /// Those that are predicted to be out of tolerance even so.
    pub still_flagged: usize,
    /// Those that are too far from the history to be judged.
    pub outside_history: usize,
    /// The objectives on which the history shows no effect of the settings.
    pub left_out: Vec<String>,
    /// The table's columns that hold text or codes. The others hold numbers.
    pub text_columns: Vec<String>,
    /// Why there is no advice, if there is none.
    pub shortfall: Option<String>,
    /// What to know before trusting it.
    pub warnings: Vec<String>,
}

pub(super) struct Desk {
    pub advisor: Advisor,
    pub method: process::Method,
    pub summary: Summary,
}

impl Options {
    /// Whether the rows come from standard input.
    pub fn is_stream(&self) -> bool {
        self.tables == [Path::new("-")]
    }

    pub(super) fn desk(&self) -> Result<Desk, Error> {
        let mut advisor = Advisor::load(&self.model)?;
        for change in &self.priority {
            let parsed = change
                .rsplit_once('=')
                .and_then(|(name, value)| Some((name, value.trim().parse().ok()?)));
            let (name, priority) =
                parsed.ok_or_else(|| Error::option(format!("write `{change}` as NAME=0.5")))?;
            advisor.set_priority(name, priority).map_err(Error::option)?;
        }
        let (warnings, shortfall) = cautions(&advisor);
        let summary = Summary {
            left_out: advisor.left_out.clone(),
            shortfall,
            warnings,
            ..Summary::default()
        };
        let method = [process::Method::Both, process::Method::Agent, process::Method::Gradient]
            [self.method as usize];
        Ok(Desk { advisor, method, summary })
    }
}

impl Summary {
    pub(super) fn count(&mut self, advisor: &Advisor, advice: &Advice) {
        self.outside_history += usize::from(matches!(advice.status, Status::OutsideHistory(_)));
        let is_flagged = matches!(advice.status, Status::Advised | Status::NoBetterSettings);
        self.still_flagged +=
            usize::from(is_flagged && advisor.unmet(&advice.levels[1]).next().is_some());
        self.rows += 1;
        self.flagged += usize::from(is_flagged);
        self.changed += usize::from(advice.status == Status::Advised);
    }
}

/// Writes the rows in their order, with new settings and the columns that explain them.
pub fn run(options: &Options, common: &Common, observer: Observer) -> Result<Summary, Error> {
    let Desk { advisor, method, mut summary } = options.desk()?;
    let read = |path: &PathBuf| Table::read(path, options.sheet.as_deref());
    let joined = Joined::new(
        options.tables.iter().map(read).collect::<Result<_, _>>()?,
        advisor.join_on.as_deref(),
    )?;
    let (rows, width) =
        (advisor.inputs.read(&joined, &mut summary.warnings)?, advisor.inputs.all.len());
    let (layout, mut file) =
        (Layout::new(&advisor, &joined), NewFile::create(common.out.as_deref(), "advice", "csv")?);
    file.write(layout.header(&mut summary.warnings).as_str())?;
    summary.text_columns = layout.text_columns();
    let mut observer = stage(observer, "advising");
    for block in rows.chunks(BLOCK * width) {
        let first = summary.rows;
        observer(first as f64 / joined.rows() as f64).continue_value().ok_or_else(interrupted)?;
        let advice: Vec<_> =
            block.par_chunks(width).map(|row| advisor.advise(row, method)).collect();
        file.write_rows(advice.len(), |row, csv| {
            layout.row(first + row, &block[row * width..][..width], &advice[row], csv)
        })?;
        advice.iter().for_each(|advice| summary.count(&advisor, advice));
    }
    Ok(Summary { out: file.finish()?, ..summary })
}

impl crate::jobs::Summary for Summary {
    fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn shortfall(&self) -> Option<String> {
        self.shortfall.clone()
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rows, flagged, changed, still_flagged, outside_history, .. } = self;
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
