//! `jounce process advise MODEL -`: an answer for each line as it arrives.

use std::io::{BufRead, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foundation::progress::{Observer, Progress};
use process::{AdviceFigures, AdviceTable, Advisor, Joined};
use table::{Csv, Sheet, Table};

use super::advise::{Options, Summary};
use crate::Error;
use crate::jobs::{Common, Saved};
use crate::store::NewFile;

const NAME: &str = "standard input";
/// So many of a stream's first lines are kept, since they show its separator and its decimal mark.
const CONTEXT: usize = 12;
/// The lines that may stand above the header.
const MOST_TITLES: usize = 50;
/// The most different warnings about rows that are told.
const MOST_WARNINGS: usize = 100;
/// In bytes.
const LONGEST_LINE: u64 = 1 << 20;

/// Lines that end in LF, CR LF or CR, less the empty ones.
fn lines(mut source: impl BufRead) -> impl Iterator<Item = Result<String, input::Error>> {
    let read = move || {
        let mut bytes = Vec::new();
        match source.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes) {
            Ok(0) => None,
            Ok(length) if (length as u64) < LONGEST_LINE => Some(Ok(input::decode(bytes))),
            Ok(_) => Some(Err("has a line of over 1 MiB".to_owned())),
            Err(cause) => Some(Err(cause.to_string())),
        }
    };
    std::iter::from_fn(read).flat_map(|text| match text {
        Ok(text) => text
            .split(['\r', '\n'])
            .filter(|line| !line.trim().is_empty())
            .map(|line| Ok(format!("{line}\n")))
            .collect(),
        Err(cause) => vec![Err(input::Error::in_file(Path::new(NAME), cause))],
    })
}

/// Some lines of the stream, as a table.
struct Parsed {
    table: AdviceTable,
    /// Whether the last line has fewer cells than the first.
    is_cut_short: bool,
}

fn parse(
    advisor: &Arc<Advisor>,
    text: String,
    warnings: &mut Vec<String>,
) -> Result<Parsed, input::Error> {
    let sheet = Sheet::from_text(Path::new(NAME), text)?;
    let widths: Vec<_> = sheet.grid().map(|(_, cells)| cells.len()).collect();
    let joined = Joined::new(vec![Table::new(sheet)?], None)?;
    let table = AdviceTable::new(advisor.clone(), joined, warnings)?;
    Ok(Parsed { table, is_cut_short: widths.last() < widths.first() })
}

/// The first line that names the advisor's inputs, and the table without rows that it heads.
fn find_header(
    advisor: &Arc<Advisor>,
    lines: impl Iterator<Item = Result<String, input::Error>>,
    warnings: &mut Vec<String>,
) -> Result<(String, AdviceTable), input::Error> {
    // The first line is the likeliest header, so its fault is the one to tell.
    let mut first_fault = None;
    for line in lines.take(MOST_TITLES) {
        let line = line?;
        match parse(advisor, line.clone(), warnings) {
            Ok(parsed) => return Ok((line, parsed.table)),
            Err(fault) => first_fault = first_fault.or(Some(fault)),
        }
    }
    Err(first_fault.unwrap_or_else(|| input::Error::in_file(Path::new(NAME), "is empty")))
}

/// Answers each line at once. A line that cannot be read is told to `warn` and gets an empty
/// answer, so that a running line is not stopped. The summary has no warnings left.
pub fn run(
    options: &Options,
    common: &Common,
    source: impl BufRead,
    mut out: impl Write,
    mut warn: impl FnMut(&str),
) -> Result<Summary, Error> {
    let advisor = options.advisor(common)?;
    let mut figures = AdviceFigures::new(&advisor);
    for warning in figures.warnings.drain(..).chain(figures.shortfall.clone()) {
        warn(&warning);
    }
    let mut send = |csv: &Csv| {
        csv.write_to(&mut out)
            .and_then(|()| out.flush())
            .map_err(|cause| Error::Output { path: "the advice".into(), cause })
    };
    let mut lines = lines(source);
    let mut told = Vec::new();
    // Each line is parsed below the context: the header, and the first rows that were read well.
    let (mut context, header) = find_header(&advisor, &mut lines, &mut told)?;
    let mut context_rows = 0;
    send(&Csv::with_header(header.names(&mut told)))?;
    told.iter().for_each(|warning| warn(warning));

    for (number, line) in (1_u64..).zip(lines) {
        let line = line?;
        let mut warnings = Vec::new();
        let mut csv = Csv::default();
        match parse(&advisor, context.clone() + &line, &mut warnings) {
            // A row of units, a comment or the header again.
            Ok(Parsed { table, .. }) if table.rows() == context_rows => {}
            Ok(Parsed { table, is_cut_short: false }) => {
                let row = table.rows() - 1;
                let advice = advisor.advise(table.inputs(row), options.method.into());
                table.write_row(row, &advice, &mut csv);
                csv.end_row();
                send(&csv)?;
                figures.count(&advisor, &advice);
                if context_rows < CONTEXT && warnings.is_empty() {
                    context += &line;
                    context_rows += 1;
                }
            }
            unreadable => {
                let cause = unreadable.err().map_or("it is cut short".to_owned(), |error| {
                    error.message().worded(common.wording)
                });
                warn(&format!("line {number} after the header has no advice: {cause}"));
                header.write_unreadable(&mut csv);
                csv.end_row();
                send(&csv)?;
            }
        }
        for warning in warnings {
            if told.len() < MOST_WARNINGS && !told.contains(&warning) {
                warn(&warning);
                told.push(warning);
            }
        }
    }
    Ok(Saved { out: PathBuf::new(), figures })
}

/// As [`run`], into a file, which gets its name when the stream ends.
pub fn to_file(
    options: &Options,
    common: &Common,
    source: impl BufRead,
    observer: Observer,
) -> Result<Summary, Error> {
    // A job that has reported outlives a first Ctrl-C. That ends the pipe's writer, and so the stream.
    let _ = observer(&Progress::default());
    let mut file = NewFile::create(common.out.as_deref(), "advice", "csv")?;
    let mut warnings = Vec::new();
    let warn = |warning: &str| warnings.push(warning.to_owned());
    let figures = run(options, common, source, file.draft(), warn)?.figures;
    Ok(Saved { out: file.finish()?, figures: AdviceFigures { warnings, ..figures } })
}
