//! Choosing each objective's model on the honest split, and scoring it there.

use std::ops::ControlFlow;

use learn::{Pass, Scores, softmax};
use rayon::prelude::*;
use serde::Serialize;

use crate::columns::Encoding;
use crate::effect::settings_add_skill;
use crate::learners::{Form, Learner, candidates};
use crate::quality::{Quality, Term};
use crate::{Aim, History, quantile, stream};

/// An objective's model is the mean of up to this many candidates.
const PICKS: usize = 3;
/// The share of the error that one more of them has to remove.
const WORTHWHILE: f64 = 0.01;
/// The least share of the error that a model with skill removes, and the least number of rows'
/// worth: the best of many models on few rows removes some by luck.
const LEAST_SKILL: (f64, f64) = (0.05, 12.0);
/// The candidates that are trained between two reports of progress.
const ROUND: usize = 16;

/// How well an objective is predicted on the honest split.
#[derive(Clone, Debug, Serialize)]
pub struct Skill {
    /// `linear`, `network` or `blend`.
    pub model: &'static str,
    /// `r2`, or `accuracy` for a class.
    pub measure: &'static str,
    /// The model's.
    pub score: f64,
    /// That of the training rows' mean, or of their commonest class.
    pub mean: f64,
    /// That of the best model that is not given the settings. Null with nothing observed.
    pub observed_alone: Option<f64>,
    /// The score again if it is on long stretches of rows, as it is where the settings drift and no order is given.
    pub in_stretches: Option<f64>,
    /// In the objective's unit. Null for a class.
    pub rmse: Option<f64>,
    /// Nine in ten measurements lay this near their prediction. Null for a class.
    pub interval: Option<f64>,
    /// The rows that were scored.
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
    /// In a few words, why advice leaves the objective out, if it does.
    pub fn lack(&self) -> Option<&'static str> {
        match (self.has_skill, self.settings_add_skill) {
            (false, _) => Some("no skill"),
            (true, false) => Some("settings add no skill"),
            (true, true) => None,
        }
    }
}

/// The candidates that were picked for an objective, and their mean outputs for each row.
struct Choice {
    picks: Vec<usize>,
    outputs: Vec<f32>,
}

pub(crate) struct Selection {
    learners: Vec<Learner>,
    picks: Vec<Vec<usize>>,
    pub skills: Vec<Skill>,
}

type Observer<'a> = &'a mut dyn FnMut(f64) -> ControlFlow<()>;

impl Selection {
    pub fn new(history: &History, seed: u64, observer: Observer) -> Option<Self> {
        let all = 0..history.objectives.len();
        let varying: Vec<_> =
            all.clone().filter(|&at| history.objectives[at].spread[1] > 0.0).collect();
        let learners = candidates(history, &varying);
        let settings = history.inputs.settings;
        let has_observed = settings < history.inputs.all.len();
        let share = if has_observed { 0.55 } else { 1.0 };
        let with_all = held_out(history, &learners, 0, seed, &mut |done| observer(share * done))?;
        // The baseline has the same candidates. With fewer, a setting that merely follows an observed
        // input would get the credit for what the baseline's models are too stiff to learn.
        let baselines = if has_observed { learners.as_slice() } else { &[] };
        let with_observed = held_out(history, baselines, settings, seed, &mut |done| {
            observer(share + (1.0 - share) * done)
        })?;
        let judge = |at: usize| {
            let choice = choose(history, at, &learners, &with_all);
            let alone = choose(history, at, baselines, &with_observed);
            let linear = choice
                .picks
                .iter()
                .filter(|&&pick| matches!(learners[pick].form, Form::Linear(_)))
                .count();
            let model = if linear == choice.picks.len() {
                "linear"
            } else if linear == 0 {
                "network"
            } else {
                "blend"
            };
            let observed_alone = has_observed.then(|| skill(history, at, &alone.outputs).score);
            let mut skill = Skill { model, observed_alone, ..skill(history, at, &choice.outputs) };
            let baseline = has_observed.then_some(alone.outputs.as_slice());
            skill.settings_add_skill &= settings_add_skill(history, at, &choice.outputs, baseline);
            (choice.picks, skill)
        };
        let (picks, skills) = all.map(judge).unzip();
        Some(Self { learners, picks, skills })
    }

