//! Finds units in other people's text, and converts to mm, N and degrees.

use std::str::FromStr;

use foundation::units::{GRAVITY, Quantity, Unit};
use serde::Deserialize;

use crate::names::{alphanumeric, tags_of};
use crate::rounding::without_noise;

/// A unit of length that a user can choose. A file may state any other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, strum::Display)]
#[serde(try_from = "String")]
pub enum LengthUnit {
    /// Millimeters.
    #[default]
    #[strum(to_string = "mm")]
    Millimeter,
    /// Centimeters.
    #[strum(to_string = "cm")]
    Centimeter,
    /// Meters.
    #[strum(to_string = "m")]
    Meter,
    /// Inches.
    #[strum(to_string = "in")]
    Inch,
}

impl LengthUnit {
    /// Every choice.
    pub const ALL: [Self; 4] = [Self::Millimeter, Self::Centimeter, Self::Meter, Self::Inch];

    /// Its size in mm, and its name in a sentence.
    pub fn unit(self) -> Unit {
        length(&self.to_string()).expect("each symbol is a unit of length")
    }
}

impl FromStr for LengthUnit {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let named = length(text);
        Self::ALL
            .into_iter()
            .find(|choice| Some(choice.unit()) == named)
            .ok_or("give mm, cm, m or in")
    }
}

impl TryFrom<String> for LengthUnit {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

/// A length in `unit`, in mm. One that is in mm already keeps every digit.
pub(crate) fn to_millimeters(length: f64, unit: Unit) -> f64 {
    if unit.size == 1.0 { length } else { without_noise(length * unit.size) }
}

/// A length in mm, in `unit`. One that stays in mm keeps every digit.
pub(crate) fn from_millimeters(length: f64, unit: Unit) -> f64 {
    if unit.size == 1.0 { length } else { without_noise(length / unit.size) }
}

/// The unit of length that a text spells, if it spells one.
pub(crate) fn length(text: &str) -> Option<Unit> {
    Unit::of(Quantity::Length, text)
}

/// The size in mm of the unit of length that a text spells.
pub(crate) fn millimeters(text: &str) -> Option<f64> {
    length(text).map(|unit| unit.size)
}

/// The size in N of the unit of force that a text spells.
pub(crate) fn newtons(text: &str) -> Option<f64> {
    Unit::of(Quantity::Force, text).map(|unit| unit.size)
}

/// The size in degrees of the unit of angle that a text spells.
pub(crate) fn degrees(text: &str) -> Option<f64> {
    Unit::of(Quantity::Angle, text).map(|unit| unit.size)
}

/// The size in N/mm of any force per any length, such as `lbf/in` or `N per mm`.
pub(crate) fn newtons_per_millimeter(text: &str) -> Option<f64> {
    let text = alphanumeric(text);
    text.char_indices().find_map(|(at, _)| {
        let (force, length) = text.split_at(at);
        Some(newtons(force)? / millimeters(length.trim_start_matches("per"))?)
    })
}

/// The size in kg of a unit of mass, or of the mass that weighs a unit of force.
pub(crate) fn kilograms(text: &str) -> Option<f64> {
    newtons(text).map(|newtons| newtons / GRAVITY)
}

/// The size in kg m² of any mass times any length squared, such as `kg m2` or `lb in^2`.
pub(crate) fn kilogram_square_meters(text: &str) -> Option<f64> {
    let text = alphanumeric(text);
    let text = text.strip_suffix(['2', '²'])?;
    text.char_indices().find_map(|(at, _)| {
        let (mass, length) = text.split_at(at);
        Some(kilograms(mass)? * (millimeters(length)? / 1e3).powi(2))
    })
}

/// The size in N s/m of any force per any length per second, such as `Ns/mm` or `N/(m/s)`.
pub(crate) fn newton_seconds_per_meter(text: &str) -> Option<f64> {
    let text = alphanumeric(text).replace("per", "").replace("sec", "s");
    text.match_indices('s').find_map(|(at, _)| {
        let rate = newtons_per_millimeter(&[&text[..at], &text[at + 1..]].concat())?;
        Some(1e3 * rate)
    })
}

/// Whether a text that stands where a unit would can be one, known or not.
pub(crate) fn may_be_unit(text: &str) -> bool {
    // Words that describe a coordinate, as in `X (nominal)`.
    const DESCRIPTIONS: &str = "abs absolute actual adams approx cad car coord coordinate \
        coordinates coords design dim dir direction est estimated global iso laden loaded local \
        long longitudinal lat max mean measured min negative new nom nominal offset old positive ref \
        rel relative sae target unladen val value values vehicle vert vertical world";
    let word = text.to_lowercase();
    let is_one_word = word.len() > 1 && word.chars().all(char::is_alphabetic);
    let describes = tags_of(&word).is_some() || DESCRIPTIONS.split(' ').any(|known| known == word);
    length(text).is_some() || is_one_word && !describes
}

/// What stands in a label's last brackets, as in `X (mm)`, unless it is plainly no unit.
pub(crate) fn in_brackets(label: &str) -> Option<&str> {
    let inside = label.rsplit_once(['(', '['])?.1.split([')', ']']).next()?.trim();
    may_be_unit(inside).then_some(inside)
}
