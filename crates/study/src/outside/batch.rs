//! Simulates a batch of designs: here on several threads, or through a delegate.

use std::cell::Cell;
use std::collections::HashSet;
use std::fs;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use search::{Failure, Observer, Progress, Response, Stop};
use serde_json::Value;

use super::delegate::{Answer, Delegate, Task, Verdict};
use super::health::Doubt;
use super::journal::{SimulationFolder, key_of};
use super::process::{self, LOG};
use super::results::{RESULT, Results, read_response};
use super::settings::{DESIGN, SUSPENSION, Settings};
use super::workspace::Workspace;
use crate::specification::Specification;

/// What came of one simulation.
struct Outcome {
    response: Response,
    /// Where it ran. A function has no folder.
    folder: Option<SimulationFolder>,
}

/// A design that is sent to the simulator.
#[derive(Clone, Copy)]
struct Started<'a> {
    design: &'a [f64],
    /// Its place in the order in which the run's simulations start.
    order: usize,
}

/// Takes a design's outcome, and says whether further simulations may start.
type Receiver<'a> = &'a (dyn Fn(Started, Outcome) -> Result<ControlFlow<()>, Stop> + Sync);

/// All that simulating a study's designs needs.
pub(super) struct Batch<'a> {
    pub settings: &'a Settings,
    pub workspace: &'a Workspace,
    pub specification: &'a Specification,
}

