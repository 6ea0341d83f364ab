//! Readers, which record what a file says and conclude nothing from it.

mod adams;
mod chrono;
mod facts;
mod grid;
mod nested;
mod parsed;
mod sheets;
mod tire;

use std::path::Path;

use input::{Error, File};
use table::Sheet;

pub(crate) use self::adams::Property;
pub(crate) use self::chrono::vehicle::{Bar, ParsedVehicle};
pub(crate) use self::chrono::{Body, Damping};
pub(crate) use self::facts::{Fact, Quantity, Statement};
use self::nested::Language;
pub(crate) use self::parsed::{OwnLayout, ParsedFile, Row};
pub(crate) use self::tire::{Keyed, ParsedTire, read as tire};

/// What a file holds.
pub(crate) enum Contents {
    /// A suspension's hard points.
    Points(ParsedFile),
    /// The curves of one spring, bushing, damper or stop.
    Property(Property),
    /// A whole car, whose parts are in other files.
    Vehicle(Box<ParsedVehicle>),
}

/// Reads a file of any known kind, which its contents tell. `sheet` picks one sheet of a workbook.
pub(crate) fn read(file: &File, sheet: Option<&str>) -> Result<Contents, Error> {
    let (path, sheet) = (file.path(), sheet.or(file.sheet()));
    let language = Language::of(path);
    if sheet.is_some() && language.is_none() || !file.is_in_memory() && !table::is_text(path) {
        return sheets::read(path, &Sheet::open(file, sheet)?).map(Contents::Points);
    }
    let text = file.text(adams::LARGEST_TEXT)?;
    let in_file = |message| Error::in_file(path, message);
    let blocks = adams::TeimOrbit::parse(&text);
    if adams::recognizes(&text) && blocks.has("HARDPOINT") {
        adams::subsystem(&blocks, file).map(Contents::Points).map_err(in_file)
    } else if adams::recognizes(&text) || adams::is_xml(&text) {
        Property::read(&text, path).map(Contents::Property).map_err(in_file)
    } else if chrono::recognizes(&text) && chrono::is_vehicle(&text) {
        chrono::vehicle::read(file).map(|vehicle| Contents::Vehicle(vehicle.into()))
    } else if chrono::recognizes(&text) {
        chrono::read(&text, None).map(Contents::Points).map_err(in_file)
    } else if let Some(language) = language {
        language.read(&text, sheet).map(Contents::Points).map_err(in_file)
    } else {
        table_or_nested(path, text).map(Contents::Points)
    }
}

/// Reads a text whose extension names no language: as a table, or else in a language that gives a linkage.
fn table_or_nested(path: &Path, text: String) -> Result<ParsedFile, Error> {
    let has_linkage =
        |parsed: &ParsedFile| parsed.rows.iter().filter_map(Row::claim).nth(5).is_some();
    let table = Sheet::from_text(path, text.clone()).and_then(|sheet| sheets::read(path, &[sheet]));
    if table.as_ref().is_ok_and(has_linkage) {
        return table;
    }
    let mut nested = Language::ALL.into_iter().filter_map(|it| it.read(&text, None).ok());
    nested.find(has_linkage).map_or(table, Ok)
}

/// Reads the suspension file that a Chrono vehicle names for its `front` or its `rear` axle.
pub(crate) fn axle_of_vehicle(file: &File, axle: &'static str) -> Result<ParsedFile, Error> {
    let parsed = chrono::read(&file.text(adams::LARGEST_TEXT)?, Some(axle));
    parsed.map_err(|fault| Error::in_file(file.path(), fault))
}
