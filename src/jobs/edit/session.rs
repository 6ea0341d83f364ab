//! Carries out the page's requests. Every tab shares the one session, so none can lose another's edit.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use editor::{Corrections, ImportView, Refusal, Reply, Request};
use rayon::{ThreadPool, ThreadPoolBuilder};
use search::{Observer, Progress};
use serde::{Deserialize, Serialize};

use super::products::{Product, Wanted};
use super::stage::{self, Stage};
use super::workspace::{Resolution, Workspace};
use crate::Error;

/// What the page asks that is not for the editor's core.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "command", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Command {
    /// Looks for changes on disk. Like every command, it is answered with the [`Status`].
    Status,
    Save,
    Resolve {
        resolution: Resolution,
    },
    /// Takes the notice about the files away.
    Dismiss,
    Fit,
    Make {
        wanted: Wanted,
        axle: usize,
    },
    /// Stops the fit or the report that is going on.
    Stop,
    Example {
        name: String,
    },
    Preview {
        corrections: Corrections,
    },
    Import {
        corrections: Corrections,
        name: String,
    },
}

/// The answer to any request.
#[derive(Debug, Default, Serialize)]
pub(super) struct Answer {
    status: Status,
    refusal: Option<Refusal>,
    reply: Option<Reply>,
    import: Option<ImportView>,
    /// The name of what was made, to be fetched under `product/`.
    product: Option<&'static str>,
}

/// How things stand.
#[derive(Debug, Default, Serialize)]
struct Status {
    /// `start`, `importing` or `editing`.
    stage: &'static str,
    /// The examples to choose from, at the start.
    examples: Vec<&'static str>,
    /// As [`Reply::revision`].
    revision: u64,
    unsaved: Vec<String>,
    conflicting: Vec<String>,
    notice: Option<String>,
    /// Where the long work stands, if any is going on.
    work: Option<String>,
}

pub(super) struct Session {
    stage: Mutex<Stage>,
    /// Where examples and imports are written.
    folder: PathBuf,
    /// The latest product of each name.
    products: Mutex<HashMap<&'static str, Product>>,
    /// Where the long work stands. There is only one piece of it at a time.
    work: Mutex<Option<Progress>>,
    is_stopped: AtomicBool,
    /// Gestures have threads of their own, so that they never wait in line behind long work.
    for_gestures: ThreadPool,
    for_work: ThreadPool,
}

/// A request that failed has changed nothing, so the next one may go on with the value.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn refusal_of(error: Error) -> Refusal {
    Refusal::new(error.to_string())
}

impl Session {
    pub fn new(stage: Stage, folder: PathBuf) -> Result<Self, Error> {
        let pool = || {
            let pool = ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build();
            pool.map_err(|cause| Error::NoResult(cause.to_string()))
        };
        Ok(Self {
            stage: stage.into(),
            folder,
            products: Mutex::default(),
            work: Mutex::default(),
            is_stopped: AtomicBool::default(),
            for_gestures: pool()?,
            for_work: pool()?,
        })
    }

    pub fn edit(&self, request: Request) -> Answer {
        self.answered(self.in_workspace(|workspace| {
            let reply = workspace.editor.handle(request)?;
            if reply.sheet.is_some() {
                workspace.keep();
            }
            Ok(Answer { reply: Some(reply), ..Answer::default() })
        }))
    }

    pub fn command(&self, command: Command) -> Answer {
        let mut answer = Answer::default();
        let done = match command {
            Command::Status => self.if_editing(Workspace::look_at_disk),
            Command::Save => self.in_workspace(Workspace::save),
            Command::Resolve { resolution } => self.in_workspace(|it| it.resolve(resolution)),
            Command::Dismiss => self.if_editing(|it| it.notice = None),
            Command::Fit => self.fit(),
            Command::Make { wanted, axle } => {
                self.make(wanted, axle).map(|name| answer.product = Some(name))
            }
            Command::Stop => {
                self.is_stopped.store(true, Ordering::Relaxed);
                Ok(())
            }
            Command::Example { name } => self.go_on(|_| Stage::of_example(&name, &self.folder)),
            Command::Preview { corrections } => {
                if let Stage::Importing { file, .. } = &*locked(&self.stage) {
                    answer.import =
                        Some(self.for_gestures.install(|| corrections.preview(&file.into())));
                }
                Ok(())
            }
            Command::Import { corrections, name } => self.go_on(|stage| match stage {
                Stage::Importing { file, .. } => {
                    Stage::of_import(file, &corrections, &self.folder, &name)
                }
                _ => Err(input::Error::new("there is no file to import").into()),
            }),
        };
        self.answered(done.map(|()| answer))
    }

