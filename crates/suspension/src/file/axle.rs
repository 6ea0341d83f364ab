//! The tables of the parts that both corners share, and of the left corner's own values.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::force_table::ForceTable;

/// A torsion bar between the two corners.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct AntiRollBar {
    /// The torque for each degree between the bar's two arms, or for each that a T-bar is twisted.
    #[serde(rename = "rate_Nm_per_deg")]
    pub rate_nm_per_deg: f64,
}

/// A steering rack on elastic mounts.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Rack {
    /// The stiffness of the whole rack against the net pull of both tie rods.
    #[serde(rename = "stiffness_N_per_mm")]
    pub stiffness_n_per_mm: f64,
}

/// The steering gear.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Steering {
    /// The rack's travel for one turn of the steering wheel.
    pub rack_mm_per_turn: f64,
}

/// A spring that only the two wheels' common travel works. Give a rate or a table.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct HeaveSpring {
    /// A constant rate.
    #[serde(rename = "rate_N_per_mm")]
    pub rate_n_per_mm: Option<f64>,
    /// Force against compression.
    #[serde(rename = "table_mm_N")]
    pub table: Option<ForceTable>,
    /// Its force at its design length; 0 if it is left out.
    #[serde(rename = "preload_N")]
    pub preload_n: Option<f64>,
    /// In place of a preload: how far its ends close before it is touched. It then never pulls.
    pub gap_mm: Option<f64>,
}

/// A straight beam across the car, between the point `beam_end` and its mirror image. That line is
/// the one through the shear centers of its sections.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Beam {
    /// The section's area.
    pub area_mm2: f64,
    /// The second moment of area that resists bending up and down.
    pub vertical_bending_mm4: f64,
    /// The second moment of area that resists bending fore and aft.
    pub horizontal_bending_mm4: f64,
    /// The torsion constant, with that of any bar inside the section.
    pub torsion_mm4: f64,
    /// The angle by which the section's principal axes are turned. Positive raises its rear edge.
    #[serde(default)]
    pub tilt_deg: f64,
    /// Young's modulus; steel's 205 if it is left out.
    #[serde(rename = "modulus_GPa")]
    pub modulus_gpa: Option<f64>,
    /// The shear modulus; steel's 80 if it is left out.
    #[serde(rename = "shear_modulus_GPa")]
    pub shear_modulus_gpa: Option<f64>,
}

/// A rigid frame across the car, which carries both corners and is itself mounted on the chassis.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Subframe {
    /// The points of its right-hand mounts. Each has a mirror image on the left.
    pub mounts: Vec<String>,
    /// The points of mounts that have none, such as one in the center plane.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub single_mounts: Vec<String>,
    /// The points that are on it. By default those are all at which arms, links, the rack and a
    /// drive shaft would meet the chassis.
    pub carries: Option<Vec<String>>,
}

/// An entry under `[left]`: numbers that take the place of the right corner's, or a table of them.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(untagged, expecting = "give a number, or three as [x, y, z]; the corners share all else")]
pub enum LeftEntry {
    /// One number.
    Number(f64),
    /// A point or another triple.
    List(Vec<f64>),
    /// Further keys.
    Table(IndexMap<String, LeftEntry>),
}
