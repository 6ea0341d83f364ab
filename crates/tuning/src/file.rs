//! The tables of a ride file, as they are typed. `docs/ride-file.md` describes each key.
//!
//! Nothing here is checked until [`Document::from_value`](input::Document::from_value) makes a
//! [`Ride`](crate::Ride) of it.

use std::path::PathBuf;

use ride::Spectrum;
use serde::{Deserialize, Serialize};
pub use shock::{DamperTable, DynoTable, RatioRange};

/// A whole ride file.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct RideFile {
    /// The quarter car.
    pub car: CarTable,
    /// The road, and the speed on it.
    pub road: RoadTable,
    /// The actuator's control law. The car is passive without one.
    #[serde(default)]
    pub controller: ControllerTable,
    /// A damper that has a state of its own, beside that of the car.
    pub damper: Option<DamperTable>,
    /// What limits the controller's force.
    pub actuator: Option<ActuatorTable>,
    /// Stops at the ends of the travel. They replace those of a suspension file.
    pub stops: Option<StopsTable>,
    /// What to minimize, and the limits.
    pub tuning: Option<TuningTable>,
}

/// The `[car]` table.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct CarTable {
    /// This corner's share of the sprung mass.
    pub body_mass_kg: f64,
    /// The unsprung mass.
    pub wheel_mass_kg: f64,
    /// The spring's rate at the wheel, unless a `suspension` gives it.
    #[serde(rename = "spring_rate_N_per_mm")]
    pub spring_rate_n_per_mm: Option<f64>,
    /// The tire's vertical rate.
    #[serde(rename = "tire_rate_N_per_mm")]
    pub tire_rate_n_per_mm: f64,
    /// A linear damper's rate, at the damper.
    #[serde(rename = "damping_Ns_per_m")]
    pub damping_ns_per_m: Option<f64>,
    /// The damper's force against its velocity, in place of a rate.
    pub damper_table: Option<DynoTable>,
    /// The damper's travel per wheel travel, which is 1 by default.
    pub motion_ratio: Option<f64>,
    /// A suspension file, whose linkage gives the wheel's force and the motion ratio.
    pub suspension: Option<PathBuf>,
}

/// The `[road]` table. It gives one of `roughness_m3`, `class`, `bump`, `sine` and `profile`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct RoadTable {
    /// The car's speed.
    pub speed_km_per_h: f64,
    /// The length of the drive. Each kind of road has its own default.
    pub duration_s: Option<f64>,
    /// A random road's spectral density at 0.1 cycle/m.
    pub roughness_m3: Option<f64>,
    /// A random road's ISO 8608 class, as `C`, or a border, as `C-D`.
    pub class: Option<String>,
    /// How a random road's spectrum ends at long waves.
    #[serde(default)]
    pub spectrum: Spectrum,
    /// A single bump.
    pub bump: Option<Bump>,
    /// A sine wave.
    pub sine: Option<Sine>,
    /// A measured road: a table, or an OpenCRG file.
    pub profile: Option<PathBuf>,
    /// The profile's column of heights.
    pub column: Option<String>,
    /// The profile's column of distances.
    pub distance_column: Option<String>,
    /// The unit of the profile's heights, such as `mm`.
    pub height_unit: Option<String>,
    /// The unit of the profile's distances, such as `ft`.
    pub distance_unit: Option<String>,
    /// The sheet that holds the profile, if it is in a workbook.
    pub sheet: Option<String>,
    /// How far left of an OpenCRG file's reference line the wheel runs.
    pub track_m: Option<f64>,
}

/// One period of a raised cosine.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Bump {
    /// The height of its top. A negative one makes a dip.
    pub height_mm: f64,
    /// Its length along the road.
    pub length_m: f64,
}

/// A road that is a sine wave.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Sine {
    /// Half the height from trough to crest.
    pub amplitude_mm: f64,
    /// The length of one wave.
    pub wavelength_m: f64,
}

/// The `[controller]` table, with at most one law.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct ControllerTable {
    /// A linear-quadratic regulator.
    pub lqr: Option<LqrTable>,
    /// A PID on the travel.
    pub pid: Option<PidTable>,
    /// A damper between the body and the sky.
    pub skyhook: Option<SkyhookTable>,
}

/// The `[controller.lqr]` table. It gives `q`, with or without `n`, or else `outputs`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct LqrTable {
    /// The weights on the states.
    pub q: Option<StateWeights>,
    /// The cross weights between the states and the force.
    pub n: Option<[f64; 4]>,
    /// The weights on body displacement, body acceleration, travel and wheel displacement.
    pub outputs: Option<[f64; 4]>,
    /// The weight on the force.
    pub r: f64,
}

/// The matrix `Q`, in the order of a [`ride::CarState`]'s fields.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(untagged, expecting = "give four weights, or four rows of four")]
pub enum StateWeights {
    /// Its diagonal. The rest is zero.
    Diagonal([f64; 4]),
    /// All of it, by rows.
    Full([[f64; 4]; 4]),
}

/// The `[controller.pid]` table. A gain that is left out is zero.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct PidTable {
    /// The gain on the travel. A positive one stiffens the ride.
    #[serde(rename = "proportional_N_per_m")]
    pub proportional_n_per_m: f64,
    /// The gain on the travel's integral.
    #[serde(rename = "integral_N_per_m_s")]
    pub integral_n_per_m_s: f64,
    /// The gain on the travel's velocity.
    #[serde(rename = "derivative_Ns_per_m")]
    pub derivative_ns_per_m: f64,
}

/// The `[controller.skyhook]` table.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct SkyhookTable {
    /// The force per velocity of the body.
    #[serde(rename = "damping_Ns_per_m")]
    pub damping_ns_per_m: f64,
}

/// The `[actuator]` table, with one of its two keys.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct ActuatorTable {
    /// The limit of an active actuator, in either direction.
    #[serde(rename = "max_force_N")]
    pub max_force_n: Option<f64>,
    /// The most damping that a semi-active one adds, at the damper.
    #[serde(rename = "semi_active_Ns_per_m")]
    pub semi_active_ns_per_m: Option<f64>,
}

/// The `[stops]` table.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct StopsTable {
    /// The free travel toward the body.
    pub bump_mm: f64,
    /// The free travel away from the body.
    pub rebound_mm: f64,
    /// The rate of either stop, at the wheel.
    #[serde(rename = "rate_N_per_mm")]
    pub rate_n_per_mm: f64,
}

/// The `[tuning]` table. Each limit holds at three standard deviations.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct TuningTable {
    /// The signal whose standard deviation is minimized.
    #[serde(default)]
    pub minimize: Goal,
    /// The limit on the actuator's force.
    #[serde(rename = "max_force_N")]
    pub max_force_n: Option<f64>,
    /// The limit on the dynamic tire load, as a share of the static load.
    pub max_tire_load_share: Option<f64>,
    /// The limit on the travel, to either side of rest.
    pub max_travel_mm: Option<f64>,
    /// The range in which each weight over `r` is searched.
    pub weight_ratio: Option<RatioRange>,
    /// The range of a passive damper's damping ratio at low speed.
    pub damping_ratio: Option<RatioRange>,
    /// The speed at which a passive damper's tuned rates change.
    pub knee_m_per_s: Option<f64>,
}

/// What tuning minimizes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    /// The body's motion.
    #[default]
    BodyDisplacement,
    /// The body's acceleration, weighted for comfort.
    WkAcceleration,
}
