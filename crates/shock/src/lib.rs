//! A car's damper as its file names it. The quarter car and the whole car both take theirs from here.
//!
//! | The file gives | Type |
//! |---|---|
//! | Low- and high-speed rates in bump and rebound | [`FourRates`] |
//! | Force against velocity | [`DynoTable`] |
//! | A physical model or a twin, and what commands it | [`DamperTable`], which makes a [`CommandedDamper`] |

mod commanded;
mod dyno;
mod export;
mod four_rates;
mod law;
mod model;

pub use commanded::{CommandedDamper, DamperTable, NamedFiles};
pub use dyno::{DynoTable, dyno_csv, dyno_rows};
pub use four_rates::{FourRates, RatioRange};
pub use law::{Agent, ValveLaw};
pub use model::{DamperFile, DamperModel};
