//! Designs that fill a study's bounds, with their objectives.

use foundation::frame::{Frame, Tables};
use foundation::progress::unobserved;
use foundation::random::stream;
use rayon::prelude::*;
use search::sampling::latin_hypercube;
use search::{Definition, Failure, Observer, Problem, Progress, Stop};
use serde::Serialize;

use crate::error::{Error, checked_count};
use crate::study::Study;

/// The sample is a series of Latin hypercubes of this size, so that memory can stay flat.
const BLOCK: usize = 16_384;
/// How many designs a thread simulates, scores and converts in one go.
const TASK: usize = 256;

/// How many designs to draw.
#[derive(Clone, Copy, Debug)]
pub struct SampleOptions {
    /// How many.
    pub count: usize,
    /// The seed.
    pub seed: u64,
}

/// What came of a sample's designs.
#[derive(Clone, Debug, Default, Serialize)]
pub struct SampleSummary {
    /// How many were evaluated.
    pub evaluations: usize,
    /// How many of those failed.
    pub failures: usize,
    /// Why the first of those failed.
    pub first_failure: Option<String>,
    /// Whether it was stopped before the count was reached.
    pub interrupted: bool,
}

/// A whole sample in memory.
#[derive(Clone, Debug)]
pub struct Sample {
    /// Its figures.
    pub summary: SampleSummary,
    /// A row for each design: its variables, its objectives, its excess over each constraint, and its status.
    pub designs: Frame,
}

impl Tables for Sample {
    fn tables(&self) -> Vec<(String, Frame)> {
        vec![("sample".into(), self.designs.clone())]
    }
}

/// Some consecutive rows of a sample.
struct Piece<T> {
    rows: T,
    count: usize,
    failures: Vec<Failure>,
}

impl Study {
    /// Evaluates Latin hypercubes over the variables' bounds.
    pub fn sample(&self, options: SampleOptions, observer: Observer) -> Result<Sample, Error> {
        let mut designs = self.empty_sample();
        let keep = |rows| {
            designs.append(rows);
            Ok::<_, Error>(())
        };
        let summary = self.sample_in_pieces(options, |rows| rows, keep, observer)?;
        Ok(Sample { summary, designs })
    }

    /// Checks a sample's options without starting it.
    pub fn check_sample(&self, options: SampleOptions) -> Result<(), input::Error> {
        self.check_variables().and(checked_count("count", options.count).map(drop))
    }

    /// The columns of a sample, with no rows.
    pub fn empty_sample(&self) -> Frame {
        sample_rows(self.definition(), &[], &[])
    }

    /// As [`Self::sample`], in memory that does not grow with the count. Each few rows are `convert`ed
    /// on the thread that made them, and then `consume`d in order.
    pub fn sample_in_pieces<T: Send, E: From<Error> + Send>(
        &self,
        options: SampleOptions,
        convert: impl Fn(Frame) -> T + Sync,
        mut consume: impl FnMut(T) -> Result<(), E> + Send,
        observer: Observer,
    ) -> Result<SampleSummary, E> {
        self.check_sample(options).and_then(|()| self.open_simulator()).map_err(Error::Input)?;
        let block_from = |first: usize| {
            let size = options.count.saturating_sub(first).min(BLOCK);
            latin_hypercube(
                size,
                self.definition().variables.len(),
                &mut stream(options.seed, first as u64),
            )
        };
        let mut summary = SampleSummary::default();
        let (mut points, mut unconsumed) = (block_from(0), Vec::new());
        while !points.is_empty() {
            let (first, end) = (summary.evaluations, summary.evaluations + points.len());
            let mut consume_and_draw =
                || unconsumed.drain(..).try_for_each(&mut consume).map(|()| block_from(end));
            let (next_points, pieces) = if self.simulator().is_some() {
                let in_block = &mut |block: &Progress| {
                    observer(&Progress::of_count(first + block.evaluations, options.count))
                };
                (
                    consume_and_draw(),
                    self.piece(&points, &convert, in_block).map(|piece| vec![piece]),
                )
            } else {
                // One thread consumes the last block and draws the next, while the others start on this one.
                let task = |points| self.piece(points, &convert, &mut unobserved);
                rayon::join(consume_and_draw, || points.par_chunks(TASK).map(task).collect())
            };
            for Piece { rows, count, failures } in pieces.map_err(Error::Stopped)? {
                summary.evaluations += count;
                summary.failures += failures.len();
                summary.first_failure =
                    summary.first_failure.or(failures.first().map(Failure::to_string));
                unconsumed.push(rows);
            }
            points = next_points?;
            if observer(&Progress::of_count(summary.evaluations, options.count)).is_break()
                || summary.evaluations < end
            {
                break;
            }
        }
        unconsumed.into_iter().try_for_each(consume)?;
        Ok(SampleSummary { interrupted: summary.evaluations < options.count, ..summary })
    }

    /// Evaluates points of the unit box.
    fn piece<T>(
        &self,
        points: &[Vec<f64>],
        convert: impl Fn(Frame) -> T,
        observer: Observer,
    ) -> Result<Piece<T>, Stop> {
        let definition = self.definition();
        let mut designs: Vec<_> = points.iter().map(|point| definition.design_at(point)).collect();
        let scored = |response: Vec<f64>| {
            let score = definition.score(&response)?;
            Ok([&score.objectives, &response[definition.constraint_range()]].concat())
        };
        let responses = search::simulate_repaired(self, &mut designs, observer)?;
        let results: Vec<_> =
            responses.into_iter().map(|response| response.and_then(scored)).collect();
        let failures = results.iter().filter_map(|result| result.as_ref().err().cloned()).collect();
        Ok(Piece {
            rows: convert(sample_rows(definition, &designs, &results)),
            count: results.len(),
            failures,
        })
    }
}

/// The rows of the designs that have a result, which is their objectives and then their constraints' excesses.
fn sample_rows(
    definition: &Definition,
    designs: &[Vec<f64>],
    results: &[Result<Vec<f64>, Failure>],
) -> Frame {
    let objectives = definition.objectives.len();
    let blanks = vec![f64::NAN; objectives + definition.constraints.len()];
    let values = results.iter().map(|result| result.as_deref().unwrap_or(&blanks));
    let rows: Vec<_> = designs.iter().map(Vec::as_slice).zip(values).collect();
    let mut frame = design_columns(Frame::default(), definition, &rows);
    for (index, rule) in definition.constraints.iter().enumerate() {
        frame = frame.numbers(rule, rows.iter().map(|(_, values)| values[objectives + index]));
    }
    let status = |result: &Result<Vec<f64>, Failure>| match result {
        Ok(values) if values[objectives..].iter().all(|&excess| excess <= 0.0) => "ok".to_owned(),
        Ok(_) => "infeasible".to_owned(),
        Err(failure) => format!("failed: {failure}"),
    };
    frame.texts("status", results.iter().map(status))
}

/// Adds the columns that every table of designs has: the variables, and then the objectives. Each
/// of the `rows` is a design's variables and its objectives.
pub(crate) fn design_columns(
    mut frame: Frame,
    definition: &Definition,
    rows: &[(&[f64], &[f64])],
) -> Frame {
    for (index, variable) in definition.variables.iter().enumerate() {
        frame = frame.numbers(&variable.name, rows.iter().map(|(design, _)| design[index]));
    }
    for (index, objective) in definition.objectives.iter().enumerate() {
        frame =
            frame.numbers(&objective.name, rows.iter().map(|(_, objectives)| objectives[index]));
    }
    frame
}
