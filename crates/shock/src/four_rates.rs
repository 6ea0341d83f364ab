//! A passive damper as an engineer specifies it: low- and high-speed rates in bump and rebound.

use ride::DamperCurve;
use serde::{Deserialize, Serialize};

/// A damper that has one rate up to a knee and another beyond it, in each direction.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct FourRates {
    /// The rate in slow compression.
    #[serde(rename = "low_speed_bump_Ns_per_m")]
    pub low_speed_bump: f64,
    /// The rate in fast compression.
    #[serde(rename = "high_speed_bump_Ns_per_m")]
    pub high_speed_bump: f64,
    /// The rate in slow extension.
    #[serde(rename = "low_speed_rebound_Ns_per_m")]
    pub low_speed_rebound: f64,
    /// The rate in fast extension.
    #[serde(rename = "high_speed_rebound_Ns_per_m")]
    pub high_speed_rebound: f64,
    /// The damper's speed at which the rates change.
    pub knee_m_per_s: f64,
}

/// The range of a ratio that is tuned, such as a damping ratio.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct RatioRange {
    /// The least ratio.
    pub min: f64,
    /// The greatest ratio.
    pub max: f64,
}

impl FourRates {
    /// The rates' keys in a file, in the order of [`Self::rates`].
    pub const KEYS: [&str; 4] = [
        "low_speed_bump_Ns_per_m",
        "high_speed_bump_Ns_per_m",
        "low_speed_rebound_Ns_per_m",
        "high_speed_rebound_Ns_per_m",
    ];

    /// From low- and high-speed bump, and then low- and high-speed rebound, in N s/m.
    pub fn new(rates: [f64; 4], knee_m_per_s: f64) -> Self {
        let [low_speed_bump, high_speed_bump, low_speed_rebound, high_speed_rebound] = rates;
        Self {
            low_speed_bump,
            high_speed_bump,
            low_speed_rebound,
            high_speed_rebound,
            knee_m_per_s,
        }
    }

    /// The damper that meets a curve at its knee and at five times that speed, in each direction.
    /// Any force at rest is left out.
    pub fn through(curve: &DamperCurve, knee_m_per_s: f64) -> Self {
        let rate = |from: f64, to: f64| {
            let [from, to] = [from, to].map(|knees| knees * knee_m_per_s);
            (curve.force(to) - curve.force(from)) / (to - from)
        };
        Self::new([rate(0.0, -1.0), rate(-1.0, -5.0), rate(0.0, 1.0), rate(1.0, 5.0)], knee_m_per_s)
    }

    /// Its rates, in the order of [`Self::new`].
    pub fn rates(&self) -> [f64; 4] {
        [self.low_speed_bump, self.high_speed_bump, self.low_speed_rebound, self.high_speed_rebound]
    }

    /// The force in N at a velocity in m/s, both positive in extension.
    pub fn force(&self, velocity: f64) -> f64 {
        let slow = velocity.clamp(-self.knee_m_per_s, self.knee_m_per_s);
        match velocity < 0.0 {
            true => self.low_speed_bump * slow + self.high_speed_bump * (velocity - slow),
            false => self.low_speed_rebound * slow + self.high_speed_rebound * (velocity - slow),
        }
    }

    /// Rows of velocity in m/s and force in N, both positive in extension, to 1 m/s past each knee.
    pub fn rows(&self) -> Vec<[f64; 2]> {
        let knee = self.knee_m_per_s;
        let (bump, rebound) = (self.low_speed_bump * knee, self.low_speed_rebound * knee);
        vec![
            [-knee - 1.0, -bump - self.high_speed_bump],
            [-knee, -bump],
            [0.0, 0.0],
            [knee, rebound],
            [knee + 1.0, rebound + self.high_speed_rebound],
        ]
    }
}
