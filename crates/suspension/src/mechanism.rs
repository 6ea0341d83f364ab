//! An axle as numbered bodies and a few kinds of element.
//!
//! Every joint is balls and guides. Elements hold no numbers, only slots: indices into the list of
//! parameters. So one mechanism serves every variant of a suspension.
//!
//! The elements are those of the right corner. The left corner has the same ones in mirrored axes,
//! less the *single* parts, such as a Panhard rod. A body that spans the car is a half in each
//! corner, and the two halves are welded together in the center plane.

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
    /// From one point to another in side view, which leaves out their difference in y.
    InSideView([Slot; 2]),
    /// A vector among the parameters.
    Given(Slot),
    /// Along x.
    Rearward,
    /// Along y.
    Lateral,
    /// Along z.
    Up,
}

/// A rigid body that moves: the upright, an arm, a rocker, or a link that needs its own rotation.
#[derive(Clone, Debug)]
pub(crate) struct Body {
    pub name: String,
    /// The point whose translation is among the unknowns.
    pub origin: Slot,
    pub shim: Option<Shim>,
    /// Whether it is one half of a body that spans the car.
    pub spans: bool,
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

/// Moves the joints on a bracket of the upright inboard, which adds camber.
#[derive(Clone, Debug)]
pub(crate) struct CamberShim {
    pub thickness: Slot,
    pub points: Vec<Slot>,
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
    /// A point further along the line does not move sideways: one constraint.
    NoLean,
    /// The point has moved along the line by the rack's shift: one constraint.
    Steered,
}

impl GuideKind {
    pub fn constraints(self) -> usize {
        if matches!(self, Self::OnLine | Self::Aligned) { 2 } else { 1 }
    }
}

/// A ball on a [base](Parts::is_base) and a guide on a line through it, by their indices in [`Parts`].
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

/// A spring or a stop. A heave spring's first end is in the right corner, and its second in the left.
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

/// Rubber between two bodies.
#[derive(Clone, Debug)]
pub(crate) struct Bushing {
    /// Its axes turn with the first. The second is a moving body.
    pub bodies: [BodyId; 2],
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
        self.bodies == other.bodies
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

/// A torsion bar that stands in the center plane and is free to rock fore and aft. Its crosspiece
/// rocks it in heave, and twists it in roll.
#[derive(Clone, Debug)]
pub(crate) struct TBar {
    pub body: usize,
    /// The pivot, and the crosspiece's end.
    pub arm: [Slot; 2],
    pub rate: Slot,
}

/// One half of a straight beam across the car, with the numbers of the file's `[beam]`.
#[derive(Clone, Debug)]
pub(crate) struct Beam {
    /// The body that is the beam's middle section, and spans the car.
    pub middle: usize,
    /// Where the beam is fixed to the corner.
    pub end: BodyPoint,
    pub area: Slot,
    pub vertical_bending: Slot,
    pub horizontal_bending: Slot,
    pub torsion: Slot,
    pub tilt: Slot,
    pub modulus: Slot,
    pub shear_modulus: Slot,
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

/// How many of each kind of element a corner has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counts {
    pub bodies: usize,
    pub balls: usize,
    pub guides: usize,
    pub links: usize,
    pub bushings: usize,
}

/// The joints and force elements between bodies. In each list, the single parts come last.
#[derive(Clone, Debug, Default)]
pub(crate) struct Parts {
    pub bodies: Vec<Body>,
    pub balls: Vec<Ball>,
    pub guides: Vec<Guide>,
    /// The balls and guides that together are a hinge on a base.
    pub hinges: Vec<Hinge>,
    pub links: Vec<Link>,
    pub bushings: Vec<Bushing>,
    /// The main spring, and then the stops.
    pub springs: Vec<Spring>,
    pub damper: Option<[BodyPoint; 2]>,
    pub anti_roll_bar: Option<AntiRollBar>,
    pub rack_stiffness: Option<Slot>,
    /// The rack's travel for one turn of the steering wheel.
    pub rack_per_turn: Option<Slot>,
    pub heave_spring: Option<Spring>,
    pub t_bar: Option<TBar>,
    pub beam: Option<Beam>,
    pub camber_shim: Option<CamberShim>,
    /// Its inner and its outer joint.
    pub drive_shaft: Option<[BodyPoint; 2]>,
    /// The spanning bodies whose halves are welded. That is all but those that are bolted down.
    pub welded: Vec<usize>,
    /// How many elements of each list the left corner has too.
    pub mirrored: Counts,
}

impl Parts {
    /// The numbers of elements on the right (side 0) or on the left (side 1).
    pub fn counts(&self, side: usize) -> Counts {
        if side == 1 {
            return self.mirrored;
        }
        Counts {
            bodies: self.bodies.len(),
            balls: self.balls.len(),
            guides: self.guides.len(),
            links: self.links.len(),
            bushings: self.bushings.len(),
        }
    }

