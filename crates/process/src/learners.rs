//! The models that compete to predict a quality.

use foundation::random::Random;
use learn::Activation::{Linear, Squareplus, Tanh};
use learn::{Examples, Network, Regression, Ridge, Schedule};
use rand::RngExt;

use crate::{Aim, History};

/// With more rows than this there are fewer candidates, and wider ones.
const MANY_ROWS: usize = 3000;
/// The first layer of a stepped network: its units, and their slope per deviation.
const STEPS: usize = 96;
const STEEPNESS: f32 = 20.0;

/// A form of model, with its ridge penalty or weight decay.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    Linear(f64),
    /// A network of squareplus units, which are straight far out.
    Smooth(f64),
    /// A network of tanh units, which level off.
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
    let is_number = |&at: &usize| !history.objectives[at].is_class();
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
            &[Smooth(0.05), Smooth(0.2), Smooth(0.5), Saturating(2.0)],
        ),
    };
    let each = objectives
        .iter()
        .flat_map(|&at| own.iter().map(move |&form| Learner { form, objectives: vec![at] }));
    let together = shared.iter().map(|&form| Learner { form, objectives: numbers.clone() });
    together.filter(|_| numbers.len() > 1).chain(each).collect()
}

impl Learner {
    /// How many outputs its network has. Only numbers share a network, so all are equally wide.
    pub fn outputs(&self, history: &History) -> usize {
        self.objectives.len() * history.objectives[self.objectives[0]].width()
    }

    /// Whether it is ridge or softmax regression, and no network.
    pub fn is_linear(&self) -> bool {
        matches!(self.form, Form::Linear(_))
    }

    /// Trains on some of the history's rows, given their features, for a `share` of the usual steps.
    /// The outputs are levels, or a class's logits.
    pub fn train(
        &self,
        history: &History,
        rows: &[usize],
        features: &[f32],
        share: f64,
        random: &mut Random,
    ) -> Network<f32> {
        let width = features.len() / rows.len();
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
        let is_class = history.objectives[self.objectives[0]].is_class();
        let outputs = self.outputs(history);
        let examples = Examples { inputs: &inputs, targets: &targets };
        let rows = targets.len() / outputs;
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
        let steps = (share * steps as f64) as usize;
        let schedule = Schedule { steps, batch: 64, rate: 0.01, weight_decay, outlier: 1.5 };
        let mut network = Network::new(width, &shape, random);
        if matches!(self.form, Form::Stepped(_)) && rows > 0 {
            start_as_steps(&mut network, &inputs, random);
        }
        let trainer = Regression::new(network, schedule);
        let mut trainer = if is_class { trainer.classifying() } else { trainer };
        trainer.advance(1.0, examples, Examples::NONE, random);
        trainer.best().clone()
    }
}

/// Makes each unit of the first layer a steep step in one feature, at that feature's value in a random row.
fn start_as_steps(network: &mut Network<f32>, features: &[f32], random: &mut Random) {
    let width = network.inputs();
    let rows = features.len() / width;
    let (weights, biases) = network.parameters_mut().split_at_mut(width * STEPS);
    weights.fill(0.0);
    for (unit, feature) in (0..STEPS).zip((0..width).cycle()) {
        let threshold = features[random.random_range(0..rows) * width + feature];
        weights[feature * STEPS + unit] = STEEPNESS;
        biases[unit] = -STEEPNESS * threshold;
    }
}
