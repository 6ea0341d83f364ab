//! Magic Formula tires: versions 5.2, PAC2002, 6.1 and 6.2 from `.tir` files, or a [`SimpleTire`]
//! from a few numbers.
//!
//! Units are SI, and axes are ISO-W: x forward, y to the left and z up, at the contact point. A
//! positive slip angle gives a negative lateral force. The equations are those of *Tire and Vehicle
//! Dynamics* (Pacejka, third edition, section 4.3.2), with the slip angle taken as it is, and with
//! no turn slip.

mod coefficients;
mod curves;
mod formula;
mod simple;
mod tir;
mod tire;
mod warnings;

pub use coefficients::Coefficients;
pub use curves::{AtLoad, Curve, Sweep, TireCurves, TireFigures};
pub use formula::{Contact, Forces};
pub use simple::SimpleTire;
pub use tire::{Side, Tire, Version};
pub use warnings::Usage;
