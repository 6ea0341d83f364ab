//! The equations that rules are made of, as residuals that are zero when they hold.

use glam::{DMat3, DVec3};

/// Where a number is among the model's numbers. A point has its x there, and its y and z next.
pub(super) type Slot = usize;

/// One scalar equation among the model's numbers. Its residual is in mm, or in their own unit.
#[derive(Clone, Debug)]
pub(super) enum Equation {
    /// The point lies in the plane through `origin` that is square to the line between two points.
    SquareTo { point: Slot, origin: Slot, line: [Slot; 2] },
    /// The point lies in the plane of three others.
    InPlane { point: Slot, triangle: [Slot; 3] },
    /// Two points are this far apart.
    Length { ends: [Slot; 2], length_mm: f64 },
    /// One coordinate of a point is that of a fixed place in the frame of some others.
    Follows { point: Slot, axis: usize, frame: Frame, place: DVec3 },
    /// Two numbers are equal.
    Equal([Slot; 2]),
}

/// Axes that move with some points. They stretch as the part between those points changes shape.
#[derive(Clone, Copy, Debug)]
pub(super) enum Frame {
    /// The chassis's axes, with their origin at this share of the way from one point to another.
    Line { ends: [Slot; 2], share: f64 },
    /// Two sides of a triangle, and its unit normal.
    Triangle([Slot; 3]),
}

pub(super) fn point_at(values: &[f64], slot: Slot) -> DVec3 {
    DVec3::from_slice(&values[slot..])
}

impl Frame {
    /// Its origin, and its axes as columns.
    pub fn axes(self, values: &[f64]) -> (DVec3, DMat3) {
        match self {
            Self::Line { ends, share } => {
                let [from, to] = ends.map(|slot| point_at(values, slot));
                (from.lerp(to, share), DMat3::IDENTITY)
            }
            Self::Triangle(corners) => {
                let [a, b, c] = corners.map(|slot| point_at(values, slot));
                (a, DMat3::from_cols(b - a, c - a, (b - a).cross(c - a).normalize()))
            }
        }
    }
}

impl Equation {
    pub fn residual(&self, values: &[f64]) -> f64 {
        let at = |slot: Slot| point_at(values, slot);
        match *self {
            Self::SquareTo { point, origin, line: [from, to] } => {
                (at(point) - at(origin)).dot((at(to) - at(from)).normalize())
            }
            Self::InPlane { point, triangle } => {
                let (origin, axes) = Frame::Triangle(triangle).axes(values);
                (at(point) - origin).dot(axes.z_axis)
            }
            Self::Length { ends: [from, to], length_mm } => at(from).distance(at(to)) - length_mm,
            Self::Follows { point, axis, frame, place } => {
                let (origin, axes) = frame.axes(values);
                (at(point) - origin - axes * place)[axis]
            }
            Self::Equal([first, second]) => values[first] - values[second],
        }
    }

    /// Every number that it depends on.
    pub fn slots(&self) -> Vec<Slot> {
        let points = match *self {
            Self::SquareTo { point, origin, line: [from, to] } => vec![point, origin, from, to],
            Self::InPlane { point, triangle: [a, b, c] }
            | Self::Follows { point, frame: Frame::Triangle([a, b, c]), .. } => {
                vec![point, a, b, c]
            }
            Self::Follows { point, frame: Frame::Line { ends: [from, to], .. }, .. } => {
                vec![point, from, to]
            }
            Self::Length { ends, .. } => ends.into(),
            Self::Equal(numbers) => return numbers.into(),
        };
        points.into_iter().flat_map(|slot| slot..slot + 3).collect()
    }
}
