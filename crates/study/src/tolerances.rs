//! How far each number of a build may stray from the design: the `[tolerances]` table.

use std::ops::Range;

use indexmap::IndexMap;
use input::{Invalid, did_you_mean};
use search::tolerance::{Distribution, Tolerance, Tolerances};
use search::{Build, Scatter, Variable};
use suspension::Parameters;

use crate::file::ToleranceEntry;
use crate::variables::Variables;

const ADVICE: &str = "give plus or minus, as 0.5 or [1, 1, 0.5], or a share, as { percent = 10 }";
/// Finding the highest yield takes work in proportion to this times the variables.
const MOST_TOLERANCES: usize = 500;

/// One key of the table.
#[derive(Clone, Debug)]
struct Rule {
    key: String,
    /// Plus or minus: one number, or one for each axis.
    sizes: Vec<f64>,
    is_percent: bool,
}

/// A number of the model that has a tolerance, and is no variable of the study.
#[derive(Clone, Debug)]
pub(crate) struct OtherValue {
    /// The number as a variable whose bounds are its tolerance.
    pub variable: Variable,
    /// Its index among the model's numbers.
    pub slot: usize,
    pub key: String,
    pub slots_of_key: Range<usize>,
}

/// A study's tolerances, checked against its model.
#[derive(Clone, Debug, Default)]
pub(crate) struct StudyTolerances {
    /// The sources of error. They number the study's variables first, and then the other values.
    pub sources: Tolerances,
    pub other_values: Vec<OtherValue>,
    description: String,
}

impl StudyTolerances {
    /// If the table names no value, every hard point has plus or minus 1 mm.
    pub fn new(
        table: &IndexMap<String, ToleranceEntry>,
        variables: &Variables,
        parameters: Option<&Parameters>,
    ) -> Result<Self, Invalid> {
        let (mut tolerances, mut rules) = (Self::default(), Vec::new());
        for (key, entry) in table {
            match key.as_str() {
                "distribution" => tolerances.sources.distribution = distribution(entry)?,
                _ => read(key, entry, &mut rules)?,
            }
        }
        let keys: IndexMap<_, _> = match parameters {
            Some(all) => all.keys().filter_map(|key| Some((key, all.slots(key)?))).collect(),
            None => {
                variables.keys.iter().map(|(key, slots)| (key.as_str(), slots.clone())).collect()
            }
        };
        for Rule { key, .. } in &rules {
            let is_known = keys.keys().any(|&known| known == key || group_of(known) == Some(key));
            let advice = format!("the model has no such value; {}", did_you_mean(key, keys.keys()));
            Invalid::unless(is_known, format!("tolerances.{key}"), &advice)?;
        }
        let is_assumed = rules.is_empty();
        if is_assumed {
            rules.push(Rule { key: "points".into(), sizes: vec![1.0], is_percent: false });
        }
        for (&key, slots) in &keys {
            let named = |name: &str| rules.iter().find(|rule| rule.key == name);
            if let Some(rule) = named(key).or_else(|| named(group_of(key)?)) {
                (tolerances.add(rule, key, slots.clone(), variables, parameters))
                    .map_err(|message| Invalid::new(format!("tolerances.{}", rule.key), message))?;
            }
        }
        let (count, advice) =
            (tolerances.sources.list.len(), format!("give at most {MOST_TOLERANCES}"));
        Invalid::unless(count <= MOST_TOLERANCES || is_assumed, "tolerances", &advice)?;
        tolerances.description = describe(&rules, is_assumed, tolerances.sources.distribution);
        Ok(tolerances)
    }

    /// The tolerances and their distribution, in words.
    pub fn in_words(&self) -> &str {
        &self.description
    }

    /// The scatter on the built-in solver, which simulates every source of error.
    pub fn on_solver(&self) -> Scatter {
        match self.sources.list.len() {
            0 => Scatter::None,
            sources => Scatter::Simulated { sources },
        }
    }

    /// All the suspension's numbers in each build.
    pub fn apply(&self, variables: &Variables, builds: &[Build]) -> Vec<Vec<f64>> {
        let values_of = |Build { design, errors }: &Build| {
            let others = self.other_values.iter().map(|other| other.variable.start);
            let whole: Vec<_> = design.iter().copied().chain(others).collect();
            let built = self.sources.with_errors(&whole, errors);
            let mut values = variables.apply(&built);
            for (other, &value) in self.other_values.iter().zip(&built[design.len()..]) {
                values[other.slot] = value;
            }
            values
        };
        builds.iter().map(values_of).collect()
    }

    /// A design's builds with each of its own variables off in turn. The effect of any other value
    /// would cost an outside simulator further calls, so it is left out.
    pub fn of_variables(&self, design: &[f64]) -> Scatter {
        let mut own = self.sources.clone();
        own.list.iter_mut().for_each(|source| source.variables.retain(|&at| at < design.len()));
        own.list.retain(|source| !source.variables.is_empty());
        if own.list.is_empty() {
            Scatter::None
        } else {
            Scatter::Designs(own.one_deviation_off(design))
        }
    }

