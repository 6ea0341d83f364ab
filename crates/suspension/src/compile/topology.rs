//! Completes a layout with what its file adds and moves, and checks that their names agree.

use indexmap::IndexMap;
use input::{Invalid, did_you_mean};

use crate::SuspensionFile;
use crate::layout::{End, Layout};

/// The body that is the anti-roll bar's arm on one side.
pub(super) const BAR: &str = "anti_roll_bar";
/// A point on the bar's lateral axis.
pub(super) const BAR_PIVOT: &str = "arb_pivot";
/// The end of the bar's arm, where the drop link starts.
pub(super) const BAR_ARM: &str = "droplink_bar";
/// The drop link's end on the suspension.
const DROP_LINK_OUTER: &str = "droplink_outer";

/// The solver's work grows with the cube of the size, and no corner comes near this.
const MOST_PARTS: usize = 60;

/// All parts of one file's corner, by name.
pub(super) struct Topology {
    /// The layout, with any anti-roll bar and its drop link, and with the file's attachments.
    pub layout: Layout,
    /// The damper's lower and upper end, if it has mounts of its own.
    pub damper: Option<[End; 2]>,
    /// Whether a link ends on a rack that moves.
    pub is_steered: bool,
}

impl Topology {
    pub fn of(file: &SuspensionFile) -> Result<Self, Invalid> {
        let mut layout = match (&file.layout, &file.parts) {
            (Some(name), None) => Layout::built_in(name)?,
            (None, Some(parts)) => parts.clone(),
            (None, None) => {
                let advice = "this is missing; name a layout, or describe one under [parts]";
                return Err(Invalid::new("layout", advice));
            }
            _ => return Err(Invalid::new("layout", "remove this, or else [parts]")),
        };
        let has_damper = file.points.keys().any(|name| name.starts_with("damper_"));
        let damper = has_damper.then(|| {
            let [lower, top] = &layout.spring;
            [End::new(&lower.body, "damper_lower"), End::new(&top.body, "damper_top")]
        });
        if file.anti_roll_bar.is_some() {
            let body = layout.drop_link_on.as_deref().unwrap_or("upright");
            let ends = [End::new(BAR, BAR_ARM), End::new(body, DROP_LINK_OUTER)];
            layout.links.insert("droplink".to_owned(), ends);
            layout.bodies.push(BAR.to_owned());
        }
        let mut topology = Self { layout, damper, is_steered: false };
        topology.check_parts()?;
        topology.attach(&file.attachments)?;
        topology.check_points(file)?;
        topology.check_bushings(file)?;
        Ok(topology)
    }

    /// Whether the end of a rod, the spring or the damper sits on the link of this name.
    pub fn has_end_on(&self, link: &str) -> bool {
        self.rod_ends().any(|end| end.body == link)
    }

    /// The ends of the links, the spring and the damper.
    fn rod_ends(&self) -> impl Iterator<Item = &End> {
        self.layout.links.values().chain([&self.layout.spring]).chain(&self.damper).flatten()
    }

    fn rod_ends_mut(&mut self) -> impl Iterator<Item = &mut End> {
        let Layout { links, spring, .. } = &mut self.layout;
        links.values_mut().chain([spring]).chain(&mut self.damper).flatten()
    }

    /// There are not too many parts, and each has a usable name of its own.
    fn check_parts(&self) -> Result<(), Invalid> {
        let Layout { bodies, balls, mounts, hinges, sliders, links, .. } = &self.layout;
        let joints = balls.len() + mounts.len() + hinges.len() + sliders.len();
        if bodies.len() + links.len() + joints > MOST_PARTS {
            let advice = format!("use at most {MOST_PARTS} bodies, joints and links");
            return Err(Invalid::new("parts", advice));
        }
        let mut names = vec!["chassis", "rack", "spring", "damper"];
        for name in bodies.iter().chain(links.keys()) {
            if names.contains(&name.as_str()) {
                let advice = format!("the name `{name}` is taken; choose another");
                return Err(Invalid::new("parts", advice).in_part(name));
            }
            names.push(name);
        }
        // Keys such as `points.NAME` are split at their dots.
        for name in names.into_iter().chain(self.points()) {
            if name.is_empty() || name.contains('.') {
                let advice = format!("rename `{name}`: a name is not empty, and has no dot");
                return Err(Invalid::new("parts", advice));
            }
        }
        Ok(())
    }

