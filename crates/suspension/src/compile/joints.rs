//! Adds the bodies, and the joints and links between them. Every joint becomes balls and guides.

use input::{Invalid, did_you_mean};

use super::builder::Builder;
use super::forces::DefaultAxes;
use super::topology::{BAR, BAR_PIVOT, Topology};
use crate::file;
use crate::layout::{End, Layout, Mount, Slider};
use crate::mechanism::{
    Ball, Body, BodyId, BodyPoint, Direction, Guide, GuideKind, Hinge, Link, Shim,
};
use crate::parameters::{Domain, Slot};

impl<'a> Builder<'a> {
    pub fn add_joints(&mut self, topology: &Topology) -> Result<(), Invalid> {
        let layout = &topology.layout;
        self.add_body("upright");
        for name in layout.bodies.iter().filter(|name| *name != "upright") {
            self.add_body(name);
        }
        // A link that carries a spring or another rod is a body too.
        for name in layout.links.keys().filter(|name| topology.has_end_on(name)) {
            self.add_body(name);
        }
        for ball in &layout.balls {
            self.add_ball(self.body_ids(&ball.bodies)?, self.point(&ball.point));
        }
        for hinge in &layout.hinges {
            for point in self.line(&hinge.axis) {
                self.add_ball([BodyId::Chassis, self.body_id(&hinge.body)?], point);
            }
        }
        for mount in &layout.mounts {
            self.add_mount(mount).map_err(|invalid| invalid.in_part(&mount.body))?;
        }
        for slider in &layout.sliders {
            self.add_slider(slider)?;
        }
        if self.file.anti_roll_bar.is_some() {
            self.add_bar_hinge()?;
        }
        for (name, ends) in &layout.links {
            self.add_link(name, ends).map_err(|invalid| invalid.in_part(name))?;
        }
        self.place_origins();
        self.add_arm_shims(layout)?;
        self.check_link_settings()
    }

    /// Adds a body, and returns its index. [`Self::place_origins`] may move its origin later.
    fn add_body(&mut self, name: &str) -> usize {
        let origin = self.point("wheel_center");
        self.parts.bodies.push(Body { name: name.to_owned(), origin, shim: None });
        self.parts.bodies.len() - 1
    }

    /// A second ball between the same two bodies makes a hinge. The first already holds the motion
    /// along their line, so the second is a guide on that line.
    fn add_ball(&mut self, bodies: [BodyId; 2], point: Slot) {
        let joins_both = |ball: &Ball| bodies.iter().all(|body| ball.bodies.contains(body));
        match self.parts.balls.iter().position(joins_both) {
            Some(ball) => {
                let first = &self.parts.balls[ball];
                if bodies[0] == BodyId::Chassis && first.bodies == bodies {
                    self.parts.hinges.push(Hinge { ball, guide: self.parts.guides.len() });
                }
                let axis = Direction::Between([first.point, point]);
                self.parts.guides.push(Guide { bodies, point, axis, kind: GuideKind::OnLine });
            }
            None => self.parts.balls.push(Ball { bodies, point }),
        }
    }

    fn add_mount(&mut self, mount: &Mount) -> Result<(), Invalid> {
        let BodyId::Moving(body) = self.body_id(&mount.body)? else {
            let message = format!("`{}` cannot be mounted", mount.body);
            return Err(Invalid::new("parts.mounts", message));
        };
        let point = self.point(&mount.point);
        if self.file.bushings.contains_key(&mount.point) {
            let axes = DefaultAxes {
                z_axis: Direction::Between(self.line(&mount.z_axis)),
                x_toward: Direction::Between([point, self.point(&mount.x_toward)]),
            };
            self.add_bushing(&mount.point, BodyId::Chassis, body, axes)
        } else {
            self.add_ball([BodyId::Chassis, BodyId::Moving(body)], point);
            Ok(())
        }
    }

