//! The equations of a rubber bushing.

use super::Real;
use super::configuration::{Configuration, CornerGeometry, Marker, direction};
use super::equations::{Equations, MarkerState};
use super::real::atan;
use super::spring::look_up;
use super::vector::{Mat3, Vec3, vec3};
use crate::force_table::{ForceAndRate, ForceTable};
use crate::mechanism::{self, BodyId};

/// The force `k1 d + k3 d³`, or a table's, along each axis of a frame that is fixed to the chassis.
pub(super) struct Bushing<'a, T> {
    /// The bushing's center on the chassis or the rack, and on the body.
    pub markers: [Marker<T>; 2],
    /// The frame's axes, as rows.
    pub frame: Mat3<T>,
    linear: Vec3<T>,
    cubic: Vec3<T>,
    /// Each axis's table and each axis's scale, if any axis has a table.
    tables: Option<(&'a [Option<ForceTable>; 3], &'a [T])>,
}

impl<'a, T: Real> Bushing<'a, T> {
    #[inline(always)]
    pub fn new(side: &CornerGeometry<'a, T>, bushing: &'a mechanism::Bushing) -> Self {
        let z = direction(side.values, bushing.z_axis);
        let x = direction(side.values, bushing.x_toward).perpendicular_to(z).unit();
        let scale = side.triple(bushing.scale);
        let has_tables = bushing.tables.iter().any(Option::is_some);
        Self {
            markers: side
                .joint_markers([bushing.ground, BodyId::Moving(bushing.body)], bushing.point),
            frame: vec3(x, z.cross(x), z),
            linear: side.triple(bushing.stiffness).mul_entries(scale),
            cubic: side.triple(bushing.cubic).mul_entries(scale),
            tables: has_tables.then_some((&bushing.tables, &side.values[bushing.scale..])),
        }
    }

    /// The force with which it resists its markers' separation, in chassis axes, and its stiffness
    /// along each of its own axes.
    #[inline(always)]
    pub fn force(&self, ends: &[MarkerState<T>; 2]) -> ForceAndRate<Vec3<T>> {
        let ForceAndRate { force, rate } =
            self.law(self.frame.apply(ends[1].position - ends[0].position));
        ForceAndRate { force: self.frame.apply_transposed(force), rate }
    }

    /// The force and the stiffness at a deflection, all along the bushing's own axes.
    #[inline(always)]
    pub fn law(&self, deflection: Vec3<T>) -> ForceAndRate<Vec3<T>> {
        let stiffening = self.cubic.mul_entries(deflection).mul_entries(deflection);
        let forces = (self.linear + stiffening).mul_entries(deflection);
        let rates = self.linear.add_product(stiffening, forces.x.splat(3.0));
        let Some((tables, scales)) = self.tables else {
            return ForceAndRate { force: forces, rate: rates };
        };
        let mut forces = forces.to_array();
        let mut rates = rates.to_array();
        for axis in 0..3 {
            if let Some(table) = &tables[axis] {
                let ForceAndRate { force, rate } = look_up(table, deflection.to_array()[axis]);
                forces[axis] = force * scales[axis];
                rates[axis] = rate * scales[axis];
            }
        }
        ForceAndRate { force: Vec3::at(&forces, 0), rate: Vec3::at(&rates, 0) }
    }

    #[inline(always)]
    pub fn assemble(&self, configuration: &Configuration<T>, equations: &mut Equations<T>) {
        let ends = configuration.locate_both(&self.markers);
        let ForceAndRate { force, rate } = self.force(&ends);
        equations.connect(&ends, force, self.frame.congruent(rate));
    }
}

/// The couple `kr a` about each axis of a bushing's frame, where the angles are those of
/// `Rx(a1) Ry(a2) Rz(a3)` in it. Bushings of one body that share a frame share this element.
pub(super) struct Couple<T> {
    /// The body's first rotation unknown.
    rotation: usize,
    frame: Mat3<T>,
    /// The stiffness about each axis, in N mm per radian.
    pub rotational: Vec3<T>,
}

