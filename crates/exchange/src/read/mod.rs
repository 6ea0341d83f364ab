//! Readers, which record what a file says and conclude nothing from it.

mod adams;
mod chrono;
mod facts;
mod grid;
mod parsed;
mod sheets;

use input::{Error, File};
use table::Sheet;

pub(crate) use self::adams::Property;
pub(crate) use self::facts::{Fact, Quantity, Statement};
pub(crate) use self::parsed::{OwnLayout, ParsedFile, Row};

/// What a file holds.
pub(crate) enum Contents {
    /// A suspension's hard points.
    Points(ParsedFile),
    /// One spring's or one bushing's curves.
    Property(Property),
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
    } else if chrono::recognizes(&text) {
        chrono::read(&text).map(Contents::Points).map_err(in_file)
    } else {
        sheets::read(path, &[Sheet::from_text(path, text)?]).map(Contents::Points)
    }
}
