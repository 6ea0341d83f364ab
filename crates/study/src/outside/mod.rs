//! Any program as a study's model. `docs/simulators.md` describes what it gets and gives.

mod delegate;
mod folders;
mod health;
mod journal;
mod process;
mod results;
mod settings;

use std::cell::Cell;
use std::collections::HashSet;
use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use input::{Error, Invalid, Source};
use search::{Failure, Problem, Response, Stop};
use serde_json::Value;

use self::delegate::{Answer, Task, Verdict};
pub use self::delegate::{Delegate, run_task};
use self::folders::PrivateFolders;
use self::health::Doubt;
use self::journal::{Journal, SimulationFolder, key_of};
use self::process::LOG;
use self::results::{RESULT, Results};
pub use self::settings::SCRIPTS;
use self::settings::Settings;
pub(crate) use self::settings::SimulatorTable;
use crate::{Study, between};

/// The design, in each simulation's folder.
const DESIGN: &str = "design.json";
/// The design again, if the study names a suspension.
const SUSPENSION: &str = "suspension.toml";

type Watch<'a> = &'a mut dyn FnMut(usize) -> ControlFlow<()>;

/// What came of one simulation.
struct Outcome {
    response: Response,
    /// A function has none.
    folder: Option<SimulationFolder>,
}

/// Takes a design's outcome, and says whether further simulations may start.
type Receiver<'a> = &'a (dyn Fn(&[f64], Outcome) -> Result<ControlFlow<()>, Stop> + Sync);

/// An outside simulator, and what it has computed.
#[derive(Debug)]
pub struct Simulator {
    settings: Settings,
    journal: OnceLock<Mutex<Journal>>,
    delegate: OnceLock<Arc<dyn Delegate>>,
    private_folders: OnceLock<PrivateFolders>,
}

