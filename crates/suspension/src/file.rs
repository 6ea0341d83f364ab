//! The suspension file, as it is typed.

use indexmap::IndexMap;
use serde::Deserialize;

use crate::LoadCases;
use crate::force_table::ForceTable;
use crate::layout::Layout;

/// One corner of a car. `docs/suspension.md` describes each key.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SuspensionFile {
    pub(crate) layout: Option<String>,
    pub(crate) parts: Option<Layout>,
    #[serde(default)]
    pub(crate) axle: Axle,
    pub(crate) points: IndexMap<String, Triple>,
    /// The body that carries a rod's or a spring's end, by its point.
    #[serde(default)]
    pub(crate) attachments: IndexMap<String, String>,
    pub(crate) wheel: Wheel,
    pub(crate) spring: Spring,
    pub(crate) bump_stop: Option<Stop>,
    pub(crate) rebound_stop: Option<Stop>,
    pub(crate) anti_roll_bar: Option<AntiRollBar>,
    pub(crate) rack: Option<Rack>,
    #[serde(default)]
    pub(crate) links: IndexMap<String, Link>,
    #[serde(default)]
    pub(crate) bushings: IndexMap<String, Bushing>,
    pub(crate) vehicle: Vehicle,
    #[serde(default)]
    pub(crate) load_cases: LoadCases,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Axle {
    #[default]
    Front,
    Rear,
}

/// A value for each of x, y and z.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(try_from = "Vec<f64>")]
pub(crate) struct Triple(pub [f64; 3]);

impl TryFrom<Vec<f64>> for Triple {
    type Error = String;

    fn try_from(list: Vec<f64>) -> Result<Self, String> {
        let found = list.len();
        list.try_into().map(Self).map_err(|_| {
            let hint = if found > 3 { ", with a point as the decimal mark" } else { "" };
            format!("this list has {found} numbers; give three, as [x, y, z]{hint}")
        })
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Wheel {
    pub radius_mm: f64,
    #[serde(default)]
    pub toe_deg: f64,
    #[serde(default)]
    pub camber_deg: f64,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Spring {
    #[serde(rename = "rate_N_per_mm")]
    pub rate: Option<f64>,
    #[serde(rename = "table_mm_N")]
    pub table: Option<ForceTable>,
    #[serde(rename = "preload_N")]
    pub preload: Option<f64>,
    pub free_length_mm: Option<f64>,
    #[serde(rename = "corner_weight_N")]
    pub corner_weight: Option<f64>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stop {
    pub gap_mm: f64,
    #[serde(rename = "rate_N_per_mm")]
    pub rate: Option<f64>,
    #[serde(rename = "table_mm_N")]
    pub table: Option<ForceTable>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct AntiRollBar {
    #[serde(rename = "rate_Nm_per_deg")]
    pub rate: f64,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Rack {
    #[serde(rename = "stiffness_N_per_mm")]
    pub stiffness: f64,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Link {
    #[serde(rename = "stiffness_N_per_mm")]
    pub stiffness: Option<f64>,
    #[serde(default)]
    pub shim_mm: f64,
    pub spin_axis: Option<Triple>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Bushing {
    #[serde(rename = "stiffness_N_per_mm")]
    pub stiffness: Option<Triple>,
    #[serde(default, rename = "cubic_N_per_mm3")]
    pub cubic: Triple,
    #[serde(rename = "table_x_mm_N")]
    pub table_x: Option<ForceTable>,
    #[serde(rename = "table_y_mm_N")]
    pub table_y: Option<ForceTable>,
    #[serde(rename = "table_z_mm_N")]
    pub table_z: Option<ForceTable>,
    #[serde(default, rename = "rotational_Nmm_per_deg")]
    pub rotational: Triple,
    pub scale: Option<Triple>,
    pub z_axis: Option<Triple>,
    pub x_axis: Option<Triple>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Vehicle {
    pub wheelbase_mm: f64,
    pub cg_height_mm: f64,
    pub front_brake_share: f64,
    pub drive_share: Option<f64>,
}
