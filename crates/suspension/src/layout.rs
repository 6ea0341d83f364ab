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
    /// Those of the bodies that span the car, and that both corners share. The file gives the right half.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spanning: Vec<String>,
    /// The parts that have no mirror image, such as a Panhard rod: links, bodies, and the points of joints.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub single: Vec<String>,
    /// Ball joints, or the bushings that the file gives their points. Two between the same bodies make a hinge.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub balls: Vec<Ball>,
    /// Where bodies meet the chassis or a subframe.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mounts: Vec<Mount>,
    /// Hinges.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hinges: Vec<Hinge>,
    /// Sliding joints, such as a strut's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sliders: Vec<Slider>,
    /// Rods with a ball at each end, by name. Either end may have a bushing.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub links: IndexMap<String, [End; 2]>,
    /// The spring's lower and upper end.
    pub spring: [End; 2],
    /// The steer axis's lower and upper point. Without them it is the upright's instant screw axis.
    pub steer_axis: Option<[End; 2]>,
    /// The body that carries a bar's link or a heave spring's end, if not the upright.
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
    /// The body that it is mounted on, if not the chassis.
    pub on: Option<String>,
    /// A bushing's z axis runs from the first of these points to the second. Without them it points up.
    pub z_axis: Option<[String; 2]>,
    /// A bushing's x axis faces this point. Without one it faces rearward.
    pub x_toward: Option<String>,
}

impl Mount {
    /// A mount on the chassis, whose bushing has the chassis's axes.
    pub fn new(body: impl Into<String>, point: impl Into<String>) -> Self {
        Self { body: body.into(), point: point.into(), on: None, z_axis: None, x_toward: None }
    }
}

/// A body can only rotate about a line on the chassis, or on another body.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Hinge {
    /// The body that rotates.
    pub body: String,
    /// The body that has the line, if not the chassis.
    pub on: Option<String>,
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

/// A joint or a link, as all kinds have it.
pub(crate) struct Connection<'a> {
    /// A link's name, or a joint's first point.
    pub name: &'a str,
    pub bodies: [&'a str; 2],
    pub points: Vec<&'a str>,
}

/// The name of the body that a mount or a hinge is on.
pub(crate) fn base_of(on: &Option<String>) -> &str {
    on.as_deref().unwrap_or("chassis")
}

impl Layout {
    /// Its balls, hinges, mounts, sliders and links.
    pub(crate) fn connections(&self) -> Vec<Connection<'_>> {
        fn names(pair: &[String; 2]) -> [&str; 2] {
            pair.each_ref().map(String::as_str)
        }
        let mut joints = Vec::new();
        joints.extend(self.balls.iter().map(|it| (names(&it.bodies), vec![it.point.as_str()])));
        for hinge in &self.hinges {
            joints.push(([base_of(&hinge.on), &hinge.body], names(&hinge.axis).into()));
        }
        for mount in &self.mounts {
            joints.push(([base_of(&mount.on), &mount.body], vec![&mount.point]));
        }
        joints.extend(self.sliders.iter().map(|it| (names(&it.bodies), names(&it.axis).into())));
        let joints = joints.into_iter().map(|(bodies, points)| Connection {
            name: points[0],
            bodies,
            points,
        });
        let links = self.links.iter().map(|(name, ends)| Connection {
            name,
            bodies: ends.each_ref().map(|end| end.body.as_str()),
            points: ends.iter().map(|end| end.point.as_str()).collect(),
        });
        joints.chain(links).collect()
    }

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
