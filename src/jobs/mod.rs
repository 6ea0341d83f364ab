//! One module for each command. A job takes its options, writes its files and returns a summary;
//! the terminal, `--json`, `summary.json` and the report all show that one value.

pub mod analyze;
pub mod compare;
pub mod correlate;
pub mod draft;
pub mod drive;
pub mod edit;
pub mod export;
pub mod force;
pub mod handling;
pub mod import;
pub mod infer;
pub mod loads;
pub mod new;
pub mod optimize;
pub mod overlay;
pub mod process;
pub mod rank;
pub mod ride;
pub mod road;
pub mod sample;
pub mod sensitivity;
pub mod tire;
pub mod tolerance;
pub mod tune;
pub mod tune_passive;
pub mod tune_valve;
pub mod twin;

mod at_design;
mod common;
mod export_model;
mod resume;

use self::common::save_result;
pub use self::common::{Common, Saved, Summary};
pub use self::resume::Resume;

/// For a job that has nothing to show until it ends.
fn interrupted() -> crate::Error {
    crate::Error::NoResult("interrupted; nothing was written".to_owned())
}
