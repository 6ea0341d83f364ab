//! The command line: parse, call a job, show the result.

mod command;
mod help;
mod progress;

use std::ffi::OsString;
use std::io::{self, Write};

use clap::{CommandFactory, FromArgMatches, Parser};

pub use self::command::{Command, Shown, shown};
use crate::Error;
use crate::jobs::{self, Common, process};

/// The exit status of a job that ran but has no full result.
const PARTIAL: u8 = 1;
const BAD_INPUT: u8 = 2;

/// Options are flags here, and commands are typed after the program's name.
const WORDING: input::Wording = input::Wording {
    option: |name, example| {
        let flag = format!("--{}", name.replace('_', "-"));
        match example {
            Some(example) if example.contains([' ', '=']) => format!("{flag} '{example}'"),
            Some(example) => format!("{flag} {example}"),
            None => flag,
        }
    },
    command: |name| format!("`jounce {name}`"),
};

/// An open suspension design workbench: from hard points to a controlled damper
#[derive(Debug, Parser)]
#[command(name = "jounce", version)]
#[expect(missing_docs, reason = "clap would show them in place of each part's own")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten, next_help_heading = "Common options")]
    pub common: Common,
    /// Print the summary as one JSON object
    #[arg(long, global = true)]
    json: bool,
    /// Print no progress and no summary; warnings and errors remain
    #[arg(long, global = true)]
    quiet: bool,
    /// How many threads to use [default: every core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

/// The whole program, from its name and arguments to its exit status. It takes over the process's
/// thread pool and its Ctrl-C, so it is called once.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let matches = help::grouped(Cli::command()).try_get_matches_from(arguments);
    let mut cli = match matches.and_then(|matches| Cli::from_arg_matches(&matches)) {
        Ok(cli) => cli,
        Err(mistake) if mistake.use_stderr() => mistake.exit(),
        Err(help) => return status_of_printing(help.print()),
    };
    cli.common.wording = WORDING;
    crate::keep_freed_memory();
    let threads = rayon::ThreadPoolBuilder::new().num_threads(cli.threads.map_or(0, usize::from));
    // The main thread works too, so that one thread means one.
    if let Err(error) = threads.use_current_thread().build_global() {
        return fail(&error, PARTIAL);
    }
    let warn = |warning: &str| _ = writeln!(io::stderr(), "warning: {warning}");
    // A run may take hours, so what is known beforehand is said at once.
    let notice = cli.command.notice(&cli.common).inspect(|notice| warn(notice));
    let result = match &cli.command {
        Command::Process(process::Command::Advise(options))
            if options.is_stream() && cli.common.out.is_none() && !cli.json =>
        {
            // Standard output holds the rows, so the summary is left out.
            cli.quiet = true;
            shown(process::stream::run(
                options,
                &cli.common,
                io::stdin().lock(),
                io::stdout().lock(),
                warn,
            ))
        }
        Command::Edit(options) => return edit(options, &cli),
        command => progress::watch(cli.quiet, |observer| command.run(&cli.common, observer)),
    };
    let shown = match result {
        Ok(shown) => shown,
        Err(error) => return status_of_error(&error),
    };
    let mut status = 0;
    if cli.json || !cli.quiet {
        let summary = if cli.json { &shown.json } else { &shown.text };
        status = status_of_printing(writeln!(io::stdout(), "{summary}"));
    }
    shown
        .warnings
        .iter()
        .filter(|&warning| Some(warning) != notice.as_ref())
        .for_each(|warning| warn(warning));
    shown.shortfall.map_or(status, |shortfall| fail(&shortfall, PARTIAL))
}

/// The editor's summary is its address, which is printed as soon as it listens.
fn edit(options: &jobs::edit::Options, cli: &Cli) -> u8 {
    let serve = || {
        let editor = jobs::edit::listen(options, &cli.common)?;
        let address = shown(Ok(editor.summary()))?;
        let line = if cli.json { address.json } else { address.text };
        let status = status_of_printing(writeln!(io::stdout(), "{line}"));
        progress::watch(true, |observer| editor.serve(observer));
        Ok(status)
    };
    serve().unwrap_or_else(|error| status_of_error(&error))
}

fn status_of_error(error: &Error) -> u8 {
    fail(&error.worded(WORDING), if matches!(error, Error::Input(_)) { BAD_INPUT } else { PARTIAL })
}

/// A reader that has closed the pipe, as `head` does, has all that it wants. Any other failure, such
/// as a full disk, loses output that someone expects.
fn status_of_printing(printed: io::Result<()>) -> u8 {
    match printed.and_then(|()| io::stdout().flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            fail(&format!("standard output cannot be written: {cause}"), PARTIAL)
        }
        _ => 0,
    }
}

fn fail(message: &dyn std::fmt::Display, status: u8) -> u8 {
    let _ = writeln!(io::stderr(), "error: {message}");
    status
}
