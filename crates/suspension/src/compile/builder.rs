//! A mechanism under construction, which finds the indices of bodies and points by their names.

use std::collections::HashMap;

use input::{Invalid, did_you_mean};

use crate::SuspensionFile;
use crate::layout::End;
use crate::mechanism::{BodyId, BodyPoint, Parts};
use crate::parameters::{Domain, Parameters, Slot};

/// The parts of a mechanism so far, and their numbers. `joints.rs` and `forces.rs` add the parts.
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
        let resolve = |end: &End| {
            Ok(BodyPoint { body: self.body_id(&end.body)?, point: self.point(&end.point) })
        };
        Ok([resolve(first)?, resolve(second)?])
    }
}
