//! The two precisions that networks come in, and arithmetic on them that vectorizes.

use std::f64::consts::{LN_2, LOG2_E};

/// Runs plain loops compiled for this processor's widest vectors. Whatever they call must be
/// inlined, or it falls back to the baseline instructions.
macro_rules! vectorized {
    ($loops:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), _ => $loops)
    };
}
pub(crate) use vectorized;

/// `f32` or `f64`.
pub trait Real: faer::traits::RealField + Copy + Default + Into<f64> {
    /// The bits of the significand that are stored.
    const FRACTION_BITS: u32;

    /// The value of this precision that is nearest to `value`.
    fn of(value: f64) -> Self;

    /// The size, without the sign.
    fn abs(self) -> Self;

    /// The square root.
    fn sqrt(self) -> Self;

    /// 2ⁿ, where the lowest bits of `self` hold the integer n.
    fn two_to_the_low_bits(self) -> Self;
}

macro_rules! real {
    ($float:ty) => {
        impl Real for $float {
            const FRACTION_BITS: u32 = Self::MANTISSA_DIGITS - 1;

            #[inline(always)]
            fn of(value: f64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn abs(self) -> Self {
                self.abs()
            }

            #[inline(always)]
            fn sqrt(self) -> Self {
                self.sqrt()
            }

            #[inline(always)]
            fn two_to_the_low_bits(self) -> Self {
                let exponent = self.to_bits() << Self::FRACTION_BITS;
                Self::from_bits(exponent.wrapping_add(Self::to_bits(1.0)))
            }
        }
    };
}
real!(f32);
real!(f64);

/// 1/(i + 1)!, the coefficients of (eʳ − 1)/r.
const SERIES: [f64; 13] = {
    let (mut series, mut i) = ([1.0; 13], 1);
    while i < series.len() {
        series[i] = series[i - 1] / (i + 1) as f64;
        i += 1;
    }
    series
};

/// eˣ − 1 with no branch or call. x is held within ±40, where tanh and the logistic have
/// saturated in either precision.
#[inline(always)]
pub fn exp_m1<T: Real>(x: T) -> T {
    // The leading bits of ln 2: few enough that a multiple of it is exact.
    const LN_2_HIGH: f64 = 0.693359375;
    let x = if x > T::of(40.0) { T::of(40.0) } else { x };
    let x = if x < T::of(-40.0) { T::of(-40.0) } else { x };
    // x = n ln 2 + r. Adding this number rounds to an integer, and leaves it in the low bits.
    let rounder = T::of((3_u64 << (T::FRACTION_BITS - 1)) as f64);
    let rounded = x * T::of(LOG2_E) + rounder;
    let n = rounded - rounder;
    let r = x - n * T::of(LN_2_HIGH) - n * T::of(LN_2 - LN_2_HIGH);
    let mut sum = T::zero();
    for &coefficient in SERIES[..if T::FRACTION_BITS < 32 { 7 } else { 13 }].iter().rev() {
        sum = (sum + T::of(coefficient)) * r;
    }
    // eˣ − 1 = 2ⁿ(eʳ − 1) + (2ⁿ − 1), where `sum` is eʳ − 1.
    let scale = rounded.two_to_the_low_bits();
    scale * sum + (scale - T::one())
}
