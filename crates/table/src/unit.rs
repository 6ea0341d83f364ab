//! Telling a unit from other words, and what it measures.

use serde::{Deserialize, Serialize};

use crate::Column;
use crate::number::Reading;

const SYMBOLS: &str = "m mm cm km um µm μm in inch ft s sec ms us µs min h hr Hz kHz rpm kg g mg t \
    lb lbs lbf kip N kN daN Nm Nmm kNm Ns deg degree degrees rad mrad ° °C °F C degC K Pa kPa MPa \
    bar psi V mV A mA W kW J kJ kWh l L ml mph kph dB % ‰ $ € £ ¥ USD EUR pcs \
    seconds meters metres millimeters millimetres inches feet newton Newton newtons";

/// Whether a text is in brackets or is made of unit symbols, as `[mm]` and `N·s/m` are.
pub(crate) fn is_unit(text: &str) -> bool {
    let known = |symbol| SYMBOLS.split(' ').any(|unit| unit == symbol);
    let joins = |c: char| c.is_numeric() || "/*·.^- ".contains(c);
    let mut symbols = text.split(joins).filter(|symbol| !symbol.is_empty()).peekable();
    let counts = text.starts_with(char::is_numeric) && !text.starts_with("1/");
    without_brackets(text) != text || !counts && symbols.peek().is_some() && symbols.all(known)
}

pub(crate) fn without_brackets(text: &str) -> &str {
    text.strip_prefix(['[', '(']).and_then(|rest| rest.strip_suffix([']', ')'])).unwrap_or(text)
}

/// Whether a text is a number with its unit, such as `12.5 kg`, `40%` or `$3`.
pub(crate) fn is_quantity(text: &str) -> bool {
    let amount = text.trim_start_matches(['-', '+']);
    let is_number = |text: &str| Reading::of(text.trim()).is_number();
    if let Some(price) = amount.strip_prefix(['$', '€', '£', '¥']) {
        return is_number(price);
    }
    let unit = amount.trim_start_matches(|c: char| c.is_ascii_digit() || "., \u{a0}".contains(c));
    !unit.starts_with('-') && is_number(&amount[..amount.len() - unit.len()]) && is_unit(unit)
}

/// What a unit measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names say all")]
pub enum Quantity {
    Time,
    Length,
    Velocity,
    Force,
    Current,
    Voltage,
}

/// A unit that can be converted.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub struct Unit {
    /// What it measures.
    pub quantity: Quantity,
    /// How many SI units it is.
    pub size: f64,
}

const POUND: f64 = 4.448_221_615;
const UNITS: [(Quantity, &[(&str, f64)]); 6] = [
    (
        Quantity::Time,
        &[
            ("s sec seconds", 1.0),
            ("ms msec millis", 1e-3),
            ("us µs μs micros", 1e-6),
            ("ns", 1e-9),
            ("min", 60.0),
        ],
    ),
    (
        Quantity::Length,
        &[
            ("m meters metres", 1.0),
            ("cm", 1e-2),
            ("mm millimeters millimetres", 1e-3),
            ("in inch inches", 0.0254),
            ("ft feet", 0.3048),
        ],
    ),
    (Quantity::Velocity, &[("m/s mps", 1.0), ("cm/s", 1e-2), ("mm/s", 1e-3), ("in/s ips", 0.0254)]),
    (
        Quantity::Force,
        &[
            ("n newton newtons", 1.0),
            ("dan", 10.0),
            ("kn", 1e3),
            ("kgf", 9.806_65),
            ("lbf lb lbs", POUND),
            ("kip kips", 1e3 * POUND),
        ],
    ),
    (Quantity::Current, &[("a amps", 1.0), ("ma", 1e-3)]),
    (Quantity::Voltage, &[("v volts", 1.0), ("mv", 1e-3)]),
];

impl Unit {
    /// The unit that is spelled so, in any letter case.
    pub fn named(symbol: &str) -> Option<Self> {
        let symbol = symbol.trim().to_lowercase().replace("/sec", "/s");
        UNITS.iter().find_map(|&(quantity, units)| {
            let (_, size) =
                units.iter().find(|(names, _)| names.split(' ').any(|name| name == symbol))?;
            Some(Self { quantity, size: *size })
        })
    }
}

impl Column {
    /// The unit under its name, or at the end of it as in `Force (N)` and `velocity_m_per_s`.
    pub fn si_unit(&self) -> Option<Unit> {
        if let Some(unit) = &self.unit {
            return Unit::named(unit);
        }
        let name = self
            .name
            .to_lowercase()
            .replace("_per_", "/")
            .replace(" per ", "/")
            .replace("m_s", "m/s");
        let words = name.split(|letter: char| !letter.is_alphanumeric() && letter != '/');
        Unit::named(words.filter(|word| !word.is_empty()).skip(1).last()?)
    }
}
