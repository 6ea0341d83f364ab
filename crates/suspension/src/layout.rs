//! A layout: which bodies there are and how they are joined, by name.

use indexmap::IndexMap;
use input::{Invalid, Source, did_you_mean};
use serde::Deserialize;

use crate::SuspensionFile;

const BUILT_IN: [(&str, &str); 4] = [
    ("double_wishbone", include_str!("../layouts/double_wishbone.toml")),
    ("push_rod", include_str!("../layouts/push_rod.toml")),
    ("macpherson", include_str!("../layouts/macpherson.toml")),
    ("five_link", include_str!("../layouts/five_link.toml")),
];

/// The anti-roll bar's arm on one side, and its points.
pub(crate) const BAR: &str = "anti_roll_bar";
pub(crate) const BAR_PIVOT: &str = "arb_pivot";
pub(crate) const BAR_ARM: &str = "droplink_bar";

/// The solver's work grows with the cube of the size, and no corner comes near this.
const MOST_PARTS: usize = 60;

/// A body, and a point that it carries.
pub(crate) type NamedEnd = [String; 2];

/// The parts of a corner. `chassis` and `rack` exist without being listed among the bodies.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Layout {
    pub bodies: Vec<String>,
    #[serde(default)]
    pub balls: Vec<Ball>,
    #[serde(default)]
    pub mounts: Vec<Mount>,
    #[serde(default)]
    pub hinges: Vec<Hinge>,
    #[serde(default)]
    pub sliders: Vec<Slider>,
    /// Rods with a ball at each end. An end on the chassis or the rack may have a bushing.
    #[serde(default)]
    pub links: IndexMap<String, [NamedEnd; 2]>,
    pub spring: [NamedEnd; 2],
    /// Lower end first. Without it the steer axis is the upright's instant screw axis.
    pub steer_axis: Option<[NamedEnd; 2]>,
    /// The body that carries an anti-roll bar's drop link, if not the upright.
    drop_link_on: Option<String>,
    #[serde(skip)]
    pub damper: Option<[NamedEnd; 2]>,
    #[serde(skip)]
    pub is_steered: bool,
}

/// Two bodies keep a point in common.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Ball {
    pub bodies: [String; 2],
    pub point: String,
}

/// A body meets the chassis: in the point's bushing if it has one, and else in a ball.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Mount {
    pub body: String,
    pub point: String,
    pub z_axis: [String; 2],
    pub x_toward: String,
}

/// A body can only turn about a line on the chassis.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Hinge {
    pub body: String,
    pub axis: [String; 2],
}

/// The second body can only slide along a line on the first.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Slider {
    pub bodies: [String; 2],
    pub axis: [String; 2],
}

impl Layout {
    /// A file's layout, with the parts that the file adds and the attachments that it changes.
    pub fn of(file: &SuspensionFile) -> Result<Self, Invalid> {
        let mut layout = match (&file.layout, &file.parts) {
            (Some(name), None) => Self::built_in(name)?,
            (None, Some(parts)) => parts.clone(),
            (None, None) => {
                return Err(Invalid::new(
                    "layout",
                    "this is missing; name a layout, or describe one under [parts]",
                ));
            }
            _ => return Err(Invalid::new("layout", "remove this, or else [parts]")),
        };
        let end = |body: &str, point: &str| [body.to_owned(), point.to_owned()];
        if file.points.keys().any(|name| name.starts_with("damper_")) {
            let [[lower, _], [top, _]] = &layout.spring;
            layout.damper = Some([end(lower, "damper_lower"), end(top, "damper_top")]);
        }
        if file.anti_roll_bar.is_some() {
            let body = layout.drop_link_on.as_deref().unwrap_or("upright");
            layout
                .links
                .insert("droplink".to_owned(), [end(BAR, BAR_ARM), end(body, "droplink_outer")]);
            layout.bodies.push(BAR.to_owned());
        }
        layout.check_parts()?;
        layout.attach(&file.attachments)?;
        layout.check_names(file)?;
        Ok(layout)
    }

    fn built_in(name: &str) -> Result<Self, Invalid> {
        #[derive(Deserialize)]
        struct File {
            parts: Layout,
        }
        let spelled = name.trim().to_lowercase().replace(['-', ' '], "_");
        let Some((name, text)) = BUILT_IN.iter().find(|(known, _)| *known == spelled) else {
            let advice = did_you_mean(name, BUILT_IN.map(|(known, _)| known));
            return Err(Invalid::new("layout", format!("unknown layout `{name}`; {advice}")));
        };
        let file = Source::new(name, *text).and_then(|source| source.parse::<File>());
        file.map(|file| file.parts).map_err(|error| Invalid::new("layout", error.to_string()))
    }

