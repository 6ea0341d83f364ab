//! Bodies, and the joints and links between them.

use input::{Invalid, did_you_mean};

use super::Builder;
use crate::layout::{self, BAR, BAR_PIVOT, Layout, NamedEnd};
use crate::mechanism::{Ball, Body, Carrier, Direction, Guide, Hold, Link, Shim};
use crate::parameters::{Domain, Slot};

impl Builder<'_> {
    pub fn add_joints(&mut self, layout: &Layout) -> Result<(), Invalid> {
        let others = layout.bodies.iter().filter(|name| *name != "upright");
        for name in ["upright"].into_iter().chain(others.map(String::as_str)) {
            self.add_body(name);
        }
        // A link that carries a spring or another rod is a body too.
        for name in layout.links.keys().filter(|name| layout.is_carrier(name)) {
            self.add_body(name);
        }
        for ball in &layout.balls {
            self.add_ball(self.carriers(&ball.bodies)?, self.point(&ball.point));
        }
        for hinge in &layout.hinges {
            for point in self.line(&hinge.axis) {
                self.add_ball([Carrier::Chassis, self.carrier(&hinge.body)?], point);
            }
        }
        for mount in &layout.mounts {
            self.add_mount(mount)?;
        }
        for slider in &layout.sliders {
            let (carriers, line) = (self.carriers(&slider.bodies)?, self.line(&slider.axis));
            for (point, hold) in
                [(line[0], Hold::OnLine), (line[1], Hold::OnLine), (line[0], Hold::NoSpin)]
            {
                self.parts.guides.push(Guide {
                    carriers,
                    point,
                    axis: Direction::Between(line),
                    hold,
                });
            }
        }
        if self.file.anti_roll_bar.is_some() {
            let (carriers, point) = ([Carrier::Chassis, self.carrier(BAR)?], self.point(BAR_PIVOT));
            self.add_ball(carriers, point);
            self.parts.guides.push(Guide {
                carriers,
                point,
                axis: Direction::Lateral,
                hold: Hold::Aligned,
            });
        }
        for (name, ends) in &layout.links {
            self.add_link(name, ends)?;
        }
        self.place_origins();
        self.add_arm_shims(layout)
    }

    fn add_body(&mut self, name: &str) -> usize {
        self.parts.bodies.push(Body {
            name: name.to_owned(),
            origin: self.point("wheel_center"),
            shim: None,
        });
        self.parts.bodies.len() - 1
    }

    /// A second ball between the same two carriers makes a hinge, which holds one thing less.
    fn add_ball(&mut self, carriers: [Carrier; 2], point: Slot) {
        let joins_both =
            |ball: &&Ball| carriers.iter().all(|carrier| ball.carriers.contains(carrier));
        match self.parts.balls.iter().find(joins_both) {
            Some(first) => {
                let axis = Direction::Between([first.point, point]);
                self.parts.guides.push(Guide { carriers, point, axis, hold: Hold::OnLine });
            }
            None => self.parts.balls.push(Ball { carriers, point }),
        }
    }

    fn add_mount(&mut self, mount: &layout::Mount) -> Result<(), Invalid> {
        let Carrier::Body(body) = self.carrier(&mount.body)? else {
            return Err(Invalid::new(
                "parts.mounts",
                format!("`{}` cannot be mounted", mount.body),
            ));
        };
        let point = self.point(&mount.point);
        if self.file.bushings.contains_key(&mount.point) {
            let frame = [self.line(&mount.z_axis), [point, self.point(&mount.x_toward)]];
            self.add_bushing(&mount.point, Carrier::Chassis, body, frame.map(Direction::Between))
        } else {
            self.add_ball([Carrier::Chassis, Carrier::Body(body)], point);
            Ok(())
        }
    }

    /// A link is one constraint on a distance. It is a body instead if it carries another part's
    /// end, or if it has a bushing, since the rubber resists its turning.
    fn add_link(&mut self, name: &str, named: &[NamedEnd; 2]) -> Result<(), Invalid> {
        let (ends, key) = (self.ends(named)?, format!("links.{name}"));
        let holds_itself = named.iter().any(|[body, _]| body == name);
        let advice = format!("`{name}` ends on itself; attach that end to another part");
        Invalid::unless(!holds_itself, "attachments", &advice)?;
        let settings = self.file.links.get(name).cloned().unwrap_or_default();
        let rubber = |[body, point]: &NamedEnd| {
            self.file.bushings.get(point).filter(|_| layout::is_grounded(body))
        };
        let side = (0..2).find(|&side| rubber(&named[side]).is_some()).unwrap_or(0);
        let rubber = rubber(&named[side]);
        let body = match self.carrier(name) {
            Ok(Carrier::Body(body)) => body,
            _ if rubber.is_some() => self.add_body(name),
            _ => {
                let key = format!("{key}.stiffness_N_per_mm");
                let stiffness = (settings.stiffness)
                    .map(|stiffness| self.number(&key, stiffness, Domain::Positive))
                    .transpose()?;
                let shim = self.shim(name)?;
                self.parts.links.push(Link { name: name.to_owned(), ends, shim, stiffness });
                return Ok(());
            }
        };
        let (inner, outer) = (ends[side], ends[1 - side]);
        let (carriers, line) = ([inner.carrier, Carrier::Body(body)], [inner.point, outer.point]);
        self.add_ball([Carrier::Body(body), outer.carrier], outer.point);
        let resists_spin = rubber.is_some_and(|rubber| {
            let has_own_frame = rubber.z_axis.or(rubber.x_axis).is_some();
            rubber.rotational.0[..if has_own_frame { 3 } else { 1 }].iter().any(|&rate| rate != 0.0)
        });
        if !resists_spin {
            // Nothing resists the link's spin, so pin it as a universal joint would.
            let axis = match settings.spin_axis {
                Some(axis) => {
                    let key = format!("{key}.spin_axis");
                    Invalid::unless(axis.0 != [0.0; 3], &key, "give this direction a length")?;
                    Direction::Given(self.parameters.add(&key, &axis.0, Domain::Any)?)
                }
                None => Direction::Between(line),
            };
            let pin = Guide { carriers, point: inner.point, axis, hold: Hold::NoSpin };
            self.parts.guides.push(pin);
        }
        let axis = Direction::LevelAcross(line);
        self.parts.bodies[body].shim =
            Some(Shim { length: self.shim(name)?, pivot: inner.point, axis });
        if rubber.is_none() {
            self.add_ball(carriers, inner.point);
            return Ok(());
        }
        self.add_bushing(&named[side][1], inner.carrier, body, [axis, Direction::Between(line)])
    }

    fn shim(&mut self, name: &str) -> Result<Slot, Invalid> {
        let length = self.file.links.get(name).map_or(0.0, |link| link.shim_mm);
        self.number(&format!("links.{name}.shim_mm"), length, Domain::Any)
    }

    /// A body's origin sits on its first ball, where that ball's equations are simplest.
    fn place_origins(&mut self) {
        for (index, body) in self.parts.bodies.iter_mut().enumerate().skip(1) {
            if let Some(ball) =
                self.parts.balls.iter().find(|ball| ball.carriers.contains(&Carrier::Body(index)))
            {
                body.origin = ball.point;
            }
        }
    }

    /// An arm whose mounts face its ball takes a shim as a link does. Nothing else takes one.
    fn add_arm_shims(&mut self, layout: &Layout) -> Result<(), Invalid> {
        for mount in &layout.mounts {
            let Carrier::Body(index) = self.carrier(&mount.body)? else { continue };
            let body = &self.parts.bodies[index];
            let on_ball = self.parts.balls.iter().any(|ball| ball.point == body.origin);
            if body.shim.is_none() && on_ball && body.origin == self.point(&mount.x_toward) {
                let (pivot, axis) =
                    (self.point(&mount.point), Direction::Between(self.line(&mount.z_axis)));
                self.parts.bodies[index].shim =
                    Some(Shim { length: self.shim(&mount.body)?, pivot, axis });
            }
        }
        let names = || {
            self.parameters
                .keys()
                .filter_map(|key| key.strip_prefix("links.")?.strip_suffix(".shim_mm"))
        };
        for (name, link) in &self.file.links {
            let advice = format!("there is no such link or arm; {}", did_you_mean(name, names()));
            Invalid::unless(names().any(|known| known == name), format!("links.{name}"), &advice)?;
            let key = format!("links.{name}.stiffness_N_per_mm");
            let advice = "an arm, or a link with a bushing or a spring on it, is rigid; put its stiffness in series with its bushing's";
            Invalid::unless(
                link.stiffness.is_none() || self.parameters.slots(&key).is_some(),
                key,
                advice,
            )?;
            let key = format!("links.{name}.spin_axis");
            let is_used = link.spin_axis.is_none() || self.parameters.slots(&key).is_some();
            let advice =
                "only a link that carries a spring or a rod, and is free to spin, takes this";
            Invalid::unless(is_used, key, advice)?;
        }
        Ok(())
    }
}
