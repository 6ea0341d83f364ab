//! The summary of `jounce tune` for a damper that takes a command.

use std::fmt;

use ride::Signal;
use tuning::{JUDGED_ROADS, ValveFigures};

use super::Saved;
use crate::report::terminal::shown;

/// The figures of an agent, a fixed command and skyhook, and their folder.
pub type Summary = Saved<ValveFigures>;

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:<32}", format!("standard deviation, {JUDGED_ROADS} roads"))?;
        self.laws.keys().try_for_each(|name| write!(f, "{name:>12}"))?;
        for signal in Signal::ALL.into_iter().filter(|&signal| signal != Signal::Force) {
            let (unit, factor) = signal.usual_unit();
            write!(f, "\n{:<32}", format!("{} ({unit})", signal.label()))?;
            self.laws
                .values()
                .try_for_each(|law| write!(f, "{:>12}", shown(factor * law.simulated[signal])))?;
        }
        writeln!(f, "\n")?;
        if let Some(best) = self.best {
            let file = self.out.join("best.toml");
            writeln!(f, "Ride file with the best law, {best}: {}", file.display())?;
        }
        write!(f, "Report: {}", self.out.join("report.html").display())
    }
}