    fn check_parts(&self) -> Result<(), Invalid> {
        let joints = self.balls.len() + self.mounts.len() + self.hinges.len() + self.sliders.len();
        let small = self.bodies.len() + self.links.len() + joints <= MOST_PARTS;
        Invalid::unless(
            small,
            "parts",
            &format!("use at most {MOST_PARTS} bodies, joints and links"),
        )?;
        let mut taken = vec!["chassis", "rack", "spring", "damper"];
        for name in self.bodies.iter().chain(self.links.keys()) {
            Invalid::unless(
                !taken.contains(&name.as_str()),
                "parts",
                &format!("the name `{name}` is taken; choose another"),
            )?;
            taken.push(name);
        }
        // Keys such as `points.NAME` are split at their dots.
        match taken
            .into_iter()
            .chain(self.points())
            .find(|name| name.is_empty() || name.contains('.'))
        {
            Some(name) => Err(Invalid::new(
                "parts",
                format!("rename `{name}`: a name is not empty, and has no dot"),
            )),
            None => Ok(()),
        }
    }

    /// Whether the end of a rod, the spring or the damper sits on the link of this name.
    pub fn is_carrier(&self, link: &str) -> bool {
        let rods = self.links.values().chain([&self.spring]).chain(&self.damper);
        rods.flatten().any(|[body, _]| body == link)
    }

    /// Moves the ends of links, the spring and the damper to other bodies, or onto links.
    fn attach(&mut self, attachments: &IndexMap<String, String>) -> Result<(), Invalid> {
        let links: Vec<_> = self.links.keys().cloned().collect();
        let rods = self.links.values_mut().chain([&mut self.spring]).chain(&mut self.damper);
        let mut ends: Vec<_> = rods.flatten().collect();
        self.is_steered =
            ends.iter().any(|[body, point]| attachments.get(point).unwrap_or(body) == "rack");
        let bodies =
            || self.bodies.iter().chain(&links).map(String::as_str).chain(["chassis", "rack"]);
        for (point, body) in attachments {
            let key = format!("attachments.{point}");
            let advice = format!("there is no body `{body}`; {}", did_you_mean(body, bodies()));
            Invalid::unless(bodies().any(|known| known == body), &key, &advice)?;
            let advice = format!(
                "no rod or spring ends here; {}",
                did_you_mean(point, ends.iter().map(|[_, point]| point))
            );
            Invalid::unless(ends.iter().any(|[_, end]| end == point), &key, &advice)?;
            for [carrier, _] in ends.iter_mut().filter(|[_, end]| end == point) {
                // A rack that stays put is the chassis, and an instant steer axis still needs it.
                if (carrier.as_str(), body.as_str()) != ("rack", "chassis") {
                    carrier.clone_from(body);
                }
            }
        }
        Ok(())
    }

    /// The file must have the layout's points and no others, and bushings only where they fit.
    fn check_names(&self, file: &SuspensionFile) -> Result<(), Invalid> {
        let mut missing: Vec<_> =
            self.points().filter(|name| !file.points.contains_key(*name)).collect();
        missing.sort_unstable();
        missing.dedup();
        if let Some(name) =
            file.points.keys().find(|name| self.points().all(|known| known != *name))
        {
            let advice = match name.as_str() {
                BAR_PIVOT | BAR_ARM | "droplink_outer" => {
                    "add [anti_roll_bar], or remove it".into()
                }
                _ if missing.is_empty() => "remove it".into(),
                _ => did_you_mean(name, &missing),
            };
            return Err(Invalid::new(
                format!("points.{name}"),
                format!("this layout has no such point; {advice}"),
            ));
        }
        Invalid::unless(
            missing.is_empty(),
            "points",
            &format!("add `{}`, as [x, y, z] in mm", missing.join("`, `")),
        )?;
        match file.bushings.keys().find(|name| self.bushing_points().all(|known| known != *name)) {
            Some(name) => Err(Invalid::new(
                format!("bushings.{name}"),
                format!("no bushing fits here; {}", did_you_mean(name, self.bushing_points())),
            )),
            None => Ok(()),
        }
    }

    /// Every point that the parts name; some come more than once.
    fn points(&self) -> impl Iterator<Item = &str> {
        let ends = self
            .links
            .values()
            .chain([&self.spring])
            .chain(&self.steer_axis)
            .chain(&self.damper)
            .flatten();
        let axes = self.hinges.iter().map(|hinge| &hinge.axis);
        let axes = axes.chain(self.sliders.iter().map(|slider| &slider.axis));
        let axes = axes.chain(self.mounts.iter().map(|mount| &mount.z_axis));
        (self.balls.iter().map(|ball| &ball.point))
            .chain(self.mounts.iter().flat_map(|mount| [&mount.point, &mount.x_toward]))
            .chain(axes.flatten())
            .chain(ends.map(|[_, point]| point))
            .map(String::as_str)
            .chain(["wheel_center"])
            .chain(self.bodies.iter().any(|body| body == BAR).then_some(BAR_PIVOT))
    }

    /// The points that may have a bushing.
    fn bushing_points(&self) -> impl Iterator<Item = &str> {
        let link_ends = self.links.values().flatten().filter(|[body, _]| is_grounded(body));
        (self.mounts.iter().map(|mount| mount.point.as_str()))
            .chain(link_ends.map(|[_, point]| point.as_str()))
    }
}

/// Whether a body is one of the two that never turn.
pub(crate) fn is_grounded(body: &str) -> bool {
    matches!(body, "chassis" | "rack")
}
