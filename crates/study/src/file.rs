//! The study file's tables and keys, as they are typed.
//!
//! These types check nothing. [`Study::new`](crate::Study::new) does, as reading a file would.

use std::path::PathBuf;

use indexmap::IndexMap;
use input::Invalid;
use search::{Method, Settings, kemoga, morl_db, spheres, surrogate};
use serde::{Deserialize, Serialize};

/// A whole study file.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct StudyFile {
    /// The suspension file, from this file's folder.
    pub suspension: Option<PathBuf>,
    /// The search method.
    pub method: Method,
    /// The most designs that a search may evaluate.
    pub evaluations: Option<usize>,
    /// The names of an outside simulator's values to minimize.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub objectives: Vec<String>,
    /// The program that computes the curves, in place of the built-in solver.
    pub simulator: Option<SimulatorTable>,
    /// What may change, by its key in the suspension file.
    pub variables: IndexMap<String, RangeEntry>,
    /// The bands, by load case and then by output.
    pub targets: IndexMap<String, IndexMap<String, BandTable>>,
    /// Limits on outputs and loads, by `LOAD_CASE.OUTPUT`, or on a simulator's values.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub constraints: IndexMap<String, RangeEntry>,
    /// Regions that points or parts must stay inside, by name.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub keep_in: IndexMap<String, Region>,
    /// Regions that points or parts must stay outside, by name.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub keep_out: IndexMap<String, Region>,
    /// The wheel that the parts must clear.
    pub rim: Option<Rim>,
    /// For a part, each other part's least distance from it, in mm between center lines.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub clearances: IndexMap<String, IndexMap<String, f64>>,
    /// Limits on the angles of joints, by their points.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub ball_joints: IndexMap<String, BallJoint>,
    /// How far each value of a build may stray, by its key; and their `distribution`.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub tolerances: IndexMap<String, ToleranceEntry>,
    /// The settings of [`Method::MorlDb`].
    #[serde(rename = "morl-db")]
    pub morl_db: Option<morl_db::Settings>,
    /// The settings of [`Method::Kemoga`].
    pub kemoga: Option<kemoga::Settings>,
    /// The settings of [`Method::Spheres`].
    pub spheres: Option<spheres::Settings>,
    /// The settings of a search on a surrogate.
    pub surrogate: Option<surrogate::Settings>,
}

impl StudyFile {
    /// The name of its first table on packaging, which only the built-in solver can honor.
    pub(crate) fn first_packaging_table(&self) -> Option<&'static str> {
        let given = [
            ("keep_in", !self.keep_in.is_empty()),
            ("keep_out", !self.keep_out.is_empty()),
            ("rim", self.rim.is_some()),
            ("clearances", !self.clearances.is_empty()),
            ("ball_joints", !self.ball_joints.is_empty()),
        ];
        given.into_iter().find_map(|(name, is_given)| is_given.then_some(name))
    }

    /// Every method's settings, checked.
    pub(crate) fn settings(&self) -> Result<Settings, Invalid> {
        let settings = Settings {
            morl_db: self.morl_db.clone().unwrap_or_default(),
            kemoga: self.kemoga.clone().unwrap_or_default(),
            spheres: self.spheres.clone().unwrap_or_default(),
            surrogate: self.surrogate.clone().unwrap_or_default(),
        };
        settings.morl_db.check()?;
        settings.kemoga.check()?;
        settings.spheres.check()?;
        settings.surrogate.check()?;
        Ok(settings)
    }
}

/// A value under `[variables]` or `[constraints]`, such as `{ within = 40 }`, or a part of one.
/// Tables nest when a dotted key is typed without its quotes.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(untagged, expecting = "give bounds, as { within = 40 } or { min = 0.8, max = 1.2 }")]
pub enum RangeEntry {
    /// One bound for every coordinate.
    Number(f64),
    /// A bound for each of x, y and z.
    List(Vec<f64>),
    /// The bounds by their names, or the rest of a dotted key.
    Table(IndexMap<String, RangeEntry>),
}

impl RangeEntry {
    /// Plus or minus `distance` around the suspension's own value.
    pub fn within(distance: f64) -> Self {
        Self::Table([("within".into(), Self::Number(distance))].into())
    }

    /// From `min` to `max`.
    pub fn between(min: f64, max: f64) -> Self {
        Self::Table([("min".into(), Self::Number(min)), ("max".into(), Self::Number(max))].into())
    }

