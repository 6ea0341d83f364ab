//! The units that people's files state, with their spellings and sizes.

use std::f64::consts::PI;

use serde::{Deserialize, Serialize};

/// Standard gravity, in m/s².
pub const GRAVITY: f64 = 9.806_65;
/// A pound of force, in N.
pub const POUND_FORCE: f64 = 4.448_221_615_260_5;
/// An inch, in mm.
pub const INCH_MM: f64 = 25.4;

/// What a unit measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Quantity {
    /// Its base unit is the second.
    Time,
    /// Its base unit is the millimeter.
    Length,
    /// Its base unit is the millimeter per second.
    Velocity,
    /// Its base unit is the newton.
    Force,
    /// Its base unit is the degree.
    Angle,
    /// Its base unit is the ampere.
    Current,
    /// Its base unit is the volt.
    Voltage,
}

/// A unit that can be converted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    /// What it measures.
    pub quantity: Quantity,
    /// How many of its quantity's base unit it is. Those are the units of a suspension file.
    pub size: f64,
    /// Its name in a sentence, in the plural.
    pub name: &'static str,
    /// The spellings that mean this unit wherever they stand.
    symbols: &'static str,
    /// Further spellings, which could be other words unless the quantity is known.
    loose_spellings: &'static str,
}

const fn unit(
    quantity: Quantity,
    size: f64,
    name: &'static str,
    symbols: &'static str,
    loose_spellings: &'static str,
) -> Unit {
    Unit { quantity, size, name, symbols, loose_spellings }
}

/// Spellings are in lower case, in the singular, and have no punctuation but a slash.
#[rustfmt::skip]
const UNITS: &[Unit] = {
    use Quantity::*;
    &[
        unit(Time, 1.0, "seconds", "s sec second", ""),
        unit(Time, 1e-3, "milliseconds", "ms msec millis millisecond", ""),
        unit(Time, 1e-6, "microseconds", "us µs μs micros microsecond", ""),
        unit(Time, 1e-9, "nanoseconds", "ns nanosecond", ""),
        unit(Time, 60.0, "minutes", "min", "minute"),
        unit(Length, 1.0, "millimeters", "mm millimeter", ""),
        unit(Length, 10.0, "centimeters", "cm centimeter", ""),
        unit(Length, 100.0, "decimeters", "decimeter", "dm"),
        unit(Length, 1e3, "meters", "m meter", ""),
        unit(Length, 1e6, "kilometers", "km kilometer", ""),
        unit(Length, 1e-3, "micrometers", "µm μm micrometer", "um micron"),
        unit(Length, 1e-6, "nanometers", "nanometer", ""),
        unit(Length, 1e-7, "angstroms", "angstrom", ""),
        unit(Length, INCH_MM, "inches", "in inch inches", ""),
        unit(Length, 304.8, "feet", "ft feet", "foot"),
        unit(Length, 914.4, "yards", "", "yd yard"),
        unit(Length, 1_609_344.0, "miles", "", "mi mile"),
        unit(Length, 25.4e-3, "mils", "", "mil thou"),
        unit(Length, 25.4e-6, "microinches", "", "microinch microinches"),
        unit(Velocity, 1e3, "meters per second", "m/s mps", ""),
        unit(Velocity, 10.0, "centimeters per second", "cm/s", ""),
        unit(Velocity, 1.0, "millimeters per second", "mm/s", ""),
        unit(Velocity, INCH_MM, "inches per second", "in/s ips", ""),
        unit(Force, 1.0, "newtons", "n newton", ""),
        unit(Force, 10.0, "decanewtons", "dan decanewton", ""),
        unit(Force, 1e3, "kilonewtons", "kn kilonewton", "knewton"),
        unit(Force, 1e6, "meganewtons", "", "meganewton"),
        unit(Force, 1e-2, "centinewtons", "", "centinewton"),
        unit(Force, 1e-3, "millinewtons", "", "millinewton"),
        unit(Force, 1e-6, "micronewtons", "", "micronewton"),
        unit(Force, 1e-9, "nanonewtons", "", "nanonewton"),
        unit(Force, 1e-5, "dynes", "", "dyne"),
        unit(Force, GRAVITY, "kilograms of force", "kgf", "kg kgforce kilogramforce"),
        unit(Force, POUND_FORCE, "pounds of force", "lbf lb", "pound poundforce"),
        unit(Force, 1e3 * POUND_FORCE, "kips", "kip", "kpoundforce"),
        unit(Force, POUND_FORCE / 16.0, "ounces of force", "ozf", "oz ounceforce"),
        unit(Force, 0.138_254_954_376, "poundals", "", "poundal"),
        unit(Angle, 1.0, "degrees", "", "deg degree"),
        unit(Angle, 180.0 / PI, "radians", "", "rad radian"),
        unit(Angle, 0.18 / PI, "milliradians", "", "mrad milliradian"),
        unit(Angle, 1.0 / 60.0, "minutes of arc", "", "arcmin arcminute angularminute minute am"),
        unit(Angle, 1.0 / 3600.0, "seconds of arc", "", "arcsec arcsecond angularsecond"),
        unit(Angle, 360.0, "revolutions", "", "rev revolution"),
        unit(Current, 1.0, "amperes", "a amp ampere", ""),
        unit(Current, 1e-3, "milliamperes", "ma", ""),
        unit(Voltage, 1.0, "volts", "v volt", ""),
        unit(Voltage, 1e-3, "millivolts", "mv", ""),
    ]
};

