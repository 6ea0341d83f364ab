//! A layout: which bodies there are and how they are joined, by name. It is the `[parts]` table
//! of a suspension file, and the built-in layouts are written in the same form.

use indexmap::IndexMap;
use input::{Invalid, Source, did_you_mean};
use serde::{Deserialize, Serialize};

/// Each built-in layout's name and text.
const BUILT_IN: [(&str, &str); 4] = [
    ("double_wishbone", include_str!("../layouts/double_wishbone.toml")),
    ("push_rod", include_str!("../layouts/push_rod.toml")),
    ("macpherson", include_str!("../layouts/macpherson.toml")),
    ("five_link", include_str!("../layouts/five_link.toml")),
];

/// The parts of a corner.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Layout {
    /// The rigid bodies. `upright` carries the wheel; `chassis` and `rack` exist without being listed.
    pub bodies: Vec<String>,
    /// Ball joints. Two between the same bodies make a hinge.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub balls: Vec<Ball>,
    /// Where bodies meet the chassis.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mounts: Vec<Mount>,
    /// Hinges on the chassis.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hinges: Vec<Hinge>,
    /// Sliding joints, such as a strut's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sliders: Vec<Slider>,
    /// Rods with a ball at each end, by name. An end on the chassis or the rack may have a bushing.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub links: IndexMap<String, [End; 2]>,
    /// The spring's lower and upper end.
    pub spring: [End; 2],
    /// The steer axis's lower and upper point. Without them it is the upright's instant screw axis.
    pub steer_axis: Option<[End; 2]>,
    /// The body that carries an anti-roll bar's drop link, if not the upright.
    pub drop_link_on: Option<String>,
}

/// A point on a body. A file writes it as `[body, point]`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(from = "[String; 2]", into = "[String; 2]")]
pub struct End {
    /// The body's name.
    pub body: String,
    /// The point's name under `[points]`.
    pub point: String,
}

impl End {
    /// The point of this name, on the body of this name.
    pub fn new(body: impl Into<String>, point: impl Into<String>) -> Self {
        Self { body: body.into(), point: point.into() }
    }

    /// Whether it is on the chassis or the rack, which are the two bodies that never rotate.
    pub(crate) fn is_grounded(&self) -> bool {
        matches!(self.body.as_str(), "chassis" | "rack")
    }
}

impl From<[String; 2]> for End {
    fn from([body, point]: [String; 2]) -> Self {
        Self { body, point }
    }
}

impl From<End> for [String; 2] {
    fn from(End { body, point }: End) -> Self {
        [body, point]
    }
}

/// Two bodies keep a point in common.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Ball {
    /// The two bodies. The joint's force is given as it acts on the second.
    pub bodies: [String; 2],
    /// The ball's center.
    pub point: String,
}

/// A body meets the chassis: in the point's bushing if it has one, and else in a ball.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Mount {
    /// The body that is mounted.
    pub body: String,
    /// The mount's center.
    pub point: String,
    /// A bushing's z axis runs from the first of these points to the second.
    pub z_axis: [String; 2],
    /// A bushing's x axis faces this point.
    pub x_toward: String,
}

/// A body can only rotate about a line on the chassis.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Hinge {
    /// The body that rotates.
    pub body: String,
    /// Two points on the line.
    pub axis: [String; 2],
}

/// One body can only slide along a line on another.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Slider {
    /// The body that has the line, and the body that slides.
    pub bodies: [String; 2],
    /// Two points on the line.
    pub axis: [String; 2],
}

impl Layout {
    /// A built-in layout. Its name may have capitals, and spaces or hyphens for underscores.
    pub fn built_in(name: &str) -> Result<Self, Invalid> {
        let spelled = name.trim().to_lowercase().replace(['-', ' '], "_");
        let Some((name, text)) = BUILT_IN.iter().find(|(known, _)| *known == spelled) else {
            let advice = did_you_mean(name, BUILT_IN.map(|(known, _)| known));
            return Err(Invalid::new("layout", format!("unknown layout `{name}`; {advice}")));
        };
        let parts = Source::new(name, *text).and_then(|source| source.get("parts"));
        Ok(parts.ok().flatten().expect("each built-in layout has a valid [parts] table"))
    }
}
