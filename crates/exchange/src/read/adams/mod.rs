//! ADAMS Car's files: subsystems, and the properties of springs and bushings.

mod property;
mod subsystem;
mod teim_orbit;

pub(crate) use self::property::Property;
pub(super) use self::subsystem::subsystem;
pub(super) use self::teim_orbit::{LARGEST_TEXT, TeimOrbit, recognizes};
