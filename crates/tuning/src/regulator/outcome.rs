//! The result of tuning a regulator: the weights, verified on the real car and set beside the
//! passive and the starting car.

use input::{Message, Source, Wording};
use rayon::prelude::*;
use ride::{Course, RandomRoad, Signal, Signals, class_roughness};
use serde::Serialize;

use crate::bundle::Bundle;
use crate::{ControlLaw, FoundWeights, Method, Response, ResponseFigures, Ride, TuneError, Tuner};

/// A tuned regulator.
#[derive(Clone, Debug)]
pub struct RegulatorTuning {
    /// The ride that was tuned. Its limits include those that its actuator and its stops imply.
    pub ride: Ride,
    /// The problem that was solved.
    pub tuner: Tuner,
    /// How the weights were searched.
    pub method: Method,
    /// The weights, and how the search came to them.
    pub found: FoundWeights,
    /// The ride file with those weights, if they meet the limits. The files that it names are in memory.
    pub best: Option<Source>,
    /// The heights on which the three cars were driven.
    pub course: Course,
    /// The car with no controller, if it is stable so.
    pub passive: Option<Response>,
    /// The car under the file's controller, or under the default weights if it has none.
    pub starting: Option<Response>,
    /// The car under the weights that were found, whether or not they meet the limits.
    pub response: Response,
    /// Comfort against road holding, and then the goal against it if that is another signal.
    pub trade_offs: Vec<TradeOff>,
    /// Why the result is not a full one.
    pub shortfall: Option<Message>,
    /// What to know before trusting the figures.
    pub warnings: Vec<String>,
}

/// The lowest values of a signal that go with each tire load.
#[derive(Clone, Debug)]
pub struct TradeOff {
    /// The signal that is traded against the tire load.
    pub signal: Signal,
    /// The standard deviations of the tire load and of the signal, by rising tire load.
    pub front: Vec<(f64, f64)>,
}

/// The figures of a [`RegulatorTuning`].
#[derive(Clone, Debug, Serialize)]
pub struct RegulatorFigures {
    /// How the weights were searched.
    pub method: &'static str,
    /// Whether that was in paper mode.
    pub paper: bool,
    /// How many designs the search tried.
    pub evaluations: usize,
    /// The signal whose deviation was minimized.
    pub minimized: &'static str,
    /// The ride file's key for the four weights: `q` or `outputs`.
    pub weights_key: &'static str,
    /// The four weights, if any met the limits.
    pub q: Option<[f64; 4]>,
    /// The force's weight.
    pub r: f64,
    /// The car with no controller, if it is stable so.
    pub passive: Option<ResponseFigures>,
    /// The car under the file's controller, or the default weights if it has none.
    pub starting: Option<ResponseFigures>,
    /// The car under the tuned weights.
    pub tuned: Option<ResponseFigures>,
    /// If no weights met the limits, the car under those that came nearest.
    pub nearest: Option<ResponseFigures>,
    /// Why the result is not a full one.
    pub shortfall: Option<String>,
    /// What to know before trusting the figures.
    pub warnings: Vec<String>,
}

/// How the linear cars of a tuning ride on a standard road.
#[derive(Clone, Debug)]
pub struct OnStandardRoad {
    /// The border between two ISO 8608 classes on which the road lies, such as `B-C`.
    pub class: &'static str,
    /// The road.
    pub road: RandomRoad,
    /// The exact standard deviations of each of the [responses](RegulatorTuning::responses).
    pub deviations: Vec<Signals>,
}

impl RegulatorTuning {
    /// The linear cars on a smooth, an average and a rough road, at the speed that they were tuned for.
    pub fn on_standard_roads(&self) -> Vec<OnStandardRoad> {
        let responses = self.responses();
        let on_road = |class| {
            let road = RandomRoad { roughness: class_roughness(class)?, ..self.tuner.road };
            let deviations_of = |response: &&Response| {
                Signals::from_fn(|signal| {
                    response.closed.deviation(signal, &road, self.tuner.speed)
                })
            };
            let deviations = responses.iter().map(deviations_of).collect();
            Some(OnStandardRoad { class, road, deviations })
        };
        ["A-B", "B-C", "C-D"].into_iter().filter_map(on_road).collect()
    }

