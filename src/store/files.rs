//! Files and folders for results. No job replaces anything that exists, and a file gets its name
//! only once it is whole.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use foundation::frame::{Frame, Tables};
use serde_json::Value;
use table::Csv;
use tempfile::NamedTempFile;

use crate::Error;

/// A folder for a job's files.
pub(crate) struct Folder {
    path: PathBuf,
    /// Where a relative path starts. A caller's model may change the current folder during a job.
    base: PathBuf,
}

impl Folder {
    /// Makes the folder `out`, or else a fresh one named after the job. It fails now, before any
    /// long work, if the folder already has one of the `files` or cannot be written to.
    pub fn create<S: AsRef<str>>(
        out: Option<&Path>,
        job: &str,
        files: impl IntoIterator<Item = S>,
    ) -> Result<Self, Error> {
        // Making the folder claims its name against jobs that start at the same moment.
        let is_taken = |path: &PathBuf| {
            fs::create_dir(path).is_err_and(|cause| cause.kind() == io::ErrorKind::AlreadyExists)
        };
        let fresh = || fresh_names(job, "").find(|path| !is_taken(path)).unwrap_or_default();
        let path = out.map_or_else(fresh, Path::to_owned);
        if !path.is_dir() {
            refuse_existing(&path)?;
        }
        files.into_iter().try_for_each(|name| refuse_existing(&path.join(name.as_ref())))?;
        draft_in(&path).map_err(|cause| unusable(&path, &cause))?;
        Ok(Self { path, base: current_folder() })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Starts a file in this folder, to be written piece by piece.
    pub fn file(&self, name: &str) -> Result<NewFile, Error> {
        NewFile::at(&self.base, self.path.join(name))
    }

    /// Writes a whole file in this folder.
    pub fn write(&self, name: &str, contents: &(impl AsRef<[u8]> + ?Sized)) -> Result<(), Error> {
        let mut file = self.file(name)?;
        file.write(contents)?;
        file.finish().map(drop)
    }

    /// Writes each of a result's tables as CSV.
    pub fn write_tables(&self, result: &impl Tables) -> Result<(), Error> {
        let write = |(name, frame): &(String, Frame)| {
            self.write(&format!("{name}.csv"), Csv::from(frame).as_str())
        };
        result.tables().iter().try_for_each(write)
    }

    /// Moves those of these files that exist into a new folder `earlier-N` in this one.
    pub fn set_aside(&self, files: impl IntoIterator<Item = PathBuf>) -> Result<(), Error> {
        let mut names = (1..).map(|number: u64| self.path.join(format!("earlier-{number}")));
        let aside = names.find(|path| !path.exists()).unwrap_or_default();
        for path in files.into_iter().filter(|path| path.exists()) {
            let moved = fs::create_dir_all(&aside)
                .and_then(|()| fs::rename(&path, aside.join(path.file_name().unwrap_or_default())));
            moved.map_err(|cause| Error::Output { path, cause })?;
        }
        Ok(())
    }

    /// Writes `summary.json`. Its paths start at this folder, so that they hold wherever it is
    /// moved and do not show where it was made.
    pub fn write_summary(&self, summary: &impl serde::Serialize) -> Result<(), Error> {
        let json = || {
            // By way of text, since `to_value` would give each f32 the digits of an f64.
            let mut summary: Value = serde_json::from_str(&serde_json::to_string(summary)?)?;
            for key in ["out", "file"] {
                if let Some(Value::String(path)) = summary.get_mut(key)
                    && let Ok(inside) =
                        Path::new(path).strip_prefix(self.path.display().to_string())
                {
                    *path = inside.file_name().map_or(".".into(), |_| inside.display().to_string());
                }
            }
            serde_json::to_string_pretty(&summary)
        };
        let json = json().map_err(|cause| Error::NoResult(cause.to_string()))?;
        self.write("summary.json", &(json + "\n"))
    }
}

/// A file being written under a temporary name.
pub(crate) struct NewFile {
    path: PathBuf,
    /// Where a relative path starts, as for a [`Folder`].
    base: PathBuf,
    draft: NamedTempFile,
    /// If the name was picked here, the names to take should another job finish first.
    spare_names: Box<dyn Iterator<Item = PathBuf> + Send + Sync>,
}

impl NewFile {
    /// Starts the file `out`, or else a fresh one named after the job.
    pub fn create(out: Option<&Path>, job: &str, extension: &str) -> Result<Self, Error> {
        if let Some(out) = out {
            return Self::at(&current_folder(), out.into());
        }
        let mut names = fresh_names(job, &format!(".{extension}"));
        let free = names.find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
        Ok(Self { spare_names: Box::new(names), ..Self::at(&current_folder(), free)? })
    }

