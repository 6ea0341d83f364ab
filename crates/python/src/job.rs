//! A job on a thread of its own. Python's thread only waits, so it holds no lock, hears Ctrl-C, and
//! is free to run the job's simulations.

use std::ffi::OsString;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use clap::Parser;
use jounce::Error;
use jounce::cli::{Cli, Shown};
use jounce::study::Delegate;
use pyo3::prelude::*;

use crate::{raised, refusal};

const PATIENCE: Duration = Duration::from_millis(50);

type Answer = Result<(usize, String), String>;

enum Event {
    Tasks(Vec<String>),
    Ended(Result<Shown, Error>),
}

/// The job's end of the exchange with Python.
#[derive(Debug)]
struct Exchange {
    is_model: bool,
    events: Sender<Event>,
    answers: Mutex<Receiver<Answer>>,
}

fn receive<T>(from: &Mutex<Receiver<T>>) -> Result<T, RecvTimeoutError> {
    from.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(PATIENCE)
}

impl Delegate for Exchange {
    fn is_model(&self) -> bool {
        self.is_model
    }

    fn start(&self, tasks: Vec<String>) {
        // If Python has gone, `next` says so.
        let _ = self.events.send(Event::Tasks(tasks));
    }

    fn next(&self) -> Result<Option<(usize, String)>, String> {
        match receive(&self.answers) {
            Ok(answer) => answer.map(Some),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err("the caller has gone".to_owned()),
        }
    }
}

/// What Python is told: a batch of tasks, or the summary's JSON, text, warnings and shortfall.
#[derive(IntoPyObject)]
enum News {
    Tasks(Vec<String>),
    Ended(String, String, Vec<String>, Option<String>),
}

/// A running job. Dropping it asks it to stop.
#[pyclass(frozen, module = "jounce._native")]
pub struct Job {
    events: Mutex<Receiver<Event>>,
    answers: Sender<Answer>,
    stopping: Arc<AtomicBool>,
}

#[pymethods]
impl Job {
    /// Starts a command. With `is_model` given, Python carries out its simulations.
    #[new]
    fn new(arguments: Vec<OsString>, is_model: Option<bool>) -> PyResult<Self> {
        let first_paragraph = |error: clap::Error| {
            error
                .to_string()
                .trim_start_matches("error: ")
                .split("\n\n")
                .next()
                .unwrap_or_default()
                .to_owned()
        };
        let mut cli =
            Cli::try_parse_from(arguments).map_err(|error| refusal(first_paragraph(error)))?;
        let ((to_python, events), (answers, from_python)) = (mpsc::channel(), mpsc::channel());
        let exchange = |is_model| {
            Arc::new(Exchange {
                is_model,
                events: to_python.clone(),
                answers: Mutex::new(from_python),
            }) as _
        };
        cli.common.delegate = is_model.map(exchange);
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(cli.threads.map_or(0, usize::from))
            .stack_size(8 << 20)
            .build();
        let (pool, stopping) = (
            pool.map_err(|cause| raised(Error::NoResult(cause.to_string())))?,
            Arc::new(AtomicBool::new(false)),
        );
        let is_stopping = stopping.clone();
        std::thread::spawn(move || {
            let observe = |_: &_| {
                if is_stopping.load(Ordering::Relaxed) {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            };
            let result = pool.install(|| cli.command.run(&cli.common, &mut { observe }));
            let _ = to_python.send(Event::Ended(result));
        });
        Ok(Self { events: Mutex::new(events), answers, stopping })
    }

    /// Waits a twentieth of a second for news. An error of the job is raised.
    fn wait(&self, py: Python) -> PyResult<Option<News>> {
        match py.detach(|| receive(&self.events)) {
            Ok(Event::Tasks(tasks)) => Ok(Some(News::Tasks(tasks))),
            Ok(Event::Ended(result)) => {
                let Shown { json, text, warnings, shortfall } = result.map_err(raised)?;
                Ok(Some(News::Ended(json, text, warnings, shortfall)))
            }
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => {
                Err(raised(Error::NoResult("the job ended with an internal error".into())))
            }
        }
    }

    /// Gives a task's answer, and tells whether the job still wants any.
    fn answer(&self, task: usize, answer: String) -> bool {
        self.answers.send(Ok((task, answer))).is_ok()
    }

    /// Says why no more answers will come.
    fn give_up(&self, cause: String) {
        let _ = self.answers.send(Err(cause));
    }

    /// Asks it to write what it has, and end.
    fn stop(&self) {
        self.stopping.store(true, Ordering::Relaxed);
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.stop();
    }
}
