//! Signed distances: positive outside a shape, and negative inside.

use glam::DVec3;
use lanes::{Real, Vec3};

use super::minimum::{AlongLine, distance_of, least_along};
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

    /// The distance from a point.
    #[inline(always)]
    pub fn distance<T: Real>(&self, point: Vec3<T>) -> T {
        let zero = point.x.splat(0.0);
        distance_of(match *self {
            Self::Box { min, max } => LineAndBox { line: [point; 2], min, max }.measure(zero),
            Self::Cylinder { from, axis, length, radius } => {
                Self::beside_cylinder([point; 2], from, axis, length, radius).measure(zero)
            }
        })
    }

    /// The least distance from a line. A result above `cap` may be too high.
    #[inline(always)]
    pub fn least_distance<T: Real>(&self, line: [Vec3<T>; 2], cap: f64) -> T {
        let span = (line[1] - line[0]).length();
        // Both shapes are convex, so the distance has one dip along a line.
        let whole = [span.splat(0.0), span.splat(1.0)];
        match *self {
            Self::Box { min, max } => least_along(&LineAndBox { line, min, max }, whole, span, cap),
            Self::Cylinder { from, axis, length, radius } => {
                let beside = Self::beside_cylinder(line, from, axis, length, radius);
                least_along(&beside, whole, span, cap)
            }
        }
    }

    #[inline(always)]
    fn beside_cylinder<T: Real>(
        [start, end]: [Vec3<T>; 2],
        from: DVec3,
        axis: DVec3,
        length: f64,
        radius: f64,
    ) -> LineAndRing<T> {
        let from = Vec3::constant(start.x, from.into());
        let line = PolarLine::new([start - from, end - from], Vec3::constant(start.x, axis.into()));
        LineAndRing { line, along: [0.0, length], across: [f64::NEG_INFINITY, radius] }
    }
}

impl Rim {
    /// The least distance from a line, relative to the wheel center, to the ring of rim and tire or
    /// to the wheel's face. A result above `cap` may be too high.
    #[inline(always)]
    pub(crate) fn least_distance<T: Real>(
        &self,
        ends: [Vec3<T>; 2],
        spin: Vec3<T>,
        tire_radius: f64,
        cap: f64,
    ) -> T {
        let (line, span) = (PolarLine::new(ends, spin), (ends[1] - ends[0]).length());
        let (zero, one, half_width) = (span.splat(0.0), span.splat(1.0), 0.5 * self.width_mm);
        let along = [-half_width, half_width];
        let ring = LineAndRing { line, along, across: [self.radius_mm, tire_radius] };
        // A line may near the ring twice: on each side of where it is nearest the wheel's axis.
        let nearest = line.nearest_axis().within(zero, one);
        let passes_axis = zero.less_than(nearest) & nearest.less_than(one);
        let mut least = least_along(&ring, [zero, nearest.select(passes_axis, one)], span, cap);
        if passes_axis != 0 {
            least = least.min(least_along(&ring, [nearest, one], span, cap));
        }
        // The face is no nearer than its plane.
        let face = self.face_mm.unwrap_or(half_width);
        let to_plane = span.splat(face) - line.along.max(line.along + line.along_change);
        if to_plane.less_than(least.min(span.splat(cap))) == 0 {
            return least;
        }
        let (along, across) = ([face, f64::INFINITY], [f64::NEG_INFINITY, tire_radius]);
        least.min(least_along(&LineAndRing { line, along, across }, [zero, one], span, cap))
    }
}

/// How far a value is outside a range; negative within it.
#[inline(always)]
fn outside<T: Real>(value: T, [least, most]: [f64; 2]) -> T {
    (value.splat(least) - value).max(value.plus(-most))
}

/// The [measure](AlongLine::measure) of a point that is this far past each pair of a box's faces.
#[inline(always)]
fn beyond<T: Real, const N: usize>(past: [T; N]) -> T {
    let (mut squares, mut most) = (past[0].positive_part() * past[0], past[0]);
    for &own in &past[1..] {
        (squares, most) = (squares.add_product(own.positive_part(), own), most.max(own));
    }
    squares + most.min(most.splat(0.0))
}

struct LineAndBox<T> {
    line: [Vec3<T>; 2],
    min: DVec3,
    max: DVec3,
}

impl<T: Real> AlongLine<T> for LineAndBox<T> {
    #[inline(always)]
    fn measure(&self, share: T) -> T {
        let Self { line: [from, to], min, max } = *self;
        let Vec3 { x, y, z } = from.add_product(to - from, share);
        beyond([outside(x, [min.x, max.x]), outside(y, [min.y, max.y]), outside(z, [min.z, max.z])])
    }
}

