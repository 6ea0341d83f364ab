//! Fits a study's variables to the curves that a K&C rig measured, and says how well they are known.
//!
//! The fit frees every variable, so that each estimate and interval allows for all that the others
//! could be. Then the unidentified variables are put back as they were. If that spoils the curves,
//! the rest move to make up for it, but only within their intervals.

mod correlate;
mod least_squares;
mod misfit;
mod result;
mod scale;
mod signs;

pub use result::{CorrelatedCurve, Correlation, CorrelationSummary, CurveFit, FittedValue};
