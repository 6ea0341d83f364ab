//! The tables and keys of the suspension file. Nothing here is checked until
//! [`Suspension::new`](crate::Suspension::new) compiles it.

mod axle;
mod loads;
mod triple;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

pub use self::axle::{AntiRollBar, Beam, HeaveSpring, LeftEntry, Rack, Steering, Subframe};
pub use self::loads::{DesignCase, Tube};
pub use self::triple::Triple;
pub use crate::force_table::ForceTable;
use crate::layout::Layout;

/// One axle, given by its right-hand corner.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct SuspensionFile {
    /// The name of a built-in layout, such as `double_wishbone`. Give this or `parts`.
    pub layout: Option<String>,
    /// A layout of your own.
    pub parts: Option<Layout>,
    /// Which axle the corner is on.
    #[serde(default)]
    pub axle: Axle,
    /// Each hard point in the design position, in mm.
    pub points: IndexMap<String, Triple>,
    /// Moves the end of a link, the spring or the damper to another body: the body's name, under
    /// the name of the end's point.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub attachments: IndexMap<String, String>,
    /// The wheel's size and alignment.
    pub wheel: Wheel,
    /// The main spring.
    pub spring: Spring,
    /// A stop that is touched in bump.
    pub bump_stop: Option<Stop>,
    /// A stop that is touched in rebound.
    pub rebound_stop: Option<Stop>,
    /// An anti-roll bar. It needs the points `arb_pivot`, `droplink_bar` and `droplink_outer`.
    pub anti_roll_bar: Option<AntiRollBar>,
    /// A T-bar. It needs the points `t_bar_pivot`, `t_bar_end` and `t_bar_link`.
    pub t_bar: Option<AntiRollBar>,
    /// A heave spring. It needs the point `heave_spring_end`, and on a T-bar `heave_spring_top` too.
    pub heave_spring: Option<HeaveSpring>,
    /// A beam that twists and bends between the corners. It needs the point `beam_end`.
    pub beam: Option<Beam>,
    /// A subframe between the corners and the chassis.
    pub subframe: Option<Subframe>,
    /// A shim under a bracket on the upright.
    pub camber_shim: Option<CamberShim>,
    /// The steering gear, for the steering ratio.
    pub steering: Option<Steering>,
    /// The steering rack's elastic mounts. Without them the rack is rigid.
    pub rack: Option<Rack>,
    /// Settings of links and arms, by their names in the layout.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub links: IndexMap<String, Link>,
    /// Rubber bushings, by the names of their points. A mount without one is an ideal ball joint.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub bushings: IndexMap<String, Bushing>,
    /// The numbers in which the left corner differs, under the same keys as the right one's. They
    /// are in the left corner's mirrored axes, where y points outward.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub left: IndexMap<String, LeftEntry>,
    /// What the outputs need to know of the whole car.
    pub vehicle: Vehicle,
    /// How far each load case goes.
    #[serde(default)]
    pub load_cases: LoadCaseSettings,
    /// The loads that the parts are sized for, each under a name.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub loads: IndexMap<String, DesignCase>,
    /// The tubes that the parts are made of, each under a name.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub tubes: IndexMap<String, Tube>,
}

/// The end of the car that a corner is on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Axle {
    /// It has anti-dive and anti-lift.
    #[default]
    Front,
    /// It has anti-lift and anti-squat.
    Rear,
}

/// The wheel, which is a rigid disc.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Wheel {
    /// The loaded radius.
    pub radius_mm: f64,
    /// Toe in the design position. Positive is toe-in.
    #[serde(default)]
    pub toe_deg: f64,
    /// Camber in the design position. Positive is top outward.
    #[serde(default)]
    pub camber_deg: f64,
    /// The tire's width, for drawings. It moves no curve.
    pub width_mm: Option<f64>,
    /// The rim's diameter, from which a first study takes its rim. It moves no curve.
    pub rim_diameter_mm: Option<f64>,
}

/// The main spring. Give a rate or a table, and one of preload, free length and corner weight.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Spring {
    /// A constant rate.
    #[serde(rename = "rate_N_per_mm")]
    pub rate_n_per_mm: Option<f64>,
    /// Force against compression from the free length.
    #[serde(rename = "table_mm_N")]
    pub table: Option<ForceTable>,
    /// The spring's force at its design length.
    #[serde(rename = "preload_N")]
    pub preload_n: Option<f64>,
    /// The spring's length with no force on it.
    pub free_length_mm: Option<f64>,
    /// The vertical force on the wheel at zero travel, from which the preload is found.
    #[serde(rename = "corner_weight_N")]
    pub corner_weight_n: Option<f64>,
}

