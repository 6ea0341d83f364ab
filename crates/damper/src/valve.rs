//! The semi-active damper with one proportional valve. `docs/twins.md` has the equation.

use input::{Invalid, Source};
use ride::{Command, Damper};
use serde::Deserialize;

/// In s.
const STEP: f64 = 5e-4;

/// A damper file's values.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ValveDamper {
    /// The least and the greatest current.
    #[serde(rename = "current_A")]
    pub currents: [f64; 2],
    #[serde(rename = "damping_Ns_per_m")]
    dampings: [f64; 2],
    #[serde(rename = "knee_m_per_s")]
    knee: f64,
    high_speed_slope: f64,
    compression_share: f64,
    #[serde(rename = "friction_N")]
    friction: f64,
    #[serde(rename = "lag_s")]
    lag: f64,
}

/// A valve damper at work.
#[derive(Clone, Debug)]
pub struct Valve {
    damper: ValveDamper,
    force: f64,
    /// How much of the way to its steady force it goes in one step.
    pace: f64,
    /// The share of its damping that it has left; friction does not wear.
    pub health: f64,
}

impl Default for ValveDamper {
    fn default() -> Self {
        let text = include_str!("../../../examples/semi-active/damper.toml");
        let damper = Source::new("damper.toml", text).and_then(|file| Self::from_source(&file));
        damper.expect("the example is a damper file")
    }
}

impl ValveDamper {
    /// Reads a damper file; an error points at the line.
    pub fn from_source(source: &Source) -> Result<Self, input::Error> {
        let damper: Self = source.parse()?;
        damper.check().map_err(|invalid| source.error(invalid))?;
        Ok(damper)
    }

    fn check(&self) -> Result<(), Invalid> {
        let [least, most] = self.currents;
        let is_range = 0.0 <= least && least < most && most <= 100.0;
        Invalid::unless(is_range, "current_A", "give the least and then the greatest, in A")?;
        let [soft, firm] = self.dampings;
        for (key, value, low, high) in [
            ("damping_Ns_per_m", soft.min(firm), 0.0, 50e3),
            ("damping_Ns_per_m", soft.max(firm), 50.0, 50e3),
            ("knee_m_per_s", self.knee, 1e-3, 5.0),
            ("high_speed_slope", self.high_speed_slope, 0.0, 2.0),
            ("compression_share", self.compression_share, 0.0, 2.0),
            ("friction_N", self.friction, 0.0, 1000.0),
            ("lag_s", self.lag, 0.0, 0.5),
        ] {
            let advice = format!("make this between {low} and {high}, in the key's unit");
            Invalid::unless((low..=high).contains(&value), key, &advice)?;
        }
        Ok(())
    }

    /// The force once the lag has passed.
    pub fn steady_force(&self, velocity: f64, current: f64, health: f64) -> f64 {
        let ([least, most], [soft, firm]) = (self.currents, self.dampings);
        let damping = soft + (firm - soft) * ((current - least) / (most - least)).clamp(0.0, 1.0);
        let (slope, knee) = (self.high_speed_slope, self.knee);
        let shape = slope * velocity + (1.0 - slope) * knee * learn::tanh(velocity / knee);
        let side = if velocity < 0.0 { self.compression_share } else { 1.0 };
        health * damping * side * shape + self.friction * learn::tanh(velocity / 0.01)
    }

    /// A new one, at rest.
    pub fn start(&self) -> Valve {
        Valve { damper: self.clone(), force: 0.0, pace: -(-STEP / self.lag).exp_m1(), health: 1.0 }
    }
}

impl Damper for Valve {
    fn period(&self) -> f64 {
        STEP
    }

    fn step(&mut self, [_, velocity]: [f64; 2], [current, ..]: Command) -> f64 {
        let (now, steady) = (self.force, self.damper.steady_force(velocity, current, self.health));
        self.force += self.pace * (steady - now);
        now
    }
}