impl Unit {
    /// The unit of a known quantity that is spelled so, in any letter case and with any punctuation:
    /// `mm`, `Inches`, `pound_force`, `°`.
    pub fn of(quantity: Quantity, text: &str) -> Option<Self> {
        let spelling = normalized(text);
        let is_it = |unit: &&Self| {
            unit.quantity == quantity
                && (has(unit.symbols, &spelling) || has(unit.loose_spellings, &spelling))
        };
        UNITS.iter().find(is_it).copied()
    }

    /// The unit of any quantity that a text stands for beyond doubt, such as a column's last word.
    pub fn recognize(text: &str) -> Option<Self> {
        let spelling = normalized(text);
        UNITS.iter().find(|unit| has(unit.symbols, &spelling)).copied()
    }

    /// How many SI units it is: meters, meters per second or radians where the base unit is another.
    pub fn si_size(&self) -> f64 {
        match self.quantity {
            Quantity::Length | Quantity::Velocity => self.size / 1e3,
            Quantity::Angle => self.size.to_radians(),
            _ => self.size,
        }
    }
}

/// A text in the form of the table's spellings.
fn normalized(text: &str) -> String {
    if text.trim() == "\"" {
        return "in".into();
    }
    let lower =
        text.to_lowercase().replace('°', "deg").replace("metre", "meter").replace("/sec", "/s");
    lower.chars().filter(|&letter| letter.is_alphanumeric() || letter == '/').collect()
}

/// Whether a list of spellings has this one, or its singular. `ms` is no plural of `m`.
fn has(spellings: &str, spelling: &str) -> bool {
    let singular = spelling.strip_suffix('s').filter(|singular| singular.chars().count() > 1);
    spellings.split_whitespace().any(|known| known == spelling || Some(known) == singular)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_are_found_in_any_case_and_number() {
        let size = |quantity, text| Unit::of(quantity, text).map(|unit| unit.size);
        assert_eq!(size(Quantity::Length, " Millimetres"), Some(1.0));
        assert_eq!(size(Quantity::Length, "\""), Some(25.4));
        assert_eq!(size(Quantity::Length, "ms"), None);
        assert_eq!(size(Quantity::Force, "pound_force"), Some(POUND_FORCE));
        assert_eq!(size(Quantity::Angle, "°"), Some(1.0));
    }

    #[test]
    fn a_word_that_could_be_anything_is_no_unit_until_its_quantity_is_known() {
        assert_eq!(Unit::recognize("kg"), None);
        assert_eq!(Unit::of(Quantity::Force, "kg").unwrap().size, GRAVITY);
        assert_eq!(Unit::recognize("MM/sec").unwrap().si_size(), 1e-3);
    }
}
