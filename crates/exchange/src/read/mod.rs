//! Readers, which record what a file says and conclude nothing from it.

mod adams;
mod chrono;
mod facts;
mod grid;
mod parsed;
mod sheets;
mod tire;

use input::{Error, File};
use table::Sheet;

pub(crate) use self::adams::Property;
pub(crate) use self::chrono::vehicle::{Bar, ParsedVehicle};
pub(crate) use self::chrono::{Body, Damping};
pub(crate) use self::facts::{Fact, Quantity, Statement};
pub(crate) use self::parsed::{OwnLayout, ParsedFile, Row};
pub(crate) use self::tire::{Keyed, ParsedTire, read as tire};

/// What a file holds.
pub(crate) enum Contents {
    /// A suspension's hard points.
    Points(ParsedFile),
    /// One spring's or one bushing's curves.
    Property(Property),
    /// A whole car, whose parts are in other files.
    Vehicle(Box<ParsedVehicle>),
}

/// Reads a file of any known kind, which its contents tell. `sheet` picks one sheet of a workbook.
pub(crate) fn read(file: &File, sheet: Option<&str>) -> Result<Contents, Error> {
    let path = file.path();
    if sheet.is_some() || !file.is_in_memory() && table::is_workbook(path) {
        return sheets::read(path, &Sheet::open(file, sheet)?).map(Contents::Points);
    }
    let text = file.text(adams::LARGEST_TEXT)?;
    let in_file = |message| Error::in_file(path, message);
    if adams::recognizes(&text) {
        let blocks = adams::TeimOrbit::parse(&text);
        match blocks.has("HARDPOINT") {
            true => adams::subsystem(&blocks, file).map(Contents::Points).map_err(in_file),
            false => Property::read(&blocks).map(Contents::Property).map_err(in_file),
        }
    } else if text.trim_start().starts_with("<?xml") {
        Err(in_file("is XML; in ADAMS, save it as a TeimOrbit text file".to_owned()))
    } else if chrono::recognizes(&text) && chrono::is_vehicle(&text) {
        chrono::vehicle::read(file).map(|vehicle| Contents::Vehicle(vehicle.into()))
    } else if chrono::recognizes(&text) {
        chrono::read(&text, None).map(Contents::Points).map_err(in_file)
    } else {
        sheets::read(path, &[Sheet::from_text(path, text)?]).map(Contents::Points)
    }
}

/// Reads the suspension file that a Chrono vehicle names for its `front` or its `rear` axle.
pub(crate) fn axle_of_vehicle(file: &File, axle: &'static str) -> Result<ParsedFile, Error> {
    let parsed = chrono::read(&file.text(adams::LARGEST_TEXT)?, Some(axle));
    parsed.map_err(|fault| Error::in_file(file.path(), fault))
}
