//! The library's errors as Python's exceptions, in Python's words.

use jounce::Error;
use jounce::input::Wording;
use pyo3::prelude::*;

pyo3::import_exception!(jounce.errors, InputError);
pyo3::import_exception!(jounce.errors, OutputError);
pyo3::import_exception!(jounce.errors, NoResultError);

/// Options are keyword arguments here, and commands are functions.
pub const WORDING: Wording = Wording {
    option: |name, example| {
        let name = identifier(name);
        match example.map(|example| (example, example.split_once('='))) {
            None => format!("`{name}`"),
            Some((_, Some((key, value)))) => format!("`{name}={{{key:?}: {value:?}}}`"),
            Some((number, _)) if number.parse::<f64>().is_ok() => format!("`{name}={number}`"),
            Some((text, _)) => format!("`{name}={text:?}`"),
        }
    },
    command: |words| {
        format!("`jounce.{}`", words.split(' ').map(identifier).collect::<Vec<_>>().join("."))
    },
};

/// An option's or a command's name in Python, where a keyword takes an underscore after it.
fn identifier(name: &str) -> String {
    match name {
        "class" | "import" => format!("{name}_"),
        _ => name.replace('-', "_"),
    }
}

/// The exception for one of the library's errors.
pub fn raised(error: impl Into<Error>) -> PyErr {
    match error.into() {
        Error::Input(error) => InputError::new_err((
            error.worded(WORDING),
            error.argument().map(identifier),
            error.file().map(|path| path.as_os_str().to_owned()),
            error.key().map(String::from),
            error.location().map(|location| location.line),
            error.part().map(String::from),
        )),
        error @ Error::Output { .. } => OutputError::new_err(error.to_string()),
        Error::NoResult(cause) => NoResultError::new_err(cause),
    }
}

/// The exception for an argument that cannot be used.
pub fn bad_argument(name: &str, advice: impl std::fmt::Display) -> PyErr {
    let name = identifier(name);
    InputError::new_err((format!("`{name}`: {advice}"), name))
}

/// The exception for bad input that has no place.
pub fn refusal(advice: impl Into<String>) -> PyErr {
    InputError::new_err(advice.into())
}
