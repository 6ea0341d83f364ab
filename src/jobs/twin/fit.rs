//! `jounce twin fit`: a twin from logs.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

use foundation::progress::Observer;
use input::Model;
use serde::Deserialize;
use twin::{Fit, FitFigures, Kind, LogSet, Preparation, Recipe, Twin};

use super::logs::Logs;
use crate::jobs::{Common, Saved, interrupted};
use crate::report::significant;
use crate::store::Folder;
use crate::{Error, report};

/// What to fit, and how.
#[derive(Clone, Debug, clap::Args, Deserialize)]
pub struct Options {
    #[command(flatten)]
    #[serde(flatten)]
    #[expect(missing_docs, reason = "clap would show it in place of the command's own")]
    pub logs: Logs,
    /// The kinds to try [default: all but static]
    #[arg(long, value_enum, value_name = "A,B", value_delimiter = ',')]
    #[serde(default)]
    pub kind: Vec<KindName>,
    /// How to scale the training rows
    #[arg(long, value_enum, default_value_t, help_heading = "Preparation")]
    #[serde(default)]
    pub scale: Scale,
    /// Train only on rows whose output is larger in size than this
    #[arg(long, value_name = "SIZE", help_heading = "Preparation")]
    pub index: Option<f64>,
    /// Add a copy with this much noise, as a share of each range (the paper: 0.05)
    #[arg(long, value_name = "SHARE", help_heading = "Preparation")]
    pub noise: Option<f64>,
    /// Repeat rare outputs until a histogram with this many bins is level
    #[arg(long, value_name = "BINS", help_heading = "Preparation")]
    pub oversample: Option<usize>,
}

/// A kind of twin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum KindName {
    /// The paper's network, with no memory
    Static,
    /// A weighted sum of filtered inputs
    Linear,
    /// Networks on filtered inputs and friction elements
    Hysteresis,
    /// Likewise, reaching further back
    #[value(alias = "long_memory")]
    #[serde(alias = "long_memory")]
    LongMemory,
    /// A network that is fed its own outputs
    Recurrent,
}

/// A scaling.
#[derive(Clone, Copy, Debug, Default, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scale {
    /// To a mean of 0 and a deviation of 1
    #[default]
    Standard,
    /// By the least and the greatest value, as the paper does
    MinMax,
    /// Not at all
    None,
}

/// The outcome of a fit, and the twin's folder.
pub type Summary = Saved<FitFigures>;

impl From<KindName> for Kind {
    fn from(name: KindName) -> Self {
        match name {
            KindName::Static => Self::Static,
            KindName::Linear => Self::Linear,
            KindName::Hysteresis => Self::Hysteresis,
            KindName::LongMemory => Self::LongMemory,
            KindName::Recurrent => Self::Recurrent,
        }
    }
}

impl From<Scale> for twin::Scale {
    fn from(scale: Scale) -> Self {
        match scale {
            Scale::Standard => Self::Standard,
            Scale::MinMax => Self::MinMax,
            Scale::None => Self::None,
        }
    }
}

impl Options {
    /// Reads the logs, and gives them with the recipe that [`twin::fit`] takes.
    pub fn read(&self, common: &Common) -> Result<(Vec<twin::Log>, Recipe), Error> {
        let Self { index, noise, oversample, .. } = *self;
        let preparation = Preparation { scale: self.scale.into(), index, noise, oversample };
        preparation.check()?;
        let split = self.logs.split()?;
        let LogSet { logs, columns, settings } = self.logs.read(common)?;
        let kinds = self.kinds();
        Ok((logs, Recipe { columns, settings, split, kinds, preparation, seed: common.seed }))
    }

    /// The kinds to try, each once and from the simplest.
    fn kinds(&self) -> Vec<Kind> {
        let named: BTreeSet<_> = self.kind.iter().map(|&name| Kind::from(name)).collect();
        if named.is_empty() { Kind::WITH_MEMORY.into() } else { named.into_iter().collect() }
    }
}

/// Fits a twin, and saves it.
pub fn run(options: &Options, common: &Common, observer: Observer) -> Result<Summary, Error> {
    let (logs, recipe) = options.read(common)?;
    let folder = claim(common.out.as_deref())?;
    let fit = twin::fit(&logs, recipe, observer)?.ok_or_else(interrupted)?;
    drop(logs);
    write(&folder, &fit)
}

/// Writes the twin, the summary and the report.
pub fn save(fit: &Fit, out: Option<&Path>) -> Result<Summary, Error> {
    write(&claim(out)?, fit)
}

fn claim(out: Option<&Path>) -> Result<Folder, Error> {
    Folder::create(out, "twin", [Twin::FILE, "summary.json", "report.html"])
}

fn write(folder: &Folder, fit: &Fit) -> Result<Summary, Error> {
    let summary = Saved { out: folder.path().to_owned(), figures: fit.figures() };
    folder.write(Twin::FILE, &input::versioned(&fit.twin))?;
    folder.write_summary(&summary)?;
    folder.write("report.html", &report::twin::fit(fit, folder.path()))?;
    Ok(summary)
}

impl crate::jobs::Summary for Summary {
    fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.beats_baselines {
            writeln!(f, "This twin does NOT beat its baselines.\n")?;
        }
        writeln!(
            f,
            "{:<28}{:>10}{:>10}",
            format!("On {} test rows", self.test.rows),
            "RMSE",
            "R²"
        )?;
        for (name, scores) in report::twin::named_scores(self) {
            writeln!(f, "{name:<28}{:>10}{:>10.4}", significant(scores.rmse), scores.r2)?;
        }
        writeln!(
            f,
            "\nKept the {} twin, at {} Hz",
            self.kind.replace('_', " "),
            significant(self.rate)
        )?;
        for (log, settings) in &self.settings {
            let values = settings
                .iter()
                .map(|(name, value)| format!("{name} = {}", value.unwrap_or(f64::NAN)));
            writeln!(f, "{log}: {}", values.collect::<Vec<_>>().join(", "))?;
        }
        write!(f, "Report: {}", self.out.join("report.html").display())
    }
}
