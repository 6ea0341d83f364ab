//! A mechanism under construction, which finds the indices of bodies and points by their names.

use std::collections::HashMap;

use input::{Invalid, did_you_mean};

use crate::SuspensionFile;
use crate::layout::End;
use crate::mechanism::{Ball, Body, BodyId, BodyPoint, Direction, Guide, GuideKind, Hinge, Parts};
use crate::parameters::{Domain, Parameters, Slot};

/// The parts of a mechanism so far, and their numbers. `joints.rs`, `links.rs` and `forces.rs` add the parts.
pub(super) struct Builder<'a> {
    pub file: &'a SuspensionFile,
    /// Every number of the model, in one list. A [`Slot`] is a place in it.
    pub parameters: Parameters,
    pub parts: Parts,
    /// Where each named point's coordinates start in that list.
    points: HashMap<&'a str, Slot>,
}

impl<'a> Builder<'a> {
    /// A builder that has the file's points, and no parts yet.
    pub fn new(file: &'a SuspensionFile) -> Result<Self, Invalid> {
        let mut parameters = Parameters::default();
        let mut points = HashMap::new();
        for (name, point) in &file.points {
            let slot = parameters.add(&format!("points.{name}"), &point.0, Domain::Any)?;
            points.insert(name.as_str(), slot);
        }
        Ok(Self { file, parameters, parts: Parts::default(), points })
    }

    /// Checks a number, and adds it to the parameters.
    pub fn number(&mut self, key: &str, value: f64, domain: Domain) -> Result<Slot, Invalid> {
        self.parameters.add(key, &[value], domain)
    }

    /// A point's slot. The topology has checked that the file has each point that it names.
    pub fn point(&self, name: &str) -> Slot {
        self.points[name]
    }

    /// The slots of the two points that define a line.
    pub fn line(&self, names: &[String; 2]) -> [Slot; 2] {
        names.each_ref().map(|name| self.point(name))
    }

    /// The chassis, the rack, or a body that has been added.
    pub fn body_id(&self, name: &str) -> Result<BodyId, Invalid> {
        let names = || self.parts.bodies.iter().map(|body| body.name.as_str());
        match name {
            "chassis" => Ok(BodyId::Chassis),
            "rack" => Ok(BodyId::Rack),
            _ => names().position(|known| known == name).map(BodyId::Moving).ok_or_else(|| {
                let advice = did_you_mean(name, names().chain(["chassis", "rack"]));
                Invalid::new("parts.bodies", format!("there is no body `{name}`; {advice}"))
            }),
        }
    }

    pub fn body_ids(&self, [first, second]: &[String; 2]) -> Result<[BodyId; 2], Invalid> {
        Ok([self.body_id(first)?, self.body_id(second)?])
    }

    /// The two ends of a link or a spring, each as a point on a body.
    pub fn ends(&self, [first, second]: &[End; 2]) -> Result<[BodyPoint; 2], Invalid> {
        Ok([self.end(first)?, self.end(second)?])
    }

    pub fn end(&self, end: &End) -> Result<BodyPoint, Invalid> {
        Ok(BodyPoint { body: self.body_id(&end.body)?, point: self.point(&end.point) })
    }

    /// Adds a body of one corner, and returns its index. Its origin is the wheel center for now.
    pub fn add_body(&mut self, name: &str) -> usize {
        let origin = self.point("wheel_center");
        self.parts.bodies.push(Body { name: name.to_owned(), origin, shim: None, spans: false });
        self.parts.bodies.len() - 1
    }

    /// A second ball between the same two bodies makes a hinge. The first already holds the motion
    /// along their line, so the second is a guide on that line.
    pub fn add_ball(&mut self, bodies: [BodyId; 2], point: Slot) {
        let joins_both = |ball: &Ball| bodies.iter().all(|body| ball.bodies.contains(body));
        match self.parts.balls.iter().position(joins_both) {
            Some(ball) => {
                let first = &self.parts.balls[ball];
                if self.parts.is_base(bodies[0]) && first.bodies == bodies {
                    self.parts.hinges.push(Hinge { ball, guide: self.parts.guides.len() });
                }
                let axis = Direction::Between([first.point, point]);
                self.parts.guides.push(Guide { bodies, point, axis, kind: GuideKind::OnLine });
            }
            None => self.parts.balls.push(Ball { bodies, point }),
        }
    }

    /// Adds a part's shim to the parameters, even at its default of 0, so that a study can vary it.
    pub fn shim(&mut self, name: &str) -> Result<Slot, Invalid> {
        let length = self.file.links.get(name).map_or(0.0, |link| link.shim_mm);
        self.number(&format!("links.{name}.shim_mm"), length, Domain::Any)
            .map_err(|invalid| invalid.in_part(name))
    }
}
