//! Turns what a reader found into suspension files that analyze.
//!
//! There are three kinds of input. `hard_points` lists the steps for other people's points,
//! `restore` takes Jounce's own exports, and `property` takes one spring or bushing.

mod anti_roll_bar;
mod attachments;
mod axes_detection;
mod blocks;
mod builder;
mod corner_points;
mod corners;
mod draft;
mod frame;
mod geometry;
mod hard_points;
mod layout;
mod linkage;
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

use input::{Error, File};

pub use self::options::{Options, Rename};
pub use self::result::{Import, Imported};
use crate::read::{self, Contents};

/// Imports a table of hard points, a Chrono suspension, or an ADAMS subsystem, spring or bushing.
/// The contents tell which it is. A file in memory must be text.
pub fn import(file: &File, options: &Options) -> Result<Import, Error> {
    let path = file.path();
    let parsed = match read::read(file, options.sheet.as_deref())? {
        Contents::Points(parsed) => parsed,
        Contents::Property(property) => return property::import(path, &property, options),
    };
    for (option, is_given) in
        [("into", options.into.is_some()), ("bushing", !options.bushing.is_empty())]
    {
        if is_given {
            let message = "holds hard points, and this option is for a spring or a bushing file";
            return Err(Error::in_argument(option, message).with_file(path));
        }
    }
    match parsed.carried.is_empty() {
        true => hard_points::import(path, &parsed, options),
        false => restore::import(path, &parsed, options),
    }
}
