//! The command line: parse, call a job, show the result.

mod progress;

use std::io::Write;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use jounce::Error;
use jounce::jobs::{self, Common, Summary};

use self::progress::watch;

/// The exit status of a job that ran but has no full result.
const PARTIAL: u8 = 1;
const BAD_INPUT: u8 = 2;

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten, next_help_heading = "Common options")]
    common: Common,
    /// Print the summary as one JSON object
    #[arg(long, global = true)]
    json: bool,
    /// Print no progress and no summary; warnings and errors remain
    #[arg(long, global = true)]
    quiet: bool,
    /// How many threads to use [default: every core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    /// Write a commented example to start from
    New(jobs::new::Options),
    /// Run a suspension's load cases: curves, gradients and a report
    Analyze(jobs::analyze::Options),
    /// Search a study for designs whose curves meet their bands
    Optimize(jobs::optimize::Options),
    /// Ask a run's trained agent for more designs
    Infer(jobs::infer::Options),
    /// Run the methods at one budget over several seeds, and rank their designs together
    Compare(jobs::compare::Options),
    /// Evaluate designs that fill a study's box, and write them as a table
    Sample(jobs::sample::Options),
    /// Find which value moves which characteristic, and how much
    Sensitivity(jobs::sensitivity::Options),
    /// Simulate builds within their tolerances: envelopes, yields and what is to blame
    Tolerance(jobs::tolerance::Options),
    /// Rank a table's rows by Pareto and k-optimality
    Rank(jobs::rank::Options),
    /// Drive a quarter car and its controller over a road
    Ride(jobs::ride::Options),
    /// Train and test a force controller for an active damper
    #[command(subcommand)]
    Force(jobs::force::Command),
    /// Learn a damper from its logs, predict with it, and watch it for wear
    #[command(subcommand)]
    Twin(jobs::twin::Command),
    /// Advise on a production line's settings, from its history
    #[command(subcommand)]
    Process(jobs::process::Command),
    /// Make suspension files from a table of hard points, or from another program's file
    Import(jobs::import::Options),
    /// Write hard points for CAD or ADAMS, and curves as a workbook
    Export(jobs::export::Options),
    /// Give a measured road's spectrum, ISO 8608 class and IRI, or generate a road
    Road(Box<jobs::road::Options>),
    /// Find the LQR weights, or a damper's agent, that ride best within limits on force, tire load and travel
    Tune(jobs::tune::Options),
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let threads = rayon::ThreadPoolBuilder::new().num_threads(cli.threads.map_or(0, usize::from));
    // The main thread works too, so that one thread means one.
    if let Err(error) = threads.use_current_thread().build_global() {
        return fail(&error, PARTIAL);
    }
    let (common, quiet) = (&cli.common, cli.quiet);
    match &cli.command {
        Command::New(options) => cli.show(jobs::new::run(options, common)),
        Command::Ride(options) => cli.show(jobs::ride::run(options, common)),
        Command::Road(options) => match &options.profile {
            Some(profile) => cli.show(jobs::road::measure(profile, options, common)),
            None => cli.show(jobs::road::generate(&options.recipe, common)),
        },
        Command::Force(jobs::force::Command::Train(options)) => {
            cli.show(jobs::force::train::run(options, common))
        }
        Command::Force(jobs::force::Command::Test(options)) => {
            cli.show(jobs::force::test::run(options, common))
        }
        Command::Twin(command) => {
            use jobs::twin::{Command, ablate, fit, monitor, predict, simulate};
            match command {
                Command::Fit(options) => {
                    cli.show(watch(quiet, |observer| fit::run(options, common, observer)))
                }
                Command::Predict(options) => cli.show(predict::run(options, common)),
                Command::Monitor(options) => cli.show(monitor::run(options, common)),
                Command::Simulate(options) => cli.show(simulate::run(options, common)),
                Command::Ablate(options) => cli.show(ablate::run(options, common)),
            }
        }
        Command::Process(jobs::process::Command::Train(options)) => {
            cli.show(watch(quiet, |observer| jobs::process::train::run(options, common, observer)))
        }
        Command::Process(jobs::process::Command::Advise(options)) => {
            use jobs::process::advise;
            let lines = std::io::stdin().lock();
            if !options.is_stream() {
                cli.show(watch(quiet, |observer| advise::run(options, common, observer)))
            } else if common.out.is_some() || cli.json {
                cli.show(advise::stream_to_file(options, common, lines))
            } else {
                let warn = |warning: &str| eprintln!("warning: {warning}");
                let result = advise::stream(options, lines, std::io::stdout().lock(), warn);
                // Standard output holds the rows, so the summary is left out.
                Cli { quiet: true, ..Cli::parse() }.show(result)
            }
        }
        Command::Analyze(options) => cli.show(jobs::analyze::run(options, common)),
        Command::Rank(options) => cli.show(jobs::rank::run(options, common)),
        Command::Import(options) => cli.show(jobs::import::run(options, common)),
        Command::Export(options) => cli.show(jobs::export::run(options, common)),
        Command::Optimize(options) => {
            cli.show(watch(quiet, |observer| jobs::optimize::run(options, common, observer)))
        }
        Command::Infer(options) => {
            cli.show(watch(quiet, |observer| jobs::infer::run(options, common, observer)))
        }
        Command::Compare(options) => {
            cli.show(watch(quiet, |observer| jobs::compare::run(options, common, observer)))
        }
        Command::Sensitivity(options) => {
            cli.show(watch(quiet, |observer| jobs::sensitivity::run(options, common, observer)))
        }
        Command::Tolerance(options) => {
            cli.show(watch(quiet, |observer| jobs::tolerance::run(options, common, observer)))
        }
        Command::Tune(options) => {
            cli.show(watch(quiet, |observer| jobs::tune::run(options, common, observer)))
        }
        Command::Sample(options) => {
            cli.show(watch(quiet, |observer| jobs::sample::run(options, common, observer)))
        }
    }
}

impl Cli {
    fn show(&self, result: Result<impl Summary, Error>) -> ExitCode {
        let summary = match result {
            Ok(summary) => summary,
            Err(error @ Error::Input(_)) => return fail(&error, BAD_INPUT),
            Err(error) => return fail(&error, PARTIAL),
        };
        let text = match serde_json::to_string(&summary) {
            Ok(json) if self.json => Some(json),
            Err(error) if self.json => return fail(&error, PARTIAL),
            _ => (!self.quiet).then(|| summary.to_string()),
        };
        if let Some(text) = text {
            // The files are written, so a reader that has closed the pipe loses nothing.
            let _ = writeln!(std::io::stdout(), "{text}");
        }
        summary.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
        summary.shortfall().map_or(ExitCode::SUCCESS, |shortfall| fail(&shortfall, PARTIAL))
    }
}

fn fail(message: &dyn std::fmt::Display, status: u8) -> ExitCode {
    eprintln!("error: {message}");
    ExitCode::from(status)
}
