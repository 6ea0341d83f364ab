//! What joins the right corner to the left: an anti-roll bar, and a rack on elastic mounts.

use super::configuration::Configuration;
use super::equations::Equations;
use super::real::atan;
use super::wheel::Wheel;
use super::{Real, Vec3};
use crate::mechanism::Mechanism;

pub(super) struct Couplings<T> {
    pub bar: Option<Bar<T>>,
    /// The rack's shift for each newton that the links pull it with.
    rack_compliance: Option<T>,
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

impl<T: Real> Couplings<T> {
    #[inline(always)]
    pub fn new(mechanism: &Mechanism, values: &[T]) -> Self {
        let mut couplings = Self { bar: None, rack_compliance: None };
        if let Some(bar) = &mechanism.parts.anti_roll_bar {
            let rate = values[bar.rate].times(1000.0_f64.to_degrees());
            let arm = Vec3::at(values, bar.arm[1]) - Vec3::at(values, bar.arm[0]);
            let arm_rotations =
                [6 * bar.body + 4, 6 * (bar.body + mechanism.parts.bodies.len()) + 4];
            couplings.bar = Some(Bar {
                arm_rotations,
                rate,
                end_rate: (rate + rate) / (arm.x * arm.x).add_product(arm.z, arm.z),
            });
        }
        if let Some(stiffness) = mechanism.parts.rack_stiffness {
            couplings.rack_compliance = Some(values[stiffness].inverse());
        }
        couplings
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
