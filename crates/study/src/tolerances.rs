//! How far each number of a build may stray from the design: the `[tolerances]` table.

use std::ops::Range;

use indexmap::IndexMap;
use input::{Error, Invalid, Source, did_you_mean};
use search::tolerance::{Distribution, Tolerance, Tolerances};
use search::{Build, Scatter, Variable};
use serde::Deserialize;
use suspension::Parameters;

use crate::Study;
use crate::variables::{Numbers, Variables};

const ADVICE: &str = "give plus or minus, as 0.5 or [1, 1, 0.5], or a share, as { percent = 10 }";
/// Finding the highest yield takes work in proportion to this times the variables.
const MOST_TOLERANCES: usize = 500;

/// A value under `[tolerances]`. Tables nest when a dotted key is typed without its quotes.
#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "give a tolerance, as 0.5, [1, 1, 0.5] or { percent = 10 }")]
pub(crate) enum Entry {
    Size(Numbers),
    Text(String),
    Table(IndexMap<String, Entry>),
}

/// One key of the table.
#[derive(Clone, Debug)]
struct Rule {
    key: String,
    sizes: Vec<f64>,
    is_percent: bool,
}

/// A study's tolerances, checked against its model.
#[derive(Clone, Debug, Default)]
pub(crate) struct StudyTolerances {
    /// Their variables count on from the study's own through `added`.
    sources: Tolerances,
    /// The values that have a tolerance and are no variable, each with its key and its slot.
    added: Vec<(Variable, String, Range<usize>, usize)>,
    /// The tolerances in words.
    description: String,
}

impl StudyTolerances {
    /// If the table names no value, every hard point has plus or minus 1 mm.
    pub fn new(
        table: &IndexMap<String, Entry>,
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
            let others = self.added.iter().map(|(variable, ..)| variable.start);
            let whole: Vec<_> = design.iter().copied().chain(others).collect();
            let built = self.sources.with_errors(&whole, errors);
            let mut values = variables.apply(&built);
            for (&(.., slot), &value) in self.added.iter().zip(&built[design.len()..]) {
                values[slot] = value;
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
            return Err(["give one number", "give one number, or three as [x, y, z]"]
                [usize::from(slots.len() > 1)]
            .into());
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
                let reach = self.sources.distribution.reach() * tolerance.around(value).abs();
                let ends = [value - reach, value + reach];
                if let Some(rule) = ends.iter().find_map(|&end| parameters?.refusal(key, end)) {
                    let [least, most] = ends;
                    return Err(format!(
                        "builds would have `{name}` from {least} to {most}; keep it {rule}"
                    ));
                }
            }
            let room = tolerance.around(start).abs();
            let (lower, upper) = (start - room, start + room);
            if size == 0.0 || own.is_none() && lower == upper {
                continue;
            }
            let index = own.unwrap_or_else(|| {
                let variable = Variable { name, lower, upper, start, hard_point: None };
                self.added.push((variable, key.to_owned(), slots.clone(), slot));
                variables.list.len() + self.added.len() - 1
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

fn distribution(entry: &Entry) -> Result<Distribution, Invalid> {
    match entry {
        Entry::Text(name) if name.eq_ignore_ascii_case("uniform") => Ok(Distribution::Uniform),
        Entry::Text(name) if name.eq_ignore_ascii_case("normal") => Ok(Distribution::Normal),
        _ => Err(Invalid::new("tolerances.distribution", "use \"uniform\" or \"normal\"")),
    }
}

fn read(key: &str, entry: &Entry, rules: &mut Vec<Rule>) -> Result<(), Invalid> {
    let invalid = |message: &str| Err(Invalid::new(format!("tolerances.{key}"), message));
    let (sizes, is_percent) = match entry {
        Entry::Size(sizes) => (sizes, false),
        Entry::Table(table) => match table.first().map(|(name, entry)| (name.as_str(), entry)) {
            Some((name @ ("within" | "percent"), Entry::Size(sizes))) if table.len() == 1 => {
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
        },
        Entry::Text(_) => return invalid(ADVICE),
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
    let spread = ["uniform", "normal, with the tolerance at 3 sigma"][distribution as usize];
    format!("{list}{why}; {spread}")
}

/// A study in which every value that has a tolerance can be varied.
#[derive(Debug)]
pub struct Toleranced {
    /// Its variables are the study's own, and then the other values that have a tolerance, each
    /// with that as its bounds.
    pub study: Study,
    /// How many variables are the study's own. There may be none.
    pub own_variables: usize,
    /// The tolerances, on those variables.
    pub tolerances: Tolerances,
}

impl Toleranced {
    /// A study at the design that its files give, or else at `design`: a suspension file or, for
    /// a study that has none, the variables as a run writes them.
    pub fn new(source: Source, design: Option<Source>) -> Result<Self, Error> {
        let has_suspension = source.values().iter().any(|(key, _)| key == "suspension");
        let (suspension, variables) = if has_suspension { (design, None) } else { (None, design) };
        let mut study = Study::assemble(source, suspension)?;
        if let Some(design) = variables {
            study.variables.set(&design.parse()?).map_err(|invalid| design.error(invalid))?;
        }
        let own_variables = study.variables.list.len();
        for (variable, key, slots, slot) in std::mem::take(&mut study.tolerances.added) {
            study.definition.variables.push(variable.clone());
            study.variables.list.push(variable);
            study.variables.slots.push(slot);
            if study.variables.keys.iter().all(|(other, _)| *other != key) {
                study.variables.keys.push((key, slots));
            }
        }
        Ok(Self { tolerances: study.tolerances.sources.clone(), study, own_variables })
    }

    /// Refuses a study that has no tolerance, or nothing that a build could miss.
    pub fn check(&self) -> Result<(), Error> {
        let Study { definition, .. } = &self.study;
        let has_checks = definition.bands() + definition.constraints.len() > 0;
        let advice = "give a value a tolerance, as `\"KEY\" = 0.5` under [tolerances]";
        Invalid::unless(!self.tolerances.list.is_empty(), "tolerances", advice)
            .and(Invalid::unless(
                has_checks,
                "targets",
                "add a band or a constraint for builds to pass",
            ))
            .map_err(|invalid| self.study.source().error(invalid))
    }
}

impl Study {
    /// The tolerances and their distribution, in words.
    pub fn tolerances_in_words(&self) -> &str {
        &self.tolerances.description
    }
}
