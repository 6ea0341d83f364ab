//! Turns what a reader found into suspension files that analyze.
//!
//! There are four kinds of input. `hard_points` lists the steps for other people's points,
//! `restore` takes Jounce's own exports, `property` takes one part's curves, and
//! `chrono_vehicle` a whole car. `car` makes the vehicle file for any two axles.

mod anti_roll_bar;
mod attachments;
mod axes_detection;
mod blocks;
mod builder;
mod car;
mod chrono_masses;
mod chrono_vehicle;
mod corner_points;
mod corners;
mod draft;
mod extras;
mod finished;
mod frame;
mod geometry;
mod hard_points;
mod implied_points;
mod layout;
mod linkage;
mod listing;
mod load_cases;
mod loads;
mod matching;
mod options;
mod own_layout;
mod parts;
mod property;
mod resemblance;
mod restore;
mod result;
mod springs;
mod unit_detection;
mod vehicle;
mod wheel;

use std::path::Path;

use input::{Error, File};

pub use self::listing::{ListedRow, Listing, list};
pub use self::options::{Options, Rename};
pub use self::result::{Import, Imported, ImportedVehicle};
use crate::read::{self, Contents};

/// Imports hard points from a table or a YAML, TOML, JSON or MATLAB file, a Chrono suspension or
/// vehicle, or an ADAMS subsystem or property file. The contents tell which it is. A file in memory must be text.
pub fn import(file: &File, options: &Options) -> Result<Import, Error> {
    let path = file.path();
    let contents = read::read(file, options.sheet.as_deref())?;
    let of_property = [("into", options.into.is_some()), ("bushing", !options.bushing.is_empty())];
    if !matches!(contents, Contents::Property(_)) {
        let message = "holds hard points, and this option is for a property file";
        refuse(path, &of_property, message)?;
    }
    let import = match contents {
        Contents::Property(property) => property::import(path, &property, options),
        Contents::Points(parsed) if parsed.carried.is_empty() => {
            hard_points::import(path, &parsed, options)
        }
        Contents::Points(parsed) => restore::import(path, &parsed, options),
        Contents::Vehicle(vehicle) => {
            let of_table = [
                ("units", options.units.is_some()),
                ("axes", options.axes.is_some()),
                ("name", !options.name.is_empty()),
            ];
            refuse(path, &of_table, "is a Chrono vehicle, and this option is for a table")?;
            chrono_vehicle::import(path, &vehicle, options)
        }
    }?;
    let is_tire_unused = options.tire.is_some() && import.vehicle.is_none();
    let message = "does not have a front and a rear axle, and this option is for a whole car";
    refuse(path, &[("tire", is_tire_unused)], message)?;
    Ok(import)
}

/// Refuses the first of these options that is given.
fn refuse(path: &Path, options: &[(&'static str, bool)], message: &str) -> Result<(), Error> {
    match options.iter().find(|(_, is_given)| *is_given) {
        Some((option, _)) => Err(Error::in_argument(option, message).with_file(path)),
        None => Ok(()),
    }
}
