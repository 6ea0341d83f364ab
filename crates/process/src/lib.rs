//! Better machine settings from a table of production, after "Multi-objective process parameter
//! optimization with reinforcement learning".
//!
//! A [`History`] is a process file with its tables. [`train`] makes an [`Advisor`] from it, and
//! [`advise`] gives that advisor's new settings for a table.
//!
//! A row is a slice of each input's value in its own unit: the continuous settings, the categorical
//! ones, and then what is observed. A category is its level's number, and a missing value is NaN.

mod advice;
mod advice_table;
mod advising;
mod advisor;
mod agent;
mod case;
mod cautions;
mod centers;
mod columns;
mod cross_validation;
mod effect;
mod ensemble;
mod environment;
mod export;
mod file;
mod history;
mod join;
mod labels;
mod learners;
mod limits;
mod merits;
mod objective;
mod plant;
mod polish;
mod quality;
mod reader;
mod region;
mod screening;
mod selection;
mod skill;
mod split;
mod stage;
mod stationarity;
mod support;
mod training;

pub use advice::{Advice, Method, Status};
pub use advice_table::AdviceTable;
pub use advising::{AdviceFigures, Advised, Advising, advise};
pub use advisor::Advisor;
pub use cautions::OBSERVATIONAL;
pub use columns::{Input, Inputs};
pub use file::{
    AgentTable, ConstraintTable, Goal, Label, LimitTable, ObjectiveTable, OneOrMore, ProcessFile,
    Terms,
};
pub use history::History;
pub use join::Joined;
pub use merits::Merits;
pub use objective::{Aim, Objective};
pub use plant::Plant;
pub use skill::Skill;
pub use split::Split;
pub use stationarity::Stationarity;
pub use training::{Trained, TrainingFigures, train};
