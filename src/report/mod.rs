//! The HTML reports: one offline file for each job.
//!
//! A job's report composes a `page::Page` from blocks. The files in `assets/` render any page.

mod analysis;
mod chart;
mod contest;
mod corner;
mod correlation;
mod export;
pub mod force;
mod lineup;
mod linkage;
pub(crate) mod loads;
mod markup;
mod optimization;
mod optimization_sections;
mod overlay;
mod page;
mod process;
mod quarter_car;
mod road;
mod sensitivity;
pub(crate) mod study_words;
mod surrogate;
mod table;
pub(crate) mod terminal;
mod tolerance;
mod tuned;
pub mod twin;
mod valve;

pub use analysis::analysis;
pub use contest::contest;
pub use correlation::correlation;
pub(crate) use correlation::{fitted_value, unidentified};
pub use export::{export, model_export};
pub use loads::design_loads;
pub use optimization::optimization;
pub use overlay::overlay;
pub use process::process;
pub use quarter_car::ride;
pub use road::road;
pub use sensitivity::sensitivity;
pub(crate) use table::{as_typed, significant};
pub use tolerance::tolerance;
pub(crate) use tolerance::{interval, percent};
pub use tuned::tuned;
pub use valve::valve;
