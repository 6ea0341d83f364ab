//! `jounce analyze`: every load case of one suspension.

use std::fmt;
use std::path::{Path, PathBuf};

use input::Source;
use serde::Deserialize;
use suspension::{Analysis, Figures, Gradient, Suspension};

use super::{Common, Saved};
use crate::report::terminal::shown;
use crate::{Error, report};

/// What to analyze.
#[derive(Clone, Debug, clap::Args, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Options {
    /// The suspension file
    pub suspension: PathBuf,
}

/// An analysis's gradients, lock-ups, findings and warnings, and the folder that it was saved in.
pub type Summary = Saved<Figures>;

/// Reads a suspension, analyzes it and saves the result.
pub fn run(options: &Options, common: &Common) -> Result<Summary, Error> {
    let suspension = Suspension::from_source(&Source::open(&common.open(&options.suspension))?)?;
    save(&suspension.analyze(), common.out.as_deref())
}

/// Writes each load case's tables, the summary and the report to the folder `out`, or a fresh one.
pub fn save(analysis: &Analysis, out: Option<&Path>) -> Result<Summary, Error> {
    let page = ("report.html".to_owned(), report::analysis(analysis));
    super::save_result("analyze", analysis, analysis.figures(), vec![page], out)
}

impl super::Summary for Summary {
    fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn shortfall(&self) -> Option<String> {
        shortfall(&self.lock_ups)
    }
}

/// Why tables are not full, if any sweep locked up.
pub(super) fn shortfall(lock_ups: &[impl ToString]) -> Option<String> {
    let lines: Vec<_> = lock_ups.iter().map(ToString::to_string).collect();
    (!lines.is_empty()).then(|| lines.join("\n") + "\nThe rows beyond are left empty.")
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.left_gradients.is_empty() {
            writeln!(f, "{:<34}{:>11}{:>11}", "", "right", "left")?;
        }
        for (index, Gradient { label, unit, value, output, .. }) in
            self.gradients.iter().enumerate()
        {
            let left = self.left_gradients.get(index).map(|left| match output.compares_wheels() {
                true => format!("{:11}", ""),
                false => format!("{:>11}", shown(left.value)),
            });
            let line =
                format!("{label:<34}{:>11}{} {unit}", shown(*value), left.unwrap_or_default());
            writeln!(f, "{}", line.trim_end())?;
        }
        write!(f, "\nReport: {}", self.out.join("report.html").display())
    }
}
