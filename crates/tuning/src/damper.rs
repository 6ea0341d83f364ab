//! The `[damper]` table: a physical valve damper or a twin, and what commands it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ::damper::ValveDamper;
use input::{Error, Invalid, Model, Source};
use ride::{Course, Damper, Diverged, Sample, Sensed, Simulation, Strut, Trace};
use serde::Deserialize;
use twin::{Mounted, Twin};

use crate::{Agent, ValveLaw};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct DamperTable {
    pub model: PathBuf,
    pub judge: Option<PathBuf>,
    command: Option<f64>,
    skyhook_gain: Option<f64>,
    agent: Option<PathBuf>,
    #[serde(default)]
    units: BTreeMap<String, String>,
    #[serde(default)]
    settings: BTreeMap<String, f64>,
    #[serde(default)]
    reversed: bool,
}

/// A damper that has a state of its own.
#[derive(Clone, Debug)]
pub enum DamperModel {
    /// From a file of parameters.
    Valve(ValveDamper),
    /// From logs.
    Twin(Box<Mounted>),
}

/// Such a damper in a car.
#[derive(Clone, Debug)]
pub struct Fitted {
    /// What is driven, and trained on.
    pub model: DamperModel,
    /// What a trained agent is judged on, if that is another.
    pub judge: Option<DamperModel>,
    /// What commands it.
    pub law: ValveLaw,
    /// Its travel per wheel travel.
    pub motion_ratio: f64,
}

/// Whether a `model` or a `judge` is a file of parameters, and not a twin.
pub(crate) fn is_damper_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

impl DamperTable {
    pub fn read(&self, source: &Source, motion_ratio: f64) -> Result<Fitted, Error> {
        let invalid =
            |key: &str, advice: &str| source.error(Invalid::new(format!("damper.{key}"), advice));
        let read = |path: &Path| {
            let path = source.resolve(path);
            if is_damper_file(&path) {
                return ValveDamper::from_source(&Source::read(&path)?).map(DamperModel::Valve);
            }
            let mounted =
                Mounted::new(Twin::load(&path)?, &self.units, &self.settings, self.reversed);
            mounted
                .map(|twin| DamperModel::Twin(twin.into()))
                .map_err(|fault| invalid(&fault.key, &fault.message.text))
        };
        let (model, judge) = (read(&self.model)?, self.judge.as_deref().map(read).transpose()?);
        if let Some(judge) = &judge {
            let [own, other] = [&model, judge].map(|damper| damper.commands().unwrap_or_default());
            if (0..2).any(|end| {
                (own[end] - other[end]).abs() > 0.5 * (own[1] - own[0]).min(other[1] - other[0])
            }) {
                return Err(invalid(
                    "judge",
                    &format!(
                        "its commands span {other:.3?} and the model's {own:.3?}; give both in one unit"
                    ),
                ));
            }
        }
        let law = match (model.commands(), self.command, self.skyhook_gain, &self.agent) {
            (None, None, None, None) => ValveLaw::Fixed(0.0),
            (None, ..) => {
                return Err(invalid("model", "this twin takes no command; remove what sets one"));
            }
            (Some([least, most]), Some(command), None, None)
                if !(least..=most).contains(&command) =>
            {
                return Err(invalid(
                    "command",
                    &format!("make this between {least:.3} and {most:.3}"),
                ));
            }
            (_, Some(command), None, None) => ValveLaw::Fixed(command),
            (_, Some(base), Some(gain), None) => ValveLaw::Skyhook { base, gain },
            (_, None, None, Some(path)) => ValveLaw::Agent(Agent::load(&source.resolve(path))?),
            (Some([least, most]), None, None, None) => ValveLaw::Fixed(0.5 * (least + most)),
            _ => {
                return Err(invalid(
                    "command",
                    "give `command`, with `skyhook_gain` if you like, or else `agent`",
                ));
            }
        };
        Ok(Fitted { model, judge, law, motion_ratio })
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

    /// A new one, at rest.
    pub fn start(&self) -> Box<dyn Damper + Send + Sync + '_> {
        match self {
            Self::Valve(valve) => Box::new(valve.start()),
            Self::Twin(twin) => Box::new(twin.start()),
        }
    }

    /// The same, or a rougher one that is quicker to drive.
    pub(crate) fn sketch(&self) -> Self {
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

impl Fitted {
    /// Drives a car with this damper under any law.
    pub fn drive(
        &self,
        car: &Simulation,
        law: &ValveLaw,
        course: &Course,
    ) -> Result<(Trace, Vec<Sample>), Diverged> {
        let (damper, mut command) = (&mut *self.model.start(), law.start());
        let [least, most] = self.model.commands().unwrap_or_default();
        let controller = &mut |sensed: &Sensed| [command(sensed).max(least).min(most), 0.0, 0.0];
        car.run_with(course, Strut { damper, controller, motion_ratio: self.motion_ratio }, |_| 0.0)
    }
}
