//! What a study may change, and between which bounds.

use std::ops::Range;

use indexmap::IndexMap;
use input::{Invalid, Source, did_you_mean};
use search::Variable;
use serde::Serialize;
use serde::de::IgnoredAny;
use suspension::Parameters;

use crate::extent::{Extent, extent, own_start};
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

/// The numbers of a model that a key names.
pub(crate) struct Named {
    /// The key, without any `.x`, `.y` or `.z`.
    pub key: String,
    /// The slots of that key.
    pub all_slots: Range<usize>,
    /// Those that are named.
    pub slots: Range<usize>,
}

impl Named {
    /// What a key names among a suspension's numbers.
    pub fn among(parameters: &Parameters, key: &str) -> Result<Self, String> {
        Self::by(key, |key| parameters.slots(key)).ok_or_else(|| {
            if Self::by(&key.replacen("left.", "", 1), |key| parameters.slots(key)).is_some() {
                return "the left corner has the right one's value; give it its own under [left]"
                    .into();
            }
            let model =
                if parameters.slots("mass.total_kg").is_some() { "car" } else { "suspension" };
            format!("the {model} has no such value; {}", did_you_mean(key, parameters.keys()))
        })
    }

    /// What a key names, where `slots_of` knows the whole keys.
    pub fn by(key: &str, slots_of: impl Fn(&str) -> Option<Range<usize>>) -> Option<Self> {
        if let Some(slots) = slots_of(key) {
            return Some(Self { key: key.into(), all_slots: slots.clone(), slots });
        }
        let (whole, axis) = key.rsplit_once('.')?;
        let all_slots = slots_of(whole).filter(|slots| slots.len() == 3)?;
        let slot = all_slots.start
            + ["x", "y", "z"].iter().position(|name| name.eq_ignore_ascii_case(axis))?;
        Some(Self { key: whole.into(), all_slots, slots: slot..slot + 1 })
    }

    fn name_of(&self, slot: usize) -> String {
        Variables::name_of(&self.key, slot - self.all_slots.start, self.all_slots.len())
    }
}

/// The key that a number of either corner, and of either axle of a car, has in a right corner's file.
pub(crate) fn on_right(key: &str) -> &str {
    let key = key.strip_prefix("front.").or(key.strip_prefix("rear.")).unwrap_or(key);
    key.strip_prefix("left.").unwrap_or(key)
}

