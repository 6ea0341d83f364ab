//! Keyword arguments as a command with its options.

use jounce::cli::Command;
use jounce::input::{Error, Source};
use pyo3::prelude::*;
use serde_json::{Map, Value, json};

use crate::errors::{bad_argument, raised};

/// The command of these `words`, such as `twin fit`. An error names the argument at fault.
pub fn command(words: &str, arguments: &Bound<PyAny>) -> PyResult<Command> {
    let options: Map<String, Value> = pythonize::depythonize(arguments)?;
    parse(words, &options).map_err(|error| match at_fault(words, &options, &error) {
        Some(name) => bad_argument(name, error.message()),
        None => raised(Error::new(error.message().clone())),
    })
}

/// Options are read as a document is, so that a wrong value gets the same advice as in a file.
fn parse(words: &str, options: &Map<String, Value>) -> Result<Command, Error> {
    let nested = words.rsplit(' ').fold(json!(options), |inner, word| json!({ word: inner }));
    Source::from_value(&nested)?.parse()
}

/// The option that caused an `error`. Serde gives no key for one in a flattened group, so that is
/// found as the one without which the error goes away, or else changes.
fn at_fault<'a>(words: &str, options: &'a Map<String, Value>, error: &Error) -> Option<&'a str> {
    let key = error.key().and_then(|key| key.split('.').nth(words.split(' ').count()));
    let names = || options.keys().map(String::as_str);
    let error_without = |name: &str| {
        let mut others = options.clone();
        others.remove(name);
        parse(words, &others).err()
    };
    names()
        .find(|name| Some(*name) == key)
        .or_else(|| names().find(|name| error_without(name).is_none()))
        .or_else(|| names().find(|name| error_without(name).as_ref() != Some(error)))
}
