//! The solver's number: one design's `f64`, or a SIMD register with a design in each lane.

use std::ops::{Add, Div, Mul, Neg, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, mask64x8};

/// A bit for each lane.
pub(crate) type Mask = u32;

/// The arithmetic that the solver needs. Lanes never branch: a comparison gives a [`Mask`], and
/// [`Self::select`] chooses by it.
pub(crate) trait Real:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    /// How many designs one number holds.
    const LANES: usize;
    /// The mask of every lane.
    const ALL: Mask = (1 << Self::LANES) - 1;

    /// A constant in every lane. It takes `self` because lanes need the CPU's token.
    fn splat(self, value: f64) -> Self;
    /// `self + a * b`, fused where the CPU can.
    fn add_product(self, a: Self, b: Self) -> Self;
    fn sqrt(self) -> Self;
    /// The lanes in which `self < other`; never one with a NaN.
    fn less_than(self, other: Self) -> Mask;
    /// `self` in the lanes of `mask`, and `other` in the rest.
    fn select(self, mask: Mask, other: Self) -> Self;
    /// Each lane's value, for work that has no SIMD form.
    fn lanes(&self) -> &[f64];
    fn lanes_mut(&mut self) -> &mut [f64];
    /// Runs `work` with this type's CPU features on. Use [`vectorized!`].
    fn with_features<R>(self, work: impl FnOnce() -> R) -> R;

    /// `self - a * b`.
    #[inline(always)]
    fn sub_product(self, a: Self, b: Self) -> Self {
        self.add_product(-a, b)
    }

    /// The product with a constant.
    #[inline(always)]
    fn times(self, factor: f64) -> Self {
        self * self.splat(factor)
    }

    #[inline(always)]
    fn inverse(self) -> Self {
        self.splat(1.0) / self
    }
}

/// Compiles a block with the CPU features of the number given.
macro_rules! vectorized {
    ($number:expr, $work:block) => {
        $number.with_features(
            #[inline(always)]
            || $work,
        )
    };
}
pub(crate) use vectorized;

impl Real for f64 {
    const LANES: usize = 1;

    fn splat(self, value: f64) -> Self {
        value
    }

    fn add_product(self, a: Self, b: Self) -> Self {
        self + a * b
    }

    fn sqrt(self) -> Self {
        f64::sqrt(self)
    }

    fn less_than(self, other: Self) -> Mask {
        Mask::from(self < other)
    }

    fn select(self, mask: Mask, other: Self) -> Self {
        if mask & 1 == 1 { self } else { other }
    }

    fn lanes(&self) -> &[f64] {
        std::slice::from_ref(self)
    }

    fn lanes_mut(&mut self) -> &mut [f64] {
        std::slice::from_mut(self)
    }

    fn with_features<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

/// Eight lanes on any CPU. Fewer leave it waiting on the elimination's chains; more overflow the
/// first-level cache.
#[derive(Clone, Copy)]
pub(crate) struct Lanes<S: Simd>(f64x8<S>, S);

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self(f64x8::splat(simd, 0.0), simd)
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl<S: Simd> $operator for Lanes<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0), self.1)
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div);

impl<S: Simd> Neg for Lanes<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0, self.1)
    }
}

impl<S: Simd> Real for Lanes<S> {
    const LANES: usize = 8;

    #[inline(always)]
    fn splat(self, value: f64) -> Self {
        Self(f64x8::splat(self.1, value), self.1)
    }

    #[inline(always)]
    fn add_product(self, a: Self, b: Self) -> Self {
        Self(a.0.mul_add(b.0, self.0), self.1)
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(self.0.sqrt(), self.1)
    }

    #[inline(always)]
    fn less_than(self, other: Self) -> Mask {
        self.0.simd_lt(other.0).to_bitmask() as Mask
    }

    #[inline(always)]
    fn select(self, mask: Mask, other: Self) -> Self {
        Self(mask64x8::from_bitmask(self.1, mask.into()).select(self.0, other.0), self.1)
    }

    #[inline(always)]
    fn lanes(&self) -> &[f64] {
        self.0.as_slice()
    }

    #[inline(always)]
    fn lanes_mut(&mut self) -> &mut [f64] {
        self.0.as_mut_slice()
    }

    #[inline(always)]
    fn with_features<R>(self, work: impl FnOnce() -> R) -> R {
        self.1.vectorize(work)
    }
}

/// `atan(y / x)` for `x > 0`, from Gauss's continued fraction, since lanes have no arctangent.
/// The error is below 1e-15 up to 22°, 3e-11 at 45° and 1e-6 at 60°. Callers pass half angles.
#[inline(always)]
pub(crate) fn atan<T: Real>(y: T, x: T) -> T {
    const FRACTION: [[f64; 8]; 2] = convergent(14);
    let ratio = y / x;
    let square = ratio * ratio;
    let [mut numerator, mut denominator] = [x.splat(FRACTION[0][7]), x.splat(FRACTION[1][7])];
    for power in (0..7).rev() {
        numerator = x.splat(FRACTION[0][power]).add_product(numerator, square);
        denominator = x.splat(FRACTION[1][power]).add_product(denominator, square);
    }
    ratio * numerator / denominator
}

/// The angle of `(x, y)` from the x axis, in degrees.
#[inline(always)]
pub(crate) fn atan2_deg<T: Real>(y: T, x: T) -> T {
    // Each halving of the angle replaces x by x + |(x, y)|.
    let half = x + (y * y).add_product(x, x).sqrt();
    atan(y, half + (y * y).add_product(half, half).sqrt()).times(4.0_f64.to_degrees())
}

/// The numerator and denominator, in powers of t², of `atan(t) / t = 1/(1 + t²/(3 + 4t²/(5 + …)))`.
const fn convergent(levels: usize) -> [[f64; 8]; 2] {
    // The convergents obey `next = (2 level + 1) newer + level² t² older`. A const fn has no `for`.
    let mut older = [[0.0; 8]; 2];
    let mut newer = [[0.0; 8]; 2];
    (older[1][0], newer[0][0], newer[1][0]) = (1.0, 1.0, 1.0);
    let mut level = 1;
    while level < levels {
        let mut next = [[0.0; 8]; 2];
        let mut entry = 0;
        while entry < 16 {
            let part = entry / 8;
            let power = entry % 8;
            next[part][power] = (2 * level + 1) as f64 * newer[part][power];
            if power > 0 {
                next[part][power] += (level * level) as f64 * older[part][power - 1];
            }
            entry += 1;
        }
        (older, newer) = (newer, next);
        level += 1;
    }
    newer
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_arctangent_matches_the_standard_library() {
        for degrees in -179_i32..=179 {
            let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
            assert!(
                (atan2_deg(7.0 * sin, 7.0 * cos) - f64::from(degrees)).abs() < 1e-8,
                "{degrees}"
            );
            let bound = match degrees.abs() {
                0..=22 => 1e-15,
                23..=45 => 3e-11,
                46..=60 => 1e-6,
                _ => continue,
            };
            assert!((atan(sin, cos) - sin.atan2(cos)).abs() < bound, "{degrees}");
        }
    }
}
