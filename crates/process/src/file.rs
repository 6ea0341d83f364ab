//! A process file as it is typed. `docs/process-file.md` describes each key.

use std::path::PathBuf;

use indexmap::IndexMap;
use input::{Error, Invalid, Source};
use serde::{Deserialize, Serialize};

const MOST_INPUTS: usize = 500;
const MOST_OBJECTIVES: usize = 50;

/// A process file's keys. [`History`](crate::History) is the model that it describes.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct ProcessFile {
    /// The table of production, or several to join.
    pub data: OneOrMore<PathBuf>,
    /// The sheet, if the tables are workbooks with several.
    pub sheet: Option<String>,
    /// The column that several tables share.
    pub join_on: Option<String>,
    /// The settings that advice may change.
    pub controllable: Vec<String>,
    /// The inputs that are known beforehand, and cannot be changed.
    #[serde(default)]
    pub observed: Vec<String>,
    /// The inputs whose numbers are codes.
    #[serde(default)]
    pub categorical: Vec<String>,
    /// The largest Gower distance by which advice may move the settings.
    pub max_distance: Option<f64>,
    /// A column of times. The models are then scored on the latest rows.
    pub order_by: Option<String>,
    /// The columns that name a batch, whose rows are held out together.
    pub group_by: Option<OneOrMore<String>>,
    /// What is wanted of each quality, by its column.
    pub objectives: IndexMap<String, ObjectiveTable>,
    /// Limits on continuous settings, by their columns.
    #[serde(default)]
    pub limits: IndexMap<String, LimitTable>,
    /// Limits on sums of inputs.
    #[serde(default)]
    pub constraints: Vec<ConstraintTable>,
    /// How the agent is trained.
    #[serde(default)]
    pub agent: AgentTable,
}

/// A name, or a list of them.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(untagged, expecting = "give a name in quotation marks, or a list of them")]
pub enum OneOrMore<T> {
    /// One name.
    One(T),
    /// A list.
    More(Vec<T>),
}

/// `[objectives.NAME]`, with one of `target`, `goal` and `class`.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct ObjectiveTable {
    /// The value that is wanted.
    pub target: Option<f64>,
    /// Whether less or more is wanted.
    pub goal: Option<Goal>,
    /// The class that is wanted.
    pub class: Option<Label>,
    /// How much it counts beside the others, from 0.01 to 1.
    pub priority: Option<f64>,
    /// The miss of a target, or the probability of another class, that needs no advice.
    pub tolerance: Option<f64>,
    /// For a goal, the value that is good enough.
    pub limit: Option<f64>,
}

/// Which way a quality should go.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    /// Less is better.
    #[serde(alias = "minimise", alias = "min")]
    Minimize,
    /// More is better.
    #[serde(alias = "maximise", alias = "max")]
    Maximize,
}

/// A class, as it stands in the table.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(untagged, expecting = "give the class as it stands in the table")]
pub enum Label {
    /// Such as `"good"`.
    Text(String),
    /// Such as `1`.
    Number(f64),
    /// `true` or `false`.
    Truth(bool),
}

/// An entry of `[limits]`, in the setting's own unit.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct LimitTable {
    /// The least value that advice may give.
    pub min: Option<f64>,
    /// The greatest value that advice may give.
    pub max: Option<f64>,
    /// The most by which advice may change a row's value.
    pub max_change: Option<f64>,
}

/// `[[constraints]]`. With neither `equals`, `min` nor `max`, each row keeps its own sum.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct ConstraintTable {
    /// What is added up.
    pub sum: Terms,
    /// The value that the sum must have.
    pub equals: Option<f64>,
    /// The sum's least value.
    pub min: Option<f64>,
    /// The sum's greatest value.
    pub max: Option<f64>,
}

/// The terms of a sum.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(untagged, expecting = "give a list of columns, or a factor for each, as { a = 1, b = -2 }")]
pub enum Terms {
    /// Columns that each count once.
    Names(Vec<String>),
    /// Columns with their factors.
    Factors(IndexMap<String, f64>),
}

/// `[agent]`.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct AgentTable {
    /// How often the policy is updated. By default that grows with the number of settings.
    pub updates: Option<usize>,
    /// Whether critics are learned, as in the paper, in place of using the rewards themselves.
    #[serde(default)]
    pub learned_critics: bool,
}

impl Terms {
    /// Each column with its factor.
    pub(crate) fn factors(&self) -> Vec<(&str, f64)> {
        match self {
            Self::Names(names) => names.iter().map(|name| (name.as_str(), 1.0)).collect(),
            Self::Factors(factors) => {
                factors.iter().map(|(name, &factor)| (name.as_str(), factor)).collect()
            }
        }
    }
}

impl<T> OneOrMore<T> {
    pub(crate) fn as_slice(&self) -> &[T] {
        match self {
            Self::One(one) => std::slice::from_ref(one),
            Self::More(more) => more,
        }
    }
}

impl Label {
    pub(crate) fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Number(number) => number.to_string(),
            Self::Truth(truth) => truth.to_string(),
        }
    }
}

impl ProcessFile {
    /// Reads it, and checks it as far as that needs no data.
    pub fn from_source(source: &Source) -> Result<Self, Error> {
        let file: Self = source.parse()?;
        file.check().map_err(|invalid| source.error(invalid))?;
        Ok(file)
    }

    /// Whether a limit or a constraint names this column, which makes it a number.
    pub(crate) fn bounds(&self, column: &str) -> bool {
        let is_it = |name: &str| table::find_name("column", name, [column].into_iter()).is_ok();
        let mut summed = self.constraints.iter().flat_map(|constraint| constraint.sum.factors());
        self.limits.keys().any(|name| is_it(name)) || summed.any(|(name, _)| is_it(name))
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
