//! Tunes whatever a car leaves open: its damper's command, its regulator's weights, or else the
//! rates of its passive dampers.

use foundation::frame::{Frame, Tables};
use foundation::progress::Observer;
use input::{Document, Error, Model, Source};
use vehicle::Vehicle;

use crate::bundle::Bundle;
use crate::passive::{BestFile, DamperTuning, QuarterCar, Rig, WholeCar};
use crate::valve::ValveTuner;
use crate::{Agent, Method, RegulatorTuning, Ride, TuneError, Tuner, ValveTuning};

/// The most designs, or episodes, that one tuning evaluates.
const MOST_EVALUATIONS: usize = 20_000_000;

/// How to tune.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TuneSettings {
    /// How a regulator's weights are searched. A damper takes only the default.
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
    /// The four rates of each passive damper.
    Passive(Box<DamperTuning>),
}

/// A car that can be tuned.
#[derive(Clone, Debug)]
pub enum Tunable {
    /// A ride file's quarter car.
    Ride(Box<Ride>),
    /// A vehicle file's whole car.
    Vehicle(Box<Vehicle>),
}

/// A tuning whose car and settings have been checked, and whose long work has not started.
pub struct TuningTask<'a> {
    settings: TuneSettings,
    evaluations: usize,
    tuner: AnyTuner<'a>,
}

enum AnyTuner<'a> {
    Regulator(&'a Ride, Box<Tuner>, Bundle),
    Valve(&'a Ride, Box<ValveTuner<'a>>, Bundle),
    Passive(Box<dyn Rig + 'a>),
}

impl Tunable {
    /// A ride file or a vehicle file, whichever the document is.
    pub fn from_source(source: &Source) -> Result<Self, Error> {
        Ok(match vehicle::is_vehicle_file(source) {
            true => Self::Vehicle(Vehicle::from_source(source)?.into()),
            false => Self::Ride(Ride::from_source(source)?.into()),
        })
    }

    /// Checks that it can be tuned with these settings.
    pub fn task(&self, settings: TuneSettings) -> Result<TuningTask<'_>, Error> {
        match self {
            Self::Ride(ride) => TuningTask::new(ride, settings),
            Self::Vehicle(vehicle) => TuningTask::of_vehicle(vehicle, settings),
        }
    }
}

impl Ride {
    /// Finds the control law with the lowest goal within the limits of the `[tuning]` table or, for
    /// a passive car, its damper's rates.
    pub fn tune(&self, settings: TuneSettings, observer: Observer) -> Result<Tuning, TuneError> {
        TuningTask::new(self, settings)?.run(observer)
    }
}

impl<'a> TuningTask<'a> {
    /// Checks that a ride can be tuned with these settings.
    pub fn new(ride: &'a Ride, settings: TuneSettings) -> Result<Self, Error> {
        if !ride.has_actuator() && ride.damper.is_none() {
            return Self::of_passive(Box::new(QuarterCar::new(ride, settings.seed)?), settings);
        }
        let bundle = Bundle::new(ride);
        match ValveTuner::new(ride)? {
            Some(tuner) => {
                refuse_method(settings, "a damper's agent is trained one way")?;
                Self::checked(
                    AnyTuner::Valve(ride, tuner.into(), bundle),
                    ValveTuner::EPISODES,
                    settings,
                )
            }
            None => {
                let tuner = Tuner::new(ride)?;
                tuner.check_method(settings.method)?;
                let usual = settings.method.default_evaluations();
                Self::checked(AnyTuner::Regulator(ride, tuner.into(), bundle), usual, settings)
            }
        }
    }

    /// Checks that a whole car's passive dampers can be tuned with these settings.
    pub fn of_vehicle(vehicle: &'a Vehicle, settings: TuneSettings) -> Result<Self, Error> {
        Self::of_passive(Box::new(WholeCar::new(vehicle, settings.seed)?), settings)
    }

    fn of_passive(rig: Box<dyn Rig + 'a>, settings: TuneSettings) -> Result<Self, Error> {
        refuse_method(settings, "a passive damper is searched one way")?;
        let usual = DamperTuning::default_evaluations(rig.spaces().len());
        Self::checked(AnyTuner::Passive(rig), usual, settings)
    }

    /// The task with the budget that the settings give, or else the `usual` one.
    fn checked(tuner: AnyTuner<'a>, usual: usize, settings: TuneSettings) -> Result<Self, Error> {
        let evaluations = settings.evaluations.unwrap_or(usual);
        if !(1..=MOST_EVALUATIONS).contains(&evaluations) {
            return Err(Error::in_argument(
                "evaluations",
                format!("make this between 1 and {MOST_EVALUATIONS}"),
            ));
        }
        Ok(Self { settings, evaluations, tuner })
    }

