//! The `[damper]` table: a physical valve damper or a twin, and what commands it.

use input::{Error, Source};
use ride::{Course, Diverged, Sample, Simulation, Strut, Trace};
use shock::{CommandedDamper, DamperModel, DamperTable, NamedFiles, ValveLaw};

use crate::LinkedFiles;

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

impl InstalledDamper {
    /// The damper that a table describes, from the files that it names.
    pub(crate) fn new(
        table: &DamperTable,
        linked: &LinkedFiles,
        source: &Source,
        motion_ratio: f64,
    ) -> Result<Self, Error> {
        let files = NamedFiles {
            model: &linked.model.as_ref().expect("a damper table always names a model").contents,
            judge: linked.judge.as_ref().map(|judge| &*judge.contents),
            agent: linked.agent.as_ref().map(|agent| &*agent.contents),
        };
        let CommandedDamper { model, judge, law } = table.install(files, source, "damper")?;
        Ok(Self { model, judge, law, motion_ratio })
    }

    /// Drives a car with this damper under any law.
    pub fn drive(
        &self,
        car: &Simulation,
        law: &ValveLaw,
        course: &Course,
    ) -> Result<(Trace, Vec<Sample>), Diverged> {
        let damper = &mut *self.model.start();
        let controller = &mut law.controller(self.model.commands());
        car.run_with(course, Strut { damper, controller, motion_ratio: self.motion_ratio }, |_| 0.0)
    }
}
