//! The commands, and the job that each one runs.

use clap::Subcommand;
use search::Observer;

use crate::Error;
use crate::jobs::{self, Common, Summary, force, process, twin};

/// A command with its own options. It deserializes from its words, each a table that holds the
/// next, with the options in the last.
#[derive(Debug, Subcommand, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Command {
    /// Write a commented example to start from
    New(jobs::new::Options),
    /// Drag hard points in your browser, and watch the curves follow
    Edit(jobs::edit::Options),
    /// Run a suspension's load cases: curves, gradients and a report
    Analyze(jobs::analyze::Options),
    /// Find each part's worst load and its margin of strength
    Loads(jobs::loads::Options),
    /// Draw a .tir file's curves, or give its forces at your points
    Tire(jobs::tire::Options),
    /// Measure understeer, roll, limits, ride frequencies and response
    Handling(jobs::handling::Options),
    /// Drive a car through a standard test, or by a table of inputs
    Drive(jobs::drive::Options),
    /// Write a study whose bands hold a suspension's or a car's figures
    Study(jobs::draft::Options),
    /// Compare suspensions: their curves, gradients and what moved
    Overlay(jobs::overlay::Options),
    /// Fit a study's variables to a K&C rig's curves
    Correlate(jobs::correlate::Options),
    /// Search a study for designs whose curves meet their bands
    Optimize(jobs::optimize::Options),
    /// Ask a run's trained agent for more designs
    Infer(jobs::infer::Options),
    /// Compare the search methods at one budget, over several seeds
    Compare(jobs::compare::Options),
    /// Evaluate designs that fill a study's bounds, as a table
    Sample(jobs::sample::Options),
    /// Find which value moves which characteristic, and how much
    Sensitivity(jobs::sensitivity::Options),
    /// Simulate builds within tolerances: yields and what is to blame
    Tolerance(jobs::tolerance::Options),
    /// Rank a table's rows by Pareto and k-optimality
    Rank(jobs::rank::Options),
    /// Read a table of hard points, or another program's file
    Import(jobs::import::Options),
    /// Write points for CAD, K&C tables, or a model as ONNX, C or FMU
    Export(jobs::export::Options),
    /// Rate a measured road by ISO 8608 and IRI, or generate one
    Road(Box<jobs::road::Options>),
    /// Drive a quarter car and its controller over a road
    Ride(jobs::ride::Options),
    /// Find the damper rates, LQR weights or agent that ride best
    Tune(jobs::tune::Options),
    /// Learn a damper from its logs, predict, and watch it for wear
    #[command(subcommand)]
    Twin(twin::Command),
    /// Train and test a force controller for an active damper
    #[command(subcommand)]
    Force(force::Command),
    /// Advise on a production line's settings, from its history
    #[command(subcommand)]
    Process(process::Command),
}

/// A job's summary, in each form in which it is shown.
#[derive(Clone, Debug)]
pub struct Shown {
    /// One object.
    pub json: String,
    /// For a terminal.
    pub text: String,
    /// What to know before trusting the result.
    pub warnings: Vec<String>,
    /// Why the result is not a full one, if it is not.
    pub shortfall: Option<String>,
}

/// A job's summary in each form, unless the job failed.
pub fn shown(result: Result<impl Summary, Error>) -> Result<Shown, Error> {
    let summary = result?;
    let json =
        serde_json::to_string(&summary).map_err(|cause| Error::NoResult(cause.to_string()))?;
    Ok(Shown {
        json,
        text: summary.to_string(),
        warnings: summary.warnings().into(),
        shortfall: summary.shortfall(),
    })
}

impl Command {
    /// Runs its job. A long one tells the observer of its progress, and stops if that says so.
    pub fn run(&self, common: &Common, observer: Observer) -> Result<Shown, Error> {
        let notice = self.notice(common);
        let mut shown = self.run_job(common, observer)?;
        shown.warnings.extend(notice);
        Ok(shown)
    }

    /// The warning that is known before the job starts: that there is no run to resume.
    pub(super) fn notice(&self, common: &Common) -> Option<String> {
        let out = common.out.as_deref()?;
        match self {
            Self::Optimize(options) => options.resume.notice(out),
            Self::Infer(options) => options.resume.notice(out),
            Self::Compare(options) => options.resume.notice(out),
            Self::Sample(options) => options.resume.notice(&jobs::sample::run_folder(out)),
            Self::Sensitivity(options) => options.resume.notice(out),
            Self::Tolerance(options) => options.at.resume.notice(out),
            _ => None,
        }
    }

    fn run_job(&self, common: &Common, observer: Observer) -> Result<Shown, Error> {
        match self {
            Self::New(options) => shown(jobs::new::run(options, common)),
            Self::Edit(options) => shown(jobs::edit::run(options, common, observer)),
            Self::Analyze(options) => shown(jobs::analyze::run(options, common)),
            Self::Loads(options) => shown(jobs::loads::run(options, common)),
            Self::Tire(options) => match &options.at {
                Some(table) => shown(jobs::tire::run_at(options, table, common)),
                None => shown(jobs::tire::run(options, common)),
            },
            Self::Handling(options) => shown(jobs::handling::run(options, common)),
            Self::Drive(options) => shown(jobs::drive::run(options, common)),
            Self::Study(options) => shown(jobs::draft::run(options, common)),
            Self::Overlay(options) => shown(jobs::overlay::run(options, common)),
            Self::Correlate(options) => shown(jobs::correlate::run(options, common, observer)),
            Self::Optimize(options) => shown(jobs::optimize::run(options, common, observer)),
            Self::Infer(options) => shown(jobs::infer::run(options, common, observer)),
            Self::Compare(options) => shown(jobs::compare::run(options, common, observer)),
            Self::Sample(options) => shown(jobs::sample::run(options, common, observer)),
            Self::Sensitivity(options) => shown(jobs::sensitivity::run(options, common, observer)),
            Self::Tolerance(options) => shown(jobs::tolerance::run(options, common, observer)),
            Self::Rank(options) => shown(jobs::rank::run(options, common)),
            Self::Import(options) => shown(jobs::import::run(options, common)),
            Self::Export(options) => shown(jobs::export::run(options, common)),
            Self::Road(options) => shown(jobs::road::run(options, common)),
            Self::Ride(options) => shown(jobs::ride::run(options, common)),
            Self::Tune(options) => shown(jobs::tune::run(options, common, observer)),
            Self::Twin(command) => match command {
                twin::Command::Fit(options) => shown(twin::fit::run(options, common, observer)),
                twin::Command::Predict(options) => shown(twin::predict::run(options, common)),
                twin::Command::Monitor(options) => shown(twin::monitor::run(options, common)),
                twin::Command::Simulate(options) => shown(twin::simulate::run(options, common)),
                twin::Command::Ablate(options) => shown(twin::ablate::run(options, common)),
            },
            Self::Force(force::Command::Train(options)) => {
                shown(force::train::run(options, common))
            }
            Self::Force(force::Command::Test(options)) => shown(force::test::run(options, common)),
            Self::Process(process::Command::Train(options)) => {
                shown(process::train::run(options, common, observer))
            }
            Self::Process(process::Command::Advise(options)) if options.is_stream() => {
                shown(process::stream::to_file(options, common, std::io::stdin().lock(), observer))
            }
            Self::Process(process::Command::Advise(options)) => {
                shown(process::advise::run(options, common, observer))
            }
        }
    }
}