    /// The picked models of some objectives, trained on every row.
    pub fn refit(&self, history: &History, objectives: &[usize], seed: u64) -> Quality {
        let mut needed: Vec<_> = objectives.iter().flat_map(|&at| self.picks[at].clone()).collect();
        needed.sort_unstable();
        needed.dedup();
        let (encoding, rows): (_, Vec<_>) = (
            Encoding::new(&history.inputs.all, &history.rows),
            (0..history.places.len()).collect(),
        );
        let features = encoding.features(&history.rows);
        let train = |&pick: &usize| {
            self.learners[pick].train(history, &rows, &features, &mut stream(seed, pick))
        };
        let terms = |&at: &usize| {
            let term = |pick: &usize| Term {
                network: needed.partition_point(|other| other < pick),
                output: self.learners[*pick].objectives.partition_point(|&other| other < at),
            };
            self.picks[at].iter().map(term).collect()
        };
        let networks = needed.par_iter().with_max_len(1).map(train).collect();
        Quality { encoding, networks, terms: objectives.iter().map(terms).collect() }
    }
}

/// Each learner's outputs for each row, from the fold that does not train on it, using the inputs from `first` on.
fn held_out(
    history: &History,
    learners: &[Learner],
    first: usize,
    seed: u64,
    observer: Observer,
) -> Option<Vec<Vec<f32>>> {
    let (folds, width) = (history.split.each(), |learner: &Learner| {
        learner.objectives.len() * history.objectives[learner.objectives[0]].width()
    });
    let mut outputs: Vec<_> = learners
        .iter()
        .map(|learner| vec![f32::NAN; history.places.len() * width(learner)])
        .collect();
    for (fold, (training, scored)) in folds.iter().enumerate().filter(|_| !learners.is_empty()) {
        let given = |rows: &[usize]| {
            rows.iter().flat_map(|&row| &history.row(row)[first..]).copied().collect::<Vec<_>>()
        };
        let encoding = Encoding::new(&history.inputs.all[first..], &given(training));
        let [known, asked] = [training, scored].map(|rows| encoding.features(&given(rows)));
        for (round, outputs) in outputs.chunks_mut(ROUND).enumerate() {
            observer(
                (fold as f64 + (round * ROUND) as f64 / learners.len() as f64) / folds.len() as f64,
            )
            .continue_value()?;
            outputs.par_iter_mut().with_max_len(1).enumerate().for_each(|(index, outputs)| {
                let (index, pass) = (round * ROUND + index, &mut Pass::default());
                let network = learners[index].train(
                    history,
                    training,
                    &known,
                    &mut stream(seed, (fold + 1) << 20 | index),
                );
                for (&row, own) in
                    scored.iter().zip(network.forward(&asked, pass).chunks(network.outputs()))
                {
                    outputs[row * own.len()..][..own.len()].copy_from_slice(own);
                }
            });
        }
    }
    Some(outputs)
}

/// Adds the candidate that lowers the error most, again and again, as in Caruana's ensemble selection.
fn choose(history: &History, at: usize, learners: &[Learner], outputs: &[Vec<f32>]) -> Choice {
    let (width, measured) = (history.objectives[at].width(), &history.measured[at]);
    let own = |(index, (learner, outputs)): (usize, (&Learner, &Vec<f32>))| {
        let place = learner.objectives.iter().position(|&other| other == at)?;
        Some((
            index,
            outputs
                .chunks(width)
                .skip(place)
                .step_by(learner.objectives.len())
                .flatten()
                .copied()
                .collect(),
        ))
    };
    let options: Vec<(usize, Vec<f32>)> =
        learners.iter().zip(outputs).enumerate().filter_map(own).collect();
    // For a class, Brier's score.
    let loss = |outputs: &[f32]| {
        let error = |(row, &value): (&[f32], &f64)| {
            if width == 1 {
                return (f64::from(row[0]) - history.objectives[at].level(value)).powi(2);
            }
            let mut chances = row.to_vec();
            softmax(&mut chances);
            chances
                .iter()
                .enumerate()
                .map(|(class, &chance)| {
                    (f64::from(chance) - f64::from(value == class as f64)).powi(2)
                })
                .sum()
        };
        outputs
            .chunks(width)
            .zip(measured)
            .filter(|(row, value)| !row[0].is_nan() && !value.is_nan())
            .map(error)
            .sum::<f64>()
    };
    let (mut choice, mut least) = (
        Choice { picks: Vec::new(), outputs: vec![f32::NAN; width * measured.len()] },
        f64::INFINITY,
    );
    for count in (0..PICKS).map(|count| count as f32) {
        let with = |(index, own): &(usize, Vec<f32>)| {
            let mean = |(so_far, own): (&f32, &f32)| {
                if count == 0.0 { *own } else { (count * so_far + own) / (count + 1.0) }
            };
            let outputs: Vec<_> = choice.outputs.iter().zip(own).map(mean).collect();
            (loss(&outputs), *index, outputs)
        };
        let best = options.iter().map(with).min_by(|a, b| a.0.total_cmp(&b.0));
        let Some((error, index, outputs)) = best.filter(|best| best.0 < (1.0 - WORTHWHILE) * least)
        else {
            break;
        };
        choice.picks.push(index);
        (least, choice.outputs) = (error, outputs);
    }
    choice
}

