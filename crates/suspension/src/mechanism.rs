//! One corner as numbered bodies and a few kinds of element.
//!
//! Every joint is balls and guides. Elements hold slots and no numbers, so that one mechanism
//! serves every variant of a suspension.

use crate::file::Axle;
use crate::force_table::ForceTable;
use crate::parameters::Slot;

/// What a point moves with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Carrier {
    Chassis,
    Rack,
    Body(usize),
}

/// The first body, which carries the wheel.
pub(crate) const UPRIGHT: Carrier = Carrier::Body(0);

/// A point as something carries it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct End {
    pub carrier: Carrier,
    pub point: Slot,
}

/// A direction in the design position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    /// From one point to another.
    Between([Slot; 2]),
    /// Level, and square to the line between two points.
    LevelAcross([Slot; 2]),
    /// A vector among the parameters.
    Given(Slot),
    /// Along y.
    Lateral,
}

#[derive(Clone, Debug)]
pub(crate) struct Body {
    pub name: String,
    /// The point whose translation is among the unknowns.
    pub origin: Slot,
    pub shim: Option<Shim>,
}

/// Moves an arm's outer ball, which is its origin, away from its pivots.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shim {
    pub length: Slot,
    pub pivot: Slot,
    pub axis: Direction,
}

/// Two carriers keep a point in common: three constraints.
#[derive(Clone, Debug)]
pub(crate) struct Ball {
    pub carriers: [Carrier; 2],
    pub point: Slot,
}

/// The second carrier is held to a line on the first, which runs through `point`.
#[derive(Clone, Debug)]
pub(crate) struct Guide {
    pub carriers: [Carrier; 2],
    pub point: Slot,
    pub axis: Direction,
    pub hold: Hold,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hold {
    /// The point stays on the line: two constraints.
    OnLine,
    /// So does one further along it: two constraints.
    Aligned,
    /// Nothing spins about the line: one constraint.
    NoSpin,
}

/// Two ends keep their distance: one constraint.
#[derive(Clone, Debug)]
pub(crate) struct Link {
    pub name: String,
    pub ends: [End; 2],
    pub shim: Slot,
    pub stiffness: Option<Slot>,
}

/// A spring or a stop.
#[derive(Clone, Debug)]
pub(crate) struct Spring {
    pub name: &'static str,
    pub ends: [End; 2],
    pub law: Law,
    pub seat: Seat,
}

#[derive(Clone, Debug)]
pub(crate) enum Law {
    Rate(Slot),
    Table(ForceTable),
}

/// What sets a spring's force in the design position.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Seat {
    Preload(Slot),
    FreeLength(Slot),
    /// The preload is whatever gives this vertical force at zero travel.
    CornerWeight(Slot),
    /// It pushes once its ends are closer by this gap.
    BumpGap(Slot),
    /// It pulls once its ends are further apart by this gap.
    ReboundGap(Slot),
}

/// Rubber between a body and the chassis or the rack.
#[derive(Clone, Debug)]
pub(crate) struct Bushing {
    pub ground: Carrier,
    pub body: usize,
    pub point: Slot,
    pub z_axis: Direction,
    /// The x axis is the part of this that is square to z.
    pub x_toward: Direction,
    pub stiffness: Slot,
    pub cubic: Slot,
    pub tables: [Option<ForceTable>; 3],
    pub rotational: Slot,
    pub scale: Slot,
}

impl Bushing {
    /// Whether both lie on one axis of one body and face the same point, as on an A-arm.
    pub fn shares_frame(&self, other: &Self) -> bool {
        use Direction::Between;
        let alike = (self.body, self.z_axis) == (other.body, other.z_axis);
        matches!((self.z_axis, self.x_toward, other.x_toward), (Between(axis), Between([a, toward]), Between([b, same]))
            if alike && toward == same && axis.contains(&a) && axis.contains(&b))
    }
}

