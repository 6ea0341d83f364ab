//! Finite-difference steps that stay above the rounding of a simulator's printed outputs.

use std::ops::Range;

use crate::{Precision, Problem};

/// The step for exact outputs, and the longest one, as shares of a variable's range.
const SHORTEST: f64 = 1e-3;
const LONGEST: f64 = 0.1;
/// A step should move each output by this many of its last digits.
const DIGITS_MOVED: f64 = 100.0;

/// A number's shortest decimal form: 0.0125 is 1.25e-2, with 3 digits and the exponent -2.
struct Decimal {
    digits: i32,
    exponent: i32,
}

fn decimal(value: f64) -> Decimal {
    let text = format!("{:e}", value.abs());
    let (mantissa, exponent) = text.split_once('e').unwrap_or_default();
    Decimal {
        digits: mantissa.replace('.', "").len() as i32,
        exponent: exponent.parse().unwrap_or(0),
    }
}

/// The step to begin with: longer if the response is evidently rounded.
pub(super) fn first_step(precision: Precision, response: &[f64]) -> f64 {
    let looks_rounded = || response.iter().all(|&value| decimal(value).digits <= 6);
    if precision == Precision::Unknown && looks_rounded() { 0.01 } else { SHORTEST }
}

/// The step to take next. `probes` are the responses of designs that lay one `step` from the design
/// that gave `response`.
pub(super) fn next_step(
    problem: &dyn Problem,
    response: &[f64],
    probes: &[&[f64]],
    step: f64,
) -> f64 {
    if problem.precision() == Precision::Full {
        return SHORTEST;
    }
    let definition = problem.definition();
    // How far an output's most responsive row moved, in units of its last digit.
    let digits_moved = |rows: Range<usize>| {
        let moved = |row: usize| probes.iter().map(move |probe| (probe[row] - response[row]).abs());
        let row = rows.max_by(|a, b| moved(*a).sum::<f64>().total_cmp(&moved(*b).sum()))?;
        // A value may end in zeros by chance, so the finest last digit counts. `last_digit` is its
        // power of ten.
        let values = probes
            .iter()
            .map(|probe| probe[row])
            .chain([response[row]])
            .filter(|&value| value != 0.0);
        let last_digit =
            values.map(decimal).map(|Decimal { digits, exponent }| exponent - digits + 1).min()?;
        Some(moved(row).fold(0.0, f64::max) / 10_f64.powi(last_digit)).filter(|&moved| moved > 0.0)
    };
    let outputs = definition
        .curves()
        .map(|(_, rows)| rows)
        .chain(definition.constraint_range().map(|row| row..row + 1));
    // An output that did not move at all may be constant, so it counts only if none did.
    let least = outputs.filter_map(digits_moved).reduce(f64::min).unwrap_or(1.0);
    (step * DIGITS_MOVED / least).clamp(SHORTEST, LONGEST)
}
