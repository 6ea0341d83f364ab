//! A twin as it is stored: its model, with all that is needed to feed it a log and to trust it.

use input::Error;
use learn::Network;
use serde::{Deserialize, Serialize};
use table::Unit;

use crate::clock::Timeline;
use crate::memory::MemoryState;
use crate::sampled::Sampled;
use crate::{Columns, Log, Memory, Model, Prediction, Settings, Thresholds, Trust};

/// All that a twin's folder stores.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Twin {
    /// What it takes from a log.
    pub columns: Columns,
    /// The unit of each input and then of the output, where the logs told it.
    pub units: Vec<Option<Unit>>,
    /// The table of settings that it was given.
    pub settings: Settings,
    /// The time between its steps, in s.
    pub step: f64,
    /// What it computes.
    pub model: Model,
    /// Where its inputs were in its training.
    pub trust: Trust,
    /// How far a healthy damper departs from it, if the test rows were enough to tell.
    pub thresholds: Option<Thresholds>,
    /// Whether its free run on the test rows was better than the mean and than a straight line.
    pub beats_baselines: bool,
}

impl Twin {
    /// What to say wherever a twin is used that did not beat its baselines.
    pub fn doubt(&self) -> Option<String> {
        (!self.beats_baselines).then(|| "this twin does not beat its baselines: on its test rows it was no better than the mean or a straight line".to_owned())
    }

    /// Runs it over a log, at its own rate.
    pub fn predict(&self, log: &Log) -> Result<Prediction, Error> {
        let step = self.step;
        let timeline = Timeline::new(&log.times);
        let sampled = Sampled::new(log, &timeline, step)?;
        let own_step = timeline.step;
        // A long log's timeline is large, and is freed before the outputs are allocated.
        drop(timeline);
        let values = sampled.at_rows(&self.model.run(&sampled, |_| true));
        Ok(Prediction {
            values,
            outside: self.trust.outside(&sampled, step),
            places: sampled.warm_places().collect(),
            step,
            own_step,
        })
    }
}

impl input::Model for Twin {
    const FILE: &str = "twin.json";
    const NOUN: &str = "twin";
    const MAKER: &str = "twin fit";

    fn is_whole(&self) -> bool {
        let Model { memories, features, networks, output, .. } = &self.model;
        let inputs = self.columns.inputs.len();
        let fits = |width| {
            let takes =
                |network: &Network<f64>| (network.inputs(), network.outputs()) == (width, 1);
            features.width() == width && networks.iter().all(takes)
        };
        inputs > 0
            && (inputs..=inputs + 1).contains(&memories.len())
            && self.trust.is_whole(inputs)
            && self.units.len() == inputs + 1
            && memories.iter().all(Memory::is_whole)
            && fits(MemoryState::new(memories).width())
            && !networks.is_empty()
            && output.width() == 1
            && self.step > 0.0
    }
}
