//! Models that leave the tool.
//!
//! A model writes one step of its work, scaling included, as a [`Graph`] of operations on rows of
//! numbers. That becomes an ONNX file or a C file, which therefore cannot disagree.

mod c;
mod fmu;
mod graph;
mod node;
mod onnx;
mod portable;

pub use graph::{Graph, Operand, Value};
pub use portable::Portable;
