//! The springs that join the right corner to the left: an anti-roll bar, a T-bar, a heave spring,
//! and a rack on elastic mounts.

use lanes::{Mat3, atan, vec3};

use super::bushing::Couple;
use super::configuration::{Configuration, CornerGeometry, direction};
use super::equations::Equations;
use super::joints::Span;
use super::spring::Spring;
use super::wheel::Wheel;
use super::{Real, Vec3};
use crate::force_table::ForceAndRate;
use crate::mechanism::{self, Direction, Parts};

pub(super) struct Couplings<'a, T> {
    pub bar: Option<Bar<T>>,
    /// The T-bar's torsion, between its body and the chassis.
    pub t_bar: Option<Couple<T>>,
    pub heave_spring: Option<HeaveSpring<'a, T>>,
    /// The rack's shift for each newton that the links pull it with.
    rack_compliance: Option<T>,
}

/// A spring whose first marker is in the right corner, and whose second is in the left.
pub(super) struct HeaveSpring<'a, T>(pub Spring<'a, T>);

impl<'a, T: Real> HeaveSpring<'a, T> {
    #[inline(always)]
    fn new([right, left]: &[CornerGeometry<T>; 2], spring: &'a mechanism::Spring) -> Self {
        let [from, to] = spring.ends;
        let length = (left.triple(to.point).mirrored() - right.triple(from.point)).length();
        Self(Spring::between([right.marker(from), left.marker(to)], length, right.values, spring))
    }

    /// The line from its right end to its left, in the right corner's axes. The left end's arm stays
    /// in its own axes.
    #[inline(always)]
    pub fn span(&self, configuration: &Configuration<T>) -> Span<T> {
        let [right, mut left] = configuration.locate_both(&self.0.markers);
        left.position = left.position.mirrored();
        Span::between([right, left])
    }

    /// How hard it pushes its ends apart, and its rate.
    #[inline(always)]
    pub fn push(&self, configuration: &Configuration<T>) -> ForceAndRate<T> {
        self.0.push(self.span(configuration).length)
    }

    #[inline(always)]
    fn assemble(&self, configuration: &Configuration<T>, equations: &mut Equations<T>) {
        let span = self.span(configuration);
        let ForceAndRate { force: push, rate } = self.0.push(span.length);
        let force = span.direction * push;
        // With the mirror M, the blocks of the stiffness are K and -K M for the right end, and
        // -M K and M K M for the left one.
        let right_by_right = span.stiffness(-push, rate);
        let right_by_left = -mirror_columns(right_by_right);
        let left_by_right = right_by_left.transposed();
        let left_by_left = -mirror_columns(left_by_right);
        let [right, left] = &span.ends;
        equations.resist(right, force);
        equations.resist(left, -force.mirrored());
        for (at, by, stiffness) in [
            (right, right, right_by_right),
            (right, left, right_by_left),
            (left, right, left_by_right),
            (left, left, left_by_left),
        ] {
            let Some(column) = by.first_unknown else { continue };
            equations.add_force_rate(at, column, stiffness);
            if by.rotates {
                equations.add_force_rate(at, column + 3, stiffness.cross_rows(by.arm));
            }
        }
    }
}

/// A matrix times the mirror, which changes the sign of its second column.
#[inline(always)]
fn mirror_columns<T: Real>(matrix: Mat3<T>) -> Mat3<T> {
    vec3(matrix.x.mirrored(), matrix.y.mirrored(), matrix.z.mirrored())
}

/// An anti-roll bar: a torsion spring between its two arms.
pub(super) struct Bar<T> {
    /// For the right and the left arm, the unknown that is its rotation about y.
    arm_rotations: [usize; 2],
    /// The torsional stiffness, in N mm per radian.
    pub rate: T,
    /// The rate at an arm's end, in N/mm, when the two move in opposite directions.
    pub end_rate: T,
}

