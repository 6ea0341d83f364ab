//! `jounce process advise`: new settings for a table's rows, or for rows as they arrive.

use std::fmt;
use std::io::{BufRead, Write};
use std::path::{Path, PathBuf};

use input::Model;
use process::{Advice, Advisor, Joined, Status};
use rayon::prelude::*;
use search::Observer;
use serde::Serialize;
use table::{Csv, Sheet, Table};

use super::columns::Layout;
use super::{OBSERVATIONAL, unskilled};
use crate::Error;
use crate::jobs::{Common, interrupted, stage};
use crate::store::NewFile;

/// The rows between two reports of progress.
const BLOCK: usize = 256;
/// A stream's first lines are kept, since they show its separator and its decimal mark.
const CONTEXT: usize = 12;
/// In bytes.
const LONGEST_LINE: u64 = 1 << 20;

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
    /// The objectives whose models have no skill.
    pub left_out: Vec<String>,
    /// Why there is no advice, if there is none.
    pub shortfall: Option<String>,
    /// What to know before trusting it.
    pub warnings: Vec<String>,
}

struct Desk {
    advisor: Advisor,
    method: process::Method,
    summary: Summary,
}

impl Options {
    /// Whether the rows come from standard input.
    pub fn is_stream(&self) -> bool {
        self.tables == [Path::new("-")]
    }

    fn desk(&self) -> Result<Desk, Error> {
        let mut advisor = Advisor::load(&self.model)?;
        for change in &self.priority {
            let parsed = change
                .rsplit_once('=')
                .and_then(|(name, value)| Some((name, value.trim().parse().ok()?)));
            let (name, priority) =
                parsed.ok_or_else(|| Error::option(format!("write `{change}` as NAME=0.5")))?;
            advisor.set_priority(name, priority).map_err(Error::option)?;
        }
        let (warning, shortfall) = unskilled(&advisor);
        let summary = Summary {
            left_out: advisor.left_out.clone(),
            shortfall,
            warnings: warning.into_iter().collect(),
            ..Summary::default()
        };
        let method = [process::Method::Both, process::Method::Agent, process::Method::Gradient]
            [self.method as usize];
        Ok(Desk { advisor, method, summary })
    }
}

impl Summary {
    fn count(&mut self, advice: &Advice) {
        self.rows += 1;
        self.flagged +=
            usize::from(matches!(advice.status, Status::Advised | Status::NoBetterSettings));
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
    let mut observer = stage(observer, "advising");
    for block in rows.chunks(BLOCK * width) {
        let first = summary.rows;
        observer(first as f64 / joined.rows() as f64).continue_value().ok_or_else(interrupted)?;
        let advice: Vec<_> =
            block.par_chunks(width).map(|row| advisor.advise(row, method)).collect();
        file.write_rows(advice.len(), |row, csv| {
            layout.row(first + row, &block[row * width..][..width], &advice[row], csv)
        })?;
        advice.iter().for_each(|advice| summary.count(advice));
    }
    Ok(Summary { out: file.finish()?, ..summary })
}

/// Answers each line as it arrives. A line that cannot be read is told to `complain`, and its
/// answer is a row with no settings, so that a running line is not stopped.
pub fn stream(
    options: &Options,
    mut lines: impl BufRead,
    mut out: impl Write,
    mut complain: impl FnMut(&str),
) -> Result<Summary, Error> {
    let (Desk { advisor, method, mut summary }, path) =
        (options.desk()?, Path::new("standard input"));
    let (mut context, mut blank, mut line) = (Vec::<String>::new(), None::<Csv>, Vec::new());
    let (mut told, mut last_error) = (Vec::new(), None);
    loop {
        line.clear();
        let length = std::io::Read::take(&mut lines, LONGEST_LINE).read_until(b'\n', &mut line);
        match length.map_err(|cause| input::Error::in_file(path, cause))? as u64 {
            0 => break,
            LONGEST_LINE => {
                return Err(input::Error::in_file(path, "has a line of over 1 MiB").into());
            }
            _ => {}
        }
        let text = input::decode(line.clone()).trim_end_matches(['\r', '\n']).to_owned() + "\n";
        let mut warnings = Vec::new();
        let parsed = Sheet::from_text(path, context.concat() + &text)
            .and_then(Table::new)
            .and_then(|table| {
                let joined = Joined::new(vec![table], None)?;
                Ok((advisor.inputs.read(&joined, &mut warnings)?, joined))
            });
        let known = summary.rows.min(CONTEXT);
        let mut csv = Csv::default();
        match (parsed, &blank) {
            (Ok((rows, joined)), _) if joined.rows() > known => {
                let (layout, row) = (
                    Layout::new(&advisor, &joined),
                    &rows[rows.len() - advisor.inputs.all.len()..],
                );
                if blank.is_none() {
                    (csv, blank) = (layout.header(&mut warnings), Some(layout.unreadable()));
                }
                let advice = advisor.advise(row, method);
                layout.row(joined.rows() - 1, row, &advice, &mut csv);
                csv.end_row();
                context.extend((known < CONTEXT).then_some(text));
                summary.count(&advice);
            }
            // A header, a title or an empty line.
            (Ok(_), None) => context.push(text),
            (Ok(_), Some(_)) => {}
            (Err(error), None) if context.len() < CONTEXT => {
                context.push(text);
                last_error = Some(error);
            }
            (Err(error), None) => return Err(error.into()),
            (Err(error), Some(blank)) => {
                complain(&format!(
                    "the line after row {} has no advice: {}",
                    summary.rows,
                    error.0.split_once(": ").map_or(&*error.0, |(_, cause)| cause)
                ));
                csv.clone_from(blank);
            }
        }
        for warning in
            warnings.into_iter().filter(|warning| !told.contains(warning)).collect::<Vec<_>>()
        {
            complain(&warning);
            told.push(warning);
        }
        csv.write_to(&mut out)
            .and_then(|()| out.flush())
            .map_err(|cause| Error::Output { path: "standard output".into(), cause })?;
    }
    last_error.filter(|_| blank.is_none()).map_or(Ok(summary), |error| Err(error.into()))
}

/// Likewise into a file, which gets its name when the stream ends.
pub fn stream_to_file(
    options: &Options,
    common: &Common,
    lines: impl BufRead,
) -> Result<Summary, Error> {
    let (mut file, mut text, mut complaints) =
        (NewFile::create(common.out.as_deref(), "advice", "csv")?, Vec::new(), Vec::new());
    let summary =
        stream(options, lines, &mut text, |complaint| complaints.push(complaint.to_owned()))?;
    file.write(text)?;
    Ok(Summary {
        out: file.finish()?,
        warnings: [summary.warnings.clone(), complaints].concat(),
        ..summary
    })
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
        let Self { rows, flagged, changed, .. } = self;
        writeln!(
            f,
            "Of {rows} rows, {flagged} are predicted to be out of tolerance, and {changed} have new settings."
        )?;
        write!(f, "{OBSERVATIONAL}\nWrote {}", self.out.display())
    }
}
