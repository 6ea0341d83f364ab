//! `jounce process advise MODEL -`: an answer for each line as it arrives.

use std::io::{BufRead, Read, Write};
use std::path::Path;

use process::{Advisor, Joined};
use search::{Observer, Progress};
use table::{Csv, Sheet, Table};

use super::advise::{Desk, Options, Summary};
use super::columns::Layout;
use crate::Error;
use crate::jobs::Common;
use crate::store::NewFile;

const NAME: &str = "standard input";
/// So many of a stream's first lines are kept, since they show its separator and its decimal mark.
const CONTEXT: usize = 12;
/// The lines that may stand above the header.
const MOST_TITLES: usize = 50;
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

/// Some lines as a table, with its rows' inputs and whether its last line has as many cells as its first.
fn parse(
    advisor: &Advisor,
    text: String,
    warnings: &mut Vec<String>,
) -> Result<(Joined, Vec<f64>, bool), input::Error> {
    let sheet = Sheet::from_text(Path::new(NAME), text)?;
    let widths: Vec<_> = sheet.grid().map(|(_, cells)| cells.len()).collect();
    let joined = Joined::new(vec![Table::new(sheet)?], None)?;
    let rows = advisor.inputs.read(&joined, warnings)?;
    Ok((joined, rows, widths.last() >= widths.first()))
}

/// Answers each line at once. A line that cannot be read is told to `warn` and gets an empty
/// answer, so that a running line is not stopped. The summary has no warnings left.
pub fn run(
    options: &Options,
    source: impl BufRead,
    mut out: impl Write,
    mut warn: impl FnMut(&str),
) -> Result<Summary, Error> {
    let (Desk { advisor, method, mut summary }, mut lines) = (options.desk()?, lines(source));
    summary.warnings.drain(..).chain(summary.shortfall.clone()).for_each(|warning| warn(&warning));
    let mut send = |csv: &Csv| {
        csv.write_to(&mut out)
            .and_then(|()| out.flush())
            .map_err(|cause| Error::Output { path: "the advice".into(), cause })
    };
    let (mut header, mut told) =
        (Err(input::Error::in_file(Path::new(NAME), "is empty")), Vec::new());
    for line in lines.by_ref().take(MOST_TITLES) {
        let line = line?;
        match parse(&advisor, line.clone(), &mut told) {
            Ok((joined, ..)) => {
                header = Ok((line, joined));
                break;
            }
            // The first line is the likeliest header, so its fault is the one to tell.
            Err(error) => {
                header = header.map_err(|first| {
                    if first.message().text.ends_with("is empty") { error } else { first }
                })
            }
        }
    }
    let (mut context, joined) = header?;
    let (layout, mut known) = (Layout::new(&advisor, &joined), 0);
    send(&layout.header(&mut told))?;
    told.iter().for_each(|warning| warn(warning));

    for (number, line) in (1_u64..).zip(lines) {
        let (line, mut warnings) = (line?, Vec::new());
        match parse(&advisor, context.clone() + &line, &mut warnings) {
            // A row of units, a comment or the header again.
            Ok((joined, ..)) if joined.rows() == known => {}
            Ok((joined, rows, true)) => {
                let (row, mut csv) =
                    (&rows[rows.len() - advisor.inputs.all.len()..], Csv::default());
                let advice = advisor.advise(row, method);
                Layout::new(&advisor, &joined).row(joined.rows() - 1, row, &advice, &mut csv);
                csv.end_row();
                send(&csv)?;
                summary.count(&advisor, &advice);
                if known < CONTEXT && warnings.is_empty() {
                    (context, known) = (context + &line, known + 1);
                }
            }
            unreadable => {
                let cause = unreadable
                    .err()
                    .map_or("it is cut short".to_owned(), |error| error.message().to_string());
                warn(&format!("line {number} after the header has no advice: {cause}"));
                send(&layout.unreadable())?;
            }
        }
        for warning in warnings {
            if told.len() < 100 && !told.contains(&warning) {
                warn(&warning);
                told.push(warning);
            }
        }
    }
    Ok(summary)
}

/// Likewise into a file, which gets its name when the stream ends.
pub fn to_file(
    options: &Options,
    common: &Common,
    source: impl BufRead,
    observer: Observer,
) -> Result<Summary, Error> {
    // A job that has reported outlives a first Ctrl-C. That ends the pipe's writer, and so the stream.
    let _ = observer(&Progress::default());
    let (mut file, mut warnings) =
        (NewFile::create(common.out.as_deref(), "advice", "csv")?, Vec::new());
    let summary = run(options, source, file.draft(), |warning| warnings.push(warning.to_owned()))?;
    Ok(Summary { out: file.finish()?, warnings, ..summary })
}
