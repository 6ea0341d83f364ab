//! `jounce loads`: the loads that size a suspension's parts.

use std::fmt;
use std::path::{Path, PathBuf};

use input::Source;
use serde::Deserialize;
use suspension::{DesignLoads, Suspension, WorstLoads};

use super::{Common, Saved};
use crate::report::loads::{corner_rows, joint_rows, member_rows};
use crate::report::terminal::columns;
use crate::{Error, report};

/// What to load.
#[derive(Clone, Debug, clap::Args, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Options {
    /// The suspension file, with its cases under `loads`
    pub suspension: PathBuf,
}

/// Each part's worst loads, and the folder that they were saved in.
pub type Summary = Saved<WorstLoads>;

/// Reads a suspension, solves its cases and saves the result.
pub fn run(options: &Options, common: &Common) -> Result<Summary, Error> {
    let suspension = Suspension::from_source(&Source::open(&common.open(&options.suspension))?)?;
    save(&suspension.design_loads()?, common.out.as_deref())
}

/// Writes the tables, the summary and the report to the folder `out`, or a fresh one.
pub fn save(loads: &DesignLoads, out: Option<&Path>) -> Result<Summary, Error> {
    let page = ("report.html".to_owned(), report::design_loads(loads));
    super::save_result("loads", loads, loads.figures.clone(), vec![page], out)
}

impl super::Summary for Summary {
    fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn shortfall(&self) -> Option<String> {
        (!self.failures.is_empty()).then(|| self.failures.join("\n"))
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "1 g is the corner's weight, {:.0} N.\n", self.corner_weight_n)?;
        for rows in [corner_rows(self), member_rows(self), joint_rows(self)] {
            writeln!(f, "{}", columns(&rows, 1))?;
        }
        write!(f, "Report: {}", self.out.join("report.html").display())
    }
}