impl Batch<'_> {
    /// The designs' responses, or only the first of them if the observer stops it. Each design that
    /// is not yet known is simulated and stored, unless the simulator stops working.
    pub fn simulate(
        &self,
        designs: &[Vec<f64>],
        observer: Observer,
    ) -> Result<Vec<Response>, Stop> {
        let recall = |design: &[f64]| self.workspace.recall(self.specification, design);
        let mut seen = HashSet::new();
        let mut pending: Vec<_> = designs.iter().map(Vec::as_slice).collect();
        pending.retain(|design| {
            recall(design).is_none() && seen.insert(key_of(&self.specification.definition, design))
        });

        let (unknown, is_interrupted) = (pending.len(), Cell::new(false));
        // Each round ends with the batch, or early when failures put the simulator in doubt.
        while unknown > 0 && !is_interrupted.get() {
            let known = designs.len() - pending.len();
            let in_round = &mut |round: &Progress| {
                let flow = observer(&Progress::of_count(known + round.evaluations, designs.len()));
                is_interrupted.set(is_interrupted.get() || flow.is_break());
                flow
            };
            self.settle_doubt(unknown > 1 && pending.is_empty(), &mut |_| {
                in_round(&Progress::default())
            })?;
            if pending.is_empty() || is_interrupted.get() {
                break;
            }
            self.carry_out(&pending, &|started, outcome| self.store(started, outcome), in_round)?;
            pending.retain(|design| recall(design).is_none());
        }
        Ok(designs.iter().map_while(|design| recall(design)).collect())
    }

    /// After a series of failures, finds out whether the simulator still works.
    fn settle_doubt(&self, is_end_of_batch: bool, observer: Observer) -> Result<(), Stop> {
        let doubt = self.workspace.journal().health.doubt(is_end_of_batch);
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
        let judge = |started: Started, Outcome { response, folder }| {
            let health = &mut self.workspace.journal().health;
            if let Err(failure) = response {
                return Err(Stop::Broken(format!(
                    "the simulator has stopped working, so mend it and resume the run: {} designs \
                     in a row failed, and so did one that had succeeded before: {failure}",
                    health.failures_in_a_row()
                )));
            }
            health.note(started.order, started.design, &response);
            folder.map_or(Ok(()), |folder| fs::remove_dir_all(folder.path).map_err(unwritable))?;
            Ok(ControlFlow::Continue(()))
        };
        self.carry_out(&[&design], &judge, observer)
    }

    /// Simulates designs, and gives each outcome to `receive` as it arrives.
    fn carry_out(
        &self,
        designs: &[&[f64]],
        receive: Receiver,
        observer: Observer,
    ) -> Result<(), Stop> {
        let orders = self.workspace.journal().health.start(designs.len());
        let started: Vec<_> =
            designs.iter().zip(orders).map(|(design, order)| Started { design, order }).collect();
        match &self.workspace.delegate {
            Some(delegate) => self.hand_over(&**delegate, &started, receive, observer),
            None => self.run_here(&started, receive, observer),
        }
    }

    /// Runs the command on as many threads as the study allows, while this one informs the observer.
    fn run_here(
        &self,
        designs: &[Started],
        receive: Receiver,
        observer: Observer,
    ) -> Result<(), Stop> {
        let (next, cancelled) = (AtomicUsize::new(0), AtomicBool::new(false));
        let (finished, arrivals) = mpsc::channel();
        let mut broken = None;
        std::thread::scope(|scope| {
            for finished in vec![finished; self.settings.jobs.min(designs.len())] {
                let (next, cancelled) = (&next, &cancelled);
                scope.spawn(move || {
                    while !cancelled.load(Ordering::Relaxed)
                        && let Some(&started) = designs.get(next.fetch_add(1, Ordering::Relaxed))
                    {
                        let flow = (self.simulate_one(started.design, cancelled))
                            .and_then(|outcome| receive(started, outcome));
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
                if let ControlFlow::Break(()) = observer(&Progress::of_count(done, designs.len())) {
                    cancelled.store(true, Ordering::Relaxed);
                }
            }
        });
        broken.map_or(Ok(()), Err)
    }

    /// Gives designs to a delegate. It takes a batch whole, so it is not paused for a check.
    fn hand_over(
        &self,
        delegate: &dyn Delegate,
        designs: &[Started],
        receive: Receiver,
        observer: Observer,
    ) -> Result<(), Stop> {
        let task = |Started { design, .. }: &Started| match delegate.is_model() {
            true => serde_json::to_string(&self.specification.variables.named(design)),
            false => serde_json::to_string(&self.task(design)?),
        };
        delegate.start(designs.iter().map(task).collect::<Result<_, _>>().map_err(unwritable)?);
        let mut done = 0;
        while done < designs.len()
            && observer(&Progress::of_count(done, designs.len())).is_continue()
        {
            let Some((&started, answer)) = delegate
                .next()
                .map_err(Stop::Broken)?
                .and_then(|(at, answer)| Some((designs.get(at)?, answer)))
            else {
                continue;
            };
            done += 1;
            let flow = receive(started, self.read_answer(delegate, started.design, &answer)?)?;
            // A simulator that has never worked is given up without a further simulation.
            if flow.is_break()
                && matches!(
                    self.workspace.journal().health.doubt(false),
                    Some(Doubt::NeverWorked(_))
                )
            {
                break;
            }
        }
        Ok(())
    }

    /// A function's results; or a command's, which get a folder here.
    fn read_answer(
        &self,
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
                Value::Object(json) => read_response(self.specification, Results::of(json)),
                other => {
                    Err(other.as_str().unwrap_or("the function gave no dictionary").to_owned())
                }
            };
            let response =
                response.map_err(|cause| Failure(self.workspace.private_folders.hide(&cause)));
            return Ok(Outcome { response, folder: None });
        }
        let (verdict, files): Answer = serde_json::from_str(answer).map_err(garbled)?;
        let mut task = self.task(design).map_err(unwritable)?;
        task.texts.extend(
            files.into_iter().filter(|(name, _)| name == LOG || task.results.contains(name)),
        );
        let folder = self.workspace.journal().new_folder().map_err(unwritable)?;
        task.write_texts(&folder.path).map_err(unwritable)?;
        self.conclude(folder, verdict)
    }

    /// Tries one design until it succeeds or has no retries left.
    fn simulate_one(&self, design: &[f64], cancelled: &AtomicBool) -> Result<Outcome, Stop> {
        let (task, mut retries_left) =
            (self.task(design).map_err(unwritable)?, self.settings.retries);
        loop {
            let folder = self.workspace.journal().new_folder().map_err(unwritable)?;
            let verdict = task.attempt(&folder.path, cancelled);
            let may_retry = matches!(verdict, Verdict::Failed(_)) && retries_left > 0;
            let outcome = self.conclude(folder, verdict);
            if !may_retry {
                return outcome;
            }
            retries_left -= 1;
        }
    }

    /// Reads what a command left in its folder. A failure quotes the end of the command's log.
    fn conclude(&self, folder: SimulationFolder, verdict: Verdict) -> Result<Outcome, Stop> {
        self.workspace.private_folders.hide_in(&folder.path.join(LOG)).map_err(unwritable)?;
        let response = match verdict {
            Verdict::Finished => Results::read(&folder.path)
                .and_then(|results| read_response(self.specification, results)),
            Verdict::Failed(cause) => Err(cause),
            Verdict::Broken(cause) => return Err(Stop::Broken(cause)),
            Verdict::Cancelled => return Err(Stop::Interrupted),
        };
        let response = response.map_err(|cause| {
            let log = process::last_words(&folder.path);
            let log = log.map_or(String::new(), |words| format!("; its log ends: {words}"));
            Failure(
                self.workspace.private_folders.hide(&format!("{cause}{log} (see {})", folder.name)),
            )
        });
        Ok(Outcome { response, folder: Some(folder) })
    }

    /// Stores an outcome, and asks for a pause if the simulator is now in doubt.
    fn store(
        &self,
        Started { design, order }: Started,
        Outcome { response, folder }: Outcome,
    ) -> Result<ControlFlow<()>, Stop> {
        let is_kept = self.settings.keep_folders || response.is_err();
        let name = folder.as_ref().map_or("", |folder| &folder.name);
        let mut journal = self.workspace.journal();
        journal.health.note(order, design, &response);
        journal
            .record(key_of(&self.specification.definition, design), design, name, response)
            .map_err(unwritable)?;
        let is_in_doubt = journal.health.doubt(false).is_some();
        drop(journal);
        if let Some(folder) = folder.filter(|_| !is_kept) {
            fs::remove_dir_all(folder.path).map_err(unwritable)?;
        }
        Ok(if is_in_doubt { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    /// What the command needs in order to simulate one design, here or on another machine.
    fn task(&self, design: &[f64]) -> serde_json::Result<Task> {
        let mut texts = vec![(
            DESIGN.to_owned(),
            serde_json::to_string_pretty(&self.specification.variables.named(design))?,
        )];
        texts.extend(
            self.specification
                .suspension_source
                .as_ref()
                .map(|_| (SUSPENSION.to_owned(), self.specification.file_with(design))),
        );
        let mut results: Vec<_> = self
            .specification
            .targets
            .iter()
            .map(|target| format!("{}.csv", target.group))
            .chain([RESULT.into()])
            .collect();
        results.dedup();
        let Settings { command, files, time_limit, retries, .. } = self.settings;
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
