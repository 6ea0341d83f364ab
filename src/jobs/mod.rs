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
mod designs;
mod export_model;
mod highest_yield;
mod offer;
mod resume;
mod surrogate;

use std::fmt::Display;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use search::{Observer, Progress};
use serde::Serialize;

pub use self::resume::Resume;

/// The options that every job takes.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Common {
    /// Where the results go. Without it, a fresh name in the current folder is picked
    #[arg(long, global = true, value_name = "PATH")]
    pub out: Option<PathBuf>,
    /// The same seed gives the same result, on any number of threads
    #[arg(long, global = true, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// What carries out an outside simulator's work, if this process does not.
    #[arg(skip)]
    pub delegate: Option<Arc<dyn study::Delegate>>,
}

/// What a job returns.
pub trait Summary: Serialize + Display {
    /// What the user should know before trusting the result.
    fn warnings(&self) -> &[String] {
        &[]
    }

    /// Why the result is not a full one, if it is not.
    fn shortfall(&self) -> Option<String> {
        None
    }
}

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

/// A number for a terminal: three decimals, or a word for NaN.
fn shown(value: f64) -> String {
    if value.is_nan() {
        "undefined".to_owned()
    } else {
        format!("{:.3}", (value * 1e3).round() / 1e3 + 0.0)
    }
}
