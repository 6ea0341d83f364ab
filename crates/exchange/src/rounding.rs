//! Rounds the numbers that go into a file, so that they show no more digits than they deserve.

/// A number to this many significant digits.
pub(crate) fn significant(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// A converted number without the floating-point error in its last digits: 3 × 25.4 gives 76.2.
pub(crate) fn without_noise(value: f64) -> f64 {
    significant(value, 13)
}

/// An assumed value, to two significant digits.
pub(crate) fn two_digits(value: f64) -> f64 {
    significant(value, 2)
}

/// A derived length or angle, to a millionth. Adding zero turns -0 into 0.
pub(crate) fn six_decimals(value: f64) -> f64 {
    (value * 1e6).round() / 1e6 + 0.0
}
