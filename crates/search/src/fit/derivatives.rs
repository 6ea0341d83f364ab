//! The derivatives of a descent's cost, to which each of its terms adds.

/// A goal's first and second derivatives by each residual.
pub(super) struct Derivatives {
    pub first: Vec<f64>,
    pub second: Vec<f64>,
    /// The first derivative by each residual's standard deviation, if the goal has those.
    pub by_deviation: Vec<f64>,
}

impl Derivatives {
    pub fn new(residuals: usize) -> Self {
        let zeros = vec![0.0; residuals];
        Self { first: zeros.clone(), second: zeros.clone(), by_deviation: zeros }
    }
}
