//! What the jobs that study one design share.

use std::path::PathBuf;

use input::Source;
use study::{Study, Toleranced};

use super::{Common, Resume};
use crate::Error;
use crate::store::Record;
use crate::store::run_files::{REPORT, SUMMARY};

/// Which design to study.
#[derive(Clone, Debug, Default, clap::Args, serde::Deserialize)]
#[serde(default)]
pub struct AtDesign {
    /// The study file
    pub study: PathBuf,
    /// A design in place of the study's own, such as a run's best.toml
    #[arg(long, value_name = "FILE")]
    pub design: Option<PathBuf>,
    /// Whether to continue an earlier run.
    #[command(flatten)]
    pub resume: Resume,
}

impl AtDesign {
    /// The study, at the design that is asked for.
    pub fn read(&self, common: &Common) -> Result<Study, Error> {
        let design =
            self.design.as_ref().map(|path| Source::open(&common.open(path))).transpose()?;
        let source = Source::open(&common.open(&self.study))?;
        Ok(match design {
            Some(design) => Study::from_source_at(source, design),
            None => Study::from_sources(source, None),
        }?)
    }
}

/// The record of a job on one design. A resumed run must have the same design and seed.
pub(super) fn record(
    job: &str,
    Toleranced { study, .. }: &Toleranced,
    seed: u64,
) -> Result<Record, Error> {
    let design = format!("{:?}", study.given_design());
    Record::new(job, study, [("--seed", seed.to_string()), ("the design", design)])
}

/// The files of a job that writes these tables.
pub(super) fn files(tables: &[&str]) -> Vec<String> {
    tables.iter().map(|name| format!("{name}.csv")).chain([SUMMARY.into(), REPORT.into()]).collect()
}