    pub fn take_dropped(&self, name: &str, bytes: &[u8]) -> Answer {
        self.answered(self.go_on(|_| Stage::of_dropped(name, bytes)).map(|()| Answer::default()))
    }

    pub fn product(&self, name: &str) -> Option<Product> {
        locked(&self.products).get(name).cloned()
    }

    /// Stops any long work, and lets go of the files.
    pub fn close(&self) {
        self.is_stopped.store(true, Ordering::Relaxed);
        *locked(&self.stage) = Stage::Start;
    }

    /// Goes on to the stage that follows from this one. Editing is the last.
    fn go_on(
        &self,
        next: impl FnOnce(&Stage) -> Result<Stage, Error> + Send,
    ) -> Result<(), Refusal> {
        let stage = &mut *locked(&self.stage);
        if let Stage::Editing(_) = stage {
            return Err(Refusal::new(
                "a file is open already; start another editor for another file",
            ));
        }
        *stage = self.for_gestures.install(|| next(stage)).map_err(refusal_of)?;
        Ok(())
    }

    fn in_workspace<R: Send>(
        &self,
        work: impl FnOnce(&mut Workspace) -> Result<R, Refusal> + Send,
    ) -> Result<R, Refusal> {
        match &mut *locked(&self.stage) {
            Stage::Editing(workspace) => self.for_gestures.install(|| work(workspace)),
            _ => Err(Refusal::new("no file is open")),
        }
    }

    /// Does something to the workspace, and nothing before a file is open.
    fn if_editing(&self, work: impl FnOnce(&mut Workspace) + Send) -> Result<(), Refusal> {
        if let Stage::Editing(workspace) = &mut *locked(&self.stage) {
            self.for_gestures.install(|| work(workspace));
        }
        Ok(())
    }

    fn fit(&self) -> Result<(), Refusal> {
        let task = self.in_workspace(|workspace| workspace.editor.fit())?;
        let fitted = self.long_work(|observer| task.run(observer))?;
        self.in_workspace(|workspace| workspace.editor.offer(fitted))
    }

    fn make(&self, wanted: Wanted, axle: usize) -> Result<&'static str, Refusal> {
        let design = self.in_workspace(|workspace| Ok(workspace.editor.design().clone()))?;
        let product = self.long_work(|observer| {
            Product::new(wanted, &design, axle, observer).map_err(refusal_of)
        })?;
        let name = product.name;
        locked(&self.products).insert(name, product);
        Ok(name)
    }

    /// Does work that tells the page of its progress, and that the page can stop.
    fn long_work<R: Send>(
        &self,
        work: impl FnOnce(Observer) -> Result<R, Refusal> + Send,
    ) -> Result<R, Refusal> {
        if locked(&self.work).replace(Progress::default()).is_some() {
            return Err(Refusal::new("other work is going on; wait for it, or stop it"));
        }
        self.is_stopped.store(false, Ordering::Relaxed);
        let mut observer = |progress: &Progress| {
            *locked(&self.work) = Some(*progress);
            match self.is_stopped.load(Ordering::Relaxed) {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        };
        let result = self.for_work.install(|| work(&mut observer));
        *locked(&self.work) = None;
        result
    }

    fn answered(&self, result: Result<Answer, Refusal>) -> Answer {
        let answer = result.unwrap_or_else(|it| Answer { refusal: Some(it), ..Answer::default() });
        let status = match &*locked(&self.stage) {
            Stage::Start => {
                Status { stage: "start", examples: stage::examples(), ..Status::default() }
            }
            Stage::Importing { .. } => Status { stage: "importing", ..Status::default() },
            Stage::Editing(workspace) => {
                let [unsaved, conflicting] = workspace.unsaved_and_conflicting();
                let (revision, notice) = (workspace.editor.revision(), workspace.notice.clone());
                Status {
                    stage: "editing",
                    revision,
                    unsaved,
                    conflicting,
                    notice,
                    ..Status::default()
                }
            }
        };
        let work = locked(&self.work).map(|progress| progress.to_string());
        Answer { status: Status { work, ..status }, ..answer }
    }
}
