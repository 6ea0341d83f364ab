//! An editor joined to its files on disk: saving, and what to do when another program changes them.

use std::fs;
use std::path::Path;

use editor::{Editor, Files, Refusal, Role, Texts};
use input::Source;
use serde::Deserialize;

use super::recovery::{Kept, Recovery};
use crate::{Error, store};

/// No document is larger, so a file that is cannot be one.
const LARGEST_FILE: u64 = 4 << 20;

/// What to do about files that have changed both here and on disk. The version that gives way is kept
/// as a snapshot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Resolution {
    /// The values that were changed here go into the files as they are on disk.
    Merge,
    Mine,
    Theirs,
}

pub(super) struct Workspace {
    pub editor: Editor,
    /// The text on disk that each document descends from. All texts here have plain line feeds.
    bases: Texts,
    /// The text on disk of each document that has changed there, and that could not just be taken.
    conflicts: Texts,
    recovery: Option<Recovery>,
    /// What to tell the user about the files.
    pub notice: Option<String>,
}

impl Workspace {
    /// Opens a file and those that it names, with any edits that an earlier editor left unsaved.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let new_study = store::free_path(path.parent().unwrap_or(path), "study", ".toml");
        let mut files = Files::around(Source::read(path)?, new_study)?;
        files.texts.values_mut().for_each(|text| *text = with_line_feeds(text));
        let bases = files.texts.clone();
        let (editor, recovery) = (Editor::new(files)?, Recovery::claim(path)?);
        let mut workspace = Self { editor, bases, conflicts: Texts::new(), recovery, notice: None };
        match workspace.recovery.as_ref().map(|recovery| recovery.kept().clone()) {
            Some(kept) => workspace.recover(kept),
            None => {
                workspace.notice =
                    Some("this folder cannot be written to, so edits are not kept".into())
            }
        }
        workspace.look_at_disk();
        Ok(workspace)
    }

    fn recover(&mut self, Kept { edited, bases, snapshots }: Kept) {
        snapshots.into_iter().for_each(|(name, texts)| self.editor.keep(&name, texts));
        if edited.is_empty() {
            return;
        }
        let texts = self.texts_with(&edited);
        self.notice = Some(match self.editor.replace("bring back unsaved edits", texts.clone()) {
            Ok(()) => {
                self.bases.extend(bases);
                "your unsaved edits from last time are back; undo takes them away".into()
            }
            Err(Refusal { message, .. }) => {
                self.editor.keep("unsaved edits", texts);
                format!(
                    "your unsaved edits no longer fit the files, and are kept as a snapshot: {message}"
                )
            }
        });
    }

    fn files(&self) -> &Files {
        &self.editor.design().files
    }

    /// The editor's texts, with some of them replaced.
    fn texts_with(&self, others: &Texts) -> Texts {
        self.files().texts.clone().into_iter().chain(others.clone()).collect()
    }

    /// The documents that differ from their files.
    fn edited(&self) -> Texts {
        let mut texts = self.files().texts.clone();
        texts.retain(|role, text| self.bases.get(role) != Some(text));
        texts
    }

    /// The names of the files that have unsaved edits, and of those that are in conflict.
    pub fn unsaved_and_conflicting(&self) -> [Vec<String>; 2] {
        let names = |texts: &Texts| texts.keys().map(|&role| self.files().name_of(role)).collect();
        [names(&self.edited()), names(&self.conflicts)]
    }

    /// Writes the unsaved edits and the snapshots to where a later editor finds them.
    pub fn keep(&mut self) {
        let (edited, mut bases) = (self.edited(), self.bases.clone());
        bases.retain(|role, _| edited.contains_key(role));
        let kept = Kept { edited, bases, snapshots: self.editor.snapshots().clone() };
        if let Some(Err(error)) = self.recovery.as_mut().map(|recovery| recovery.keep(kept)) {
            self.notice = Some(format!("unsaved edits are not being kept: {error}"));
        }
    }

    /// A document's file as it is now, if it can be read.
    fn on_disk(&self, role: Role) -> Option<String> {
        input::read_text(&self.files().paths[&role], LARGEST_FILE).ok()
    }

    /// Takes each file that has changed on disk and not here, and notes any other change as a conflict.
    pub fn look_at_disk(&mut self) {
        let (mut changed, edited) = (Texts::new(), self.edited());
        for (role, mine) in self.files().texts.clone() {
            match self.on_disk(role).as_deref().map(with_line_feeds) {
                Some(theirs) if theirs == mine => _ = self.bases.insert(role, theirs),
                Some(theirs) if self.bases.get(&role) != Some(&theirs) => {
                    _ = changed.insert(role, theirs)
                }
                Some(_) => {}
                None if self.files().paths[&role].exists() => {
                    _ = changed.insert(role, String::new())
                }
                None => _ = self.bases.remove(&role),
            }
        }
        let is_new = changed != self.conflicts;
        self.conflicts = changed;
        if is_new && self.conflicts.keys().all(|role| !edited.contains_key(role)) {
            // A file that fails its checks stays a conflict, until it is mended or overruled.
            _ = self.take_from_disk(self.texts_with(&self.conflicts));
        }
        self.keep();
    }

    /// Puts texts in place that descend from the conflicting files.
    fn take_from_disk(&mut self, texts: Texts) -> Result<(), Refusal> {
        self.editor.replace("take the changes on disk", texts)?;
        self.bases.append(&mut self.conflicts);
        Ok(())
    }

    pub fn resolve(&mut self, resolution: Resolution) -> Result<(), Refusal> {
        self.look_at_disk();
        let (mine, theirs) = (self.files().texts.clone(), self.texts_with(&self.conflicts));
        if self.conflicts.is_empty() {
            return Ok(());
        }
        let mut chosen = if resolution == Resolution::Mine { mine.clone() } else { theirs.clone() };
        for role in self.conflicts.keys().filter(|_| resolution == Resolution::Merge) {
            let base = self.bases.get(role).map_or("", String::as_str);
            let merged = editor::merged(base, &mine[role], &theirs[role]);
            chosen.insert(*role, merged.map_err(|error| Refusal::new(error.to_string()))?);
        }
        self.take_from_disk(chosen.clone())?;
        for (name, texts) in
            [("mine", mine), ("on disk", theirs)].into_iter().filter(|it| it.1 != chosen)
        {
            self.editor.keep(name, texts);
        }
        self.keep();
        Ok(())
    }

    /// Writes each edited document, with the line ends that its file has.
    pub fn save(&mut self) -> Result<(), Refusal> {
        self.look_at_disk();
        if !self.conflicts.is_empty() {
            return Err(Refusal::new(
                "nothing is saved, since a file has changed on disk; say which to keep",
            ));
        }
        for (role, text) in self.edited() {
            let path = &self.files().paths[&role];
            let has_returns = fs::read(path).is_ok_and(|bytes| bytes.contains(&b'\r'));
            let written = if has_returns { text.replace('\n', "\r\n") } else { text.clone() };
            store::replace(path, written.as_bytes())
                .map_err(|error| Refusal::new(error.to_string()))?;
            self.bases.insert(role, text);
        }
        self.notice = None;
        self.keep();
        Ok(())
    }
}

fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n")
}
