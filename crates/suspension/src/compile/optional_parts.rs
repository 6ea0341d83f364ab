//! Adds the parts that a file's own tables and points ask for to its layout.

use input::{Invalid, did_you_mean};

use super::topology::{
    BAR, BAR_ARM, BEAM, DROP_LINK_OUTER, T_BAR, T_BAR_END, T_BAR_PIVOT, Topology,
};
use crate::SuspensionFile;
use crate::file::Subframe;
use crate::layout::{End, Mount};

const SUBFRAME: &str = "subframe";
const HEAVE_SPRING_END: &str = "heave_spring_end";
const HEAVE_SPRING_TOP: &str = "heave_spring_top";
const DRIVE_SHAFT: [&str; 2] = ["drive_shaft_inner", "drive_shaft_outer"];

/// The table that an optional part's point needs, if the point is one.
pub(super) fn table_of_point(point: &str) -> Option<&'static str> {
    match point {
        "arb_pivot" | BAR_ARM | DROP_LINK_OUTER => Some(BAR),
        T_BAR_PIVOT | T_BAR_END | "t_bar_link" => Some(T_BAR),
        HEAVE_SPRING_END | HEAVE_SPRING_TOP => Some("heave_spring"),
        "beam_end" => Some(BEAM),
        _ => None,
    }
}

impl Topology {
    pub(super) fn add_optional_parts(&mut self, file: &SuspensionFile) -> Result<(), Invalid> {
        let layout = &mut self.layout;
        if file.points.keys().any(|name| name.starts_with("damper_")) {
            let [lower, top] = &layout.spring;
            self.damper =
                Some([End::new(&lower.body, "damper_lower"), End::new(&top.body, "damper_top")]);
        }
        // A half-shaft may also be one of the layout's own links.
        let is_link = layout.links.values().flatten().any(|end| DRIVE_SHAFT.contains(&&*end.point));
        if !is_link && DRIVE_SHAFT.iter().any(|point| file.points.contains_key(*point)) {
            self.drive_shaft =
                Some([End::new("chassis", DRIVE_SHAFT[0]), End::new("upright", DRIVE_SHAFT[1])]);
        }

        let carrier = layout.drop_link_on.clone().unwrap_or("upright".into());
        if file.anti_roll_bar.is_some() {
            let ends = [End::new(BAR, BAR_ARM), End::new(&carrier, DROP_LINK_OUTER)];
            layout.links.insert("droplink".to_owned(), ends);
            layout.bodies.push(BAR.to_owned());
        }
        if file.t_bar.is_some() {
            let ends = [End::new(T_BAR, T_BAR_END), End::new(&carrier, "t_bar_link")];
            layout.links.insert("t_bar_link".to_owned(), ends);
            layout.bodies.push(T_BAR.to_owned());
            layout.spanning.push(T_BAR.to_owned());
            layout.mounts.push(Mount::new(T_BAR, T_BAR_PIVOT));
            layout.single.push(T_BAR_PIVOT.to_owned());
        }
        if file.heave_spring.is_some() {
            self.heave_spring = Some(match file.points.contains_key(HEAVE_SPRING_TOP) {
                true => [End::new(T_BAR, HEAVE_SPRING_END), End::new("chassis", HEAVE_SPRING_TOP)],
                false => [0; 2].map(|_| End::new(&carrier, HEAVE_SPRING_END)),
            });
        }
        if file.beam.is_some() {
            self.beam_end = Some(End::new("upright", "beam_end"));
            layout.bodies.push(BEAM.to_owned());
            layout.spanning.push(BEAM.to_owned());
        }
        if file.subframe.is_some() {
            layout.bodies.push(SUBFRAME.to_owned());
            layout.spanning.push(SUBFRAME.to_owned());
        }

        let has_top = file.points.contains_key(HEAVE_SPRING_TOP) && file.heave_spring.is_some();
        let advice = "a heave spring runs from the chassis only to a [t_bar]; remove this point, and \
                      it runs between the two corners";
        Invalid::unless(!has_top || file.t_bar.is_some(), "points.heave_spring_top", advice)?;
        let mut centered = Vec::from_iter(file.t_bar.as_ref().map(|_| T_BAR_PIVOT));
        if has_top {
            centered.extend([HEAVE_SPRING_END, HEAVE_SPRING_TOP]);
        }
        for name in centered {
            let is_centered = file.points.get(name).is_none_or(|point| point.0[1] == 0.0);
            let advice = "this lies in the car's center plane; make its y 0";
            Invalid::unless(is_centered, format!("points.{name}"), advice)?;
        }
        Ok(())
    }

    /// Moves what the subframe carries from the chassis to it, and mounts it.
    pub(super) fn mount_subframe(&mut self, subframe: &Subframe) -> Result<(), Invalid> {
        let advice = "list the points of its right-hand mounts";
        Invalid::unless(!subframe.mounts.is_empty(), "subframe.mounts", advice)?;
        let layout = &self.layout;
        let is_grounded = |body: &str| matches!(body, "chassis" | "rack");
        let mut on_chassis = Vec::new();
        let mut usual = Vec::new();
        for connection in layout.connections() {
            // A strut's top and a T-bar's pivot stay on the body of the car.
            let is_strut = layout.sliders.iter().any(|it| it.bodies[1] == connection.bodies[1]);
            let stays = is_strut || connection.bodies[1] == T_BAR;
            let points = match layout.links.get(connection.name) {
                Some(ends) => Vec::from_iter(
                    ends.iter().filter(|end| is_grounded(&end.body)).map(|end| end.point.as_str()),
                ),
                None if is_grounded(connection.bodies[0]) => connection.points,
                None => continue,
            };
            on_chassis.extend(points.iter().map(|&point| point.to_owned()));
            usual.extend(points.iter().filter(|_| !stays).map(|&point| point.to_owned()));
        }
        usual.extend(self.drive_shaft.iter().map(|ends| ends[0].point.clone()));
        let on_chassis_too = self.rod_ends().filter(|end| is_grounded(&end.body));
        on_chassis.extend(on_chassis_too.map(|end| end.point.clone()));
        on_chassis.retain(|point| point != T_BAR_PIVOT);

        let carried = subframe.carries.as_ref().unwrap_or(&usual);
        if let Some(point) = carried.iter().find(|point| !on_chassis.contains(point)) {
            let advice = did_you_mean(point, &on_chassis);
            let message = format!("nothing meets the chassis at `{point}`; {advice}");
            return Err(Invalid::new("subframe.carries", message));
        }
        for point in carried {
            self.move_ends(|end| end.point == *point && is_grounded(&end.body), SUBFRAME);
        }
        let layout = &mut self.layout;
        let on = Some(SUBFRAME.to_owned());
        for mount in layout.mounts.iter_mut().filter(|it| carried.contains(&it.point)) {
            mount.on.clone_from(&on);
        }
        for hinge in layout.hinges.iter_mut().filter(|it| carried.contains(&it.axis[0])) {
            hinge.on.clone_from(&on);
        }
        for ball in layout.balls.iter_mut().filter(|it| carried.contains(&it.point)) {
            ball.bodies[0] = SUBFRAME.to_owned();
        }
        for point in &subframe.mounts {
            layout.mounts.push(Mount::new(SUBFRAME, point));
        }
        for point in &subframe.single_mounts {
            layout.mounts.push(Mount::new(SUBFRAME, point));
            layout.single.push(point.clone());
        }
        Ok(())
    }
}
