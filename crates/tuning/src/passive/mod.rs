//! The search for a passive damper's four rates, in a quarter car or on both axles of a whole car.

mod front;
mod outcome;
mod quarter_car;
mod rewrite;
mod rig;
mod search;
mod space;
mod whole_car;

pub use self::outcome::{DamperDesign, DamperFigures, DamperTuning, TunedDamper};
pub(crate) use self::quarter_car::QuarterCar;
pub(crate) use self::rig::Rig;
pub use self::rig::{BestFile, DamperGoal, RideQuality};
pub(crate) use self::whole_car::WholeCar;
