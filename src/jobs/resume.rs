//! The option `--resume`, which every job on a study takes.

use std::path::Path;

use super::Common;
use crate::Error;
use crate::store::{Folder, Record};

/// Whether to continue an earlier run.
#[derive(Clone, Copy, Debug, Default, clap::Args, serde::Deserialize)]
#[serde(transparent)]
pub struct Resume {
    /// Continue the run in --out: finished simulations are kept, and failed ones are tried again
    #[arg(long = "resume", id = "resume")]
    pub is_asked: bool,
}

impl Resume {
    /// Makes the folder for a run's `files`, or reopens the one of the same run if that is asked for.
    pub(super) fn start(
        self,
        record: &Record,
        common: &Common,
        files: impl IntoIterator<Item = String>,
    ) -> Result<Folder, Error> {
        self.check(common)?;
        match common.out.as_deref() {
            Some(out) if self.is_asked => record.resume(out, files, common.wording),
            out => record.start(out, files),
        }
    }

    /// Refuses to resume when no folder is named.
    pub(super) fn check(self, common: &Common) -> Result<(), input::Error> {
        let remedy = input::Remedy::option("name the run", "out");
        let unnamed =
            input::Error::in_argument("resume", "there is no run to continue").with(remedy);
        if self.is_asked && common.out.is_none() { Err(unnamed) } else { Ok(()) }
    }

    /// What to tell a user who asks to resume a `folder` that holds no run. A new run starts
    /// there, so that a batch script can give the same command every time.
    pub fn notice(self, folder: &Path) -> Option<String> {
        (self.is_asked && !Record::is_in(folder)).then(|| {
            format!("{} holds no run to resume, so this one starts anew", folder.display())
        })
    }
}
