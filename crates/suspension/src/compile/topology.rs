//! Completes a layout with what its file adds and moves, and checks that their names agree.

use indexmap::IndexMap;
use input::{Invalid, did_you_mean};

use crate::SuspensionFile;
use crate::layout::{Connection, End, Layout};

/// The body that is the anti-roll bar's arm on one side.
pub(super) const BAR: &str = "anti_roll_bar";
/// A point on the bar's lateral axis.
pub(super) const BAR_PIVOT: &str = "arb_pivot";
/// The end of the bar's arm, where the drop link starts.
pub(super) const BAR_ARM: &str = "droplink_bar";
/// The drop link's end on the suspension.
pub(super) const DROP_LINK_OUTER: &str = "droplink_outer";
pub(super) const T_BAR: &str = "t_bar";
pub(super) const T_BAR_PIVOT: &str = "t_bar_pivot";
/// The right end of the T-bar's crosspiece.
pub(super) const T_BAR_END: &str = "t_bar_end";
/// The body that is a twist beam's middle section.
pub(super) const BEAM: &str = "beam";
/// The body that is the rack where a subframe carries it.
pub(super) const CARRIED_RACK: &str = "rack_bar";

/// The solver's work grows with the cube of the size, and no corner comes near this.
const MOST_PARTS: usize = 60;

/// Gives the table of the optional part that a point belongs to.
type TableOfPoint = fn(&str) -> Option<&'static str>;

/// All parts of one file's axle, by name.
#[derive(Default)]
pub(super) struct Topology {
    /// The layout, with the file's optional parts and attachments.
    pub layout: Layout,
    /// The damper's lower and upper end, if it has mounts of its own.
    pub damper: Option<[End; 2]>,
    /// The drive shaft's inner and outer joint.
    pub drive_shaft: Option<[End; 2]>,
    /// The heave spring's end in the right corner, and its end in the left one.
    pub heave_spring: Option<[End; 2]>,
    pub beam_end: Option<End>,
    /// A tie rod's inner end, on the subframe that carries the rack.
    pub carried_rack: Option<End>,
    /// Whether a link ends on a rack that moves.
    pub is_steered: bool,
}

impl Topology {
    /// The file's layout, before its optional parts and attachments.
    pub fn new(file: &SuspensionFile) -> Result<Self, Invalid> {
        let layout = match (&file.layout, &file.parts) {
            (Some(name), None) => Layout::built_in(name)?,
            (None, Some(parts)) => parts.clone(),
            (None, None) => {
                let advice = "this is missing; name a layout, or describe one under [parts]";
                return Err(Invalid::new("layout", advice));
            }
            _ => return Err(Invalid::new("layout", "remove this, or else [parts]")),
        };
        Ok(Self { layout, ..Self::default() })
    }

    /// Whether the end of a rod, the spring or the damper sits on the link of this name.
    pub fn has_end_on(&self, link: &str) -> bool {
        self.rod_ends().any(|end| end.body == link)
    }

    /// Whether a body, a joint or a link has no mirror image. [`Self::check_sides`] has completed
    /// the list of those.
    pub fn is_single(&self, name: &str) -> bool {
        self.layout.single.iter().any(|single| single == name)
    }

    /// The ends of the links, the springs, the damper, the drive shaft and the beam.
    pub fn rod_ends(&self) -> impl Iterator<Item = &End> {
        let rods = self.layout.links.values().chain([&self.layout.spring]).chain(&self.damper);
        rods.chain(&self.drive_shaft).chain(&self.heave_spring).flatten().chain(&self.beam_end)
    }

