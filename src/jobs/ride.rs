//! `jounce ride`: a quarter car and its controller, on a road.

use std::fmt;
use std::path::{Path, PathBuf};

use input::Source;
use ride::Signal;
use serde::Deserialize;
use table::Csv;
use tuning::{Basis, ResponseFigures, Ride, RideAnalysis, RideFigures};

use super::{Common, Saved};
use crate::report::terminal::shown;
use crate::store::Folder;
use crate::{Error, report};

/// What to drive.
#[derive(Clone, Debug, clap::Args, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Options {
    /// The ride file
    pub ride: PathBuf,
}

/// The figures of a drive, and its folder.
pub type Summary = Saved<RideFigures>;

/// Drives a ride file's car, and saves the result.
pub fn run(options: &Options, common: &Common) -> Result<Summary, Error> {
    let ride = Ride::from_source(Source::open(&common.open(&options.ride))?)?;
    save(&ride.analyze(common.seed)?, common.out.as_deref())
}

/// Writes the time histories, the summary and the report.
pub fn save(analysis: &RideAnalysis, out: Option<&Path>) -> Result<Summary, Error> {
    let folder = Folder::create(out, "ride", ["time.csv", "summary.json", "report.html"])?;
    // An hour's drive has millions of rows, so they are streamed.
    if let Some(columns) = analysis.time_columns() {
        let mut file = folder.file("time.csv")?;
        file.write(Csv::with_header(columns.iter().map(|column| column.name)).as_str())?;
        file.write_rows(analysis.course.heights.len(), |sample, csv| {
            for column in &columns {
                csv.number((column.value)(sample));
            }
        })?;
        file.finish()?;
    }
    let summary = Saved { out: folder.path().to_owned(), figures: analysis.figures.clone() };
    folder.write_summary(&summary)?;
    folder.write("report.html", &report::ride(analysis))?;
    Ok(summary)
}

/// A table of standard deviations for a terminal, with a named column for each of some responses.
/// The limits and the delay margin below it are those of the last.
pub(super) fn write_deviations(
    f: &mut fmt::Formatter<'_>,
    columns: &[(&str, &ResponseFigures)],
) -> fmt::Result {
    let (deviations, are_exact) =
        ResponseFigures::compared(columns.iter().map(|(_, figures)| *figures));
    let title =
        if are_exact { "standard deviation, exact" } else { "standard deviation, simulated" };
    write!(f, "{title:<32}")?;
    columns.iter().try_for_each(|(name, _)| write!(f, "{name:>12}"))?;
    for signal in Signal::ALL {
        let (unit, factor) = signal.usual_unit();
        write!(f, "\n{:<32}", format!("{} ({unit})", signal.label()))?;
        for deviations in &deviations {
            write!(f, "{:>12}", shown(factor * deviations[signal]))?;
        }
    }
    writeln!(f)?;
    let Some((_, last)) = columns.last() else { return Ok(()) };
    if let Some(line) = limits_line(last) {
        writeln!(f, "{line}")?;
    }
    match last.margins.and_then(|margins| margins.delay_ms) {
        Some(delay) => writeln!(f, "It stays stable with the actuator up to {delay:.1} ms late"),
        None => Ok(()),
    }
}

/// How much of each limit is used, as a line for a terminal.
fn limits_line(figures: &ResponseFigures) -> Option<String> {
    let used = Signal::ALL.into_iter().filter_map(|signal| {
        let share = figures.limit_shares.get(signal.name()).filter(|share| share.is_finite())?;
        Some(format!("{} {:.1}%", signal.label().to_lowercase(), 100.0 * share))
    });
    let used = used.collect::<Vec<_>>().join(", ");
    let by =
        if figures.judged_on == Basis::Peak { "the peak" } else { "three standard deviations" };
    (!used.is_empty()).then(|| format!("Share of each limit, by {by}: {used}"))
}

impl super::Summary for Summary {
    fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn shortfall(&self) -> Option<String> {
        self.figures.shortfall.clone()
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let RideFigures { controller, figures, passive, .. } = &self.figures;
        let passive = passive.iter().map(|passive| ("passive", passive));
        write_deviations(f, &passive.chain([(*controller, figures)]).collect::<Vec<_>>())?;
        if figures.judged_on == Basis::Peak {
            let peak = |signal: Signal| {
                let (unit, factor) = signal.usual_unit();
                format!(
                    "{} {} {unit}",
                    signal.label().to_lowercase(),
                    shown(factor * figures.peak(signal))
                )
            };
            let signals = [Signal::BodyAcceleration, Signal::Travel, Signal::DynamicTireLoad];
            writeln!(f, "Peaks: {}", signals.map(peak).join(", "))?;
        }
        write!(f, "\nReport: {}", self.out.join("report.html").display())
    }
}