/// A line as seen from an axis through the origin.
#[derive(Clone, Copy)]
struct PolarLine<T> {
    /// How far its start is along the axis, and how much further its end is.
    along: T,
    along_change: T,
    /// Its squared distance from the axis, as a polynomial in the share of the way along it.
    across_squared: [T; 3],
}

impl<T: Real> PolarLine<T> {
    #[inline(always)]
    fn new([from, to]: [Vec3<T>; 2], axis: Vec3<T>) -> Self {
        let (start, change) = (from.perpendicular_to(axis), (to - from).perpendicular_to(axis));
        Self {
            along: from.dot(axis),
            along_change: (to - from).dot(axis),
            across_squared: [start.dot(start), start.dot(change).times(2.0), change.dot(change)],
        }
    }

    /// The share at which the endless line is nearest the axis.
    #[inline(always)]
    fn nearest_axis(&self) -> T {
        let [_, linear, square] = self.across_squared;
        linear.times(-0.5) / square.plus(f64::MIN_POSITIVE)
    }
}

/// A line beside a ring with a rectangular section. With no inner radius, that is a cylinder.
struct LineAndRing<T> {
    line: PolarLine<T>,
    /// The ring's extent along its axis, and its inner and outer radius.
    along: [f64; 2],
    across: [f64; 2],
}

impl<T: Real> AlongLine<T> for LineAndRing<T> {
    #[inline(always)]
    fn measure(&self, share: T) -> T {
        let PolarLine { along, along_change, across_squared: [constant, linear, square] } =
            self.line;
        let across = constant.add_product(linear.add_product(square, share), share);
        beyond([
            outside(along.add_product(along_change, share), self.along),
            outside(across.positive_part().sqrt(), self.across),
        ])
    }
}

/// The least distance between two line segments.
#[inline(always)]
pub(super) fn line_distance<T: Real>([a, b]: [Vec3<T>; 2], [c, d]: [Vec3<T>; 2]) -> T {
    // Start where the endless lines come nearest; two projections then find the segments' pair.
    let normal = (b - a).cross(d - c);
    let on_first = on_segment([a, b], (c - a).cross(d - c).dot(normal), normal.dot(normal));
    let on_second = on_segment([c, d], (on_first - c).dot(d - c), (d - c).dot(d - c));
    (on_segment([a, b], (on_second - a).dot(b - a), (b - a).dot(b - a)) - on_second).length()
}

/// The point at the share `part / whole` of a segment, or its nearer end.
#[inline(always)]
fn on_segment<T: Real>([from, to]: [Vec3<T>; 2], part: T, whole: T) -> Vec3<T> {
    let share = part / whole.max(whole.splat(1e-12));
    from.add_product(to - from, share.within(share.splat(0.0), share.splat(1.0)))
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
            assert!((shape.distance(Vec3::at(&point, 0)) - distance).abs() < 1e-12, "{point:?}");
        }
    }

    #[test]
    fn searches_along_lines_match_dense_sampling() {
        let mut rng = foundation::random::stream(1, 0);
        let mut line =
            || [0; 2].map(|_| Vec3::at(&[0; 3].map(|_| rng.random_range(-300.0..300.0)), 0));
        let dense = |[from, to]: [Vec3<f64>; 2], distance: &dyn Fn(Vec3<f64>) -> f64| {
            (0..=20_000)
                .map(|index| distance(from.add_product(to - from, f64::from(index) / 2e4)))
                .fold(f64::INFINITY, f64::min)
        };
        let rim = Rim {
            radius_mm: 170.0,
            width_mm: 200.0,
            face_mm: Some(40.0),
            clearance_mm: 0.0,
            parts: None,
        };
        let to_rim = |Vec3 { x, y, z }: Vec3<f64>| {
            let across = x.hypot(z);
            let ring = beyond([y.abs() - 100.0, (170.0 - across).max(across - 300.0)]);
            distance_of(ring.min(beyond([40.0 - y, across - 300.0])))
        };
        for _ in 0..1000 {
            let (first, second) = (line(), line());
            let to_second = |point| line_distance(second, [point; 2]);
            assert!((line_distance(first, second) - dense(first, &to_second)).abs() < 0.02);
            let [from, to] = second.map(|end| DVec3::from(end.to_array()));
            let block = Shape::Box { min: from.min(to), max: from.max(to) };
            for shape in [Shape::cylinder(from, to, 40.0), block] {
                let found = shape.least_distance(first, f64::INFINITY);
                assert!((found - dense(first, &|point| shape.distance(point))).abs() < 0.02);
            }
            let found = rim.least_distance(first, lanes::vec3(0.0, 1.0, 0.0), 300.0, f64::INFINITY);
            assert!((found - dense(first, &to_rim)).abs() < 0.02, "{first:?}");
        }
    }
}
