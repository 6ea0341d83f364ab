//! The ride file with what was tuned.

use input::{Error, Source};
use toml_edit::{DocumentMut, Item, Table};

use crate::{Controller, Ride, Tuner};

/// The keys that may name a file.
const PATHS: [[&str; 2]; 6] = [
    ["car", "suspension"],
    ["car", "damper_table"],
    ["road", "profile"],
    ["damper", "model"],
    ["damper", "judge"],
    ["damper", "agent"],
];

impl Ride {
    /// The file with its comments. Its paths are made absolute, so that it works from any folder.
    fn document(&self) -> Result<DocumentMut, Error> {
        let source = &self.source;
        let fault = |cause: &dyn ToString| Error::in_file(source.path(), cause.to_string());
        let mut document: DocumentMut = source.text().parse().map_err(|cause| fault(&cause))?;
        for [table, key] in PATHS {
            let table = document.get_mut(table).and_then(Item::as_table_like_mut);
            let entry = table.and_then(|table| table.get_mut(key));
            let Some(value) = entry.and_then(Item::as_value_mut) else { continue };
            let Some(path) = value.as_str() else { continue };
            let path = std::path::absolute(source.resolve(path)).map_err(|cause| fault(&cause))?;
            let decor = value.decor().clone();
            *value = path.display().to_string().into();
            *value.decor_mut() = decor;
        }
        Ok(document)
    }

    /// The file's text, with its damper commanded by the agent in the file `agent`.
    pub fn with_agent(&self, agent: &str) -> Result<String, Error> {
        let mut document = self.document()?;
        if let Some(table) = document["damper"].as_table_like_mut() {
            ["command", "skyhook_gain"].into_iter().for_each(|key| drop(table.remove(key)));
            table.insert("agent", toml_edit::value(agent));
        }
        Ok(document.to_string())
    }
}

impl Tuner {
    /// The file's text with these weights.
    pub fn rewritten(&self, ride: &Ride, weights: [f64; 4]) -> Result<String, Error> {
        let mut document = ride.document()?;
        if !matches!(ride.controller, Controller::Lqr(..)) {
            let mut controller = Table::new();
            controller.set_implicit(true);
            controller["lqr"] = toml_edit::table();
            document["controller"] = Item::Table(controller);
        }
        let key = format!("controller.lqr.{}", self.form.key());
        let changes = [(key.as_str(), &weights[..]), ("controller.lqr.r", &[self.r])];
        Ok(Source::new(ride.source.path(), document.to_string())?.with_numbers(changes))
    }
}
