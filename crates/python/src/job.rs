//! A job on a thread of its own. Python's thread only waits, so it holds no lock, hears Ctrl-C, and
//! is free to run the job's simulations.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use jounce::Error;
use jounce::foundation::progress::Progress;
use jounce::jobs::Common;
use jounce::study::Delegate;
use pyo3::prelude::*;
use pythonize::depythonize;

use crate::errors::{WORDING, bad_argument, raised};
use crate::outcome::{Outcome, Summary};
use crate::{calls, files, options};

const MOST_THREADS: usize = 1024;
const PATIENCE: Duration = Duration::from_millis(50);

type Answer = Result<(usize, String), String>;

/// What Python is told: a batch of tasks, the summary of what was written, or a result in memory.
#[derive(IntoPyObject)]
enum News {
    Tasks(Vec<String>),
    Saved(Summary),
    Computed(Outcome),
}

type Event = Result<News, Error>;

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
        let _ = self.events.send(Ok(News::Tasks(tasks)));
    }

    fn next(&self) -> Result<Option<(usize, String)>, String> {
        match receive(&self.answers) {
            Ok(answer) => answer.map(Some),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err("the caller has gone".to_owned()),
        }
    }
}

/// What a job and Python's thread both see.
#[derive(Default)]
struct Status {
    is_stopping: AtomicBool,
    progress: Mutex<Option<Progress>>,
}

impl Status {
    fn observe(&self, progress: &Progress) -> ControlFlow<()> {
        *self.progress.lock().unwrap_or_else(PoisonError::into_inner) = Some(*progress);
        match self.is_stopping.load(Ordering::Relaxed) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    }
}

/// A pool of so many threads, or of one for each core.
fn pool_of(threads: &Bound<PyAny>) -> PyResult<rayon::ThreadPool> {
    let count = match depythonize(threads) {
        Ok(None) => 0,
        Ok(Some(count @ 1..=MOST_THREADS)) => count,
        _ => {
            return Err(bad_argument("threads", format!("make this between 1 and {MOST_THREADS}")));
        }
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count).stack_size(8 << 20).build();
    pool.map_err(|cause| raised(Error::NoResult(cause.to_string())))
}

/// A running job. Dropping it asks it to stop.
#[pyclass(frozen, module = "jounce._native")]
pub struct Job {
    events: Mutex<Receiver<Event>>,
    answers: Sender<Answer>,
    status: Arc<Status>,
}

#[pymethods]
impl Job {
    /// Starts a command. Unless it `saves`, its result stays in memory. With `is_model` given,
    /// Python carries out its simulations.
    #[new]
    #[pyo3(signature = (command, arguments, files: "dict[str, bytes]", *, saves, out, seed, threads, is_model))]
    #[expect(clippy::too_many_arguments, reason = "Python gives them by name")]
    fn new(
        command: &str,
        arguments: &Bound<PyAny>,
        files: files::Given,
        saves: bool,
        out: Option<PathBuf>,
        seed: &Bound<PyAny>,
        threads: &Bound<PyAny>,
        is_model: Option<bool>,
    ) -> PyResult<Self> {
        let command = options::command(command, arguments)?;
        let seed = depythonize(seed)
            .map_err(|_| bad_argument("seed", "give a whole number that is not negative"))?;
        let pool = pool_of(threads)?;

        let (to_python, events) = mpsc::channel();
        let (answers, from_python) = mpsc::channel();
        let delegate = is_model.map(|is_model| {
            let answers = Mutex::new(from_python);
            Arc::new(Exchange { is_model, events: to_python.clone(), answers }) as _
        });
        let common =
            Common { out, seed, delegate, memory: files::in_memory(files), wording: WORDING };
        let job = Self { events: Mutex::new(events), answers, status: Arc::default() };
        let status = job.status.clone();
        std::thread::spawn(move || {
            let ending = pool.install(|| {
                let observer = &mut |progress: &Progress| status.observe(progress);
                match saves {
                    true => command.run(&common, observer).map(|shown| News::Saved(shown.into())),
                    false => calls::compute(&command, &common, observer).map(News::Computed),
                }
            });
            let _ = to_python.send(ending);
        });
        Ok(job)
    }

    /// The share of the work that is done, and where it stands in words, once the job has told.
    fn progress(&self) -> Option<(f64, String)> {
        let progress = *self.status.progress.lock().unwrap_or_else(PoisonError::into_inner);
        progress.map(|progress| (progress.share_done(), progress.to_string()))
    }

    /// Waits a twentieth of a second for news. An error of the job is raised.
    fn wait(&self, py: Python) -> PyResult<Option<News>> {
        match py.detach(|| receive(&self.events)) {
            Ok(event) => event.map(Some).map_err(raised),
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

    /// Asks it to end with what it has.
    fn stop(&self) {
        self.status.is_stopping.store(true, Ordering::Relaxed);
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.stop();
    }
}
