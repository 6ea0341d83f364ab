//! `jounce process train`: models and an agent from a history.

use std::fmt;
use std::path::PathBuf;

use indexmap::IndexMap;
use input::Model;
use process::{Advisor, Aim, History, Merits, Method, Skill};
use search::Observer;
use serde::Serialize;
use table::Csv;

use super::{OBSERVATIONAL, cautions};
use crate::jobs::{Common, interrupted, shown, stage};
use crate::store::Folder;
use crate::{Error, report};

/// What to train on.
#[derive(Clone, Debug, clap::Args)]
pub struct Options {
    /// The process file
    pub process: PathBuf,
}

/// The outcome of a training.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// The model's folder.
    pub out: PathBuf,
    /// The rows that were learned from.
    pub rows: usize,
    /// Which rows the models were scored on.
    pub split: &'static str,
    /// Each objective's model.
    pub objectives: IndexMap<String, Skill>,
    /// For the 100 worst of the scored rows, by `both`, `agent` and `gradient`.
    pub worst_rows: IndexMap<&'static str, Merits>,
    /// Why there is no advice, if there is none.
    pub shortfall: Option<String>,
    /// What to know before trusting it.
    pub warnings: Vec<String>,
}

/// Writes the model, each scored row's prediction, the summary and the report.
pub fn run(options: &Options, common: &Common, observer: Observer) -> Result<Summary, Error> {
    let history = History::read(&options.process)?;
    let folder = Folder::create(
        common.out.as_deref(),
        "process",
        [Advisor::FILE, "split.csv", "summary.json", "report.html"],
    )?;
    let trained = process::train(&history, common.seed, &mut stage(observer, "training"))
        .ok_or_else(interrupted)?;
    let methods =
        [("both", Method::Both), ("agent", Method::Agent), ("gradient", Method::Gradient)];
    let worst =
        methods.map(|(name, method)| (name, trained.advisor.advise_worst(&history, method)));

    let names = history.objectives.iter().map(|objective| objective.name.clone());
    let objectives: IndexMap<_, _> = names.zip(trained.skills.iter().cloned()).collect();
    let (warnings, shortfall) = cautions(&trained.advisor);
    let summary = Summary {
        out: folder.path().to_owned(),
        rows: history.places.len(),
        split: history.split.name,
        warnings: [warnings, history.warnings.clone()].concat(),
        objectives,
        worst_rows: worst
            .iter()
            .filter(|_| shortfall.is_none())
            .map(|(name, advice)| (*name, Merits::of(advice)))
            .collect(),
        shortfall,
    };
    folder.write(Advisor::FILE, &input::versioned(&trained.advisor))?;
    folder.write("split.csv", split_table(&history, &trained.skills).as_str())?;
    folder.write_summary(&summary)?;
    folder.write(
        "report.html",
        &report::process(&options.process, &history, &trained, &worst[0].1, &summary),
    )?;
    Ok(summary)
}

/// Enough to score another program on the same split.
fn split_table(history: &History, skills: &[Skill]) -> Csv {
    let names = history.objectives.iter().map(|objective| format!("{}_predicted", objective.name));
    let mut csv = Csv::with_header(["row".to_owned(), "fold".to_owned()].into_iter().chain(names));
    for (row, (&place, &fold)) in history.places.iter().zip(&history.split.folds).enumerate() {
        csv.numbers(&[place as f64 + 1.0, fold.into()]);
        for (objective, skill) in history.objectives.iter().zip(skills) {
            match (&objective.aim, skill.predicted[row]) {
                (Aim::Class { levels, .. }, class @ 0.0..) => csv.text(&levels[class as usize]),
                (_, value) => csv.number(value),
            };
        }
        csv.end_row();
    }
    csv
}

impl crate::jobs::Summary for Summary {
    fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn shortfall(&self) -> Option<String> {
        self.shortfall.clone()
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let title = format!("On {}", self.split);
        let width =
            self.objectives.keys().map(|name| name.chars().count()).fold(title.len(), usize::max);
        writeln!(
            f,
            "{title:<width$}  {:<9}{:>10}{:>10}{:>16}  model",
            "", "score", "mean", "observed alone"
        )?;
        for (name, skill) in &self.objectives {
            let [score, mean, alone] = [Some(skill.score), Some(skill.mean), skill.observed_alone]
                .map(|score| score.map_or("-".to_owned(), shown));
            let model = skill.lack().unwrap_or(skill.model);
            writeln!(
                f,
                "{name:<width$}  {:<9}{score:>10}{mean:>10}{alone:>16}  {model}",
                skill.measure
            )?;
        }
        if let Some(merits) = self.worst_rows.get("both") {
            let (removed, distance) = (100.0 * merits.removed_share, merits.distance);
            writeln!(
                f,
                "\nFor the worst rows, advice is predicted to remove {removed:.0}% of the deviation, at a distance of {distance:.3}.\n{OBSERVATIONAL}"
            )?;
        }
        write!(f, "\nReport: {}", self.out.join("report.html").display())
    }
}
