//! Telling units from other words, to find a row of units and cells such as `12.5 kg`.
//!
//! Nothing is converted here, so any unit counts, also one that [`crate::Unit`] does not know.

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
    // `12 mm` is an amount, but `1/s` is a unit.
    let is_amount = text.starts_with(char::is_numeric) && !text.starts_with("1/");
    without_brackets(text) != text || !is_amount && symbols.peek().is_some() && symbols.all(known)
}

/// `mm` for `[mm]` or `(mm)`.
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
