//! What reaches across the lanes of two cars, which have a wheel in each: sums over a car, and the
//! other wheel of an axle.

use lanes::{Real, Vec3};

use crate::polynomial::Sloped;
use crate::state::Four;

/// The value of the wheel whose index differs by an exclusive or with `APART`. 1 is the other
/// wheel of the axle, and 2 the wheel on the same side of the other axle.
#[inline(always)]
pub(crate) fn of_wheel<T: Real, const APART: usize>(value: T) -> T {
    let mut moved = value;
    for lane in 0..T::LANES {
        moved.lanes_mut()[lane] = value.lanes()[lane ^ APART];
    }
    moved
}

/// The sum over a car's four wheels.
#[inline(always)]
pub(crate) fn total<T: Real>(value: T) -> T {
    let of_axle = value + of_wheel::<T, 1>(value);
    of_axle + of_wheel::<T, 2>(of_axle)
}

/// The sums of a force and of a moment over a car's four wheels.
#[inline(always)]
pub(crate) fn totals<T: Real>(force: Vec3<T>, moment: Vec3<T>) -> [T; 6] {
    [
        total(force.x),
        total(force.y),
        total(force.z),
        total(moment.x),
        total(moment.y),
        total(moment.z),
    ]
}

#[inline(always)]
pub(crate) fn store<T: Real>(value: T, first: &mut Four, second: &mut Four) {
    first.copy_from_slice(&value.lanes()[..4]);
    second.copy_from_slice(&value.lanes()[4..]);
}

/// The generalized force on a wheel's travel, of forces along mapped coordinates: its own corner's,
/// and those of the other corner, which its travel moves too.
#[inline(always)]
pub(crate) fn work<T: Real, const N: usize>(forces: [(T, &Sloped<T>); N]) -> T {
    let zero = forces[0].0.splat(0.0);
    let (mut on_own, mut on_other) = (zero, zero);
    for (force, coordinate) in forces {
        on_own = on_own.add_product(force, coordinate.by.own);
        on_other = on_other.add_product(force, coordinate.by.other);
    }
    on_own + of_wheel::<T, 1>(on_other)
}
