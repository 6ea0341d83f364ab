//! A result of any type, as Python reads it. Each view of it is made only when it is asked for.

use std::path::{Path, PathBuf};

use jounce::Error;
use jounce::cli::{Shown, shown};
use jounce::foundation::frame::{Frame, Values};
use jounce::jobs::{self, Saved, Summary as _};
use numpy::PyArray1;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::errors::raised;
use crate::files::Listed;
use crate::pool::on_every_core;

/// Stands for the folder of a result that has none.
const NOWHERE: &str = "<not saved>";

/// One of the library's results.
pub trait Computed: Send + Sync + 'static {
    /// What its job returns.
    type Summary: jobs::Summary;

    /// That summary, with its figures [`unsaved`].
    fn summary(&self) -> Self::Summary;

    /// Writes what its job writes.
    fn save(&self, out: Option<&Path>) -> Result<Self::Summary, Error>;

    /// The tables that its job writes.
    fn frames(&self) -> Vec<(String, Frame)> {
        Vec::new()
    }

    /// Its designs' curves beside their bands.
    fn curves(&self) -> Option<Frame> {
        None
    }

    /// Its report's HTML.
    fn report(&self) -> Option<String> {
        None
    }

    /// The files that another job can take from it: designs, and trained models. The chief one is first.
    fn products(&self) -> Listed {
        Vec::new()
    }
}

/// A summary's figures, with no folder.
pub fn unsaved<Figures>(figures: Figures) -> Saved<Figures> {
    Saved { out: NOWHERE.into(), figures }
}

/// A [`Computed`] of any type.
trait AnyResult: Send + Sync {
    fn cautions(&self) -> (Vec<String>, Option<String>);
    fn shown(&self) -> Result<Shown, Error>;
    fn saved(&self, out: Option<&Path>) -> Result<Shown, Error>;
    fn frames(&self) -> Vec<(String, Frame)>;
    fn curves(&self) -> Option<Frame>;
    fn report(&self) -> Option<String>;
    fn products(&self) -> Listed;
}

impl<C: Computed> AnyResult for C {
    fn cautions(&self) -> (Vec<String>, Option<String>) {
        let summary = self.summary();
        (summary.warnings().into(), summary.shortfall())
    }

    fn shown(&self) -> Result<Shown, Error> {
        shown(Ok(self.summary()))
    }

    fn saved(&self, out: Option<&Path>) -> Result<Shown, Error> {
        shown(self.save(out))
    }

    fn frames(&self) -> Vec<(String, Frame)> {
        Computed::frames(self)
    }

    fn curves(&self) -> Option<Frame> {
        Computed::curves(self)
    }

    fn report(&self) -> Option<String> {
        Computed::report(self)
    }

    fn products(&self) -> Listed {
        Computed::products(self)
    }
}

/// A job's summary.
#[pyclass(frozen, get_all, module = "jounce._native")]
pub struct Summary {
    /// One object.
    json: String,
    /// For a terminal.
    text: String,
    /// What to know before trusting the result.
    warnings: Vec<String>,
    /// Why the result is not a full one, if it is not.
    shortfall: Option<String>,
}

impl From<Shown> for Summary {
    fn from(Shown { json, text, warnings, shortfall }: Shown) -> Self {
        Self { json, text, warnings, shortfall }
    }
}

/// Each column's name, with an array of its numbers or a list of its texts.
pub type Columns = Vec<(String, Py<PyAny>)>;

/// A table's columns, whose numbers move to NumPy without a copy.
pub fn columns(py: Python, frame: Frame) -> PyResult<Columns> {
    let column = |(name, values)| {
        let values = match values {
            Values::Numbers(values) => PyArray1::from_vec(py, values).into_py_any(py),
            Values::Integers(values) => PyArray1::from_vec(py, values).into_py_any(py),
            Values::Texts(values) => values.into_py_any(py),
        };
        Ok((name, values?))
    };
    frame.into_columns().into_iter().map(column).collect()
}

/// A result in memory.
#[pyclass(frozen, module = "jounce._native")]
pub struct Outcome(Box<dyn AnyResult>);

impl<C: Computed> From<C> for Outcome {
    fn from(result: C) -> Self {
        Self(Box::new(result))
    }
}

#[pymethods]
impl Outcome {
    /// Its warnings, and why it is not a full result if it is not.
    fn cautions(&self) -> (Vec<String>, Option<String>) {
        self.0.cautions()
    }

    /// Its summary. The text lacks the lines that say where files are.
    fn summary(&self) -> PyResult<Summary> {
        let shown = self.0.shown().map_err(raised)?;
        let lines: Vec<_> = shown.text.lines().filter(|line| !line.contains(NOWHERE)).collect();
        Ok(Shown { text: lines.join("\n").trim_end().to_owned(), ..shown }.into())
    }

    /// Writes it to `out`, or to a fresh name.
    fn save(&self, py: Python, out: Option<PathBuf>) -> PyResult<Summary> {
        let saved = on_every_core(py, || self.0.saved(out.as_deref()))?;
        Ok(saved.map_err(raised)?.into())
    }

    /// Each table's name and columns.
    fn tables(&self, py: Python) -> PyResult<Vec<(String, Columns)>> {
        let frames = on_every_core(py, || self.0.frames())?;
        frames.into_iter().map(|(name, frame)| Ok((name, columns(py, frame)?))).collect()
    }

    /// Its designs' curves beside their bands, if it has designs.
    fn curves(&self, py: Python) -> PyResult<Option<Columns>> {
        let frame = on_every_core(py, || self.0.curves())?;
        frame.map(|frame| columns(py, frame)).transpose()
    }

    /// Its report's HTML, if it has one.
    fn report(&self, py: Python) -> PyResult<Option<String>> {
        on_every_core(py, || self.0.report())
    }

    /// The name and contents of each design and trained model in it. The chief one is first.
    fn products(&self) -> Listed {
        self.0.products()
    }
}
