//! Numbers as a terminal shows them.

/// A number for a terminal: three decimals, or a word for NaN.
pub(crate) fn shown(value: f64) -> String {
    if value.is_nan() {
        "undefined".to_owned()
    } else {
        format!("{:.3}", (value * 1e3).round() / 1e3 + 0.0)
    }
}
