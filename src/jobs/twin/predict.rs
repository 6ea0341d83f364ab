//! `jounce twin predict`: a twin over a log.

use std::fmt;
use std::path::PathBuf;

use input::Model;
use serde::Serialize;
use twin::{Clock, Outside, Twin};

use super::Reading;
use crate::Error;
use crate::jobs::Common;
use crate::store::{NewFile, header_with};

/// What to run, and on what.
#[derive(Clone, Debug, clap::Args)]
pub struct Options {
    /// The folder that `twin fit` wrote
    pub model: PathBuf,
    /// A log with the twin's inputs
    pub table: PathBuf,
    #[command(flatten)]
    #[expect(missing_docs, reason = "clap would show it in place of the command's own")]
    pub reading: Reading,
}

/// The outcome of a prediction.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// The table that was written.
    pub out: PathBuf,
    /// Its rows.
    pub rows: usize,
    /// Those with an input outside the range of the twin's training.
    pub rows_outside_range: usize,
    /// What to know before trusting it.
    pub warnings: Vec<String>,
}

/// Writes the log's rows with `predicted`, and with what is `outside_range`.
pub fn run(options: &Options, common: &Common) -> Result<Summary, Error> {
    let twin = Twin::load(&options.model)?;
    let (pieces, log) = options.reading.for_twin(&twin, &options.table, false)?;
    let prediction = twin.predict(&log)?;
    let mut file = NewFile::create(common.out.as_deref(), "predict", "csv")?;
    let mut warnings = Vec::from_iter(twin.doubt());
    file.write(
        header_with(pieces.head().columns(), &["predicted", "outside_range"], &mut warnings)
            .as_str(),
    )?;
    let names = &twin.columns.inputs;
    let rates: Vec<_> = names.iter().map(|name| format!("rate of {name}")).collect();
    let cause = |outside: Outside| match outside {
        Outside::Value(input) => names[usize::from(input)].as_str(),
        Outside::Settings => "combination of settings",
        Outside::Rate(input) => &rates[usize::from(input)],
    };
    let clock = if let Clock::Column(name) = &twin.columns.clock { Some(name) } else { None };
    let used: Vec<_> = (names.iter().chain([&twin.columns.output]).chain(clock))
        .filter_map(|name| pieces.head().find(name).ok())
        .collect();
    let mut written = 0;
    pieces.for_each(|piece, rows| {
        let (values, outside) = (
            prediction.values.get(written..).unwrap_or_default(),
            prediction.outside.get(written..).unwrap_or_default(),
        );
        written += rows.len();
        let is_number: Vec<_> = (0..piece.columns().len())
            .map(|column| used.contains(&column) || !piece.is_text_or_codes(column))
            .collect();
        file.write_rows(rows.len().min(values.len()), |row, csv| {
            piece.copy_row(rows.start + row, |column| is_number[column], csv);
            csv.number(values[row]).text(outside[row].map_or("", cause));
        })
    })?;

    let rows_outside_range = prediction.outside.iter().flatten().count();
    if let Some(&first) = prediction.outside.iter().flatten().next() {
        warnings.push(format!(
            "{rows_outside_range} rows lie outside the range of the twin's training, first in `{}`; the column `outside_range` marks them",
            cause(first)
        ));
    }
    let bridged = log
        .inputs
        .chunks(names.len())
        .zip(&log.times)
        .filter(|(row, time)| !time.is_nan() && row.iter().any(|value| value.is_nan()))
        .count();
    let untimed = log.times.iter().filter(|time| time.is_nan()).count();
    warnings.extend(
        (bridged > 0).then(|| format!("{bridged} rows lack an input, which was interpolated")),
    );
    warnings.extend((untimed > 0).then(|| {
        format!(
            "{untimed} rows have no time or lie in a long gap of an input, and have no prediction"
        )
    }));
    Ok(Summary { out: file.finish()?, rows: written, rows_outside_range, warnings })
}

impl crate::jobs::Summary for Summary {
    fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Wrote {} rows to {}", self.rows, self.out.display())
    }
}
