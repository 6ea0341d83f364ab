//! What an import gives.

use std::path::Path;

use input::{Document, Error, Message, Source};
use vehicle::Vehicle;

use super::draft::Draft;
use crate::text::one_line;

/// What a file gave.
#[derive(Clone, Debug, Default)]
pub struct Import {
    /// One for each axle, or for each corner where they differ.
    pub suspensions: Vec<Imported>,
    /// The whole car, if the file has two axles and that car runs.
    pub vehicle: Option<ImportedVehicle>,
    /// A damper's curve as a CSV table, which a ride or a vehicle file can name as its `damper_table`.
    pub dyno_table: Option<String>,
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

/// A whole car.
#[derive(Clone, Debug)]
pub struct ImportedVehicle {
    /// Its vehicle file, with the files that it names in memory. `Vehicle::from_source` is known to
    /// accept it, and its handling can be measured. It names a suspension as its corner and `.toml`.
    pub source: Source,
    /// The name and the text of each file that it names, and that is none of the suspensions: a
    /// tire, or an axle that joins two unequal corners.
    pub own_files: Vec<(String, String)>,
    /// What was worked out.
    pub conclusions: Vec<Message>,
    /// Each value that the file lacks, with the one chosen.
    pub assumed: Vec<Message>,
}

impl ImportedVehicle {
    /// The vehicle file's text, for files that are saved under the names that `saved_as` gives.
    pub fn text_naming(&self, saved_as: impl Fn(&str) -> String) -> Result<String, Error> {
        let mut source = self.source.clone();
        for key in Vehicle::LINKS {
            // A simple tire is a table, and names no file.
            if let Ok(Some(name)) = source.get::<String>(key) {
                source.set(key, saved_as(&name))?;
            }
        }
        Ok(source.text().to_owned())
    }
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
    /// Takes the car of the file at `path`. One that does not run gives a warning, since the
    /// suspensions are of use without it; or an error, if the user has asked for the car.
    pub(super) fn set_vehicle(
        &mut self,
        car: Result<ImportedVehicle, Error>,
        path: &Path,
        is_asked_for: bool,
    ) -> Result<(), Error> {
        match car {
            Ok(car) => self.vehicle = Some(car),
            Err(error) => {
                let key = error.key().map(|key| format!("{key}: ")).unwrap_or_default();
                let fault = format!("gives no vehicle file: {key}{}", error.message().text);
                if is_asked_for {
                    return Err(Error::in_file(path, fault));
                }
                self.warnings.push(format!("{} {fault}", file_name(path)).into());
            }
        }
        Ok(())
    }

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
