//! What an import gives.

use std::path::Path;

use input::{Error, Message, Source};

use super::draft::Draft;
use crate::text::one_line;

/// What a file gave.
#[derive(Clone, Debug)]
pub struct Import {
    /// One for each axle, or for each corner where they differ.
    pub suspensions: Vec<Imported>,
    /// The rows and statements that went into none of them.
    pub unused: Vec<String>,
    /// What to know before trusting them. A warning about one of several starts with its corner.
    pub warnings: Vec<Message>,
}

/// One suspension.
#[derive(Clone, Debug)]
pub struct Imported {
    /// What tells it from the others, such as `front-left`. It is empty if the file names none.
    pub corner: String,
    /// Its suspension file, which `Suspension::from_source` is known to accept.
    pub source: Source,
    /// What was worked out.
    pub conclusions: Vec<Message>,
    /// Each value that the file lacks, with the one chosen.
    pub assumed: Vec<Message>,
}

impl Imported {
    /// A suspension with the notes of its `draft`, and this `text` as its file.
    pub(super) fn new(corner: String, draft: &Draft, text: String) -> Result<Self, Error> {
        Ok(Self {
            corner,
            source: Source::new("", text)?,
            conclusions: draft.conclusions.iter().cloned().map(Message::from).collect(),
            assumed: draft.assumptions().into_iter().map(Message::from).collect(),
        })
    }
}

impl Import {
    /// Adds a suspension, under comments that say how it came from a `kind` of file at `path`.
    pub(super) fn add(
        &mut self,
        corner: String,
        draft: &Draft,
        path: &Path,
        kind: &str,
    ) -> Result<(), Error> {
        let mut comments = format!("# Imported from {}, {kind}.\n", file_name(path));
        let warnings: Vec<_> = draft.warnings.iter().map(|warning| warning.text.clone()).collect();
        for (title, lines) in
            [("Concluded", &draft.conclusions), ("Warnings", &warnings), ("Not used", &self.unused)]
        {
            if !lines.is_empty() {
                comments += &format!("# {title}:\n#   {}\n", lines.join("\n#   "));
            }
        }
        for mut warning in draft.warnings.iter().cloned() {
            if !corner.is_empty() {
                warning.text = format!("{corner}: {}", warning.text);
            }
            self.warnings.push(warning);
        }
        self.suspensions.push(Imported::new(corner, draft, comments + "\n" + &draft.text())?);
        Ok(())
    }
}

/// A file's name without its folder, as a comment may quote it.
pub(super) fn file_name(path: &Path) -> String {
    one_line(&path.file_name().unwrap_or_default().to_string_lossy())
}
