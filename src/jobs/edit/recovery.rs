//! Keeps unsaved edits and snapshots beside the opened file, so that they outlive the program.
//!
//! They are in a hidden folder, `.NAME.jounce-edit`, which goes when it has nothing to keep. A lock
//! there stops a second editor of the same file, which would write over the first one's edits.

use std::fs;
use std::path::{Path, PathBuf};

use editor::Texts;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::{Error, store};

const KEPT: &str = "kept.json";
const LOCK: &str = "lock";
const LARGEST_FILE: u64 = 256 << 20;

/// What is kept.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub(super) struct Kept {
    /// The documents that have unsaved edits.
    pub edited: Texts,
    /// The same documents as they were on disk when those edits began.
    pub bases: Texts,
    pub snapshots: IndexMap<String, Texts>,
}

pub(super) struct Recovery {
    folder: PathBuf,
    /// The system frees the lock when the program ends, however it ends.
    lock: Option<fs::File>,
    kept: Kept,
}

impl Recovery {
    /// Claims the folder of an opened file, and reads what an earlier editor left there. There is none
    /// beside a file whose folder cannot be written to.
    pub fn claim(opened: &Path) -> Result<Option<Self>, Error> {
        let name = format!(".{}.jounce-edit", store::file_name(opened));
        let folder = opened.with_file_name(name);
        let lock = fs::create_dir_all(&folder).and_then(|()| fs::File::create(folder.join(LOCK)));
        let Ok(lock) = lock else { return Ok(None) };
        if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
            let cause = "is open in another editor; use that one's page, or end it first";
            return Err(input::Error::in_file(opened, cause).into());
        }
        let (file, mut kept) = (folder.join(KEPT), Kept::default());
        if file.exists() {
            let damaged = |cause| {
                let advice = "it holds unsaved edits; move it away to open the file without them";
                input::Error::in_file(&file, format!("is damaged ({cause}); {advice}"))
            };
            kept =
                serde_json::from_str(&input::read_text(&file, LARGEST_FILE)?).map_err(damaged)?;
        }
        Ok(Some(Self { folder, lock: Some(lock), kept }))
    }

    pub fn kept(&self) -> &Kept {
        &self.kept
    }

    pub fn keep(&mut self, kept: Kept) -> Result<(), Error> {
        if kept != self.kept {
            let json = serde_json::to_vec(&kept).map_err(|it| Error::NoResult(it.to_string()))?;
            store::replace(&self.folder.join(KEPT), &json)?;
            self.kept = kept;
        }
        Ok(())
    }
}

impl Drop for Recovery {
    fn drop(&mut self) {
        // Windows deletes no file that is open.
        self.lock = None;
        if self.kept == Kept::default() {
            // What cannot be removed holds nothing, and does no harm.
            _ = [KEPT, LOCK].map(|name| fs::remove_file(self.folder.join(name)));
            _ = fs::remove_dir(&self.folder);
        }
    }
}
