//! The units that other people's files state, as factors to mm, N and degrees.

use crate::Unit;
use crate::axes::tidy;
use crate::words::{squashed, tags_of};

/// Newtons in a pound of force.
pub(crate) const POUND: f64 = 4.448_221_615_260_5;

/// Each unit's size, and its spellings without punctuation. A final `s` is optional.
type Spellings = [(f64, &'static str)];

/// The first spelling is the unit's name in a sentence.
const LENGTHS: &Spellings = &[
    (1.0, "millimeters mm"),
    (10.0, "centimeters cm"),
    (100.0, "decimeters dm"),
    (1e3, "meters m"),
    (1e6, "kilometers km"),
    (1e-3, "micrometers micron um µm μm"),
    (1e-6, "nanometers"),
    (1e-7, "angstroms"),
    (25.4, "inches inch in"),
    (304.8, "feet foot ft"),
    (914.4, "yards yd"),
    (1_609_344.0, "miles"),
    (25.4e-3, "mils thou"),
    (25.4e-6, "microinches microinch"),
];

const FORCES: &Spellings = &[
    (1.0, "newton n"),
    (10.0, "decanewton dan"),
    (1e3, "knewton kilonewton kn"),
    (1e6, "meganewton"),
    (1e-2, "centinewton"),
    (1e-3, "millinewton"),
    (1e-6, "micronewton"),
    (1e-9, "nanonewton"),
    (1e-5, "dyne"),
    (9.806_65, "kgforce kilogramforce kgf kg"),
    (POUND, "poundforce pound lbf lb"),
    (POUND * 1e3, "kpoundforce kip"),
    (POUND / 16.0, "ounceforce ozf oz"),
    (0.138_254_954_376, "poundal"),
];

const ANGLES: &Spellings = &[
    (1.0, "degree deg"),
    (180.0 / std::f64::consts::PI, "radian rad"),
    (0.18 / std::f64::consts::PI, "milliradian mrad"),
    (1.0 / 60.0, "angularminute arcminute arcmin minute am"),
    (1.0 / 3600.0, "angularsecond arcsecond arcsec"),
    (360.0, "revolution rev"),
];

fn find(table: &Spellings, text: &str) -> Option<(f64, &'static str)> {
    let text = squashed(&text.replace('°', "deg")).replace("metre", "meter");
    let is_it = |name: &str| {
        // `ms` is no plural of `m`.
        name == text
            || name.strip_suffix('s') == Some(&text)
            || name.len() > 1 && text.strip_suffix('s') == Some(name)
    };
    table.iter().copied().find(|(_, names)| names.split(' ').any(is_it))
}

/// Any unit of length that a file may state. [`Unit`] has the ones that a user can choose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Length {
    pub millimeters: f64,
    /// Its name in a sentence.
    pub plural: &'static str,
}

impl Length {
    pub fn named(text: &str) -> Option<Self> {
        let (millimeters, names) = find(LENGTHS, if text.trim() == "\"" { "in" } else { text })?;
        Some(Self { millimeters, plural: names.split(' ').next()? })
    }

    /// A length in this unit, in mm.
    pub fn read(self, length: f64) -> f64 {
        if self.millimeters == 1.0 { length } else { tidy(length * self.millimeters) }
    }
}

impl From<Unit> for Length {
    fn from(unit: Unit) -> Self {
        Self { millimeters: unit.millimeters(), plural: unit.plural() }
    }
}

pub(crate) fn millimeters(text: &str) -> Option<f64> {
    Length::named(text).map(|length| length.millimeters)
}

pub(crate) fn newtons(text: &str) -> Option<f64> {
    find(FORCES, text).map(|(factor, _)| factor)
}

pub(crate) fn degrees(text: &str) -> Option<f64> {
    find(ANGLES, text).map(|(factor, _)| factor)
}

/// Any force per any length, such as `lbf/in` or `N per mm`.
pub(crate) fn newtons_per_millimeter(text: &str) -> Option<f64> {
    let text = squashed(text);
    text.char_indices().find_map(|(at, _)| {
        let (force, length) = text.split_at(at);
        Some(newtons(force)? / millimeters(length.trim_start_matches("per"))?)
    })
}

/// Whether a text that stands where a unit would can be one, known or not.
pub(crate) fn may_be_unit(text: &str) -> bool {
    const DESCRIPTIONS: &str = "abs absolute actual adams approx cad car coord coordinate \
        coordinates coords design dim dir direction est estimated global iso laden loaded local \
        long longitudinal lat max mean measured min negative new nom nominal offset old positive ref \
        rel relative sae target unladen val value values vehicle vert vertical world";
    let word = text.to_lowercase();
    let is_one_word = word.len() > 1 && word.chars().all(char::is_alphabetic);
    let describes = tags_of(&word).is_some() || DESCRIPTIONS.split(' ').any(|known| known == word);
    Length::named(text).is_some() || is_one_word && !describes
}

/// What stands in a label's last brackets, as in `X (mm)`, unless it is plainly no unit.
pub(crate) fn in_brackets(label: &str) -> Option<&str> {
    let inside = label.rsplit_once(['(', '['])?.1.split([')', ']']).next()?.trim();
    may_be_unit(inside).then_some(inside)
}
