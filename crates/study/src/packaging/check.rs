//! One constraint on packaging, and how far a design is past it.

use glam::{DMat3, DVec3};

use super::minimum::{least_along, least_in_sweep};
use super::shapes::{self, Shape};
use crate::file::Rim;
use crate::interpolation::value_at;

/// One design's numbers, and the curves that were measured on it.
pub(crate) struct Measured<'a> {
    /// All the numbers of its suspension. A *slot* is an index here.
    pub parameters: &'a [f64],
    /// The curves one after another.
    pub curves: &'a [f64],
    /// How many rows each curve has.
    pub rows: usize,
}

/// A point or a direction that moves through a sweep: the indices of the curves of its x, y and z.
pub(super) type Trajectory = [usize; 3];

impl Measured<'_> {
    pub fn curve(&self, index: usize) -> &[f64] {
        &self.curves[index * self.rows..][..self.rows]
    }

    /// A trajectory at a position that counts the rows from zero, and may lie between two.
    fn at(&self, trajectory: Trajectory, position: f64) -> DVec3 {
        trajectory.map(|curve| value_at(self.curve(curve), position)).into()
    }

    fn ends(&self, line: &[Trajectory; 2], position: f64) -> [DVec3; 2] {
        line.map(|trajectory| self.at(trajectory, position))
    }

    /// The farthest that either end of a line moves from one row to the next, relative to `origin`.
    fn step_of(&self, line: &[Trajectory], origin: Option<Trajectory>) -> f64 {
        let change = |trajectory: Trajectory, row: usize| {
            DVec3::from(trajectory.map(|curve| self.curve(curve)[row + 1] - self.curve(curve)[row]))
        };
        let moves = (0..self.rows - 1).flat_map(|row| {
            let origin = origin.map_or(DVec3::ZERO, |origin| change(origin, row));
            line.iter().map(move |&end| change(end, row).distance_squared(origin))
        });
        moves.fold(0.0, f64::max).sqrt()
    }

    /// The hard point at a slot, in the design position.
    fn drawn(&self, slot: usize) -> DVec3 {
        DVec3::from_slice(&self.parameters[slot..])
    }

    /// The direction from one hard point to another, in the design position.
    fn between(&self, [from, to]: [usize; 2]) -> DVec3 {
        (self.drawn(to) - self.drawn(from)).normalize()
    }
}

/// One constraint in one load case. Its value is in mm or degrees, and above zero when it is broken.
#[derive(Clone, Debug)]
pub(crate) enum Check {
    /// A hard point as drawn keeps `margin` outside a shape, or inside it.
    Point { slot: usize, shape: Shape, inside: bool, margin: f64 },
    /// A part's lines keep `margin` outside a shape, or inside it, over the whole sweep.
    Part { lines: Vec<[Trajectory; 2]>, shape: Shape, inside: bool, margin: f64 },
    /// Two parts' lines keep `margin` apart.
    Apart { lines: [Vec<[Trajectory; 2]>; 2], margin: f64 },
    /// A part's lines keep clear of the wheel, whose radius is at the slot `tire`.
    Rim { lines: Vec<[Trajectory; 2]>, rim: Rim, center: Trajectory, spin: Trajectory, tire: usize },
    /// A joint's stud keeps within `most` degrees of its place in the design position.
    Joint { stud: Stud, stud_body: Option<[Trajectory; 3]>, housing: Housing, most: f64 },
}

/// The axis of a ball joint's stud or a rod end's bolt, as drawn.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Stud {
    Given(DVec3),
    Between([usize; 2]),
}

/// What holds a joint's housing.
#[derive(Clone, Debug)]
pub(crate) enum Housing {
    /// A body, by the rows of its rotation; none for the chassis.
    Body(Option<[Trajectory; 3]>),
    /// A rod, which is free to spin, by its ends' trajectories and slots.
    Rod([Trajectory; 2], [usize; 2]),
}

impl Check {
    /// How far the design is past the constraint at the worst place of its motion; negative within it.
    pub fn excess(&self, design: &Measured) -> f64 {
        let depth = |shape: &Shape, inside: bool, point| {
            if inside { -shape.distance(point) } else { shape.distance(point) }
        };
        let (rows, mut least) = (design.rows, f64::INFINITY);
        match self {
            Self::Point { slot, shape, inside, margin } => {
                margin - depth(shape, *inside, design.drawn(*slot))
            }
            Self::Part { lines, shape, inside, margin } => {
                for line in lines {
                    least = least_in_sweep(rows, design.step_of(line, None), least, |at, cap| {
                        least_along(design.ends(line, at), cap, |point| {
                            depth(shape, *inside, point)
                        })
                    });
                }
                margin - least
            }
            Self::Apart { lines: [first, second], margin } => {
                for (line, other) in
                    first.iter().flat_map(|line| second.iter().map(move |it| (line, it)))
                {
                    let step = design.step_of(line, None) + design.step_of(other, None);
                    least = least_in_sweep(rows, step, least, |at, _| {
                        shapes::line_distance(design.ends(line, at), design.ends(other, at))
                    });
                }
                margin - least
            }
            Self::Rim { lines, rim, center, spin, tire } => {
                let tire = design.parameters[*tire];
                // As the wheel turns, no point of it moves farther than the edge of its tread.
                let swing = tire.hypot(rim.width_mm) * design.step_of(&[*spin], None);
                for line in lines {
                    let step = design.step_of(line, Some(*center)) + swing;
                    least = least_in_sweep(rows, step, least, |at, cap| {
                        let (center, spin) = (design.at(*center, at), design.at(*spin, at));
                        let line = design.ends(line, at).map(|end| end - center);
                        rim.least_distance(line, spin, tire, cap)
                    });
                }
                rim.clearance_mm - least
            }
            Self::Joint { stud, stud_body, housing, most } => {
                let stud = match *stud {
                    Stud::Given(axis) => axis,
                    Stud::Between(line) => design.between(line),
                };
                let turned = |body: &Option<[Trajectory; 3]>, at| {
                    body.map_or(stud, |rows| {
                        let [x, y, z] = rows.map(|row| design.at(row, at));
                        DMat3::from_cols(x, y, z).transpose() * stud
                    })
                };
                let angle = |at| match housing {
                    Housing::Body(body) => turned(stud_body, at).angle_between(turned(body, at)),
                    Housing::Rod(trajectories, slots) => {
                        let [from, to] = design.ends(trajectories, at);
                        (turned(stud_body, at).angle_between(to - from)
                            - stud.angle_between(design.between(*slots)))
                        .abs()
                    }
                };
                -least_in_sweep(rows, f64::INFINITY, least, |at, _| most - angle(at).to_degrees())
            }
        }
    }
}
