//! The option `--resume`, which every job on a study takes.

use std::path::Path;

use crate::store::Record;

/// Whether to continue an earlier run.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct Resume {
    /// Continue the run in --out: finished simulations are kept, and failed ones are tried again
    #[arg(long = "resume", id = "resume", requires = "out")]
    pub is_asked: bool,
}

impl Resume {
    /// What to tell a user who asks to resume a `folder` that holds no run. A new run starts
    /// there, so that a batch script can give the same command every time.
    pub fn notice(self, folder: &Path) -> Option<String> {
        (self.is_asked && !Record::is_in(folder)).then(|| {
            format!("{} holds no run to resume, so this one starts anew", folder.display())
        })
    }
}