    /// Each entry under its whole dotted key, however that was typed.
    pub(crate) fn by_key(entries: &IndexMap<String, Self>) -> Vec<(String, &Self)> {
        let holds_only_tables = |table: &IndexMap<String, Self>| {
            !table.is_empty() && table.values().all(|entry| matches!(entry, Self::Table(_)))
        };
        let mut flat = Vec::new();
        for (key, entry) in entries {
            match entry {
                Self::Table(table) if holds_only_tables(table) => {
                    let inner = Self::by_key(table).into_iter();
                    flat.extend(inner.map(|(rest, entry)| (format!("{key}.{rest}"), entry)));
                }
                _ => flat.push((key.clone(), entry)),
            }
        }
        flat
    }
}

/// A key's value: one number, or three for x, y and z.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(untagged)]
pub enum Numbers {
    /// One number.
    One(f64),
    /// One for each axis.
    Three(Vec<f64>),
}

impl Numbers {
    /// The one number or the three.
    pub fn as_slice(&self) -> &[f64] {
        match self {
            Self::One(number) => std::slice::from_ref(number),
            Self::Three(numbers) => numbers,
        }
    }
}

/// A `[targets.LOAD_CASE.OUTPUT]` table: a band whose edges are straight between the inputs in `at`.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct BandTable {
    /// Values of the swept input, which cover the sweep.
    pub at: Vec<f64>,
    /// The lower edge at each of them.
    pub lower: Vec<f64>,
    /// The upper edge at each of them.
    pub upper: Vec<f64>,
    /// For an outside simulator: at how many inputs its curve is scored.
    pub samples: Option<usize>,
    /// For an outside simulator: its table's column of the swept input.
    pub along: Option<String>,
}

/// A `[keep_in.NAME]` or `[keep_out.NAME]` table: a box or a cylinder that is fixed to the chassis.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Region {
    /// The hard points that it limits, as they are drawn.
    pub points: Vec<String>,
    /// The parts that it limits, over their whole motion.
    pub parts: Vec<String>,
    /// A box's corner with the least coordinates.
    pub min: Option<[f64; 3]>,
    /// The opposite corner.
    pub max: Option<[f64; 3]>,
    /// The center of one end of a cylinder.
    pub from: Option<[f64; 3]>,
    /// The center of its other end.
    pub to: Option<[f64; 3]>,
    /// The cylinder's radius.
    pub radius_mm: Option<f64>,
    /// How far inside or outside the region they must stay.
    pub margin_mm: f64,
}

/// The `[rim]` table.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Rim {
    /// The radius inside the barrel.
    pub radius_mm: f64,
    /// The barrel's width, which is centered on the wheel center.
    pub width_mm: f64,
    /// From the wheel center out to the spokes. It is half the width by default.
    pub face_mm: Option<f64>,
    /// How far the parts must stay from the wheel.
    #[serde(default)]
    pub clearance_mm: f64,
    /// The parts to check. By default they are all but the upright.
    pub parts: Option<Vec<String>>,
}

/// A value under `[ball_joints]`.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct BallJoint {
    /// How far the joint may tilt from the design position.
    pub max_deg: f64,
    /// Its stud or bolt, as drawn. By default it is the steer axis, or else vertical.
    pub axis: Option<[f64; 3]>,
}

/// A value under `[tolerances]`. Tables nest when a dotted key is typed without its quotes.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(untagged, expecting = "give a tolerance, as 0.5, [1, 1, 0.5] or { percent = 10 }")]
pub enum ToleranceEntry {
    /// Plus or minus, in the value's own unit.
    Size(Numbers),
    /// The name of the distribution.
    Text(String),
    /// `{ percent = 10 }`, or the rest of a dotted key.
    Table(IndexMap<String, ToleranceEntry>),
}

/// The `[simulator]` table.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct SimulatorTable {
    /// The program and its arguments. It is empty if a function is the model.
    pub command: Vec<String>,
    /// Files to copy into each simulation's folder.
    pub files: Vec<PathBuf>,
    /// How many simulations run at once.
    pub jobs: Option<usize>,
    /// A simulation that takes longer is killed.
    pub timeout_s: Option<f64>,
    /// How many more tries a simulation gets after a crash or a timeout.
    pub retries: Option<usize>,
    /// Whether the folder of a simulation that succeeds is kept.
    pub keep_folders: Option<bool>,
}
