//! The linkage's configuration, and markers: points that are fixed to bodies and move with them.

use lanes::{Mat3, Vec3, vec3};

use super::Real;
use super::equations::MarkerState;
use crate::mechanism::{BodyId, BodyPoint, Direction, Mechanism, UPRIGHT};
use crate::parameters::Slot;

/// A point that is fixed to a body.
#[derive(Clone, Copy)]
pub(crate) struct Marker<T> {
    on: FixedTo,
    /// In the design position: from a moving body's origin, or else in chassis coordinates.
    offset: Vec3<T>,
}

#[derive(Clone, Copy)]
enum FixedTo {
    Chassis,
    /// A rack, by the index of its first unknown.
    Rack(usize),
    /// The origin of the body with this index. The body's rotation does not move it, which keeps
    /// entries out of the Jacobian.
    Origin(usize),
    /// Any other point of the body with this index.
    Body(usize),
}

/// Where a body is now.
#[derive(Clone, Copy)]
pub(crate) struct Pose<T> {
    pub origin: Vec3<T>,
    /// The rotation from the design position.
    pub rotation: Mat3<T>,
}

impl<T: Real> Marker<T> {
    /// Another point of the same body.
    #[inline(always)]
    pub fn shifted(self, by: Vec3<T>) -> Self {
        let on = if let FixedTo::Origin(body) = self.on { FixedTo::Body(body) } else { self.on };
        Self { on, offset: self.offset + by }
    }

    /// The index of its body among those of all corners, if that can rotate.
    #[inline(always)]
    pub fn body(&self) -> Option<usize> {
        if let FixedTo::Origin(body) | FixedTo::Body(body) = self.on { Some(body) } else { None }
    }
}

/// The values of all unknowns, and the poses that follow from them.
///
/// The state holds, in this order:
/// 1. six unknowns for each body: its origin's translation, and its rotation as a Gibbs vector;
/// 2. three for each rack: its translation, of which only y is free;
/// 3. two for each wheel: the forces with which the rig holds the travel and the rack;
/// 4. the forces that hold the joints' and links' constraints, the right corner's first;
/// 5. six for each weld.
pub(crate) struct Configuration<T> {
    pub state: Vec<T>,
    /// Each body's pose, as of the last [`super::Linkage::update_poses`].
    pub poses: Vec<Pose<T>>,
}

impl<T: Real> Configuration<T> {
    /// Where a marker is now.
    #[inline(always)]
    pub fn locate(&self, marker: &Marker<T>) -> MarkerState<T> {
        let offset = marker.offset;
        match marker.on {
            FixedTo::Chassis => {
                MarkerState { position: offset, first_unknown: None, rotates: false, arm: offset }
            }
            FixedTo::Rack(first) => {
                let position = Vec3 { y: offset.y + self.state[first + 1], ..offset };
                MarkerState { position, first_unknown: Some(first), rotates: false, arm: offset }
            }
            FixedTo::Origin(body) => MarkerState {
                position: self.poses[body].origin,
                first_unknown: Some(6 * body),
                rotates: false,
                arm: offset,
            },
            FixedTo::Body(body) => {
                let Pose { origin, rotation } = &self.poses[body];
                let arm = rotation.apply(offset);
                MarkerState {
                    position: *origin + arm,
                    first_unknown: Some(6 * body),
                    rotates: true,
                    arm,
                }
            }
        }
    }

    #[inline(always)]
    pub fn locate_both(&self, markers: &[Marker<T>; 2]) -> [MarkerState<T>; 2] {
        [self.locate(&markers[0]), self.locate(&markers[1])]
    }

    /// The rotation of a marker's body, if it can rotate.
    #[inline(always)]
    pub fn rotation_of(&self, marker: &Marker<T>) -> Option<&Mat3<T>> {
        if let Some(body) = marker.body() { Some(&self.poses[body].rotation) } else { None }
    }

    /// Locates a slider, and the point of its track's body that is now where the slider is. Returns
    /// those two, and the way from the track's own marker to the slider.
    #[inline(always)]
    pub fn locate_on_track(&self, markers: &[Marker<T>; 2]) -> ([MarkerState<T>; 2], Vec3<T>) {
        let [mut track, slider] = self.locate_both(markers);
        let gap = slider.position - track.position;
        track.arm = track.arm + gap;
        track.rotates = markers[0].body().is_some();
        ([track, slider], gap)
    }

    /// A body's rotation as a Gibbs vector.
    #[inline(always)]
    pub fn gibbs(&self, body: usize) -> Vec3<T> {
        Vec3::at(&self.state, 6 * body + 3)
    }
}

