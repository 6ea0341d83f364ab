//! Adds the bodies, and the joints between them. Every joint becomes balls and guides, or a bushing.

use input::{Invalid, did_you_mean};

use super::builder::Builder;
use super::forces::DefaultAxes;
use super::topology::{BAR, BAR_PIVOT, CARRIED_RACK, T_BAR, T_BAR_END, T_BAR_PIVOT, Topology};
use crate::layout::{self, End, Layout, Mount, Slider, base_of};
use crate::mechanism::{BodyId, CamberShim, Direction, Guide, GuideKind, Shim, UPRIGHT};
use crate::parameters::Domain;

impl Builder<'_> {
    pub fn add_joints(&mut self, topology: &Topology) -> Result<(), Invalid> {
        self.add_body("upright");
        self.add_parts(topology, false)?;
        self.parts.mirrored = self.parts.counts(0);
        self.add_parts(topology, true)?;
        if self.file.t_bar.is_some() {
            // The T-bar's stem stays in the center plane.
            let (bodies, point) =
                ([BodyId::Chassis, self.body_id(T_BAR)?], self.point(T_BAR_PIVOT));
            let axis = Direction::InSideView([point, self.point(T_BAR_END)]);
            self.parts.guides.push(Guide { bodies, point, axis, kind: GuideKind::NoLean });
        }
        self.place_origins(&topology.layout);
        self.add_arm_shims(&topology.layout)?;
        self.add_camber_shim()?;
        self.check_link_settings()
    }

    /// Adds the single parts, or else those that both corners have.
    fn add_parts(&mut self, topology: &Topology, single: bool) -> Result<(), Invalid> {
        let layout = &topology.layout;
        let is_due = |name: &String| topology.is_single(name) == single;
        // A link that carries a spring or another rod is a body too.
        let carriers = layout.links.keys().filter(|name| topology.has_end_on(name));
        for name in layout.bodies.iter().chain(carriers).filter(|name| is_due(name)) {
            let index = if name == "upright" { 0 } else { self.add_body(name) };
            self.parts.bodies[index].spans = layout.spanning.contains(name);
        }
        for ball in layout.balls.iter().filter(|ball| is_due(&ball.point)) {
            let axes = self.axes_at_ball(ball, layout);
            self.add_joint(&ball.point, self.body_ids(&ball.bodies)?, axes)?;
        }
        for hinge in layout.hinges.iter().filter(|hinge| is_due(&hinge.axis[0])) {
            let bodies = [self.body_id(base_of(&hinge.on))?, self.body_id(&hinge.body)?];
            for point in self.line(&hinge.axis) {
                self.add_ball(bodies, point);
            }
        }
        for mount in layout.mounts.iter().filter(|mount| is_due(&mount.point)) {
            self.add_mount(mount).map_err(|invalid| invalid.in_part(&mount.body))?;
        }
        for slider in layout.sliders.iter().filter(|slider| is_due(&slider.axis[0])) {
            self.add_slider(slider)?;
        }
        if !single {
            if self.file.anti_roll_bar.is_some() {
                self.add_bar_hinge()?;
            }
            if let Some(end) = &topology.carried_rack {
                self.add_carried_rack(end)?;
            }
            self.join_halves();
        }
        for (name, ends) in layout.links.iter().filter(|(name, _)| is_due(name)) {
            self.add_link(name, ends).map_err(|invalid| invalid.in_part(name))?;
        }
        Ok(())
    }

    fn add_mount(&mut self, mount: &Mount) -> Result<(), Invalid> {
        let bodies = [self.body_id(base_of(&mount.on))?, self.body_id(&mount.body)?];
        let advice = format!("`{}` cannot be mounted", mount.body);
        Invalid::unless(matches!(bodies[1], BodyId::Moving(_)), "parts.mounts", &advice)?;
        self.add_joint(&mount.point, bodies, self.axes_at_mount(mount))
    }

    fn axes_at_mount(&self, mount: &Mount) -> DefaultAxes {
        let toward =
            |name: &String| Direction::Between([self.point(&mount.point), self.point(name)]);
        DefaultAxes {
            z_axis: mount
                .z_axis
                .as_ref()
                .map_or(Direction::Up, |it| Direction::Between(self.line(it))),
            x_toward: mount.x_toward.as_ref().map_or(Direction::Rearward, toward),
        }
    }

    /// A bushing at one of two balls between the same bodies has its z axis on their line, as an
    /// arm's pivots have. One at an arm's outer ball has the axes of that arm's mounts. Any other has
    /// the chassis's axes.
    fn axes_at_ball(&self, ball: &layout::Ball, layout: &Layout) -> DefaultAxes {
        let mut pair = layout.balls.iter().filter(|other| other.bodies == ball.bodies);
        if let (Some(first), Some(second)) = (pair.next(), pair.next()) {
            let is_outer = |other: &&layout::Ball| {
                other.bodies != ball.bodies && other.bodies.contains(&ball.bodies[1])
            };
            let toward = |outer: &layout::Ball| {
                Direction::Between([self.point(&ball.point), self.point(&outer.point)])
            };
            return DefaultAxes {
                z_axis: Direction::Between([self.point(&first.point), self.point(&second.point)]),
                x_toward: layout.balls.iter().find(is_outer).map_or(Direction::Up, toward),
            };
        }
        match layout.mounts.iter().find(|mount| mount.x_toward.as_ref() == Some(&ball.point)) {
            Some(mount) => self.axes_at_mount(mount),
            None => DefaultAxes { z_axis: Direction::Up, x_toward: Direction::Rearward },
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

    /// A rack on a subframe is a body that slides across it, by the rack's shift.
    fn add_carried_rack(&mut self, end: &End) -> Result<(), Invalid> {
        let rack = self.add_body(CARRIED_RACK);
        let (bodies, point) =
            ([self.body_id(&end.body)?, BodyId::Moving(rack)], self.point(&end.point));
        self.parts.bodies[rack].origin = point;
        let kinds = [GuideKind::OnLine, GuideKind::Aligned, GuideKind::NoSpin, GuideKind::Steered];
        let guides = kinds.map(|kind| Guide { bodies, point, axis: Direction::Lateral, kind });
        self.parts.guides.extend(guides);
        Ok(())
    }

    /// Welds the halves of each spanning body. One that has two ideal mounts on each side is bolted
    /// down, and cannot move. A weld would hold that a second time, so each half is held on its own.
    fn join_halves(&mut self) {
        let parts = &mut self.parts;
        for index in (0..parts.bodies.len()).filter(|&index| parts.bodies[index].spans) {
            let bodies = [BodyId::Chassis, BodyId::Moving(index)];
            let hinge = parts.hinges.iter().find(|it| parts.guides[it.guide].bodies == bodies);
            match hinge.map(|hinge| parts.guides[hinge.guide].clone()) {
                Some(guide) => parts.guides.push(Guide { kind: GuideKind::NoSpin, ..guide }),
                None => parts.welded.push(index),
            }
        }
    }

    /// A body's origin sits on its first ball, where that ball's equations are simplest. The
    /// upright's stays at the wheel center, and a link's is its outer end.
    fn place_origins(&mut self, layout: &Layout) {
        for index in 1..self.parts.bodies.len() {
            let body = &self.parts.bodies[index];
            let listed = layout.balls.iter().find(|ball| ball.bodies.contains(&body.name));
            let added =
                self.parts.balls.iter().find(|it| it.bodies.contains(&BodyId::Moving(index)));
            let origin =
                listed.map(|ball| self.point(&ball.point)).or(added.map(|ball| ball.point));
            if let (Some(origin), None) = (origin, body.shim) {
                self.parts.bodies[index].origin = origin;
            }
        }
    }

    /// An arm whose mounts face its ball takes a shim as a link does. Nothing else takes one.
    fn add_arm_shims(&mut self, layout: &Layout) -> Result<(), Invalid> {
        for mount in &layout.mounts {
            let BodyId::Moving(index) = self.body_id(&mount.body)? else { continue };
            let (Some(axis), Some(faced)) = (&mount.z_axis, &mount.x_toward) else { continue };
            let body = &self.parts.bodies[index];
            let is_on_ball = self.parts.balls.iter().any(|ball| ball.point == body.origin)
                || layout.balls.iter().any(|ball| ball.point == *faced);
            if body.shim.is_none() && !body.spans && is_on_ball && body.origin == self.point(faced)
            {
                self.parts.bodies[index].shim = Some(Shim {
                    length: self.shim(&mount.body)?,
                    pivot: self.point(&mount.point),
                    axis: Direction::Between(self.line(axis)),
                });
            }
        }
        Ok(())
    }

    fn add_camber_shim(&mut self) -> Result<(), Invalid> {
        let Some(shim) = &self.file.camber_shim else { return Ok(()) };
        let parts = &self.parts;
        let balls = parts.balls.iter().map(|ball| (ball.bodies, ball.point));
        let joints = balls.chain(parts.bushings.iter().map(|it| (it.bodies, it.point)));
        let joints = joints.filter(|(bodies, _)| bodies.contains(&UPRIGHT)).map(|(_, point)| point);
        let ends = parts.links.iter().flat_map(|link| link.ends).filter(|end| end.body == UPRIGHT);
        let known = joints.chain(ends.map(|end| end.point));
        let known: Vec<_> = known.map(|point| self.parameters.point_name(point)).collect();
        let mut points = Vec::new();
        for name in shim.points.as_deref().unwrap_or(&["uca_outer".to_owned()]) {
            if !known.contains(&name.as_str()) {
                let advice = did_you_mean(name, known);
                let message = format!(
                    "`{name}` is no joint of the upright; list those on the bracket: {advice}"
                );
                return Err(Invalid::new("camber_shim.points", message));
            }
            points.push(self.point(name));
        }
        let thickness = self.number("camber_shim.thickness_mm", shim.thickness_mm, Domain::Any)?;
        self.parts.camber_shim = Some(CamberShim { thickness, points });
        Ok(())
    }
}