    /// A slider keeps two points on its line, and stops the spin about it: five constraints.
    fn add_slider(&mut self, slider: &Slider) -> Result<(), Invalid> {
        let bodies = self.body_ids(&slider.bodies)?;
        let [first, second] = self.line(&slider.axis);
        let axis = Direction::Between([first, second]);
        self.parts.guides.extend([
            Guide { bodies, point: first, axis, kind: GuideKind::OnLine },
            Guide { bodies, point: second, axis, kind: GuideKind::OnLine },
            Guide { bodies, point: first, axis, kind: GuideKind::NoSpin },
        ]);
        Ok(())
    }

    /// The anti-roll bar's arm rotates about a lateral line through its pivot.
    fn add_bar_hinge(&mut self) -> Result<(), Invalid> {
        let bodies = [BodyId::Chassis, self.body_id(BAR)?];
        let point = self.point(BAR_PIVOT);
        self.add_ball(bodies, point);
        let axis = Direction::Lateral;
        self.parts.guides.push(Guide { bodies, point, axis, kind: GuideKind::Aligned });
        Ok(())
    }

    /// A link is one constraint on a distance. It is a body instead if it carries another part's
    /// end, or if it has a bushing, since the rubber resists its rotation.
    fn add_link(&mut self, name: &str, named_ends: &[End; 2]) -> Result<(), Invalid> {
        let ends = self.ends(named_ends)?;
        let ends_on_itself = named_ends.iter().any(|end| end.body == name);
        let advice = format!("`{name}` ends on itself; attach that end to another part");
        Invalid::unless(!ends_on_itself, "attachments", &advice)?;

        let bushed_end = named_ends.iter().position(|end| self.bushing_at(end).is_some());
        let body = match self.body_id(name) {
            Ok(BodyId::Moving(body)) => body,
            _ if bushed_end.is_some() => self.add_body(name),
            _ => return self.add_distance_link(name, ends),
        };
        let inner_end = bushed_end.unwrap_or(0);
        let bushing = self.bushing_at(&named_ends[inner_end]);
        let inner = ends[inner_end];
        let outer = ends[1 - inner_end];
        let inner_bodies = [inner.body, BodyId::Moving(body)];
        let line = [inner.point, outer.point];

        self.add_ball([BodyId::Moving(body), outer.body], outer.point);
        if !bushing.is_some_and(resists_spin) {
            // Nothing resists the link's spin, so pin it as a universal joint would.
            let axis = self.given_spin_axis(name)?.unwrap_or(Direction::Between(line));
            let kind = GuideKind::NoSpin;
            self.parts.guides.push(Guide { bodies: inner_bodies, point: inner.point, axis, kind });
        }
        let across = Direction::LevelAcross(line);
        self.parts.bodies[body].shim =
            Some(Shim { length: self.shim(name)?, pivot: inner.point, axis: across });
        if bushing.is_none() {
            self.add_ball(inner_bodies, inner.point);
            return Ok(());
        }
        let axes = DefaultAxes { z_axis: across, x_toward: Direction::Between(line) };
        self.add_bushing(&named_ends[inner_end].point, inner.body, body, axes)
    }

    fn add_distance_link(&mut self, name: &str, ends: [BodyPoint; 2]) -> Result<(), Invalid> {
        let key = format!("links.{name}.stiffness_N_per_mm");
        let given = self.file.links.get(name).and_then(|link| link.stiffness_n_per_mm);
        let stiffness =
            given.map(|value| self.number(&key, value, Domain::Positive)).transpose()?;
        let shim = self.shim(name)?;
        self.parts.links.push(Link { name: name.to_owned(), ends, shim, stiffness });
        Ok(())
    }

