//! Models that a TOML document describes, and that can be changed in memory.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Source};

/// A model that is made from a TOML document, and keeps it.
///
/// A change edits the document, with its comments kept, and makes the model again. So it passes
/// every check that a file does, and a change that fails leaves the model as it was.
pub trait Document: Sized {
    /// The dotted keys whose values name other files.
    const LINKS: &[&str] = &[];
    /// Those of the links that name tables, and not documents or trained models.
    const TABLE_LINKS: &[&str] = &[];
    /// Those of the links that may hold a table's rows, as lists of numbers, in place of a name.
    const ROW_LINKS: &[&str] = &[];

    /// Checks a document, and makes the model.
    fn from_source(source: &Source) -> Result<Self, Error>;

    /// The document, with every change so far. Its [text](Source::text) is the file to save.
    fn to_source(&self) -> Source;

    /// Makes the model again from a changed copy of its own document. A model that holds linked
    /// files overrides this to keep them, in place of reading them again.
    fn rebuilt(&self, source: &Source) -> Result<Self, Error> {
        Self::from_source(source)
    }

    /// Makes the model from any value that serializes to its file's tables and keys.
    fn from_value(value: &impl Serialize) -> Result<Self, Error> {
        Self::from_source(&Source::from_value(value)?)
    }

    /// The value that the document gives a dotted key, if it gives one.
    fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, Error> {
        self.to_source().get(key)
    }

    /// Gives a dotted key a value, which may be a whole table.
    fn set(&mut self, key: &str, value: impl Serialize) -> Result<(), Error> {
        self.edit(|source| source.set(key, value))
    }

    /// Removes a dotted key, so that its default holds.
    fn remove(&mut self, key: &str) -> Result<(), Error> {
        self.edit(|source| source.remove(key))
    }

    /// Makes several changes, and checks them together.
    fn edit(&mut self, change: impl FnOnce(&mut Source) -> Result<(), Error>) -> Result<(), Error> {
        let mut source = self.to_source();
        change(&mut source)?;
        *self = self.rebuilt(&source)?;
        Ok(())
    }
}
