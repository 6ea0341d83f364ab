//! Models that a TOML document describes, and trained models that a JSON file holds.

use std::any::Any;
use std::collections::HashMap;
use std::path::PathBuf;

use jounce::damper::{ActiveDamper, Controller, ValveDamper};
use jounce::examples::Example;
use jounce::input::{self, Error, File, Model, Source};
use jounce::process::{Advisor, History};
use jounce::study::Study;
use jounce::suspension::Suspension;
use jounce::tuning::Ride;
use jounce::twin::Twin;
use jounce::vehicle::Vehicle;
use pyo3::prelude::*;
use pythonize::{depythonize, pythonize};
use serde_json::Value;

use crate::errors::{raised, refusal};
use crate::files::{self, Given, Listed};
use crate::outcome::Outcome;

/// An [`input::Document`] of any type.
trait AnyDocument: Any + Send + Sync {
    fn value(&self, key: &str) -> Result<Option<Value>, Error>;
}

impl<D: input::Document + Send + Sync + 'static> AnyDocument for D {
    fn value(&self, key: &str) -> Result<Option<Value>, Error> {
        self.get(key)
    }
}

/// What differs between the types of document.
struct Kind {
    make: fn(&Source) -> Result<Box<dyn AnyDocument>, Error>,
    links: &'static [&'static str],
    table_links: &'static [&'static str],
    row_links: &'static [&'static str],
}

impl Kind {
    fn named(name: &str) -> PyResult<Self> {
        Ok(match name {
            "suspension" => Self::of::<Suspension>(),
            "study" => Self::of::<Study>(),
            "vehicle" => Self::of::<Vehicle>(),
            "ride" => Self::of::<Ride>(),
            "process" => Self::of::<History>(),
            "valve_damper" => Self::of::<ValveDamper>(),
            "active_damper" => Self::of::<ActiveDamper>(),
            _ => return Err(refusal(format!("there is no kind of document `{name}`"))),
        })
    }

    fn of<D: input::Document + Send + Sync + 'static>() -> Self {
        Self {
            make: |source| Ok(Box::new(D::from_source(source)?)),
            links: D::LINKS,
            table_links: D::TABLE_LINKS,
            row_links: D::ROW_LINKS,
        }
    }
}

/// A checked model with its document. It never changes; a change makes another.
#[pyclass(frozen, module = "jounce._native")]
pub struct Document {
    model: Box<dyn AnyDocument>,
    source: Source,
}

impl Document {
    /// The model, if it is of this type.
    pub fn model<D: Any>(&self) -> PyResult<&D> {
        let model: &dyn Any = &*self.model;
        model.downcast_ref().ok_or_else(|| refusal("this is another kind of document"))
    }
}

#[pymethods]
impl Document {
    /// Reads the file at `path`, which may be among the `files`. If the user's own `text` is given,
    /// that stands there, and errors quote its lines.
    #[new]
    #[pyo3(signature = (kind, path, files: "dict[str, bytes]", text))]
    fn new(
        py: Python,
        kind: &str,
        path: PathBuf,
        files: Given,
        text: Option<String>,
    ) -> PyResult<Self> {
        let (kind, memory) = (Kind::named(kind)?, files::in_memory(files));
        let read = || {
            let source = match text {
                Some(text) => Source::new(path, text)?,
                None => Source::open(&memory.open(path))?,
            };
            Ok::<_, Error>(Self { model: (kind.make)(&source)?, source })
        };
        py.detach(read).map_err(raised)
    }

    /// The document's TOML, with its comments.
    #[getter]
    fn text(&self) -> &str {
        self.source.text()
    }

    /// The value at a dotted key, or `None`. The empty key gives the whole document.
    fn get<'py>(&self, py: Python<'py>, key: &str) -> PyResult<Bound<'py, PyAny>> {
        let value =
            if key.is_empty() { self.source.parse().map(Some) } else { self.model.value(key) };
        Ok(pythonize(py, &value.map_err(raised)?)?)
    }

    /// The text of a file that the document names, if that is a TOML document too.
    fn linked_toml(&self, name: PathBuf) -> Option<String> {
        Some(Source::open(&self.source.linked(name)).ok()?.text().to_owned())
    }

    /// A suspension's analysis. It is too quick to be worth a job's thread.
    fn analyze(&self, py: Python) -> PyResult<Outcome> {
        let suspension: &Suspension = self.model()?;
        Ok(py.detach(|| suspension.analyze()).into())
    }
}

/// The keys of a kind of document that name files, each with what it takes: a `"table"`, a table or
/// its `"rows"`, or any other `"file"`.
#[pyfunction]
pub fn links(kind: &str) -> PyResult<HashMap<&'static str, &'static str>> {
    let kind = Kind::named(kind)?;
    let takes = |key| match (kind.row_links.contains(key), kind.table_links.contains(key)) {
        (true, _) => "rows",
        (false, true) => "table",
        (false, false) => "file",
    };
    Ok(kind.links.iter().map(|key| (*key, takes(key))).collect())
}

/// A dictionary of plain values as TOML.
#[pyfunction]
pub fn to_toml(table: &Bound<PyAny>) -> PyResult<String> {
    Ok(Source::from_value(&plain(table)?).map_err(raised)?.text().to_owned())
}

/// TOML with dotted keys set, or removed where their value is `None`. Its comments are kept.
#[pyfunction]
pub fn edited_toml(text: String, changes: Vec<(String, Bound<PyAny>)>) -> PyResult<String> {
    let mut source = Source::new("", text).map_err(raised)?;
    for (key, value) in changes {
        let changed = match plain(&value)? {
            Value::Null => source.remove(&key),
            value => source.set(&key, value),
        };
        changed.map_err(raised)?;
    }
    Ok(source.text().to_owned())
}

fn plain(value: &Bound<PyAny>) -> PyResult<Value> {
    depythonize(value).map_err(|cause| refusal(format!("this has no form in TOML: {cause}")))
}

/// The files of an example.
#[pyfunction]
pub fn example(name: &str) -> PyResult<Listed> {
    Ok(files::listed(&Example::named(name, 0).map_err(raised)?.in_memory()))
}

/// The checked JSON of the trained model at `path`. Its `kind` is the name of its stored file.
#[pyfunction]
#[pyo3(signature = (kind, path, files: "dict[str, bytes]"))]
pub fn stored_model(kind: &str, path: PathBuf, files: Given) -> PyResult<String> {
    fn read<M: Model + serde::Serialize>(file: &File) -> PyResult<String> {
        Ok(input::versioned(&M::open(file).map_err(raised)?))
    }
    let file = files::in_memory(files).open(path);
    match kind {
        Twin::FILE => read::<Twin>(&file),
        Controller::FILE => read::<Controller>(&file),
        Advisor::FILE => read::<Advisor>(&file),
        _ => Err(refusal(format!("there is no kind of model `{kind}`"))),
    }
}
