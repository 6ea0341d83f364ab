//! The native part of the Python package. `python/jounce/_native.pyi` is generated from it.
//!
//! Each kind of thing crosses to Python in one way: a model with a TOML file as a `Document`, a
//! call as a `Job`, and a result in memory as an `Outcome`.

mod arrays;
mod calls;
mod document;
mod environments;
mod errors;
mod files;
mod job;
mod options;
mod outcome;
mod pool;
mod results;

use pyo3::prelude::*;

/// The native part of Jounce. Its names may change in any release.
#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        arrays::{Designs, k_levels},
        document::{Document, edited_toml, example, links, stored_model, to_toml},
        environments::{Drive, Rig},
        job::Job,
        outcome::{Outcome, Summary},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// The `jounce` command, from its arguments to its exit status.
    #[pyfunction]
    fn main(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| jounce::cli::main(arguments))
    }

    /// Runs one simulation on this machine, for a job on another.
    #[pyfunction]
    fn run_task(py: Python, task: &str) -> PyResult<String> {
        Ok(py.detach(|| jounce::study::run_task(task))?)
    }

    /// The advice for an unknown name: the nearest known one, or else the list of them.
    #[pyfunction]
    fn did_you_mean(name: &str, known: Vec<String>) -> String {
        jounce::input::did_you_mean(name, known)
    }
}
