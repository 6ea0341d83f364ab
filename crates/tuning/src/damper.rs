//! The `[damper]` table: a physical valve damper or a twin, and what commands it.

use ::damper::ValveDamper;
use input::{Error, Invalid, Source};
use ride::{Course, Damper, Diverged, Sample, Sensed, Simulation, Strut, Trace};
use twin::Mounted;

use crate::file::DamperTable;
use crate::linked::{DamperFile, Linked};
use crate::{LinkedFiles, ValveLaw};

/// A damper that has a state of its own.
#[derive(Clone, Debug)]
pub enum DamperModel {
    /// A physical model, from a file of parameters.
    Valve(ValveDamper),
    /// A twin, learned from logs.
    Twin(Box<Mounted>),
}

/// A [`DamperModel`] in a car, with what commands it.
#[derive(Clone, Debug)]
pub struct InstalledDamper {
    /// The model that is driven, and that an agent trains on.
    pub model: DamperModel,
    /// The model on which a trained agent is judged, if that is another.
    pub judge: Option<DamperModel>,
    /// The law that sets the command.
    pub law: ValveLaw,
    /// The damper's travel per wheel travel.
    pub motion_ratio: f64,
}

impl DamperTable {
    /// The damper that the table describes, from the files that it names.
    pub(crate) fn install(
        &self,
        linked: &LinkedFiles,
        source: &Source,
        motion_ratio: f64,
    ) -> Result<InstalledDamper, Error> {
        let build = |file: &Linked<DamperFile>| match &*file.contents {
            DamperFile::Valve(parameters) => {
                ValveDamper::from_source(parameters).map(DamperModel::Valve)
            }
            DamperFile::Twin(twin) => {
                Mounted::new((**twin).clone(), &self.units, &self.settings, self.reversed)
                    .map(|twin| DamperModel::Twin(twin.into()))
                    .map_err(|fault| {
                        source.error(Invalid { key: format!("damper.{}", fault.key), ..fault })
                    })
            }
        };
        let model = build(linked.model.as_ref().expect("a damper table always names a model"))?;
        let judge = linked.judge.as_ref().map(build).transpose()?;
        if let Some(judge) = &judge {
            check_same_commands(&model, judge).map_err(|invalid| source.error(invalid))?;
        }
        let law = self.law(&model, linked).map_err(|invalid| source.error(invalid))?;
        Ok(InstalledDamper { model, judge, law, motion_ratio })
    }

    fn law(&self, model: &DamperModel, linked: &LinkedFiles) -> Result<ValveLaw, Invalid> {
        let keys = (self.command, self.skyhook_gain, &linked.agent);
        let Some([least, most]) = model.commands() else {
            let advice = "this twin takes no command; remove what sets one";
            Invalid::unless(matches!(keys, (None, None, None)), "damper.model", advice)?;
            return Ok(ValveLaw::Fixed(0.0));
        };
        match keys {
            (None, None, None) => Ok(ValveLaw::Fixed(0.5 * (least + most))),
            (Some(command), None, None) => {
                let advice = format!("make this between {least:.3} and {most:.3}");
                Invalid::unless((least..=most).contains(&command), "damper.command", &advice)?;
                Ok(ValveLaw::Fixed(command))
            }
            (Some(base), Some(gain), None) => Ok(ValveLaw::Skyhook { base, gain }),
            (None, None, Some(agent)) => Ok(ValveLaw::Agent((*agent.contents).clone())),
            _ => Err(Invalid::new(
                "damper.command",
                "give `command`, with `skyhook_gain` if you like, or else `agent`",
            )),
        }
    }
}

/// Refuses a judge whose commands are in another unit than the model's. That shows in ranges whose
/// ends differ by over half of the narrower range.
fn check_same_commands(model: &DamperModel, judge: &DamperModel) -> Result<(), Invalid> {
    let own = model.commands().unwrap_or_default();
    let other = judge.commands().unwrap_or_default();
    let tolerance = 0.5 * (own[1] - own[0]).min(other[1] - other[0]);
    let agree = (0..2).all(|end| (own[end] - other[end]).abs() <= tolerance);
    let advice =
        format!("its commands span {other:.3?} and the model's {own:.3?}; give both in one unit");
    Invalid::unless(agree, "damper.judge", &advice)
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
    pub(crate) fn for_training(&self) -> Self {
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

impl InstalledDamper {
    /// Drives a car with this damper under any law.
    pub fn drive(
        &self,
        car: &Simulation,
        law: &ValveLaw,
        course: &Course,
    ) -> Result<(Trace, Vec<Sample>), Diverged> {
        let damper = &mut *self.model.start();
        let mut command = law.start();
        let [least, most] = self.model.commands().unwrap_or_default();
        let controller = &mut |sensed: &Sensed| [command(sensed).max(least).min(most), 0.0, 0.0];
        car.run_with(course, Strut { damper, controller, motion_ratio: self.motion_ratio }, |_| 0.0)
    }
}
