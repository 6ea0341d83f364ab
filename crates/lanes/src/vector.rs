//! Vectors and matrices in three dimensions, over any [`Real`].

use std::ops::{Add, Mul, Neg, Sub};

use crate::{Real, atan2_deg};

/// A point, a direction or a load.
#[derive(Clone, Copy, Debug)]
pub struct Vec3<T> {
    /// Its first component.
    pub x: T,
    /// Its second component.
    pub y: T,
    /// Its third component.
    pub z: T,
}

/// A matrix is a vector of its rows.
pub type Mat3<T> = Vec3<Vec3<T>>;

/// The vector with these components.
#[inline(always)]
pub fn vec3<T>(x: T, y: T, z: T) -> Vec3<T> {
    Vec3 { x, y, z }
}

impl<T: Copy> Vec3<T> {
    /// The three values that start at `first`.
    #[inline(always)]
    pub fn at(values: &[T], first: usize) -> Self {
        let values = &values[first..][..3];
        vec3(values[0], values[1], values[2])
    }

    /// Its x, y and z.
    #[inline(always)]
    pub fn to_array(self) -> [T; 3] {
        [self.x, self.y, self.z]
    }
}

impl<T: Real> Vec3<T> {
    /// A constant vector. `like` is any number of the same type, which brings the CPU's token.
    #[inline(always)]
    pub fn constant(like: T, [x, y, z]: [f64; 3]) -> Self {
        vec3(like.splat(x), like.splat(y), like.splat(z))
    }

    /// The scalar product.
    #[inline(always)]
    pub fn dot(self, other: Self) -> T {
        (self.x * other.x).add_product(self.y, other.y).add_product(self.z, other.z)
    }

    /// The vector product.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        vec3(
            (self.y * other.z).sub_product(self.z, other.y),
            (self.z * other.x).sub_product(self.x, other.z),
            (self.x * other.y).sub_product(self.y, other.x),
        )
    }

    /// `self + direction * length`.
    #[inline(always)]
    pub fn add_product(self, direction: Self, length: T) -> Self {
        vec3(
            self.x.add_product(direction.x, length),
            self.y.add_product(direction.y, length),
            self.z.add_product(direction.z, length),
        )
    }

    /// The product entry by entry.
    #[inline(always)]
    pub fn mul_entries(self, other: Self) -> Self {
        vec3(self.x * other.x, self.y * other.y, self.z * other.z)
    }

    /// Its length.
    #[inline(always)]
    pub fn length(self) -> T {
        self.dot(self).sqrt()
    }

    /// The vector of length 1 along it.
    #[inline(always)]
    pub fn unit(self) -> Self {
        self * self.length().inverse()
    }

    /// The part of `self` that is perpendicular to the unit vector `axis`.
    #[inline(always)]
    pub fn perpendicular_to(self, axis: Self) -> Self {
        self.add_product(axis, -self.dot(axis))
    }

    /// A point or a force in the mirror of the center plane. A rotation or a couple mirrors to the
    /// opposite of this.
    #[inline(always)]
    pub fn mirrored(self) -> Self {
        Self { y: -self.y, ..self }
    }

    /// The angle to another vector, in degrees.
    #[inline(always)]
    pub fn degrees_to(self, other: Self) -> T {
        atan2_deg(self.cross(other).length(), self.dot(other))
    }

    /// `self otherᵀ + diagonal I`.
    #[inline(always)]
    pub fn outer_plus(self, other: Self, diagonal: T) -> Mat3<T> {
        let Self { x, y, z } = self;
        vec3(
            vec3(diagonal.add_product(x, other.x), x * other.y, x * other.z),
            vec3(y * other.x, diagonal.add_product(y, other.y), y * other.z),
            vec3(z * other.x, z * other.y, diagonal.add_product(z, other.z)),
        )
    }

    /// The matrix that takes `v` to `self × v`.
    #[inline(always)]
    pub fn cross_matrix(self) -> Mat3<T> {
        let (Self { x, y, z }, zero) = (self, self.x.splat(0.0));
        vec3(vec3(zero, -z, y), vec3(z, zero, -x), vec3(-y, x, zero))
    }

    /// The rotation of a Gibbs vector, which is the axis times the tangent of half the angle:
    /// `R = ((1 - g·g) I + 2 g gᵀ + 2 [g]×) / (1 + g·g)`.
    #[inline(always)]
    pub fn gibbs_rotation(self) -> Mat3<T> {
        let one = self.x.splat(1.0);
        let scale = one.splat(2.0) / (one + self.dot(self));
        let (Self { x, y, z }, s, diagonal) = (self, self * scale, scale - one);
        vec3(
            vec3(diagonal.add_product(s.x, x), (-s.z).add_product(s.x, y), s.y.add_product(s.x, z)),
            vec3(s.z.add_product(s.x, y), diagonal.add_product(s.y, y), (-s.x).add_product(s.y, z)),
            vec3((-s.y).add_product(s.x, z), s.x.add_product(s.y, z), diagonal.add_product(s.z, z)),
        )
    }

    /// The Gibbs vector of `Rᵀ(base) R(self)`: this rotation as a body that has turned by `base` sees it.
    #[inline(always)]
    pub fn gibbs_relative_to(self, base: Self) -> Self {
        (self - base - base.cross(self)) * (self.x.splat(1.0) + base.dot(self)).inverse()
    }

    /// The change of this Gibbs vector, to first order, for a small further `rotation` in radians.
    #[inline(always)]
    pub fn gibbs_change(self, rotation: Self) -> Self {
        (rotation + rotation.cross(self)).add_product(self, rotation.dot(self))
            * rotation.x.splat(0.5)
    }
}

