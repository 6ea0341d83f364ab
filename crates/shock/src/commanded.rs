//! A file's `[damper]` table: a physical valve damper or a twin, and what commands it.

use std::collections::BTreeMap;
use std::f64::consts::TAU;
use std::path::PathBuf;

use damper::ValveDamper;
use input::{Error, Invalid, Source};
use ride::{CarState, Sensed};
use serde::{Deserialize, Serialize};
use twin::Mounted;

use crate::{Agent, DamperFile, DamperModel, ValveLaw};

/// The stroke that gives an equivalent rate is that of a body on its springs.
const STROKE_HZ: f64 = 1.5;
const STROKE_PEAK_M_PER_S: f64 = 0.1;

/// The `[damper]` table.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct DamperTable {
    /// A valve damper's file, whose name ends in `.toml`, or else a twin.
    pub model: PathBuf,
    /// Another such model, on which a trained agent is judged.
    pub judge: Option<PathBuf>,
    /// A fixed command, or the base of a skyhook law. By default it is the middle of the range.
    pub command: Option<f64>,
    /// The gain of a skyhook law, in the command's unit.
    pub skyhook_gain: Option<f64>,
    /// A trained agent that sets the command.
    pub agent: Option<PathBuf>,
    /// The unit of each of a twin's columns whose name states none.
    #[serde(default)]
    pub units: BTreeMap<String, String>,
    /// The value of each of a twin's settings.
    #[serde(default)]
    pub settings: BTreeMap<String, f64>,
    /// Whether a twin's logs count compression as positive.
    #[serde(default)]
    pub reversed: bool,
}

/// What was read from the files that a [`DamperTable`] names.
#[derive(Clone, Copy, Debug)]
pub struct NamedFiles<'a> {
    /// The file of `model`.
    pub model: &'a DamperFile,
    /// The file of `judge`.
    pub judge: Option<&'a DamperFile>,
    /// The file of `agent`.
    pub agent: Option<&'a Agent>,
}

/// A [`DamperModel`] with what commands it.
#[derive(Clone, Debug)]
pub struct CommandedDamper {
    /// The model that is driven.
    pub model: DamperModel,
    /// The model on which a trained agent is judged, if that is another.
    pub judge: Option<DamperModel>,
    /// The law that sets the command.
    pub law: ValveLaw,
}

impl DamperTable {
    /// The damper that the table describes. Errors point into `source`, where the table has this `key`.
    pub fn install(
        &self,
        files: NamedFiles,
        source: &Source,
        key: &str,
    ) -> Result<CommandedDamper, Error> {
        let placed =
            |fault: Invalid| source.error(Invalid { key: format!("{key}.{}", fault.key), ..fault });
        let build = |file: &DamperFile| match file {
            DamperFile::Valve(parameters) => {
                ValveDamper::from_source(parameters).map(DamperModel::Valve)
            }
            DamperFile::Twin(twin) => {
                Mounted::new((**twin).clone(), &self.units, &self.settings, self.reversed)
                    .map(|twin| DamperModel::Twin(twin.into()))
                    .map_err(placed)
            }
        };
        let model = build(files.model)?;
        let judge = files.judge.map(build).transpose()?;
        if let Some(judge) = &judge {
            check_same_commands(&model, judge).map_err(placed)?;
        }
        let law = self.law(&model, files.agent).map_err(placed)?;
        Ok(CommandedDamper { model, judge, law })
    }

    fn law(&self, model: &DamperModel, agent: Option<&Agent>) -> Result<ValveLaw, Invalid> {
        let keys = (self.command, self.skyhook_gain, agent);
        let Some([least, most]) = model.commands() else {
            let advice = "this twin takes no command; remove what sets one";
            Invalid::unless(matches!(keys, (None, None, None)), "model", advice)?;
            return Ok(ValveLaw::Fixed(0.0));
        };
        match keys {
            (None, None, None) => Ok(ValveLaw::Fixed(0.5 * (least + most))),
            (Some(command), None, None) => {
                let advice = format!("make this between {least:.3} and {most:.3}");
                Invalid::unless((least..=most).contains(&command), "command", &advice)?;
                Ok(ValveLaw::Fixed(command))
            }
            (Some(base), Some(gain), None) => Ok(ValveLaw::Skyhook { base, gain }),
            (None, None, Some(agent)) => Ok(ValveLaw::Agent(agent.clone())),
            _ => Err(Invalid::new(
                "command",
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
    Invalid::unless(agree, "judge", &advice)
}

impl DamperModel {
    /// The constant rate, in N s/m, that absorbs as much energy as this model under a law, while the
    /// body bounces at 1.5 Hz over a still wheel and the rod reaches 0.1 m/s.
    pub fn equivalent_rate(&self, law: &ValveLaw) -> f64 {
        let (mut damper, mut controller) = (self.start(), law.controller(self.commands()));
        let (period, frequency) = (damper.period(), TAU * STROKE_HZ);
        let steps_in_cycle = (STROKE_HZ * period).recip().round() as usize;
        // The first quarter of a cycle lets the model's own state settle.
        let first_counted = steps_in_cycle / 4;
        let (mut power, mut squares) = (0.0, 0.0);
        for step in 0..first_counted + steps_in_cycle {
            let (sine, cosine) = (frequency * period * step as f64).sin_cos();
            let velocity = STROKE_PEAK_M_PER_S * sine;
            let sensed = Sensed {
                state: CarState { body_velocity_m_per_s: velocity, ..CarState::default() },
                body_acceleration_m_per_s2: STROKE_PEAK_M_PER_S * frequency * cosine,
                rod: [-STROKE_PEAK_M_PER_S / frequency * cosine, velocity],
                ..Sensed::default()
            };
            let force = damper.step(sensed.rod, controller(&sensed));
            if step >= first_counted {
                power += force * velocity;
                squares += velocity * velocity;
            }
        }
        power / squares
    }
}