    /// The paths in a folder of results that [`Tuning::files`] and the tables may take.
    pub fn paths(&self) -> Result<Vec<String>, Error> {
        let of_ride = |bundle: &Bundle, agent: Option<&str>| {
            let paths = [BestFile::RIDE].into_iter().chain(bundle.paths()).chain(agent);
            paths.map(str::to_owned).collect()
        };
        Ok(match &self.tuner {
            AnyTuner::Regulator(.., bundle) => of_ride(bundle, None),
            AnyTuner::Valve(.., bundle) => of_ride(bundle, Some(Agent::FILE)),
            AnyTuner::Passive(rig) => {
                let files = rig.file_with(None)?.files().into_iter().map(|(path, _)| path);
                files.chain([format!("{}.csv", DamperTuning::FRONT)]).collect()
            }
        })
    }

    /// Does the search or the training.
    pub fn run(self, observer: Observer) -> Result<Tuning, TuneError> {
        let Self { settings: TuneSettings { method, seed, .. }, evaluations, tuner } = self;
        Ok(match tuner {
            AnyTuner::Regulator(ride, tuner, bundle) => {
                let found = tuner.tune(method, evaluations, seed, observer)?;
                Tuning::Regulator(
                    RegulatorTuning::new(ride, *tuner, method, found, bundle, seed)?.into(),
                )
            }
            AnyTuner::Valve(ride, tuner, bundle) => {
                let comparison = tuner.tune(evaluations, seed, observer)?;
                Tuning::Valve(ValveTuning::new(ride, &tuner, comparison, bundle, seed)?.into())
            }
            AnyTuner::Passive(rig) => {
                Tuning::Passive(DamperTuning::search(&*rig, evaluations, seed, observer)?.into())
            }
        })
    }
}

/// Refuses any method but the default, for this reason.
fn refuse_method(settings: TuneSettings, reason: &str) -> Result<(), Error> {
    match settings.method == Method::default() {
        true => Ok(()),
        false => Err(Error::in_argument("method", format!("{reason}; leave this out"))),
    }
}

impl Tuning {
    /// The car's file with what was tuned, if anything met the limits.
    fn best_file(&self) -> Option<BestFile> {
        match self {
            Self::Regulator(tuning) => tuning.best.clone().map(BestFile::Ride),
            Self::Valve(tuning) => tuning.best.clone().map(BestFile::Ride),
            Self::Passive(tuning) => tuning.best.clone(),
        }
    }

    /// The ride file or the vehicle file with what was tuned, if anything met the limits. Every
    /// file that it names is in memory with it.
    pub fn best_source(&self) -> Option<&Source> {
        match self {
            Self::Regulator(tuning) => tuning.best.as_ref(),
            Self::Valve(tuning) => tuning.best.as_ref(),
            Self::Passive(tuning) => tuning.best.as_ref().map(BestFile::source),
        }
    }

    /// The tuned ride, if a ride was tuned and anything met its limits.
    pub fn best_ride(&self) -> Result<Option<Ride>, Error> {
        let Some(BestFile::Ride(source)) = self.best_file() else { return Ok(None) };
        Ride::from_source(source).map(Some)
    }

    /// The tuned whole car, if one was tuned and anything met its limits.
    pub fn best_vehicle(&self) -> Result<Option<Vehicle>, Error> {
        let Some(BestFile::Vehicle(source)) = self.best_file() else { return Ok(None) };
        Vehicle::from_source(&source).map(Some)
    }

    /// The path and the contents of the best file and of each that it names, the best file first.
    pub fn best_files(&self) -> Vec<(String, Vec<u8>)> {
        self.best_file().as_ref().map(BestFile::files).unwrap_or_default()
    }

    /// Those, and a trained agent even where another law is better.
    pub fn files(&self) -> Vec<(String, Vec<u8>)> {
        let mut files = self.best_files();
        if let Self::Valve(valve) = self {
            files.retain(|(path, _)| path != Agent::FILE);
            files.push((Agent::FILE.to_owned(), input::versioned(&valve.agent).into()));
        }
        files
    }
}

/// Only passive dampers have a table, which is their front.
impl Tables for Tuning {
    fn tables(&self) -> Vec<(String, Frame)> {
        match self {
            Self::Passive(tuning) => tuning.tables(),
            Self::Regulator(_) | Self::Valve(_) => Vec::new(),
        }
    }
}
