//! `jounce handling`: a car's steady states, limits, modes and response to steering.

use std::fmt;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use input::{Document, Source};
use serde::Deserialize;
use vehicle::{AXLES, Handling, HandlingOptions, HandlingSummary, Vehicle};

use super::{Common, Saved};
use crate::report::terminal::columns;
use crate::{Error, report};

/// Which car, and how fast.
#[derive(Clone, Debug, clap::Args, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Options {
    /// The vehicle file
    pub vehicle: PathBuf,
    /// The speed [default: the vehicle file's, or 80]
    #[arg(long, value_name = "KM_PER_H")]
    pub speed: Option<f64>,
    /// Corner on a circle of this radius, and not at constant speed
    #[arg(long, value_name = "M")]
    pub radius: Option<f64>,
}

impl Options {
    /// Reads the car, and measures its handling.
    pub fn measure(&self, common: &Common) -> Result<Handling, Error> {
        let vehicle = Vehicle::from_source(&Source::open(&common.open(&self.vehicle))?)?;
        Ok(vehicle
            .handling(HandlingOptions { speed_km_per_h: self.speed, radius_m: self.radius })?)
    }
}

/// A car's figures, and the folder that they were saved in.
pub type Summary = Saved<HandlingSummary>;

/// Reads a car, measures its handling and saves the result.
pub fn run(options: &Options, common: &Common) -> Result<Summary, Error> {
    save(&options.measure(common)?, common.out.as_deref())
}

/// Writes the tables, each axle's load cases, the summary and the report to the folder `out`, or a fresh one.
pub fn save(handling: &Handling, out: Option<&Path>) -> Result<Summary, Error> {
    let mut texts = vec![("report.html".to_owned(), report::handling(handling))];
    for ((axle, cases), weight) in
        AXLES.iter().zip(&handling.load_cases).zip(handling.corner_weights_n)
    {
        let mut heading = format!(
            "# The car's limits. Append these to its {axle} suspension file for `jounce loads`.\n"
        );
        if let Some(weight) = weight {
            heading += &format!("# For this car, set `corner_weight_N = {weight:.0}` there.\n");
        }
        let tables = Source::from_value(&IndexMap::from([("loads", cases)]))?;
        texts.push((format!("{axle}-loads.toml"), heading + tables.text()));
    }
    super::save_result("handling", handling, handling.summary.clone(), texts, out)
}

impl super::Summary for Summary {
    fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "At {} km/h\n", self.speed_km_per_h)?;
        writeln!(f, "{}", report::figure_lines(&self.figures.figures))?;
        for rows in report::budget_rows(self) {
            writeln!(f, "{}", columns(&rows, 1))?;
        }
        write!(f, "Report: {}", self.out.join("report.html").display())
    }
}
