//! A ride file with what was tuned, and the inputs that travel with it.

use input::{Error, Model, Source};
use toml_edit::{DocumentMut, Item, Table};

use crate::{Agent, ControlLaw, Ride, ValveLaw, WeightedSquares};

/// The keys of `[road]` that say how to read a profile. The bundle's copy needs none of them.
const PROFILE_READING_KEYS: [&str; 6] =
    ["column", "distance_column", "height_unit", "distance_unit", "sheet", "track_m"];

const DYNO_TABLE: &str = "damper.csv";

/// A ride file with copies of the files that it names, so that a folder of them works anywhere
/// and shows none of its author's folders.
#[derive(Clone, Debug)]
pub(crate) struct Bundle {
    /// Each input's path, relative to the ride file, and its text. Tables hold only what was read.
    inputs: Vec<(String, String)>,
    /// The ride file, with its comments, naming those paths.
    document: DocumentMut,
    has_regulator: bool,
}

impl Bundle {
    pub fn new(ride: &Ride) -> Self {
        let mut bundle = Self {
            inputs: Vec::new(),
            document: ride.source.text().parse().expect("a source has been parsed before"),
            has_regulator: matches!(ride.controller, ControlLaw::Lqr { .. }),
        };
        let linked = &ride.linked;
        if let Some(suspension) = &linked.suspension {
            bundle.add(
                "car",
                "suspension",
                "suspension.toml",
                suspension.contents.text().to_owned(),
            );
        }
        if let Some(rows) = &linked.dyno_rows {
            bundle.add("car", "damper_table", DYNO_TABLE, shock::dyno_csv(&rows.contents));
        }
        if let Some(profile) = &linked.profile {
            bundle.add("road", "profile", "road.csv", profile.contents.to_csv());
            remove(&mut bundle.document["road"], &PROFILE_READING_KEYS);
        }
        for (key, file) in [("model", &linked.model), ("judge", &linked.judge)] {
            if let Some(file) = file {
                let (name, text) = file.contents.copy(key);
                bundle.add("damper", key, &name, text);
            }
        }
        bundle
    }

    /// The paths of the copies, relative to the ride file.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.inputs.iter().map(|(path, _)| path.as_str())
    }

    /// Adds a copy, and points a table's key at it.
    fn add(&mut self, table: &str, key: &str, name: &str, contents: String) {
        let path = format!("inputs/{name}");
        if let Some(value) = self.document[table][key].as_value_mut() {
            let comments = value.decor().clone();
            *value = path.as_str().into();
            *value.decor_mut() = comments;
        }
        self.inputs.push((path, contents));
    }

    /// The ride file with its damper under this law.
    pub fn with_law(mut self, law: &ValveLaw) -> Result<Source, Error> {
        let damper = &mut self.document["damper"];
        remove(damper, &["command", "skyhook_gain", "agent"]);
        match law {
            ValveLaw::Fixed(command) => damper["command"] = toml_edit::value(*command),
            ValveLaw::Skyhook { base, gain } => {
                damper["command"] = toml_edit::value(*base);
                damper["skyhook_gain"] = toml_edit::value(*gain);
            }
            ValveLaw::Agent(agent) => {
                damper["agent"] = toml_edit::value(Agent::FILE);
                self.inputs.push((Agent::FILE.to_owned(), input::versioned(agent)));
            }
        }
        self.into_source()
    }

    /// The ride file with a regulator of these weights.
    pub fn with_weights(
        mut self,
        form: WeightedSquares,
        weights: [f64; 4],
        r: f64,
    ) -> Result<Source, Error> {
        if !self.has_regulator {
            let mut controller = Table::new();
            controller.set_implicit(true);
            controller["lqr"] = toml_edit::table();
            self.document["controller"] = Item::Table(controller);
        }
        let mut source = self.into_source()?;
        source.set(&format!("controller.lqr.{}", form.key()), weights)?;
        source.set("controller.lqr.r", r)?;
        Ok(source)
    }

    /// The `[car]` table, for a new damper. The copy of a dyno's table is dropped.
    pub fn car_without_dyno_table(&mut self) -> &mut Item {
        self.inputs.retain(|(path, _)| !path.ends_with(DYNO_TABLE));
        &mut self.document["car"]
    }

    /// The document, with its inputs as its only files in memory.
    pub fn into_source(self) -> Result<Source, Error> {
        let mut source = Source::new("", self.document.to_string())?;
        for (path, contents) in self.inputs {
            source = source.with_linked(path, contents);
        }
        Ok(source)
    }
}

fn remove(table: &mut Item, keys: &[&str]) {
    if let Some(table) = table.as_table_like_mut() {
        for key in keys {
            table.remove(key);
        }
    }
}
