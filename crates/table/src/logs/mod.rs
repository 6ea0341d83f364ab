//! The files of data loggers, test rigs and profilometers.

pub(crate) mod erd;
pub(crate) mod exports;
pub(crate) mod mat;
mod mat_elements;
pub(crate) mod mdf;
