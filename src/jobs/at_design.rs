//! What the jobs that study one design share.

use std::ops::ControlFlow;
use std::path::PathBuf;

use input::Source;
use search::sensitivity::{Probe, Rates};
use search::{Failure, Observer, Problem, Progress, Stop};
use study::{Study, Toleranced};

use super::{Common, Resume};
use crate::Error;
use crate::store::{Folder, Record, file_name};

/// Which design to study.
#[derive(Clone, Debug, clap::Args)]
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
    pub(super) fn read(&self) -> Result<Toleranced, Error> {
        let design = self.design.as_deref().map(Source::read).transpose()?;
        Ok(Toleranced::new(Source::read(&self.study)?, design)?)
    }

    /// Which design this is, in words. It names no folder, since reports get sent to others.
    pub(super) fn name(&self, study: &Study) -> String {
        match (&self.design, study.suspension_source()) {
            (Some(design), _) => file_name(design),
            (None, Some(suspension)) => {
                format!("{}, the study's starting design", file_name(suspension.path()))
            }
            (None, None) => format!("the starting design of {}", file_name(&self.study)),
        }
    }

    /// Makes the folder for a job's `tables`, summary and report. An outside simulator works in it.
    pub(super) fn start(
        &self,
        job: &str,
        study: &Study,
        common: &Common,
        tables: &[&str],
    ) -> Result<Folder, Error> {
        let files = tables.iter().chain(&["summary.json", "report.html"]).map(ToString::to_string);
        let design = format!("{:?}", study.given_design());
        let options = [("--seed", common.seed.to_string()), ("the design", design)];
        let folder = Record::new(job, study, options)?.start(
            common.out.as_deref(),
            files,
            self.resume.is_asked,
        )?;
        study.work_in(folder.path(), None, common.delegate.clone())?;
        Ok(folder)
    }
}

/// Tells an observer how many of a `budget` of evaluations are done, with so many done `before`.
pub(super) fn counting<'a>(
    observer: Observer<'a>,
    before: usize,
    budget: usize,
) -> impl FnMut(&Progress) -> ControlFlow<()> + 'a {
    move |done| {
        observer(&Progress {
            evaluations: before + done.evaluations,
            budget,
            ..Progress::default()
        })
    }
}

/// The rates at a design, and why each probe that failed did.
pub(super) fn measure_rates(
    study: &Study,
    design: &[f64],
    probes: &[Probe],
    observer: Observer,
) -> Result<(Rates, Vec<Failure>), Error> {
    let rates = Rates::measure(study, design, probes, observer).map_err(no_result)?;
    let failures = rates.failures.clone();
    Ok((rates, failures))
}

/// The warning on probes that failed, if any did.
pub(super) fn failed_probes(rates: &Rates, failures: &[Failure]) -> Option<String> {
    failures.first().map(|first| {
        format!(
            "{} of the {} designs that measure the rates failed, which leaves their rates \
             one-sided or unknown; the first: {first}",
            failures.len(),
            rates.evaluations
        )
    })
}

pub(super) fn no_result(stop: Stop) -> Error {
    Error::NoResult(stop.to_string())
}

/// For each row of a response: its objective or constraint, and the swept input if it has one.
pub(super) fn rows_of(study: &Study) -> Vec<(&str, Option<f64>)> {
    let (definition, mut rows) = (study.definition(), Vec::new());
    for (index, objective) in definition.objectives.iter().enumerate() {
        let name = objective.name.as_str();
        match study.targets().get(index) {
            Some(target) => rows.extend(target.inputs.iter().map(|&at| (name, Some(at)))),
            None => rows.push((name, None)),
        }
    }
    rows.extend(definition.constraints.iter().map(|rule| (rule.as_str(), None)));
    rows
}