    /// Whether arms and links are mounted on a body: the chassis, the rack or a subframe.
    pub fn is_base(&self, body: BodyId) -> bool {
        match body {
            BodyId::Moving(index) => body != UPRIGHT && self.bodies[index].spans,
            BodyId::Chassis | BodyId::Rack => true,
        }
    }

    /// Whether the two wheels are joined by a solid axle or a beam, and cannot move independently.
    pub fn joins_wheels(&self) -> bool {
        self.bodies[0].spans || self.beam.is_some()
    }

    /// Whether the wheels are on a solid axle that carries the differential.
    pub fn is_live_axle(&self) -> bool {
        self.bodies[0].spans && self.drive_shaft.is_none()
    }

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

/// The axle, compiled.
#[derive(Clone, Debug)]
pub(crate) struct Mechanism {
    pub parts: Parts,
    /// Its lower and upper point, or `None` for the upright's instant screw axis.
    pub steer_axis: Option<[BodyPoint; 2]>,
    /// Whether the rack is a real one, and not just a way to find the instant steer axis.
    pub is_steered: bool,
    pub wheel: Wheel,
    pub vehicle: Vehicle,
    /// The numbers of which the left corner has its own.
    pub left_values: Vec<LeftValue>,
    /// The names of the single parts, and of the points that only they have.
    pub single_names: Vec<String>,
    /// Whether every single part lies in the center plane, so that the layout is its own mirror image.
    pub is_symmetric_layout: bool,
}

/// A number that differs between the corners.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LeftValue {
    /// Where the right corner's is, which is the slot that elements hold.
    pub right: Slot,
    pub left: Slot,
}

impl Mechanism {
    /// How many corners are solved: both if they differ, or if anything couples them.
    pub fn corners(&self) -> usize {
        let parts = &self.parts;
        let is_coupled = parts.anti_roll_bar.is_some()
            || parts.rack_stiffness.is_some()
            || parts.heave_spring.is_some()
            || !parts.welded.is_empty();
        1 + usize::from(is_coupled || !self.is_symmetric())
    }

    /// Whether the left corner is the mirror image of the right.
    pub fn is_symmetric(&self) -> bool {
        self.is_symmetric_layout && self.left_values.is_empty()
    }

    /// A design's numbers with the left corner's own in the slots that elements hold.
    pub fn values_on_left<T: Copy>(&self, values: &[T]) -> Vec<T> {
        let mut on_left = values.to_vec();
        for value in &self.left_values {
            on_left[value.right] = values[value.left];
        }
        on_left
    }

    /// Whether the layout gives a steer axis, or has a rack from whose motion one can be found.
    pub fn has_steer_axis(&self) -> bool {
        let Parts { balls, guides, links, bushings, .. } = &self.parts;
        let mut joined = Vec::from_iter(links.iter().map(|link| link.ends.map(|end| end.body)));
        joined.extend(balls.iter().map(|it| it.bodies).chain(bushings.iter().map(|it| it.bodies)));
        self.steer_axis.is_some()
            || joined.iter().any(|bodies| bodies.contains(&BodyId::Rack))
            || guides.iter().any(|guide| guide.kind == GuideKind::Steered)
    }

    /// The right corner alone, if both are solved only for a bar or an elastic rack between them.
    /// Neither does anything while the wheels move alike.
    pub fn uncoupled(&self) -> Option<Self> {
        let mut alone =
            (self.corners() == 2 && self.is_own_mirror_image()).then(|| self.clone())?;
        (alone.parts.anti_roll_bar, alone.parts.rack_stiffness) = (None, None);
        (alone.corners() == 1).then_some(alone)
    }

    /// Whether every part has its exact counterpart on the other side.
    pub fn is_own_mirror_image(&self) -> bool {
        self.is_symmetric() && self.single_names.is_empty()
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
