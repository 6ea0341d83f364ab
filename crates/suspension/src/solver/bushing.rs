//! The equations of a rubber bushing: its forces, and its couples.

use lanes::{Mat3, Vec3, atan, vec3};

use super::Real;
use super::configuration::{Configuration, CornerGeometry, Marker, direction};
use super::equations::Equations;
use super::spring::{distance_to_row, look_up};
use crate::force_table::{ForceAndRate, ForceTable};
use crate::mechanism;

/// The force `k1 d + k3 d³`, or a table's, along each axis of a frame that turns with the first body.
/// Both bodies feel it at the second one's marker, so that their moments balance.
pub(super) struct Bushing<'a, T> {
    /// The bushing's center on each of its bodies.
    pub markers: [Marker<T>; 2],
    /// The frame's axes in the design position, as rows.
    pub frame: Mat3<T>,
    linear: Vec3<T>,
    cubic: Vec3<T>,
    /// Each axis's table and each axis's scale, if any axis has a table.
    tables: Option<(&'a [Option<ForceTable>; 3], [T; 3])>,
}

impl<'a, T: Real> Bushing<'a, T> {
    #[inline(always)]
    pub fn new(side: &CornerGeometry<T>, bushing: &'a mechanism::Bushing) -> Self {
        let z = direction(side.values, bushing.z_axis);
        let x = direction(side.values, bushing.x_toward).perpendicular_to(z).unit();
        let scale = side.triple(bushing.scale);
        let has_tables = bushing.tables.iter().any(Option::is_some);
        Self {
            markers: side.joint_markers(bushing.bodies, bushing.point),
            frame: vec3(x, z.cross(x), z),
            linear: side.triple(bushing.stiffness).mul_entries(scale),
            cubic: side.triple(bushing.cubic).mul_entries(scale),
            tables: has_tables.then_some((&bushing.tables, scale.to_array())),
        }
    }

    /// A bushing with a constant stiffness along each axis.
    #[inline(always)]
    pub fn linear(markers: [Marker<T>; 2], frame: Mat3<T>, linear: Vec3<T>) -> Self {
        Self { markers, frame, linear, cubic: Vec3::constant(linear.x, [0.0; 3]), tables: None }
    }

    /// The frame's axes as they are now.
    #[inline(always)]
    fn turned_frame(&self, configuration: &Configuration<T>) -> Mat3<T> {
        match configuration.rotation_of(&self.markers[0]) {
            Some(rotation) => self.frame.rows_turned(rotation),
            None => self.frame,
        }
    }

    /// Its force on the first body.
    #[inline(always)]
    pub fn force(&self, configuration: &Configuration<T>) -> Vec3<T> {
        let (_, gap) = configuration.locate_on_track(&self.markers);
        let frame = self.turned_frame(configuration);
        frame.apply_transposed(self.law(frame.apply(gap)).force)
    }

    /// How fast it deflects along its own axes, given the rates of all unknowns.
    #[inline(always)]
    pub fn deflection_rate(&self, configuration: &Configuration<T>, rates: &[T]) -> Vec3<T> {
        let ([first, second], _) = configuration.locate_on_track(&self.markers);
        self.turned_frame(configuration).apply(second.velocity(rates) - first.velocity(rates))
    }

    /// How far its deflection is from the nearest row of any of its tables.
    #[inline(always)]
    pub fn distance_to_kink(&self, configuration: &Configuration<T>) -> T {
        let mut least = self.linear.x.splat(f64::INFINITY);
        let Some((tables, _)) = self.tables else { return least };
        let (_, gap) = configuration.locate_on_track(&self.markers);
        let deflection = self.turned_frame(configuration).apply(gap);
        for (table, deflection) in tables.iter().zip(deflection.to_array()) {
            if let Some(table) = table {
                least = least.min(distance_to_row(table, deflection));
            }
        }
        least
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
        let (ends, gap) = configuration.locate_on_track(&self.markers);
        let frame = self.turned_frame(configuration);
        let ForceAndRate { force, rate } = self.law(frame.apply(gap));
        let force = frame.apply_transposed(force);
        equations.connect(&ends, force, frame.congruent(rate));
        equations.turn_with_track(&ends, force);
    }
}

/// The couple `kr a` about each axis of a frame that turns with the first body. The angles are those
/// of the second body's rotation `Rx(a1) Ry(a2) Rz(a3)` in that frame. Bushings that share their
/// bodies and their frame share this element.
pub(super) struct Couple<T> {
    /// Each body's index, or `None` for one that cannot rotate.
    bodies: [Option<usize>; 2],
    frame: Mat3<T>,
    /// The stiffness about each axis, in N mm per radian.
    pub rotational: Vec3<T>,
}

