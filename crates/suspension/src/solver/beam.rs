//! One half of a twist beam, between the beam's middle section and its end on a trailing arm.
//!
//! A uniform Euler-Bernoulli beam of length `L` has exactly the stiffness matrix of two rigid pieces
//! that meet at its midpoint in six springs: `EA/L` along it, `12 EI/L³` across it, `EI/L` in
//! bending and `GJ/L` in torsion. So the half is a bushing there, and turns with the axle as one.

use lanes::{Vec3, vec3};

use super::Real;
use super::bushing::{Bushing, Couple};
use super::configuration::CornerGeometry;
use crate::mechanism;

pub(super) struct HalfBeam<'a, T> {
    pub forces: Bushing<'a, T>,
    pub couples: Couple<T>,
}

impl<T: Real> HalfBeam<'_, T> {
    #[inline(always)]
    pub fn new(side: &CornerGeometry<T>, beam: &mechanism::Beam) -> Self {
        let values = side.values;
        let end = side.triple(beam.end.point);
        let length = end.y;
        let zero = length.splat(0.0);
        let to_midpoint = vec3(zero, length.times(-0.5), zero);
        let markers = [
            side.marker_at(beam.middle, end + to_midpoint),
            side.marker(beam.end).shifted(to_midpoint),
        ];

        // The frame's x and y are the section's principal axes, and its z runs along the beam. The
        // twist is then the last of the three angles, and leaves the two bending angles as they are.
        let mut rearward = vec3(zero, zero, zero);
        for lane in 0..T::LANES {
            let (sin, cos) = values[beam.tilt].lanes()[lane].to_radians().sin_cos();
            rearward.x.lanes_mut()[lane] = cos;
            rearward.z.lanes_mut()[lane] = sin;
        }
        let along = Vec3::constant(zero, [0.0, 1.0, 0.0]);
        let frame = vec3(rearward, along.cross(rearward), along);

        let per_length = values[beam.modulus].times(1e3) / length;
        let vertical = per_length * values[beam.vertical_bending];
        let horizontal = per_length * values[beam.horizontal_bending];
        let torsion = values[beam.shear_modulus].times(1e3) * values[beam.torsion] / length;
        let to_shear = length.splat(12.0) / (length * length);
        let stiffness =
            vec3(horizontal * to_shear, vertical * to_shear, per_length * values[beam.area]);
        let forces = Bushing::linear(markers, frame, stiffness);
        Self { couples: Couple::beside(&forces, vec3(vertical, horizontal, torsion)), forces }
    }
}
