//! Work on NumPy arrays, with no files between.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use jounce::input::Source;
use jounce::search::{Problem, rank};
use numpy::{PyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use rayon::ThreadPool;

use crate::{raised, refusal};

/// The designs between two looks for Ctrl-C.
const BLOCK: usize = 8192;

/// Does work on every core, with Python's lock released. A forked process has none of its parent's
/// threads, so it gets a pool of its own.
fn on_every_core<R: Send>(py: Python, work: impl FnOnce() -> R + Send) -> PyResult<R> {
    static POOL: Mutex<Option<(u32, Arc<ThreadPool>)>> = Mutex::new(None);
    let mut held = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    let pool = match &*held {
        Some((process, pool)) if *process == std::process::id() => pool.clone(),
        _ => {
            let pool = rayon::ThreadPoolBuilder::new()
                .build()
                .map_err(|cause| raised(jounce::Error::NoResult(cause.to_string())))?;
            let pool = Arc::new(pool);
            std::mem::forget(held.replace((std::process::id(), pool.clone())));
            pool
        }
    };
    drop(held);
    Ok(py.detach(|| pool.install(work)))
}

/// The k of each row of objectives that are minimized.
#[pyfunction]
pub fn k_levels<'py>(
    py: Python<'py>,
    objectives: PyReadonlyArray2<f64>,
) -> PyResult<Bound<'py, PyArray1<i32>>> {
    let (values, width) = (objectives.as_slice()?, objectives.shape()[1]);
    if !(1..=rank::MOST_OBJECTIVES).contains(&width) || values.iter().any(|value| value.is_nan()) {
        return Err(refusal(
            "k needs a row for each design, with 1 to 32,767 objectives and no NaN",
        ));
    }
    Ok(PyArray1::from_vec(py, on_every_core(py, || rank::k_levels(values, width))?))
}

/// A study on the built-in solver.
#[pyclass(frozen, module = "jounce._native")]
pub struct Study(jounce::study::Study);

/// A file's path and its text.
type Text = (PathBuf, String);

#[pymethods]
impl Study {
    /// From its file, or from the [`Self::texts`] of another.
    #[new]
    fn new(path: PathBuf, texts: Option<(String, Text)>) -> PyResult<Self> {
        let study = match texts {
            None => jounce::study::Study::read(&path),
            Some((own, (file, text))) => Source::new(path, own).and_then(|own| {
                jounce::study::Study::from_sources(own, Some(Source::new(file, text)?))
            }),
        };
        let study = study.map_err(raised)?;
        study.check_variables().map_err(raised)?;
        match study.simulator() {
            Some(_) => Err(refusal(
                "arrays are for the built-in solver; give a study with a [simulator] to `sample` or `optimize`",
            )),
            None => Ok(Self(study)),
        }
    }

    /// The study's text, and its suspension.
    fn texts(&self) -> Option<(String, Text)> {
        let suspension = self.0.suspension_source()?;
        Some((self.0.source().text().into(), (suspension.path().into(), suspension.text().into())))
    }

    /// Each variable's name, lower bound, upper bound and start.
    fn variables(&self) -> Vec<(String, f64, f64, f64)> {
        self.0
            .definition()
            .variables
            .iter()
            .map(|own| (own.name.clone(), own.lower, own.upper, own.start))
            .collect()
    }

    /// Each objective's name, and its number of samples.
    fn objectives(&self) -> Vec<(String, usize)> {
        self.0.definition().curves().map(|(own, rows)| (own.name.clone(), rows.len())).collect()
    }

    fn constraints(&self) -> Vec<String> {
        self.0.definition().constraints.clone()
    }

    /// The rows of [`jounce::search::tabulate`], one after another.
    fn evaluate<'py>(
        &self,
        py: Python<'py>,
        designs: PyReadonlyArray2<f64>,
        with_curves: bool,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let (width, mut rows) = (self.0.definition().variables.len(), Vec::new());
        if designs.shape()[1] != width {
            return Err(refusal(format!(
                "give {width} values for each design, and not {}",
                designs.shape()[1]
            )));
        }
        for block in designs.as_slice()?.chunks(BLOCK * width) {
            py.check_signals()?;
            let block =
                on_every_core(py, || jounce::search::tabulate(&self.0, block, with_curves))?;
            rows.extend(block.map_err(|stop| raised(jounce::Error::NoResult(stop.to_string())))?);
        }
        Ok(PyArray1::from_vec(py, rows))
    }

    /// A design as a suspension file.
    fn file_with(&self, design: Vec<f64>) -> PyResult<String> {
        let fits = design.len() == self.0.definition().variables.len()
            && design.iter().all(|value| value.is_finite());
        fits.then(|| self.0.file_with(&design))
            .ok_or_else(|| refusal("give one number for each variable"))
    }
}
