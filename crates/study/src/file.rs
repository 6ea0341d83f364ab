//! The study file's tables and keys, as they are typed.
//!
//! These types check nothing. [`Study::new`](crate::Study::new) does, as reading a file would.

use std::path::PathBuf;

use indexmap::IndexMap;
use input::Invalid;
use search::{Method, Settings, kemoga, morl_db, spheres, surrogate};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::measured::MeasuredTable;

/// A whole study file.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct StudyFile {
    /// The suspension file, from this file's folder.
    pub suspension: Option<PathBuf>,
    /// A vehicle file, in place of the suspension file, for a study of a whole car.
    pub vehicle: Option<PathBuf>,
    /// The search method.
    pub method: Method,
    /// The most designs that a search may evaluate.
    pub evaluations: Option<usize>,
    /// The names of an outside simulator's values to minimize.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub objectives: Vec<String>,
    /// Gives each quoted figure that has no target a band of this percentage around its value.
    pub keep_others_within_pct: Option<f64>,
    /// The program that computes the curves, in place of the built-in solver.
    pub simulator: Option<SimulatorTable>,
    /// What may change, by its key in the suspension file.
    pub variables: IndexMap<String, RangeEntry>,
    /// What must hold between the variables, by any name.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub rules: IndexMap<String, RuleTable>,
    /// The bands, by load case and then by output; or under `gradients` by the figure's key.
    pub targets: IndexMap<String, IndexMap<String, Bands>>,
    /// What a K&C rig measured, by load case.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub measured: IndexMap<String, MeasuredTable>,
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
    /// In a study of a car: the front axle's rules and packaging.
    pub front: Option<AxleTables>,
    /// The same for the rear axle.
    pub rear: Option<AxleTables>,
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

/// The `[front]` or `[rear]` table of a car's study. Each entry is that of a [`StudyFile`] of the
/// axle alone, and names its points and parts as that would.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct AxleTables {
    /// What must hold between the axle's variables.
    pub rules: IndexMap<String, RuleTable>,
    /// Regions to stay inside.
    pub keep_in: IndexMap<String, Region>,
    /// Regions to stay outside.
    pub keep_out: IndexMap<String, Region>,
    /// The wheel that the parts must clear.
    pub rim: Option<Rim>,
    /// The parts' least distances.
    pub clearances: IndexMap<String, IndexMap<String, f64>>,
    /// Limits on the angles of joints.
    pub ball_joints: IndexMap<String, BallJoint>,
}

impl AxleTables {
    /// A study of the axle alone that has these tables.
    pub(crate) fn as_study(&self) -> StudyFile {
        let Self { rules, keep_in, keep_out, rim, clearances, ball_joints } = self.clone();
        StudyFile { rules, keep_in, keep_out, rim, clearances, ball_joints, ..StudyFile::default() }
    }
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

/// One number, or a list such as x, y and z.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(untagged, expecting = "give a number, or a list of numbers")]
pub enum Numbers {
    /// One number.
    One(f64),
    /// A list of them.
    Several(Vec<f64>),
}

impl Numbers {
    /// The one number or the list.
    pub fn as_slice(&self) -> &[f64] {
        match self {
            Self::One(number) => std::slice::from_ref(number),
            Self::Several(numbers) => numbers,
        }
    }
}

/// A `[targets.LOAD_CASE.OUTPUT]` table, or an entry of `[targets.gradients]`.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct BandTable {
    /// The values of the swept input at which edges that are lists are given. The edges are straight
    /// between them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub at: Vec<f64>,
    /// The lower edge, if there is one.
    pub lower: Option<Numbers>,
    /// The upper edge, if there is one.
    pub upper: Option<Numbers>,
    /// The part of the sweep in which the band holds, or the one place. By default it is all.
    pub over: Option<Numbers>,
    /// Whether the band is on the change from the value at zero input.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub relative: bool,
    /// Whether it is never given up for another band.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub must: bool,
    /// Bands on the curve's slope, in its unit per unit of the input.
    pub slope: Option<Bands>,
    /// For an outside simulator: at how many inputs its curve is scored.
    pub samples: Option<usize>,
    /// For an outside simulator: its table's column of the swept input.
    pub along: Option<String>,
}

impl BandTable {
    /// A band with level edges over the whole sweep.
    pub fn between(lower: f64, upper: f64) -> Self {
        Self {
            lower: Some(Numbers::One(lower)),
            upper: Some(Numbers::One(upper)),
            ..Self::default()
        }
    }
}

/// The bands on one curve. A file gives one as a table, and several as a list of tables.
#[derive(Clone, Debug, Default)]
pub struct Bands(pub Vec<BandTable>);

impl From<BandTable> for Bands {
    fn from(band: BandTable) -> Self {
        Self(vec![band])
    }
}

impl Serialize for Bands {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0[..] {
            [band] => band.serialize(serializer),
            bands => bands.serialize(serializer),
        }
    }
}

/// An untagged enum would do, but would lose the message about a mistake inside a table.
impl<'de> Deserialize<'de> for Bands {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct TableOrList;
        impl<'de> de::Visitor<'de> for TableOrList {
            type Value = Bands;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("a band, as { lower = 4, upper = 6 }")
            }

            fn visit_map<A: de::MapAccess<'de>>(self, table: A) -> Result<Bands, A::Error> {
                BandTable::deserialize(de::value::MapAccessDeserializer::new(table))
                    .map(Bands::from)
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<Bands, A::Error> {
                Vec::deserialize(de::value::SeqAccessDeserializer::new(list)).map(Bands)
            }
        }
        deserializer.deserialize_any(TableOrList)
    }
}

/// A value under `[rules]`. It has one of `coplanar`, `fixed_length`, `moves_with` and `equal`.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct RuleTable {
    /// Points that stay in one plane.
    pub coplanar: Option<Vec<String>>,
    /// For `coplanar`: two points on a line, such as a rocker's axis, that the plane stays square to.
    pub normal: Option<[String; 2]>,
    /// Two points that stay the same distance apart.
    pub fixed_length: Option<[String; 2]>,
    /// For `fixed_length`: that distance, if it is not the one that they have.
    pub length_mm: Option<f64>,
    /// For `moves_with`: the point that follows.
    pub point: Option<String>,
    /// The part, or the one point, that it follows.
    pub moves_with: Option<String>,
    /// The keys of numbers that stay equal, such as `points.lca_front.z`.
    pub equal: Option<Vec<String>>,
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
    /// The name of the distribution, or how the corners' errors are related.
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
