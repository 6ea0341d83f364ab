//! `jounce force train`: the inverse network and the gains beside it.

use std::fmt;
use std::path::{Path, PathBuf};

use damper::{ActiveDamper, Controller, Excitation, Gains, Inverse};
use input::{Model, Source};
use serde::Serialize;

use super::log;
use crate::jobs::Common;
use crate::store::Folder;
use crate::{Error, report};

/// Below this correlation on the test rows, the network is of little help.
const GOOD_FIT: f64 = 0.95;

/// What to train on.
#[derive(Clone, Debug, clap::Args)]
pub struct Options {
    /// The damper's parameters [default: those of `jounce new active-damper`]
    #[arg(long, value_name = "FILE")]
    pub damper: Option<PathBuf>,
    /// A rig's log for the network to learn from, in place of a simulated one
    #[arg(long, value_name = "TABLE")]
    pub log: Option<PathBuf>,
    /// Simulate the paper's printed training signals, whose inverse is not unique
    #[arg(long, conflicts_with = "log")]
    pub paper: bool,
}

/// The outcome of a training.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// The model's folder.
    pub out: PathBuf,
    /// How many epochs were run.
    pub epochs: usize,
    /// The correlation of the network's commands with the logged ones, on the test rows.
    pub regression_r: f64,
    /// For the rebound current, the compression current and the pump flow, in SI units.
    pub gains: Gains,
    /// What to know before trusting the controller.
    pub warnings: Vec<String>,
}

/// Writes the controller, the log that it learned from, the summary and the report.
pub fn run(options: &Options, common: &Common) -> Result<Summary, Error> {
    let read = |path: &Path| ActiveDamper::from_source(&Source::read(path)?);
    let damper = options.damper.as_deref().map(read).transpose()?.unwrap_or_default();
    let samples = match &options.log {
        Some(path) => log::read(path, &damper)?,
        None => {
            damper.training_log(if options.paper { Excitation::Paper } else { Excitation::Ruled })
        }
    };
    let files = [Controller::FILE, "training.csv", "summary.json", "report.html"];
    let folder = Folder::create(common.out.as_deref(), "force", files)?;
    let (inverse, learning) = Inverse::train(&samples, common.seed);
    let controller = Controller::new(damper, inverse, common.seed);

    let (regression_r, mut warnings) = (learning.splits[2].correlation(), Vec::new());
    if regression_r < GOOD_FIT || regression_r.is_nan() {
        warnings.push(format!(
            "the network fits poorly, with R = {regression_r:.2}: many commands give one force, so log a run whose commands follow one rule"
        ));
    }
    if options.log.is_some() {
        warnings.push("only the network comes from the log; the gains and the tests use the physical model, so describe your damper in --damper".to_owned());
    }
    let (out, epochs) = (folder.path().to_owned(), learning.errors.len());
    let summary = Summary { out, epochs, regression_r, gains: controller.gains, warnings };
    folder.write(Controller::FILE, &input::versioned(&controller))?;
    folder.write("training.csv", &log::write(&samples))?;
    folder.write_summary(&summary)?;
    folder.write("report.html", &report::force::training(&controller, &learning, &summary))?;
    Ok(summary)
}

impl crate::jobs::Summary for Summary {
    fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "R = {:.3} on the test rows, after {} epochs", self.regression_r, self.epochs)?;
        writeln!(f, "Report: {}", self.out.join("report.html").display())?;
        write!(f, "Next: jounce force test {}", self.out.display())
    }
}