impl<T: Real> Couple<T> {
    #[inline(always)]
    pub fn new(side: &CornerGeometry<T>, bushing: &mechanism::Bushing, frame: Mat3<T>) -> Self {
        let rotational = side.triple(bushing.rotational) * frame.x.x.splat(1.0_f64.to_degrees());
        Self { rotation: 6 * side.body(bushing.body) + 3, frame, rotational }
    }

    /// The couple with which it resists the body's rotation, and its derivative by a further rotation.
    #[inline(always)]
    pub fn couple(&self, configuration: &Configuration<T>) -> (Vec3<T>, Mat3<T>) {
        let (angles, rates) = self.angles(Vec3::at(&configuration.state, self.rotation));
        (
            self.frame.apply_transposed(self.rotational.mul_entries(angles)),
            self.frame.weighted_product(self.rotational, rates),
        )
    }

    #[inline(always)]
    pub fn assemble(&self, configuration: &Configuration<T>, equations: &mut Equations<T>) {
        let (couple, rate) = self.couple(configuration);
        equations.load(self.rotation, -couple);
        equations.add_block(self.rotation, self.rotation, rate);
    }

    /// Its stiffness as an input feels it, `Σ kr (dangle/dinput)²`, given the state's rates by that
    /// input. Only the axes with a rotational stiffness above `least` count.
    #[inline(always)]
    pub fn stiffness(&self, rates: &[T], least: T) -> T {
        let angle_rate = self.frame.apply(Vec3::at(rates, self.rotation));
        let zero = least.splat(0.0);
        let mut sum = zero;
        for (rate, angle_rate) in self.rotational.to_array().into_iter().zip(angle_rate.to_array())
        {
            sum = sum + (rate * angle_rate * angle_rate).select(least.less_than(rate), zero);
        }
        sum
    }

    /// The three angles of a body's Gibbs vector, and their derivatives by a further rotation of the
    /// body, as rows.
    #[inline(always)]
    fn angles(&self, gibbs: Vec3<T>) -> (Vec3<T>, Mat3<T>) {
        // With the quaternion (1, x, y, z), the pairs (1 ± y, x ± z) have the directions
        // (a1 ± a3)/2, and lengths in proportion to cos(a2/2) ± sin(a2/2).
        let Vec3 { x, y, z } = self.frame.apply(gibbs);
        let one = x.splat(1.0);
        let sum_cos = one + y;
        let sum_sin = x + z;
        let gap_cos = one - y;
        let gap_sin = x - z;
        let sum_length = (sum_cos * sum_cos).add_product(sum_sin, sum_sin).sqrt();
        let gap_length = (gap_cos * gap_cos).add_product(gap_sin, gap_sin).sqrt();
        let half_sum = atan(sum_sin, sum_cos);
        let half_gap = atan(gap_sin, gap_cos);
        let half_second = atan(sum_length - gap_length, sum_length + gap_length);
        let angles = vec3(half_sum + half_gap, half_second + half_second, half_sum - half_gap);

        // ω = ȧ1 ex + ȧ2 Rx ey + ȧ3 Rx Ry ez, solved for the rates.
        let scale = (sum_length * gap_length).inverse();
        let cos1 = (sum_cos * gap_cos).sub_product(sum_sin, gap_sin) * scale;
        let sin1 = (sum_sin * gap_cos).add_product(sum_cos, gap_sin) * scale;
        let secant2 = one.add_product(x, x).add_product(y, y).add_product(z, z) * scale;
        let tangent2 = y.add_product(x, z) * (scale + scale);
        let Vec3 { x: ex, y: ey, z: ez } = self.frame;
        let leaning_z = (ez * cos1).add_product(ey, -sin1);
        (
            angles,
            vec3(
                ex.add_product(leaning_z, -tangent2),
                (ey * cos1).add_product(ez, sin1),
                leaning_z * secant2,
            ),
        )
    }
}
