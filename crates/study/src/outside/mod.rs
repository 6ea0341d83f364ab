//! Any program as a study's model. `docs/simulators.md` describes what it gets and gives.

mod delegate;
mod journal;
mod process;
mod results;
mod settings;

use std::collections::HashSet;
use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use input::{Error, Invalid, Source};
use search::{Failure, Problem, Response, Stop, Watch};
use serde_json::Value;

use self::delegate::{Answer, Task, Verdict};
pub use self::delegate::{Delegate, run_task};
use self::journal::{Journal, key_of};
use self::process::LOG;
use self::results::{RESULT, Results};
pub use self::settings::SCRIPTS;
use self::settings::Settings;
pub(crate) use self::settings::SimulatorTable;
use crate::Study;

/// The design, in each simulation's folder.
const DESIGN: &str = "design.json";
/// The design again, if the study names a suspension.
const SUSPENSION: &str = "suspension.toml";

/// An outside simulator, and what it has computed.
#[derive(Debug)]
pub struct Simulator {
    settings: Settings,
    journal: OnceLock<Mutex<Journal>>,
    delegate: OnceLock<Arc<dyn Delegate>>,
}

impl Simulator {
    pub(crate) fn new(table: SimulatorTable, study: &Source) -> Result<Self, Invalid> {
        Ok(Self {
            settings: Settings::new(table, study)?,
            journal: OnceLock::new(),
            delegate: OnceLock::new(),
        })
    }

    /// The scripts and other files that the results depend on.
    pub fn model_files(&self) -> &[PathBuf] {
        &self.settings.model_files
    }

    /// Simulates in a run's `folder` and stores each result there. What it already holds is not
    /// simulated again, and neither is what the `earlier` run's holds.
    pub(crate) fn work_in(
        &self,
        study: &Study,
        folder: &Path,
        earlier: Option<&Path>,
        delegate: Option<Arc<dyn Delegate>>,
    ) -> Result<(), Error> {
        let journal = Journal::open(folder, earlier, study.definition(), self.settings.patience())?;
        let has_model = delegate.as_ref().is_some_and(|delegate| delegate.is_model())
            || self.settings.command.first().is_some_and(|program| !program.is_empty());
        let advice = "give the program and its arguments as a list, as [\"python3\", \"model.py\"]";
        Invalid::unless(has_model, "simulator.command", advice)
            .map_err(|invalid| study.source().error(invalid))?;
        delegate.into_iter().for_each(|delegate| _ = self.delegate.set(delegate));
        self.journal
            .set(Mutex::new(journal))
            .map_err(|_| Error::in_file(folder, "the study already has a folder"))
    }

    /// A design's response, if it has been simulated.
    pub(crate) fn recall(&self, study: &Study, design: &[f64]) -> Option<Response> {
        self.journal().ok()?.get(&key_of(study.definition(), design)).cloned()
    }