/// A bump or rebound stop, which acts along the damper, or else the spring. Give a rate or a table.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Stop {
    /// How far the damper moves from the design position before the stop is touched.
    pub gap_mm: f64,
    /// A constant rate.
    #[serde(rename = "rate_N_per_mm")]
    pub rate_n_per_mm: Option<f64>,
    /// Force against the stop's own deflection, from `[0, 0]` on.
    #[serde(rename = "table_mm_N")]
    pub table: Option<ForceTable>,
}

/// A shim between the upright and a bracket that carries some of its joints.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct CamberShim {
    /// How much further inboard the bracket sits than its points say.
    pub thickness_mm: f64,
    /// The joints on the bracket; `uca_outer` if they are left out.
    pub points: Option<Vec<String>>,
}

/// The settings of a link or an arm.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Link {
    /// The stiffness along a link that has no bushing. Without it the link is rigid.
    #[serde(rename = "stiffness_N_per_mm")]
    pub stiffness_n_per_mm: Option<f64>,
    /// How much longer the part is than its points say.
    #[serde(default)]
    pub shim_mm: f64,
    /// For a link that carries a spring or a rod: the direction about which it is kept from
    /// spinning, if that is not its own line.
    pub spin_axis: Option<Triple>,
}

/// A rubber bushing. Each triple has a value for each of the bushing's own axes.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Bushing {
    /// The force's linear term. It may be left out if every axis has a table.
    #[serde(rename = "stiffness_N_per_mm")]
    pub stiffness_n_per_mm: Option<Triple>,
    /// The force's cubic term.
    #[serde(default, rename = "cubic_N_per_mm3")]
    pub cubic_n_per_mm3: Triple,
    /// Force against deflection along x, in place of that axis's two terms. A table that starts at
    /// `[0, 0]` is mirrored.
    #[serde(rename = "table_x_mm_N")]
    pub table_x: Option<ForceTable>,
    /// Force against deflection along y, under the same rules as along x.
    #[serde(rename = "table_y_mm_N")]
    pub table_y: Option<ForceTable>,
    /// Force against deflection along z, under the same rules as along x.
    #[serde(rename = "table_z_mm_N")]
    pub table_z: Option<ForceTable>,
    /// The stiffness about each axis.
    #[serde(default, rename = "rotational_Nmm_per_deg")]
    pub rotational_nmm_per_deg: Triple,
    /// A factor on the force along each axis; 1 if it is left out.
    pub scale: Option<Triple>,
    /// The bushing's z axis in chassis axes, in place of the layout's.
    pub z_axis: Option<Triple>,
    /// The bushing's x axis in chassis axes, in place of the layout's.
    pub x_axis: Option<Triple>,
}

/// What anti-dive, anti-lift, anti-squat and Ackermann need to know of the whole car.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Vehicle {
    /// The distance between the axles.
    pub wheelbase_mm: f64,
    /// The height of the center of gravity above the road.
    pub cg_height_mm: f64,
    /// The front axle's share of the braking force, from 0 to 1.
    pub front_brake_share: f64,
    /// This axle's share of the traction; 1 if it is left out.
    pub drive_share: Option<f64>,
}

/// How far each load case goes. The defaults given here are a full-size car's; a scale model's
/// are scaled down to suit it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct LoadCaseSettings {
    /// The number of rows in each sweep; 21 by default.
    pub samples: Option<usize>,
    /// Which point's rise is the travel; the wheel center's by default.
    pub travel_at: Option<TravelAt>,
    /// The travel of both wheels together; 60 by default.
    pub parallel_travel_mm: Option<Extent>,
    /// The limit of the travel in opposite directions; 60 by default.
    pub opposite_travel_mm: Option<f64>,
    /// The rearward force at each contact patch; 4000 by default.
    #[serde(rename = "longitudinal_force_N")]
    pub longitudinal_force_n: Option<Extent>,
    /// The force to the right at each contact patch; 4000 by default.
    #[serde(rename = "lateral_force_N")]
    pub lateral_force_n: Option<Extent>,
    /// The limit of the rack's travel; 40 by default.
    pub steering_mm: Option<f64>,
    /// Adds a sweep of the aligning torque.
    #[serde(rename = "aligning_torque_Nm")]
    pub aligning_torque_nm: Option<Extent>,
    /// Adds a sweep of body roll up to this limit.
    pub body_roll_deg: Option<f64>,
    /// Adds parallel travel with the rack held this far to the right, and to the left.
    pub travel_rack_mm: Option<f64>,
}

/// The range of a sweep.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(untagged, expecting = "give a limit, or the sweep's two ends as [-50, 70]")]
pub enum Extent {
    /// From minus to plus this limit.
    Limit(f64),
    /// From the first value, through zero, to the second.
    Ends([f64; 2]),
}

/// The point whose rise is the wheel's travel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TravelAt {
    /// The wheel center.
    #[default]
    WheelCenter,
    /// The contact patch.
    Patch,
}
