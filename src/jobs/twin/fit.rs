//! `jounce twin fit`: a twin from logs.

use std::fmt;
use std::path::PathBuf;

use indexmap::IndexMap;
use input::Model;
use learn::Scores;
use search::Observer;
use serde::Serialize;
use twin::{Baselines, Kind, Preparation, Range, Recipe, Thresholds, Twin};

use super::Logs;
use crate::jobs::{Common, interrupted, stage};
use crate::report::significant;
use crate::store::Folder;
use crate::{Error, report};

/// What to fit, and how.
#[derive(Clone, Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    #[expect(missing_docs, reason = "clap would show it in place of the command's own")]
    pub logs: Logs,
    /// The kinds to try [default: all but static]
    #[arg(long, value_enum, value_name = "A,B", value_delimiter = ',')]
    pub kind: Vec<KindName>,
    /// How to scale the training rows
    #[arg(long, value_enum, default_value_t, help_heading = "Preparation")]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum KindName {
    /// The paper's network, with no memory
    Static,
    /// A weighted sum of filtered inputs
    Linear,
    /// Networks on filtered inputs and friction elements
    Hysteresis,
    /// Likewise, reaching further back
    #[value(alias = "long_memory")]
    LongMemory,
    /// A network that is fed its own outputs
    Recurrent,
}

/// A scaling.
#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
pub enum Scale {
    /// To a mean of 0 and a deviation of 1
    #[default]
    Standard,
    /// By the least and the greatest value, as the paper does
    MinMax,
    /// Not at all
    None,
}

/// The outcome of a fit. Errors are in the output's unit.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// The twin's folder.
    pub out: PathBuf,
    /// Whether its free run is better than the mean and than a straight line.
    pub beats_baselines: bool,
    /// Each log's settings, as they were paired.
    pub settings: IndexMap<String, IndexMap<String, Option<f64>>>,
    /// The kind that was kept.
    pub kind: &'static str,
    /// Each kind's RMSE in free run on the validation rows.
    pub candidates: IndexMap<&'static str, f64>,
    /// The names of the logs that were held out whole. With none, the end of each log was.
    pub test_logs: Vec<PathBuf>,
    /// In free run on the test rows.
    pub test: Scores,
    /// There too, when the last measured output may correct it.
    pub one_step: Scores,
    /// What needs no twin, on the same rows.
    pub baselines: Baselines,
    /// Its steps in a second.
    #[serde(rename = "rate_Hz")]
    pub rate: f64,
    /// Where it may be trusted, by input.
    pub ranges: IndexMap<String, Range>,
    /// For `twin monitor`, if the test rows were enough.
    pub thresholds: Option<Thresholds>,
    /// What to know before trusting it.
    pub warnings: Vec<String>,
}

/// Refuses values that make no sense.
pub(super) fn checked(preparation: Preparation) -> Result<Preparation, Error> {
    let Preparation { index, noise, oversample, .. } = preparation;
    let rules = [
        (index.is_none_or(|size| size >= 0.0), "make --index zero or more"),
        (noise.is_none_or(|share| (0.0..=1.0).contains(&share)), "make --noise between 0 and 1"),
        (
            oversample.is_none_or(|bins| (2..=1000).contains(&bins)),
            "make --oversample between 2 and 1000",
        ),
    ];
    rules
        .into_iter()
        .find(|(holds, _)| !holds)
        .map_or(Ok(preparation), |(_, advice)| Err(Error::option(advice)))
}

impl Options {
    fn kinds(&self) -> Vec<Kind> {
        let all = [Kind::Static].into_iter().chain(Kind::WITH_MEMORY);
        let named: Vec<_> =
            all.filter(|&kind| self.kind.iter().any(|&name| name as u8 == kind as u8)).collect();
        if named.is_empty() { Kind::WITH_MEMORY.into() } else { named }
    }
}

/// Writes the twin, the summary and the report.
pub fn run(options: &Options, common: &Common, observer: Observer) -> Result<Summary, Error> {
    let Options { index, noise, oversample, .. } = *options;
    let scale =
        [twin::Scale::Standard, twin::Scale::MinMax, twin::Scale::None][options.scale as usize];
    let preparation = checked(Preparation { scale, index, noise, oversample })?;
    let (split, (logs, columns, settings)) = (options.logs.split()?, options.logs.read()?);
    let folder =
        Folder::create(common.out.as_deref(), "twin", [Twin::FILE, "summary.json", "report.html"])?;
    let recipe =
        Recipe { columns, settings, split, kinds: options.kinds(), preparation, seed: common.seed };
    let fit = twin::fit(&logs, recipe, &mut stage(observer, "fitting"))?.ok_or_else(interrupted)?;

    let twin = &fit.twin;
    let names = twin::short_names(logs.iter().map(|log| &log.path));
    let held_out = names.iter().enumerate().filter(|(log, _)| split.holds_out(*log, logs.len()));
    let slow = (twin.step > 0.2).then(|| {
        format!(
            "the rows are {} s apart; if the times are in ms, end their column's name so",
            significant(twin.step)
        )
    });
    let unused: usize =
        logs.iter().map(|log| log.times.iter().filter(|time| time.is_nan()).count()).sum();
    let unused = (unused > 0).then(|| {
        format!("{unused} rows have no time or lie in a long gap of an input, and were left out")
    });
    let settings = |log: &twin::Log| {
        twin.settings
            .names
            .iter()
            .map(|name| (name.clone(), twin.settings.value(&log.path, name)))
            .collect()
    };
    let summary = Summary {
        out: folder.path().to_owned(),
        beats_baselines: twin.beats_baselines,
        settings: logs
            .iter()
            .zip(&names)
            .filter(|_| !twin.settings.names.is_empty())
            .map(|(log, name)| (name.clone(), settings(log)))
            .collect(),
        kind: twin.model.kind.name(),
        candidates: fit.candidates.iter().map(|(kind, error)| (kind.name(), *error)).collect(),
        test_logs: held_out.map(|(_, name)| name.into()).collect(),
        test: fit.test,
        one_step: fit.one_step,
        baselines: fit.baselines,
        rate: twin.step.recip(),
        ranges: twin
            .columns
            .inputs
            .iter()
            .cloned()
            .zip(twin.trust.ranges.iter().copied())
            .collect(),
        thresholds: twin.thresholds,
        warnings: twin.doubt().into_iter().chain(slow).chain(unused).collect(),
    };
    folder.write(Twin::FILE, &input::versioned(twin))?;
    folder.write_summary(&summary)?;
    folder.write("report.html", &report::twin::fitted(&logs, &fit, &summary))?;
    Ok(summary)
}

impl Summary {
    /// Every score, under its name in a table.
    pub(crate) fn scores(&self) -> [(&'static str, Scores); 5] {
        [
            ("The twin, in free run", self.test),
            ("A straight line", self.baselines.linear),
            ("The mean", self.baselines.mean),
            ("The twin, one step ahead", self.one_step),
            ("The last value", self.baselines.last_value),
        ]
    }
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
        for (name, scores) in self.scores() {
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
