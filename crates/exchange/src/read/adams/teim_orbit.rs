//! What an import needs of a file in TeimOrbit, the text format of ADAMS Car, beyond its syntax.

pub(crate) use input::teim_orbit::{Block, TeimOrbit};

use crate::text::one_line;
use crate::units;

/// The most bytes of text that an import reads from one file.
pub(crate) const LARGEST_TEXT: u64 = 16 << 20;

/// Whether a text has a block that only ADAMS's files have.
pub(crate) fn recognizes(text: &str) -> bool {
    let file = TeimOrbit::parse(text);
    ["MDI_HEADER", "HARDPOINT", "SPRING_DATA", "FX_CURVE"].iter().any(|name| file.has(name))
}

const ADVICE: &str = "save it in mm, newton and degrees";

/// The factor from the file's `LENGTH`, `FORCE`, `TIME` or `ANGLE` to mm, N, s or degrees.
pub(super) fn factor(file: &TeimOrbit, key: &str) -> Result<f64, String> {
    unit_factor(key, &file.value("UNITS", key).ok_or(format!("[UNITS] has no {key}; {ADVICE}"))?)
}

/// The same for a `unit` that is stated for that key.
pub(super) fn unit_factor(key: &str, unit: &str) -> Result<f64, String> {
    let factor = match key {
        "LENGTH" => units::millimeters(unit),
        "FORCE" => units::newtons(unit),
        "TIME" => table::Unit::named(unit)
            .filter(|it| it.quantity == table::Quantity::Time)
            .map(|it| it.size),
        _ => units::degrees(unit),
    };
    factor.ok_or(format!("[UNITS] has the unknown {key} `{}`; {ADVICE}", one_line(unit)))
}

/// A field of the given line as a finite number.
pub(super) fn number(line: usize, text: &str) -> Result<f64, String> {
    let number = text.parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| format!("line {line}: `{}` is not a number; correct it", one_line(text)))
}