/// The keys in a list such as `points.lca_front, lca_rear`. A name with no dot of its own takes the
/// place of the last name of the first key.
pub(crate) fn listed_in(list: &str) -> Vec<String> {
    let first = list.split(',').next().unwrap_or_default();
    let table = first.rfind('.').map_or("", |dot| &first[..=dot]);
    let whole =
        |name: &str| if name.contains('.') { name.to_owned() } else { format!("{table}{name}") };
    list.split(',').map(str::trim).map(whole).collect()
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
    /// The values that each variable may take, in rising order; none if it may take all within its bounds.
    pub allowed_values: Vec<Vec<f64>>,
    /// The slots that an entry names, also those that it fixes.
    listed_slots: Vec<usize>,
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
            let keys = if parameters.is_some() { listed_in(&key) } else { vec![key.clone()] };
            for own in keys {
                let at_entry = |invalid| Invalid { key: format!("variables.{key}"), ..invalid };
                variables.add(&own, entry, parameters).map_err(at_entry)?;
            }
            let advice = format!("give at most {MOST_VARIABLES}");
            Invalid::unless(variables.list.len() <= MOST_VARIABLES, "variables", &advice)?;
        }
        Ok(variables)
    }

    /// Adds a variable at a slot of the model's numbers, with its key and all the slots of that key.
    pub fn push(&mut self, variable: Variable, slot: usize, key: (String, Range<usize>)) {
        self.list.push(variable);
        self.slots.push(slot);
        self.allowed_values.push(Vec::new());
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
            ref numbers => Numbers::Several(numbers.to_vec()),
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

    /// Adds the variables of one entry. Its key may end in `.x`, `.y` or `.z` to name one of three numbers.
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
        let named = match parameters {
            Some(_) if table.contains_key("start") => {
                Err("the suspension file gives the start; remove `start`".into())
            }
            Some(parameters) => Named::among(parameters, key),
            None => self.declare(table).map(|slots| Named {
                key: key.into(),
                all_slots: slots.clone(),
                slots,
            }),
        };
        let named = named.map_err(invalid)?;
        if named.slots.clone().any(|slot| self.listed_slots.contains(&slot)) {
            return Err(invalid("this is given twice; remove one".into()));
        }
        self.listed_slots.extend(named.slots.clone());
        let key_index = self.index_of_key(&named);
        for (axis, slot) in named.slots.clone().enumerate() {
            let value = self.values[slot];
            let Extent { lower, upper, allowed } =
                extent(table, value, axis, named.slots.len()).map_err(invalid)?;
            if let Some(rule) =
                [lower, upper].iter().find_map(|&bound| parameters?.refusal(&named.key, bound))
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
                let hard_point = on_right(key).starts_with("points.").then_some(key_index);
                self.list.push(Variable {
                    name: named.name_of(slot),
                    lower,
                    upper,
                    start: value.clamp(lower, upper),
                    hard_point,
                });
                self.slots.push(slot);
                self.allowed_values.push(allowed);
            } else if lower != value {
                return Err(invalid(format!(
                    "this is fixed at {lower}, but the suspension has {value}; change it there"
                )));
            }
        }
        Ok(())
    }

    /// Makes a variable of a number that a rule moves, unless the study lists that number itself.
    pub fn add_follower(&mut self, named: &Named, slot: usize, bounds: [f64; 2]) {
        let [lower, upper] = bounds;
        if self.listed_slots.contains(&slot) || lower >= upper {
            return;
        }
        self.listed_slots.push(slot);
        // It is no hard point, since its move follows from the others' and should not count again.
        let start = self.values[slot].clamp(lower, upper);
        let variable =
            Variable { name: named.name_of(slot), lower, upper, start, hard_point: None };
        self.push(variable, slot, (named.key.clone(), named.all_slots.clone()));
    }

    /// Refuses to vary a bushing's stiffness along an axis for which the suspension has a table.
    pub fn refuse_tabled_axes(&self, suspension: &Source) -> Result<(), Invalid> {
        for variable in &self.list {
            let ["bushings", bushing, term, axis] =
                Vec::from_iter(on_right(&variable.name).split('.'))[..]
            else {
                continue;
            };
            let table =
                suspension.get::<IgnoredAny>(&format!("bushings.{bushing}.table_{axis}_mm_N"));
            let clashes = matches!(term, "stiffness_N_per_mm" | "cubic_N_per_mm3")
                && matches!(table, Ok(Some(_)));
            let advice = format!(
                "a table gives this bushing's force along {axis}; fix that axis here, and vary the bushing's `scale`"
            );
            Invalid::unless(!clashes, format!("variables.bushings.{bushing}.{term}"), &advice)?;
        }
        Ok(())
    }

    /// The variable at a slot, if that number can move.
    pub fn at_slot(&self, slot: usize) -> Option<usize> {
        self.slots.iter().position(|&own| own == slot)
    }

    /// The index of a key among the varied ones, to which it is added if it is new.
    fn index_of_key(&mut self, named: &Named) -> usize {
        self.keys.iter().position(|(key, _)| *key == named.key).unwrap_or_else(|| {
            self.keys.push((named.key.clone(), named.all_slots.clone()));
            self.keys.len() - 1
        })
    }

    /// Gives one of the study's own variables its slots. It starts midway unless it says otherwise.
    fn declare(&mut self, table: &IndexMap<String, RangeEntry>) -> Result<Range<usize>, String> {
        let has_triples = table
            .iter()
            .any(|(name, entry)| name != "values" && matches!(entry, RangeEntry::List(_)));
        let axes = if has_triples { 3 } else { 1 };
        for axis in 0..axes {
            self.values.push(own_start(table, axis, axes)?);
        }
        Ok(self.values.len() - axes..self.values.len())
    }
}