    /// The file's bushing at a link's end, which must be on the chassis or the rack.
    fn bushing_at(&self, end: &End) -> Option<&'a file::Bushing> {
        self.file.bushings.get(&end.point).filter(|_| end.is_grounded())
    }

    fn given_spin_axis(&mut self, link: &str) -> Result<Option<Direction>, Invalid> {
        let Some(axis) = self.file.links.get(link).and_then(|link| link.spin_axis) else {
            return Ok(None);
        };
        let key = format!("links.{link}.spin_axis");
        Invalid::unless(axis.0 != [0.0; 3], &key, "give this direction a length")?;
        Ok(Some(Direction::Given(self.parameters.add(&key, &axis.0, Domain::Any)?)))
    }

    /// Adds a part's shim to the parameters, even at its default of 0, so that a study can vary it.
    fn shim(&mut self, name: &str) -> Result<Slot, Invalid> {
        let length = self.file.links.get(name).map_or(0.0, |link| link.shim_mm);
        self.number(&format!("links.{name}.shim_mm"), length, Domain::Any)
            .map_err(|invalid| invalid.in_part(name))
    }

    /// A body's origin sits on its first ball, where that ball's equations are simplest. The
    /// upright's stays at the wheel center.
    fn place_origins(&mut self) {
        for (index, body) in self.parts.bodies.iter_mut().enumerate().skip(1) {
            let is_on_body = |ball: &&Ball| ball.bodies.contains(&BodyId::Moving(index));
            if let Some(ball) = self.parts.balls.iter().find(is_on_body) {
                body.origin = ball.point;
            }
        }
    }

    /// An arm whose mounts face its ball takes a shim as a link does. Nothing else takes one.
    fn add_arm_shims(&mut self, layout: &Layout) -> Result<(), Invalid> {
        for mount in &layout.mounts {
            let BodyId::Moving(index) = self.body_id(&mount.body)? else { continue };
            let body = &self.parts.bodies[index];
            let is_on_ball = self.parts.balls.iter().any(|ball| ball.point == body.origin);
            if body.shim.is_none() && is_on_ball && body.origin == self.point(&mount.x_toward) {
                self.parts.bodies[index].shim = Some(Shim {
                    length: self.shim(&mount.body)?,
                    pivot: self.point(&mount.point),
                    axis: Direction::Between(self.line(&mount.z_axis)),
                });
            }
        }
        Ok(())
    }

    /// Each setting under `[links]` must have become a parameter, or it would silently do nothing.
    fn check_link_settings(&self) -> Result<(), Invalid> {
        for (name, link) in &self.file.links {
            let key = |setting: &str| format!("links.{name}.{setting}");
            let is_unused = |setting| self.parameters.get(&key(setting)).is_none();
            let refuse = |setting, advice| Err(Invalid::new(key(setting), advice).in_part(name));
            // Every link and arm has a shim.
            if is_unused("shim_mm") {
                let keys = self.parameters.keys();
                let known =
                    keys.filter_map(|key| key.strip_prefix("links.")?.strip_suffix(".shim_mm"));
                let message =
                    format!("there is no such link or arm; {}", did_you_mean(name, known));
                return Err(Invalid::new(format!("links.{name}"), message));
            }
            if link.stiffness_n_per_mm.is_some() && is_unused("stiffness_N_per_mm") {
                let advice = "an arm, or a link with a bushing or a spring on it, is rigid; put \
                              its stiffness in series with its bushing's";
                return refuse("stiffness_N_per_mm", advice);
            }
            if link.spin_axis.is_some() && is_unused("spin_axis") {
                let advice =
                    "only a link that carries a spring or a rod, and is free to spin, takes this";
                return refuse("spin_axis", advice);
            }
        }
        Ok(())
    }
}

/// Whether a bushing resists its link's spin. By default its x axis lies along the link; with axes
/// of its own, any of its three rotational stiffnesses may.
fn resists_spin(bushing: &file::Bushing) -> bool {
    let rates = bushing.rotational_nmm_per_deg.0;
    let has_own_axes = bushing.z_axis.is_some() || bushing.x_axis.is_some();
    if has_own_axes { rates != [0.0; 3] } else { rates[0] != 0.0 }
}
