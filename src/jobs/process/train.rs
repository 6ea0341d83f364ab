//! `jounce process train`: models and an agent from a history.

use std::fmt;
use std::path::{Path, PathBuf};

use foundation::progress::Observer;
use input::{Document, Model, Source};
use process::{Advisor, History, OBSERVATIONAL, Trained, TrainingFigures};
use serde::Deserialize;

use crate::jobs::{Common, Saved, interrupted};
use crate::report::terminal::shown;
use crate::store::Folder;
use crate::{Error, report};

/// What to train on.
#[derive(Clone, Debug, Deserialize, clap::Args)]
#[serde(deny_unknown_fields)]
pub struct Options {
    /// The process file
    pub process: PathBuf,
}

/// The outcome of a training, and the model's folder.
pub type Summary = Saved<TrainingFigures>;

/// Trains, and writes the model, each scored row's prediction, the summary and the report.
pub fn run(options: &Options, common: &Common, observer: Observer) -> Result<Summary, Error> {
    let history = History::from_source(&Source::open(&common.open(&options.process))?)?;
    let folder = claim_folder(common.out.as_deref())?;
    let trained = process::train(&history, common.seed, observer).ok_or_else(interrupted)?;
    write(&folder, &trained)
}

/// Writes the files of a training that was done in memory.
pub fn save(trained: &Trained, out: Option<&Path>) -> Result<Summary, Error> {
    write(&claim_folder(out)?, trained)
}

fn claim_folder(out: Option<&Path>) -> Result<Folder, Error> {
    Folder::create(out, "process", [Advisor::FILE, "split.csv", "summary.json", "report.html"])
}

fn write(folder: &Folder, trained: &Trained) -> Result<Summary, Error> {
    let summary = Saved { out: folder.path().to_owned(), figures: trained.figures.clone() };
    folder.write(Advisor::FILE, &input::versioned(&trained.advisor))?;
    folder.write_tables(trained)?;
    folder.write_summary(&summary)?;
    folder.write("report.html", &report::process(trained))?;
    Ok(summary)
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
        let title = format!("On {}", self.split);
        let width =
            self.objectives.keys().map(|name| name.chars().count()).fold(title.len(), usize::max);
        writeln!(
            f,
            "{title:<width$}  {:<9}{:>10}{:>10}{:>16}  model",
            "", "score", "mean", "observed alone"
        )?;
        for (name, skill) in &self.objectives {
            let [score, mean, alone] = [Some(skill.score), Some(skill.mean), skill.observed_alone]
                .map(|score| score.map_or("-".to_owned(), shown));
            let model = skill.lack().unwrap_or(skill.model);
            writeln!(
                f,
                "{name:<width$}  {:<9}{score:>10}{mean:>10}{alone:>16}  {model}",
                skill.measure
            )?;
        }
        if let Some(merits) = self.worst_rows.get("both") {
            let (removed, distance) = (100.0 * merits.removed_share, merits.distance);
            writeln!(
                f,
                "\nFor the worst rows, advice is predicted to remove {removed:.0}% of the deviation, at a distance of {distance:.3}.\n{OBSERVATIONAL}"
            )?;
        }
        write!(f, "\nReport: {}", self.out.join("report.html").display())
    }
}