impl<T: Real> Mat3<T> {
    /// `M v`.
    #[inline(always)]
    pub fn apply(self, v: Vec3<T>) -> Vec3<T> {
        vec3(self.x.dot(v), self.y.dot(v), self.z.dot(v))
    }

    /// Each row turned by a rotation.
    #[inline(always)]
    pub fn rows_turned(self, rotation: &Self) -> Self {
        vec3(rotation.apply(self.x), rotation.apply(self.y), rotation.apply(self.z))
    }

    /// `Mᵀ v`: the rows, weighted and summed.
    #[inline(always)]
    pub fn apply_transposed(self, v: Vec3<T>) -> Vec3<T> {
        (self.x * v.x).add_product(self.y, v.y).add_product(self.z, v.z)
    }

    /// `Mᵀ diag(weights) other`.
    #[inline(always)]
    pub fn weighted_product(self, weights: Vec3<T>, other: Self) -> Self {
        let left = vec3(self.x * weights.x, self.y * weights.y, self.z * weights.z).transposed();
        vec3(
            other.apply_transposed(left.x),
            other.apply_transposed(left.y),
            other.apply_transposed(left.z),
        )
    }

    /// `Mᵀ diag(weights) M`, which is symmetric.
    #[inline(always)]
    pub fn congruent(self, weights: Vec3<T>) -> Self {
        let Self { x, y, z } = self.weighted_product(weights, self);
        vec3(x, vec3(x.y, y.y, y.z), vec3(x.z, y.z, z.z))
    }

    /// `arm ×` each row.
    #[inline(always)]
    pub fn cross_rows(self, arm: Vec3<T>) -> Self {
        vec3(arm.cross(self.x), arm.cross(self.y), arm.cross(self.z))
    }

    /// `arm ×` each column.
    #[inline(always)]
    pub fn cross_columns(self, arm: Vec3<T>) -> Self {
        self.transposed().cross_rows(arm).transposed()
    }

    /// `Mᵀ`.
    #[inline(always)]
    pub fn transposed(self) -> Self {
        let Self { x, y, z } = self;
        vec3(vec3(x.x, y.x, z.x), vec3(x.y, y.y, z.y), vec3(x.z, y.z, z.z))
    }
}

impl<T: Add<Output = T>> Add for Vec3<T> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        vec3(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl<T: Sub<Output = T>> Sub for Vec3<T> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        vec3(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl<T: Neg<Output = T>> Neg for Vec3<T> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        vec3(-self.x, -self.y, -self.z)
    }
}

impl<T: Real> Mul<T> for Vec3<T> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: T) -> Self {
        vec3(self.x * factor, self.y * factor, self.z * factor)
    }
}
