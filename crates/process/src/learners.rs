//! The models that compete to predict a quality.

use learn::Activation::{Linear, Squareplus, Tanh};
use learn::{Examples, Network, Regression, Ridge, Schedule};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::{Aim, History};

/// With more rows than this there are fewer candidates, and wider ones.
const MANY_ROWS: usize = 3000;
/// The first layer of a stepped network: its units, and their slope per deviation.
const STEPS: usize = 96;
const STEEPNESS: f32 = 20.0;

/// A form of model, with how hard its weights are held back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    Linear(f64),
    /// Its units are straight far out.
    Smooth(f64),
    /// Its units level off.
    Saturating(f64),
    /// Its first units start as steep steps in one feature each, for qualities that have thresholds.
    Stepped(f64),
}

/// A model of one objective, or of several numbers at once, which then share what they learn.
#[derive(Clone, Debug)]
pub(crate) struct Learner {
    pub form: Form,
    pub objectives: Vec<usize>,
}

/// Every candidate for these objectives.
pub(crate) fn candidates(history: &History, objectives: &[usize]) -> Vec<Learner> {
    use Form::{Linear, Saturating, Smooth, Stepped};
    let is_number = |&at: &usize| !matches!(history.objectives[at].aim, Aim::Class { .. });
    let numbers: Vec<_> = objectives.iter().copied().filter(is_number).collect();
    let (own, shared): (&[_], &[_]) = match history.places.len() > MANY_ROWS {
        true => (
            &[Linear(1e-3), Linear(0.1), Smooth(0.2), Stepped(0.03)],
            &[Smooth(0.03), Smooth(0.2), Saturating(0.3)],
        ),
        false => (
            &[
                Linear(1e-4),
                Linear(0.01),
                Linear(0.1),
                Linear(1.0),
                Linear(5.0),
                Smooth(0.02),
                Smooth(0.3),
                Saturating(0.1),
                Stepped(0.05),
                Saturating(2.0),
            ],
            &[Smooth(0.05), Smooth(0.5), Saturating(2.0)],
        ),
    };
    let each = objectives
        .iter()
        .flat_map(|&at| own.iter().map(move |&form| Learner { form, objectives: vec![at] }));
    let together = shared.iter().map(|&form| Learner { form, objectives: numbers.clone() });
    together.filter(|_| numbers.len() > 1).chain(each).collect()
}

impl Learner {
    /// Trains on some of the history's rows, given their features. The outputs are levels, or a class's logits.
    pub fn train(
        &self,
        history: &History,
        rows: &[usize],
        features: &[f32],
        random: &mut ChaCha8Rng,
    ) -> Network<f32> {
        let (width, first) = (features.len() / rows.len(), &history.objectives[self.objectives[0]]);
        let (mut inputs, mut targets) = (Vec::new(), Vec::new());
        for (&row, features) in rows.iter().zip(features.chunks(width)) {
            let values = || {
                self.objectives
                    .iter()
                    .map(|&at| (&history.objectives[at], history.measured[at][row]))
            };
            if values().all(|(_, value)| value.is_nan()) {
                continue;
            }
            inputs.extend_from_slice(features);
            for (objective, value) in values() {
                match objective.aim {
                    Aim::Class { .. } => targets.extend(
                        (0..objective.width()).map(|class| f32::from(value == class as f64)),
                    ),
                    _ => targets.push(objective.level(value) as f32),
                }
            }
        }
        let (is_class, outputs) =
            (matches!(first.aim, Aim::Class { .. }), self.objectives.len() * first.width());
        let (examples, rows) =
            (Examples { inputs: &inputs, targets: &targets }, targets.len() / outputs);
        let hidden = if rows <= MANY_ROWS {
            32
        } else if self.objectives.len() > 1 {
            96
        } else {
            48
        };
        let layers =
            |activation| vec![(hidden, activation), (hidden, activation), (outputs, Linear)];
        let (shape, weight_decay) = match self.form {
            Form::Linear(penalty) if !is_class && rows > 0 => {
                return Ridge::new(examples, width).solve(penalty);
            }
            Form::Linear(penalty) => (vec![(outputs, Linear)], penalty),
            Form::Smooth(decay) => (layers(Squareplus), decay),
            Form::Saturating(decay) => (layers(Tanh), decay),
            Form::Stepped(decay) => {
                (vec![(STEPS, Tanh), (32, Squareplus), (outputs, Linear)], decay)
            }
        };
        let steps = if rows == 0 { 0 } else { (3 * rows).clamp(2000, 16_000) };
        let schedule = Schedule { steps, batch: 64, rate: 0.01, weight_decay, outlier: 1.5 };
        let mut network = Network::new(width, &shape, random);
        if matches!(self.form, Form::Stepped(_)) && rows > 0 {
            let first = &mut network.parameters_mut()[..(width + 1) * STEPS];
            first.fill(0.0);
            for (unit, feature) in (0..STEPS).zip((0..width).cycle()) {
                let threshold = inputs[random.random_range(0..rows) * width + feature];
                (first[feature * STEPS + unit], first[width * STEPS + unit]) =
                    (STEEPNESS, -STEEPNESS * threshold);
            }
        }
        let trainer = Regression::new(network, schedule);
        let mut trainer = if is_class { trainer.classifying() } else { trainer };
        trainer.advance(1.0, examples, Examples::NONE, random);
        trainer.best().clone()
    }
}
