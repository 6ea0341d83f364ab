//! Keeps the names of the user's folders out of what a run stores, since runs get sent to others.

use std::fs;
use std::io;
use std::path::{Path, PathBuf, is_separator};

use super::results::LARGEST_RESULT;

/// The folders that a simulator's messages tend to name, each with what is written in its place.
#[derive(Debug, Default)]
pub(super) struct PrivateFolders(Vec<(String, &'static str)>);

impl PrivateFolders {
    /// Paths in the `working` folders become relative, and the home folder becomes `~`.
    pub fn new<'a>(working: impl IntoIterator<Item = &'a Path>) -> Self {
        let working = working.into_iter().map(|folder| (folder.join("."), "."));
        let mut folders = Vec::new();
        for (folder, short) in working.chain(std::env::home_dir().map(|home| (home, "~"))) {
            // A program may report a path as it was given, or with its links resolved.
            for path in [std::path::absolute(&folder), fs::canonicalize(&folder)].iter().flatten() {
                if path.parent().is_some() {
                    let path = PathBuf::from_iter(path.components());
                    folders.push((path.display().to_string(), short));
                }
            }
        }
        // A folder inside another one must be replaced first.
        folders.sort_by_key(|(folder, _)| std::cmp::Reverse(folder.len()));
        Self(folders)
    }

    /// A message without them.
    pub fn hide(&self, message: &str) -> String {
        let is_in_a_name = |letter: char| letter.is_alphanumeric() || "-_".contains(letter);
        self.0.iter().fold(message.to_owned(), |text, (folder, short)| {
            let mut pieces = text.split(folder.as_str());
            let mut hidden = pieces.next().unwrap_or_default().to_owned();
            for rest in pieces {
                if hidden.ends_with(is_in_a_name) || rest.starts_with(is_in_a_name) {
                    // Another folder, whose name only holds this one's.
                    hidden.extend([folder, rest]);
                } else if let Some(inside) =
                    rest.strip_prefix(is_separator).filter(|_| *short == ".")
                {
                    hidden += inside;
                } else {
                    hidden.extend([short, rest]);
                }
            }
            hidden
        })
    }

    /// Rewrites a log that names any of them.
    pub fn hide_in(&self, log: &Path) -> io::Result<()> {
        if !fs::metadata(log).is_ok_and(|log| log.is_file() && log.len() <= LARGEST_RESULT) {
            return Ok(());
        }
        let (bytes, mut hidden) = (fs::read(log)?, Vec::new());
        for chunk in bytes.utf8_chunks() {
            hidden.extend(self.hide(chunk.valid()).bytes());
            hidden.extend(chunk.invalid());
        }
        if hidden == bytes { Ok(()) } else { fs::write(log, hidden) }
    }
}
