//! A process file as it is typed. `docs/process-file.md` describes each key.

use std::path::PathBuf;

use indexmap::IndexMap;
use input::{Error, Invalid, Source};
use serde::Deserialize;

const MOST_INPUTS: usize = 500;
const MOST_OBJECTIVES: usize = 50;

/// A process file, checked as far as that needs no data.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProcessFile {
    pub(crate) data: OneOrMore<PathBuf>,
    pub(crate) sheet: Option<String>,
    pub(crate) join_on: Option<String>,
    pub(crate) controllable: Vec<String>,
    #[serde(default)]
    pub(crate) observed: Vec<String>,
    #[serde(default)]
    pub(crate) categorical: Vec<String>,
    pub(crate) max_distance: Option<f64>,
    pub(crate) order_by: Option<String>,
    pub(crate) group_by: Option<OneOrMore<String>>,
    pub(crate) objectives: IndexMap<String, ObjectiveTable>,
    #[serde(default)]
    pub(crate) limits: IndexMap<String, LimitTable>,
    #[serde(default)]
    pub(crate) constraints: Vec<ConstraintTable>,
    #[serde(default)]
    pub(crate) agent: AgentTable,
}

#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "give a name in quotation marks, or a list of them")]
pub(crate) enum OneOrMore<T> {
    One(T),
    More(Vec<T>),
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ObjectiveTable {
    pub target: Option<f64>,
    pub goal: Option<Goal>,
    pub class: Option<Label>,
    pub priority: Option<f64>,
    pub tolerance: Option<f64>,
    pub limit: Option<f64>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Goal {
    #[serde(alias = "minimise", alias = "min")]
    Minimize,
    #[serde(alias = "maximise", alias = "max")]
    Maximize,
}

#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "give the class as it stands in the table")]
pub(crate) enum Label {
    Text(String),
    Number(f64),
    Truth(bool),
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LimitTable {
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub max_change: Option<f64>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ConstraintTable {
    pub sum: Terms,
    pub equals: Option<f64>,
    pub min: Option<f64>,
    pub max: Option<f64>,
}

#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "give a list of columns, or a factor for each, as { a = 1, b = -2 }")]
pub(crate) enum Terms {
    Names(Vec<String>),
    Factors(IndexMap<String, f64>),
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct AgentTable {
    pub updates: Option<usize>,
    #[serde(default)]
    pub learned_critics: bool,
}

impl<T> OneOrMore<T> {
    pub fn as_slice(&self) -> &[T] {
        match self {
            Self::One(one) => std::slice::from_ref(one),
            Self::More(more) => more,
        }
    }
}

impl Label {
    pub fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Number(number) => number.to_string(),
            Self::Truth(truth) => truth.to_string(),
        }
    }
}

impl ProcessFile {
    /// Reads it; an error points at the line.
    pub fn from_source(source: &Source) -> Result<Self, Error> {
        let file: Self = source.parse()?;
        file.check().map_err(|invalid| source.error(invalid))?;
        Ok(file)
    }

    /// Whether a limit or a constraint names this column, which makes it a number.
    pub(crate) fn bounds(&self, column: &str) -> bool {
        let summed = self.constraints.iter().flat_map(|constraint| match &constraint.sum {
            Terms::Names(names) => names.iter().collect::<Vec<_>>(),
            Terms::Factors(factors) => factors.keys().collect(),
        });
        let is_it = |name: &String| table::find_name("column", name, [column].into_iter()).is_ok();
        self.limits.keys().chain(summed).any(is_it)
    }

    fn check(&self) -> Result<(), Invalid> {
        let (tables, inputs) =
            (self.data.as_slice().len(), self.controllable.len() + self.observed.len());
        Invalid::unless(tables > 0, "data", "name a table")?;
        Invalid::unless(
            tables == 1 || self.join_on.is_some(),
            "data",
            "name the column that these tables share in `join_on`",
        )?;
        Invalid::unless(
            !self.controllable.is_empty(),
            "controllable",
            "name the settings that advice may change",
        )?;
        Invalid::unless(
            inputs <= MOST_INPUTS,
            "observed",
            &format!("give at most {MOST_INPUTS} inputs"),
        )?;
        let advice = format!("give between 1 and {MOST_OBJECTIVES}, as `[objectives.NAME]`");
        Invalid::unless(
            (1..=MOST_OBJECTIVES).contains(&self.objectives.len()),
            "objectives",
            &advice,
        )?;
        let is_share = self.max_distance.is_none_or(|distance| distance > 0.0 && distance <= 1.0);
        Invalid::unless(is_share, "max_distance", "make this above 0 and at most 1")?;
        let updates = self.agent.updates.unwrap_or(1);
        Invalid::unless(
            (1..=1_000_000).contains(&updates),
            "agent.updates",
            "make this between 1 and 1000000",
        )
    }
}
