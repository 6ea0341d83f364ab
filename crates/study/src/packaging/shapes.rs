//! Signed distances: positive outside a shape, and negative inside.

use glam::{DVec2, DVec3};

use super::minimum::least_along;
use crate::file::{Region, Rim};

/// A region that is fixed to the chassis.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Shape {
    Box {
        min: DVec3,
        max: DVec3,
    },
    /// With its axis as a unit vector.
    Cylinder {
        from: DVec3,
        axis: DVec3,
        length: f64,
        radius: f64,
    },
}

impl Shape {
    /// The shape of a region, if its table gives a whole one.
    pub fn of(region: &Region) -> Option<Self> {
        let vectors =
            [region.min, region.max, region.from, region.to].map(|vector| vector.map(DVec3::from));
        match (vectors, region.radius_mm) {
            ([Some(min), Some(max), None, None], None) if min.cmplt(max).all() => {
                Some(Self::Box { min, max })
            }
            ([None, None, Some(from), Some(to)], Some(radius)) if from != to && radius > 0.0 => {
                Some(Self::cylinder(from, to, radius))
            }
            _ => None,
        }
    }

    pub fn cylinder(from: DVec3, to: DVec3, radius: f64) -> Self {
        let (axis, length) = (to - from).normalize_and_length();
        Self::Cylinder { from, axis, length, radius }
    }

    #[inline]
    pub fn distance(&self, point: DVec3) -> f64 {
        match *self {
            Self::Box { min, max } => beyond((min - point).max(point - max)),
            Self::Cylinder { from, axis, length, radius } => {
                let DVec2 { x: along, y: across } = polar(point - from, axis);
                beyond(DVec3::new((-along).max(along - length), across - radius, f64::NEG_INFINITY))
            }
        }
    }
}

impl Rim {
    /// The least of `so_far` and of the distance from a line, relative to the wheel center, to the
    /// ring of rim and tire or to the wheel's face. The two are searched apart, since a dip toward
    /// one could hide behind a dip toward the other.
    pub(crate) fn least_distance(
        &self,
        line: [DVec3; 2],
        spin: DVec3,
        tire_radius: f64,
        so_far: f64,
    ) -> f64 {
        let least =
            least_along(line, so_far, |point| self.to_ring(polar(point, spin), tire_radius));
        // The face is no nearer than its plane.
        if line.iter().all(|end| self.face() - end.dot(spin) >= least) {
            return least;
        }
        least_along(line, least, |point| self.to_face(polar(point, spin), tire_radius))
    }

    fn face(&self) -> f64 {
        self.face_mm.unwrap_or(0.5 * self.width_mm)
    }

    fn to_ring(&self, DVec2 { x: along, y: across }: DVec2, tire_radius: f64) -> f64 {
        let radial = (self.radius_mm - across).max(across - tire_radius);
        beyond(DVec3::new(along.abs() - 0.5 * self.width_mm, radial, f64::NEG_INFINITY))
    }

    fn to_face(&self, DVec2 { x: along, y: across }: DVec2, tire_radius: f64) -> f64 {
        beyond(DVec3::new(self.face() - along, across - tire_radius, f64::NEG_INFINITY))
    }
}

/// The distance of a point that is this far past each pair of a box's faces.
fn beyond(past: DVec3) -> f64 {
    match past.max_element() {
        inside @ ..=0.0 => inside,
        _ => past.max(DVec3::ZERO).length(),
    }
}

/// How far a point is along an axis, and from it.
fn polar(point: DVec3, axis: DVec3) -> DVec2 {
    DVec2::new(point.dot(axis), point.reject_from_normalized(axis).length())
}

/// The least distance between two line segments.
pub(super) fn line_distance([a, b]: [DVec3; 2], [c, d]: [DVec3; 2]) -> f64 {
    let nearest = |point: DVec3, from: DVec3, to: DVec3| {
        let share = (point - from).dot(to - from) / from.distance_squared(to).max(1e-12);
        from.lerp(to, share.clamp(0.0, 1.0))
    };
    // Start where the endless lines come nearest; two projections then find the segments' pair.
    let normal = (b - a).cross(d - c);
    let share = (c - a).cross(d - c).dot(normal) / normal.length_squared().max(1e-12);
    let on_second = nearest(a.lerp(b, share.clamp(0.0, 1.0)), c, d);
    nearest(on_second, a, b).distance(on_second)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn distances_to_shapes_have_their_closed_forms() {
        let block = Shape::Box { min: DVec3::ZERO, max: DVec3::new(10.0, 20.0, 30.0) };
        let tube = Shape::cylinder(DVec3::ZERO, DVec3::Y * 20.0, 10.0);
        for (shape, point, distance) in [
            (block, [13.0, 24.0, 5.0], 5.0),
            (block, [5.0, 18.0, 15.0], -2.0),
            (tube, [0.0, 24.0, 13.0], 5.0),
            (tube, [3.0, 10.0, 4.0], -5.0),
        ] {
            assert!((shape.distance(point.into()) - distance).abs() < 1e-12, "{point:?}");
        }
    }

    #[test]
    fn searches_along_lines_match_dense_sampling() {
        let mut rng = foundation::random::stream(1, 0);
        let mut line =
            || [0; 2].map(|_| DVec3::from([0; 3].map(|_| rng.random_range(-300.0..300.0))));
        let dense = |[from, to]: [DVec3; 2], distance: &dyn Fn(DVec3) -> f64| {
            (0..=20_000)
                .map(|index| distance(from.lerp(to, f64::from(index) / 2e4)))
                .fold(f64::INFINITY, f64::min)
        };
        let rim = Rim {
            radius_mm: 170.0,
            width_mm: 200.0,
            face_mm: Some(40.0),
            clearance_mm: 0.0,
            parts: None,
        };
        for _ in 0..300 {
            let (first, second) = (line(), line());
            let to_second = |point| line_distance(second, [point; 2]);
            assert!((line_distance(first, second) - dense(first, &to_second)).abs() < 0.02);
            let tube = Shape::cylinder(second[0], second[1], 40.0);
            let to_tube = |point| tube.distance(point);
            assert!(
                (least_along(first, f64::INFINITY, to_tube) - dense(first, &to_tube)).abs() < 0.02
            );
            let to_rim = |point| {
                let place = polar(point, DVec3::Y);
                rim.to_ring(place, 300.0).min(rim.to_face(place, 300.0))
            };
            let found = rim.least_distance(first, DVec3::Y, 300.0, f64::INFINITY);
            assert!((found - dense(first, &to_rim)).abs() < 0.02);
        }
    }
}
