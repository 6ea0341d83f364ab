//! What a study may change, and between which bounds.

use std::ops::Range;

use indexmap::IndexMap;
use input::{Invalid, did_you_mean};
use search::Variable;
use serde::Serialize;
use suspension::Parameters;

use crate::file::{Numbers, RangeEntry};

/// The methods' work and memory grow with the square of this, or faster.
const MOST_VARIABLES: usize = 500;

/// A value of the model that a study varies: one number, or three for x, y and z.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct VariedValue {
    /// Its key, such as `points.lca_outer`.
    pub key: String,
    /// Its numbers as the files give them.
    pub given: Vec<f64>,
    /// For each number, its place among a design's variables, unless it is fixed.
    pub variables: Vec<Option<usize>>,
}

/// The variables, and where each goes among the model's numbers.
#[derive(Clone, Debug, Default)]
pub(crate) struct Variables {
    /// One for each number that can move.
    pub list: Vec<Variable>,
    /// The model's numbers as given: a suspension's, or else the study's own. A *slot* is an index here.
    pub values: Vec<f64>,
    /// Each variable's slot.
    pub slots: Vec<usize>,
    /// Each key, with all of its slots.
    pub keys: Vec<(String, Range<usize>)>,
}

impl Variables {
    /// With no suspension's `parameters`, the keys are the study's own.
    pub fn new(
        entries: &IndexMap<String, RangeEntry>,
        parameters: Option<&Parameters>,
    ) -> Result<Self, Invalid> {
        let values = parameters.map_or(Vec::new(), |parameters| parameters.values().to_vec());
        let mut variables = Self { values, ..Self::default() };
        for (key, entry) in RangeEntry::by_key(entries) {
            variables.add(&key, entry, parameters)?;
            let advice = format!("give at most {MOST_VARIABLES}");
            Invalid::unless(variables.list.len() <= MOST_VARIABLES, "variables", &advice)?;
        }
        Ok(variables)
    }

    /// Adds a variable at a slot of the model's numbers, with its key and all the slots of that key.
    pub fn push(&mut self, variable: Variable, slot: usize, key: (String, Range<usize>)) {
        self.list.push(variable);
        self.slots.push(slot);
        if !self.keys.contains(&key) {
            self.keys.push(key);
        }
    }

    /// The model's numbers with a design in place.
    pub fn apply(&self, design: &[f64]) -> Vec<f64> {
        let mut values = self.values.clone();
        self.slots.iter().zip(design).for_each(|(&slot, &value)| values[slot] = value);
        values
    }

    /// The model's numbers for each of several designs.
    pub fn apply_all(&self, designs: &[Vec<f64>]) -> Vec<Vec<f64>> {
        designs.iter().map(|design| self.apply(design)).collect()
    }

    /// The design that changes nothing.
    pub fn given(&self) -> Vec<f64> {
        self.slots.iter().map(|&slot| self.values[slot]).collect()
    }

    /// Each key with its numbers in a design, the fixed ones too.
    pub fn named(&self, design: &[f64]) -> IndexMap<&str, Numbers> {
        let values = self.apply(design);
        let numbers = |slots: &Range<usize>| match values[slots.clone()] {
            [number] => Numbers::One(number),
            ref numbers => Numbers::Three(numbers.to_vec()),
        };
        self.keys.iter().map(|(key, slots)| (key.as_str(), numbers(slots))).collect()
    }

    pub fn varied_values(&self) -> Vec<VariedValue> {
        let varied = |(key, slots): &(String, Range<usize>)| VariedValue {
            key: key.clone(),
            given: self.values[slots.clone()].to_vec(),
            variables: slots
                .clone()
                .map(|slot| self.slots.iter().position(|&it| it == slot))
                .collect(),
        };
        self.keys.iter().map(varied).collect()
    }

    /// Gives keys other numbers: the inverse of [`Self::named`].
    pub fn set(&mut self, named: &IndexMap<String, Numbers>) -> Result<(), Invalid> {
        for (key, numbers) in named {
            let slots = self.keys.iter().find(|(known, _)| known == key).map(|(_, slots)| slots);
            let Some(slots) = slots.filter(|slots| slots.len() == numbers.as_slice().len()) else {
                return Err(Invalid::new(key, "the study has no variable of this name and size"));
            };
            self.values[slots.clone()].copy_from_slice(numbers.as_slice());
        }
        Ok(())
    }

    /// The name of one number of a key that has so many `axes`.
    pub fn name_of(key: &str, axis: usize, axes: usize) -> String {
        if axes == 1 { key.to_owned() } else { format!("{key}.{}", ["x", "y", "z"][axis]) }
    }

