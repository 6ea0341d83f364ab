//! `jounce twin ablate`: what each step of the paper's preparation is worth.

use std::fmt;
use std::path::Path;

use serde::Deserialize;
use twin::{Ablation, AblationFigures, Preparation, Scale, ScaledErrors};

use super::logs::Logs;
use crate::jobs::{Common, Saved};
use crate::store::Folder;
use crate::{Error, report};

fn default_noise() -> f64 {
    0.05
}

fn default_oversample() -> usize {
    20
}

/// What to learn from, and the size of each step.
#[derive(Clone, Debug, clap::Args, Deserialize)]
pub struct Options {
    #[command(flatten)]
    #[serde(flatten)]
    #[expect(missing_docs, reason = "clap would show it in place of the command's own")]
    pub logs: Logs,
    /// Indexing keeps the rows whose output is larger in size than this
    #[arg(long, value_name = "SIZE")]
    pub index: f64,
    /// The noise of the added copy, as a share of each range
    #[arg(long, value_name = "SHARE", default_value_t = default_noise())]
    #[serde(default = "default_noise")]
    pub noise: f64,
    /// The bins of the histogram that is leveled
    #[arg(long, value_name = "BINS", default_value_t = default_oversample())]
    #[serde(default = "default_oversample")]
    pub oversample: usize,
}

/// The outcome of an ablation, and its folder.
pub type Summary = Saved<AblationFigures>;

impl Options {
    /// The preparation with every step.
    pub fn preparation(&self) -> Preparation {
        Preparation {
            scale: Scale::MinMax,
            index: Some(self.index),
            noise: Some(self.noise),
            oversample: Some(self.oversample),
        }
    }
}

/// Runs the ablation, and saves it.
pub fn run(options: &Options, common: &Common) -> Result<Summary, Error> {
    let preparation = options.preparation();
    preparation.check()?;
    let split = options.logs.split()?;
    let set = options.logs.read(common)?;
    let folder = claim(common.out.as_deref())?;
    write(&folder, &twin::ablate(&set.logs, &set.columns, split, preparation, common.seed)?)
}

/// Writes the summary and the report.
pub fn save(ablation: &Ablation, out: Option<&Path>) -> Result<Summary, Error> {
    write(&claim(out)?, ablation)
}

fn claim(out: Option<&Path>) -> Result<Folder, Error> {
    Folder::create(out, "ablation", ["summary.json", "report.html"])
}

fn write(folder: &Folder, ablation: &Ablation) -> Result<Summary, Error> {
    let summary = Saved { out: folder.path().to_owned(), figures: ablation.figures.clone() };
    folder.write_summary(&summary)?;
    folder.write("report.html", &report::twin::ablation(ablation, folder.path()))?;
    Ok(summary)
}

impl crate::jobs::Summary for Summary {}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |ScaledErrors { r2, mse, mae }| format!("{r2:>9.3}{mse:>9.5}{mae:>9.4}");
        writeln!(
            f,
            "{:12}{:>27}{:>27}{:>27}",
            "", "held out first", "split afterwards", "likewise, nearest row"
        )?;
        writeln!(f, "{:12}{}", "", "       R²      MSE      MAE".repeat(3))?;
        for (name, variant) in &self.variants {
            writeln!(f, "{name:<12}{}", variant.each().map(row).concat())?;
        }
        writeln!(f, "{:<12}{}", "last value", row(self.last_value))?;
        write!(f, "\nReport: {}", self.out.join("report.html").display())
    }
}
