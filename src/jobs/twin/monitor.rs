//! `jounce twin monitor`: a damper's log against its twin.

use std::fmt;
use std::path::{Path, PathBuf};

use input::Model;
use serde::Deserialize;
use twin::{MonitorError, Monitoring, MonitoringFigures, Twin};

use super::logs::Reading;
use crate::jobs::{Common, Saved};
use crate::store::Folder;
use crate::{Error, report};

/// What to watch.
#[derive(Clone, Debug, clap::Args, Deserialize)]
pub struct Options {
    /// The folder that `twin fit` wrote
    pub model: PathBuf,
    /// A log with the twin's inputs and its output
    pub table: PathBuf,
    /// A healthy log that the twin was not trained on, to set the thresholds; repeat it for more
    /// [default: the fit's test rows]
    #[arg(long, value_name = "TABLE")]
    #[serde(default)]
    pub healthy: Vec<PathBuf>,
    #[command(flatten)]
    #[serde(flatten)]
    #[expect(missing_docs, reason = "clap would show it in place of the command's own")]
    pub reading: Reading,
}

/// What was found, and its folder.
pub type Summary = Saved<MonitoringFigures>;

impl From<MonitorError> for Error {
    fn from(error: MonitorError) -> Self {
        match error {
            MonitorError::Input(error) => Self::Input(error),
            MonitorError::NothingToJudge => Self::NoResult(error.to_string()),
        }
    }
}

impl Options {
    /// Reads the twin and the logs, and judges the one to watch.
    pub fn monitor(&self, common: &Common) -> Result<Monitoring, Error> {
        let twin = Twin::open(&common.open(&self.model))?;
        let reader = self.reading.reader(common)?;
        let read = |path: &PathBuf| reader.read_for(&twin, &common.open(path));
        let healthy = self.healthy.iter().map(read).collect::<Result<Vec<_>, _>>()?;
        Ok(twin::monitor(&twin, read(&self.table)?, &healthy)?)
    }
}

/// Judges a log against a stored twin, and saves the result.
pub fn run(options: &Options, common: &Common) -> Result<Summary, Error> {
    save(&options.monitor(common)?, common.out.as_deref())
}

/// Writes each window's figures, the summary and the report.
pub fn save(monitoring: &Monitoring, out: Option<&Path>) -> Result<Summary, Error> {
    let folder = Folder::create(out, "monitor", ["windows.csv", "summary.json", "report.html"])?;
    let summary = Saved { out: folder.path().to_owned(), figures: monitoring.figures.clone() };
    folder.write_tables(monitoring)?;
    folder.write_summary(&summary)?;
    folder.write("report.html", &report::twin::monitoring(monitoring))?;
    Ok(summary)
}

impl crate::jobs::Summary for Summary {
    fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}\nReport: {}",
            report::twin::verdict(self),
            self.out.join("report.html").display()
        )
    }
}
