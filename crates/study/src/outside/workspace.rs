//! Where an outside simulator works, and what carries out its simulations.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use input::{Error, Invalid, Source};
use search::Response;
use tempfile::TempDir;

use super::delegate::Delegate;
use super::folders::PrivateFolders;
use super::journal::{Journal, key_of};
use super::results::completed;
use super::settings::Settings;
use crate::specification::Specification;

/// Where an outside simulator works. By default this process runs it in a temporary folder.
#[derive(Clone, Debug, Default)]
pub struct Workplace {
    /// The run's folder. Each result is stored there as it arrives, and what it already holds is not
    /// simulated again.
    pub folder: Option<PathBuf>,
    /// The folder of an earlier run, whose results are not simulated again either.
    pub earlier: Option<PathBuf>,
    /// What carries out the simulations, if this process does not.
    pub delegate: Option<Arc<dyn Delegate>>,
}

/// A place that is open for work.
#[derive(Debug)]
pub(crate) struct Workspace {
    journal: Mutex<Journal>,
    pub(super) delegate: Option<Arc<dyn Delegate>>,
    pub(super) private_folders: PrivateFolders,
    /// The folder of a place that has none of its own. It is deleted with the workspace.
    _temporary: Option<TempDir>,
}

impl Workspace {
    pub(super) fn open(
        place: &Workplace,
        settings: &Settings,
        study: &Source,
        specification: &Specification,
    ) -> Result<Self, Error> {
        let temporary = place.folder.is_none().then(tempfile::tempdir).transpose();
        let temporary = temporary.map_err(|cause| {
            Error::new(format!("the simulator has no folder to work in: {cause}"))
        })?;
        let folder = place
            .folder
            .as_deref()
            .or(temporary.as_ref().map(TempDir::path))
            .expect("one of them is given");
        let earlier = place.earlier.as_deref();
        let complete = |name: &str, response| {
            completed(specification, &earlier.unwrap_or(folder).join(name), response)
        };
        let journal = Journal::open(folder, earlier, &specification.definition, &complete)?;

        let has_model = place.delegate.as_ref().is_some_and(|delegate| delegate.is_model())
            || settings.command.first().is_some_and(|program| !program.is_empty());
        let advice = "give the program and its arguments as a list, as [\"python3\", \"model.py\"]";
        Invalid::unless(has_model, "simulator.command", advice)
            .map_err(|invalid| study.error(invalid))?;

        let inputs = settings.model_files.iter().map(PathBuf::as_path).chain([study.path()]);
        let private_folders = PrivateFolders::new(inputs.filter_map(Path::parent).chain([folder]));
        Ok(Self {
            journal: Mutex::new(journal),
            delegate: place.delegate.clone(),
            private_folders,
            _temporary: temporary,
        })
    }

    pub(super) fn journal(&self) -> MutexGuard<'_, Journal> {
        self.journal.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A design's response, if it has been simulated.
    pub(super) fn recall(&self, specification: &Specification, design: &[f64]) -> Option<Response> {
        self.journal().get(&key_of(&specification.definition, design)).cloned()
    }
}
