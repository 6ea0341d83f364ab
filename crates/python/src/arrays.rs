//! Work on NumPy arrays, with no files between.

use jounce::search::{Problem, rank};
use jounce::study::Study;
use numpy::{PyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::document::Document;
use crate::errors::{raised, refusal};
use crate::outcome::{Columns, columns};
use crate::pool::on_every_core;

/// How many designs are evaluated between two checks for Ctrl-C.
const BLOCK: usize = 8192;

/// The k-optimality level of each row of objectives, all of which are minimized.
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

/// A study's designs and their results.
#[pyclass(frozen, module = "jounce._native")]
pub struct Designs(Study);

impl Designs {
    /// Refuses a study whose designs would be slow to evaluate.
    fn check_solver(&self) -> PyResult<()> {
        match self.0.simulator() {
            Some(_) => Err(refusal(
                "arrays are for the built-in solver; give a study with a [simulator] to `sample` or `optimize`",
            )),
            None => Ok(()),
        }
    }

    fn check_design(&self, design: &[f64]) -> PyResult<()> {
        let fits = design.len() == self.0.definition().variables.len()
            && design.iter().all(|value| value.is_finite());
        if fits { Ok(()) } else { Err(refusal("give one number for each variable")) }
    }
}

#[pymethods]
impl Designs {
    #[new]
    fn new(study: &Document) -> PyResult<Self> {
        study.model().cloned().map(Self)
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

    /// For each design in turn: its objectives, its constraints, the bands met, and any curves.
    fn evaluate<'py>(
        &self,
        py: Python<'py>,
        designs: PyReadonlyArray2<f64>,
        with_curves: bool,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        self.check_solver()?;
        self.0.check_variables().map_err(raised)?;
        let width = self.0.definition().variables.len();
        let mut rows = Vec::new();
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

    /// The curves of a design, or of the study's own, beside their bands.
    fn curves(&self, py: Python, design: Option<Vec<f64>>) -> PyResult<Columns> {
        self.check_solver()?;
        let design = design.unwrap_or_else(|| self.0.given_design());
        self.check_design(&design)?;
        columns(py, on_every_core(py, || self.0.curves(&design))?)
    }

    /// A design as a suspension file.
    fn file_with(&self, mut design: Vec<f64>) -> PyResult<String> {
        self.check_design(&design)?;
        self.0
            .repair(&mut design)
            .map_err(|failure| raised(jounce::input::Error::in_argument("design", failure)))?;
        Ok(self.0.file_with(&design))
    }
}
