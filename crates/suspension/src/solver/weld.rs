//! Joins the two halves of a body that spans the car, such as a subframe or a solid axle.

use super::configuration::{Configuration, CornerGeometry, Marker};
use super::equations::Equations;
use super::{LEVER_MM, Real, Vec3};

/// The halves share a point of the center plane, and their rotation: six constraints. The left half
/// is in mirrored axes. The multipliers are the force that the right half resists, and then its
/// couple divided by [`LEVER_MM`].
pub(super) struct Weld<T> {
    /// That point on the right half and on the left.
    pub markers: [Marker<T>; 2],
    bodies: [usize; 2],
    /// The row of its first constraint, which is also the index of that constraint's multiplier.
    pub row: usize,
}

impl<T: Real> Weld<T> {
    #[inline(always)]
    pub fn new([right, left]: &[CornerGeometry<T>; 2], body: usize, row: usize) -> Self {
        let point = right.center_of(body);
        let markers = [right.marker_at(body, point), left.marker_at(body, point)];
        Self { markers, bodies: [right.body(body), left.body(body)], row }
    }

    /// The force and the couple with which the other half loads one side's, in that side's axes.
    #[inline(always)]
    pub fn load_on(&self, side: usize, configuration: &Configuration<T>) -> [Vec3<T>; 2] {
        let force = Vec3::at(&configuration.state, self.row);
        let couple = Vec3::at(&configuration.state, self.row + 3) * force.x.splat(LEVER_MM);
        if side == 0 { [-force, -couple] } else { [force.mirrored(), -couple.mirrored()] }
    }

    #[inline(always)]
    pub fn assemble(&self, configuration: &Configuration<T>, equations: &mut Equations<T>) {
        let row = self.row;
        let ends = configuration.locate_both(&self.markers);
        let [right, left] = self.bodies;
        let lever = ends[0].arm.x.splat(LEVER_MM);
        equations.load(row, ends[1].position.mirrored() - ends[0].position);
        // The Gibbs vector of `R(right) Rᵀ(left)`, which is half of the small rotation between them.
        let turn =
            configuration.gibbs(left).mirrored().gibbs_relative_to(-configuration.gibbs(right));
        equations.load(row + 3, turn * lever.times(-2.0));

        for (side, end) in ends.iter().enumerate() {
            let [force, couple] = self.load_on(side, configuration);
            equations.resist(end, -force);
            equations.load(6 * self.bodies[side] + 3, couple);
        }
        // The sign of each axis of a point in the mirror.
        for (axis, sign) in [1.0, -1.0, 1.0].into_iter().enumerate() {
            let mut unit = [0.0; 3];
            unit[axis] = 1.0;
            let unit = Vec3::constant(lever, unit);
            equations.constrain(row + axis, &ends[0], unit);
            equations.constrain(row + axis, &ends[1], -unit.mirrored());
            equations.add_both(row + 3 + axis, 6 * right + 3 + axis, lever);
            equations.add_both(row + 3 + axis, 6 * left + 3 + axis, lever.times(sign));
        }
    }
}