impl Simulator {
    pub(crate) fn new(table: SimulatorTable, study: &Source) -> Result<Self, Invalid> {
        Ok(Self {
            settings: Settings::new(table, study)?,
            journal: OnceLock::new(),
            delegate: OnceLock::new(),
            private_folders: OnceLock::new(),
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
        let complete = |name: &str, response| {
            completed(study, &earlier.unwrap_or(folder).join(name), response)
        };
        let journal = Journal::open(folder, earlier, study.definition(), &complete)?;
        let has_model = delegate.as_ref().is_some_and(|delegate| delegate.is_model())
            || self.settings.command.first().is_some_and(|program| !program.is_empty());
        let advice = "give the program and its arguments as a list, as [\"python3\", \"model.py\"]";
        Invalid::unless(has_model, "simulator.command", advice)
            .map_err(|invalid| study.source().error(invalid))?;
        delegate.into_iter().for_each(|delegate| _ = self.delegate.set(delegate));
        let inputs = self.model_files().iter().map(PathBuf::as_path).chain([study.source().path()]);
        let working = inputs.filter_map(Path::parent).chain([folder]);
        self.private_folders.get_or_init(|| PrivateFolders::new(working));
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

    /// A message as it may be stored and shown.
    fn without_folders(&self, message: &str) -> String {
        self.private_folders.get().map_or(message.to_owned(), |folders| folders.hide(message))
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
        let known = designs.len() - unknown.len();
        self.simulate_all(study, unknown, &mut |done| watch(known + done)).map_err(|stop| {
            match stop {
                Stop::Broken(cause) => Stop::Broken(self.without_folders(&cause)),
                other => other,
            }
        })?;
        Ok(designs.iter().map_while(|design| self.recall(study, design)).collect())
    }

    /// Simulates and stores each of the `pending` designs, unless `watch` stops it or the simulator
    /// stops working.
    fn simulate_all(
        &self,
        study: &Study,
        mut pending: Vec<&Vec<f64>>,
        watch: Watch,
    ) -> Result<(), Stop> {
        let (total, is_interrupted) = (pending.len(), Cell::new(false));
        while total > 0 && !is_interrupted.get() {
            let before = total - pending.len();
            let watch = &mut |done| {
                let flow = watch(before + done);
                is_interrupted.set(is_interrupted.get() || flow.is_break());
                flow
            };
            self.settle_doubt(study, total > 1 && pending.is_empty(), &mut |_| watch(0))?;
            if pending.is_empty() || is_interrupted.get() {
                break;
            }
            self.carry_out(
                study,
                &pending,
                &|design, outcome| self.store(study, design, outcome),
                watch,
            )?;
            pending.retain(|design| self.recall(study, design).is_none());
        }
        Ok(())
    }

    /// After a series of failures, finds out whether the simulator still works.
    fn settle_doubt(&self, study: &Study, is_end_of_batch: bool, watch: Watch) -> Result<(), Stop> {
        let doubt = self.journal()?.health.doubt(is_end_of_batch);
        let design = match doubt {
            None => return Ok(()),
            Some(Doubt::NeverWorked(failure)) => {
                return Err(Stop::Broken(format!(
                    "the simulator has failed on every design; on the last: {failure}"
                )));
            }
            Some(Doubt::Repeat(design)) => design,
        };
        // The repeat is not stored, since the design keeps the result that it has.
        let judge = |design: &[f64], Outcome { response, folder }| {
            let health = &mut self.journal()?.health;
            if let Err(failure) = response {
                return Err(Stop::Broken(format!(
                    "the simulator has stopped working, so mend it and resume the run: {} designs \
                     in a row failed, and so did one that had succeeded before: {failure}",
                    health.failures_in_a_row()
                )));
            }
            health.note(design, &response);
            folder.map_or(Ok(()), |folder| fs::remove_dir_all(folder.path).map_err(unwritable))?;
            Ok(ControlFlow::Continue(()))
        };
        self.carry_out(study, &[&design], &judge, watch)
    }

    /// Simulates designs, and gives each outcome to `receive` as it arrives.
    fn carry_out(
        &self,
        study: &Study,
        designs: &[&Vec<f64>],
        receive: Receiver,
        watch: Watch,
    ) -> Result<(), Stop> {
        match self.delegate.get() {
            Some(delegate) => self.hand_over(study, &**delegate, designs, receive, watch),
            None => self.run_here(study, designs, receive, watch),
        }
    }

    fn run_here(
        &self,
        study: &Study,
        designs: &[&Vec<f64>],
        receive: Receiver,
        watch: Watch,
    ) -> Result<(), Stop> {
        let (next, cancelled) = (AtomicUsize::new(0), AtomicBool::new(false));
        let (finished, arrivals) = mpsc::channel();
        let mut broken = None;
        std::thread::scope(|scope| {
            for finished in vec![finished; self.settings.jobs.min(designs.len())] {
                let (next, cancelled) = (&next, &cancelled);
                scope.spawn(move || {
                    while !cancelled.load(Ordering::Relaxed)
                        && let Some(design) = designs.get(next.fetch_add(1, Ordering::Relaxed))
                    {
                        let flow = (self.simulate_one(study, design, cancelled))
                            .and_then(|outcome| receive(design, outcome));
                        // Simulations under way may take hours, so they finish; no new one starts.
                        if flow != Ok(ControlFlow::Continue(())) {
                            next.store(designs.len(), Ordering::Relaxed);
                        }
                        if finished.send(flow).is_err() {
                            break;
                        }
                    }
                });
            }
            let mut done = 0;
            loop {
                match arrivals.recv_timeout(Duration::from_millis(100)) {
                    Ok(Ok(_)) => done += 1,
                    Ok(Err(stop @ Stop::Broken(_))) => _ = broken.get_or_insert(stop),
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

    /// Gives designs to a delegate. It takes a batch whole, so it is not paused for a check.
    fn hand_over(
        &self,
        study: &Study,
        delegate: &dyn Delegate,
        designs: &[&Vec<f64>],
        receive: Receiver,
        watch: Watch,
    ) -> Result<(), Stop> {
        let task = |design: &&Vec<f64>| match delegate.is_model() {
            true => serde_json::to_string(&study.variables.named(design)),
            false => serde_json::to_string(&self.task(study, design)?),
        };
        delegate.start(designs.iter().map(task).collect::<Result<_, _>>().map_err(unwritable)?);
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
            let flow = receive(design, self.read_answer(study, delegate, design, &answer)?)?;
            // A simulator that has never worked is given up without a further simulation.
            if flow.is_break()
                && matches!(self.journal()?.health.doubt(false), Some(Doubt::NeverWorked(_)))
            {
                break;
            }
        }
        Ok(())
    }

    /// A function's results; or a command's, which get a folder here.
    fn read_answer(
        &self,
        study: &Study,
        delegate: &dyn Delegate,
        design: &[f64],
        answer: &str,
    ) -> Result<Outcome, Stop> {
        let garbled = |cause: serde_json::Error| {
            Stop::Broken(format!(
                "a worker's answer cannot be read: {cause}; install the same Jounce there"
            ))
        };
        if delegate.is_model() {
            let response = match serde_json::from_str(answer).map_err(garbled)? {
                Value::Object(json) => read_response(study, Results::of(json)),
                other => {
                    Err(other.as_str().unwrap_or("the function gave no dictionary").to_owned())
                }
            };
            let response = response.map_err(|cause| Failure(self.without_folders(&cause)));
            return Ok(Outcome { response, folder: None });
        }
        let (verdict, files): Answer = serde_json::from_str(answer).map_err(garbled)?;
        let mut task = self.task(study, design).map_err(unwritable)?;
        task.texts.extend(
            files.into_iter().filter(|(name, _)| name == LOG || task.results.contains(name)),
        );
        let folder = self.journal()?.new_folder().map_err(unwritable)?;
        task.write_texts(&folder.path).map_err(unwritable)?;
        self.conclude(study, folder, verdict)
    }

    /// Tries one design until it succeeds or has no retries left.
    fn simulate_one(
        &self,
        study: &Study,
        design: &[f64],
        cancelled: &AtomicBool,
    ) -> Result<Outcome, Stop> {
        let (task, mut retries_left) =
            (self.task(study, design).map_err(unwritable)?, self.settings.retries);
        loop {
            let folder = self.journal()?.new_folder().map_err(unwritable)?;
            let verdict = task.attempt(&folder.path, cancelled);
            let may_retry = matches!(verdict, Verdict::Failed(_)) && retries_left > 0;
            let outcome = self.conclude(study, folder, verdict);
            if !may_retry {
                return outcome;
            }
            retries_left -= 1;
        }
    }

    /// Reads what a command left in its folder. A failure quotes the end of the command's log.
    fn conclude(
        &self,
        study: &Study,
        folder: SimulationFolder,
        verdict: Verdict,
    ) -> Result<Outcome, Stop> {
        if let Some(private) = self.private_folders.get() {
            private.hide_in(&folder.path.join(LOG)).map_err(unwritable)?;
        }
        let response = match verdict {
            Verdict::Finished => {
                Results::read(&folder.path).and_then(|results| read_response(study, results))
            }
            Verdict::Failed(cause) => Err(cause),
            Verdict::Broken(cause) => return Err(Stop::Broken(cause)),
            Verdict::Cancelled => return Err(Stop::Interrupted),
        };
        let response = response.map_err(|cause| {
            let log = process::last_words(&folder.path);
            let log = log.map_or(String::new(), |words| format!("; its log ends: {words}"));
            Failure(self.without_folders(&format!("{cause}{log} (see {})", folder.name)))
        });
        Ok(Outcome { response, folder: Some(folder) })
    }

    /// Stores an outcome, and asks for a pause if the simulator is now in doubt.
    fn store(
        &self,
        study: &Study,
        design: &[f64],
        Outcome { response, folder }: Outcome,
    ) -> Result<ControlFlow<()>, Stop> {
        let is_kept = self.settings.keep_folders || response.is_err();
        let name = folder.as_ref().map_or("", |folder| &folder.name);
        let mut journal = self.journal()?;
        journal
            .record(key_of(study.definition(), design), design, name, response)
            .map_err(unwritable)?;
        let is_in_doubt = journal.health.doubt(false).is_some();
        drop(journal);
        if let Some(folder) = folder.filter(|_| !is_kept) {
            fs::remove_dir_all(folder.path).map_err(unwritable)?;
        }
        Ok(if is_in_doubt { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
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
    let (mut response, mut between) = (Vec::new(), Vec::new());
    for target in study.targets() {
        let curve = results.curve(target)?;
        response.extend(curve.samples);
        between.extend(curve.between);
    }
    for objective in &study.definition().objectives[study.targets().len()..] {
        response.push(results.number(&objective.name)?);
    }
    for limit in &study.limits {
        response.push(limit.excess(results.number(&limit.name)?));
    }
    response.extend(between);
    study.definition().score(&response).map_err(|failure| failure.0)?;
    Ok(response)
}

/// The whole response of a simulation that was stored with its samples alone. Its other points are
/// read again from its `folder`. If that is gone, the curves are straight between the samples.
fn completed(study: &Study, folder: &Path, mut response: Vec<f64>) -> Vec<f64> {
    let read_again = Results::read(folder).and_then(|results| read_response(study, results));
    if let Some(whole) = read_again.ok().filter(|whole| whole.starts_with(&response)) {
        return whole;
    }
    for (target, rows) in study.targets().iter().zip(study.definition().band_rows()) {
        let points =
            target.inputs.iter().zip(&response[rows.samples]).map(|(&at, &value)| [at, value]);
        let between = between::returned::residuals(target, &points.collect::<Vec<_>>());
        response.extend(between);
    }
    response
}
