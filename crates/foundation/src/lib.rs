//! What every part of Jounce must define the same way.

pub mod frame;
pub mod lookup;
pub mod progress;
pub mod random;
pub mod statistics;
pub mod units;
