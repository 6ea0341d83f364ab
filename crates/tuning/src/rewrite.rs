//! The ride file with what was tuned, and the inputs that travel with it.

use std::path::{Path, PathBuf};

use input::{Error, Model, Source};
use table::Csv;
use toml_edit::{DocumentMut, Item, Table};
use twin::Twin;

use crate::car::DynoTable;
use crate::damper::is_damper_file;
use crate::dyno::dyno_rows;
use crate::ride_file::RideFile;
use crate::road::RoadTable;
use crate::{Agent, Controller, Ride, Tuner, ValveLaw};

/// A ride file with copies of the files that it names, so that a folder of them works anywhere
/// and shows none of its author's folders.
#[derive(Clone, Debug)]
pub struct Bundle {
    /// Each input's path, relative to the ride file, and its text. Tables hold only what was read.
    pub inputs: Vec<(String, String)>,
    /// The ride file, with its comments, naming those paths.
    document: DocumentMut,
    path: PathBuf,
    has_regulator: bool,
}

impl Bundle {
    /// Reads the files that a ride file names.
    pub fn new(ride: &Ride) -> Result<Self, Error> {
        let (source, path) = (&ride.source, ride.source.path());
        let document = source.text().parse::<DocumentMut>();
        let mut bundle = Self {
            inputs: Vec::new(),
            document: document.map_err(|cause| Error::in_file(path, cause))?,
            path: path.to_owned(),
            has_regulator: matches!(ride.controller, Controller::Lqr(..)),
        };
        let file: RideFile = source.parse()?;
        let text =
            |path: &Path| Source::read(&source.resolve(path)).map(|file| file.text().to_owned());
        if let Some(path) = &file.car.suspension {
            bundle.add(["car", "suspension"], "suspension.toml", text(path)?);
        }
        if let Some(DynoTable::File(path)) = &file.car.damper_table {
            let mut csv = Csv::with_header(["velocity_m_per_s", "force_N"]);
            dyno_rows(&source.resolve(path))?.iter().for_each(|row| csv.numbers(row).end_row());
            bundle.add(["car", "damper_table"], "damper.csv", csv.into_string());
        }
        if let Some(measured) = file.road.measured(source)? {
            bundle.add(["road", "profile"], "road.csv", measured.to_csv());
            remove(&mut bundle.document["road"], &RoadTable::READING_KEYS);
        }
        let dampers = file.damper.iter();
        for (key, path) in
            dampers.flat_map(|it| [("model", Some(&it.model)), ("judge", it.judge.as_ref())])
        {
            let Some(path) = path else { continue };
            if is_damper_file(path) {
                bundle.add(["damper", key], &format!("{key}.toml"), text(path)?);
            } else {
                let mut twin = Twin::load(&source.resolve(path))?;
                twin.settings.forget_folders();
                bundle.add(["damper", key], &format!("{key}.json"), input::versioned(&twin));
            }
        }
        Ok(bundle)
    }

    fn add(&mut self, [table, key]: [&str; 2], name: &str, contents: String) {
        let path = format!("inputs/{name}");
        if let Some(value) = self.document[table][key].as_value_mut() {
            let comments = value.decor().clone();
            *value = path.as_str().into();
            *value.decor_mut() = comments;
        }
        self.inputs.push((path, contents));
    }

    /// The ride file's text, with its damper under this law. An agent belongs beside it, as [`Agent::FILE`].
    pub fn with_law(&self, law: &ValveLaw) -> String {
        let mut document = self.document.clone();
        let damper = &mut document["damper"];
        remove(damper, &["command", "skyhook_gain", "agent"]);
        match *law {
            ValveLaw::Fixed(command) => damper["command"] = toml_edit::value(command),
            ValveLaw::Skyhook { base, gain } => {
                damper["command"] = toml_edit::value(base);
                damper["skyhook_gain"] = toml_edit::value(gain);
            }
            ValveLaw::Agent(_) => damper["agent"] = toml_edit::value(Agent::FILE),
        }
        document.to_string()
    }

    /// The ride file's text, with a regulator of these weights.
    pub fn with_weights(&self, tuner: &Tuner, weights: [f64; 4]) -> Result<String, Error> {
        let mut document = self.document.clone();
        if !self.has_regulator {
            let mut controller = Table::new();
            controller.set_implicit(true);
            controller["lqr"] = toml_edit::table();
            document["controller"] = Item::Table(controller);
        }
        let key = format!("controller.lqr.{}", tuner.form.key());
        let changes = [(key.as_str(), &weights[..]), ("controller.lqr.r", &[tuner.r])];
        Ok(Source::new(&self.path, document.to_string())?.with_numbers(changes))
    }
}

fn remove(table: &mut Item, keys: &[&str]) {
    if let Some(table) = table.as_table_like_mut() {
        keys.iter().for_each(|key| drop(table.remove(key)));
    }
}
