//! One constraint on packaging, and how far a design is past it.

use fearless_simd::{Level, dispatch};
use glam::DVec3;
use lanes::{Lanes, Real, Vec3, vec3, vectorized};

use super::minimum::{Place, least_in_sweep};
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

    /// A curve at a place. `like` is any number of the type that is wanted.
    #[inline(always)]
    fn value<T: Real>(&self, curve: usize, place: Place, mut like: T) -> T {
        match place {
            Place::Between(position) => return like.splat(value_at(self.curve(curve), position)),
            Place::Rows(first) => {
                like.lanes_mut().copy_from_slice(&self.curve(curve)[first..][..T::LANES])
            }
        }
        like
    }

    #[inline(always)]
    fn at<T: Real>(&self, [x, y, z]: Trajectory, place: Place, like: T) -> Vec3<T> {
        vec3(self.value(x, place, like), self.value(y, place, like), self.value(z, place, like))
    }

    #[inline(always)]
    fn ends<T: Real>(&self, [from, to]: [Trajectory; 2], place: Place, like: T) -> [Vec3<T>; 2] {
        [self.at(from, place, like), self.at(to, place, like)]
    }

    /// A direction as drawn, turned by a body's rotation. The chassis has none.
    #[inline(always)]
    fn turned<T: Real>(
        &self,
        drawn: Vec3<T>,
        body: Option<[Trajectory; 3]>,
        place: Place,
    ) -> Vec3<T> {
        let Some([x, y, z]) = body else { return drawn };
        let like = drawn.x;
        vec3(self.at(x, place, like), self.at(y, place, like), self.at(z, place, like)).apply(drawn)
    }

    /// The farthest that any of some points moves from one row to the next, relative to `origin`.
    fn step_of<T: Real>(&self, points: &[Trajectory], origin: Option<Trajectory>, zero: T) -> f64 {
        let farthest = vectorized!(zero, {
            let (mut farthest, last) = (zero, self.rows - 1 - T::LANES);
            for first in (0..last + T::LANES).step_by(T::LANES) {
                let [from, to] = [Place::Rows(first.min(last)), Place::Rows(first.min(last) + 1)];
                let shift = match origin {
                    Some(origin) => self.at(origin, to, zero) - self.at(origin, from, zero),
                    None => vec3(zero, zero, zero),
                };
                for &point in points {
                    let step = self.at(point, to, zero) - self.at(point, from, zero) - shift;
                    farthest = farthest.max(step.dot(step));
                }
            }
            farthest
        });
        farthest.lanes().iter().fold(0.0, |most, &own| own.max(most)).sqrt()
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
        dispatch!(Level::new(), simd => self.excess_in_lanes(design, Lanes::zero(simd)))
    }

    fn excess_in_lanes<T: Real>(&self, design: &Measured, zero: T) -> f64 {
        let (rows, mut least) = (design.rows, f64::INFINITY);
        match self {
            Self::Point { slot, shape, inside, margin } => {
                let distance = shape.distance(Vec3::at(design.parameters, *slot));
                margin - if *inside { -distance } else { distance }
            }
            Self::Part { lines, shape, inside, margin } => {
                for &line in lines {
                    let step = design.step_of(&line, None, zero);
                    least = least_in_sweep(rows, step, least, |place, cap| {
                        vectorized!(zero, {
                            let ends = design.ends(line, place, zero);
                            match inside {
                                // In a convex shape, a line is nearest the surface at one of its ends.
                                true => -shape.distance(ends[0]).max(shape.distance(ends[1])),
                                false => shape.least_distance(ends, cap),
                            }
                        })
                    });
                }
                margin - least
            }
            Self::Apart { lines: [first, second], margin } => {
                for (&line, &other) in
                    first.iter().flat_map(|line| second.iter().map(move |it| (line, it)))
                {
                    let step =
                        design.step_of(&line, None, zero) + design.step_of(&other, None, zero);
                    least = least_in_sweep(rows, step, least, |place, _| {
                        vectorized!(zero, {
                            let ends = design.ends(line, place, zero);
                            shapes::line_distance(ends, design.ends(other, place, zero))
                        })
                    });
                }
                margin - least
            }
            Self::Rim { lines, rim, center, spin, tire } => {
                let tire = design.parameters[*tire];
                // As the wheel turns, no point of it moves farther than the edge of its tread.
                let swing = tire.hypot(rim.width_mm) * design.step_of(&[*spin], None, zero);
                for &line in lines {
                    let step = design.step_of(&line, Some(*center), zero) + swing;
                    least = least_in_sweep(rows, step, least, |place, cap| {
                        vectorized!(zero, {
                            let [center, spin] = design.ends([*center, *spin], place, zero);
                            let [from, to] = design.ends(line, place, zero);
                            rim.least_distance([from - center, to - center], spin, tire, cap)
                        })
                    });
                }
                rim.clearance_mm - least
            }
            Self::Joint { stud, stud_body, housing, most } => {
                let stud = match *stud {
                    Stud::Given(axis) => axis,
                    Stud::Between(line) => design.between(line),
                };
                let as_drawn = match housing {
                    Housing::Body(_) => 0.0,
                    Housing::Rod(_, slots) => stud.angle_between(design.between(*slots)),
                };
                -least_in_sweep(rows, f64::INFINITY, least, |place, _| {
                    vectorized!(zero, {
                        let stud = Vec3::constant(zero, stud.into());
                        let other = match *housing {
                            Housing::Body(body) => design.turned(stud, body, place),
                            Housing::Rod(line, _) => {
                                let [from, to] = design.ends(line, place, zero);
                                to - from
                            }
                        };
                        let angle = design.turned(stud, *stud_body, place).degrees_to(other);
                        zero.splat(*most) - angle.plus(-as_drawn.to_degrees()).abs()
                    })
                })
            }
        }
    }
}