/// One corner of a design in the design position, from which its elements are built.
pub(super) struct CornerGeometry<'a, T> {
    pub mechanism: &'a Mechanism,
    /// The design's numbers, with this corner's own in the slots that elements hold.
    pub values: &'a [T],
    /// 0 on the right, and 1 on the left.
    pub index: usize,
}

impl<T: Real> CornerGeometry<'_, T> {
    /// A body's number among those of all corners.
    pub fn body(&self, body: usize) -> usize {
        self.index * self.mechanism.parts.bodies.len() + body
    }

    /// The first of this side's rack's unknowns.
    pub fn rack(&self) -> usize {
        let sides = 0..self.mechanism.corners();
        let bodies: usize = sides.map(|side| self.mechanism.parts.counts(side).bodies).sum();
        6 * bodies + 3 * self.index
    }

    /// The point or other vector at a slot.
    #[inline(always)]
    pub fn triple(&self, slot: Slot) -> Vec3<T> {
        Vec3::at(self.values, slot)
    }

    /// A body's origin, moved outward by the body's shim. All its other points stay where they
    /// are, so the body is longer by the shim.
    #[inline(always)]
    pub fn origin(&self, body: usize) -> Vec3<T> {
        let body = &self.mechanism.parts.bodies[body];
        let origin = self.triple(body.origin);
        let Some(shim) = body.shim else { return origin };
        let outward =
            (origin - self.triple(shim.pivot)).perpendicular_to(direction(self.values, shim.axis));
        origin.add_product(outward.unit(), self.values[shim.length])
    }

    #[inline(always)]
    pub fn marker(&self, BodyPoint { body, point }: BodyPoint) -> Marker<T> {
        let mut position = self.triple(point);
        if let (UPRIGHT, Some(shim)) = (body, &self.mechanism.parts.camber_shim)
            && shim.points.contains(&point)
        {
            position.y = position.y - self.values[shim.thickness];
        }
        match body {
            BodyId::Chassis => Marker { on: FixedTo::Chassis, offset: position },
            BodyId::Rack => Marker { on: FixedTo::Rack(self.rack()), offset: position },
            BodyId::Moving(body) if point == self.mechanism.parts.bodies[body].origin => Marker {
                on: FixedTo::Origin(self.body(body)),
                offset: Vec3::constant(position.x, [0.0; 3]),
            },
            BodyId::Moving(body) => self.marker_at(body, position),
        }
    }

    /// The point of the center plane that is beside a body's origin.
    #[inline(always)]
    pub fn center_of(&self, body: usize) -> Vec3<T> {
        Vec3 { y: self.values[0].splat(0.0), ..self.origin(body) }
    }

    /// A marker on a moving body, at any place in the design position.
    #[inline(always)]
    pub fn marker_at(&self, body: usize, position: Vec3<T>) -> Marker<T> {
        Marker { on: FixedTo::Body(self.body(body)), offset: position - self.origin(body) }
    }

    /// A joint's point, as a marker on each of its two bodies.
    #[inline(always)]
    pub fn joint_markers(&self, [first, second]: [BodyId; 2], point: Slot) -> [Marker<T>; 2] {
        [
            self.marker(BodyPoint { body: first, point }),
            self.marker(BodyPoint { body: second, point }),
        ]
    }

    /// A rod's two ends as markers, and their distance in the design position.
    #[inline(always)]
    pub fn rod(&self, [from, to]: [BodyPoint; 2]) -> ([Marker<T>; 2], T) {
        (
            [self.marker(from), self.marker(to)],
            (self.triple(to.point) - self.triple(from.point)).length(),
        )
    }
}

/// A direction as a unit vector.
#[inline(always)]
pub(crate) fn direction<T: Real>(values: &[T], direction: Direction) -> Vec3<T> {
    let vector = match direction {
        Direction::Between([from, to]) => Vec3::at(values, to) - Vec3::at(values, from),
        Direction::LevelAcross([from, to]) => {
            let along = Vec3::at(values, to) - Vec3::at(values, from);
            vec3(along.y, -along.x, along.z.splat(0.0))
        }
        Direction::InSideView([from, to]) => {
            Vec3 { y: values[0].splat(0.0), ..Vec3::at(values, to) - Vec3::at(values, from) }
        }
        Direction::Given(slot) => Vec3::at(values, slot),
        Direction::Rearward => Vec3::constant(values[0], [1.0, 0.0, 0.0]),
        Direction::Lateral => Vec3::constant(values[0], [0.0, 1.0, 0.0]),
        Direction::Up => Vec3::constant(values[0], [0.0, 0.0, 1.0]),
    };
    vector.unit()
}