    /// Moves the ends of links, the spring and the damper to other bodies, or onto links.
    fn attach(&mut self, attachments: &IndexMap<String, String>) -> Result<(), Invalid> {
        let is_on_rack = |end: &End| attachments.get(&end.point).unwrap_or(&end.body) == "rack";
        let is_steered = self.rod_ends().any(is_on_rack);
        self.is_steered = is_steered;
        for (point, body) in attachments {
            self.check_attachment(point, body)?;
            for end in self.rod_ends_mut().filter(|end| end.point == *point) {
                // An end that leaves the rack for the chassis stays on a rack that never moves.
                // That is the same to the linkage, and an instant steer axis can still be found.
                if !(end.body == "rack" && body == "chassis") {
                    end.body.clone_from(body);
                }
            }
        }
        Ok(())
    }

    fn check_attachment(&self, point: &str, body: &str) -> Result<(), Invalid> {
        let key = format!("attachments.{point}");
        let parts = self.layout.bodies.iter().chain(self.layout.links.keys());
        let bodies: Vec<_> = parts.map(String::as_str).chain(["chassis", "rack"]).collect();
        if !bodies.contains(&body) {
            let advice = did_you_mean(body, bodies);
            return Err(Invalid::new(key, format!("there is no body `{body}`; {advice}")));
        }
        if self.rod_ends().all(|end| end.point != point) {
            let advice = did_you_mean(point, self.rod_ends().map(|end| &end.point));
            return Err(Invalid::new(key, format!("no rod or spring ends here; {advice}")));
        }
        Ok(())
    }

    /// The file has the layout's points and no others.
    fn check_points(&self, file: &SuspensionFile) -> Result<(), Invalid> {
        let needed = self.points();
        let mut missing = needed.clone();
        missing.retain(|name| !file.points.contains_key(*name));
        missing.sort_unstable();
        missing.dedup();
        if let Some(name) = file.points.keys().find(|name| !needed.contains(&name.as_str())) {
            let advice = match name.as_str() {
                BAR_PIVOT | BAR_ARM | DROP_LINK_OUTER => "add [anti_roll_bar], or remove it".into(),
                _ if missing.is_empty() => "remove it".into(),
                _ => did_you_mean(name, &missing),
            };
            let message = format!("this layout has no such point; {advice}");
            return Err(Invalid::new(format!("points.{name}"), message));
        }
        let advice = format!("add `{}`, as [x, y, z] in mm", missing.join("`, `"));
        Invalid::unless(missing.is_empty(), "points", &advice)
    }

    /// A bushing fits at a mount, and at a link's end on the chassis or the rack.
    fn check_bushings(&self, file: &SuspensionFile) -> Result<(), Invalid> {
        let mut places: Vec<_> = self.layout.mounts.iter().map(|mount| &mount.point).collect();
        let link_ends = self.layout.links.values().flatten();
        places.extend(link_ends.filter(|end| end.is_grounded()).map(|end| &end.point));
        match file.bushings.keys().find(|name| !places.contains(name)) {
            Some(name) => {
                let message = format!("no bushing fits here; {}", did_you_mean(name, places));
                Err(Invalid::new(format!("bushings.{name}"), message))
            }
            None => Ok(()),
        }
    }

    /// Every point that the parts name; some come more than once.
    fn points(&self) -> Vec<&str> {
        let layout = &self.layout;
        let mut points: Vec<_> = layout.balls.iter().map(|ball| &ball.point).collect();
        for mount in &layout.mounts {
            points.extend([&mount.point, &mount.x_toward]);
            points.extend(&mount.z_axis);
        }
        points.extend(layout.hinges.iter().flat_map(|hinge| &hinge.axis));
        points.extend(layout.sliders.iter().flat_map(|slider| &slider.axis));
        points.extend(self.rod_ends().map(|end| &end.point));
        points.extend(layout.steer_axis.iter().flatten().map(|end| &end.point));

        let mut points: Vec<_> = points.into_iter().map(String::as_str).collect();
        points.push("wheel_center");
        if layout.bodies.iter().any(|body| body == BAR) {
            points.push(BAR_PIVOT);
        }
        points
    }
}
