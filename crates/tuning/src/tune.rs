//! Tunes whatever a ride leaves open: its damper's command, or else its regulator's weights.

use foundation::frame::{Frame, Tables};
use foundation::progress::Observer;
use input::{Error, Model, Source};

use crate::bundle::Bundle;
use crate::valve::ValveTuner;
use crate::{Agent, Method, RegulatorTuning, Ride, TuneError, Tuner, ValveTuning};

/// The most designs, or episodes, that one tuning evaluates.
const MOST_EVALUATIONS: usize = 20_000_000;

/// How to tune.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TuneSettings {
    /// How a regulator's weights are searched. A damper's agent takes only the default.
    pub method: Method,
    /// The most designs, or episodes of an agent, to evaluate. Each method has its own default.
    pub evaluations: Option<usize>,
    /// The seed of the search and of the roads.
    pub seed: u64,
}

/// The result of [`Ride::tune`].
#[derive(Clone, Debug)]
pub enum Tuning {
    /// A regulator's weights.
    Regulator(Box<RegulatorTuning>),
    /// An agent beside two simpler laws, since the ride's damper takes a command.
    Valve(Box<ValveTuning>),
}

/// A tuning whose ride and settings have been checked, and whose long work has not started.
pub struct TuningTask<'a> {
    ride: &'a Ride,
    settings: TuneSettings,
    evaluations: usize,
    tuner: AnyTuner<'a>,
    bundle: Bundle,
}

enum AnyTuner<'a> {
    Regulator(Box<Tuner>),
    Valve(Box<ValveTuner<'a>>),
}

impl Ride {
    /// Finds the control law with the lowest goal within the limits of the `[tuning]` table.
    pub fn tune(&self, settings: TuneSettings, observer: Observer) -> Result<Tuning, TuneError> {
        TuningTask::new(self, settings)?.run(observer)
    }
}

impl<'a> TuningTask<'a> {
    /// Checks that a ride can be tuned with these settings.
    pub fn new(ride: &'a Ride, settings: TuneSettings) -> Result<Self, Error> {
        let (tuner, default_evaluations) = match ValveTuner::new(ride)? {
            Some(_) if settings.method != Method::default() => {
                return Err(Error::in_argument(
                    "method",
                    "a damper's agent is trained one way; leave this out",
                ));
            }
            Some(tuner) => (AnyTuner::Valve(tuner.into()), ValveTuner::EPISODES),
            None => {
                let tuner = Tuner::new(ride)?;
                tuner.check_method(settings.method)?;
                (AnyTuner::Regulator(tuner.into()), settings.method.default_evaluations())
            }
        };
        let evaluations = settings.evaluations.unwrap_or(default_evaluations);
        if !(1..=MOST_EVALUATIONS).contains(&evaluations) {
            return Err(Error::in_argument(
                "evaluations",
                format!("make this between 1 and {MOST_EVALUATIONS}"),
            ));
        }
        Ok(Self { ride, settings, evaluations, tuner, bundle: Bundle::new(ride) })
    }

    /// The paths, relative to the best ride file, of the files that it may name.
    pub fn linked_paths(&self) -> Vec<&str> {
        let agent = matches!(self.tuner, AnyTuner::Valve(_)).then_some(Agent::FILE);
        self.bundle.paths().chain(agent).collect()
    }

    /// Does the search or the training.
    pub fn run(self, observer: Observer) -> Result<Tuning, TuneError> {
        let Self { ride, settings: TuneSettings { method, seed, .. }, evaluations, tuner, bundle } =
            self;
        Ok(match tuner {
            AnyTuner::Regulator(tuner) => {
                let found = tuner.tune(method, evaluations, seed, observer)?;
                Tuning::Regulator(
                    RegulatorTuning::new(ride, *tuner, method, found, bundle, seed)?.into(),
                )
            }
            AnyTuner::Valve(tuner) => {
                let comparison = tuner.tune(evaluations, seed, observer)?;
                Tuning::Valve(ValveTuning::new(ride, &tuner, comparison, bundle, seed)?.into())
            }
        })
    }
}

impl Tuning {
    /// The ride file with the best law, if any met the limits. Every file that it names is in memory with it.
    pub fn best_source(&self) -> Option<&Source> {
        match self {
            Self::Regulator(tuning) => tuning.best.as_ref(),
            Self::Valve(tuning) => tuning.best.as_ref(),
        }
    }

    /// The ride with the best law, if any met the limits.
    pub fn best_ride(&self) -> Result<Option<Ride>, Error> {
        self.best_source().map(Ride::from_source).transpose()
    }
}

/// A tuning has figures and a ride file, and no table.
impl Tables for Tuning {
    fn tables(&self) -> Vec<(String, Frame)> {
        Vec::new()
    }
}
