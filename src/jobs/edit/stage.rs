//! What the editor is doing: offering examples, checking an import, or editing.

use std::path::{Path, PathBuf};

use editor::Corrections;
use tempfile::TempDir;

use super::workspace::Workspace;
use crate::examples::Example;
use crate::store::free_path;
use crate::{Error, jobs};

pub(super) enum Stage {
    Start,
    Importing {
        file: PathBuf,
        /// The folder that holds a dropped file, which goes when this does.
        _scratch: Option<TempDir>,
    },
    Editing(Box<Workspace>),
}

impl Stage {
    /// Edits a TOML file, and imports any other.
    pub fn open(path: &Path) -> Result<Self, Error> {
        if is_toml(path) {
            return Ok(Self::Editing(Workspace::open(path)?.into()));
        }
        let unreadable = |cause| input::Error::in_file(path, format!("cannot be read: {cause}"));
        std::fs::read_dir(path).err().ok_or_else(|| unreadable("it is a folder".into()))?;
        std::fs::File::open(path).map_err(|cause| unreadable(cause.to_string()))?;
        Ok(Self::Importing { file: path.into(), _scratch: None })
    }

    /// The import of a file that was dropped on the page.
    pub fn of_dropped(name: &str, bytes: &[u8]) -> Result<Self, Error> {
        if is_toml(plain_name(name)?) {
            let advice = "a browser gives only a copy of this; to edit it, run `jounce edit` on it";
            return Err(input::Error::in_file(name.as_ref(), advice).into());
        }
        let unwritten = |cause| Error::Output { path: name.into(), cause };
        let scratch = tempfile::tempdir().map_err(unwritten)?;
        let file = scratch.path().join(name);
        std::fs::write(&file, bytes).map_err(unwritten)?;
        Ok(Self::Importing { file, _scratch: Some(scratch) })
    }

    /// Writes an example into a new folder in `folder`, and opens its study.
    pub fn of_example(name: &str, folder: &Path) -> Result<Self, Error> {
        let example = Example::named(name, 0)?;
        let written = jobs::new::save(&example, Some(&free_path(folder, example.name, "")))?;
        Self::open(&written.out.join("study.toml"))
    }

    /// Writes the files of an import as `name` in `folder`, and opens its car or its first suspension.
    pub fn of_import(
        file: &Path,
        corrections: &Corrections,
        folder: &Path,
        name: &str,
    ) -> Result<Self, Error> {
        let name = plain_name(name.trim())?;
        let name = if is_toml(name) { name.into() } else { name.with_added_extension("toml") };
        let written =
            jobs::import::save(&corrections.import(&file.into())?, Some(&folder.join(name)))?;
        Self::open(&written.vehicle.map_or(written.out, |vehicle| vehicle.file))
    }
}

/// The examples that the editor can open.
pub(super) fn examples() -> Vec<&'static str> {
    let is_editable = |name: &&str| {
        let mut files = Example::file_names(name);
        files.any(|file| matches!(file, "suspension.toml" | "vehicle.toml"))
    };
    Example::names().filter(is_editable).collect()
}

fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

/// Refuses a name that would lead out of a folder.
fn plain_name(name: &str) -> Result<&Path, input::Error> {
    let path = Path::new(name);
    let is_plain = path.file_name() == Some(path.as_os_str());
    is_plain.then_some(path).ok_or(input::Error::new("give a file's name, with no folder"))
}
