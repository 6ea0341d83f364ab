//! The JSON files that one command writes and a later one reads back.

use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Error, read_text};

/// The version of every such file.
const VERSION: u32 = 1;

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
pub fn read_versioned<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    let text = read_text(path, 256 << 20)?;
    let damaged = |cause| Error::in_file(path, format!("is damaged: {cause}"));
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
        let is_file = path.extension().is_some_and(|extension| extension == "json");
        let file = if is_file { path.to_owned() } else { path.join(Self::FILE) };
        if !file.exists() {
            let advice = format!("holds no {}; `jounce {}` makes one", Self::NOUN, Self::MAKER);
            return Err(Error::in_file(path, advice));
        }
        let damaged = || Error::in_file(&file, "is damaged: its parts do not fit; make it again");
        Some(read_versioned(&file)?).filter(Self::is_whole).ok_or_else(damaged)
    }
}
