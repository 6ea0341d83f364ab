//! Limits on values that the model computes: the `[constraints]` table.

use indexmap::IndexMap;
use input::Invalid;

use crate::file::RangeEntry;

/// A constraint as an engineer reads it: a quantity, and the limit on it.
#[derive(Clone, Debug, PartialEq)]
pub struct Constraint {
    /// The rule in words, which is its name in the problem's definition.
    pub rule: String,
    /// The quantity's unit; empty for a ratio, or if an outside simulator computes it.
    pub unit: String,
    /// The limit.
    pub limit: f64,
    /// Whether the quantity must stay at or below the limit, and not at or above it.
    pub is_upper: bool,
    /// The parts or the hard points that it is about, if it is a constraint on packaging.
    pub subjects: Vec<String>,
}

impl Constraint {
    /// A gap of at least `least_mm`.
    pub(crate) fn gap(rule: String, least_mm: f64, subjects: &[&str]) -> Self {
        let subjects = subjects.iter().map(|&name| name.to_owned()).collect();
        Self { rule, unit: "mm".into(), limit: least_mm, is_upper: false, subjects }
    }

    /// The quantity's worst value over the motion, in a design that is `excess` past the limit.
    pub fn worst_value(&self, excess: f64) -> f64 {
        if self.is_upper { self.limit + excess } else { self.limit - excess }
    }
}

/// One side of a range.
#[derive(Clone, Debug)]
pub(crate) struct Limit {
    /// The value's name.
    pub name: String,
    bound: f64,
    is_upper: bool,
}

impl Limit {
    pub fn all(entries: &IndexMap<String, RangeEntry>) -> Result<Vec<Self>, Invalid> {
        let mut limits = Vec::new();
        for (name, entry) in RangeEntry::by_key(entries) {
            let invalid = || {
                Invalid::new(
                    format!("constraints.{name}"),
                    "give `min`, `max` or both, as { min = 0, max = 250 }",
                )
            };
            let RangeEntry::Table(table) = entry else { return Err(invalid()) };
            let [min, max] = ["min", "max"].map(|side| {
                if let Some(RangeEntry::Number(bound)) = table.get(side) {
                    Some(*bound)
                } else {
                    None
                }
            });
            if table.is_empty()
                || table.len() > min.iter().chain(&max).count()
                || min.zip(max).is_some_and(|(min, max)| min >= max)
            {
                return Err(invalid());
            }
            for (bound, is_upper) in [(min, false), (max, true)] {
                limits.extend(bound.map(|bound| Self { name: name.clone(), bound, is_upper }));
            }
        }
        Ok(limits)
    }

    /// How far a value is past the limit; negative within it.
    pub fn excess(&self, value: f64) -> f64 {
        if self.is_upper { value - self.bound } else { self.bound - value }
    }

    /// How far a quantity that ranges between these extremes is past the limit.
    pub fn worst_excess(&self, [least, greatest]: [f64; 2]) -> f64 {
        self.excess(if self.is_upper { greatest } else { least })
    }

    /// The constraint, with a rule such as `stress <= 250`.
    pub fn constraint(&self, unit: &str) -> Constraint {
        let rule =
            format!("{} {} {}", self.name, if self.is_upper { "<=" } else { ">=" }, self.bound);
        let (limit, is_upper) = (self.bound, self.is_upper);
        Constraint { rule, unit: unit.into(), limit, is_upper, subjects: Vec::new() }
    }
}