    /// Adds the sources of error that a rule gives the numbers of one key.
    fn add(
        &mut self,
        rule: &Rule,
        key: &str,
        slots: Range<usize>,
        variables: &Variables,
        parameters: Option<&Parameters>,
    ) -> Result<(), String> {
        if rule.is_percent && key.starts_with("points.") {
            return Err("a share of a coordinate depends on the origin; give this in mm".into());
        } else if ![1, slots.len()].contains(&rule.sizes.len()) {
            let or_three = if slots.len() > 1 { ", or three as [x, y, z]" } else { "" };
            return Err(format!("give one number{or_three}"));
        }
        // A harder batch of rubber is harder along every axis.
        let together = rule.is_percent && rule.sizes.len() == 1;
        for (axis, slot) in slots.clone().enumerate() {
            let name = Variables::name_of(key, axis, slots.len());
            let size =
                rule.sizes[axis % rule.sizes.len()] / if rule.is_percent { 100.0 } else { 1.0 };
            let mut tolerance = Tolerance {
                name: name.clone(),
                variables: Vec::new(),
                size,
                is_relative: rule.is_percent,
            };
            let (start, own) =
                (variables.values[slot], variables.slots.iter().position(|&it| it == slot));
            let bounds =
                own.iter().flat_map(|&own| [variables.list[own].lower, variables.list[own].upper]);
            for value in bounds.chain([start]) {
                let farthest =
                    self.sources.distribution.largest_error() * tolerance.around(value).abs();
                let ends = [value - farthest, value + farthest];
                if let Some(rule) = ends.iter().find_map(|&end| parameters?.refusal(key, end)) {
                    let [least, most] = ends;
                    return Err(format!(
                        "builds would have `{name}` from {least} to {most}; keep it {rule}"
                    ));
                }
            }
            let width = tolerance.around(start).abs();
            let (lower, upper) = (start - width, start + width);
            if size == 0.0 || own.is_none() && lower == upper {
                continue;
            }
            let index = own.unwrap_or_else(|| {
                let variable = Variable { name, lower, upper, start, hard_point: None };
                self.other_values.push(OtherValue {
                    variable,
                    slot,
                    key: key.to_owned(),
                    slots_of_key: slots.clone(),
                });
                variables.list.len() + self.other_values.len() - 1
            });
            match self.sources.list.last_mut().filter(|last| together && last.name == key) {
                Some(last) => last.variables.push(index),
                None => {
                    tolerance.variables.push(index);
                    if together {
                        tolerance.name = key.to_owned();
                    }
                    self.sources.list.push(tolerance);
                }
            }
        }
        Ok(())
    }
}

/// The key that stands for this one and all of its kind.
fn group_of(key: &str) -> Option<&'static str> {
    match key.split_once('.')? {
        ("points", _) => Some("points"),
        ("bushings", rest) if rest.ends_with(".scale") => Some("bushings"),
        _ => None,
    }
}

fn distribution(entry: &ToleranceEntry) -> Result<Distribution, Invalid> {
    match entry {
        ToleranceEntry::Text(name) if name.eq_ignore_ascii_case("uniform") => {
            Ok(Distribution::Uniform)
        }
        ToleranceEntry::Text(name) if name.eq_ignore_ascii_case("normal") => {
            Ok(Distribution::Normal)
        }
        _ => Err(Invalid::new("tolerances.distribution", "use \"uniform\" or \"normal\"")),
    }
}

/// Appends the rules of an entry, which is several if its key was typed without quotes.
fn read(key: &str, entry: &ToleranceEntry, rules: &mut Vec<Rule>) -> Result<(), Invalid> {
    let invalid = |message: &str| Err(Invalid::new(format!("tolerances.{key}"), message));
    let (sizes, is_percent) = match entry {
        ToleranceEntry::Size(sizes) => (sizes, false),
        ToleranceEntry::Table(table) => {
            match table.first().map(|(name, entry)| (name.as_str(), entry)) {
                Some((name @ ("within" | "percent"), ToleranceEntry::Size(sizes)))
                    if table.len() == 1 =>
                {
                    (sizes, name == "percent")
                }
                Some(("within" | "percent" | "min" | "max" | "minus" | "plus", _)) | None => {
                    return invalid(ADVICE);
                }
                _ => {
                    return table
                        .iter()
                        .try_for_each(|(name, it)| read(&format!("{key}.{name}"), it, rules));
                }
            }
        }
        ToleranceEntry::Text(_) => return invalid(ADVICE),
    };
    if !sizes.as_slice().iter().all(|size| (0.0..=1e12).contains(size)) {
        return invalid("a tolerance is plus or minus; make it between 0 and 1e12");
    } else if rules.iter().any(|rule| rule.key == key) {
        return invalid("this is given twice; remove one");
    } else if key == "bushings" && !is_percent {
        return invalid("give this as a share of each bushing's force, as { percent = 10 }");
    }
    rules.push(Rule { key: key.to_owned(), sizes: sizes.as_slice().to_vec(), is_percent });
    Ok(())
}

fn describe(rules: &[Rule], is_assumed: bool, distribution: Distribution) -> String {
    let in_words = |Rule { key, sizes, is_percent }: &Rule| {
        let size = if let [one] = sizes[..] { one.to_string() } else { format!("{sizes:?}") };
        let unit = if *is_percent {
            "%"
        } else if key.starts_with("points") {
            " mm"
        } else {
            ""
        };
        let what = match key.as_str() {
            "points" => "each coordinate of every hard point",
            "bushings" => "every bushing",
            key => key,
        };
        format!("±{size}{unit} on {what}")
    };
    let list = rules.iter().map(in_words).collect::<Vec<_>>().join(", ");
    let why = if is_assumed { ", since the study lists no [tolerances]" } else { "" };
    let spread = match distribution {
        Distribution::Uniform => "uniform",
        Distribution::Normal => "normal, with the tolerance at 3 sigma",
    };
    format!("{list}{why}; {spread}")
}