impl<T: Real> Couple<T> {
    #[inline(always)]
    pub fn new(bodies: [Option<usize>; 2], frame: Mat3<T>, rotational: Vec3<T>) -> Self {
        Self { bodies, frame, rotational }
    }

    /// The couple between a bushing's bodies, in its frame.
    #[inline(always)]
    pub fn beside(bushing: &Bushing<T>, rotational: Vec3<T>) -> Self {
        let [first, second] = &bushing.markers;
        Self::new([first.body(), second.body()], bushing.frame, rotational)
    }

    /// The couple of a bushing of the file, which `element` was made from.
    #[inline(always)]
    pub fn of(
        side: &CornerGeometry<T>,
        bushing: &mechanism::Bushing,
        element: &Bushing<T>,
    ) -> Self {
        let per_degree = side.triple(bushing.rotational);
        Self::beside(element, per_degree * per_degree.x.splat(1.0_f64.to_degrees()))
    }

    /// Its couple on the first body, and the derivative of that by a further rotation of the second.
    #[inline(always)]
    pub fn couple(&self, configuration: &Configuration<T>) -> (Vec3<T>, Mat3<T>) {
        let mut gibbs = match self.bodies[1] {
            Some(second) => configuration.gibbs(second),
            None => Vec3::constant(self.rotational.x, [0.0; 3]),
        };
        let mut frame = self.frame;
        if let Some(first) = self.bodies[0] {
            gibbs = gibbs.gibbs_relative_to(configuration.gibbs(first));
            frame = frame.rows_turned(&configuration.poses[first].rotation);
        }
        let (angles, rates) = Self::angles(self.frame.apply(gibbs), frame);
        (
            frame.apply_transposed(self.rotational.mul_entries(angles)),
            frame.weighted_product(self.rotational, rates),
        )
    }

    #[inline(always)]
    pub fn assemble(&self, configuration: &Configuration<T>, equations: &mut Equations<T>) {
        let (couple, by_second) = self.couple(configuration);
        if let Some(second) = self.bodies[1] {
            equations.load(6 * second + 3, -couple);
            equations.add_block(6 * second + 3, 6 * second + 3, by_second);
        }
        let Some(first) = self.bodies[0] else { return };
        // The first body's rotation takes back the angles, and also turns the couple itself.
        let by_first = -(by_second + couple.cross_matrix());
        equations.load(6 * first + 3, couple);
        equations.add_block(6 * first + 3, 6 * first + 3, -by_first);
        if let Some(second) = self.bodies[1] {
            equations.add_block(6 * first + 3, 6 * second + 3, -by_second);
            equations.add_block(6 * second + 3, 6 * first + 3, by_first);
        }
    }

    /// Its stiffness as an input feels it, `Σ kr (dangle/dinput)²`, given the state's rates by that
    /// input. Only the axes with a rotational stiffness above `least` count.
    #[inline(always)]
    pub fn stiffness(&self, rates: &[T], least: T) -> T {
        let zero = least.splat(0.0);
        let mut turning = Vec3::constant(zero, [0.0; 3]);
        for (body, sign) in [(self.bodies[0], -1.0), (self.bodies[1], 1.0)] {
            if let Some(body) = body {
                turning = turning.add_product(Vec3::at(rates, 6 * body + 3), zero.splat(sign));
            }
        }
        let angle_rate = self.frame.apply(turning);
        let mut sum = zero;
        for (rate, angle_rate) in self.rotational.to_array().into_iter().zip(angle_rate.to_array())
        {
            sum = sum + (rate * angle_rate * angle_rate).select(least.less_than(rate), zero);
        }
        sum
    }

    /// The three angles of a Gibbs vector that is given in the frame, and their derivatives by a
    /// further rotation about the chassis axes, as rows.
    #[inline(always)]
    fn angles(Vec3 { x, y, z }: Vec3<T>, frame: Mat3<T>) -> (Vec3<T>, Mat3<T>) {
        // With the quaternion (1, x, y, z), the pairs (1 ± y, x ± z) have the directions
        // (a1 ± a3)/2, and lengths in proportion to cos(a2/2) ± sin(a2/2).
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
        let Vec3 { x: ex, y: ey, z: ez } = frame;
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
