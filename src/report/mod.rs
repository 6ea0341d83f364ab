//! The HTML reports: one offline file for each job.
//!
//! A job's report composes a [`page::Page`] from blocks. The files in `assets/` render any page.

mod analysis;
mod chart;
mod comparison;
mod contest;
mod corner;
mod export;
pub mod force;
mod lineup;
mod linkage;
mod markup;
mod optimization;
mod page;
mod process;
mod quarter_car;
mod road;
mod sensitivity;
mod surrogate;
mod table;
pub(crate) mod terminal;
mod tolerance;
mod tuned;
pub mod twin;
mod valve;

pub use analysis::analysis;
pub(crate) use contest::contest;
pub use export::{export, model_export};
pub(crate) use optimization::optimization;
pub(crate) use process::process;
pub use quarter_car::ride;
pub use road::road;
pub(crate) use sensitivity::sensitivity;
pub(crate) use table::significant;
pub(crate) use tolerance::{interval, percent, tolerance};
pub use tuned::tuned;
pub use valve::valve;
