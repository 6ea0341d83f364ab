//! The ranges that most of a ride file's numbers share.

use input::Invalid;

/// Refuses a value that is not above zero, or is beyond any vehicle.
pub(crate) fn positive(key: &str, value: f64) -> Result<f64, Invalid> {
    Invalid::unless(
        (1e-12..=1e12).contains(&value),
        key,
        "make this above zero, and at most 1e12",
    )?;
    Ok(value)
}

/// Refuses a value that is below zero, or is beyond any vehicle.
pub(crate) fn not_negative(key: &str, value: f64) -> Result<f64, Invalid> {
    Invalid::unless(
        (0.0..=1e12).contains(&value),
        key,
        "make this zero or more, and at most 1e12",
    )?;
    Ok(value)
}
