//! An input file, which may be on disk or in memory.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{Error, decode};

/// Files that exist only in memory, by the names that stand for them in options and documents.
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles(BTreeMap<PathBuf, Arc<[u8]>>);

impl MemoryFiles {
    /// Adds a file, or replaces the one of that name.
    pub fn insert(&mut self, name: impl Into<PathBuf>, contents: impl Into<Vec<u8>>) {
        self.0.insert(name.into(), contents.into().into());
    }

    /// The file of this name in memory, or else the one at this path on disk. If there is neither,
    /// `book.xlsx#Front` is the sheet `Front` of the file `book.xlsx`.
    pub fn open(&self, path: impl Into<PathBuf>) -> File {
        let whole = File { path: path.into(), sheet: None, memory: self.clone() };
        let text = whole.path.to_str().unwrap_or_default();
        let mut splits = text.match_indices('#').map(|(at, _)| (&text[..at], &text[at + 1..]));
        match splits.find(|(book, _)| !whole.exists() && Path::new(book).is_file()) {
            Some((book, sheet)) => {
                File { path: book.into(), sheet: Some(sheet.into()), memory: self.clone() }
            }
            None => whole,
        }
    }

    /// Each file's name and contents.
    pub fn iter(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        self.0.iter().map(|(name, contents)| (name.as_path(), &**contents))
    }
}

/// A file to read. It knows the files in memory that it may name in turn.
#[derive(Clone, Debug, Default)]
pub struct File {
    path: PathBuf,
    sheet: Option<String>,
    memory: MemoryFiles,
}

impl File {
    /// A file that exists only in memory. Errors call it by its `name`.
    pub fn in_memory(name: impl Into<PathBuf>, contents: impl Into<Vec<u8>>) -> Self {
        let file = Self { path: name.into(), ..Self::default() };
        let name = file.path.clone();
        file.with_linked(name, contents)
    }

    /// The same file, to which `name` means these contents in place of a file on disk.
    pub fn with_linked(mut self, name: impl Into<PathBuf>, contents: impl Into<Vec<u8>>) -> Self {
        self.memory.insert(name, contents);
        self
    }

    /// Its path, or its name if it is in memory.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The sheet that its name chose.
    pub fn sheet(&self) -> Option<&str> {
        self.sheet.as_deref()
    }

    /// The files in memory that it may name.
    pub fn memory(&self) -> &MemoryFiles {
        &self.memory
    }

    /// Whether it is in memory, and not on disk.
    pub fn is_in_memory(&self) -> bool {
        self.memory.0.contains_key(&self.path)
    }

    /// Whether there is something to read.
    pub fn exists(&self) -> bool {
        self.is_in_memory() || self.path.exists()
    }

    /// A file that this one names: one in memory, or a path that is absolute or starts at this file's folder.
    pub fn linked(&self, name: impl AsRef<Path>) -> Self {
        let name = name.as_ref();
        self.memory.open(match self.memory.0.contains_key(name) {
            true => name.to_owned(),
            false => self.path.parent().unwrap_or(Path::new("")).join(name),
        })
    }

    /// Its contents, unless they are over `limit` bytes.
    pub fn bytes(&self, limit: u64) -> Result<Cow<'_, [u8]>, Error> {
        let unreadable = |cause| Error::in_file(&self.path, format!("cannot be read: {cause}"));
        let within_limit = |length: u64| match length <= limit {
            true => Ok(()),
            false => {
                Err(Error::in_file(&self.path, format!("is over the limit of {} MiB", limit >> 20)))
            }
        };
        if let Some(contents) = self.memory.0.get(&self.path) {
            within_limit(contents.len() as u64)?;
            return Ok(Cow::Borrowed(contents));
        }
        let file = std::fs::File::open(&self.path).map_err(unreadable)?;
        within_limit(file.metadata().map_err(unreadable)?.len())?;
        // A pipe has no length to check beforehand.
        let mut bytes = Vec::new();
        within_limit(file.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64)?;
        Ok(Cow::Owned(bytes))
    }

    /// Its text, in whichever encoding it was saved, unless it is over `limit` bytes.
    pub fn text(&self, limit: u64) -> Result<String, Error> {
        Ok(decode(self.bytes(limit)?.into_owned()))
    }
}

/// Reads a text file of at most `limit` bytes from disk, in whichever encoding it was saved.
pub fn read_text(path: &Path, limit: u64) -> Result<String, Error> {
    File::from(path).text(limit)
}

impl From<PathBuf> for File {
    fn from(path: PathBuf) -> Self {
        MemoryFiles::default().open(path)
    }
}

impl<P: AsRef<Path> + ?Sized> From<&P> for File {
    fn from(path: &P) -> Self {
        path.as_ref().to_owned().into()
    }
}
