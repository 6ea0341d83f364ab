//! Scoring an objective's model on held-out rows.

use foundation::statistics::quantile;
use learn::{Scores, softmax};
use serde::Serialize;

use crate::effect::{least_share, settings_add_skill};
use crate::ensemble::Ensemble;
use crate::{Aim, History, Objective};

/// The share of further measurements that an interval is to hold.
const COVERAGE: f64 = 0.9;

/// How well an objective is predicted on held-out rows.
#[derive(Clone, Debug, Serialize)]
pub struct Skill {
    /// `linear`, `network` or `blend`.
    pub model: &'static str,
    /// `r2`, or `accuracy` for a class.
    pub measure: &'static str,
    /// The model's score by that measure.
    pub score: f64,
    /// The score of the training rows' mean, or of their commonest class.
    pub mean: f64,
    /// The score of the best model that is not given the settings. Null with nothing observed.
    pub observed_alone: Option<f64>,
    /// The score again if it is on long stretches of rows, as it is where the settings drift and no order is given.
    pub in_stretches: Option<f64>,
    /// The root mean square error, in the objective's unit. Null for a class.
    pub rmse: Option<f64>,
    /// Nine in ten measurements lay this near their prediction. Null for a class.
    pub interval: Option<f64>,
    /// How many rows were scored.
    pub rows: usize,
    /// Whether it is better than luck. If not, advice leaves it out.
    pub has_skill: bool,
    /// Whether it is also better than luck against the observed inputs alone. If not, advice leaves it out.
    pub settings_add_skill: bool,
    /// For each row, the value or the class's number from a model that did not see it. NaN if it is not scored.
    #[serde(skip)]
    pub predicted: Vec<f64>,
}

impl Skill {
    /// Scores the `ensemble` of one of a history's objectives. The `baseline` is not given the settings.
    pub(crate) fn new(
        history: &History,
        index: usize,
        model: &'static str,
        ensemble: &Ensemble,
        baseline: Option<&Ensemble>,
    ) -> Self {
        let objective = &history.objectives[index];
        let measured = &history.measured[index];
        let score_of = |predicted: &[f64]| score(objective, &known_pairs(predicted, measured));
        let predicted = predictions(objective, &ensemble.outputs);
        let pairs = known_pairs(&predicted, measured);
        let score = score_of(&predicted);

        let explained_share = match objective.aim {
            Aim::Class { wanted, .. } => {
                wanted_class_r2(objective, wanted, &ensemble.outputs, measured)
            }
            _ => score,
        };
        let has_skill = explained_share > least_share(pairs.len());
        let baseline = baseline.map(|baseline| baseline.outputs.as_slice());
        let is_number = !objective.is_class();
        Self {
            model,
            measure: if is_number { "r2" } else { "accuracy" },
            score,
            mean: score_of(&constant_predictions(history, index)),
            observed_alone: baseline.map(|outputs| score_of(&predictions(objective, outputs))),
            in_stretches: history.split.has_drift.then_some(score),
            rmse: is_number.then(|| Scores::of(pairs.iter().copied()).rmse),
            interval: is_number.then(|| conformal_interval(&pairs)),
            rows: pairs.len(),
            has_skill,
            settings_add_skill: has_skill
                && settings_add_skill(history, index, &ensemble.outputs, baseline),
            predicted,
        }
    }

    /// In a few words, why advice leaves the objective out, if it does.
    pub fn lack(&self) -> Option<&'static str> {
        match (self.has_skill, self.settings_add_skill) {
            (false, _) => Some("no skill"),
            (true, false) => Some("settings add no skill"),
            (true, true) => None,
        }
    }
}

/// From a model's outputs to each row's value in its own unit, or to its likeliest class's number.
fn predictions(objective: &Objective, outputs: &[f32]) -> Vec<f64> {
    let prediction = |outputs: &[f32]| {
        if objective.is_class() && !outputs[0].is_nan() {
            place_of_greatest(outputs) as f64
        } else {
            objective.value(outputs[0].into())
        }
    };
    outputs.chunks(objective.width()).map(prediction).collect()
}

/// What a model without inputs predicts: the mean of each fold's training rows, or their commonest class.
fn constant_predictions(history: &History, index: usize) -> Vec<f64> {
    let objective = &history.objectives[index];
    let measured = &history.measured[index];
    let mut predicted = vec![f64::NAN; measured.len()];
    for fold in history.split.each_fold() {
        let values = fold.training.iter().map(|&row| measured[row]).filter(|value| !value.is_nan());
        let constant = if objective.is_class() {
            let mut counts = vec![0.0; objective.width()];
            values.for_each(|class| counts[class as usize] += 1.0);
            place_of_greatest(&counts) as f64
        } else {
            values.clone().sum::<f64>() / values.count() as f64
        };
        for &row in &fold.scored {
            predicted[row] = constant;
        }
    }
    predicted
}

fn place_of_greatest(values: &[f32]) -> usize {
    (0..values.len()).max_by(|&a, &b| values[a].total_cmp(&values[b])).unwrap_or(0)
}

/// The prediction and the measurement of each row that has both.
fn known_pairs(predicted: &[f64], measured: &[f64]) -> Vec<(f64, f64)> {
    let pairs = predicted.iter().copied().zip(measured.iter().copied());
    pairs.filter(|(predicted, measured)| !predicted.is_nan() && !measured.is_nan()).collect()
}

/// R², or for a class the share of the rows that are predicted rightly.
fn score(objective: &Objective, pairs: &[(f64, f64)]) -> f64 {
    if objective.is_class() {
        let right = pairs.iter().filter(|(predicted, measured)| predicted == measured).count();
        right as f64 / pairs.len() as f64
    } else {
        Scores::of(pairs.iter().copied()).r2
    }
}

/// The half-width that covers further rows like these. Conformal prediction takes the quantile of
/// the n errors at the coverage times (n + 1) / n.
fn conformal_interval(pairs: &[(f64, f64)]) -> f64 {
    let count = pairs.len() as f64;
    let errors = pairs.iter().map(|(predicted, measured)| (predicted - measured).abs());
    quantile(errors, COVERAGE * (count + 1.0) / count)
}

/// The R² of the wanted class's probability. Unlike accuracy it sees skill at a class that is rare,
/// and none in telling the others apart.
fn wanted_class_r2(objective: &Objective, wanted: usize, logits: &[f32], measured: &[f64]) -> f64 {
    let mut pairs = Vec::new();
    for (logits, &class) in logits.chunks(objective.width()).zip(measured) {
        if !logits[0].is_nan() && !class.is_nan() {
            let mut probabilities = logits.to_vec();
            softmax(&mut probabilities);
            pairs.push((f64::from(probabilities[wanted]), f64::from(class == wanted as f64)));
        }
    }
    Scores::of(pairs).r2
}
