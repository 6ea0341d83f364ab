//! ADAMS Car's files: subsystems, and the properties of springs, bushings, dampers and stops.

mod part;
mod property;
mod subsystem;
mod teim_orbit;
mod xml;

pub(crate) use self::part::Property;
pub(super) use self::subsystem::subsystem;
pub(super) use self::teim_orbit::{LARGEST_TEXT, TeimOrbit, recognizes};
pub(super) use self::xml::is_xml;