/// A torsion spring between a body on each side, each hinged on a lateral axis.
#[derive(Clone, Debug)]
pub(crate) struct AntiRollBar {
    pub body: usize,
    /// The pivot, and the arm's end.
    pub arm: [Slot; 2],
    pub rate: Slot,
}

#[derive(Clone, Debug)]
pub(crate) struct Wheel {
    pub center: Slot,
    pub radius: Slot,
    pub toe: Slot,
    pub camber: Slot,
}

#[derive(Clone, Debug)]
pub(crate) struct Vehicle {
    pub axle: Axle,
    pub wheelbase: Slot,
    pub cg_height: Slot,
    pub front_brake_share: Slot,
    pub drive_share: Slot,
}

/// The joints and force elements between bodies.
#[derive(Clone, Debug, Default)]
pub(crate) struct Parts {
    pub bodies: Vec<Body>,
    pub balls: Vec<Ball>,
    pub guides: Vec<Guide>,
    pub links: Vec<Link>,
    pub bushings: Vec<Bushing>,
    /// The main spring, and then the stops.
    pub springs: Vec<Spring>,
    pub damper: Option<[End; 2]>,
    pub anti_roll_bar: Option<AntiRollBar>,
    pub rack_stiffness: Option<Slot>,
}

#[derive(Clone, Debug)]
pub(crate) struct Mechanism {
    pub parts: Parts,
    pub steer_axis: Option<[End; 2]>,
    /// Whether the rack is a real one, and not just a way to find the instant steer axis.
    pub is_steered: bool,
    pub wheel: Wheel,
    pub vehicle: Vehicle,
}

impl Mechanism {
    /// How many corners are solved together: both if anything couples them.
    pub fn corners(&self) -> usize {
        1 + usize::from(self.parts.anti_roll_bar.is_some() || self.parts.rack_stiffness.is_some())
    }

    /// Whether any force has a corner in its curve.
    pub fn has_kinks(&self) -> bool {
        let Parts { springs, bushings, .. } = &self.parts;
        springs.len() > 1
            || matches!(springs[0].law, Law::Table(_))
            || bushings.iter().any(|bushing| bushing.tables.iter().any(Option::is_some))
    }

    /// Whether the wheel can only rise by deflecting bushings, as on a trailing arm with three
    /// lateral links. That is so if balls in their places would leave no degree of freedom.
    pub fn moves_by_bushings(&self) -> bool {
        let Parts { bodies, balls, guides, links, bushings, .. } = &self.parts;
        let mounts = bushings.iter().map(|bushing| [bushing.ground, Carrier::Body(bushing.body)]);
        let balls: Vec<_> = balls.iter().map(|ball| ball.carriers).chain(mounts).collect();
        let mut held = links.len();
        for (index, pair) in balls.iter().enumerate() {
            // A second ball between two bodies makes a hinge, and a third locks that.
            let joins_both = |other: &&[Carrier; 2]| pair.iter().all(|end| other.contains(end));
            held += 3_usize.saturating_sub(balls[..index].iter().filter(joins_both).count());
        }
        held +=
            guides.iter().map(|guide| 2 - usize::from(guide.hold == Hold::NoSpin)).sum::<usize>();
        // A body with only two balls can spin about their line, which does not move the wheel.
        let link_ends = links.iter().map(|link| link.ends.map(|end| end.carrier));
        let joints = balls.iter().copied().chain(link_ends);
        let spins = (1..bodies.len()).map(Carrier::Body).filter(|body| {
            joints.clone().filter(|pair| pair.contains(body)).count() == 2
                && guides.iter().all(|guide| !guide.carriers.contains(body))
        });
        6 * bodies.len() <= held + spins.count()
    }

    pub fn name_of(&self, carrier: Carrier) -> &str {
        match carrier {
            Carrier::Chassis => "chassis",
            Carrier::Rack => "rack",
            Carrier::Body(index) => &self.parts.bodies[index].name,
        }
    }
}
