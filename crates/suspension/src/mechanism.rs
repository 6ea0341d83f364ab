//! One corner as numbered bodies and a few kinds of element.
//!
//! Every joint is balls and guides. Elements hold no numbers, only slots: indices into the list of
//! parameters. So one mechanism serves every variant of a suspension.

use crate::file::Axle;
use crate::force_table::ForceTable;
use crate::parameters::Slot;

/// One of the rigid bodies that a point can be fixed to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BodyId {
    Chassis,
    /// It only shifts sideways.
    Rack,
    /// A body with six degrees of freedom, by its index in [`Parts::bodies`].
    Moving(usize),
}

/// The first body, which carries the wheel.
pub(crate) const UPRIGHT: BodyId = BodyId::Moving(0);

/// A hard point, as it moves with one body. A joint's point is on two bodies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BodyPoint {
    pub body: BodyId,
    pub point: Slot,
}

/// A direction in the design position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    /// From one point to another.
    Between([Slot; 2]),
    /// Horizontal, and perpendicular to the line between two points.
    LevelAcross([Slot; 2]),
    /// A vector among the parameters.
    Given(Slot),
    /// Along y.
    Lateral,
}

/// A rigid body that moves: the upright, an arm, a rocker, or a link that needs its own rotation.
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
    /// A point on the line that the ball moves away from.
    pub pivot: Slot,
    /// The direction of that line.
    pub axis: Direction,
}

/// Two bodies keep a point in common: three constraints.
#[derive(Clone, Debug)]
pub(crate) struct Ball {
    pub bodies: [BodyId; 2],
    pub point: Slot,
}

/// The second body is held to a line on the first, which runs through `point`.
#[derive(Clone, Debug)]
pub(crate) struct Guide {
    pub bodies: [BodyId; 2],
    pub point: Slot,
    pub axis: Direction,
    pub kind: GuideKind,
}

/// What a guide constrains.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GuideKind {
    /// The point stays on the line: two constraints.
    OnLine,
    /// A point further along the line stays on it: two constraints. With a ball, that is a hinge.
    Aligned,
    /// Nothing spins about the line: one constraint.
    NoSpin,
}

/// A ball on the chassis and a guide on a line through it, by their indices in [`Parts`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hinge {
    pub ball: usize,
    pub guide: usize,
}

/// Two ends keep their distance: one constraint.
#[derive(Clone, Debug)]
pub(crate) struct Link {
    pub name: String,
    pub ends: [BodyPoint; 2],
    pub shim: Slot,
    /// `None` for a rigid link.
    pub stiffness: Option<Slot>,
}

/// A spring or a stop.
#[derive(Clone, Debug)]
pub(crate) struct Spring {
    pub name: &'static str,
    pub ends: [BodyPoint; 2],
    pub law: ForceLaw,
    pub installation: Installation,
}

/// How a spring's force grows with its deflection.
#[derive(Clone, Debug)]
pub(crate) enum ForceLaw {
    Rate(Slot),
    Table(ForceTable),
}

/// What sets a spring's force in the design position.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Installation {
    /// Its force at the design length.
    Preload(Slot),
    /// Its length with no force.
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
    /// The chassis or the rack.
    pub ground: BodyId,
    pub body: usize,
    pub point: Slot,
    pub z_axis: Direction,
    /// The x axis is the part of this that is perpendicular to z.
    pub x_toward: Direction,
    pub stiffness: Slot,
    pub cubic: Slot,
    pub tables: [Option<ForceTable>; 3],
    pub rotational: Slot,
    pub scale: Slot,
}

