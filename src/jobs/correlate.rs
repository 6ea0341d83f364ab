//! `jounce correlate`: fits a suspension to the curves that a K&C rig measured.

use std::fmt;
use std::path::{Path, PathBuf};

use input::{Document, Source};
use search::Observer;
use serde::Deserialize;
use study::{Correlation, CorrelationSummary, Study};

use super::{Common, Saved};
use crate::report::terminal::columns;
use crate::store::Folder;
use crate::{Error, report};

/// The name of the fitted suspension's file.
pub const FITTED: &str = "fitted.toml";
const FILES: [&str; 5] = [FITTED, "values.csv", "curves.csv", "summary.json", "report.html"];

/// What to correlate.
#[derive(Clone, Debug, clap::Args, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Options {
    /// The study file, with the values to fit and the rig's tables
    pub study: PathBuf,
}

/// The fitted values with their intervals, and the folder that they were saved in.
pub type Summary = Saved<CorrelationSummary>;

/// Reads a study and its rig's tables, fits its variables and saves the result.
pub fn run(options: &Options, common: &Common, observer: Observer) -> Result<Summary, Error> {
    let study = Study::from_source(&Source::open(&common.open(&options.study))?)?;
    save(&study.correlate(observer)?, common.out.as_deref())
}

/// Writes the fitted suspension, the tables, the summary and the report to the folder `out`, or a fresh one.
pub fn save(correlation: &Correlation, out: Option<&Path>) -> Result<Summary, Error> {
    let folder = Folder::create(out, "correlate", FILES)?;
    let summary = Saved { out: folder.path().to_owned(), figures: correlation.summary.clone() };
    folder.write(FITTED, correlation.fitted.to_source().text())?;
    folder.write_tables(correlation)?;
    folder.write_summary(&summary)?;
    folder.write("report.html", &report::correlation(correlation))?;
    Ok(summary)
}

impl super::Summary for Summary {
    fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plain = |text: String| text.replace('−', "-");
        let mut rows = vec![["value", "before", "after", "90% interval"].map(String::from).into()];
        for (name, value) in &self.values {
            let cells = report::fitted_value(value).map(plain);
            rows.push([name.clone()].into_iter().chain(cells).collect());
        }
        writeln!(f, "{}", columns(&rows, 1))?;
        if !self.unidentified.is_empty() {
            writeln!(f, "{}\n", report::unidentified(self).join("\n"))?;
        }

        let mut rows = vec![["curve", "RMS before", "RMS after", "noise"].map(String::from).into()];
        for (name, fit) in &self.curves {
            let cells = [fit.rms_before, fit.rms_after, fit.noise].map(report::significant);
            rows.push([name.clone()].into_iter().chain(cells).collect());
        }
        writeln!(f, "{}", columns(&rows, 1))?;
        writeln!(f, "Fitted suspension: {}", self.out.join(FITTED).display())?;
        write!(f, "Report: {}", self.out.join("report.html").display())
    }
}
