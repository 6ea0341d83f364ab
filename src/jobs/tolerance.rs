//! `jounce tolerance`: how many builds of a design pass, and which tolerances are to blame.

use std::fmt;
use std::path::Path;

use search::Observer;
pub use study::Check;
use study::{Spread, ToleranceAnalysis, ToleranceOptions, ToleranceSummary, Toleranced};

pub use super::at_design::AtDesign;
use super::at_design::{files, record};
use super::{Common, Saved};
use crate::report::percent;
use crate::report::study_words::{self, BUILDS_INTERRUPTED, HOW_BLAME_DIFFERS};
use crate::report::terminal::shown;
use crate::store::Folder;
use crate::store::run_files::REPORT;
use crate::{Error, report};

const JOB: &str = "tolerance";
const TABLES: &[&str] = &["envelopes", "yield", "blame"];

/// What to build, and how many times.
#[derive(Clone, Debug, Default, clap::Args, serde::Deserialize)]
#[serde(default)]
pub struct Options {
    /// The study and the design.
    #[command(flatten)]
    #[serde(flatten)]
    pub at: AtDesign,
    /// How many builds to simulate [default: 100000, or 200 on an outside simulator]
    #[arg(long, value_name = "N")]
    pub builds: Option<usize>,
}

/// The outcome of a tolerance study, and its folder.
pub type Summary = Saved<ToleranceSummary>;

/// Reads a study, simulates builds of its design, and saves what came of them.
pub fn run(options: &Options, common: &Common, observer: Observer) -> Result<Summary, Error> {
    let study = options.at.read(common)?;
    let builds = ToleranceOptions { builds: options.builds, seed: common.seed };
    let toleranced = Toleranced::new(&study);
    toleranced.check_builds(builds)?;
    let folder =
        options.at.resume.start(&record(JOB, &toleranced, common.seed)?, common, files(TABLES))?;
    write(&folder, &study.working_in(common.workplace(&folder))?.tolerance(builds, observer)?)
}

/// Saves the curves' envelopes, the yields, the blame, the summary and the report.
pub fn save(result: &ToleranceAnalysis, out: Option<&Path>) -> Result<Summary, Error> {
    write(&record(JOB, &result.toleranced, result.summary.seed)?.start(out, files(TABLES))?, result)
}

fn write(folder: &Folder, result: &ToleranceAnalysis) -> Result<Summary, Error> {
    folder.write_tables(result)?;
    let summary = Saved { out: folder.path().to_owned(), figures: result.summary.clone() };
    folder.write_summary(&summary)?;
    folder.write(REPORT, &report::tolerance(result))?;
    Ok(summary)
}

impl super::Summary for Summary {
    fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn shortfall(&self) -> Option<String> {
        self.interrupted.then(|| BUILDS_INTERRUPTED.to_owned())
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (share, interval) = (percent(self.together.share), report::interval(&self.together));
        writeln!(f, "Yield {share} of {} builds (95% interval {interval})", self.builds)?;
        writeln!(f, "  design: {}", self.design)?;
        writeln!(f, "  tolerances: {}", self.tolerances)?;
        if self.independent_corners {
            writeln!(
                f,
                "  each corner has errors of its own, and the yields are the whole axle's"
            )?;
        }
        if self.failures > 0 {
            writeln!(f, "  {} builds failed and count as rejects", self.failures)?;
        }
        if self.infeasible > 0 {
            writeln!(f, "  {} builds break a constraint and count as rejects", self.infeasible)?;
        }
        let width = self.checks().map(|(name, _)| name.len()).fold(6, usize::max);
        writeln!(f, "\n{:<width$}{:>9}  to blame, by share of the variance", "target", "yield")?;
        for (name, check) in self.checks() {
            let blame = match check.nominal_passes {
                true => study_words::blame(check),
                false => "the design itself misses this".to_owned(),
            };
            writeln!(f, "{name:<width$}{:>9}  {blame}", percent(check.own.share))?;
        }
        if !self.alignment.is_empty() {
            writeln!(
                f,
                "\n{:<14}{:>9}{:>11}{:>9}{:>9}",
                "at rest, deg", "mean", "deviation", "least", "most"
            )?;
        }
        for Spread { label, mean, deviation, least, most } in self.alignment.values() {
            let [mean, deviation, least, most] =
                [mean, deviation, least, most].map(|it| shown(*it));
            writeln!(f, "{label:<14}{mean:>9}{deviation:>11}{least:>9}{most:>9}")?;
        }
        writeln!(f, "\n{HOW_BLAME_DIFFERS}")?;
        write!(f, "\nReport: {}", self.out.join("report.html").display())
    }
}
