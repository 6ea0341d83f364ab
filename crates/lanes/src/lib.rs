//! Arithmetic that is written once, for one `f64` and for eight SIMD [`Lanes`].
//!
//! Code that computes with lanes must be inlined into a [`vectorized!`] block, or it loses the
//! CPU's features and runs slower than scalar code. So it is `#[inline(always)]`, and uses loops
//! in place of closures.

mod functions;
mod real;
mod vector;

pub use functions::{arctan, atan, atan2_deg, cos, cos_arctan, exp, ln, sin};
pub use real::{Lanes, Mask, Real};
pub use vector::{Mat3, Vec3, vec3};
