//! Training a force controller: the inverse network from a log, and the PID gains beside it.

use foundation::frame::{Frame, Tables};
use input::{Message, Remedy, Wording};
use serde::Serialize;

use crate::{ActiveDamper, Controller, Gains, Inverse, Learning, RigLog};

/// Below this correlation on the test rows, the network is of little help.
const GOOD_FIT: f64 = 0.95;

/// A trained controller, with the record of its training.
#[derive(Clone, Debug)]
pub struct Training {
    /// The controller.
    pub controller: Controller,
    /// How its network's errors fell, and how well it fits.
    pub learning: Learning,
    /// The log that the network learned from.
    pub log: RigLog,
}

/// The figures of a training.
#[derive(Clone, Debug, Serialize)]
pub struct TrainingFigures {
    /// How many epochs were run.
    pub epochs: usize,
    /// The correlation of the network's commands with the logged ones, on the test rows.
    pub regression_r: f64,
    /// The PID gains for the rebound current, the compression current and the pump flow, in SI units.
    pub gains: Gains,
    /// What to know before trusting the controller.
    pub warnings: Vec<String>,
}

/// Learns the damper's inverse from the log, and tunes the gains on the physical model.
pub fn train(damper: ActiveDamper, log: RigLog, seed: u64) -> Training {
    let (inverse, learning) = Inverse::train(log.samples(), seed);
    Training { controller: Controller::new(damper, inverse, seed), learning, log }
}

impl Training {
    /// What to know before trusting the controller.
    pub fn warnings(&self) -> Vec<Message> {
        let mut warnings = Vec::new();
        let correlation = self.learning.test.correlation();
        if correlation < GOOD_FIT || correlation.is_nan() {
            warnings.push(Message::from(format!(
                "the network fits poorly, with R = {correlation:.2}: many commands give one force, so log a run whose commands follow one rule"
            )));
        }
        if self.log.is_measured() {
            let warning = Message::from(
                "only the network comes from the log, and the gains and the tests use the physical model",
            );
            warnings.push(warning.with(Remedy::option("describe your damper", "damper")));
        }
        warnings
    }

    /// Its figures, with the warnings in an interface's words.
    pub fn figures(&self, wording: Wording) -> TrainingFigures {
        TrainingFigures {
            epochs: self.learning.epochs(),
            regression_r: self.learning.test.correlation(),
            gains: self.controller.gains,
            warnings: self.warnings().iter().map(|warning| warning.worded(wording)).collect(),
        }
    }
}

impl Tables for Training {
    fn tables(&self) -> Vec<(String, Frame)> {
        vec![("training".into(), self.log.to_frame())]
    }
}
