//! What the rig can read off a solved linkage. `solver/measure.rs` does the reading.

use crate::file::Axle;
use crate::mechanism::{BodyId, BodyPoint, Mechanism, Parts};
use crate::{Input, Output};

/// Something that the rig reads in each row: an [`Output`], a part's position or a load.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gauge {
    /// 0 on the right, and 1 on the left where both corners are solved.
    pub(crate) side: usize,
    /// Whether it is read on the car's [mirror image](crate::Suspension::mirror_image).
    pub(crate) is_in_mirror: bool,
    pub(crate) reading: Reading,
}

/// One number of one corner. A body, a link or a spring is given by its index in the mechanism's
/// list, and an `axis` is 0 for x, 1 for y and 2 for z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reading {
    Output(Output),
    /// A coordinate of a point, in mm.
    Position {
        point: BodyPoint,
        axis: usize,
    },
    /// A coordinate of the spanning body's point that is drawn in the center plane, beside its origin.
    Center {
        body: usize,
        axis: usize,
    },
    /// An entry of a body's rotation matrix.
    Rotation {
        body: usize,
        row: usize,
        column: usize,
    },
    /// A component of the wheel's outward spin axis.
    SpinAxis {
        axis: usize,
    },
    /// The contact patch's height above its place in the design position, in mm.
    PatchLift,
    /// The contact patch's rise for each millimeter of travel.
    PatchRise,
    /// The wheel's toe-in for each millimeter that the rack moves toward it, in degrees.
    SteerGain,
    /// The tension in a link, in N.
    Tension {
        link: usize,
    },
    /// How hard a spring or a stop pushes its ends apart, in N.
    Push {
        spring: usize,
    },
    /// The same for the heave spring.
    HeavePush,
    /// The part of a pivot's force that acts along its leg, in N. The leg runs to the body's outer ball.
    LegTension {
        pivot: BodyPoint,
        force: JointLoad,
    },
    /// A component of a joint's force or couple.
    JointLoad {
        load: JointLoad,
        axis: usize,
    },
}

/// A force in N or a couple in N mm, by its element's index in the mechanism's list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum JointLoad {
    BallForce(usize),
    GuideForce(usize),
    BushingForce(usize),
    BushingCouple(usize),
    WeldForce(usize),
    WeldCouple(usize),
}

impl Reading {
    /// Whether the left corner has what it is read from. It has no single part.
    pub fn is_mirrored(self, parts: &Parts) -> bool {
        let count = parts.mirrored;
        let has_body = |body| !matches!(body, BodyId::Moving(index) if index >= count.bodies);
        match self {
            Self::Position { point, .. } => has_body(point.body),
            Self::Rotation { body, .. } => body < count.bodies,
            Self::Tension { link } => link < count.links,
            Self::HeavePush => false,
            Self::LegTension { force: load, .. } | Self::JointLoad { load, .. } => match load {
                JointLoad::BallForce(index) => index < count.balls,
                JointLoad::GuideForce(index) => index < count.guides,
                JointLoad::BushingForce(index) | JointLoad::BushingCouple(index) => {
                    index < count.bushings
                }
                JointLoad::WeldForce(_) | JointLoad::WeldCouple(_) => true,
            },
            _ => true,
        }
    }
}

impl From<Output> for Gauge {
    fn from(output: Output) -> Self {
        Self::right(Reading::Output(output))
    }
}

impl Gauge {
    /// The x, y and z of the wheel's outward spin axis.
    pub const SPIN_AXIS: [Self; 3] = [
        Self::right(Reading::SpinAxis { axis: 0 }),
        Self::right(Reading::SpinAxis { axis: 1 }),
        Self::right(Reading::SpinAxis { axis: 2 }),
    ];

    /// A gauge on the right corner.
    pub(crate) const fn right(reading: Reading) -> Self {
        Self::on(0, reading)
    }

    pub(crate) const fn on(side: usize, reading: Reading) -> Self {
        Self { side, is_in_mirror: false, reading }
    }

    /// The same gauge on the car's [mirror image](crate::Suspension::mirror_image), where it reads
    /// the other wheel.
    pub fn in_mirror(self) -> Self {
        Self { is_in_mirror: !self.is_in_mirror, ..self }
    }

    /// Whether it is an output that [takes both wheels](Output::takes_both_wheels).
    pub fn takes_both_wheels(self) -> bool {
        matches!(self.reading, Reading::Output(output) if output.takes_both_wheels())
    }

    /// Whether reading it takes the derivative of the state with respect to an input.
    pub(crate) fn needs_rate(self, input: Input, mechanism: &Mechanism) -> bool {
        use Output::*;
        match self.reading {
            // Under braking, the anti-pitch share is the vertical force's rate by the braking force.
            Reading::Output(AntiDive) => input == Input::LongitudinalForce,
            Reading::Output(AntiLift) if mechanism.vehicle.axle == Axle::Rear => {
                input == Input::LongitudinalForce
            }
            Reading::Output(
                WheelRate | MotionRatio | DamperMotionRatio | PatchLateralSlope | AntiLift
                | AntiSquat,
            )
            | Reading::PatchRise => input == Input::Travel,
            Reading::SteerGain => input == Input::Rack,
            // Without two points to define it, the steer axis is found from the upright's motion.
            Reading::Output(Caster | KingpinInclination | ScrubRadius | CasterTrail) => {
                matches!(input, Input::Travel | Input::Rack) && mechanism.steer_axis.is_none()
            }
            _ => false,
        }
    }
}
