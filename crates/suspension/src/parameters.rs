//! Every physical number of a suspension in one list, so that a study can vary any of them.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;
use input::Invalid;

/// A number's index in the list of values. For a point or another triple it is that of the x.
pub(crate) type Slot = usize;

/// The values that a number may take.
#[derive(Clone, Copy, Debug)]
pub enum Domain {
    /// Any finite number.
    Any,
    /// Above zero.
    Positive,
    /// Zero or more.
    NotNegative,
    /// From the first number to the second.
    Between(f64, f64),
}

/// A suspension's numbers, found by their keys in the file. Defaults are among them.
#[derive(Clone, Debug, Default)]
pub struct Parameters {
    /// Shared by all variants of a suspension, so that a clone copies only the values.
    entries: Arc<IndexMap<String, Entry>>,
    pub(crate) values: Vec<f64>,
}

#[derive(Clone, Debug)]
struct Entry {
    slots: Range<usize>,
    domain: Domain,
}

impl Parameters {
    /// All numbers in one list. A variant of the suspension is a changed copy of these.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The same numbers, to change without any check.
    pub fn values_mut(&mut self) -> &mut [f64] {
        &mut self.values
    }

    /// Every key, such as `points.lca_front` or `spring.preload_N`.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    /// Where a key's one or three numbers are among the values.
    pub fn slots(&self, key: &str) -> Option<Range<usize>> {
        self.entries.get(key).map(|entry| entry.slots.clone())
    }

    /// A key's one or three numbers.
    pub fn get(&self, key: &str) -> Option<&[f64]> {
        self.slots(key).map(|slots| &self.values[slots])
    }

    /// Every key with its one or three numbers.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[f64])> {
        self.entries.iter().map(|(key, entry)| (key.as_str(), &self.values[entry.slots.clone()]))
    }

    /// Each hard point's name and position.
    pub(crate) fn points(&self) -> impl Iterator<Item = (&str, [f64; 3])> {
        self.iter().filter_map(|(key, numbers)| {
            Some((key.strip_prefix("points.")?, numbers.try_into().ok()?))
        })
    }

    /// The rule that `value` would break at a key, such as "above zero", if it would break one.
    pub fn refusal(&self, key: &str, value: f64) -> Option<String> {
        /// Far above any real part, and far below overflow in the solver.
        const LARGEST: f64 = 1e12;
        match self.entries.get(key)?.domain {
            _ if value.is_nan() || value.abs() > LARGEST => Some(format!("within ±{LARGEST:e}")),
            Domain::Positive if value <= 0.0 => Some("above zero".to_owned()),
            Domain::NotNegative if value < 0.0 => Some("zero or more".to_owned()),
            Domain::Between(least, most) if !(least..=most).contains(&value) => {
                Some(format!("between {least} and {most}"))
            }
            _ => None,
        }
    }

    /// Appends a key's numbers, checks them against their domain, and returns the first one's slot.
    pub fn add(&mut self, key: &str, numbers: &[f64], domain: Domain) -> Result<Slot, Invalid> {
        let first = self.values.len();
        self.values.extend_from_slice(numbers);
        let entry = Entry { slots: first..self.values.len(), domain };
        Arc::make_mut(&mut self.entries).insert(key.to_owned(), entry);
        match numbers.iter().find_map(|&number| self.refusal(key, number)) {
            Some(rule) => Err(Invalid::new(key, format!("make this {rule}"))),
            None => Ok(first),
        }
    }

    /// The values that a key's numbers may take.
    pub fn domain(&self, key: &str) -> Domain {
        self.entries.get(key).map_or(Domain::Any, |entry| entry.domain)
    }

    /// The name of the point at a slot.
    pub(crate) fn point_name(&self, slot: Slot) -> &str {
        let key = self.entries.iter().find(|(_, entry)| entry.slots.start == slot);
        key.and_then(|(key, _)| key.strip_prefix("points.")).unwrap_or_default()
    }
}
