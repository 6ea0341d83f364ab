//! A vehicle file for two imported axles.
//!
//! `values` holds what a file states of the car, and `table` finds that in a table. `file` writes it
//! and estimates the rest, `axle` makes one axle of unequal corners, and `proof` runs the result.

mod axle;
mod file;
mod proof;
mod table;
mod values;

pub(super) use self::axle::CarAxle;
pub(super) use self::file::{GRAVITY, TIRE_DEFLECTION};
pub(super) use self::proof::proved;
pub(super) use self::table::from_table;
pub(super) use self::values::{AxleValues, CarValues};
