//! The names of the files that several jobs write or read.

pub(crate) const SUMMARY: &str = "summary.json";
pub(crate) const REPORT: &str = "report.html";
/// A search's top designs.
pub(crate) const DESIGNS: &str = "designs.csv";
/// A search's trained agent.
pub(crate) const AGENT: &str = "agent.json";
/// A search's last surrogate.
pub(crate) const SURROGATE: &str = "surrogate.json";