/// The share of a baseline's squared error that a model must remove on so many rows.
pub(crate) fn least_share(rows: usize) -> f64 {
    (LEAST_SKILL.1 / rows as f64).clamp(LEAST_SKILL.0, 0.7)
}

fn skill(history: &History, at: usize, outputs: &[f32]) -> Skill {
    let (objective, measured) = (&history.objectives[at], &history.measured[at]);
    let is_class = matches!(objective.aim, Aim::Class { .. });
    let likeliest =
        |row: &[f32]| (0..row.len()).max_by(|&a, &b| row[a].total_cmp(&row[b])).unwrap_or(0) as f64;
    let value = |row: &[f32]| {
        if is_class && !row[0].is_nan() { likeliest(row) } else { objective.value(row[0].into()) }
    };
    let predicted: Vec<_> = outputs.chunks(objective.width()).map(value).collect();
    let mut usual = vec![f64::NAN; measured.len()];
    for (training, scored) in history.split.each() {
        let values: Vec<_> =
            training.iter().map(|&row| measured[row]).filter(|value| !value.is_nan()).collect();
        let counts = || {
            (0..objective.width())
                .map(|class| values.iter().filter(|&&value| value == class as f64).count() as f32)
        };
        let guess = if is_class {
            likeliest(&counts().collect::<Vec<_>>())
        } else {
            values.iter().sum::<f64>() / values.len() as f64
        };
        scored.iter().for_each(|&row| usual[row] = guess);
    }
    let pairs = |guesses: &[f64]| -> Vec<_> {
        guesses
            .iter()
            .copied()
            .zip(measured.iter().copied())
            .filter(|(a, b)| !(a + b).is_nan())
            .collect()
    };
    let (scores, own) = (Scores::of(pairs(&predicted)), pairs(&predicted));
    let [score, mean] = [&own, &pairs(&usual)].map(|pairs| match is_class {
        true => {
            pairs.iter().filter(|(guess, value)| guess == value).count() as f64 / pairs.len() as f64
        }
        false => Scores::of(pairs.iter().copied()).r2,
    });
    let rows = own.len() as f64;
    let removed = match objective.aim {
        Aim::Class { wanted, .. } => wanted_r2(outputs.chunks(objective.width()), measured, wanted),
        _ => score,
    };
    // The conformal quantile, which covers nine in ten of further rows like these.
    let interval =
        quantile(own.iter().map(|(guess, value)| (guess - value).abs()), 0.9 * (rows + 1.0) / rows);
    let has_skill = removed > least_share(own.len());
    Skill {
        model: "",
        measure: if is_class { "accuracy" } else { "r2" },
        score,
        mean,
        observed_alone: None,
        in_stretches: history.split.has_drift.then_some(score),
        rmse: (!is_class).then_some(scores.rmse),
        interval: (!is_class).then_some(interval),
        rows: own.len(),
        has_skill,
        settings_add_skill: has_skill,
        predicted,
    }
}

/// The R² of the wanted class's probability. Unlike accuracy it sees skill at a class that is rare,
/// and none in telling the others apart.
fn wanted_r2(logits: std::slice::Chunks<f32>, measured: &[f64], wanted: usize) -> f64 {
    let known = logits.zip(measured).filter(|(row, value)| !row[0].is_nan() && !value.is_nan());
    let pairs = known.map(|(row, &value)| {
        let mut chances = row.to_vec();
        softmax(&mut chances);
        (f64::from(chances[wanted]), f64::from(value == wanted as f64))
    });
    Scores::of(pairs).r2
}