    fn journal(&self) -> Result<MutexGuard<'_, Journal>, Stop> {
        let journal = self
            .journal
            .get()
            .ok_or_else(|| Stop::Broken("the simulator has no folder to work in".into()))?;
        Ok(journal.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Simulates the designs that are not yet known, several at once.
    pub(crate) fn simulate(
        &self,
        study: &Study,
        designs: &[Vec<f64>],
        watch: Watch,
    ) -> Result<Vec<Response>, Stop> {
        let (journal, mut seen) = (self.journal()?, HashSet::new());
        let mut unknown: Vec<_> = designs.iter().collect();
        unknown.retain(|design| {
            let key = key_of(study.definition(), design);
            journal.get(&key).is_none() && seen.insert(key)
        });
        drop(journal);
        let watch = &mut |done| watch(designs.len() - unknown.len() + done);
        match self.delegate.get() {
            Some(delegate) => self.hand_over(study, &**delegate, &unknown, watch)?,
            None => self.run_here(study, &unknown, watch)?,
        }
        Ok(designs.iter().map_while(|design| self.recall(study, design)).collect())
    }

    fn run_here(&self, study: &Study, unknown: &[&Vec<f64>], watch: Watch) -> Result<(), Stop> {
        let (next, cancelled) = (AtomicUsize::new(0), AtomicBool::new(false));
        let (finished, arrivals) = mpsc::channel();
        let mut broken = None;
        std::thread::scope(|scope| {
            for finished in vec![finished; self.settings.jobs.min(unknown.len())] {
                let (next, cancelled) = (&next, &cancelled);
                scope.spawn(move || {
                    while let Some(design) = unknown.get(next.fetch_add(1, Ordering::Relaxed)) {
                        if cancelled.load(Ordering::Relaxed)
                            || finished.send(self.simulate_one(study, design, cancelled)).is_err()
                        {
                            break;
                        }
                    }
                });
            }
            let mut done = 0;
            loop {
                match arrivals.recv_timeout(Duration::from_millis(100)) {
                    Ok(Ok(())) => done += 1,
                    // Simulations under way may take hours, so they finish; no new one starts.
                    Ok(Err(Stop::Broken(cause))) => {
                        broken.get_or_insert(Stop::Broken(cause));
                        next.store(unknown.len(), Ordering::Relaxed);
                    }
                    Ok(Err(_)) | Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => break,
                }
                if let ControlFlow::Break(()) = watch(done) {
                    cancelled.store(true, Ordering::Relaxed);
                }
            }
        });
        broken.map_or(Ok(()), Err)
    }

    /// Gives designs to a delegate, and stores each answer as it arrives.
    fn hand_over(
        &self,
        study: &Study,
        delegate: &dyn Delegate,
        designs: &[&Vec<f64>],
        watch: Watch,
    ) -> Result<(), Stop> {
        let task = |design: &&Vec<f64>| match delegate.is_model() {
            true => serde_json::to_string(&study.variables.named(design)),
            false => serde_json::to_string(&self.task(study, design)?),
        };
        delegate.start(designs.iter().map(task).collect::<Result<_, _>>().map_err(unwritable)?);
        let garbled = |cause: serde_json::Error| {
            Stop::Broken(format!(
                "a worker's answer cannot be read: {cause}; install the same Jounce there"
            ))
        };
        let mut done = 0;
        while done < designs.len() && watch(done).is_continue() {
            let Some((design, answer)) = delegate
                .next()
                .map_err(Stop::Broken)?
                .and_then(|(at, answer)| Some((designs.get(at)?, answer)))
            else {
                continue;
            };
            done += 1;
            if delegate.is_model() {
                let response = match serde_json::from_str(&answer).map_err(garbled)? {
                    Value::Object(json) => read_response(study, Results::of(json)),
                    other => {
                        Err(other.as_str().unwrap_or("the function gave no dictionary").to_owned())
                    }
                };
                self.store(study, design, String::new(), response.map_err(Failure), true)?;
                continue;
            }
            let ((verdict, files), mut task): (Answer, _) = (
                serde_json::from_str(&answer).map_err(garbled)?,
                self.task(study, design).map_err(unwritable)?,
            );
            task.texts.extend(
                files.into_iter().filter(|(name, _)| name == LOG || task.results.contains(name)),
            );
            let (name, folder) = self.journal()?.new_folder().map_err(unwritable)?;
            task.write_texts(&folder).map_err(unwritable)?;
            self.conclude(study, design, (name, folder), verdict)?;
        }
        Ok(())
    }

    /// Tries one design until it succeeds or has no retries left, and stores what came of it.
    fn simulate_one(
        &self,
        study: &Study,
        design: &[f64],
        cancelled: &AtomicBool,
    ) -> Result<(), Stop> {
        let (task, mut retries_left) =
            (self.task(study, design).map_err(unwritable)?, self.settings.retries);
        loop {
            let place = self.journal()?.new_folder().map_err(unwritable)?;
            match task.attempt(&place.1, cancelled) {
                Verdict::Failed(_) if retries_left > 0 => retries_left -= 1,
                verdict => return self.conclude(study, design, place, verdict),
            }
        }
    }

    /// Reads a command's results from its folder, and stores them.
    fn conclude(
        &self,
        study: &Study,
        design: &[f64],
        (name, folder): (String, PathBuf),
        verdict: Verdict,
    ) -> Result<(), Stop> {
        let (response, is_final) = match verdict {
            Verdict::Finished => {
                (Results::read(&folder).and_then(|results| read_response(study, results)), true)
            }
            Verdict::Failed(cause) => (Err(cause), false),
            Verdict::Broken(cause) => return Err(Stop::Broken(cause)),
            Verdict::Cancelled => return Err(Stop::Interrupted),
        };
        let (is_kept, response) = (
            self.settings.keep_folders || response.is_err(),
            response.map_err(|cause| Failure(format!("{cause} (see {name})"))),
        );
        self.store(study, design, name, response, is_final)?;
        if is_kept { Ok(()) } else { fs::remove_dir_all(&folder).map_err(unwritable) }
    }

    fn store(
        &self,
        study: &Study,
        design: &[f64],
        folder: String,
        response: Response,
        is_final: bool,
    ) -> Result<(), Stop> {
        let (mut journal, failure) = (self.journal()?, response.as_ref().err().cloned());
        let given_up_after = (!is_final).then(|| self.settings.patience());
        journal
            .record(key_of(study.definition(), design), design, folder, response, given_up_after)
            .map_err(unwritable)?;
        match failure {
            Some(failure) if journal.is_hopeless() => Err(Stop::Broken(format!(
                "the simulator has failed on every design; on the last: {failure}"
            ))),
            _ => Ok(()),
        }
    }

    fn task(&self, study: &Study, design: &[f64]) -> serde_json::Result<Task> {
        let mut texts = vec![(
            DESIGN.to_owned(),
            serde_json::to_string_pretty(&study.variables.named(design))?,
        )];
        texts.extend(
            study.suspension_source().map(|_| (SUSPENSION.to_owned(), study.file_with(design))),
        );
        let mut results: Vec<_> = study
            .targets()
            .iter()
            .map(|target| format!("{}.csv", target.group))
            .chain([RESULT.into()])
            .collect();
        results.dedup();
        let Settings { command, files, time_limit, retries, .. } = &self.settings;
        Ok(Task {
            command: command.clone(),
            copies: files.clone(),
            texts,
            results,
            time_limit: *time_limit,
            retries: *retries,
        })
    }
}

fn unwritable(cause: impl std::fmt::Display) -> Stop {
    Stop::Broken(format!("the run's folder cannot be written: {cause}"))
}

fn read_response(study: &Study, mut results: Results) -> Result<Vec<f64>, String> {
    let mut response = Vec::new();
    for target in study.targets() {
        response.extend(results.curve(target)?);
    }
    for objective in &study.definition().objectives[study.targets().len()..] {
        response.push(results.number(&objective.name)?);
    }
    for limit in &study.limits {
        response.push(limit.excess(results.number(&limit.name)?));
    }
    study.definition().score(&response).map_err(|failure| failure.0)?;
    Ok(response)
}