    fn add(
        &mut self,
        key: &str,
        entry: &RangeEntry,
        parameters: Option<&Parameters>,
    ) -> Result<(), Invalid> {
        let invalid = |message: String| Invalid::new(format!("variables.{key}"), message);
        let RangeEntry::Table(table) = entry else {
            return Err(invalid(
                "give bounds, as { within = 40 } or { min = 0.8, max = 1.2 }".into(),
            ));
        };
        let slots = match parameters {
            Some(_) if table.contains_key("start") => {
                Err("the suspension file gives the start; remove `start`".into())
            }
            Some(parameters) => parameters.slots(key).ok_or_else(|| {
                format!(
                    "the suspension has no such value; {}",
                    did_you_mean(key, parameters.keys())
                )
            }),
            None => self.declare(table),
        };
        let slots = slots.map_err(invalid)?;
        if self.keys.iter().any(|(other, _)| other == key) {
            return Err(invalid("this is given twice; remove one".into()));
        }
        let hard_point = key.starts_with("points.").then_some(self.keys.len());
        for (axis, slot) in slots.clone().enumerate() {
            let value = self.values[slot];
            let (lower, upper) = bounds(table, value, axis, slots.len()).map_err(invalid)?;
            if let Some(rule) =
                [lower, upper].iter().find_map(|&bound| parameters?.refusal(key, bound))
            {
                return Err(invalid(format!(
                    "this ranges from {lower} to {upper}; keep it {rule}"
                )));
            }
            if !(upper - lower).is_finite()
                || parameters.is_none() && !(lower..=upper).contains(&value)
            {
                return Err(invalid(format!(
                    "`start` {value} is not within a finite range, {lower} to {upper}"
                )));
            } else if lower < upper {
                self.list.push(Variable {
                    name: Self::name_of(key, axis, slots.len()),
                    lower,
                    upper,
                    start: value.clamp(lower, upper),
                    hard_point,
                });
                self.slots.push(slot);
            } else if lower != value {
                return Err(invalid(format!(
                    "this is fixed at {lower}, but the suspension has {value}; change it there"
                )));
            }
        }
        self.keys.push((key.to_owned(), slots));
        Ok(())
    }

    /// Gives one of the study's own variables its slots. It starts midway unless it says otherwise.
    fn declare(&mut self, table: &IndexMap<String, RangeEntry>) -> Result<Range<usize>, String> {
        let axes =
            if table.values().any(|entry| matches!(entry, RangeEntry::List(_))) { 3 } else { 1 };
        for axis in 0..axes {
            let number = |name| number(table, name, axis, axes);
            let middle = number("min")?.zip(number("max")?).map(|(min, max)| min.midpoint(max));
            self.values.push(
                number("start")?
                    .or(middle)
                    .ok_or("give `min` and `max`, or `start` and `within`")?,
            );
        }
        Ok(self.values.len() - axes..self.values.len())
    }
}

/// A key's number for one of the entry's axes.
fn number(
    table: &IndexMap<String, RangeEntry>,
    name: &str,
    axis: usize,
    axes: usize,
) -> Result<Option<f64>, String> {
    match table.get(name) {
        None => Ok(None),
        Some(RangeEntry::Number(number)) => Ok(Some(*number)),
        Some(RangeEntry::List(list)) if list.len() == axes => Ok(Some(list[axis])),
        Some(_) if axes == 1 => Err(format!("give one number for `{name}`")),
        Some(_) => Err(format!("give one number for `{name}`, or three as [x, y, z]")),
    }
}

/// One entry's bounds, around its given `value`.
fn bounds(
    table: &IndexMap<String, RangeEntry>,
    value: f64,
    axis: usize,
    axes: usize,
) -> Result<(f64, f64), String> {
    const KEYS: [&str; 6] = ["within", "min", "max", "minus", "plus", "start"];
    if let Some(name) = table.keys().find(|name| !KEYS.contains(&name.as_str())) {
        return Err(format!("unknown key `{name}`; {}", did_you_mean(name, KEYS)));
    }
    let number = |name| number(table, name, axis, axes);
    let (lower, upper) = match (
        number("within")?,
        number("min")?,
        number("max")?,
        number("minus")?,
        number("plus")?,
    ) {
        (Some(within), None, None, None, None) if within >= 0.0 => (value - within, value + within),
        (None, Some(min), Some(max), None, None) => (min, max),
        (None, None, None, Some(minus), Some(plus)) if minus >= 0.0 && plus >= 0.0 => {
            (value - minus, value + plus)
        }
        _ => return Err(
            "give `within`, or `min` and `max`, or `minus` and `plus`; distances are zero or more"
                .into(),
        ),
    };
    if lower > upper {
        Err(format!("`min` {lower} is above `max` {upper}; swap them"))
    } else {
        Ok((lower, upper))
    }
}
