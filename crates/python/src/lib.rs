//! The native part of the Python package. `python/jounce/_native.pyi` gives its types.

mod arrays;
mod environments;
mod job;

use std::ffi::OsString;

use jounce::Error;
use pyo3::prelude::*;

mod errors {
    pyo3::import_exception!(jounce.errors, InputError);
    pyo3::import_exception!(jounce.errors, OutputError);
    pyo3::import_exception!(jounce.errors, NoResultError);
}

fn raised(error: impl Into<Error>) -> PyErr {
    match error.into() {
        error @ Error::Input(_) => errors::InputError::new_err(error.to_string()),
        error @ Error::Output { .. } => errors::OutputError::new_err(error.to_string()),
        Error::NoResult(cause) => errors::NoResultError::new_err(cause),
    }
}

fn refusal(advice: impl Into<String>) -> PyErr {
    errors::InputError::new_err(advice.into())
}

/// The `jounce` command, from its arguments to its exit status.
#[pyfunction]
fn main(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| jounce::cli::main(arguments))
}

/// A JSON object as TOML.
#[pyfunction]
fn to_toml(json: &str) -> PyResult<String> {
    let value: serde_json::Value =
        serde_json::from_str(json).map_err(|cause| refusal(cause.to_string()))?;
    Ok(jounce::input::Source::from_value(&value).map_err(raised)?.text().to_owned())
}

/// Runs one simulation on this machine, for a job on another.
#[pyfunction]
fn run_task(py: Python, task: &str) -> PyResult<String> {
    Ok(py.detach(|| jounce::study::run_task(task))?)
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        arrays::{Study, k_levels},
        environments::{Drive, Rig},
        job::Job,
        main, run_task, to_toml,
    };

    #[pymodule_export]
    const SCRIPTS: [&str; 8] = jounce::study::SCRIPTS;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
