//! The JSON files that one command writes and a later one reads back.

use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Error, File, Remedy};

/// The version of every such file.
const VERSION: u32 = 1;
/// The most bytes that are read of one.
const LARGEST_FILE: u64 = 256 << 20;

#[derive(Deserialize, Serialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

/// A value as the text of a stored file.
pub fn versioned(content: &impl Serialize) -> String {
    serde_json::to_string(&Versioned { version: VERSION, content })
        .expect("stored values are structs with text for keys")
}

/// Reads a stored file, and refuses one that is damaged or newer than this program.
pub fn read_versioned<T: DeserializeOwned>(file: &File) -> Result<T, Error> {
    let path = file.path();
    let text = file.text(LARGEST_FILE)?;

    let damaged = |cause| Error::in_file(path, format!("is damaged: {cause}"));
    // The version is read alone first, since a newer file's content may not parse.
    match serde_json::from_str::<Versioned<()>>(&text).map_err(damaged)?.version {
        VERSION => serde_json::from_str(&text).map_err(damaged),
        version => Err(Error::in_file(
            path,
            format!(
                "has format version {version}, and this Jounce reads {VERSION}; use a newer one"
            ),
        )),
    }
}

/// A trained model, which is a file in the folder of the command that made it.
pub trait Model: DeserializeOwned {
    /// The file's name.
    const FILE: &str;
    /// What users call it.
    const NOUN: &str;
    /// The command that makes one.
    const MAKER: &str;

    /// Whether its parts fit each other, so that using it cannot panic.
    fn is_whole(&self) -> bool;

    /// Reads it from its folder, or from the file itself.
    fn load(path: &Path) -> Result<Self, Error> {
        Self::open(&path.into())
    }

    /// As [`Self::load`], from a file that may be in memory.
    fn open(given: &File) -> Result<Self, Error> {
        let path = given.path();
        let is_file =
            given.is_in_memory() || path.extension().is_some_and(|extension| extension == "json");
        let file = if is_file { given.clone() } else { path.join(Self::FILE).into() };
        if !file.exists() {
            let missing = Error::in_file(path, format!("holds no {}", Self::NOUN));
            return Err(missing.with(Remedy::command("make one", Self::MAKER)));
        }
        let damaged =
            || Error::in_file(file.path(), "is damaged: its parts do not fit; make it again");
        Some(read_versioned(&file)?).filter(Self::is_whole).ok_or_else(damaged)
    }
}
