//! Simulations that the calling program carries out: by a function of its own, or on other machines.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::process::{self, Ending, LOG};
use super::results::{LARGEST_RESULT, plain_file};

/// Carries out a study's simulations in place of this process. Tasks and answers are JSON.
pub trait Delegate: Send + Sync + std::fmt::Debug {
    /// Whether it is the model itself. A task is then a `design.json`, and its answer a
    /// `result.json`, or a string that says why there is none. Otherwise it gives each task to
    /// [`run_task`] somewhere, and answers with what that returns.
    fn is_model(&self) -> bool;

    /// Begins a batch, whose tasks may be done in any order.
    fn start(&self, tasks: Vec<String>);

    /// A task's place in the batch with its answer, if one arrives within a tenth of a second. An
    /// error ends the run.
    fn next(&self) -> Result<Option<(usize, String)>, String>;
}

/// One design for a command.
#[derive(Deserialize, Serialize)]
pub(super) struct Task {
    pub command: Vec<String>,
    /// What its folder gets: copies of files, and texts by their names.
    pub copies: Vec<PathBuf>,
    pub texts: Vec<(String, String)>,
    /// The files in which it may leave its results.
    pub results: Vec<String>,
    pub time_limit: Duration,
    pub retries: usize,
}

/// How a task ended.
#[derive(Deserialize, Serialize)]
pub(super) enum Verdict {
    /// The program ended well, and would give the same again.
    Finished,
    /// It crashed or ran out of time.
    Failed(String),
    /// It cannot be run, whatever the design.
    Broken(String),
    Cancelled,
}

/// A verdict, and the texts of the results and the log by their names.
pub(super) type Answer = (Verdict, Vec<(String, String)>);

impl Task {
    pub fn write_texts(&self, folder: &Path) -> io::Result<()> {
        self.texts.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))
    }

    /// One try, in an empty folder.
    pub fn attempt(&self, folder: &Path, cancelled: &AtomicBool) -> Verdict {
        let copy = |file: &PathBuf| {
            fs::copy(file, folder.join(file.file_name().unwrap_or_default())).map(drop)
        };
        if let Err(cause) =
            self.copies.iter().try_for_each(copy).and_then(|()| self.write_texts(folder))
        {
            return Verdict::Broken(format!("a simulation's folder cannot be filled: {cause}"));
        }
        // No shell is between, so an argument stays text.
        let (program, arguments) =
            self.command.split_first().map_or(("", &[][..]), |(first, rest)| (first, rest));
        let mut command = process::command_for(program);
        command.args(arguments);
        match process::run(command, folder, self.time_limit, cancelled) {
            Err(cause) => {
                Verdict::Broken(format!("the simulator `{program}` cannot be started: {cause}"))
            }
            Ok(Ending::Cancelled) => Verdict::Cancelled,
            Ok(Ending::Exited(status)) if status.success() => Verdict::Finished,
            Ok(Ending::Exited(status)) => Verdict::Failed(format!("ended with {status}")),
            Ok(Ending::TimedOut) => {
                Verdict::Failed(format!("no result within {:?}", self.time_limit))
            }
        }
    }
}

/// Runs a [`Delegate`]'s task in a temporary folder of this machine, and gives its answer.
pub fn run_task(task: &str) -> io::Result<String> {
    let (task, mut answer): (Task, Answer) =
        (serde_json::from_str(task)?, (Verdict::Cancelled, Vec::new()));
    for _ in 0..=task.retries {
        let folder = tempfile::tempdir()?;
        let verdict = task.attempt(folder.path(), &AtomicBool::new(false));
        let read = |name: &str| {
            let path = plain_file(folder.path(), name).ok()??;
            Some((name.to_owned(), input::read_text(&path, LARGEST_RESULT).ok()?))
        };
        answer = (
            verdict,
            task.results.iter().map(String::as_str).chain([LOG]).filter_map(read).collect(),
        );
        if !matches!(answer.0, Verdict::Failed(_)) {
            break;
        }
    }
    Ok(serde_json::to_string(&answer)?)
}
