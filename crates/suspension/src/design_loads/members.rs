//! The parts that carry a load along their length: links, the legs of arms, springs and stops.

use indexmap::IndexMap;
use input::{Invalid, did_you_mean};

use super::result::MemberLoad;
use crate::Suspension;
use crate::file::Tube;
use crate::gauge::Reading;
use crate::mechanism::{BodyPoint, Parts};
use crate::solver::{BodyLoad, Loaded, Place, Vec3};

pub(super) struct Member<'a> {
    name: String,
    ends: [BodyPoint; 2],
    kind: Kind,
    tube: Option<&'a Tube>,
}

/// What a member is, with what reads its force.
#[derive(Clone, Copy)]
enum Kind {
    Link {
        tension: Reading,
    },
    /// Its first end is its pivot.
    Leg {
        tension: Reading,
    },
    Spring {
        push: Reading,
    },
    BottomedDamper,
}

/// Checks each tube's numbers, and the parts that it names.
pub(crate) fn check_tubes(
    suspension: &Suspension,
    tubes: &IndexMap<String, Tube>,
) -> Result<(), Invalid> {
    if !tubes.is_empty() {
        Member::all_of(suspension, tubes)?;
    }
    Ok(())
}

impl<'a> Member<'a> {
    /// A suspension's members, each with its tube if the file gives one.
    pub fn all_of(
        suspension: &Suspension,
        tubes: &'a IndexMap<String, Tube>,
    ) -> Result<Vec<Self>, Invalid> {
        let parts = &suspension.mechanism.parts;
        let mut members = Vec::new();
        let mut add = |name: &str, ends, kind| {
            members.push(Self { name: name.into(), ends, kind, tube: None })
        };
        for leg in suspension.legs() {
            add(&leg.name, leg.ends, Kind::Leg { tension: leg.tension });
        }
        for (index, link) in parts.links.iter().enumerate() {
            add(&link.name, link.ends, Kind::Link { tension: Reading::Tension { link: index } });
        }
        for (index, spring) in parts.springs.iter().enumerate() {
            add(spring.name, spring.ends, Kind::Spring { push: Reading::Push { spring: index } });
        }
        if let Some(spring) = &parts.heave_spring {
            add(spring.name, spring.ends, Kind::Spring { push: Reading::HeavePush });
        }
        add("bottomed_damper", parts.damper_line(), Kind::BottomedDamper);

        for (name, tube) in tubes {
            let key = format!("tubes.{name}");
            tube.check(&key)?;
            for part in &tube.parts {
                give_tube(&mut members, suspension, part, tube)
                    .map_err(|message| Invalid::new(format!("{key}.parts"), message))?;
            }
        }
        Ok(members)
    }

    /// Whether the left corner has one too.
    pub fn is_mirrored(&self, parts: &Parts) -> bool {
        match self.kind {
            Kind::Link { tension: force }
            | Kind::Leg { tension: force }
            | Kind::Spring { push: force } => force.is_mirrored(parts),
            Kind::BottomedDamper => true,
        }
    }

    /// The names by which a tube may be given to it: its own, and for a leg its arm's.
    fn tube_names<'b>(&'b self, suspension: &'b Suspension) -> Vec<&'b str> {
        match self.kind {
            Kind::Leg { .. } => vec![suspension.mechanism.name_of(self.ends[0].body), &self.name],
            Kind::Link { .. } => vec![&self.name],
            Kind::Spring { .. } | Kind::BottomedDamper => Vec::new(),
        }
    }

    /// Its load on one side of a solved linkage, whose bodies have these loads.
    pub fn load(&self, loaded: &Loaded, side: usize, body_loads: &[BodyLoad]) -> MemberLoad {
        let position = |side, point| {
            Vec3::at(&[0, 1, 2].map(|axis| loaded.read(side, Reading::Position { point, axis })), 0)
        };
        let from = position(side, self.ends[0]);
        let to = match self.kind {
            Kind::Spring { push: Reading::HeavePush } => position(1, self.ends[1]).mirrored(),
            _ => position(side, self.ends[1]),
        };
        let tension_n = match self.kind {
            Kind::Link { tension } | Kind::Leg { tension } => loaded.read(side, tension),
            Kind::Spring { push } => -loaded.read(side, push),
            Kind::BottomedDamper => -loaded.damper_push_n(side),
        };
        // A leg bends as a cantilever from the outer joint, under its pivot's force and couple. The
        // moment is linear along it, so it is largest at one of its ends.
        let is_at_pivot = |load: &&BodyLoad| {
            matches!(self.kind, Kind::Leg { .. })
                && (load.body, load.place)
                    == (self.ends[0].body, Place::HardPoint(self.ends[0].point))
        };
        let bending_nmm = body_loads.iter().find(is_at_pivot).map_or(0.0, |pivot| {
            let couple = pivot.couple.perpendicular_to((to - from).unit());
            couple.length().max((couple + (from - to).cross(pivot.force)).length())
        });
        let length_mm = (to - from).length();
        let compressed = self.tube.filter(|_| tension_n < 0.0);
        MemberLoad {
            name: self.name.clone(),
            length_mm,
            tension_n: tension_n + 0.0,
            bending_nm: bending_nmm / 1e3,
            yield_factor: self.tube.map(|tube| tube.yield_factor(tension_n, bending_nmm)),
            buckling_factor: compressed.map(|tube| tube.buckling_load_n(length_mm) / -tension_n),
        }
    }
}

/// Gives a tube to the members that a part's name means.
fn give_tube<'a>(
    members: &mut [Member<'a>],
    suspension: &Suspension,
    part: &str,
    tube: &'a Tube,
) -> Result<(), String> {
    let mut is_known = false;
    for member in members.iter_mut().filter(|it| it.tube_names(suspension).contains(&part)) {
        if member.tube.replace(tube).is_some() {
            return Err(format!("`{}` is given a tube twice; keep one", member.name));
        }
        is_known = true;
    }
    if is_known {
        return Ok(());
    }
    let known = members.iter().flat_map(|member| member.tube_names(suspension));
    Err(format!("`{part}` is no link, arm or leg; {}", did_you_mean(part, known)))
}
