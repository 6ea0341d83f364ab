//! One of Chrono's JSON files, and the files that it names.

use std::iter::successors;
use std::path::{Path, PathBuf};

use input::{Error, File};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::json::{self, optional, required};
use crate::read::adams::LARGEST_TEXT;
use crate::text::one_line;

/// How many folders above a file Chrono's data folder is looked for.
const FOLDERS_UP: usize = 4;

/// A JSON file with its contents. Its errors name it.
pub(crate) struct JsonFile {
    pub file: File,
    pub root: Value,
}

impl JsonFile {
    pub fn open(file: &File) -> Result<Self, Error> {
        let keys = json::parse(&file.text(LARGEST_TEXT)?);
        let keys = keys.map_err(|fault| Error::in_file(file.path(), fault))?;
        Ok(Self { file: file.clone(), root: keys.into() })
    }

    pub fn fault(&self, message: impl std::fmt::Display) -> Error {
        Error::in_file(self.file.path(), message)
    }

    /// The value that these keys lead to, if they lead to one.
    pub fn optional<T: DeserializeOwned>(&self, keys: &[&str]) -> Result<Option<T>, Error> {
        optional(&self.root, keys).map_err(|fault| self.fault(fault))
    }

    pub fn required<T: DeserializeOwned>(&self, keys: &[&str]) -> Result<T, Error> {
        required(&self.root, keys).map_err(|fault| self.fault(fault))
    }

    /// The file that these keys name, if there are such keys. Chrono starts a name at its data
    /// folder, which is this file's folder or one above it.
    pub fn named(&self, keys: &[&str]) -> Result<Option<File>, Error> {
        let Some(name) = self.optional::<String>(keys)? else { return Ok(None) };
        let above = |folder: &PathBuf| match folder.file_name() {
            Some(_) => folder.parent().map(Path::to_owned),
            None => Some(folder.join("..")),
        };
        let folders = successors(self.file.path().parent().map(Path::to_owned), above);
        let mut files =
            folders.take(1 + FOLDERS_UP).map(|it| self.file.memory().open(it.join(&name)));
        let found = files.find(File::exists);
        found.map(Some).ok_or_else(|| {
            self.fault(format!(
                "`{}`: there is no file {} in this file's folder or in those above it; keep the \
                 folders as Chrono has them",
                keys.join(" "),
                one_line(&name)
            ))
        })
    }

    /// The JSON file that these keys name, if there are such keys.
    pub fn optional_part(&self, keys: &[&str]) -> Result<Option<Self>, Error> {
        self.named(keys)?.as_ref().map(Self::open).transpose()
    }

    pub fn part(&self, keys: &[&str]) -> Result<Self, Error> {
        self.optional_part(keys)?.ok_or_else(|| self.fault(json::missing(keys)))
    }
}
