//! `jounce sample`: designs that fill a study's box, with their objectives.

use std::fmt;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use search::sampling::{latin_hypercube, stream};
use search::{Observer, Problem, Progress, Stop};
use serde::Serialize;
use study::Study;
use table::Csv;

use super::{Common, Resume, check_count, designs};
use crate::Error;
use crate::store::{NewFile, Record};

/// The sample is a series of Latin hypercubes of this size, so that memory stays flat.
const BLOCK: usize = 16_384;
/// How many designs a thread simulates, scores and formats in one go.
const TASK: usize = 32;

/// What to sample.
#[derive(Clone, Debug, clap::Args)]
pub struct Options {
    /// The study file
    pub study: PathBuf,
    /// How many designs
    #[arg(long, value_name = "N", default_value_t = 1000)]
    pub count: usize,
    /// Whether to continue an earlier run.
    #[command(flatten)]
    pub resume: Resume,
}

/// The outcome of sampling.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// The table that was written.
    pub out: PathBuf,
    /// Its rows.
    pub evaluations: usize,
    /// The designs among them that failed.
    pub failures: usize,
    /// Why the first of those failed.
    pub first_failure: Option<String>,
    /// Whether it was stopped before the count was reached.
    pub interrupted: bool,
}

/// Writes a row for each design: its variables, its objectives, how far it is past each constraint,
/// and its status.
pub fn run(options: &Options, common: &Common, observer: Observer) -> Result<Summary, Error> {
    let study = Study::read(&options.study)?;
    let (count, definition) = (check_count("--count", options.count)?, study.definition());
    let mut file = start(&study, options, common)?;
    let mut unwritten = vec![Csv::with_header(
        designs::columns(definition)
            .chain(definition.constraints.iter().map(String::as_str))
            .chain(["status"]),
    )];
    let mut progress = Progress { budget: count, ..Progress::default() };

    let block = |first: usize| {
        let size = count.saturating_sub(first).min(BLOCK);
        latin_hypercube(size, definition.variables.len(), &mut stream(common.seed, first as u64))
    };
    let (mut points, mut first_failure) = (block(0), None);
    while !points.is_empty() {
        let (first, drawn) = (progress.evaluations, points.len());
        let mut write_and_draw = || {
            unwritten
                .iter()
                .try_for_each(|rows| file.write(rows.as_str()))
                .map(|()| block(first + drawn))
        };
        let (next, rows) = if study.simulator().is_some() {
            let watch = &mut |done: &Progress| {
                observer(&Progress { evaluations: first + done.evaluations, ..progress })
            };
            (write_and_draw(), rows_of(&study, &points, watch).map(|rows| vec![rows]))
        } else {
            // One thread writes the last block and draws the next while the others start on this one.
            let task = |points| rows_of(&study, points, &mut |_| ControlFlow::Continue(()));
            rayon::join(write_and_draw, || points.par_chunks(TASK).map(task).collect())
        };
        let rows = rows.map_err(|stop| Error::NoResult(stop.to_string()))?;
        progress.evaluations += rows.iter().map(|rows| rows.count).sum::<usize>();
        progress.failures += rows.iter().map(|rows| rows.failures).sum::<usize>();
        first_failure =
            first_failure.or_else(|| rows.iter().find_map(|rows| rows.first_failure.clone()));
        (points, unwritten) = (next?, rows.into_iter().map(|rows| rows.text).collect());
        if observer(&progress).is_break() || progress.evaluations < first + drawn {
            break;
        }
    }
    unwritten.iter().try_for_each(|rows| file.write(rows.as_str()))?;
    let Progress { evaluations, failures, .. } = progress;
    Ok(Summary {
        out: file.finish()?,
        evaluations,
        failures,
        first_failure,
        interrupted: evaluations < count,
    })
}

/// The folder beside a sample's `table` in which an outside simulator works: `TABLE.run`.
pub fn run_folder(table: &Path) -> PathBuf {
    table.with_added_extension("run")
}

/// Starts the table, and an outside simulator's folder.
fn start(study: &Study, options: &Options, common: &Common) -> Result<NewFile, Error> {
    let new_file = || NewFile::create(common.out.as_deref(), "sample", "csv");
    if study.simulator().is_none() {
        study.work_in(Path::new(""), None, common.delegate.clone())?;
        return new_file();
    }
    let record = Record::new(
        "sample",
        study,
        [("--seed", common.seed.to_string()), ("--count", options.count.to_string())],
    )?;
    let work_beside = |table: &Path| {
        let folder = record.start(Some(&run_folder(table)), [], options.resume.is_asked)?;
        study.work_in(folder.path(), None, common.delegate.clone())?;
        Ok::<_, Error>(folder)
    };
    match common.out.as_ref().filter(|table| options.resume.is_asked && run_folder(table).exists())
    {
        Some(table) => work_beside(table)?.set_aside([table.clone()]).and_then(|()| new_file()),
        None => new_file().and_then(|file| work_beside(file.path()).map(|_| file)),
    }
}

#[derive(Default)]
struct Rows {
    text: Csv,
    count: usize,
    failures: usize,
    first_failure: Option<String>,
}

/// The table's rows for points of the unit box.
fn rows_of(problem: &dyn Problem, points: &[Vec<f64>], watch: Observer) -> Result<Rows, Stop> {
    let definition = problem.definition();
    let designs: Vec<_> = points.iter().map(|point| definition.design_at(point)).collect();
    let mut rows = Rows::default();
    for (design, response) in designs.iter().zip(problem.simulate_observed(&designs, watch)?) {
        rows.text.numbers(design);
        match response.and_then(|response| Ok((definition.score(&response)?, response))) {
            Ok((score, response)) => {
                let status = if score.merit.is_feasible() { "ok" } else { "infeasible" };
                rows.text
                    .numbers(&score.objectives)
                    .numbers(&response[definition.constraint_range()])
                    .text(status)
            }
            Err(failure) => {
                rows.failures += 1;
                rows.first_failure.get_or_insert_with(|| failure.to_string());
                let blanks =
                    vec![f64::NAN; definition.objectives.len() + definition.constraints.len()];
                rows.text.numbers(&blanks).text(&format!("failed: {failure}"))
            }
        };
        rows.text.end_row();
        rows.count += 1;
    }
    Ok(rows)
}

impl super::Summary for Summary {
    fn shortfall(&self) -> Option<String> {
        let first = self.first_failure.as_ref().filter(|_| self.failures == self.evaluations);
        let none = first.map(|first| format!("every design failed; the first: {first}"));
        self.interrupted.then(|| "interrupted; the designs so far are written".to_owned()).or(none)
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Wrote {} designs to {}; {} failed",
            self.evaluations,
            self.out.display(),
            self.failures
        )?;
        self.first_failure.iter().try_for_each(|first| write!(f, ", the first: {first}"))
    }
}
