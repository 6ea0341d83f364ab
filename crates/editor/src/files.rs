//! The documents that are edited together: a suspension or a car's three, and perhaps a study.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use input::{Error, Invalid, Source};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

/// What a document is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// A suspension on its own.
    Suspension,
    /// A vehicle file.
    Vehicle,
    /// That vehicle's front suspension.
    Front,
    /// Its rear suspension.
    Rear,
    /// A study of the suspension or the vehicle.
    Study,
}

/// The text of each document that exists.
pub type Texts = BTreeMap<Role, String>;
/// Where each document stands. A study has a place even before there is one.
pub type Paths = BTreeMap<Role, PathBuf>;

/// Which document names which, and at what key.
pub(crate) const LINKS: [(Role, &str, Role); 4] = [
    (Role::Study, "suspension", Role::Suspension),
    (Role::Study, "vehicle", Role::Vehicle),
    (Role::Vehicle, "front.suspension", Role::Front),
    (Role::Vehicle, "rear.suspension", Role::Rear),
];

/// Documents with their places.
#[derive(Clone, Debug, Default)]
pub struct Files {
    /// Their places.
    pub paths: Paths,
    /// Their texts.
    pub texts: Texts,
}

impl Files {
    /// A suspension, a vehicle or a study, with the documents that it names. If there is no study
    /// among them, one that is made later will stand at `new_study`.
    pub fn around(source: Source, new_study: PathBuf) -> Result<Self, Error> {
        let has = |key| matches!(source.get::<IgnoredAny>(key), Ok(Some(_)));
        let role = if has("points") || has("layout") {
            Role::Suspension
        } else if vehicle::is_vehicle_file(&source) {
            Role::Vehicle
        } else if has("suspension") || has("vehicle") {
            Role::Study
        } else {
            let cause = "is no suspension, no vehicle, and no study of either";
            return Err(Error::in_file(source.path(), cause));
        };
        let mut files = Self::default();
        files.add(role, &source)?;
        files.paths.entry(Role::Study).or_insert(new_study);
        Ok(files)
    }

    fn add(&mut self, role: Role, source: &Source) -> Result<(), Error> {
        self.paths.insert(role, source.path().to_owned());
        self.texts.insert(role, source.text().to_owned());
        for (_, key, linked) in LINKS.into_iter().filter(|link| link.0 == role) {
            let Some(name) = source.get::<PathBuf>(key)? else { continue };
            let file = source.linked(name);
            let advice = format!("there is no file {}", file.path().display());
            Invalid::unless(file.exists(), key, &advice).map_err(|fault| source.error(fault))?;
            self.add(linked, &Source::open(&file)?)?;
        }
        Ok(())
    }

    /// One of the documents, parsed.
    pub(crate) fn source(&self, role: Role) -> Result<Source, Error> {
        match self.paths.get(&role).zip(self.texts.get(&role)) {
            Some((path, text)) => Source::new(path, text),
            None => Err(Error::new("there is no such file in the editor")),
        }
    }

    /// The same places with other texts.
    pub(crate) fn with_texts(&self, texts: Texts) -> Self {
        Self { paths: self.paths.clone(), texts }
    }

    /// The document that stands at a path.
    pub(crate) fn role_of(&self, path: &Path) -> Option<Role> {
        self.paths.iter().find(|(_, own)| *own == path).map(|(&role, _)| role)
    }

    /// A document's file name without its folder.
    pub fn name_of(&self, role: Role) -> String {
        let name = self.paths.get(&role).and_then(|path| path.file_name());
        name.unwrap_or_default().display().to_string()
    }
}
