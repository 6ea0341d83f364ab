//! Adds the links: each a constraint on a distance, or a body of its own.

use input::{Invalid, did_you_mean};

use super::builder::Builder;
use super::forces::DefaultAxes;
use crate::file;
use crate::layout::End;
use crate::mechanism::{BodyId, BodyPoint, Direction, Guide, GuideKind, Link, Shim};
use crate::parameters::Domain;

impl Builder<'_> {
    /// A link is one constraint on a distance. It is a body instead if it carries another part's
    /// end, or if it has a bushing, since the rubber resists its rotation.
    pub fn add_link(&mut self, name: &str, named_ends: &[End; 2]) -> Result<(), Invalid> {
        let mut ends = self.ends(named_ends)?;
        let ends_on_itself = named_ends.iter().any(|end| end.body == name);
        let advice = format!("`{name}` ends on itself; attach that end to another part");
        Invalid::unless(!ends_on_itself, "attachments", &advice)?;

        let mut points = named_ends.each_ref().map(|end| end.point.as_str());
        let mut bushings = points.map(|point| self.file.bushings.get(point));
        let index = match self.body_id(name) {
            Ok(BodyId::Moving(index)) => index,
            _ if bushings.iter().any(Option::is_some) => self.add_body(name),
            _ => return self.add_distance_link(name, ends),
        };
        // The inner end comes first: the one that is bushed on the chassis, if only one is.
        let is_inner = |end: usize| bushings[end].is_some() && self.parts.is_base(ends[end].body);
        if is_inner(1) && !is_inner(0) {
            ends.reverse();
            points.reverse();
            bushings.reverse();
        }
        let body = BodyId::Moving(index);
        let [inner, outer] = ends;
        let line = [inner.point, outer.point];
        let across = Direction::LevelAcross(line);
        let axes = DefaultAxes { z_axis: across, x_toward: Direction::Between(line) };

        self.add_joint(points[1], [body, outer.body], axes)?;
        if !bushings.into_iter().flatten().any(resists_spin) {
            // Nothing resists the link's spin, so pin it as a universal joint would.
            let axis = self.given_spin_axis(name)?.unwrap_or(Direction::Between(line));
            let (bodies, kind) = ([inner.body, body], GuideKind::NoSpin);
            self.parts.guides.push(Guide { bodies, point: inner.point, axis, kind });
        }
        let shim = Shim { length: self.shim(name)?, pivot: inner.point, axis: across };
        self.parts.bodies[index].shim = Some(shim);
        self.parts.bodies[index].origin = outer.point;
        self.add_joint(points[0], [inner.body, body], axes)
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

    fn given_spin_axis(&mut self, link: &str) -> Result<Option<Direction>, Invalid> {
        let Some(axis) = self.file.links.get(link).and_then(|link| link.spin_axis) else {
            return Ok(None);
        };
        let key = format!("links.{link}.spin_axis");
        Invalid::unless(axis.0 != [0.0; 3], &key, "give this direction a length")?;
        Ok(Some(Direction::Given(self.parameters.add(&key, &axis.0, Domain::Any)?)))
    }

    /// Each setting under `[links]` must have become a parameter, or it would silently do nothing.
    pub fn check_link_settings(&self) -> Result<(), Invalid> {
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
