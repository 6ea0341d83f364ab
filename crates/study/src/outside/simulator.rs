//! An outside simulator, and what it has computed.

use std::path::PathBuf;
use std::sync::OnceLock;

use input::{Error, Invalid, Source};
use search::{Observer, Response, Stop};

use super::batch::Batch;
use super::settings::Settings;
use super::workspace::{Workplace, Workspace};
use crate::file::SimulatorTable;
use crate::specification::Specification;

/// An outside simulator, and what it has computed. It simulates each design only once.
#[derive(Debug)]
pub struct Simulator {
    settings: Settings,
    /// The study's document, for errors to point at.
    study: Source,
    place: Workplace,
    /// The place is opened when it is first needed, so that making a study touches no folder.
    workspace: OnceLock<Result<Workspace, Error>>,
}

impl Simulator {
    pub(crate) fn new(table: SimulatorTable, study: &Source) -> Result<Self, Invalid> {
        let settings = Settings::new(table, study)?;
        Ok(Self {
            settings,
            study: study.clone(),
            place: Workplace::default(),
            workspace: OnceLock::new(),
        })
    }

    /// The same simulator in another place, where it knows only what that place holds.
    pub(crate) fn in_place(&self, place: Workplace) -> Self {
        Self {
            settings: self.settings.clone(),
            study: self.study.clone(),
            place,
            workspace: OnceLock::new(),
        }
    }

    pub(crate) fn place(&self) -> &Workplace {
        &self.place
    }

    /// The scripts and other files that the results depend on.
    pub fn model_files(&self) -> &[PathBuf] {
        &self.settings.model_files
    }

    pub(crate) fn open(&self, specification: &Specification) -> Result<&Workspace, Error> {
        let open = || Workspace::open(&self.place, &self.settings, &self.study, specification);
        self.workspace.get_or_init(open).as_ref().map_err(Error::clone)
    }

    /// A design's response, if it has been simulated.
    pub(crate) fn recall(&self, specification: &Specification, design: &[f64]) -> Option<Response> {
        self.workspace.get()?.as_ref().ok()?.recall(specification, design)
    }

    /// The designs' responses. Those that are not yet known are simulated, several at once.
    pub(crate) fn simulate(
        &self,
        specification: &Specification,
        designs: &[Vec<f64>],
        observer: Observer,
    ) -> Result<Vec<Response>, Stop> {
        let workspace =
            self.open(specification).map_err(|error| Stop::Broken(error.to_string()))?;
        let batch = Batch { settings: &self.settings, workspace, specification };
        batch.simulate(designs, observer).map_err(|stop| match stop {
            Stop::Broken(cause) => Stop::Broken(workspace.private_folders.hide(&cause)),
            other => other,
        })
    }
}
