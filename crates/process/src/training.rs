//! From a history to an advisor, with the evidence for it.

use std::path::PathBuf;

use foundation::frame::{Frame, Tables};
use foundation::progress::Observer;
use foundation::statistics::median;
use indexmap::IndexMap;
use serde::Serialize;
use strum::VariantArray;

use crate::cautions::{Cautions, cautions};
use crate::region::dot;
use crate::selection::Selection;
use crate::stage::Stage;
use crate::support::Support;
use crate::{Advice, Advisor, Aim, History, Merits, Method, Objective, Skill, agent};

/// The most rows on which the usual size of each objective's gradient is measured.
const GRADIENT_ROWS: usize = 2000;

/// An advisor, and the evidence for it. Its table `split` has each row's fold and held-out
/// predictions, which is enough to score another program on the same split.
#[derive(Clone, Debug)]
pub struct Trained {
    /// Its models have seen every row.
    pub advisor: Advisor,
    /// How well each of the history's objectives is predicted.
    pub skills: Vec<Skill>,
    /// The mean logarithm of the agent's reward as it learned.
    pub learning: Vec<f64>,
    /// The figures in brief.
    pub figures: TrainingFigures,
    /// The advice of [`Method::Both`] for the worst of the scored rows, from the worst.
    pub worst: Vec<Advice>,
    /// Each of the history's objectives, also those that the advisor leaves out.
    pub objectives: Vec<Objective>,
    /// Each of those objectives' measured value in each row.
    pub measured: Vec<Vec<f64>>,
    /// Where the process file stands. It is empty for one that was made in memory.
    pub file: PathBuf,
    /// Each row's place in the first table, and its fold.
    places: Vec<usize>,
    folds: Vec<u8>,
}

/// The outcome of a training, in brief.
#[derive(Clone, Debug, Serialize)]
pub struct TrainingFigures {
    /// How many rows were learned from.
    pub rows: usize,
    /// Which rows the models were scored on.
    pub split: &'static str,
    /// Each objective's model.
    pub objectives: IndexMap<String, Skill>,
    /// The merits for the 100 worst of the scored rows, by `both`, `agent` and `gradient`.
    pub worst_rows: IndexMap<&'static str, Merits>,
    /// Why there is no advice, if there is none.
    pub shortfall: Option<String>,
    /// What to know before trusting it.
    pub warnings: Vec<String>,
}

/// Chooses and scores the models, and trains the agent. Gives nothing if the observer stops it.
pub fn train(history: &History, seed: u64, observer: Observer) -> Option<Trained> {
    let mut stage = Stage::whole(observer);
    let selection = Selection::new(history, seed, &mut stage.part(0.0, 0.5))?;
    let mut advisor = advisor_without_agent(history, &selection, seed);
    let mut learning = Vec::new();
    let mut worst = Vec::new();
    let mut worst_rows = IndexMap::new();
    if !advisor.objectives.is_empty() {
        let (policy, rewards) = agent::train(&advisor, history, seed, &mut stage.part(0.6, 1.0))?;
        advisor.policy = Some(policy);
        learning = rewards;
        for &method in Method::VARIANTS {
            let advice = advisor.advise_worst(history, method);
            worst_rows.insert(method.into(), Merits::of(&advice));
            if method == Method::Both {
                worst = advice;
            }
        }
    }

    let Cautions { warnings, shortfall } = cautions(&advisor);
    let names = history.objectives.iter().map(|objective| objective.name.clone());
    let figures = TrainingFigures {
        rows: history.places.len(),
        split: history.split.name,
        objectives: names.zip(selection.skills.clone()).collect(),
        worst_rows,
        shortfall,
        warnings: [warnings, history.warnings.clone()].concat(),
    };
    Some(Trained {
        advisor,
        skills: selection.skills,
        learning,
        figures,
        worst,
        objectives: history.objectives.clone(),
        measured: history.measured.clone(),
        file: history.path().to_owned(),
        places: history.places.clone(),
        folds: history.split.folds.clone(),
    })
}

/// The advisor for the objectives to which the settings add skill.
fn advisor_without_agent(history: &History, selection: &Selection, seed: u64) -> Advisor {
    let mut kept = Vec::new();
    let mut objectives = Vec::new();
    let mut left_out = Vec::new();
    let mut without_effect = Vec::new();
    for (index, (objective, skill)) in history.objectives.iter().zip(&selection.skills).enumerate()
    {
        if skill.settings_add_skill {
            let mut objective = objective.clone();
            objective.interval = skill.interval.unwrap_or(0.0);
            // Without a tolerance, a miss counts once it exceeds the model's own error.
            let error = skill.rmse.map(|error| (error / objective.standard_deviation()).min(0.5));
            objective.allowed = objective.allowed.or(error);
            kept.push(index);
            objectives.push(objective);
        } else {
            left_out.push(objective.name.clone());
            if skill.has_skill {
                without_effect.push(objective.name.clone());
            }
        }
    }
    let quality = selection.refit(history, &kept, seed);
    let mut advisor = Advisor {
        inputs: history.inputs.clone(),
        join_on: history.join_on.clone(),
        objectives,
        left_out,
        without_effect,
        in_doubt: Vec::new(),
        limits: history.limits.clone(),
        support: Support::new(history, &quality.encoding),
        quality,
        gradient_scales: Vec::new(),
        policy: None,
    };
    advisor.gradient_scales = gradient_scales(&advisor, history);
    advisor
}

/// The paper's K for each objective: twice the median size of its gradient in the history.
fn gradient_scales(advisor: &Advisor, history: &History) -> Vec<f64> {
    let rows = history.places.len();
    let sample: Vec<_> = (0..rows).step_by(rows.div_ceil(GRADIENT_ROWS)).collect();
    let slopes = advisor.forecast(&history.picked(&sample), true, &mut Vec::new()).slopes;
    let count = advisor.objectives.len();
    let scale = |objective| {
        let gradients =
            slopes.chunks(history.inputs.continuous.max(1)).skip(objective).step_by(count);
        (2.0 * median(gradients.map(|gradient| dot(gradient, gradient).sqrt()))).max(1e-6)
    };
    (0..count).map(scale).collect()
}

impl Tables for Trained {
    fn tables(&self) -> Vec<(String, Frame)> {
        let mut frame = Frame::default()
            .integers("row", self.places.iter().map(|&place| place as i64 + 1))
            .integers("fold", self.folds.iter().map(|&fold| fold.into()));
        for (objective, skill) in self.objectives.iter().zip(&self.skills) {
            let name = format!("{}_predicted", objective.name);
            let predicted = skill.predicted.iter().copied();
            frame = match &objective.aim {
                Aim::Class { levels, .. } => {
                    let label = |class: f64| {
                        if class.is_nan() { "" } else { levels[class as usize].as_str() }
                    };
                    frame.texts(name, predicted.map(label))
                }
                _ => frame.numbers(name, predicted),
            };
        }
        vec![("split".to_owned(), frame)]
    }
}