impl Bushing {
    /// Whether two bushings have the same axes in every variant. They do if they lie on one z axis
    /// of one body and face the same point, as on an A-arm.
    pub fn shares_frame(&self, other: &Self) -> bool {
        use Direction::Between;
        let (Between(axis), Between([own_point, faced]), Between([other_point, other_faced])) =
            (self.z_axis, self.x_toward, other.x_toward)
        else {
            return false;
        };
        self.body == other.body
            && self.z_axis == other.z_axis
            && faced == other_faced
            && axis.contains(&own_point)
            && axis.contains(&other_point)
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

/// Where the wheel center and the numbers of the file's `[wheel]` are among the parameters.
#[derive(Clone, Debug)]
pub(crate) struct Wheel {
    pub center: Slot,
    pub radius: Slot,
    pub toe: Slot,
    pub camber: Slot,
}

/// The axle, and where the numbers of the file's `[vehicle]` are among the parameters.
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
    /// The balls and guides that together are a hinge on the chassis.
    pub hinges: Vec<Hinge>,
    pub links: Vec<Link>,
    pub bushings: Vec<Bushing>,
    /// The main spring, and then the stops.
    pub springs: Vec<Spring>,
    pub damper: Option<[BodyPoint; 2]>,
    pub anti_roll_bar: Option<AntiRollBar>,
    pub rack_stiffness: Option<Slot>,
}

impl Parts {
    /// The ball that an arm's or a link's legs run to. Any other body has none.
    pub fn outer_ball(&self, body: BodyId) -> Option<BodyPoint> {
        let BodyId::Moving(index) = body else { return None };
        // Exactly these bodies take a shim, and their origin is that ball.
        let Body { shim, origin, .. } = self.bodies[index];
        shim.map(|_| BodyPoint { body, point: origin })
    }

    /// The line along which the stops act: the damper's, or else the spring's.
    pub fn damper_line(&self) -> [BodyPoint; 2] {
        self.damper.unwrap_or(self.springs[0].ends)
    }
}

/// The right-hand corner, compiled.
#[derive(Clone, Debug)]
pub(crate) struct Mechanism {
    pub parts: Parts,
    /// Its lower and upper point, or `None` for the upright's instant screw axis.
    pub steer_axis: Option<[BodyPoint; 2]>,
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

    /// Whether any force has a kink in its curve, as a stop or a table has.
    pub fn has_kinks(&self) -> bool {
        let Parts { springs, bushings, .. } = &self.parts;
        springs.len() > 1
            || matches!(springs[0].law, ForceLaw::Table(_))
            || bushings.iter().any(|bushing| bushing.tables.iter().any(Option::is_some))
    }

    /// Whether the wheel can only rise by deflecting bushings, as on a trailing arm with three
    /// lateral links. That is so if balls in their places would leave no degree of freedom.
    pub fn moves_by_bushings(&self) -> bool {
        let Parts { bodies, balls, guides, links, bushings, .. } = &self.parts;
        let mut ball_joints: Vec<_> = balls.iter().map(|ball| ball.bodies).collect();
        ball_joints
            .extend(bushings.iter().map(|bushing| [bushing.ground, BodyId::Moving(bushing.body)]));

        let mut constraints = links.len();
        for (index, pair) in ball_joints.iter().enumerate() {
            // A second ball between two bodies makes a hinge, and a third locks that.
            let joins_both = |other: &&[BodyId; 2]| pair.iter().all(|body| other.contains(body));
            let earlier = ball_joints[..index].iter().filter(joins_both).count();
            constraints += 3_usize.saturating_sub(earlier);
        }
        for guide in guides {
            constraints += if guide.kind == GuideKind::NoSpin { 1 } else { 2 };
        }

        // A body with only two balls can spin about their line, which does not move the wheel.
        ball_joints.extend(links.iter().map(|link| link.ends.map(|end| end.body)));
        let idle_spins = (1..bodies.len()).map(BodyId::Moving).filter(|body| {
            ball_joints.iter().filter(|pair| pair.contains(body)).count() == 2
                && guides.iter().all(|guide| !guide.bodies.contains(body))
        });
        6 * bodies.len() <= constraints + idle_spins.count()
    }

    /// A body's name in the layout.
    pub fn name_of(&self, body: BodyId) -> &str {
        match body {
            BodyId::Chassis => "chassis",
            BodyId::Rack => "rack",
            BodyId::Moving(index) => &self.parts.bodies[index].name,
        }
    }
}
