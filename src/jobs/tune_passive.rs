//! The summary of `jounce tune` for passive dampers.

use std::fmt;

use tuning::DamperFigures;

use super::Saved;
use crate::report::compared_rows;
use crate::report::terminal::columns;

/// The figures of the starting and the tuned dampers, and their folder.
pub type Summary = Saved<DamperFigures>;

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for rows in compared_rows(&self.figures) {
            writeln!(f, "{}", columns(&rows, 1))?;
        }
        if let Some(file) = self.file {
            writeln!(f, "Tuned file: {}", self.out.join(file).display())?;
        }
        writeln!(f, "Comfort against road holding: {}", self.out.join("front.csv").display())?;
        write!(f, "Report: {}", self.out.join("report.html").display())
    }
}
