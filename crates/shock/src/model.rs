//! A physical valve damper or a twin, and the file that holds it.

use damper::ValveDamper;
use input::{Error, File, Model, Source};
use ride::{Damper, Sample};
use twin::{Mounted, Twin};

/// What `model` or `judge` names in a `[damper]` table.
#[derive(Clone, Debug)]
pub enum DamperFile {
    /// A valve damper's parameters.
    Valve(Source),
    /// A twin, whose columns have no meaning yet.
    Twin(Box<Twin>),
}

/// A damper that has a state of its own.
#[derive(Clone, Debug)]
pub enum DamperModel {
    /// A physical model, from a file of parameters.
    Valve(ValveDamper),
    /// A twin, learned from logs.
    Twin(Box<Mounted>),
}

impl DamperFile {
    /// Reads a valve damper's file, whose name ends in `.toml`, or else a twin.
    pub fn open(file: &File) -> Result<Self, Error> {
        if file.path().extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
            Source::open(file).map(Self::Valve)
        } else {
            Twin::open(file).map(|twin| Self::Twin(twin.into()))
        }
    }

    /// The name and the text of a copy called `stem`, which shows none of its author's folders.
    pub fn copy(&self, stem: &str) -> (String, String) {
        match self {
            Self::Valve(parameters) => (format!("{stem}.toml"), parameters.text().to_owned()),
            Self::Twin(twin) => {
                let mut twin = twin.clone();
                twin.settings.forget_folders();
                (format!("{stem}.json"), input::versioned(&twin))
            }
        }
    }
}

impl DamperModel {
    /// The least and the greatest command, if it takes one.
    pub fn commands(&self) -> Option<[f64; 2]> {
        match self {
            Self::Valve(valve) => Some(valve.currents),
            Self::Twin(twin) => twin.commands(),
        }
    }

    /// A damper of this model, at rest and ready to step.
    pub fn start(&self) -> Box<dyn Damper + Send + Sync + '_> {
        match self {
            Self::Valve(valve) => Box::new(valve.start()),
            Self::Twin(twin) => Box::new(twin.start()),
        }
    }

    /// The model for an agent's many short episodes: for a twin, a coarser one that is quicker.
    pub fn for_training(&self) -> Self {
        match self {
            Self::Valve(_) => self.clone(),
            Self::Twin(twin) => Self::Twin(twin.sketch().into()),
        }
    }

    /// What to know before trusting a drive, if this is a twin.
    pub fn doubts(&self, log: &[Sample]) -> Vec<String> {
        let Self::Twin(twin) = self else { return Vec::new() };
        let outside = log.iter().filter(|at| !twin.knows([at.position, at.velocity])).count();
        let share = 100.0 * outside as f64 / log.len() as f64;
        let beyond = (share > 0.5).then(|| format!("the rod goes further or faster than in the twin's logs {share:.1}% of the time; log a rougher run"));
        twin.doubts().chain(beyond).collect()
    }
}
