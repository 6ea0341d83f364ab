//! `jounce force train`: the inverse network and the gains beside it.

use std::fmt;
use std::path::{Path, PathBuf};

use damper::{ActiveDamper, Controller, Excitation, RigLog, Training, TrainingFigures};
use input::{Model, Source, Wording};
use serde::Deserialize;

use super::log::read_log;
use crate::jobs::{Common, Saved};
use crate::store::Folder;
use crate::{Error, report};

/// What to train on.
#[derive(Clone, Debug, Default, clap::Args, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// The damper's parameters [default: those of `jounce new active-damper`]
    #[arg(long, value_name = "FILE")]
    pub damper: Option<PathBuf>,
    /// A rig's log for the network to learn from, in place of a simulated one
    #[arg(long, value_name = "TABLE")]
    pub log: Option<PathBuf>,
    /// Simulate the paper's printed training signals, whose inverse is not unique
    #[arg(long)]
    pub paper: bool,
}

/// The outcome of a training, and the controller's folder.
pub type Summary = Saved<TrainingFigures>;

impl Options {
    /// The damper and the log that [`damper::train`] takes.
    pub fn read(&self, common: &Common) -> Result<(ActiveDamper, RigLog), Error> {
        let damper = match &self.damper {
            Some(path) => ActiveDamper::from_source(&Source::open(&common.open(path))?)?,
            None => ActiveDamper::default(),
        };
        let log = match (&self.log, self.paper) {
            (Some(path), false) => read_log(&common.open(path), &damper)?,
            (None, false) => RigLog::simulated(&damper, Excitation::Ruled),
            (None, true) => RigLog::simulated(&damper, Excitation::Paper),
            (Some(_), true) => {
                let advice = "this simulates a log, and one is given; leave out either";
                return Err(input::Error::in_argument("paper", advice).into());
            }
        };
        Ok((damper, log))
    }
}

/// Trains a controller, and saves it.
pub fn run(options: &Options, common: &Common) -> Result<Summary, Error> {
    let (damper, log) = options.read(common)?;
    let folder = claim(common.out.as_deref())?;
    write(&folder, &damper::train(damper, log, common.seed), common.wording)
}

/// Writes the controller, the log that it learned from, the summary and the report.
pub fn save(training: &Training, out: Option<&Path>) -> Result<Summary, Error> {
    write(&claim(out)?, training, Wording::default())
}

fn claim(out: Option<&Path>) -> Result<Folder, Error> {
    Folder::create(out, "force", [Controller::FILE, "training.csv", "summary.json", "report.html"])
}

fn write(folder: &Folder, training: &Training, wording: Wording) -> Result<Summary, Error> {
    let summary = Saved { out: folder.path().to_owned(), figures: training.figures(wording) };
    folder.write(Controller::FILE, &input::versioned(&training.controller))?;
    folder.write_tables(training)?;
    folder.write_summary(&summary)?;
    folder.write("report.html", &report::force::training(training, folder.path(), wording))?;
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