    /// Moves the ends that `is_meant` picks to another body.
    pub fn move_ends(&mut self, is_meant: impl Fn(&End) -> bool, body: &str) {
        let Layout { links, spring, spanning, steer_axis, .. } = &mut self.layout;
        // An unsteered tie rod stays on a rack that never moves. That is the same to the linkage,
        // and an instant steer axis can still be found.
        let carries_rack = body != "upright"
            && spanning.iter().any(|name| name == body)
            && (self.is_steered || steer_axis.is_none());
        let rods = links.values_mut().chain([spring]).chain(&mut self.damper);
        let rods = rods.chain(&mut self.drive_shaft).chain(&mut self.heave_spring);
        for end in rods.flatten().chain(&mut self.beam_end).filter(|end| is_meant(end)) {
            match (end.body.as_str(), body) {
                ("rack", "chassis") => {}
                ("rack", _) if carries_rack => {
                    self.carried_rack = Some(End::new(body, &end.point));
                    end.body = CARRIED_RACK.to_owned();
                }
                _ => end.body = body.to_owned(),
            }
        }
    }

    /// There are not too many parts, and each has a usable name of its own.
    pub fn check_parts(&self) -> Result<(), Invalid> {
        let Layout { bodies, balls, mounts, hinges, sliders, links, .. } = &self.layout;
        let joints = balls.len() + mounts.len() + hinges.len() + sliders.len();
        if bodies.len() + links.len() + joints > MOST_PARTS {
            let advice = format!("use at most {MOST_PARTS} bodies, joints and links");
            return Err(Invalid::new("parts", advice));
        }
        let advice = "list `upright`, the body that carries the wheel";
        let has_upright = bodies.iter().any(|body| body == "upright");
        Invalid::unless(has_upright || self.layout.spanning.is_empty(), "parts.bodies", advice)?;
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
    pub fn attach(&mut self, attachments: &IndexMap<String, String>) -> Result<(), Invalid> {
        let is_on_rack = |end: &End| attachments.get(&end.point).unwrap_or(&end.body) == "rack";
        let is_steered = self.rod_ends().any(is_on_rack);
        self.is_steered = is_steered;
        for (point, body) in attachments {
            self.check_attachment(point, body)?;
            self.move_ends(|end| end.point == *point, body);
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
    pub fn check_points(
        &self,
        file: &SuspensionFile,
        table_of: TableOfPoint,
    ) -> Result<(), Invalid> {
        let needed = self.points();
        let mut missing = needed.clone();
        missing.retain(|name| !file.points.contains_key(*name));
        missing.sort_unstable();
        missing.dedup();
        if let Some(name) = file.points.keys().find(|name| !needed.contains(&name.as_str())) {
            let advice = match table_of(name) {
                Some(table) => format!("add [{table}], or remove it"),
                None if missing.is_empty() => "remove it".into(),
                None => did_you_mean(name, &missing),
            };
            let message = format!("this layout has no such point; {advice}");
            return Err(Invalid::new(format!("points.{name}"), message));
        }
        let advice = format!("add `{}`, as [x, y, z] in mm", missing.join("`, `"));
        Invalid::unless(missing.is_empty(), "points", &advice)
    }

    /// A bushing fits at a ball, at a mount, and at a link's end.
    pub fn check_bushings(&self, file: &SuspensionFile) -> Result<(), Invalid> {
        let layout = &self.layout;
        let mut places: Vec<_> = layout.mounts.iter().map(|mount| &mount.point).collect();
        places.extend(layout.balls.iter().map(|ball| &ball.point));
        places.extend(layout.links.values().flatten().map(|end| &end.point));
        match file.bushings.keys().find(|name| !places.contains(name)) {
            Some(name) => {
                let message = format!("no bushing fits here; {}", did_you_mean(name, places));
                Err(Invalid::new(format!("bushings.{name}"), message))
            }
            None => Ok(()),
        }
    }

    /// Checks `spanning` and `single`, and adds to the single parts all that is joined to one.
    pub fn check_sides(&mut self, file: &SuspensionFile) -> Result<(), Invalid> {
        let layout = &self.layout;
        let connections = layout.connections();
        let bodies: Vec<_> = layout.bodies.iter().map(String::as_str).collect();
        if let Some(name) = layout.spanning.iter().find(|name| !bodies.contains(&name.as_str())) {
            let message = format!("there is no body `{name}`; {}", did_you_mean(name, bodies));
            return Err(Invalid::new("parts.spanning", message));
        }
        let mut known = bodies;
        known.retain(|&body| body != "upright" && layout.spanning.iter().all(|it| it != body));
        known.extend(connections.iter().map(|connection| connection.name));
        if let Some(name) = layout.single.iter().find(|name| !known.contains(&name.as_str())) {
            let advice = did_you_mean(name, known);
            let message = format!("`{name}` is no link, joint or body of one side; {advice}");
            return Err(Invalid::new("parts.single", message));
        }

        let mut single = layout.single.clone();
        let is_in = |list: &[String], name: &str| list.iter().any(|listed| listed == name);
        while let Some(joined) = connections.iter().find(|it| {
            !is_in(&single, it.name) && it.bodies.iter().any(|body| is_in(&single, body))
        }) {
            single.push(joined.name.to_owned());
        }
        let rods = [&layout.spring].into_iter().chain(&self.damper).chain(&self.drive_shaft);
        let rods: Vec<_> =
            rods.chain(&self.heave_spring).chain(&layout.steer_axis).flatten().collect();
        if let Some(End { body, point }) = rods.iter().find(|end| is_in(&single, &end.body)) {
            let message = format!("both corners need `{point}`, so `{body}` cannot be single");
            return Err(Invalid::new("parts.single", message).in_part(body));
        }
        for connection in connections.iter().filter(|it| !is_in(&single, it.name)) {
            self.check_mirror_image(connection, file)?;
        }
        self.layout.single = single;
        Ok(())
    }

    /// Between bodies that both corners share, a part on the left or in the center plane would get a
    /// mirror image that the car does not have.
    fn check_mirror_image(&self, part: &Connection, file: &SuspensionFile) -> Result<(), Invalid> {
        let spans = |body: &&str| self.layout.spanning.iter().any(|name| name == body);
        let is_shared = |body: &&str| spans(body) || *body == "chassis";
        let ys = || part.points.iter().map(|point| file.points[*point].0[1]);
        let is_doubled = ys().any(|y| y < 0.0) || ys().all(|y| y == 0.0);
        if !(part.bodies.iter().any(spans) && part.bodies.iter().all(is_shared) && is_doubled) {
            return Ok(());
        }
        let is_subframe =
            file.subframe.as_ref().is_some_and(|it| it.mounts.iter().any(|it| it == part.name));
        let (key, list) =
            if is_subframe { ("subframe.mounts", "single_mounts") } else { ("parts", "single") };
        let name = part.name;
        let message = format!(
            "`{name}` is not on the right of the car, and each part here gets a mirror image; if it \
             is the image of another, remove it, and if the car has only one, list it under `{list}`"
        );
        Err(Invalid::new(key, message).in_part(name))
    }

    /// The single parts, and the points that only they have.
    pub fn names_of_single_parts(&self) -> Vec<String> {
        let (single, mirrored): (Vec<_>, Vec<_>) =
            self.layout.connections().into_iter().partition(|it| self.is_single(it.name));
        let mut names: Vec<_> = single.into_iter().flat_map(|it| it.points).collect();
        names.retain(|point| mirrored.iter().all(|it| !it.points.contains(point)));
        names.into_iter().map(String::from).chain(self.layout.single.iter().cloned()).collect()
    }

    /// Every point that the parts name; some come more than once.
    fn points(&self) -> Vec<&str> {
        let layout = &self.layout;
        let mut points: Vec<_> =
            layout.connections().into_iter().flat_map(|it| it.points).collect();
        for mount in &layout.mounts {
            points.extend(mount.z_axis.iter().flatten().chain(&mount.x_toward).map(String::as_str));
        }
        let ends = self.rod_ends().chain(layout.steer_axis.iter().flatten());
        points.extend(ends.map(|end| end.point.as_str()));
        points.push("wheel_center");
        if layout.bodies.iter().any(|body| body == BAR) {
            points.push(BAR_PIVOT);
        }
        points
    }
}
