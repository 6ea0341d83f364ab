//! One module for each command. A job takes its options, writes its files and returns a summary;
//! the terminal, `--json`, `summary.json` and the report all show that one value.

pub mod analyze;
pub mod compare;
pub mod export;
pub mod force;
pub mod import;
pub mod infer;
pub mod new;
pub mod optimize;
pub mod process;
pub mod rank;
pub mod ride;
pub mod road;
pub mod sample;
pub mod sensitivity;
pub mod tolerance;
pub mod tune;
pub mod tune_valve;
pub mod twin;

mod at_design;
mod common;
mod designs;
mod export_model;
mod highest_yield;
mod offer;
mod resume;
mod surrogate;

use std::ops::ControlFlow;

use search::{Observer, Progress};

use crate::report::terminal::shown;

pub use self::common::{Common, Saved, Summary};
pub use self::resume::Resume;

/// The most designs that one job evaluates.
const MOST_EVALUATIONS: usize = 20_000_000;

fn check_count(option: &str, count: usize) -> Result<usize, crate::Error> {
    match count {
        1..=MOST_EVALUATIONS => Ok(count),
        _ => Err(crate::Error::option(format!("make {option} between 1 and {MOST_EVALUATIONS}"))),
    }
}

/// An observer for work that evaluates no designs, and knows only the share that is done.
fn stage(observer: Observer, name: &'static str) -> impl FnMut(f64) -> ControlFlow<()> {
    move |done| observer(&Progress { stage: Some((name, done)), ..Progress::default() })
}

/// For a job that has nothing to show until it ends.
fn interrupted() -> crate::Error {
    crate::Error::NoResult("interrupted; nothing was written".to_owned())
}
