//! Other programs' and teams' suspension files to Jounce's, and back.
//!
//! [`import`] works in two steps. A reader (`read`) records the named points and the facts that a
//! file states, and concludes nothing. The importer (`import`) then matches each name to a hard
//! point and a corner (`names`), works out the axes and the unit from the geometry, and drafts a
//! suspension file in which every value says where it came from. Two axles also give a vehicle file.
//!
//! [`export::Export`] turns a suspension into a table for CAD, an ADAMS subsystem or a workbook.

mod axes;
mod carried;
mod curve;
pub mod export;
mod import;
mod names;
mod read;
mod rounding;
mod text;
mod units;

pub use axes::Axes;
pub use import::{Import, Imported, ImportedVehicle, Options, Rename, import};
pub use import::{ListedRow, Listing, list};
pub use units::LengthUnit;
