//! A number that is one `f64`, or a SIMD register with a design or a wheel in each lane.

use std::ops::{Add, Div, Mul, Neg, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, mask64x8};

/// A bit for each lane.
pub type Mask = u32;

/// The arithmetic that the models need. Lanes never branch: a comparison gives a [`Mask`], and
/// [`Self::select`] chooses by it.
pub trait Real:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    /// How many values one number holds.
    const LANES: usize;
    /// The mask of every lane.
    const ALL: Mask = (1 << Self::LANES) - 1;

    /// A constant in every lane. It takes `self` because lanes need the CPU's token.
    fn splat(self, value: f64) -> Self;
    /// `self + a * b`, fused where the CPU can.
    fn add_product(self, a: Self, b: Self) -> Self;
    /// The square root.
    fn sqrt(self) -> Self;
    /// The size.
    fn abs(self) -> Self;
    /// The smaller of two numbers that are not NaN.
    fn min(self, other: Self) -> Self;
    /// The larger of two numbers that are not NaN.
    fn max(self, other: Self) -> Self;
    /// The size of `self` with the sign of `other`.
    fn copysign(self, other: Self) -> Self;
    /// The lanes in which `self < other`; never one with a NaN.
    fn less_than(self, other: Self) -> Mask;
    /// `self` in the lanes of `mask`, and `other` in the rest.
    fn select(self, mask: Mask, other: Self) -> Self;
    /// Each lane's value, for work that has no SIMD form.
    fn lanes(&self) -> &[f64];
    /// The same values, to change.
    fn lanes_mut(&mut self) -> &mut [f64];
    /// Runs `work` with this type's CPU features on. Use [`vectorized!`](crate::vectorized).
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

    /// The sum with a constant.
    #[inline(always)]
    fn plus(self, term: f64) -> Self {
        self + self.splat(term)
    }

    /// One over it.
    #[inline(always)]
    fn inverse(self) -> Self {
        self.splat(1.0) / self
    }

    /// The number, or zero where it is negative.
    #[inline(always)]
    fn positive_part(self) -> Self {
        self.max(self.splat(0.0))
    }

    /// The nearest number between two limits.
    #[inline(always)]
    fn within(self, least: Self, most: Self) -> Self {
        self.max(least).min(most)
    }

    /// A number with the first of these values, one in each lane. It takes `self` for the CPU's token.
    #[inline(always)]
    fn load(mut self, values: &[f64]) -> Self {
        self.lanes_mut().copy_from_slice(&values[..Self::LANES]);
        self
    }

    /// A number with the value that a function gives for each lane. Like [`Self::splat`], it takes
    /// `self` for the CPU's token alone.
    #[inline(always)]
    fn with_lanes(mut self, mut value: impl FnMut(usize) -> f64) -> Self {
        for (lane, own) in self.lanes_mut().iter_mut().enumerate() {
            *own = value(lane);
        }
        self
    }
}

/// Compiles a block with the CPU features of the number given.
#[macro_export]
macro_rules! vectorized {
    ($number:expr, $work:block) => {
        $number.with_features(
            #[inline(always)]
            || $work,
        )
    };
}

impl Real for f64 {
    const LANES: usize = 1;

    #[inline(always)]
    fn splat(self, value: f64) -> Self {
        value
    }

    #[inline(always)]
    fn add_product(self, a: Self, b: Self) -> Self {
        self + a * b
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        f64::sqrt(self)
    }

    #[inline(always)]
    fn abs(self) -> Self {
        f64::abs(self)
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        f64::min(self, other)
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        f64::max(self, other)
    }

    #[inline(always)]
    fn copysign(self, other: Self) -> Self {
        f64::copysign(self, other)
    }

    #[inline(always)]
    fn less_than(self, other: Self) -> Mask {
        Mask::from(self < other)
    }

    #[inline(always)]
    fn select(self, mask: Mask, other: Self) -> Self {
        if mask & 1 == 1 { self } else { other }
    }

    #[inline(always)]
    fn lanes(&self) -> &[f64] {
        std::slice::from_ref(self)
    }

    #[inline(always)]
    fn lanes_mut(&mut self) -> &mut [f64] {
        std::slice::from_mut(self)
    }

    #[inline(always)]
    fn with_features<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

/// Eight lanes on any CPU. Fewer leave it waiting on a solver's chains of operations; more overflow the
/// first-level cache.
#[derive(Clone, Copy)]
pub struct Lanes<S: Simd>(f64x8<S>, S);

impl<S: Simd> Lanes<S> {
    /// Zero in every lane.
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
    fn abs(self) -> Self {
        Self(self.0.abs(), self.1)
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1)
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0), self.1)
    }

    #[inline(always)]
    fn copysign(self, other: Self) -> Self {
        Self(self.0.copysign(other.0), self.1)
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
