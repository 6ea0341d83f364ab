//! How far each number of a build may stray from the design: the `[tolerances]` table.

use std::ops::Range;

use indexmap::IndexMap;
use input::{Invalid, did_you_mean};
use search::tolerance::{Distribution, Tolerance, Tolerances};
use search::{Build, Scatter, Variable};
use suspension::Parameters;

use crate::file::ToleranceEntry;
use crate::variables::{Variables, on_right};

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
    /// Whether both corners of a build have the same errors.
    pub is_mirrored: bool,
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
                "corners" if parameters.is_some() => tolerances.is_mirrored = is_mirrored(entry)?,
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
            let rule = named(key).or_else(|| named(on_right(key)));
            if let Some(rule) = rule.or_else(|| named(group_of(key)?)) {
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

    /// The scatter on the built-in solver, which simulates every source of error in so many corners.
    pub fn on_solver(&self, corners: usize) -> Scatter {
        match corners * self.sources.list.len() {
            0 => Scatter::None,
            sources => Scatter::Simulated { sources },
        }
    }

    /// All the suspension's numbers in one corner of each build. A build has the right corner's
    /// errors, and then any of the left corner.
    pub fn apply(&self, variables: &Variables, builds: &[Build], corner: usize) -> Vec<Vec<f64>> {
        let sources = self.sources.list.len();
        let values_of = |Build { design, errors }: &Build| {
            let errors = &errors[corner * sources..][..sources];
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
        if rule.is_percent && group_of(key) == Some("points") {
            return Err("a share of a coordinate depends on the origin; give this in mm".into());
        } else if ![1, slots.len()].contains(&rule.sizes.len()) {
            let or_three = if slots.len() > 1 { ", or three as [x, y, z]" } else { "" };
            return Err(format!("give one number{or_three}"));
        }
        let mut sources = Vec::new();
        for (axis, slot) in slots.clone().enumerate() {
            let size = rule.sizes[axis % rule.sizes.len()];
            let mut source = Tolerance {
                name: Variables::name_of(key, axis, slots.len()),
                variables: Vec::new(),
                size: if rule.is_percent { size / 100.0 } else { size },
                is_relative: rule.is_percent,
            };
            if let Some(parameters) = parameters {
                self.check_range(&source, key, slot, variables, parameters)?;
            }
            if let Some(variable) = self.variable_for(&source, key, slot, &slots, variables) {
                source.variables.push(variable);
                sources.push(source);
            }
        }
        // One percentage is one common factor: a harder batch of rubber is harder along every axis.
        if rule.is_percent && rule.sizes.len() == 1 && !sources.is_empty() {
            let variables = sources.iter().map(|source| source.variables[0]).collect();
            sources = vec![Tolerance { name: key.to_owned(), variables, ..sources.swap_remove(0) }];
        }
        self.sources.list.extend(sources);
        Ok(())
    }

    /// Refuses a tolerance that could take the number at `slot` out of its valid range, in the given
    /// design or at a variable's bounds.
    fn check_range(
        &self,
        source: &Tolerance,
        key: &str,
        slot: usize,
        variables: &Variables,
        parameters: &Parameters,
    ) -> Result<(), String> {
        let varied = variables.at_slot(slot).map(|index| &variables.list[index]);
        let bounds = varied.into_iter().flat_map(|variable| [variable.lower, variable.upper]);
        for value in bounds.chain([variables.values[slot]]) {
            let farthest = self.sources.distribution.largest_error() * source.around(value).abs();
            let [least, most] = [value - farthest, value + farthest];
            if let Some(rule) = [least, most].iter().find_map(|&end| parameters.refusal(key, end)) {
                let name = &source.name;
                return Err(format!(
                    "builds would have `{name}` from {least} to {most}; keep it {rule}"
                ));
            }
        }
        Ok(())
    }

    /// The index of the variable that a source moves: the study's own, or else a new one among the
    /// other values. It is `None` if the source cannot move the number at `slot`.
    fn variable_for(
        &mut self,
        source: &Tolerance,
        key: &str,
        slot: usize,
        slots_of_key: &Range<usize>,
        variables: &Variables,
    ) -> Option<usize> {
        let own = variables.at_slot(slot);
        let start = variables.values[slot];
        let width = source.around(start).abs();
        let (lower, upper) = (start - width, start + width);
        if source.size == 0.0 {
            return None;
        } else if own.is_some() || lower == upper {
            return own;
        }
        self.other_values.push(OtherValue {
            variable: Variable { name: source.name.clone(), lower, upper, start, hard_point: None },
            slot,
            key: key.to_owned(),
            slots_of_key: slots_of_key.clone(),
        });
        Some(variables.list.len() + self.other_values.len() - 1)
    }
}

/// The key that stands for this one and all of its kind.
fn group_of(key: &str) -> Option<&'static str> {
    match on_right(key).split_once('.')? {
        ("points", _) => Some("points"),
        ("bushings", rest) if rest.ends_with(".scale") => Some("bushings"),
        _ => None,
    }
}

fn is_mirrored(entry: &ToleranceEntry) -> Result<bool, Invalid> {
    match entry {
        ToleranceEntry::Text(name) if name.eq_ignore_ascii_case("mirrored") => Ok(true),
        ToleranceEntry::Text(name) if name.eq_ignore_ascii_case("independent") => Ok(false),
        _ => Err(Invalid::new("tolerances.corners", "use \"independent\" or \"mirrored\"")),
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
