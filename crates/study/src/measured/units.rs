//! Converts a rig's units to those of the model's inputs and outputs.

use foundation::units::{Quantity, Unit};

/// How many of the model's unit `ours` the unit spelled `theirs` is, if it measures the same thing.
pub(super) fn size_in(ours: &str, theirs: &str) -> Option<f64> {
    let theirs = theirs.trim();
    if let Some((our_top, our_bottom)) = ours.split_once('/') {
        let theirs = theirs.to_lowercase().replace("_per_", "/").replace(" per ", "/");
        let (top, bottom) = theirs.split_once('/')?;
        return Some(size_in(our_top, top)? / size_in(our_bottom, bottom)?);
    }
    match (ours, theirs.to_lowercase().as_str()) {
        // Alignment sheets give toe in minutes of arc, and spell them as minutes of time.
        ("deg", "min" | "'") => size_of(Quantity::Angle, "arcmin"),
        ("deg", _) => size_of(Quantity::Angle, theirs),
        ("mm", _) => size_of(Quantity::Length, theirs),
        ("N", _) => size_of(Quantity::Force, theirs),
        ("Nm", _) => torque_in_newton_meters(theirs),
        ("%", "%" | "pct" | "percent") | ("", "" | "-" | "1" | "mm/mm" | "in/in") => Some(1.0),
        _ => None,
    }
}

fn size_of(quantity: Quantity, text: &str) -> Option<f64> {
    Unit::of(quantity, text).map(|unit| unit.size)
}

/// A torque is spelled as a force and a length in either order: `Nm`, `kN·m`, `ft-lbf`.
fn torque_in_newton_meters(text: &str) -> Option<f64> {
    let product = |force, length| {
        Some(size_of(Quantity::Force, force)? * size_of(Quantity::Length, length)? / 1e3)
    };
    let mut splits = text.char_indices().map(|(index, _)| text.split_at(index));
    // The length comes first only in imperial units. `mN` is a force, and no torque.
    let is_imperial = text.to_lowercase().contains("lb");
    splits.find_map(|(first, second)| {
        product(first, second).or(product(second, first).filter(|_| is_imperial))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn compound_units_convert_and_other_quantities_do_not() {
        let known = [
            ("deg", "min", 1.0 / 60.0),
            ("Nm", "Nmm", 1e-3),
            ("Nm", "kN·m", 1e3),
            ("Nm", "ft-lbf", 1.355_818),
            ("N/mm", "lbf/in", 0.175_127),
            ("Nm/deg", "Nm_per_rad", 0.017_453_3),
        ];
        for (ours, theirs, size) in known {
            assert!((size_in(ours, theirs).unwrap() / size - 1.0).abs() < 1e-5, "{theirs}");
        }
        assert_eq!([size_in("deg", "mm"), size_in("Nm", "N"), size_in("N/mm", "N")], [None; 3]);
    }
}