impl<T: Real> Bar<T> {
    /// The torque about y with which it resists the right arm, in N mm.
    #[inline(always)]
    pub fn torque(&self, state: &[T]) -> T {
        let [right, left] = self.arm_rotations;
        // A Gibbs vector's y is the tangent of half the rotation, which the mirror leaves as it
        // is. The half twist is then `atan((right - left) / (1 + right · left))`.
        let half_twist = atan(
            state[right] - state[left],
            self.rate.splat(1.0).add_product(state[right], state[left]),
        );
        self.rate * (half_twist + half_twist)
    }
}

impl<'a, T: Real> Couplings<'a, T> {
    #[inline(always)]
    pub fn new(parts: &'a Parts, sides: &[CornerGeometry<T>; 2]) -> Self {
        let values = sides[0].values;
        let mut couplings =
            Self { bar: None, t_bar: None, heave_spring: None, rack_compliance: None };
        if let Some(bar) = &parts.anti_roll_bar {
            let rate = values[bar.rate].times(1000.0_f64.to_degrees());
            let arm = Vec3::at(values, bar.arm[1]) - Vec3::at(values, bar.arm[0]);
            let arm_rotations = [6 * bar.body + 4, 6 * sides[1].body(bar.body) + 4];
            couplings.bar = Some(Bar {
                arm_rotations,
                rate,
                end_rate: (rate + rate) / (arm.x * arm.x).add_product(arm.z, arm.z),
            });
        }
        if let Some(bar) = &parts.t_bar {
            // Seen from the bar, the chassis turns first about the stem and then about y. So the
            // first angle is the twist, and the bar is free to rock by the second.
            let stem = direction(values, Direction::InSideView(bar.arm));
            let lateral = direction(values, Direction::Lateral);
            let rate = values[bar.rate].times(1000.0_f64.to_degrees());
            let zero = rate.splat(0.0);
            let frame = vec3(stem, lateral, stem.cross(lateral));
            couplings.t_bar =
                Some(Couple::new([Some(bar.body), None], frame, vec3(rate, zero, zero)));
        }
        if let Some(spring) = &parts.heave_spring {
            couplings.heave_spring = Some(HeaveSpring::new(sides, spring));
        }
        if let Some(stiffness) = parts.rack_stiffness {
            couplings.rack_compliance = Some(values[stiffness].inverse());
        }
        couplings
    }

    /// Leaves the heave spring with no force and no stiffness.
    pub fn slacken(&mut self) {
        if let Some(HeaveSpring(spring)) = &mut self.heave_spring {
            spring.slacken();
        }
    }

    #[inline(always)]
    pub fn assemble(
        &self,
        wheels: &[Wheel<T>],
        configuration: &Configuration<T>,
        equations: &mut Equations<T>,
    ) {
        let state = &configuration.state;
        if let Some(bar) = &self.bar {
            oppose(bar.arm_rotations, bar.torque(state), bar.rate, equations);
        }
        if let Some(bar) = &self.t_bar {
            bar.assemble(configuration, equations);
        }
        if let Some(spring) = &self.heave_spring {
            spring.assemble(configuration, equations);
        }
        if let Some(compliance) = self.rack_compliance {
            // One bar joins both tie rods, so only the difference of their pulls moves it.
            let [right, left] = [wheels[0].rack_row, wheels[1].rack_row];
            oppose(
                [right, left],
                compliance * (state[left] - state[right]),
                -compliance,
                equations,
            );
        }
    }
}

/// The right row resists `load` and the left its opposite. It grows at `rate` with the right
/// unknown less the left.
#[inline(always)]
fn oppose<T: Real>([right, left]: [usize; 2], load: T, rate: T, equations: &mut Equations<T>) {
    equations.imbalance[right] = equations.imbalance[right] - load;
    equations.imbalance[left] = equations.imbalance[left] + load;
    equations.add(right, right, rate);
    equations.add(left, left, rate);
    equations.add_both(right, left, -rate);
}