    fn at(base: &Path, path: PathBuf) -> Result<Self, Error> {
        let place = base.join(&path);
        refuse_existing(&place)?;
        let draft =
            draft_in(place.parent().unwrap_or(base)).map_err(|cause| unusable(&path, &cause))?;
        Ok(Self { path, base: base.into(), draft, spare_names: Box::new(std::iter::empty()) })
    }

    pub fn write(&mut self, contents: impl AsRef<[u8]>) -> Result<(), Error> {
        self.draft
            .write_all(contents.as_ref())
            .map_err(|cause| Error::Output { path: self.path.clone(), cause })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The temporary file, for code that takes a writer.
    pub fn draft(&mut self) -> impl Write {
        &mut self.draft
    }

    /// Gives the file its name, and returns that.
    pub fn finish(mut self) -> Result<PathBuf, Error> {
        loop {
            let Err(failure) = self.draft.persist_noclobber(self.base.join(&self.path)) else {
                return Ok(self.path);
            };
            match self.spare_names.next() {
                Some(next) if failure.error.kind() == io::ErrorKind::AlreadyExists => {
                    (self.path, self.draft) = (next, failure.file);
                }
                _ => return Err(Error::Output { path: self.path, cause: failure.error }),
            }
        }
    }
}

/// `STEM` and the `ending` in a folder, or with a number after the stem if that is taken.
pub(crate) fn free_path(folder: &Path, stem: &str, ending: &str) -> PathBuf {
    let numbered = (2..).map(|number| format!("{stem}-{number}{ending}"));
    let names = [format!("{stem}{ending}")].into_iter().chain(numbered);
    names
        .map(|name| folder.join(name))
        .find(|path| path.symlink_metadata().is_err())
        .unwrap_or_default()
}

/// Writes a file whole or not at all, in place of any that is there, and with that one's permissions.
/// Only the editor does this. A link is followed, and stays a link.
pub(crate) fn replace(path: &Path, contents: &[u8]) -> Result<(), Error> {
    let write = || {
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let mut draft = draft_in(path.parent().unwrap_or(&path))?;
        if let Ok(existing) = fs::metadata(&path) {
            if existing.permissions().readonly() {
                return Err(io::ErrorKind::PermissionDenied.into());
            }
            draft.as_file().set_permissions(existing.permissions())?;
        }
        draft.write_all(contents)?;
        draft.persist(&path).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|cause| Error::Output { path: path.to_owned(), cause })
}

fn current_folder() -> PathBuf {
    std::env::current_dir().unwrap_or_default()
}

/// A new temporary file in a folder, which is made if need be.
fn draft_in(folder: &Path) -> io::Result<NamedTempFile> {
    fs::create_dir_all(folder)?;
    // Opened as any file is, so that it gets the user's usual permissions.
    tempfile::Builder::new().prefix(".jounce-").make_in(folder, |path| fs::File::create_new(path))
}

/// `jounce-JOB-1`, `jounce-JOB-2` and so on, each followed by the `extension`.
fn fresh_names(job: &str, extension: &str) -> impl Iterator<Item = PathBuf> + use<> {
    let (job, extension) = (job.to_owned(), extension.to_owned());
    (1..).map(move |number: u64| format!("jounce-{job}-{number}{extension}").into())
}

fn refuse_existing(path: &Path) -> Result<(), Error> {
    match path.symlink_metadata() {
        Ok(_) => Err(input::Error::in_file(
            path,
            "exists, and is never replaced; choose another name, or delete it",
        )
        .into()),
        Err(_) => Ok(()),
    }
}

fn unusable(path: &Path, cause: &io::Error) -> Error {
    input::Error::in_file(path, format!("cannot be written: {cause}; choose another place")).into()
}
