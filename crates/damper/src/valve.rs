//! The semi-active damper with one proportional valve. `docs/twins.md` has the equation.

use input::{Document, Error, Invalid, Source};
use ride::{Command, Damper};
use serde::{Deserialize, Serialize};

/// The time between two updates of the force.
const STEP_S: f64 = 5e-4;
/// The rod's speed at which friction has reached tanh 1 of its full force.
const FRICTION_SPEED_M_PER_S: f64 = 0.01;

/// The values of a semi-active damper's file.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct ValveDamperFile {
    /// The least and the greatest current.
    #[serde(rename = "current_A")]
    pub current_a: [f64; 2],
    /// The damping rate near rest, at those two currents.
    #[serde(rename = "damping_Ns_per_m")]
    pub damping_ns_per_m: [f64; 2],
    /// The speed around which the force's curve bends to its high-speed slope.
    pub knee_m_per_s: f64,
    /// The slope far beyond the knee, as a share of that at rest.
    pub high_speed_slope: f64,
    /// The damping in compression, as a share of that in rebound.
    pub compression_share: f64,
    /// The seals' Coulomb friction.
    #[serde(rename = "friction_N")]
    pub friction_n: f64,
    /// The time constant with which the force follows its steady value.
    pub lag_s: f64,
}

/// A checked semi-active damper.
#[derive(Clone, Debug)]
pub struct ValveDamper {
    /// The least and the greatest current, in A. [`Document::set`] changes them with a check.
    pub currents: [f64; 2],
    /// The values as they were read. `currents` overrides its own.
    file: ValveDamperFile,
    source: Source,
}

/// A valve damper at work.
#[derive(Clone, Debug)]
pub struct Valve {
    file: ValveDamperFile,
    force_n: f64,
    /// The share of the way to the steady force that one step covers: 1 − exp(−step/lag).
    lag_factor: f64,
    /// The share of its damping that it has left; friction does not wear.
    pub health: f64,
}

/// The damper of the example `semi-active`.
impl Default for ValveDamperFile {
    fn default() -> Self {
        Self {
            current_a: [0.4, 1.6],
            damping_ns_per_m: [1200.0, 6000.0],
            knee_m_per_s: 0.25,
            high_speed_slope: 0.3,
            compression_share: 0.6,
            friction_n: 50.0,
            lag_s: 0.003,
        }
    }
}

impl ValveDamperFile {
    fn check(&self) -> Result<(), Invalid> {
        let [least, most] = self.current_a;
        let is_range = 0.0 <= least && least < most && most <= 100.0;
        Invalid::unless(is_range, "current_A", "give the least and then the greatest, in A")?;
        let [soft, firm] = self.damping_ns_per_m;
        for (key, value, low, high) in [
            ("damping_Ns_per_m", soft.min(firm), 0.0, 50e3),
            ("damping_Ns_per_m", soft.max(firm), 50.0, 50e3),
            ("knee_m_per_s", self.knee_m_per_s, 1e-3, 5.0),
            ("high_speed_slope", self.high_speed_slope, 0.0, 2.0),
            ("compression_share", self.compression_share, 0.0, 2.0),
            ("friction_N", self.friction_n, 0.0, 1000.0),
            ("lag_s", self.lag_s, 0.0, 0.5),
        ] {
            let advice = format!("make this between {low} and {high}, in the key's unit");
            Invalid::unless((low..=high).contains(&value), key, &advice)?;
        }
        Ok(())
    }

    /// F = health · k(I) · (slope · v + (1 − slope) · knee · tanh(v/knee)) + friction, where the
    /// rate k rises evenly with the current I, and counts less in compression.
    fn steady_force(&self, velocity: f64, current: f64, health: f64) -> f64 {
        let [least, most] = self.current_a;
        let [soft, firm] = self.damping_ns_per_m;
        let damping = soft + (firm - soft) * ((current - least) / (most - least)).clamp(0.0, 1.0);
        let slope = self.high_speed_slope;
        let knee = self.knee_m_per_s;
        let shape = slope * velocity + (1.0 - slope) * knee * learn::tanh(velocity / knee);
        let side = if velocity < 0.0 { self.compression_share } else { 1.0 };
        let friction = self.friction_n * learn::tanh(velocity / FRICTION_SPEED_M_PER_S);
        health * damping * side * shape + friction
    }
}

impl Document for ValveDamper {
    fn from_source(source: &Source) -> Result<Self, Error> {
        let file: ValveDamperFile = source.parse()?;
        file.check().map_err(|invalid| source.error(invalid))?;
        Ok(Self { currents: file.current_a, file, source: source.clone() })
    }

    fn to_source(&self) -> Source {
        if self.currents == self.file.current_a {
            return self.source.clone();
        }
        // The public field was assigned. A document cannot hold currents that are not finite.
        let text = self.source.with_numbers([("current_A", &self.currents[..])]);
        self.source.with_text(text).unwrap_or_else(|_| self.source.clone())
    }
}

impl Default for ValveDamper {
    fn default() -> Self {
        Self::from_value(&ValveDamperFile::default()).expect("the default values pass the checks")
    }
}

/// Two dampers are equal if their values are, however their files are written.
impl PartialEq for ValveDamper {
    fn eq(&self, other: &Self) -> bool {
        self.file() == other.file()
    }
}

impl<'de> Deserialize<'de> for ValveDamper {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let file = ValveDamperFile::deserialize(deserializer)?;
        Self::from_value(&file).map_err(serde::de::Error::custom)
    }
}

impl ValveDamper {
    /// Reads a damper file; an error points at the line.
    pub fn from_source(source: &Source) -> Result<Self, Error> {
        <Self as Document>::from_source(source)
    }

    /// Its file's values.
    pub fn file(&self) -> ValveDamperFile {
        ValveDamperFile { current_a: self.currents, ..self.file }
    }

    /// The force in N once the lag has passed, with the share `health` of its damping left.
    pub fn steady_force(&self, velocity: f64, current: f64, health: f64) -> f64 {
        self.file().steady_force(velocity, current, health)
    }

    /// The damper at rest, to be stepped in a car.
    pub fn start(&self) -> Valve {
        let lag_factor = -(-STEP_S / self.file.lag_s).exp_m1();
        Valve { file: self.file(), force_n: 0.0, lag_factor, health: 1.0 }
    }
}

impl Damper for Valve {
    fn period(&self) -> f64 {
        STEP_S
    }

    fn step(&mut self, [_, velocity]: [f64; 2], [current, ..]: Command) -> f64 {
        let now = self.force_n;
        let steady = self.file.steady_force(velocity, current, self.health);
        self.force_n += self.lag_factor * (steady - now);
        now
    }
}
