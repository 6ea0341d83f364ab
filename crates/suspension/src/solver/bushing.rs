//! The equations of a rubber bushing.

use super::Real;
use super::equations::{Equations, Spot};
use super::posture::{Anchor, Posture, Side, direction};
use super::real::atan;
use super::spring::look_up;
use super::vector::{Mat3, Vec3, vec3};
use crate::force_table::ForceTable;
use crate::mechanism::{self, Carrier};

/// The force `k1 d + k3 d³`, or a table's, along each axis of a frame that is fixed to the chassis.
pub(super) struct Bushing<'a, T> {
    /// On the chassis or the rack, and on the body.
    pub anchors: [Anchor<T>; 2],
    /// The frame's axes, as rows.
    pub frame: Mat3<T>,
    linear: Vec3<T>,
    cubic: Vec3<T>,
    /// With their scales, if any axis has one.
    tables: Option<(&'a [Option<ForceTable>; 3], &'a [T])>,
}

impl<'a, T: Real> Bushing<'a, T> {
    #[inline(always)]
    pub fn new(side: &Side<'a, T>, bushing: &'a mechanism::Bushing) -> Self {
        let z = direction(side.values, bushing.z_axis);
        let (x, scale) = (
            direction(side.values, bushing.x_toward).square_to(z).unit(),
            side.triple(bushing.scale),
        );
        let has_tables = bushing.tables.iter().any(Option::is_some);
        Self {
            anchors: side.shared([bushing.ground, Carrier::Body(bushing.body)], bushing.point),
            frame: vec3(x, z.cross(x), z),
            linear: side.triple(bushing.stiffness).each_times(scale),
            cubic: side.triple(bushing.cubic).each_times(scale),
            tables: has_tables.then_some((&bushing.tables, &side.values[bushing.scale..])),
        }
    }

    /// The force with which it resists its spots' separation, and its stiffness along each axis.
    #[inline(always)]
    pub fn force(&self, spots: &[Spot<T>; 2]) -> (Vec3<T>, Vec3<T>) {
        let (forces, rates) = self.law(self.frame.apply(spots[1].position - spots[0].position));
        (self.frame.combine(forces), rates)
    }

    /// The force and the stiffness along each axis at a deflection.
    #[inline(always)]
    pub fn law(&self, deflection: Vec3<T>) -> (Vec3<T>, Vec3<T>) {
        let stiffening = self.cubic.each_times(deflection).each_times(deflection);
        let forces = (self.linear + stiffening).each_times(deflection);
        let rates = self.linear.plus(stiffening, forces.x.lift(3.0));
        let Some((tables, scales)) = self.tables else { return (forces, rates) };
        let (mut forces, mut rates) = (forces.to_array(), rates.to_array());
        for axis in 0..3 {
            if let Some(table) = &tables[axis] {
                let (force, rate) = look_up(table, deflection.to_array()[axis]);
                (forces[axis], rates[axis]) = (force * scales[axis], rate * scales[axis]);
            }
        }
        (Vec3::at(&forces, 0), Vec3::at(&rates, 0))
    }

    #[inline(always)]
    pub fn assemble(&self, posture: &Posture<T>, equations: &mut Equations<T>) {
        let spots = posture.locate_both(&self.anchors);
        let (force, rates) = self.force(&spots);
        equations.connect(&spots, force, self.frame.congruent(rates));
    }
}

/// The couple `kr a` about each axis of a bushing's frame, where the angles are those of
/// `Rx(a1) Ry(a2) Rz(a3)` in it. Bushings of one body that share a frame share this element.
pub(super) struct Couple<T> {
    /// The body's first rotation unknown.
    rotation: usize,
    frame: Mat3<T>,
    /// Per radian.
    pub rotational: Vec3<T>,
}

impl<T: Real> Couple<T> {
    #[inline(always)]
    pub fn new(side: &Side<T>, bushing: &mechanism::Bushing, frame: Mat3<T>) -> Self {
        let rotational = side.triple(bushing.rotational) * frame.x.x.lift(1.0_f64.to_degrees());
        Self { rotation: 6 * side.body(bushing.body) + 3, frame, rotational }
    }

    /// The couple with which it resists the body's turn, and that couple's rate by the turn.
    #[inline(always)]
    pub fn couple(&self, posture: &Posture<T>) -> (Vec3<T>, Mat3<T>) {
        let (angles, rates) = self.angles(Vec3::at(&posture.state, self.rotation));
        (
            self.frame.combine(self.rotational.each_times(angles)),
            self.frame.weighted_product(self.rotational, rates),
        )
    }

    #[inline(always)]
    pub fn assemble(&self, posture: &Posture<T>, equations: &mut Equations<T>) {
        let (couple, rate) = self.couple(posture);
        equations.load(self.rotation, -couple);
        equations.add_block(self.rotation, self.rotation, rate);
    }

    /// Its stiffness as an input feels it, given the state's rates by that input. Only the axes with
    /// a rotational stiffness above `least` count.
    #[inline(always)]
    pub fn stiffness(&self, rates: &[T], least: T) -> T {
        let (turn, zero) = (self.frame.apply(Vec3::at(rates, self.rotation)), least.lift(0.0));
        let mut sum = zero;
        for (rate, turn) in self.rotational.to_array().into_iter().zip(turn.to_array()) {
            sum = sum + (rate * turn * turn).or_else(least.below(rate), zero);
        }
        sum
    }

    /// The three angles of a body's Gibbs vector, and their rates per turn of the body, as rows.
    #[inline(always)]
    fn angles(&self, gibbs: Vec3<T>) -> (Vec3<T>, Mat3<T>) {
        // With the quaternion (1, x, y, z), the pairs (1 ± y, x ± z) have the directions
        // (a1 ± a3)/2, and lengths in proportion to cos(a2/2) ± sin(a2/2).
        let Vec3 { x, y, z } = self.frame.apply(gibbs);
        let one = x.lift(1.0);
        let (sum_cos, sum_sin, gap_cos, gap_sin) = (one + y, x + z, one - y, x - z);
        let sum_length = (sum_cos * sum_cos).plus(sum_sin, sum_sin).sqrt();
        let gap_length = (gap_cos * gap_cos).plus(gap_sin, gap_sin).sqrt();
        let (half_sum, half_gap) = (atan(sum_sin, sum_cos), atan(gap_sin, gap_cos));
        let half_second = atan(sum_length - gap_length, sum_length + gap_length);
        let angles = vec3(half_sum + half_gap, half_second + half_second, half_sum - half_gap);

        // ω = ȧ1 ex + ȧ2 Rx ey + ȧ3 Rx Ry ez, solved for the rates.
        let scale = (sum_length * gap_length).inverse();
        let cos1 = (sum_cos * gap_cos).minus(sum_sin, gap_sin) * scale;
        let sin1 = (sum_sin * gap_cos).plus(sum_cos, gap_sin) * scale;
        let secant2 = one.plus(x, x).plus(y, y).plus(z, z) * scale;
        let tangent2 = y.plus(x, z) * (scale + scale);
        let Vec3 { x: ex, y: ey, z: ez } = self.frame;
        let leaning_z = (ez * cos1).plus(ey, -sin1);
        (
            angles,
            vec3(ex.plus(leaning_z, -tangent2), (ey * cos1).plus(ez, sin1), leaning_z * secant2),
        )
    }
}
