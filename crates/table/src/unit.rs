//! A column's unit, in the form that stored models keep.

use foundation::units::{self, Quantity};
use serde::{Deserialize, Serialize};

/// Sizes that differ by less than this share are one unit. Stored models have the pound of force
/// to ten digits only.
const SAME_SIZE: f64 = 1e-9;

/// A unit that can be converted.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub struct Unit {
    /// What it measures.
    pub quantity: Quantity,
    /// How many SI units it is.
    pub size: f64,
}

impl PartialEq for Unit {
    fn eq(&self, other: &Self) -> bool {
        self.quantity == other.quantity && (self.size - other.size).abs() <= SAME_SIZE * self.size
    }
}

impl Unit {
    /// The unit that is spelled so, in any letter case.
    pub fn named(symbol: &str) -> Option<Self> {
        // Without their punctuation, `N·s` and `m_s` would be taken for units of time.
        if symbol.trim().contains(|letter: char| !letter.is_alphanumeric() && letter != '/') {
            return None;
        }
        let unit = units::Unit::recognize(symbol)?;
        Some(Self { quantity: unit.quantity, size: unit.si_size() })
    }

    /// The unit that ends a name of several words, as in `Force (N)` and `velocity_m_per_s`.
    pub(crate) fn ending(name: &str) -> Option<Self> {
        let name =
            name.to_lowercase().replace("_per_", "/").replace(" per ", "/").replace("m_s", "m/s");
        let words = name.split(|letter: char| !letter.is_alphanumeric() && letter != '/');
        Self::named(words.filter(|word| !word.is_empty()).skip(1).last()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_unit_equals_the_same_unit_read_today() {
        let stored = |quantity, size| Some(Unit { quantity, size });
        assert_eq!(Unit::named("lbs"), stored(Quantity::Force, 4.448_221_615));
        assert_eq!(Unit::named("kip"), stored(Quantity::Force, 4_448.221_615));
        assert_eq!(Unit::ending("speed_in_per_sec"), stored(Quantity::Velocity, 0.0254));
        assert_ne!(Unit::named("daN"), Unit::named("kgf"));
        assert_ne!(Unit::named("mm"), Unit::named("ms"));
    }

    #[test]
    fn a_product_of_units_is_not_taken_for_a_prefixed_one() {
        assert_eq!(["N·s", "m s", "m_s"].map(Unit::named), [None; 3]);
    }
}
