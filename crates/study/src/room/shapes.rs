//! Signed distances: positive outside a shape, and negative inside.

use glam::{DVec2, DVec3};

use super::Rim;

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
    /// From a point, relative to the wheel center, to the ring of rim and tire or to the wheel's face.
    pub fn distance(&self, point: DVec3, spin: DVec3, tire_radius: f64) -> f64 {
        let DVec2 { x: along, y: across } = polar(point, spin);
        let sideways = along.abs() - 0.5 * self.width_mm;
        let ring = DVec3::new(
            sideways,
            (self.radius_mm - across).max(across - tire_radius),
            f64::NEG_INFINITY,
        );
        let face = DVec3::new(
            self.face_mm.unwrap_or(0.5 * self.width_mm) - along,
            across - tire_radius,
            f64::NEG_INFINITY,
        );
        beyond(ring).min(beyond(face))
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

/// The least of `so_far` and of a distance along a line. A distance changes no faster than the
/// point moves, so only the stretches that could beat the least are looked into.
pub(super) fn least_along(
    [from, to]: [DVec3; 2],
    so_far: f64,
    distance: impl Fn(DVec3) -> f64,
) -> f64 {
    const STRETCHES: usize = 16;
    let at = |share: f64| distance(from.lerp(to, share));
    let (step, length) = (1.0 / STRETCHES as f64, from.distance(to));
    if at(0.5) - 0.5 * length >= so_far {
        return so_far;
    }
    let (mut samples, mut least, mut next) = ([f64::INFINITY; STRETCHES + 1], so_far, 0);
    while next <= STRETCHES {
        samples[next] = at(next as f64 * step);
        least = least.min(samples[next]);
        next += (((samples[next] - least) / (step * length)) as usize).clamp(1, STRETCHES + 1);
    }
    for (index, &sample) in samples.iter().enumerate() {
        let neighbors = [index.saturating_sub(1), STRETCHES.min(index + 1)];
        let is_dip = neighbors.iter().all(|&other| sample <= samples[other]);
        if is_dip && sample - step * length < least {
            // Golden section, to a micrometer on a part of any usual length.
            let [mut far, mut near] = neighbors.map(|index| index as f64 * step);
            let mut inner = near + 0.382 * (far - near);
            let mut value = at(inner);
            for _ in 0..22 {
                if value - (far - near).abs() * length >= least {
                    break;
                }
                let probe = inner + 0.382 * (far - inner);
                match at(probe) {
                    lower if lower < value => (near, inner, value) = (inner, probe, lower),
                    _ => (far, near) = (near, probe),
                }
            }
            least = least.min(value);
        }
    }
    least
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
        let mut rng = search::sampling::stream(1, 0);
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
            let distances: [&dyn Fn(DVec3) -> f64; 2] =
                [&|point| tube.distance(point), &|point| rim.distance(point, DVec3::Y, 300.0)];
            for distance in distances {
                assert!(
                    (least_along(first, f64::INFINITY, distance) - dense(first, distance)).abs()
                        < 0.02
                );
            }
        }
    }
}