    /// Verifies what a search found on the real car, and drives the cars that it is compared with.
    pub(crate) fn new(
        ride: &Ride,
        mut tuner: Tuner,
        method: Method,
        found: FoundWeights,
        bundle: Bundle,
        seed: u64,
    ) -> Result<Self, TuneError> {
        let ride = Ride { requirements: Some(tuner.requirements.clone()), ..ride.clone() };
        let course = ride.drive.course(seed);
        let found = tuner.verify(&ride, &course, found);
        let closed = tuner.closed_loop(found.weights).map_err(TuneError::NoRegulator)?;
        let name = if found.is_feasible { "Tuned" } else { "Nearest" };
        let response = Response::new(name, &ride, closed, &course);
        let starting = match ride.controller {
            ControlLaw::Passive => tuner.closed_loop(tuner.start).ok(),
            _ => ride.closed_loop().ok(),
        };
        let shortfall = if found.interrupted {
            let count = found.evaluations;
            Some(
                format!(
                    "interrupted after {count} evaluations; the best design so far is reported"
                )
                .into(),
            )
        } else {
            response
                .shortfall()
                .map(Message::from)
                .or_else(|| (!found.is_feasible).then(|| tuner.conflict()))
        };
        let best =
            found.is_feasible.then(|| bundle.with_weights(tuner.form, found.weights, tuner.r));
        let mut traded = vec![Signal::WkAcceleration, tuner.requirements.goal];
        traded.dedup();
        let trade_off = |signal| TradeOff { signal, front: tuner.trade_off(signal) };
        let mut tuning = Self {
            trade_offs: traded.into_par_iter().map(trade_off).collect(),
            passive: Response::passive(&ride, &course),
            starting: starting.map(|closed| Response::new("Starting", &ride, closed, &course)),
            best: best.transpose()?,
            warnings: Vec::new(),
            ride,
            tuner,
            method,
            found,
            course,
            response,
            shortfall,
        };
        tuning.warnings = [tuning.cautions(), tuning.response.warnings(&tuning.ride)].concat();
        Ok(tuning)
    }

    /// The passive and the starting car's responses, where they exist, and then the tuned car's.
    pub fn responses(&self) -> Vec<&Response> {
        self.passive.iter().chain(&self.starting).chain([&self.response]).collect()
    }

    /// The figures, with any advice in an interface's own words.
    pub fn figures(&self, wording: Wording) -> RegulatorFigures {
        let is_feasible = self.found.is_feasible;
        RegulatorFigures {
            method: self.method.name(),
            paper: self.method == Method::PaperDqn,
            evaluations: self.found.evaluations,
            minimized: self.tuner.requirements.goal.name(),
            weights_key: self.tuner.form.key(),
            q: is_feasible.then_some(self.found.weights),
            r: self.tuner.r,
            passive: self.passive.as_ref().map(|response| response.figures.clone()),
            starting: self.starting.as_ref().map(|response| response.figures.clone()),
            tuned: is_feasible.then(|| self.response.figures.clone()),
            nearest: (!is_feasible).then(|| self.response.figures.clone()),
            shortfall: self.shortfall.as_ref().map(|shortfall| shortfall.worded(wording)),
            warnings: self.warnings.clone(),
        }
    }

    /// What the goal's figure alone would hide about weights that meet the limits.
    fn cautions(&self) -> Vec<String> {
        let mut cautions = Vec::new();
        if !self.found.is_feasible {
            return cautions;
        }
        if let Some(ratio) = self.comfort_ratio().filter(|&ratio| ratio > 1.0) {
            let advice = match self.tuner.requirements.goal {
                Signal::WkAcceleration => "loosen the limits, or widen `weight_ratio`",
                _ => "for comfort, set `minimize = \"wk_acceleration\"`",
            };
            cautions.push(format!(
                "the tuned car rides worse than the passive one: its Wk acceleration is {:.1}% higher; {advice}",
                100.0 * (ratio - 1.0)
            ));
        }
        if self.found.missed_quality {
            cautions.push(
                "the paper's 5 mm was not reached within the limits, so this is the best design that was tried".to_owned(),
            );
        }
        cautions
    }

    /// The tuned car's Wk acceleration over the passive car's, if that is stable.
    fn comfort_ratio(&self) -> Option<f64> {
        self.passive.as_ref()?;
        let (deviations, _) = ResponseFigures::compared(
            self.responses().into_iter().map(|response| &response.figures),
        );
        Some(deviations.last()?[Signal::WkAcceleration] / deviations[0][Signal::WkAcceleration])
    }
}
